"""The rows of a game list that are games, and not totals, notes or the lines that name a round."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from batch.model.names import fold
from batch.model.problems import Refusal
from batch.model.reasons import objects
from batch.readers.languages.headings import SIDES
from batch.readers.tables.game_columns import with_game_columns
from batch.readers.tables.table import FileColumn, Table
from batch.readers.values.dates import find_dates
from batch.readers.values.notation import game_result

_MOST_BYES = 1 / 3  # of the rows, as with five players
_ROUND_LINE = re.compile(
    r"(?:(?:team and board )?pairings? (?:of |for )?)?"
    r"(?:round|runde|ronda|ronde|rodada|turno|runda|тур|kierros) ?([0-9]{1,3})\b"
    r"|(?:paarung(?:en|sliste) der |ergebnisse der )?([0-9]{1,3})\. ?(?:round|runde|ronda|ronde|тур|kierros)"
)


def game_rows(table: Table) -> Table:
    """The rows that are games, with sided columns, and rounds and dates taken from the lines between them."""
    table = with_game_columns(table)
    filled = sum((column.cells != "").astype(np.int16) for column in table.columns)
    has_white, has_black = (_has_player(table, side) for side in SIDES)
    has_result = table.parse(table.column("result"), _is_result, False)
    is_game = (has_white & has_black) | (has_result & (has_white | has_black | (filled > 2)))
    is_complete = has_white & has_black & has_result
    if not is_complete.all():
        is_total = table.parse(table.columns[0], lambda text: text.lower().rstrip(":") in ("total", "totals"), False)
        is_game &= is_complete | ~is_total
        _report_missing_whites(table, is_game & has_result & has_black & ~has_white, is_game.sum())
    if not table.find("round"):
        table = _with_round_lines(table, is_game)
    games = table if is_game.all() else table.only(is_game)
    if not len(games):
        raise Refusal(table.source.problem("no-games.header-only", table.header_row))
    return games


def _report_missing_whites(table: Table, lacks_white: np.ndarray, games: int) -> None:
    """Reports an error if too many played games lack White to be byes, as when a name is typed once for several."""
    if lacks_white.sum() < 2:
        return
    is_played = table.parse(table.column("result"), lambda text: game_result(text)[0].outcome == "played", False)
    rows = np.flatnonzero(lacks_white & is_played)
    if len(rows) > max(1, _MOST_BYES * games):
        table.report("unreadable-name.many", rows[0], table.find("white"), games=len(rows))


def _has_player(table: Table, side: str) -> np.ndarray:
    """Whether each row has a name or an ID for that side."""
    fields = (side, f"{side}_id", f"{side}_fide_id")
    return np.logical_or.reduce([column.cells != "" for column in table.columns if column.field in fields])


def _is_result(text: str) -> bool:
    return game_result(text, "1-0")[0].outcome != "unfinished"


def names_round(line: str) -> bool:
    """Whether the line is like "Round 3" or "3. Runde"."""
    return bool(line and _ROUND_LINE.match(fold(line)))


def _with_round_lines(table: Table, is_game: np.ndarray) -> Table:
    """The table with columns for the round and the date, from the last line above each game that names a round."""
    preamble = [" ".join(row).strip() for row in table.preamble]
    above = next(filter(names_round, reversed(preamble)), "")
    if is_game.all() and not above:
        return table
    lines = objects([""] * len(table))
    for position in np.flatnonzero(~is_game):
        lines[position] = " ".join(column.cells[position] for column in table.columns).strip()
    round_lines = pd.Series(lines, dtype=object)
    round_lines = round_lines.where(round_lines.map(names_round).astype(bool)).ffill().fillna(above)
    if not round_lines.any():
        return table
    cells = round_lines.to_numpy()
    dates = {line: "".join(find_dates(line)[:1]) for line in set(cells)}
    added = [FileColumn("round", "", 0, cells), FileColumn("date", "", 0, objects([dates[line] for line in cells]))]
    return replace(table, columns=[*table.columns, *added])
