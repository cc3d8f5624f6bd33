"""The ratings with which two players meet, and how a player without one joins the list."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from batch.model.messages import Message
from batch.period.record import Month
from batch.rules.elo.national import entry_ratings

if TYPE_CHECKING:
    from batch.period.replay import Replay


class SideColumns(NamedTuple):
    """The columns of the games that tell of one of the two players."""

    person: str
    seat: str
    in_file: str


PLAYER = SideColumns("person", "player", "in_file")
OPPONENT = SideColumns("other", "opponent", "opponent_in_file")


def listed_figure(replay: "Replay", record: Month, key: str, games: pd.DataFrame, side: SideColumns) -> pd.Series:
    """Returns the `rating` or the `k_listed` that holds for each game: from the list in force, or as it stands."""
    if replay.plan.files_are_lists:
        return games[side.in_file if key == "rating" else "k_then"].astype(float)
    if replay.system.rounds_once(record.edition):
        figures = replay.figure_for_games(key, games["basis"].to_numpy(), games[side.person].to_numpy())
        return pd.Series(figures, games.index, copy=False)
    return games[side.person].map(replay.standing.players[key])


def ratings_of(replay: "Replay", record: Month, games: pd.DataFrame, side: SideColumns) -> pd.DataFrame:
    """Returns by game, for one side: the `listed` rating, the one `shown` to the opponent, and the one it `joins_at`.

    The last two differ from the first only for a player who is not on the list. `is_borrowed` marks a standard rating.
    """
    listed = listed_figure(replay, record, "rating", games, side)
    ratings = pd.DataFrame({"listed": listed, "shown": listed, "joins_at": listed, "is_borrowed": False}, copy=False)
    if len(rows := np.flatnonzero(listed.isna())):
        unlisted = games[[*side, "basis"]].iloc[rows]
        for key, figures in _of_unlisted(replay, record, unlisted, side).items():
            cells = ratings[key].to_numpy(copy=True)
            cells[rows] = figures
            ratings[key] = pd.Series(cells, ratings.index, copy=False)
    return ratings


def _of_unlisted(replay: "Replay", record: Month, games: pd.DataFrame, side: SideColumns) -> dict[str, pd.Series]:
    """The first that there is of: a standard rating, one from FIDE's list, the file's, the rules' starting rating."""
    edition, person = record.edition, games[side.person]
    from_fide = _fide_entries(replay, record, games[side.seat])
    as_guest = (
        games[side.in_file].astype(float).mask(person.map(replay.standing.players["was_unrated"]) | from_fide.notna())
    )
    starting = from_fide.fillna(edition.starting_rating or np.nan).mask(as_guest.notna())

    standard = pd.Series(np.nan, games.index)
    if edition.borrows_standard:
        standard[:] = replay.standard_in(games["basis"].to_numpy(), person.to_numpy())
    if not replay.plan.has_opening:  # this list knows only what the files tell it
        standard = standard.mask(as_guest.notna())

    joins_at = standard
    if replay.plan.rules_of(record.month).guests_join:
        joins_at = joins_at.fillna(as_guest)
    joins_at = joins_at.fillna(starting)
    return {"shown": joins_at.fillna(as_guest), "joins_at": joins_at, "is_borrowed": standard.notna()}


def _fide_entries(replay: "Replay", record: Month, seat: pd.Series) -> pd.Series:
    """The rating with which each would enter from FIDE's list, if their file gives them none of this list."""
    if not record.edition.fide_entry_percent:
        return pd.Series(np.nan, seat.index)
    seats = replay.events.players
    return entry_ratings(seat.map(seats["fide_rating"].where(seats["made_up"])), record.edition)


def admit(replay: "Replay", record: Month, games: pd.DataFrame) -> pd.Index:
    """Puts the players of these games on the list, each at the `joins_at` of their first. Returns who they are."""
    first = games.sort_values("start", kind="stable").drop_duplicates("person").set_index("person").sort_index()
    standing, people, rating = replay.standing, first.index, first["joins_at"]
    borrows = first["is_borrowed"] | first["player"].map(replay.events.players["borrowed"])
    enters = ~borrows & (_fide_entries(replay, record, first["player"]) == rating)
    joins_as_guest = ~borrows & ~enters & (first["in_file"] == rating)

    earlier_games = pd.Series(0.0, people).mask(enters, record.edition.fide_entry_games)
    earlier_games = earlier_games.mask(joins_as_guest, standing.players["rated_games"].loc[people])
    standing.update(people, rating=rating, borrowed=borrows, rated_games=earlier_games)
    standing.drop_results(people)
    record.joined_at[people] = rating
    starts = "month.officers-start" if record.edition.start_is_officers else "month.starts"
    ways = np.select([borrows, joins_as_guest, enters], ["month.borrows", "month.guest", "working.enters"], starts)
    standing.note(people, [Message(way, rating=at) for way, at in zip(ways.tolist(), rating.tolist(), strict=True)])
    return people
