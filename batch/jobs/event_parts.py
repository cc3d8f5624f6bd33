"""Finds an event in a snapshot, and the parts that it has in the ledger and in files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from batch.archive.run_outcome import OpenArchive
from batch.archive.window import recorded_events
from batch.inbox.incoming import IncomingEvent
from batch.jobs.snapshot import Snapshot
from batch.ledger.stored_events import Version
from batch.model.event import EventInfo, was_played
from batch.model.file_roles import Filed, Role
from batch.model.schemas import ON_NO_LIST

_MOST_OF_A_FILE = 12  # events that are named; a database may have thousands


class EventPart(NamedTuple):
    """One table of an event: a version in the ledger, or a file's."""

    info: EventInfo
    incoming: IncomingEvent | None  # None for a version that this run has not loaded
    version: Version | None = None
    position: int | None = None  # among an archive's events in this run
    months: Sequence[int] = ()  # of the lists that have its games

    @property
    def role(self) -> Role:
        return self.incoming.role if self.incoming else Role.EVENT


class EventInFile(NamedTuple):
    """What a file holds of one event."""

    info: EventInfo  # with its date and speed settled, if they are
    players: int
    games: int


class TakenFor(NamedTuple):
    filed: Filed
    events: list[EventInFile]  # the first few
    further_events: int


def events_by_file(snapshot: Snapshot) -> dict[str, list[EventPart]]:
    """Returns each file's events, in its order. A round or a page stands for the event that it was joined into."""
    by_file: dict[str, dict[IncomingEvent, None]] = {}
    for incoming in snapshot.incoming:
        whole = incoming
        while whole.whole:
            whole = whole.whole
        if whole.info.number:
            for file in incoming.info.files:
                by_file.setdefault(file, {})[whole] = None
    unopened = {file: [EventPart(version.info, None, version)] for file, version in snapshot.unopened.items()}
    return unopened | {file: [EventPart(event.info, event) for event in events] for file, events in by_file.items()}


def files_at(snapshot: Snapshot, paths: Sequence[Path]) -> list[Filed]:
    """Returns the files at those paths, the faulty first. A zip file gives each file in it."""
    wanted = set(paths)
    files, found = [], set[Path]()
    for filed in snapshot.files:
        if around := wanted.intersection((Path(filed.file), *Path(filed.file).parents)):
            files.append(filed)
            found |= around
    files += [Filed(str(path), Role.IGNORED, "", "") for path in paths if path not in found]
    return sorted(files, key=lambda filed: list(Role).index(filed.role))


def taken_for(snapshot: Snapshot, files: Sequence[Filed]) -> list[TakenFor]:
    """Returns what each of those files was taken for."""
    by_file = events_by_file(snapshot)
    versions = [version.info for version in snapshot.archive.versions if version.lists] if snapshot.archive else []
    settled = {(info.number, info.digest): info for info in (*versions, *snapshot.rated)}
    rows = []
    for filed in files:
        events = [] if filed.role == Role.COMPANION else by_file.get(filed.file, [])
        named = [_in_file(loaded(event, snapshot), settled) for event in events[:_MOST_OF_A_FILE]]
        rows.append(TakenFor(filed, named, len(events) - len(named)))
    return rows


def _in_file(incoming: IncomingEvent, settled: dict[tuple[int, str], EventInfo]) -> EventInFile:
    info = settled.get((incoming.info.number, incoming.info.digest), incoming.info)
    if incoming.fingerprint:
        return EventInFile(info, len(set(incoming.games.keys)), len(incoming.games.marks))
    read = incoming.as_read()
    return EventInFile(info, read.players["name"].nunique(), int(was_played(read.games).sum()) // 2)


def parts_of(snapshot: Snapshot, number: int) -> list[EventPart]:
    """Returns the event's parts: the published, the open, and then those that are set aside. A mere copy is none."""
    in_files = [event for event in snapshot.incoming if event.info.number == number and not event.whole]
    if snapshot.archive:
        parts = _rated_parts(snapshot.archive, number)
    else:
        parts = [EventPart(event.info, event) for event in in_files if event.role == Role.EVENT]
    rated = [part.incoming for part in parts]
    aside = [event for event in in_files if event.role in (Role.HELD, Role.ERROR) and event not in rated]
    published = {part.info.digest for part in parts if part.version}
    return parts + [EventPart(event.info, event) for event in aside if event.info.digest not in published]


def _rated_parts(archive: OpenArchive, number: int) -> list[EventPart]:
    """Returns the versions that have games on a list, and the files that this run has tried to rate."""
    window, parts = archive.window, []
    rated_again = {version.id for version in window.versions}
    for version in archive.versions:
        lists = window.replaced.get(version.id, version.lists)
        if version.info.number == number and lists and version.id not in rated_again:
            parts.append(EventPart(version.info, None, version, months=sorted(lists)))
    for position, incoming in enumerate(archive.incoming):
        if incoming.info.number == number:
            months = sorted(set(archive.events.games_of(position)["month"].tolist()) - {ON_NO_LIST})
            stored = window.versions[position] if position < len(window.versions) else None
            parts.append(EventPart(archive.events.infos[position], incoming, stored, position, months))
    return parts


def loaded(part: EventPart, snapshot: Snapshot) -> IncomingEvent:
    """Returns the part as it was sent, from the ledger if need be."""
    if part.incoming:
        return part.incoming
    archive = snapshot.archive
    assert archive is not None
    assert part.version is not None
    return recorded_events(archive.published, replace(archive.window, versions=[part.version]), archive.versions)[0]
