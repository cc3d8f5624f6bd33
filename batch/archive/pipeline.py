"""Works out an archive: reads its files and lists, sorts them, binds the decisions, and runs the stages."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from batch.archive.decision_changes import published_decisions
from batch.archive.earlier_files import earlier_lists, history_files
from batch.archive.held_back import LOST_EVENTS, hold_kept_events, hold_other_speeds
from batch.archive.list_sources import ListFiles, stored_lists
from batch.archive.misfit_decisions import Misfits
from batch.archive.run_inputs import Request, Sources
from batch.archive.run_outcome import OpenArchive
from batch.archive.settings import EVENTS
from batch.archive.stages import run_stages
from batch.archive.taken_ids import taken_ids
from batch.archive.unsaved_edits import (
    blamed,
    harm_in,
    suspects,
)
from batch.facts.event_answers import with_event_starts
from batch.inbox.binding import Binder
from batch.inbox.known import KnownEvents
from batch.inbox.sorting import Inbox, read_inbox, sort_events
from batch.inbox.unchanged_files import UnchangedFiles
from batch.ledger.database import Ledger
from batch.ledger.people import StoredPeople, read_people
from batch.ledger.stored_events import Version, current_versions, players_as_sent
from batch.ledger.stored_history import read_earlier_lists
from batch.model.problems import ERROR, Problem, Refusal, by_severity
from batch.period.listed_people import enter_lists, with_earlier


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
    unchanged = UnchangedFiles(published.ledger, versions, context) if context.cache else None
    inbox = read_inbox([folder] if folder.is_dir() else [], context, request.progress, list_files.paths, unchanged)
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
    inbox = _sorted_inbox(sources, inbox, KnownEvents(published.ledger, versions, listed.register), unchanged)
    if unchanged:
        unchanged.remember(inbox.items)
    sources = _with_bound_decisions(sources, inbox, versions)
    misfits.facts = sources.context.facts
    try:
        return run_stages(sources, inbox, listed, versions, request, misfits)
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


def _sorted_inbox(sources: Sources, inbox: Inbox, known: KnownEvents, unchanged: UnchangedFiles | None) -> Inbox:
    """The inbox, once it is settled which files are to be rated, and which are published, copies or held back."""
    inbox = sort_events(inbox, sources.context, known, unchanged)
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
    return run_stages(sources, Inbox([], [], []), listed, current_versions(published.ledger), request, misfits)


def _everybody(inbox: Inbox, stored: StoredPeople, ledger: Ledger) -> tuple[list[str], list[str]]:
    """The IDs in the files and the ledger, and the names of those who have none."""
    people = set(zip(stored.table["id"], stored.table["name"], strict=True))
    people |= players_as_sent(ledger, [version.id for version in inbox.unopened.values()])
    for event in inbox.events:
        people.update(zip(event.games.ids, event.games.names, strict=True))
    return [written for written, _ in people if written], [name for written, name in people if name and not written]
