"""Freezes an archive's new lists and writes the rating site."""

from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np

from batch.archive.corrections import entries, is_outdated
from batch.archive.history import histories
from batch.archive.lists import rating_list
from batch.archive.months import month_name, month_of
from batch.archive.opened import Opened, bar_of, replayed
from batch.archive.published import entries_path, frozen_list, latest_revision, list_path, published_months
from batch.archive.replay import Replay
from batch.archive.settings import EVENTS
from batch.disk.atomic import write_folder, write_together
from batch.disk.folder import ReportFolder
from batch.jobs.lists import (
    Choice,
    Outcome,
    add_corrections,
    add_list,
    add_questions,
    chosen_months,
    opened,
    unpublished,
)
from batch.model.problems import ERROR, Problem, Refusal, by_severity, has_error, problem, why_asked
from batch.reports.documents.tables import list_table, published
from batch.reports.documents.worded import worded_history
from batch.reports.formats.csv_files import csv_file
from batch.reports.style import Style
from batch.reports.words import speaking
from batch.reports.words.languages import ENGLISH

SITE = "site"


def bars_publishing(found: Problem, month: int | None = None) -> bool:
    """Unless the officer names the `month`, publishing would freeze every list up to a mistyped year."""
    is_far_off = found.code == "long-gap" and found.message.params["month"] > month_name(month_of(date.today()) + 1)
    return found.severity == ERROR or bool(bar_of(found)) or (is_far_off and month is None)


def is_question(found: Problem) -> bool:
    """Whether the officer can settle it with an answer, and without a new file."""
    return (
        bool(bar_of(found))
        or found.code == "k-assumed"
        or bool(why_asked([found]))
        or (bars_publishing(found) and found.severity != ERROR)
    )


@speaking(ENGLISH)
def publish(path: Path, facts: Path | None, choice: Choice, out: Path, style: Style, reissue: bool = False) -> Outcome:
    """With `reissue`, a published list that the files no longer give gets a revision. Raises Refusal."""

    def everyone(archive: Opened) -> np.ndarray | None:
        is_barred = archive.unsettled or has_error(archive.problems)
        return None if is_barred else ~archive.people.table["pending"].to_numpy()

    with opened(path, facts) as archive:
        archive, replays = replayed(archive, choice.month, everyone)
        outcome, settings = Outcome(facts=archive.desk.facts.path), archive.settings
        add_questions(outcome, archive, replays.values(), style.language)
        if barring := [replace(one, severity=ERROR) for one in archive.problems if bars_publishing(one, choice.month)]:
            refusal = [problem("not-ready", path, unsettled=archive.unsettled)] * bool(archive.unsettled)
            return replace(outcome, problems=[*barring, *refusal, *outcome.problems])
        outcome.problems[:0] = archive.problems
        folder = ReportFolder(out, [outcome.facts])
        for replay, month in chosen_months(archive, replays, replace(choice, every_month=True)):
            is_new = month in unpublished(archive, replay)
            if is_new or (reissue and choice.month in (None, month) and is_outdated(archive, replay, month)):
                revision = 1 if is_new else latest_revision(settings, replay.speed, month) + 1
                made = replace(rating_list(archive, replay, month), revision=revision)
                record = published("entries", entries(archive, replay, month))
                # The list comes last: until it is there, the month counts as unpublished.
                write_together({entries_path(settings, replay.speed, month, revision): csv_file(record, "entries")})
                write_together({list_path(settings, replay.speed, month, revision): csv_file(list_table(made), "list")})
                add_list(outcome, made, folder, style)
        add_corrections(outcome, archive, replays.values(), folder, style)
        outcome.written.append(_write_site(archive, replays, out, style))
    return replace(outcome, problems=by_severity(outcome.problems))


def _write_site(archive: Opened, replays: dict[str, Replay], out: Path, style: Style) -> Path:
    """It shows the lists as they were frozen, and the replay's sums behind them."""
    from batch.reports.formats.html.site import site_files  # with its template engine, which `status` need not wait for

    lists = [
        frozen_list(archive.settings, speed, replay.months[month], archive.people.register)
        for speed, replay in replays.items()
        for month in published_months(archive.settings, speed)
        if month in replay.months
    ]
    if not lists:
        raise Refusal(problem("no-files", archive.settings.folder / EVENTS))
    keep = ~archive.people.table["pending"].to_numpy()
    history = histories(
        archive, replays.values(), keep, {made.speed: month_of(made.month) for made in lists}, with_sources=False
    )
    write_folder(out / SITE, site_files(lists, worded_history(history, public=True), replace(style, public=True)))
    return out / SITE / "index.html"
