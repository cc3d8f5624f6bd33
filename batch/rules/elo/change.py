"""The rating change of each game and each player, and the rating that follows (B.02 8.3)."""

import numpy as np
import pandas as pd

from batch.model.edition import Edition
from batch.model.schemas import with_columns
from batch.rules.elo.k import limit_k
from batch.rules.elo.national import bonuses, game_performances, is_provisional
from batch.rules.rounding import rounding_formula, whole_points


def add_change(players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Sums the games by `person`, so that both entries of a re-entry make one calculation.

    Each game keeps the K of its own event's start, and the limit on K x games covers them all.
    """
    person, expected = games["person"].to_numpy(), games["expected"].to_numpy()
    moves, played = ~np.isnan(expected), players["games"].to_numpy()

    def total(values: np.ndarray) -> np.ndarray:
        sums = np.bincount(person, values if moves.all() else np.where(moves, values, 0), len(players))
        return np.where((played > 0) & players["rating"].notna(), sums, np.nan)

    k = np.where(moves, limit_k(games["k_listed"].to_numpy(), played[person], edition), np.nan)
    changes = k * (games["score"].to_numpy() - expected)
    change = pd.Series(total(changes), players.index)
    if not edition.is_k_only:
        provisional, performed = is_provisional(players, edition), game_performances(games)
        rating, career = players["rating"].to_numpy(), np.maximum(players["rated_games"].to_numpy() + played, 1)
        k, performance = np.where(provisional[person], np.nan, k), np.where(provisional, total(performed), np.nan)
        bonus = bonuses(games, np.where(provisional[person], np.nan, changes), len(players), edition)
        changes = np.where(provisional[person], 100 * (performed - rating[person]) / career[person], changes)
        # One division, so that a half stays exact.
        change = (change + bonus).mask(provisional, 100 * (performance - played * rating) / career)
        players = players.assign(
            bonus_earned=bonus,
            performance_total=performance,
            k_assumed=players["k_assumed"] & ~provisional,
            k_if_new=np.nan,  # the change at another K is no longer in proportion
        )
    reached = players["rating"] + np.nan_to_num(whole_points(change, edition))[players["person"]]
    figures = {
        "expected": total(expected),
        "change": change,
        "rating_reached": reached,
        "new_rating": above_floor(reached, edition),
    }
    return with_columns(players, **figures), with_columns(games, k=k, change=changes)


def above_floor(rating: pd.Series, edition: Edition) -> pd.Series:
    """Below the floor a player is unrated; the rating is not clamped (B.02 7.2.1)."""
    return (
        rating.where(rating >= edition.floor) if edition.below_floor == "unrated" else rating.clip(lower=edition.floor)
    )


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
