"""One file of the inbox, opened; and each event that was found in it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import groupby
from pathlib import Path

from batch.facts.event_answers import why_held
from batch.facts.workbook_layout import Row
from batch.inbox.file_search import Entry
from batch.inbox.fingerprint import Fingerprint
from batch.ledger.stored_events import Version
from batch.model.event import EventInfo
from batch.model.events import Events
from batch.model.file_roles import Role
from batch.model.messages import Message, Text
from batch.model.problems import ERROR, Problem
from batch.prepare import examine
from batch.prepare.context import RunContext
from batch.readers.file_events import Reading

_MAY_BE_EVENT = re.compile(
    r"\.(?:trf\w*|pgn|csv|tsv|txt|xls\w?|ods|html?|php|md|dbf|sco|trn|zip|dat|sjson)", re.IGNORECASE
)
_OF_A_PAGE = ("", ".htm", ".html", ".php", ".txt", ".download")  # frames and scripts, as browsers save them


class Relation(Enum):
    """How a file stands to the event of the ledger that it holds."""

    UNPUBLISHED = auto()  # only a decision is bound to that event, so the file speaks for it
    SAME = auto()
    EARLIER = auto()
    LATER = auto()  # it only adds games
    DIFFERENT = auto()


@dataclass(frozen=True)
class Match:
    """The event of the ledger that a file holds, and how the file stands to it."""

    relation: Relation
    known: EventInfo  # of the ledger's newest version
    rival: str = ""  # how the facts workbook names that version
    differences: Sequence[Text] = ()
    replaces: Mapping[int, set[int]] = field(default_factory=dict)  # by version, the lists whose games it has too
    first_day: int = 0  # of the games that it adds


@dataclass(eq=False)
class IncomingEvent:
    """An event in the inbox. Its `info` and `problems` are what the sorting has added to those that were read."""

    info: EventInfo
    file_events: Events  # all those of its file, as they were read
    position: int  # its own among them
    fingerprint: Fingerprint | None  # None where there is nothing to compare it with
    role: Role = Role.EVENT
    reason: Text = ""
    problems: list[Problem] = field(default_factory=list)
    of_event: str = ""  # the event that it is a copy or a page of
    question: Text = ""  # why the officer should rule on it
    whole: "IncomingEvent | None" = None  # the event into which it has been joined
    witnesses: list["IncomingEvent"] = field(default_factory=list)  # the other files of its folder that show it
    copy_of: "IncomingEvent | None" = None  # whose number it shares
    rivals: set[str] = field(default_factory=set)  # the digests of the versions that differ from it
    held_by: Row | None = None
    match: Match | None = None
    _faults: list[Problem] | None = None

    @property
    def is_published(self) -> bool:
        """Whether the ledger has all its games, so that they are rated from there."""
        return self.match is not None and self.match.relation in (Relation.SAME, Relation.EARLIER)

    def as_read(self) -> Events:
        """This event alone, without what the sorting has added. Changing it leaves this one as it is."""
        return self.file_events.only([self.position])

    def as_events(self) -> Events:
        """This event alone, with its `info` and all its problems. Changing it leaves this one as it is."""
        return selections_of([self])[0]

    def renumber(self, number: int) -> None:
        """Gives it another number. Other decisions may apply to it now, so its faults are looked for anew."""
        self.info, self._faults = self.info.but(number=number), None

    def grow(self, whole: Events, fingerprint: Fingerprint) -> None:
        """Makes it that one event, which has its games and more."""
        self.file_events, self.position, self.info = whole, 0, whole.infos[0]
        self.fingerprint, self._faults = fingerprint, None

    def hold(self, row: Row) -> None:
        """Holds it back, as that row of the facts workbook says."""
        self.set_aside(Role.HELD, Message("post.held", reason=why_held(row)))
        self.held_by = row
        self.problems = [self.info.source.problem("held-back", what=self.info.name, reason=why_held(row))]

    @property
    def games(self) -> Fingerprint:
        """Its fingerprint, where it is known to have one."""
        assert self.fingerprint is not None
        return self.fingerprint

    def set_aside(self, role: Role, reason: Text, of_event: str = "") -> None:
        self.role, self.reason, self.of_event = role, reason, of_event

    def refuse(self, problems: Sequence[Problem]) -> None:
        """Makes it an error, for the first error among those problems."""
        self.role, self.problems = Role.ERROR, list(problems)
        self.reason = next(problem.message for problem in problems if problem.severity == ERROR)

    def faults(self, context: RunContext) -> list[Problem]:
        """Its problems, if its games cannot be rated as they stand."""
        if self._faults is None:
            problems = examine(self.as_events(), context).problems[0]
            self._faults = problems if any(problem.severity == ERROR for problem in problems) else []
        return self._faults


def selections_of(incoming: Iterable[IncomingEvent]) -> list[Events]:
    """The events with what the sorting has added, in their order; neighbours from one file are together."""
    selections = []
    for _, group in groupby(incoming, lambda event: id(event.file_events)):
        of_file = list(group)
        events = of_file[0].file_events.only([event.position for event in of_file])
        events.infos = [event.info for event in of_file]
        for problems, event in zip(events.problems, of_file, strict=True):
            problems += event.problems
        selections.append(events)
    return selections


@dataclass(eq=False)
class IncomingFile:
    """A file with what it holds. `role` is None while the file's events, or its faults, speak for it."""

    entry: Entry
    reading: Reading
    events: list[IncomingEvent] = field(default_factory=list)
    role: Role | None = None
    reason: Text = ""
    of_event: str = ""
    published: Version | None = None  # what it holds, if it is unchanged since publishing, and was not opened

    @property
    def path(self) -> Path:
        return self.entry.path

    @property
    def is_noise(self) -> bool:
        """Whether nothing in the file or its name says that an event was meant."""
        codes = {problem.message.code for problem in self.reading.problems}
        is_foreign = codes <= {"unknown-format.binary", "no-games.empty", "unknown-format.zip-file"}
        is_noise = self.reading.is_noise or (is_foreign and not _MAY_BE_EVENT.fullmatch(self.path.suffix))
        is_frame = self.entry.is_page_part and self.path.suffix.lower() in _OF_A_PAGE
        is_noise = is_noise or is_frame
        return is_noise and not self.entry.is_named and not self.events

    def set_aside(self, role: Role, reason: Text, of_event: str = "") -> None:
        self.role, self.reason, self.of_event = role, reason, of_event
