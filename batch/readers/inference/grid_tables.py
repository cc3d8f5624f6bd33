"""A grid's tables of games. Its headings propose them first; where the cells do not confirm that, its content does."""

from collections.abc import Sequence
from dataclasses import dataclass

from batch.model.messages import Message
from batch.model.schemas import RATING_COLUMNS
from batch.readers.containers.grid import Grid
from batch.readers.containers.typed_lines import has_result, typed_game
from batch.readers.inference import cell_kinds as kinds
from batch.readers.inference.block import Layout
from batch.readers.inference.crosstable_layouts import crosstable_layouts
from batch.readers.inference.crosstable_proof import MAY_BE_PERFORMANCES
from batch.readers.inference.game_list_layouts import game_list_layouts
from batch.readers.inference.player_meanings import may_have_new_ratings
from batch.readers.inference.recut import as_players_by_words, as_typed_games, as_words
from batch.readers.languages.headings import SIDES, Headings, is_game_header, is_sides_header, round_of
from batch.readers.tables.finding import find_tables
from batch.readers.tables.game_columns import names_colours
from batch.readers.tables.table import Table
from batch.readers.values.dates import dates_of_column
from batch.readers.values.notation import is_readable, is_swiss_cell
from batch.readers.values.remarks import says_draw

_LOOKED_AT = 200  # rows that tell whether the headings are right
_SHORT_LINE = 80  # characters; a longer one is prose
_MOST_RECUT = 5_000  # rows, unless the first ones are typed games
_FEWEST_BESIDE = 3  # games, for a table without known headings beside one that has them


@dataclass(frozen=True)
class GridTables:
    """What a grid has."""

    headed: list[Table]  # of games
    layouts: list[Layout]  # of games, found by their content
    others: list[Table]  # of players, without games
    unread: list[int]  # the numbers of the rows that have results, and are in no table


def tables_in(grid: Grid, headings: Headings) -> GridTables:
    """The grid's tables. No row is in two."""
    tables = find_tables(grid, headings)
    confirmed = [table for table in tables if has_games(table) and _is_confirmed(table)]
    taken = {number for table in confirmed for number in (table.header_row, *table.rows.tolist())}
    rows = [index for index, number in enumerate(grid.numbers) if not number or number not in taken]
    layouts = _by_content(grid, rows, headings)
    if confirmed:
        layouts = [layout for layout in layouts if layout.games >= _FEWEST_BESIDE]
    if confirmed or len(layouts) > 1:  # beside games with results, names alone are pairings still to be played
        layouts = [layout for layout in layouts if Message("doubt.winner-first") not in layout.doubts]
    read = {grid.numbers[index] for layout in layouts for index in layout.block.body} - {0}
    left = [table for table in tables if read.isdisjoint(table.rows.tolist()) and (len(table) or not layouts)]
    headed, others = list(filter(has_games, left)), [table for table in left if not has_games(table)]
    for table in filter(_may_have_new_ratings, headed):  # its content gave no reading that could be shown
        if column := table.find(*RATING_COLUMNS):
            table.report("ratings-after-play", column=column, heading=column.heading)
    taken = {number for table in left for number in table.rows.tolist()}
    taken |= {grid.numbers[index] for layout in layouts for index in layout.block.header if _has_headings(layout)} - {0}
    left_over = [index for index in _without(rows, layouts) if grid.numbers[index] not in taken]
    unread = _unread_results(grid, left_over, _typed_players(layouts))
    # A lone row may be a remark, unless it stands among the games or next to them.
    spans = [range(layout.block.body[0] - 1, layout.block.body[-1] + 2) for layout in layouts]
    if len(unread) == 1 and not any(unread[0] in span for span in spans):
        unread = []
    unread = [grid.numbers[index] or index + 1 for index in unread]
    return GridTables(headed, layouts, others, unread)


def has_games(table: Table) -> bool:
    """Whether the table's columns are those of a game list or a crosstable."""
    return bool(table.rounds) or is_game_header(table.fields) or is_sides_header(table.fields)


def _by_content(grid: Grid, rows: list[int], headings: Headings) -> list[Layout]:
    """The tables among those rows, under the way of cutting them into cells that accounts for the most games."""
    if len(rows) < 2:
        return []
    layouts = list(crosstable_layouts(grid, rows, headings))
    layouts += game_list_layouts(grid, _without(rows, layouts), headings)
    readings = [layouts]
    if len(rows) <= _MOST_RECUT or as_typed_games(grid, rows[:_LOOKED_AT]):
        cuts = (
            (as_typed_games, game_list_layouts),
            (as_words, game_list_layouts),
            (as_players_by_words, crosstable_layouts),
        )
        readings += [list(find(recut, rows, headings)) for cut, find in cuts if (recut := cut(grid, rows))]
    # The best reading goes first. The others may add tables in the rows that it leaves.
    chosen: list[Layout] = []
    for reading in sorted(readings, key=_merit, reverse=True):
        free = set(_without(rows, chosen))
        chosen += [
            layout
            for layout in reading
            if free.issuperset(layout.block.body) and not (chosen and layout.doubts and layout.games < _FEWEST_BESIDE)
        ]
    return sorted(chosen, key=lambda layout: layout.block.body[0])


