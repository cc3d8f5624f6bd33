"""Moves a list on by a period's games, or by those of a wave of events, under any system."""

from datetime import date
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from batch.model.event import LARGE_CHANGE
from batch.model.messages import Message
from batch.model.months import first_day
from batch.model.reasons import overlaid
from batch.model.schemas import STANDING
from batch.period.game_ratings import OPPONENT, PLAYER, admit, listed_figure, ratings_of
from batch.period.played import FIGURES
from batch.period.record import Month
from batch.rules.eligibility import may_count
from batch.rules.order_of_play import with_turns
from batch.rules.rating import rate_period, with_standing_ratings
from batch.rules.runaway import runaway_ratings
from batch.rules.systems import Findings, Frames

if TYPE_CHECKING:
    from batch.period.replay import Replay

_UNDECIDED = Message("game.undecided")


class RatingsUsed(NamedTuple):
    """By seat: the rating that the opponents met, and whether it was the archive's own."""

    rating: np.ndarray
    is_listed: np.ndarray

    @classmethod
    def of(cls, seats: pd.DataFrame) -> "RatingsUsed":
        """Begins with the files' ratings. A seat without a game keeps its own, which raises no doubt."""
        return cls(seats["rating"].to_numpy().copy(), np.ones(len(seats), dtype=bool))


