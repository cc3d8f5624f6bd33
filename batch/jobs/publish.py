"""Freezes an archive's new lists, or withdraws some, and writes the rating site."""

import gc
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from batch.archive import publishing
from batch.archive.archive_checks import bar_of
from batch.archive.far_ahead import FAR_AHEAD
from batch.archive.given_ids import give_ids
from batch.archive.list_corrections import corrections
from batch.archive.open_questions import questions_of
from batch.archive.opening import open_sources
from batch.archive.pipeline import work_out
from batch.archive.published import Published, read_table
from batch.archive.rating_lists import rating_list
from batch.archive.recording import has_unrecorded_changes
from batch.archive.run_inputs import Request, Sources
from batch.archive.run_outcome import OpenArchive
from batch.archive.settings import EVENTS
from batch.disk.atomic import clear_drafts
from batch.disk.folder import ReportFolder
from batch.inbox.file_reading import Progress
from batch.inbox.workers import spread, worker_count
from batch.jobs.lists import (
    OFFICERS_COPY,
    PUBLIC_COPY,
    Choice,
    Outcome,
    add_corrections,
    add_questions,
    bind_if_possible,
    chosen_months,
    lay_out,
    locked_archive,
    open_corrections,
    report_name,
    unpublished,
    write_list,
)
from batch.jobs.readings import accept_readings
from batch.jobs.site import SITE, everybody, write_site
from batch.ledger.stored_lists import PublishedList
from batch.model.hidden import NOBODY_HIDDEN, Hidden
from batch.model.list_results import RatingList
from batch.model.months import month_name, month_of
from batch.model.problems import ERROR, Problem, Refusal, by_severity, problem
from batch.period.replay import Replay
from batch.reports.documents.published_tables import list_table
from batch.reports.formats.csv_files import csv_file
from batch.reports.style import Style
from batch.reports.words import speaking
from batch.reports.words.languages import ENGLISH


def bars_publishing(problem: Problem, month: int | None = None) -> bool:
    """Whether the problem stops publishing.

    An event far in the future does, unless the officer names the `month`. Otherwise a mistyped year would freeze
    every list up to it.
    """
    is_far_ahead = problem.message.code in FAR_AHEAD
    return problem.severity == ERROR or bool(bar_of(problem)) or (is_far_ahead and month is None)


@speaking(ENGLISH)
def publish(
    path: Path,
    facts: Path | None,
    choice: Choice,
    out: Path,
    style: Style,
    reissue: bool = False,
    progress: Progress | None = None,
    accept_reading: bool = False,
    new_lists: bool = True,
) -> Outcome:
    """Freezes the unpublished lists, and writes their reports and the site. Raises Refusal.

    With `reissue`, a published list whose figures have moved gets a revision. With `accept_reading`, the proposed
    readings are saved first. Without `new_lists`, the unpublished lists stay open.
    """
    with locked_archive(path):
        notes = accept_readings(path, facts) if accept_reading else []
        sources = open_sources(path, facts)
        sources.published.ledger.check()
        outcome = Outcome(problems=notes, facts=sources.context.facts.path)
        try:
            archive = work_out(sources, Request(choice.month, everybody, progress=progress))
        except Refusal as refusal:
            return _refused(outcome, list(refusal.problems), sources, out, style)
        add_questions(outcome, archive, questions_of(archive), style.language)
        last = choice.month if new_lists else 0  # an event far ahead bars only new lists
        barring = [replace(bar, severity=ERROR) for bar in archive.problems if bars_publishing(bar, last)]
        if barring:
            bind_if_possible(archive)
            if archive.unsettled:
                barring.append(problem("not-ready", path, unsettled=archive.unsettled))
            return _refused(outcome, barring, sources, out, style, archive.hidden)
        outcome.problems = [*archive.problems, *outcome.problems]
        folder = ReportFolder(out, [outcome.facts])
        _freeze(outcome, archive, choice, folder, style, reissue, new_lists, progress)
        unnamed = [info.name for info in archive.events.infos if not info.is_titled and not info.by_game_date]
        del archive  # the site is made from the ledger, and years of games need not be in memory twice
        if len(outcome.lists) > 1:
            gc.collect()
        if not _update_published_and_site(outcome, sources, folder, style, progress=progress):
            raise Refusal(problem("no-files", path / EVENTS))
        if unnamed:
            outcome.problems.append(problem("event-unnamed", path, events=unnamed))
    return replace(outcome, problems=by_severity(outcome.problems))


