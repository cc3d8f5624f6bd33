"""Proposes a crosstable with a column, or a few, for each round."""

import math
from functools import partial
from string import digits

import numpy as np

from batch.model.proposals import IGNORE, MORE_RESULTS, ROUND_RESULTS
from batch.readers.inference import cell_kinds as kinds
from batch.readers.inference.block import Block, Layout
from batch.readers.inference.cell_kinds import Cells
from batch.readers.inference.crosstable_proof import Meanings, layout_with
from batch.readers.inference.written_sides import FIRST, LAST, opponent_and_rest


def swiss_layout(block: Block) -> Layout | None:
    """The block as such a crosstable; None unless most of its games' sides agree."""
    of_results = _rounds(block)
    found = layout_with(block, of_results, is_grid=False) if of_results else None
    if found is None or not found[1].agrees or found[1].games < 2:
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
    return kinds.share(cells, lambda text: len(text) <= kinds.LONGEST_RESULT) > 0.7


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
