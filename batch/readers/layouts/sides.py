"""A row for each player and game, brought to a game list. A game may stand once, or once for each side."""

from dataclasses import replace

import numpy as np
import pandas as pd

from batch.model.events import Events
from batch.model.names import name_key
from batch.model.reasons import objects
from batch.model.schemas import COLOUR
from batch.readers import values
from batch.readers.languages.headings import SIDE_FIELDS
from batch.readers.layouts.game_list import read_game_list, without_colours
from batch.readers.layouts.scoring import colours_of
from batch.readers.tables.table import FileColumn, Table
from batch.readers.tables.team_columns import board_column, team_column
from batch.readers.values.notation import NO_PLAYER, OWN_SCORE, game_result, is_readable

_WORDS = {"w": "1", "win": "1", "won": "1", "d": "½", "draw": "½", "drew": "½", "l": "0", "loss": "0", "lost": "0"}
_ANSWERS = {"1": "0", "½": "½", "0": "1", "+": "-", "-": "+"}
_MOSTLY = 0.8


def read_sides(table: Table) -> Events:
    """The table's events, with each game once."""
    table = table.only((table.texts("name") != "") | (table.texts("opponent") != ""))
    table = _with_names_repeated(table)
    names, opponents = table.texts("name"), table.texts("opponent")
    named = dict(zip(table.texts("no", "id"), names, strict=True))
    opponents = objects([named.get(text, text) if text.isdigit() else text for text in opponents])
    result = table.find("result") or table.column("points")
    marks = objects([_mark(text) for text in result.cells])
    mirror = _mirrors(table, names, opponents, marks)
    letters = [values.plain(text)[:1].strip("-") for text in table.texts("colour")]
    colours = COLOUR.categories.to_numpy()[colours_of(letters)]
    has_opponent = np.array([name_key(text) not in NO_PLAYER for text in opponents], dtype=bool)
    is_black = (colours == "b") & has_opponent
    of_player = {"": replace(table.column("name"), cells=names)}
    of_player |= {f"_{field}": column for field in SIDE_FIELDS if (column := table.find(field))}
    columns = [column for column in table.columns if column.field in ("round", "date", "event")]
    columns += [_of_either_side(column, mirror) for column in table.columns if column.field in ("", "status")]
    if team := team_column(table):
        of_player["_team"] = team
        if board := board_column(table):
            columns.append(board)
    for ending, column in of_player.items():
        theirs = _of_opponents(table, column, names, opponents, mirror) if ending else opponents
        for side, swapped in (("white", is_black), ("black", ~is_black)):
            columns.append(replace(column, field=side + ending, cells=np.where(swapped, theirs, column.cells)))
    implied = objects([_ANSWERS.get(mark, "") for mark in marks])
    answers = np.where((mirror >= 0) & (marks[mirror] != ""), marks[mirror], implied)
    # Where one row has no result, the other's would stand alone, and be taken for White's.
    marks = np.where((mirror >= 0) & (marks == ""), implied[mirror], marks)
    pairs = zip(np.where(is_black, answers, marks), np.where(is_black, marks, answers), has_opponent, strict=True)
    cells = [f"{white}:{black}" if white and black and met else white or black for white, black, met in pairs]
    games = replace(table, columns=[*columns, replace(result, field="result", cells=objects(cells))])
    events = read_game_list(games.only((mirror < 0) | (mirror > np.arange(len(table)))))
    return events if (colours != "")[has_opponent].all() else without_colours(events)


def _with_names_repeated(table: Table) -> Table:
    """The table with a player on every row, if each is typed only above their games, or in a merged cell."""
    names = table.texts("name")
    is_typed = names != ""
    has_blanks = (~is_typed).sum() > 1  # a single one is more likely a slip
    is_each_typed_once = len(set(names[is_typed])) == is_typed.sum()
    if not (has_blanks and is_typed[0] and is_each_typed_once):
        return table
    typed_at = np.maximum.accumulate(np.where(is_typed, np.arange(len(table)), 0))
    columns = [
        replace(column, cells=np.where(column.cells == "", column.cells[typed_at], column.cells))
        if column.field in ("name", *SIDE_FIELDS)
        else column
        for column in table.columns
    ]
    return replace(table, columns=columns)


def _mark(text: str) -> str:
    """A player's own result as one of _ANSWERS, however it is written. Any other text stays, such as 1-0."""
    written = values.plain(text)
    if written in _ANSWERS or not (OWN_SCORE.fullmatch(written) and is_readable(written)):
        return _WORDS.get(written, written)
    own = game_result(written)[0]
    if own.outcome == "played":
        return {1.0: "1", 0.5: "½", 0.0: "0"}.get(own.points, written)
    return {"forfeit win": "+", "forfeit loss": "-"}.get(own.outcome, written)


def _of_either_side(column: FileColumn, mirror: np.ndarray) -> FileColumn:
    """A column such as notes or time controls, with a blank cell filled from the game's other row."""
    return replace(column, cells=np.where((column.cells == "") & (mirror >= 0), column.cells[mirror], column.cells))


def _mirrors(table: Table, names: np.ndarray, opponents: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """For each row, the one that tells the same game from the other side; else -1."""
    rows = pd.DataFrame({"own": map(name_key, names), "other": map(name_key, opponents), "mark": marks})
    occasion = ["event", "round" if table.find("round") else "date"]
    rows = rows.assign(**{key: table.texts(key) for key in occasion}, row=rows.index)
    mirror = _paired(rows, occasion)
    if (mirror >= 0).sum() >= _MOSTLY * (~rows["other"].isin(NO_PLAYER)).sum():
        # Every game stands twice, so two rows that are left over differ only by a slip in the round.
        mirror[mirror < 0] = _paired(rows[mirror < 0], ["event"])
    elif not table.find("round"):
        mirror[:] = -1  # the few pairs that stand both ways have met twice
    return np.where(rows["own"] == rows["other"], -1, mirror)


def _paired(rows: pd.DataFrame, occasion: list[str]) -> np.ndarray:
    """For each row, the `row` of the same occasion in which the two players have changed places; else -1."""
    # Two sides may list their meetings in different orders, so each puts them in the order of one side's results.
    rows = rows.assign(order=rows["mark"].where(rows["own"] < rows["other"], rows["mark"].map(_ANSWERS)))
    rows["meeting"] = rows.sort_values("order", kind="stable").groupby([*occasion, "own", "other"]).cumcount()
    turned = rows.rename(columns={"own": "other", "other": "own"})
    return rows.merge(turned, "left", [*occasion, "own", "other", "meeting"])["row_y"].fillna(-1).to_numpy(int).copy()


def _of_opponents(
    table: Table, column: FileColumn, names: np.ndarray, opponents: np.ndarray, mirror: np.ndarray
) -> np.ndarray:
    """A fact of each opponent: from their side of the game, else this row, else their first row."""
    first = dict(zip(map(name_key, names[::-1]), column.cells[::-1], strict=True))
    stated = table.texts("opponent_rating" if "rating" in column.field else f"opponent_{column.field}")
    known = np.where(stated != "", stated, objects([first.get(name_key(text), "") for text in opponents]))
    return np.where(mirror >= 0, column.cells[mirror], known)
