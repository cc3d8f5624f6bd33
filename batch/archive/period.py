"""Moves a list on by a period's games, or by one event's, under any system."""

from datetime import date
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from batch.archive.months import first_day
from batch.archive.record import Month
from batch.model.book import first_known
from batch.model.event import was_played
from batch.model.messages import Message
from batch.model.reasons import overlaid
from batch.model.schemas import GAME_FIGURES, completed, with_columns
from batch.rules.elo.national import entry_ratings
from batch.rules.rating import rate_period, with_standing_ratings
from batch.rules.systems import Frames

if TYPE_CHECKING:
    from batch.archive.replay import Replay

_KEPT = [
    "person", "other", "outcome", "rating", "opponent_rating", "counted", "reason", "score", "difference",
    "difference_used", "expected", "k", "change",
]  # fmt: skip
_UNDECIDED = Message("game.undecided")


class RatingsUsed(NamedTuple):
    """By seat: the rating that the opponents met, and whether it was the archive's own."""

    rating: np.ndarray
    is_listed: np.ndarray


class _Ratings(NamedTuple):
    """Of one side of each game."""

    listed: np.ndarray
    shown: np.ndarray  # to the opponent
    joins_at: np.ndarray
    is_borrowed: np.ndarray


class Period:
    def __init__(self, replay: "Replay", record: Month, used: RatingsUsed, keep: np.ndarray | None) -> None:
        """`keep` marks the people whose games and sums are to be kept."""
        self.replay, self.record, self.used, self.keep = replay, record, used, keep
        self.book, self.events, self.standing, self.system = replay.book, replay.events, replay.standing, replay.system
        self.pending = replay.people.table["pending"].to_numpy()
        self.standing.between = (first_day(record.month - replay.calendar.period), first_day(record.month))

    def rate(self, games: pd.DataFrame) -> None:
        edition, person = self.record.edition, games["person"].to_numpy(np.intp)  # which numpy looks up fastest
        games, only = with_columns(games, person=person), self.book.spread(self.events["only_person"], games)
        # Not a stand-in's side, nor that of the opponent of a player abroad.
        is_own = (only < 0) | (only == person)
        own, other = self._ratings(games, "person", "in_file"), self._ratings(games, "other", "opponent_in_file")
        seat = games["player"].to_numpy()
        self.used.rating[seat], self.used.is_listed[seat] = own.shown, ~np.isnan(own.listed)
        if self.pending.any():
            is_own &= ~self.pending[person]
            # A stand-in with no rating in the file may well be a rated player.
            waits = self.pending[games["other"]] & (only < 0) & np.isnan(other.shown) & was_played(games)
            games = games.assign(left_out=overlaid(games["left_out"], [(waits & games["left_out"].isna(), _UNDECIDED)]))
        in_file, is_fresh = self._take_from_files(games, own, is_own)
        games = with_columns(games, in_match=self.book.spread(self.events["is_match"], games))
        if self.system.from_list:
            rated, games = self._rated_from_lists(games, own, other, is_own, is_fresh)
        else:
            rated, games = self._rated_as_they_stand(games, own, is_own, in_file)
        self.system.carry(self.standing, rated, games, self.record.month, edition)
        self._record(rated, games)

    def _figure(self, key: str, games: pd.DataFrame, side: str) -> np.ndarray:
        if self.system.rounds_once(self.record.edition):
            return self.replay.figure_in(key, games["basis"].to_numpy(), games[side].to_numpy())
        return self.standing.players[key].to_numpy()[games[side].to_numpy()]

    def _ratings(self, games: pd.DataFrame, side: str, in_file: str) -> _Ratings:
        """The list's; else a standard rating, the file's, or the rules' starting rating."""
        edition, listed = self.record.edition, self._figure("rating", games, side)
        rows = np.flatnonzero(np.isnan(listed))
        person, basis, stated = (games[key].to_numpy()[rows] for key in (side, "basis", in_file))
        guest = np.where(self.standing.players["was_unrated"].to_numpy()[person], np.nan, stated)
        entered = self._entries(games["player" if side == "person" else "opponent"].to_numpy()[rows])
        guest = np.where(np.isnan(entered), guest, np.nan)
        standard = self.replay.standard_in(basis, person) if edition.borrows_standard else np.full(len(rows), np.nan)
        if not self.replay.settings.lists[self.replay.speed].file:  # this list knows only what the files tell it
            standard = np.where(np.isnan(guest), standard, np.nan)
        starting = np.where(np.isnan(guest), np.nan_to_num(entered, nan=edition.starting_rating or np.nan), np.nan)
        joins_at = first_known(standard, guest if self.replay.settings.guests_join else standard, starting)

        def filled(values: np.ndarray) -> np.ndarray:
            whole = listed if np.isnan(values).all() else listed.copy()
            whole[rows] = values
            return whole

        is_borrowed = np.zeros(len(games), dtype=bool)
        is_borrowed[rows] = ~np.isnan(standard)
        return _Ratings(listed, filled(first_known(joins_at, guest)), filled(joins_at), is_borrowed)

    def _entries(self, seats: np.ndarray) -> np.ndarray:
        """The rating with which each would enter from FIDE's list, if their file gives them none of this list."""
        fide, made_up = (self.book.players[key].to_numpy()[seats] for key in ("fide_rating", "made_up"))
        return entry_ratings(np.where(made_up & (seats >= 0), fide, np.nan), self.record.edition)

    def _take_from_files(
        self, games: pd.DataFrame, own: _Ratings, is_own: np.ndarray
    ) -> tuple[pd.DataFrame, np.ndarray]:
        """Admits newcomers, and takes the facts that the archive lacks. Returns all of the files' facts by person,
        and who has new ones.
        """
        edition, standing, file_facts = self.record.edition, self.standing, self.replay.file_facts
        is_fresh, in_file = np.zeros(len(standing.players), dtype=bool), file_facts[:0]
        if (arrives := is_own & np.isnan(own.listed) & ~np.isnan(own.joins_at)).any():
            arrives &= np.isnan(standing.players["rating"].to_numpy()[games["person"]])
            # Where games are rated as the figures stand, it takes a game to join.
            arrives &= bool(self.system.from_list) | (was_played(games) & games["left_out"].isna().to_numpy())
            is_fresh[self._admit(games.assign(rating=own.joins_at, borrowed=own.is_borrowed)[arrives])] = True
        if len(file_facts):
            seats = games[["start", "player", "person"]][games["player"].isin(file_facts.index)]
            seats = seats.sort_values("start", kind="stable").drop_duplicates("player")
            in_file = file_facts.loc[seats["player"]].groupby(seats["person"].to_numpy()).first()
            at_home = in_file[in_file.index.isin(games["person"][is_own])]
            lacking = self.system.lacking(standing.players.loc[at_home.index], at_home).dropna(how="all")
            self.system.take(standing, lacking, Message("k.first-file"), edition)
            is_fresh[lacking.index] = True
        if is_fresh.any():
            standing.players = self.system.settle(standing.players, edition)
        return in_file, is_fresh

    def _admit(self, games: pd.DataFrame) -> pd.Index:
        """Puts on the list those who come with a rating, at the one of their first game."""
        first = games.sort_values("start", kind="stable").drop_duplicates("person").set_index("person")
        standing, people = self.standing, first.index
        borrowed = first["borrowed"] | self.book.players["borrowed"].to_numpy()[first["player"]]
        is_guest = ~borrowed & (first["in_file"] == first["rating"])
        enters = ~borrowed & (self._entries(first["player"].to_numpy()) == first["rating"])
        is_guest &= ~enters
        career = standing.players["rated_games"][people].where(is_guest, enters * self.record.edition.fide_entry_games)
        standing.update(people, rating=first["rating"], borrowed=borrowed, rated_games=career)
        standing.results = standing.results[~standing.results["person"].isin(people)]
        self.record.joined_at[people] = first["rating"]
        ways = np.select(
            [borrowed, is_guest, enters], ["month.borrows", "month.guest", "working.enters"], "month.starts"
        )
        standing.note(
            people, [Message(way, rating=rating) for way, rating in zip(ways.tolist(), first["rating"], strict=True)]
        )
        return people

    def _rated_from_lists(
        self, games: pd.DataFrame, own: _Ratings, other: _Ratings, is_own: np.ndarray, is_fresh: np.ndarray
    ) -> Frames:
        players, person = self.standing.players, games["person"].to_numpy()
        # B.02 8.2.4: rated since the event began, a player is rated for their own change only.
        current = players["rating"].to_numpy()[person]
        figures = {"rating": np.where(np.isnan(current), np.nan, first_known(own.joins_at, current))}
        for key in self.system.from_list:
            listed = self._figure(key, games, "person")
            if (is_new := np.isnan(listed) | (is_fresh.any() and is_fresh[person])).any():
                listed = np.where(is_new, players[key].to_numpy()[person], listed)
            figures[key] = listed
        games = with_columns(games, **figures, opponent_rating=other.shown)
        is_guest = np.isnan(current) & np.isnan(own.listed) & ~np.isnan(own.shown)
        games = games if (is_own := is_own & ~is_guest).all() else games[is_own]
        return rate_period(
            players.assign(person=players.index), games, self.record.edition, self.replay.editions_of(games)
        )

    def _rated_as_they_stand(
        self, games: pd.DataFrame, own: _Ratings, is_own: np.ndarray, in_file: pd.DataFrame
    ) -> Frames:
        edition, players = self.record.edition, self.standing.players
        # Time alone moves some figures, so a whole period takes in those who did not play.
        people = players.index if edition.per == "period" else pd.Index(np.unique(games["person"]))
        players = players.loc[people]
        of_seats = {key: self.book.players[key].to_numpy()[games["player"]] for key in self.system.from_seat}
        seated = games[["start", "person"]].assign(rating=own.shown, **of_seats)
        seated = seated.sort_values("start", kind="stable").groupby("person").first().reindex(people)
        is_guest = players["rating"].isna() & seated["rating"].notna()
        players = players.fillna(seated[["rating"]]).fillna(in_file[in_file.index.isin(people[is_guest])])
        players = players.assign(**seated[list(of_seats)])
        if edition.per == "event":
            known = {"is_guest": is_guest, "known_since": first_day(self.replay.calendar.opening).toordinal()}
            start = date.fromordinal(int(games["start"].min()))
            players = self.system.recall(players.assign(**known), self.standing, start, edition)
        players = players.reset_index(drop=True)
        games = games[is_own]
        at = {side: people.get_indexer(games[side]) for side in ("person", "other")}
        rated, sides = rate_period(*with_standing_ratings(players, games.assign(**at), edition), edition)
        return rated.set_axis(people)[~is_guest & ~self.pending[people]], sides.assign(
            person=games["person"], other=games["other"]
        )

    def _record(self, rated: pd.DataFrame, games: pd.DataFrame) -> None:
        record, standing, system = self.record, self.standing, self.system
        is_rated = ~np.isnan(standing.players["rating"].to_numpy()[rated.index])
        rows = np.flatnonzero((rated["games"].to_numpy() > 0) & is_rated)
        people, is_first = rated.index.to_numpy()[rows], rated["rating"].isna().to_numpy()[rows]
        # A first rating rests on all the games behind it.
        played = np.where(is_first, standing.players["rated_games"].to_numpy()[people], rated["games"].to_numpy()[rows])
        record.games[people] += played.astype(record.games.dtype)
        record.change[people] += np.nan_to_num(rated["change"].to_numpy()[rows])
        standing.update(people, last_played=record.month)
        if "k_assumed" in rated:
            record.assumed_k |= rated["k_listed"].iloc[rows[rated["k_assumed"].to_numpy()[rows]]].to_dict()
        for found, concerned in system.findings(rated, games, record.edition).items():
            record.findings[found] = concerned.union(record.findings.get(found, concerned))
        for why, concerned in system.clauses(rated, games, record.edition).items():
            record.clauses[why] = concerned.union(record.clauses.get(why, concerned))
        if self.keep is not None:
            record.sides.append(completed(games[self.keep[games["person"]]], GAME_FIGURES)[_KEPT])
            if not system.from_list:
                kept = rated.iloc[rows[self.keep[people]]]
                standing.note(kept.index, system.working(kept, record.edition))
