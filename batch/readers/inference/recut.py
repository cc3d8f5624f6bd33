"""Cuts a grid's rows anew by their words, where its cells are not the table's: typed lines, and ragged pastes."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from operator import itemgetter

from batch.readers.containers.grid import Grid
from batch.readers.containers.typed_lines import has_two_scores, typed_game, with_two_scores
from batch.readers.inference.cell_kinds import is_result
from batch.readers.tables.table import Table

_LONGEST_LINE = 2_000
_MOST_WORDS = 250  # in a row of a table; the search for its results grows with the square of this
# The order in which nearly every program prints a player. Pasting adds and drops tabs, and blank cells vanish.
_PLAYER = re.compile(
    r"(?:(?P<place>[0-9]{1,4}(?:-[0-9]{1,4})?)[.):]? )?(?:(?P<no>[0-9]{1,4})\.? )?(?:(?P<title>W?[GIFC]M|A[GIFC]M) )?"
    r"(?P<name>[^\W\d][^0-9½*+=]{1,80}?)(?: (?P<short_title>W?[GIFC]M|w?[gmfc]))?(?: (?P<early_federation>[A-Z]{3}))?"
    r"(?: (?P<rating>0|[0-9]{3,4}))?(?: (?P<federation>[A-Z]{3}))?"
    r" (?P<rest>(?:[-+=01½*.]+|[xX]+|\S{0,3}[0-9]\S*|bye\S*)(?: .*)?)"
)
_OF_TYPED_NAMES = ("white", "black", "first_player", "second_player")
_NAME_AND_MORE = re.compile(r"(?P<name>.+?),?(?: (?:and|&) .+|(?: [a-z]+)+)")


def as_typed_games(grid: Grid, rows: list[int]) -> Grid | None:
    """The grid with cells for each of those rows that is a game, as in "Ann - Bob 1-0"; None without such rows."""
    lines = [index for index in rows if not any(is_result(cell) for cell in grid.rows[index][1:])]
    typed = _recut(grid, lines, typed_game)
    if typed and any(has_two_scores(row) for row in typed.rows):
        typed = _recut(grid, lines, with_two_scores)
    # The text between a page's tables has no place, so it goes by its line among all the page's.
    numbers = [number or index for index, number in enumerate(grid.numbers, 1)]
    return replace(typed, numbers=numbers) if typed else None


def report_remarks_in_names(table: Table) -> None:
    """Reports each typed name that is another player's with more words, as "Bob at last" and "Bob and Cy" are."""
    columns = [column for column in table.columns if column.field in _OF_TYPED_NAMES]
    names = {name for column in columns for name in column.cells}
    for column in columns:
        for position, text in enumerate(column.cells):
            parts = _NAME_AND_MORE.fullmatch(text)
            if parts and parts["name"] in names and text[0].isupper():
                table.report("unreadable-name.remark", position, column, text=text, name=parts["name"])


def as_players_by_words(grid: Grid, rows: list[int]) -> Grid | None:
    """The grid with cells for each of those rows that is a player with results; None without such rows."""
    return _recut(grid, rows, _player_cells)


def as_words(grid: Grid, rows: list[int]) -> Grid | None:
    """The grid with a cell for each word, if most of those rows are one cell with as many words, as "Ann Bob 1" is."""
    lines = [grid.rows[index][0] for index in rows if len(grid.rows[index]) == 1]
    if sum(bool(typed_game(line)) for line in lines) * 2 > len(rows):
        return None  # as mere words, they would lose their colours and remarks
    widths = Counter(len(_words(line)) for line in lines)
    width, count = max(
        ((width, count) for width, count in widths.items() if width > 2), key=itemgetter(1), default=(0, 0)
    )
    if count * 2 <= len(rows):
        return None
    return _recut(grid, rows, lambda line: words if abs(len(words := _words(line)) - width) < 2 else [])


def _words(line: str) -> list[str]:
    return line.split(":") if line.count(":") > 1 and not re.search("[0-9]:[0-9]", line) else line.split()


def _recut(grid: Grid, rows: list[int], cells_of: Callable[[str], list[str]]) -> Grid | None:
    cut = {index: cells for index in rows if 0 < len(cells := cells_of(_line(grid.rows[index]))) <= _MOST_WORDS}
    if len(cut) < 2:
        return None
    return replace(grid, rows=[cut.get(index) or [_line(row)] for index, row in enumerate(grid.rows)], is_recut=True)


def _line(row: list[str]) -> str:
    return " ".join(filter(None, row))[:_LONGEST_LINE]


def _player_cells(line: str) -> list[str]:
    match = _PLAYER.fullmatch(line)
    if match is None:
        return []
    parts = match.groupdict("")
    title, federation = parts["title"] or parts["short_title"], parts["early_federation"] or parts["federation"]
    return [parts["place"], parts["no"], title, parts["name"], parts["rating"], federation, *parts["rest"].split()]
