"""A grid whose cells are separated only by spaces, as a paste into an e-mail leaves it."""

import re

from batch.model.event import Source
from batch.model.problems import Refusal
from batch.readers import values
from batch.readers.containers.grid import Grid, clean
from batch.readers.languages.headings import Headings, is_header, round_of
from batch.readers.values.notation import is_diagonal

_MOST_LINES = 5_000
_RESULT = re.compile(r"[-+=01½]|0?[.,]5|1/2")
# What a cell must look like, in the columns that a row may leave out.
_OPTIONAL = {
    **dict.fromkeys(("rating", "fide_rating", "national_rating"), "0|[0-9]{3,4}"),
    "title": "|".join(values.TITLES),
    "federation": "[A-Z]{3}",
}


def spaced_grid(lines: list[str], file: str, headings: Headings) -> Grid | None:
    """The lines as a crosstable; None for any other text. Raises Refusal for a row whose cells cannot be told."""
    if len(lines) > _MOST_LINES:
        return None
    rows = [clean(line[:5_000]).split() for line in lines]
    head = next((index for index, row in enumerate(rows) if _is_head(headings.fields(row[:300]))), None)
    if head is None:
        return None
    grid = Grid(Source(file, style="lines"))
    fields = headings.fields(rows[head])
    for index, row in enumerate(rows):
        if index == head:
            grid.add(index + 1, row)
        elif index > head and sum(not _is_word(cell) for cell in row) > 2:
            place = sum(len(above) > 1 for above in grid.rows)
            cells = _under(fields, row, place)
            if cells is None:
                raise Refusal(grid.source.problem("unknown-layout.spaced", index + 1))
            grid.add(index + 1, cells)
        else:
            grid.add(index + 1, [" ".join(row)])
    return grid


def _is_head(fields: list[str]) -> bool:
    return is_header(fields) and "name" in fields and "round 1" in fields


def _is_word(cell: str) -> bool:
    return cell[0].isalpha() and not is_diagonal(cell) and not re.search("[0-9]", cell)


def _under(fields: list[str], row: list[str], place: int) -> list[str] | None:
    """The row's words under the header's fields. `place` counts the players, for a diagonal that is left blank."""
    cells, words = [], list(row)
    for index, field in enumerate(fields):
        taken, lacking = 1, len(fields) - index - len(words)
        if field == "name":
            stop = "[A-Z]{3}" if fields[index + 1 : index + 2] == ["federation"] else ""
            ends = (end for end, word in enumerate(words) if end and (not _is_word(word) or re.fullmatch(stop, word)))
            taken = next(ends, len(words))
        elif field in _OPTIONAL and words:
            is_result = words[0] == "0" and lacking > 0 and "name" in fields[:index]
            if is_result or not re.fullmatch(_OPTIONAL[field], words[0]):
                taken = 0
        elif round_of(field) == place and lacking == 1 and all(map(_RESULT.fullmatch, words[:1])):
            taken = 0
        if len(words) < taken:
            return None
        cells.append(" ".join(words[:taken]))
        del words[:taken]
    return None if words else cells
