"""What an archive hands to the reports."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

import pandas as pd

from batch.model.columns import LIST, Column
from batch.model.edition import Edition
from batch.model.hidden import NOBODY_HIDDEN, Hidden
from batch.model.messages import Message, Text
from batch.model.problems import Problem

MEMBERS = "members"  # in the place of a speed
EARLIER = ["person", "speed", "month", "rating"]


@dataclass(frozen=True)
class GivenList:
    """An opening list, an official list or a members' table."""

    file: str
    speed: str
    month: int
    players: pd.DataFrame  # as the readers give them, with NaN as the rating of the unrated
    problems: tuple[Problem, ...]
    digest: str = ""  # of what was read
    may_be_event: bool = False  # its file has rounds or pairings
    extract: tuple[str, bytes] | None = None  # where few of FIDE's rows are taken: the ending and content of their file


@dataclass(frozen=True)
class RatingList:
    """One list, with what led to it. The index of `players` is the person, the same in every list."""

    month: date
    speed: str
    edition: Edition
    own_columns: tuple[Column, ...]
    players: pd.DataFrame
    assumed_k: int  # the number of players whose change rests on an assumed K
    unsettled: tuple[Message, ...] = ()  # why it cannot be published yet
    problems: tuple[Problem, ...] = ()
    events: pd.DataFrame = field(default_factory=pd.DataFrame)
    waiting: pd.DataFrame = field(default_factory=pd.DataFrame)  # unrated players with games towards a first rating
    file_differences: pd.DataFrame = field(default_factory=pd.DataFrame)
    fees: pd.DataFrame = field(default_factory=pd.DataFrame)
    non_members: pd.DataFrame = field(default_factory=pd.DataFrame)
    official_differences: pd.DataFrame | None = None
    left_out: tuple[str, ...] = ()  # the files with an error, whose games it lacks
    revision: int = 1
    is_draft: bool = False  # its report is not that of a published list
    hidden: Hidden = NOBODY_HIDDEN
    has_national_ids: bool = False  # its archive is set to go by them

    @property
    def columns(self) -> dict[str, Column]:
        """The columns of every list and those of its rating system, by key."""
        return LIST | {column.key: column for column in self.own_columns}


@dataclass(frozen=True)
class ListAudit:
    """One of our lists, compared with somebody else's."""

    month: date
    speed: str
    against: str  # the name of their file
    compared: int  # the players who have a rating on both
    rows: pd.DataFrame  # LIST_DIFFERENCES, with `causes`: the parts of `cause`. The index is the person, or -1
    notes: Sequence[Message]
    problems: Sequence[Problem]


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
    corrections: pd.DataFrame  # each published figure of theirs that has moved, also on a list that was reissued
    edition: Edition  # of the last list
    method: Mapping[str, Text]  # its steps, and where they differ those of the earlier lists
    opponent_columns: tuple[Column, ...]  # of `games`: from the opponent's rating to the expected score
    # Their ratings on the lists before the opening: `person`, `speed`, `month`, `rating`. In full, also the `source`
    # cell; and on each list's row that their highest rating comes from, that `peak` and its `peak_source`.
    earlier: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=EARLIER).astype({"person": int}))


def in_order_of_play(games: pd.DataFrame) -> pd.DataFrame:
    """Returns rows of `Histories.games` by person, and each person's as they were played."""
    return games.sort_values(["person", "order"])


class Frozen(NamedTuple):
    """A published list, which is read only if its pages are to be made."""

    month: str
    speed: str
    revision: int
    digest: str  # of its file
    read: Callable[[], RatingList]


@dataclass(frozen=True)
class Publication:
    """All that the rating site shows. Nothing in it is yet made fit for the public."""

    lists: Sequence[Frozen]  # each speed's in order
    history: Histories  # up to the published lists; of each player, only the months in which something happened
    hidden: Hidden
    labels: pd.DataFrame  # each `id` and `name` under which a `person` has been published, the earliest first
    # By the games' `at`: `label`, `start` and `end` as ordinals, `place`, `by_game_date`, and `goes_on` for an event
    # with games that wait for a later list.
    events: pd.DataFrame
    standing: pd.DataFrame  # on each speed's newest list: `person`, `speed`, `k`, `k_assumed`, `status`
    waiting: pd.DataFrame  # towards a first rating: `person`, `speed`, `games`, `score`, `notes`
    norms: pd.DataFrame  # those achieved: `person`, `norm`, `at`, `month`
    judged_norms: pd.DataFrame  # also the near misses, as the ledger has them for each `at` and `month`
    titles: pd.DataFrame  # the table `titles`, with `person`
    methods: Mapping[str, tuple[str, Mapping[str, Text]]]  # by speed: the rules' title, and their steps
