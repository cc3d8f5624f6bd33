"""A crosstable: a row for each player, and a column for each round or for each opponent."""

import math
import re
from dataclasses import replace
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from batch.model.events import Events
from batch.model.names import fold
from batch.model.problems import Refusal
from batch.model.reasons import objects
from batch.model.schemas import ENTRANTS, NOBODY, SIDES, Columns
from batch.readers import values
from batch.readers.languages.headings import round_of
from batch.readers.layouts.crosstable_rows import fold_second_rows, player_rows, realign_shifted_rows
from batch.readers.layouts.double_rounds import split_double_rounds
from batch.readers.layouts.numbering import grid_numbers, ranks, swiss_numbers
from batch.readers.layouts.scoring import scored_games
from batch.readers.read_options import check_limit
from batch.readers.tables.player_columns import full_names, player_columns, unpack_name_cells, with_rating_columns
from batch.readers.tables.preamble import read_preamble
from batch.readers.tables.table import FileColumn, Table
from batch.readers.tables.team_columns import board_numbers, team_cells, team_column
from batch.readers.values.notation import BYE_NAMES, PLAY_OFF, Cell, choose_notation, grid_cell, is_diagonal, swiss_cell

_VEGA_AS_TEXT = re.compile(r"[01½] (?:[0-9]{2,4}|[2-9]|BYE)")
_UNREADABLE = Cell(outcome="unreadable")


class _Side(NamedTuple):
    """One player's side of a game, or their bye."""

    position: int  # the player's, among the table's rows
    round: int  # 0 in a grid
    slot: int
    column: FileColumn
    cell: Cell


def read_crosstable(table: Table) -> Events:
    """The table's one event. Raises Refusal if it has none that can be read."""
    info, problems = read_preamble(table.preamble, table.source, table.titles, table.caption)
    table = unpack_name_cells(table)
    if info.pairing_ratings:  # Vega heads its start numbers "ID"
        table = table.renamed("id", "no")
    table, second_games = split_double_rounds(table)
    if second_games:
        table.report("two-games-a-round")
        if info.rounds:
            info = replace(info, rounds=info.rounds + len(second_games))
    texts = {text for column in table.rounds for text in column.cells}
    if is_vega_text(table):
        raise Refusal(table.source.problem("unsupported-view.vega-crosstable", table.header_row))
    notation = notation_of(table, texts)
    table = player_rows(table if notation else fold_second_rows(table))
    doubts = realign_shifted_rows(table) if notation else [""] * len(table)
    _check_round_numbers(table, is_grid=not notation)
    if notation:  # empty columns stand for rounds still to be played
        info = replace(info, rounds=info.rounds or round_of(table.rounds[-1].field), rounds_are_columns=not info.rounds)
        _report_other_rounds(table, notation)

    columns = player_columns(table)
    numbers, sides = _swiss_sides(table, notation) if notation else _grid_sides(table)
    sides = _in_one_order(sides, numbers, second_games)
    for position in np.flatnonzero(columns["name"] == ""):
        table.report("unreadable-name.row", position, full_names(table))
    columns |= {"no": numbers, "start_no": table.parse(table.find("no"), values.place, math.nan)}
    columns["printed_points"] = table.parse(table.find("points"), values.number, math.nan, "unreadable-detail", "total")
    columns |= {"rank": ranks(table, numbers), "rating_doubt": objects(doubts)}
    # A dummy entrant named "Bye" evens up the field; a game against it is a bye.
    is_dummy = np.array([fold(name).strip("()") in BYE_NAMES for name in columns["name"]], dtype=bool)
    games, scoring = scored_games(_game_columns(table, numbers, sides, is_dummy), table.source)
    players = {key: cells[~is_dummy] for key, cells in columns.items()}
    info = with_rating_columns(info, table, columns)
    entrants = Columns.of(ENTRANTS, len(players["name"]), players)
    return Events(
        [info], entrants, Columns.of(SIDES, len(games["outcome"]), games), [[*problems, *table.problems, *scoring]]
    )


