"""Everybody whom an archive knows, findable by ID, by exact name and by likeness."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from batch.model.names import id_key, id_keys, is_shortened, name_key

FACTS = ("id", "name", "federation", "born", "title", "sex")
NEAR = 85  # rapidfuzz's ratio of two keys: about one letter in seven
_SAME_PERSON = 75


class Register:
    """A person is a position. `merged` maps the key of an ID that is given up to the one that stays."""

    def __init__(self, merged: Mapping[str, str]) -> None:
        self.merged = dict(merged)
        self.facts: dict[str, list[Any]] = {key: [] for key in FACTS}
        self.by_id: dict[str, int] = {}
        self.pending: set[int] = set()  # stand-ins for seats that the officer has yet to decide on
        self._keys: list[str] = []
        self._by_name: dict[str, list[int]] = {}
        self._by_word: dict[str, list[int]] = {}
        self._worded = 0

    def __len__(self) -> int:
        return len(self.facts["name"])

    def id_of(self, written: str) -> str:
        return self.merged.get(id_key(written), id_key(written))

    def find_ids(self, ids: pd.Series) -> np.ndarray:
        """The person with each ID, or -1."""
        keys = id_keys(ids).tolist()
        if self.merged:
            keys = [self.merged.get(key, key) for key in keys]
        find = self.by_id.get
        return np.array([find(key, -1) for key in keys], dtype=np.int64)

    def add(self, rows: pd.DataFrame) -> np.ndarray:
        first = len(self)
        for key in FACTS:
            self.facts[key] += rows[key].tolist()
        keys = id_keys(rows["id"]).tolist()
        self.by_id |= zip(
            [self.merged.get(key, key) for key in keys] if self.merged else keys, range(first, len(self)), strict=True
        )
        self.by_id.pop("", None)
        return np.arange(first, len(self))

    def add_one(self, seat: Any, pending: bool = False) -> int:
        person = len(self)
        for key in FACTS:
            self.facts[key].append(getattr(seat, key))
        if pending:
            self.pending.add(person)
        elif seat.id:
            self.by_id[self.id_of(seat.id)] = person
        return person

    def give_id(self, person: int, written: str) -> None:
        if self.by_id.setdefault(self.id_of(written), person) == person:
            self.facts["id"][person] = self.facts["id"][person] or written

    @property
    def keys(self) -> list[str]:
        """Each person's name key. Worked out on first use, since an archive with IDs may never need them."""
        for person in range(len(self._keys), len(self)):
            key = "" if person in self.pending else name_key(self.facts["name"][person])
            self._keys.append(key)
            self._by_name.setdefault(key, []).append(person)
        return self._keys

    def named(self, key: str) -> list[int]:
        return self._by_name.get(key, []) if self.keys and key else []

    def know_as(self, person: int, key: str) -> None:
        """Another spelling, vouched for by an ID or by the officer."""
        if key and person not in self.named(key):
            self._by_name.setdefault(key, []).append(person)

    def near(self, name: str) -> list[int]:
        """People with a name like this one but not the same, the likeliest first."""
        from rapidfuzz import fuzz, process

        key, keys = name_key(name), self.keys
        likeness = {
            person: score
            for _, score, person in process.extract(key, keys, scorer=fuzz.ratio, score_cutoff=NEAR, limit=20)
        }
        for person in range(self._worded, len(keys)):
            for word in set(keys[person].split()):
                self._by_word.setdefault(word, []).append(person)
        self._worded = len(keys)
        for person in {
            person for word in key.split() if len(word) > 1 for person in self._by_word.get(word, [])
        } - likeness.keys():
            other = self.facts["name"][person]
            # A slip in a first letter reorders the words, so each pairing of them is tried as well.
            if is_variant(name, other) or _word_likeness(key, keys[person]) >= NEAR:
                likeness[person] = fuzz.ratio(key, keys[person])
        return sorted(
            (person for person in likeness if keys[person] != key), key=lambda person: (-likeness[person], person)
        )

    def label(self, person: int) -> str:
        """How the facts workbook names a candidate."""
        name, known_id, federation, born = (self.facts[key][person] for key in ("name", "id", "federation", "born"))
        details = ", ".join(
            filter(None, (known_id and f"ID {known_id}", federation, "" if pd.isna(born) else f"{born:g}"))
        )
        namesakes = [other for other in self.named(self.keys[person]) if not self.facts["id"][other]]
        details += f", no. {namesakes.index(person) + 1} of that name" if not known_id and len(namesakes) > 1 else ""
        return f"{name} [{details.lstrip(', ')}]" if details else name

    def find(self, text: str) -> list[int]:
        """Those whom the officer may mean by a label, an ID or a name."""
        name, _, details = text.removesuffix("]").rpartition(" [") if text.endswith("]") else (text, "", "")
        parts = details.split(", ")
        known_id = parts[0][3:] if parts[0].startswith("ID ") else "" if details else text.removeprefix("ID ")
        if (person := self.by_id.get(self.id_of(known_id))) is not None:
            return [person]
        found = self.named(name_key(name))
        return [person for person in found if self.label(person) == text] or found if len(found) > 1 else found

    def table(self) -> pd.DataFrame:
        """Once everybody is known."""
        columns = {
            key: np.array(values, dtype=float if key == "born" else object) for key, values in self.facts.items()
        }
        pending = np.zeros(len(self), dtype=bool)
        pending[list(self.pending)] = True
        return pd.DataFrame(columns | {"pending": pending})


def _word_likeness(one: str, other: str) -> float:
    from rapidfuzz import fuzz

    shared = set(one.split()) & set(other.split())
    first, second = (
        "".join([*sorted(shared), *(word for word in key.split() if word not in shared)]) for key in (one, other)
    )
    return fuzz.ratio(first, second)


def is_variant(one: str, other: str) -> bool:
    """Whether one name is the other cut off, with initials, or without a middle name."""
    shorter, longer = sorted((name_key(one).split(), name_key(other).split()), key=lambda words: len("".join(words)))
    rest = [word for word in longer if word not in shorter]
    initials = [word for word in shorter if word not in longer]
    abbreviated = all(any(word.startswith(initial) for word in rest) for initial in initials)
    return (len(shorter) > 1 and len(initials) < len(shorter) and abbreviated) or (
        len(shorter) > 1 and is_shortened(one, other)
    )


def could_be_one_name(one: str, other: str) -> bool:
    """Lenient, for two names that share an ID. A sibling's does not pass."""
    first, second = name_key(one), name_key(other)
    if (
        not first
        or not second
        or first == second
        or is_variant(one, other)
        or set(first.split()) <= set(second.split())
    ):
        return True
    from rapidfuzz import fuzz

    shared = set(first.split()) & set(second.split())
    differing = ("".join(word for word in key.split() if word not in shared) for key in (first, second))
    return fuzz.ratio(*differing) >= _SAME_PERSON
