"""A game list: a row for each game, with both players and the result."""

import math
import re
from dataclasses import replace
from datetime import date
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from batch.model.event import NOBODY, RATING_COLUMNS, Event, EventInfo
from batch.model.names import fold
from batch.model.problems import Refusal, some_of
from batch.readers import values
from batch.readers.languages.headings import SIDES
from batch.readers.layouts.game_doubts import report_doubts
from batch.readers.layouts.game_players import players_of_seats
from batch.readers.layouts.scoring import scored_games
from batch.readers.tables.game_columns import side_table, with_game_columns
from batch.readers.tables.players import id_column, player_columns, with_rating_columns
from batch.readers.tables.preamble import read_preamble
from batch.readers.tables.table import Column, Table, codes_of, text_array
from batch.readers.values.dates import find_dates, read_dates
from batch.readers.values.notation import ABSENT_NAMES, BYE_NAMES, Cell, game_result, lost_decisive_result

_ROUND_LINE = re.compile(
    r"(?:round|runde|ronda|ronde|rodada|turno|runda|тур|kierros) ?([0-9]{1,3})\b"
    r"|(?:paarungsliste der |ergebnisse der )?([0-9]{1,3})\. ?(?:round|runde|ronda|ronde|тур|kierros)"
)
_UNREADABLE = (Cell(outcome="unreadable"),) * 2


def read_game_list(table: Table) -> list[Event]:
    """An event for each name in the Event column, or one for the whole table."""
    info, problems = read_preamble(table.preamble, table.source, table.titles)
    table = game_rows(table)
    table.problems.extend(problems)
    played = table.parse(table.find("result"), lambda text: game_result(text)[0].outcome == "played", False)
    report_doubts(table, played.astype(bool))
    names = table.texts("event")
    # A name typed only on an event's first row holds for the rows below it.
    names = pd.Series(names).replace("", np.nan).ffill().fillna("").astype(str)
    groups = names.groupby(names.map(fold).to_numpy(), sort=False).indices.values()
    dates = read_game_dates(table)
    return [
        event_of_games(
            replace(table.only(rows), problems=list(table.problems)),
            replace(info, name=names[rows[0]] or info.name),
            dates,
        )
        for rows in sorted(groups, key=min)
    ]


def game_rows(table: Table) -> Table:
    """The rows that are games, with sided columns, and rounds and dates taken from the lines between them."""
    table = with_game_columns(table)
    filled = sum((column.cells != "").astype(np.int16) for column in table.columns)
    present = [
        np.logical_or.reduce(
            [c.cells != "" for c in table.columns if c.field in (side, f"{side}_id", f"{side}_fide_id")]
        )
        for side in SIDES
    ]
    result = table.find("result")
    assert result is not None
    has_result = table.parse(result, lambda text: game_result(text, "1-0")[0].outcome != "unfinished", False).astype(
        bool
    )
    is_game = (present[0] & present[1]) | ((present[0] | present[1]) & has_result) | (has_result & (filled > 2))
    if not (complete := present[0] & present[1] & has_result).all():
        is_total = table.parse(table.columns[0], lambda text: text.lower().rstrip(":") in ("total", "totals"), False)
        is_game &= complete | ~is_total
    if not table.find("round"):
        table = _with_round_lines(table, is_game)
    games = table if is_game.all() else table.only(is_game)
    if not len(games):
        raise Refusal(table.source.problem("no-games", "The table has a header but no games.", table.header_row))
    return games


def _with_round_lines(table: Table, is_game: np.ndarray) -> Table:
    above = [line for row in table.preamble if _ROUND_LINE.match(fold(line := " ".join(row).strip()))]
    if is_game.all() and not above:
        return table
    lines = text_array([""] * len(table))
    for position in np.flatnonzero(~is_game):
        lines[position] = " ".join(column.cells[position] for column in table.columns).strip()
    headed = pd.Series([*above[-1:], *lines], dtype=object)
    headed = headed.where(headed.map(lambda line: bool(line and _ROUND_LINE.match(fold(line))))).ffill().fillna("")
    if not headed.any():
        return table
    cells = headed.to_numpy()[len(above[-1:]) :]
    dates = {line: "".join(find_dates(line)[:1]) for line in set(cells)}
    added = [Column("round", "", 0, cells), Column("date", "", 0, text_array([dates[line] for line in cells]))]
    return replace(table, columns=[*table.columns, *added])


class GameDates(NamedTuple):
    day_of: dict[str, date | None]
    doubt: str


def read_game_dates(table: Table) -> GameDates:
    """The date of each text in the Date column, all read in one order."""
    texts = codes_of(column.cells)[1] if (column := table.find("date")) else text_array([])
    found = {text: dates[0] for text in texts if (dates := find_dates(text))}
    days, doubt = read_dates(list(found.values()))
    return GameDates(dict(zip(found, days, strict=True)), doubt)


def game_days(table: Table, dates: GameDates) -> np.ndarray:
    """Each game's date as an ordinal; 0 if unknown."""

    def ordinal(text: str) -> float:
        if day := dates.day_of.get(text):
            return day.toordinal()
        if text and "?" not in text:
            raise values.BadValue("is not a possible date")
        return 0

    return table.parse(table.find("date"), ordinal, 0.0, "impossible-date", "The date").astype(np.int64)


def round_number(text: str) -> float:
    number = re.search("[0-9]+", values.plain(text))
    return int(number[0]) if number and len(number[0]) <= 4 else 0


