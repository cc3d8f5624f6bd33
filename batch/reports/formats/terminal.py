"""Short tables and problem lists for the terminal."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import pandas as pd

from batch.model.problems import ERROR, Problem
from batch.model.results import Outline
from batch.reports.documents.phrases import halves, provisional, subtitle
from batch.reports.words import cure, say, words

_LONGEST_MESSAGE = 300
_BOUNDS = {"at least": ">=", "at most": "<=", "": ""}


def shown(value: float, pattern: str = "{:g}") -> str:
    return "" if math.isnan(value) else pattern.format(value + 0.0)


def aligned(rows: Sequence[Sequence[str]], left: Iterable[int] = ()) -> list[str]:
    """Columns padded to line up; numbers to the right, the columns in `left` to the left."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    on_left = set(left)
    return [
        "  ".join(
            cell.ljust(width) if place in on_left else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    ]


def without_blank_columns(rows: Sequence[Sequence[str]]) -> list[tuple[str, ...]]:
    """The first row is the header."""
    return list(zip(*(column for column in zip(*rows, strict=True) if any(column[1:])), strict=True))


def event_line(event: Outline) -> str:
    parts = [say("terminal.event", name=event.info.name, players=event.players, rules=event.info.edition.name)]
    parts += [say("terminal.norms", norms=len(event.norms_achieved))] * bool(event.norms_achieved)
    parts += [say("terminal.provisional", count=event.assumed_k)] * bool(event.assumed_k)
    return ", ".join(parts)


def event_text(event: Outline, leaders: pd.DataFrame) -> str:
    rows = [
        (
            say("terminal.rank"),
            say("terminal.name"),
            say("terminal.rating"),
            "K",
            say("terminal.points"),
            say("terminal.change"),
            say("terminal.new"),
            say("terminal.perf"),
        )
    ]
    for player in leaders.itertuples():
        rows.append(
            (
                shown(player.rank),
                player.name[:30],
                shown(player.rating),
                shown(player.k, "{:.3g}") + ("?" if player.k_assumed else ""),
                halves(player.points),
                shown(player.change, "{:+.2f}"),
                shown(player.new_rating),
                _BOUNDS[player.performance_bound] + shown(player.performance),
            )
        )
    more = [say("terminal.more", players=event.players - len(leaders))] if event.players > len(leaders) else []
    more += [say("terminal.norm-achieved", norm=norm) for norm in event.norms_achieved[: len(leaders)]]
    heading = filter(None, (event.info.name, subtitle(event.info), provisional(event.assumed_k)))
    return "\n".join([*heading, "", *aligned(without_blank_columns(rows), left=[1]), *more])


def problem_lines(problems: Sequence[Problem], in_full: bool = False) -> Iterator[tuple[str, str]]:
    """Each line with its severity, which a cure has not. Every error is shown.

    Unless `in_full`, the warnings and notes of one kind are summed up in their first.
    """
    counts = Counter(found.code for found in problems if found.severity != ERROR)
    seen: set[str] = set()
    last_hint = ""
    for found in problems:
        if not in_full and found.severity != ERROR and found.code in seen:
            continue
        message, hint = words(found.message), cure(found)
        if not in_full and found.severity != ERROR:
            seen.add(found.code)
            message = message if len(message) <= _LONGEST_MESSAGE else message[:_LONGEST_MESSAGE] + " ..."
            message += say("terminal.more-kind", count=counts[found.code] - 1) if counts[found.code] > 1 else ""
        place = ", ".join(filter(None, (found.file, words(found.location))))
        yield found.severity, f": {place}{': ' if place else ''}{message} [{found.code}]"
        if hint != last_hint:
            yield "", f"  -> {hint}"
        last_hint = hint
