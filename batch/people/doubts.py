"""Whether a seat is plainly somebody known, plainly somebody new, or a matter for the officer."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from batch.archive.book import Book
from batch.model.ledger import SIDES
from batch.model.names import id_key, name_key
from batch.people.register import Register, could_be_one_name

_DAY_BITS = 21  # an ordinal date fits in these


class Finding(NamedTuple):
    """With no `doubt`, `people` is the one person, or empty for somebody new. Else it ranks the candidates."""

    people: list[int]
    doubt: str = ""


class Examiner:
    def __init__(self, book: Book, register: Register) -> None:
        self.book, self.register = book, register

    def examine(self, seat: Any, twice: bool) -> Finding:
        """`twice` says that another seat of the same event has this name."""
        register, known, key = self.register, self.register.facts, name_key(seat.name)
        if seat.id and (holder := register.by_id.get(register.id_of(seat.id))) is not None:
            # Twins' names may be a letter apart, so a name that is exactly somebody else's is no slip.
            is_anothers = known["name"][holder] and holder not in (register.named(key) or [holder])
            if (could_be_one_name(seat.name, known["name"][holder]) and not is_anothers) or id_key(
                seat.id
            ) in register.merged:
                return Finding([holder])
            return Finding(list(dict.fromkeys([*register.named(key), holder])), f"ID {seat.id} belongs to another name")
        exact = [person for person in register.named(key) if not self._is_only_a_namesake(seat, person)]
        if twice:
            return Finding(exact, "two players in this event have the name")
        if len(exact) > 1:
            exact.sort(key=lambda at: (known["born"][at] != seat.born, known["federation"][at] != seat.federation))
            return Finding(exact, f"{len(exact)} players have the name")
        if exact:
            return Finding(exact, self._conflict(seat, exact[0]))
        near = register.near(seat.name) if key else []
        near = [person for person in near if not (seat.id and known["id"][person]) and not self._together(seat, person)]
        return Finding(near, "a similar name is known" if near else "")

    def _is_only_a_namesake(self, seat: Any, person: int) -> bool:
        """Another ID is not enough to tell, since one player is often given two."""
        known = self.register.facts
        if not (seat.id and known["id"][person]):
            return False
        return abs(known["born"][person] - seat.born) > 1 or self._together(seat, person)

    def _conflict(self, seat: Any, person: int) -> str:
        known_id, federation, born = (self.register.facts[key][person] for key in ("id", "federation", "born"))
        if seat.id and known_id:
            return "the name is known with another ID"
        if abs(seat.born - born) > 0:
            return "the name is known with another birth year"
        return (
            "the name is known with another federation" if len({seat.federation, federation} - {"", "FID"}) > 1 else ""
        )

    def _together(self, seat: Any, person: int) -> bool:
        """Two names that played in one event are two people, however alike: siblings are common."""
        register = self.register
        own, other = ({f"#{register.id_of(written)}"} for written in (seat.id, register.facts["id"][person]))
        if (key := name_key(seat.name)) != register.keys[person]:
            own, other = own | {key}, other | {register.keys[person]}
        return any(not self._occasions(one).isdisjoint(self._occasions(two)) for one in own for two in other)

    def _occasions(self, label: str) -> set[int]:
        """The events of a name's key, or of "#" and an ID."""
        seats, occasions = self._appearances
        spans = (np.searchsorted(seats, [seat, seat + 1]) for seat in self._seats_of.get(label, []))
        return {when for first, end in spans for when in occasions[first:end].tolist()}

    @cached_property
    def _seats_of(self) -> dict[str, list[int]]:
        seats: dict[str, list[int]] = {}
        for seat, (name, written) in enumerate(zip(self.book.seats["name"], self.book.seats["id"], strict=True)):
            for label in {name_key(name), f"#{self.register.id_of(written)}"} - {"", "#"}:
                seats.setdefault(label, []).append(seat)
        return seats

    @cached_property
    def _appearances(self) -> tuple[np.ndarray, np.ndarray]:
        """Seats in order, and the event of each game. In a list of single games, a day stands for an event."""
        games = self.book.games
        by_date = self.book.events["by_game_date"].to_numpy(dtype=bool)[games["event"]]
        occasion = games["event"].to_numpy(np.int64) << _DAY_BITS | np.where(by_date, games["day"], 0)
        seats = pd.concat([games[side] for side in SIDES]).to_numpy(np.int64)
        order = np.argsort(seats, kind="stable")
        return seats[order], np.tile(occasion, 2)[order]
