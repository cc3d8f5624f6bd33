"""Proposes game lists: finds each one's rows and columns, also where two stand side by side."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from batch.model.proposals import IGNORE
from batch.readers.containers.grid import Grid
from batch.readers.inference import cell_kinds as kinds
from batch.readers.inference.block import WIDEST, Block, Layout, cell_at
from batch.readers.inference.game_meanings import GameMeanings
from batch.readers.inference.game_rows_found import GameRows, game_rows_in
from batch.readers.languages.headings import Headings
from batch.readers.tables.game_columns import player_key
from batch.readers.tables.game_rows import names_round

_MOST_TABLES = 60
_BETWEEN_TEAMS = ("", "-", ":", "v", "vs", "vs.")


def game_list_layouts(grid: Grid, rows: Sequence[int], headings: Headings) -> Iterator[Layout]:
    """The game lists among the grid's rows with those indexes."""
    for _ in range(_MOST_TABLES):
        found = game_rows_in(grid, rows, headings)
        if found is None:
            return
        games = Block(grid, found.rows, headings)
        span = _span(games, found)
        meanings, doubts = GameMeanings(games, found, span).proposed()
        beside = set(range(WIDEST)) - set(span)  # its results would pass for further results of these games
        block = Block(_blanked(grid, found.rows, beside), _with_other_rows(games, found, set(rows)), headings)
        meanings = [*meanings, *[IGNORE] * len(block.columns)][: len(block.columns)]
        yield Layout(block, meanings, len(found.rows), doubts)
        grid = _blanked(grid, block.body, span)


def _blanked(grid: Grid, rows: Sequence[int], places: Container[int]) -> Grid:
    """The grid without the cells at those places, in the rows with those indexes."""
    blanked = list(grid.rows)
    for index in rows:
        blanked[index] = ["" if place in places else cell for place, cell in enumerate(blanked[index])]
    return replace(grid, rows=blanked)


def _span(games: Block, found: GameRows) -> range:
    """The places of the table's columns: all, unless another table with its own players and results is beside it."""
    others = [cells for place, cells in enumerate(games.columns) if place not in found.results]
    if not any(map(_holds_results, others)) or sum(map(kinds.holds_names, others)) < 4:
        return range(WIDEST)
    first, last = min(*found.players, *found.results), max(*found.players, *found.results)
    while first > 0 and any(cells := games.columns[first - 1]):
        if kinds.holds_names(cells) or _holds_results(cells):
            break
        first -= 1
    while last + 1 < len(games.columns) and kinds.holds_ratings(games.columns[last + 1]):
        last += 1
    return range(first, last + 1)


def _holds_results(cells: kinds.Cells) -> bool:
    return kinds.share(cells, kinds.is_result) > 0.5


def _with_other_rows(games: Block, found: GameRows, free: set[int]) -> list[int]:
    """The games, with the rows among them that are byes, games with a faulty or no result, or name a round."""
    grid, body = games.grid, set(found.rows)
    players = {player_key(cell) for place in found.players for cell in games.columns[place]}
    for step in (1, -1):
        for index in found.rows:
            other = index + step
            while other in free and other not in body and grid.in_one_table(index, other):
                if not _belongs(grid.rows[other], games, found, players, is_below=step == 1):
                    break
                body.add(other)
                other += step
    lines = (index for index in range(min(body), max(body)) if names_round(" ".join(grid.rows[index]).strip()))
    return sorted(body | set(lines))


def _belongs(row: Sequence[str], games: Block, found: GameRows, players: set[str], is_below: bool) -> bool:
    """Whether a row next to the games is one too, or a bye; and not a header, a total or the line of a team match."""
    seats = [cell_at(row, place) for place in found.players]
    result = "-".join(filter(None, (cell_at(row, place) for place in found.results)))
    names = [name for name in seats if not kinds.is_nobody(name)]
    if not names or not all(map(kinds.is_name, names)):
        return False
    if all(player_key(name) in players for name in names):
        return any(seats[1:]) or bool(result)
    if kinds.match_points(result) > 2:
        return False
    if result in _BETWEEN_TEAMS:
        return any(kinds.rating_in(cell) > 0 for cell in row)
    is_header = any(cell_at(row, place) == games.labels[place] for place in found.results)
    return bool(re.search("[0-9½+]", result)) or (is_below and len(names) == 2 and not is_header)
