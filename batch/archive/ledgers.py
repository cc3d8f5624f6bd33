"""Each file under events/ as ledgers, checked."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from batch.model.event import NOBODY, Event
from batch.model.ledger import SEAT_COLUMNS, Ledger, ledger_games
from batch.model.problems import Problem, Refusal, has_error, internal_error
from batch.prepare.games import check_games
from batch.prepare.rating_columns import choose_column
from batch.prepare.roster import career_games
from batch.readers.events import read_events
from batch.readers.layouts.game_ledger import read_ledger
from batch.readers.options import ReadOptions


def read_ledgers(path: Path, reading: ReadOptions, national: bool) -> tuple[list[Ledger], list[Problem]]:
    ledgers: list[Ledger] = []
    try:
        read = read_events(path, replace(reading, keep_game_lists=True))
        problems = list(read.problems)
        for table in read.game_lists:
            try:
                ledgers.append(_named(read_ledger(table, national), path, len(read.game_lists)))
            except Refusal as refusal:
                problems += refusal.problems
        for event in map(check_games, read.events):
            unclear = event.players[event.players["rating_doubt"] != ""]
            problems += [
                event.info.source.problem("unclear-rating", row.rating_doubt, row.row) for row in unclear.itertuples()
            ]
            if has_error(event.problems):
                problems += event.problems
            else:
                ledgers.append(_ledger_of(event, national))
    except Exception as fault:  # our own fault must still name the file
        return [], [internal_error(fault, str(path))]
    return ledgers, [*problems, *(found for ledger in ledgers for found in ledger.problems)]


def _named(ledger: Ledger, path: Path, tables: int) -> Ledger:
    sheet = ledger.info.source.sheet
    name = f"{path.stem} - {sheet}" if tables > 1 and sheet else path.stem
    return replace(ledger, events=ledger.events.replace({"name": {"": name}}))


def _ledger_of(event: Event, national: bool) -> Ledger:
    """Joins the two sides of each game. They agree, but perhaps not on the round."""
    info, players = event.info, event.players
    paired = event.games[(event.games["opponent"] != NOBODY) & (event.games["left_out"] == "")]
    score = paired["outcome"].map({"win": 1, "loss": -1, "draw": 0}).astype(float).fillna(9)
    is_first = paired["player"] < paired["opponent"]
    keys = pd.DataFrame(
        {
            "a": np.minimum(paired["player"], paired["opponent"]),
            "b": np.maximum(paired["player"], paired["opponent"]),
            "score": score.where(is_first | (score == 9), -score),
        }
    )
    sides = keys.assign(
        meeting=keys.groupby(["a", "b", "score", is_first]).cumcount(), outcome=paired["outcome"].cat.codes
    )
    sides = sides.join(paired[["day", "round", "row", "column"]])
    games = sides[is_first].merge(sides[~is_first], on=["a", "b", "score", "meeting"], suffixes=("_a", "_b"))
    key = choose_column(players, info.speed or "standard", national)
    rating = players[key].fillna(0).to_numpy() if key else np.zeros(len(players))
    columns = {
        **games,
        "day": games["day_a"],
        "round": games["round_a"],
        "rating_a": rating[games["a"]],
        "rating_b": rating[games["b"]],
    }
    events = pd.DataFrame({"name": [info.name], "start": 0, "end": 0, "by_game_date": False})
    return Ledger(
        info,
        events,
        players[SEAT_COLUMNS].assign(rated_games=career_games(event)),
        ledger_games(columns),
        event.problems,
    )
