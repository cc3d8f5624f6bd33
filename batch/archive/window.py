"""How much of the past one run must rate again: from the first list that an act has touched."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from batch.archive.calendars import folder_month
from batch.archive.decision_changes import Decisions
from batch.archive.list_sources import is_changed
from batch.archive.published import Published
from batch.archive.settings import Settings
from batch.archive.stored_months import closed_months
from batch.facts.decisions import MERGED
from batch.facts.event_answers import WHOLE_EVENT, event_answer, scope_of
from batch.facts.keys import effect_of
from batch.facts.workbook_layout import CONFIRMATIONS, HOLD, Facts, Row
from batch.inbox.incoming import IncomingEvent
from batch.ledger.stored_events import Version, load_versions, versions_naming
from batch.model.bindings import Binding
from batch.model.event import LONGEST_EVENT_DAYS, SPEEDS, EventInfo
from batch.model.list_results import MEMBERS
from batch.model.months import month_of
from batch.model.schemas import ON_NO_LIST
from batch.people.register import Register
from batch.period.listed_people import ListedPeople
from batch.prepare.date_and_speed import with_dates

THE_OPENING, NEVER = -np.inf, np.inf
_PLACING = ("start", "end", "days", "speed")  # the answers that choose an event's list
_OF_SEATS = ("id", "federation", "born", "standard")  # the answers on a player that are given to each of their entries


@dataclass(frozen=True)
class Window:
    """The part of the published past that this run rates again."""

    closed: dict[str, list[int]]  # by speed, the periods whose stored closing states still hold
    versions: list[Version]  # the published ones that are to be rated again
    touched: set[int]  # the IDs of those that a changed decision bears on
    moved: set[int]  # the numbers of the events whose date or speed has been decided anew
    held: set[int]  # the numbers of the events that are held back
    replaced: dict[int, dict[int, int]]  # by ID, the lists that a version keeps, where another one takes over any


@dataclass(frozen=True)
class ChangesSincePublishing:
    """All that may move a published figure."""

    settings: Settings
    published: Published
    decisions: Decisions  # with this run's bindings
    listed: ListedPeople
    versions: Sequence[Version]
    incoming: Sequence[IncomingEvent] = ()  # the events to be rated from their files
    new_rules_from: float = NEVER  # the first published list whose rules are changed

    def window(self, from_opening: bool) -> Window:
        """What must be rated again because of these changes; or everything, `from_opening`."""
        changes = list(self.decisions.changes())
        published = [version for version in self.versions if version.lists]
        touched = self._touched(changes, published)
        moved = {number for binding in self._changes_of_placing() for number in binding.events}
        replaced = self._replaced(published)
        held = held_events(self.decisions.facts)

        if from_opening or self._has_new_confirmation() or any(version.info.number in moved for version in published):
            first_month = THE_OPENING
        else:
            of_versions = [min(version.lists) for version in published if version.id in touched]
            first_month = min([self.new_rules_from, *of_versions, *self._other_months_touched(changes)])
        closed = {speed: closed_months(self.settings, self.published, speed, first_month) for speed in SPEEDS}

        to_rate = []
        for version in published:
            lists = replaced.get(version.id, version.lists)
            last_closed = max(closed[version.info.speed], default=THE_OPENING)
            if version.info.number not in held and any(month > last_closed for month in lists):
                to_rate.append(replace(version, lists=lists))
        return Window(closed, to_rate, touched, moved, held, replaced)

    def _other_months_touched(self, changes: list[tuple[str, Row, Binding]]) -> Iterator[float]:
        """The first list that each incoming event, changed decision and changed rating list bears on."""
        for event in self.incoming:
            yield from self._months_of(event)
        for sheet, row, binding in changes:
            yield self._first_month_of(sheet, row, binding)
        if self.listed.earlier and self.listed.earlier.is_new:
            yield THE_OPENING
        for entered in self.listed.lists:
            if entered.given.speed != MEMBERS and is_changed(entered):
                yield entered.given.month

    def _touched(self, changes: list[tuple[str, Row, Binding]], published: list[Version]) -> set[int]:
        """The IDs of the versions that a changed decision is bound to, or that have a player whom one names."""
        numbers = {number for _, _, binding in changes for number in binding.events}
        rows = [
            row
            for sheet, row, _ in changes
            if sheet == "Identities" or (sheet == "Players" and any(row.get(key) is not None for key in _OF_SEATS))
        ]
        names, ids = ([row[key] or "" for row in rows] for key in ("name", "known_id"))
        naming = versions_naming(self.published.ledger, names, ids) if rows else set()
        return {version.id for version in published if version.info.number in numbers or version.id in naming}

    def _changes_of_placing(self) -> Iterator[Binding]:
        """The bindings of the rows whose dates or speed are not as they were published."""
        stored, now = self.decisions.stored, {key: row for key, sheet, row in self.decisions.rows if sheet == "Events"}
        for key in now.keys() | {key for key, decision in stored.items() if decision.sheet == "Events"}:
            was = stored[key].published if key in stored else None
            before, after = effect_of("Events", was), effect_of("Events", now.get(key))
            if any(before.get(cell) != after.get(cell) for cell in _PLACING):
                yield self.decisions.facts.binding("Events", now[key]) if key in now else stored[key].binding

    def _replaced(self, published: list[Version]) -> dict[int, dict[int, int]]:
        """By the ID of each version that a new one replaces on some lists: the lists that it keeps."""
        taken_over: dict[int, Collection[int]] = {}
        for event in self.incoming:
            if event.match:
                taken_over.update(event.match.replaces)
        return {
            version.id: {month: games for month, games in version.lists.items() if month not in taken_over[version.id]}
            for version in published
            if version.id in taken_over
        }

    def _has_new_confirmation(self) -> bool:
        """Whether a yes that the lists rest on has become a no, or the other way round."""
        then = Facts(self.decisions.facts.path, {CONFIRMATIONS: self.published.ledger.about("confirmations", [])})
        subjects = [row["subject"] for row in then.rows(CONFIRMATIONS)]
        return any(self.decisions.facts.confirmed(subject) != then.confirmed(subject) for subject in subjects)

    def _months_of(self, event: IncomingEvent) -> Iterator[float]:
        """The months of the games that the event replaces; and one that none of its own games is earlier than."""
        match, days = event.match, event.games.day
        if match:
            for months in match.replaces.values():
                yield from months
        if not days.any():
            first_day = None
        elif match and match.first_day:
            first_day = date.fromordinal(match.first_day)
        else:
            first_day = date.fromordinal(int(days[days > 0].min()))
        yield self._earliest_list(event.info, first_day)

    def _earliest_list(self, info: EventInfo, first_day: date | None) -> float:
        """The first list that the event can be on. `first_day` is that of its first new game, if that is dated."""
        if (month := folder_month(info, self.settings)) is not None:
            return month
        answer = event_answer(info, self.decisions.facts)
        dated = with_dates(info, None, answer)
        if dated.start is None:
            return NEVER  # it goes on the newest list
        if answer.days:
            return month_of(min(answer.days)) + 1
        if first_day and (dated.by_game_date or dated.days > LONGEST_EVENT_DAYS):  # B.02 4.1
            return month_of(first_day) + 1
        return month_of(dated.end or dated.start) + 1

    def _first_month_of(self, sheet: str, row: Row, binding: Binding) -> float:
        """The first list that a decision on people bears on; NEVER for any other decision."""
        register = self.listed.register
        if sheet == "Adjustments":
            return month_of(row["month"]) if row["month"] else NEVER
        if sheet == MERGED:
            people = binding.people or (*register.find(row["id"] or ""), *register.find(row["same_as"] or ""))
            return THE_OPENING if sum(map(self._is_published, people)) > 1 else NEVER
        if sheet != "Players" or not any(map(self._is_published, binding.people or _people_on(row, register))):
            return NEVER
        if row["born"] is not None or (row["k"] and not row["date"]):
            return THE_OPENING
        return self._in_force(row) if row["k"] else NEVER

    def _in_force(self, row: Row) -> float:
        """The earliest list of any speed that is in force on the row's day."""
        day = month_of(row["date"])
        speeds = {
            speed for speed, _ in self.published.latest if row["speed"] in (None, speed) or row["speed"] not in SPEEDS
        }
        in_force = (
            max((month for month in self.published.months(speed) if month <= day), default=THE_OPENING)
            for speed in speeds
        )
        return min(in_force, default=NEVER)

    def _is_published(self, person: int) -> bool:
        return person < len(self.listed.stored.table)


