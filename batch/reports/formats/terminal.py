"""Short tables and problem lists for the terminal."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from operator import call

import pandas as pd

from batch.model.problems import ERROR, Problem
from batch.model.results import Outline
from batch.reports.documents.phrases import halves, provisional, subtitle
from batch.reports.words import cure, labelled, say, words

LEADERS = 10
OF_LEADERS = [
    "rank", "name", "rating", "k", "k_assumed", "points", "change", "new_rating", "performance", "performance_bound",
]  # fmt: skip
_LONGEST_MESSAGE = 300
_BOUNDS = {"at least": ">=", "at most": "<=", "": ""}


def shown(value: float, pattern: str = "{:g}") -> str:
    return "" if math.isnan(value) else pattern.format(value + 0.0)


def aligned(rows: Sequence[Sequence[str]], left: Collection[int] = ()) -> list[str]:
    """Columns padded to line up; numbers to the right, the columns in `left` to the left."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    pads = [str.ljust if place in left else str.rjust for place in range(len(widths))]
    return ["  ".join(map(call, pads, row, widths)).rstrip() for row in rows]


def filled_table(columns: Mapping[str, Iterable[str]], left: Collection[str] = ()) -> list[str]:
    """By heading. A blank column is left out."""
    filled = {heading: cells for heading, values in columns.items() if any(cells := list(values))}
    rows = [list(filled), *zip(*filled.values(), strict=True)]
    return aligned(rows, [place for place, heading in enumerate(filled) if heading in left]) if filled else []


def event_line(event: Outline) -> str:
    parts = [say("terminal.event", name=event.info.name, players=event.players, rules=event.info.edition.name)]
    parts += [say("terminal.norms", norms=len(event.norms_achieved))] * bool(event.norms_achieved)
    parts += [say("terminal.provisional", count=event.assumed_k)] * bool(event.assumed_k)
    return ", ".join(parts)


def event_text(event: Outline, leaders: pd.DataFrame) -> str:
    columns = labelled(
        "terminal",
        rank=map(shown, leaders["rank"]),
        name=(name[:30] for name in leaders["name"]),
        rating=map(shown, leaders["rating"]),
        k=(shown(one.k, "{:.3g}") + "?" * one.k_assumed for one in leaders.itertuples()),
        points=map(halves, leaders["points"]),
        change=(shown(change, "{:+.2f}") for change in leaders["change"]),
        new=map(shown, leaders["new_rating"]),
        performance=(_BOUNDS[one.performance_bound] + shown(one.performance) for one in leaders.itertuples()),
    )
    more = [say("terminal.more", players=event.players - len(leaders))] if event.players > len(leaders) else []
    more += [say("terminal.norm-achieved", norm=norm) for norm in event.norms_achieved[: len(leaders)]]
    heading = filter(None, (event.info.name, subtitle(event.info), provisional(event.assumed_k)))
    return "\n".join([*heading, "", *filled_table(columns, [say("terminal.name")]), *more])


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
