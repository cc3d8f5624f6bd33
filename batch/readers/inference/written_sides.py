"""Takes a crosstable's cells apart into opponents, colours and marks, without knowing what any mark means."""

import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from batch.readers import values
from batch.readers.inference.cell_kinds import is_result, match_points
from batch.readers.languages.headings import round_of
from batch.readers.layouts.numbering import grid_numbers, swiss_numbers
from batch.readers.tables.table import Table
from batch.readers.values.notation import is_diagonal

_HALF = re.compile(r"(?:(?<![0-9])(?:1/2|0?[.,]50?)|(?<=[1-9])\.50?)(?![0-9])")
_NO_DECIMALS = re.compile(r"(?<=[0-3])[.,]0+(?![0-9])")
_SEPARATORS = re.compile(r"[\s;|/,:()\[\]._]")
_DASH_BETWEEN = re.compile(r"(?<=\w)-(?=[\w+=-])")
_COLOUR_WORDS = {"white": "w", "black": "b"}
_COLOUR_PAIRS = [set(pair) for pair in ("wb", "ws", "wz", "vm", "vs", "hs", "бч", "bn", "bp", "bc", "bč", "bs")]
FIRST, LAST = 0, -1


class WrittenSide(NamedTuple):
    """One filled cell. `row` and `column` are its place in the table."""

    row: int
    column: int
    text: str
    opponent: int  # 0 for nobody
    mark: str
    colour: str = ""
    mirror: str | None = None  # the mark on the opponent's side, if that names this player back
    is_named: bool = False  # by some cell of the same round
    is_in_grid: bool = False


_Cell = tuple[int, int]  # a row and a column


@values.remembered
def opponent_and_rest(text: str, position: int) -> tuple[int, str]:
    """The first or the last number in a cell, or 0; and the rest without separators."""
    written = _with_plain_scores(text)
    numbers = list(re.finditer("[0-9]{1,4}", written))
    if not numbers:
        return 0, _SEPARATORS.sub("", written)
    number = numbers[position]
    return int(number[0]), _SEPARATORS.sub("", written[: number.start()] + written[number.end() :])


def _with_plain_scores(text: str) -> str:
    written = _NO_DECIMALS.sub("", _HALF.sub("½", values.plain(text)))
    return re.sub("white|black", lambda word: _COLOUR_WORDS[word[0]], written)


def swiss_sides(table: Table, rows: list[int]) -> list[WrittenSide]:
    """The sides in those rows of a table with a column for each round. The opponent is the number that names back."""
    readings = [_swiss_sides(table, rows, position) for position in (FIRST, LAST)]
    return _with_colours(*max(readings, key=lambda reading: len(reading[1])))


def _swiss_sides(table: Table, rows: list[int], position: int) -> tuple[dict[_Cell, WrittenSide], dict[_Cell, _Cell]]:
    """The sides by their cells, and the cell of each one's other side."""
    places = [place for place, column in enumerate(table.columns) if round_of(column.field)]
    texts = {(row, place): table.columns[place].cells[row] for row in rows for place in places}
    has_dashes = sum(len(_DASH_BETWEEN.findall(text)) > 1 for text in texts.values()) * 2 > len(texts)
    parts = {
        cell: opponent_and_rest(_DASH_BETWEEN.sub(" ", text) if has_dashes else text, position)
        for cell, text in texts.items()
    }
    opponents = np.array([[parts[row, place][0] for place in places] for row in rows], dtype=np.int64)
    numbers = swiss_numbers(replace(table.only(rows), problems=[]), opponents).tolist()
    number_of, row_of = dict(zip(rows, numbers, strict=True)), dict(zip(numbers, rows, strict=True))
    mirrors = {}
    for (row, place), (opponent, rest) in parts.items():
        other = (row_of.get(opponent, row), place)
        if other[0] != row and parts[other][0] == number_of[row] and (rest or parts[other][1]):
            mirrors[row, place] = other
    marks_of_games = {parts[cell][1] for cell in mirrors}
    named = {(row_of.get(opponent), cell[1]) for cell, (opponent, rest) in parts.items() if rest.strip("-")}
    sides = {}
    for cell, (opponent, rest) in parts.items():
        # In a bye such as "-;-;1", the only number is the score.
        is_bye = not opponent or (cell not in mirrors and opponent <= 3 and not rest.strip("-+"))
        if is_bye and not (opponent and rest in marks_of_games and texts[cell][0].isdigit()):
            score = _SEPARATORS.sub("", _with_plain_scores(texts[cell])) if opponent else rest
            opponent, rest = 0, score.strip("-")
        if texts[cell]:
            sides[cell] = WrittenSide(*cell, texts[cell], opponent, rest, is_named=cell in named)
    return sides, mirrors


