"""The US Chess rating system (Glickman and Doan): two passes of the standard or the special formula."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from batch.editions import Edition
from batch.model.columns import Column
from batch.model.event import of_players

COLUMNS = (
    Column("k", "K", "figure", 7, "800 / (effective games + games). Empty under the special formula."),
    Column("effective_games", "Effective games", "figure", 10, "The earlier games that the rating is weighted as."),
    Column("bonus", "Bonus", "figure", 8, "The part of the change that is a bonus."),
    Column(
        "first_pass", "First pass", "figure", 10, "The rating after the first pass, which opponents are rated against."
    ),
    Column("floor", "Floor", "whole", 7, "The player's floor, from the list's Floor or Peak."),
)
_SPECIAL_UP_TO_GAMES = 8
_HIGHEST_SPECIAL = 2700
_ADULT_AGE, _POINTS_A_YEAR = 26, 50
Numbers = NDArray[np.float64]


def starting_ratings(players: pd.DataFrame, edition: Edition) -> pd.Series:
    age = (players["year"] - players["born"]).fillna(_ADULT_AGE).clip(2, _ADULT_AGE)
    return players["rating"].fillna(_POINTS_A_YEAR * age)


def rate(players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> tuple[pd.DataFrame, pd.DataFrame]:
    counted = games[games["counted"]]
    person, other = counted["person"].to_numpy(), counted["other"].to_numpy()
    start, played, score = players["start"], players["games"], players["score"].fillna(0) / 100
    is_new, lowest = players["rating"].isna(), edition.constants["lowest_rating"]
    earlier = players["rated_games"].fillna(np.inf).mask(is_new, 0)
    effective = np.minimum(earlier, (50 / np.sqrt(0.662 + 0.00000739 * (2569 - start) ** 2)).where(start <= 2355, 50))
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
    estimate = _special(start, effective.mask(earlier == 0, 1), score, person, start.to_numpy()[other], earlier == 0)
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
        k_reason=np.select(
            [standard, played > 0], ["the standard formula", "the special formula, for 8 games or fewer"], ""
        ),
        effective_games=effective.where(played > 0),
        expected=game_expected.groupby(games["person"]).sum(min_count=1).reindex(players.index),
        bonus=bonus.where(standard),
        first_pass=first.where(played > 0),
        second_pass=second,
        floor=floor,
        change=100 * (reached - players["rating"]).where(played > 0),
        rating_reached=reached,
        new_rating=np.floor(reached + 0.5),
        assumed=np.select(
            [is_new & players["born"].isna(), np.isinf(earlier)],
            [
                "no age is given, so the starting value is an adult's",
                "no game count is given, so the rating is taken as established",
            ],
            "",
        ),
    )
    return players, games.assign(
        difference=(games["rating"] - games["opponent_rating"]).where(games["counted"]),
        difference_used=(games["rating"] - of_players(first, games["other"])).round().where(games["counted"]),
        expected=game_expected,
        change=of_players(players["k"], games["person"]) * (games["score"] - game_expected),
    )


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


def next_period(players: pd.DataFrame, edition: Edition) -> pd.DataFrame:
    return players


def working(players: pd.DataFrame, edition: Edition) -> list[str]:
    def written(player: Any) -> str:
        how = (
            f"K {player.k:.3f} x (score {player.score / 100:g} - expected {player.expected / 100:.4f}) plus a bonus of"
            f" {player.bonus:.2f}"
            if pd.notna(player.k)
            else "the special formula"
        )
        floored = f", lifted to the floor of {player.floor:g}" if player.second_pass < player.floor else ""
        return (
            f"From {player.start:g} on {player.effective_games:.2f} effective games, the first pass gives"
            f" {player.first_pass:.1f}. Against the opponents' first-pass ratings, {how} gives"
            f" {player.second_pass:.2f}{floored}."
        )

    return [written(player) if player.games else "" for player in players.itertuples()]


def method(edition: Edition) -> dict[str, str]:
    return {
        "Games": "Every game played at the board counts, also against unrated players.",
        "Unrated players": (
            "They start from 50 x their age, at most 1300, and get a first estimate by the special formula."
        ),
        "Effective games": (
            "The earlier games, but at most 50 / sqrt(0.662 + 0.00000739 x (2569 - rating)²), or 50 above 2355."
        ),
        "Standard formula": (
            "After more than 8 games: K x (score - expected) on the logistic curve, with K = 800 / (effective games +"
            " games)."
        ),
        "Bonus": (
            f"What the gain exceeds {edition.constants['bonus_threshold']:g} x sqrt(games, at least 4) by is added"
            " again, from 3 games with no opponent met more than twice."
        ),
        "Special formula": (
            "Otherwise: the rating at which the expected score, on a straight line over 800 points, equals the score,"
            " the earlier games counting as draws against the old rating. At most 2700."
        ),
        "Two passes": (
            "Everybody is rated against the opponents' old ratings, then afresh against the results of that pass. The"
            " difference used is that of the second pass."
        ),
        "Floors": (
            f"No rating falls below {edition.constants['lowest_rating']:g}, or below the floor that the list gives or"
            " its peak has earned."
        ),
    }


def formulas(edition: Edition) -> None:
    return None
