"""Writes events in another format, completed from the lists and the officer's answers."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from batch.disk.folder import ReportFolder
from batch.facts.asking import ask
from batch.facts.questions import EventQuestion, about_events
from batch.inbox.sorting import sort_inbox
from batch.inbox.unproved import without_start_rating
from batch.jobs.one_event import prepared_in
from batch.jobs.report_notes import OFFICIALS, ReportNote
from batch.model.event import Event, known_last_day
from batch.model.messages import code_of
from batch.model.months import month_name
from batch.model.problems import Problem, Refusal, by_severity, has_error
from batch.prepare.context import Options, open_context
from batch.prepare.one_month import one_month
from batch.reports.exports.plain_crosstable import crosstable_file
from batch.reports.exports.trf_file import trf_file

# These are about rating the event, which is not being done.
_BESIDE_THE_POINT = ("no-ratings", "date-assumed", "speed-assumed", "before-editions", "other-edition")
_VERSIONS = {"trf": 16, "trf16": 16, "trf26": 26}


def convert_events(
    paths: Iterable[Path],
    to: str,
    options: Options,
    out: Path,
    semicolon: bool = False,
    make_up: bool = False,
    month: int | None = None,
) -> tuple[list[Path], list[Problem], int]:
    """Writes each event as "trf", "trf16", "trf26" or "csv": all of it, or the games of one `month`.

    Returns the files, the problems and the number of questions added. With `make_up`, a TRF file gets rounds
    and colours of our own where the event has none.
    """
    context = open_context(replace(options, start_rating=None))  # in a file it would pass for a real rating
    inbox = sort_inbox(paths, context)
    folder = ReportFolder(out, [*(item.path for item in inbox.items), *context.files])
    problems = list(map(without_start_rating, inbox.problems))
    written: list[Path] = []
    asked: list[EventQuestion] = []
    for selection in inbox.selections():
        for event in prepared_in(selection, context, problems):
            files, event_problems = convert_event(event, to, folder, semicolon, make_up, month)
            written += files
            problems += event_problems
            asked += _questions(event, event_problems)
    try:
        added = ask(context.facts, about_events(asked, context.facts)) if options.facts else 0
    except Refusal as refusal:
        return written, by_severity([*problems, *refusal.problems]), 0
    return written, by_severity(problems), added


def convert_event(
    event: Event, to: str, folder: ReportFolder, semicolon: bool, make_up: bool, month: int | None
) -> tuple[list[Path], list[Problem]]:
    """Writes one prepared event, unless it has an error. Returns its file and its problems."""
    problems = problems_of_file(event)
    if has_error(problems):
        return [], problems
    try:
        if month is not None:
            event = one_month(event, month)
            problems = problems_of_file(event)
        files = _converted(without_assumptions(event), to, semicolon, make_up, problems)
        name, owner = name_and_owner(event, folder, month)
        return folder.write(name, owner, files, problems, ReportNote(OFFICIALS, name).text), problems
    except Refusal as refusal:
        return [], [*problems, *refusal.problems]


def problems_of_file(event: Event) -> list[Problem]:
    """Returns the event's problems, less those that only matter for rating it here."""
    return [problem for problem in event.problems if problem.code not in _BESIDE_THE_POINT]


def name_and_owner(event: Event, folder: ReportFolder, month: int | None) -> tuple[str, str]:
    """Returns the name and the owner of the event's file. Each month has its own, so that none replaces another."""
    name, owner = event.info.name, folder.owner_of(event.info)
    if month is None:
        return name, owner
    return f"{name} {month_name(month)}", f"{owner}-{month_name(month)}"


def _converted(event: Event, to: str, semicolon: bool, make_up: bool, problems: list[Problem]) -> dict[str, bytes]:
    """Returns the event's file by the ending of its name. What it lacks or loses is added to `problems`."""
    if to in _VERSIONS:
        return {".trf": trf_file(event, problems, _VERSIONS[to], make_up)}
    return {"-crosstable.csv": crosstable_file(event, problems, semicolon)}


def _questions(event: Event, problems: list[Problem]) -> list[EventQuestion]:
    """Returns questions for the facts about the event that its TRF file lacks."""
    lacking = [problem.message.params["what"] for problem in problems if problem.message.code == "trf-lacks"]
    return [EventQuestion(event.info, what) for what in lacking if code_of(what) == "trf.missing"]


def without_assumptions(event: Event) -> Event:
    """Returns the event without its assumed dates, speed and ratings, which in a file would pass for facts."""
    info, players = event.info, event.players
    info = replace(info, start=None if info.date_is_assumed else info.start, end=known_last_day(info, event.games))
    if info.speed_is_assumed:
        info = replace(info, speed="")
    return replace(event, info=info, players=players.assign(rating=players["rating"].mask(players["made_up"])))
