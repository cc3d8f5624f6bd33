"""Enters the people of the given lists into the register, before any event is looked at."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from batch.facts.confirmations import subject_of
from batch.facts.decisions import decisions, joins
from batch.facts.player_answers import answers_about, answers_for_people, with_answers
from batch.facts.workbook_layout import Facts
from batch.ledger.people import StoredPeople
from batch.model.earlier import EarlierLists
from batch.model.event import players_frame
from batch.model.list_results import MEMBERS, GivenList
from batch.model.problems import ERROR, WARNING, Problem, problem
from batch.people.ids import IdScheme, by_fide_ids, by_national_ids
from batch.people.likeness import could_be_one_name, share_a_word
from batch.people.list_rows import enter_list, restate
from batch.people.register import Register
from batch.people.seats import take_decision
from batch.period.earlier_facts import enter_earlier


class ListToEnter(NamedTuple):
    given: GivenList
    stored: GivenList | None  # as the ledger has it. If it is `given` itself, its people are known
    is_opening: bool = False


@dataclass(frozen=True)
class ListedPeople:
    register: Register
    stored: StoredPeople
    ids: IdScheme
    lists: list[ListToEnter]  # their players are now indexed by person
    problems: list[Problem]
    earlier: EarlierLists | None = None  # with their people

    @property
    def both_ids(self) -> pd.DataFrame:
        """The ledger's people in the shape of a list, for the pairs of a national ID and FIDE's."""
        return _both_ids(self.stored)


def _both_ids(stored: StoredPeople) -> pd.DataFrame:
    return stored.table[["id", "name", "fide_id"]].assign(national_id=stored.table["id"])


def enter_lists(stored: StoredPeople, lists: Sequence[ListToEnter], facts: Facts, ids: IdScheme) -> ListedPeople:
    """Returns the register with the people of these lists.

    `lists` are the opening lists, then the official ones, then the members' tables, each kind by month.
    """
    register, entered, problems = Register(stored, joins(facts)), list[ListToEnter](), list[Problem]()
    if ids.is_national and any(source.given is not source.stored for source in lists):
        frames = [_both_ids(stored), *(source.given.players for source in lists)]
        _, *rows, _ = by_national_ids(frames, players_frame({"name": []}), ids.pattern)
        lists = [
            source if source.given is source.stored else source._replace(given=replace(source.given, players=players))
            for source, players in zip(lists, rows, strict=True)
        ]
    for source in lists:
        if source.given is not source.stored:
            source = source._replace(given=replace(source.given, players=_enter(register, source, facts, problems)))
        entered.append(source)
        register.listed.update(source.given.players.index.tolist())
    entered = _without_replaced_tables(entered, facts, problems)
    _take_answers(register, facts)
    register.make_joins()
    return ListedPeople(register, stored, ids, entered, problems)


def with_earlier(listed: ListedPeople, earlier: EarlierLists | None, folder: Path) -> ListedPeople:
    """Returns the people with those of the earlier lists. They come last, so that they change nobody's name or ID."""
    if earlier is None:
        return listed
    entries, lists = earlier.entries, [source.given.players for source in listed.lists]
    if listed.ids.is_national:
        no_seats = players_frame({"name": []})
        *_, entries, _ = by_national_ids([listed.both_ids, *lists, entries], no_seats, listed.ids.pattern)
    else:
        entries = by_fide_ids([*lists, entries], entries)
    openings = [source.given for source in listed.lists if source.is_opening]
    earlier, doubts = enter_earlier(listed.register, earlier, entries, openings, folder)
    listed.register.make_joins()
    return replace(listed, earlier=earlier, problems=[*listed.problems, *doubts])


def _enter(register: Register, source: ListToEnter, facts: Facts, problems: list[Problem]) -> pd.DataFrame:
    """The list's players by person."""
    given, known_before = source.given, len(register)
    players = with_answers(given.players, answers_about(given.players, facts), ["id"])
    if given.speed == MEMBERS:
        players = _without_wrong_ids(register, players, given.file, facts, problems)
    players = players.set_axis(enter_list(register, players, source.stored.players if source.stored else None))
    if source.is_opening and source.stored:
        was = source.stored.players
        restate(register, players[~_rows_of(players).isin(_rows_of(was)) & players.index.isin(was.index)])
    if known_before:
        is_official = given.speed != MEMBERS and not source.is_opening
        problems += _respelt(register, players, known_before, given.file, ERROR if is_official else WARNING)
    for person, names in players["aliases"][players["aliases"] != ""].items():
        for name in names.split(";"):
            register.know_as(person, name)
    if given.speed == MEMBERS:
        for person, name in players["name"].items():
            register.know_as(person, name)
    return players if players.index.is_unique else players[~players.index.duplicated()]