def notation_of(table: Table, texts: set[str]) -> str:
    """The notation of the cells; "" for a grid, whose numbered columns are opponents and whose cells name none."""
    notation = choose_notation(texts)
    if not all(re.fullmatch(r"[X#]?[0-9.,]+[ab]?", column.heading) for column in table.rounds):
        return notation or "12w1"
    if not notation:
        return ""
    filled = [text for column in table.rounds for text in filter(None, column.cells)]
    # In a double round robin "1+" and "+1" are two games, and no Swiss cells.
    beyond_grids = [
        text
        for text in filled
        if re.search("[2-9a-zа-я:]", re.sub(r"1/2|\.5|^\w:", "", values.plain(text))) and not is_diagonal(text)
    ]
    return notation if len(beyond_grids) * 4 > len(filled) else ""


def is_vega_text(table: Table) -> bool:
    """Whether it is Vega's crosstable as a browser copies or prints it, where a forfeit looks like a played game."""
    texts = {text for column in table.rounds for text in column.cells}
    return sum(bool(_VEGA_AS_TEXT.fullmatch(text)) for text in texts) * 2 > len(texts)


def _check_round_numbers(table: Table, is_grid: bool) -> None:
    """Raises Refusal if a number heads two columns, and reports rounds that have none."""
    numbers = [round_of(column.field) for column in table.rounds]
    if not is_grid:
        check_limit("rounds", numbers[-1], table.source.file)
    for place, column in enumerate(table.rounds[1:], 1):
        if numbers[place] == numbers[place - 1]:
            raise Refusal(
                table.source.problem("repeated-column", table.header_row, column.number, heading=column.heading)
            )
    missing = [str(number) for number in sorted(set(range(1, numbers[-1])) - set(numbers))]
    if missing and not is_grid:
        table.report("rounds-missing.columns", missing=missing)


def _report_other_rounds(table: Table, notation: str) -> None:
    """Reports a column of results under a heading such as Playoff, which may or may not have been taken for a round."""
    for column in table.columns:
        if not column.field or PLAY_OFF.search(column.heading):
            met = table.parse(column, lambda text: _is_game(text, notation, len(table)), False).astype(bool)
            if column.heading and met.sum() >= max(2, (column.cells != "").sum() / 2):
                code = "possible-play-off.round" if round_of(column.field) else "possible-play-off.column"
                table.report(code, met.argmax(), column, heading=column.heading)


def _is_game(text: str, notation: str, players: int) -> bool:
    cell = swiss_cell(text, notation)
    return cell.outcome == "played" and 0 < cell.opponent <= players


def _swiss_sides(table: Table, notation: str) -> tuple[np.ndarray, list[_Side]]:
    """Each player's number, and the sides of a table that has a column for each round."""
    rounds = table.rounds
    cells = [
        table.parse(column, lambda text: swiss_cell(text, notation), _UNREADABLE, "unreadable-result")
        for column in rounds
    ]
    opponents = np.array([[cell.opponent for cell in column] for column in cells], dtype=np.int64).T
    if not opponents.any() and not table.problems:
        raise Refusal(table.source.problem("no-games.no-opponents", table.header_row))
    sides = []
    for column, parsed in zip(rounds, cells, strict=True):
        if any(column.cells):  # an empty one is still to be paired
            number = round_of(column.field)
            sides += [_Side(position, number, number, column, cell) for position, cell in enumerate(parsed.tolist())]
    # US Chess writes a round robin as a grid, and still names the opponent in each cell.
    if any(map(is_diagonal, rounds[0].cells)) and all(side.cell.opponent in (0, side.round) for side in sides):
        sides = [side._replace(round=0, slot=1) for side in sides if side.cell.opponent]
    return swiss_numbers(table, opponents), sides


def _in_one_order(sides: list[_Side], numbers: np.ndarray, second_games: list[int]) -> list[_Side]:
    """The sides, with the two games of a double round in the same order for both players.

    Both may write their better result first. Then the order of the one with the lower number holds.
    """
    if not second_games:
        return sides
    cells = {(numbers[side.position], side.round): side.cell for side in sides}
    other_round: dict[tuple[int, int], int] = {}
    for (player, number), second in cells.items():
        if number in second_games and 0 < second.opponent < player:
            first = cells[player, number - 1]
            theirs = [cells.get((second.opponent, game), Cell()).points for game in (number - 1, number)]
            if first.points != second.points and [1 - second.points, 1 - first.points] == theirs:
                other_round |= {(player, number - 1): number, (player, number): number - 1}
    ordered = []
    for side in sides:
        number = other_round.get((numbers[side.position], side.round), side.round)
        ordered.append(side._replace(round=number, slot=number))
    return sorted(ordered, key=attrgetter("round"))


