"""Chooses the edition that rates each event. Among a family of rules, the event's first day decides (B.02 0.1)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cache, partial
from pathlib import Path

from batch.editions import edition_in_force, families, rule_names
from batch.editions.choice import edition_for, is_built_in, with_overrides, with_start_rating
from batch.editions.list_rules import ListRules
from batch.facts.event_answers import EventAnswer
from batch.facts.player_answers import default_k
from batch.model.edition import FIDE, Edition
from batch.model.event import LONGEST_EVENT_DAYS, EventInfo, Origin
from batch.model.events import Events
from batch.model.problems import Problem, Refusal
from batch.prepare.context import RunContext


def choose_editions(events: Events, context: RunContext, answers: Sequence[EventAnswer]) -> None:
    """Gives each event its `edition`, and reports what had to be assumed for that. `answers` are by event."""
    options, archive = context.options, context.archive
    # Cached for this call only, since a rules file may be edited before the next.
    named_edition, archives_edition = cache(_named_edition), cache(ListRules.edition)
    for event, (info, answer) in enumerate(zip(events.infos, answers, strict=True)):
        speed, first_day, last_day = info.speed or "standard", info.day_for_rules, info.end or info.day_for_rules
        start_rating = archive.rules_for(info).start_rating if archive else options.start_rating
        try:
            rules, folder = _named_rules(info, context, answer)
            if archive and not answer.rules:
                edition = archives_edition(archive.rules_for(info), speed, first_day, last_day)
            else:
                edition = named_edition(rules, speed, first_day, last_day, folder, start_rating)
        except Refusal as refusal:
            events.infos[event] = replace(info, speed=speed)
            events.problems[event] += refusal.problems
            continue

        k = options.default_k or default_k(context.facts, speed, edition)
        with_options = partial(with_overrides, cap_underdog=options.cap_underdog, tau=options.tau, default_k=k)
        months = [] if archive else _months_of_long_event(events, event)  # an archive splits events by itself
        monthly = tuple(
            (day, with_options(named_edition(rules, speed, day, day, folder, start_rating))) for day in months
        )
        by_date = rules.lower() in families()
        events.infos[event] = _with_edition(info, with_options(edition), by_date).but(monthly_editions=monthly)
        _choose_dual_rated_list(events, event, archive.speeds if archive else ())

        if edition.family and not edition.is_fide_for_club:
            if not archive:  # an archive reports these itself, with the list that it has chosen
                events.problems[event] += _assumptions(events.infos[event], by_date)
            events.problems[event] += _doubts_on_edition(events.infos[event], by_date)


def _named_edition(
    rules: str, speed: str, start: date | None, end: date | None, folder: Path, start_rating: int | None
) -> Edition:
    return with_start_rating(edition_for(rules, speed, start, end, folder), start_rating)


def _named_rules(info: EventInfo, context: RunContext, answer: EventAnswer) -> tuple[str, Path]:
    """The name of the event's rules, and the folder in which to look for a file of that name.

    The option --rules comes first, then the officer's answer, then the archive's setting. Raises Refusal for a
    faulty answer.
    """
    options, facts = context.options, context.facts
    if answer.end and info.start and answer.end < info.start and not options.date:
        raise answer.fault(facts, "end", "bad-facts.end", end=answer.end, start=info.start)
    if options.rules:
        return options.rules, Path()
    folder = context.archive.folder if context.archive else facts.path.parent
    if answer.rules:
        if not is_built_in(answer.rules) and not (folder / answer.rules).is_file():
            raise answer.fault(facts, "rules", "bad-facts.rules", rules=answer.rules, names=rule_names())
        return answer.rules, folder
    if context.archive:
        return context.archive.rules_for(info).rules, folder
    return FIDE, folder


def _months_of_long_event(events: Events, event: int) -> list[date]:
    """The first day of each month of play, if the event is joined from dated rounds and lasts over 30 days (B.02 4.1).

    Empty for any other event.
    """
    info = events.infos[event]
    if not (info.parts and info.by_game_date):
        return []
    days = events.games_of(event)["day"].unique()
    if days.max() - days.min() < LONGEST_EVENT_DAYS:
        return []
    return sorted({date.fromordinal(day).replace(day=1) for day in days})


def _with_edition(info: EventInfo, edition: Edition, by_date: bool) -> EventInfo:
    """The info with that edition, and with the edition's first speed if it has none yet."""
    if not info.speed:
        speed = edition.speeds[0] if edition.speeds else "standard"
        info = replace(info, speed=speed, speed_source=Origin.ASSUMED if by_date else Origin.RULES)
    return info.but(edition=edition)


def _choose_dual_rated_list(events: Events, event: int, speeds: Sequence[str]) -> None:
    """Puts an event that US Chess rates on two lists on just one. `speeds` are an archive's lists, if there is one.

    Its minutes lower a master's K only on the standard list, so on another they are dropped.
    """
    info = events.infos[event]
    dual_from = info.edition.also_standard_from_minutes
    if info.is_dual_rated and dual_from and not info.minutes:
        info = events.infos[event] = replace(info, minutes=dual_from)
    if info.speed == "standard":
        return
    if info.is_dual_rated and info.speed_source in (Origin.FACTS, Origin.ARCHIVE):
        events.report(event, "dual-rated.lines", speed=info.speed)
    if not 0 < dual_from <= (info.minutes or 0):
        return

    if "standard" in speeds and info.speed in speeds:
        events.report(event, "dual-rated", speed=info.speed)
        events.infos[event] = replace(info, minutes=None)
    elif "standard" in speeds:
        events.infos[event] = replace(info, speed="standard")
    elif info.speed_source in (Origin.SPEED_OPTION, Origin.FACTS):
        events.infos[event] = replace(info, minutes=None)


def _assumptions(info: EventInfo, by_date: bool) -> Iterator[Problem]:
    """A problem if the date is assumed, and one if the speed is. `by_date` says that the date chose the edition."""
    problem = info.source.problem
    if info.start is None and info.year:
        yield problem("date-assumed.year", year=info.year)
    elif info.start is None:
        yield problem("date-assumed.edition" if by_date else "date-assumed.ages", year=date.today().year)
    elif info.date_doubt:
        yield problem("date-assumed.two-ways", doubt=info.date_doubt)
    elif info.date_is_assumed:
        yield problem("date-assumed", start=info.start, origin=info.date_source.message)
    if info.speed_is_assumed and info.edition.is_fide:
        yield problem("speed-assumed", speed=info.speed, origin=info.speed_source.message)


def _doubts_on_edition(info: EventInfo, by_date: bool) -> Iterator[Problem]:
    """A problem if another edition was in force at the event's start, or none that we have."""
    edition = info.edition
    in_force = edition_in_force(edition.family, info.speed, info.start, info.end)
    if in_force.name != edition.name and not info.date_is_assumed:
        yield info.source.problem("other-edition", asked=edition.name, in_force=in_force.name)
    elif by_date and info.day_for_rules and edition.in_force and info.day_for_rules < edition.in_force:
        yield info.source.problem("before-editions", day=edition.in_force)
