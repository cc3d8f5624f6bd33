"""Sorts the inbox: which files are events, companions, copies or noise. Every command that reads events starts here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from batch.facts.event_answers import held_file, version_cell, why_held
from batch.facts.file_code_pages import unused_code_pages
from batch.facts.questions import EventQuestion
from batch.inbox.binding import Binder
from batch.inbox.companions import attach_companions
from batch.inbox.copies import sort_copies
from batch.inbox.file_reading import Progress, open_files
from batch.inbox.file_search import find_files
from batch.inbox.incoming import IncomingEvent, IncomingFile, selections_of
from batch.inbox.known import KnownEvents, match_known
from batch.inbox.rounds import join_rounds, number_rounds, single_rounds
from batch.inbox.shown_games import kind_of
from batch.inbox.unchanged_files import UnchangedFiles
from batch.inbox.unproved import sort_unproved
from batch.inbox.unread import examine_ignored, is_scan, set_documents_aside
from batch.inbox.versions import hold_back, number_events, settle_published
from batch.inbox.witnesses import drop_repeats, join_witnesses
from batch.ledger.stored_events import Version, next_numbers
from batch.model.events import Events
from batch.model.file_roles import Filed, Role
from batch.model.messages import Message
from batch.model.problems import ERROR, WARNING, Problem, has_error, problem
from batch.prepare.context import RunContext


@dataclass
class Inbox:
    """Every file that was found, and every event in them. `own_problems` are those of no file."""

    items: list[IncomingFile]
    events: list[IncomingEvent]
    own_problems: list[Problem]

    @property
    def to_rate(self) -> list[IncomingEvent]:
        """The events to be rated from their files."""
        return [event for event in self.events if event.role == Role.EVENT and not event.is_published]

    @property
    def numbered(self) -> list[IncomingEvent]:
        """The events and their copies, but no mere page of one."""
        return [event for event in self.events if event.role != Role.COMPANION]

    @property
    def unopened(self) -> dict[str, Version]:
        """The unchanged files that were not read, each with the published version that it holds."""
        return {str(item.path): item.published for item in self.items if item.published}

    def selections(self) -> list[Events]:
        """The events to be rated, those of each file together."""
        return selections_of(self.to_rate)

    @property
    def problems(self) -> list[Problem]:
        """All problems but those of the events to be rated, which go with them."""
        files = [item for item in self.items if item.role is None]
        without_events = [item for item in files if not item.events]
        set_aside = [event for event in self.events if event.role != Role.EVENT]
        set_aside += [witness for event in self.events for witness in event.witnesses if witness.whole]
        return [
            *self.own_problems,
            *(fault for item in files for fault in item.reading.problems),
            *(note for item in without_events for note in item.reading.text_notes),
            *(fault for event in set_aside for fault in event.problems),
        ]

    def questions(self) -> list[EventQuestion]:
        """A question for each copy among which the officer is to choose."""
        asked = []
        for event in (event for event in self.events if event.question):
            rivals = [event.copy_of] if event.copy_of else []
            asked.append(
                EventQuestion(
                    event.info,
                    event.question,
                    is_aside=True,
                    version=version_cell(event.info.digest, event.rivals),
                    rivals=[(rival.info, version_cell(rival.info.digest, rival.rivals)) for rival in rivals],
                    evidence=partial(_copies_shown, event),
                )
            )
        return asked

    def files(self, problems: Iterable[Problem] = ()) -> list[Filed]:
        """A row for each file. `problems` are any that were found since the sorting."""
        errors = {fault.file: fault for fault in reversed(list(problems)) if fault.severity == ERROR}
        return [_filed(item, errors.get(str(item.path))) for item in self.items]


def _copies_shown(asked: IncomingEvent) -> list[dict[str, Any]]:
    """What the officer is shown of a copy and of its rival, to choose by. The rival may be the published version."""
    sides: list[dict[str, Any]] = []
    for copy in filter(None, (asked, asked.copy_of)):
        sizes = {"players": len(set(copy.games.keys)), "games": len(copy.games.marks)}
        sides.append({"info": copy.info, "is_published": False, **sizes})
    if asked.match and not asked.copy_of:
        sides.append({"info": asked.match.known, "is_published": True})
    return sides


def _whole_of(event: IncomingEvent) -> IncomingEvent:
    """The event into which it has been joined, or else itself."""
    return _whole_of(event.whole) if event.whole else event


def _filed(item: IncomingFile, error: Problem | None) -> Filed:
    """The file's row. A file of several events has the weightiest of their roles."""
    file = str(item.path)
    if item.published and error:
        return Filed(file, Role.ERROR, item.of_event, error.message)
    if item.role is not None:
        return Filed(file, item.role, item.of_event, item.reason)
    error = error or next((fault for fault in item.reading.problems if fault.severity == ERROR), None)
    events = [_whole_of(event) for event in item.events]
    if not events:
        return Filed(file, Role.ERROR, "", error.message if error else "")
    first = min(events, key=lambda event: list(Role).index(event.role))
    names = "; ".join(dict.fromkeys(event.of_event or event.info.name for event in events if event.role == first.role))
    if error and first.role == Role.EVENT:
        return Filed(file, Role.ERROR, names, error.message)
    return Filed(file, first.role, names, first.reason or item.events[events.index(first)].reason)


