"""An archive's lists and its state. Each job raises Refusal if an error stops it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import pandas as pd

from batch.archive.event_states import event_states
from batch.archive.far_ahead import FAR_AHEAD
from batch.archive.list_corrections import corrections, corrections_table
from batch.archive.open_questions import questions_of
from batch.archive.opening import open_archive
from batch.archive.rating_lists import rating_list
from batch.archive.recording import bind_decisions
from batch.archive.run_inputs import Request
from batch.archive.run_outcome import OpenArchive
from batch.archive.settings import read_settings
from batch.disk.folder import ReportFolder
from batch.disk.lock import locked
from batch.disk.site_folder import SiteChanges, refuse_within_site
from batch.facts.asking import ask as ask_officer
from batch.facts.decisions import accept_suggestions
from batch.facts.questions import Question
from batch.inbox.file_reading import Progress
from batch.jobs.readings import accept_readings
from batch.jobs.report_notes import OFFICER, Hiding, ReportNote, note_for, note_on_published
from batch.model.columns import CORRECTIONS, FEE_TOTALS, TITLES
from batch.model.file_roles import Filed, Role
from batch.model.hidden import NOBODY_HIDDEN, Hidden
from batch.model.list_results import RatingList
from batch.model.messages import Message
from batch.model.months import month_name, month_of
from batch.model.problems import WARNING, Problem, Refusal, by_severity, has_error, problem
from batch.period.period_checks import UNKNOWN_FIELD
from batch.period.replay import Replay
from batch.reports.documents.fee_statements import fee_totals
from batch.reports.documents.overviews import Overview, corrections_overview, list_overview, titles_overview
from batch.reports.documents.public import public_list, public_rows
from batch.reports.documents.published_tables import files_table, in_words, list_table, problems_table, published
from batch.reports.exports.arbiters_lists import arbiters_files
from batch.reports.report_files import officers_files, overview_files
from batch.reports.style import Style
from batch.reports.words import speaking
from batch.reports.words.languages import ENGLISH

# What the name of a list's report begins with, where it stands beside the usual one.
PUBLIC_COPY, OFFICERS_COPY = "public-", "officer-only-"
LaidOut = tuple[dict[str, bytes], list[Problem]]  # a report's files by their endings, and its writers' warnings


@dataclass(frozen=True)
class Choice:
    """Which lists are wanted: by default the newest of each speed."""

    month: int | None = None
    every_month: bool = False
    speed: str | None = None


@dataclass
class Outcome:
    """What came of `list`, `status`, `publish` or a withdrawal."""

    lists: list[RatingList] = field(default_factory=list)  # made, or newly published
    corrections: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=list(CORRECTIONS)))
    titles: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=list(TITLES)))
    problems: list[Problem] = field(default_factory=list)
    written: list[Path] = field(default_factory=list)
    files: list[Filed] = field(default_factory=list)
    accepted: list[tuple[str, str]] = field(default_factory=list)  # who has been taken for whom
    unpublished: list[tuple[str, int]] = field(default_factory=list)  # by speed and month
    events: int = 0  # that are ready to rate
    event_states: Callable[[], pd.DataFrame | None] = lambda: None
    asked: list[Message] = field(default_factory=list)  # what waits for the officer
    withdrawn: list[tuple[str, int]] = field(default_factory=list)  # by speed and month
    questions_added: int = 0
    facts: Path = Path()
    site: SiteChanges | None = None  # where only the site was updated
    hidden: Hidden = NOBODY_HIDDEN

    @speaking(ENGLISH)
    def for_public(self) -> "Outcome":
        """Returns the outcome with its lists, corrections and titles as anybody may see them."""
        return replace(
            self,
            lists=list(map(public_list, self.lists)),
            corrections=_public_table(self.corrections, self.hidden),
            titles=_public_table(self.titles, self.hidden),
        )

    @speaking(ENGLISH)
    def table(self, name: str) -> pd.DataFrame:
        """Returns the table that `--print NAME` prints. "list" has only the lists of the first speed."""
        if name == "problems":
            return problems_table(self.problems)
        if name == "files":
            return files_table(self.files)
        if name == "events":
            return published("archive-events", self.event_states())
        if name == "corrections":
            return published(name, self.corrections)
        if name == "titles":
            return published(name, self.titles)
        if name in FEE_TOTALS:
            lines = pd.concat([listed.fees for listed in self.lists])
            return published(name, fee_totals(lines, name.removeprefix("fees-by-")))
        if name in ("fees", "non-members"):
            parts = [listed.fees if name == "fees" else listed.non_members for listed in self.lists]
            parts = [part for part in parts if len(part)]
            return published(name, pd.concat(parts) if parts else None)
        parts = [list_table(listed) for listed in self.lists if listed.speed == self.lists[0].speed]
        return pd.concat(parts, ignore_index=True) if parts else published(name)


@contextmanager
def locked_archive(path: Path) -> Iterator[None]:
    """Holds the archive's lock. Raises Refusal if the folder is no archive, or is in use."""
    read_settings(path)  # so that no other folder gets a lock
    with locked(path):
        yield


