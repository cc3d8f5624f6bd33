"""Short phrases that several reports use, in the same words."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from batch.model.event import EventInfo
from batch.model.problems import Problem
from batch.model.version import __version__
from batch.reports.words import day_text, figure, say, term

PROGRAM = f"ratingdesk {__version__}"


def program_line() -> tuple[str, str]:
    """The labelled line that says what made a report."""
    return say("report.program"), PROGRAM


def halves(points: float) -> str:
    """Points as chess players write them: 6½ for 6.5."""
    if abs(points) == 0.5:
        return "½" if points > 0 else "-½"
    return figure(f"{points:g}").replace(figure(".5"), "½")


def dates(info: EventInfo) -> str:
    """The event's day, or its first and last."""
    if info.start is None:
        return say("report.date-unknown")
    if info.end in (None, info.start):
        return day_text(info.start)
    return say("report.span", start=info.start, end=info.end)


def subtitle(info: EventInfo) -> str:
    """The line below an event's name: its dates, its speed under FIDE's rules, and the rules."""
    parts = [say("report.assumed", what=dates(info)) if info.date_source.is_assumed else dates(info)]
    if info.edition.is_fide:
        parts.append(term(info.speed))
    parts.append(term(info.edition.title))
    return " · ".join(parts)


def provisional(assumed_k: int) -> str:
    """The warning that K is assumed for that many players; "" for none."""
    return say("report.provisional", players=assumed_k) if assumed_k else ""


def performance(player: Any) -> str:
    """The performance in a row of `players`, after "at least" or "at most" if it is only a bound."""
    return f"{term(player.performance_bound)} {player.performance:g}".strip()


def file_name(info: EventInfo) -> str:
    return Path(info.source.file).name


def without_folders(problems: Iterable[Problem]) -> list[Problem]:
    """The problems with bare file names, since a report should not show the officer's folders."""
    return [replace(problem, file=Path(problem.file).name) for problem in problems]
