"""Proposes a crosstable with a column for each opponent."""

from collections.abc import Iterator
from string import ascii_uppercase

from batch.model.messages import Message
from batch.model.proposals import HOME_RESULTS, IGNORE, MORE_RESULTS, OPPONENT_RESULTS
from batch.readers.inference import cell_kinds as kinds
from batch.readers.inference.block import Block, Layout, cell_at
from batch.readers.inference.cell_kinds import Cells
from batch.readers.inference.crosstable_proof import Meanings, layout_with
from batch.readers.inference.layout_table import opponents_named
from batch.readers.values.notation import is_diagonal

_MOST_IN_GRID = 100


def grid_layout(block: Block) -> Layout | None:
    """The block as a grid, whose columns its header or its diagonal shows; else None."""
    if not 3 <= len(block.body) <= _MOST_IN_GRID:
        return None
    headed = _headed_opponents(block)
    layouts = [_with_opponents(block, of_results, of_results is headed) for of_results in (headed, *_diagonals(block))]
    return max(filter(None, layouts), key=lambda layout: (layout.games, -len(layout.doubts)), default=None)


def _with_opponents(block: Block, of_results: Meanings, is_headed: bool) -> Layout | None:
    found = layout_with(block, of_results, is_grid=True) if of_results else None
    if found is None:
        return None
    layout, learnt = found
    # Where rows were left out of a paste, results stand beside the grid.
    beside = [place for place in (min(of_results) - 1, max(of_results) + 1) if 0 <= place < len(block.columns)]
    if not is_headed and any(
        layout.meanings[place] == IGNORE and _holds_results(block.columns[place]) for place in beside
    ):
        return None
    if learnt.agrees and learnt.games >= 2:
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
