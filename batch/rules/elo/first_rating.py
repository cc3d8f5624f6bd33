"""An unrated player's first rating (B.02 7.1.4 and 8.2)."""

import pandas as pd

from batch.editions import Edition
from batch.model.problems import count_of
from batch.rules.performance import rating_difference
from batch.rules.rounding import divide_half_up


def first_ratings(totals: pd.DataFrame, edition: Edition) -> pd.DataFrame:
    """`first_rating` and `first_rating_note` from `games`, `score` and `opponent_total` against rated players."""
    games, score = totals["games"], totals["score"]
    if edition.first_rating == "none":
        none = "Unrated: these rules give no first rating."
        return pd.DataFrame(
            dict.fromkeys(("first_rating", "first_average", "first_step", "first_figure"), float("nan"))
            | {"first_rating_note": none},
            index=totals.index,
        )

    average, step = _average_and_step(totals, edition)
    figure = (average + step).clip(upper=edition.first_rating_maximum or None)
    missing = edition.first_rating_games - games
    article = edition.cite("first_rating")
    within = f" within {edition.first_rating_months} months" if edition.first_rating_months else ""

    def note(short: float, points: float, value: float) -> str:
        if points == 0:
            return f"No first rating: no points against rated opponents, so a first event is dropped{article}."
        if short > 0:
            more = count_of(short, "more game")
            return f"No first rating yet: {more} against rated opponents needed{within}{article}."
        if value < edition.floor:
            return f"No first rating yet: these games give {value:g}, below the floor of {edition.floor}{article}."
        return f"The first rating holds only if these are the player's only games{article}."

    notes = pd.Series(list(map(note, missing, score, figure)), totals.index, dtype=str)
    earned = (missing <= 0) & (score > 0) & (figure >= edition.floor)
    return pd.DataFrame(
        {
            "first_rating": figure.where(earned),
            "first_average": average,
            "first_step": step,
            "first_figure": figure,
            "first_rating_note": notes,
        }
    )


def _average_and_step(totals: pd.DataFrame, edition: Edition) -> tuple[pd.Series, pd.Series]:
    draws = edition.first_rating_draws if edition.first_rating == "added draws" else 0
    games, score = totals["games"] + draws, totals["score"] + 50 * draws
    average = divide_half_up(totals["opponent_total"] + draws * edition.first_rating_draws_against, games)
    step = rating_difference(score, games)
    if edition.first_rating == "bonus":
        halves_over = score / 50 - games
        step = step.mask(halves_over >= 0, edition.first_rating_bonus * halves_over)
    return average, step
