"""Everybody whom an archive knows."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from batch.ledger.people import StoredPeople
from batch.model.names import id_key, id_keys, name_key
from batch.model.schemas import PEOPLE, frame
from batch.people.directory import Directory
from batch.people.likeness import could_be_one_name, is_cut_from, is_start_of

_FACTS = ("id", "name", "federation", "born", "title", "sex")


class Join(NamedTuple):
    """The officer's decision that two are one person. Each is named by an ID, a name or a label."""

    given_up: str
    stays: str
    row: int
    people: tuple[int, ...]  # the two, once they are known


class Register(Directory):
    """An archive's people, who can be added to, renamed and joined. A person's key is their position.

    An ID has one holder. Two who are joined keep their own keys, names and IDs, so that the join can be undone. Their
    games go to the lower key, which is their `root`.
    """

    def __init__(self, stored: StoredPeople, joins: Sequence[Join] = ()) -> None:
        super().__init__(stored.table["name"].tolist(), stored.table["id"].tolist())
        self.facts: dict[str, list[Any]] = {key: stored.table[key].tolist() for key in _FACTS}
        self.facts |= {"id": self.ids, "name": self.names}
        self.pending = set(np.flatnonzero(stored.table["pending"]).tolist())
        self.cut: set[int] = set()  # those whose name may lack its end
        self.listed: set[int] = set()  # those who are on a given list
        self.joins = list(joins)
        self.needless_joins: list[Join] = []  # of two who were one person already
        self.other_names: list[tuple[int, str]] = []
        # What only a decision says is not for the ledger, so that it ends with the decision.
        self.decided_names: list[tuple[int, str]] = []
        self.decided_ids: set[str] = set()
        self.holders_of_ids = dict(stored.ids)  # by an ID's key
        self._joined_ids = {id_key(join.given_up): id_key(join.stays) for join in joins}
        self._roots: dict[int, int] = {}
        self._staying: dict[int, int] = {}  # by root, whose name and ID are shown
        self._made_joins: set[int] = set()
        for person, name in stored.names:
            self.know_as(person, name)

    def id_of(self, written: str) -> str:
        """An ID's key; or that of the ID into which it is merged."""
        return self._joined_ids.get(id_key(written), id_key(written))

    def is_given_up(self, written: str) -> bool:
        """Whether the officer has merged the ID into another."""
        return id_key(written) in self._joined_ids

    def is_joined_to_known(self, written: str) -> bool:
        """Whether the officer has merged the ID with one that has a holder."""
        key = id_key(written)
        partners = {given_up for given_up, stays in self._joined_ids.items() if stays == key}
        partners.add(self.id_of(written))
        return any(partner in self.holders_of_ids for partner in partners - {key})

    def holder(self, written: str) -> int | None:
        """The person with that ID, if anybody has it."""
        return self.holders_of_ids.get(id_key(written))

    def holders(self, ids: pd.Series) -> np.ndarray:
        """The person with each ID, or -1."""
        return np.fromiter(map(self.holders_of_ids.get, id_keys(ids).tolist(), repeat(-1)), np.int64, len(ids))

    def named(self, name: str) -> list[int]:
        """The people with that name. Of two who are joined, only the first is given."""
        people = super().named(name)
        if not self._roots:
            return people
        # Going backwards, the first of each root is the last to be written.
        by_root = {self.root(person): person for person in reversed(people)}
        return list(reversed(by_root.values()))

    def know_as(self, person: int, name: str, is_decided: bool = False) -> None:
        """Lets another name find the person. One that `is_decided` lasts only as long as the officer's decision."""
        if not name_key(name) or person in super().named(name):
            return
        self.add_name(person, name)
        if is_decided:
            self.decided_names.append((person, name.strip()))
        else:
            self.other_names.append((person, name.strip()))

    def every_name(self, people: Iterable[int]) -> list[str]:
        """The names of those people, with their former names and other spellings."""
        wanted = set(people)
        others = [name for person, name in (*self.other_names, *self.decided_names) if person in wanted]
        return [*(self.names[person] for person in wanted), *others]

    def usual_key(self, name: str, written_id: str) -> str:
        """The key of the name under which somebody is known, however a file spells it."""
        holder = self.holder(written_id)
        # Names are looked up only if need be, since their index takes long to build for a large list.
        if holder is not None and (
            name in (written_id, self.names[holder])
            or holder in self.named(name)
            or could_be_one_name(name, self.names[holder])
        ):
            people = [holder]
        else:
            people = self.named(name)
        if len(people) == 1 and (key := name_key(self.names[self.root(people[0])])):
            return key
        return name_key(name) or name

    def add_one(self, seat: Any, pending: bool = False) -> int:
        """Adds the seat's player as somebody new, and returns their key. One who is `pending` holds no ID."""
        person = len(self)
        for key in _FACTS:
            self.facts[key].append(getattr(seat, key))
        if getattr(seat, "is_cut", False):
            self.cut.add(person)
        if pending:
            self.pending.add(person)
        elif seat.id:
            self.holders_of_ids[id_key(seat.id)] = person
        return person

    def add_all(self, players: pd.DataFrame) -> np.ndarray:
        """Adds each player as somebody new, and returns their keys."""
        people = np.arange(len(self), len(self) + len(players))
        for key in _FACTS:
            self.facts[key] += players[key].tolist()
        self.holders_of_ids |= zip(id_keys(players["id"]).tolist(), people.tolist(), strict=True)
        self.holders_of_ids.pop("", None)
        return people

    def fill_in(self, person: int, seat: Any) -> None:
        """Takes a federation or a year of birth that was unknown, so that a later namesake can be told apart."""
        self.facts["federation"][person] = self.facts["federation"][person] or seat.federation
        if pd.isna(self.facts["born"][person]):
            self.facts["born"][person] = seat.born

    def rename(self, person: int, name: str) -> None:
        """Changes the name that is shown. The former one still finds the person."""
        former = self.names[person]
        self.know_as(person, name)
        self.names[person] = name
        if name_key(former) not in ("", name_key(name)):
            self.other_names.append((person, former))

    def respell(self, person: int, name: str) -> None:
        """Takes a corrected file's spelling of the name. A list's spelling, or a fuller one, is still shown."""
        if person in self.listed or is_start_of(name, self.names[person]):
            self.know_as(person, name)
        else:
            self.rename(person, name)

    def take_fuller_name(self, person: int, name: str) -> None:
        """Renames the person if their name is blank, or is this one cut off."""
        if not self.names[person] or is_cut_from(self.names[person], name):
            self.rename(person, name)
            self.cut.discard(person)

    def give_id(self, person: int, written: str, is_decided: bool = False) -> None:
        """Makes the person the ID's holder, unless it is somebody else's. Their first ID stays the one shown."""
        if is_decided and self.holder(written) is None:
            self.decided_ids.add(id_key(written))
        if self.holders_of_ids.setdefault(id_key(written), person) == person:
            self.ids[person] = self.ids[person] or written

    def give_by_name(self, given: pd.DataFrame) -> None:
        """Gives each `id` that nobody holds to the first person of that `name` who has none."""
        for given_id, name in zip(given["id"], given["name"], strict=True):
            without_id = [person for person in self.named(name) if not self.ids[person]]
            if without_id and self.holder(given_id) is None:
                self.give_id(without_id[0], given_id)

    def make_joins(self) -> None:
        """Carries out each join whose two people are known by now."""
        for position, join in enumerate(self.joins):
            if position in self._made_joins:
                continue
            if not join.people:
                given_up, stays = self.find(join.given_up), self.find(join.stays)
                if len(given_up) != 1 or len(stays) != 1:
                    continue
                join = self.joins[position] = join._replace(people=(given_up[0], stays[0]))
            self._made_joins.add(position)
            if self.root(join.people[0]) == self.root(join.people[1]):
                self.needless_joins.append(join)
            self._join(*join.people)

    def _join(self, given_up: int, stays: int) -> None:
        shown = self.staying(stays)
        root, former_root = sorted((self.root(given_up), self.root(stays)))
        for person, its_root in self._roots.items():
            if its_root == former_root:
                self._roots[person] = root
        self._roots[former_root] = root
        self._staying[root] = shown

    def root(self, person: int) -> int:
        """The lowest key among the person and those who are joined with them."""
        return self._roots.get(person, person)

    def roots(self) -> np.ndarray:
        """Each person's `root`."""
        roots = np.arange(len(self))
        roots[list(self._roots)] = list(self._roots.values())
        return roots

    def staying(self, person: int) -> int:
        """Of those who are joined with that person, the one whose name and ID are shown."""
        return self._staying.get(self.root(person), person)

    def stayers_first(self, people: Iterable[int]) -> np.ndarray:
        """The positions in `people`, with those who have been given up in a join last."""
        return np.argsort([self.staying(person) != person for person in people], kind="stable")

    def label(self, person: int) -> str:
        """How the facts workbook names a candidate. `find` reads it back, so it is the same in every language."""
        name, known_id, federation, born = (self.facts[key][person] for key in ("name", "id", "federation", "born"))
        details = []
        if known_id:
            details.append(f"ID {known_id}")
        if federation:
            details.append(federation)
        if pd.notna(born):
            details.append(f"{born:g}")
        namesakes = [other for other in super().named(name) if not self.ids[other]]
        if len(namesakes) > 1 and person in namesakes:
            details.append(f"no. {namesakes.index(person) + 1} of that name")
        return f"{name} [{', '.join(details)}]" if details else name

    def find(self, text: str) -> list[int]:
        """The people whom the officer may mean by a label, an ID or a name."""
        name, known_id = _name_and_id_in(text)
        holder = self.holder(known_id)
        if holder is not None:
            return [holder]
        namesakes = super().named(name)
        if len(namesakes) > 1 and (labelled := [person for person in namesakes if self.label(person) == text]):
            return labelled
        return self.named(name)

    def table(self) -> pd.DataFrame:
        """The frame PEOPLE, with a row for everybody, whether joined or not."""
        return frame(PEOPLE, len(self), self.facts | {"pending": np.isin(np.arange(len(self)), list(self.pending))})


def _name_and_id_in(text: str) -> tuple[str, str]:
    """The name and the ID in a label such as "Ann Ash [ID 7, IRL]". Any other text may be either."""
    name, details = text, ""
    if text.endswith("]"):
        name, _, details = text.removesuffix("]").rpartition(" [")
    if not details:
        return name, text.removeprefix("ID ")
    if details.startswith("ID "):
        return name, details.split(", ")[0].removeprefix("ID ")
    return name, ""
