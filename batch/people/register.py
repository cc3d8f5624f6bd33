"""Everybody whom an archive knows."""

from collections.abc import Mapping
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd

from batch.model.names import id_key, id_keys
from batch.model.schemas import PEOPLE, frame
from batch.people.directory import Directory
from batch.people.likeness import is_cut_from

_FACTS = ("id", "name", "federation", "born", "title", "sex")


class Register(Directory):
    """An ID has one holder. `merged` maps the key of an ID that is given up to the one that stays."""

    def __init__(self, merged: Mapping[str, str]) -> None:
        super().__init__()
        self.merged = dict(merged)
        self.facts: dict[str, list[Any]] = {key: [] for key in _FACTS} | {"id": self.ids, "name": self.names}
        self.cut: set[int] = set()  # those whose name may lack its end
        self._holders: dict[str, int] = {}

    def id_of(self, written: str) -> str:
        return self.merged.get(id_key(written), id_key(written))

    def holder(self, written: str) -> int | None:
        return self._holders.get(self.id_of(written))

    def _ids_of(self, ids: pd.Series) -> list[str]:
        keys = id_keys(ids).tolist()
        return [self.merged.get(key, key) for key in keys] if self.merged else keys

    def holders(self, ids: pd.Series) -> np.ndarray:
        """The person with each ID, or -1."""
        return np.fromiter(map(self._holders.get, self._ids_of(ids), repeat(-1)), np.int64, len(ids))

    def add_one(self, seat: Any, pending: bool = False) -> int:
        person = len(self)
        for key in _FACTS:
            self.facts[key].append(getattr(seat, key))
        if getattr(seat, "is_cut", False):
            self.cut.add(person)
        if pending:
            self.pending.add(person)
        elif seat.id:
            self._holders[self.id_of(seat.id)] = person
        return person

    def take_fuller_name(self, person: int, name: str) -> None:
        known = self.names[person]
        if not known or is_cut_from(known, name):
            self.know_as(person, name)
            self.names[person] = name
            self.cut.discard(person)

    def give_id(self, person: int, written: str) -> None:
        if self._holders.setdefault(self.id_of(written), person) == person:
            self.ids[person] = self.ids[person] or written

    def give_by_name(self, given: pd.DataFrame) -> None:
        """Each `id` that nobody holds goes to the first of that `name` who has none."""
        for own, name in zip(given["id"], given["name"], strict=True):
            for person in [one for one in self.named(name) if not self.ids[one]][: self.holder(own) is None]:
                self.give_id(person, own)

    def enter_list(self, players: pd.DataFrame) -> np.ndarray:
        """The person on each row of a list: by ID, else by a unique exact name, else somebody new."""
        if not len(self) and not self.merged:
            for key in _FACTS:
                self.facts[key] += players[key].tolist()
            self._holders = dict(zip(self._ids_of(players["id"]), range(len(self)), strict=True))
            self._holders.pop("", None)
            return np.arange(len(self))
        person = self.holders(players["id"])
        taken, rows = set(person.tolist()), players[person < 0]
        newcomers = Directory.of(rows)
        # The row of an ID that stays comes before that of one merged into it.
        for row in sorted(rows.itertuples(), key=lambda row: id_key(row.id) in self.merged):
            found = [] if len(newcomers.named(row.name)) > 1 else self.named(row.name)
            if (holder := self.holder(row.id)) is not None:
                person[row.Index] = holder
            elif len(found) == 1 and found[0] not in taken and not (row.id and self.ids[found[0]]):
                person[row.Index] = found[0]
                if row.id:
                    self.give_id(found[0], row.id)
            else:
                person[row.Index] = self.add_one(row)
            taken.add(int(person[row.Index]))
        return person

    def on_published(self, table: pd.DataFrame) -> np.ndarray:
        """The person on each row of a published file; -1 for one who is no longer known, -2 for a namesake."""
        person = self.holders(table["id"])
        for at in np.flatnonzero(person < 0):
            if not table["id"].iat[at] and (found := self.named(table["name"].iat[at])):
                without_id = [one for one in found if not self.ids[one]] or found
                person[at] = without_id[0] if len(without_id) == 1 else -2
        return person

    def label(self, person: int) -> str:
        """How the facts workbook names a candidate. `find` reads it back, so it is the same in every language."""
        name, known_id, federation, born = (self.facts[key][person] for key in ("name", "id", "federation", "born"))
        details = ", ".join(
            filter(None, (known_id and f"ID {known_id}", federation, "" if pd.isna(born) else f"{born:g}"))
        )
        namesakes = [other for other in self.named(self.keys[person]) if not self.ids[other]]
        details += f", no. {namesakes.index(person) + 1} of that name" if not known_id and len(namesakes) > 1 else ""
        return f"{name} [{details.lstrip(', ')}]" if details else name

    def find(self, text: str) -> list[int]:
        """Those whom the officer may mean by a label, an ID or a name."""
        name, _, details = text.removesuffix("]").rpartition(" [") if text.endswith("]") else (text, "", "")
        parts = details.split(", ")
        known_id = parts[0][3:] if parts[0].startswith("ID ") else "" if details else text.removeprefix("ID ")
        if (person := self.holder(known_id)) is not None:
            return [person]
        found = self.named(name)
        return [person for person in found if self.label(person) == text] or found if len(found) > 1 else found

    def table(self) -> pd.DataFrame:
        """Once everybody is known."""
        return frame(PEOPLE, len(self), self.facts | {"pending": np.isin(np.arange(len(self)), list(self.pending))})
