"""Compares an archive's list with somebody else's. It changes nothing in the archive."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from batch.archive import pipeline
from batch.archive.opening import open_sources
from batch.archive.run_inputs import Request
from batch.archive.run_outcome import OpenArchive
from batch.archive.settings import read_settings
from batch.archive.window import NEVER
from batch.disk.folder import ReportFolder
from batch.disk.site_folder import refuse_within_site
from batch.jobs.health import StudyRequest
from batch.jobs.lists import Choice, chosen_months, locked_archive
from batch.jobs.report_notes import OFFICER, ReportNote
from batch.model.list_results import ListAudit
from batch.model.messages import Message
from batch.model.months import first_day, month_name, parse_month
from batch.model.problems import Problem, Refusal, by_severity, problem, refuse_errors
from batch.period.replay import Replay
from batch.readers.values.time_control import speed_named_in
from batch.reports.documents.list_audit_report import audit_overview, audit_table
from batch.reports.report_files import overview_files
from batch.reports.words import speaking
from batch.reports.words.languages import ENGLISH
from batch.studies.audit.differing_rows import differing_rows
from batch.studies.audit.their_list import read_their_list

_MONTH_IN_NAME = re.compile(r"(?<![0-9])[0-9]{4}-[0-9]{2}(?![0-9]|-[0-9])")  # a whole date may be the day of export


@dataclass(frozen=True)
class TheirFile:
    """Their list, and what the officer says of how to read it."""

    path: Path
    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None


@dataclass(frozen=True)
class Audited:
    audit: ListAudit
    problems: list[Problem]
    written: list[Path]

    @speaking(ENGLISH)
    def table(self) -> pd.DataFrame:
        """Returns the table that `--print differences` prints."""
        return audit_table(self.audit)


@speaking(ENGLISH)
def audit_list(request: StudyRequest, against: TheirFile, month: int | None = None) -> Audited:
    """Compares a list with theirs, and writes the report if the request has an `out`. Raises Refusal.

    A month or a speed that is not given is the one in the name of their file; or else the newest, and the first.
    """
    if request.out:
        refuse_within_site(request.out)
    if month is None and (named := _MONTH_IN_NAME.search(against.path.name)):
        month = parse_month(named[0])
    request = replace(request, speed=request.speed or _speed_in_name(against.path, request.folder))
    archive = _rated_from(month, request)
    if not request.skip_faulty:
        refuse_errors(archive.problems)
    replay, month = chosen_months(archive, Choice(month, speed=request.speed))[0]

    reading = archive.context.reading
    reading = replace(reading, columns={**reading.columns, **against.columns}, encoding=against.encoding)
    theirs, problems = read_their_list(against.path, reading, archive, replay.speed, replay.months[month].edition)
    rows, compared = differing_rows(archive, replay, month, theirs)
    if not compared:
        raise Refusal(problem("nothing-compared.list", against.path, month=first_day(month)))
    notes, problems = list(_notes(archive, replay, month, theirs)), by_severity(problems)
    audit = ListAudit(first_day(month), replay.speed, against.path.name, compared, rows, notes, tuple(problems))

    written = []
    if request.out:
        files = overview_files(partial(audit_overview, audit), request.style, problems)
        folder = ReportFolder(request.out, [archive.context.facts.path, against.path])
        name = f"audit-{month_name(month)}-{replay.speed}"
        written = folder.write(name, name, files, problems, ReportNote(OFFICER).text)
    return Audited(audit, problems, written)


def _speed_in_name(path: Path, folder: Path) -> str | None:
    """Returns the speed that the file's name gives, if the archive in `folder` has such a list."""
    speed = speed_named_in(path.stem.replace("_", " "))
    return speed if speed in read_settings(folder).speeds else None


def _rated_from(month: int | None, request: StudyRequest) -> OpenArchive:
    """Returns the archive with every game's sums from that list on; without a month, from the last published one."""
    with locked_archive(request.folder):
        sources = open_sources(request.folder, request.facts, may_cache=False)
        first: float | None = month
        if first is None:
            first = max(sources.published.months(request.speed or sources.settings.speeds[0]), default=NEVER)
        wanted = Request(
            month, lambda people: np.ones(len(people.table), dtype=bool), progress=request.progress, from_month=first
        )
        return pipeline.work_out(sources, wanted)


def _notes(archive: OpenArchive, replay: Replay, month: int, theirs: pd.DataFrame) -> Iterator[Message]:
    """Yields what the reader must know of the two lists."""
    if not archive.published.has(replay.speed, month):
        yield Message("list-audit.draft")
    if archive.left_out:
        yield Message("report.refused", files=archive.left_out)
    if month in replay.official_lists:
        yield Message("list-audit.official")
    if theirs[["previous", "games"]].isna().all().any():
        yield Message("list-audit.more-columns")