def grid_sides(table: Table, rows: list[int]) -> list[WrittenSide]:
    """The sides in those rows of a table with a column for each opponent."""
    numbers = grid_numbers(replace(table.only(rows), problems=[])).tolist()
    place_of = {round_of(column.field): place for place, column in enumerate(table.columns) if round_of(column.field)}
    row_of = dict(zip(numbers, rows, strict=True))
    texts = {text for place in place_of.values() for text in table.columns[place].cells[rows]}
    # Dashes may also part the two games of a double round robin, and then 1-1 and 0-0 are among them.
    has_both_scores = len({match_points(text) for text in texts if match_points(text) > 0}) == 1
    sides, mirrors = {}, {}
    for number, row in row_of.items():
        for opponent, place in place_of.items():
            text = table.columns[place].cells[row]
            if text and opponent != number and not (is_diagonal(text) and opponent not in row_of):
                mark = _grid_mark(text, has_both_scores)
                sides[row, place] = WrittenSide(row, place, text, opponent, mark, is_in_grid=True)
                mirrors[row, place] = (row_of.get(opponent, -1), place_of.get(number, -1))
    return _with_colours(sides, {cell: other for cell, other in mirrors.items() if other in sides})


def _grid_mark(text: str, has_both_scores: bool) -> str:
    """The text without separators. Of a result for both sides, the player's own score."""
    written = _with_plain_scores(text)
    scores = re.fullmatch(r"\(?(.+?) ?[-:/x] ?(.+?)\)?", written)
    if scores and (is_result(text) or match_points(text) > 1):
        return scores[1] if has_both_scores else f"{scores[1]} {scores[2]}"
    return _SEPARATORS.sub("", written)


def _with_colours(sides: dict[_Cell, WrittenSide], mirrors: dict[_Cell, _Cell]) -> list[WrittenSide]:
    """The sides with their colours taken out of their marks, and with the marks of their other sides."""
    pairs = [(sides[cell].mark, sides[other].mark) for cell, other in mirrors.items()]
    if {mark for pair in pairs for mark in pair} in _COLOUR_PAIRS:
        return []  # the cells are pairings without results
    found = [(letters in _COLOUR_PAIRS, end, letters) for end in (FIRST, LAST) if (letters := _colours(pairs, end))]
    if found:
        is_known, end, letters = max(found, key=lambda candidate: candidate[0])
        for cell, side in sides.items():
            letter, rest = (side.mark[:1], side.mark[1:]) if end == FIRST else (side.mark[-1:], side.mark[:-1])
            if side.opponent and (letter in letters or (letter == "-" and rest)):
                sides[cell] = side._replace(mark=rest, colour=letter.strip("-") if is_known else "")
    return [
        side._replace(mirror=sides[mirrors[cell]].mark) if cell in mirrors else side for cell, side in sides.items()
    ]


def _colours(pairs: list[tuple[str, str]], end: int) -> set[str]:
    """The two letters at that end of the marks by which nearly every game's sides differ; else none."""
    long = [(mark, other) for mark, other in pairs if min(len(mark), len(other)) > 1]
    counts = Counter(frozenset((mark[end], other[end])) for mark, other in long)
    if not counts:
        return set()
    letters, count = counts.most_common(1)[0]
    if len(letters) < 2 or count < 0.6 * len(pairs) or letters & set("0123½+-="):
        return set()
    is_short = sum(len(mark) == 2 for mark, _ in long) * 2 > len(long)
    return set(letters) if is_short or letters in _COLOUR_PAIRS else set()
