"""Finds the few events of a folder that a file may be a witness to, without comparing it with each."""

import os
from collections.abc import Hashable, Iterable, Sequence

import numpy as np
import pandas as pd

from batch.inbox.incoming import IncomingEvent
from batch.inbox.rounds import SEASONS_APART_DAYS, placing_folders
from batch.inbox.same_event import title_key
from batch.inbox.shown_games import kind_of
from batch.prepare.context import RunContext

_NAMES_SAMPLED, _GAMES_SAMPLED = 12, 60
A_YEAR = 366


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


def _words(keys: Iterable[str]) -> set[str]:
    return {word for key in keys for word in key.split() if len(word) > 1}


def _numbered(values: Iterable[Hashable]) -> np.ndarray:
    """A number for each value, the same for equal ones."""
    return pd.factorize(pd.Series(list(values), dtype=object))[0]


class Neighbours:
    """The events, by the little that tells quickly which cannot be one."""

    def __init__(self, events: Sequence[IncomingEvent], context: RunContext) -> None:
        self._events, infos = events, [event.info for event in events]
        self._names = _Index([set(event.games.keys) for event in events])
        self._words = _Index([_words(event.games.keys) for event in events])
        marks = pd.Series(np.concatenate([event.games.marks for event in events]))
        holders = pd.Series(np.repeat(np.arange(len(events)), [len(event.games.marks) for event in events]))
        shared = pd.DataFrame({"mark": marks, "event": holders})[marks.duplicated(keep=False)]
        shared = shared.sort_values("mark", kind="stable")
        self._marks, self._holders = shared["mark"].to_numpy(), shared["event"].to_numpy()

        # A program may keep its PGN files in a folder within that of its pages.
        folders = [os.path.dirname(info.source.file) for info in infos]  # noqa: PTH120
        self._folder, self._above = _numbered([*folders, *map(os.path.dirname, folders)]).reshape(2, -1)
        self._placing = _numbered(placing_folders(info, context) for info in infos)
        self._title = _numbered(title_key(info) if info.is_titled else None for info in infos)
        days = [(None, None) if info.date_is_assumed else (info.start, info.end or info.start) for info in infos]
        self._start, self._end = np.array([[day.toordinal() if day else np.nan for day in both] for both in days]).T
        self._first_round = np.array([min(event.games.rounds, default=0) for event in events])
        self._last_round = np.array([max(event.games.rounds, default=0) for event in events])
        self._kind = _numbered(map(kind_of, infos))
        self._is_table = np.array([kind_of(info) == "table" for info in infos])
        self._is_crosstable = np.array([not info.is_game_list for info in infos])

    def before(self, position: int) -> list[int]:
        """The earlier events that this one may be a witness to, the likeliest first."""
        games, earlier = self._events[position].games, slice(position)
        apart = np.maximum(self._start[earlier] - self._end[position], self._start[position] - self._end[earlier])
        begins_alike = self._first_round[earlier] == self._first_round[position]
        has_its_title = (self._title[earlier] == self._title[position]) & (self._title[position] >= 0)
        are_tables = self._is_table[earlier] & self._is_table[position]
        is_of_other_day = (apart >= SEASONS_APART_DAYS) | ((apart > 0) & begins_alike & (len(games.marks) > 0))
        may_have_old_dates = ~are_tables & (has_its_title | (self._kind[earlier] != self._kind[position]))
        is_near = self._in_its_folder(position) & (~is_of_other_day | (may_have_old_dates & (apart < A_YEAR)))
        if not is_near.any():
            return []

        people = list(dict.fromkeys(games.keys))
        sample = people[:: len(people) // _NAMES_SAMPLED + 1]
        names, words = self._names.count(sample, position), self._words.count(_words(sample), position)
        marks = games.marks[:: len(games.marks) // _GAMES_SAMPLED + 1]
        shared = self._games_shared(marks, position)
        is_respelt = (2 * words >= len(sample)) & (2 * names < len(sample))
        is_respelt &= ~are_tables | has_its_title | (apart <= 0) | (names == 0)
        # Two whole crosstables that begin alike are versions of one event, or else two events.
        are_whole = self._is_crosstable[earlier] & self._is_crosstable[position] & begins_alike & are_tables
        is_part = (words > 0) & ~are_whole & (~begins_alike | ~are_tables | (shared > 0))
        likely = np.flatnonzero(is_near & (is_respelt | is_part | (2 * shared >= max(len(marks), 1))))

        is_just_before = self._last_round[likely] + 1 == self._first_round[position]
        has_most = 2 * shared[likely] > len(marks)
        merits = (words[likely], shared[likely], is_just_before, has_its_title[likely], apart[likely] <= 0, has_most)
        return likely[np.lexsort((-likely, *merits))[::-1]].tolist()

    def _in_its_folder(self, position: int) -> np.ndarray:
        """Whether each earlier event lies in the same folder, or in the one around it or one within it."""
        folders, folder = self._folder[:position], self._folder[position]
        is_beside = (folders == folder) | (folders == self._above[position]) | (self._above[:position] == folder)
        return is_beside & (self._placing[:position] == self._placing[position])

    def _games_shared(self, marks: np.ndarray, before: int) -> np.ndarray:
        """How many of those games each earlier event has."""
        every, holders = self._marks, self._holders
        starts, ends = every.searchsorted(marks), every.searchsorted(marks, "right")
        is_shared = ends > starts
        found = [holders[start:end] for start, end in zip(starts[is_shared], ends[is_shared], strict=True)]
        return np.bincount(np.concatenate([holders[:0], *found]), minlength=before)[:before]
