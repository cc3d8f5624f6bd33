"""Who is who on the earlier lists. A row that may be a stranger's goes to nobody, since a peak holds for life."""

from typing import Any

import numpy as np
import pandas as pd

from batch.model.earlier import UNMATCHED
from batch.model.names import id_key, name_key
from batch.people.directory import Directory
from batch.people.likeness import could_be_one_name, other_federations
from batch.people.register import Register

_FAR = 300  # rating points: more than one player loses between two lists


class EarlierMatcher:
    """Finds the entries of the earlier lists in the register, and adds those who are plainly somebody else."""

    def __init__(self, register: Register, entries: pd.DataFrame, ratings: pd.Series) -> None:
        """`entries` are those of EarlierLists. `ratings` are by person, on the opening lists."""
        self.register, self.entries = register, entries
        self.people: np.ndarray = entries["person"].to_numpy(copy=True)
        self.doubts: dict[int, int] = {}  # by entry, the person whom it may be
        self._ratings = ratings.groupby(level=0).max().to_dict()
        self._present = Directory(register.names, register.ids)
        self._without_id = Directory(
            "" if known_id else name for name, known_id in zip(register.names, register.ids, strict=True)
        )
        self._present_count = len(register.names)
        self._all_have_ids = all(register.ids)
        with_id = entries[entries["id"] != ""]
        ids_by_name = with_id["id"].map(id_key).groupby(with_id["name"].map(name_key)).nunique()
        self._shared_names = {
            *ids_by_name.index[ids_by_name > 1],
            *entries["name"][entries["has_namesake"]].map(name_key),
        }
        self._months: dict[int, list[tuple[int, int]]] = {}  # by person, the first and last of each of their entries

    def match(self) -> None:
        """Fills in `people` and `doubts`."""
        entries = self.entries
        # The best described and the newest come first, so that a bare name meets all that is known of its namesakes.
        order = np.lexsort((-entries["last"], entries["born"].isna(), entries["id"] == ""))
        for entry in entries.iloc[order[self.people[order] != UNMATCHED]].itertuples():
            self._take(entry, entry.person)
        waiting = entries.iloc[order[self.people[order] == UNMATCHED]]
        # Those who are known come first too: somebody on the same list with a like name is then somebody else.
        unknown = [entry for entry in waiting.itertuples() if not self._settle(entry)]
        for entry in unknown:
            if not self._settle(entry):
                self._add(entry)

    def _take(self, entry: Any, person: int) -> None:
        self.people[entry.Index] = person
        self._months.setdefault(person, []).append((entry.first, entry.last))
        self._ratings.setdefault(person, entry.rating)

    def _settle(self, entry: Any) -> bool:
        """Gives the entry its person or a doubt, by its ID or its exact name. Returns False if neither is known."""
        register = self.register
        if (holder := register.holder(entry.id)) is not None:
            candidates, is_sure = [holder], self._fits_id(entry, holder)
        else:
            candidates = [person for person in register.named(entry.name) if not self._is_another(entry, person)]
            if not candidates:
                return False
            candidates = [person for person in candidates if self._born(person) == entry.born] or candidates
            is_sure = len(candidates) == 1 and self._fits_name(entry, candidates[0])
        if is_sure:
            self._take(entry, candidates[0])
        else:
            self.doubts[entry.Index] = candidates[0]
        return True

    def _add(self, entry: Any) -> None:
        """Adds somebody new, unless it may be a present player under another spelling, or under an old ID."""
        alike = [
            person
            for person in self.register.named(entry.name)
            if person < self._present_count and not self._is_born_apart(entry, person)
        ]
        if not (entry.id and self._all_have_ids):
            near = (self._without_id if entry.id else self._present).near(entry.name)
            alike += [person for person in near if not self._is_another(entry, person)]
        for person in alike:
            if not self._shares_a_list(entry, person):
                self.doubts[entry.Index] = person
                return
        self._take(entry, self.register.add_one(entry))

    def _shares_a_list(self, entry: Any, person: int) -> bool:
        return any(first <= entry.last and entry.first <= last for first, last in self._months.get(person, ()))

    def _is_born_apart(self, entry: Any, person: int) -> bool:
        return bool(abs(self._born(person) - entry.born) > 1)

    def _born(self, person: int) -> float:
        return self.register.facts["born"][person]

    def _is_another(self, entry: Any, person: int) -> bool:
        """Whether an ID or the year of birth shows that they are two people."""
        has_another_id = bool(entry.id and self.register.ids[person])
        return has_another_id or self._is_born_apart(entry, person)

    def _fits_id(self, entry: Any, holder: int) -> bool:
        """Whether the entry is the ID's holder. An ID may be mistyped, or have been given again."""
        register, name = self.register, self.register.names[holder]
        if entry.name == name:
            # A wrong year is a common slip. A parent and a child may share a name, but hardly an ID.
            return True
        if named := register.named(entry.name):
            return register.root(holder) in map(register.root, named)
        return could_be_one_name(entry.name, name) and not self._is_born_apart(entry, holder)

    def _fits_name(self, entry: Any, person: int) -> bool:
        """Whether the entry is the only person with its name, where no ID can tell."""
        if self._born(person) == entry.born:
            return True
        if name_key(entry.name) in self._shared_names:
            return False
        if other_federations(entry.federation, self.register.facts["federation"][person]):
            return False
        return not (entry.fall > _FAR or entry.rating - self._ratings.get(person, np.nan) > _FAR)
