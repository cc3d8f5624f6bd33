"""What the other columns of a game list say of its games: a forfeit, no rating, another result, or a chess server."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from batch.model.schemas import OUTCOME
from batch.readers.languages.headings import heading_key
from batch.readers.tables.game_columns import winning_sides
from batch.readers.tables.table import FileColumn, Table
from batch.readers.values import BadValue, remarks
from batch.readers.values.notation import game_result
from batch.readers.values.online import TELLING_TAGS, shows_online_play

_LOOKED_AT = 50  # rows
# The codes of the outcomes of a played game, and of the same result without play.
_PLAYED = OUTCOME.categories.get_indexer(["win", "draw", "loss"])
_UNPLAYED = OUTCOME.categories.get_indexer(["forfeit win", "unplayed draw", "forfeit loss"])
_UNREADABLE = OUTCOME.categories.get_loc("unreadable")
_HALVES = ("½", "1/2", "=")  # these stand among results, but also among single scores
_OF_NOTES = ("", "status", "winner", "draw")  # the fields of the columns that may have a remark
_NOTES_HEADINGS = ("", "note", "notes", "comment", "comments", "remark", "remarks", "status", "termination", "result")
_FORFEITS_IN_NOTES = ("default", "ff")  # under another heading, they may be a setting and somebody's initials
_RATED_HEADINGS = ("rated", "israted", "ratedgame", "toberated", "gewertet")
_UNRATED_HEADINGS = ("unrated", "notrated", "friendly", "casual", "ungewertet")
_FORFEIT, _UNRATED, _DOUBTFUL = "noted-forfeit", "noted-unrated", "doubtful-game"
_SEVERAL = "unreadable-result.several-games"


def heed_other_columns(table: Table, outcome: np.ndarray, event: np.ndarray) -> np.ndarray:
    """Whether another column calls each row's game unrated. Changes `outcome` where one gives another result.

    `outcome` has codes of OUTCOME, White's and Black's for each row. `event` is each row's.
    """
    sides, is_unrated = outcome.reshape(-1, 2), np.zeros(len(table), dtype=bool)
    _report_split_halves(table)
    for column in table.columns:
        if column.field in _OF_NOTES:
            is_unrated[_heed_notes(table, column, sides, event)] = True
    for column, stated in _other_results(table, sides[:, 0]):
        differs = np.flatnonzero(np.abs(stated - _points(sides[:, 0])) > 0)
        sides[differs] = _UNREADABLE
        for row in differs:
            texts = {"text": column.cells[row][:40], "result": table.column("result").cells[row]}
            table.report("unreadable-result.other-column", row, column, **texts)
    return is_unrated


def _points(outcome: np.ndarray) -> np.ndarray:
    """The points of each played game; NaN for any other."""
    return np.select([outcome == code for code in _PLAYED], [1, 0.5, 0], np.nan)


def _heed_notes(table: Table, column: FileColumn, sides: np.ndarray, event: np.ndarray) -> np.ndarray:
    """The rows whose games the column plainly calls unrated. Changes `sides` for forfeits, and reports it all."""
    key = heading_key(column.heading)
    noted = np.flatnonzero(table.parse(column, lambda text: bool(_code_of_note(key, text)), False))
    noted = noted[np.isin(sides[noted, 0], _PLAYED)]
    if not len(noted):
        return noted
    codes = table.parse(column, lambda text: _code_of_note(key, text), "")[noted]
    if _may_be_about_players(table, column):
        codes[codes == _UNRATED] = _DOUBTFUL
    forfeits = noted[codes == _FORFEIT]
    sides[forfeits] = np.select([sides[forfeits] == code for code in _PLAYED], _UNPLAYED, sides[forfeits])
    sides[noted[codes == _SEVERAL]] = _UNREADABLE
    for row in noted[codes == _SEVERAL]:
        table.report(_SEVERAL, row, column, text=column.cells[row][:40])
    for code in (_FORFEIT, _UNRATED, _DOUBTFUL):
        rows = noted[codes == code]
        for first, games in pd.Series(rows).groupby(event[rows]).agg(["first", "size"]).itertuples(index=False):
            table.report(code, first, column, text=column.cells[first][:40], heading=column.heading, games=games)
    return noted[codes == _UNRATED]


def _code_of_note(key: str, text: str) -> str:
    """The code of the problem that a cell under the heading with that key is; "" if it says nothing of its game."""
    if _is_forfeit(key, text):
        return _FORFEIT
    if _is_unrated(key, text):
        return _UNRATED
    if key in _NOTES_HEADINGS and remarks.says_only_several_games(text):
        return _SEVERAL
    if remarks.says_unplayed(text) or (key in (*_NOTES_HEADINGS, *_RATED_HEADINGS) and remarks.says_unrated(text)):
        return _DOUBTFUL
    return ""


def _is_unrated(key: str, text: str) -> bool:
    """Whether a cell under the heading with that key plainly says that its game is not to be rated."""
    if remarks.says_yes(text):
        return key in _UNRATED_HEADINGS
    if remarks.says_no(text):
        return key in _RATED_HEADINGS
    return key in (*_NOTES_HEADINGS, *_RATED_HEADINGS, "type", "gametype") and remarks.says_only_unrated(text)


def _may_be_about_players(table: Table, column: FileColumn) -> bool:
    """Whether the column has ratings, or each side has one like it, so that "unrated" may be said of a player."""
    has_twin = bool(column.heading) and sum(other.heading == column.heading for other in table.columns) > 1
    return has_twin or any(text.isdecimal() and len(text) > 2 for text in column.cells[:_LOOKED_AT])


def _is_forfeit(key: str, text: str) -> bool:
    """Whether a cell under the heading with that key leaves no doubt that its game was not played."""
    asks_of_forfeit = remarks.says_only_unplayed(key) or key == "default"
    if text.lower() in _FORFEITS_IN_NOTES:
        return key in _NOTES_HEADINGS or asks_of_forfeit
    if remarks.says_only_unplayed(text):
        return True
    if remarks.says_yes(text):
        return asks_of_forfeit
    return key == "played" and remarks.says_no(text) and not text[0].isdigit()  # a number may count games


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


def was_played_online(table: Table) -> bool:
    """Whether the first games show a chess server. Players with FIDE IDs come with FIDE's ratings, even there."""
    if any(table.texts("white_fide_id")[:_LOOKED_AT]):
        return False
    for column in table.columns:
        tag = heading_key(column.heading)
        if tag in TELLING_TAGS and any(shows_online_play(tag, text) for text in column.cells[:_LOOKED_AT]):
            return True
    return False


def _report_split_halves(table: Table) -> None:
    """Reports each 0,5 that was not quoted, and so fell into two cells and would pass for a loss."""
    place = table.fields.index("result")
    spilt = [column for column in table.columns[place + 1 :] if column.number and not column.heading]
    if spilt:
        result, after = table.columns[place : place + 2]
        split = (result.cells == "0") & (after.cells == "5") & (spilt[0].cells != "")
        for position in np.flatnonzero(split):
            table.report("unreadable-result.split", position, result)