def read_inbox(
    paths: Iterable[Path],
    context: RunContext,
    progress: Progress | None = None,
    not_events: Iterable[Path] = (),
    unchanged: UnchangedFiles | None = None,
) -> Inbox:
    """The files and their events, before they are sorted. An archive says which files are `unchanged`."""
    not_events = [*context.files, *not_events]
    entries, problems = find_files(paths, context.reading, not_events, may_be_empty=context.archive is not None)
    items = unchanged.open(entries, progress) if unchanged else open_files(entries, context, progress)
    _mark_parts_of_others(items)
    set_documents_aside(items, context)
    problems += unused_code_pages([*(entry.path for entry in entries), *not_events], context.facts)
    with_events = [item for item in items if item.role is None]
    return Inbox(items, [event for item in with_events for event in item.events], problems)


def sort_inbox(
    paths: Iterable[Path], context: RunContext, progress: Progress | None = None, not_events: Iterable[Path] = ()
) -> Inbox:
    """Reads and sorts the files for a command that has no archive, and checks the rulings against their events."""
    inbox = sort_events(read_inbox(paths, context, progress, not_events), context)
    if inbox.items and all(item.role == Role.IGNORED for item in inbox.items) and not has_error(inbox.own_problems):
        inbox.own_problems.insert(0, problem("no-files", inbox.items[0].path.parent))
    binder = Binder(context.facts, inbox.numbered)
    binder.bind()
    return replace(inbox, own_problems=[*inbox.own_problems, *binder.problems])


def sort_events(
    read: Inbox, context: RunContext, known: KnownEvents | None = None, unchanged: UnchangedFiles | None = None
) -> Inbox:
    """Gives each file its role, and each event its number. An archive says which events are `known`."""
    published = {version.info.digest for version in known.versions if version.lists} if known else set()
    events = _whole_events(read.events, context, published)
    comparable = [event for event in events if (event.role == Role.EVENT or event.held_by) and event.fingerprint]
    if known:
        match_known(comparable, known, context.facts)
        for number, event in enumerate(event for event in comparable if not event.match):
            event.renumber(-1 - number)  # for now: enough to keep other events' decisions off it
    if known and unchanged:  # another file of a published event is weighed against the one that it came from
        originals = unchanged.open_events({event.info.number for event in comparable})
        _add_digests(originals)
        match_known(originals, known, context.facts)
        events = [*originals, *events]
    hold_back(events, context.facts)
    if known:
        settle_published(events, known, context)
    sort_copies(events, context)
    for event in events:
        if event.role != Role.EVENT:  # nothing needs to be asked about its witnesses
            for witness in event.witnesses:
                witness.problems = []
    attach_companions(read.items, events)
    inbox = Inbox(read.items, events, [*read.own_problems, *_sort_other_files(read.items, events, context)])
    number_events(inbox.numbered, next_numbers(known.ledger)[0] if known else 1)
    return inbox


def _whole_events(events: list[IncomingEvent], context: RunContext, published: set[str]) -> list[IncomingEvent]:
    """The events, with the files of single rounds and the witnesses in each folder taken together."""
    number_rounds(events)
    _add_digests(events)
    drop_repeats(events, context, published)
    rounds = single_rounds(events)
    if len(rounds) > 1:
        hold_back(rounds, context.facts)
        # A round that was sent twice is joined once.
        for kind in dict.fromkeys(kind_of(event.info) for event in rounds):
            sort_copies([event for event in rounds if kind_of(event.info) == kind], context)
    events = join_rounds(events, context)
    _add_digests([event for event in events if event.info.parts])
    events = join_witnesses(events, context, published)
    _add_digests([event for event in events if event.info.parts and event.witnesses])
    return events


def _add_digests(events: Sequence[IncomingEvent]) -> None:
    for event in (event for event in events if event.fingerprint):
        info = event.info
        title = info.name if info.is_titled else info.source.sheet
        event.info = info.but(digest=event.games.digest(title, info.start, info.end, info.speed))


def _sort_other_files(items: list[IncomingFile], events: list[IncomingEvent], context: RunContext) -> list[Problem]:
    """Makes each file without an event noise, or held back, or else an error. Returns the notes on them."""
    problems = []
    for item in (item for item in items if item.role is None and item.is_noise):
        item.set_aside(Role.IGNORED, Message("post.no-chess"))
    for item in (item for item in items if item.role == Role.IGNORED):
        examine_ignored(item, events, in_archive=context.archive is not None)
    sort_unproved(items, context)
    for item in (item for item in items if item.role is None and not item.events):
        if row := held_file(item.path, context.facts):
            item.set_aside(Role.HELD, Message("post.held", reason=why_held(row)))
            problems.append(problem("held-back", item.path, what=item.path.name, reason=why_held(row)))
    for item in (item for item in items if item.role == Role.IGNORED and is_scan(item)):
        problems.append(problem("file-skipped.scan", item.path, severity=WARNING))
    if ignored := [item.path for item in items if item.role == Role.IGNORED]:
        folder = ignored[0].parent if len({path.parent for path in ignored}) == 1 else ""
        problems.append(problem("file-skipped", folder, skipped=list(dict.fromkeys(path.name for path in ignored))))
    return problems


def _mark_parts_of_others(items: Sequence[IncomingFile]) -> None:
    """Makes companions of the files that a reader has opened along with another."""
    by_path = {item.path: item for item in items}
    for item in items:
        if item.role is not None:
            continue
        for path in item.reading.used:
            if path in by_path:
                name = item.events[0].info.name if item.events else ""
                by_path[path].set_aside(Role.COMPANION, Message("post.part", file=item.path.name), name)
