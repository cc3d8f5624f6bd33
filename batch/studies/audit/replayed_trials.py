"""Tries causes under any rules, by rating the month again. That is slow, so only the likeliest are tried."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from batch.model.events import Events
from batch.model.schemas import ON_NO_LIST, POINTS
from batch.period.record import Month
from batch.period.replay import Closed, Replay
from batch.period.step import RatingsUsed
from batch.rules.variations import AS_PLAYED, Cause, Causes
from batch.studies.audit.two_lists import (
    EVENT,
    FORFEIT,
    FORFEITS,
    GAME,
    RATED,
    ROUND,
    THEIR_K,
    THEIR_RATINGS,
    Tried,
    TwoLists,
    of_games,
    one_k,
    tried_in_turn,
    with_cause,
)

_MOST_REPLAYS = 24
_MOST_OF_KIND = {EVENT: 3, GAME: 4, ROUND: 1}  # in one step of the search


class ReplayedTrials:
    """As `SummedTrials`, for everybody."""

    def __init__(self, lists: TwoLists) -> None:
        self.lists = lists
        self.covers = pd.Series(True, lists.ours.index)
        self._known: dict[Causes, pd.DataFrame] = {(): lists.ours[["rating", "games"]]}

    def figures(self, causes: Causes) -> pd.DataFrame:
        """Returns everybody's `rating` and `games` under those causes. Other roundings and rules are not applied."""
        if causes not in self._known:
            lists, ours = self.lists, self.lists.replay
            before, events = self._closing_state(causes), self._events(causes)
            earlier = [month for month in ours.months if month < lists.month]
            closed = Closed(earlier, lambda _, month: before if month == lists.before else ours.months[month])
            replay = Replay(ours.plan, events, ours.placements, ours.people, ours.standard, closed)
            replay.run(lists.month, RatingsUsed.of(events.players), None)
            record = replay.months[lists.month]
            self._known[causes] = pd.DataFrame({"rating": record.rating, "games": record.games}, dtype=float)
        return self._known[causes]

    def _closing_state(self, causes: Causes) -> Month:
        """Returns the previous period's record, with their ratings or K if those are among the causes."""
        lists, settings = self.lists, {cause.setting: cause.value for cause in causes}
        record = lists.replay.months[lists.before]
        closing, rating = record.closing.copy(), pd.Series(record.rating)
        if "ratings" in settings:
            theirs = lists.other_start.reindex(closing.index)
            closing["rating"], rating = theirs.fillna(closing["rating"]), theirs.fillna(rating)
        if settings.keys() & {"k", "their_k"}:
            k = lists.other_k.reindex(closing.index).where(pd.Series("their_k" in settings, closing.index))
            k = k.fillna(settings.get("k", np.nan))
            closing = closing.assign(k=k.fillna(closing["k"]), k_listed=k.fillna(closing["k_listed"]))
        return replace(record, closing=closing, rating=rating.to_numpy(np.float32))

    def _events(self, causes: Causes) -> Events:
        """Returns the events, with the games that the causes turn over taken off this list or put on it."""
        lists, events = self.lists, self.lists.replay.events
        turned = lists.sides["state"][lists.turned(causes)]
        games = events.games.copy()
        games.loc[turned.index[turned == RATED], "month"] = ON_NO_LIST
        added = turned.index[turned != RATED]
        games.loc[added, "month"] = lists.month
        games.loc[added, "basis"] = games.loc[added, "basis"].clip(upper=lists.before)
        games.loc[added, games.columns.intersection(["left_out", "barred"])] = np.nan
        games.loc[added, "outcome"] = games.loc[added, "outcome"].astype(str).replace(AS_PLAYED).tolist()
        return events.but(games=games)

    def try_more(self, causes: Causes, is_open: pd.Series) -> Tried:
        """Returns what the likeliest further causes would do. It stops at one that explains most who are open."""
        now, theirs = self.figures(causes), self.lists.theirs["rating"]
        tried, figures = [], []
        for cause in self._likeliest(causes, is_open):
            if cause in causes or len(self._known) > _MOST_REPLAYS:
                continue
            tried.append(cause)
            figures.append(self.figures(with_cause(causes, cause)))
            if (figures[-1]["rating"] == theirs)[is_open].mean() > 0.9:
                break
        return tried_in_turn(tried, figures, now)

    def _likeliest(self, causes: Causes, is_open: pd.Series) -> Iterator[Cause]:
        lists = self.lists
        has_k = lists.record.edition.system == "elo"
        if len(lists.other_start):
            yield THEIR_RATINGS
        if has_k and len(lists.other_k):
            yield THEIR_K
        for setting, most in _MOST_OF_KIND.items():
            suspects = lists.suspects(setting, is_open, causes).assign(gap=self._gaps(setting, causes))
            suspects = suspects[(suspects["share"] > 0.5) & (suspects["gap"] > 0)]
            for part in suspects.nlargest(most, "gap").index.tolist():
                yield of_games(setting, part)
        yield from lists.several_events(is_open, causes)
        if has_k:
            yield from map(one_k, lists.implied_k(is_open))
        if (lists.sides["state"] == FORFEIT).any():
            yield of_games(FORFEITS, 0)

    def _gaps(self, setting: str, causes: Causes) -> pd.Series:
        """Returns by event, round or game how well turning it over would fit; above 0 if it would at all.

        Their count of games decides, if they give one. Else the surplus of its results must go the way of the gaps.
        """
        lists, now = self.lists, self.figures(causes)
        sides, sign = lists.sides, np.where(lists.sides["state"] == RATED, -1, 1)
        surplus = sides["outcome"].map(POINTS).astype(float) - (sides["expected"] / 100).fillna(0.5)
        rows = sides.assign(games=sign, surplus=sign * surplus).groupby([setting, "person"])[["games", "surplus"]].sum()
        rows = rows.reset_index("person")
        lacking, gap = (rows["person"].map(lists.theirs[key] - now[key]) for key in ("games", "rating"))
        closer = (lacking.abs() - (lacking - rows["games"]).abs()).groupby(level=0).sum()
        # The cosine of the two, over all who differ.
        along = (gap * rows["surplus"]).groupby(level=0).sum()
        length = np.sqrt(
            (rows["surplus"] ** 2).groupby(level=0).sum() * ((lists.theirs["rating"] - now["rating"]) ** 2).sum()
        )
        return closer + (along / length).fillna(0)
