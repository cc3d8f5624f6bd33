"""Proposes crosstables: rows of players whose cells name one another, by rounds or as a grid."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile
from string import ascii_uppercase, digits

import numpy as np

from batch.model.messages import Message
from batch.model.proposals import HOME_RESULTS, IGNORE, MORE_RESULTS, OPPONENT_RESULTS, ROUND_RESULTS
from batch.readers.containers.grid import Grid
from batch.readers.inference import cell_kinds as kinds
from batch.readers.inference.block import Block, Layout, cell_at, in_one_table
from batch.readers.inference.cell_kinds import Cells
from batch.readers.inference.layout_table import opponents_named, table_of
from batch.readers.inference.learnt_notation import LearntNotation, learn_notation
from batch.readers.inference.player_meanings import with_player_meanings
from batch.readers.inference.written_sides import FIRST, LAST, grid_sides, opponent_and_rest, swiss_sides
from batch.readers.languages.headings import Headings
from batch.readers.values.notation import is_diagonal

_MOST_PLAYERS, _MOST_IN_GRID = 5_000, 100
_LONGEST_RESULT = 12  # characters
_AGREEING = 0.6  # of the sides. The others are then reported as faults.
Meanings = dict[int, str]  # of the columns of results, by their places


def crosstable_layouts(grid: Grid, rows: Sequence[int], headings: Headings) -> Iterator[Layout]:
    """The crosstables among the grid's rows with those indexes."""
    for run in _runs_of_players(grid, rows):
        # A header may look like a player's row, and so may the second row of one.
        headers = list(takewhile(lambda index: kinds.is_header_row(grid.rows[index]), run[: min(2, len(run) - 2)]))
        blocks = [Block(grid, run[skipped:], headings) for skipped in range(len(headers) + 1)]
        layouts = [layout for block in blocks for layout in (_swiss(block), _grid(block)) if layout]
        if layouts:
            yield max(layouts, key=lambda layout: (layout.games, -len(layout.doubts), -len(layout.block.body)))


def _runs_of_players(grid: Grid, rows: Sequence[int]) -> list[list[int]]:
    """The rows that have a name and short cells, in runs. A run goes on past other rows if its numbers go on."""
    runs: list[list[int]] = []
    for index in rows:
        row = grid.rows[index]
        is_wide = sum(0 < len(cell) <= _LONGEST_RESULT for cell in row) > 1
        is_numbered = kinds.place_in(row[0]) > 0
        if not any(map(kinds.is_name, row)) or not (is_wide or is_numbered) or _is_numbered_header(row):
            continue
        last = runs[-1][-1] if runs else None
        number, last_number = kinds.place_in(row[0]), 0 if last is None else kinds.place_in(grid.rows[last][0])
        is_next = last == index - 1 and in_one_table(grid, last, index)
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


def _layout(block: Block, of_results: Meanings, is_grid: bool) -> tuple[Layout, LearntNotation] | None:
    """The block with those columns of results, and what its notation shows."""
    found = with_player_meanings(block, of_results)
    if found is None:
        return None
    meanings, doubts = found
    table, rows = table_of(block, meanings), list(range(len(block.body)))
    learnt = learn_notation(table, grid_sides(table, rows) if is_grid else swiss_sides(table, rows), {})
    if learnt is None:
        return None
    if "points" not in meanings and learnt.is_totalled:
        # The table joins some columns, but has one for each that is not read.
        unread = [place for place, meaning in enumerate(meanings) if meaning in ("", IGNORE)]
        fields = [new.field for old, new in zip(table.columns, learnt.table.columns, strict=True) if not old.field]
        meanings[unread[fields.index("points")]] = "points"
    return Layout(block, [meaning or IGNORE for meaning in meanings], learnt.games, doubts), learnt


# A column for each round


def _swiss(block: Block) -> Layout | None:
    of_results = _rounds(block)
    found = _layout(block, of_results, is_grid=False) if of_results else None
    if found is None or found[1].agreement < _AGREEING or found[1].games < 2:
        return None
    return None if _leaves_results(found[0], of_results) else found[0]


