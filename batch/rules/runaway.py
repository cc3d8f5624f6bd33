"""New ratings that the games cannot have earned.

A rating should move towards the performance and stop near it. Rules with no limit on K x games, or on Glicko-2's
volatility, can overshoot by thousands of points. Their arithmetic is then right, and their result is not.
"""

import pandas as pd

from batch.model.messages import Message
from batch.rules.performance import rating_difference
from batch.rules.rounding import divide_half_up

FARTHEST = 400  # points past both the old rating and the performance


def runaway_ratings(players: pd.DataFrame, games: pd.DataFrame) -> pd.DataFrame:
    """As `past_the_performance`, for the players and games that a rating system has returned."""
    old = players["rating"].fillna(players["start"]) if "start" in players else players["rating"]
    moved = pd.DataFrame({"old": old, "new": players["rating_reached"]}, copy=False)
    moved = moved[(moved["new"] - moved["old"]).abs() > FARTHEST]
    if moved.empty or "turn" in games:  # a rating that moves after each game follows the latest, and cannot overshoot
        return moved[:0]
    counted = games[games["counted"] & games["opponent_rating"].notna() & games["person"].isin(moved.index)]
    # A starting value, such as US Chess's by age, says nothing of a newcomer's strength. Their first rating does.
    first_ratings = players.loc[players["rating"].isna(), "rating_reached"].round()
    counted = counted.assign(opponent_rating=counted["other"].map(first_ratings).fillna(counted["opponent_rating"]))
    totals = counted.groupby("person").agg(
        games=("score", "size"), score=("score", "sum"), opponent_total=("opponent_rating", "sum")
    )
    return past_the_performance(moved.join(totals, how="inner"))


def past_the_performance(totals: pd.DataFrame) -> pd.DataFrame:
    """The rows whose `new` rating is too far past both the `old` one and the `performance`, which is added.

    The performance is FIDE's (B.01 1.4.8), from `games`, `score` and `opponent_total`.
    """
    average = divide_half_up(totals["opponent_total"], totals["games"])
    totals = totals.assign(performance=average + rating_difference(totals["score"], totals["games"]))
    bounds = totals[["old", "performance"]]
    too_high = totals["new"] > bounds.max(axis="columns", skipna=False) + FARTHEST
    too_low = totals["new"] < bounds.min(axis="columns", skipna=False) - FARTHEST
    return totals[too_high | too_low]


def runaway_message(runaways: pd.DataFrame, names: pd.Series) -> Message:
    """Names the players with their figures, the farthest first. `names` is indexed as `runaways` is."""
    distance = (runaways["new"] - runaways["old"]).abs()
    farthest_first = runaways.loc[distance.sort_values(ascending=False, kind="stable").index]
    players = [
        Message("who.runs-away", name=names[row.Index], old=row.old, new=row.new, performance=row.performance)
        for row in farthest_first.itertuples()
    ]
    return Message("rating-runs-away", points=FARTHEST, players=players)
