"""The rules in their order: from players and games to every figure and its reason."""

from collections.abc import Iterable, Sequence
from datetime import date

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from batch.model.edition import Edition
from batch.model.event import of_players, total_points
from batch.model.messages import Message, Text, sentences
from batch.model.reasons import each, joined
from batch.model.schemas import GAME_FIGURES, NOBODY, RATED_PLAYERS, completed
from batch.rules.eligibility import matches, with_totals
from batch.rules.performance import performances
from batch.rules.systems import Frames, system_of

Editions = Iterable[tuple[Edition, np.ndarray | slice]]  # each with its games
Monthly = Sequence[tuple[date, Edition]]  # each with its month's first day


def rate_period(players: pd.DataFrame, games: pd.DataFrame, edition: Edition, editions: Editions = ()) -> Frames:
    """Returns both tables with the figures of the edition's system, for one event or for a list's whole period.

    `players` are settled, and `games` has `person`, `other`, `in_match`, and the figures as they stood at its start.
    `editions` names the games that go by another edition than the period's.
    """
    system = system_of(edition)
    parts = [system.mark(games[rows], of_games) for of_games, rows in editions]
    if not parts:
        games = system.mark(games, edition)
    elif len(parts) == 1:
        games = parts[0]
    else:
        games = pd.concat(parts).assign(reason=union_categoricals([part["reason"] for part in parts]))
    return system.rate(with_totals(players, games), games, edition)


def with_standing_ratings(players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> Frames:
    """Gives every game the figures that its players have now."""
    system = system_of(edition)
    start = system.starting_ratings(players, edition)
    games = games.assign(
        **{key: games["person"].map(players[key]) for key in system.from_list},
        rating=games["person"].map(start),
        opponent_rating=games["other"].map(start),
    )
    return players.assign(start=start), games


def change_ratings(players: pd.DataFrame, games: pd.DataFrame, edition: Edition, monthly: Monthly = ()) -> Frames:
    """Rates one prepared event as a period of its own. With `monthly`, a game has the ratings and rules of its day."""
    games = games.assign(
        event=0,
        person=of_players(players["person"], games["player"], NOBODY),
        other=of_players(players["person"], games["opponent"], NOBODY),
    )
    games["in_match"] = matches(games[games["other"] != NOBODY], 1)[0]
    players = players.copy()  # which gathers its many columns, so that pandas adds more of them quickly
    players, games = with_standing_ratings(system_of(edition).settle(players, edition), games, edition)
    if not monthly:
        return rate_period(players, games, edition)
    games = games.assign(
        is_unrated_then=games["rating"].notna() & games["rating_then"].isna(),
        rating=games["rating_then"],
        opponent_rating=games["opponent_then"],
    )
    month = np.searchsorted([first.toordinal() for first, _ in monthly], games["day"], "right") - 1
    players, games = _settled_by_month(players, games, month, monthly)
    editions = [(of_month, month == number) for number, (_, of_month) in enumerate(monthly)]
    players, games = rate_period(players, games, edition, editions)
    return players, games.drop(columns="is_unrated_then").sort_index()


def _settled_by_month(players: pd.DataFrame, games: pd.DataFrame, month: np.ndarray, monthly: Monthly) -> Frames:
    """Gives each game the K of its month, since a junior comes of age and a master reaches 2400."""
    state, games = players, games.copy()
    for number, (first, edition) in enumerate(monthly):
        month_games, system = games[month == number], system_of(edition)
        rating = month_games.groupby("person")["rating"].first().reindex(players.index)
        peak = np.fmax(state["peak"], state["rating"])
        state = system.settle(state.assign(rating=rating.fillna(state["rating"]), peak=peak, year=first.year), edition)
        for key in system.from_list:
            games.loc[month_games.index, key] = month_games["person"].map(state[key])
        is_assumed = state["k_assumed"] & rating.notna()
        players = players.assign(
            k_assumed=players["k_assumed"] | is_assumed,
            k_if_new=players["k_if_new"].fillna(state["k_if_new"].where(is_assumed)),
        )
    return players, games


def rate_games(
    players: pd.DataFrame, games: pd.DataFrame, edition: Edition, unrated_as: int | None = None, monthly: Monthly = ()
) -> Frames:
    """As `change_ratings`, with performances, standings and notes. Returns RATED_PLAYERS and RATED_SIDES."""
    players, games = change_ratings(players, games, edition, monthly)
    opponent = games["opponent_then"] if monthly else games["opponent"].map(players["rating"])
    if edition.per == "game":
        opponent = games["opponent_rating"]
    if unrated_as:
        opponent = opponent.fillna(unrated_as)
    games["faced"] = np.floor(opponent + 0.5).where(games["played"])
    faced = games[["person", "score"]].assign(opponent_rating=games["faced"]).dropna()
    players = pd.concat([system_of(edition).describe(players, edition), performances(players, faced)], axis=1)
    players["points"] = total_points(players, games).round(4)
    players, games = completed(players, RATED_PLAYERS), completed(games, GAME_FIGURES)
    players["first_rating_note"] = players["first_rating_note"].fillna("")
    k_varies = pd.Series(False, players.index)
    if monthly or edition.per == "game":
        has_other_k = games["k"].notna() & (games["k"] != games["player"].map(players["k"]))
        k_varies[games["person"][has_other_k]] = True
    return players.assign(rank=_ranks(players), notes=_notes(players, k_varies, edition)), games


def method_of(edition: Edition, unrated_as: int | None) -> dict[str, Text]:
    """Returns each step of the calculation in words, by the code of its name."""
    performance = [Message("method.by-table")]
    if unrated_as:
        performance.append(Message("method.unrated-as", rating=unrated_as))
    steps = system_of(edition).method(edition)
    if edition.start_is_officers:
        steps["method.start-rating"] = Message("method.officers-start", rating=edition.starting_rating)
    return steps | {"method.performance": sentences(performance)}


def _ranks(players: pd.DataFrame) -> pd.Series:
    """The file's ranks, which reflect its tie-breaks; without them, equal points share a place."""
    if players["rank"].notna().any():
        return players["rank"]
    return players["points"].rank(method="min", ascending=False)


def _notes(players: pd.DataFrame, k_varies: pd.Series, edition: Edition) -> np.ndarray:
    """Returns each player's remarks as one message."""
    later_entry, played = players["person"] != players.index, players["games"] > 0
    rated, bound, floor = players["rating"].notna(), players["performance_bound"], edition.floor
    fallen, performed = rated & players["new_rating"].isna(), players["performance_games"]
    is_started = players["made_up"] & (players["rating"] == edition.starting_rating) & edition.start_is_officers
    return joined(
        [
            each("note.second-entry", later_entry, no=players["person"].map(players["no"])),
            each("note.borrowed", players["borrowed"], article=edition.cite("borrowed")),
            each("by-game.k-varies" if edition.per == "game" else "note.k-varies", k_varies),
            each("note.no-games", rated & ~played & ~later_entry),
            each("note.floor", fallen, rating=players["rating_reached"], floor=floor, article=edition.cite("floor")),
            players["first_rating_note"],
            each("note.assumed", (players["assumed"] != "") & played, what=players["assumed"]),
            each("note.starts", is_started | (~rated & players["start"].notna()), rating=players["start"]),
            each("note.held", players["new_rating"] > players["rating_reached"] + 0.5, floor=floor),
            each("note.perfect", bound == "at least"),
            each("note.no-points", bound == "at most"),
            each("note.performance-games", performed != players["games"], games=performed),
        ]
    )
