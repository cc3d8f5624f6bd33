"""What the remarks in a game list say of its games: a forfeit, no rating, or several games."""

import numpy as np
import pandas as pd

from batch.model.event import PLAYED
from batch.model.schemas import OUTCOME
from batch.readers.languages.headings import heading_key
from batch.readers.tables.table import FileColumn, Table
from batch.readers.values import remarks

_LOOKED_AT = 50  # rows
# The codes of the outcomes of a played game, and of the same result without play.
PLAYED_CODES = OUTCOME.categories.get_indexer(PLAYED)
_UNPLAYED = OUTCOME.categories.get_indexer(["forfeit win", "unplayed draw", "forfeit loss"])
UNREADABLE_CODE = OUTCOME.categories.get_loc("unreadable")
_OF_NOTES = ("", "status", "winner", "draw")  # the fields of the columns that may have a remark
NOTES_HEADINGS = ("", "note", "notes", "comment", "comments", "remark", "remarks", "status", "termination", "result")
_FORFEITS_IN_NOTES = ("default", "ff")  # under another heading, they may be a setting and somebody's initials
_RATED_HEADINGS = ("rated", "israted", "ratedgame", "toberated", "gewertet")
_UNRATED_HEADINGS = ("unrated", "notrated", "friendly", "casual", "ungewertet")
_FORFEIT, _UNRATED, _DOUBTFUL = "noted-forfeit", "noted-unrated", "doubtful-game"
_SEVERAL = "unreadable-result.several-games"


def heed_notes(table: Table, outcome: np.ndarray, event: np.ndarray) -> np.ndarray:
    """Whether a remark calls each row's game unrated. Changes `outcome` where one says that it was not one played game.

    `outcome` has codes of OUTCOME, White's and Black's for each row. `event` is each row's.
    """
    sides, is_unrated = outcome.reshape(-1, 2), np.zeros(len(table), dtype=bool)
    for column in table.columns:
        if column.field in _OF_NOTES:
            is_unrated[_heed_column(table, column, sides, event)] = True
    return is_unrated


def _heed_column(table: Table, column: FileColumn, sides: np.ndarray, event: np.ndarray) -> np.ndarray:
    """The rows whose games the column plainly calls unrated. Changes `sides` for forfeits, and reports it all."""
    key = heading_key(column.heading)
    noted = np.flatnonzero(table.parse(column, lambda text: bool(_code_of_note(key, text)), False))
    noted = noted[np.isin(sides[noted, 0], PLAYED_CODES)]
    if not len(noted):
        return noted
    codes = table.parse(column, lambda text: _code_of_note(key, text), "")[noted]
    if _may_be_about_players(table, column):
        codes[codes == _UNRATED] = _DOUBTFUL
    forfeits = noted[codes == _FORFEIT]
    sides[forfeits] = np.select([sides[forfeits] == code for code in PLAYED_CODES], _UNPLAYED, sides[forfeits])
    sides[noted[codes == _SEVERAL]] = UNREADABLE_CODE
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
    if key in NOTES_HEADINGS and remarks.says_only_several_games(text):
        return _SEVERAL
    if remarks.says_unplayed(text) or (key in (*NOTES_HEADINGS, *_RATED_HEADINGS) and remarks.says_unrated(text)):
        return _DOUBTFUL
    return ""


def _is_unrated(key: str, text: str) -> bool:
    """Whether a cell under the heading with that key plainly says that its game is not to be rated."""
    if remarks.says_yes(text):
        return key in _UNRATED_HEADINGS
    if remarks.says_no(text):
        return key in _RATED_HEADINGS
    return key in (*NOTES_HEADINGS, *_RATED_HEADINGS, "type", "gametype") and remarks.says_only_unrated(text)


def _may_be_about_players(table: Table, column: FileColumn) -> bool:
    """Whether the column has ratings, or each side has one like it, so that "unrated" may be said of a player."""
    has_twin = bool(column.heading) and sum(other.heading == column.heading for other in table.columns) > 1
    return has_twin or any(text.isdecimal() and len(text) > 2 for text in column.cells[:_LOOKED_AT])


def _is_forfeit(key: str, text: str) -> bool:
    """Whether a cell under the heading with that key leaves no doubt that its game was not played."""
    asks_of_forfeit = remarks.says_only_unplayed(key) or key == "default"
    if text.lower() in _FORFEITS_IN_NOTES:
        return key in NOTES_HEADINGS or asks_of_forfeit
    if remarks.says_only_unplayed(text):
        return True
    if remarks.says_yes(text):
        return asks_of_forfeit
    return key == "played" and remarks.says_no(text) and not text[0].isdigit()  # a number may count games
