"""Events that stand in more than one file. One of them is rated."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from batch.facts.event_answers import choices_on
from batch.facts.file_cells import file_as_kept
from batch.facts.workbook_layout import SEPARATE, USE_THIS, Facts
from batch.inbox.file_comparison import (
    TELLING_GAMES,
    are_near,
    are_one_event,
    compare,
    game_differences,
    heading_of,
    is_earlier_state,
    may_be_one_event,
    may_be_two_events,
    stated_differences,
    the_first_few,
)
from batch.inbox.fingerprint import Overlap
from batch.inbox.incoming import IncomingEvent, Relation
from batch.model.event import EventInfo
from batch.model.file_roles import Role
from batch.model.messages import Message, Text
from batch.model.problems import NOTE, WARNING, Problem
from batch.prepare.context import RunContext

Pair = tuple[IncomingEvent, IncomingEvent]
_MOST_GAMES = 0.7  # a share of games that is worth a comparison even where the same few players always meet


def sort_copies(events: Sequence[IncomingEvent], context: RunContext) -> None:
    """Sets aside all but one of each event's copies. If the officer holds one back, so are those that add nothing."""
    copies = _copies(events, context)
    for held in [event for event in copies if event.held_by]:
        _spread_hold(held, copies[held], context)
    in_order = sorted(
        (event for event in events if event in copies and event.role == Role.EVENT),
        key=lambda event: _merit(event, copies[event], context),
        reverse=True,
    )
    for kept in in_order:
        if kept.role != Role.EVENT:
            continue
        for copy in copies[kept]:
            if copy.role == Role.EVENT:
                _set_aside(copy, kept, _is_turned_down(copy, copies[copy], context.facts), context)


def _copies(events: Sequence[IncomingEvent], context: RunContext) -> dict[IncomingEvent, list[IncomingEvent]]:
    """For each event that stands in other files too, its copies there."""
    copies: dict[IncomingEvent, list[IncomingEvent]] = {}
    comparable = [
        event
        for event in events
        if (event.role == Role.EVENT or event.held_by) and event.fingerprint and not event.is_published
    ]
    versions = list(_versions_of_one(comparable))
    for one, other in dict.fromkeys([*versions, *_candidates(comparable), *_namesakes(comparable)]):
        if one.match and other.match and one.info.number != other.info.number:
            continue
        both = compare(one, other)
        is_one = (one, other) in versions or are_one_event(one, other, both)
        if not (is_one or (context.archive and may_be_one_event(one, other, both))):
            _warn_of_likeness(one, other, both)
        elif are_separate(one.info, other.info, context.facts):
            one.rivals.add(other.info.digest)
            other.rivals.add(one.info.digest)
        else:
            copies.setdefault(one, []).append(other)
            copies.setdefault(other, []).append(one)
    return copies


def is_decided(decision: str, info: EventInfo, rival: str, facts: Facts) -> bool:
    """Whether the officer has so decided for that version, as against the rival."""
    return any(choice.decision == decision and choice.covers(rival) for choice in choices_on(info, facts))


def are_separate(one: EventInfo, other: EventInfo, facts: Facts) -> bool:
    """Whether the officer has said that the two are different events."""
    return is_decided(SEPARATE, one, other.digest, facts) or is_decided(SEPARATE, other, one.digest, facts)


def _versions_of_one(events: Sequence[IncomingEvent]) -> Iterator[Pair]:
    """The pairs that would each take the place of the same event of the ledger."""
    by_number: dict[int, list[IncomingEvent]] = {}
    for event in events:
        if event.match and event.match.relation != Relation.LATER:
            by_number.setdefault(event.info.number, []).append(event)
    return ((later, earlier) for versions in by_number.values() for earlier, later in combinations(versions, 2))


def _candidates(events: Sequence[IncomingEvent]) -> Iterator[Pair]:
    """A later and an earlier event of different tables, which share half the games of the smaller."""
    if len({event.info.source for event in events}) < 2:
        return
    for later, earlier, share in _shares_of_games(events):
        one, other = events[later], events[earlier]
        is_likely = share > _MOST_GAMES or are_near(one.info, other.info) or not one.games.is_dense
        if is_likely and one.info.source != other.info.source:
            yield one, other


