"""One list as it stands between two periods."""

from collections.abc import Iterable
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from batch.model.messages import Text
from batch.model.schemas import EARLY_RESULTS, frame
from batch.rules.arrays import Arrays, arrays, framed


class Standing:
    """`players` is STANDING with the system's own state, and has a row for every person, rated or not."""

    def __init__(self, players: pd.DataFrame) -> None:
        self.players = players
        self.results = frame(EARLY_RESULTS, 0)
        self.notes: dict[int, list[Text]] = {}  # on the coming list, by person
        self.between = (date.min, date.min)  # the days of the last list and of the coming one

    @property
    def players(self) -> pd.DataFrame:
        """A view for reading. Change it with `update`, or replace it whole."""
        return framed(self._columns, self._people)

    @players.setter
    def players(self, players: pd.DataFrame) -> None:
        self._columns, self._people = arrays(players), players.index

    def __getitem__(self, key: str) -> np.ndarray:
        return self._columns[key]

    def of(self, people: np.ndarray) -> Arrays:
        return {key: column[people] for key, column in self._columns.items()}

    def update(self, people: Any, **changed: Any) -> None:
        """Earlier lists share the columns, so a changed one is a new one."""
        for key, values in changed.items() if len(people) else ():
            self._columns[key] = np.array(self._columns[key])
            self._columns[key][people] = values

    def drop_results(self, people: Any) -> None:
        if (is_theirs := np.isin(self.results["person"].to_numpy(), people)).any():
            self.results = self.results[~is_theirs]

    def note(self, people: Iterable[int], texts: Iterable[Text]) -> None:
        for person, text in zip(people, texts, strict=True):
            self.notes.setdefault(int(person), []).append(text)
