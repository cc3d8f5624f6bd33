"""Replays one list from its opening, period by period."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from batch.archive.by_elo import rate_by_elo
from batch.archive.by_system import rate_by_system
from batch.archive.listed import Listed
from batch.archive.months import Calendar, first_day, month_of
from batch.archive.people import People
from batch.archive.periods import Period
from batch.archive.settings import Settings
from batch.archive.state import Month, State
from batch.editions import Edition
from batch.editions.choice import edition_for
from batch.facts.answers import FROM_FACTS
from batch.facts.layout import OTHER_LIST, Facts, Row
from batch.model.event import SYSTEM_FACTS
from batch.model.problems import Refusal, problem
from batch.rules.elo.period import lifted
from batch.rules.systems import system_of

INACTIVE_AFTER_MONTHS = 12  # B.02 7.2.2


@dataclass
class Replay:
    settings: Settings
    people: People
    facts: Facts
    speed: str
    standard: "Replay | None" = None
    keep: np.ndarray | None = None  # by person: whose games and sums are to be kept
    months: dict[int, Month] = field(default_factory=dict)
    _editions: dict[tuple[str, int], Edition] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.calendar: Calendar = self.settings.calendar(self.speed)
        self.state = State(self.people.table, self.calendar.opening)
        self.lists: dict[int, Listed] = {
            listed.month: listed for listed in self.people.lists if listed.speed == self.speed
        }
        games = self.people.book.games
        own = np.flatnonzero((self.people.book.events["speed"] == self.speed).to_numpy()[games["event"]])
        months = games["month"].to_numpy()[own]
        order = np.argsort(months, kind="stable")
        self._games, self._their_months = own[order], months[order]

    def games_of(self, month: int) -> pd.DataFrame:
        first, end = np.searchsorted(self._their_months, [month, month + 1])
        rows = self._games[first:end]
        in_one_run = len(rows) and rows[-1] - rows[0] == len(rows) - 1  # as in a file that is in date order
        return self.people.book.games.iloc[slice(rows[0], rows[-1] + 1) if in_one_run else rows]

    @property
    def newest(self) -> int:
        """The last list that any file bears on."""
        adjusted = (self._month_of(row) for row in self.adjustments)
        return max(*self.lists, *self._their_months[-1:].tolist(), *adjusted, self.calendar.opening)

    @property
    def adjustments(self) -> list[Row]:
        rows = [
            row
            for row in self.facts.rows("Adjustments")
            if any(row[key] is not None for key in ("player", "change", "rating"))
        ]
        for row in rows:
            if not (row["player"] and row["month"] and row["reason"]) or (row["change"] is None) == (
                row["rating"] is None
            ):
                raise self._bad(
                    row, "An adjustment needs a player, a month, a reason, and either a change or a new rating."
                )
            if (row["speed"] or self.settings.speeds[0]) not in self.settings.lists:
                raise self._bad(row, f"The archive has no {row['speed']} list.")
        return [row for row in rows if (row["speed"] or self.settings.speeds[0]) == self.speed]

    def adjustments_in(self, month: int) -> list[Row]:
        return [row for row in self.adjustments if max(self._month_of(row), self.calendar.opening) == month]

    def adjusted_person(self, row: Row) -> int:
        found = self.people.register.find(row["player"])
        if len(found) != 1:
            raise self._bad(row, f'"{row["player"]}" fits {len(found)} players.')
        return found[0]

    def _month_of(self, adjustment: Row) -> int:
        return self.calendar.from_month(month_of(adjustment["month"]))

    def _bad(self, row: Row, message: str) -> Refusal:
        return Refusal(problem("bad-facts", message, str(self.facts.path), f"Adjustments, row {row['row']}"))

    def edition_on(self, day: date, rules: str = "") -> Edition:
        """Editions change only on the first of a month."""
        key = (rules or self.settings.rules, month_of(day))
        if key not in self._editions:
            self._editions[key] = edition_for(key[0], self.speed, day, day, self.settings.folder)
        return self._editions[key]

    def run(self, last: int) -> None:
        size = len(self.people.table)
        for month in self.calendar.up_to(last):
            day = first_day(month)
            edition = self.edition_on(day - timedelta(days=1))
            blank = np.full(size, np.nan, dtype=np.float32)
            record = Month(month, edition, self._shown(), np.zeros(size, dtype=np.int32), np.zeros(size), blank)
            if month != self.calendar.opening:
                self._rate(record)
            self.state.players["year"] = float(day.year)
            self._close(record, self.edition_on(day))
            self.months[month] = record

    def _shown(self) -> np.ndarray:
        return np.floor(self.state.players["rating"].to_numpy() + 0.5).astype(np.float32)

    def _rate(self, record: Month) -> None:
        edition, games = record.edition, self.games_of(record.month)
        if record.month > self.calendar.opening + self.calendar.period:
            self.state.players = system_of(edition).next_period(self.state.players, edition)
        by_event = edition.per == "event"
        period = Period(
            self.people.book,
            self.people.table,
            self.people.as_guests[self.speed],
            record,
            self.settings.guests_join,
            (lambda _, person: self.state.players["rating"].to_numpy()[person])
            if by_event
            else partial(self.figure_in, "rating"),
            (lambda _, person: self.state.k["k_listed"].to_numpy()[person])
            if by_event
            else partial(self.figure_in, "k"),
            self._standard_in if self.standard and edition.borrows_standard else None,
            self._editions_of,
            self.keep,
        )
        rate = rate_by_elo if edition.system == "elo" else rate_by_system
        for part in self._events_in_order(games) if by_event else [games]:
            if by_event and edition.family:
                record.edition = self.edition_on(date.fromordinal(int(part["last"].iloc[0])))
            if len(part) or edition.system != "elo":
                rate(self.state, part, period)
            if by_event:
                self.state.settle_k(edition)

    def _events_in_order(self, games: pd.DataFrame) -> Iterator[pd.DataFrame]:
        """By their last day. Games that go by their own date make an event of each day."""
        events = self.people.book.events.iloc[games["event"]]
        whole = (games["start"].to_numpy() == events["start"].to_numpy()) & ~events["by_game_date"].to_numpy(dtype=bool)
        is_split = pd.Series(~whole).groupby(games["event"].to_numpy()).transform("any").to_numpy()
        last = np.where(is_split, games["start"], events["end"])
        for _, part in games.assign(last=last, name=events["name"].to_numpy()).groupby(
            ["last", "start", "name", "event"]
        ):
            yield part

    def _editions_of(self, sides: pd.DataFrame) -> Iterator[tuple[Edition, np.ndarray | slice]]:
        """Each game is rated under the edition in force at its event's start."""
        if sides.empty:
            return
        start, asked = sides["start"].to_numpy(), self.people.book.events["rules"]
        ends = [self.edition_on(date.fromordinal(int(day))) for day in (start.min(), start.max())]
        if ends[0].name == ends[1].name and not asked.any():
            yield ends[0], slice(None)
            return
        occasions = pd.DataFrame({"start": start, "rules": asked.to_numpy()[sides["event"]]})
        by_name: dict[str, tuple[Edition, np.ndarray]] = {}
        for (day, rules), rows in occasions.groupby(["start", "rules"]).indices.items():
            edition = self.edition_on(date.fromordinal(day), rules)
            if edition.system != "elo":
                raise Refusal(
                    problem(
                        "bad-facts",
                        f"An event cannot be rated by {rules} on an Elo list.",
                        str(self.facts.path),
                        "Events",
                    )
                )
            by_name.setdefault(edition.name, (edition, np.zeros(len(sides), dtype=bool)))[1][rows] = True
        yield from by_name.values()

    def _standard_in(self, months: np.ndarray, people: np.ndarray) -> np.ndarray:
        """A standard list that opens later says nothing about the months before."""
        assert self.standard
        return np.where(
            months < self.standard.calendar.opening, np.nan, self.standard.figure_in("rating", months, people)
        )

    def figure_in(self, key: str, months: np.ndarray, people: np.ndarray) -> np.ndarray:
        """The `rating` or `k` on the list in force in each month."""
        figures = np.full(len(people), np.nan)
        if len(people):
            in_force = np.maximum(
                months - (months - self.calendar.opening) % self.calendar.period, self.calendar.opening
            )
            for month in range(in_force.min(), in_force.max() + 1, self.calendar.period):
                column = self.months[month].standing[key].to_numpy()
                figures = np.where(in_force == month, column[people], figures)
        return figures

    def _close(self, record: Month, coming: Edition) -> None:
        """From the period's ratings to the list: floor, lift, adjustments, the official list, and K."""
        state, month, edition = self.state, record.month, record.edition
        players = state.players
        if month != self.calendar.opening and edition.floor:
            fallen = players.index[players["rating"] < edition.floor]
            if edition.below_floor == "unrated" and len(fallen):
                record.note(
                    fallen,
                    [
                        f"{rating:g} is below the floor of {edition.floor}{edition.cite('floor')}."
                        for rating in players["rating"][fallen]
                    ],
                )
                players["rating"] = players["rating"].where(players["rating"] >= edition.floor)
                state.start_afresh(fallen)
        lift_on = coming.lift_on if self.settings.lift_2024 and month != self.calendar.opening else None
        if lift_on and month - self.calendar.period < month_of(lift_on) <= month:
            before, players["rating"] = players["rating"], lifted(players["rating"], coming)
            risen = players.index[players["rating"] > before]
            record.note(
                risen,
                [f"Lifted from {rating:g} by FIDE's one-off rise of {lift_on:%B %Y}." for rating in before[risen]],
            )
        if listed := self.lists.get(month):
            if month != self.calendar.opening:
                self._adjust(record)
                record.ours = pd.Series(self._shown())
            name = "the opening list" if record.ours is None else f"the official list {Path(listed.file).name}"
            state.take_list(listed.players, name, coming)
            if record.ours is not None:  # a change that we did not make shows games that we have not seen
                official = self._shown()
                moved = ~np.isnan(official) & (official != record.ours.to_numpy()) & (official != record.previous)
                players["last_played"] = players["last_played"].mask(moved, month)
            if (marked := listed.players.index[listed.players["inactive"] > 0]).size:
                state.update(pd.DataFrame({"last_played": month - INACTIVE_AFTER_MONTHS}, index=marked))
        if record.ours is None:
            self._adjust(record)
        self._take_typed_k(month, coming)
        if edition.system == "elo":
            players["peak"] = np.fmax(players["peak"], players["rating"])
        players["borrowed"] = False
        state.settle_k(coming)
        if edition.first_rating_months and len(state.pool):
            state.pool = state.pool[state.pool["month"] > month - edition.first_rating_months]
        record.pool = state.pool
        record.standing = pd.DataFrame(
            {
                "rating": self._shown(),
                "k": state.k["k_listed"].to_numpy(np.float32),
                "k_assumed": state.k["k_assumed"].to_numpy(),
                "k_rule": state.k["k_rule"].to_numpy(np.int8),
                "k_from": np.where(players["k"].notna(), players["k_from"], 0).astype(np.int32),
                "was_unrated": players["was_unrated"].to_numpy(),
                "inactive": month - players["last_played"].to_numpy() >= INACTIVE_AFTER_MONTHS,
                **{key: players[key].to_numpy() for key in SYSTEM_FACTS if edition.system != "elo"},
            },
            copy=False,
        )

    def _adjust(self, record: Month) -> None:
        for row in self.adjustments_in(record.month):
            person = self.adjusted_person(row)
            before = self.state.players["rating"].iat[person]
            after = before + row["change"] if row["rating"] is None else row["rating"] or np.nan
            if row["rating"] is None and np.isnan(before):
                raise self._bad(row, f"{row['player']} has no rating to change; give a new rating instead.")
            self.state.update(pd.DataFrame({"rating": after}, index=[person]))
            self.state.pool = self.state.pool[self.state.pool["person"] != person]
            was, now = ("unrated" if np.isnan(rating) else f"{rating:.0f}" for rating in (before, after))
            record.note([person], [f"Adjusted from {was} to {now}: {row['reason'].rstrip('.')}."])

    def _take_typed_k(self, month: int, edition: Edition) -> None:
        on_list = (None, self.speed, OTHER_LIST) if not edition.is_fide else (None, self.speed)
        typed = {
            person: row["k"]
            for person, rows in self.people.answers.items()
            for row in rows
            if row["k"]
            and row["speed"] in on_list
            and month == (self.calendar.in_force(row["date"].toordinal()) if row["date"] else self.calendar.opening)
        }
        self.state.take_k(pd.Series(typed, dtype=float), FROM_FACTS, edition)