def _shares_of_games(events: Sequence[IncomingEvent]) -> Iterator[tuple[int, int, float]]:
    """Two positions, and the share of the smaller event's games that both have, where that is at least half.

    It joins the games with themselves one event at a time: all at once, a club's weekly games would fill the memory.
    That is done in numpy, since a `merge` for each of a thousand events would take seconds.
    """
    sizes = np.array([len(event.games.marks) for event in events])
    marks = np.concatenate([event.games.marks for event in events])
    games = pd.DataFrame({"mark": marks, "event": np.repeat(np.arange(len(events)), sizes)})
    games = games[games["mark"].duplicated(keep=False)]
    by_mark = games.sort_values("mark", kind="stable")
    marks, sorted_marks, sorted_events = (
        cells.to_numpy() for cells in (games["mark"], by_mark["mark"], by_mark["event"])
    )
    for later, rows in sorted(games.groupby("event").indices.items()):
        starts = sorted_marks.searchsorted(marks[rows])
        lengths = sorted_marks.searchsorted(marks[rows], "right") - starts
        # The rows from each start on, as many as its length: every other place where one of these games stands.
        alike = np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
        holders = sorted_events[alike]
        others, shared = np.unique(holders[holders < later], return_counts=True)
        shares = shared / np.minimum(sizes[others], sizes[later])
        for earlier, share in zip(others[shares >= 0.5].tolist(), shares[shares >= 0.5].tolist(), strict=True):
            yield later, earlier, share


def _namesakes(events: Sequence[IncomingEvent]) -> Iterator[Pair]:
    """The pairs that have one title, day and size, whatever their results."""
    alike: dict[object, list[IncomingEvent]] = {}
    for event in filter(heading_of, events):
        earlier = alike.setdefault(heading_of(event), [])
        yield from ((event, other) for other in earlier if other.info.source != event.info.source)
        earlier.append(event)


def _warn_of_likeness(one: IncomingEvent, other: IncomingEvent, both: Overlap) -> None:
    """Warns if two events that are not copies have strikingly many games in common."""
    params = {"event": one.info.name, "other": other.info.name, "file": Path(other.info.source.file).name}
    if one.held_by or other.held_by:
        return
    if both.has_same_games and both.shared >= TELLING_GAMES:
        one.problems.append(one.info.source.problem("repeated-event.games", **params))
    elif both.on_same_day >= TELLING_GAMES // 2 and one.info.start and one.info.speed == other.info.speed:
        one.problems.append(one.info.source.problem("repeated-event.some", games=both.on_same_day, **params))


def _spread_hold(held: IncomingEvent, copies: list[IncomingEvent], context: RunContext) -> None:
    """Holds back the copies of a held event. One that differs stays, since the hold may be a choice between the two."""
    assert held.held_by is not None
    for copy in copies:
        both = compare(copy, held)
        differs = any(game_differences(both, held.games, copy.games)) or bool(stated_differences(copy, held, both))
        is_a_choice = is_choice(held, context.facts)
        if not differs or (is_earlier_state(copy.games, both) and not is_a_choice and not held.faults(context)):
            if not copy.held_by:
                copy.hold(held.held_by)
            if held.copy_of is not copy:
                copy.copy_of = held
        elif not copy.held_by:
            held.rivals.add(copy.info.digest)
            held.copy_of = copy


def is_choice(held: IncomingEvent, facts: Facts) -> bool:
    """Whether its hold was weighed against other versions."""
    return any(choice.row is held.held_by and choice.rivals is not None for choice in choices_on(held.info, facts))


def _merit(event: IncomingEvent, copies: list[IncomingEvent], context: RunContext) -> tuple[object, ...]:
    """The officer's choice; else a sound copy, the fullest, and the one that says most of the event and its players."""
    info, games = event.info, event.games
    is_chosen = any(is_decided(USE_THIS, info, copy.info.digest, context.facts) for copy in copies)
    choice = (not _is_turned_down(event, copies, context.facts), is_chosen)
    facts = (not info.date_is_assumed, games.has_ratings, any(games.ids), bool(games.rounds), bool(info.speed))
    is_original = info.source.style != "pdf"
    return *choice, not event.faults(context), len(games.outcome), *facts, is_original, -len(info.source.file)


