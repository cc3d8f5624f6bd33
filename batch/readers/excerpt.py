"""The rows of a file around a fault, as the file has them."""

from bisect import bisect_left
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from batch.model.event import ROWS_PER_PART, ROWS_PER_TABLE, column_letters
from batch.model.problems import Problem, Refusal
from batch.readers.containers.content import unpack
from batch.readers.containers.file_bytes import read_bytes
from batch.readers.containers.grid import Grid
from batch.readers.languages.headings import Headings
from batch.readers.read_options import MEGABYTE, ReadOptions

_AROUND = 2
_ROWS_IN_A_PART = {"page": ROWS_PER_TABLE, "pdf": ROWS_PER_PART, "boards": ROWS_PER_PART}  # by style
_LARGEST = 20 * MEGABYTE  # past that, the page would wait for it
_MOST_COLUMNS, _LONGEST_LINE, _CELL_OF_A_LINE = 60, 400, 8


class Excerpt(NamedTuple):
    letters: list[str]  # none for lines of text
    rows: list[tuple[int, list[str], int | None]]  # the number, the cells, and the marked one: from 1, or 0 for all


class Sheets:
    """One file, unpacked once for all its faults."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        try:
            data = read_bytes(path, _LARGEST)
            self._content = unpack(data, str(path), options) if len(data) < _LARGEST else None
            self._grids = self._content.grids(Headings()) if self._content else []
        except Refusal:
            self._content, self._grids = None, []

    def around(self, fault: Problem, also: Collection[int] = ()) -> Excerpt | None:
        """The rows around the problem's, with the table's headings and the rows `also`. None if it has no row."""
        sheet, style, row = fault.within
        if not (row and self._content):
            return None
        if style == "lines":
            return _of_lines(self._content.text.splitlines(), row, fault.column, also)
        grid = next((grid for grid in self._grids if grid.source.sheet == sheet), None)
        if grid is None or bisect_left(grid.numbers, row) == len(grid.numbers):
            return None
        return _of_grid(grid, style, row, fault.column, also)


def _of_grid(grid: Grid, style: str, row: int, column: int, also: Collection[int]) -> Excerpt:
    faulty = bisect_left(grid.numbers, row)
    first = bisect_left(grid.numbers, row - row % ROWS_PER_TABLE) if style == "page" else 0
    # The header is the table's first row that is nearly as wide as the faulty one.
    header = next(
        index for index in range(first, faulty + 1) if 4 * len(grid.rows[index]) >= 3 * len(grid.rows[faulty])
    )
    indexes = {header, *range(max(faulty - _AROUND, header), faulty + _AROUND + 1)}
    indexes |= {bisect_left(grid.numbers, number) for number in also}
    shown = [(grid.numbers[index], grid.rows[index]) for index in sorted(indexes) if index < len(grid.rows)]
    width = max(min(max(len(cells) for _, cells in shown), _MOST_COLUMNS), column)
    rows = []
    for number, cells in shown:
        label = number % _ROWS_IN_A_PART[style] if style in _ROWS_IN_A_PART else number
        rows.append((label, (cells + [""] * width)[:width], column if number == row else None))
    return Excerpt([column_letters(place) if style == "cells" else str(place) for place in range(1, width + 1)], rows)


def _of_lines(lines: list[str], row: int, column: int, also: Collection[int]) -> Excerpt:
    rows: list[tuple[int, list[str], int | None]] = []
    for number in sorted({*range(row - _AROUND, row + _AROUND + 1), *also} & set(range(1, len(lines) + 1))):
        line, end = lines[number - 1][:_LONGEST_LINE], column - 1 + _CELL_OF_A_LINE
        if number == row and column:
            rows.append((number, [line[: column - 1], line[column - 1 : end].ljust(_CELL_OF_A_LINE), line[end:]], 2))
        else:
            rows.append((number, [line], 0 if number == row else None))
    return Excerpt([], rows)
