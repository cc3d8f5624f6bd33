"""Errors and questions for the officer's decisions that do not fit the archive, since each was meant to count.

What a published list rests on is never questioned: an earlier release may have accepted it.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from batch.archive.decision_changes import Decisions
from batch.archive.published import Published
from batch.archive.settings import Settings
from batch.facts.confirmations import subject_of
from batch.facts.decisions import ADJUSTMENTS, MERGED, Adjustment, impossible_adjustments
from batch.facts.event_answers import rows_about
from batch.facts.event_corrections import SHEET as CORRECTIONS
from batch.facts.keys import CORRECTED_FIELDS
from batch.facts.player_answers import list_name
from batch.facts.privacy import hidden_nobodies
from batch.facts.rulings import LEFT_OUT, why_no_game
from batch.facts.slips import KnownLists, new_slips
from batch.facts.workbook_layout import Facts, Row
from batch.inbox.incoming import IncomingEvent
from batch.model.bindings import RowKey
from batch.model.event import SPEEDS
from batch.model.events import Events
from batch.model.file_roles import Role
from batch.model.messages import Message
from batch.model.months import month_name, month_of
from batch.model.problems import ERROR, Problem
from batch.model.schemas import NOBODY
from batch.people.register import Join
from batch.period.identify import People
from batch.period.replay import Replay
from batch.readers.values import HIGHEST_RATING, LOWEST_RATING

_USUAL_ADJUSTMENT = 400  # the most that FIDE's own lift of 2024 gave anybody
_LONGEST_SEASON_DAYS = 350
_USUAL_K = range(5, 101)
# By the code of an event's error, the fields of the sheet Events that can bring it about.
_CAUSES = {
    "before-opening": ("end", "days", "start"),
    "no-such-list.event": ("speed", "time_control"),
    "bad-facts.system": ("rules",),
}


def known_lists(settings: Settings) -> KnownLists:
    """What the checks of single rows need of the settings."""
    speeds, rules = SPEEDS if settings.adds_lists else settings.speeds, settings.list_rules()
    names = {*speeds, list_name(SPEEDS[0], rules.edition(SPEEDS[0], None, None))}
    return KnownLists({speed: settings.lists[speed].month for speed in settings.speeds}, names)


@dataclass
class Misfits:
    """Collects the problems stage by stage, so that they are known even if a later stage stops the run."""

    facts: Facts
    changed: Mapping[RowKey, Row]  # the rows that are not as they were published, each as it was then
    problems: list[Problem] = field(default_factory=list)

    @classmethod
    def of(cls, decisions: Decisions) -> "Misfits":
        changed = {}
        for key, sheet, row in decisions.rows:
            if decisions.is_changed(key, sheet, row):
                stored = decisions.stored.get(key)
                changed[sheet, row["row"]] = (stored.published if stored else None) or {}
        return cls(decisions.facts, changed)

    def is_new(self, sheet: str, row: Row, key: str) -> bool:
        """Whether the field has a value, and was not published with it."""
        published = self.changed.get((sheet, row["row"]), row)
        return row[key] is not None and row[key] != published.get(key)

    def check_rows(self, settings: Settings) -> None:
        """Checks each row by itself."""
        lists = known_lists(settings)
        for sheet, rows in self.facts.sheets.items():
            for row in (row for row in rows if (sheet, row["row"]) in self.changed):
                self.problems += new_slips(self.facts, sheet, row, [self.changed[sheet, row["row"]]], lists)
        for row in self.facts.rows("Players"):
            if self.is_new("Players", row, "k") and row["k"] not in _USUAL_K:
                self._ask(
                    "Players", row["row"], "k", Message("to-confirm.k", who=row["name"] or row["known_id"], k=row["k"])
                )

    def check_default_ks(self, published: Published) -> None:
        """Asks about an unusual default K, unless a list is published with it."""
        in_use = {issue.rules.default_k for issue in published.not_withdrawn}
        for row in self.facts.rows("Defaults"):
            if row["k"] and row["k"] not in _USUAL_K and row["k"] not in in_use:
                self._ask("Defaults", row["row"], "k", Message("to-confirm.default-k", k=row["k"]))

    def check_events(self, events: Events, incoming: Sequence[IncomingEvent]) -> None:
        """Checks the rows on events, once those are prepared and placed."""
        workbook = str(self.facts.path)
        problems = (fault for event in incoming if event.role == Role.ERROR for fault in event.problems)
        self.problems += [fault for fault in problems if fault.file == workbook and fault.severity == ERROR]
        self.problems += self._rulings_without_a_game(events, incoming)
        for (sheet, number), entries in ((ruling.row, ruling.entries) for ruling in events.applied):
            if (sheet, number) in self.changed and len(entries) == 2 and entries[0] == entries[1] != NOBODY:
                self.problems.append(self.facts.fault(sheet, number, "opponent", "bad-facts.same-player"))
        if any(sheet == "Events" for sheet, _ in self.changed):
            for event, played in enumerate(events.last_rounds()):
                for row in rows_about(events.infos[event], self.facts):
                    self.problems += self._misfits_of_event(row, events.problems[event], played)

    def check_people(self, events: Events, people: People, speeds: Sequence[str]) -> None:
        """Checks the rows on people, once it is known who is who."""
        register = people.register
        self.problems += impossible_adjustments(self.facts, speeds, register)
        self.problems += hidden_nobodies(self.facts, register)
        for join in register.joins:
            if (MERGED, join.row) in self.changed:
                self.problems += self._misfits_of_join(join, events, people)

    def check_dates(self, events: Events) -> None:
        """Asks about a typed date that puts its event long after all others, or makes it last a year."""
        for info, problems in zip(events.infos, events.problems, strict=True):
            is_late = any(problem.code == "long-gap" for problem in problems)
            if not is_late and info.days < _LONGEST_SEASON_DAYS:
                continue
            for row in rows_about(info, self.facts):
                if keys := [key for key in ("end", "start") if self.is_new("Events", row, key)]:
                    question = Message("to-confirm.dates", event=info.name, start=info.start, end=info.end)
                    self._ask("Events", row["row"], keys[0], question)

    def check_adjustments(self, replays: Mapping[str, Replay]) -> None:
        """Checks each adjustment against the rating that it changes."""
        for replay in replays.values():
            opening = replay.calendar.opening
            for adjustment in replay.plan.adjustments:
                published = self.changed.get((ADJUSTMENTS, adjustment.row))
                if published is None:
                    continue
                if month_of(adjustment.month) < opening and not published:
                    self.problems.append(adjustment.fault("month", "bad-facts.too-early", opening=month_name(opening)))
                elif (adjustment.change, adjustment.rating) != (published.get("change"), published.get("rating")):
                    self._check_size(adjustment, replay)

    def _check_size(self, adjustment: Adjustment, replay: Replay) -> None:
        record, person = replay.months[replay.month_of(adjustment)], replay.people.register.root(adjustment.person)
        before = float(record.previous[person])
        if record.month == replay.calendar.opening:
            before = float(replay.opening_players["rating"].get(person, np.nan))
        edition = replay.edition_of_list(record.month)
        if adjustment.rating and edition.follows_fide and adjustment.rating < edition.floor:
            self.problems.append(adjustment.fault("rating", "bad-facts.below-floor", rating=adjustment.rating))
            return
        if np.isnan(before) or adjustment.rating == 0:
            return
        key, after = "rating", adjustment.rating or 0.0
        if adjustment.change is not None:
            key, after = "change", before + adjustment.change
        if not LOWEST_RATING <= after <= HIGHEST_RATING:
            self.problems.append(adjustment.fault(key, "bad-facts.no-such-rating", before=before, after=after))
        elif abs(after - before) > _USUAL_ADJUSTMENT:
            # The question stays the same when a late event moves the rating.
            figure = {key: after if adjustment.change is None else adjustment.change}
            code = "to-confirm.new-rating" if key == "rating" else "to-confirm.change"
            about = {"who": adjustment.player, "month": month_name(record.month)}
            self._ask(ADJUSTMENTS, adjustment.row, key, Message(code, **about, **figure))

    def _ask(self, sheet: str, number: int, key: str, question: Message) -> None:
        """Asks whether an unusual value is meant. With no, it is an error until it is corrected."""
        fault = partial(self.facts.fault, sheet, number, key)
        subject = subject_of(question.code, *map(str, question.params.values()))
        is_meant = self.facts.confirmed(subject)
        if is_meant is None:
            self.problems.append(fault(question.code, subject=subject, **question.params))
        elif not is_meant:
            self.problems.append(fault("bad-facts.not-meant", question=question))

    def _misfits_of_event(self, row: Row, problems: list[Problem], played: int) -> Iterator[Problem]:
        """The errors of a row of the sheet Events, given its event's problems and last round."""
        fault = partial(self.facts.fault, "Events", row["row"])
        for message in (problem.message for problem in problems):
            keys = [key for key in _CAUSES.get(message.code, ()) if self.is_new("Events", row, key)]
            if keys:
                yield fault(keys[0], message.code, **message.params)
        if self.is_new("Events", row, "rounds") and 0 < row["rounds"] < played:
            yield fault("rounds", "bad-facts.fewer-rounds", played=int(played))

    def _misfits_of_join(self, join: Join, events: Events, people: People) -> Iterator[Problem]:
        fault, register = partial(self.facts.fault, MERGED, join.row), people.register
        if not join.people:
            for key, who in (("id", join.given_up), ("same_as", join.stays)):
                if (count := len(register.find(who))) != 1:
                    yield fault(key, "bad-facts.several" if count else "bad-facts.nobody", who=who, count=count)
            return
        if join in register.needless_joins:
            yield fault("same_as", "bad-facts.same-player" if len(set(join.people)) == 1 else "bad-facts.circle")
            return
        root = register.root(join.people[0])
        games = events.games[events.games["person"] == root]
        met = games[(games["other"] == root) & (games["player"] != games["opponent"])]
        in_rounds = events.games[events.games["event"].isin(games["event"]) & (events.games["round"] > 0)]
        # In a ladder, a round may be a week in which anybody plays several others.
        opponents = in_rounds.groupby(["event", "round", "player"])["opponent"].transform("nunique")
        in_rounds = in_rounds[opponents.groupby(in_rounds["event"]).transform("max") == 1]
        seats = in_rounds[in_rounds["person"] == root].groupby(["event", "round", "day"])["player"].nunique()
        if len(met):
            yield fault("same_as", "bad-facts.met", event=events.infos[met["event"].iloc[0]].name)
        elif (seats > 1).any():
            event, round, _ = seats.index[seats > 1][0]
            yield fault("same_as", "bad-facts.same-round", event=events.infos[event].name, round=int(round))

    def _rulings_without_a_game(self, events: Events, incoming: Sequence[IncomingEvent]) -> Iterator[Problem]:
        """An error for each ruling on a published event that fits none of its parts. `prepare` checks the others."""
        facts, applied = self.facts, {ruling.row for ruling in events.applied}
        applied |= {(fault.within[0], fault.within[2]) for fault in self.problems}  # those have their error
        rated = {info.number: event for event, info in enumerate(events.infos) if incoming[event].role != Role.ERROR}
        parts = Counter(event.info.number for event in incoming)
        replacing = {event.info.number for event in incoming if event.match and event.match.replaces}
        for sheet in (CORRECTIONS, LEFT_OUT):
            for row in facts.rows(sheet):
                if (sheet, row["row"]) in applied or not _decides(sheet, row):
                    continue
                for number in facts.binding(sheet, row).events & rated.keys():
                    info = events.infos[rated[number]]
                    is_replaced_whole = number in replacing and parts[number] == 1 and not info.by_game_date
                    if info.published_on and ((sheet, row["row"]) in self.changed or is_replaced_whole):
                        yield why_no_game(events, rated[number], facts, sheet, row)


def _decides(sheet: str, row: Row) -> bool:
    return sheet == LEFT_OUT or any(row[key] is not None for key in CORRECTED_FIELDS)
