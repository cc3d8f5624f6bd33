"""Signs, in the columns of a game list that we do not read, that a result or a rating is not what it seems."""

import numpy as np

from batch.readers.languages.headings import heading_key
from batch.readers.tables.table import FileColumn, Table
from batch.readers.values.online import TELLING_TAGS, shows_online_play
from batch.readers.values.remarks import says_no, says_unplayed, says_yes

_LOOKED_AT = 50  # rows


def report_doubts(table: Table, played: np.ndarray) -> None:
    """Reports such signs. `played` marks the rows whose result says that the game was played."""
    _report_split_halves(table)
    for column in (column for column in table.columns if column.field in ("", "status", "winner")):
        doubted = np.flatnonzero(_speaks_against(table, column) & played)
        if len(doubted):
            stated = {"text": column.cells[doubted[0]][:40], "heading": column.heading}
            table.report("doubtful-game", doubted[0], column, **stated, games=len(doubted))


def _speaks_against(table: Table, column: FileColumn) -> np.ndarray:
    """Whether each cell says that its game was not played, or is not to be rated."""
    key = heading_key(column.heading)
    if key in ("rated", "played"):
        return table.parse(column, lambda text: says_no(text) or says_unplayed(text), False)
    asks_of_forfeit = says_unplayed(key)
    return table.parse(column, lambda text: says_unplayed(text) or (asks_of_forfeit and says_yes(text)), False)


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
