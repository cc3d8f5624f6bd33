"""Lays an event's games out as a crosstable, for any report that shows one."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from batch.model.columns import GAMES
from batch.model.results import RatedEvent
from batch.reports.documents.cells import cell_texts
from batch.reports.documents.phrases import result_cells
from batch.reports.exports.round_columns import has_rounds

MOST_COLUMNS = 60


def crosstable_cells(rated: RatedEvent) -> tuple[dict[int, str], pd.DataFrame]:
    """The columns' headings; and for each game its `line` (the player's place), `column`, `text` and `change`.

    Columns are rounds if the file has them, opponents for a grid, and else each player's games in order.
    The index is the game's position in `rated.games`.
    """
    games, players = rated.games, rated.players
    is_grid = games["round"].isna().all() and (games["colour"] == "").all() and len(players) <= MOST_COLUMNS
    if is_grid and games["opponent_no"].notna().all():
        column, headings = games["opponent_no"], {int(no): f"v. {no}" for no in players["no"]}
    elif has_rounds(games):
        column, is_grid = games["round"], False
        headings = {int(number): f"Round {number:g}" for number in sorted(column.unique())}
    else:
        column, is_grid = games.groupby("player").cumcount() + 1, False
        headings = {number: f"Game {number}" for number in range(1, int(column.max()) + 1 if len(games) else 1)}
    cells = pd.DataFrame(
        {
            "line": players.index.get_indexer(games["player"]),
            "column": column.to_numpy(dtype=np.int64),
            "text": result_cells(games, with_opponent=not is_grid),
            "change": games["change"].to_numpy(),
            "counts": games["counts"].to_numpy(),
        }
    )
    return dict(list(headings.items())[:MOST_COLUMNS]), cells


class Game(NamedTuple):
    position: int  # in `rated.games`
    text: str
    change: str
    counts: bool


def crosstable_lines(rated: RatedEvent) -> tuple[list[str], list[list[list[Game]]]]:
    """The headings, and for each player and column the games there: two in a double round robin."""
    headings, cells = crosstable_cells(rated)
    place_of = {column: place for place, column in enumerate(headings)}
    lines: list[list[list[Game]]] = [[[] for _ in headings] for _ in range(len(rated.players))]
    cells["change"] = cell_texts(GAMES["change"], cells)
    for position, line, column, text, change, counts in cells.itertuples(name=None):
        if column in place_of:
            lines[line][place_of[column]].append(Game(position, text, change, bool(counts)))
    return list(headings.values()), lines


def crosstable_key(rated: RatedEvent) -> str:
    headings, cells = crosstable_cells(rated)
    sentences = [
        "12w1 is a win with White against no. 12." * bool((rated.games["colour"] != "").any()),
        "12:1 is a win against no. 12." * bool(cells["text"].astype(str).str.contains(":").any()),
        "+ and - are forfeits, * is unfinished. Results in italics do not count for rating.",
        "Under each result is the rating change." * bool(cells["change"].notna().any()),
        f"Only the first {MOST_COLUMNS} columns are shown." * (not cells["column"].isin(headings).all()),
    ]
    return " ".join(filter(None, sentences))
