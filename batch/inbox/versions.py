"""What becomes of a file that is held back, or that holds a published event."""

from collections.abc import Sequence
from pathlib import Path

from batch.facts.confirmations import subject_of
from batch.facts.event_answers import choices_on, held_file, holds_on_event, is_passed_over, name_of_file
from batch.facts.file_cells import plain_path
from batch.facts.workbook_layout import HOLD, USE_THIS, Facts, Row
from batch.inbox.copies import is_choice, is_decided, shown_file
from batch.inbox.incoming import IncomingEvent, Match, Relation
from batch.inbox.known import KnownEvents
from batch.ledger.stored_events import replaced_files
from batch.model.file_roles import Role
from batch.model.problems import ERROR, NOTE, WARNING, Problem
from batch.prepare.context import RunContext


def hold_back(events: Sequence[IncomingEvent], facts: Facts) -> None:
    """Holds back the events that the facts workbook says to, by their names, their versions or their files."""
    if not facts.rows("Events"):
        return
    for event in events:
        if event.role == Role.EVENT and (row := _hold_on(event, facts)):
            event.hold(row)
        elif event.role == Role.EVENT and (row := held_file(Path(event.info.source.file), facts)):
            _hold_with_its_file(event, row, facts)


def _hold_with_its_file(event: IncomingEvent, row: Row, facts: Facts) -> None:
    """Holds back an event whose file is held. If it was saved over the one that was meant, the officer is asked."""
    info, bound = event.info, facts.binding("Events", row).events
    names_its_file = name_of_file(row) == Path(plain_path(info.source.file)).name
    is_another = bool(bound) and info.number not in bound and names_its_file
    subject = subject_of(row["file"], info.name, info.start)
    is_held = facts.confirmed(subject) if is_another else True
    if is_held is not False:
        event.hold(row)
    if is_held is None:
        event.problems.append(info.source.problem("to-confirm.held", subject=subject, event=info.name))


def _hold_on(event: IncomingEvent, facts: Facts) -> Row | None:
    """The row that holds back this event or this version of it, if any does."""
    on_version = [choice.row for choice in choices_on(event.info, facts) if choice.decision == HOLD]
    rows = [*holds_on_event(event.info, facts), *on_version]
    return rows[0] if rows else None


def settle_published(events: Sequence[IncomingEvent], known: KnownEvents, context: RunContext) -> None:
    """Sets aside the files that repeat a published event or differ from it, which only the officer can change."""
    replaced, shown = replaced_files(known.ledger), set[tuple[int, str]]()
    matched = [(event, event.match) for event in events if event.match and event.info.published_on]
    # The file that it was published from goes first.
    for event, match in sorted(matched, key=lambda pair: pair[0].info.source.file != pair[1].known.source.file):
        is_faulty = match.relation == Relation.LATER and bool(event.faults(context))
        if event.held_by:
            if is_faulty or match.relation in (Relation.DIFFERENT, Relation.EARLIER) or is_choice(event, context.facts):
                event.rivals.add(match.rival or match.known.digest)
        elif match.relation == Relation.SAME and (event.info.number, match.known.digest) not in shown:
            shown.add((event.info.number, match.known.digest))
        elif event.is_published:
            _set_aside_as_known(event, match, context.facts)
        elif is_faulty or match.relation == Relation.DIFFERENT:
            is_known = (event.info.digest, event.info.source.file) in replaced
            _settle_other_version(event, match, is_known, context)
    for event, match in matched:
        if event.question:  # an answer then also covers the other files that differ
            event.rivals |= {
                other.info.digest
                for other, its_match in matched
                if other is not event and its_match.known == match.known and its_match.relation == Relation.DIFFERENT
            }


def _set_aside_as_known(event: IncomingEvent, match: Match, facts: Facts) -> None:
    params = {"file": shown_file(match.known, event.info, facts), "event": match.known.name}
    if match.relation == Relation.SAME:
        _set_aside(event, Role.COPY, event.info.source.problem("repeated-event.once", **params))
    else:
        _set_aside(event, Role.REPLACED, event.info.source.problem("repeated-event.published", severity=NOTE, **params))


def _settle_other_version(event: IncomingEvent, match: Match, was_replaced: bool, context: RunContext) -> None:
    """Takes a file that differs from its published event, or sets it aside, as the officer has said; or asks."""
    info, facts = event.info, context.facts
    params = {"file": shown_file(match.known, info, facts), "event": match.known.name}
    event.rivals |= {match.rival, match.known.digest}
    if is_decided(USE_THIS, info, match.rival, facts):
        return
    is_back = match.rival != match.known.digest
    is_refused = not is_back and is_decided(USE_THIS, match.known, info.digest, facts)
    # A version that was published stays aside only as long as the decision against it stands.
    was_replaced = was_replaced and (not is_back or is_passed_over(info, facts))
    if is_refused or (was_replaced and info.source.file != match.known.source.file):
        _set_aside(event, Role.REPLACED, info.source.problem("repeated-event.chosen", severity=NOTE, **params))
        return
    faults = [fault.message for fault in event.faults(context) if fault.severity == ERROR][:1]
    differences = [*faults, *match.differences]
    _set_aside(
        event,
        Role.HELD,
        info.source.problem("event-twice.published", severity=WARNING, differences=differences, **params),
    )
    event.question = event.reason


def _set_aside(event: IncomingEvent, role: Role, why: Problem) -> None:
    assert event.match is not None
    event.set_aside(role, why.message, event.match.known.name)
    event.problems = [why]


def number_events(events: Sequence[IncomingEvent], first: int) -> None:
    """Events that the ledger lacks get the next numbers, the earliest first. Copies get their event's."""
    groups: dict[IncomingEvent, list[IncomingEvent]] = {}
    for event in events:
        head, seen = event, {event}
        while head.copy_of and head.copy_of not in seen:
            head = head.copy_of
            seen.add(head)
        groups.setdefault(head.whole or head, []).append(event)
    for head in sorted(groups, key=lambda leader: (leader.info.start is None, leader.info.start)):
        if (number := max(event.info.number for event in groups[head])) <= 0:
            number, first = first, first + 1
        for event in groups[head]:
            event.info = event.info.but(number=number)
