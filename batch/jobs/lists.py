"""What `list`, `publish` and `explain` do with an archive. Each raises Refusal if an error stops it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from batch.archive.asking import accept_suggestions, ask
from batch.archive.corrections import corrections, entries
from batch.archive.history import histories
from batch.archive.lists import rating_list
from batch.archive.months import month_name, month_of
from batch.archive.opened import Archive, open_archive
from batch.archive.published import entries_path, list_path, published_months
from batch.archive.replay import Replay
from batch.archive.settings import read_settings
from batch.disk.atomic import write_together
from batch.disk.folder import ReportFolder
from batch.disk.lock import locked
from batch.jobs.explain import find_player
from batch.model.columns import published
from batch.model.lists import RatingList
from batch.model.problems import ERROR, Problem, Refusal, by_severity, count_of, problem
from batch.reports.documents.history import history_text
from batch.reports.formats.csv_files import csv_file
from batch.reports.list_files import corrections_files, list_files, list_line
from batch.reports.style import Style

_BARS_PUBLISHING = ("identity-open", "date-assumed", "speed-assumed")


@dataclass(frozen=True)
class Choice:
    """Which lists are wanted: by default the newest of each speed."""

    month: int | None = None
    every_month: bool = False
    speed: str | None = None


@dataclass
class Outcome:
    lists: list[pd.DataFrame] = field(default_factory=list)
    speeds: list[str] = field(default_factory=list)  # of those lists
    corrections: pd.DataFrame = field(default_factory=lambda: published("corrections"))
    lines: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    written: list[Path] = field(default_factory=list)
    questions_added: int = 0
    facts: Path = Path()


def _months(archive: Archive, replays: dict[str, Replay], choice: Choice) -> list[tuple[Replay, int]]:
    folder = str(archive.settings.folder)
    if choice.speed and choice.speed not in replays:
        raise Refusal(problem("no-such-list", f"The archive has no {choice.speed} list.", folder))
    chosen = []
    for replay in (replay for replay in replays.values() if choice.speed in (None, replay.speed)):
        last = archive.newest(replay) if choice.month is None else choice.month
        chosen += [(replay, month) for month in replay.months if month == last or (choice.every_month and month < last)]
    if not chosen:
        assert choice.month is not None
        hint = "Give a month from the opening list on, in step with the period's length."
        raise Refusal(
            problem("no-such-list", f"The archive has no list for {month_name(choice.month)}.", folder, hint=hint)
        )
    return chosen


def _write_list(outcome: Outcome, folder: ReportFolder, made: RatingList, style: Style) -> None:
    name = f"list-{made.month:%Y-%m}-{made.speed}"
    outcome.written += folder.write(name, name, list_files(made, style, outcome.problems))


def _correct(
    outcome: Outcome, archive: Archive, replays: Iterable[Replay], folder: ReportFolder | None, style: Style
) -> None:
    found = pd.concat([corrections(archive, replay) for replay in replays], ignore_index=True)
    outcome.corrections = published("corrections", found)
    if len(found):
        message = f"The replay differs from the published lists in {count_of(len(found), 'figure')}."
        outcome.problems.append(problem("corrections", message, str(archive.settings.folder)))
    # An earlier report must not outlive the differences that it lists.
    if folder and (len(found) or any(folder.path.glob("corrections.*"))):
        outcome.written += folder.write(
            "corrections", "corrections", corrections_files(outcome.corrections, style, outcome.problems)
        )


def _ask(outcome: Outcome, archive: Archive, replays: dict[str, Replay]) -> None:
    try:
        outcome.questions_added = ask(archive, replays)
    except Refusal as refusal:
        outcome.problems += refusal.problems


def make_lists(
    path: Path, facts: Path | None, choice: Choice, out: Path | None, style: Style, accept: bool = False
) -> Outcome:
    """Without `out` nothing is written, unless suggestions are accepted."""
    read_settings(path)
    with locked(path):
        archive = open_archive(path, facts)
        outcome = Outcome(facts=archive.facts.path)
        if accept:
            outcome.lines.append(f"Accepted {count_of(accept_suggestions(archive), 'suggestion')}.")
            archive = open_archive(path, facts)
        replays = archive.replay(choice.month)
        folder = ReportFolder(out, [archive.facts.path]) if out else None
        for replay, month in _months(archive, replays, choice):
            made = rating_list(archive, replay, month, annotated=bool(folder))
            outcome.lists.append(made.published())
            outcome.speeds.append(made.speed)
            outcome.problems += made.problems
            if folder:
                outcome.lines.append(list_line(made))
                _write_list(outcome, folder, made, style)
        _correct(outcome, archive, replays.values(), folder, style)
        if folder:
            _ask(outcome, archive, replays)
    return replace(outcome, problems=by_severity(outcome.problems))


def _refuse_a_far_future(archive: Archive) -> None:
    """Publishing would freeze every list up to a mistyped year."""
    gaps = [replace(found, severity=ERROR) for found in archive.problems if found.code == "long-gap"]
    if gaps and archive.book.games["month"].max() > month_of(date.today()) + 1:
        raise Refusal(*gaps)


def publish(path: Path, facts: Path | None, choice: Choice, out: Path, style: Style) -> Outcome:
    from batch.jobs.site import write_site  # with its template engine, which `list` need not wait for

    read_settings(path)
    with locked(path):
        archive = open_archive(path, facts)
        outcome, settings = (Outcome(facts=archive.facts.path, problems=list(archive.problems)), archive.settings)
        if choice.month is None:
            _refuse_a_far_future(archive)
        everyone = ~archive.people.table["pending"].to_numpy()
        replays = archive.replay(choice.month, None if archive.unsettled else everyone)
        _ask(outcome, archive, replays)
        if archive.unsettled:
            barring = [replace(found, severity=ERROR) for found in archive.problems if found.code in _BARS_PUBLISHING]
            refusal = problem(
                "not-ready", f"Nothing is published, for want of a decision: {', '.join(archive.unsettled)}.", str(path)
            )
            return replace(
                outcome, problems=[*barring, refusal, *(p for p in outcome.problems if p not in archive.problems)]
            )
        folder = ReportFolder(out, [archive.facts.path])
        for replay, month in _months(archive, replays, replace(choice, every_month=True)):
            if month not in published_months(settings, replay.speed):
                made = rating_list(archive, replay, month)
                # The list comes last: until it is there, the month counts as unpublished.
                record = csv_file(published("entries", entries(archive, replay, month)), "entries")
                write_together({entries_path(settings, replay.speed, month): record})
                write_together({list_path(settings, replay.speed, month): csv_file(made.published(), "list")})
                outcome.lines.append(f"Published: {list_line(made)}")
                outcome.problems += made.problems
                _write_list(outcome, folder, made, style)
        outcome.lines = outcome.lines or ["Every list is published already."]
        _correct(outcome, archive, replays.values(), folder, style)
        outcome.written.append(write_site(archive, replays, everyone, out, style))
    return replace(outcome, problems=by_severity(outcome.problems))


def explain_history(path: Path, facts: Path | None, who: str, speed: str | None) -> str:
    read_settings(path)
    with locked(path):
        archive = open_archive(path, facts)
        people = archive.people.table[~archive.people.table["pending"]]
        labels = people["name"] + np.where(people["id"] != "", " (ID " + people["id"] + ")", "")
        found = find_player(people.assign(identity=people.index, label=labels), who, str(path))
        keep = archive.people.table.index.isin(found.index)
        replays = archive.replay(keep=keep)
        last = {replay.speed: month for replay, month in _months(archive, replays, Choice(speed=speed))}
        return history_text(histories(archive, replays.values(), keep, last), archive.unsettled)
