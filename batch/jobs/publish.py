"""Freezes an archive's new lists and writes the rating site."""

from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np

from batch.archive.corrections import entries
from batch.archive.history import histories
from batch.archive.lists import rating_list
from batch.archive.months import month_name, month_of
from batch.archive.opened import Opened, bar_of
from batch.archive.published import entries_path, frozen_list, list_path, published_months
from batch.archive.replay import Replay
from batch.disk.atomic import write_folder, write_together
from batch.disk.folder import ReportFolder
from batch.jobs.lists import Choice, Outcome, add_corrections, add_list, add_questions, chosen_months, opened
from batch.model.problems import ERROR, Problem, by_severity, problem, refuse_errors
from batch.reports.documents.tables import list_table, published
from batch.reports.documents.worded import worded_history
from batch.reports.formats.csv_files import csv_file
from batch.reports.style import Style

SITE = "site"


def bars_publishing(found: Problem, month: int | None = None) -> bool:
    """Unless the officer names the `month`, publishing would freeze every list up to a mistyped year."""
    is_far_off = found.code == "long-gap" and found.message.params["month"] > month_name(month_of(date.today()) + 1)
    return found.severity == ERROR or bool(bar_of(found)) or (is_far_off and month is None)


def publish(path: Path, facts: Path | None, choice: Choice, out: Path, style: Style) -> Outcome:
    """Raises Refusal if an error stops it."""
    with opened(path, facts) as archive:
        outcome, settings = Outcome(facts=archive.desk.facts.path), archive.settings
        stopping = (one for one in archive.problems if bars_publishing(one, choice.month) and not bar_of(one))
        refuse_errors([replace(one, severity=ERROR) for one in stopping])
        everyone = ~archive.people.table["pending"].to_numpy()
        replays = archive.replay(choice.month, None if archive.unsettled else everyone)
        add_questions(outcome, archive, replays.values())
        if archive.unsettled:
            refusal = problem("not-ready", path, unsettled=archive.unsettled)
            barring = [replace(found, severity=ERROR) for found in archive.problems if bar_of(found)]
            return replace(outcome, problems=[*barring, refusal, *outcome.problems])
        outcome.problems[:0] = archive.problems
        folder = ReportFolder(out, [outcome.facts])
        for replay, month in chosen_months(archive, replays, replace(choice, every_month=True)):
            if month not in published_months(settings, replay.speed):
                made = rating_list(archive, replay, month)
                record = published("entries", entries(archive, replay, month))
                # The list comes last: until it is there, the month counts as unpublished.
                write_together({entries_path(settings, replay.speed, month): csv_file(record, "entries")})
                write_together({list_path(settings, replay.speed, month): csv_file(list_table(made), "list")})
                add_list(outcome, made, folder, style)
        add_corrections(outcome, archive, replays.values(), folder, style)
        outcome.written.append(_write_site(archive, replays, everyone, out, style))
    return replace(outcome, problems=by_severity(outcome.problems))


def _write_site(archive: Opened, replays: dict[str, Replay], keep: np.ndarray, out: Path, style: Style) -> Path:
    """It shows the lists as they were frozen, and the replay's sums behind them."""
    from batch.reports.formats.html.site import site_files  # with its template engine, which `status` need not wait for

    lists = [
        frozen_list(archive.settings, speed, replay.months[month], archive.people.register)
        for speed, replay in replays.items()
        for month in published_months(archive.settings, speed)
        if month in replay.months
    ]
    history = histories(
        archive, replays.values(), keep, {made.speed: month_of(made.month) for made in lists}, with_sources=False
    )
    write_folder(out / SITE, site_files(lists, worded_history(history, public=True), replace(style, public=True)))
    return out / SITE / "index.html"
