"""Whether a seat is plainly somebody known, plainly somebody new, or a matter for the officer."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from batch.model.ages import generations_apart
from batch.model.events import Events
from batch.model.messages import Message, Text
from batch.model.names import id_key, id_keys, name_key
from batch.people.likeness import could_be_one_name, is_cut_from, names_do_not_conflict, other_federations
from batch.people.register import Register

_DAY_BITS = 21  # an ordinal date fits in these
_NEAR, _FAR = 100, 300  # rating points: a few months' change, and more than a year's


class Identification(NamedTuple):
    """Who is in a seat.

    With no `doubt`, `people` is the one person, or empty for somebody new. Else it ranks the candidates.
    """

    people: list[int]
    doubt: Text = ""


class Examiner:
    """Compares seats with the people in the register, and changes neither. A seat is a row from `itertuples`."""

    def __init__(
        self, seats: pd.DataFrame, events: Events, register: Register, ratings: pd.Series, born: Mapping[int, float]
    ) -> None:
        """`ratings` are by person, who may have one on each list. `born` has the years that the officer has typed."""
        self.seats, self.games, self.register, self.ratings = seats, events.games, register, ratings
        self.typed_years = born
        self.by_game_date = np.array([info.by_game_date for info in events.infos])

    def examine(self, seat: Any, twice: bool) -> Identification:
        """Who is in the seat: by ID, else by exact name, else by a like one.

        `twice` says that another seat of the same event has this name.
        """
        register, known = self.register, self.register.facts
        holder = register.holder(seat.id)
        if holder is not None:
            return self._by_id(seat, holder)
        if seat.id and register.is_joined_to_known(seat.id):
            return Identification([])
        exact = [person for person in register.named(seat.name) if not self._is_only_a_namesake(seat, person)]
        if twice:
            return Identification(exact, Message("doubt.twice"))
        if not exact:
            return self._similar(seat)
        if len(exact) == 1:
            return Identification(exact, self._conflict(seat, exact[0]))

        def differences(person: int) -> tuple[bool, bool]:
            return known["born"][person] != seat.born, known["federation"][person] != seat.federation

        return Identification(sorted(exact, key=differences), Message("doubt.namesakes", count=len(exact)))

    def _by_id(self, seat: Any, holder: int) -> Identification:
        """The holder of the seat's ID, with a doubt if the name, the birth year or the rating speaks against that."""
        register = self.register
        if self.is_of_other_generation(seat):
            born = register.facts["born"]
            fitting = [person for person in register.named(seat.name) if person != holder and born[person] == seat.born]
            why = Message("doubt.id-born", id=seat.id, known=self._year_of(holder, seat.id), here=seat.born)
            return Identification([*fitting, holder], why)
        if fitting := self._namesakes_who_fit(seat, holder):
            return Identification([*fitting, holder], Message("doubt.namesakes-id", id=seat.id))
        named, holders_name = register.named(seat.name), register.names[holder]
        # Twins' names may be a letter apart, so a name that is exactly somebody else's is no slip.
        is_anothers = bool(holders_name and named) and holder not in named
        is_same = could_be_one_name(seat.name, holders_name) and not is_anothers
        if is_same or register.root(holder) in map(register.root, named) or register.is_given_up(seat.id):
            return Identification([holder])
        return Identification(list(dict.fromkeys([*named, holder])), Message("doubt.id-taken", id=seat.id))

    def is_of_other_generation(self, seat: Any) -> bool:
        """Whether the seat, or a `Decision` on one, has somebody's ID and name but a year of birth far from theirs."""
        register, holder = self.register, self.register.holder(seat.id)
        if holder is None or not generations_apart(seat.born, self._year_of(holder, seat.id)):
            return False
        return holder in register.named(seat.name) or could_be_one_name(seat.name, register.names[holder])

    def far_from_holders(self, holders: np.ndarray) -> np.ndarray:
        """By seat: whether its year of birth is far from that of its ID's holder, who is -1 if there is none."""
        if self.seats["born"].isna().all():
            return np.zeros(len(self.seats), dtype=bool)
        years = np.array([*self.register.facts["born"], np.nan], dtype=float)
        years[list(self.typed_years)] = list(self.typed_years.values())
        known = pd.Series(years[holders], self.seats.index).fillna(id_keys(self.seats["id"]).map(self._first_years))
        return generations_apart(self.seats["born"], known).to_numpy()

    def _year_of(self, holder: int, written_id: str) -> float:
        """The holder's year of birth: the officer's, or the register's, or the first that a file has with the ID."""
        year = self.typed_years.get(holder, self.register.facts["born"][holder])
        return self._first_years.get(id_key(written_id), np.nan) if pd.isna(year) else year

    @cached_property
    def _first_years(self) -> pd.Series:
        """By an ID's key, the first year of birth that a seat has."""
        stated = self.seats.loc[self.seats["born"].notna() & (self.seats["id"] != ""), ["id", "born"]]
        return stated["born"].groupby(id_keys(stated["id"]), sort=False).first()

    def confirmed_holder(self, seat: Any) -> int | None:
        """The holder of the seat's ID, unless the name is quite another."""
        holder = self.register.holder(seat.id)
        if holder is None:
            return None
        name = self.register.names[holder]
        return holder if seat.name == name or names_do_not_conflict(seat.name, name) else None

    def only_namesake(self, seat: Any, in_event: set[int], twins: set[int]) -> int | None:
        """The one person of exactly this name whom no ID, federation or year of birth speaks against.

        Those who are `in_event` already, and `twins`, are passed over.
        """
        known = self.register.facts

        def may_be(person: int) -> bool:
            if person in in_event or person in twins or (seat.id and known["id"][person]):
                return False
            return not (self._born_years_apart(seat, person) or _differ(seat.federation, known["federation"][person]))

        def is_described_alike(person: int) -> bool:
            if known["id"][person] or known["federation"][person] != seat.federation:
                return False
            return pd.isna(known["born"][person]) == pd.isna(seat.born)

        fitting = list(filter(may_be, self.register.named(seat.name)))
        if len(fitting) > 1:
            fitting = list(filter(is_described_alike, fitting))
        return fitting[0] if len(fitting) == 1 else None

    def _namesakes_who_fit(self, seat: Any, holder: int) -> list[int]:
        """The namesakes with the file's rating, if the ID's holder is far from it: the arbiter took the wrong line."""
        register = self.register
        others = [person for person in register.named(seat.name) if register.root(person) != register.root(holder)]
        if not others:
            return []
        ratings = self.ratings[self.ratings.index.isin([holder, *others])]
        gaps = (ratings - seat.rating).abs().groupby(level=0).min()
        if gaps.get(holder, np.nan) > _FAR:
            return [person for person in others if gaps.get(person, np.nan) <= _NEAR]
        return []

    def has_nothing_against(self, seat: Any, person: int) -> bool:
        """Whether the suggestion of that person may be accepted unseen."""
        known, holder = self.register.facts, self.register.holder(seat.id)
        if self.is_of_other_generation(seat):
            return False
        if holder == person:
            seat = seat._replace(id="")  # their own ID is no conflict
        elif holder is not None:
            return False
        if self._conflict(seat, person) or _differ(seat.sex, known["sex"][person]):
            return False
        return could_be_one_name(seat.name, known["name"][person])

    def _similar(self, seat: Any) -> Identification:
        """The people with a like name, as a doubt. Only a name that a narrow column has cut is taken without one."""
        register = self.register
        alike = register.near(seat.name) if name_key(seat.name) else []
        alike += [person for person in register.with_damaged_name(seat.name) if person not in alike]

        def is_somebody_else(person: int) -> bool:
            has_another_id = bool(seat.id and register.ids[person])
            return has_another_id or self._played_together(seat, person) or self._born_years_apart(seat, person)

        near = [person for person in alike if not is_somebody_else(person)]
        cut = [person for person in near if seat.is_cut and is_cut_from(seat.name, register.names[person])]
        cut += [person for person in near if person in register.cut and is_cut_from(register.names[person], seat.name)]
        if len(cut) == 1 and not self._conflict(seat, cut[0]):
            return Identification(cut)
        return Identification(near, Message("doubt.similar") if near else "")

    def _born_years_apart(self, seat: Any, person: int) -> bool:
        """Whether both years of birth are known, and differ by more than a slip of one."""
        return abs(self.register.facts["born"][person] - seat.born) > 1

    def _is_only_a_namesake(self, seat: Any, person: int) -> bool:
        """Whether the person is surely somebody else. Another ID alone does not tell: many players are given two."""
        if not (seat.id and self.register.ids[person]):
            return False
        return self._born_years_apart(seat, person) or self._played_together(seat, person)

    def _conflict(self, seat: Any, person: int) -> Text:
        """What speaks against the person being in the seat; "" if nothing does."""
        known = self.register.facts
        if seat.id and known["id"][person]:
            return Message("doubt.other-id")
        if abs(seat.born - known["born"][person]) > 0:
            return Message("doubt.other-born")
        is_abroad = other_federations(seat.federation, known["federation"][person])
        return Message("doubt.other-federation") if is_abroad else ""

    def _played_together(self, seat: Any, person: int) -> bool:
        """Whether both played in one event. Then they are two people, however alike: siblings are common."""
        register = self.register
        of_seat = self._occasions(f"#{register.id_of(seat.id)}")
        of_person = self._occasions(f"#{register.id_of(register.ids[person])}")
        if name_key(seat.name) != register.keys[person]:
            of_seat |= self._occasions(name_key(seat.name))
            of_person |= self._occasions(register.keys[person])
        return not of_seat.isdisjoint(of_person)

    def _occasions(self, label: str) -> set[int]:
        """The events in which somebody played under that label: a name's key, or "#" and an ID."""
        seats, occasions = self._appearances
        played_in = set()
        for seat in self._seats_of.get(label, []):
            first, end = np.searchsorted(seats, [seat, seat + 1])
            played_in.update(occasions[first:end].tolist())
        return played_in

    @cached_property
    def _seats_of(self) -> dict[str, list[int]]:
        """The seats by each label that `_occasions` takes."""
        seats: dict[str, list[int]] = {}
        for seat, (name, written) in enumerate(zip(self.seats["name"], self.seats["id"], strict=True)):
            for label in {name_key(name), f"#{self.register.id_of(written)}"} - {"", "#"}:
                seats.setdefault(label, []).append(seat)
        return seats

    @cached_property
    def _appearances(self) -> tuple[np.ndarray, np.ndarray]:
        """The seat and the event of each side, sorted by seat. In a list of single games, a day is an event.

        These are sorted arrays because they are searched once for each doubtful pair, among millions of sides.
        """
        event, seats = self.games["event"].to_numpy(np.int64), self.games["player"].to_numpy(np.int64)
        occasion = event << _DAY_BITS | np.where(self.by_game_date[event], self.games["day"], 0)
        order = np.argsort(seats, kind="stable")
        return seats[order], occasion[order]


def _differ(fact: str, other: str) -> bool:
    """Whether both are known, and are not the same."""
    return bool(fact and other) and fact != other
