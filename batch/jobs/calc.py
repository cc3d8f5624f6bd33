"""Quick sums with no file. Each builds a small event and sends it through the same rules as any other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from batch.editions.title_rules import title_rules
from batch.facts.workbook_layout import Facts
from batch.jobs.one_event import rate_event
from batch.model.event import EventInfo, Origin, Source, games_frame, players_frame
from batch.model.events import Events
from batch.model.problems import refuse_errors
from batch.model.reasons import each
from batch.model.results import RatedEvent
from batch.prepare import prepare
from batch.prepare.context import Options, RunContext
from batch.readers.read_options import ReadOptions
from batch.rules.norms.thresholds import thresholds

_OUTCOMES = {1.0: "win", 0.5: "draw", 0.0: "loss"}
_MOST_GAMES = 5_000


@dataclass(frozen=True)
class Side:
    """A player as typed on the command line. A rating of 0 is unrated."""

    rating: float = 0
    k: int | None = None
    games: int | None = None
    rd: float | None = None
    volatility: float | None = None


def _rated(player: Side, field: Sequence[Side], scores: Sequence[float], options: Options) -> RatedEvent:
    """Rates an event of today in which the player, who has the position 0, meets each of the field once."""
    sides = [player, *field]

    def facts(name: str) -> list[float]:
        return [np.nan if getattr(side, name) is None else getattr(side, name) for side in sides]

    players = players_frame(
        {
            "no": range(1, len(sides) + 1),
            "name": ["Player", *(f"Opponent {number}" for number in range(1, len(sides)))],
            "rated_games": facts("games"),
            **{name: facts(name) for name in ("rating", "k", "rd", "volatility")},
        }
    )
    # Each game has two rows: first all from the player's side, then all from the opponents'.
    of_opponents, of_player = np.arange(1, len(sides)), np.zeros(len(field), dtype=int)
    games = games_frame(
        {
            "player": [*of_player, *of_opponents],
            "opponent": [*of_opponents, *of_player],
            "opponent_no": [*(of_opponents + 1), *(of_player + 1)],
            "round": [*of_opponents, *of_opponents],
            "slot": [*of_opponents, *of_opponents],
            "outcome": [_OUTCOMES[score] for score in (*scores, *(1 - score for score in scores))],
        }
    )
    today = date.today()
    info = EventInfo(Source(""), "calc", start=today, end=today, date_source=Origin.FILE, speed="standard")
    context = RunContext(replace(options, k=None), ReadOptions(), Facts(Path()))
    (event,) = prepare(Events([info], players, games, [[]]), context)
    refuse_errors([problem for problem in event.problems if problem.code in ("bad-rules", "cannot-open")])
    given = event.players.assign(k_source=each("k.given", event.players["k"].notna()))
    return rate_event(replace(event, players=given), context, ("games",))


def spread(score: float, games: int) -> list[float]:
    """Returns a result for each game, so that they add up to the score: wins first, then a draw, then losses."""
    return [min(1.0, max(0.0, score - game)) for game in range(games)]


def calc_game(player: Side, opponent: Side, options: Options) -> dict[float, RatedEvent]:
    """Returns the game rated once for each score of the player: 1, 0.5 and 0."""
    return {score: _rated(player, [opponent], [score], options) for score in _OUTCOMES}


def calc_event(
    player: Side, field: Sequence[Side], scores: Sequence[float], options: Options
) -> tuple[RatedEvent, pd.DataFrame | None]:
    """Returns the rated event, and the norms' thresholds if norms can be earned in it."""
    rated = _rated(player, field, scores, options)
    if not rated.edition.is_fide or rated.info.speed != "standard":
        return rated, None
    return rated, thresholds([side.rating for side in field], sum(scores), title_rules())


def score_for(
    player: Side, field: Sequence[Side], figure: str, target: int, options: Options
) -> tuple[RatedEvent, bool]:
    """Returns the event at the lowest score with which `figure` reaches the target, and whether any score does.

    `figure` is "new_rating" or "performance". If the target is out of reach, the event has a perfect score.
    """
    field = [side for side in field if side.rating]

    def rated_at(half_points: int) -> RatedEvent:
        return _rated(player, field, spread(half_points / 2, len(field)), options)

    def reaches(rated: RatedEvent) -> bool:
        figures = rated.players.loc[0]
        if figure == "new_rating" and figures["first_rating"] >= target:
            return True
        return bool(figures[figure] >= target)

    # A bisection over half points, in which `low` never reaches the target and `high` always does.
    low, high = -1, 2 * len(field)
    best = rated_at(high)
    if not reaches(best):
        return best, False
    while high - low > 1:
        middle = (low + high) // 2
        tried = rated_at(middle)
        if reaches(tried):
            high, best = middle, tried
        else:
            low = middle
    return best, True


def score_for_norm(field: Sequence[Side], norm: str) -> pd.Series:
    """Returns that norm's row of the thresholds against this field."""
    return thresholds([side.rating for side in field], 0, title_rules()).loc[norm]


def games_for(
    player: Side, performance: int, target: int, per_period: int, options: Options
) -> tuple[RatedEvent, int | None, float]:
    """Counts the games at a performance that take a player to the target rating.

    Returns the first period, the games needed (None if none are enough), and the rating before the last period.
    Playing at a performance is scoring 50% against that rating. The rating moves once in each period.
    """

    def after(side: Side, games: int) -> RatedEvent:
        return _rated(side, [Side(performance, rd=side.rd)] * games, [0.5] * games, options)

    first, played = after(player, per_period), 0
    while player.rating < target and played < _MOST_GAMES:
        figures = after(player, per_period).players.loc[0]
        if not figures["new_rating"] > player.rating:
            break
        if figures["new_rating"] >= target:
            for games in range(1, per_period + 1):
                if after(player, games).players["new_rating"][0] >= target:
                    return first, played + games, player.rating
        carried = {key: figures[key] for key in ("rd", "volatility") if pd.notna(figures[key])}
        player = replace(player, rating=figures["new_rating"], **carried)
        if player.games is not None:
            player = replace(player, games=player.games + per_period)
        played += per_period
    return first, 0 if player.rating >= target else None, player.rating
