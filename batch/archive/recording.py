"""Writes into the ledger what a run has bound or published. The caller holds the transaction."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from batch.archive.bound_decisions import Bindings, entries_of, find_bindings
from batch.archive.event_recording import EventPlan, record_events
from batch.archive.list_sources import is_changed
from batch.archive.run_outcome import OpenArchive
from batch.facts.keys import effect_of
from batch.facts.workbook_layout import CONFIRMATIONS
from batch.inbox.incoming import IncomingEvent
from batch.ledger import stored_decisions as ledger_decisions
from batch.ledger import stored_events as ledger_events
from batch.ledger import stored_lists as ledger_lists
from batch.ledger.people import write_people
from batch.ledger.stored_history import write_earlier_lists
from batch.model.bindings import Binding
from batch.model.earlier import UNMATCHED
from batch.model.file_roles import Role
from batch.model.list_results import MEMBERS
from batch.model.names import id_key
from batch.model.schemas import KNOWN_PEOPLE, frame
from batch.period.listed_people import ListToEnter

Lists = Collection[tuple[str, int]]  # by speed and month


def bind_decisions(archive: OpenArchive) -> None:
    """Stores the bindings that are new, with the events and people that they refer to. Raises Refusal."""
    decisions = archive.sources.decisions
    if not (decisions.rows or decisions.stored) and all(version.lists for version in archive.versions):
        return  # there is no decision, and no event that entered for the sake of one
    ledger, entries = archive.published.ledger, entries_of(archive)
    bindings = find_bindings(archive, entries)
    new, stale = _new_bindings(archive, bindings, bindings.events), _stale_keys(archive)
    plan = EventPlan.of(archive, entries, bindings.events)
    if ledger.is_in_memory or not (new or stale or plan.adds_events):
        return
    openings = [opening for opening in archive.listed.lists if opening.is_opening and opening.stored is None]
    with ledger.transaction():
        keys = {*bindings.people, *(person for opening in openings for person in opening.given.players.index)}
        stored = _record_people(archive, keys, publication=None)
        for opening in openings:
            ledger_lists.add_given_list(ledger, opening.given)
        record_events(archive, plan, stored)
        ledger_decisions.forget(ledger, stale)
        for key, (sheet, binding) in new.items():
            ledger_decisions.bind(ledger, key, sheet, binding)
        ledger.set_about("layout", _layout(archive))


def has_unrecorded_changes(archive: OpenArchive) -> bool:
    """Whether publishing has anything to record, besides new lists."""
    stored, published = archive.listed.stored, archive.published
    is_rated_again = any(
        published.has(speed, month) for speed, replay in archive.replays.items() for month in replay.rated_months
    )
    other_names = {(person, name) for person, name in archive.people.register.other_names if person < len(stored.table)}
    return bool(
        is_rated_again
        or published.ledger.is_in_memory
        or other_names - set(stored.names)
        or any(archive.sources.decisions.changes())
        or _lists_to_store(archive, published.latest)
        or _newly_replaced(archive)
    )


def record_events_and_people(archive: OpenArchive, lists: Lists, publication: int) -> int:
    """Stores all that those lists rest on. Returns how many people's keys the ledger then has."""
    ledger, entries = archive.published.ledger, entries_of(archive)
    bindings = find_bindings(archive, entries)
    plan = EventPlan.of(archive, entries, bindings.events, lists)
    to_store = _lists_to_store(archive, lists)
    listed = {person for entered in to_store for person in entered.given.players.index}
    if earlier := archive.listed.earlier:
        listed |= set(earlier.entries["person"].tolist()) - {UNMATCHED}
        write_earlier_lists(ledger, earlier)
    is_stored = _record_people(archive, bindings.people | plan.people | listed, publication)
    _record_given_lists(archive, to_store)
    record_events(archive, plan, is_stored)
    for event in _newly_replaced(archive, plan.numbers):
        ledger_events.add_replaced_file(ledger, event.info)
    _record_decisions(archive, bindings, plan.numbers, publication)
    ledger.set_about("openings", {speed: replay.calendar.opening for speed, replay in archive.replays.items()})
    return len(is_stored)


def _record_given_lists(archive: OpenArchive, to_store: list[ListToEnter]) -> None:
    """Stores those lists, and removes the ledger's that they replace or that no longer count."""
    ledger = archive.published.ledger
    staying = set()
    for entered in archive.listed.lists:
        if entered.stored and not any(entered is new for new in to_store):
            staying.add((entered.stored.speed, entered.stored.month, entered.stored.file))
    stored = ledger_lists.read_given_lists(ledger)
    outdated = [given for given in stored if (given.speed, given.month, given.file) not in staying]
    ledger_lists.remove_given_lists(ledger, outdated)
    for entered in to_store:
        ledger_lists.add_given_list(ledger, entered.given)


