"""Elo, in FIDE's editions and in a federation's or a club's own."""

import pandas as pd

from batch.editions import Edition
from batch.rules.elo.change import add_change
from batch.rules.elo.first_rating import first_ratings
from batch.rules.elo.k_factor import choose_k
from batch.rules.elo.method import formulas, method
from batch.rules.elo.working import working
from batch.rules.expectancy import add_expectancy

__all__ = ["COLUMNS", "formulas", "method", "next_period", "rate", "starting_ratings", "working"]

COLUMNS = ()


def starting_ratings(players: pd.DataFrame, edition: Edition) -> pd.Series:
    return players["rating"]


def rate(players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> tuple[pd.DataFrame, pd.DataFrame]:
    players, games = add_change(choose_k(players, edition), add_expectancy(games, edition), edition)
    newcomers = players[players["rating"].isna() & (players["person"] == players.index)]
    return players.join(first_ratings(newcomers, edition)), games


def next_period(players: pd.DataFrame, edition: Edition) -> pd.DataFrame:
    return players
