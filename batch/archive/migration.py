"""Makes a ledger, in memory, for an archive of format 1.

Its published lists and IDs are taken as they stand, and its games come from today's files.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from batch.archive.calendars import current_rules
from batch.archive.held_back import LOST_EVENTS
from batch.archive.pipeline import work_out
from batch.archive.published import Published
from batch.archive.published_files import GIVEN_IDS, IDS, PUBLISHED, list_files, read_published
from batch.archive.rating_inputs import rating_inputs
from batch.archive.recording import record_events_and_people
from batch.archive.run_inputs import Inherited, Request, Sources
from batch.archive.run_outcome import OpenArchive
from batch.archive.settings import Settings
from batch.facts.event_answers import event_answer
from batch.ledger.database import Ledger
from batch.ledger.paths import relative
from batch.ledger.people import add_labels, read_people, write_people
from batch.ledger.stored_lists import PublishedList, add_list
from batch.model.event import EventInfo
from batch.model.messages import Message
from batch.model.names import id_key, name_key
from batch.model.problems import Refusal, problem
from batch.model.schemas import KNOWN_PEOPLE, frame
from batch.people.register import Register
from batch.prepare.context import RunContext
from batch.readers.containers.grid import clean

_ADJUSTMENT = "adjustment: "  # as format 1 stores one, in the place of an event's name
REMARKS = "remarks now heeded"  # what the ledger has about the archive under this key
Revision = tuple[str, int, int]  # a speed, a month and a number


def migrated_ledger(settings: Settings, context: RunContext) -> Ledger:
    """A ledger with the lists and IDs in `published/`, and the events that they rest on. Raises Refusal."""
    folder, ledger = settings.folder, Ledger.empty(settings.folder)
    files, ids_path = list_files(folder), folder / PUBLISHED / IDS
    if not files and not ids_path.exists():
        return ledger
    lists = {
        key: PublishedList(0, *key, publication=1, people=0, rules=current_rules(settings, context.facts, key[0]))
        for key in files
    }
    rested_on = {key: _names_on(path) for key, path in files.items()}
    given = read_published(ids_path, GIVEN_IDS) if ids_path.exists() else pd.DataFrame(columns=GIVEN_IDS)

    def lists_of(info: EventInfo) -> tuple[int, ...]:
        names = {*info.names, *info.parts, event_answer(info, context.facts).name}
        return tuple(sorted({month for (_, month, _), on_list in rested_on.items() if not names.isdisjoint(on_list)}))

    sources = Sources.of(settings, ledger, context)
    sources = replace(sources, published=Published(ledger, list(lists.values())), inherited=Inherited(given, lists_of))
    archive = work_out(sources, Request())
    with ledger.transaction():
        people = record_events_and_people(archive, set(sources.published.latest), publication=1)
        strangers = _Strangers(ledger, people)
        for key, path in files.items():
            rows = _rows_by_person(path, archive, key, strangers)
            published_list = lists[key]._replace(people=people)
            add_list(ledger, published_list, path.read_bytes(), rows, _entries(archive, key, rested_on[key]))
            add_labels(ledger, rows)
        ledger.set_about("publication", 1)
        with_files = {name for info in archive.events.infos for name in (*info.names, *info.parts)}
        lost: dict[str, int] = {}
        for (_, month, _), names in rested_on.items():
            lost |= dict.fromkeys(sorted(names - with_files), month)
        ledger.set_about(LOST_EVENTS, lost)
        ledger.set_about(REMARKS, _remarks_now_heeded(archive))
        if ids_path.exists():
            ledger.set_about(IDS, ids_path.read_bytes())
    return ledger


def _remarks_now_heeded(archive: OpenArchive) -> list[Message]:
    """Where published files first say that a game is a forfeit or unrated. The release of format 1 rated such games."""
    return [
        Message("rating.list", file=relative(remark.file, archive.settings.folder), place=remark.location)
        for event in archive.inbox.events
        if event.info.published_on
        for remark in event.file_events.problems[event.position]
        if remark.code in ("noted-forfeit", "noted-unrated")
    ]


def _names_on(path: Path) -> set[str]:
    """The names of the events and adjustments that the list in that file rested on."""
    return set(read_published(path.with_stem(f"{path.stem}-entries"), ["event"])["event"].map(clean))


class _Strangers:
    """Gives a key of their own to each who is on a published list, and fits nobody in today's files."""

    def __init__(self, ledger: Ledger, first_key: int) -> None:
        self._ledger, self._first_key = ledger, first_key
        self._keys: dict[tuple[str, str, int], int] = {}

    def key_of(self, written_id: str, name: str, turn: int) -> int:
        """The key for the `turn`-th line of a list that has this ID and name. It is added to the ledger if new."""
        who = (id_key(written_id), "" if written_id else name_key(name), turn)
        if who not in self._keys:
            key = self._keys[who] = self._first_key + len(self._keys)
            row = frame(KNOWN_PEOPLE, 1, {"id": [written_id], "name": [name]}).set_axis([key])
            write_people(self._ledger, row, [], {id_key(written_id): key} if written_id else {})
        return self._keys[who]