def _refused(
    outcome: Outcome, why: list[Problem], sources: Sources, out: Path, style: Style, hidden: Hidden = NOBODY_HIDDEN
) -> Outcome:
    """Returns the outcome with why nothing is frozen.

    An existing site is still written again, since somebody may have to come off it today.
    """
    outcome.problems = [*why, *outcome.problems]
    if sources.published.latest and (out / SITE).is_dir():
        try:
            write_site(sources, out, style, hidden)
            outcome.written.append(out / SITE / "index.html")
        except Refusal as refusal:
            outcome.problems += refusal.problems
    return outcome


def _freeze(
    outcome: Outcome,
    archive: OpenArchive,
    choice: Choice,
    folder: ReportFolder,
    style: Style,
    reissue: bool,
    new_lists: bool,
    progress: Progress | None,
) -> None:
    """Writes the reports of the lists that are due, and then stores those lists in the ledger.

    In that order a run that is cut short leaves them unpublished, and the next one does it all.
    """
    from batch.jobs.titles import norms_of_this_run  # with the rules on norms, which `status` need not wait for

    clear_drafts(archive.settings.folder, lambda name: name.endswith((".toml", ".sqlite", outcome.facts.name)))
    folder.clear_drafts(lambda owner: owner.startswith(("list-", "draft-", "corrections", OFFICERS_COPY)))
    months, moved = chosen_months(archive, replace(choice, every_month=True)), corrections(archive)
    if not new_lists:
        months = [(replay, month) for replay, month in months if month not in unpublished(replay)]
    reissued = _to_reissue(archive, months, moved, choice) if reissue else []
    due = [
        (replay, month) for replay, month in months if month in unpublished(replay) or (replay.speed, month) in reissued
    ]
    rated = [(replay, month) for replay, month in months if month in replay.rated_months]
    new_ids = give_ids(archive, rated)
    lists = list(_lists(archive, due, reissued))
    _write_lists(outcome, archive, lists, folder, style, progress)
    if lists or (archive.published.latest and has_unrecorded_changes(archive)):
        publishing.freeze(archive, publishing.Publishing(lists, moved, new_ids, norms_of_this_run(archive)))
    outcome.lists = lists
    outcome.problems += [problem for listed in lists for problem in listed.problems]
    add_corrections(outcome, archive, _without_lists(open_corrections(archive, moved), reissued), folder, style)
    for replay in {replay.speed: replay for replay, _ in months}.values():
        _restore_report(outcome, archive, replay, folder, style)


def _write_lists(
    outcome: Outcome,
    archive: OpenArchive,
    lists: list[RatingList],
    folder: ReportFolder,
    style: Style,
    progress: Progress | None,
) -> None:
    """Writes the lists' reports. If there are many, worker processes lay them out."""
    work, workers = partial(lay_out, style=style), worker_count(len(lists))
    reports = spread(work, lists, workers) if workers else map(work, lists)
    for done, (listed, laid_out) in enumerate(zip(lists, reports, strict=True), 1):
        write_list(outcome, archive, listed, folder, style, laid_out)
        gc.collect(1)  # a finished workbook's cycles would pile up; a full pass would go through the whole archive
        if progress:
            progress("lists", done, len(lists))


def _to_reissue(
    archive: OpenArchive, months: list[tuple[Replay, int]], moved: pd.DataFrame, choice: Choice
) -> list[tuple[str, int]]:
    """The speed and month of each chosen list on which a published figure has moved."""
    ids = set(moved["list"])
    outdated = {key for key, published_list in archive.published.latest.items() if published_list.id in ids}
    chosen = [(replay.speed, month) for replay, month in months if choice.month in (None, month)]
    return [key for key in chosen if key in outdated]


