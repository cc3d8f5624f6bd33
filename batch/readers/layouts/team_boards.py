"""A team event's board pairings on chess-results: a row for each match, and under it one for each board."""

import re
from dataclasses import replace

import numpy as np

from batch.model.events import Events
from batch.model.problems import Refusal
from batch.model.reasons import objects
from batch.readers.containers.grid import Grid
from batch.readers.layouts.game_list import read_game_list, without_colours
from batch.readers.tables.table import FileColumn, Table
from batch.readers.tables.team_columns import board_number

_MATCH_SCORE = re.compile(r"[0-9½,.]* ?: ?[0-9½,.]*")
_BOARD = re.compile(r"[0-9]{1,3}(?:[./,][0-9]{1,2})?")
_FIELDS = (
    "", "white_title", "white", "white_rating", "", "black_title", "black", "black_rating", "result",
    "white_club", "black_club", "board",
)  # fmt: skip
_WIDTH = 9


def _is_match(row: list[str]) -> bool:
    """Whether the row is a match's: Bo. | number | team | Rtg | - | number | team | Rtg | score."""
    return (
        len(row) in (_WIDTH - 1, _WIDTH)
        and row[4] == "-"
        and row[3] == row[7]
        and row[3][:2].isalpha()
        and len(row[3]) > 1
        and (len(row) < _WIDTH or bool(_MATCH_SCORE.fullmatch(row[8])))
    )


def team_boards(grid: Grid) -> Table | None:
    """The boards as a game list whose "white" is the player on the left; None for any other layout."""
    first = next((index for index, row in enumerate(grid.rows[:300]) if _is_match(row)), None)
    if first is None:
        return None
    rows, numbers, match, board = [], [], grid.rows[first], 0
    for row, number in zip(grid.rows[first:], grid.numbers[first:], strict=True):
        if _is_match(row):
            match, board = row, 0
            continue
        if _BOARD.fullmatch(row[0]) and len(row) > 2:
            if len(row) > _WIDTH or row[4:5] not in ([], ["-"]):
                raise Refusal(grid.source.problem("unknown-layout.board-cells", number))
            cells = row + [""] * (_WIDTH - len(row))
            board = max(board + 1, board_number(row[0]))  # a spreadsheet turns 1.10 into 1.1
            rows.append([*cells, match[2], match[6], str(board)])
        else:  # perhaps the line that names a round
            rows.append([" ".join(row).strip()] + [""] * (len(_FIELDS) - 1))
        numbers.append(number)
    columns = [
        FileColumn(field, match[3], place + 1 if place < _WIDTH else 0, objects([row[place] for row in rows]))
        for place, field in enumerate(_FIELDS)
    ]
    places = np.array(numbers, dtype=np.int64)
    return Table(grid.source, columns, places, grid.numbers[first], grid.rows[:first], grid.titles)


def read_team_boards(table: Table) -> Events:
    """The boards' event. Results read from left to right, but either side may have had White, so it has no colours."""
    events = without_colours(read_game_list(table))
    return events.but(infos=[replace(info, teams=True) for info in events.infos])
