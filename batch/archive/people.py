"""The people of an archive: those of its lists, and those who sat at its boards."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from batch.archive.listed import Listed
from batch.facts.decisions import decisions, merged_ids
from batch.facts.layout import Facts
from batch.facts.players import Answers, answers_about, with_answers
from batch.model.book import Book
from batch.model.names import id_keys
from batch.model.problems import ERROR, WARNING, Problem, Refusal, problem
from batch.model.schemas import with_columns
from batch.people.register import Register
from batch.people.search import entries_meant
from batch.people.seats import Doubt, Identifier
from batch.rules.eligibility import matches

_MOST_CONFLICTS = 500
_DETAILS = ["born", "federation", "title", "sex"]


@dataclass(frozen=True)
class People:
    register: Register
    table: pd.DataFrame  # PEOPLE
    of_seat: np.ndarray  # the person of each of the book's players; -1 for one who never played
    lists: list[Listed]  # their players are indexed by person
    answers: Answers
    doubts: list[Doubt]
    problems: list[Problem]


def find_people(book: Book, events: pd.DataFrame, lists: list[Listed], facts: Facts) -> People:
    """Also gives the book's games their `person` and `other`, and the events `only_person` and `is_match`."""
    register = Register(merged_ids(facts))
    lists, problems = _enter_lists(register, lists, facts)
    players = book.players
    # Who somebody is goes by what the file says. One who goes by their ID has no name yet.
    names = np.where(players["name"].to_numpy() == players["file_id"].to_numpy(), "", players["name"].to_numpy())
    seats = with_columns(
        players[["event", "no", "row", "id", "title", "sex"]],
        name=names,
        born=players["file_born"],
        federation=players["file_federation"],
        table=book.spread(events["table"]),
    )
    own_seats = _own_seats(book)
    strangers = book.spread(events.index.isin(list(own_seats))) & ~seats.index.isin(
        [at for own in own_seats.values() for at in own]
    )
    identifier = Identifier(book, seats, register, decisions(facts))
    person = identifier.identify(strangers).astype(np.int32)
    table = register.table()
    problems += [doubt.problem for doubt in identifier.doubts] + _conflicts(
        table, seats.set_axis(person)[person >= 0], book
    )
    for source in (*(listed.players for listed in lists[1:]), players[_DETAILS].set_axis(person)[person >= 0]):
        _fill_in(table, source)
    answers = answers_about(table[~table["pending"]], facts)
    games = book.games
    book.games = with_columns(
        games, person=person[games["player"].to_numpy()], other=person[games["opponent"].to_numpy()]
    )
    events["only_person"] = [person[own_seats[at][0]] if at in own_seats else -1 for at in events.index]
    events["is_match"] = matches(book.games, len(events))
    return People(register, with_answers(table, answers, _DETAILS), person, lists, answers, identifier.doubts, problems)


def _enter_lists(register: Register, lists: list[Listed], facts: Facts) -> tuple[list[Listed], list[Problem]]:
    entered: list[Listed] = []
    problems = []
    for listed in lists:
        known_before = len(register)
        players = with_answers(listed.players, answers_about(listed.players, facts), ["id"])
        players = players.set_axis(register.enter_list(players))
        if known_before:
            is_official = any(earlier.speed == listed.speed for earlier in entered)
            problems += _respelt(register, players, known_before, listed.file, ERROR if is_official else WARNING)
        if register.merged:  # the row of an ID that stays holds
            players = players.iloc[np.argsort(id_keys(players["id"]).isin(register.merged), kind="stable")]
        entered.append(
            replace(listed, players=players if players.index.is_unique else players[~players.index.duplicated()])
        )
    return entered, problems


def _respelt(register: Register, players: pd.DataFrame, known_before: int, file: str, severity: str) -> list[Problem]:
    """A name spelt anew on a list would split one player's history in two."""
    missing = set(range(known_before)) - set(players.index)
    problems = []
    for row in players[(players.index >= known_before) & (players["id"] == "")].itertuples() if missing else ():
        if alike := next((register.label(person) for person in register.near(row.name) if person in missing), ""):
            problems.append(problem("list-name-unclear", file, severity=severity, name=row.name, alike=alike))
    return problems


def _own_seats(book: Book) -> dict[int, list[int]]:
    """For each event that is rated for one player alone, that player's seats."""
    found = {}
    for at, info in enumerate(book.infos):
        if info.only_for:
            seats = book.players_of(at)[["name", "id"]]
            found[at] = seats.index[entries_meant(seats, info.only_for)].tolist()
            if not found[at]:
                raise Refusal(info.source.problem("bad-facts.only-for", event=info.name, who=info.only_for))
    return found


def _stated(rows: pd.DataFrame, key: str) -> np.ndarray:
    return rows[key].notna().to_numpy() if key == "born" else rows[key].to_numpy() != ""


def _conflicts(table: pd.DataFrame, seats: pd.DataFrame, book: Book) -> list[Problem]:
    """An ID settles who it is, but another birth year may change K, and may betray a mistyped ID."""
    problems = []
    for key, code in (("born", "identity-conflict.born"), ("federation", "identity-conflict.federation")):
        stated = seats[_stated(seats, key)]
        known = table.take(stated.index)
        differs = stated[_stated(known, key) & (known[key].to_numpy() != stated[key].to_numpy())]
        problems += [
            book.infos[seat.event].source.problem(
                code, seat.row, name=table["name"][seat.Index], here=getattr(seat, key), known=table[key][seat.Index]
            )
            for seat in differs[:_MOST_CONFLICTS].itertuples()
        ]
    return problems


def _fill_in(table: pd.DataFrame, source: pd.DataFrame) -> None:
    """Facts that the archive lacks, from the first row that has them."""
    for key in _DETAILS:
        if len(stated := source[key][_stated(source, key)]):
            stated = stated[~stated.index.duplicated()]
            lacking = stated[~_stated(table, key)[stated.index]]
            table.loc[lacking.index, key] = lacking
