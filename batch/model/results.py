"""What the rules hand to the reports."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from batch.editions import Edition
from batch.model.columns import PLAYERS, TABLES, Column, published
from batch.model.event import EventInfo
from batch.model.problems import Problem


@dataclass(frozen=True)
class Formulas:
    """Spreadsheet formulas with `{column}` where a cell address belongs."""

    difference: str
    capped: str
    expected: str
    k: str
    change: str
    total: str
    change_if_new: str
    new_rating: str


class Requirement(NamedTuple):
    """One requirement of a norm. `met` is None where a fact is missing."""

    what: str
    article: str
    needed: str
    reached: str
    met: bool | None


@dataclass(frozen=True)
class RatedEvent:
    """An event's figures in points, with players in standings order.

    The frames hold every published column (see `columns.py`) and the working columns behind them.
    """

    info: EventInfo
    edition: Edition
    players: pd.DataFrame
    games: pd.DataFrame
    norms: pd.DataFrame | None  # None where norms cannot be earned, or were not asked for
    problems: tuple[Problem, ...]
    formulas: Formulas | None
    method: Mapping[str, str]
    own_columns: tuple[Column, ...]  # the rating system's own terms
    inputs: Mapping[str, str]  # the SHA-256 of each list used, by file name

    def columns(self, table: str) -> dict[str, Column]:
        own = self.own_columns if TABLES[table] is PLAYERS else ()
        return TABLES[table] | {column.key: column for column in own}

    def published(self, table: str) -> pd.DataFrame:
        """ "players", "games" or "norms", as every report and `--print` give it."""
        return published(table, getattr(self, table), self.columns(table))

    @property
    def assumed_k(self) -> int:
        """The number of players whose change rests on an assumed K."""
        return int((self.players["k_assumed"] & (self.players["games"] > 0)).sum())


@dataclass(frozen=True)
class Period:
    """Several events taken together: a row for each event, and for each player on each list."""

    events: pd.DataFrame
    players: pd.DataFrame
    problems: tuple[Problem, ...]
    refused: tuple[str, ...]  # files with an error, whose games the totals lack
