"""Some people on some lists of one speed. pandas' cost is by the operation, so a whole career goes into one frame."""

from collections.abc import Callable, Iterator, Mapping
from itertools import groupby

import numpy as np
import pandas as pd

from batch.period.record import Month
from batch.period.replay import Replay


class ListLines:
    """A line for each person on each list, in the order of the months. What it returns has a row for each line."""

    def __init__(self, replay: Replay, people: Mapping[int, np.ndarray]) -> None:
        """`people` has, for at least one month, the keys of those who get a line on its list."""
        self.replay = replay
        self._people = people
        self.person = np.concatenate(list(people.values()))
        self.month = np.repeat(list(people), [len(keys) for keys in people.values()])

    def values(self, by_person: Callable[[Month], np.ndarray]) -> np.ndarray:
        """Each line's value, from what `by_person` gives for everybody in its period."""
        return np.concatenate([by_person(self.replay.months[month])[keys] for month, keys in self._people.items()])

    def rows(self, by_person: Callable[[Month], pd.DataFrame]) -> pd.DataFrame:
        """As `values`, for a frame."""
        parts = [by_person(self.replay.months[month]).iloc[keys] for month, keys in self._people.items()]
        return pd.concat(parts, ignore_index=True)

    def runs(self, key: Callable[[Month], object]) -> Iterator[tuple[Month, "ListLines"]]:
        """Splits the lines wherever `key` changes, and yields each part with its first period."""
        for _, run in groupby(self._people, lambda month: key(self.replay.months[month])):
            months = list(run)
            people = {month: self._people[month] for month in months}
            yield self.replay.months[months[0]], ListLines(self.replay, people)
