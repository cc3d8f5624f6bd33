"""A game list: a row for each game, with both players and the result.

It may hold millions of games, so each distinct text is parsed once, and the rest is numpy on codes. A game's
two sides are neighbours, White's first.
"""

import math
import re
from collections import Counter
from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from batch.model.event import FITS, NOTED_UNRATED, UNEQUAL_CLOCKS, EventInfo, Origin, games_frame
from batch.model.events import Events
from batch.model.messages import Message, Text
from batch.model.names import fold
from batch.model.problems import Problem
from batch.model.reasons import coded, objects
from batch.model.schemas import COLOUR, NOBODY
from batch.readers import values
from batch.readers.languages.headings import SIDES
from batch.readers.layouts.game_clocks import UNEQUAL, read_clocks
from batch.readers.layouts.game_doubts import heed_other_columns, was_played_online
from batch.readers.layouts.game_seats import Seats, paired, seats_of, side_ratings
from batch.readers.layouts.scoring import colours_of, scored_sides
from batch.readers.tables.game_columns import colour_in, names_colours, side_table
from batch.readers.tables.game_rows import game_rows
from batch.readers.tables.player_columns import with_rating_columns
from batch.readers.tables.preamble import read_preamble, with_time_control
from batch.readers.tables.table import FileColumn, Table, codes_of
from batch.readers.tables.team_columns import board_numbers, sided_team_columns, team_cells
from batch.readers.values.dates import dates_of_column, read_dates
from batch.readers.values.notation import BYE_NAMES, Cell, game_result, lost_decisive_result

_UNREADABLE = (Cell(outcome="unreadable"),) * 2

_EDITIONS_APART_DAYS = 180


def read_game_list(table: Table) -> Events:
    """An event for each name in the Event column, or one for the whole table."""
    if names_colours(table):
        return _read_games(table)
    if colours := table.find("colour"):
        return _read_games(table.renamed(colours.field, "first_colour"))
    events = _read_games(table)
    events.infos = [info.but(sides_without_colours=True) for info in events.infos]
    return without_colours(events)


def _read_games(table: Table) -> Events:
    """The table's events. Where its time controls are of several speeds, each speed has events of its own."""
    info, problems = read_preamble(table.preamble, table.source, table.titles, table.caption)
    table = game_rows(table)
    table.problems.extend(problems)
    info = replace(info, by_game_date=table.find("event") is None, is_online=was_played_online(table))
    clocks = read_clocks(table, info.is_online)
    speeds = clocks.speeds
    if len(clocks.controls) > 1:
        minutes = np.array([clocks.controls[text].minutes for text in clocks.texts], dtype=np.float32)
        table = replace(table, columns=[*table.columns, FileColumn("own_minutes", "", 0, minutes)])
    unequal = speeds == UNEQUAL
    if unequal.any():
        reasons = objects([UNEQUAL_CLOCKS if is_unequal else None for is_unequal in unequal])
        table = replace(table, columns=[*table.columns, FileColumn("left_out", "", 0, reasons)])
        table.report("other-speed", unequal.argmax(), reason=UNEQUAL_CLOCKS, games=unequal.sum())
    counts = Counter(speeds[(speeds != "") & ~unequal])
    if not counts or (len(counts) == 1 and (info.time_control or info.speed not in ("", *counts))):
        return book_of_games(table, info)  # what stands above the table outranks the column
    main = info.speed if info.speed in counts else counts.most_common(1)[0][0]
    event_sets = []
    for speed in (main, *sorted(counts.keys() - {main})):
        rows = speeds == speed
        controls = set(clocks.texts[rows])
        control = controls.pop() if len(controls) == 1 else ""
        timed = with_time_control(info, control, speed, clocks.controls.get(control))
        if clocks.unit_is_assumed:
            timed = replace(timed, speed_source=Origin.MINUTES)
        if speed == main:  # it also gets the games of no known speed, and the problems so far
            part = replace(table.only(rows | (speeds == "") | unequal), problems=list(table.problems))
            event_sets.append(for_speed(book_of_games(part, timed), ""))
        else:
            event_sets.append(for_speed(book_of_games(replace(table.only(rows), problems=[]), timed), speed))
    return Events.joined(event_sets)


