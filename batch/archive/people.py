"""The people of an archive, and its games with people in place of seats."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from batch.archive.book import Book
from batch.archive.listed import Listed
from batch.facts.answers import PlayerRows
from batch.facts.layout import Facts, Row
from batch.model.ledger import GUEST_FACTS, SIDES
from batch.model.names import id_key, name_key
from batch.model.problems import ERROR, WARNING, Problem, Refusal, problem
from batch.people.register import Register
from batch.people.seats import Identifier, enter_list, merged_ids

_MOST_CONFLICTS = 500


@dataclass(frozen=True)
class People:
    register: Register
    table: pd.DataFrame  # by person
    as_guests: dict[str, pd.DataFrame]  # by speed: GUEST_FACTS by person, from their first file of that speed
    book: Book  # its games' `a` and `b` are people, and its events have `only_person`
    lists: list[Listed]  # their players are indexed by person
    answers: dict[int, list[Row]]  # rows of the facts workbook's Players sheet
    open: list[Row]
    problems: list[Problem]


def find_people(book: Book, lists: list[Listed], facts: Facts) -> People:
    register = Register(merged_ids(facts))
    answered = [
        row
        for row in facts.rows("Players")
        if any(row[key] is not None for key in ("k", "born", "id", "title", "sex", "federation"))
    ]
    rows = PlayerRows(answered)
    by_person: list[Listed] = []
    unclear: list[Problem] = []
    for listed in lists:
        known_before = len(register)
        players = _with_typed_ids(listed.players, rows) if answered else listed.players
        players = players.set_axis(enter_list(register, players))
        if known_before:
            is_official = any(earlier.speed == listed.speed for earlier in by_person)
            unclear += _respelt(register, players, known_before, listed.file, ERROR if is_official else WARNING)
        kept_first = (
            players.iloc[np.argsort(players["id"].map(id_key).isin(register.merged), kind="stable")]
            if register.merged
            else players
        )
        by_person.append(replace(listed, players=kept_first[~kept_first.index.duplicated()]))
    book = replace(book, seats=_with_typed_ids(book.seats, rows)) if answered else book
    own_seats = _own_seats(book, facts)
    strangers = book.seats["source"].isin(book.events["source"][list(own_seats)]).to_numpy() & ~book.seats.index.isin(
        [seat for seats in own_seats.values() for seat in seats]
    )
    if own_seats:  # the rest of a game list with several events is not abroad
        at_home = book.games[~book.games["event"].isin(list(own_seats))]
        strangers &= ~book.seats.index.isin(np.concatenate([at_home[side] for side in SIDES]))
    found = Identifier(book, register, facts).identify(strangers)

    seats = book.seats.set_axis(found.person)[found.person >= 0]
    table = register.table()
    problems = [*unclear, *found.problems, *_conflicts(table, seats, book)]
    for source in (*(listed.players for listed in by_person[1:]), seats):
        _fill_in(table, source, ["born", "federation", "title", "sex"])
    as_guests = {
        speed: _guest_facts(table.index, seats, book.events[book.events["speed"] == speed])
        for speed in {listed.speed for listed in lists}
    }
    answers = _apply_answers(table, rows) if answered else {}
    only_person = np.full(len(book.events), -1)
    only_person[list(own_seats)] = [found.person[seats[0]] for seats in own_seats.values()]
    games = book.games.assign(**{side: found.person.astype(np.int32)[book.games[side].to_numpy()] for side in SIDES})
    book = replace(book, games=games, events=book.events.assign(only_person=only_person))
    return People(register, table, as_guests, book, by_person, answers, found.open, problems)


def _guest_facts(people: pd.Index, seats: pd.DataFrame, events: pd.DataFrame) -> pd.DataFrame:
    began = seats["source"].map(events.groupby("source")["start"].min()).to_numpy(float)
    in_order = np.argsort(began, kind="stable")[: np.count_nonzero(~np.isnan(began))]
    return seats[GUEST_FACTS].iloc[in_order].dropna(how="all").groupby(level=0).first().reindex(people)


def _respelt(register: Register, players: pd.DataFrame, known_before: int, file: str, severity: str) -> list[Problem]:
    """A name spelt anew on a list would split one player's history in two."""
    missing = set(range(known_before)) - set(players.index)
    problems = []
    for row in players[(players.index >= known_before) & (players["id"] == "")].itertuples() if missing else ():
        if alike := next((register.label(person) for person in register.near(row.name) if person in missing), ""):
            message = f"{row.name} is new, while {alike} is missing from this list."
            problems.append(replace(problem("list-name-unclear", message, file), severity=severity))
    return problems


def _with_typed_ids(players: pd.DataFrame, rows: PlayerRows) -> pd.DataFrame:
    typed = [
        next((row["id"] for row in reversed(rows.of(name, federation, known_id)) if row["id"]), known_id)
        for name, federation, known_id in zip(players["name"], players["federation"], players["id"], strict=True)
    ]
    return players.assign(id=pd.Series(typed, players.index, dtype=players["id"].dtype))


def _own_seats(book: Book, facts: Facts) -> dict[int, list[int]]:
    """For each event that is rated for one player alone, that player's seats."""
    found = {}
    for event in book.events[book.events["only_for"] != ""].itertuples():
        seats = book.seats[book.seats["source"] == event.source]
        own = seats[
            (seats["name"].map(name_key) == name_key(event.only_for))
            | (seats["id"].map(id_key) == id_key(event.only_for))
        ]
        if own.empty:
            raise Refusal(
                problem("bad-facts", f'"{event.only_for}" did not play in {event.name}.', str(facts.path), "Events")
            )
        found[event.Index] = list(own.index)
    return found


def _conflicts(table: pd.DataFrame, seats: pd.DataFrame, book: Book) -> list[Problem]:
    """An ID settles who it is, but another birth year may change K, and may betray a mistyped ID."""
    problems = []
    for key, what in (("born", "birth year"), ("federation", "federation")):
        stated = seats[seats[key].notna() & (seats[key] != "")]
        known = table[key].iloc[stated.index]
        differs = stated[(known.notna() & (known != "")).to_numpy() & (known.to_numpy() != stated[key].to_numpy())]
        for seat in differs[:_MOST_CONFLICTS].itertuples():
            theirs, ours = (str(value).removesuffix(".0") for value in (getattr(seat, key), table[key][seat.Index]))
            message = (
                f"{table['name'][seat.Index]} has the {what} {theirs} here, and {ours} in the archive, which is used."
            )
            problems.append(book.sources[seat.source].problem("identity-conflict", message, seat.row))
    return problems


def _fill_in(table: pd.DataFrame, source: pd.DataFrame, keys: list[str]) -> None:
    """Facts that the archive lacks, from the first row that has them."""
    for key in keys:
        stated = source[key][source[key].notna() & (source[key] != "")]
        if len(stated):
            stated = stated[~stated.index.duplicated()]
            known = table[key].iloc[stated.index]
            lacking = stated[(known.isna() | (known == "")).to_numpy()]
            table.loc[lacking.index, key] = lacking


def _apply_answers(table: pd.DataFrame, rows: PlayerRows) -> dict[int, list[Row]]:
    answers = {}
    for person in table[~table["pending"]].itertuples():
        if own := rows.of(person.name, person.federation, person.id):
            answers[person.Index] = own
            for key in ("born", "title", "sex", "federation"):
                if typed := [row[key] for row in own if row[key] is not None]:
                    table.loc[person.Index, key] = "" if typed[-1] == "none" else typed[-1]
    return answers