def _leaves_results(layout: Layout, of_results: Meanings) -> bool:
    """Whether a column that is not read is written with the results' signs, and so may be a part of another round."""
    columns = layout.block.columns
    signs = {sign for place in of_results for cell in columns[place] if len(cell) < 8 for sign in cell} | set(digits)

    def is_alike(text: str) -> bool:
        return (
            set(text) <= signs
            and text.strip("-") != ""
            and math.isnan(kinds.number_in(text))
            and math.isnan(kinds.place_in(text))
        )

    unread = [cells for cells, meaning in zip(columns, layout.meanings, strict=True) if meaning == IGNORE]
    return any(sum(map(is_alike, cells)) * 2 > len(cells) for cells in unread)


def _rounds(block: Block) -> Meanings:
    """The columns of the rounds. In a round, most players are named back by the player whom they name."""
    short = [place for place, cells in enumerate(block.columns) if _holds_short_cells(cells)]
    numberings = [list(range(1, len(block.body) + 1))]
    for place in short[:4]:
        numbers = list(map(kinds.place_in, block.columns[place]))
        if len(set(numbers)) == len(numbers) and not np.isnan(numbers).any():
            numberings.append(list(map(int, numbers)))
    candidates = [
        ([place for place in short if _names_back(block.columns[place], numbers, position)], position)
        for numbers in numberings
        for position in (FIRST, LAST)
    ]
    places, position = max(candidates, key=lambda candidate: len(candidate[0]))
    whole = [place for place in places if kinds.share(block.columns[place], partial(_mark, position=position)) > 0.5]
    in_parts = _rounds_in_parts(block, places)
    if whole and not in_parts:
        return dict.fromkeys(_with_faulty_rounds(block, whole, position), ROUND_RESULTS)
    return in_parts


def _holds_short_cells(cells: Cells) -> bool:
    return kinds.share(cells, lambda text: len(text) <= _LONGEST_RESULT) > 0.7


def _mark(text: str, position: int) -> str:
    """What a cell has beside its opponent; "" if it has no opponent."""
    opponent, rest = opponent_and_rest(text, position)
    return rest if opponent else ""


def _names_back(cells: Cells, numbers: list[int], position: int) -> bool:
    opponent_of = dict(zip(numbers, (opponent_and_rest(cell, position)[0] for cell in cells), strict=True))
    named = [(number, other) for number, other in opponent_of.items() if other]
    mutual = sum(other != number and opponent_of.get(other) == number for number, other in named)
    return mutual >= max(2, len(named) / 2)


def _with_faulty_rounds(block: Block, places: list[int], position: int) -> list[int]:
    """The places, with those whose cells are written alike though they do not agree: a round must never be lost."""
    marks = {_mark(cell, position) for place in places for cell in block.columns[place]} - {"", "½"}

    def is_round(cells: Cells) -> bool:
        return kinds.share(cells, lambda text: _mark(text, position) in marks) > 0.5

    others = [place for place, cells in enumerate(block.columns) if is_round(cells)]
    between = [
        place
        for place in range(places[0], places[-1])
        if any(_mark(cell, position) in marks for cell in block.columns[place])
    ]
    return sorted({*places, *others, *between})


