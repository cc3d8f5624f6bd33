"""Several events as one rating period: one 700 limit and one rounding (B.02 8.3.3 and 8.3.4)."""

import numpy as np
import pandas as pd

from batch.model.edition import Edition
from batch.model.event import of_players
from batch.model.reasons import each, joined
from batch.rules.elo.change import above_floor
from batch.rules.elo.first_rating import first_ratings
from batch.rules.elo.k import limit_k
from batch.rules.rounding import whole_points
from batch.rules.systems import system_of


def period_totals(entries: pd.DataFrame, edition: Edition) -> pd.DataFrame:
    """One row for each `person` (numbered from 0), from their events' rows in date order.

    Each event keeps the K of its own start. The change is added to the latest rating seen.
    """
    person = entries["person"]
    rated = entries["rating"].notna()
    has_rating = rated.groupby(person).transform("any")
    # 8.2.1: a first event without a point is dropped.
    first_event = (entries["games"] > 0).groupby(person).cumsum() == 1
    dropped = ~has_rating & first_event & (entries["score"] == 0)
    used = (rated | ~has_rating) & ~dropped

    figures = entries[["games", "score", "expected", "opponent_total"]].where(used)
    totals = figures.groupby(person).sum(min_count=1).fillna({"games": 0})
    games = of_players(totals["games"], person)
    k = limit_k(entries["k_listed"], games, edition)
    surplus = entries["score"] - entries["expected"]
    change = (k * surplus).where(k < entries["k_listed"], entries["change"]).groupby(person).sum(min_count=1)
    k_if_new = limit_k(entries["k_if_new"].fillna(entries["k_listed"]), games, edition)
    may_be_new = entries["k_if_new"].notna().groupby(person).any()

    rating = entries["rating"].groupby(person).last()
    reached = rating + whole_points(change, edition).fillna(0)
    new_rating = above_floor(reached, edition)
    if not system_of(edition).rounds_once(edition):
        change, may_be_new = entries["change"].groupby(person).sum(min_count=1), may_be_new & False
        new_rating, k = entries["new_rating"].groupby(person).last(), entries["k_listed"]
    return totals.assign(
        events=person.groupby(person).size(),
        rating=rating,
        k=k.groupby(person).last(),
        k_assumed=entries["k_assumed"].groupby(person).any(),
        change=change,
        change_at_k40=(k_if_new * surplus).groupby(person).sum(min_count=1).where(may_be_new),
        new_rating=new_rating,
        below_floor=rating.notna() & new_rating.isna(),
        limited=(k < entries["k_listed"]).groupby(person).any(),
        ratings_differ=entries["rating"].groupby(person).nunique(dropna=False) > 1,
        dropped_first=dropped.groupby(person).any(),
    ).join(first_ratings(totals[rating.isna() & new_rating.isna()], edition))


def period_notes(totals: pd.DataFrame, edition: Edition) -> np.ndarray:
    by_event = (totals["events"] > 1) & (not system_of(edition).rounds_once(edition))
    return joined(
        [
            totals["first_rating_note"].fillna(""),
            each("note.k-assumed", totals["k_assumed"]),
            each("note.by-event", by_event),
            each("note.limited", totals["limited"], limit=edition.k_limit, article=edition.cite("k")),
            each("note.ratings-differ", totals["ratings_differ"]),
            each("note.falls", totals["below_floor"], floor=edition.floor),
            each("note.first-dropped", totals["dropped_first"] & (totals["games"] > 0)),
        ]
    )
