"""Short tables and problem lists for the terminal."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from operator import call
from pathlib import PurePath

import pandas as pd

from batch.model.problems import ERROR, Problem
from batch.model.results import Outline
from batch.reports.documents.phrases import halves, provisional, subtitle
from batch.reports.words import cure, figure, labelled, say, words

LEADERS = 10
OF_LEADERS = [
    "rank", "name", "rating", "k", "k_assumed", "points", "change", "new_rating", "performance", "performance_bound",
]  # fmt: skip
_LONGEST_MESSAGE = 300
_MOST_ERRORS = 10
_BOUNDS = {"at least": ">=", "at most": "<=", "": ""}


def shown(value: float, pattern: str = "{:g}") -> str:
    return "" if math.isnan(value) else figure(pattern.format(value + 0.0))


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


def shortened(text: str, longest: int = _LONGEST_MESSAGE) -> str:
    return text if len(text) <= longest else text[:longest] + " ..."


def grouped(problems: Sequence[Problem]) -> list[list[Problem]]:
    """Warnings and notes by their code. So too errors, once they are many; by file as well, if those are few."""
    errors = [found for found in problems if found.severity == ERROR]
    in_files = len({(found.code, found.file) for found in errors}) <= _MOST_ERRORS
    groups: dict[tuple[object, ...], list[Problem]] = {}
    for at, found in enumerate(problems):
        apart = found.severity == ERROR and (at if len(errors) <= _MOST_ERRORS else in_files and found.file)
        groups.setdefault((found.severity, found.code, apart), []).append(found)
    return list(groups.values())


def more_of_kind(first: Problem, others: Sequence[Problem]) -> str:
    """Every file with an error is named."""
    files = [file for file in dict.fromkeys(found.file for found in others) if file != first.file]
    if files and first.severity == ERROR:
        names = [PurePath(file).name for file in files]
        return say("terminal.more-files", count=len(others), files=names if len(set(names)) == len(names) else files)
    return say("terminal.more-kind", count=len(others)) if others else ""


def problem_lines(problems: Sequence[Problem], in_full: bool = False) -> Iterator[tuple[str, str]]:
    """Each line with its severity, which a cure has not. Unless `in_full`, those of one kind are summed up."""
    last_hint = ""
    for found, *others in ([one] for one in problems) if in_full else grouped(problems):
        message, hint = words(found.message), cure(found)
        if not in_full:
            message = (message if found.severity == ERROR else shortened(message)) + more_of_kind(found, others)
        place = ", ".join(filter(None, (found.file, words(found.location))))
        yield found.severity, f": {place}{': ' if place else ''}{message} [{found.code}]"
        if hint != last_hint:
            yield "", f"  -> {hint}"
        last_hint = hint
