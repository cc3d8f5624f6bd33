"""Settles an event's dates, speed and edition: an option, then the officer's answer, then the file."""

from dataclasses import replace
from datetime import date
from pathlib import Path

from batch.editions import FAMILIES, FIDE, Edition, edition_in_force, edition_names
from batch.editions.choice import edition_for, is_built_in, with_overrides
from batch.facts.answers import FROM_FACTS, event_row
from batch.facts.layout import Row
from batch.model.event import Event, EventInfo, date_is_assumed, speed_is_assumed
from batch.model.problems import Problem, Refusal, problem
from batch.prepare.desk import Desk


def settle(event: Event, desk: Desk) -> tuple[Event, Edition]:
    options, answer = desk.options, event_row(event.info, desk.facts) or {}
    info = _with_speed(_with_dates(event.info, options.date, answer), options.speed, answer)
    info = replace(
        info,
        kind=options.kind or answer.get("kind") or "",
        federation=(options.host or answer.get("host") or info.federation).upper(),
        rounds=int(options.rounds or answer.get("rounds") or info.rounds),
    )
    if answer.get("end") and info.start and answer["end"] < info.start and not options.date:
        message = f"The end, {answer['end']}, is before the start, {info.start}."
        raise Refusal(problem("bad-facts", message, str(desk.facts.path), f"Events, row {answer['row']}"))
    rules = options.rules or answer.get("rules") or FIDE
    folder = Path() if options.rules else desk.facts.path.parent
    if not options.rules and not is_built_in(rules) and not (folder / rules).is_file():
        message = f'Rules "{rules}" is neither a file nor one of: {", ".join((*FAMILIES, *edition_names()))}.'
        raise Refusal(problem("bad-facts", message, str(desk.facts.path), f"Events, row {answer['row']}"))
    edition = edition_for(rules, info.speed or "standard", info.start, info.end, folder)
    by_date = rules.lower() in FAMILIES
    if not info.speed:
        speed = edition.speeds[0] if edition.speeds else "standard"
        info = replace(info, speed=speed, speed_source="assumed" if by_date else "the rules chosen")
    problems = _assumptions(info, edition, by_date) if edition.family else []
    return replace(event, info=info).with_problems(problems), with_overrides(edition, options.cap_underdog, options.tau)


def _with_dates(info: EventInfo, option: date | None, answer: Row) -> EventInfo:
    start = option or answer.get("start")
    if start:
        kept_end = info.end if info.end and not date_is_assumed(info) and 0 <= (info.end - start).days < 366 else start
        source = "the option --date" if option else FROM_FACTS
        info = replace(info, start=start, end=kept_end, date_source=source, date_doubt="")
    if end := answer.get("end"):
        if info.start is None or (date_is_assumed(info) and info.start > end):
            info = replace(info, start=end, date_source="assumed from its last day")
        if info.start and end >= info.start:
            info = replace(info, end=end)
    return info


def _with_speed(info: EventInfo, option: str | None, answer: Row) -> EventInfo:
    speed = option or answer.get("speed")
    return replace(info, speed=speed, speed_source="the option --speed" if option else FROM_FACTS) if speed else info


def _assumptions(info: EventInfo, edition: Edition, by_date: bool) -> list[Problem]:
    found = []
    if info.start is None:
        used = "the newest edition is applied, and " if by_date else ""
        found.append(("date-assumed", f"The file gives no date, so {used}ages are those of {date.today().year}."))
    elif info.date_doubt:
        found.append(("date-assumed", f"The date {info.date_doubt}."))
    elif date_is_assumed(info):
        found.append(("date-assumed", f"The file gives no first day; {info.start} is {info.date_source}."))
    if speed_is_assumed(info) and edition.is_fide:
        found.append(("speed-assumed", f"The file gives no speed; {info.speed} is {info.speed_source}."))
    in_force = edition_in_force(edition.family, info.speed, info.start, info.end)
    if in_force.name != edition.name and not date_is_assumed(info):
        found.append(("other-edition", f"{edition.name} is applied as asked; {in_force.name} was in force."))
    elif by_date and info.start and edition.in_force and info.start < edition.in_force:
        found.append(("before-editions", f"The event began before {edition.in_force}; the oldest edition is applied."))
    return [info.source.problem(code, message) for code, message in found]
