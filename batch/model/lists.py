"""What an archive hands to the reports."""

from dataclasses import dataclass, field
from datetime import date

import pandas as pd

from batch.model.columns import LIST, Column
from batch.model.edition import Edition
from batch.model.messages import Message
from batch.model.problems import Problem


@dataclass(frozen=True)
class RatingList:
    """One list, with what led to it. The index of `players` is the person, the same in every list."""

    month: date
    speed: str
    edition: Edition
    own_columns: tuple[Column, ...]
    players: pd.DataFrame
    assumed_k: int  # the players whose change rests on one
    unsettled: tuple[Message, ...] = ()  # why it cannot be published yet
    problems: tuple[Problem, ...] = ()
    events: pd.DataFrame = field(default_factory=pd.DataFrame)
    waiting: pd.DataFrame = field(default_factory=pd.DataFrame)  # unrated players with games towards a first rating
    file_differences: pd.DataFrame = field(default_factory=pd.DataFrame)
    official_differences: pd.DataFrame | None = None
    left_out: tuple[str, ...] = ()  # the files with an error, whose games it lacks
    revision: int = 1

    @property
    def columns(self) -> dict[str, Column]:
        return LIST | {column.key: column for column in self.own_columns}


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
    unsettled: tuple[Message, ...]
