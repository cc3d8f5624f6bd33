"""Binds the officer's decisions on events to those events' numbers, so that they follow them from then on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from batch.facts.confirmations import TO_CONFIRM
from batch.facts.event_answers import (
    WHOLE_EVENT,
    event_answer,
    held_file,
    holds_file,
    is_free,
    rows_naming,
    scope_of,
    version_cell,
)
from batch.facts.event_corrections import SHEET as CORRECTIONS
from batch.facts.file_cells import names_a_file
from batch.facts.keys import effect_of
from batch.facts.rulings import LEFT_OUT, names_event, nearly_names_event
from batch.facts.workbook_layout import HOLD, SEPARATE, USE_THIS, Facts, Row
from batch.inbox.incoming import IncomingEvent
from batch.model.bindings import Binding, RowKey
from batch.model.event import EventInfo
from batch.model.problems import Problem
from batch.prepare.date_and_speed import with_dates

UNDECIDED = Binding(frozenset({-1}))  # of a ruling that fits several events: it applies to none, and is not stored


@dataclass
class Binder:
    """Finds the events that the rows of the facts workbook are about. Rows that fit none go to `problems`."""

    facts: Facts
    incoming: Sequence[IncomingEvent]  # with their numbers
    published: Sequence[EventInfo] = ()  # the ledger's, with or without a file
    has_all_events: bool = False  # an archive has, so a ruling that fits none of them is a mistake
    is_lenient: bool = False  # lists were published with these rulings before there was a ledger
    problems: list[Problem] = field(default_factory=list)

    def bind(self) -> Facts:
        """The facts, with a binding for each row that fits an event."""
        self.facts = self._with(dict(self._event_rows()))
        rulings = []
        for sheet in (CORRECTIONS, LEFT_OUT):
            for row in self.facts.rows(sheet):
                if (row["event"] or row["player"] or row["round"]) and (sheet, row["row"]) not in self.facts.bindings:
                    rulings.append((sheet, row))
        if not rulings:
            return self.facts
        infos = [*(self._as_answered(event.info) for event in self.incoming), *self.published]
        bindings = {(sheet, row["row"]): self._ruling(sheet, row, infos) for sheet, row in rulings}
        return self._with({key: binding for key, binding in bindings.items() if binding is not None})

    def _with(self, bindings: dict[RowKey, Binding]) -> Facts:
        return replace(self.facts, bindings={**self.facts.bindings, **bindings})

    def _event_rows(self) -> Iterator[tuple[RowKey, Binding]]:
        """The binding of each row of the sheet Events that has one."""
        facts = self.facts
        in_files: dict[int, list[IncomingEvent]] = {}
        in_ledger: dict[int, list[EventInfo]] = {}
        if not facts.rows("Events"):
            return
        for event in self.incoming:
            for row in (*rows_naming(event.info, facts), *filter(None, [event.held_by])):
                in_files.setdefault(row["row"], []).append(event)
        for info in self.published:
            for row in rows_naming(info, facts):
                in_ledger.setdefault(row["row"], []).append(info)
        for row in facts.rows("Events"):
            files = in_files.get(row["row"], [])
            # A file's name may have served an earlier event too.
            earlier = [] if files and row["file"] else in_ledger.get(row["row"], [])
            if (binding := self._event_row(row, files, earlier)) is not None:
                yield ("Events", row["row"]), binding
            elif self.has_all_events and effect_of("Events", row) and not (row["file"] or row["decision"] == HOLD):
                self._warn_of_near_miss("Events", row | {"date": None}, self._infos())

    def _event_row(self, row: Row, files: list[IncomingEvent], earlier: list[EventInfo]) -> Binding | None:
        """The binding of one such row, which names those events in `files` and those `earlier` ones in the ledger."""
        facts, bound = self.facts, self.facts.binding("Events", row)
        is_bound, numbers = ("Events", row["row"]) in facts.bindings, bound.events
        if holds_file(row):
            if binding := self._hold_on_file(row, files):
                return binding
        elif is_free(row, facts):
            numbers |= {info.number for info in (*(event.info for event in files), *earlier)}
        is_new_hold = row["decision"] == HOLD and self.has_all_events and not (is_bound or self.is_lenient)
        if is_new_hold and len(numbers) != 1 and not row["version"]:
            return self._misfit("Events", row, len(numbers))
        if not (numbers or is_bound or (row["decision"] == HOLD and self.is_lenient)):
            return None
        bound_files = [event for event in files if event.info.number in numbers]
        return Binding(
            numbers, scope=self._scope(row, bound_files, [info for info in earlier if info.number in numbers])
        )

    def _hold_on_file(self, row: Row, files: list[IncomingEvent]) -> Binding | None:
        """The binding of a row that holds a file back. A published event of several files is held only as a whole."""
        facts, is_bound = self.facts, ("Events", row["row"]) in self.facts.bindings
        held = [event for event in files if event.held_by and not event.rivals and not _is_in_question(event)]
        numbers = facts.binding("Events", row).events | {event.info.number for event in held}
        for info in (info for info in self.published if len(info.files) > 1 and not is_bound):
            is_held = [held_file(Path(file), facts) is row for file in info.files]
            if all(is_held):
                numbers |= {info.number}
            elif any(is_held):
                self.problems.append(facts.problem("Events", row["row"], "bad-facts.part-held", event=info.name))
                return UNDECIDED
        if is_bound or files or numbers or self.is_lenient or names_a_file(row["file"], facts):
            return Binding(numbers, scope=f"{HOLD}: {WHOLE_EVENT}")
        return None

    def _scope(self, row: Row, files: list[IncomingEvent], earlier: list[EventInfo]) -> str:
        """What a decision on copies is about: the whole event, or one version as against those that are there now."""
        decision = row["decision"]
        if decision not in (HOLD, USE_THIS, SEPARATE):
            return ""
        if scope := scope_of(row, self.facts):
            return f"{decision}: {scope}"
        if decision == HOLD and not any(event.rivals for event in files):
            return f"{HOLD}: {WHOLE_EVENT}"
        digest = next((info.digest for info in (*(event.info for event in files), *earlier)), "none")
        rivals = {rival for event in files for rival in event.rivals}
        rivals |= {event.info.digest for event in self.incoming if digest in event.rivals}
        return f"{decision}: {version_cell(digest, rivals)}"

    def _as_answered(self, info: EventInfo) -> EventInfo:
        """The info with the name and the start that the officer has given it."""
        answer = event_answer(info, self.facts)
        return with_dates(info, None, answer).but(name=answer.name or info.name, aliases=info.names)

    def _ruling(self, sheet: str, row: Row, infos: list[EventInfo]) -> Binding | None:
        """The binding of a correction, or of a ruling that leaves games out. It must fit exactly one event."""
        numbers = frozenset(info.number for info in infos if names_event(row, info))
        if len(numbers) == 1 or self.is_lenient:
            return Binding(numbers)
        if numbers or self.has_all_events:
            for event in self.incoming:
                if event.info.number in numbers and not self.has_all_events:
                    event.problems.append(self._several(sheet, row, len(numbers)))
            return self._misfit(sheet, row, len(numbers))
        # One workbook may serve many runs, so only a near miss is worth a word.
        self._warn_of_near_miss(sheet, row, infos)
        return None

    def _warn_of_near_miss(self, sheet: str, row: Row, infos: list[EventInfo]) -> None:
        """Warns if a row that fits no event has nearly the name of one."""
        if near := next((info for info in infos if nearly_names_event(row, info)), None):
            about = {"event": near.name, "named": row["event"] or ""}
            self.problems.append(self.facts.problem(sheet, row["row"], "facts-unused.event", **about))

    def _infos(self) -> list[EventInfo]:
        return [*(event.info for event in self.incoming), *self.published]

    def _misfit(self, sheet: str, row: Row, count: int) -> Binding | None:
        """Reports a row that fits `count` events, and not one. Returns UNDECIDED if it fits several."""
        if count:
            self.problems.append(self._several(sheet, row, count))
            return UNDECIDED
        if self.has_all_events:
            named = row["event"] or row.get("file") or ""
            self.problems.append(
                self.facts.fault(sheet, row["row"], self._at_fault(row), "bad-facts.no-event", named=named)
            )
        return None

    def _several(self, sheet: str, row: Row, count: int) -> Problem:
        named = row["event"] or ""
        return self.facts.fault(sheet, row["row"], "event", "bad-facts.several-events", named=named, count=count)

    def _at_fault(self, row: Row) -> str:
        """The key of the field because of which the row fits no event: its day, if the name is an event's."""
        if row.get("date") and any(names_event(row | {"date": None}, info) for info in self._infos()):
            return "date"
        return "event"


def _is_in_question(event: IncomingEvent) -> bool:
    return any(problem.code == TO_CONFIRM for problem in event.problems)
