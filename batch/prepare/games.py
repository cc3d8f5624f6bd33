"""Every game must be told alike by both its players."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from batch.model.event import NOBODY, PLAYED, Event
from batch.model.problems import ERROR, WARNING, Problem, count_of, some_of

_ANSWERS = {
    "win": ("loss",),
    "draw": ("draw",),
    "loss": ("win",),
    "forfeit win": ("forfeit loss",),
    "forfeit loss": ("forfeit win", "forfeit loss"),
    "unplayed draw": ("unplayed draw",),
    "unfinished": ("unfinished",),
}
_GAME_FAULTS = {"sides-disagree", "no-such-opponent", "paired-twice", "unreadable-result", "truncated"}
CHESS_RESULTS_PAGE = 150
FAULTY = "faulty in the file: see the problems"
Found = Iterator[tuple[list[int], Problem | None]]  # the rows to leave out, and what to report


def check_games(event: Event, skip_faulty: bool = False) -> Event:
    """The event with its problems, and its faulty games marked as left out.

    With `skip_faulty` those games are no longer errors, so that the rest can be rated.
    """
    games = event.games
    faulty, problems = (games["outcome"] == "unreadable").to_numpy().copy(), list(event.problems)
    for rows, found in (*_missing_opponents(event), *_both_sides(event), *_repeats(event)):
        faulty[rows] = True
        problems += [found] if found else []
    problems += _totals(event, faulty)
    if skip_faulty and any(found.severity == ERROR and found.code in _GAME_FAULTS for found in problems):
        problems = [replace(p, severity=WARNING) if p.code in _GAME_FAULTS else p for p in problems]
        message = f"Only the consistent games are rated; left out as faulty: {count_of(faulty.sum(), 'result')}."
        problems.append(event.info.source.problem("games-left-out", message))
    marked = games.assign(left_out=games["left_out"].mask(faulty, FAULTY))
    return replace(event, games=marked, problems=(*problems, *_unfinished(event)))


def _at(event: Event, game: Any, code: str, message: str, severity: str = "") -> Problem:
    return event.info.source.problem(code, message, game.row, game.column, severity=severity)


def _who(event: Event, position: int) -> str:
    return f"{event.players['name'].iat[position]} (no. {event.players['no'].iat[position]})"


def _missing_opponents(event: Event) -> Found:
    games, players = event.games, event.players
    missing = games[
        ((games["opponent_no"] > 0) & (games["opponent"] == NOBODY)) | (games["opponent"] == games["player"])
    ]
    beyond = missing[missing["opponent_no"].between(players["no"].max() + 1, 100 * len(players))]
    if beyond["opponent_no"].nunique() >= 3 and len(beyond) >= 6:
        message = (
            f"The table is cut off after {len(players)} players: {len(beyond)} results refer to players "
            f"who are not in it, up to no. {beyond['opponent_no'].max()}."
        )
        hint = (
            f'chess-results shows {CHESS_RESULTS_PAGE} rows at first. Click "Show complete list" on the '
            "crosstable's page, or add &zeilen=99999 to its address, and then download it again."
        )
        paged = len(players) == CHESS_RESULTS_PAGE
        yield (
            list(beyond.index),
            event.info.source.problem("truncated", message, players["row"].max(), hint=hint if paged else ""),
        )
        missing = missing.drop(beyond.index)
    for game in missing.itertuples():
        what = "the player's own number" if game.opponent == game.player else "who is not in the table"
        message = f'"{game.text}" of {_who(event, game.player)} names no. {game.opponent_no}, {what}.'
        yield ([game.Index], _at(event, game, "no-such-opponent", message, "" if game.outcome in PLAYED else WARNING))


def _both_sides(event: Event) -> Found:
    games = event.games
    paired = games[(games["opponent"] != NOBODY) & (games["opponent"] != games["player"])]
    mirror = _mirror(paired, paired["slot"], paired["slot"])
    own, other = paired[mirror >= 0], games.loc[mirror[mirror >= 0]]
    outcomes = list(games["outcome"].cat.categories)
    fits = np.array([[b in _ANSWERS.get(a, ()) or "unreadable" in (a, b) for b in outcomes] for a in outcomes])
    agree = fits[own["outcome"].cat.codes, other["outcome"].cat.codes]
    clash = (own["colour"].to_numpy() == other["colour"].to_numpy()) & (own["colour"] != "").to_numpy()
    yield list(own.index[(other["outcome"] == "unreadable").to_numpy()]), None
    once = (own.index < other.index) & (~agree | clash)
    for game, answer, agreed in zip(own[once].itertuples(), other[once].itertuples(), agree[once], strict=True):
        where = event.info.source.at(answer.row, answer.column)
        who, opponent = _who(event, game.player), _who(event, answer.player)
        message = f'{who} has "{game.text}", and {opponent} has "{answer.text}" ({where}).'
        if (game.row, game.column) == (answer.row, answer.column):
            message = f'"{game.text}" is no possible result between {who} and {opponent}.'
        played = game.outcome in PLAYED or answer.outcome in PLAYED
        if not agreed:
            yield ([game.Index, answer.Index], _at(event, game, "sides-disagree", message, "" if played else WARNING))
        elif played:
            yield [], _at(event, game, "colours-clash", message)
    if (mirror < 0).any():
        yield from _one_sided(event, paired[mirror < 0])


def _mirror(games: pd.DataFrame, own_key: pd.Series, other_key: pd.Series) -> np.ndarray:
    """For each row, the index of the opponent's row whose `own_key` is this row's `other_key`; else -1."""
    known = pd.MultiIndex.from_arrays([games["player"], games["opponent"], own_key])
    first = ~known.duplicated()
    found = known[first].get_indexer(pd.MultiIndex.from_arrays([games["opponent"], games["player"], other_key]))
    return np.where((found >= 0) & first, games.index[first][found], -1) if len(games) else found


def _one_sided(event: Event, lone: pd.DataFrame) -> Found:
    outcome = lone["outcome"].astype(str)
    meeting = outcome.groupby([lone["player"], lone["opponent"], outcome]).cumcount().astype(str)
    answer = outcome.map(lambda own: _ANSWERS.get(own, ("",))[0])
    moved = _mirror(lone, outcome + meeting, answer + meeting)
    by_slot = {(game.player, game.slot): game for game in event.games.itertuples()}
    unreadable = {
        (g.player, g.opponent if not g.round else g.round) for g in by_slot.values() if g.outcome == "unreadable"
    }
    for game, other in zip(lone.itertuples(), moved, strict=True):
        who, opponent = _who(event, game.player), _who(event, game.opponent)
        theirs = by_slot.get((game.opponent, game.slot)) if game.round else None
        if other >= 0:
            message = (
                f"{who} has the game with {opponent} in round {game.round}, "
                f"and the opponent in round {event.games['round'][other]}."
            )
            yield ([], _at(event, game, "round-differs", message) if game.Index < other and game.round else None)
        elif (game.opponent, game.round or game.player) in unreadable:
            yield [game.Index], None
        else:
            has = "has no such game"
            if theirs is not None and theirs.text:
                has = f'has "{theirs.text}" in that round ({event.info.source.at(theirs.row, theirs.column)})'
            message = f'{who} has "{game.text}" against {opponent}, who {has}.'
            yield ([game.Index], _at(event, game, "sides-disagree", message, "" if game.outcome in PLAYED else WARNING))


def _repeats(event: Event) -> Found:
    """In a game list, where nothing in the layout keeps a player to one game a round."""
    games = event.games
    played = games[games["outcome"].isin(PLAYED) & (games["left_out"] == "")]
    again = played[played.duplicated(["player", "round", "day"], keep=False)]
    if again.empty:
        return
    in_round = again[again["round"] > 0]
    two_opponents = in_round.groupby(["player", "round", "day"])["opponent"].transform("nunique") > 1
    rows_of_slot = games.groupby("slot").indices
    clashes: dict[tuple[int, int, int], list[Any]] = {}
    for game in in_round[two_opponents].itertuples():
        clashes.setdefault((game.player, game.round, game.day), []).append(game)
    for rows in clashes.values():
        places = some_of([event.info.source.at(game.row) for game in rows])
        message = f"{_who(event, rows[1].player)} is paired more than once in round {rows[1].round} ({places})."
        both_sides = [row for game in rows for row in rows_of_slot[game.slot]]
        yield both_sides, _at(event, rows[1], "paired-twice", message)
    whites = again[again["colour"] == "w"]
    alike = ["player", "opponent", "round", "day"]
    # A match of several games may share one round, and then the colours alternate.
    blacks = set(again.loc[again["colour"] == "b", alike].itertuples(index=False, name=None))
    for game in whites[
        whites.duplicated([*alike, "outcome"]) | (whites.duplicated(alike) & (whites["round"] > 0))
    ].itertuples():
        who, opponent = _who(event, game.player), _who(event, game.opponent)
        message = f"The game of {who} against {opponent} is on an earlier row too."
        if game.round and (game.player, game.opponent, game.round, game.day) not in blacks:
            yield list(rows_of_slot[game.slot]), _at(event, game, "paired-twice", message)
        elif not game.round:
            yield [], _at(event, game, "repeated-game", message)


def _totals(event: Event, faulty: np.ndarray) -> list[Problem]:
    games, players, source = event.games, event.players, event.info.source
    total = games.groupby("player")["points"].sum().reindex(players.index, fill_value=0.0)
    printed = players["printed_points"]
    # In a grid, games against players who were cut off have no column, and show only in the totals.
    sparse = len(games) < len(players) * (len(players) - 1) * 0.8 and not games["round"].any()
    if sparse and (printed > total).sum() * 2 > len(players):
        message = f"The grid is cut off after {len(players)} players: most totals include games not shown."
        return [source.problem("truncated", message, players["row"].max())]
    differs = ((printed - total).abs() > 0.01) & ~players.index.isin(games["player"][faulty])
    return [
        source.problem(
            "points-differ",
            f"{_who(event, position)} has a total of {printed[position]:g}, "
            f"but the results add up to {total[position]:g}.",
            players["row"][position],
            event.info.cell_columns.get("points", 0),
        )
        for position in players.index[differs]
    ]


def _unfinished(event: Event) -> list[Problem]:
    games = event.games
    waiting = games[games["outcome"] == "unfinished"]
    if len(waiting):
        message = f"No result yet, and so not rated: {count_of((len(waiting) + 1) // 2, 'game')}."
        return [_at(event, next(waiting.itertuples()), "unfinished", message)]
    if 0 < games["round"].max() < event.info.rounds:
        return [
            event.info.source.problem(
                "unfinished", f"The file has {games['round'].max()} of {event.info.rounds} rounds."
            )
        ]
    return []
