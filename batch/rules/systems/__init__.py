"""Rating systems. Each is one module in this folder, named by the `system` key of an edition."""

from importlib import import_module
from typing import Protocol, cast

import pandas as pd

from batch.editions import Edition
from batch.model.columns import Column
from batch.model.results import Formulas


class System(Protocol):
    COLUMNS: tuple[Column, ...]
    """The system's own terms. They join the players' table, or replace a column with the same key."""

    def starting_ratings(self, players: pd.DataFrame, edition: Edition) -> pd.Series:
        """The rating that each player plays with; NaN for one whose games count for nobody else."""

    def rate(self, players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Adds the figures, with scores and changes in hundredths. Both tables may leave any figure out.

        `players` has `start`, `games` and `score`; `games` has `person`, `other`, `counted` and `score`.
        Players gain `expected`, `change`, `new_rating`, `rating_reached` (what an archive carries on) and
        `assumed` (a fact that had to be made up, in words); games gain `expected` and `change`.
        """

    def next_period(self, players: pd.DataFrame, edition: Edition) -> pd.DataFrame:
        """What time alone does to the players, between two periods of an archive."""

    def working(self, players: pd.DataFrame, edition: Edition) -> list[str]:
        """Each player's sum, written out."""

    def method(self, edition: Edition) -> dict[str, str]:
        """Each step in a sentence or two."""

    def formulas(self, edition: Edition) -> Formulas | None:
        """None where the figures cannot be a spreadsheet's formulas."""


def system_of(edition: Edition) -> System:
    return cast(System, import_module(f"{__name__}.{edition.system}"))