def chosen_months(archive: OpenArchive, choice: Choice) -> list[tuple[Replay, int]]:
    """Returns the replay and the month of each chosen list. Raises Refusal if there is none."""
    folder = archive.settings.folder
    if choice.speed and choice.speed not in archive.replays:
        raise Refusal(problem("no-such-list", folder, speed=choice.speed))
    chosen = []
    for replay in archive.replays.values():
        if choice.speed not in (None, replay.speed):
            continue
        last = replay.newest if choice.month is None else choice.month
        chosen += [(replay, month) for month in replay.months if month == last or (choice.every_month and month < last)]
    if not chosen:
        raise Refusal(problem("no-such-list.month", folder, month=month_name(choice.month or 0)))
    return chosen


def add_list(outcome: Outcome, listed: RatingList) -> None:
    """Adds a list and its problems to the outcome."""
    outcome.lists.append(listed)
    outcome.problems += listed.problems


def hiding_in(archive: OpenArchive) -> Hiding:
    """Returns who is kept out of that archive's public reports."""
    return Hiding(archive.context.facts, archive.hidden)


def report_name(month: int, speed: str, revision: int) -> str:
    """Returns the name of a published list's report."""
    name = f"list-{month_name(month)}-{speed}"
    return f"{name}-revision-{revision}" if revision > 1 else name


def lay_out(listed: RatingList, style: Style) -> LaidOut:
    """Returns the files of a list's report, and what their writers warn of. A worker process may do this."""
    problems: list[Problem] = []
    return overview_files(partial(list_overview, listed, style.public), style, problems), problems


def write_list(
    outcome: Outcome,
    archive: OpenArchive,
    listed: RatingList,
    folder: ReportFolder,
    style: Style,
    laid_out: LaidOut | None = None,
) -> None:
    """Writes a list's report. If that is public, the officer's own sheets get a report beside it."""
    name = report_name(month_of(listed.month), listed.speed, listed.revision)
    if listed.is_draft:
        name = f"draft-{name}"
    write_list_as(name, outcome, archive, listed, folder, style, laid_out)
    if not style.public:
        return
    name = OFFICERS_COPY + name
    if len(listed.fees) or len(listed.non_members) or folder.has(name):
        try:
            refuse_within_site(folder.path)
        except Refusal as refusal:
            outcome.problems += [replace(reason, severity=WARNING) for reason in refusal.problems]
            return
        files = officers_files(listed, style, outcome.problems)
        outcome.written += folder.write(name, name, files, outcome.problems, ReportNote(OFFICER).text)


