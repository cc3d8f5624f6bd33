"""A whole run: many files in, their reports and the period's summary out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from batch.disk.folder import ReportFolder
from batch.facts.asking import ask
from batch.facts.questions import EventQuestion, PlayerQuestion, Question, about_events, about_players
from batch.facts.table_readings import about_readings, accepted_notes, remember_readings
from batch.facts.workbook_layout import Facts
from batch.inbox.incoming import IncomingEvent
from batch.inbox.sorting import Inbox, sort_inbox
from batch.inbox.workers import spread, worker_count
from batch.jobs.one_file import EventOutput, FileOutput, Wanted, in_batches, process_selections
from batch.jobs.period_summary import Contribution, total_period
from batch.jobs.report_notes import Hiding, ReportNote, note_for
from batch.model.event import EventInfo
from batch.model.file_roles import Filed, Role
from batch.model.packed import Packed
from batch.model.problems import ERROR, Problem, Refusal, by_severity, has_error, problem
from batch.model.proposals import Proposal
from batch.model.results import Outline
from batch.prepare.context import Options, RunContext, open_context
from batch.reports.documents.overviews import period_overview
from batch.reports.documents.published_tables import files_table, problems_table, published
from batch.reports.documents.worded import TABLES_OF_EVENT
from batch.reports.report_files import overview_files
from batch.reports.style import Style, require_writers
from batch.reports.words import speaking
from batch.reports.words.languages import ENGLISH

_MOST_ASKED_FOR_K = 200  # a large open's; for more, an officer would rather name a list or a default
_LARGEST_SHARED_LIST = 200_000  # every worker holds its own copy
Progress = Callable[[Iterator[FileOutput], int], Iterable[FileOutput]]


class _OpenPoints(NamedTuple):
    """What is left to ask about a rated event."""

    info: EventInfo
    is_event_asked: bool
    players: Packed[list[PlayerQuestion]]


@dataclass(frozen=True)
class Output:
    """Where reports go and in which style; and the tables to keep in memory."""

    folder: Path | None = None
    style: Style = field(default_factory=Style)
    tables: tuple[str, ...] = ()
    checking: bool = False
    asking: bool = True  # whether questions go into the facts workbook, when reports are written


@dataclass
class Run:
    """What came of a run."""

    problems: list[Problem] = field(default_factory=list)
    written: list[Path] = field(default_factory=list)
    summary: list[Path] = field(default_factory=list)  # of those, the period's
    events: list[Outline] = field(default_factory=list)  # those rated
    leaders: pd.DataFrame = field(default_factory=pd.DataFrame)  # of the last one
    files: list[Filed] = field(default_factory=list)
    incoming: list[IncomingEvent] = field(default_factory=list)  # every event of the inbox, whatever became of it
    questions: list[Question] = field(default_factory=list)
    facts: Facts = field(default_factory=lambda: Facts(Path()))
    context: RunContext | None = None  # unless it could not be opened
    questions_added: int = 0
    parts: dict[str, list[pd.DataFrame]] = field(default_factory=dict)  # by table: each event's rows
    # A function, so that a single event's period is rated only if its table is read.
    period_table: Callable[[], pd.DataFrame] = field(default_factory=lambda: partial(published, "period"))

    @property
    def failed(self) -> bool:
        return has_error(self.problems)

    @speaking(ENGLISH)
    def table(self, name: str) -> pd.DataFrame:
        """Returns the table that `--print NAME` prints."""
        if name == "problems":
            return problems_table(self.problems)
        if name == "files":
            return files_table(self.files)
        if name == "period":
            return self.period_table()
        parts = self.parts.get(name)
        return pd.concat(parts, ignore_index=True) if parts else published(name)


@speaking(ENGLISH)
def run(paths: Iterable[Path], options: Options, output: Output, progress: Progress | None = None) -> Run:
    """Rates every event in the paths, and writes what `output` asks for. Faults never raise: they are in `problems`."""
    try:
        if output.folder:
            require_writers(output.style)
        context = open_context(options)
    except Refusal as refusal:
        return Run(list(refusal.problems))
    inbox = sort_inbox(paths, context)
    result = Run(by_severity(inbox.problems), incoming=inbox.events, facts=context.facts, context=context)
    folder = None
    if output.folder:
        folder = ReportFolder(output.folder, [*(item.path for item in inbox.items), *context.files])

    as_made = _file_outputs(inbox, _wanted(output, inbox), context)
    file_outputs = progress(as_made, len(inbox.selections())) if progress else as_made
    for_ruling = inbox.questions()
    contributions, open_points = _collect(result, file_outputs, for_ruling, folder, output.style.public)

    unnamed = [event.info.name for event in result.events if not event.info.is_titled]
    if unnamed and folder and output.style.public:
        result.problems.append(problem("event-unnamed", events=unnamed))
    if len(contributions) > 1:
        _summarise(result, contributions, output, folder)
    elif contributions:
        result.period_table = partial(_period_of_one, contributions[0], output.style.public)
    result.files = inbox.files(problem for problem in result.problems if problem.code != "cannot-write")
    accepted = _accepted(inbox, result.files)
    if folder:
        readings = list(about_readings(result.problems, context.facts))
        result.questions = [*readings, *_questions(open_points, for_ruling, context.facts)]
        if output.asking and options.facts and (result.events or for_ruling or readings or accepted):
            with speaking(output.style.language):
                _ask(result, context, accepted)
    result.problems += accepted_notes(accepted)
    result.problems = list(dict.fromkeys(result.problems))
    return result


def _wanted(output: Output, inbox: Inbox) -> Wanted:
    """Returns what must be made of each event. Norms and totals take time, and are left out if nothing shows them."""
    writes_reports = output.folder is not None
    has_several = sum(len(selection.infos) for selection in inbox.selections()) > 1
    shows_no_norms = bool(output.tables) and set(output.tables) <= {"players", "games", "period", "files"}
    return Wanted(
        style=output.style if writes_reports else None,
        tables=tuple(name for name in output.tables if name in TABLES_OF_EVENT),
        checking=output.checking,
        norms=writes_reports or not shows_no_norms,
        totals="period" in output.tables or (has_several and (writes_reports or output.checking)),
        public=output.style.public,
    )


def _collect(
    result: Run,
    file_outputs: Iterable[FileOutput],
    for_ruling: list[EventQuestion],
    folder: ReportFolder | None,
    is_public: bool,
) -> tuple[list[Contribution], list[_OpenPoints]]:
    """Adds each file's output to the run as it comes, and its questions to `for_ruling`.

    Returns what the events bring to the period, and what is left to ask about them.
    """
    contributions, open_points = [], []
    times_named = Counter[str]()
    for file in file_outputs:
        result.problems += by_severity(file.problems)
        for_ruling += file.questions
        for event in file.events:
            times_named[event.name] += 1
            note = note_for(is_public, Hiding(result.facts), event.name)
            page = _keep(result, event, times_named[event.name], folder, note)
            if event.contribution:
                contributions.append(replace(event.contribution, page=page))
            open_points.append(_OpenPoints(event.outline.info, event.has_questions, event.questions))
    return contributions, open_points


def _file_outputs(inbox: Inbox, wanted: Wanted, context: RunContext) -> Iterator[FileOutput]:
    """Yields an output for each selection, in order. They are made in worker processes if that pays."""
    workers = 0
    if sum(map(len, context.lists)) <= _LARGEST_SHARED_LIST:
        workers = worker_count(len(inbox.selections()))
    batches = list(in_batches(inbox, workers))
    work = partial(process_selections, wanted=wanted)
    if workers:
        for outputs in spread(work, batches, workers, partial(open_context, context.options)):
            yield from outputs
    else:
        for selections in batches:
            yield from work(selections, context)


def _keep(result: Run, event: EventOutput, occurrence: int, folder: ReportFolder | None, note: ReportNote) -> str:
    """Adds an event to the run and writes its report. Returns the file name of its page, or "".

    `occurrence` counts the events of this name, so that the tables tell them apart.
    """
    info, before = event.outline.info, len(result.written)
    for name, table in event.tables.items():
        labelled = table if occurrence == 1 else table.assign(event=f"{event.name} ({occurrence})")
        result.parts.setdefault(name, []).append(labelled)
    result.events.append(event.outline)
    result.leaders = event.leaders
    if folder:
        # An event without a title has another name in public, and must not get back its report's earlier one.
        _write(result, folder, event.name, folder.owner_of(info.but(name=event.name)), event.files, note)
    return next((path.name for path in result.written[before:] if path.suffix == ".html"), "")


def _write(result: Run, folder: ReportFolder, name: str, owner: str, files: dict[str, bytes], note: ReportNote) -> None:
    try:
        result.written += folder.write(name, owner, files, result.problems, note.text)
    except Refusal as refusal:
        result.problems += refusal.problems


def _summarise(result: Run, contributions: list[Contribution], output: Output, folder: ReportFolder | None) -> None:
    """Totals the events as one period, and writes its summary if there is a folder."""
    refused = sorted(
        {
            Path(problem.file).name
            for problem in result.problems
            if problem.severity == ERROR and problem.code != "cannot-write"
        }
    )
    period = total_period(contributions, refused, output.style.public)
    result.problems += period.problems
    if has_error(period.problems):
        return
    result.period_table = published("period", period.players).copy
    if folder:
        before = len(result.written)
        files = overview_files(partial(period_overview, period, output.style.public), output.style, result.problems)
        _write(result, folder, "period-summary", "period", files, note_for(output.style.public, Hiding(result.facts)))
        result.summary = result.written[before:]


@speaking(ENGLISH)
def _period_of_one(event: Contribution, public: bool) -> pd.DataFrame:
    return published("period", total_period([event], [], public).players)


def _questions(open_points: list[_OpenPoints], for_ruling: list[EventQuestion], facts: Facts) -> list[Question]:
    """Returns the run's questions: about events first, then about players in the order of their events."""
    events = [*for_ruling, *(EventQuestion(event.info) for event in open_points if event.is_event_asked)]
    by_start = sorted(open_points, key=lambda event: event.info.start or date.max)
    players = (question for event in by_start for question in event.players.unpack())
    return [*about_events(events, facts), *about_players(players, facts, _MOST_ASKED_FOR_K)]


def _accepted(inbox: Inbox, files: list[Filed]) -> list[Proposal]:
    """Returns the proposals that have had the officer's yes in this run, but for those of files that are held back."""
    held = {filed.file for filed in files if filed.role == Role.HELD}
    proposals = (proposal for item in inbox.items for proposal in item.reading.proposals)
    return [proposal for proposal in proposals if proposal.is_accepted and proposal.file not in held]


def _ask(result: Run, context: RunContext, accepted: list[Proposal]) -> None:
    try:
        remember_readings(accepted, context.facts)
        result.questions_added = ask(context.facts, result.questions, context.options.columns)
    except Refusal as refusal:
        result.problems += refusal.problems