def _rounds_in_parts(block: Block, opponents: list[int]) -> Meanings:
    """The columns of rounds that are spread over several, with the opponents at those places."""
    if len(opponents) < 2:
        return {}
    steps = np.diff(opponents)
    width = int(np.bincount(steps).argmax())
    opponents = [place for place in opponents if place - width in opponents or place + width in opponents]
    if not 1 < width <= 4:
        return {}

    def is_part(place: int, twin: int) -> bool:
        """Whether the column has the few marks that its twin in the next or the previous round has."""
        if not 0 <= place < len(block.columns):
            return False
        marks = {
            cell
            for other in range(twin % width, len(block.columns), width)
            if opponents[0] < other < opponents[-1]
            for cell in block.columns[other]
        }
        if not any(block.columns[twin]):
            return not any(block.columns[place])
        return kinds.share(block.columns[place], lambda text: text in marks or kinds.is_score(text)) > 0.7

    after = 0
    while after < width - 1 and is_part(opponents[-1] + after + 1, opponents[0] + after + 1):
        after += 1
    first = opponents[0] - (width - 1 - after)
    if not all(is_part(place, place + width) for place in range(first, opponents[0])):
        return {}
    places = range(first, opponents[-1] + after + 1)
    return {place: MORE_RESULTS if (place - first) % width else ROUND_RESULTS for place in places}


# A column for each opponent


def _grid(block: Block) -> Layout | None:
    if not 3 <= len(block.body) <= _MOST_IN_GRID:
        return None
    headed = _headed_opponents(block)
    layouts = [_grid_layout(block, of_results, of_results is headed) for of_results in (headed, *_diagonals(block))]
    return max(filter(None, layouts), key=lambda layout: (layout.games, -len(layout.doubts)), default=None)


def _grid_layout(block: Block, of_results: Meanings, is_headed: bool) -> Layout | None:
    found = _layout(block, of_results, is_grid=True) if of_results else None
    if found is None:
        return None
    layout, learnt = found
    # Where rows were left out of a paste, results stand beside the grid.
    beside = [place for place in (min(of_results) - 1, max(of_results) + 1) if 0 <= place < len(block.columns)]
    if not is_headed and any(
        layout.meanings[place] == IGNORE and _holds_results(block.columns[place]) for place in beside
    ):
        return None
    if learnt.agreement >= _AGREEING and learnt.games >= 2:
        return layout
    cells = [
        cell for place in of_results for cell in block.columns[place] if cell.strip("-.") and not is_diagonal(cell)
    ]
    if is_headed and len(cells) > 2 and _holds_results(cells) and MORE_RESULTS not in of_results.values():
        meanings = [HOME_RESULTS if meaning == OPPONENT_RESULTS else meaning for meaning in layout.meanings]
        return Layout(block, meanings, len(cells) // 2, [*layout.doubts, Message("doubt.each-cell")])
    return None


def _holds_results(cells: Cells) -> bool:
    return kinds.share(cells, lambda text: kinds.is_score(text) or kinds.is_result(text) or is_diagonal(text)) > 0.9


def _headed_opponents(block: Block) -> Meanings:
    """The columns that the header gives to the players: by their numbers, by letters or by their names."""
    size, labels = len(block.body), block.labels
    names = next((cells for cells in block.columns if kinds.holds_names(cells)), [])
    for width in (1, 2):
        for first in range(1, len(labels) - width * (size - 1)):
            headings = labels[first : first + width * size : width]
            is_counted = list(map(kinds.place_in, headings)) == list(range(1, size + 1))
            if is_counted and kinds.place_in(cell_at(labels, first + width * size)) == size + 1:
                return {}  # players are missing
            if is_counted or headings == list(ascii_uppercase[:size]) or opponents_named(headings, names):
                return _opponents_from(first, width, block)
    return {}


def _diagonals(block: Block) -> Iterator[Meanings]:
    """Each choice of columns in which no player has a result against themselves."""
    size = len(block.body)
    for width in (1, 2):
        for first in range(1, len(block.columns) - width * (size - 1) + 1):
            own = [cell_at(block.grid.rows[index], first + width * row) for row, index in enumerate(block.body)]
            if all(not cell.strip("-._") or is_diagonal(cell) for cell in own):
                yield _opponents_from(first, width, block)


def _opponents_from(first: int, width: int, block: Block) -> Meanings:
    places = range(first, min(first + width * len(block.body), len(block.columns)))
    return {place: MORE_RESULTS if (place - first) % width else OPPONENT_RESULTS for place in places}
