"""Rates one list period by period, from its opening or from the last closing state that still holds."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from batch.editions import goes_by_last_day
from batch.editions.choice import edition_for, with_start_rating
from batch.editions.list_rules import ListRules
from batch.facts.decisions import Adjustment
from batch.inbox.file_reading import Progress
from batch.model.edition import Edition
from batch.model.events import Events
from batch.model.list_results import GivenList
from batch.model.months import first_day, month_of
from batch.model.schemas import ENTRANTS, ON_NO_LIST, STANDING, frame
from batch.period import waves
from batch.period.closing import close
from batch.period.identify import People
from batch.period.plan import ListPlan
from batch.period.played import played_in
from batch.period.record import Month, Months, Played
from batch.period.step import PeriodRater, RatingsUsed
from batch.rules.rating import Editions
from batch.rules.standing import Standing
from batch.rules.systems import system_of


class Closed(NamedTuple):
    """The periods that an earlier run has closed, from the opening on, and that nothing has touched since."""

    months: Sequence[int]
    load: Callable[["Replay", int], Month]


class Replay:
    """One list's periods as they are rated: `months` has those that are closed, and `standing` the newest state."""

    def __init__(
        self,
        plan: ListPlan,
        events: Events,
        placements: pd.DataFrame,
        people: People,
        standard: "Replay | None" = None,
        closed: Closed | None = None,
    ) -> None:
        """`events` must have all the games of the periods that are not `closed`."""
        self.plan, self.events, self.placements, self.people, self.standard = plan, events, placements, people, standard
        self.speed, self.calendar = plan.speed, plan.calendar
        self.lists = {given.month: given for given in people.lists if given.speed == plan.speed}
        self.months = Months(list(closed.months), partial(closed.load, self)) if closed else Months()
        self.rated_months: list[int] = []  # in this run
        self._editions: dict[tuple[ListRules, str, int], Edition] = {}
        opening = first_day(plan.calendar.opening)
        if plan.edition_in_files:
            first = plan.edition_in_files(opening, "")
        else:
            first = plan.rules_of(plan.calendar.opening).edition(plan.speed, opening, opening)
        self.system, self._by_last_day = system_of(first), goes_by_last_day(first)
        self._first_edition = first
        self.has_facts = events.players[["k", *self.system.facts]].notna().any(axis=1).to_numpy()  # by seat
        is_own = events.spread(placements["speed"] == plan.speed, events.games)
        self._their_months = np.where(is_own, events.games["month"].to_numpy(), np.int16(ON_NO_LIST))
        if closed and closed.months:
            last = self.months[closed.months[-1]]
            self.standing, self._reached = Standing(last.closing), last.reached
            self.standing.results = last.results
        else:
            self.standing, self._reached = Standing(self.blank_state(plan.calendar.opening)), opening

    def blank_state(self, month: int) -> pd.DataFrame:
        """Everybody, as a list has them until they are given a rating or play."""
        size = len(self.people.table)
        known = {"born": self.births(month), "last_played": np.full(size, self.calendar.opening)}
        players = frame(STANDING, size, known)
        for key, blank in self.system.state.items():
            # A column of texts comes to hold messages, which pandas' own type for text would refuse.
            players[key] = pd.Series([blank] * size, dtype=object) if blank == "" else blank
        return players

    def births(self, month: int) -> np.ndarray:
        """Returns the years of birth by person. One that a file gives after a list is published does not move it."""
        born = self.people.table["born"].to_numpy()
        if published := self.plan.published.get(month):
            is_later = self.people.born_since > published.publication
            return np.where(is_later & (np.arange(len(born)) < published.people), np.nan, born)
        return born

    def games_of(self, month: int) -> pd.DataFrame:
        """Returns the games of a month that is rated in this run. `Month.played` has those of any month."""
        rows = np.flatnonzero(self._their_months == month)
        in_one_run = len(rows) and rows[-1] - rows[0] == len(rows) - 1  # as in a file that is in date order
        return self.events.games.iloc[slice(rows[0], rows[-1] + 1) if in_one_run else rows]

    @property
    def newest(self) -> int:
        """The last list that is published, or that any file bears on."""
        adjusted = (self.month_of(adjustment) for adjustment in self.plan.adjustments)
        played = int(self._their_months.max(initial=self.calendar.opening))
        return max([played, *self.lists, *adjusted, *self.plan.published])

    @property
    def opening_players(self) -> pd.DataFrame:
        """The opening list's players by person; none if the list begins with nobody."""
        given = self.lists.get(self.calendar.opening)
        return given.players if given else frame(ENTRANTS, 0)

    @property
    def official_lists(self) -> dict[int, GivenList]:
        return {month: given for month, given in self.lists.items() if month != self.calendar.opening}

    @cached_property
    def last_months(self) -> pd.Series:
        """By event, the last list of this speed that has any of its games."""
        months = pd.Series(self._their_months, self.events.games["event"]).groupby(level=0).max().astype(int)
        return months[months != ON_NO_LIST]

    def adjustments_in(self, month: int) -> list[Adjustment]:
        """Those that first show on that month's list."""
        return [adjustment for adjustment in self.plan.adjustments if self.month_of(adjustment) == month]

    def month_of(self, adjustment: Adjustment) -> int:
        """The first list that shows the adjustment."""
        return max(self.calendar.from_month(month_of(adjustment.month)), self.calendar.opening)

    def edition_for(self, month: int, day: date, own_rules: str = "") -> Edition:
        """Returns the edition of a day, under the rules of a month's list or an event's own.

        Editions change only on the first of a month, but for those that go by an event's last day.
        """
        rules = self.plan.rules_of(month)
        key = (rules, own_rules, day.toordinal() if self._by_last_day else month_of(day))
        if key not in self._editions and self.plan.edition_in_files:
            self._editions[key] = self.plan.edition_in_files(day, own_rules)
        elif key not in self._editions:
            if own_rules:
                edition = edition_for(own_rules, self.speed, day, day, self.plan.folder)
                edition = with_start_rating(edition, rules.start_rating)
            else:
                edition = rules.edition(self.speed, day, day)
            self._editions[key] = replace(edition, default_k=rules.default_k)
        return self._editions[key]

    def edition_of_list(self, month: int) -> Edition:
        """Returns the edition that is in force from the list's first day."""
        return self.edition_for(month, first_day(month))

    def shown(self) -> np.ndarray:
        """The ratings as they stand, as a list would show them."""
        whole = np.floor(self.standing.players["rating"].to_numpy() + 0.5)
        return self.system.published(whole, self._first_edition).astype(np.float32)

    def run(self, last: int, used: RatingsUsed, keep: np.ndarray | None, progress: Progress | None = None) -> None:
        """Rates and closes each period up to that month. `keep` marks the people whose sums are to be kept."""
        size = len(self.people.table)
        due = [month for month in self.calendar.up_to(last) if month not in self.months]
        for done, month in enumerate(due, 1):
            before, day = self.months.get(self.calendar.before(month)), first_day(month) - timedelta(days=1)
            figures: list[pd.DataFrame] = []
            record = Month(
                month,
                self.edition_for(month, day),
                (day, ""),
                births=self.births(month),
                previous=before.rating if before else self.shown(),
                games=np.zeros(size, dtype=np.int32),
                change=np.zeros(size),
                by_design=np.zeros(size, dtype=np.float32),
                joined_at=np.full(size, np.nan, dtype=np.float32),
                load_played=cache(partial(self._played, month, figures)),
            )
            self.months.add(record)
            self.rated_months.append(month)
            if before:
                self._open(record, before)
                self._rate(PeriodRater(self, record, used, keep, figures), used)
            close(self, record)
            record.reached = self._reached
            if progress:
                progress("rating", done, len(due))

    def _played(self, month: int, figures: list[pd.DataFrame]) -> Played:
        return played_in(self.games_of(month), self.events, self.placements, figures)

    def _open(self, record: Month, before: Month) -> None:
        """Applies new rules, or a year of birth that has become known, from this period's first game."""
        are_unknown = np.isnan(record.births) & np.isnan(before.births)
        changed = np.flatnonzero((record.births != before.births) & ~are_unknown)
        if not len(changed) and self.plan.rules_of(record.month) == self.plan.rules_of(before.month):
            return
        standing, keys = self.standing, list(self.system.from_list)
        standing.update(changed, born=record.births[changed])
        standing.players = self.system.settle(standing.players, self.edition_for(record.month, first_day(before.month)))
        now = standing.players[keys]
        record.at_start = now[(now.fillna(0) != before.closing[keys].fillna(0)).any(axis="columns")]

    def _rate(self, period: PeriodRater, used: RatingsUsed) -> None:
        """Rates a period's games: all at once, or event by event in waves."""
        record, standing = period.record, self.standing
        self._leave_out_unclear_ratings(record.month, used)
        edition, games = record.edition, self.games_of(record.month)
        if self.calendar.before(record.month) > self.calendar.opening:
            standing.players = self.system.next_period(standing.players, edition)
        if edition.per != "event":
            if len(games) or not self.system.from_list:
                period.rate(games, everybody=True)
            return
        in_waves = waves.waves(
            games,
            waves.turns(games, self.placements, self._order_of_events),
            lambda turn: self.edition_for(record.month, *self._edition_choice(turn)),
            lambda number: self._opens_for_all(number) or not self.system.rates_in_waves,
        )
        for number, wave in enumerate(in_waves):
            self._reach(wave[-1].last, record)
            record.edition_choice = self._edition_choice(wave[0])
            record.edition = self.edition_for(record.month, *record.edition_choice)
            rows = np.concatenate([turn.rows for turn in wave])
            wave_event = np.repeat(np.arange(len(wave)), [len(turn.rows) for turn in wave])
            period.rate(games.iloc[rows].assign(wave_event=wave_event), everybody=self._opens_for_all(number))
        # The first day whose events are too late for this list.
        self._reach(first_day(record.month) - timedelta(days=max(self.calendar.cutoff_days - 1, 0)), record)

    def _leave_out_unclear_ratings(self, month: int, used: RatingsUsed) -> None:
        """Leaves out each event whose file has an unclear rating, for a player whom the list does not rate."""
        if not self._has_unclear_rating.any():
            return
        games = self.games_of(month)
        games = games[self._has_unclear_rating[games["player"]]]
        unlisted = games[np.isnan(self.figure_in("rating", games["basis"].to_numpy(), games["person"].to_numpy()))]
        used.is_listed[unlisted["player"]] = False
        self._their_months[self.events.games["event"].isin(unlisted["event"])] = ON_NO_LIST

    @cached_property
    def _has_unclear_rating(self) -> np.ndarray:
        is_open = self.events.spread([not info.published_on or info.is_new_part for info in self.events.infos])
        return (self.events.players["rating_doubt"].to_numpy() != "") & is_open.astype(bool)

    @cached_property
    def _order_of_events(self) -> pd.DataFrame:
        return waves.order_of_events(self.events, self.placements)

    def _edition_choice(self, turn: waves.Turn) -> tuple[date, str]:
        """Returns the day and the event's own rules that choose a step's edition."""
        day = turn.last if self._by_last_day else turn.first
        if self.system.from_list:  # there, `editions_of` gives each game its event's rules
            return day, ""
        return day, turn.rules

    def _reach(self, day: date, record: Month) -> None:
        """Lets the system do whatever falls due up to that day."""
        if day > self._reached:
            edition = self.edition_for(record.month, day)
            record.findings |= self.system.before_day(self.standing, self._reached, day, edition)
            self._reached = day

    def _opens_for_all(self, number: int) -> bool:
        """Under rules that rate from lists, a period's first event brings every rating up to a floor that holds."""
        return number == 0 and bool(self.system.from_list)

    def editions_of(self, games: pd.DataFrame, month: int) -> Editions:
        """Groups the games by the edition in force at their event's start."""
        if games.empty:
            return []
        start, asked = games["start"].to_numpy(), self.placements["rules"]
        ends = [self.edition_for(month, date.fromordinal(int(day))) for day in (start.min(), start.max())]
        if ends[0].name == ends[1].name and not asked.any():
            return [(ends[0], slice(None))]
        parts: dict[tuple[str, int], tuple[Edition, np.ndarray]] = {}
        for (day, rules), rows in games.groupby([start, self.events.spread(asked, games)]).indices.items():
            edition = self.edition_for(month, date.fromordinal(day), rules)
            # A long event gets its one capped game in each month, as it would on an archive's monthly lists.
            part = (edition.name, month_of(date.fromordinal(day)) if self.plan.files_are_lists else month)
            parts.setdefault(part, (edition, np.zeros(len(games), dtype=bool)))[1][rows] = True
        return parts.values()

    def standard_in(self, months: np.ndarray, people: np.ndarray) -> np.ndarray:
        """Returns each person's standard rating in each month; NaN before the standard list opens."""
        if not (standard := self.standard):
            return np.full(len(people), np.nan)
        return np.where(months < standard.calendar.opening, np.nan, standard.figure_in("rating", months, people))

    def figure_in(self, key: str, months: np.ndarray, people: np.ndarray) -> np.ndarray:
        """A figure of each person on the list in force in each month."""
        figures = np.zeros(len(people))
        if not len(people):
            return figures
        first, last = (self.calendar.in_force_in(int(end)) for end in (months.min(), months.max()))
        for month in (month for month in self.months if first <= month <= last):
            rows = slice(None) if month == first else np.flatnonzero(months >= month)
            record = self.months[month]
            listed = record.rating if key == "rating" else record.closing[key].to_numpy()
            figures[rows] = listed.take(people[rows])
        return figures

    def figure_for_games(self, key: str, bases: np.ndarray, people: np.ndarray) -> np.ndarray:
        """As `figure_in`, with any K that has been settled anew since each list."""
        figures = self.figure_in(key, bases, people)
        if key == "rating" or len(bases) == 0:
            return figures
        earliest = bases.min()
        for month in (month for month in self.months if month > earliest):
            settled = self.months[month].at_start
            if key in settled:
                rows = (bases < month) & np.isin(people, settled.index)
                figures[rows] = settled[key].loc[people[rows]]
        return figures
