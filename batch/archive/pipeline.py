"""An archive worked out, stage by stage. An event with an error is left out, so that the rest can be looked at."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import pandas as pd

from batch.archive import archive_checks
from batch.archive.calendars import as_published, calendar_of, current_rules, folder_month, with_added_lists
from batch.archive.decision_changes import Decisions, decisions_in, published_decisions
from batch.archive.earlier_checks import ended_ks, only_earlier
from batch.archive.earlier_files import earlier_lists, history_files
from batch.archive.far_ahead import far_ahead
from batch.archive.held_back import LOST_EVENTS, hold_kept_events, hold_other_speeds
from batch.archive.list_sources import ListFiles, stored_lists
from batch.archive.misfit_decisions import Misfits
from batch.archive.published import Published
from batch.archive.settings import EVENTS, Settings
from batch.archive.stored_months import load_month
from batch.archive.taken_ids import taken_ids
from batch.archive.unsaved_edits import (
    blamed,
    distant_adjustments,
    harm_in,
    idle_corrections,
    overruled_ratings,
    suspects,
)
from batch.archive.window import NEVER, ChangesSincePublishing, Window, recorded_events
from batch.facts.decisions import adjustments
from batch.facts.event_answers import with_event_starts
from batch.facts.privacy import hidden_people, unknown_ages
from batch.facts.slips import Edit
from batch.facts.workbook_layout import Facts
from batch.inbox.binding import Binder
from batch.inbox.file_reading import Progress
from batch.inbox.incoming import IncomingEvent, selections_of
from batch.inbox.known import KnownEvents
from batch.inbox.settled_files import SettledFiles
from batch.inbox.sorting import Inbox, read_inbox, sort_events
from batch.ledger.database import Ledger
from batch.ledger.people import StoredPeople, read_people
from batch.ledger.stored_events import Version, current_versions, known_entries, next_numbers, players_as_sent
from batch.ledger.stored_history import read_earlier_lists
from batch.ledger.stored_lists import read_kept_figures
from batch.model.event import SPEEDS, EventInfo
from batch.model.events import Events
from batch.model.file_roles import Filed, Role
from batch.model.hidden import Hidden
from batch.model.messages import Message
from batch.model.months import Calendar
from batch.model.problems import ERROR, Problem, Refusal, by_severity, has_error
from batch.model.schemas import ON_NO_LIST
from batch.period.identify import Background, People, find_people
from batch.period.listed_people import ListedPeople, enter_lists, with_earlier
from batch.period.period_checks import check_as_rated, check_official_lists, check_people, check_runaways, long_gaps
from batch.period.placing import place
from batch.period.plan import AsPublished, ListPlan
from batch.period.repeats import repeated_games
from batch.period.replay import Closed, Replay
from batch.period.step import RatingsUsed
from batch.prepare import prepare
from batch.prepare.context import RunContext

Replays = dict[str, Replay]


@dataclass(frozen=True)
class Request:
    """What a caller wants of a run, beyond the newest lists."""

    until: int | None = None  # a month up to which every list is wanted, if that is after its newest
    keep: Callable[[People], np.ndarray] | None = None  # marks the people whose sums are to be kept
    from_opening: bool = False  # to rate every game again
    progress: Progress | None = None
    from_month: float = NEVER  # to rate again the games of that list and the later ones
    members: Sequence[tuple[Path, int]] | None = None  # tables with their months, to try in the place of the folder's
    history: Mapping[str, Path] | None = None  # likewise the files of earlier lists, by their paths within the archive


@dataclass(frozen=True)
class Inherited:
    """What an archive of format 1 has in the place of a ledger."""

    given_ids: pd.DataFrame
    lists_of: Callable[[EventInfo], tuple[int, ...]]  # the months of the lists that name an event


@dataclass(frozen=True)
class Sources:
    """All that a run reads, but for the events' files and the given lists."""

    settings: Settings
    published: Published
    decisions: Decisions
    context: RunContext
    workbook: Facts  # as it was read, without the ledger's bindings and rows
    kept: pd.DataFrame  # the published figures that the officer has kept
    to_keep: Mapping[str, Mapping[int, pd.Series]] = field(default_factory=dict)  # by speed, as in a ListPlan
    problems: Sequence[Problem] = ()
    inherited: Inherited | None = None
    edits: Sequence[Edit] = ()  # those in `workbook` that are not saved yet
    without_edits: "Callable[[], Sources] | None" = None

    @classmethod
    def of(cls, settings: Settings, ledger: Ledger, context: RunContext, released: Collection[str] = ()) -> "Sources":
        decisions = decisions_in(context.facts, ledger, released)
        bound = replace(context, facts=decisions.facts)
        return cls(settings, Published.of(ledger), decisions, bound, context.facts, read_kept_figures(ledger))


