"""US Chess's special formula (4.1), for a player with few games, or with only wins or only losses."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

HIGHEST = 2700
EVEN = 0.5  # earlier games count as draws, unless all were won or all lost
Numbers = NDArray[np.float64]


def special_ratings(players: pd.DataFrame, games: pd.DataFrame, opponents: pd.Series) -> pd.Series:
    """Returns by person the rating whose straight-line expectation equals the score.

    `players` has `start`, `effective_games`, `points`, and the `earlier_share` of points in the earlier games.
    `games` are those that count, and `opponents` has the rating that each person is met with.
    Where a whole range of ratings fits, it is the nearest to the start.
    """
    games = games[games["person"].isin(players.index)]
    position, faced = players.index.get_indexer(games["person"]), games["other"].map(opponents).to_numpy()
    # Earlier wins count as against a rating 400 lower, and losses as against one 400 higher.
    earlier_faced = (players["start"] - 800 * (players["earlier_share"] - EVEN)).to_numpy()
    earlier_games = players["effective_games"].to_numpy()
    score = (players["points"] + players["effective_games"] * players["earlier_share"]).to_numpy()

    def lowest_with_excess(enough: float) -> Numbers:
        """Bisects for the lowest rating that expects this much more than the score."""
        low, high = np.full(len(players), -1000.0), np.full(len(players), 5000.0)
        for _ in range(45):
            middle = (low + high) / 2
            in_event = np.bincount(position, _expected(middle[position] - faced), len(players))
            is_above = earlier_games * _expected(middle - earlier_faced) + in_event - score >= enough
            low, high = np.where(is_above, low, middle), np.where(is_above, middle, high)
        return high

    nearest = np.clip(players["start"].to_numpy(), lowest_with_excess(-1e-12), lowest_with_excess(1e-12))
    return pd.Series(np.minimum(nearest.round(6), HIGHEST), players.index)


def _expected(difference: Numbers) -> Numbers:
    return np.minimum(np.maximum(0.5 + difference / 800, 0), 1)
