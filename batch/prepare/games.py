"""Finds the games that cannot be rated as the file has them, and the events that are incomplete."""

from dataclasses import replace

import numpy as np
import pandas as pd

from batch.model.event import FAULTY, PLAYED, people_at, total_points
from batch.model.events import Events, by_player
from batch.model.problems import ERROR, WARNING
from batch.model.schemas import NOBODY
from batch.prepare.both_sides import check_both_sides
from batch.prepare.game_reports import entrant, report_game
from batch.prepare.pairings import check_pairings

CHESS_RESULTS_PAGE = 150  # the players on one page of that site
_FEW_FAULTS = 6  # sides
_GAME_FAULTS = {"sides-disagree", "no-such-opponent", "paired-twice", "unreadable-result", "truncated"}


def check_games(events: Events, skip_faulty: bool = False) -> None:
    """Marks faulty games as left out. With `skip_faulty` they are no longer errors, so that the rest can be rated."""
    is_faulty = (events.games["outcome"] == "unreadable").to_numpy(copy=True)
    is_faulty[_check_opponents(events)] = True
    is_faulty[check_both_sides(events)] = True
    is_faulty[check_pairings(events, events.players["person"])] = True
    _check_totals(events, is_faulty)
    if is_faulty.any():
        events.leave_out(is_faulty, FAULTY)
    if skip_faulty:
        _make_faults_warnings(events, is_faulty)
    _check_finished(events)


def _check_opponents(events: Events) -> pd.Index:
    """Reports the sides whose opponent is not in the event, or is the player. Returns their rows."""
    games = events.games
    person, other = (people_at(events.players["person"], games[key]) for key in ("player", "opponent"))
    is_missing = (games["opponent_no"] > 0) & (other == NOBODY)
    faulty = by_player(games[is_missing | (other == person)])
    for event, sides in faulty.groupby("event"):
        _report_opponents(events, event, sides)
    return faulty.index


def _report_opponents(events: Events, event: int, sides: pd.DataFrame) -> None:
    """Reports each side. Many numbers past the last player's are one problem: the table is cut off."""
    players = events.players_of(event)
    beyond = sides[sides["opponent_no"].between(players["no"].max() + 1, 100 * len(players))]
    if beyond["opponent_no"].nunique() >= 3 and len(beyond) >= 6:
        code = "truncated.paged" if len(players) == CHESS_RESULTS_PAGE else "truncated"
        last = beyond["opponent_no"].max()
        events.report(event, code, players["row"].max(), players=len(players), results=len(beyond), last=last)
        sides = sides.drop(beyond.index)
    for side in sides.itertuples():
        severity = "" if side.outcome in PLAYED else WARNING
        if side.opponent == NOBODY:
            report_game(events, side, "no-such-opponent", no=side.opponent_no, severity=severity)
        else:
            report_game(events, side, "no-such-opponent.own", no=players["no"][side.opponent], severity=severity)


def _check_totals(events: Events, is_faulty: np.ndarray) -> None:
    """Reports the players whose results do not add up to their printed points, unless a faulty game explains it."""
    games, players = events.games, events.players
    printed = players["printed_points"]
    if printed.isna().all():
        return
    total = total_points(players, games)

    # In a grid, games against players who were cut off have no column, and show only in the totals.
    sizes = events.count(players)
    is_grid = events.count(games, games["round"] > 0) == 0
    has_gaps = events.count(games) < sizes * (sizes - 1) * 0.8
    most_have_more_points = events.count(players, printed > total) * 2 > sizes
    is_cut_off = is_grid & has_gaps & most_have_more_points
    for event, size in enumerate(sizes):
        if is_cut_off[event]:
            events.report(event, "truncated.grid", events.players_of(event)["row"].max(), players=size)

    is_explained = players.index.isin(games["player"][is_faulty]) | events.spread(is_cut_off)
    differs = ((printed - total).abs() > 0.01) & ~is_explained
    for player in players[differs].itertuples():
        column = events.infos[player.event].cell_columns.get("points", 0)
        figures = {"who": entrant(events, player.Index), "printed": player.printed_points, "total": total[player.Index]}
        if pd.notna(player.extra_points):
            events.report(player.event, "points-differ.extra", player.row, column, extra=player.extra_points, **figures)
        else:
            events.report(player.event, "points-differ", player.row, column, **figures)


def _make_faults_warnings(events: Events, is_faulty: np.ndarray) -> None:
    """Turns the errors of single games into warnings, and says how many results each such event loses.

    Where over a third are faulty, the reading itself is in doubt, and they stay errors.
    """
    for event, problems in enumerate(events.problems):
        if not any(problem.severity == ERROR and problem.code in _GAME_FAULTS for problem in problems):
            continue
        faulty = is_faulty[events.span(events.games, event)]
        if faulty.sum() > max(_FEW_FAULTS, len(faulty) / 3) and not any(
            fault.code == "truncated" for fault in problems
        ):
            events.report(event, "mostly-faulty", faulty=faulty.sum(), results=len(faulty))
            continue
        for position, problem in enumerate(problems):
            if problem.code in _GAME_FAULTS:
                problems[position] = replace(problem, severity=WARNING)
        events.report(event, "games-left-out.faulty", results=faulty.sum())


def _check_finished(events: Events) -> None:
    """Reports the events that have games without a result, or fewer rounds than were planned."""
    games = events.games
    unfinished = dict(list(by_player(games[games["outcome"] == "unfinished"]).groupby("event")))
    for event, (info, last_round) in enumerate(zip(events.infos, events.last_rounds(), strict=True)):
        if event in unfinished:
            first = unfinished[event].iloc[0]
            events.report(event, "unfinished", first["row"], first["column"], games=(len(unfinished[event]) + 1) // 2)
        elif 0 < last_round < info.rounds:
            events.report(event, "unfinished.rounds", last=last_round, rounds=info.rounds)
