"""Which games count for rating, and why the others do not."""

import numpy as np
import pandas as pd

from batch.model.edition import Edition
from batch.model.event import PLAIN_GAME, was_played
from batch.model.messages import Message, Text
from batch.model.reasons import first_reason, overlaid

_SCORES = {"win": 100, "draw": 50, "loss": 0}
Exclusions = list[tuple[pd.Series, Text]]  # each a mask of games with its reason. The first that applies is given


def mark_counted(games: pd.DataFrame, edition: Edition) -> pd.DataFrame:
    """Adds `played`, `counted`, `score` and `reason`. Needs `rating`, `opponent_rating` and `in_match`."""
    score = games["outcome"].map(_SCORES).astype(float)
    played = may_count(games)
    exclusions = _not_played(games, played, edition) + _not_rated(games, edition)
    is_excluded = np.any([mask for mask, _ in exclusions], axis=0)
    reason = first_reason([*exclusions, (games["rating"].isna(), _unrated_reason(edition))], otherwise=PLAIN_GAME)
    return games.assign(played=played, counted=~is_excluded, score=score, reason=reason)


def mark_all_played(games: pd.DataFrame, edition: Edition) -> pd.DataFrame:
    """As `mark_counted`, for a system that finds out only while rating which unrated players' games count."""
    marked = mark_counted(games.assign(rating=0.0, opponent_rating=0.0), edition)
    return marked.assign(rating=games["rating"], opponent_rating=games["opponent_rating"])


def stop_counting(games: pd.DataFrame, exclusions: Exclusions) -> pd.DataFrame:
    """Takes more games out of those that count."""
    stopped = games["counted"] & np.any([mask for mask, _ in exclusions], axis=0)
    if not stopped.any():
        return games
    reason = overlaid(games["reason"], [(mask & stopped, why) for mask, why in reversed(exclusions)])
    return games.assign(counted=games["counted"] & ~stopped, reason=reason)


def with_totals(players: pd.DataFrame, games: pd.DataFrame) -> pd.DataFrame:
    """Adds each player's `games`, `score` and `opponent_total`, over the games that count."""
    counted = games.loc[games["counted"], ["person", "score", "opponent_rating"]].assign(games=1.0)
    sums = counted.groupby("person", sort=False).sum(skipna=False).reindex(players.index)
    return players.assign(
        games=sums["games"].fillna(0).astype(int), score=sums["score"], opponent_total=sums["opponent_rating"]
    )


def may_count(games: pd.DataFrame) -> pd.Series:
    """Marks the games that were played at the board and are not left out, whatever the ratings."""
    return games["left_out"].isna() & was_played(games)


def _not_played(games: pd.DataFrame, played: pd.Series, edition: Edition) -> Exclusions:
    """B.02 5.1: only a game that was played is rated. Nor is one that is faulty, or that the officer has ruled out."""
    if played.all():
        return []
    outcome, article = games["outcome"], edition.cite("unplayed")
    return [
        *_by_reason(games["left_out"]),
        (outcome == "not paired", Message("game.not-paired")),
        (outcome == "unfinished", Message("game.unfinished")),
        (outcome.isin(["pairing bye", "full bye", "half bye"]), Message("game.bye", article=article)),
        (~played, Message("game.unplayed", article=article)),
    ]


def _not_rated(games: pd.DataFrame, edition: Edition) -> Exclusions:
    """The played games that the regulations do not rate."""
    rating, opponent = games["rating"], games["opponent_rating"]
    exclusions: Exclusions = [(opponent.isna(), Message("game.opponent-unrated", article=edition.cite("unrated")))]
    if "is_unrated_then" in games:
        exclusions.append((games["is_unrated_then"], Message("game.unrated-then")))
    if "barred" in games:
        exclusions += _by_reason(games["barred"])
    if "minutes" in games:
        too_fast = is_too_fast(rating, opponent, games["minutes"], edition)
        exclusions.append((too_fast, Message("game.too-fast", article=edition.cite("time"))))
    if edition.is_fide:
        exclusions.append((games["in_match"] & rating.isna(), Message("game.match", article=edition.cite("match"))))
    if edition.unrated_gap:
        gap, above = edition.unrated_gap, edition.unrated_gap_above
        too_far = ((rating - opponent).abs() >= gap) & (np.fmax(rating, opponent) > above)
        exclusions.append((too_far, Message("game.too-far", gap=gap, above=above, article=edition.cite("cap"))))
    return exclusions


def _by_reason(reasons: pd.Series) -> Exclusions:
    return [(reasons == why, why) for why in reversed(reasons.cat.categories)]


def is_too_fast(rating: pd.Series, opponent: pd.Series, minutes: pd.Series, edition: Edition) -> pd.Series:
    """B.02 1.1: the higher rating of the two sets the time that each must have. Unknown minutes drop no game."""
    higher = pd.Series(np.fmax(rating, opponent), minutes.index).fillna(0)
    needed = pd.Series(np.nan, minutes.index)
    for lowest_rating, fewest_minutes in edition.minutes_by_rating:
        needed = needed.mask(higher >= lowest_rating, fewest_minutes)
    return minutes < needed


def counting_formulas(edition: Edition) -> dict[str, str]:
    """The conditions of `_not_rated` that go by the ratings, as spreadsheet formulas. They are fields of `Formulas`."""
    counts, higher = "N({opponent_rating})>0", "MAX({rating},{opponent_rating})"
    if edition.unrated_gap:
        is_near = f"ABS(N({{rating}})-N({{opponent_rating}}))<{edition.unrated_gap}"
        counts = f"AND({counts},OR(N({{rating}})=0,{is_near},{higher}<={edition.unrated_gap_above}))"
    needed = "0"
    for lowest_rating, fewest_minutes in edition.minutes_by_rating:
        needed = f"IF({higher}>={lowest_rating},{fewest_minutes},{needed})"
    return {
        "counts": counts,
        "counts_in_match": "N({rating})>0" if edition.is_fide else "",
        "counts_with_minutes": f"{{minutes}}>={needed}" if edition.minutes_by_rating else "",
    }


def _unrated_reason(edition: Edition) -> Message:
    if edition.first_rating == "none":
        return Message("game.performance-only")
    return Message("game.first-rating", article=edition.cite("first_rating"))


def matches(games: pd.DataFrame, events: int) -> np.ndarray:
    """Whether each event is a match: several games, all between the same two people. Needs `person` and `other`."""
    pairs = pd.DataFrame(
        {"lower": np.minimum(games["person"], games["other"]), "higher": np.maximum(games["person"], games["other"])}
    )
    by_event = pairs.groupby(games["event"])
    has_one_pair = (by_event.min() == by_event.max()).all(axis="columns")
    is_match = has_one_pair & (by_event.size() > 2)  # a game has two rows
    return is_match.reindex(range(events), fill_value=False).to_numpy(copy=True)
