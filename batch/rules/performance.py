"""Performance ratings, five ways. None of them caps a rating difference."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from batch.editions.tables import expectancy_bands, rating_differences
from batch.rules.curves import logistic_expectancy, table_expectancy
from batch.rules.rounding import divide_half_up

Numbers = NDArray[np.float64]
_POINTS_PER_LOGIT = 400 / np.log(10)


def rating_difference(score: pd.Series, games: pd.Series) -> pd.Series:
    """dp of table 8.1.1 for a score in hundredths; the percentage is rounded half up (B.01 1.4.9)."""
    percent = divide_half_up(score, games)
    dp = rating_differences()[percent.fillna(0).to_numpy(dtype=int)]
    return pd.Series(dp, index=percent.index).where(percent.notna())


def performances(players: pd.DataFrame, games: pd.DataFrame) -> pd.DataFrame:
    """One row for each player, from `games` with `person`, `opponent_rating` and `score`."""
    grouped = games.groupby("person")
    field = grouped["opponent_rating"].agg(["sum", "min", "max", "size"]).reindex(players.index)
    played, score = field["size"], grouped["score"].sum().reindex(players.index)
    average = divide_half_up(field["sum"], played)
    dp = rating_difference(score, played)
    none, perfect = score == 0, score == 100 * played

    person, opponents = games["person"].to_numpy(), games["opponent_rating"].to_numpy()

    def total(values: Numbers) -> Numbers:
        return np.bincount(person, values, len(players)).astype(float)

    # C.07 10.3: the lowest whole rating whose table expectancies reach the score.
    certain = expectancy_bands()[0][-1]
    ptp = _lowest_reaching(
        lambda rating: total(table_expectancy(rating[person] - opponents)) >= score.to_numpy(),
        field["min"] - certain,
        field["max"] + certain,
    )
    # Rounded half up, the solution is the lowest whole rating that overshoots at half a point more.
    exact = _lowest_reaching(
        lambda rating: total(logistic_expectancy(rating[person] + 0.5 - opponents)) > score.to_numpy() + 1e-9,
        field["min"] - 3000,
        field["max"] + 3000,
    ).mask(none | perfect)
    chance = logistic_expectancy(exact.to_numpy()[person] - opponents) / 100
    information = pd.Series(total(chance * (1 - chance)), index=players.index)
    return pd.DataFrame(
        {
            "performance_games": played.fillna(0),
            "performance_score": score,
            "opponent_average": average,
            "dp": dp,
            "performance": average + dp,
            "performance_linear": divide_half_up(field["sum"] + 8 * score - 400 * played, played),
            "performance_exact": exact,
            "performance_error": (_POINTS_PER_LOGIT / np.sqrt(information.where(information > 0))).round(),
            "performance_own": players["rating"] + dp,
            "ptp": ptp.mask(none, field["min"] + rating_differences()[0]),
            "performance_bound": np.select([perfect, none], ["at least", "at most"], ""),
        }
    )


def _lowest_reaching(reaches: Callable[[Numbers], NDArray[np.bool_]], low: pd.Series, high: pd.Series) -> pd.Series:
    """Bisects for all players at once: the lowest whole rating in (low, high] that `reaches`."""
    below, above = low.fillna(0).to_numpy(), high.fillna(0).to_numpy()
    while (open_gap := above - below > 1).any():
        middle = (below + above) // 2
        enough = reaches(middle)
        above, below = np.where(open_gap & enough, middle, above), np.where(open_gap & ~enough, middle, below)
    return pd.Series(above, index=low.index).where(low.notna())
