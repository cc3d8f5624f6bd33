"""The lists of the ledger: those that were published, those that were given, and what is derived from them."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from datetime import date
from typing import Any, NamedTuple

import pandas as pd

from batch.disk.stamps import stamp_of, stamp_of_program
from batch.editions.list_rules import ListRules
from batch.ledger.database import Ledger, one_of, packed
from batch.ledger.paths import absolute, relative
from batch.model.list_results import GivenList
from batch.model.problems import Refusal, problem

_DAYS = "days published"


class PublishedList(NamedTuple):
    """One revision of a published list."""

    id: int
    speed: str
    month: int
    revision: int
    publication: int  # the number of the run that first published the list
    people: int  # how many keys there were then
    rules: ListRules
    withdrawal: int = 0  # the number of the run that withdrew it


def read_lists(ledger: Ledger) -> list[PublishedList]:
    """Every revision in the order of the months, with those that were withdrawn."""
    rows = ledger.rows(
        "SELECT id, speed, month, revision, publication, people, rules, withdrawal FROM lists ORDER BY month, id"
    )
    return [PublishedList._make((*first, ListRules(**json.loads(rules)), last)) for *first, rules, last in rows]


def add_list(ledger: Ledger, new: PublishedList, file: bytes, rows: pd.DataFrame, entries: pd.DataFrame) -> int:
    """Stores a revision, and returns its ID. `rows` have the `person` and `rating` of each line of the file."""
    id = ledger.run(
        "INSERT INTO lists (speed, month, revision, publication, people, rules, file) VALUES (?, ?, ?, ?, ?, ?, ?)",
        *(new.speed, new.month, new.revision, new.publication, new.people, json.dumps(asdict(new.rules)), packed(file)),
    )
    ledger.insert("list_rows", rows[["person", "rating"]].assign(list=id, position=range(len(rows))))
    ledger.insert("list_entries", entries[["person", "event", "adjustment", "digest"]].assign(list=id))
    return id


def days_published(ledger: Ledger) -> dict[int, date]:
    """The day on which each revision was published, by its ID. Earlier releases recorded none."""
    return {id: date.fromordinal(day) for id, day in ledger.about(_DAYS, [])}


def set_day_published(ledger: Ledger, id: int, day: date) -> None:
    ledger.set_about(_DAYS, [*ledger.about(_DAYS, []), [id, day.toordinal()]])


def set_rules(ledger: Ledger, id: int, rules: ListRules) -> None:
    ledger.run("UPDATE lists SET rules = ? WHERE id = ?", json.dumps(asdict(rules)), id)


def list_file(ledger: Ledger, id: int) -> bytes:
    """The CSV file of that revision, as it was published."""
    return ledger.unpacked(ledger.rows("SELECT file FROM lists WHERE id = ?", id)[0][0])


def list_stamps(ledger: Ledger) -> dict[int, str]:
    """A stamp of each revision's file, by its ID."""
    return {id: stamp_of(file) for id, file in ledger.rows("SELECT id, file FROM lists")}


def list_rows(ledger: Ledger, id: int) -> pd.DataFrame:
    """The `person` and `rating` of each line of the file."""
    rows = ledger.frame("SELECT person, rating FROM list_rows WHERE list = ? ORDER BY position", id)
    return rows.astype({"person": int, "rating": float})


def published_ratings(ledger: Ledger, ids: Iterable[int], people: Iterable[int]) -> pd.DataFrame:
    """The `list`, `person` and `rating` of each line of those revisions that gives one of those people a rating."""
    rows = ledger.frame(
        "SELECT list, person, rating FROM list_rows WHERE list IN (SELECT value FROM json_each(?)) "
        "AND person IN (SELECT value FROM json_each(?)) AND rating IS NOT NULL",
        one_of(ids),
        one_of(people),
    )
    return rows.astype({"list": int, "person": int, "rating": float})


def list_entries(ledger: Ledger, id: int) -> pd.DataFrame:
    """What each figure of that revision rested on: a `person` and an `event` or `adjustment`, with a `digest`."""
    rows = ledger.frame("SELECT person, event, adjustment, digest FROM list_entries WHERE list = ?", id)
    return rows.astype({"person": int, "event": int, "adjustment": object, "digest": int})


