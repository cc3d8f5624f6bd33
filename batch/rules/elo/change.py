"""The rating change of each game and each player, and the rating that follows (B.02 8.3)."""

from typing import Any

import numpy as np
import pandas as pd

from batch.model.edition import Edition
from batch.rules.arrays import arrays, extended, only
from batch.rules.elo.k import limit_k
from batch.rules.elo.national import bonuses, game_performances, is_provisional
from batch.rules.rounding import rounding_formula, whole_points


def add_change(players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Sums the games by `person`, so that both entries of a re-entry make one calculation.

    Each game keeps the K of its own event's start, and the limit on K x games covers them all.
    """
    own, sides = arrays(players), arrays(games)
    person, expected, rating = sides["person"], sides["expected"], own["rating"]
    moves, played = ~np.isnan(expected), own["games"]

    def total(values: np.ndarray) -> np.ndarray:
        sums = np.bincount(person, values if moves.all() else np.where(moves, values, 0), len(players))
        return only(sums, (played > 0) & ~np.isnan(rating))

    k = only(limit_k(sides["k_listed"], played[person], edition), moves)
    changes = k * (sides["score"] - expected)
    change = total(changes)
    if not edition.is_k_only:
        provisional, performed = is_provisional(players, edition), game_performances(games)
        career = np.maximum(own["rated_games"] + played, 1)
        k, performance = only(k, ~provisional[person]), only(total(performed), provisional)
        bonus = bonuses(games, only(changes, ~provisional[person]), len(players), edition)
        changes = np.where(provisional[person], 100 * (performed - rating[person]) / career[person], changes)
        # One division, so that a half stays exact.
        change = np.where(provisional, 100 * (performance - played * rating) / career, change + bonus)
        players = extended(
            players,
            bonus_earned=bonus,
            performance_total=performance,
            k_assumed=own["k_assumed"] & ~provisional,
            k_if_new=np.nan,  # the change at another K is no longer in proportion
        )
    reached = rating + np.nan_to_num(whole_points(change, edition))[own["person"]]
    figures = {
        "expected": total(expected),
        "change": change,
        "rating_reached": reached,
        "new_rating": above_floor(reached, edition),
    }
    return extended(players, **figures), extended(games, k=k, change=changes)


def above_floor(rating: Any, edition: Edition) -> Any:
    """Below the floor a player is unrated; the rating is not clamped (B.02 7.2.1)."""
    if edition.below_floor == "unrated":
        return rating * only(1, rating >= edition.floor)
    return np.maximum(rating, edition.floor)


def exact_formula(formula: str, edition: Edition) -> str:
    """Keeps a spreadsheet's binary fractions on whole hundredths, where the rules work in them."""
    return f"ROUND({formula},2)" if edition.expectancy == "table" else formula


def change_formula(edition: Edition) -> str:
    return exact_formula("{k}*({score}-{expected})", edition)


def new_rating_formula(edition: Edition) -> str:
    reached = "{rating}+" + rounding_formula(edition)
    if edition.below_floor != "unrated":
        return f"MAX({edition.floor},{reached})"
    return f'IF({reached}<{edition.floor},"",{reached})' if edition.floor else reached