def _without_lists(rows: pd.DataFrame, lists: list[tuple[str, int]]) -> pd.DataFrame:
    keys = [(speed, month_name(month)) for speed, month in lists]
    return rows[~rows.set_index(["speed", "month"]).index.isin(keys)]


def _lists(
    archive: OpenArchive, due: list[tuple[Replay, int]], reissued: list[tuple[str, int]]
) -> Iterator[RatingList]:
    """Yields the lists that are due, each with its next revision number."""
    for replay, month in due:
        earlier = archive.published.latest.get((replay.speed, month))
        reissued_months = [reissued_month for speed, reissued_month in reissued if speed == replay.speed]
        listed = rating_list(archive, replay, month, reissued=reissued_months)
        yield replace(listed, revision=earlier.revision + 1 if earlier else 1)


def _restore_report(outcome: Outcome, archive: OpenArchive, replay: Replay, folder: ReportFolder, style: Style) -> None:
    """Writes the newest published list's report again if it is missing, and that very list is still given."""
    published, month = archive.published, max(replay.plan.published, default=None)
    if month is None or any(
        listed.speed == replay.speed and month_of(listed.month) >= month for listed in outcome.lists
    ):
        return
    frozen = published.latest[replay.speed, month]
    if folder.has(report_name(month, replay.speed, frozen.revision)):
        return
    listed = replace(rating_list(archive, replay, month), revision=frozen.revision)
    then, now = published.table(frozen), read_table(csv_file(list_table(listed), "list"))
    if then.equals(now.reindex(columns=then.columns)):
        write_list(outcome, archive, listed, folder, style)


def _update_published_and_site(
    outcome: Outcome,
    sources: Sources,
    folder: ReportFolder,
    style: Style,
    hidden: Hidden = NOBODY_HIDDEN,
    progress: Progress | None = None,
) -> bool:
    """Brings `published/` and the site into agreement with the ledger. Returns whether any list is published."""
    ledger = sources.published.ledger
    try:
        outcome.problems += publishing.finish(sources.settings, ledger, outcome.facts)
        now = Sources.of(sources.settings, ledger, replace(sources.context, facts=sources.workbook))
        if now.published.latest or (folder.path / SITE).is_dir():
            write_site(now, folder.path, style, hidden, progress)
    except Refusal as refusal:
        if not (outcome.lists or outcome.withdrawn):
            raise
        outcome.problems += [*refusal.problems, problem("cannot-write.unfinished", folder.path / SITE)]
        return True
    if now.published.latest:
        outcome.written.append(folder.path / SITE / "index.html")
    return bool(now.published.latest)


def to_withdraw(published: Published, month: int, speed: str | None = None) -> list[PublishedList]:
    """Returns every revision of that month's list and of all later ones."""
    return [listed for listed in published.not_withdrawn if listed.month >= month and speed in (None, listed.speed)]


@speaking(ENGLISH)
def withdraw(path: Path, facts: Path | None, month: int, speed: str | None, out: Path, style: Style) -> Outcome:
    """Retracts that month's list and all later ones. Their files and reports are set aside. Raises Refusal."""
    with locked_archive(path):
        sources = open_sources(path, facts)
        sources.published.ledger.check()
        later = to_withdraw(sources.published, month, speed)
        if not any(listed.month == month for listed in later):
            raise Refusal(problem("no-such-list.unpublished", path, month=month_name(month)))
        if sources.published.ledger.is_in_memory:  # it must not be stored without the answers that `publish` waits for
            raise Refusal(problem("not-ready.old-format", path))
        outcome = Outcome(facts=sources.context.facts.path)
        outcome.withdrawn = list(dict.fromkeys((listed.speed, listed.month) for listed in later))
        folder = ReportFolder(out, [outcome.facts])
        archive = work_out(sources, Request())
        publishing.withdraw(archive, sorted({listed.speed for listed in later}), month)
        _update_published_and_site(outcome, sources, folder, style, archive.hidden)
        for listed in later:
            for copy in ("", PUBLIC_COPY, OFFICERS_COPY):
                folder.set_aside(copy + report_name(listed.month, listed.speed, listed.revision), "withdrawn")
        folder.set_aside("corrections", "withdrawn")
    return outcome
