"""Faults and assumptions as values, each with a stable code and a place."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from batch.model.messages import Message, Text
from batch.model.proposals import Proposal

ERROR, WARNING, NOTE = "error", "warning", "note"
SEVERITIES = (ERROR, WARNING, NOTE)
GAMES_A_ROUND = "games-a-round"  # an error that the column of that name settles


@dataclass(frozen=True)
class Problem:
    """An error, warning or note with its place.

    The message's code is the problem's, or that with a variant, such as "truncated.grid".
    """

    severity: str
    message: Message
    file: str = ""
    location: Text = ""
    row: int = field(default=0, compare=False)
    column: int = field(default=0, compare=False)
    # The sheet, the style and the row in `file` itself. `row` differs where an event is joined from several files.
    within: tuple[str, str, int] = field(default=("", "", 0), compare=False)
    proposals: tuple[Proposal, ...] = field(default=(), compare=False)  # the reading of one table that it is about

    @property
    def code(self) -> str:
        """The stable code, without the message's variant."""
        return self.message.code.partition(".")[0]

    @property
    def is_assumption(self) -> bool:
        """Whether it reports an assumption. Those are shown on a report's summary."""
        return self.code in assumption_codes()


class Refusal(Exception):
    """A fault after which nothing more can be done with a file."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems


class Slip(NamedTuple):
    """A mistake in what the officer has just entered."""

    problem: Problem
    field: str = ""  # the key of the field at fault, if one is
    change: int | None = None  # the position of its row among an act's changes


class SlipRefusal(Refusal):
    """A refusal of what was entered, which tells where each mistake is."""

    def __init__(self, *slips: Slip) -> None:
        super().__init__(*(slip.problem for slip in slips))
        self.slips = slips


@cache
def _table() -> dict[str, list[str]]:
    return tomllib.loads(files(__package__).joinpath("problems.toml").read_text(encoding="utf-8"))


@cache
def catalogue() -> dict[str, str]:
    """Every code's usual severity. A released code never changes."""
    return {code: severity for severity in SEVERITIES for code in _table()[severity]}


def assumption_codes() -> list[str]:
    return _table()["assumptions"]


def for_arbiter() -> list[str]:
    """Returns the codes of the problems that go into the letter to the arbiter."""
    return _table()["for_arbiter"]


def needs_approval(code: str) -> bool:
    """Whether the officer can settle the problem with that message code by an approval in the facts workbook."""
    approvable = _table()["for_approval"]
    return code in approvable or code.partition(".")[0] in approvable


def offers_start_rating(fault: Problem) -> bool:
    """Whether a start rating would settle the problem."""
    return fault.message.code in _table()["for_start_rating"]


def why_asked(problems: Iterable[Problem]) -> Text:
    """Returns the message of an event's first problem that an approval or another answer would settle, or ""."""
    for candidate in problems:
        if candidate.code == GAMES_A_ROUND or needs_approval(candidate.message.code):
            return candidate.message
    return ""


def proposed_readings(problems: Iterable[Problem]) -> list[tuple[Proposal, ...]]:
    """Returns the problems' proposals, those of one table together. Each shape comes once, with its first table."""
    shapes: set[str] = set()
    tables = []
    for fault in problems:
        if new := tuple(proposal for proposal in fault.proposals if proposal.shape not in shapes):
            shapes.update(proposal.shape for proposal in new)
            tables.append(new)
    return tables


def problem(code: str, file: object = "", location: Text = "", /, *, severity: str = "", **params: Any) -> Problem:
    """Returns a problem with the usual severity of its code. `params` fill in its message."""
    return Problem(severity or catalogue()[code.partition(".")[0]], Message(code, **params), str(file), location)


def has_error(problems: Iterable[Problem]) -> bool:
    return any(problem.severity == ERROR for problem in problems)


def by_severity(problems: Iterable[Problem]) -> list[Problem]:
    """Returns the problems without repeats: errors first, and otherwise in the order found."""
    return sorted(dict.fromkeys(problems), key=lambda problem: SEVERITIES.index(problem.severity))


def refuse_errors(problems: list[Problem]) -> None:
    """Raises Refusal with all the problems, if any is an error."""
    if has_error(problems):
        raise Refusal(*by_severity(problems))


def internal_error(fault: Exception, file: object) -> Problem:
    """Returns the problem that reports a bug of ours, met while working on that file."""
    return problem("internal-error", file, kind=type(fault).__name__, cause=str(fault)[:200])
