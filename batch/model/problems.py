"""Faults and assumptions as values, each with a stable code, a place and a cure."""

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

ERROR, WARNING, NOTE = "error", "warning", "note"
SEVERITIES = (ERROR, WARNING, NOTE)


@dataclass(frozen=True)
class Kind:
    """What all problems with one code share. An assumption is shown on a report's summary."""

    severity: str
    meaning: str
    cure: str
    assumption: bool = False


@dataclass(frozen=True)
class Problem:
    severity: str
    code: str
    file: str
    location: str
    message: str
    hint: str


class Refusal(Exception):
    """A fault after which nothing more can be done with a file."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(f"{found.file}: {found.message} {found.hint}" for found in self.problems)


@cache
def catalogue() -> dict[str, Kind]:
    """Every code in `codes/`. A released code never changes."""
    kinds: dict[str, Kind] = {}
    for file in sorted(files("batch").joinpath("codes").iterdir(), key=lambda file: file.name):
        kinds |= {code: Kind(**entry) for code, entry in tomllib.loads(file.read_text(encoding="utf-8")).items()}
    return kinds


def problem(
    code: str, message: str, file: str = "", location: str = "", *, hint: str = "", severity: str = ""
) -> Problem:
    """A problem with its code's usual severity and cure, unless others are given."""
    kind = catalogue()[code]
    return Problem(severity or kind.severity, code, file, location, message, hint or kind.cure)


def has_error(problems: Iterable[Problem]) -> bool:
    return any(found.severity == ERROR for found in problems)


def by_severity(problems: Iterable[Problem]) -> list[Problem]:
    """Errors first; otherwise in the order found, without repeats."""
    return sorted(dict.fromkeys(problems), key=lambda found: SEVERITIES.index(found.severity))


def internal_error(fault: Exception, file: str) -> Problem:
    return problem("internal-error", f"{type(fault).__name__}: {str(fault)[:200]}", file)


def count_of(number: float, noun: str) -> str:
    return f"{number:.0f} {noun}" if number == 1 else f"{number:.0f} {noun}s"


def some_of(items: Sequence[str], most: int = 8) -> str:
    """The first few items, for a message that must stay readable."""
    shown = "; ".join(items[:most])
    return shown if len(items) <= most else f"{shown}; and {len(items) - most} more"
