"""Which games count for rating, and why the others do not."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from batch.model.edition import Edition
from batch.model.event import PLAIN_GAME, PLAYED
from batch.model.messages import Message
from batch.model.reasons import coded
from batch.model.schemas import POINTS
from batch.rules.arrays import Arrays

_SCORES = np.array([100 * POINTS[outcome] if outcome in PLAYED else np.nan for outcome in POINTS])


def counting(sides: Arrays, edition: Edition) -> Arrays:
    """`played`, `counted`, `score` and `reason`. Needs `rating`, `opponent_rating` and `in_match`."""
    outcome, left_out = sides["outcome"].codes, sides["left_out"].codes
    bars = sides["barred"].categories if "barred" in sides else ()
    own, other = sides["rating"], sides["opponent_rating"]
    played, gap, unplayed = (outcome < len(PLAYED)) & (left_out < 0), edition.unrated_gap, edition.cite("unplayed")
    too_far = (np.abs(own - other) >= gap) & (np.fmax(own, other) > edition.unrated_gap_above) if gap else False

    def among(*outcomes: str) -> Any:
        return not played.all() and np.array([one in outcomes for one in POINTS])[outcome]

    # The last that applies is given.
    exclusions = [
        (too_far, Message("game.too-far", gap=gap, above=edition.unrated_gap_above, article=edition.cite("cap"))),
        (
            sides["in_match"] & np.isnan(own) & edition.is_fide,
            Message("game.match", article=edition.cite("match")),
        ),
        (
            is_too_fast(own, other, sides.get("minutes"), edition),
            Message("game.too-fast", article=edition.cite("time")),
        ),
        *((sides["barred"].codes == at, why) for at, why in enumerate(bars)),
        (sides.get("is_unrated_then", False), Message("game.unrated-then")),
        (np.isnan(other), Message("game.opponent-unrated", article=edition.cite("unrated"))),
        (~played, Message("game.unplayed", article=unplayed)),
        (among("pairing bye", "full bye", "half bye"), Message("game.bye", article=unplayed)),
        (among("unfinished"), Message("game.unfinished")),
        (among("not paired"), Message("game.not-paired")),
    ]
    why = np.isnan(own).astype(np.int16)
    for position, (applies, _) in enumerate(exclusions, 2):
        why[np.asarray(applies)] = position
    why[left_out >= 0] = left_out[left_out >= 0] + np.int16(2 + len(exclusions))
    reasons = [
        PLAIN_GAME,
        _unrated_reason(edition),
        *(reason for _, reason in exclusions),
        *sides["left_out"].categories,
    ]
    return {"played": played, "counted": why < 2, "score": _SCORES[outcome], "reason": coded(why, reasons)}


def is_too_fast(own: Any, other: Any, minutes: Any, edition: Edition) -> Any:
    """B.02 1.1: the higher rating of the two sets the time that each must have. Unknown minutes drop no game."""
    if minutes is None or not edition.minutes_by_rating:
        return False
    ratings, needed = np.transpose(edition.minutes_by_rating)
    return np.asarray(minutes) < needed[ratings.searchsorted(np.nan_to_num(np.fmax(own, other)), "right") - 1]


def _unrated_reason(edition: Edition) -> Message:
    if edition.first_rating == "none":
        return Message("game.performance-only")
    return Message("game.first-rating", article=edition.cite("first_rating"))


def matches(games: pd.DataFrame, events: int) -> np.ndarray:
    """Whether each event is a match: several games, all between the same two people. Needs `person` and `other`."""
    event, person, other = (games[key].to_numpy() for key in ("event", "person", "other"))
    starts = np.searchsorted(event, np.arange(events + 1, dtype=event.dtype))

    def has_two(first: int, end: int) -> bool:
        return len({*person[first:end].tolist(), *other[first:end].tolist()}) == 2

    # An event's first rows nearly always show a third player, which spares a look at millions.
    spans = pairwise(starts.tolist())
    return np.array([end - at > 2 and has_two(at, min(end, at + 40)) and has_two(at, end) for at, end in spans], bool)
