"""Layouts that spread a player over several rows: US Chess crosstables and FIDE's source reports."""

import math
import re
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from batch.model.event import BYES, games_frame, players_frame
from batch.model.events import Events
from batch.model.schemas import NOBODY
from batch.readers import values
from batch.readers.containers.grid import HEADER_WITHIN_LINES, Grid
from batch.readers.layouts.scoring import scored_games
from batch.readers.tables.preamble import DUAL_RATED, read_preamble
from batch.readers.tables.table import FileColumn, Table
from batch.readers.values.dates import find_dates, read_dates
from batch.readers.values.notation import Cell

_US_RATING = re.compile(
    r"(?:(?P<id>\w+) */ *)?(?P<list>O?[RQB]): *(?P<rating>[0-9]+(?:\.[0-9]+)?|Unrated)(?: ?P ?(?P<games>[0-9]+))?",
    re.IGNORECASE,
)
_FIDE_SUBHEADER = ["Round", "Opp. name"]
_FIDE_FORFEITS = {"Forfeit (+)": "forfeit win", "Forfeit (-)": "forfeit loss"}


def unstack_us_chess(grid: Grid, speed: str | None = None) -> Grid:
    """Folds each US Chess player's second line (state, ID, rating, colours) into the first.

    A dual-rated table has a third line with the quick rating, which is taken for that `speed`.
    """
    if not any(map(_is_us_header, grid.rows[1:HEADER_WITHIN_LINES])):
        return grid
    source = replace(grid.source, style="lines") if grid.source.style == "cells" else grid.source
    flat = Grid(source, titles=grid.titles, captions=grid.captions)
    wanted_list = {"rapid": "Q", "blitz": "B"}.get(speed or "", "R")
    width, dual_headers, header = 0, set(), 0  # each section has its own number of rounds, and may be dual-rated
    for row, number in zip(grid.rows, grid.numbers, strict=True):
        facts = _US_RATING.match(row[1]) if width and len(row) > 1 else None
        if _is_us_header(row) and flat.rows:
            width, header = len(row), len(flat.rows) - 1
            rounds = (f"R{round_number}" for round_number in range(1, width - 2))
            flat.rows[-1] = ["No", "Name", "Pts", *rounds, "USCF ID", "USCF", "Games"]
        elif facts and facts["id"]:
            flat.rows[-1] = [
                *_with_colours(flat.rows[-1], row, width),
                *facts.group("id", "rating"),
                facts["games"] or "",
            ]
        elif facts:
            dual_headers.add(header)
            if facts["list"][-1].upper() == wanted_list:
                flat.rows[-1][-2:] = [facts["rating"], facts["games"] or ""]
        else:
            flat.add(number, list(row))
    for header in sorted(dual_headers, reverse=True):
        flat.rows.insert(header, ["Rating calculation:", DUAL_RATED])
        flat.numbers.insert(header, 0)
    return flat


def _is_us_header(row: list[str]) -> bool:
    """Whether the row is the second line of a US Chess table's header."""
    return len(row) > 3 and "USCF ID" in row[1] and "Rtg" in row[1]


def _with_colours(first: list[str], second: list[str], width: int) -> list[str]:
    """A player's first line, with the colour from the second after each opponent's number."""
    first, second = ((line + [""] * width)[:width] for line in (first, second))
    games = zip(first[3:], second[3:], strict=True)
    return [*first[:3], *(f"{cell} {colour}".strip() if cell[-1:].isdigit() else cell for cell, colour in games)]


def is_source_report(grid: Grid) -> bool:
    """Whether the grid is a tournament's source report from FIDE's site."""
    return any(row[:2] == _FIDE_SUBHEADER for row in grid.rows)


def read_source_report(grid: Grid) -> Events:
    """The report's event. Each player has a row (ID, name, federation, titles, rating, total), and one a round."""
    heads = [index - 1 for index, row in enumerate(grid.rows) if row[:2] == _FIDE_SUBHEADER and index]
    info, problems = read_preamble(grid.rows[: min(heads, default=0)], grid.source, grid.titles)
    cells = np.array([(row + [""] * 7)[:7] for row in grid.rows], dtype=object)
    columns = [FileColumn("", "", place + 1, cells[:, place]) for place in range(7)]
    table = Table(grid.source, columns, np.array(grid.numbers), problems=problems)
    entrants = table.only(np.array(heads, dtype=int))
    players = {
        "no": range(1, len(heads) + 1),
        **{key: cells[heads, place] for place, key in enumerate(("id", "name", "federation"))},
        "title": [values.title((cells[head][3] or cells[head][4]).lstrip("#")) for head in heads],
        "fide_rating": entrants.parse(entrants.columns[5], values.rating, math.nan, "unreadable-rating"),
        "printed_points": entrants.parse(entrants.columns[6], values.number, math.nan, "unreadable-result"),
        "row": entrants.rows,
    }
    games, days = _report_games(table, cells, heads)
    games, scoring = scored_games(games, grid.source)
    known = [day for day in read_dates(sorted(set(days)), orders=("ymd",))[0] if day]
    if known and info.start:
        info = replace(info, end=max(*known, info.start))
    info = replace(info, rating_headings={"fide_rating": "Rating"}, cell_columns={"fide_rating": 6, "points": 7})
    return Events([info], players_frame(players), games_frame(games), [[*problems, *scoring]])


def _report_games(table: Table, cells: np.ndarray, heads: list[int]) -> tuple[dict[str, Any], list[str]]:
    """The games' columns, and the dates beside their rounds."""
    by_name = {cells[head][1]: position for position, head in enumerate(heads)}
    by_name_and_rating = {(cells[head][1], cells[head][5]): position for position, head in enumerate(heads)}
    games, days = [], []
    for player, (head, end) in enumerate(pairwise([*heads, len(cells)])):
        for index in range(head + 2, end):
            if not (written := re.fullmatch(r"([0-9]{1,3})(?: (\S*[./-]\S*))?", cells[index][0])):
                break
            name, colour = re.fullmatch(r"(.*?) ?(?:\(([wb])\))?", cells[index][1]).groups("")  # type: ignore[union-attr]
            opponent = by_name_and_rating.get((name, cells[index][5]), by_name.get(name, NOBODY))
            if name and opponent == NOBODY:
                table.report("no-such-opponent.rows", index, table.columns[1], name=name)
            text, points, slot = cells[index][6], math.nan, int(written[1])
            try:
                if text not in _FIDE_FORFEITS:
                    points = values.number(text)
            except values.BadValue as fault:
                table.report("unreadable-result", index, table.columns[6], why=fault.about(text))
            cell = _report_cell(text, points, opponent != NOBODY)
            games.append((player, opponent, slot, slot, colour, cell.outcome, cell.points, text, table.rows[index], 7))
            days += find_dates(written[2] or "")
    keys = ("player", "opponent", "slot", "round", "colour", "outcome", "points", "text", "row", "column")
    return {key: [game[place] for game in games] for place, key in enumerate(keys)}, days


def _report_cell(text: str, points: float, has_opponent: bool) -> Cell:
    if not has_opponent:
        return Cell(outcome="full bye" if text == "Forfeit (+)" else BYES.get(points, "not paired"))
    if text in _FIDE_FORFEITS:
        return Cell(outcome=_FIDE_FORFEITS[text])
    return Cell(outcome="unfinished") if math.isnan(points) else Cell(outcome="played", points=points)