def _lists_to_store(archive: OpenArchive, lists: Lists) -> list[ListToEnter]:
    """The given lists that those published ones rest on, and that the ledger lacks as they are now."""
    newest = max((month for _, month in lists), default=-np.inf)

    def is_used(entered: ListToEnter) -> bool:
        if entered.is_opening:
            return True
        if entered.given.speed == MEMBERS:
            return entered.given.month <= newest
        return (entered.given.speed, entered.given.month) in lists

    def is_new(entered: ListToEnter) -> bool:
        return not entered.stored or entered.stored.digest != entered.given.digest or is_changed(entered)

    return [entered for entered in archive.listed.lists if is_used(entered) and is_new(entered)]


def _newly_replaced(archive: OpenArchive, entering: Collection[int] = ()) -> list[IncomingEvent]:
    """The files that no longer count and are not yet recorded so, of events that are published or `entering`."""
    recorded = ledger_events.replaced_files(archive.published.ledger)
    taken_over = {event.info.number for event in archive.inbox.to_rate if event.match and event.match.replaces}

    def is_replaced(event: IncomingEvent) -> bool:
        if event.is_published:  # by a new version
            return event.info.number in taken_over
        return event.role in (Role.REPLACED, Role.COPY)

    replaced = []
    for event in filter(is_replaced, archive.inbox.events):
        info = event.info
        if (info.published_on or info.number in entering) and (info.digest, info.source.file) not in recorded:
            replaced.append(event)
    return replaced


def _record_people(archive: OpenArchive, keys: set[int], publication: int | None) -> np.ndarray:
    """Adds the people with those keys. Publishing also renews those who are there already.

    Returns, for each key of the ledger, whether it is in use. A key is a position, so a gap gets a stand-in.
    """
    register, before = archive.people.register, len(archive.listed.stored.table)
    size = max([before, *(key + 1 for key in keys)])
    is_used = np.isin(np.arange(size), list(keys))
    is_used[:before] = True
    known = archive.people.known[:size]
    known = known.assign(id=known["id"].mask(known["id"].map(id_key).isin(register.decided_ids), ""))
    if publication:
        known["born_since"] = known["born_since"].fillna(publication).where(known["born"].notna())
    unused = frame(KNOWN_PEOPLE, size).assign(pending=True)[~is_used]
    rows = pd.concat([known[is_used], unused]).sort_index()
    if publication is None:
        rows = rows[before:]
    written = set(rows.index[is_used[rows.index]])
    holders = register.holders_of_ids
    ids = {key: person for key, person in holders.items() if person in written and key not in register.decided_ids}
    names = [(person, name) for person, name in register.other_names if person in written]
    write_people(archive.published.ledger, rows, names, ids)
    return is_used


def _new_bindings(
    archive: OpenArchive, bindings: Bindings, entering: Collection[int]
) -> dict[str, tuple[str, Binding]]:
    """The sheet and the binding of each row that the ledger has not bound like this, by key."""
    stored = archive.sources.decisions.stored
    numbers = {*entering, *(version.info.number for version in archive.versions)}
    asked = {
        key: ("Events", binding._replace(events=binding.events & numbers))
        for key, binding in bindings.blank.items()
        if binding.events & numbers
    }
    return {
        key: (sheet, binding)
        for key, (sheet, binding) in (asked | bindings.by_key).items()
        if key not in stored or stored[key].binding != binding or stored[key].is_released
    }


def _stale_keys(archive: OpenArchive) -> list[str]:
    """The keys of the rows that are gone, and that no published list rests on."""
    decisions = archive.sources.decisions
    present = {key for key, _, _ in decisions.rows}
    return [key for key, stored in decisions.stored.items() if key not in present and not stored.published]


def _record_decisions(archive: OpenArchive, bindings: Bindings, entering: Collection[int], publication: int) -> None:
    """Stores the workbook's decisions as those that this publication rests on."""
    ledger, decisions = archive.published.ledger, archive.sources.decisions
    ledger_decisions.forget(ledger, decisions.stored.keys() - {key for key, _, _ in decisions.rows})
    new = _new_bindings(archive, bindings, entering)
    for key, sheet, row in decisions.rows:
        is_changed_row = decisions.is_changed(key, sheet, row)
        if key in new or (is_changed_row and key not in decisions.stored):
            ledger_decisions.bind(ledger, key, *new.get(key, (sheet, Binding())))
        if is_changed_row:
            ledger_decisions.publish(ledger, key, row | {"since": publication} if effect_of(sheet, row) else None)
    facts = archive.context.facts
    ledger.set_about("confirmations", [row for row in facts.rows(CONFIRMATIONS) if row["decision"]])
    ledger.set_about("layout", _layout(archive))


def _layout(archive: OpenArchive) -> dict[str, tuple[str, ...]]:
    """The workbook's sheets and headings, so that a later run can tell if one is gone."""
    return dict(archive.context.facts.headings)
