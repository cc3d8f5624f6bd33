"""Moves an Elo list on by a period's games, or one event's."""

import numpy as np
import pandas as pd

from batch.archive.periods import KEPT, Period, both_sides, without_undecided
from batch.archive.state import State
from batch.rules.eligibility import mark_counted
from batch.rules.elo.change import above_floor
from batch.rules.elo.first_rating import first_ratings
from batch.rules.elo.period import period_changes, pool_results
from batch.rules.elo.working import first_rating_words
from batch.rules.expectancy import add_expectancy
from batch.rules.rounding import whole_points


def _first_known(*choices: np.ndarray) -> np.ndarray:
    known = choices[0]
    for choice in choices[1:]:
        known = np.where(np.isnan(known), choice, known)
    return known


def _admit(state: State, sides: pd.DataFrame, rating: np.ndarray, borrowed: np.ndarray, period: Period) -> None:
    """Puts on the list those who come with a rating, at the one of their first game."""
    arriving = (
        sides["own"].to_numpy() & ~np.isnan(rating) & np.isnan(state.players["rating"].to_numpy()[sides["person"]])
    )
    if not arriving.any():
        return
    edition = period.record.edition
    first = (
        sides.assign(rating=rating, borrowed=borrowed)[arriving]
        .sort_values("start", kind="stable")
        .drop_duplicates("person")
        .set_index("person")
    )
    is_new = first["borrowed"] | first["in_file"].isna()
    career = state.players.loc[first.index, ["rated_games", "peak"]].fillna(
        period.as_guests.loc[first.index[~is_new], ["rated_games", "peak"]]
    )
    state.update(
        first[["rating", "borrowed"]].assign(rated_games=career["rated_games"].mask(is_new, 0), peak=career["peak"])
    )
    state.pool = state.pool[~state.pool["person"].isin(first.index)]
    in_file = period.as_guests["k"][first.index].where(~is_new & state.players["k"][first.index].isna())
    state.take_k(in_file, "the file of the player's first event", edition)
    state.settle_k(edition)
    period.record.joined_at[first.index] = first["rating"]
    how = np.select(
        [first["borrowed"], is_new], ["with the standard rating", "at the starting rating"], "as a guest rated"
    )
    period.record.note(
        first.index, [f"Joins the list {words} {value:g}." for words, value in zip(how, first["rating"], strict=True)]
    )


def rate_by_elo(state: State, games: pd.DataFrame, period: Period) -> None:
    record, edition = period.record, period.record.edition
    sides = both_sides(games, state, period)
    person, basis, in_file = (sides[key].to_numpy() for key in ("person", "basis", "in_file"))
    listed = period.rating_in(basis, person)
    shown, own, k = listed, listed, period.k_in(basis, person)
    if np.isnan(listed).any() or np.isnan(state.players["rating"].to_numpy()[person]).any():
        nothing = np.full(len(sides), np.nan)
        standard = period.standard_in(basis, person) if period.standard_in else nothing
        starting = np.where(np.isnan(in_file), edition.starting_rating or np.nan, np.nan)
        shown = _first_known(listed, standard, in_file, starting)
        joins_at = _first_known(standard, in_file if period.guests_join else nothing, starting)
        _admit(state, sides, np.where(np.isnan(listed), joins_at, np.nan), ~np.isnan(standard), period)
        # B.02 8.2.4: rated since the event began, a player is rated for their own change only.
        current = state.players["rating"].to_numpy()[person]
        own = np.where(np.isnan(current), np.nan, _first_known(listed, joins_at, current))
        k = _first_known(k, state.k["k_listed"].to_numpy()[person])
        sides["own"] &= ~np.isnan(own) | np.isnan(shown) | ~np.isnan(listed)  # a guest who does not join
    sides = sides.assign(
        rating=own, opponent_rating=np.roll(shown, len(games)), k_listed=k, in_match=_in_match(sides, period)
    )
    sides = without_undecided(sides, sides["opponent_rating"].to_numpy(), period)
    sides = sides if sides["own"].all() else sides[sides["own"]]
    parts = []
    for rules, rows in period.editions_of(sides):
        part = sides[rows]
        if rules.cap_applies == "widest gap":
            part = part.assign(entry=part["event"].astype(np.int64) * len(period.people) + part["person"])
        parts.append(add_expectancy(mark_counted(part, rules), rules))
    if not parts:
        return
    sides = parts[0] if len(parts) == 1 else pd.concat(parts)

    played, change, game_k = period_changes(sides, len(period.people), edition)
    players = state.players
    before = players["rating"]
    players["rating"] = before + whole_points(pd.Series(change), edition)
    players["rated_games"] += played
    players["last_played"] = np.where(played > 0, record.month, players["last_played"])
    record.games += played.astype(record.games.dtype)
    record.change += change
    if edition.below_floor != "unrated":
        players["rating"] = above_floor(players["rating"], edition)
    if period.keep is not None:
        record.sides.append(
            sides.assign(k=game_k, change=game_k * (sides["score"] - sides["expected"])).loc[
                period.keep[sides["person"]], KEPT
            ]
        )
    _first_ratings(state, sides, period)


def _in_match(sides: pd.DataFrame, period: Period) -> np.ndarray | bool:
    events = period.book.events
    return events["is_match"].to_numpy()[sides["event"]] if events["is_match"].any() else False


def _first_ratings(state: State, sides: pd.DataFrame, period: Period) -> None:
    record, edition = period.record, period.record.edition
    counts = np.flatnonzero(sides["counted"].to_numpy() & np.isnan(sides["rating"].to_numpy()))
    if not len(counts):
        return
    unrated = sides[["start", "event", "person", "score", "opponent_rating"]].take(counts)
    unrated = unrated.assign(games=1).rename(columns={"opponent_rating": "opponent_total"})
    by_event = unrated.sort_values(["start", "event"]).groupby(["person", "event"], as_index=False, sort=False)
    results = by_event.sum()
    state.pool = pool_results(
        state.pool,
        results[state.pool.columns.drop("month")],
        state.players["started"].to_numpy(),
        record.month,
        edition,
    )
    state.update(pd.DataFrame({"started": True}, index=results["person"].unique()))
    totals = (
        state.pool[state.pool["person"].isin(results["person"])]
        .groupby("person")[["games", "score", "opponent_total"]]
        .sum()
    )
    totals = totals[totals["games"] >= edition.first_rating_games]
    earned = totals.join(first_ratings(totals, edition)).dropna(subset="first_rating") if len(totals) else totals
    if len(earned):
        state.update(
            pd.DataFrame(
                {
                    "rating": earned["first_rating"],
                    "rated_games": earned["games"],
                    "last_played": record.month,
                    "was_unrated": True,
                }
            )
        )
        state.pool = state.pool[~state.pool["person"].isin(earned.index)]
        record.games[earned.index] = earned["games"]
        record.note(
            earned.index, [f"First rating: {first_rating_words(player, edition)}" for player in earned.itertuples()]
        )
