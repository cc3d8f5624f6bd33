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
from batch.model.problems import Problem, Refusal, by_severity, has_error
from batch.prepare.context import Options, open_context
from batch.reports.exports.plain_crosstable import crosstable_file
from batch.reports.exports.trf_file import trf_file

# These are about rating the event, which is not being done.
_BESIDE_THE_POINT = ("no-ratings", "date-assumed", "speed-assumed", "before-editions", "other-edition")
_VERSIONS = {"trf": 16, "trf16": 16, "trf26": 26}


def convert_events(
    paths: Iterable[Path], to: str, options: Options, out: Path, semicolon: bool = False, make_up: bool = False
) -> tuple[list[Path], list[Problem], int]:
    """Writes each event as "trf", "trf16", "trf26" or "csv".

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
            event_problems = [problem for problem in event.problems if problem.code not in _BESIDE_THE_POINT]
            problems += event_problems
            if has_error(event_problems):
                continue
            conversion_problems: list[Problem] = []
            try:
                files = _converted(_without_assumptions(event), to, semicolon, make_up, conversion_problems)
                name, owner = event.info.name, folder.owner_of(event.info)
                written += folder.write(name, owner, files, conversion_problems, ReportNote(OFFICIALS, name).text)
            except Refusal as refusal:
                conversion_problems += refusal.problems
            problems += conversion_problems
            asked += _questions(event, conversion_problems)
    try:
        added = ask(context.facts, about_events(asked, context.facts)) if options.facts else 0
    except Refusal as refusal:
        return written, by_severity([*problems, *refusal.problems]), 0
    return written, by_severity(problems), added


def _converted(event: Event, to: str, semicolon: bool, make_up: bool, problems: list[Problem]) -> dict[str, bytes]:
    """Returns the event's file by the ending of its name. What it lacks or loses is added to `problems`."""
    if to in _VERSIONS:
        return {".trf": trf_file(event, problems, _VERSIONS[to], make_up)}
    return {"-crosstable.csv": crosstable_file(event, problems, semicolon)}


def _questions(event: Event, problems: list[Problem]) -> list[EventQuestion]:
    """Returns questions for the facts about the event that its TRF file lacks."""
    lacking = [problem.message.params["what"] for problem in problems if problem.message.code == "trf-lacks"]
    return [EventQuestion(event.info, what) for what in lacking if code_of(what) == "trf.missing"]


def _without_assumptions(event: Event) -> Event:
    """Returns the event without its assumed dates, speed and ratings, which in a file would pass for facts."""
    info, players = event.info, event.players
    info = replace(info, start=None if info.date_is_assumed else info.start, end=known_last_day(info, event.games))
    if info.speed_is_assumed:
        info = replace(info, speed="")
    return replace(event, info=info, players=players.assign(rating=players["rating"].mask(players["made_up"])))