def write_list_as(
    name: str,
    outcome: Outcome,
    archive: OpenArchive,
    listed: RatingList,
    folder: ReportFolder,
    style: Style,
    laid_out: LaidOut | None = None,
) -> None:
    """Writes a list's report under that name, with its files for pairing programs if the style has their formats."""
    files, problems = laid_out or lay_out(listed, style)
    outcome.problems += problems
    files |= arbiters_files(listed, style.formats, style.public, outcome.problems, str(folder.path / name))
    if style.public and not listed.is_draft:
        titles = listed.events.get("event", pd.Series(dtype=object))
        note = note_on_published(hiding_in(archive), [*listed.players.index, *listed.waiting.index], titles)
    else:
        note = note_for(style.public, hiding_in(archive))
    outcome.written += folder.write(name, name, files, outcome.problems, note.text)


def _write_table(
    name: str,
    rows: pd.DataFrame,
    overview: Callable[[pd.DataFrame, bool], Overview],
    outcome: Outcome,
    archive: OpenArchive,
    folder: ReportFolder,
    style: Style,
) -> None:
    """Writes the report of the corrections or the titles. An empty one only replaces an earlier report."""
    if rows.empty and not any(folder.path.glob(f"{name}.*")):
        return
    if style.public:
        rows = public_rows(rows, archive.hidden, "cause", "notes")
    files = overview_files(partial(overview, rows, style.public), style, outcome.problems)
    note = note_for(style.public, hiding_in(archive))
    outcome.written += folder.write(name, name, files, outcome.problems, note.text)


def _public_table(rows: pd.DataFrame, hidden: Hidden) -> pd.DataFrame:
    """Returns the corrections or the titles without hidden people and the officer's own words."""
    rows = public_rows(rows, hidden, "cause", "notes")
    return rows.assign(**{key: in_words(rows[key], public=True) for key in ("cause", "notes") if key in rows})


def open_corrections(archive: OpenArchive, rows: pd.DataFrame | None = None) -> pd.DataFrame:
    """The table `corrections`, of the lists that have not been reissued since. `rows` are as the ledger stores them."""
    table = corrections_table(archive, corrections(archive) if rows is None else rows)
    return table[table["is_open"]].reset_index(drop=True)


def add_corrections(
    outcome: Outcome, archive: OpenArchive, rows: pd.DataFrame, folder: ReportFolder | None, style: Style
) -> None:
    """Adds the table `corrections` to the outcome, and writes its report if there is a folder."""
    outcome.corrections = rows
    if len(rows):
        outcome.problems.append(problem("corrections", archive.settings.folder, figures=len(rows)))
    if folder:
        _write_table("corrections", rows, corrections_overview, outcome, archive, folder, style)


def add_titles(outcome: Outcome, archive: OpenArchive, folder: ReportFolder | None, style: Style) -> None:
    """Adds the table `titles` to the outcome, and writes its report if there is a folder."""
    from batch.jobs.titles import titles  # with the rules on norms, which a bare list need not wait for

    outcome.titles, _ = titles(archive)
    if folder:
        _write_table("titles", outcome.titles, titles_overview, outcome, archive, folder, style)


def add_questions(outcome: Outcome, archive: OpenArchive, questions: list[Question], language: str) -> None:
    """Writes new questions into the facts workbook. If that fails, the outcome gets the problem."""
    try:
        with speaking(language):
            outcome.questions_added = ask_officer(archive.context.facts, questions, for_archive=True)
    except Refusal as refusal:
        outcome.problems += refusal.problems


def bind_if_possible(archive: OpenArchive) -> None:
    """Notes in the ledger what new decisions refer to. A refusal is ignored, so that a read-only copy gives lists."""
    with suppress(Refusal):
        bind_decisions(archive)