def for_speed(events: Events, speed: str) -> Events:
    """The events, marked as one speed's part of a file that mixes them. A `speed` is added to their names."""
    events.infos = [
        replace(
            info,
            name=f"{info.name} - {speed}" if speed else info.name,
            is_one_of_speeds=True,
        )
        for info in events.infos
    ]
    events.problems = [
        [problem for problem in problems if problem.code != "rounds-missing"] for problems in events.problems
    ]
    return events


def without_colours(events: Events) -> Events:
    """The events without colours, for a list whose left-hand player need not have had White."""
    events.games["colour"] = pd.Categorical([""] * len(events.games), dtype=COLOUR)
    return events


def book_of_games(table: Table, info: EventInfo) -> Events:
    """The events of a table that has sided columns and only game rows.

    A column `left_out` says why a game must not be rated, and `own_minutes` has each game's time where the time
    controls differ.
    """
    of_all, table = table.problems, replace(table, problems=[])
    days, doubt = _days(table)
    rounds = table.parse(table.find("round"), _round_number, 0).astype(np.int16)
    event, names = _events(table, info.name)
    # The event, the day and the round as one number, which shows at once that a list is in order already.
    when = event.astype(np.int64) << 40 | days.astype(np.int64) << 16 | rounds
    if (when[1:] < when[:-1]).any():
        order = np.argsort(when, kind="stable")
        table, days, rounds, event = table.only(order), days[order], rounds[order], event[order]
    if table.find("event"):
        event, names = _split_at_long_breaks(event, names, days)
    sides = [side_table(table, side) for side in SIDES]
    ratings = side_ratings(sides)
    seats = seats_of(sides, event, ratings)
    columns, of_events = _games(table, seats, event)
    columns |= {key: np.repeat(values, 2) for key, values in (("event", event), ("day", days), ("round", rounds))}
    games = games_frame(columns | ratings | _teams_and_boards(table))
    is_seated = seats.player != NOBODY
    if not is_seated.all():
        games = games[is_seated].reset_index(drop=True)
    # A rating's cell is on the player's first row, under White or under Black.
    info = replace(with_rating_columns(info, sides[0], ratings), cell_columns={}, is_game_list=True)
    events = Events(_infos(info, names, event, days, doubt), seats.players, games, [list(of_all) for _ in names])
    _share_out_problems(events, table, event)
    _report_missing_rounds(events, event, rounds, table.header_row)
    for position, problem in of_events:
        events.problems[position].append(problem)
    return events


def _teams_and_boards(table: Table) -> dict[str, Any]:
    """Each side's `team` and `board`, if the list names both sides' teams."""
    columns = sided_team_columns(table)
    if not columns:
        return {}
    (white, white_names), (black, black_names) = (codes_of(column.cells) for column in columns)
    codes = paired(white.astype(np.int32), black.astype(np.int32) + len(white_names))
    teams = team_cells(coded(codes, [*white_names, *black_names]))
    return {"team": teams, "board": np.repeat(board_numbers(table), 2)}


def _share_out_problems(events: Events, table: Table, event: np.ndarray) -> None:
    """Gives each of the table's problems to the event of its row; one that is on no game's row, to every event."""
    if not table.problems:
        return
    event_of_row = pd.Series(event).groupby(table.rows).first()
    for problem in table.problems:
        if problem.row in event_of_row.index:
            events.problems[event_of_row[problem.row]].append(problem)
        else:
            for problems in events.problems:
                problems.append(problem)


def _days(table: Table) -> tuple[np.ndarray, Text]:
    """Each game's date as an ordinal, or 0; all are read in one order. And another reading, if one fits too."""
    column = table.find("date")
    texts = codes_of(column.cells)[1] if column else objects([])
    written = dates_of_column(texts)
    days, doubt = read_dates(list(written.values()))
    day_of = dict(zip(written, days, strict=True))

    def ordinal(text: str) -> int:
        if day := day_of.get(text):
            return day.toordinal()
        if text and "?" not in text:
            raise values.BadValue("value.no-date")
        return 0

    return table.parse(column, ordinal, 0, "impossible-date", "date"), doubt


