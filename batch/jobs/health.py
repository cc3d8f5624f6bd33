"""How good an archive's ratings are, and how other rules would do. Neither job changes the archive."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pandas as pd

from batch.archive import pipeline
from batch.archive.opening import open_sources
from batch.archive.run_inputs import Request
from batch.archive.run_outcome import OpenArchive
from batch.archive.settings import Settings, read_settings
from batch.disk.folder import ReportFolder
from batch.disk.site_folder import refuse_within_site
from batch.editions.choice import edition_for, is_built_in
from batch.inbox.file_reading import Progress
from batch.jobs.lists import Choice, chosen_months, locked_archive
from batch.jobs.report_notes import OFFICER, ReportNote
from batch.jobs.snapshot import Snapshot
from batch.model.event import SPEEDS
from batch.model.health_results import Health, Study
from batch.model.problems import ERROR, Problem, Refusal, problem, refuse_errors
from batch.period.replay import Replay
from batch.reports.documents.health_report import study_overview, study_table
from batch.reports.report_files import overview_files
from batch.reports.style import Style
from batch.reports.words import speaking
from batch.reports.words.languages import ENGLISH
from batch.studies.examination import examine
from batch.studies.other_rules import TriedRules
from batch.studies.rule_comparison import compare


@dataclass(frozen=True)
class StudyRequest:
    """What to study. Without `out` nothing is written, and only one list is studied: by default the first."""

    folder: Path
    facts: Path | None = None
    speed: str | None = None
    skip_faulty: bool = False
    out: Path | None = None
    style: Style = field(default_factory=Style)
    progress: Progress | None = None


@dataclass
class Studied:
    studies: list[Study] = field(default_factory=list)  # one for each list
    problems: list[Problem] = field(default_factory=list)  # the errors of the events that are left out
    written: list[Path] = field(default_factory=list)

    @speaking(ENGLISH)
    def table(self) -> pd.DataFrame:
        """Returns the first list's table, `health` or `compare`."""
        return study_table(self.studies[0])


def check_health(request: StudyRequest) -> Studied:
    """Studies how well the archive's ratings predict results, and how they drift. Raises Refusal."""
    return _study(request, "health", examine)


def compare_rules(
    request: StudyRequest, rules: Sequence[str], within: Path = Path(), ks: Sequence[int] = ()
) -> Studied:
    """Replays the archive under each of the rules, and under its own with each of `ks` for everybody. Raises Refusal.

    Its own rules come first, unless two others are named. Rules files are looked for in the folder `within`.
    """
    settings = read_settings(request.folder)
    if ks and not can_try_k(settings):
        raise Refusal(problem("no-k-to-try", request.folder, rules=settings.rules))
    compared = [_tried(name, within) for name in rules]
    if len(rules) < 2:
        compared.insert(0, _tried(settings.rules, settings.folder))
    compared += [_tried(settings.rules, settings.folder)._replace(name=f"K = {k}", k=k) for k in dict.fromkeys(ks)]
    first, second = compared[:2]
    if first.name == second.name and first.source != second.source:
        compared[0] = first._replace(name=str(settings.folder / settings.rules))
    return _study(request, "compare", partial(compare, rules=compared))


def _tried(name: str, folder: Path) -> TriedRules:
    edition_for(name, SPEEDS[0], None, None, folder)  # a faulty file is refused before the long work
    return TriedRules(name, name if is_built_in(name) else str((folder / name).absolute()))


def can_try_k(settings: Settings) -> bool:
    """Whether the archive's rules are of Elo's kind, in which K is a number that can be chosen. Raises Refusal."""
    return settings.list_rules().edition(SPEEDS[0], None, None).system == "elo"


def health_in(snapshot: Snapshot, speed: str) -> Health:
    """Returns the health of one list of an archive that the desk has already worked out."""
    assert snapshot.archive is not None
    return examine(snapshot.archive, snapshot.archive.replays[speed])


@speaking(ENGLISH)
def _study(request: StudyRequest, name: str, study: Callable[[OpenArchive, Replay], Study]) -> Studied:
    out, studied = request.out, Studied()
    if out:
        refuse_within_site(out)
    with locked_archive(request.folder):
        sources = open_sources(request.folder, request.facts, may_cache=False)
        archive = pipeline.work_out(sources, Request(from_opening=True, progress=request.progress))
    studied.problems = [fault for fault in archive.problems if fault.severity == ERROR]
    if not request.skip_faulty:
        refuse_errors(studied.problems)
    chosen = chosen_months(archive, Choice(speed=request.speed))
    if not out:
        chosen = chosen[:1]
    studied.studies = [study(archive, replay) for replay, _ in chosen]
    if out:
        folder = ReportFolder(out, [archive.context.facts.path])
        for result in studied.studies:
            files = overview_files(partial(study_overview, result), request.style, studied.problems)
            stem = f"{name}-{result.speed}"
            studied.written += folder.write(stem, stem, files, studied.problems, ReportNote(OFFICER).text)
    return studied
