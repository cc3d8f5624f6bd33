"""An event under US Chess's rules (Glickman and Doan): two passes of the standard or the special formula."""

import numpy as np
import pandas as pd

from batch.model.edition import Edition
from batch.rules.systems.uschess_special import EVEN, special_ratings
from batch.rules.systems.uschess_start import starting_values

_SPECIAL_UP_TO_GAMES = 8


def with_terms(players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> pd.DataFrame:
    """Adds what both passes use: the earlier and the effective games, K, and who has which formula and a bonus.

    `games` are those that count.
    """
    is_new, played, start = players["rating"].isna(), players["games"], players["start"]
    credited = players["credited_games"]
    if is_new.any():
        credited = credited.mask(is_new, starting_values(players[is_new], edition)["games"])
    # Sections 2 and 7. An unknown count is taken as a long career.
    earlier = credited + players["rated_games"].fillna(np.inf).mask(is_new, 0)
    # Section 3.
    most = (50 / np.sqrt(0.662 + 0.00000739 * (2569 - start) ** 2)).where(start <= 2355, 50)
    effective = np.minimum(earlier, most)
    only_score = players["only_score"].mask(is_new)
    # 4.2: a bonus takes three games, and nobody met more than twice; in three games, nobody twice.
    in_match = players.index.isin(games["person"][games["in_match"]])
    meetings = _most_meetings(games).reindex(players.index, fill_value=0)
    return players.assign(
        credited_games=credited,
        earlier_games=earlier,
        effective_games=effective,
        only_score_before=only_score,
        is_special=(earlier <= _SPECIAL_UP_TO_GAMES) | only_score.notna(),
        in_match=in_match,
        most_meetings=meetings,
        may_earn_bonus=(((played == 3) & (meetings == 1)) | ((played > 3) & (meetings <= 2))) & ~in_match,
        k=800 / np.maximum(effective + played, 1) * _dual_rated_share(players),
    )


def _most_meetings(games: pd.DataFrame) -> pd.Series:
    """Returns by person the most games that they have against one opponent."""
    return games.groupby(["person", "other"]).size().groupby("person").max()


def _dual_rated_share(players: pd.DataFrame) -> np.ndarray:
    """The share of K that holds. At 30 to 65 minutes an event is rated twice, and masters' ratings move less."""
    share = np.clip(6.5 - 0.0025 * players["start"].to_numpy(), 0.25, 1)
    return np.where(players["minutes"].between(30, 65), share, 1)


def two_passes(players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> tuple[pd.DataFrame, pd.Series]:
    """Returns the players with `first_pass`, `second_pass` and `bonus`, and each game's expected score in points.

    `players` are as `with_terms` gives them, and `games` are those that count.
    """
    start, lowest = players["start"], edition.constants["lowest_rating"]
    points = players["score"].fillna(0) / 100
    special = players[["start", "effective_games", "earlier_games"]].assign(
        points=points, earlier_share=players["only_score_before"].fillna(EVEN)
    )[players["is_special"]]
    game_start = games["person"].map(start)
    threshold = edition.constants["bonus_threshold"] * np.sqrt(np.maximum(players["games"], 4))

    def one_pass(opponents: pd.Series) -> tuple[pd.Series, pd.Series, pd.Series]:
        """4.2, or 4.1 for those who have the special formula."""
        expected = 1 / (1 + 10 ** ((games["other"].map(opponents) - game_start) / 400))
        gain = players["k"] * (points - expected.groupby(games["person"]).sum().reindex(players.index, fill_value=0))
        bonus = np.maximum(gain - threshold, 0).where(players["may_earn_bonus"], 0)
        rating = start + gain + bonus
        if len(special):
            rating.update(special_ratings(special, games, opponents))
        return np.maximum(rating, lowest), expected, bonus

    # A newcomer's opponents first meet an estimate that gives the starting value the weight of one game.
    estimate, newcomers = start.copy(), special[special["earlier_games"] == 0]
    if len(newcomers):
        estimate.update(special_ratings(newcomers.assign(effective_games=1.0), games, start).clip(lower=lowest))
    first, _, _ = one_pass(estimate)
    second, expected, bonus = one_pass(first)
    return players.assign(first_pass=first, second_pass=second, bonus=bonus), expected
