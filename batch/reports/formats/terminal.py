"""Short tables and problem lists for the terminal."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from batch.model.problems import ERROR, Problem, count_of
from batch.model.results import RatedEvent
from batch.reports.documents.phrases import halves, norms_achieved, provisional, subtitle

_ROWS = 10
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


def event_line(rated: RatedEvent) -> str:
    facts = f"{count_of(len(rated.players), 'player')}, {rated.edition.name}"
    facts += f", {count_of(len(achieved), 'norm')}" if (achieved := norms_achieved(rated)) else ""
    return f"{rated.info.name}: {facts}" + (
        f", provisional (K assumed for {rated.assumed_k})" if rated.assumed_k else ""
    )


def event_table(rated: RatedEvent) -> str:
    rows = [("Rank", "Name", "Rating", "K", "Points", "Change", "New", "Perf.")]
    for player in rated.players.head(_ROWS)[
        [
            "rank",
            "name",
            "rating",
            "k",
            "k_assumed",
            "points",
            "change",
            "new_rating",
            "performance",
            "performance_bound",
        ]
    ].itertuples():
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
    more = [f"... and {len(rated.players) - _ROWS} more"] if len(rated.players) > _ROWS else []
    more += [f"Norm achieved: {norm}" for norm in norms_achieved(rated)[:_ROWS]]
    heading = filter(None, (rated.info.name, subtitle(rated), provisional(rated.assumed_k)))
    return "\n".join([*heading, "", *aligned(without_blank_columns(rows), left=[1]), *more])


def problem_lines(problems: Sequence[Problem], in_full: bool = False) -> Iterator[str]:
    """Every error. Unless `in_full`, the warnings and notes of one kind are summed up in their first."""
    counts = Counter(found.code for found in problems if found.severity != ERROR)
    seen: set[str] = set()
    last_hint = ""
    for found in problems:
        message = found.message
        if not in_full and found.severity != ERROR:
            if found.code in seen:
                continue
            seen.add(found.code)
            message = message if len(message) <= _LONGEST_MESSAGE else message[:_LONGEST_MESSAGE] + " ..."
            message += f" (and {counts[found.code] - 1} more of this kind)" if counts[found.code] > 1 else ""
        place = ", ".join(filter(None, (found.file, found.location)))
        yield f"{found.severity}: {place}{': ' if place else ''}{message} [{found.code}]"
        if found.hint != last_hint:
            yield f"  -> {found.hint}"
        last_hint = found.hint
