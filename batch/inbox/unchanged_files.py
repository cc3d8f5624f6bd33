"""Files of published events that need not be read again, since nothing in this run bears on them.

A run notes in the cache each file that holds just one published event, and that no other file has to do with. While its
bytes stay the same, later runs only list it. No figure rests on this: published games are rated from the ledger.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from batch.disk.cache import key_of
from batch.disk.stamps import stamp_of
from batch.facts.event_answers import held_file
from batch.facts.event_corrections import SHEET as CORRECTIONS
from batch.facts.rulings import LEFT_OUT, names_event
from batch.inbox.companions import lists_in
from batch.inbox.file_reading import Progress, cacheable, open_files
from batch.inbox.file_search import Entry
from batch.inbox.incoming import IncomingEvent, IncomingFile, Relation
from batch.inbox.neighbours import Outline, Outlines, words_in
from batch.inbox.rounds import single_rounds
from batch.inbox.same_event import has_like_title, title_key
from batch.inbox.unread import days_shown, is_document
from batch.ledger.database import Ledger
from batch.ledger.stored_events import Version, players_as_sent, versions_among, versions_naming
from batch.model.file_roles import Role
from batch.model.names import fold, name_key
from batch.people.likeness import could_be_one_name
from batch.prepare.context import RunContext
from batch.readers.file_events import Reading

_MOST_PLAYERS_SOUGHT = 200  # a larger field has players in common with nearly every event


class _Note(NamedTuple):
    """What the cache has of an unchanged file."""

    stamp: str  # of its bytes
    digest: str  # of its event
    name: str
    title: str  # the key of that name
    outline: Outline


class UnchangedFiles:
    """Opens an archive's files, but for those that are unchanged."""

    def __init__(self, ledger: Ledger, versions: Sequence[Version], context: RunContext) -> None:
        assert context.cache is not None
        self._ledger, self._context, self._cache = ledger, context, context.cache
        self._key = key_of(Path(), b"unchanged", context.reading)
        stored = self._cache.get(self._key)
        self._notes = msgspec.msgpack.decode(stored, type=dict[str, _Note]) if stored else {}
        self._versions = {
            (version.info.source.file, version.info.digest): version
            for version in versions
            if version.is_complete and version.lists and not version.info.source.parts
        }
        self._version_counts = Counter(version.info.number for version in versions if version.lists)
        self._stamps: dict[str, str] = {}  # by file
        self._unopened: dict[str, IncomingFile] = {}

    def open(self, entries: Sequence[Entry], progress: Progress | None) -> list[IncomingFile]:
        """Each entry as a file. One that is left unopened has no events, and has its `published` version instead."""
        published_files = {file for file, _ in self._versions}
        for entry in entries:
            file = str(entry.path)
            # Stamped before it is read, so that a change in between shows in the next run.
            if file in published_files and (data := cacheable(entry.path)):
                self._stamps[file] = stamp_of(data)
                note = self._notes.get(file)
                if note and note.stamp == self._stamps[file] and (version := self._versions.get((file, note.digest))):
                    self._unopened[file] = IncomingFile(
                        entry, Reading(), role=Role.EVENT, of_event=note.name, published=version
                    )
        others = open_files(
            [entry for entry in entries if str(entry.path) not in self._unopened], self._context, progress
        )
        by_file = self._unopened | {str(item.path): item for item in others}
        if self._unopened:
            self._open(
                {
                    *self._near_events(others),
                    *self._beside_companions(others),
                    *self._in_documents(others),
                    *self._named_in_facts(),
                    *self._published_in_parts(),
                },
                progress,
            )
        return [by_file[str(entry.path)] for entry in entries]

    def open_events(self, numbers: set[int]) -> list[IncomingEvent]:
        """Opens the unchanged files of the events with those numbers, and returns their events."""
        return self._open({file for file, version in self._each_unopened() if version.info.number in numbers})

    def _open(self, files: set[str], progress: Progress | None = None) -> list[IncomingEvent]:
        items = [self._unopened.pop(file) for file in list(self._unopened) if file in files]
        for item, read in zip(items, open_files([item.entry for item in items], self._context, progress), strict=True):
            item.reading, item.events, item.published = read.reading, read.events, None
            item.role, item.of_event = read.role, ""
        return [event for item in items for event in item.events]

    def _each_unopened(self) -> Iterator[tuple[str, Version]]:
        return ((file, self._version_in(file)) for file in self._unopened)

    def _version_in(self, file: str) -> Version:
        return self._versions[file, self._notes[file].digest]

    def _near_events(self, others: Sequence[IncomingFile]) -> Iterator[str]:
        """The unchanged files that may show an event of the others."""
        files = np.array(list(self._unopened), dtype=object)
        events = [event for item in others for event in item.events]
        rounds = set(single_rounds(events))
        # A round is yet to be joined with others. Of no kind, it reaches as far as any event can.
        own = [Outline.of(event)._replace(kind="") if event in rounds else Outline.of(event) for event in events]
        outlines = Outlines([*(self._notes[file].outline for file in files), *own])
        is_wanted = np.zeros(len(files), dtype=bool)
        for position, event in enumerate(events, len(files)):
            nearness = outlines.compare(position, before=len(files))
            is_near = nearness.is_near & ~is_wanted
            if event.info.date_is_assumed and is_near.any():  # no day rules out any file of its folder
                is_near[is_near] = self._are_like(event, files[is_near])
            is_wanted |= is_near
        yield from files[is_wanted]

    def _are_like(self, event: IncomingEvent, files: np.ndarray) -> list[bool]:
        """Whether each file has a title like the event's, or two of its players, as a game in common takes."""
        players = set(zip(event.games.ids, event.games.names, strict=True))
        if len(players) > _MOST_PLAYERS_SOUGHT:
            return [True] * len(files)
        shared = Counter[int]()  # by version
        for written_id, name in players:
            shared.update(versions_naming(self._ledger, self._names_like(name), [written_id]))
        return [
            shared[version.id] > 1 or note.title == title_key(event.info) or has_like_title(version.info, event.info)
            for note, version in ((self._notes[file], self._version_in(file)) for file in files)
        ]

    def _names_like(self, name: str) -> list[str]:
        """The name, and those in the unchanged files that may be another spelling of it."""
        others = {other for word in words_in([name_key(name)]) for other in self._names_by_word.get(word, ())}
        return [name, *(other for other in others if could_be_one_name(name, other) or could_be_one_name(other, name))]

    @cached_property
    def _names_by_word(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for _, name in players_as_sent(self._ledger, [version.id for _, version in self._each_unopened()]):
            for word in words_in([name_key(name)]):
                names.setdefault(word, []).append(name)
        return names

    def _beside_companions(self, others: Sequence[IncomingFile]) -> Iterator[str]:
        """The unchanged files that bear on how `attach_companions` takes another, or that another was read with."""
        titles: dict[str, set[str]] = {}  # by folder
        listed: set[int] = set()  # the IDs of the versions
        for item in others:
            yield from map(str, item.reading.used)
            if item.role is None and (item.reading.tables or not item.events):
                in_folder = titles.setdefault(str(item.path.parent), set())
                in_folder.add(title_key(item.reading.about))
                for players in (beside.players for beside in lists_in(item)):
                    in_folder.add(title_key(players.info))
                    listed |= versions_among(self._ledger, players.names)
        seen: dict[str, set[str]] = {folder: set() for folder in titles}
        for file, version in self._each_unopened():
            folder, title = self._notes[file].outline.folder, self._notes[file].title
            if folder not in titles:
                continue
            # Two titles are enough to show that the folder is not that of one event.
            if len(seen[folder]) < 2 or title in titles[folder] or version.id in listed:
                seen[folder].add(title)
                yield file

    def _in_documents(self, others: Sequence[IncomingFile]) -> Iterator[str]:
        """The unchanged files whose events a document or an ignored file may show."""
        documents = [item for item in others if item.role is not None or item.is_noise or is_document(item)]
        days = {day.toordinal() for item in documents for day in days_shown(item) if day}
        stems = tuple(f"{item.path.with_suffix('')}." for item in documents)
        has_json = any(item.path.suffix == ".json" for item in documents)
        for file in self._unopened:
            outline = self._notes[file].outline
            if outline.start in days or file.startswith(stems) or (has_json and outline.kind == "page"):
                yield file

    def _named_in_facts(self) -> Iterator[str]:
        """The unchanged files that a row of the facts workbook may be about."""
        facts = self._context.facts
        rulings = [
            row | {"date": None}
            for sheet in (CORRECTIONS, LEFT_OUT)
            for row in facts.rows(sheet)
            if (sheet, row["row"]) not in facts.bindings
        ]
        ids = [row[key] for row in facts.rows("Players") for key in ("id", "fide_id") if row[key]]
        with_those_ids = versions_naming(self._ledger, [], ids) if ids else set()
        bound = {number for binding in facts.bindings.values() for number in binding.events}
        has_answers = bool(facts.rows("Events"))
        for file, version in self._each_unopened():
            info = version.info
            is_answered = has_answers and (
                any(fold(name) in facts.events_by_name for name in info.names)
                or held_file(self._unopened[file].path, facts)
            )
            is_ruled_on = info.number in bound or any(names_event(row, info) for row in rulings)
            if is_answered or is_ruled_on or version.id in with_those_ids:
                yield file

    def _published_in_parts(self) -> Iterator[str]:
        """The unchanged files whose event has other published versions. Only reading shows if they hold those too."""
        return (file for file, version in self._each_unopened() if self._version_counts[version.info.number] > 1)

    def remember(self, items: Sequence[IncomingFile]) -> None:
        """Notes in the cache which of the sorted files are unchanged."""
        notes = {file: self._notes[file] for file in self._unopened}
        for event in self._standing_alone(items):
            info, file = event.info, event.info.source.file
            notes[file] = _Note(self._stamps[file], info.digest, info.name, title_key(info), Outline.of(event))
        with suppress(UnicodeError):
            self._cache.put(self._key, msgspec.msgpack.encode(dict(sorted(notes.items()))))
        self._cache.save()

    def _standing_alone(self, items: Sequence[IncomingFile]) -> Iterable[IncomingEvent]:
        """The events that are as they were published, each in a file that says nothing else."""
        numbers = Counter(event.info.number for item in items for event in item.events)
        for item in items:
            reading, file = item.reading, str(item.path)
            if item.role is not None or len(item.events) != 1 or file not in self._stamps or is_document(item):
                continue
            if reading.problems or reading.tables or reading.used or reading.answers:
                continue
            event = item.events[0]
            info, version = event.info, self._versions.get((file, event.info.digest))
            if not (version and event.match and event.match.relation == Relation.SAME and event.role == Role.EVENT):
                continue
            if event.whole or event.witnesses or event.rivals or info.own_lists or numbers[info.number] > 1:
                continue  # another file has to do with it
            if len(event.games.marks) and not single_rounds([event]) and set(info.names) <= set(version.info.names):
                yield event
