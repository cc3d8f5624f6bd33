"""Germany's DWZ, before and after the reform of 2026. Articles are those of the DSB's Wertungsordnung."""

from collections.abc import Sequence
from datetime import date
from functools import cache
from typing import ClassVar

import numpy as np
import pandas as pd

from batch.model.columns import GAMES, table
from batch.model.edition import Edition
from batch.model.messages import Message, Text
from batch.model.reasons import chosen, each, objects
from batch.rules.eligibility import Exclusions, mark_all_played, stop_counting, with_totals
from batch.rules.standing import Standing
from batch.rules.systems import Findings, Frames, System, all_assumed, dwz_working, has_just_started, with_remarks
from batch.rules.systems.dwz_k import ADULT, SETTLED_INDEX, base_k_rows, k_terms
from batch.rules.systems.dwz_opponents import with_ratings_met
from batch.rules.systems.dwz_tables import expectation, rounded

_TERMS = (("k", "figure", 7), ("dwz_index", "whole", 7), ("dwz_performance", "whole", 13), ("counts_as", "whole", 8))


class DWZ(System):
    columns: ClassVar = tuple(table("dwz", *_TERMS).values())
    opponent_columns: ClassVar = (
        GAMES["opponent_rating"], *table("dwz", ("opponent_used", "whole", 10)).values(), GAMES["difference_used"],
    )  # fmt: skip
    terms = (
        "stage", "estimate", "iterated", "stored", "stored_count", "stored_at", "base_k", "brake", "extra_k", "e",
        "is_guest", "known_since", "is_late", "swings", "in_iteration", "added_draw", "iterated_score",
        "iterated_expected", "index_for_k",
    )  # fmt: skip
    state: ClassVar = {"dwz_index": np.nan, "is_lifted": False}
    from_seat = ("fide_rating",)
    rates_in_waves = True

    def starting_ratings(self, players: pd.DataFrame, edition: Edition) -> pd.Series:
        return players["rating"].fillna(players["fide_rating"].where(players["fide_rating"] > 0))  # 4.1.2

    def mark(self, games: pd.DataFrame, edition: Edition) -> pd.DataFrame:
        return mark_all_played(games, edition)

    def rate(self, players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> Frames:
        players = with_ratings_met(players, games, edition)
        waits = games["person"].map(players["stage"]).isna()
        opponent_waits = games["other"].map(players["stage"]).isna()
        # 3.4.2: whoever gets no rating stores the games against established players and those of stage 1.
        to_store = players["start"].fillna(players["counts_as"].where(players["stage"] == 1))
        games = games.assign(stored_at=games["other"].map(to_store).where(games["counted"] & waits))
        if players["stage"].isna().any():
            exclusions: Exclusions = [
                (games["stored_at"].notna(), Message("dwz.stored")),
                (waits, Message("dwz.too-few")),
                (opponent_waits, Message("dwz.opponent-waits")),
            ]
            games = stop_counting(games, exclusions)
            players = with_totals(players, games)

        difference = (games["rating"] - games["other"].map(players["counts_as"])).where(games["counted"])
        games = games.assign(
            difference=(games["rating"] - games["opponent_rating"]).where(games["counted"]),
            difference_used=difference,
            expected=100 * expectation(difference),
        )
        games = _with_opponents_used(games, players)
        players = _with_change(players.assign(expected=games.groupby("person")["expected"].sum(min_count=1)), edition)
        return players, games.assign(change=games["person"].map(players["k"]) * (games["score"] - games["expected"]))

    def forecast(self, own: pd.DataFrame, other: pd.DataFrame, edition: Edition) -> np.ndarray:
        return 100 * expectation(own["rating"].to_numpy() - other["rating"].to_numpy())

    def working(self, players: pd.DataFrame, edition: Edition) -> Sequence[Text]:
        return dwz_working.working(players, edition)

    def method(self, edition: Edition) -> dict[str, Text]:
        steps = ("games", "expected", "first", "iteration", "special", "change", "factor")
        if edition.constants["reformed"]:
            codes = {
                "first": "dwz.first-2026",
                "special": "dwz.special-2026",
                "change": "dwz.change-2026",
                "factor": "dwz.factor-2026",
            }
        else:
            codes = {
                "first": "dwz.first-2016",
                "special": "dwz.special-2016",
                "change": "dwz.change-2016",
                "factor": "dwz.factor-2016",
            }
        figures = {**edition.constants, **base_k_rows()}
        return {f"dwz.{step}-step": Message(codes.get(step, f"dwz.{step}"), **figures) for step in steps}

    def recall(self, players: pd.DataFrame, standing: Standing, start: date, edition: Edition) -> pd.DataFrame:
        """Adds `stored`: a player's stored games, each as the opponent's rating and the score."""
        results = _unlapsed(standing.results, _last_day(edition) or start)
        results = results[results["person"].isin(players.index)]
        if len(results):
            pairs = pd.Series(list(zip(results["opponent_total"], results["score"], strict=True)), results["person"])
            players = players.assign(stored=pairs.groupby(level=0).agg(list))
        return players.assign(is_late=players["is_lifted"] & (not edition.constants["reformed"]))

    def carry(self, standing: Standing, rated: pd.DataFrame, games: pd.DataFrame, month: int, edition: Edition) -> None:
        """Also stores the games of those who stay unrated, and forgets those of the newly rated."""
        super().carry(standing, rated, games, month, edition)
        is_stored = games["stored_at"].notna() & games["person"].isin(rated.index)
        results = standing.results
        if is_stored.any():
            added = games.loc[is_stored, ["person", "score"]].assign(
                opponent_total=games["stored_at"], games=1, month=month, day=edition.constants.get("last_day", 0)
            )
            results = pd.concat([results, added], ignore_index=True).astype(int)
        standing.results = results[results["person"].map(standing.players["rating"]).isna()]

    def waiting(self, results: pd.DataFrame, edition: Edition) -> pd.DataFrame:
        totals = super().waiting(results, edition)
        return totals.assign(first_rating_note=objects([Message("dwz.waits")] * len(totals)))

    def before_day(self, standing: Standing, since: date, day: date, edition: Edition) -> Findings:
        """Lets stored games lapse, and makes the rise of the reform when it is due."""
        standing.results = _unlapsed(standing.results, day)
        if not edition.lift_on or not since < edition.lift_on <= day:
            return {}
        before = standing.players["rating"]
        after = lifted(before)
        risen = before.index[after > before]
        standing.update(risen, rating=after[risen], dwz_index=standing.players["dwz_index"][risen] + 1)
        standing.update(before.index, is_lifted=True)
        standing.note(risen, each("dwz.lifted", after > before, before=before, after=after)[risen])
        return {Message("fact-assumed", what=Message("dwz.lift-assumed")): risen} if len(risen) else {}


def lifted(rating: pd.Series) -> pd.Series:
    """The rating after the one-off rise of the reform (appendix 4 of 2026)."""
    return np.maximum(rating, rounded(0.64 * rating + 760)).mask(rating < 1000, rating + 400)


def _last_day(edition: Edition) -> date | None:
    return date.fromordinal(int(edition.constants["last_day"])) if "last_day" in edition.constants else None


@cache
def _two_years_before(day: date) -> int:
    return (pd.Timestamp(day) - pd.DateOffset(years=2)).toordinal()


def _unlapsed(results: pd.DataFrame, day: date) -> pd.DataFrame:
    """4.1.1: a stored game lapses after two years."""
    if results.empty:
        return results
    return results[results["day"] >= _two_years_before(day)]


def _with_opponents_used(games: pd.DataFrame, players: pd.DataFrame) -> pd.DataFrame:
    """Adds the rating that each opponent counts as, and says why where it is not the one that they began with."""
    is_newcomer, meets_newcomer = games["rating"].isna(), games["opponent_rating"].isna()
    used = games["other"].map(players["counts_as"]).mask(is_newcomer, games["other"].map(players["in_iteration"]))
    return with_remarks(
        games.assign(opponent_used=used.where(games["counted"])),
        (used > games["opponent_rating"], Message("dwz.meets-special")),
        (meets_newcomer, Message("dwz.meets-first")),
        (meets_newcomer & is_newcomer, Message("dwz.both-new")),
    )


def _with_change(players: pd.DataFrame, edition: Edition) -> pd.DataFrame:
    """Adds K, the new rating (3.5.2) or the first one, and the new index."""
    rules, start, last_day = edition.constants, players["start"], _last_day(edition)
    is_first, is_foreign = players["stage"] > 0, players["rating"].isna() & start.notna()
    by_k, surplus = start.notna() & (players["games"] > 0), (players["score"] - players["expected"]) / 100
    age = (last_day.year if last_day else players["year"]) - players["born"]  # 3.2
    index = players["dwz_index"].where(players["dwz_index"] > 0).mask(is_foreign, rules["foreign_index"])
    index = index.mask(index.isna() & has_just_started(players, edition), 1)  # as for a first rating

    index_for_k = index.fillna(SETTLED_INDEX)
    if not rules["reformed"]:
        index_for_k = index_for_k.mask(is_foreign, 1)
    facts = {"rating": start, "index": index_for_k, "age": age.fillna(ADULT), "surplus": surplus}
    terms = k_terms(pd.DataFrame(facts | {"games": players["games"]}), edition)
    terms["k"] = terms["k"].where(by_k)
    changed = rounded(start + terms["k"] * surplus).clip(lower=rules.get("lowest_rating", 0))
    reached = changed.fillna(players["counts_as"].where(is_first)).fillna(players["rating"])

    known_since = players.get("known_since", np.inf)
    lacks_stored = known_since > _two_years_before(last_day) if last_day else True
    return players.assign(
        **terms,
        index_for_k=index_for_k,
        k_reason=chosen((by_k, Message("dwz.by-table" if rules["reformed"] else "dwz.by-e"))),
        dwz_index=index.mask(by_k, index + 1).mask(is_first, 1).where(reached.notna()),
        change=100 * (changed - start),
        rating_reached=reached,
        new_rating=reached,
        first_rating_note=each("dwz.waits", players["stage"].isna()),
        assumed=all_assumed(
            (by_k & index.isna(), Message("dwz.no-index")),
            (by_k & age.isna(), Message("dwz.no-age")),
            (is_foreign, Message("dwz.foreign")),
            (players["rating"] >= 2400, Message("dwz.master")),
            (is_first & lacks_stored, Message("dwz.no-stored")),
            (players["swings"], Message("dwz.swings")),
            (by_k & players.get("is_late", False), Message("dwz.late")),
        ),
    )


SYSTEM = DWZ()
