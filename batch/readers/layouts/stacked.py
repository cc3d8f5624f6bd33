"""Layouts that spread a player over several rows: US Chess crosstables and FIDE's source reports."""

import math
import re
from dataclasses import replace

from batch.model.event import NOBODY, Event, players_frame
from batch.model.problems import Problem
from batch.readers import values
from batch.readers.containers.grid import Grid
from batch.readers.layouts.scoring import scored_games
from batch.readers.tables.preamble import read_preamble
from batch.readers.values.dates import find_dates, read_dates
from batch.readers.values.notation import Cell

_US_RATING = re.compile(
    r"(?P<id>\w+) */ *[A-Z]+: *(?P<rating>[0-9]+|Unrated)(?: ?P ?(?P<games>[0-9]+))?", re.IGNORECASE
)
_FIDE_SUBHEADER = ["Round", "Opp. name"]
_FIDE_FORFEITS = {"Forfeit (+)": "forfeit win", "Forfeit (-)": "forfeit loss"}


def unstack_us_chess(grid: Grid) -> Grid:
    """Folds each US Chess player's second line (state, ID, rating, colours) into the first."""
    header = next(
        (i for i, row in enumerate(grid.rows[:300]) if len(row) > 3 and "USCF ID" in row[1] and "Rtg" in row[1]), 0
    )
    if not header:
        return grid
    flat = Grid(replace(grid.source, style="lines"))
    width = len(grid.rows[header])
    for row, number in zip(grid.rows, grid.numbers, strict=True):
        cells = (row + [""] * width)[:width]
        if "USCF ID" in cells[1] and flat.rows:
            flat.rows[-1] = ["No", "Name", "Pts", *(f"R{n}" for n in range(1, width - 2)), "USCF ID", "USCF", "Games"]
        elif (facts := _US_RATING.match(cells[1])) and flat.rows:
            above = (flat.rows[-1] + [""] * width)[:width]
            rounds = [
                f"{cell} {colour}" if cell[-1:].isdigit() else cell
                for cell, colour in zip(above[3:], cells[3:], strict=True)
            ]
            flat.rows[-1] = [*above[:3], *(cell.strip() for cell in rounds), *facts.groups("")]
        else:
            flat.add(number, list(row))
    return flat


def is_source_report(grid: Grid) -> bool:
    return any(row[:2] == _FIDE_SUBHEADER for row in grid.rows)


def read_source_report(grid: Grid) -> Event:
    """A player's row (ID, name, federation, titles, rating, total), a sub-header, then a row a round."""
    heads = [index - 1 for index, row in enumerate(grid.rows) if row[:2] == _FIDE_SUBHEADER and index]
    info, problems = read_preamble(grid.rows[: heads[0] if heads else 0], grid.source, grid.titles)
    cells = [(row + [""] * 7)[:7] for row in grid.rows]

    def number(index: int, column: int) -> float:
        try:
            return values.rating(cells[index][column]) if column == 5 else values.number(cells[index][column])
        except values.BadValue as fault:
            code = "unreadable-rating" if column == 5 else "unreadable-result"
            problems.append(
                grid.source.problem(code, f'"{cells[index][column]}" {fault}.', grid.numbers[index], column + 1)
            )
            return math.nan

    players = players_frame(
        {
            "no": range(1, len(heads) + 1),
            "id": [cells[head][0] for head in heads],
            "name": [cells[head][1] for head in heads],
            "federation": [cells[head][2] for head in heads],
            "title": [values.title((cells[head][3] or cells[head][4]).lstrip("#")) for head in heads],
            "fide_rating": [number(head, 5) for head in heads],
            "printed_points": [number(head, 6) for head in heads],
            "row": [grid.numbers[head] for head in heads],
        }
    )
    by_name = {cells[head][1]: position for position, head in enumerate(heads)}
    by_name_and_rating = {(cells[head][1], cells[head][5]): position for position, head in enumerate(heads)}
    games, days = [], []
    for player, head in enumerate(heads):
        for index in range(head + 2, len(cells)):
            round_number = re.fullmatch(r"([0-9]{1,3})(?: (\S*[./-]\S*))?", cells[index][0])
            if not round_number or index in heads[player + 1 : player + 2]:
                break
            name, colour = re.fullmatch(r"(.*?) ?(?:\(([wb])\))?", cells[index][1]).groups("")  # type: ignore[union-attr]
            opponent = by_name_and_rating.get((name, cells[index][5]), by_name.get(name, NOBODY))
            if name and opponent == NOBODY:
                problems.append(_missing(grid, index, name))
            text = cells[index][6]
            cell = _report_cell(text, math.nan if text in _FIDE_FORFEITS else number(index, 6), opponent != NOBODY)
            slot = int(round_number[1])
            games.append(
                (
                    player,
                    opponent,
                    opponent + 1,
                    slot,
                    slot,
                    colour,
                    cell.outcome,
                    cell.points,
                    text,
                    grid.numbers[index],
                    7,
                )
            )
            days += find_dates(round_number[2] or "")
    keys = (
        "player",
        "opponent",
        "opponent_no",
        "slot",
        "round",
        "colour",
        "outcome",
        "points",
        "text",
        "row",
        "column",
    )
    frame, scoring = scored_games({key: [game[place] for game in games] for place, key in enumerate(keys)}, grid.source)
    known = [day for day in read_dates(sorted(set(days)), orders=("ymd",))[0] if day]
    if known and info.start:
        info = replace(info, end=max(*known, info.start))
    info = replace(info, rating_headings={"fide_rating": "Rating"}, cell_columns={"fide_rating": 6, "points": 7})
    return Event(info, players, frame, (*problems, *scoring))


def _missing(grid: Grid, index: int, name: str) -> Problem:
    return grid.source.problem("no-such-opponent", f"{name} has no rows of their own.", grid.numbers[index], 2)


def _report_cell(text: str, points: float, has_opponent: bool) -> Cell:
    if not has_opponent:
        points = 1.0 if text == "Forfeit (+)" else points
        return Cell(outcome={1.0: "full bye", 0.5: "half bye"}.get(points, "not paired"))
    if text in _FIDE_FORFEITS:
        return Cell(outcome=_FIDE_FORFEITS[text])
    return Cell(outcome="unfinished") if math.isnan(points) else Cell(outcome="played", points=points)
