"""What an archive hands to the reports."""

from dataclasses import dataclass
from datetime import date

import pandas as pd

from batch.editions import Edition
from batch.model.columns import LIST, Column, published
from batch.model.problems import Problem


@dataclass(frozen=True)
class RatingList:
    """One list, with what led to it. The index of `players` is the person, the same in every list."""

    month: date
    speed: str
    edition: Edition
    own_columns: tuple[Column, ...]
    players: pd.DataFrame
    events: pd.DataFrame
    waiting: pd.DataFrame  # unrated players with games towards a first rating
    file_differences: pd.DataFrame
    official_differences: pd.DataFrame | None
    unsettled: tuple[str, ...]  # why it cannot be published yet
    problems: tuple[Problem, ...]

    @property
    def title(self) -> str:
        return f"{self.speed.capitalize()} rating list, {self.month:%B %Y}"

    @property
    def columns(self) -> dict[str, Column]:
        return LIST | {column.key: column for column in self.own_columns}

    def published(self) -> pd.DataFrame:
        return published("list", self.players, self.columns)


@dataclass(frozen=True)
class Histories:
    """Every list that some players were on or played for, and their games.

    `people` is indexed by person. `months` has a row for each person, list and month, with the change
    written out in `working`; `games` has a row for each of their games.
    """

    people: pd.DataFrame
    months: pd.DataFrame
    games: pd.DataFrame
    decimals: int  # of an expected score
