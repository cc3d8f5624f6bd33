"""Finds the rows that may be a crosstable's players, and proposes the likeliest crosstable for each run of them."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from batch.readers.containers.grid import Grid
from batch.readers.inference import cell_kinds as kinds
from batch.readers.inference.block import Block, Layout
from batch.readers.inference.cell_kinds import Cells
from batch.readers.inference.grid_layout import grid_layout
from batch.readers.inference.swiss_layout import swiss_layout
from batch.readers.inference.written_sides import FIRST, opponent_and_rest
from batch.readers.languages.headings import Headings

_MOST_PLAYERS = 5_000


def crosstable_layouts(grid: Grid, rows: Sequence[int], headings: Headings) -> Iterator[Layout]:
    """The crosstables among the grid's rows with those indexes."""
    for run in _runs_of_players(grid, rows):
        # A header may look like a player's row, and so may the second row of one.
        headers = list(takewhile(lambda index: kinds.is_header_row(grid.rows[index]), run[: min(2, len(run) - 2)]))
        blocks = [Block(grid, run[skipped:], headings) for skipped in range(len(headers) + 1)]
        if _is_followed_by_name(grid, run[-1], rows):  # in half a grid, the last player has no results
            blocks += [Block(grid, [*block.body, run[-1] + 1], headings) for block in blocks]
        layouts = [layout for block in blocks for layout in (swiss_layout(block), grid_layout(block)) if layout]
        if layouts:
            yield max(layouts, key=lambda layout: (layout.games, -len(layout.doubts), -len(layout.block.body)))


def _is_followed_by_name(grid: Grid, index: int, rows: Sequence[int]) -> bool:
    return index + 1 in rows and grid.in_one_table(index, index + 1) and any(map(kinds.is_name, grid.rows[index + 1]))


def _runs_of_players(grid: Grid, rows: Sequence[int]) -> list[list[int]]:
    """The rows that have a name and short cells, in runs. A run goes on past other rows if its numbers go on."""
    runs: list[list[int]] = []
    for index in rows:
        row = grid.rows[index]
        is_wide = sum(0 < len(cell) <= kinds.LONGEST_RESULT for cell in row) > 1
        is_numbered = kinds.place_in(row[0]) > 0
        if not any(map(kinds.is_name, row)) or not (is_wide or is_numbered) or _is_numbered_header(row):
            continue
        last = runs[-1][-1] if runs else None
        number, last_number = kinds.place_in(row[0]), 0 if last is None else kinds.place_in(grid.rows[last][0])
        is_next = last == index - 1 and grid.in_one_table(last, index)
        if last is not None and (number == last_number + 1 or (is_next and not _begins_again(grid, runs[-1], index))):
            runs[-1].append(index)
        else:
            runs.append([index])
    return [run for run in runs if 1 < len(run) <= _MOST_PLAYERS]


def _is_numbered_header(row: Cells) -> bool:
    """Whether the row counts rounds, as in R1, R2, R3 or 1, 2, 3, and has no other number."""
    parts = [opponent_and_rest(cell, FIRST) for cell in row if re.search("[0-9]", cell)]
    is_counted = [number for number, _ in parts[:3]] == [1, 2, 3] and len({rest for _, rest in parts[:3]}) == 1
    return is_counted and kinds.is_header_row(row)


def _begins_again(grid: Grid, run: list[int], index: int) -> bool:
    """Whether the row is a header below players, or is a second player numbered 1."""
    row, above = grid.rows[index], grid.rows[run[-1]]
    if not any(re.search("[0-9½]", cell) for cell in row):
        return kinds.place_in(above[0]) > 0
    return kinds.place_in(row[0]) == 1 and kinds.place_in(above[0]) > 1 and _has_first(grid, run)


def _has_first(grid: Grid, run: list[int]) -> bool:
    return any(kinds.place_in(grid.rows[index][0]) == 1 for index in run)