@dataclass(frozen=True)
class OpenArchive:
    """The outcome of a run: the events, the people and each speed's lists. Nothing has been written."""

    sources: Sources  # with every decision bound, and with the lists that the events call for
    inbox: Inbox
    listed: ListedPeople
    versions: Sequence[Version]  # the ledger's
    window: Window
    incoming: list[IncomingEvent]  # by position in `events`: first those of the window, then those from files
    events: Events
    placements: pd.DataFrame
    people: People
    replays: Replays
    hidden: Hidden
    problems: list[Problem]

    @property
    def settings(self) -> Settings:
        return self.sources.settings

    @property
    def published(self) -> Published:
        return self.sources.published

    @property
    def context(self) -> RunContext:
        return self.sources.context

    @cached_property
    def files(self) -> list[Filed]:
        return self.inbox.files(self.problems)

    @cached_property
    def left_out(self) -> tuple[str, ...]:
        """The names of the files with an error."""
        if not has_error(self.problems):
            return ()
        faulty = {filed.file for filed in self.files if filed.role == Role.ERROR}
        faulty |= {event.info.source.file for event in self.incoming if event.role == Role.ERROR}
        faulty |= {fault.file for fault in self.problems if fault.severity == ERROR and fault.code == "event-twice"}
        return tuple(sorted(Path(file).name for file in faulty))

    @cached_property
    def unsettled(self) -> tuple[Message, ...]:
        """What bars publishing, besides errors."""
        return archive_checks.unsettled(self.problems)


def work_out(sources: Sources, request: Request) -> OpenArchive:
    """Rates the archive from its files, workbook and ledger. Raises Refusal for an error that is no one event's."""
    misfits = Misfits(sources.context.facts, {}) if sources.inherited else Misfits.of(sources.decisions)
    try:
        archive = _read_and_rate(sources, request, misfits)
    except Refusal as refusal:
        problems = [*(fault for fault in misfits.problems if fault.severity == ERROR), *refusal.problems]
        raise Refusal(*by_severity([*problems, *_harm_of_edits(sources, problems)])) from None
    if harm := _harm_of_edits(sources, archive.problems):
        return replace(archive, problems=[*harm, *archive.problems])
    return archive


def _read_and_rate(sources: Sources, request: Request, misfits: Misfits) -> OpenArchive:
    """Does the work of `work_out`. Whatever must be told even if a stage stops the run goes to `misfits`."""
    settings, published, context = sources.settings, sources.published, sources.context
    misfits.check_rows(settings)
    misfits.check_default_ks(published)
    list_files, folder = ListFiles(settings, published, context, request.members), settings.folder / EVENTS
    stored, versions = read_people(published.ledger), current_versions(published.ledger)
    settled = SettledFiles(published.ledger, versions, context) if context.cache else None
    inbox = read_inbox([folder] if folder.is_dir() else [], context, request.progress, list_files.paths, settled)
    lists = list_files.to_enter(partial(_everybody, inbox, stored, published.ledger))
    misfits.problems += list_files.faults
    known = [stored.table, *(entering.given.players for entering in lists)]
    paths = history_files(settings.folder) if request.history is None else request.history
    earlier = earlier_lists(settings, published.ledger, context, paths, known)
    if context.cache:
        context.cache.save()
    misfits.problems += taken_ids(misfits, known, inbox.events, settings.id_scheme.is_national)
    listed = with_earlier(enter_lists(stored, lists, context.facts, settings.id_scheme), earlier, settings.folder)
    listed.problems.extend(list_files.faults)

    infos = [*(event.info for event in inbox.events), *(version.info for version in versions)]
    sources = replace(sources, context=replace(context, facts=with_event_starts(context.facts, infos)))
    inbox = _sorted_inbox(sources, inbox, KnownEvents(published.ledger, versions, listed.register), settled)
    if settled:
        settled.remember(inbox.items)
    sources = _with_bound_decisions(sources, inbox, versions)
    misfits.facts = sources.context.facts
    try:
        return _run_stages(sources, inbox, listed, versions, request, misfits)
    except Refusal:
        # An answer may fit nobody only because its event has an error, so that error comes first.
        misfits.problems[:0] = [*inbox.problems, *sources.problems]
        raise