def _has_headings(layout: Layout) -> bool:
    """Whether the rows above it are surely its header, though "+/-" may stand there as it does in a game."""
    return sum(map(bool, layout.block.clues)) > 2


def _without(rows: list[int], layouts: list[Layout]) -> list[int]:
    taken = {index for layout in layouts for index in layout.block.body}
    return [index for index in rows if index not in taken]


def _merit(layouts: list[Layout]) -> tuple[int, int]:
    # Rows that are cut anew lose their headings. That must not pass for an answer to the doubt about one.
    doubts = [doubt for layout in layouts for doubt in layout.doubts if doubt != MAY_BE_PERFORMANCES]
    return sum(layout.games for layout in layouts), -len(doubts)


def _typed_players(layouts: list[Layout]) -> set[str]:
    """The players of the games that were typed as lines."""
    typed = [layout.block for layout in layouts if layout.block.grid.is_recut]
    return {cell for block in typed for cells in block.columns if kinds.holds_names(cells) for cell in cells if cell}


def _unread_results(grid: Grid, rows: list[int], typed_players: set[str]) -> list[int]:
    """Those of the rows that have a name and a game's result. Among typed games, any sign of a result will do."""

    def has_game(row: list[str]) -> bool:
        line = " ".join(row)
        if typed_players and has_result(line):
            return True
        if len(line) < _SHORT_LINE and says_draw(line) and sum(name in line for name in typed_players) == 2:
            return True
        return any(map(kinds.is_name, row)) and (any(map(_is_game, row)) or bool(typed_game(line)))

    return [index for index in rows if has_game(grid.rows[index])]


def _is_game(text: str) -> bool:
    return is_swiss_cell(text) or kinds.match_points(text) == 1 or text in ("1 0", "0 1", "½ ½")


def _is_confirmed(table: Table) -> bool:
    """Whether the cells are what the headings say, and no column under an unknown heading seems to matter."""
    if not len(table):
        return False
    columns = [(column.field, column.cells[:_LOOKED_AT].tolist()) for column in table.columns]
    names = [cells for field, cells in columns if field in ("name", "last_name", *SIDES)]
    if any(kinds.share(cells, kinds.is_name) < 0.5 for cells in names) and any(
        kinds.holds_names(cells) for field, cells in columns if field in ("", "name")
    ):
        return False
    first_round = table.columns.index(table.rounds[0]) if table.rounds else len(columns)
    unknown = [cells for field, cells in columns[:first_round] if not field]
    has_ratings = any(field.endswith(RATING_COLUMNS) for field, _ in columns)
    if not has_ratings and any(kinds.holds_ratings(cells) and not kinds.may_be_years(cells) for cells in unknown):
        return False
    return not _may_have_new_ratings(table) if table.rounds else _is_game_list(table, unknown)


def _may_have_new_ratings(table: Table) -> bool:
    last = max((place for place, field in enumerate(table.fields) if round_of(field)), default=len(table.columns))
    return may_have_new_ratings(table.fields, [column.heading for column in table.columns], last)


def _is_game_list(table: Table, unknown: Sequence[kinds.Cells]) -> bool:
    if table.fields.count("white") > 1:
        return False  # tables side by side
    if not table.find("date") and any(kinds.share(cells, _is_written_date) > 0.8 for cells in unknown):
        return False
    if table.find("loser"):
        return bool(table.find("draw", "result")) or not any(map(kinds.may_mark_draws, unknown))
    result = table.find("result", "white_score", "points")
    if result is None:
        return True
    cells = result.cells[:_LOOKED_AT].tolist()
    return kinds.share(cells, is_readable) > 0.5 and _tells_whose_result(table, result.field, cells)


def _tells_whose_result(table: Table, field: str, results: kinds.Cells) -> bool:
    """Whether the headings leave no doubt for which of the two players the results are written."""
    white, black = table.find("white"), table.find("black")
    if not (white and black) or field == "white_score" or table.find("winner"):
        return True
    if table.find("colour") and not names_colours(table):
        return kinds.share(results, kinds.is_result) < 0.5
    has_one_score = table.fields.count(field) == 1 and kinds.share(results, _is_one_sided) > 0.5
    return white.number < black.number or not has_one_score


def _is_one_sided(text: str) -> bool:
    return kinds.is_score(text) or text.lower() in ("win", "loss", "l")


def _is_written_date(text: str) -> bool:
    return not text.isdecimal() and bool(dates_of_column([text]))
