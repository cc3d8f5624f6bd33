"""Finds the few events of a folder that a file may be a witness to, without comparing it with each."""

import os
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from batch.inbox.incoming import IncomingEvent
from batch.inbox.rounds import SEASONS_APART_DAYS, placing_folders
from batch.inbox.same_event import title_key
from batch.inbox.shown_games import kind_of
from batch.prepare.context import RunContext

_NAMES_SAMPLED, _GAMES_SAMPLED = 12, 60
_A_YEAR = 366


class _Index:
    """For each value, the positions of the events that have it."""

    def __init__(self, values_by_event: Sequence[Iterable[Hashable]]) -> None:
        positions: dict[Hashable, list[int]] = {}
        for position, values in enumerate(values_by_event):
            for value in values:
                positions.setdefault(value, []).append(position)
        self._positions = {value: np.array(holders) for value, holders in positions.items() if len(holders) > 1}

    def count(self, values: Iterable[Hashable], before: int) -> np.ndarray:
        """How many of the values each event before that position has."""
        found = [self._positions[value] for value in values if value in self._positions]
        return np.bincount(np.concatenate([np.zeros(0, dtype=int), *found]), minlength=before)[:before]


def words_in(keys: Iterable[str]) -> set[str]:
    """The words of those names' keys, without initials."""
    return {word for key in keys for word in key.split() if len(word) > 1}


def _numbered(values: Iterable[Hashable]) -> np.ndarray:
    """A number for each value, the same for equal ones."""
    return pd.factorize(pd.Series(list(values), dtype=object))[0]


class Outline(NamedTuple):
    """Where and when an event is, and of which kind its file. It is known without a look at the players."""

    folder: str
    title: str | None  # its key; None if the file states none
    kind: str
    first_round: int
    has_games: bool
    start: int | None  # a day's ordinal; None if the file states no date
    end: int | None

    @classmethod
    def of(cls, event: IncomingEvent) -> "Outline":
        info, games = event.info, event.games
        start, end = None, None
        if info.start and not info.date_is_assumed:
            start, end = info.start.toordinal(), (info.end or info.start).toordinal()
        folder = os.path.dirname(info.source.file)  # noqa: PTH120
        title = title_key(info) if info.is_titled else None
        return cls(folder, title, kind_of(info), min(games.rounds, default=0), len(games.marks) > 0, start, end)


class Nearness(NamedTuple):
    """How each of some events stands to another, by their outlines."""

    is_near: np.ndarray  # whether folders and days allow the two to be one event
    apart: np.ndarray  # in days, and NaN if either has no date
    begins_alike: np.ndarray
    has_its_title: np.ndarray
    are_tables: np.ndarray


class Outlines:
    """Many outlines, to be compared with one of them at a time."""

    def __init__(self, outlines: Sequence[Outline]) -> None:
        self._outlines = outlines
        # A program may keep its PGN files in a folder within that of its pages.
        folders = [outline.folder for outline in outlines]
        self._folder, self._above = _numbered([*folders, *map(os.path.dirname, folders)]).reshape(2, -1)
        self._title = _numbered(outline.title for outline in outlines)
        self._kind = _numbered(outline.kind for outline in outlines)
        self._is_table = np.array([outline.kind == "table" for outline in outlines])
        self._first_round = np.array([outline.first_round for outline in outlines])
        self._start, self._end = np.array([(outline.start, outline.end) for outline in outlines], dtype=float).T

    def compare(self, position: int, before: int) -> Nearness:
        """How each of the first outlines, up to `before`, stands to the one at `position`."""
        others, folder = slice(before), self._folder[position]
        folders = self._folder[others]
        is_beside = (folders == folder) | (folders == self._above[position]) | (self._above[others] == folder)
        apart = np.maximum(self._start[others] - self._end[position], self._start[position] - self._end[others])
        begins_alike = self._first_round[others] == self._first_round[position]
        has_its_title = (self._title[others] == self._title[position]) & (self._title[position] >= 0)
        are_tables = self._is_table[others] & self._is_table[position]
        has_games = self._outlines[position].has_games
        is_of_other_day = (apart >= SEASONS_APART_DAYS) | ((apart > 0) & begins_alike & has_games)
        may_have_old_dates = ~are_tables & (has_its_title | (self._kind[others] != self._kind[position]))
        is_near = is_beside & (~is_of_other_day | (may_have_old_dates & (apart < _A_YEAR)))
        return Nearness(is_near, apart, begins_alike, has_its_title, are_tables)


class Neighbours:
    """The events, by the little that tells quickly which cannot be one."""

    def __init__(self, events: Sequence[IncomingEvent], context: RunContext) -> None:
        self._events, infos = events, [event.info for event in events]
        self._names = _Index([set(event.games.keys) for event in events])
        self._words = _Index([words_in(event.games.keys) for event in events])
        marks = pd.Series(np.concatenate([event.games.marks for event in events]))
        holders = pd.Series(np.repeat(np.arange(len(events)), [len(event.games.marks) for event in events]))
        shared = pd.DataFrame({"mark": marks, "event": holders})[marks.duplicated(keep=False)]
        shared = shared.sort_values("mark", kind="stable")
        self._marks, self._holders = shared["mark"].to_numpy(), shared["event"].to_numpy()

        self._outlines = Outlines(list(map(Outline.of, events)))
        self._placing = _numbered(placing_folders(info, context) for info in infos)
        self._last_round = np.array([max(event.games.rounds, default=0) for event in events])
        self._is_crosstable = np.array([not info.is_game_list for info in infos])

    def before(self, position: int) -> list[int]:
        """The earlier events that this one may be a witness to, the likeliest first."""
        games, earlier = self._events[position].games, slice(position)
        is_near, apart, begins_alike, has_its_title, are_tables = self._outlines.compare(position, before=position)
        is_near &= self._placing[earlier] == self._placing[position]
        if not is_near.any():
            return []

        people = list(dict.fromkeys(games.keys))
        sample = people[:: len(people) // _NAMES_SAMPLED + 1]
        names, words = self._names.count(sample, position), self._words.count(words_in(sample), position)
        marks = games.marks[:: len(games.marks) // _GAMES_SAMPLED + 1]
        shared = self._games_shared(marks, position)
        is_respelt = (2 * words >= len(sample)) & (2 * names < len(sample))
        is_respelt &= ~are_tables | has_its_title | (apart <= 0) | (names == 0)
        # Two whole crosstables that begin alike are versions of one event, or else two events.
        are_whole = self._is_crosstable[earlier] & self._is_crosstable[position] & begins_alike & are_tables
        is_part = (words > 0) & ~are_whole & (~begins_alike | ~are_tables | (shared > 0))
        likely = np.flatnonzero(is_near & (is_respelt | is_part | (2 * shared >= max(len(marks), 1))))

        is_just_before = self._last_round[likely] + 1 == min(games.rounds, default=0)
        has_most = 2 * shared[likely] > len(marks)
        merits = (words[likely], shared[likely], is_just_before, has_its_title[likely], apart[likely] <= 0, has_most)
        return likely[np.lexsort((-likely, *merits))[::-1]].tolist()

    def _games_shared(self, marks: np.ndarray, before: int) -> np.ndarray:
        """How many of those games each earlier event has."""
        every, holders = self._marks, self._holders
        starts, ends = every.searchsorted(marks), every.searchsorted(marks, "right")
        is_shared = ends > starts
        found = [holders[start:end] for start, end in zip(starts[is_shared], ends[is_shared], strict=True)]
        return np.bincount(np.concatenate([holders[:0], *found]), minlength=before)[:before]