def _round_number(text: str) -> int:
    number = re.search("[0-9]+", values.plain(text))
    return int(number[0]) if number and len(number[0]) <= 4 else 0


def _events(table: Table, title: str) -> tuple[np.ndarray, list[str]]:
    """Each row's event, numbered in the order of the rows, and their names."""
    column = table.find("event")
    if column is None:
        return np.zeros(len(table), dtype=np.int32), [title]
    codes, texts = codes_of(column.cells)
    # A name typed only on an event's first row holds for the rows below it.
    codes = pd.Series(codes).mask((texts == "")[codes]).ffill().fillna(codes[0]).to_numpy(int)
    name_of_text, _ = pd.factorize(objects([fold(text) for text in texts]))  # spellings of one name are one event
    event, _ = pd.factorize(name_of_text[codes])
    first_spellings = texts[pd.Series(codes).groupby(event).first()]
    return event.astype(np.int32), [name or title for name in first_spellings]


def _split_at_long_breaks(event: np.ndarray, names: list[str], days: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """As `_events`, where each later edition of a yearly event is an event of its own, named with its month."""
    is_new = np.append(True, event[1:] != event[:-1])
    is_again = np.append(False, (np.diff(days) >= _EDITIONS_APART_DAYS) & (days[:-1] > 0)) & ~is_new
    editions = []
    for row in np.flatnonzero(is_new | is_again):
        name = names[event[row]]
        editions.append(f"{name} ({date.fromordinal(days[row]):%Y-%m})" if is_again[row] else name)
    return np.cumsum(is_new | is_again, dtype=np.int32) - 1, editions


def _by_event(cells: np.ndarray, event: np.ndarray) -> list[np.ndarray]:
    """Each event's part of a column, whose rows are in the order of the events."""
    return np.split(cells, np.flatnonzero(np.diff(event)) + 1)


def _infos(info: EventInfo, names: list[str], event: np.ndarray, days: np.ndarray, doubt: Text) -> list[EventInfo]:
    """An info for each event. The title's dates hold for a list that is one event; otherwise those of its games."""
    infos = []
    for name, its_days in zip(names, _by_event(days, event), strict=True):
        dates: dict[str, Any] = {}
        known = its_days[its_days > 0]
        if len(known):
            first, last = date.fromordinal(known[0]), date.fromordinal(known[-1])
            if info.start is None or len(names) > 1:
                dates = {"start": first, "end": last, "date_source": Origin.GAMES, "date_doubt": doubt}
            else:
                end = max(last, info.end or last) if info.start <= first else info.end
                dates = {"end": end, "date_doubt": info.date_doubt or doubt}
        infos.append(replace(info, name=name, **dates))
    return infos


def _games(table: Table, seats: Seats, event: np.ndarray) -> tuple[dict[str, Any], list[tuple[int, Problem]]]:
    """The columns that the results give, and the problems of each event's scoring."""
    result, size = table.column("result"), len(table)
    codes, texts = codes_of(result.cells)
    lost = lost_decisive_result(texts)
    table.parse(result, lambda text: bool(game_result(text, lost)), False, "unreadable-result")
    distinct = Table(table.source, [replace(result, cells=texts)], np.arange(len(texts)))
    pairs = distinct.parse(distinct.columns[0], lambda text: game_result(text, lost), _UNREADABLE)
    # White's and Black's cell for each distinct result; and for each side, the position of its own among them.
    cells = [(cell, text) for pair, text in zip(pairs, texts, strict=True) for cell in pair]
    cell = paired(2 * codes.astype(np.int32), 2 * codes.astype(np.int32) + 1)
    player, opponent = seats.player, paired(seats.player[1::2], seats.player[::2])
    _mark_byes(table, seats, opponent, cell, cells)
    outcome, points, problems = scored_sides(cells, cell, player != NOBODY, np.repeat(event, 2), table)
    is_unrated = heed_other_columns(table, outcome, event)
    colour = _colours(table)
    colour[opponent == NOBODY] = COLOUR.categories.get_loc("")
    columns = {
        "player": player,
        "opponent": opponent,
        "slot": np.repeat(np.arange(1, size + 1, dtype=np.int32), 2),
        "colour": colour,
        "outcome": outcome,
        "points": points,
        "agreed": np.repeat(FITS[outcome[::2], outcome[1::2]], 2),
        "text": coded(np.repeat(codes, 2), list(texts)),
        "row": np.repeat(table.rows.astype(np.int32), 2),
        "column": np.full(2 * size, result.number, dtype=np.int16),
    }
    if minutes := table.find("own_minutes"):
        columns["own_minutes"] = np.repeat(minutes.cells.astype(np.float32), 2)
    if (left_out := table.find("left_out")) or is_unrated.any():
        reasons = left_out.cells.copy() if left_out else np.full(size, None)
        reasons[is_unrated] = objects([Message(NOTED_UNRATED)])
        columns["left_out"] = np.repeat(reasons, 2)
        points[pd.notna(columns["left_out"])] = 0
    return columns, problems


def _colours(table: Table) -> np.ndarray:
    """Each side's colour, as a code. The first player has White, unless a column gives that player's colour."""
    white, black, unknown = COLOUR.categories.get_indexer(["w", "b", ""]).astype(np.int8)
    if not table.find("first_colour"):
        return np.tile([white, black], len(table))
    first = colours_of(list(map(colour_in, table.texts("first_colour"))))
    return paired(first, np.select([first == white, first == black], [black, white], unknown))


def _mark_byes(
    table: Table, seats: Seats, opponent: np.ndarray, cell: np.ndarray, cells: list[tuple[Cell, str]]
) -> None:
    """Gives each side without an opponent a cell of its own, and reports those who are missing."""
    for side in np.flatnonzero(seats.nameless).tolist():
        row, colour = side // 2, SIDES[side % 2]
        if cells[cell[side]][0].outcome == "played":
            table.report("unreadable-name.missing", row, table.find(colour), side=colour.title())
    byes: dict[tuple[int, str], int] = {}
    for side in np.flatnonzero(opponent == NOBODY).tolist():
        row, is_black = side // 2, side % 2 == 1
        if seats.player[side] == NOBODY:
            if is_black:  # once for the row
                table.report("unreadable-name.nobody", row)
            continue
        empty_seat = side - 1 if is_black else side + 1
        label = "?" if seats.nameless[empty_seat] else seats.label(empty_seat)
        result, text = cells[cell[side]]
        has_both_sides = bool(re.search(r".[-:]", text))
        if not label and result.outcome == "played" and (has_both_sides or is_black):
            table.report("opponent-missing.game", row, table.find("result"), text=text)
        if is_black and not has_both_sides:  # a single score was read as White's, but it belongs to whoever is there
            result = cells[cell[side] - 1][0]
        cell[side] = byes.setdefault((cell[side], label), len(cells))
        if cell[side] == len(cells):
            cells.append((_bye(result, label), text))


def _bye(cell: Cell, label: str) -> Cell:
    """The result as a bye. `label` is what stands in the opponent's place."""
    points = {"forfeit win": 1.0, "unplayed draw": 0.5, "forfeit loss": 0.0}.get(cell.outcome, cell.points)
    if cell.outcome == "unfinished":
        points = float(fold(label) in BYE_NAMES)
    if math.isnan(points):
        return cell
    full = "pairing bye" if "allocated" in label.lower() else "full bye"
    return Cell(outcome={0.5: "half bye", 0.0: "not paired"}.get(points, full), points=points)


def _report_missing_rounds(events: Events, event: np.ndarray, rounds: np.ndarray, row: int) -> None:
    for position, its_rounds in enumerate(_by_event(rounds, event)):
        if not its_rounds.all():
            continue
        played = set(pd.unique(its_rounds).tolist())
        if missing := [number for number in range(1, max(played)) if number not in played]:
            events.report(position, "rounds-missing.games", row, rounds=missing)
