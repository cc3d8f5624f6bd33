"""What a comparison of an event with FIDE's list has found."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from batch.model.event import EventInfo
from batch.model.file_roles import Filed
from batch.model.messages import Message
from batch.model.problems import Problem, by_severity, has_error

PLAYER_FIELDS = ("id", "name", "born", "sex", "federation", "title", "rating")


class Difference(NamedTuple):
    """One fact of one player that the file and FIDE's list do not share. An unknown value is ""."""

    player: int  # the position among the entrants
    no: int
    name: str
    field: str
    in_file: str
    on_list: str
    why: Message
    problem: Problem | None  # None for a blank that the list fills, which is no fault
    is_settled: bool  # whether the list's value is right beyond doubt
    list_row: int = 0

    @property
    def blocks(self) -> bool:
        return self.problem is not None and has_error([self.problem])


class Newcomer(NamedTuple):
    """A player who must be registered, with what the file says of them."""

    no: int
    name: str
    born: str  # the whole date, or only the year
    sex: str
    federation: str


@dataclass
class EventCheck:
    """One event's verdict. `problems` are the event's own, and an error among them blocks the submission."""

    info: EventInfo
    list_name: str = ""
    differences: list[Difference] = field(default_factory=list)
    newcomers: list[Newcomer] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    about_list: list[Problem] = field(default_factory=list)  # what the list could not tell
    rests_on_guess: bool = False  # some changes are right only if the list is of the event's month, which is unsure
    trf: Path | None = None  # the corrected file, once it is written

    @property
    def faults(self) -> list[Difference]:
        return [difference for difference in self.differences if difference.problem]

    @property
    def changes(self) -> list[Difference]:
        return [difference for difference in self.differences if difference.is_settled]

    @property
    def is_blocked(self) -> bool:
        return has_error(self.problems) or any(fault.blocks for fault in self.faults)

    @property
    def stays_blocked(self) -> bool:
        """Whether it is blocked even with the changes."""
        return has_error(self.problems) or any(fault.blocks and not fault.is_settled for fault in self.faults)


@dataclass
class SubmissionCheck:
    """The verdicts on some events. `general` are the problems of unread files, and of writing."""

    events: list[EventCheck] = field(default_factory=list)
    general: list[Problem] = field(default_factory=list)
    files: list[Filed] = field(default_factory=list)
    written: list[Path] = field(default_factory=list)

    @property
    def problems(self) -> list[Problem]:
        problems = list(self.general)
        for event in self.events:
            problems += [*event.problems, *(fault.problem for fault in event.faults if fault.problem)]
            problems += event.about_list
        return by_severity(problems)

    @property
    def is_blocked(self) -> bool:
        return not self.events or has_error(self.problems)
