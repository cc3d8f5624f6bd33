"""The rating change of each game and each player, and the rating that follows (B.02 8.3)."""

import pandas as pd

from batch.editions import Edition
from batch.model.event import of_players
from batch.rules.elo.k_factor import limit_k
from batch.rules.rounding import rounding_formula, whole_points


def add_change(players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Sums the counted games by `person`, so that both entries of a re-entry make one calculation."""
    played = players["games"]
    expected = games.groupby("person")["expected"].sum(min_count=1).reindex(players.index)
    surplus = players["score"] - expected

    k = of_players(limit_k(players["k_listed"], played, edition), players["person"])
    limited = k < players["k_listed"]
    note = (
        "; K " + players["k_listed"][limited].map("{:g}".format).astype(str)
        + f" lowered so that K x games is at most {edition.k_limit}{edition.cite('k')}"
    )  # fmt: skip
    change = k * surplus
    reached = players["rating"] + of_players(whole_points(change, edition), players["person"]).fillna(0)
    players = players.assign(
        expected=expected,
        k=k,
        k_reason=players["k_reason"] + note.reindex(players.index, fill_value=""),
        change=change,
        change_at_k40=limit_k(players["k_if_new"], played, edition) * surplus,
        rating_reached=reached,
        new_rating=above_floor(reached, edition),
    )
    game_k = of_players(k, games["person"]).where(games["expected"].notna())
    return players, games.assign(k=game_k, change=game_k * (games["score"] - games["expected"]))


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