def read_corrections(ledger: Ledger) -> pd.DataFrame:
    """The corrections: `list`, `person`, `published` and `rating`, and `causes` (each, and whether it is direct)."""
    rows = ledger.frame("SELECT * FROM corrections")
    causes = {blob: dict(ledger.unpacked(blob)) for blob in set(rows["causes"])}
    rows = rows.assign(causes=[causes[blob] for blob in rows["causes"]])
    return rows.astype({"list": int, "person": int, "published": float, "rating": float, "causes": object})


def set_corrections(ledger: Ledger, id: int, rows: pd.DataFrame) -> None:
    ledger.run("DELETE FROM corrections WHERE list = ?", id)
    causes = [packed(list(by_cause.items())) for by_cause in rows["causes"]]
    ledger.insert("corrections", rows[["person", "published", "rating"]].assign(list=id, causes=causes))


def read_kept_figures(ledger: Ledger) -> pd.DataFrame:
    """By `speed`, `month` and `person`: the `shift` of the rating; or, where that is NaN, the `rating` itself."""
    rows = ledger.frame("SELECT speed, month, person, shift, rating FROM kept_figures")
    return rows.astype({"month": int, "person": int, "shift": float, "rating": float})


def set_kept_figures(ledger: Ledger, rows: pd.DataFrame) -> None:
    ledger.run("DELETE FROM kept_figures")
    ledger.insert("kept_figures", rows)


def withdraw(ledger: Ledger, speed: str, first: int, withdrawal: int) -> None:
    """Withdraws the list of the month `first`, and all later ones."""
    later = "speed = ? AND month >= ?"
    ledger.run(f"UPDATE lists SET withdrawal = ? WHERE NOT withdrawal AND {later}", withdrawal, speed, first)
    ledger.run(f"DELETE FROM derived WHERE {later}", speed, first)
    ledger.run(f"DELETE FROM kept_figures WHERE {later}", speed, first)


def read_given_lists(ledger: Ledger) -> list[GivenList]:
    """The stored opening lists, official lists and members' tables, with their players indexed by person.

    Those of one month are in the order of their entry, so that the newer of two members' tables still comes last.
    """
    rows = ledger.rows("SELECT kind, month, path, digest, players FROM given_lists ORDER BY month, rowid")
    return [
        GivenList(absolute(path, ledger.folder), kind, month, ledger.unpacked(players), (), digest)
        for kind, month, path, digest, players in rows
    ]


def add_given_list(ledger: Ledger, given: GivenList) -> None:
    path = relative(given.file, ledger.folder)
    ledger.run(
        "REPLACE INTO given_lists VALUES (?, ?, ?, ?, ?)",
        *(given.speed, given.month, path, given.digest, packed(given.players)),
    )


def remove_given_lists(ledger: Ledger, lists: Iterable[GivenList]) -> None:
    for given in lists:
        path = relative(given.file, ledger.folder)
        ledger.run("DELETE FROM given_lists WHERE (kind, month, path) = (?, ?, ?)", given.speed, given.month, path)


def derived_months(ledger: Ledger, speed: str, kind: str) -> set[int]:
    """The months for which this release has stored that kind of data."""
    wanted = (speed, kind, stamp_of_program())
    rows = ledger.rows("SELECT month FROM derived WHERE (speed, kind, program) = (?, ?, ?)", *wanted)
    return {month for (month,) in rows}


def read_derived(ledger: Ledger, speed: str, month: int, kind: str) -> Any:
    """What was stored for that period. Raises Refusal if another run has withdrawn its list meanwhile."""
    rows = ledger.rows("SELECT data FROM derived WHERE (speed, month, kind) = (?, ?, ?)", speed, month, kind)
    if not rows:
        raise Refusal(problem("archive-busy", ledger.folder))
    return ledger.unpacked(rows[0][0])


def write_derived(ledger: Ledger, speed: str, month: int, kind: str, data: Any) -> None:
    """Stores data that a replay can make again, stamped with this release."""
    ledger.run("REPLACE INTO derived VALUES (?, ?, ?, ?, ?)", speed, month, kind, stamp_of_program(), packed(data))
