"""Who of an archive's people sat in each seat. One wrong match spreads to every opponent, so a doubt is asked.

A seat is one entrant of one event.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from batch.model.ages import generations_apart
from batch.model.events import Events
from batch.model.messages import Text
from batch.model.names import id_key, id_keys, name_key
from batch.model.problems import Problem, Refusal
from batch.model.reasons import objects
from batch.people.directory import Directory
from batch.people.doubts import Examiner
from batch.people.likeness import could_be_one_name
from batch.people.register import Register

MOST_SUGGESTIONS = 3


class Decision(NamedTuple):
    """What the officer has said of a name and an ID. With nothing chosen or refused, it is still open."""

    name: str
    id: str
    event: str | None
    no: float | None  # only among namesakes of one event
    born: float  # the seat's, or NaN
    chosen: str | None  # a label, an ID or a name
    refused: tuple[str, ...] | None
    is_new: bool
    was_asked: bool  # or else the officer has added the row
    mark: str  # it changes when the answer does, and is "" for none
    row: int
    fault: Callable[..., Problem]  # a problem at that row


class Doubt(NamedTuple):
    """A seat that the officer must be asked about. `labels` name the candidates, the likeliest first."""

    seat: Any
    event: str
    twice: bool
    why: Text
    labels: list[str]
    row: int | None  # of the decision that is waited for, if it has been asked
    is_clear: bool  # whether the first label may be accepted unseen
    problem: Problem


class _Question(NamedTuple):
    """What the seats that one answer covers have in common."""

    name: str
    id: str
    is_new: bool
    event: tuple[str, ...] | None  # only among namesakes
    no: int | None  # only among namesakes of one event
    born: float | None  # only where that is the doubt


def take_decision(register: Register, decision: Decision, person: int) -> None:
    """If the decision has an ID, gives the person that ID and the spelling that came with it."""
    if decision.id:
        register.give_id(person, decision.id, is_decided=True)
        if not register.named(decision.name):
            register.know_as(person, decision.name, is_decided=True)


def _are_cut(seats: pd.DataFrame) -> pd.Series:
    """Whether each name just fills a column of 16 or 20 characters, which no name of its event overruns."""
    width = seats["name"].map(len)
    widest = width.groupby(seats["event"]).transform("max")
    return (width == widest) & width.isin((16, 20))


class Identifier:
    """Goes through the seats in the order in which they first played."""

    def __init__(
        self,
        events: Events,
        seats: pd.DataFrame,
        register: Register,
        decisions: Iterable[Decision],
        ratings: pd.Series,
        given: pd.DataFrame,
        born: Mapping[int, float],
    ) -> None:
        """`seats` are the events' players as their files have them, each with the `table` that it stands in.

        `given` are the IDs that an archive of format 1 gave, each with the `name`, `event` and `no` of its first seat.
        `born` has, by person, the years of birth that the officer has typed.
        """
        self._given: dict[tuple[str, str], dict[str, str]] = {}
        for entry in given.itertuples():
            self._given.setdefault((entry.event, name_key(entry.name)), {})[entry.no] = entry.id
        self.events, self.seats, self.register = events, seats, register
        self.doubts: list[Doubt] = []
        self.basis = np.full(len(seats), "", dtype=object)  # by seat, the mark of the decision that settled it
        self._examiner = Examiner(seats, events, register, ratings, born)
        self._added: dict[_Question, int] = {}  # the new people and stand-ins that doubtful seats have got
        self._asked_with_id: dict[str, int] = {}  # the stand-ins, by their names' keys
        self._decisions: dict[tuple[str, str], list[Decision]] = {}
        for decision in decisions:
            self._decisions.setdefault((name_key(decision.name), id_key(decision.id)), []).append(decision)
        self._marks = {decision.mark for on_name in self._decisions.values() for decision in on_name}

    def identify(self, strangers: np.ndarray, known: pd.DataFrame) -> np.ndarray:
        """Each seat's person; -1 for one that never played. Of `strangers`, met abroad, only an ID is followed.

        `known` has, by seat, what the ledger says: the `person`, the `name` and `id` they had there, and the `basis`.
        """
        person = self._plain_holders()
        known = known[self._still_hold(known, strangers)]
        person[known.index], self.basis[known.index] = known["person"], known["basis"]
        if (is_open := person < 0).any():
            self._identify_the_rest(person, self.seats.assign(stranger=strangers)[is_open])
        return person

    def identify_unasked(self) -> np.ndarray:
        """Each seat's person, where nobody can be asked: a doubt makes somebody new. One event's seats stay apart."""
        seats, register, people = self.seats, self.register, np.zeros(len(self.seats), dtype=int)
        details = seats[["event", "id", "federation", "born"]].assign(key=seats["name"].map(name_key))
        twins: set[int] = set()  # namesakes of one event whom nothing tells apart, so that no name finds them
        seated: dict[int, set[int]] = {}  # by event
        # The best described come first, so that a bare name is compared with all that is known of its namesakes.
        order = np.lexsort((seats["born"].isna(), seats["federation"] == "", seats["id"] == ""))
        for seat in seats.assign(twice=details.duplicated(keep=False)).take(order).itertuples():
            in_event = seated.setdefault(seat.event, set())
            person = self._examiner.confirmed_holder(seat)
            if person is None or person in in_event:
                if register.holder(seat.id) is not None:  # the ID is somebody else's
                    seat = seat._replace(id="")
                person = None if seat.twice else self._examiner.only_namesake(seat, in_event, twins)
            if person is None:
                person = register.add_one(seat)
                if seat.twice:
                    twins.add(person)
            else:
                register.fill_in(self._matched(seat, person), seat)
            in_event.add(person)
            people[seat.Index] = person
        return people

    def _plain_holders(self) -> np.ndarray:
        """The person in each seat that has their ID and their name, and nothing against it; -1 for the rest."""
        seats, register = self.seats, self.register
        person, names = register.holders(seats["id"]), seats["name"].to_numpy()
        known_names = pd.Series(objects([*register.names, ""]), dtype=object)
        is_plain = (names == "") | (names == known_names.to_numpy()[person])
        # A namesake's ID is easily taken by mistake, and then the rating tells.
        is_plain &= ~(known_names.duplicated(keep=False).to_numpy()[person] & (names != "") & (seats["rating"] > 0))
        is_plain &= ~self._examiner.far_from_holders(person)
        if self._decisions:
            is_plain &= ~id_keys(seats["id"]).isin({known_id for _, known_id in self._decisions} - {""}).to_numpy()
        return np.where(is_plain, person, -1)

    def _still_hold(self, known: pd.DataFrame, strangers: np.ndarray) -> np.ndarray:
        """By row of `known`: whether the ledger's person stands. Only a decision, or another name or ID, ends that."""
        seats = self.seats.loc[known.index]
        holds = ~known["person"].isin(self.register.pending).to_numpy() | strangers[known.index]
        is_same = (seats["name"] == known["name"]) & (seats["id"] == known["id"]) & (known["basis"] == "")
        if self._decisions:
            is_same &= ~seats["name"].map(name_key).isin({name for name, _ in self._decisions})
        doubtful = np.flatnonzero(holds & ~is_same.to_numpy())
        pairs = zip(seats.iloc[doubtful].itertuples(), known.iloc[doubtful].itertuples(), strict=True)
        holds[doubtful] = [not self._is_overruled(seat, entry) and self._is_still(seat, entry) for seat, entry in pairs]
        return holds

    def _is_overruled(self, seat: Any, entry: Any) -> bool:
        """Whether the decision behind the ledger's entry is gone, or a newer one says who is in the seat."""
        if entry.basis and entry.basis not in self._marks:
            return True
        decisions = self._decisions_on_spelling(seat)
        if not decisions or decisions[-1].mark == entry.basis:
            return False
        last = decisions[-1]
        says_who = last.chosen is not None or (last.is_new and not last.was_asked)
        if not says_who or last.event not in (None, *self.events.infos[seat.event].names):
            return False
        if entry.basis:  # start numbers may have changed since a decision settled the seat
            return not last.no
        return last.no in (None, seat.no)

    def _is_still(self, seat: Any, entry: Any) -> bool:
        """Whether the seat's name and ID may be that person's. If they are new, the person gets them."""
        register, person = self.register, entry.person
        has_new_id = bool(seat.id) and id_key(seat.id) != id_key(entry.id)
        if has_new_id and register.holder(seat.id) not in (None, person):
            return False
        if name_key(seat.name) != name_key(entry.name) and person not in register.named(seat.name):
            if register.named(seat.name) or not could_be_one_name(seat.name, entry.name):
                return False
            register.respell(person, seat.name)
        if has_new_id:
            register.give_id(person, seat.id)
        return True

    def _identify_the_rest(self, person: np.ndarray, seats: pd.DataFrame) -> None:
        """Fills in `person` for those of the `seats` that have played."""
        waiting = seats.join(self._first_days(), how="inner")
        in_their_events = self.seats[self.seats["event"].isin(waiting["event"])]
        keys = in_their_events.assign(key=in_their_events["name"].map(name_key))
        twice = (keys.duplicated(["event", "key", "id"], keep=False) & (keys["id"] == "")).loc[waiting.index]
        waiting = waiting.assign(
            is_cut=_are_cut(in_their_events), twice=twice, apart=np.where(twice, waiting.index, -1)
        ).sort_values(["start", "table", "row"])
        # A table that holds several events spells a player once for all of them.
        alike = ["table", "name", "id", "born", "stranger", "apart"]
        spelling = waiting.groupby(alike, sort=False, dropna=False).ngroup()
        first_seats = waiting[~spelling.duplicated()]
        case = self._cases(first_seats)
        examined, people = first_seats[~case.duplicated()], []
        for seat in examined.itertuples():
            if seat.stranger:
                people.append(self._stranger_in(seat))
            else:
                people.append(self._person_in(seat))
                self._restore_given_id(seat, people[-1])
            if seat.id and self.register.joins:
                self.register.make_joins()
        case_of_seat = case.to_numpy()[spelling]
        person[waiting.index] = np.array(people, dtype=int)[case_of_seat]
        self.basis[waiting.index] = self.basis[examined.index][case_of_seat]

    def _cases(self, seats: pd.DataFrame) -> pd.Series:
        """A number for each seat, from the earliest. Seats that are sure to get the same answer share one.

        That holds for a name that just one person has, and that no seat or decision can give to another.
        """
        keys = seats["name"].map(name_key)
        is_special = (seats["id"] != "") | seats["twice"] | seats["stranger"]
        apart = set(keys[is_special])  # the keys of the names whose seats are examined one by one
        apart |= {key for key, _ in self._decisions} | {key for _, key in self._given}
        apart |= {name_key(name) for name in seats["name"].unique() if len(self.register.named(name)) != 1}
        cases = seats[["name", "federation", "born"]].assign(own=np.where(keys.isin(apart), seats.index, -1))
        return cases.groupby(list(cases), sort=False, dropna=False).ngroup()

    def _stranger_in(self, seat: Any) -> int:
        """The person with just this ID and name, or else a stand-in."""
        holder = self.register.holder(seat.id)
        is_other = self._examiner.is_of_other_generation(seat)
        if holder is not None and seat.name == self.register.names[holder] and not is_other:
            return holder
        return self.register.add_one(seat, pending=True)

    def _restore_given_id(self, seat: Any, person: int) -> None:
        """Gives the person any ID that format 1 gave to this seat, so that later seats which carry it find them."""
        if not self._given or person in self.register.pending:
            return
        for event in self.events.infos[seat.event].names:
            for no, given_id in self._given.get((event, name_key(seat.name)), {}).items():
                if no == str(seat.no) or not seat.twice:
                    self.register.give_id(person, given_id)

    def _first_days(self) -> pd.Series:
        """By seat: the earliest `start` of its games, if it has any."""
        return self.events.games.groupby("player")["start"].min().rename_axis(None)

    def _decisions_on_spelling(self, seat: Any) -> list[Decision]:
        """The decisions on the seat's name and ID, but for those on somebody of another age who has both too."""

        def fits_year(decision: Decision) -> bool:
            if self._examiner.is_of_other_generation(decision):
                return decision.born == seat.born
            return not (seat.id and generations_apart(decision.born, seat.born))

        return list(filter(fits_year, self._decisions.get((name_key(seat.name), id_key(seat.id)), [])))

    def _decisions_on(self, seat: Any, event: tuple[str, ...], among_namesakes: bool) -> list[Decision]:
        """The decisions that apply to the seat. `event` are its event's names.

        A decision holds for a spelling everywhere; among namesakes, only for its own event and number.
        """

        def applies(decision: Decision) -> bool:
            if decision.no == seat.no and decision.event in event:
                return True
            if decision.no or seat.twice:
                return False
            return not among_namesakes or decision.event in (None, *event)

        return list(filter(applies, self._decisions_on_spelling(seat)))

    def _person_in(self, seat: Any) -> int:
        """The person whom the officer has chosen, or who plainly fits; else somebody new, or a stand-in."""
        register, event = self.register, self.events.infos[seat.event].names
        among_namesakes = seat.twice or len(register.named(seat.name)) > 1
        if self._examiner.is_of_other_generation(seat):  # the year tells them apart in every event
            among_namesakes = False
        decisions = self._decisions_on(seat, event, among_namesakes)
        if choices := [decision for decision in decisions if decision.chosen is not None]:
            self.basis[seat.Index] = choices[-1].mark
            return self._chosen(seat, choices[-1])

        people, doubt = self._examiner.examine(seat, seat.twice)
        answered = [decision for decision in decisions if decision.mark and (doubt or not decision.was_asked)]
        if answered:
            self.basis[seat.Index] = answered[-1].mark
        # By a row of their own, the officer can separate a player from somebody who plainly fits.
        is_separated = any(
            decision.is_new and not decision.was_asked and decision.event in (None, *event) for decision in answered
        )
        if doubt or is_separated:
            return self._doubtful_person(seat, people, doubt, decisions, among_namesakes)
        if people:
            return self._matched(seat, people[0])
        return register.add_one(seat)

    def _doubtful_person(
        self, seat: Any, people: list[int], doubt: Text, decisions: list[Decision], among_namesakes: bool
    ) -> int:
        """Somebody new, if the officer has said so; else a stand-in, and the officer is asked.

        Seats that one answer covers share one person.
        """
        register, name = self.register, name_key(seat.name)
        # An answer for a name with an ID will hold for that name without one.
        if not (seat.id or decisions or among_namesakes) and name in self._asked_with_id:
            return self._asked_with_id[name]
        refusals = [decision for decision in decisions if decision.refused is not None]
        candidates, is_new = self._not_refused(people, refusals)
        event = self.events.infos[seat.event].names if among_namesakes else None
        born = seat.born if self._examiner.is_of_other_generation(seat) else None
        question = _Question(name, id_key(seat.id), is_new, event, seat.no if seat.twice else None, born)
        if question in self._added:
            return self._added[question]

        id_is_taken = register.holder(seat.id) is not None
        is_answered_as_new = is_new and all(decision.was_asked for decision in refusals)
        if id_is_taken and is_answered_as_new and (earlier := self._added_before(seat, candidates)):
            return earlier[0]
        person = register.add_one(seat._replace(id="") if id_is_taken else seat, pending=not is_new)
        self._added[question] = person
        if not is_new:
            open_rows = [decision.row for decision in decisions if decision.refused is None]
            self._ask(seat, doubt, candidates, open_rows)
            if seat.id and not (id_is_taken or register.named(seat.name)):
                self._asked_with_id[name] = person
        return person

    def _added_before(self, seat: Any, candidates: list[int]) -> list[int]:
        """The candidates whom the answer "new player" has made for a published event, and must not make again.

        They could not keep the seat's ID, so only the name and the year of birth find them.
        """
        register, born = self.register, self.register.facts["born"]
        named = set(register.named(seat.name)) - {register.holder(seat.id)}
        of_other_year = {person for person in named if abs(born[person] - seat.born) > 0}
        return [person for person in candidates if person in named - of_other_year]

    def _not_refused(self, people: list[int], refusals: list[Decision]) -> tuple[list[int], bool]:
        """The candidates who are left, and whether the officer's decisions make this somebody new."""
        if not refusals:
            return people, False
        labels = [label for decision in refusals for label in decision.refused or ()]
        refused = {person for label in labels for person in self.register.find(label)}
        candidates = [person for person in people if person not in refused]
        return candidates, not candidates or any(decision.is_new for decision in refusals)

    def _matched(self, seat: Any, person: int) -> int:
        """Gives the person the seat's ID and spelling, and returns them."""
        if seat.id:
            self.register.give_id(person, seat.id)
            self.register.know_as(person, seat.name)
        self.register.take_fuller_name(person, seat.name)
        return person

    def _chosen(self, seat: Any, decision: Decision) -> int:
        """The person whom the decision names. Raises Refusal unless just one fits."""
        text = decision.chosen or ""
        people = self.register.find(text)
        if len(people) > 1:
            raise Refusal(decision.fault("bad-facts.several", who=text, count=len(people)))
        if people:
            take_decision(self.register, decision, people[0])
            self.register.take_fuller_name(people[0], seat.name)
            return people[0]
        # A late event may have brought this spelling in before the one that the officer chose.
        if later := Directory.of(self.seats).named(text.partition(" [")[0]):
            return self.register.add_one(next(self.seats.iloc[later].itertuples()))
        raise Refusal(decision.fault("bad-facts.nobody", who=text))

    def _ask(self, seat: Any, why: Text, candidates: list[int], open_rows: list[int]) -> None:
        """Adds a doubt. `open_rows` are those of the workbook that ask about the seat already."""
        info = self.events.infos[seat.event]
        labels = [self.register.label(person) for person in candidates[:MOST_SUGGESTIONS]]
        code = "identity-open.perhaps" if labels else "identity-open"
        problem = info.source.problem(code, seat.row, who=seat.name or seat.id, why=why, first=labels[:1])
        is_clear = False
        if labels and not seat.twice and len(self.register.named(seat.name)) < 2:
            is_clear = self._examiner.has_nothing_against(seat, candidates[0])
        row = max(open_rows, default=None)
        self.doubts.append(Doubt(seat, info.name, seat.twice, why, labels, row, is_clear, problem))
