"""Learns how a crosstable writes its results, from both sides agreeing and the totals adding up.

A cell is taken apart into an opponent, a colour and a mark. A mark is then known by the marks that answer it: a draw
answers itself, and a win answers a loss. Which of two is the win, only the totals can prove.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from batch.model.reasons import objects
from batch.readers import values
from batch.readers.inference.cell_kinds import number_in
from batch.readers.inference.written_sides import WrittenSide
from batch.readers.tables.table import FileColumn, Table
from batch.readers.values.notation import Cell, grid_cell, swiss_cell

_MOST_UNKNOWN = 5  # marks; a table with more is not a crosstable in any notation
_AGREEING, _MOSTLY = 0.6, 0.85
_ANSWER = {"1": "0", "½": "½", "0": "1", "+": "-", "-": "+", "*": "*"}
_USUAL = {
    **dict.fromkeys(("w", "win", "won"), "1"), **dict.fromkeys(("=", "d", "draw", "drew"), "½"),
    **dict.fromkeys(("l", "loss", "lost"), "0"), **dict.fromkeys(("+", ">", "x", "+-"), "+"),
    **dict.fromkeys(("-", "<", "f", "-+", "--"), "-"), **dict.fromkeys(("", "*", "?"), "*"),
}  # fmt: skip
_WINS = "vsgw"  # victoire, Sieg, gain, winst; the surest last, since V is also Verlust
_FORFEIT = re.compile(r"[fk]?([-+01])(?:f|ff|k|wo|def|r)|f([-+01])")
_WITHOUT_OPPONENT = "without opponent: "  # sets such a cell's text apart from the marks of games
Symbols = dict[str, str]  # for each mark, the same result in our notation: 1, ½, 0, +, - or *


@dataclass(frozen=True)
class LearntNotation:
    """`table` has its results and totals in a notation that we read. `guesses` are the marks that are not proved."""

    table: Table
    games: int  # whose sides agree
    agrees: bool  # most sides with an opponent belong to those; the others are then reported as faults
    guesses: Symbols
    is_totalled: bool  # the totals add up
    scores: np.ndarray  # of each row, by its known marks


def learn_notation(table: Table, sides: list[WrittenSide], answers: Mapping[str, str]) -> LearntNotation | None:
    """The table, read from its sides. `answers` are the officer's symbols. None if too many marks are unknown."""
    symbols = _usual_symbols(sides)
    symbols |= _bye_symbols(sides, symbols)
    options = _options(sides, symbols)
    if len(options) > _MOST_UNKNOWN or not sides:
        return None
    candidates = [_merged(choice) for choice in product(*options)]
    totals = _totals(table, candidates[0])
    fits = [_best_fit(sides, _with_byes(sides, symbols | candidate), totals) for candidate in candidates]
    best = max(range(len(fits)), key=lambda index: fits[index][0])
    rows, column = fits[best]
    is_totalled = rows >= _MOSTLY * len({side.row for side in sides})
    if not is_totalled:
        best, column = 0, None
    guesses = {}
    for mark, symbol in candidates[best].items():
        rivals = [fit[0] for fit, other in zip(fits, candidates, strict=True) if other[mark] != symbol]
        is_proved = is_totalled and max(rivals, default=0) < rows and (symbol not in "+-*" or _is_bye(mark))
        if not is_proved:
            guesses[_label(mark)] = symbol
    answered = {mark: answers[label] for mark in candidates[best] if (label := _label(mark)) in answers}
    symbols = _with_byes(sides, symbols | candidates[best] | answered)
    games = [side for side in sides if side.opponent]
    agreed = sum(side.mirror is not None and _agree(symbols.get(side.mark), symbols.get(side.mirror)) for side in games)
    respelt = _respelt(table, sides, symbols, column, totals)
    points = [_points(symbols.get(_key(side), "*")) for side in sides]
    scores = np.bincount([side.row for side in sides], points, len(table))
    return LearntNotation(respelt, agreed // 2, agreed >= max(_AGREEING * len(games), 1), guesses, is_totalled, scores)


def _label(mark: str) -> str:
    return mark.removeprefix(_WITHOUT_OPPONENT)


def _is_bye(mark: str) -> bool:
    return mark.startswith(_WITHOUT_OPPONENT)


def _key(side: WrittenSide) -> str:
    return side.mark if side.opponent else _WITHOUT_OPPONENT + side.text


def _merged(choice: tuple[Symbols, ...]) -> Symbols:
    return {mark: symbol for symbols in choice for mark, symbol in symbols.items()}


def _answering_marks(sides: list[WrittenSide]) -> dict[str, str]:
    """For each mark, the one that the opponent has most often."""
    answers: dict[str, Counter[str]] = defaultdict(Counter)
    for side in sides:
        if side.mirror is not None:
            answers[side.mark][side.mirror] += 1
    return {mark: counts.most_common(1)[0][0] for mark, counts in answers.items()}


def _usual_symbols(sides: list[WrittenSide]) -> Symbols:
    """The marks that mean what they usually do. A letter may not: D is a defeat where it answers V."""
    marks = {side.mark for side in sides if side.opponent}
    symbols = {mark: symbol for mark in marks if (symbol := _usual_symbol(mark))}
    if "=" in marks and not {"1", "0"} & set(symbols.values()):
        symbols |= {"+": "1", "-": "0"}
    answers = _answering_marks(sides)
    contradicted = [
        mark
        for mark, answer in answers.items()
        if mark.isalpha() and mark in symbols and not _agree(symbols[mark], symbols.get(answer))
    ]
    return {mark: symbol for mark, symbol in symbols.items() if mark not in contradicted}


def _usual_symbol(mark: str) -> str:
    if mark in _USUAL:
        return _USUAL[mark]
    if forfeit := _FORFEIT.fullmatch(mark):
        return "+" if (forfeit[1] or forfeit[2]) in "+1w" else "-"
    # `grid_cell` reads at most 24 games.
    return mark if re.fullmatch("[0-3]|[12]?½|[-+=01½](?: ?[-+=01½]){1,23}", mark) else ""


def _bye_symbols(sides: list[WrittenSide], symbols: Symbols) -> Symbols:
    """The points of the cells without an opponent that we know, unless they end in a mark that is being learnt."""
    unknown = {side.mark for side in sides if side.opponent} - symbols.keys()
    byes = {}
    for side in sides:
        if not side.opponent and side.mark not in unknown and (cell := _bye(side)):
            byes[_key(side)] = {0.5: "½", 1.0: "1", 2.0: "2", 3.0: "3"}.get(cell.points, "0")
    return byes


def _bye(side: WrittenSide) -> Cell | None:
    for text in (side.text, side.mark):
        try:
            cell = swiss_cell(text, "12w1")
        except values.BadValue:
            continue
        if not cell.opponent:
            return cell
    return None


def _with_byes(sides: list[WrittenSide], symbols: Symbols) -> Symbols:
    """The symbols, where a cell without an opponent that ends in a learnt mark has that mark's."""
    byes = {_key(side): symbols[side.mark] for side in sides if not side.opponent and side.mark in symbols}
    return byes | symbols


def _options(sides: list[WrittenSide], symbols: Symbols) -> list[list[Symbols]]:
    """For each unknown mark, or two that answer each other, what it may mean; the likeliest first.

    A mark that stands only once is a slip, and stays unknown.
    """
    answers = _answering_marks(sides)
    marks = {side.mark for side in sides if side.opponent}
    counts = Counter(_key(side) for side in sides if side.opponent or (side.mark not in marks and not side.is_named))
    is_played = {"1", "0"} <= set(symbols.values())
    has_draws = "½" in symbols.values()
    options, seen = [], set(symbols)
    for mark, count in counts.most_common():
        answer = answers.get(mark)
        if mark in seen or not mark.strip("0123456789½"):  # a number means itself
            continue
        if _is_bye(mark):
            options.append([{mark: symbol} for symbol in "0½1"])
        elif answer and answer != mark and answer not in seen and count > 1:
            upper, lower = _likelier_win_first(sides, mark, answer)
            won, lost = "+-" if is_played else "10"
            options.append([{upper: won, lower: lost}, {upper: lost, lower: won}])
            is_played = True
            seen.add(answer)
        elif answer == mark:
            options.append([{mark: symbol} for symbol in ("*½" if has_draws else "½*")])
            has_draws = True
        elif count > 1 and answer is not None and symbols.get(answer) in _ANSWER:
            options.append([{mark: symbol} for symbol in dict.fromkeys((_ANSWER[symbols[answer]], "1", "0"))])
        seen.add(mark)
    return options


def _likelier_win_first(sides: list[WrittenSide], mark: str, other: str) -> list[str]:
    """The two marks. A win is likelier to begin as a word for one does, and else to stand higher in the table."""

    def key(letters: str) -> tuple[int, float]:
        rows = [side.row for side in sides if side.mark == letters]
        return -_WINS.find(letters[:1]), sum(rows) / len(rows)

    return sorted((mark, other), key=key)


@values.remembered
def _points(symbol: str) -> float:
    if symbol == "*":
        return 0
    return sum(1 if cell.outcome == "forfeit win" else float(np.nan_to_num(cell.points)) for cell in grid_cell(symbol))


@values.remembered
def _agree(symbol: str | None, other: str | None) -> bool:
    """Whether the two can be the sides of a game, or of all the games in a grid's cell, under some scoring."""
    if symbol is None or other is None:
        return False
    if symbol in ("*", "+", "-") or other in ("*", "+", "-"):
        return other == _ANSWER.get(symbol) or symbol == other == "-"
    points = sorted(map(_points, (symbol, other)))
    return sum(points) == len(grid_cell(symbol)) or points in ([0, 2], [0, 3], [0.5, 1.5])


def _totals(table: Table, likeliest: Symbols) -> dict[int, np.ndarray]:
    """The columns that may be totals, by their places. A learnt mark may stand for their halves, as in 7x."""
    halves = [re.escape(mark) for mark, symbol in likeliest.items() if symbol in "½*" and not _is_bye(mark)]
    half = re.compile(f"(?:{'|'.join(['½', '=', *halves])})$")
    wanted = "points" if table.find("points") else ""
    return {
        place: np.array(
            [number_in(half.sub("½", re.sub(" ?/ ?[0-9]+$", "", values.plain(cell)))) for cell in column.cells]
        )
        for place, column in enumerate(table.columns)
        if column.field == wanted
    }


def _best_fit(sides: list[WrittenSide], symbols: Symbols, totals: dict[int, np.ndarray]) -> tuple[int, int | None]:
    """For how many rows the results add up to their total, in the column where most do; and its place."""
    if not totals:
        return 0, None
    points = [_points(symbols[key]) if (key := _key(side)) in symbols else math.nan for side in sides]
    rows = [side.row for side in sides]
    sums = np.bincount(rows, points, len(next(iter(totals.values()))))
    fits = {place: int((sums == total)[np.unique(rows)].sum()) for place, total in totals.items()}
    place = max(fits, key=fits.__getitem__)
    return fits[place], place


def _respelt(
    table: Table, sides: list[WrittenSide], symbols: Symbols, total: int | None, totals: dict[int, np.ndarray]
) -> Table:
    """The table with cells such as 12w:1, or w:1 in a grid. A cell whose mark is unknown stays as it is."""
    cells = {side.column: np.array(table.columns[side.column].cells, dtype=object) for side in sides}
    for side in sides:
        if (symbol := symbols.get(_key(side))) is not None:
            cells[side.column][side.row] = _written(side, symbol.strip("*"))
    columns = [replace(column, cells=cells.get(place, column.cells)) for place, column in enumerate(table.columns)]
    if total is not None:
        columns[total] = _total_column(columns[total], totals[total])
    return replace(table, columns=columns)


def _written(side: WrittenSide, symbol: str) -> str:
    if not side.is_in_grid:
        return f"{side.opponent}{side.colour}:{symbol}"
    return f"{side.colour}:{symbol}" if side.colour and symbol else symbol


def _total_column(column: FileColumn, totals: np.ndarray) -> FileColumn:
    cells = [cell if math.isnan(total) else f"{total:g}" for cell, total in zip(column.cells, totals, strict=True)]
    return replace(column, field="points", cells=objects(cells))
