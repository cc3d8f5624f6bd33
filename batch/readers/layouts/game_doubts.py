"""Signs, in the columns of a game list that we do not read, that a result is not what it seems."""

import re

import numpy as np

from batch.model.reasons import objects
from batch.readers.languages.headings import heading_key
from batch.readers.tables.table import Column, Table
from batch.readers.values.time_control import read_time_control, speed_named_in, speed_of

UNEQUAL = "unequal"
_UNPLAYED = re.compile(r"(?<!time )forfeit|\bdefault|walkover|no.?show|unplayed|kampflos|forfait|^w/o$")
_YES, _NO = ("yes", "y", "true", "1", "x"), ("no", "n", "false", "0")


def report_doubts(table: Table, played: np.ndarray) -> None:
    """`played` marks the rows whose result says that the game was played."""
    _report_split_halves(table)
    for column in (column for column in table.columns if column.field in ("", "status", "winner")):
        if len(doubted := np.flatnonzero(_speaks_against(table, column) & played)):
            stated = {"text": column.cells[doubted[0]][:40], "heading": column.heading}
            table.report("doubtful-game", doubted[0], column, **stated, games=len(doubted))


def _speaks_against(table: Table, column: Column) -> np.ndarray:
    key = heading_key(column.heading)
    marks = _NO if key in ("rated", "played") else _YES if _UNPLAYED.search(key) else ()
    return table.parse(
        column, lambda text: text.lower() in marks or bool(_UNPLAYED.search(text.lower())), False
    ).astype(bool)


def time_controls(table: Table) -> tuple[np.ndarray, np.ndarray]:
    """Each game's time control, and its speed: "" if unknown, or UNEQUAL. Both are empty without such a column."""
    for column in table.columns:
        if not column.field and heading_key(column.heading) in ("timecontrol", "speed", "tc"):
            return np.asarray(column.cells, dtype=object), table.parse(column, _speed, "")
    return objects([]), objects([])


def _speed(text: str) -> str:
    read = read_time_control(text)
    if read.is_unequal or "armageddon" in text.lower():
        return UNEQUAL
    return speed_named_in(text) or (speed_of(read.minutes) if read.minutes else "")


def _report_split_halves(table: Table) -> None:
    """Between commas, an unquoted 0,5 falls into two cells and would pass for a loss."""
    place = table.fields.index("result")
    spilt = [column for column in table.columns[place + 1 :] if column.number and not column.heading]
    if spilt:
        result, after = table.columns[place : place + 2]
        split = (result.cells == "0") & (after.cells == "5") & (spilt[0].cells != "")
        for position in np.flatnonzero(split):
            table.report("unreadable-result.split", position, result)