def _rows_by_person(path: Path, archive: OpenArchive, key: Revision, strangers: _Strangers) -> pd.DataFrame:
    """The `id`, `name`, `rating` and `person` of each line."""
    rows = read_published(path, ["id", "name", "rating"])
    try:
        rows["rating"] = pd.to_numeric(rows["rating"]).astype(float)
    except ValueError as fault:
        raise Refusal(problem("published-damaged", path, cause=type(fault).__name__)) from None
    replay, register = archive.replays.get(key[0]), archive.people.register
    now = replay.months[key[1]].rating if replay else np.full(len(register), np.nan)
    person = pd.Series(register.holders(rows["id"]))
    for name, namesakes in rows[(person < 0) & (rows["id"] == "")].groupby(rows["name"].map(name_key)):
        person[namesakes.index] = _namesakes(namesakes["rating"], now, register, name)
    lost = rows[~person.isin(_stored_keys(archive))]
    turns = lost.groupby(["id", "name"]).cumcount()
    for row, *who in zip(lost.index, lost["id"], lost["name"], turns, strict=True):
        person[row] = strangers.key_of(*who)
    return rows.assign(person=person)


def _stored_keys(archive: OpenArchive) -> pd.Index:
    stored = read_people(archive.published.ledger).table
    return stored.index[~stored["pending"]]


def _namesakes(published: pd.Series, now: np.ndarray, register: Register, name: str) -> pd.Series:
    """The person on each row of one name, or -1. They are told apart by their ratings, the unchanged ones first."""
    named = register.named(name)
    without_id = [person for person in named if not register.ids[person]]
    candidates = without_id if len(without_id) >= len(published) else named
    ratings = {person: now[register.root(person)] for person in candidates}
    unchanged_first = published.isin(ratings.values()).sort_values(ascending=False, kind="stable").index
    people = pd.Series(-1, published.index)
    for row in unchanged_first[: len(candidates)]:
        gaps = (pd.Series(ratings, dtype=float) - published[row]).abs().fillna(np.inf)
        people[row] = gaps.idxmin()
        del ratings[people[row]]
    return people


def _entries(archive: OpenArchive, key: Revision, names: set[str]) -> pd.DataFrame:
    """What the list rested on: today's inputs without those that came later, which a correction can then name."""
    if (replay := archive.replays.get(key[0])) is None:
        return pd.DataFrame(columns=["person", "event", "adjustment", "digest"])
    rows = rating_inputs(replay, key[1])
    numbers = [info.number for info in archive.events.infos if not names.isdisjoint((*info.names, *info.parts))]
    was_there = rows["event"].isin(numbers) | (_ADJUSTMENT + rows["adjustment"]).isin(names)
    return rows[was_there & rows["person"].isin(_stored_keys(archive))]
