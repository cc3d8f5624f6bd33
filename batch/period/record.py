"""What a period leaves behind: its list, its closing state, and what led to them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from batch.model.columns import Column
from batch.model.edition import Edition
from batch.model.messages import Text
from batch.rules.systems import Findings, system_of

INACTIVE_AFTER_MONTHS = 12  # B.02 7.2.2


class Played(NamedTuple):
    """The games of one list. It needs no file and no other month."""

    games: pd.DataFrame  # both sides of each. Its `event` is a label of `events`
    events: pd.DataFrame  # PLACED_EVENTS, by version
    figures: pd.DataFrame  # GAME_FIGURES, for those of `games` whose sums were kept


@dataclass
class Month:
    """The arrays and frames are by person. Changes are in hundredths."""

    month: int
    edition: Edition  # under which its last games were rated
    edition_choice: tuple[date, str]  # the day that chose it, and an event's own rules
    births: np.ndarray  # the years that it was rated with
    previous: np.ndarray
    games: np.ndarray
    change: np.ndarray
    by_design: np.ndarray  # the part of the change with which the rules themselves make the list drift
    joined_at: np.ndarray  # the rating that a guest or a borrower came with
    load_played: Callable[[], Played]
    at_start: pd.DataFrame = field(default_factory=pd.DataFrame)  # of those whose K new rules or a new year changed
    ours: np.ndarray | None = None  # our own ratings, where an official list has replaced them
    kept: pd.DataFrame = field(default_factory=pd.DataFrame)  # as in the plan
    assumed_k: dict[int, float] = field(default_factory=dict)  # of those whose change rests on one
    notes: dict[int, list[Text]] = field(default_factory=dict)
    findings: Findings = field(default_factory=dict)
    runaways: list[pd.DataFrame] = field(default_factory=list)  # as the rules find them, each with an `event`
    clauses: Findings = field(default_factory=dict)  # by person
    players: np.ndarray | None = None  # of a stored period: those who have a side in `played`
    # The closing state, from which the next period starts.
    closing: pd.DataFrame = field(default_factory=pd.DataFrame)  # STANDING, with the system's own state
    results: pd.DataFrame = field(default_factory=pd.DataFrame)  # EARLY_RESULTS
    reached: date = date.min  # the day up to which dated steps of the rules are done
    rating: np.ndarray = field(default_factory=lambda: np.zeros(0))  # as the list shows it
    highest: np.ndarray = field(default_factory=lambda: np.zeros(0))  # on any list so far
    lowest: np.ndarray = field(default_factory=lambda: np.zeros(0))

    @cached_property
    def standing(self) -> pd.DataFrame:
        """`rating` as the list shows it, `was_unrated`, `inactive`, and the system's state."""
        state = self.closing[["was_unrated", *system_of(self.edition).state]]
        return state.assign(rating=self.rating, inactive=is_inactive(self.closing, self.month))

    @property
    def played(self) -> Played:
        return self.load_played()

    def has_games_of(self, people: np.ndarray) -> bool:
        """Whether `played` has a side of anybody whom that mask marks. A stored period tells without loading it."""
        return bool(people[self.played.games["person"] if self.players is None else self.players].any())


class Months(Mapping[int, Month]):
    """A list's periods in order. Those that were closed in an earlier run are loaded only when they are wanted."""

    def __init__(self, closed: Iterable[int] = (), load: Callable[[int], Month] | None = None) -> None:
        self._records: dict[int, Month | None] = dict.fromkeys(closed)
        self._load = load

    def add(self, record: Month) -> None:
        self._records[record.month] = record

    def __getitem__(self, month: int) -> Month:
        if (record := self._records[month]) is None:
            assert self._load is not None
            record = self._records[month] = self._load(month)
        return record

    def __contains__(self, month: object) -> bool:
        return month in self._records

    def __iter__(self) -> Iterator[int]:
        return iter(self._records)

    def __len__(self) -> int:
        return len(self._records)


def is_inactive(closing: pd.DataFrame, month: int | np.ndarray) -> pd.Series:
    """Marks the rows of a closing state that are inactive on the list of that month."""
    return month - closing["last_played"] >= INACTIVE_AFTER_MONTHS


def own_columns(edition: Edition) -> tuple[Column, ...]:
    """The system's terms that a list carries from period to period."""
    system = system_of(edition)
    return tuple(column for column in system.columns if column.key in system.state)