@speaking(ENGLISH)
def make_lists(
    path: Path,
    facts: Path | None,
    choice: Choice,
    out: Path | None,
    style: Style,
    accept: bool = False,
    skip_faulty: bool = False,
    with_titles: bool = False,
    progress: Progress | None = None,
    binds: bool = True,
    accept_reading: bool = False,
) -> Outcome:
    """Replays the archive, and returns the chosen lists as drafts. Reports are written only with `out`.

    If an event has an error there are no lists, unless `skip_faulty`. With `accept`, clear suggestions of who is
    who are saved first, and with `accept_reading` the proposed readings. If it `binds`, the ledger learns what the
    officer's new decisions refer to.
    """
    with locked_archive(path):
        notes = accept_readings(path, facts) if accept_reading else []
        request = Request(choice.month, progress=progress)
        archive = open_archive(path, facts, request)
        accepted = accept_suggestions(archive.people.doubts, archive.context.facts) if accept else []
        if accepted:
            archive = open_archive(path, facts, request)
        outcome = Outcome(
            problems=[*archive.problems, *notes],
            files=archive.files,
            accepted=accepted,
            hidden=archive.hidden,
            facts=archive.context.facts.path,
        )
        folder = ReportFolder(out, [outcome.facts]) if out else None
        is_whole = not has_error(archive.problems)
        if is_whole or skip_faulty:
            for replay, month in chosen_months(archive, choice):
                listed = replace(rating_list(archive, replay, month, annotated=bool(folder)), is_draft=True)
                add_list(outcome, listed)
                if folder:
                    write_list(outcome, archive, listed, folder, style)
        if is_whole:
            add_corrections(outcome, archive, open_corrections(archive), folder, style)
        if outcome.lists and (folder or with_titles):
            add_titles(outcome, archive, folder, style)
        if folder:
            add_questions(outcome, archive, questions_of(archive), style.language)
        if binds:
            bind_if_possible(archive)
    return replace(outcome, problems=by_severity(outcome.problems))


@speaking(ENGLISH)
def status(path: Path, facts: Path | None, ask: bool = False, language: str = ENGLISH) -> Outcome:
    """Returns all that `list --skip-faulty` would report, and never raises. With `ask`, new questions are saved."""
    try:
        with locked_archive(path):
            archive = open_archive(path, facts)
            outcome, questions = state_of(archive), questions_of(archive)
            outcome.asked = _waiting(questions, outcome.problems)
            if ask:
                add_questions(outcome, archive, questions, language)
    except Refusal as refusal:
        return Outcome(problems=list(refusal.problems))
    return replace(outcome, problems=by_severity(outcome.problems))


def _waiting(questions: list[Question], problems: list[Problem]) -> list[Message]:
    """Returns a line for each thing that waits for the officer. All assumed K share one, as one answer can do."""
    lines = [question.summary for question in questions if question.is_open and isinstance(question.summary, Message)]
    codes = (*FAR_AHEAD, UNKNOWN_FIELD)
    lines += dict.fromkeys(problem.message for problem in problems if problem.message.code in codes)
    if players := sum(problem.message.params["players"] for problem in problems if problem.code == "k-assumed"):
        lines.append(Message("k-assumed", players=players))
    return lines


def state_of(archive: OpenArchive) -> Outcome:
    """Returns the newest lists, the open corrections and what is unpublished. It writes nothing."""
    rated = {
        info.number
        for info, incoming in zip(archive.events.infos, archive.incoming, strict=True)
        if incoming.role != Role.ERROR
    }
    rated |= {version.info.number for version in archive.versions if version.lists} - archive.window.held
    outcome = Outcome(files=archive.files, events=len(rated), facts=archive.context.facts.path)
    outcome.event_states = partial(event_states, archive)
    for replay, month in chosen_months(archive, Choice()):
        add_list(outcome, rating_list(archive, replay, month))
        outcome.unpublished += [(replay.speed, due) for due in unpublished(replay) if due <= month]
    if not has_error(archive.problems):
        add_corrections(outcome, archive, open_corrections(archive), None, Style())
    return outcome


def unpublished(replay: Replay) -> list[int]:
    """Returns the months whose lists are not published. A list that begins with nobody has none in its first month."""
    first = 0 if replay.plan.has_opening else 1
    return [month for month in list(replay.months)[first:] if month not in replay.plan.published]