def _rows_of(players: pd.DataFrame) -> pd.Series:
    """A number for what each row says of who its person is."""
    return pd.util.hash_pandas_object(players[["id", "name", "born", "federation", "title", "sex"]].astype(str))


def _without_wrong_ids(
    register: Register, players: pd.DataFrame, file: str, facts: Facts, problems: list[Problem]
) -> pd.DataFrame:
    """Blanks the IDs of a members' table that may be wrong, until the officer confirms them.

    A member may have a new name; but one that is somebody else's, or quite another, may stand beside a wrong ID.
    """
    players = players.copy()
    for row, holder in zip(players.itertuples(), register.holders(players["id"]).tolist(), strict=True):
        if holder < 0 or row.name in ("", "?") or not (known := register.names[holder]) or known == row.name:
            continue
        named = register.named(row.name)
        is_alike = share_a_word(row.name, known) or could_be_one_name(row.name, known)
        if holder in named or (is_alike and not named):
            continue
        subject = subject_of(row.id, row.name, holder)
        if (is_new_name := facts.confirmed(subject)) is None:
            about = {"subject": subject, "id": row.id, "name": row.name, "holder": known}
            problems.append(problem("to-confirm.member", file, **about))
        if not is_new_name:
            players.loc[row.Index, ["id", "national_id"]] = ""
    return players


def _respelt(register: Register, players: pd.DataFrame, known_before: int, file: str, severity: str) -> list[Problem]:
    """Reports new names that are like one which the list lacks. A new spelling would split a history in two."""
    missing = set(range(known_before)) - set(players.index)
    if not missing:
        return []
    problems = []
    for row in players[(players.index >= known_before) & (players["id"] == "")].itertuples():
        if alike := next((register.label(person) for person in register.near(row.name) if person in missing), ""):
            problems.append(problem("list-name-unclear", file, severity=severity, name=row.name, alike=alike))
    return problems


def _without_replaced_tables(lists: list[ListToEnter], facts: Facts, problems: list[Problem]) -> list[ListToEnter]:
    """Drops a members' table that the officer says another replaces. Otherwise those of a month are one list."""
    replaced = set()
    for first, second in _rival_tables(lists):
        missing = first.players["name"][~first.players.index.isin(second.players.index)].tolist()
        subject = subject_of(first.digest, second.digest)
        if (replaces := facts.confirmed(subject)) is None and missing:
            about = {"subject": subject, "other": Path(first.file).name, "names": missing}
            problems.append(problem("to-confirm.members", second.file, **about))
        elif replaces:
            replaced.add(first.file)
    return [source for source in lists if source.given.speed != MEMBERS or source.given.file not in replaced]


def _rival_tables(lists: list[ListToEnter]) -> Iterator[tuple[GivenList, GivenList]]:
    """Pairs of one month that share half the smaller one's members, and are not both published."""
    tables = [source for source in lists if source.given.speed == MEMBERS]
    for first, second in combinations(tables, 2):
        is_settled = first.given is first.stored and second.given is second.stored
        if first.given.month == second.given.month and not is_settled:
            people, others = first.given.players.index, second.given.players.index
            if 2 * len(people.intersection(others)) >= min(len(people), len(others)):
                yield first.given, second.given


def _take_answers(register: Register, facts: Facts) -> None:
    """Enters the other names and IDs that the officer has given to people who are known."""
    answers = answers_for_people(register.table(), facts) if facts.rows("Players") else {}
    for person, rows in answers.items():
        for row in rows:
            for name in (row["aliases"] or "").split(";"):
                register.know_as(person, name, is_decided=True)
            if row["id"]:
                register.give_id(person, row["id"], is_decided=True)
    for decision, row in zip(decisions(facts), facts.rows("Identities"), strict=True):
        if decision.chosen and ("Identities", row["row"]) in facts.bindings:
            people = register.find(decision.chosen)
            if len(people) == 1:
                take_decision(register, decision, people[0])
