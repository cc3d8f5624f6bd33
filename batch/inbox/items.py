"""One file of the post, opened; and each event that was found in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from batch.inbox.files import Entry
from batch.inbox.sketch import Sketch, sketches
from batch.model.book import Book
from batch.model.event import EventInfo
from batch.model.messages import Message, Text
from batch.model.packed import Packed
from batch.model.post import Role
from batch.model.problems import ERROR, Problem, internal_error, problem
from batch.prepare import examine
from batch.prepare.desk import Desk
from batch.readers.events import Reading, read_events

# Pairing programs' own files, and archives that we cannot open.
_CLOSED = re.compile(r"\.(?:tu[nmtr]x?|swt|veg[ax]?|papi|sjson|s[0-9]{1,2}[a-z]|cbv|rar|7z|gz|tgz|tar)", re.IGNORECASE)
_MAY_BE_EVENT = re.compile(r"\.(?:trf\w*|pgn|csv|tsv|txt|xls\w?|ods|html?|php|md|dbf|sco|trn|zip|dat)", re.IGNORECASE)


@dataclass(eq=False)
class Found:
    """An event in the post. Its `info` and `problems` are what the sorting has added to the book's."""

    info: EventInfo
    packed: Packed[Book]
    at: int
    sketch: Sketch | None  # None where there is nothing to compare it with
    role: Role = Role.EVENT
    reason: Text = ""
    problems: list[Problem] = field(default_factory=list)
    of_event: str = ""  # the event that it is a copy or a page of
    question: Text = ""  # why the officer should rule on it
    whole: "Found | None" = None  # the event into which it has been joined
    _faults: list[Problem] | None = None

    @property
    def games(self) -> Sketch:
        assert self.sketch is not None
        return self.sketch

    def set_aside(self, role: Role, reason: Text, of_event: str = "") -> None:
        self.role, self.reason, self.of_event = role, reason, of_event

    def refuse(self, problems: Sequence[Problem]) -> None:
        self.role, self.problems = Role.ERROR, list(problems)
        self.reason = next(found.message for found in problems if found.severity == ERROR)

    def faults(self, desk: Desk) -> list[Problem]:
        """Its problems, if its games cannot be rated as they stand."""
        if self._faults is None:
            problems = examine(Parcel.of([self]).book(), desk).problems[0]
            self._faults = problems if any(found.severity == ERROR for found in problems) else []
        return self._faults


@dataclass(frozen=True)
class Parcel:
    """Events of one book, in a form that can travel between processes."""

    packed: Packed[Book]
    positions: list[int]
    infos: list[EventInfo]
    problems: list[list[Problem]]

    @classmethod
    def of(cls, events: Sequence[Found]) -> "Parcel":
        positions, infos = [one.at for one in events], [one.info for one in events]
        return cls(events[0].packed, positions, infos, [one.problems for one in events])

    def book(self) -> Book:
        book = self.packed.unpack().only(self.positions)
        problems = [[*read, *added] for read, added in zip(book.problems, self.problems, strict=True)]
        return replace(book, infos=list(self.infos), problems=problems)


@dataclass(eq=False)
class Item:
    """`role` is None while the file's events, or its faults, speak for it."""

    entry: Entry
    reading: Reading
    events: list[Found] = field(default_factory=list)
    role: Role | None = None
    reason: Text = ""
    of_event: str = ""

    @property
    def path(self) -> Path:
        return self.entry.path

    @property
    def is_noise(self) -> bool:
        """Whether nothing in the file or its name says that an event was meant."""
        codes = {found.message.code for found in self.reading.problems}
        is_foreign = codes <= {"unknown-format.binary", "no-games.empty", "unknown-format.zip-file"}
        is_noise = self.reading.is_noise or (is_foreign and not _MAY_BE_EVENT.fullmatch(self.path.suffix))
        is_noise = is_noise or codes == {"unknown-format.pdf-file"}
        return is_noise and not self.entry.is_named and not self.events

    def set_aside(self, role: Role, reason: Text, of_event: str = "") -> None:
        self.role, self.reason, self.of_event = role, reason, of_event


def open_item(entry: Entry, desk: Desk, among_others: bool, squeeze: bool) -> Item:
    """`squeeze` keeps its events compressed."""
    path = entry.path
    if entry.is_noise:
        return Item(entry, Reading(), role=Role.IGNORED, reason=Message("post.kind", kind=path.suffix or path.name))
    if entry.fault or (_CLOSED.fullmatch(path.suffix) and not entry.is_named):
        return Item(entry, Reading(problems=list(entry.fault) or [problem("misplaced-file.unreadable", path)]))
    try:
        reading = read_events(path, desk.reading)
        if not reading.books:
            return Item(entry, reading)
        book, is_compared = reading.book, among_others or len(reading.books) > 1 or bool(reading.tables)
        drawn: Sequence[Sketch | None] = sketches(book) if is_compared else [None] * len(book.infos)
    except Exception as fault:  # our own fault with one file must name it, and must not lose the others
        return Item(entry, Reading(problems=[internal_error(fault, path)]))
    packed = Packed(book, squeeze)
    events = [Found(info, packed, at, drawn[at]) for at, info in enumerate(book.infos)]
    return Item(entry, replace(reading, books=[]), events)
