"""The US Chess rating system (Glickman and Doan): two passes of the standard or the special formula."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from batch.model.columns import table
from batch.model.edition import Edition
from batch.model.event import of_players
from batch.model.messages import Message, Text
from batch.model.reasons import chosen, each
from batch.rules.systems import Frames, System

_SPECIAL_UP_TO_GAMES = 8
_HIGHEST_SPECIAL = 2700
_ADULT_AGE, _POINTS_A_YEAR = 26, 50
_TERMS = (
    ("k", "figure", 7), ("effective_games", "figure", 10), ("bonus", "figure", 8), ("first_pass", "figure", 10),
    ("floor", "whole", 7),
)  # fmt: skip
Numbers = NDArray[np.float64]


class USChess(System):
    columns: ClassVar = tuple(table("uschess", *_TERMS).values())
    terms = ("second_pass",)
    state: ClassVar = {"floor": np.nan}

    def starting_ratings(self, players: pd.DataFrame, edition: Edition) -> pd.Series:
        age = (players["year"] - players["born"]).fillna(_ADULT_AGE).clip(2, _ADULT_AGE)
        return players["rating"].fillna(_POINTS_A_YEAR * age)

    def rate(self, players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> Frames:
        counted = games[games["counted"]]
        person, other = counted["person"].to_numpy(), counted["other"].to_numpy()
        start, played, score = players["start"], players["games"], players["score"].fillna(0) / 100
        is_new, lowest = players["rating"].isna(), edition.constants["lowest_rating"]
        earlier = players["rated_games"].fillna(np.inf).mask(is_new, 0)
        effective = np.minimum(
            earlier, (50 / np.sqrt(0.662 + 0.00000739 * (2569 - start) ** 2)).where(start <= 2355, 50)
        )
        special = earlier <= _SPECIAL_UP_TO_GAMES
        k = 800 / (effective + played).clip(lower=1) * _dual_rated_share(players)
        most_meetings = counted.groupby(["person", "other"]).size().groupby("person").max().reindex(players.index)
        may_earn_bonus = (played >= 3) & (most_meetings <= 2)

        def one_pass(opponents: pd.Series) -> tuple[pd.Series, Numbers, pd.Series]:
            faced = opponents.to_numpy()[other]
            expected = 1 / (1 + 10 ** ((faced - start.to_numpy()[person]) / 400))
            gain = k * (score - np.bincount(person, expected, len(players)))
            bonus = (gain - edition.constants["bonus_threshold"] * np.sqrt(played.clip(lower=4))).clip(
                lower=0
            ) * may_earn_bonus
            rating = (start + gain + bonus).mask(special, _special(start, effective, score, person, faced, special))
            return rating.clip(lower=lowest), expected, bonus

        # A newcomer's opponents first meet an estimate that gives the starting value the weight of one game.
        estimate = _special(
            start, effective.mask(earlier == 0, 1), score, person, start.to_numpy()[other], earlier == 0
        )
        first, _, _ = one_pass(start.mask(earlier == 0, estimate.clip(lower=lowest)))
        second, expected, bonus = one_pass(first)
        earned = ((players["peak"] - 200) // 100 * 100).clip(upper=2100)
        floor = np.fmax(players["floor"].where(players["floor"] > 0), earned.where(earned >= 1200))
        reached = np.fmax(second, floor).where(played > 0, players["rating"])

        standard = ~special & (played > 0)
        game_expected = (
            pd.Series(100 * expected, counted.index)
            .reindex(games.index)
            .where(of_players(standard, games["person"], False))
        )
        players = players.assign(
            k=k.where(standard),
            k_reason=chosen((standard, Message("uschess.standard")), (played > 0, Message("uschess.special"))),
            effective_games=effective.where(played > 0),
            expected=game_expected.groupby(games["person"]).sum(min_count=1).reindex(players.index),
            bonus=bonus.where(standard),
            first_pass=first.where(played > 0),
            second_pass=second,
            floor=floor,
            change=100 * (reached - players["rating"]).where(played > 0),
            rating_reached=reached,
            new_rating=np.floor(reached + 0.5),
            assumed=chosen(
                (is_new & players["born"].isna(), Message("uschess.no-age")),
                (np.isinf(earlier), Message("uschess.no-count")),
            ),
        )
        return players, games.assign(
            difference=(games["rating"] - games["opponent_rating"]).where(games["counted"]),
            difference_used=(games["rating"] - of_players(first, games["other"])).round().where(games["counted"]),
            expected=game_expected,
            change=of_players(players["k"], games["person"]) * (games["score"] - game_expected),
        )

    def working(self, players: pd.DataFrame, edition: Edition) -> Sequence[Text]:
        by_k = players["k"].notna()
        terms = {key: players[key] for key in ("k", "bonus")} | {
            key: players[key] / 100 for key in ("score", "expected")
        }
        how = chosen((by_k, each("uschess.by-k", by_k, **terms)), (~by_k, Message("uschess.by-special")))
        floored = each("uschess.floored", players["second_pass"] < players["floor"], floor=players["floor"])
        figures = {key: players[key] for key in ("start", "effective_games", "first_pass", "second_pass")}
        return list(each("uschess.working", players["games"] > 0, how=how, floored=floored, **figures))

    def method(self, edition: Edition) -> dict[str, Text]:
        steps = ("games", "unrated", "effective", "formula", "extra", "line", "passes", "floors")
        return {f"uschess.{step}-step": Message(f"uschess.{step}", **edition.constants) for step in steps}


def _dual_rated_share(players: pd.DataFrame) -> pd.Series:
    """At 30 to 65 minutes an event is rated twice, and masters' regular ratings move less."""
    return (6.5 - 0.0025 * players["start"]).clip(0.25, 1).where(players["minutes"].between(30, 65), 1)


def _special(
    start: pd.Series, weight: pd.Series, score: pd.Series, person: Any, faced: Numbers, wanted: pd.Series
) -> pd.Series:
    """The rating whose straight-line expectation equals the score; of a whole range, the nearest to the start."""
    if not wanted.any():
        return start
    own, prior, target = start.to_numpy(), weight.to_numpy(), (score + weight / 2).to_numpy()
    keep = wanted.to_numpy()[person]
    person, faced = person[keep], faced[keep]

    def surplus(rating: Numbers) -> Numbers:
        games = np.bincount(person, np.clip(0.5 + (rating[person] - faced) / 800, 0, 1), len(own))
        return prior * np.clip(0.5 + (rating - own) / 800, 0, 1) + games - target

    def edge(is_above: Callable[[Numbers], Any]) -> Numbers:
        low, high = np.full(len(own), -1000.0), np.full(len(own), 5000.0)
        for _ in range(45):
            middle = (low + high) / 2
            above = is_above(surplus(middle))
            low, high = np.where(above, low, middle), np.where(above, middle, high)
        return high

    nearest = np.clip(own, edge(lambda left: left >= -1e-12), edge(lambda left: left > 1e-12))
    return pd.Series(np.minimum(nearest.round(6), _HIGHEST_SPECIAL), start.index)


SYSTEM = USChess()