class PeriodRater:
    """Rates one period's games in one or more steps, and keeps the list's standing and the period's record."""

    def __init__(
        self, replay: "Replay", record: Month, used: RatingsUsed, keep: np.ndarray | None, figures: list[pd.DataFrame]
    ) -> None:
        """`keep` marks the people whose sums are to be added to `figures`."""
        self.figures = figures
        self.replay, self.record, self.used, self.keep = replay, record, used, keep
        self.standing, self.system, self.seats = replay.standing, replay.system, replay.events.players
        self.pending = replay.people.table.index[replay.people.table["pending"]]
        self.standing.between = (first_day(replay.calendar.before(record.month)), first_day(record.month))

    def rate(self, games: pd.DataFrame, everybody: bool) -> None:
        """Takes one step. A wave's games have their `wave_event`. `everybody` takes in those who did not play."""
        edition = self.record.edition
        wave_event = None if everybody else games.groupby("person")["wave_event"].first()
        people = self.standing.players.index if wave_event is None else wave_event.index.rename(None)

        if edition.per == "game":
            games = with_turns(games, self.replay.events.infos, self.replay.placements)
        games = self._with_ratings(games)
        in_file = self._facts_in_files(games)
        with_new_facts = self._admit_newcomers(games).union(self._take_facts(games, in_file))
        if len(with_new_facts):
            self._settle(people)

        players = self.standing.players
        if wave_event is not None:
            players = players.loc[people].assign(wave_event=wave_event)
        if self.system.from_list:
            rated, games = self._rated_from_lists(players, games, with_new_facts)
        else:
            rated, games = self._rated_as_they_stand(players, games, in_file)

        self.system.carry(self.standing, rated, games, self.record.month, edition)
        self._record(rated, games)
        _add(self.record.findings, self.system.findings(rated, games, edition), wave_event)
        _add(self.record.clauses, self.system.clauses(rated, games, edition), wave_event)
        if edition.per == "event":
            self._settle(people)

    def _with_ratings(self, games: pd.DataFrame) -> pd.DataFrame:
        """Adds the player's `ratings_of`, `opponent_shown`, `in_match`, and `is_ours`: whether this list rates them."""
        events, placements = self.replay.events, self.replay.placements
        ratings = ratings_of(self.replay, self.record, games, PLAYER)
        opponent_shown = ratings_of(self.replay, self.record, games, OPPONENT)["shown"]
        self.used.rating[games["player"]] = ratings["shown"]
        self.used.is_listed[games["player"]] = ratings["listed"].notna()

        # An event abroad is rated for one player alone.
        only_person = events.spread(placements["only_person"], games)
        is_ours = (only_person < 0) | (only_person == games["person"])
        if len(self.pending):
            is_ours &= ~games["person"].isin(self.pending)
            # A stand-in with no rating in the file may well be a rated player.
            waits = games["other"].isin(self.pending) & (only_person < 0) & opponent_shown.isna() & may_count(games)
            games = games.assign(left_out=overlaid(games["left_out"], [(waits, _UNDECIDED)]))
        in_match = events.spread(placements["is_match"], games)
        return games.assign(**ratings, opponent_shown=opponent_shown, is_ours=is_ours, in_match=in_match)

    def _from_seats(self, games: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
        """Returns by person the earliest value that their files state in each of these columns."""
        entries = games[["start", "person", "player"]].sort_values("start", kind="stable").drop_duplicates("player")
        return self.seats[keys].loc[entries["player"]].groupby(entries["person"].to_numpy()).first()

    def _facts_in_files(self, games: pd.DataFrame) -> pd.DataFrame | None:
        """Returns K and the system's facts for those whose files state any, or None if no file does."""
        has_facts = self.replay.has_facts[games["player"]]
        if self.replay.plan.files_are_lists or not has_facts.any():
            return None
        return self._from_seats(games[has_facts], ["k", *self.system.facts])

    def _admit_newcomers(self, games: pd.DataFrame) -> pd.Index:
        """Puts on the list those who come with a rating, and returns who they are."""
        arrives = games["is_ours"] & games["listed"].isna() & games["joins_at"].notna()
        if arrives.any():
            arrives &= games["person"].map(self.standing.players["rating"]).isna()
            if not self.system.from_list:  # where games are rated as the figures stand, it takes a game to join
                arrives &= may_count(games)
        if not arrives.any():
            return pd.Index([], dtype=int)
        return admit(self.replay, self.record, games[arrives])

    def _take_facts(self, games: pd.DataFrame, in_file: pd.DataFrame | None) -> pd.Index:
        """Takes from the files the facts that the archive lacks, and returns whose they are."""
        if in_file is None:
            return pd.Index([], dtype=int)
        stated = in_file[in_file.index.isin(games["person"][games["is_ours"]])]
        lacking = self.system.lacking(self.standing.players.loc[stated.index], stated).dropna(how="all")
        if len(lacking):
            self.system.take(self.standing, lacking, Message("k.first-file"), self.record.edition)
        return lacking.index

    def _settle(self, people: pd.Index) -> None:
        """Works out afresh what follows from these people's facts, such as K."""
        players = self.standing.players.loc[people]
        settled = self.system.settle(players, self.record.edition)
        if settled is not players:
            self.standing.update(people, **settled.drop(columns=list(STANDING)))

    def _rated_from_lists(self, players: pd.DataFrame, games: pd.DataFrame, with_new_facts: pd.Index) -> Frames:
        """Rates the games with the figures of the list in force at each event's start.

        Those `with_new_facts` have their K as it stands. A guest, who has only a file's rating, gets no change.
        """
        # B.02 8.2.4: rated since the event began, a player is rated for their own change only.
        current = games["person"].map(players["rating"])
        figures = {"rating": games["joins_at"].fillna(current).where(current.notna())}
        for key in self.system.from_list:
            listed = listed_figure(self.replay, self.record, key, games, PLAYER)
            as_it_stands = listed.isna() | games["person"].isin(with_new_facts)
            figures[key] = listed.mask(as_it_stands, games["person"][as_it_stands].map(players[key]))
        is_guest = current.isna() & games["listed"].isna() & games["shown"].notna()
        games = games.assign(**figures, opponent_rating=games["opponent_shown"])[games["is_ours"] & ~is_guest]
        editions = self.replay.editions_of(games, self.record.month)
        return rate_period(players.assign(person=players.index), games, self.record.edition, editions)

    def _rated_as_they_stand(self, players: pd.DataFrame, games: pd.DataFrame, in_file: pd.DataFrame | None) -> Frames:
        """Rates the games with the figures that the players have now. Guests take part, and are not returned."""
        edition = self.record.edition
        by_start = games[["start", "person", "shown"]].sort_values("start", kind="stable")
        shown = by_start.groupby("person")["shown"].first().reindex(players.index)
        is_guest = players["rating"].isna() & shown.notna()
        players = players.assign(rating=players["rating"].fillna(shown))
        if in_file is not None and is_guest.any():
            players = players.fillna(in_file[is_guest.loc[in_file.index]])
        if self.system.from_seat:
            players = players.assign(**self._from_seats(games, list(self.system.from_seat)))
        if edition.per == "event":
            players = players.assign(is_guest=is_guest, known_since=first_day(self.replay.calendar.opening).toordinal())
            players = self.system.recall(players, self.standing, date.fromordinal(games["start"].min()), edition)
        rated, games = rate_period(*with_standing_ratings(players, games[games["is_ours"]], edition), edition)
        return rated[~is_guest & ~rated.index.isin(self.pending)], games

    def _record(self, rated: pd.DataFrame, games: pd.DataFrame) -> None:
        """Adds the step's outcome to the period's record."""
        record, standing, system = self.record, self.standing, self.system
        # Only the columns that are needed are cut to those who moved, since `rated` is wide and may have everybody.
        has_moved = (rated["games"] > 0) & standing.players["rating"].reindex(rated.index).notna()
        people = rated.index[has_moved]
        # A first rating rests on all the games behind it.
        played = rated["games"].mask(rated["rating"].isna(), standing.players["rated_games"].reindex(rated.index))
        record.games[people] += played[has_moved].to_numpy(record.games.dtype)
        record.change[people] += rated["change"][has_moved].fillna(0).to_numpy()
        record.by_design[people] += system.points_by_design(rated)[has_moved].fillna(0).to_numpy()
        standing.update(people, last_played=record.month)
        if "k_assumed" in rated:
            record.assumed_k |= rated["k_listed"][has_moved & rated["k_assumed"]].to_dict()
        self._record_runaways(rated, games)
        if self.keep is not None:
            keys = dict.fromkeys([*FIGURES, *(column.key for column in system.row_columns(record.edition))])
            if "turn" in games:
                keys["turn"] = None
            self.figures.append(games.reindex(columns=list(keys))[self.keep[games["person"]]])
            if self.keep[people].any():
                workings = system.step_working(rated.loc[people[self.keep[people]]], record.edition)
                standing.note(workings, workings.values())

    def _record_runaways(self, rated: pd.DataFrame, games: pd.DataFrame) -> None:
        """Records each runaway rating with the event in which its player has most games.

        An approval on any of the player's events will do.
        """
        runaways = runaway_ratings(rated, games)
        if runaways.empty:
            return
        infos = self.replay.events.infos
        played = games.loc[games["person"].isin(runaways.index), ["person", "event"]].value_counts().reset_index()
        played["is_approved"] = [LARGE_CHANGE in infos[event].approved for event in played["event"]]
        by_person = played.groupby("person").agg(event=("event", "first"), is_approved=("is_approved", "any"))
        self.record.runaways.append(runaways.join(by_person[~by_person["is_approved"]], how="inner"))


def _add(known: Findings, new: Findings, wave_event: pd.Series | None) -> None:
    """Adds findings in the order in which a wave's events would have brought them up, one after another."""
    in_order = list(new)
    if wave_event is not None and len(new.keys() - known.keys()) > 1:
        in_order.sort(key=lambda what: wave_event.reindex(new[what]).min())
    for what in in_order:
        known[what] = new[what].union(known[what]) if what in known else new[what]
