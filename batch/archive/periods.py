"""A period's games from both sides, and what rating them needs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from batch.archive.book import Book
from batch.archive.state import Month, State
from batch.editions import Edition
from batch.model.event import OUTCOME, PLAYED

LookUp = Callable[[np.ndarray, np.ndarray], np.ndarray]  # a figure by list month and person
KEPT = [
    "game",
    "side",
    "person",
    "other",
    "outcome",
    "rating",
    "opponent_rating",
    "counted",
    "reason",
    "score",
    "difference",
    "difference_used",
    "expected",
    "k",
    "change",
]


@dataclass(frozen=True)
class Period:
    """What rating some games needs besides the games."""

    book: Book
    people: pd.DataFrame
    as_guests: pd.DataFrame
    record: Month
    guests_join: bool
    rating_in: LookUp
    k_in: LookUp
    standard_in: LookUp | None
    editions_of: Callable[[pd.DataFrame], Iterator[tuple[Edition, np.ndarray | slice]]]
    keep: np.ndarray | None  # by person: whose games and sums are to be kept


def both_sides(games: pd.DataFrame, state: State, period: Period) -> pd.DataFrame:
    """A row for each side of each game. `own` is false for a stand-in, and for the opponent of a player abroad."""

    def joined(first: str, second: str | None = None) -> np.ndarray:
        return np.concatenate([games[first].to_numpy(), games[second or first].to_numpy()])

    person, event = joined("a", "b"), joined("event")
    only = period.book.events["only_person"].to_numpy()[event]
    in_file = joined("rating_a", "rating_b").astype(float)
    in_file[(in_file == 0) | state.players["was_unrated"].to_numpy()[person]] = np.nan
    return pd.DataFrame(
        {
            "game": np.tile(games.index, 2),
            "side": np.repeat(np.array([0, 1], dtype=np.int8), len(games)),
            "person": person,
            "other": joined("b", "a"),
            "event": event,
            "basis": joined("basis"),
            "start": joined("start"),
            "outcome": pd.Categorical.from_codes(joined("outcome_a", "outcome_b"), dtype=OUTCOME, validate=False),
            "left_out": pd.Categorical.from_codes(joined("ruling"), period.book.rulings, validate=False),
            "in_file": in_file,
            "own": ~period.people["pending"].to_numpy()[person] & ((only < 0) | (only == person)),
        },
        copy=False,
    )


def without_undecided(sides: pd.DataFrame, opponent_rating: np.ndarray, period: Period) -> pd.DataFrame:
    """A stand-in with no rating in the file may well be a rated player."""
    pending = period.people["pending"].to_numpy()
    if not pending.any():
        return sides
    at_home = period.book.events["only_person"].to_numpy()[sides["event"]] < 0
    waits = pending[sides["other"]] & at_home & np.isnan(opponent_rating) & sides["outcome"].isin(PLAYED)
    reason = "who the opponent is has yet to be decided"
    return sides.assign(
        left_out=sides["left_out"].cat.add_categories(reason).mask(waits & (sides["left_out"] == ""), reason)
    )
