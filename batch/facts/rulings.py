"""Leaves out the games that the officer lists in the facts workbook, as after a fair-play ruling."""

from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path

import pandas as pd

from batch.facts.layout import Facts, Row
from batch.model.event import NOBODY, Event
from batch.model.names import name_key
from batch.model.problems import NOTE, count_of, problem

_ALIKE = 0.9


def without_ruled_out_games(event: Event, facts: Facts) -> Event:
    """Both sides of each game go; with neither a round nor an opponent, all the player's games."""
    info = event.info
    rulings = [row for row in facts.rows("Games left out") if row["date"] in (None, info.start)]
    if not rulings:
        return event
    games, problems = event.games.copy(), []
    own = name_key(info.name)
    for row in rulings:
        named, chosen = name_key(row["event"] or ""), _games_of(event, row)
        place = (str(facts.path), f"Games left out, row {row['row']}")
        if named not in (own, name_key(Path(info.source.file).name)):
            nearly = set(named.split()) <= set(own.split()) or SequenceMatcher(None, named, own).ratio() >= _ALIKE
            if nearly and chosen.any():
                message = f'This row is not applied to "{info.name}", since it names "{row["event"] or ""}".'
                problems.append(problem("facts-unused", message, *place))
        elif chosen.any():
            reason = row["reason"] or "no reason given"
            games.loc[chosen, "left_out"] = f"left out by the officer: {reason}"
            message = f"Left out by the officer: {count_of(chosen.sum() // 2, 'game')} ({reason})."
            problems.append(problem("games-left-out", message, *place, severity=NOTE))
        else:
            hint = "Give the player's name or number as in the event, and the round or the opponent."
            problems.append(problem("bad-facts", f"No game of {info.name} fits this row.", *place, hint=hint))
    return replace(event, games=games).with_problems(problems)


def _games_of(event: Event, row: Row) -> pd.Series:
    players, games = event.players, event.games
    chosen = (games["opponent"] != NOBODY) & bool(row["player"] or row["round"])
    if row["round"]:
        chosen &= games["round"] == row["round"]
    for who in filter(None, (row["player"], row["opponent"])):
        numbered = players["no"].astype(str) == who
        named = players["name"].map(name_key) == name_key(who)
        entries = players.index[named | (numbered if numbered.any() else players["id"] == who)]
        chosen &= games["player"].isin(entries) | games["opponent"].isin(entries)
    return chosen
