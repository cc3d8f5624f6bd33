"""SwissSys's wall chart: two rows a player, the first with colours and opponents, the second with running scores."""

import re

from batch.readers import values
from batch.readers.containers.grid import Grid
from batch.readers.languages.headings import Headings, round_of

_HEADING = re.compile(r"Name ?/ ?R(?:tng|ating)\b", re.IGNORECASE)
_PAIRING = re.compile(r"([WB]?) ?([0-9]{1,4})", re.IGNORECASE)
_SCORE = re.compile(r"([XFHBUZ]?) ?([0-9]{1,2}(?:[.,][05])?)", re.IGNORECASE)
_PLAYED = {1.0: "W", 0.5: "D", 0.0: "L"}
_UNPLAYED = {1.0: "B", 0.5: "H", 0.0: "U"}


def fold_wall_chart(grid: Grid, headings: Headings) -> Grid:
    """One row a player, with results such as W12b, and the rating and ID at its end."""
    if not any(_HEADING.match(cell) for row in grid.rows[:300] for cell in row[:2]):
        return grid
    flat, fields, last = Grid(grid.source, titles=grid.titles, captions=grid.captions), list[str](), -1
    for at, (row, number) in enumerate(zip(grid.rows, grid.numbers, strict=True)):
        if any(map(_HEADING.match, row[:2])):
            fields = ["name" if _HEADING.match(cell) else headings.field(cell) for cell in row]
            flat.add(number, [*("Name" if _HEADING.match(cell) else cell for cell in row), "Rating", "ID"])
        elif fields and row[0].rstrip(".").isdigit() and (below := grid.rows[at + 1 : at + 2]) and not below[0][0]:
            first, second = ((one + [""] * len(fields))[: len(fields)] for one in (row, below[0]))
            flat.add(number, _one_row(fields, first, second))
            last = at + 1
        elif at != last:
            flat.add(number, list(row))
    return flat


def _one_row(fields: list[str], first: list[str], second: list[str]) -> list[str]:
    cells, so_far = [], 0.0
    for field, upper, lower in zip(fields, first, second, strict=True):
        if round_of(field) and (score := _SCORE.fullmatch(lower)):
            total = values.number(score[2])
            cells.append(_result(upper, score[1].upper(), total - so_far) or f"{upper} / {lower}")
            so_far = total
        else:
            cells.append(upper or (lower if field == "points" else ""))
    facts = second[fields.index("name")].replace(",", " ").split()
    ids = [fact for fact in facts if re.fullmatch("[0-9]{5,}", fact)]
    return [*cells, *([fact for fact in facts if fact not in ids] or [""])[:1], *ids[:1]]


def _result(pairing: str, mark: str, points: float) -> str:
    """ "" if the running score has grown by what no round can give."""
    if points not in _PLAYED:
        return ""
    if not (met := _PAIRING.fullmatch(pairing)) or not int(met[2]):
        return _UNPLAYED[points]
    return (("X" if points == 1 else "F") if mark else _PLAYED[points]) + met[2] + met[1].lower()
