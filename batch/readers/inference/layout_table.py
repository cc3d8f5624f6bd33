"""Makes a table with known columns from a block and the meanings of its columns."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from batch.model.event import ROWS_PER_TABLE
from batch.model.names import name_words
from batch.model.proposals import HOME_RESULTS, IGNORE, MORE_RESULTS, OPPONENT_RESULTS, ROUND_RESULTS
from batch.model.reasons import objects
from batch.readers.inference.block import Block
from batch.readers.inference.cell_kinds import is_result, place_in
from batch.readers.languages.headings import round_of
from batch.readers.tables.table import FileColumn, Table
from batch.readers.values.notation import is_diagonal

_PLAYERS = ("white", "black", "first_player", "second_player", "winner", "loser", "name")


def table_of(block: Block, meanings: Sequence[str], top: int = 0) -> Table:
    """The block as a table. The lines about its event begin at the grid's row with the index `top`."""
    grid = block.grid
    columns = [
        FileColumn("" if meaning == IGNORE else meaning, label, 0 if grid.is_recut else place, objects(cells))
        for place, (meaning, label, cells) in enumerate(zip(meanings, block.labels, block.columns, strict=True), 1)
    ]
    above = [index for index in range(top, block.body[0]) if _is_about_event(block, index)]
    own_titles = [grid.rows[index][0] for index in above if grid.in_one_table(index, block.body[0])]
    table = Table(
        grid.source,
        _numbered(_joined(columns), block),
        np.array([grid.numbers[index] for index in block.body], dtype=np.int64),
        grid.numbers[block.header[0] if block.header else block.body[0]],
        [grid.rows[index] for index in above],
        [*own_titles, *grid.titles] if grid.numbers[block.body[0]] > ROWS_PER_TABLE else grid.titles,
        caption=grid.captions.get(grid.numbers[block.body[0]] // ROWS_PER_TABLE, ""),
    )
    return _as_game_list(table) if HOME_RESULTS in meanings else table


def _is_about_event(block: Block, index: int) -> bool:
    """Whether a row above the block is a title or states a fact, and is not a part of some table."""
    row = block.grid.rows[index]
    if index in block.header[:1] or re.search(r"\b1\. ?Rd\b", " ".join(row)):
        return False
    if index in block.header and any(map(block.headings.field, row)):
        return False
    return sum(map(bool, row)) <= 2 or any(re.search(r"[^\W\d]:", cell) for cell in row)


def _joined(columns: list[FileColumn]) -> list[FileColumn]:
    """The columns, where one that holds the rest of a result or of a name is joined to the one on its left."""
    joined: list[FileColumn] = []
    for column in columns:
        left = joined[-1] if joined else None
        if left and (column.field == MORE_RESULTS or (column.field == left.field and column.field in _PLAYERS)):
            cells = [f"{one} {other}".strip() for one, other in zip(left.cells, column.cells, strict=True)]
            joined[-1] = replace(left, cells=objects(cells))
        else:
            joined.append(column)
    return joined


def _numbered(columns: list[FileColumn], block: Block) -> list[FileColumn]:
    """The columns, with a number for each round or opponent: that of its heading, or else its place among them."""
    rounds = [column for column in columns if column.field == ROUND_RESULTS]
    numbers = [round_of(block.headings.field(column.heading)) for column in rounds]
    if 0 in numbers or len(set(numbers)) < len(numbers):
        numbers = list(range(1, len(rounds) + 1))
    headings = {id(column): (number, f"R{number}") for column, number in zip(rounds, numbers, strict=True)}

    opponents = [column for column in columns if column.field in (OPPONENT_RESULTS, HOME_RESULTS)]
    names: Sequence[str] = next((column.cells for column in columns if column.field in ("name", "last_name")), [])
    numbers = opponents_named([column.heading for column in opponents], names)
    if not numbers:
        numbers = [int(np.nan_to_num(place_in(column.heading))) for column in opponents]
    if 0 in numbers or len(set(numbers)) < len(numbers):
        numbers = list(range(1, len(opponents) + 1))
    headings |= {id(column): (number, str(number)) for column, number in zip(opponents, numbers, strict=True)}
    return [
        replace(column, field=f"round {headings[id(column)][0]}", heading=headings[id(column)][1])
        if id(column) in headings
        else column
        for column in columns
    ]


def opponents_named(headings: Sequence[str], names: Sequence[str]) -> list[int]:
    """For each heading, the place from 1 of the one player whom it names; nothing unless each names another."""
    places = []
    for place, heading in enumerate(headings):
        rows = [row for row, name in enumerate(names) if names_player(heading, name)]
        if place in rows:  # two players may have the same initials
            rows = [place]
        if len(rows) != 1:
            return []
        places.append(rows[0] + 1)
    return places if len(set(places)) == len(places) else []


def names_player(heading: str, name: str) -> bool:
    """Whether the heading is the name, a part of it, its initials, or its first letters."""
    short, words = name_words(heading), name_words(name)
    if not short or not words or heading[0].isdigit():
        return False
    if "".join(short) in ("".join(word[0] for word in words), "".join(word[0] for word in reversed(words))):
        return len(words) > 1
    return len("".join(short)) > 1 and all(any(word.startswith(part) for word in words) for part in short)


def _as_game_list(grid: Table) -> Table:
    """A grid whose every cell is a game of its own, as a list in which the row's player is the first."""
    cells = [
        (row, round_of(column.field) - 1, column, text)
        for row in range(len(grid))
        for column in grid.rounds
        if (text := column.cells[row]).strip("-.") and not is_diagonal(text) and round_of(column.field) != row + 1
    ]
    cells = [cell for cell in cells if cell[1] < len(grid)]
    columns = []
    for column in grid.columns:
        if column.field in ("name", "rating", "id"):
            fields = ("first_player", "second_player")
            if column.field != "name":
                fields = (f"white_{column.field}", f"black_{column.field}")
            for side, field in enumerate(fields):
                columns.append(replace(column, field=field, cells=column.cells[[cell[side] for cell in cells]]))
    results = [text if is_result(text) else text.replace("+", "+:-") for *_, text in cells]
    columns.append(FileColumn("result", "", 0, objects(results)))
    return replace(grid, columns=columns, rows=grid.rows[[cell[0] for cell in cells]])
