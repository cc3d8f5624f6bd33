"""Compares a game list's results with what its other columns tell of them."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from batch.model.problems import NOTE
from batch.readers.languages.headings import heading_key
from batch.readers.layouts.game_notes import NOTES_HEADINGS, PLAYED_CODES, UNREADABLE_CODE
from batch.readers.tables.game_columns import winning_sides
from batch.readers.tables.table import FileColumn, Table
from batch.readers.values import BadValue, remarks
from batch.readers.values.notation import game_result

_LOOKED_AT = 50  # rows
_HALVES = ("½", "1/2", "=")  # these stand among results, but also among single scores
# The keys of headings over this game's result, or over a return game's.
_OF_RESULT = re.compile(
    r"(?:final|corrected|official|game)?(?:result|score)|(?:return|reverse|second|2nd)(?:game|match|leg)?(?:result)?"
    r"|rematch|(?:game|leg|result)2|ruck(?:spiel|runde|partie)|(?:match|partie)?retour|vuelta|ritorno"
)
_OF_ENDING = ("how", "by", "wonby", "decidedby", "method", "reason", "ending", "victorystatus", *NOTES_HEADINGS)


def check_other_results(table: Table, outcome: np.ndarray) -> None:
    """Reports the columns that tell other results. `outcome` has codes of OUTCOME, White's and Black's for each row.

    If a column is about the row's own game, each game that differs becomes unreadable. Any other is left unread.
    """
    sides = outcome.reshape(-1, 2)
    _report_split_halves(table)
    for column, stated in _other_results(table, sides[:, 0]):
        differs = np.flatnonzero(np.abs(stated - _points(sides[:, 0])) > 0)
        if not len(differs):
            continue
        if _is_about_the_game(column):
            sides[differs] = UNREADABLE_CODE
            for row in differs:
                texts = {"text": column.cells[row][:40], "result": table.column("result").cells[row]}
                table.report("unreadable-result.other-column", row, column, **texts)
        else:
            # A heading tells the officer that the column is about something else; without one, it may be a lost game.
            severity = NOTE if column.heading and _holds_results(column) else ""
            table.report("results-unread", differs[0], column, severity=severity, text=column.cells[differs[0]][:40])


def _is_about_the_game(column: FileColumn) -> bool:
    """Whether the heading says that the column has this game's result, how it ended, or a return game's result."""
    key = heading_key(column.heading)
    if column.field not in ("", "points") or _OF_RESULT.fullmatch(key):
        return True
    return key in _OF_ENDING and not _holds_results(column)


def _points(outcome: np.ndarray) -> np.ndarray:
    """The points of each played game; NaN for any other."""
    return np.select([outcome == code for code in PLAYED_CODES], [1, 0.5, 0], np.nan)


def _other_results(table: Table, white: np.ndarray) -> Iterator[tuple[FileColumn, np.ndarray]]:
    """Each further column that tells results, with White's points by it; NaN where it says nothing.

    `white` is White's outcome by the result.
    """
    if winner := table.find("winner"):
        named = replace(winner, cells=winning_sides(winner, table.columns))
        stated = table.parse(named, _points_by_winner, np.nan)
        yield winner, np.where(_points(white) == 0.5, np.nan, stated)  # a drawn game may have a winner by tie-break
    if draws := table.find("draw"):
        yield draws, table.parse(draws, lambda text: 0.5 if remarks.says_yes(text) else _points_by_word(text), np.nan)
    for column in table.columns:
        is_unread = column.field in ("", "status", "points", "result") or column.field.startswith(("result ", "round "))
        if not is_unread or column is table.column("result"):
            continue
        if not _holds_results(column):
            yield column, table.parse(column, _points_by_word, np.nan)
            continue
        stated = table.parse(column, _points_by_result, np.nan)
        if (np.abs(stated + _points(white) - 1) > 0).any():  # or else it has each result from Black's side
            yield column, stated


def _holds_results(column: FileColumn) -> bool:
    cells = [cell for cell in column.cells[:_LOOKED_AT] if cell.strip("-") and cell not in _HALVES]
    return sum(_points_by_result(cell) >= 0 for cell in cells) > 0.7 * len(cells)


def _points_by_winner(text: str) -> float:
    return {"white": 1.0, "black": 0.0}.get(text.lower(), _points_by_word(text))


def _points_by_word(text: str) -> float:
    return 0.5 if remarks.says_only_draw(text) else np.nan


def _points_by_result(text: str) -> float:
    """White's points in a played game's result for both sides, such as 1-0 or "draw"; NaN for any other text."""
    try:
        white, black = game_result(text)
    except BadValue:
        return np.nan
    has_both_sides = text in _HALVES or any(sign in text[1:] for sign in "-–:")
    if has_both_sides and white.outcome == "played" and white.points + black.points == 1:
        return white.points
    return _points_by_word(text)


def _report_split_halves(table: Table) -> None:
    """Reports each 0,5 that was not quoted, and so fell into two cells and would pass for a loss."""
    place = table.fields.index("result")
    spilt = [column for column in table.columns[place + 1 :] if column.number and not column.heading]
    if spilt:
        result, after = table.columns[place : place + 2]
        split = (result.cells == "0") & (after.cells == "5") & (spilt[0].cells != "")
        for position in np.flatnonzero(split):
            table.report("unreadable-result.split", position, result)
