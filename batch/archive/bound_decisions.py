"""What each decision refers to, now that the run knows its events and its people."""

from dataclasses import dataclass

import pandas as pd

from batch.archive.run_outcome import OpenArchive
from batch.facts.decisions import MERGED, decisions
from batch.facts.keys import effect_of
from batch.facts.privacy import people_hidden_by
from batch.facts.workbook_layout import NOT_PUBLIC
from batch.inbox.binding import UNDECIDED
from batch.model.bindings import Binding, RowKey
from batch.model.distinct_rows import first_rows, numbered_rows


@dataclass(frozen=True)
class Bindings:
    """What the ledger must store for the decisions to stay with their events and people."""

    by_key: dict[str, tuple[str, Binding]]  # of the rows that decide something, each with its sheet
    blank: dict[str, Binding]  # of the rows on events that are only asked, which enter with their event
    events: set[int]  # the numbers of the events that must enter the ledger
    people: set[int]  # likewise


def entries_of(archive: OpenArchive) -> pd.DataFrame:
    """Each `entry` of each `event` (a position) that has games, with the columns of `People.seats`."""
    sides = archive.events.games[["event", "entry", "player"]]
    sides = sides.take(first_rows(numbered_rows(sides["entry"].to_numpy(), sides["event"].to_numpy())))
    return sides.join(archive.people.seats, on="player").reset_index(drop=True)


def find_bindings(archive: OpenArchive, entries: pd.DataFrame) -> Bindings:
    """The binding of every row, old or new. `entries` are from `entries_of`."""
    facts = archive.context.facts
    bindings = {**facts.bindings, **_of_rulings(archive, entries), **_of_decisions_on_people(archive, entries)}
    by_key, blank = {}, {}
    for key, sheet, row in archive.sources.decisions.rows:
        binding = bindings.get((sheet, row["row"]))
        if binding is None or binding is UNDECIDED:
            continue
        if effect_of(sheet, row):
            by_key[key] = sheet, binding
        elif sheet == "Events":
            blank[key] = binding

    # Start numbers tell namesakes apart only in one version of their event.
    marks_on_namesakes = {decision.mark for decision in decisions(facts) if decision.no and decision.mark}
    is_namesake = entries["basis"].isin(marks_on_namesakes)
    people = {person for _, binding in by_key.values() for person in binding.people}
    people |= set(entries["person"][is_namesake].dropna().astype(int))

    # A newcomer is found again through her events, should her name be respelt there.
    unlisted = people - archive.people.register.listed
    is_newcomer = entries["person"].isin(unlisted) & (entries["person"] >= len(archive.listed.stored.table))
    events = {number for _, binding in by_key.values() for number in binding.events}
    events |= {archive.events.infos[event].number for event in entries["event"][is_newcomer | is_namesake]}
    return Bindings(by_key, blank, events, people)


def _of_rulings(archive: OpenArchive, entries: pd.DataFrame) -> dict[RowKey, Binding]:
    """Binds each correction, and each row of games left out, to the people whom it has fitted."""
    if not archive.events.applied:
        return {}
    bindings: dict[RowKey, Binding] = {}
    person_at = entries.set_index(["event", "entry"])["person"].dropna()
    for applied in archive.events.applied:
        bound = archive.context.facts.bindings.get(applied.row, Binding())
        named = [person_at.get((applied.event, entry)) for entry in applied.entries]
        people = bound.people if None in named else tuple(map(int, named))
        # A ruling that is new may fit several parts of its event.
        until = bound.until or max(applied.until, bindings.get(applied.row, Binding()).until)
        bindings[applied.row] = bound._replace(people=people, replaced=bound.replaced or applied.replaced, until=until)
    return bindings


def _of_decisions_on_people(archive: OpenArchive, entries: pd.DataFrame) -> dict[RowKey, Binding]:
    """Binds the rows of the sheets Adjustments, Merged IDs, Not public, Players and Identities."""
    facts, register = archive.context.facts, archive.people.register
    bindings: dict[RowKey, Binding] = {}
    for replay in archive.replays.values():
        for adjustment in replay.plan.adjustments:
            bindings["Adjustments", adjustment.row] = Binding(people=(adjustment.person,))
    bindings |= {(MERGED, join.row): Binding(people=join.people) for join in register.joins if join.people}

    for row in facts.rows(NOT_PUBLIC):
        if not row["player"]:
            bindings[NOT_PUBLIC, row["row"]] = Binding()
        elif hidden := people_hidden_by(row, facts, register):
            bindings[NOT_PUBLIC, row["row"]] = Binding(people=tuple(hidden))

    people_by_row: dict[int, list[int]] = {}
    for person, rows in archive.people.answers.items():
        for row in rows:
            people_by_row.setdefault(row["row"], []).append(person)
    for number, people in people_by_row.items():
        bound = facts.bindings.get(("Players", number), Binding())
        bindings["Players", number] = Binding(people=bound.people or tuple(people))

    used_marks = set(entries["basis"]) - {""}
    bindings |= {
        ("Identities", decision.row): Binding() for decision in decisions(facts) if decision.mark in used_marks
    }
    return bindings
