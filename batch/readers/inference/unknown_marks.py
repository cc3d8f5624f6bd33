"""Rewrites a table's results in a notation that we read, where they have marks that we do not know."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from batch.model.reasons import objects
from batch.readers import values
from batch.readers.inference.cell_kinds import is_name, match_points, number_in
from batch.readers.inference.learnt_notation import Symbols, learn_notation
from batch.readers.inference.written_sides import grid_sides, swiss_sides
from batch.readers.languages.headings import SIDES, headings_with, is_sides_header
from batch.readers.layouts.crosstable import is_vega_text, notation_of
from batch.readers.layouts.double_rounds import split_double_rounds
from batch.readers.tables.game_columns import names_colours, player_key, winning_sides
from batch.readers.tables.player_columns import full_names
from batch.readers.tables.table import FileColumn, Table, codes_of
from batch.readers.values.notation import grid_cell, is_diagonal, is_readable, swiss_cell
from batch.readers.values.remarks import says_draw, says_unplayed

_MOST_MARKS = 8
_BLANK = "( )"
_OF_PLAYERS = (*SIDES, "first_player", "second_player", "name", "white_id", "black_id")
_AS_RESULT = {"1": "1-0", "½": "½-½", "0": "0-1", "+": "+:-", "-": "-:+", "*": "*"}
# The usual ways to code a result as a number, each with the code that is the rarest where it is used: the draw's.
_NUMBER_CODES = (
    {"1": "1", "0": "½", "-1": "0"},
    {"1": "1", "x": "½", "2": "0"},
    {"1": "1", "0": "½", "2": "0"},
    {"2": "1", "1": "½", "0": "0"},
    {"0": "1", "2": "½", "1": "0"},
    {"1": "1", "3": "½", "2": "0"},
    {"1": "1", "0.5": "½", "2": "0"},
)


def with_usual_marks(table: Table, answers: Mapping[str, str]) -> tuple[Table, Symbols]:
    """The table, and for each mark that it does not prove the likeliest symbol, or "". `answers` are symbols too."""
    if table.rounds:
        return _crosstable(table, answers)
    return _game_list(table, answers)


def _crosstable(table: Table, answers: Mapping[str, str]) -> tuple[Table, Symbols]:
    names = full_names(table)
    if names is None or _unknown_cells(table) < 2 or _unknown_cells(split_double_rounds(table)[0]) < 2:
        return table, {}  # a single one is a slip
    if is_vega_text(table):
        return table, {}
    rows = [row for row, name in enumerate(names.cells) if is_name(name)]
    may_be_grid = all(column.heading.isdecimal() for column in table.rounds)
    for sides_of in [swiss_sides, grid_sides] if may_be_grid else [swiss_sides]:
        learnt = learn_notation(table, sides_of(table, rows), answers) if rows else None
        if learnt and learnt.agrees:
            return learnt.table, learnt.guesses
    return table, {}


def _unknown_cells(table: Table) -> int:
    """How many of the players' results are not in the notation that most are in."""
    counts = Counter(text for column in table.rounds for text in column.cells)
    notation = notation_of(table, set(counts))
    unknown = {text for text in counts if not _is_known(text, notation)}
    names = full_names(table)
    if not unknown or names is None:
        return 0
    rows = [row for row, name in enumerate(names.cells) if is_name(name)]
    return sum(column.cells[row] in unknown for column in table.rounds for row in rows)


@values.remembered
def _is_known(text: str, notation: str) -> bool:
    try:
        if notation:
            swiss_cell(text, notation)
        elif not is_diagonal(text):
            grid_cell(text)
    except values.BadValue:
        return False
    return bool(notation) or not match_points(text) > 0