def _harm_of_edits(sources: Sources, problems: Sequence[Problem]) -> list[Problem]:
    """An error on an unsaved edit, if a file that is sound without it has one of these errors."""
    harm = harm_in(problems)
    edits = suspects(sources.edits, harm)
    if not (edits and sources.without_edits):
        return []
    try:
        before = work_out(sources.without_edits(), Request()).problems
    except Refusal:  # then any error may only have been hidden
        return []
    return blamed(sources.workbook, edits, harm, before)


def _sorted_inbox(sources: Sources, inbox: Inbox, known: KnownEvents, settled: SettledFiles | None) -> Inbox:
    """The inbox, once it is settled which files are to be rated, and which are published, copies or held back."""
    inbox = sort_events(inbox, sources.context, known, settled)
    if sources.inherited:
        for event in inbox.events:
            event.info = event.info.but(published_on=sources.inherited.lists_of(event.info))
    hold_other_speeds(inbox, sources.settings)
    if len(sources.kept):
        hold_kept_events(inbox, sources.published.ledger.about(LOST_EVENTS, {}), sources.context.facts)
    return inbox


def _with_bound_decisions(sources: Sources, inbox: Inbox, versions: Sequence[Version]) -> Sources:
    """The sources, with each new decision tied to its event."""
    in_ledger = [version.info.but(published_on=tuple(version.lists)) for version in versions if version.lists]
    is_lenient = bool(sources.inherited)
    binder = Binder(sources.context.facts, inbox.numbered, in_ledger, has_all_events=True, is_lenient=is_lenient)
    facts = binder.bind()
    return replace(
        sources,
        decisions=replace(sources.decisions, facts=facts),
        context=replace(sources.context, facts=facts),
        problems=[*sources.problems, *sources.decisions.problems, *binder.problems],
    )


def work_out_published(sources: Sources, request: Request) -> OpenArchive:
    """Rates the archive from the ledger alone, as last published. Only who is hidden goes by the workbook."""
    published, decisions = sources.published, published_decisions(sources.decisions, sources.published.ledger)
    lists = {speed: opening for speed, opening in sources.settings.lists.items() if published.months(speed)}
    settings = replace(sources.settings, lists=lists, rules_from="")
    context = replace(sources.context, facts=decisions.facts, k_lists=())
    listed = enter_lists(
        read_people(published.ledger), stored_lists(settings, published), decisions.facts, settings.id_scheme
    )
    listed = replace(listed, earlier=read_earlier_lists(published.ledger))
    sources = replace(sources, settings=settings, decisions=decisions, context=context)
    misfits = Misfits(decisions.facts, {})
    return _run_stages(sources, Inbox([], [], []), listed, current_versions(published.ledger), request, misfits)


def _everybody(inbox: Inbox, stored: StoredPeople, ledger: Ledger) -> tuple[list[str], list[str]]:
    """The IDs in the files and the ledger, and the names of those who have none."""
    people = set(zip(stored.table["id"], stored.table["name"], strict=True))
    people |= players_as_sent(ledger, [version.id for version in inbox.unopened.values()])
    for event in inbox.events:
        people.update(zip(event.games.ids, event.games.names, strict=True))
    return [written for written, _ in people if written], [name for written, name in people if name and not written]


def _run_stages(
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
    review = archive_checks.Review(incoming, _settled(sources, window, inbox), inbox.problems)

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


def _settled(sources: Sources, window: Window, inbox: Inbox) -> list[bool]:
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
