"""Who sat in each seat. One wrong match spreads to every opponent, so a doubt is asked, never guessed."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from batch.archive.book import Book
from batch.facts.layout import NEW_PLAYER, SUGGESTIONS, Facts, Row
from batch.model.ledger import SIDES
from batch.model.names import id_key, name_key
from batch.model.problems import Problem, Refusal, problem
from batch.people.doubts import Examiner
from batch.people.register import Register


@dataclass
class Identities:
    person: np.ndarray  # of each seat; -1 for one that never played
    open: list[Row] = field(default_factory=list)  # as rows of the Identities sheet
    problems: list[Problem] = field(default_factory=list)


def merged_ids(facts: Facts) -> dict[str, str]:
    direct = {
        id_key(row["id"]): id_key(row["same_as"]) for row in facts.rows("Merged IDs") if row["id"] and row["same_as"]
    }
    merged = {}
    for given_up in direct:
        chain = [given_up]
        while chain[-1] in direct:
            if direct[chain[-1]] in chain:
                raise Refusal(
                    problem("bad-facts", f"ID {given_up} is merged in a circle.", str(facts.path), "Merged IDs")
                )
            chain.append(direct[chain[-1]])
        merged[given_up] = chain[-1]
    return merged


def enter_list(register: Register, players: pd.DataFrame) -> np.ndarray:
    """The person on each row of a list: by ID, else by a unique exact name, else somebody new."""
    if not len(register) and not register.merged:
        return register.add(players)
    person = register.find_ids(players["id"])
    taken = set(person.tolist())
    keys = players["name"][person < 0].map(name_key)
    repeated = set(keys[keys.duplicated()])
    rows = players[person < 0]
    # The row of an ID that stays comes before that of one merged into it.
    for row in sorted(rows.itertuples(), key=lambda row: id_key(row.id) in register.merged):
        found = [] if keys[row.Index] in repeated else register.named(keys[row.Index])
        if row.id and register.id_of(row.id) in register.by_id:
            person[row.Index] = register.by_id[register.id_of(row.id)]
        elif len(found) == 1 and found[0] not in taken and not (row.id and register.facts["id"][found[0]]):
            person[row.Index] = found[0]
            if row.id:
                register.give_id(found[0], row.id)
        else:
            person[row.Index] = register.add_one(row)
        taken.add(int(person[row.Index]))
    return person


class Identifier:
    """Goes through the seats in the order in which they first played."""

    def __init__(self, book: Book, register: Register, facts: Facts) -> None:
        self.book, self.register, self.facts = book, register, facts
        self.found = Identities(np.full(len(book.seats), -1))
        self._examiner = Examiner(book, register)
        self._made: dict[tuple[Any, ...], int] = {}
        self._rows: dict[tuple[str, str], list[Row]] = {}
        for row in facts.rows("Identities"):
            self._rows.setdefault((name_key(row["name"] or ""), id_key(row["known_id"] or "")), []).append(row)

    def identify(self, strangers: np.ndarray) -> Identities:
        """`strangers` marks the opponents in games abroad, of whom only an ID is followed."""
        seats, register, person = self.book.seats, self.register, self.found.person
        by_id = register.find_ids(seats["id"])
        known_names = np.array([*register.facts["name"], ""], dtype=object)[by_id]
        names = seats["name"].to_numpy(dtype=object)
        plain = (by_id >= 0) & ((names == "") | (names == known_names))
        if self._rows:
            plain &= ~seats["id"].map(id_key).isin({known_id for _, known_id in self._rows} - {""}).to_numpy()
        person[plain] = by_id[plain]
        if not plain.all():
            waiting = seats[~plain].join(self._first_games, how="inner").sort_values(["start", "source", "row"])
            namesakes = Counter(zip(waiting["source"], map(name_key, waiting["name"]), waiting["id"], strict=True))
            for seat in waiting.itertuples():
                twice = seat.no > 0 and namesakes[seat.source, name_key(seat.name), seat.id] > 1 and not seat.id
                person[seat.Index] = (
                    register.add_one(seat, pending=True) if strangers[seat.Index] else self._person_in(seat, twice)
                )
        return self.found

    @cached_property
    def _first_games(self) -> pd.DataFrame:
        games = self.book.games
        order = np.argsort(games["start"].to_numpy(), kind="stable")[::-1]
        first = np.full(len(self.book.seats), -1)
        first[np.stack([games[side].to_numpy()[order] for side in SIDES], axis=1).ravel()] = np.repeat(order, 2)
        return games[["start", "event"]].iloc[first[first >= 0]].set_axis(np.flatnonzero(first >= 0))

    def _person_in(self, seat: Any, twice: bool) -> int:
        register, key = self.register, name_key(seat.name)
        event = self.book.events["name"].iat[seat.event]
        # A decision holds for a spelling everywhere; among namesakes, only for its own event and number.
        among_namesakes = twice or len(register.named(key)) > 1
        rows = [
            row
            for row in self._rows.get((key, id_key(seat.id)), [])
            if (row["no"], row["event"]) == (seat.no, event)
            or (not row["no"] and not twice and (row["event"] in (None, event) or not among_namesakes))
        ]
        decided = [row for row in rows if row["decision"] or row["same_as"]]
        if chosen := next((row for row in reversed(decided) if row["same_as"] or row["decision"] in SUGGESTIONS), None):
            return self._chosen(seat, key, chosen)
        people, doubt = self._examiner.examine(seat, twice)
        if not doubt:
            return self._matched(seat, key, people[0]) if people else register.add_one(seat)

        suggested = (row[place] for row in decided for place in SUGGESTIONS.values() if row[place])
        refused = {person for label in suggested for person in register.find(label)}
        candidates = [person for person in people if person not in refused]
        is_new = bool(decided) and (not candidates or any(row["decision"] == NEW_PLAYER for row in decided))
        # Seats that one answer covers share one person, or one stand-in while the answer is wanting.
        spelling = (key, id_key(seat.id), is_new, event if among_namesakes else "", seat.no if twice else 0)
        if spelling not in self._made:
            id_is_taken = register.id_of(seat.id) in register.by_id
            self._made[spelling] = register.add_one(seat._replace(id="") if id_is_taken else seat, pending=not is_new)
            if not is_new:
                self._ask(seat, doubt, candidates, twice, [row for row in rows if row not in decided])
        return self._made[spelling]

    def _matched(self, seat: Any, key: str, person: int) -> int:
        if seat.id:
            self.register.give_id(person, seat.id)
            self.register.know_as(person, key)
        if not self.register.facts["name"][person]:
            self.register.facts["name"][person] = seat.name
        return person

    def _chosen(self, seat: Any, key: str, row: Row) -> int:
        text = row["same_as"] or row[SUGGESTIONS[row["decision"]]] or ""
        found = self.register.find(text)
        if len(found) > 1:
            message = f'"{text}" fits {len(found)} players.'
            raise Refusal(
                problem(
                    "bad-facts", message, str(self.facts.path), f"Identities, row {row['row']}", hint="Give the ID."
                )
            )
        if found:
            return self._matched(seat, "" if self.register.named(key) else key, found[0])
        # A late event may have brought this spelling in before the one that the officer chose.
        later = self.book.seats[self.book.seats["name"].map(name_key) == name_key(text.partition(" [")[0])]
        if text and len(later):
            return self.register.add_one(next(later.itertuples()))
        message = f'"{text}" is nobody whom the archive knows.'
        raise Refusal(problem("bad-facts", message, str(self.facts.path), f"Identities, row {row['row']}"))

    def _ask(self, seat: Any, why: str, candidates: list[int], twice: bool, undecided: list[Row]) -> None:
        labels = [self.register.label(person) for person in candidates[: len(SUGGESTIONS)]]
        self.found.open.append(
            {
                "name": seat.name or None,
                "known_id": seat.id or None,
                "known_federation": seat.federation or None,
                "born": None if pd.isna(seat.born) else seat.born,
                "event": self.book.events["name"].iat[seat.event],
                "no": seat.no if twice else None,
                "question": why,
                **dict(zip(SUGGESTIONS.values(), labels, strict=False)),
                "row": undecided[-1]["row"] if undecided else None,
                "is_clear": bool(labels) and not twice and len(self.register.named(name_key(seat.name))) < 2,
            }
        )
        perhaps = f" Perhaps {labels[0]}." if labels else ""
        message = f"Who is {seat.name or seat.id}? {why[0].upper()}{why[1:]}.{perhaps}"
        self.found.problems.append(self.book.sources[seat.source].problem("identity-open", message, seat.row))
