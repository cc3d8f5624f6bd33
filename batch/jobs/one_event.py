"""Takes one event from its file's account to its figures."""

from pathlib import Path

import numpy as np
import pandas as pd

from batch.editions import Edition
from batch.facts.rulings import without_ruled_out_games
from batch.jobs.norms import norms_of
from batch.model.event import NOBODY, Event, of_players
from batch.model.problems import Problem, by_severity, count_of
from batch.model.results import RatedEvent
from batch.prepare.conditions import unmet_conditions
from batch.prepare.desk import Desk
from batch.prepare.games import check_games
from batch.prepare.roster import complete_players
from batch.prepare.setting import settle
from batch.rules.elo.method import PERFORMANCE
from batch.rules.expectancy import underdog_games
from batch.rules.rating import rate_games
from batch.rules.systems import system_of

_HUNDREDTHS = ["score", "expected", "change"]


def prepare(event: Event, desk: Desk) -> tuple[Event, Edition]:
    """The event checked and completed, with all its problems, and the edition that applies."""
    event, edition = settle(check_games(event, desk.options.skip_faulty), desk)
    event = without_ruled_out_games(complete_players(event, desk, edition), desk.facts)
    return event.with_problems(list(unmet_conditions(event, edition))), edition


def rate_event(event: Event, edition: Edition, desk: Desk, with_norms: bool = True) -> RatedEvent:
    """`event` has been prepared and has no error."""
    players, games = rate_games(event.players, event.games, edition, desk.options.unrated_as)
    norms, of_norms = (
        norms_of(event, players, games, edition, desk.options.ratings == "national") if with_norms else (None, [])
    )
    problems = [*event.problems, *_assumptions(event, players, games, edition), *of_norms]
    games = _game_rows(event, players, games)
    system = system_of(edition)
    asks_k = players["k_assumed"] & (players["games"] > 0)
    players = players.assign(
        **{key: players[key] / 100 for key in (*_HUNDREDTHS, "change_at_k40", "performance_score")},
        score_hundredths=players["score"],
        expected_hundredths=players["expected"],
        working=system.working(players, edition),
        event=event.info.name,
        question=players["k_reason"]
        .str.removeprefix("assumed: ")
        .where(asks_k, players["list_doubt"].where(~players["listed"], "")),
    ).sort_values(["rank", "points", "no"], ascending=[True, False, True])
    steps = system.method(edition) | {"Performance": PERFORMANCE}
    if desk.options.unrated_as:
        steps["Performance"] += f" Unrated opponents count as {desk.options.unrated_as}."
    return RatedEvent(
        event.info,
        edition,
        players,
        games.iloc[np.argsort(players.index.get_indexer(games["player"]), kind="stable")],
        norms,
        tuple(by_severity(problems)),
        system.formulas(edition),
        steps,
        system.COLUMNS,
        {Path(found.info.source.file).name: found.info.sha256 for found in desk.lists},
    )


def _game_rows(event: Event, players: pd.DataFrame, games: pd.DataFrame) -> pd.DataFrame:
    """In points and words. A blank cell, which says only that the player was not there, has no row."""
    games = games[(games["outcome"] != "not paired") | (games["text"] != "")]
    source = event.info.source
    return games.assign(
        **{key: games[key] / 100 for key in _HUNDREDTHS},
        event=event.info.name,
        no=of_players(players["no"], games["player"], 0),
        person_no=of_players(players["no"], games["person"], 0),
        name=of_players(players["name"], games["player"], ""),
        round=games["round"].where(games["round"] > 0),
        colour=games["colour"].map({"w": "white", "b": "black", "": ""}),
        opponent_no=games["opponent_no"].where(games["opponent_no"] > 0),
        opponent_position=games["opponent"],
        opponent=of_players(players["name"], games["opponent"], ""),
        result=games["outcome"].astype(str),
        reason=games["reason"].astype(str),
        counts=games["counted"],
        counted=np.where(games["counted"], "yes", "no"),
        source=[
            source.at(row, column) for row, column in zip(games["row"].tolist(), games["column"].tolist(), strict=True)
        ],
        source_text=games["text"],
        rating_source=of_players(players["rating_source"], games["player"], ""),
        is_paired=games["opponent"] != NOBODY,
    )


def _assumptions(event: Event, players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> list[Problem]:
    source, problems = event.info.source, []
    if assumed := (players["k_assumed"] & (players["games"] > 0)).sum():
        hint = (
            ""
            if edition.is_fide
            else "Give one K for all with --k, a column K in the file or a list, or type K in the facts workbook."
        )
        problems.append(
            source.problem(
                "k-assumed",
                f"K is assumed for {count_of(assumed, 'player')}, so their changes are provisional.",
                hint=hint,
            )
        )
    for what, rows in players[(players["assumed"] != "") & (players["games"] > 0)].groupby("assumed"):
        problems.append(source.problem("fact-assumed", f"For {count_of(len(rows), 'player')}, {what}."))
    if open_to_doubt := edition.is_fide and underdog_games(games, edition).sum():
        treated = "is capped, as asked" if edition.cap_underdog else "is not capped"
        message = (
            f"The weaker player's difference {treated}, in {count_of(open_to_doubt, 'game')}; the 2022 text is unclear."
        )
        problems.append(
            source.problem(
                "underdog-cap",
                message,
                hint="Leave out --cap-underdog for the other reading." if edition.cap_underdog else "",
            )
        )
    return problems