def _grid_sides(table: Table) -> tuple[np.ndarray, list[_Side]]:
    """Each player's number, and the sides of a table that has a column for each opponent."""
    numbers = grid_numbers(table)
    sides = []
    for column in table.rounds:
        opponent = round_of(column.field)
        scores_nothing = np.array([not re.search("[1½=+]|[.,]5", text) for text in column.cells])
        played = replace(column, cells=np.where((numbers == opponent) & scores_nothing, "", column.cells))
        for position, cells in enumerate(table.parse(played, grid_cell, [_UNREADABLE], "unreadable-result")):
            for slot, cell in enumerate(cells, 1):
                sides.append(_Side(position, 0, slot, column, cell._replace(opponent=opponent)))
    return numbers, _pair_up_meetings(sides, numbers)


def _pair_up_meetings(sides: list[_Side], numbers: np.ndarray) -> list[_Side]:
    """A grid's sides, with the same slot on both sides of each game.

    Two players may list their games in different orders, and a lone dash may only mean "did not meet".
    """
    meetings: dict[tuple[int, int], list[_Side]] = {}
    for side in sides:
        meetings.setdefault((numbers[side.position], side.cell.opponent), []).append(side)
    paired = []
    for (player, opponent), games in meetings.items():
        points = [side.cell.points for side in games]
        theirs = [side.cell.points for side in meetings.get((opponent, player), [])]
        if player > opponent and len(games) > 1 and sorted(1 - value for value in theirs) == sorted(points):
            slots = sorted(range(len(theirs)), key=lambda slot: -theirs[slot])
            ordered = sorted(games, key=lambda side: side.cell.points)
            games = [side._replace(slot=slot + 1) for side, slot in zip(ordered, slots, strict=True)]
        if theirs or any(side.cell.outcome != "forfeit loss" for side in games):
            paired += games
    return paired


def _game_columns(table: Table, numbers: np.ndarray, sides: list[_Side], is_dummy: np.ndarray) -> dict[str, Any]:
    """The columns of SIDES: by player, and for each in the order of the sides. Dummy entrants are left out."""
    seat_of: dict[int, int] = {}
    for seat, number in enumerate(numbers[~is_dummy].tolist()):
        seat_of.setdefault(number, seat)
    if dummies := set(numbers[is_dummy].tolist()):
        sides = [side for side in sides if not is_dummy[side.position]]
        sides = [side._replace(cell=_as_bye(side.cell)) if side.cell.opponent in dummies else side for side in sides]
    sides = sorted(sides, key=attrgetter("position"))
    positions = np.array([side.position for side in sides], dtype=np.intp)
    cells = [side.cell for side in sides]
    teams = {}
    if team := team_column(table):
        # One board for the whole event is a place on the roster: a player moves up when another sits out.
        teams = {"team": team_cells(team.cells)[positions], "roster_place": board_numbers(table)[positions]}
    return teams | {
        "player": (np.cumsum(~is_dummy) - 1)[positions],
        "opponent": [seat_of.get(cell.opponent, NOBODY) for cell in cells],
        "round": [side.round for side in sides],
        "slot": [side.slot for side in sides],
        "opponent_no": [cell.opponent for cell in cells],
        "colour": [cell.colour for cell in cells],
        "outcome": [cell.outcome for cell in cells],
        "points": [cell.points for cell in cells],
        "text": [side.column.cells[side.position] for side in sides],
        "row": table.rows[positions],
        "column": [side.column.number for side in sides],
    }


def _as_bye(cell: Cell) -> Cell:
    if cell.outcome == "forfeit win" or cell.points >= 1:
        return Cell(outcome="full bye")
    return Cell(outcome="half bye" if cell.points == 0.5 else "not paired")
