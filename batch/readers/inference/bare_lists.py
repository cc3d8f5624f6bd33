"""A rating list without a header. Only a column that can be nothing else is read."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from batch.readers import values
from batch.readers.containers.grid import Grid
from batch.readers.inference import cell_kinds as kinds
from batch.readers.inference.block import cell_at
from batch.readers.inference.cell_kinds import Cells
from batch.readers.languages.headings import Headings, national_lists
from batch.readers.tables.finding import find_tables
from batch.readers.tables.table import Table

_WITHIN_ROWS, _WITHIN_COLUMNS = 1_000, 20


def list_by_content(grid: Grid, headings: Headings) -> Table | None:
    """The grid as such a list; None unless just one column can be its names, and one its ratings."""
    for layout in national_lists():
        if layout.bare and any(re.fullmatch(layout.bare_row, "|".join(row)) for row in grid.rows[:100]):
            return _under(layout.bare, grid, 0, headings)
    if not grid.rows:
        return None
    width = Counter(map(len, grid.rows[:100])).most_common(1)[0][0]
    first = next((index for index, row in enumerate(grid.rows) if re.search("[0-9]", "".join(row[1:]))), 0)
    if first and len(grid.rows[first - 1]) >= width:
        return None  # a header that we do not know
    body = grid.rows[first : first + _WITHIN_ROWS]
    columns = [[cell_at(row, place).removesuffix(".0") for row in body] for place in range(min(width, _WITHIN_COLUMNS))]
    header = [""] * len(columns)
    for heading, holds in _KINDS.items():
        fitting = [place for place, cells in enumerate(columns) if not header[place] and holds(cells)]
        if heading == "ID":  # a short number is an ID only in the first column
            fitting = [place for place in fitting if place == 0 or min(map(len, filter(None, columns[place]))) > 4]
        if len(fitting) == 1:
            header[fitting[0]] = heading
    return _under(header, grid, first, headings) if {"Name", "Rating"} <= set(header) else None


def _all(fits: Callable[[str], object]) -> Callable[[Cells], bool]:
    return lambda cells: kinds.share(cells, fits) == 1


def _holds_ratings(cells: Cells) -> bool:
    """Whether the cells are numbers that can be neither IDs nor years of birth."""
    is_plain = kinds.share(cells, lambda text: re.fullmatch(r"0|[5-9]\d\d|[1-3]\d{3}", text)) == 1
    return is_plain and not kinds.may_be_years([cell for cell in cells if len(cell) == 4])


def _holds_ids(cells: Cells) -> bool:
    """Whether every player has a number of their own, which is not just a count of the rows."""
    ids = [cell for cell in cells if cell]
    is_count = ids == [str(number) for number in range(1, len(cells) + 1)]
    is_plain = kinds.share(ids, lambda text: re.fullmatch("[A-Z]{0,3}[0-9]{1,10}[A-Z]?", text)) == 1
    return is_plain and len(set(ids)) == len(ids) and not is_count


_KINDS: dict[str, Callable[[Cells], bool]] = {
    "Name": lambda cells: kinds.holds_names(cells) and not _holds_ids(cells),
    "Rating": _holds_ratings,
    "FED": _all(kinds.is_federation),
    "Born": _all(lambda text: text.isdecimal() and int(text[:9]) in values.BIRTH_YEARS),
    "K": _all(lambda text: text in ("10", "20", "40")),
    "Title": _all(lambda text: text in values.TITLES),
    "ID": _holds_ids,
}


def _under(header: list[str], grid: Grid, first: int, headings: Headings) -> Table | None:
    """The grid's table, with that header put above the row with the index `first`."""
    rows = [*grid.rows[:first], header, *grid.rows[first:]]
    numbers = [*grid.numbers[:first], grid.numbers[first] - 1, *grid.numbers[first:]]
    tables = find_tables(replace(grid, rows=rows, numbers=numbers), headings)
    tables = [table for table in tables if table.header_row >= numbers[first]]
    if len(tables) != 1:
        return None
    tables[0].report("no-header.headings-missing", 0, read=", ".join(filter(None, header)))
    return tables[0]