def _game_list(table: Table, answers: Mapping[str, str]) -> tuple[Table, Symbols]:
    column = table.find("result", "white_score", "winner", "points")
    if column is None or table.find("loser", "black_score") or table.fields.count("result") > 1:
        return table, {}
    if column.field == "winner" and (numbers := _winners_ones_and_zeros(table, column)):
        return _respelt(table, column, {**numbers, **answers}), numbers
    marks = _winners_marks(table, column) if column.field == "winner" else set(codes_of(column.cells)[1])
    if column.field == "winner" and not table.find("draw") and not any(map(says_draw, marks)):
        table, column = _with_blanks_named(table, column)
        marks.add(_BLANK)
    codes, texts = codes_of(column.cells)
    unknown = [text for text in texts if text in marks and not is_readable(text) and text != column.heading]
    counts = Counter(dict(zip(texts, np.bincount(codes).tolist(), strict=True)))
    if (_BLANK not in unknown and sum(counts[text] for text in unknown) < 2) or len(unknown) > _MOST_MARKS:
        return table, {}
    guesses = _number_codes(counts, column.field) or {text: _guess(text) for text in unknown}
    if {"1-0", "0-1"} <= {text.replace(" ", "") for text in texts} and "½" not in guesses.values():
        guesses = {
            text: symbol or ("*" if counts[text] > 1 and text.isalpha() else "") for text, symbol in guesses.items()
        }
    proved = {text: symbol for text, symbol in guesses.items() if headings_with({}).field(text) in SIDES}
    if not table.find(*SIDES) or not names_colours(table):
        proved = {}
    guesses = {text: symbol for text, symbol in guesses.items() if symbol or counts[text] > 1}
    unproved = {text: symbol for text, symbol in guesses.items() if text not in proved}
    return _respelt(table, column, {**guesses, **answers}), unproved


def _respelt(table: Table, column: FileColumn, symbols: Symbols) -> Table:
    """The table with a result in the place of each of those marks in the column."""
    codes, texts = codes_of(column.cells)
    results = {text: _spelt(symbol, text, table) for text, symbol in symbols.items() if symbol}
    respelt = replace(column, cells=objects([results.get(text, text) for text in texts])[codes])
    return replace(table, columns=[respelt if other is column else other for other in table.columns])


def _winners_ones_and_zeros(table: Table, winners: FileColumn) -> Symbols:
    """The likeliest meanings, if the only numbers are 0 and 1: these may be scores, or number the sides."""
    texts = codes_of(winners.cells)[1]
    numbers = {text: number_in(text) for text in texts if not np.isnan(number_in(text))}
    if 0 not in numbers.values() or not set(numbers.values()) <= {0, 1}:
        return {}
    if numbers.keys().isdisjoint(winning_sides(winners, table.columns)):  # they are players, who go by numbers
        return {}
    return {text: f"{number:g}" for text, number in numbers.items()}


def _spelt(symbol: str, text: str, table: Table) -> str:
    """What takes the place of a mark. Where a row is one player's, who may have Black, the score is their own."""
    if is_sides_header(table.fields) and not _sides_named(text):
        return symbol.strip("*")
    return _AS_RESULT[symbol]


def _winners_marks(table: Table, winners: FileColumn) -> set[str]:
    """The winners' texts that name no player. A name on the wrong row is a slip, and no mark either."""
    sides = winning_sides(winners, table.columns)
    players = {
        player_key(name) for column in table.columns if column.field in _OF_PLAYERS for name in set(column.cells)
    }
    return {text for text in set(winners.cells[winners.cells == sides]) if player_key(text) not in players}


def _with_blanks_named(table: Table, winners: FileColumn) -> tuple[Table, FileColumn]:
    """The table with a mark for each game without a winner, which may be a draw or not yet played; and that column."""
    seats = [
        column.cells != "" for column in table.columns if column.field in (*SIDES, "first_player", "second_player")
    ]
    is_blank = np.logical_and.reduce([winners.cells == "", *seats])
    named = replace(winners, cells=np.where(is_blank, _BLANK, winners.cells))
    return replace(table, columns=[named if column is winners else column for column in table.columns]), named


def _number_codes(counts: Counter[str], field: str) -> Symbols:
    """The likeliest meanings, if the results are numbers that are not the first player's score."""
    written = {text: values.plain(text).removesuffix(".0") for text in counts if text}
    fitting = [codes for codes in _NUMBER_CODES if set(written.values()) <= codes.keys()]
    if not fitting:
        return {}

    def draws(codes: Symbols) -> int:
        return sum(counts[text] for text, code in written.items() if codes[code] == "½")

    codes = fitting[0] if field == "winner" else min(fitting, key=draws)
    return {text: codes[code] for text, code in written.items()}


def _guess(text: str) -> str:
    """What a word in the place of a result most likely means for White; "" if nothing tells."""
    sides = _sides_named(text)
    if says_draw(text) or text.lower() in ("x", _BLANK):
        return "½"
    if len(sides) != 1:
        return "*" if says_unplayed(text) else ""
    has_lost = bool(re.search("resign|los[te]", text.lower()))
    return "1" if (sides == {"white"}) != has_lost else "0"


def _sides_named(text: str) -> set[str]:
    return {headings_with({}).field(word) for word in (text, *text.split())} & set(SIDES)
