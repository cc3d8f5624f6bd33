"""The columns of a table in a PDF, from the places of its phrases alone."""

import re
from bisect import bisect
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import pairwise

from batch.readers.containers.pdf_pages import Phrase
from batch.readers.containers.pdf_wrapping import FEWEST_CELLS, PdfRow
from batch.readers.read_options import check_limit
from batch.readers.values.notation import is_swiss_cell

_NUMBER = re.compile(r"[-+]?[0-9]+(?:[.,][0-9]+)?")
_NAME_AND_NUMBER = re.compile(r"(\D{3,}?) ?([0-9]+)")
_DIGIT = 0.56  # its usual width, in sizes of the type
_EXAMPLES = 8  # of a column's phrases, which are enough to show how it is aligned


@dataclass(eq=False)
class _Column:
    left: float
    right: float
    cells: dict[int, Phrase] = field(default_factory=dict)  # by the row's position in the table
    examples: list[Phrase] = field(default_factory=list)

    def offset_of(self, phrase: Phrase) -> float:
        return min(map(phrase.offset_from, self.examples))

    def take(self, position: int, phrase: Phrase, may_widen: bool = True) -> None:
        earlier = self.cells.get(position)
        self.cells[position] = earlier.joined(phrase) if earlier else phrase
        if len(self.examples) < _EXAMPLES:
            self.examples.append(phrase)
        if may_widen:
            self.left, self.right = min(self.left, phrase.left), max(self.right, phrase.right)

    def has_room(self, position: int, phrase: Phrase) -> bool:
        """Whether the row has no cell here yet, or one of which the phrase is the next word."""
        earlier = self.cells.get(position)
        if earlier is None:
            return True
        return 0 <= phrase.left - earlier.right < phrase.size or any(is_swiss_cell(cell.text) for cell in self.examples)

    @property
    def holds_numbers(self) -> bool:
        return 2 * sum(bool(_NUMBER.fullmatch(cell.text)) for cell in self.cells.values()) >= len(self.cells)

    def is_heading_of(self, other: "_Column") -> bool:
        """Whether it has only one text, which first stands above all cells of the other."""
        return len({cell.text for cell in self.cells.values()}) == 1 and min(self.cells) < min(other.cells)


def table_cells(rows: list[PdfRow], file: str) -> list[list[str]]:
    """Each row's cells in the columns of the table. A line that keeps to no columns has its phrases from the left."""
    columns = _ruled_columns(rows) or _with_parts_merged(_aligned_columns(rows, file))
    for column, neighbour in pairwise(columns):
        _part_touching_cells(column, neighbour)
    for position, row in enumerate(rows):
        if not row.is_wide:
            homes = [_under(phrase, columns) for phrase in row.phrases]
            if all(len(home) == 1 for home in homes):
                for (column,), phrase in zip(homes, row.phrases, strict=True):
                    column.take(position, phrase, may_widen=False)
    table = []
    for position, row in enumerate(rows):
        cells = [column.cells[position].text if position in column.cells else "" for column in columns]
        table.append(cells if any(cells) else [phrase.text for phrase in row.phrases])
    return table


def _part_touching_cells(column: _Column, neighbour: _Column) -> None:
    """Gives the neighbour those of its numbers that a long name ends right at, so that the two were one phrase."""
    for position, cell in column.cells.items():
        parts = _NAME_AND_NUMBER.fullmatch(cell.text[:200])
        if parts and position not in neighbour.cells and neighbour.holds_numbers:
            number = replace(cell, text=parts[2], left=cell.right - _DIGIT * cell.size * len(parts[2]))
            if neighbour.offset_of(number) < 0.4 * cell.size:
                column.cells[position], neighbour.cells[position] = replace(cell, text=parts[1]), number


def _under(phrase: Phrase, columns: list[_Column]) -> list[_Column]:
    return [column for column in columns if column.left < phrase.right and phrase.left < column.right]


def _ruled_columns(rows: list[PdfRow]) -> list[_Column]:
    """The columns between upright lines; none unless some row has a line between every two of its phrases.

    With fewer lines than that, they only frame groups of columns.
    """
    wide = {position: row for position, row in enumerate(rows) if row.is_wide}
    for row in list(wide.values())[:3]:
        height = row.bottom - row.phrases[0].size / 3
        edges = _distinct(sorted(place for place, top, bottom in row.page.rules if top < height < bottom))
        spaces = {_space_of(phrase, edges) for phrase in row.phrases}
        if len(spaces) == len(row.phrases) and max(phrase.right for phrase in row.phrases) < edges[-1] + 100:
            break
    else:
        return []
    columns = [_Column(left, right) for left, right in pairwise([float("-inf"), *edges, float("inf")])]
    for position, row in wide.items():
        for phrase in row.phrases:
            columns[_space_of(phrase, edges)].take(position, phrase, may_widen=False)
    return [column for column in columns if column.cells]


def _distinct(places: list[float]) -> list[float]:
    """One place for each rule, which may be drawn as two lines."""
    return places[:1] + [place for last, place in pairwise(places) if place - last > 3]


def _space_of(phrase: Phrase, edges: list[float]) -> int:
    """Between which edges the phrase begins. A name that is too long runs on beyond its cell."""
    return bisect(edges, min(phrase.left + phrase.size / 2, (phrase.left + phrase.right) / 2))


def _aligned_columns(rows: list[PdfRow], file: str) -> list[_Column]:
    """Columns of phrases that stand above one another. The most usual rows go first, so that no odd one sets them."""
    usual = Counter(len(row.phrases) for row in rows)
    wide = [position for position, row in enumerate(rows) if len(row.phrases) >= FEWEST_CELLS]
    columns: list[_Column] = []
    # From the bottom, since a header is the row that is least like the others.
    for position in sorted(wide, key=lambda position: (-usual[len(rows[position].phrases)], -position)):
        for phrase in rows[position].phrases:
            under = _under(phrase, columns)
            if free := [column for column in under if column.has_room(position, phrase)]:
                _home(phrase, free).take(position, phrase, may_widen=len(under) == 1)
            else:
                column = _Column(phrase.left, phrase.right)
                column.take(position, phrase)
                columns.insert(bisect(columns, column.left, key=lambda other: other.left), column)
                check_limit("columns", len(columns), file)
    return columns


def _home(phrase: Phrase, columns: list[_Column]) -> _Column:
    """The column that the phrase is in line with; or else the first, as for a heading over several."""
    if len(columns) == 1:
        return columns[0]
    return next((column for column in columns if column.offset_of(phrase) < 0.1 * phrase.size), columns[0])


def _with_parts_merged(columns: list[_Column]) -> list[_Column]:
    """The columns, with neighbours made one that are parts of one: no row has a cell in both.

    Its parts may stand well apart. A spreadsheet sets text on the left and numbers on the right.
    """
    while True:
        ranked = [
            (rank, other.left - one.right, index)
            for index, (one, other) in enumerate(pairwise(columns))
            if one.cells.keys().isdisjoint(other.cells) and (rank := _reason_to_merge(one, other))
        ]
        if not ranked:
            return columns
        index = min(ranked)[2]
        one, other = columns[index], columns.pop(index + 1)
        one.cells |= other.cells
        one.right = max(one.right, other.right)


def _reason_to_merge(one: _Column, other: _Column) -> int:
    """How sure it is that two neighbours are one column, from 1 for the surest; 0 if nothing speaks for it."""
    if other.left < one.right:
        return 1
    if other.holds_numbers and not one.holds_numbers:
        return 2
    return 3 if one.is_heading_of(other) or other.is_heading_of(one) else 0
