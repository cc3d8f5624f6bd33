"""Tries causes on a list whose changes are K x (score - expected), added up once. All games are tried in one step."""

from typing import Any

import numpy as np
import pandas as pd

from batch.model.edition import Edition
from batch.model.event import PLAIN_GAME
from batch.model.reasons import coded
from batch.model.schemas import POINTS
from batch.rules.elo.change import above_floor
from batch.rules.elo.expectancy import add_expectancy
from batch.rules.elo.k import limit_k
from batch.rules.variations import USUAL_K, Causes, other_roundings, other_rules, rounded_change, varied
from batch.studies.audit.two_lists import (
    OF_GAMES,
    RATED,
    THEIR_K,
    THEIR_RATINGS,
    Tried,
    TwoLists,
    of_games,
    one_k,
    together,
    tried_in_turn,
    with_cause,
)

_MOST_BY_ROUNDING = 3  # points. Another rounding always moves some players by less


def can_be_summed(lists: TwoLists) -> bool:
    edition = lists.record.edition
    return lists.replay.system.rounds_once(edition) and edition.is_k_only


class SummedTrials:
    """`covers` marks those whose rating is the previous one plus their games: not a first or an adjusted one."""

    def __init__(self, lists: TwoLists) -> None:
        self.lists, self.edition = lists, lists.record.edition
        self.sides = self._with_inputs(lists.sides)
        self._expected: dict[tuple[Any, ...], pd.Series] = {}
        self._expected[None, None, None] = self.sides["expected"].fillna(self._expectancy({}))
        self.of_games = self._summed(())["rating"]
        self.covers = lists.ours["previous"].notna() & (self.of_games.fillna(0) == lists.ours["rating"].fillna(0))

    def _with_inputs(self, sides: pd.DataFrame) -> pd.DataFrame:
        """Returns the sides that can change a rating, with their `score`, and `k` before any limit."""
        lists, ours = self.lists, self.lists.ours
        sides = sides.assign(
            rating=sides["rating"].fillna(sides["person"].map(ours["previous"]).mask(sides["counted"])),
            opponent_rating=sides["opponent_rating"].fillna(sides["other"].map(ours["previous"])),
            score=100 * sides["outcome"].map(POINTS).astype(float),
        )
        bases = np.minimum(sides["basis"].to_numpy(), lists.before)
        listed = lists.replay.figure_for_games("k_listed", bases, sides["person"].to_numpy())
        highest = limit_k(pd.Series(np.inf, sides.index), sides["person"].map(ours["games"]), self.edition)
        sides["k"] = sides["k"].where(sides["k"] < highest, np.fmax(sides["k"], listed))
        sides = sides[sides["counted"] | (sides["state"] != RATED)]
        return sides.dropna(subset=["rating", "opponent_rating", "k"]).drop(columns="state")

    def _expectancy(self, settings: dict[str, Any]) -> pd.Series:
        sides = self.sides
        if "ratings" in settings:
            # An event that began before the previous list was rated from an older one, of which we know nothing.
            is_recent = sides["basis"] >= self.lists.before
            theirs = {
                key: sides[who].map(self.lists.other_start).where(is_recent).fillna(sides[key])
                for key, who in (("rating", "person"), ("opponent_rating", "other"))
            }
            sides = sides.assign(**theirs)
        # A game that we do not count must not take an event's one cap from those that we do.
        sides = sides.assign(
            event=2 * sides["event"] + sides["counted"],
            counted=True,
            reason=coded(np.zeros(len(sides), dtype=int), [PLAIN_GAME]),
        )
        return add_expectancy(sides, varied(self.edition, settings))["expected"]

    def _terms(self, causes: Causes) -> tuple[pd.DataFrame, pd.DataFrame, Edition, tuple[str, str]]:
        """Returns the sides with their `change`, each player's `start`, `total` and `games`, the rules and rounding."""
        settings, lists = {cause.setting: cause.value for cause in causes}, self.lists
        edition, person = varied(self.edition, settings), self.sides["person"]
        key = (settings.get("ratings"), settings.get("curve"), settings.get("cap"))
        if key not in self._expected:
            self._expected[key] = self._expectancy(settings)
        k = pd.Series(settings.get("k", self.sides["k"]), self.sides.index, dtype=float)
        if "their_k" in settings:
            k = person.map(lists.theirs["k"]).fillna(k)
        counts = self.sides["counted"] != lists.turned(causes).loc[self.sides.index]
        games = counts.groupby(person).sum().reindex(lists.ours.index, fill_value=0)
        change = limit_k(k, person.map(games), edition) * (self.sides["score"] - self._expected[key])

        when, how = rounding = settings.get("rounding", ("period", edition.halves))
        if when == "game":
            change = 100 * rounded_change(change, how, edition)
        sides = self.sides.assign(k=k, counts=counts, change=change)
        parts = change.where(counts, 0).set_axis(person)
        if when == "event":
            parts = 100 * rounded_change(
                parts.groupby([person.to_numpy(), sides["event"].to_numpy()]).sum(), how, edition
            )
        start = lists.ours["previous"]
        if "ratings" in settings:
            start = lists.other_start.reindex(start.index).fillna(start)
        total = parts.groupby(level=0).sum().reindex(start.index, fill_value=0)
        return sides, pd.DataFrame({"start": start, "total": total, "games": games}), edition, rounding

    def _summed(self, causes: Causes) -> pd.DataFrame:
        _, players, edition, (_, how) = self._terms(causes)
        rating = above_floor(players["start"] + rounded_change(players["total"], how, edition), edition)
        return pd.DataFrame({"rating": rating, "games": players["games"].astype(float)})

    def figures(self, causes: Causes) -> pd.DataFrame:
        """Returns everybody's `rating` and `games` under those causes."""
        return self._summed(causes).where(self.covers, self.lists.ours[["rating", "games"]], axis="index")

    def try_more(self, causes: Causes, is_open: pd.Series) -> Tried:
        """Returns what each further cause would do. `is_open` marks those who are not explained yet."""
        lists = self.lists
        ks = dict.fromkeys([*lists.implied_k(is_open), *USUAL_K, *self.sides["k"].astype(int).unique().tolist()])
        now = self.figures(causes)
        further = [*map(one_k, ks), *other_rules(self.edition)]
        if ((now["rating"] - lists.theirs["rating"]).abs()[is_open] <= _MOST_BY_ROUNDING).any():
            further += other_roundings(self.edition)
        further += lists.several_events(is_open, causes)
        if len(lists.other_k):
            further.append(THEIR_K)
        if len(lists.other_start):
            further.append(THEIR_RATINGS)
        further = [cause for cause in further if cause not in causes]
        figures = [self.figures(with_cause(causes, cause)) for cause in further]
        turned = [self._turned(setting, causes, is_open) for setting in OF_GAMES]
        return together(tried_in_turn(further, figures, now), *turned)

    def _turned(self, setting: str, causes: Causes, is_open: pd.Series) -> Tried:
        """Turns over each event, round or game of a player who is open, by taking its sum from theirs or adding it."""
        sides, players, edition, (when, how) = self._terms(causes)
        of_event = sides["change"].where(sides["counts"], 0).groupby([sides["person"], sides["event"]]).transform("sum")
        by_person, sign = sides.groupby("person")["k"], np.where(sides["counts"], -1, 1)
        sides = sides.assign(change=sign * sides["change"], games=sign, of_its_event=of_event)
        wanted = sides[setting][sides["person"].map(is_open).astype(bool) & (sides[setting] >= 0)]
        is_untouched = sides["counts"] == sides["counted"]
        sides = sides[sides[setting].isin(wanted) & is_untouched & sides["person"].map(self.covers).astype(bool)]
        rows = sides.groupby([setting, "person", "event"]).agg(
            change=("change", "sum"), games=("games", "sum"), of_its_event=("of_its_event", "first")
        )
        if when == "event":
            after = rounded_change(rows["of_its_event"] + rows["change"], how, edition)
            rows["change"] = 100 * (after - rounded_change(rows["of_its_event"], how, edition))
        rows = rows.groupby([setting, "person"])[["change", "games"]].sum().reset_index()
        before = players.loc[rows["person"]].set_axis(rows.index)
        games = before["games"] + rows["games"]

        # With another number of games, the limit may allow another K. That scales a plain sum at one K, and no other.
        k = rows["person"].map(by_person.max())
        scale = limit_k(k, games, edition) / limit_k(k, before["games"], edition)
        is_exact = (scale == 1) | ((when == "period") & (k == rows["person"].map(by_person.min())))
        points = rounded_change((before["total"] + rows["change"]) * scale, how, edition)
        rows = rows.assign(rating=above_floor(before["start"] + points, edition), games=games)[is_exact]
        trial, parts = pd.factorize(rows[setting])
        rows = rows[["person", "rating", "games"]].assign(trial=trial)
        return Tried([of_games(setting, part) for part in parts.tolist()], rows)
