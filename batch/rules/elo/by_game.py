"""Elo with `per = "game"`: ratings move after each game, and nothing is rounded but what is shown.

Each game needs the outcome of the one before, so this is a loop. It finds only the ratings and K with which each game
began. The figures of the rows then come from the same columns as under the other rules.
"""

from dataclasses import dataclass, replace
from math import inf, isnan, nan

import numpy as np
import pandas as pd

from batch.model.columns import GAMES, table
from batch.model.edition import Edition
from batch.model.messages import Message, Text, sentences
from batch.model.reasons import overlaid
from batch.rules.elo.expectancy import add_expectancy, expectancy_of_one_game
from batch.rules.elo.moving_k import ChosenK, k_chart, not_chosen_yet
from batch.rules.printed_sums import near_half
from batch.rules.standing import Standing

# With their decimals, or else a row could not be redone.
ROW_COLUMNS = (
    *table("by-game", ("rating", "figure", 10)).values(),
    *(replace(GAMES[key], kind="figure", width=12) for key in ("opponent_rating", "difference", "difference_used")),
    GAMES["k"],
)
_CARRIED = {"peak_after": "peak", "k_after": "k", "k_rule_after": "k_rule"}
TERMS = tuple(_CARRIED)
_EXACT_PLACES = 6


@dataclass(slots=True)
class _Player:
    """A rated player as the games go by."""

    rating: float
    peak: float
    games: float
    born: float
    year: float  # for which K was chosen
    chosen: ChosenK
    k_was_assumed: bool = False


def rate_by_game(players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> tuple[pd.DataFrame, pd.DataFrame]:
    """As `add_change`, for games that have the columns of TURNS. Each gets the two ratings as they stood before it."""
    start = players["rating"].clip(lower=edition.floor or None)
    rated = _rated_players(players.assign(rating=start)[start.notna() & players.index.isin(games["person"])])
    games = games.assign(**_play(rated, games.sort_values("turn"), edition))
    games = _with_changes(add_expectancy(games, edition), edition)

    after = pd.DataFrame(
        [(one.rating, one.peak, one.chosen.given, one.chosen.rule, one.k_was_assumed) for one in rated.values()],
        index=list(rated),
        columns=["rating", *TERMS, "k_was_assumed"],
        dtype=float,
    ).reindex(players.index)
    sums = games.groupby("person")[["expected", "change"]].sum(min_count=1).reindex(players.index)
    # Both entries of a player who re-entered have one `person`, and so one calculation.
    reached = players["person"].map(after["rating"].fillna(start))
    players = players.assign(
        **sums,
        **after[list(TERMS)],
        opponent_total=games[games["counted"]].groupby("person")["opponent_rating"].sum(),
        rating_reached=reached,
        new_rating=np.floor(reached + 0.5),
        k_assumed=players["k_assumed"] | (after["k_was_assumed"] > 0),
        k_if_new=np.nan,  # the change at another K is no longer in proportion
    )
    return players, games


def _rated_players(players: pd.DataFrame) -> dict[int, _Player]:
    facts = players[["rating", "rated_games", "born", "year", "k", "k_rule"]]
    facts = facts.assign(peak=np.fmax(players["peak"], players["rating"]))
    return {
        row.Index: _Player(row.rating, row.peak, row.rated_games, row.born, row.year, not_chosen_yet(row.k, row.k_rule))
        for row in facts.itertuples()
    }


def _play(rated: dict[int, _Player], sides: pd.DataFrame, edition: Edition) -> pd.DataFrame:
    """Moves the `rated` players through the sides in order. Returns each side's `rating`, `opponent_rating` and `k`.

    An opponent who is not among them, such as a guest, keeps the rating that the side has for them.
    """
    expected, chart = expectancy_of_one_game(edition), k_chart(edition)
    floor, in_hundredths = edition.floor or -inf, edition.in_hundredths
    seat, opposite, slot = sides["player"], sides["opponent"], sides["slot"]
    columns = sides[["person", "other", "opponent_rating", "counted", "score"]].assign(
        year=sides["year"].fillna(0),
        is_second_side=(seat == opposite.shift()) & (opposite == seat.shift()) & (slot == slot.shift()),
    )
    ratings: list[float] = []
    opponent_ratings, ks = [], []
    rows = zip(*(columns[key].tolist() for key in columns), strict=True)
    for person, other, opponent_rating, counted, score, year, is_second_side in rows:
        if other in rated:  # on a game's second side, the opponent has moved already
            opponent_rating = ratings[-1] if is_second_side else rated[other].rating
        player = rated.get(person)
        rating = player.rating if player else nan
        ratings.append(rating)
        opponent_ratings.append(opponent_rating)
        if not (player and counted):
            ks.append(nan)
            continue

        chosen, year = player.chosen, year or player.year
        is_in_band = chosen.rating_from <= rating < chosen.rating_below
        if not is_in_band or player.games >= chosen.games_below or year != player.year:
            chosen = chart.choose(rating, player.peak, player.games, year - player.born, chosen)
            player.chosen, player.year = chosen, year
            player.k_was_assumed |= chosen.is_assumed
        ks.append(chosen.k)

        rating += chosen.k * (score - expected(rating, opponent_rating)) / 100
        if in_hundredths:  # binary fractions would pile up, and move a rating off a half or a threshold
            rating = round(rating, _EXACT_PLACES)
        player.rating = rating if rating > floor else floor
        player.games += 1
        if rating > player.peak:
            player.peak = rating
    figures = {"rating": ratings, "opponent_rating": opponent_ratings, "k": ks}
    return pd.DataFrame({key: np.array(values, dtype=float) for key, values in figures.items()}, sides.index)


def _with_changes(games: pd.DataFrame, edition: Edition) -> pd.DataFrame:
    """Adds each game's `change`. A loss that would go below the floor ends there, and its `reason` says so."""
    change = games["k"] * (games["score"] - games["expected"])
    if not edition.floor:
        return games.assign(change=change)
    to_floor = 100 * (edition.floor - games["rating"])
    held = Message("game.remark", remark=Message("by-game.held", floor=edition.floor))
    reason = overlaid(games["reason"], [(change < to_floor, held)])
    return games.assign(change=change.mask(change < to_floor, to_floor), reason=reason)


def carry_k_facts(standing: Standing, rated: pd.DataFrame) -> None:
    """Takes over what the games have done to the facts behind K: a new peak, or the end of a given K."""
    after = rated.loc[rated["peak_after"].notna(), list(TERMS)].rename(columns=_CARRIED)
    standing.update(after.index, **after.astype({"k_rule": int}))


def working_by_game(players: pd.DataFrame, edition: Edition) -> list[Text]:
    """Returns each player's sum, or "" for one without a rating or a game that counts."""
    texts: list[Text] = []
    for player in players[["rating", "change", "rating_reached", "new_rating"]].itertuples():
        if isnan(player.change):
            texts.append("")
            continue
        lifted = Message("note.held", floor=edition.floor) if player.rating < edition.floor else ""
        figures = {"reached": player.rating_reached, "shown": player.new_rating, "change": player.change / 100 + 0.0}
        start = max(player.rating, edition.floor or -inf)
        working = Message("by-game.working", rating=start, **figures)
        texts.append(sentences([lifted, working, near_half(player.rating_reached)]))
    return texts