def results(table: Table) -> tuple[np.ndarray, list[tuple[Cell, Cell]]]:
    """For each row, a position in the list of distinct results."""
    column = table.find("result")
    assert column is not None
    codes, texts = codes_of(column.cells)
    lost = lost_decisive_result(texts)
    table.parse(column, lambda text: bool(game_result(text, lost)), False, "unreadable-result")
    distinct = Table(table.source, [replace(column, cells=texts)], np.arange(len(texts)))
    return codes, list(distinct.parse(distinct.columns[0], lambda text: game_result(text, lost), _UNREADABLE))


def event_of_games(table: Table, info: EventInfo, dates: GameDates) -> Event:
    """`table` has sided columns and only game rows. A column `left_out` says why a game must not be rated."""
    size, days = len(table), game_days(table, dates)
    rounds = table.parse(table.find("round"), round_number, 0.0).astype(np.int64)
    seats = pd.concat([_seats(table, side) for side in SIDES], ignore_index=True)
    seats = seats.assign(day=np.tile(days, 2), round=np.tile(rounds, 2))
    codes, distinct = results(table)
    cells = [distinct[code][side] for side in (0, 1) for code in codes]
    for seat in np.flatnonzero(seats["nameless"]):
        if cells[seat].outcome == "played":
            side = SIDES[seat // size]
            message = f"The game has a result, but the name under {side.title()} is missing."
            table.report("unreadable-name", message, seat % size, table.find(side))
    player, players = players_of_seats(table, seats)
    opponent = np.roll(player, size)
    result = table.find("result")
    assert result is not None
    texts = np.tile(table.texts("result"), 2)
    labels = np.roll(seats["name"].mask(seats["nameless"], "?").to_numpy(), size)
    for seat in np.flatnonzero((opponent == NOBODY) & (player != NOBODY)):
        cells[seat] = _bye(table, seat, cells, labels[seat])
    for position in np.flatnonzero((player[:size] == NOBODY) & (player[size:] == NOBODY)):
        table.report("unreadable-name", "This game has no players.", position)

    left_out = np.tile(table.texts("left_out"), 2)
    columns: dict[str, Any] = {
        "player": player,
        "opponent": opponent,
        "opponent_no": np.append(players["no"].to_numpy(), 0)[opponent],
        "slot": np.tile(np.arange(1, size + 1), 2),
        "round": seats["round"].to_numpy(),
        "colour": np.where(opponent == NOBODY, "", np.repeat(["w", "b"], size)),
        "outcome": text_array([cell.outcome for cell in cells]),
        "points": np.array([cell.points for cell in cells]),
        "day": seats["day"].to_numpy(),
        "text": texts,
        "left_out": left_out,
        "row": np.tile(table.rows, 2),
        "column": np.full(2 * size, result.number),
    }
    order = np.lexsort((columns["slot"], columns["day"], columns["round"], player))
    order = order[player[order] != NOBODY]
    games, scoring = scored_games({key: column[order] for key, column in columns.items()}, table.source)
    games["points"] = games["points"].where(games["left_out"] == "", 0.0)

    if days.any() and (info.start is None or info.start.toordinal() <= days[days > 0].min()):
        first, last = date.fromordinal(days[days > 0].min()), date.fromordinal(days.max())
        if info.start is None:
            info = replace(info, start=first, date_source="the games' dates", date_doubt=dates.doubt)
        info = replace(info, end=max(last, info.end or last))
    missing = np.setdiff1d(np.arange(1, rounds.max()), rounds).astype(str).tolist() if rounds.all() else []
    if missing:
        table.report("rounds-missing", f"The file has no game of round {some_of(missing)}.")
    # A rating's cell is on the player's first row, under White or under Black.
    info = replace(with_rating_columns(info, side_table(table, "white"), players), cell_columns={})
    return Event(info, players, games, (*table.problems, *scoring))


def _seats(table: Table, side: str) -> pd.DataFrame:
    """Every row's player on one side.

    `nobody` marks the empty seat of a bye, and `nameless` one where somebody sat whose name is missing.
    """
    own = side_table(table, side)
    seats = pd.DataFrame(player_columns(own) | {"start_no": own.parse(own.find("no"), values.place, math.nan)})
    written = own.texts("name")
    has_facts = (seats["id"] != "") | seats[list(RATING_COLUMNS)].gt(0).any(axis=1)
    only_ids = (written == "").all() & (seats["id"] != "")
    seats["nameless"] = (written == "?") | ((written == "") & has_facts & ~only_ids)
    if own.find("name") is None or id_column(own):
        seats["name"] = seats["name"].mask(seats["name"].isin(("", "?")), seats["id"])
    label = seats["name"].map(fold).str.strip("()- ")
    return seats.assign(nobody=label.isin({"", *BYE_NAMES, *ABSENT_NAMES}))


def _bye(table: Table, seat: Any, cells: list[Cell], label: str) -> Cell:
    position, text = seat % len(table), table.texts("result")[seat % len(table)]
    # A single score beside an empty seat belongs to whoever is there.
    single = not re.search(r".[-:]", text)
    cell = cells[position] if single else cells[seat]
    if not label and cell.outcome == "played" and not single:
        table.report(
            "opponent-missing",
            f'The result "{text}" has no opponent; it was taken as a bye.',
            position,
            table.find("result"),
        )
    points = {"forfeit win": 1.0, "unplayed draw": 0.5, "forfeit loss": 0.0}.get(cell.outcome, cell.points)
    if cell.outcome == "unfinished":
        points = float(fold(label) in BYE_NAMES)
    if math.isnan(points):
        return cell
    full = "pairing bye" if "allocated" in label.lower() else "full bye"
    return Cell(outcome={0.5: "half bye", 0.0: "not paired"}.get(points, full), points=points)
