"""The rules in their order: from players and games to every figure and its reason."""

from typing import Any

import numpy as np
import pandas as pd

from batch.editions import Edition
from batch.model.event import NOBODY, of_players
from batch.rules.eligibility import mark_counted
from batch.rules.performance import performances
from batch.rules.systems import system_of

# Figures that a system may have no use for.
_PLAYER_BLANKS: dict[str, Any] = {
    **dict.fromkeys(("k", "k_listed", "k_if_new", "change_at_k40", "first_rating", "first_rating_note"), np.nan),
    **{"k_reason": "", "assumed": "", "k_assumed": False},
}
_GAME_BLANKS: dict[str, Any] = {"difference_used": np.nan, "k": np.nan, "cappable": False}


def change_ratings(players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both tables with the figures of the edition's system.

    Besides the readers' columns, `players` needs `person` (the position of the player's first entry),
    `year`, `minutes`, `borrowed` and `k_source`, and NaN as the `rating` of the unrated.
    """
    system = system_of(edition)
    start = system.starting_ratings(players, edition)
    games = games.assign(
        person=of_players(players["person"], games["player"], NOBODY),
        other=of_players(players["person"], games["opponent"], NOBODY),
        rating=of_players(start, games["player"]),
        opponent_rating=of_players(start, games["opponent"]),
        in_match=len(players) == 2,
    )
    games = mark_counted(games, edition)
    grouped = games[games["counted"]].groupby("person")
    totals = grouped[["score", "opponent_rating"]].sum().reindex(players.index)
    players = players.assign(
        start=start,
        games=grouped.size().reindex(players.index, fill_value=0),
        score=totals["score"],
        opponent_total=totals["opponent_rating"],
    )
    players, games = system.rate(players, games, edition)
    blanks = {key: blank for key, blank in _PLAYER_BLANKS.items() if key not in players}
    if edition.system != "elo" and "k" not in {column.key for column in system.COLUMNS}:
        blanks["k"] = np.nan  # a K in the file means nothing here
    return players.assign(**blanks), games.assign(
        **{key: blank for key, blank in _GAME_BLANKS.items() if key not in games}
    )


def rate_games(
    players: pd.DataFrame, games: pd.DataFrame, edition: Edition, unrated_as: int | None = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """As `change_ratings`, with performances, standings and notes."""
    players, games = change_ratings(players, games, edition)
    played = games[games["played"]]
    opponents = of_players(players["rating"], played["opponent"])
    faced = played[["person", "score"]].assign(opponent_rating=opponents.fillna(unrated_as or np.nan)).dropna()
    points = games.groupby("player")["points"].sum().reindex(players.index, fill_value=0.0)
    players = pd.concat([players, performances(players, faced)], axis=1).assign(points=points)
    return players.assign(rank=_ranks(players), notes=_notes(players, edition)), games


def _ranks(players: pd.DataFrame) -> pd.Series:
    """The file's ranks, which reflect its tie-breaks; without them, equal points share a place."""
    if players["rank"].notna().any():
        return players["rank"]
    return players["points"].rank(method="min", ascending=False)


def _notes(players: pd.DataFrame, edition: Edition) -> pd.Series:
    def text(column: pd.Series) -> pd.Series:
        return column.map("{:g}".format).astype(str)

    later_entry = players["person"] != players.index
    rated, bound = players["rating"].notna(), players["performance_bound"]
    first_no = text(of_players(players["no"], players["person"]))
    sentences = [
        (later_entry, "A second entry: these games are counted with no. " + first_no + "."),
        (players["borrowed"], f"The standard rating is used, as the player has no other{edition.cite('borrowed')}."),
        (rated & (players["games"] == 0) & ~later_entry, "No game counts for rating."),
        (
            rated & players["new_rating"].isna(),
            text(players["rating_reached"])
            + f" is below the floor of {edition.floor}: unrated on the next list{edition.cite('floor')}.",
        ),
        (players["first_rating_note"].notna(), players["first_rating_note"]),
        ((players["assumed"] != "") & (players["games"] > 0), "Assumed: " + players["assumed"] + "."),
        (~rated & players["start"].notna(), "Unrated: starts from " + text(players["start"]) + "."),
        (players["new_rating"] > players["rating_reached"] + 0.5, f"Held at the floor of {edition.floor}."),
        (bound == "at least", "Scored 100%: the performance is a lower bound."),
        (bound == "at most", "Scored 0%: the performance is an upper bound."),
        (
            players["performance_games"] != players["games"],
            "The performance covers " + text(players["performance_games"]) + " played games.",
        ),
    ]
    notes = pd.Series("", index=players.index)
    for applies, sentence in sentences:
        if applies.any():
            notes = notes.mask(applies, notes + " " + sentence)
    return notes.str.strip()
