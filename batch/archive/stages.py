"""Takes the sorted events of an archive through the stages that rate them. One with an error is left out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from batch.archive import archive_checks
from batch.archive.calendars import as_published, calendar_of, current_rules, folder_month, with_added_lists
from batch.archive.earlier_checks import ended_ks, only_earlier
from batch.archive.far_ahead import far_ahead
from batch.archive.misfit_decisions import Misfits
from batch.archive.published import Published
from batch.archive.run_inputs import Request, Sources
from batch.archive.run_outcome import OpenArchive, Replays
from batch.archive.stored_months import load_month
from batch.archive.unsaved_edits import (
    distant_adjustments,
    idle_corrections,
    overruled_ratings,
)
from batch.archive.window import NEVER, ChangesSincePublishing, Window, recorded_events
from batch.facts.decisions import adjustments
from batch.facts.privacy import hidden_people, unknown_ages
from batch.inbox.incoming import IncomingEvent, selections_of
from batch.inbox.sorting import Inbox
from batch.ledger.stored_events import Version, known_entries, next_numbers
from batch.model.event import SPEEDS
from batch.model.events import Events
from batch.model.months import Calendar
from batch.model.problems import Refusal, by_severity, has_error
from batch.model.schemas import ON_NO_LIST
from batch.period.identify import Background, People, find_people
from batch.period.listed_people import ListedPeople
from batch.period.period_checks import check_as_rated, check_official_lists, check_people, check_runaways, long_gaps
from batch.period.placing import place
from batch.period.plan import AsPublished, ListPlan
from batch.period.repeats import repeated_games
from batch.period.replay import Closed, Replay
from batch.period.step import RatingsUsed
from batch.prepare import prepare
from batch.prepare.context import RunContext


def run_stages(
    sources: Sources,
    inbox: Inbox,
    listed: ListedPeople,
    versions: Sequence[Version],
    request: Request,
    misfits: Misfits,
) -> OpenArchive:
    """Takes the sorted files through each stage. An event that gets an error is left out of the later ones."""
    published, facts = sources.published, sources.context.facts

    # Choose the events: those from files, and the ledger's from the first list that has been touched.
    made_with = {speed: as_published(sources.settings, published, facts, speed) for speed in SPEEDS}
    new_rules = min(_new_rules(published, made_with), request.from_month)
    changes = ChangesSincePublishing(
        sources.settings, published, sources.decisions, listed, versions, inbox.to_rate, new_rules
    )
    window = changes.window(request.from_opening)
    incoming = [*recorded_events(published, window, versions), *inbox.to_rate]
    first_id = next_numbers(published.ledger)[1]
    ids = [*(version.id for version in window.versions), *range(first_id, first_id + len(inbox.to_rate))]
    review = archive_checks.Review(incoming, _are_as_published(sources, window, inbox), inbox.problems)

    # Prepare them, and give each game a month.
    context = _under_rules(sources.context, made_with)
    events = prepare(_as_sent(incoming), context)
    sources = replace(sources, settings=with_added_lists(sources.settings, published, events), context=context)
    settings = sources.settings
    calendars = {speed: calendar_of(settings, published, speed) for speed in settings.speeds}
    placements = place(events, calendars, ids, [folder_month(info, settings) for info in events.infos])
    archive_checks.check_systems(events, settings)
    review.leave_out_faulty(events)
    misfits.check_events(events, incoming)
    misfits.problems += idle_corrections(facts, sources.edits, events)

    # Find out who is who.
    people = find_people(events, placements, listed, facts, _background(sources, listed, events, review))
    misfits.check_people(events, people, settings.speeds)
    if has_error(listed.problems):
        raise Refusal(*listed.problems)
    events.games.loc[repeated_games(events, placements, len(window.versions), facts), "month"] = ON_NO_LIST
    check_people(events, people, review.is_open)
    long_gaps(events, placements, calendars)
    review.leave_out_faulty(events)

    # Rate month by month, and check what only the ratings can show.
    plans = list(_plans(sources, calendars, made_with, people))
    replays, used = _replay(plans, events, placements, people, sources, window, request)
    check_as_rated(events, people, used, context, np.flatnonzero(review.is_open).tolist())
    for replay in replays.values():
        check_official_lists(replay)
    review.leave_out_faulty(events, is_rated=True)
    check_runaways(events, people, replays.values())
    misfits.check_dates(events)
    misfits.check_adjustments(replays)
    misfits.problems += overruled_ratings(facts, sources.edits, events, used)
    misfits.problems += distant_adjustments(sources.edits, replays.values())

    hidden = hidden_people(people.table, facts, people.register)
    problems = [
        *sources.problems,
        *review.problems(events, settings),
        *listed.problems,
        *(problem for entered in listed.lists for problem in entered.given.problems),
        *people.problems,
        *unknown_ages(people.table.drop(only_earlier(people, replays.values())), hidden, facts),
        *(problem for replay in replays.values() for problem in ended_ks(replay)),
        *(problem for replay in replays.values() for problem in far_ahead(replay)),
        *misfits.problems,
    ]
    return OpenArchive(
        sources, inbox, listed, versions, window, incoming, events, placements, people, replays, hidden,
        problems=by_severity(problems),
    )  # fmt: skip


def _new_rules(published: Published, made_with: Mapping[str, Mapping[int, AsPublished]]) -> float:
    """The first published month whose rules the officer has changed; NEVER if there is none."""
    changed = (
        month for (speed, month), issue in published.latest.items() if made_with[speed][month].rules != issue.rules
    )
    return min(changed, default=NEVER)


def _under_rules(context: RunContext, made_with: Mapping[str, Mapping[int, AsPublished]]) -> RunContext:
    """The context, with the rules of each published list."""
    assert context.archive is not None
    rules = {(speed, month): issue.rules for speed, lists in made_with.items() for month, issue in lists.items()}
    return replace(context, archive=replace(context.archive, published_rules=rules))


def _are_as_published(sources: Sources, window: Window, inbox: Inbox) -> list[bool]:
    """By event: whether it was published as it is, so that it raises no problem again."""
    from_ledger = [version.id not in window.touched for version in window.versions]
    is_migrating = sources.inherited is not None
    from_files = [is_migrating and archive_checks.was_sound(event, sources.context) for event in inbox.to_rate]
    return from_ledger + from_files


def _as_sent(incoming: list[IncomingEvent]) -> Events:
    """All the events, with the columns of ARCHIVE_SIDES."""
    events = Events.joined(selections_of(incoming))
    games = events.games
    first_seat = events.spread(events.firsts(events.players), games)
    events.games = games.assign(side=events.positions(games), entry=games["player"] - first_seat)
    return events


def _background(sources: Sources, listed: ListedPeople, events: Events, review: archive_checks.Review) -> Background:
    """What the ledger knows that helps to tell who is who."""
    published, background = sources.published, Background(is_settled=~review.is_open)
    newest = dict(published.latest.keys())  # by speed, since the months are in order
    if ratings := [published.ratings(speed, month, listed.register) for speed, month in newest.items()]:
        background = replace(background, ratings=pd.concat(ratings))
    if "known_entry" in events.games:
        ids = events.games["known_entry"].dropna().unique().astype(int).tolist()
        background = replace(background, entries=known_entries(published.ledger, ids))
    if sources.inherited:
        return replace(background, given_ids=sources.inherited.given_ids, is_settled=None)
    return background


def _plans(
    sources: Sources,
    calendars: Mapping[str, Calendar],
    made_with: Mapping[str, Mapping[int, AsPublished]],
    people: People,
) -> Iterator[ListPlan]:
    """For each speed, all that decides its lists besides the games."""
    settings, facts = sources.settings, sources.context.facts
    adjusted = list(adjustments(facts, settings.speeds, people.register))
    for speed in settings.speeds:
        kept = sources.kept[sources.kept["speed"] == speed]
        kept = kept.set_axis(people.register.roots()[kept["person"]])
        yield ListPlan(
            speed,
            calendars[speed],
            current_rules(settings, facts, speed),
            has_opening=bool(settings.lists[speed].file),
            folder=settings.folder,
            published=made_with[speed],
            adjustments=[adjustment for adjustment in adjusted if adjustment.speed == speed],
            kept={month: rows[["shift", "rating"]] for month, rows in kept.groupby("month")},
            to_keep=sources.to_keep.get(speed, {}),
        )


def _replay(
    plans: list[ListPlan],
    events: Events,
    placements: pd.DataFrame,
    people: People,
    sources: Sources,
    window: Window,
    request: Request,
) -> tuple[Replays, RatingsUsed]:
    """Rates every list up to the newest month of any, since one may borrow from another."""
    replays: Replays = {}
    for plan in plans:
        closed = Closed(window.closed[plan.speed], partial(load_month, sources.published.ledger))
        replays[plan.speed] = Replay(plan, events, placements, people, replays.get("standard"), closed)
    last = max(replay.newest for replay in replays.values())
    used, keep = RatingsUsed.of(events.players), request.keep(people) if request.keep else None
    for replay in replays.values():
        replay.run(max(last, request.until or last), used, keep, request.progress)
    return replays, used
