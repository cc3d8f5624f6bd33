"""One list as it stands between two periods."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import pandas as pd

from batch.model.messages import Text
from batch.model.schemas import EARLY_RESULTS, frame, with_columns


@dataclass
class Standing:
    """`players` is STANDING with the system's own state, and has a row for every person, rated or not."""

    players: pd.DataFrame
    results: pd.DataFrame = field(default_factory=lambda: frame(EARLY_RESULTS, 0))
    notes: dict[int, list[Text]] = field(default_factory=dict)  # on the coming list, by person
    between: tuple[date, date] = (date.min, date.min)  # the days of the last list and of the coming one

    def update(self, people: Any, **changed: Any) -> None:
        """Earlier lists share the columns, so a changed one is a new one."""
        columns = {key: self.players[key].to_numpy().copy() for key in changed} if len(people) else {}
        for key, column in columns.items():
            column[people] = changed[key]
        self.players = with_columns(self.players, **columns)

    def note(self, people: Iterable[int], texts: Iterable[Text]) -> None:
        for person, text in zip(people, texts, strict=True):
            self.notes.setdefault(int(person), []).append(text)
