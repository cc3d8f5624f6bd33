"""The state of a workplace, worked out once for all the pages of the desk."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from batch.archive.list_corrections import corrections, corrections_table
from batch.archive.open_questions import questions_of
from batch.archive.opening import open_archive
from batch.archive.rating_lists import rating_list
from batch.archive.run_inputs import Request
from batch.archive.run_outcome import OpenArchive
from batch.disk.stamps import size_and_time, stamp_of
from batch.facts.questions import Question
from batch.facts.workbook_layout import Facts
from batch.inbox.file_reading import Progress
from batch.inbox.file_search import names_by_folder
from batch.inbox.incoming import IncomingEvent
from batch.jobs import remembered
from batch.jobs.lists import state_of
from batch.jobs.publish import bars_publishing
from batch.jobs.rate import Output, run
from batch.jobs.site import everybody
from batch.jobs.workplaces import Workplace
from batch.ledger.database import BACKUPS
from batch.ledger.stored_events import Version
from batch.model.event import EventInfo
from batch.model.file_roles import Filed
from batch.model.list_results import RatingList
from batch.model.problems import Problem, Refusal, by_severity
from batch.prepare.context import RunContext
from batch.reports.words import speaking
from batch.reports.words.languages import ENGLISH


@dataclass
class Snapshot:
    """A workplace's files, problems, questions and lists. If it has no files, its problems are what stopped it."""

    problems: list[Problem]
    files: list[Filed] = field(default_factory=list)
    incoming: list[IncomingEvent] = field(default_factory=list)
    unopened: dict[str, Version] = field(default_factory=dict)  # by file, the events that `incoming` lacks
    questions: list[Question] = field(default_factory=list)
    facts: Facts = field(default_factory=lambda: Facts(Path()))  # as they were when it was made
    context: RunContext | None = None  # with which its events were prepared
    rated: list[EventInfo] = field(default_factory=list)  # with their dates and speeds settled
    written: list[Path] = field(default_factory=list)  # a single event's reports
    events: int = 0  # that count
    players: pd.DataFrame | None = None  # of single events, unless something stops them all
    archive: OpenArchive | None = None
    lists: list[RatingList] = field(default_factory=list)  # the newest of each speed
    unpublished: list[RatingList] = field(default_factory=list)
    corrections: pd.DataFrame = field(default_factory=pd.DataFrame)  # of the lists that are not reissued
    every_correction: pd.DataFrame = field(default_factory=pd.DataFrame)

    @property
    def speeds(self) -> list[str]:
        return [newest.speed for newest in self.lists]

    @property
    def bars(self) -> list[Problem]:
        """What stops publishing, even up to a month that the officer names."""
        return [problem for problem in self.problems if bars_publishing(problem, month=0)]


def stamp_of_files(place: Workplace) -> str:
    """Returns a stamp that changes whenever a file does that a snapshot reads."""
    found = list(names_by_folder(place.events))
    skipped = (place.reports, place.events, place.folder / BACKUPS)
    for folder, subfolders, names in os.walk(place.folder):
        subfolders[:] = sorted(name for name in subfolders if name[0] != "." and Path(folder, name) not in skipped)
        found.append((Path(folder), [name for name in sorted(names) if not name.startswith((".", "~$"))]))
    found.append((place.home, [str(remembered.FILE)]))
    # As plain text: every page does this for thousands of files, and a Path costs more than the look at the file.
    files = [f"{parent}{os.sep}{name}" for parent, names in found for name in names]
    return stamp_of(files, list(map(size_and_time, files)))


@speaking(ENGLISH)
def snapshot(place: Workplace, progress: Progress | None) -> Snapshot:
    """Works out a workplace. For an archive it writes nothing and needs no lock; single events get their reports."""
    try:
        return _of_archive(place, progress) if place.is_archive else _of_events(place)
    except Refusal as refusal:
        return Snapshot(list(refusal.problems))


def _of_archive(place: Workplace, progress: Progress | None) -> Snapshot:
    archive = open_archive(place.folder, request=Request(keep=everybody, progress=progress))
    state = state_of(archive)
    return Snapshot(
        problems=by_severity(state.problems),
        files=state.files,
        incoming=archive.inbox.events,
        unopened=archive.inbox.unopened,
        questions=questions_of(archive),
        facts=archive.context.facts,
        context=archive.context,
        rated=archive.events.infos,
        archive=archive,
        events=state.events,
        lists=state.lists,
        unpublished=[rating_list(archive, archive.replays[speed], month) for speed, month in state.unpublished],
        corrections=state.corrections,
        every_correction=corrections_table(archive, corrections(archive)),
    )


def _of_events(place: Workplace) -> Snapshot:
    finished = run([place.events], place.options(), Output(place.reports, place.style(), ("players",), asking=False))
    return Snapshot(
        problems=by_severity(finished.problems),
        files=finished.files,
        incoming=finished.incoming,
        questions=finished.questions,
        facts=finished.facts,
        context=finished.context,
        rated=[event.info for event in finished.events],
        written=finished.written,
        events=len(finished.events),
        players=finished.table("players") if finished.files else None,
    )