def _set_aside(copy: IncomingEvent, kept: IncomingEvent, is_turned_down: bool, context: RunContext) -> None:
    """Sets the copy aside for the one that is kept, with the reason. If they really differ, the officer is asked."""
    both, source, facts = compare(copy, kept), copy.info.source, context.facts
    params = {"file": shown_file(kept.info, copy.info, facts), "event": kept.info.name}
    sizes = {"own": len(copy.games.marks), "theirs": len(kept.games.marks)}
    stated = stated_differences(copy, kept, both) if context.archive else []
    differences = [*stated, *game_differences(both, kept.games, copy.games)]
    is_corrected = bool(copy.faults(context)) and not kept.faults(context)
    is_fuller_but_faulty = is_corrected and sizes["own"] > sizes["theirs"] and context.archive is not None
    if not kept.info.own_lists:
        kept.info = replace(kept.info, own_lists=copy.info.own_lists)
    copy.copy_of = kept
    if is_turned_down:
        role, why = Role.REPLACED, source.problem("repeated-event.chosen", severity=NOTE, **params)
        kept.rivals.add(copy.info.digest)
    elif is_corrected and not is_fuller_but_faulty and not stated:
        role, why = Role.REPLACED, source.problem("repeated-event.mended", **params)
    elif not differences:
        role, why = Role.COPY, source.problem("repeated-event.once", **params)
        if not context.archive and may_be_two_events(copy, kept):
            days = {"own": str(copy.info.start), "theirs": str(kept.info.start)}
            why = source.problem("event-twice.dates", severity=WARNING, **params, **days)
    elif is_earlier_state(copy.games, both) and not stated:
        role, why = Role.REPLACED, source.problem("repeated-event.shorter", severity=NOTE, **params, **sizes)
    else:
        role, why = Role.HELD, _ask_which(copy, kept, both, the_first_few(differences), context)
    if why.code == "event-twice" and not context.archive:  # only an archive has anything to stop
        why = source.problem("repeated-event.differs", how=why.message)
    copy.set_aside(role, why.message, kept.info.name)
    copy.problems = [why]


def _is_turned_down(event: IncomingEvent, copies: list[IncomingEvent], facts: Facts) -> bool:
    """Whether the officer has chosen another copy over it, even one that has since given way to a third."""
    return any(
        is_decided(USE_THIS, copy.info, event.info.digest, facts)
        and not is_decided(USE_THIS, event.info, copy.info.digest, facts)
        for copy in copies
        if not copy.held_by
    )


def _ask_which(
    copy: IncomingEvent, kept: IncomingEvent, both: Overlap, differences: list[Text], context: RunContext
) -> Problem:
    """Asks which of two differing copies is right. An archive goes on with neither, if nothing speaks for one."""
    copy_games, kept_games = len(copy.games.outcome), len(kept.games.outcome)
    is_open = context.archive and copy_games == kept_games and (both.changed or both.only_own)
    if is_open:
        code = "event-twice"
        kept.set_aside(Role.HELD, Message("post.undecided", file=shown_file(copy.info, kept.info, context.facts)))
    elif copy_games > kept_games and copy.faults(context):
        code = "event-twice.faulty"
    else:
        code = "event-twice.fuller" if kept_games > copy_games else "event-twice.first"
    question = copy.info.source.problem(
        code,
        severity="" if is_open else WARNING,
        differences=differences,
        file=shown_file(kept.info, copy.info, context.facts),
        event=kept.info.name,
        own=len(copy.games.marks),
        theirs=len(kept.games.marks),
    )
    copy.question = question.message
    copy.rivals.add(kept.info.digest)
    kept.rivals.add(copy.info.digest)
    return question


def shown_file(info: EventInfo, beside: EventInfo, facts: Facts) -> str:
    """A file's name; with its folder, if the other file has that name too."""
    path = Path(info.source.file)
    if info.source.file == beside.source.file:
        return f"{path.name}, {info.source.sheet}" if info.source.sheet else path.name
    return file_as_kept(str(path), facts) if path.name == Path(beside.source.file).name else path.name
