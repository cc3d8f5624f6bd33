"""The rating change of each game and each player, and the rating that follows (B.02 8.3)."""

import pandas as pd

from batch.model.edition import Edition
from batch.rules.elo.k import limit_k
from batch.rules.elo.national import with_national_rules
from batch.rules.rounding import rounding_formula, whole_points


def add_change(players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Adds each game's `k` and `change`, and each player's `expected`, `change`, `rating_reached` and `new_rating`.

    Each game keeps the K of its own event's start, and the limit on K x games covers them all.
    """
    k = limit_k(games["k_listed"], games["person"].map(players["games"]), edition).where(games["expected"].notna())
    games = games.assign(k=k, change=k * (games["score"] - games["expected"]))  # 8.3.2

    has_change = players["rating"].notna() & (players["games"] > 0)
    sums = games.groupby("person", sort=False)[["expected", "change"]].sum(min_count=1).reindex(players.index)
    players = players.assign(expected=sums["expected"].where(has_change), change=sums["change"].where(has_change))
    if not edition.is_k_only:
        players, games = with_national_rules(players, games, edition)

    # Both entries of a player who re-entered have one `person`, and so one calculation.
    points = players["person"].map(whole_points(players["change"], edition).fillna(0))  # 8.3.4
    reached = players["rating"] + points
    return players.assign(rating_reached=reached, new_rating=above_floor(reached, edition)), games


def above_floor(rating: pd.Series, edition: Edition) -> pd.Series:
    """Applies the floor. Under FIDE's rules a player below it is unrated, and is not held at it (B.02 7.2.1)."""
    if edition.below_floor == "unrated":
        return rating.where(rating >= edition.floor)
    return rating.clip(lower=edition.floor)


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
