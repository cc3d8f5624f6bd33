"""Settles an event's dates, speed and other details: from an option, else the officer's answer, else the file."""

from dataclasses import replace
from datetime import date

import numpy as np

from batch.facts.event_answers import EventAnswer, default_speed, event_answer
from batch.facts.workbook_layout import AS_IT_STANDS, Facts
from batch.model.event import EventInfo, Origin
from batch.model.events import Events
from batch.prepare.context import Options, RunContext, folders_within
from batch.readers.tables.preamble import with_time_control
from batch.readers.values.time_control import speed_named_in

_NEAR_DAYS = 7
_DETAILS = ("place", "arbiter", "deputies", "organiser", "system", "program", "tie_breaks")


def settle_dates_and_speed(events: Events, context: RunContext) -> list[EventAnswer]:
    """Brings the options and the sheet Events into each event's info. Returns each event's answer from that sheet.

    A speed that nothing states is left to the edition.
    """
    answers = []
    for event, in_file in enumerate(events.infos):
        answer = event_answer(in_file, context.facts)
        info = with_dates(in_file, context.options.date, answer)
        if answer.days:
            _date_rounds(events, event, answer, context.facts)
        if _contradicts(in_file, info.start):
            origin = info.date_source.message
            events.report(event, "date-conflict", stated=in_file.start, start=info.start, origin=origin)
        if answer.time_control:
            info = with_time_control(info, answer.time_control)
        info = _with_speed(info, context, answer)
        events.infos[event] = _with_details(info, context.options, answer)
        answers.append(answer)
    return answers


def with_dates(info: EventInfo, option: date | None, answer: EventAnswer) -> EventInfo:
    """The info with the first and last day that the option --date or the officer gives, in place of the file's."""
    start = option or answer.start or min(answer.days, default=None)
    if start:
        info = _with_start(info, start, Origin.DATE_OPTION if option else Origin.FACTS)
    end = answer.end or max(answer.days, default=None)
    if end:
        info = _with_end(info, end)
    return info


def _with_start(info: EventInfo, start: date, source: Origin) -> EventInfo:
    """Sets the first day. The file's last day stays only if it can be trusted, and is not before the new start."""
    trusts_file = not info.date_is_assumed and not _contradicts(info, start)
    if not (trusts_file and info.end and start <= info.end):
        info = replace(info, end=start, end_is_stated=False)
    return replace(info, start=start, date_source=source, date_doubt="")


def _with_end(info: EventInfo, end: date) -> EventInfo:
    """Sets the last day. It is also taken for the first, if that is unknown or was guessed to be later."""
    if info.start is None or (info.date_is_assumed and info.start > end):
        info = replace(info, start=end, date_source=Origin.LAST_DAY)
    if info.start and end >= info.start:
        info = replace(info, end=end, end_is_stated=True)
    return info


def _contradicts(info: EventInfo, start: date | None) -> bool:
    """Whether the file's own dates are more than a week from that start."""
    if not (start and info.start) or info.date_is_assumed:
        return False
    days_early = (info.start - start).days
    days_late = (start - (info.end or info.start)).days
    return max(days_early, days_late) > _NEAR_DAYS


def _date_rounds(events: Events, event: int, answer: EventAnswer, facts: Facts) -> None:
    """Gives each game its day from the officer's Round dates. It is an error if those do not cover every game."""
    rounds = events.games_of(event)["round"]
    if len(answer.days) < rounds.max() or not rounds.all():
        fault = facts.fault("Events", answer.row, "days", "bad-facts.days", days=len(answer.days), rounds=rounds.max())
        events.problems[event].append(fault)
        return
    ordinals = np.array([day.toordinal() for day in answer.days], dtype=np.int32)
    events.games.loc[rounds.index, "day"] = ordinals[rounds - 1]


def _with_speed(info: EventInfo, context: RunContext, answer: EventAnswer) -> EventInfo:
    """The info with the speed from the best source that has one. They are tried from the best down."""
    if context.options.speed:
        return replace(info, speed=context.options.speed, speed_source=Origin.SPEED_OPTION)
    if answer.speed:
        return replace(info, speed=answer.speed, speed_source=Origin.FACTS)

    # A folder such as events/rapid/ outranks a guess and a word in the title, but not what the file states.
    is_stated = bool(info.speed) and not info.speed_is_assumed
    of_folder = _speed_of_folder(info, context)
    if of_folder and (not is_stated or info.speed_source == Origin.TITLE):
        return replace(info, speed=of_folder, speed_source=Origin.ARCHIVE)
    if is_stated:
        return info

    if not info.speed and (speed := default_speed(context.facts)):
        return replace(info, speed=speed, speed_source=Origin.FACTS)
    if not context.archive:
        return info
    speed = info.speed or context.archive.speeds[0]
    if context.archive.has_one_list:
        return replace(info, speed=speed, speed_source=Origin.ARCHIVE)
    return replace(info, speed=speed, speed_source=info.speed_source or Origin.ASSUMED)


def _speed_of_folder(info: EventInfo, context: RunContext) -> str:
    """The speed that one of an archive's folders around the file is named for; "" if none is."""
    if context.archive:
        for folder in folders_within(context.archive.events, info.source.file):
            if speed := speed_named_in(folder):
                return speed
    return ""


def _with_details(info: EventInfo, options: Options, answer: EventAnswer) -> EventInfo:
    """The info with everything else that the options and the officer say of the event."""
    details = {key: getattr(answer, key) or getattr(info, key) for key in _DETAILS}
    if answer.name:
        info = info.but(name=answer.name, is_titled=True, aliases=info.names)
    if rounds := options.rounds or answer.rounds:
        info = info.but(rounds=rounds, rounds_are_columns=False)
    return info.but(
        **details,
        as_it_stands=answer.decision == AS_IT_STANDS,
        approved=answer.approved,
        rules=answer.rules,
        only_for=answer.only_for,
        kind=options.kind or answer.kind,
        federation=(options.host or answer.host or info.federation).upper(),
        rounds=int(info.rounds),
    )