def _people_on(row: Row, register: Register) -> list[int]:
    """All whom a row of the sheet Players may be about."""
    holders = (register.holder(row[key] or "") for key in ("known_id", "id"))
    return [*register.named(row["name"] or ""), *(person for person in holders if person is not None)]


def held_events(facts: Facts) -> set[int]:
    """The numbers of the events that the officer holds back whole."""
    held: set[int] = set()
    for row in facts.rows("Events"):
        if row["decision"] == HOLD and scope_of(row, facts) == WHOLE_EVENT:
            held |= facts.binding("Events", row).events
    return held


def recorded_events(published: Published, window: Window, every: Sequence[Version]) -> list[IncomingEvent]:
    """The window's versions, as if they came from their files."""
    earlier_lists: dict[int, list[int]] = {}
    published_on = {}
    for version in every:
        earlier_lists.setdefault(version.info.number, []).extend(version.lists)
        published_on[version.id] = tuple(sorted(set(earlier_lists[version.info.number])))
    events = []
    for version, sent in zip(window.versions, load_versions(published.ledger, window.versions), strict=True):
        info = sent.infos[0].but(published_on=published_on[version.id], is_new_part=False)
        if info.number in window.moved:
            months = sent.games["known_month"]
            sent.games["known_month"] = np.where(months == ON_NO_LIST, ON_NO_LIST, np.nan)
        events.append(IncomingEvent(info, sent, 0, None))
    return events
