"""The arithmetic behind a player's change or first rating, written out for an appeal."""

from typing import Any

import pandas as pd

from batch.editions import Edition


def working(players: pd.DataFrame, edition: Edition) -> list[str]:
    """From figures that are already computed, still in hundredths."""
    keys = [
        "rating",
        "k",
        "games",
        "score",
        "expected",
        "change",
        "rating_reached",
        "opponent_total",
        "first_average",
        "first_step",
        "first_figure",
    ]
    return [
        (
            ""
            if not player.games
            else _change(player, edition)
            if pd.notna(player.rating)
            else first_rating_words(player, edition)
        )
        for player in players[keys].itertuples()
    ]


def _change(player: Any, edition: Edition) -> str:
    places = 2 if edition.expectancy == "table" else 4
    return (
        f"K {player.k:g} x (score {player.score / 100:g} - expected {player.expected / 100:.{places}f}) ="
        f" {player.change / 100 + 0.0:+.2f}{edition.cite('change')}."
        f" {rounding_words(player.rating, player.rating_reached, edition)}"
    )


def rounding_words(rating: float, reached: float, edition: Edition) -> str:
    return (
        f"Rounded once, with a half going {edition.halves}{edition.cite('rounding')}, that is "
        f"{reached - rating:+g}: from {rating:g} to {reached:g}."
    )


def first_rating_words(player: Any, edition: Edition) -> str:
    if pd.isna(player.first_figure):
        return ""
    added = ""
    if edition.first_rating == "added draws":
        added = f" With {edition.first_rating_draws} draws against {edition.first_rating_draws_against} added,"
    limited = ", the maximum" if player.first_average + player.first_step > player.first_figure else ""
    return (
        f"{player.score / 100:g}/{player.games:g} against ratings that add up to"
        f" {player.opponent_total:.0f}.{added or ' So'} the average is {player.first_average:g} and the score is worth"
        f" {player.first_step:+g}, which gives {player.first_figure:g}{limited}{edition.cite('first_rating')}."
    )
