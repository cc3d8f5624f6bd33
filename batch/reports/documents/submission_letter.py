"""Whether FIDE would take an event: as a letter to its arbiter, as a table, and as the changes to its file."""

import textwrap
from collections.abc import Iterator

import pandas as pd

from batch.model.columns import SUBMISSION
from batch.model.messages import Message
from batch.model.problems import ERROR, NOTE, Problem
from batch.model.submission import EventCheck, Newcomer, SubmissionCheck
from batch.reports.documents.letter import is_for_arbiter, letter, request, whole_letter
from batch.reports.documents.published_tables import published
from batch.reports.words import say, words

_WIDTH = 100


def submission_table(result: SubmissionCheck) -> pd.DataFrame:
    """Returns the published table "submission": a row for each wrong fact of a player."""
    rows = [
        (
            event.info.name,
            fault.no,
            fault.name,
            fault.field,
            fault.in_file,
            fault.on_list,
            "yes" if fault.blocks else "no",
        )
        for event in result.events
        for fault in event.faults
    ]
    return published("submission", pd.DataFrame(rows, columns=list(SUBMISSION)))


def verdict_on(event: EventCheck) -> Message:
    """Returns the sentence that says whether the event can be sent."""
    if not event.is_blocked:
        return Message("fide.ready", event=event.info.name)
    return Message("fide.blocked" if event.stays_blocked else "fide.ready-once-changed", event=event.info.name)


def is_in_letter(problem: Problem) -> bool:
    """Whether the letter tells of one of an event's own problems. The others are the officer's."""
    is_ours = problem.code in ("fide-blocks", "fide-differs")
    return is_ours or problem.severity == ERROR or (is_for_arbiter(problem) and problem.severity != NOTE)


def submission_letter(result: SubmissionCheck) -> str:
    """Returns the letter about every event that has a fault, and any about unread files; "" if there is none."""
    lines = [line for event in result.events for line in _about_event(event)]
    about_events = whole_letter(lines, any(event.stays_blocked for event in result.events)) if lines else ""
    return "\n\n".join(filter(None, (about_events, letter(result.general, result.files))))


def _about_event(event: EventCheck) -> Iterator[str]:
    problems = [*filter(is_in_letter, event.problems), *(fault.problem for fault in event.faults if fault.problem)]
    if not problems:
        return
    yield ""
    yield from textwrap.wrap(say("fide.compared", event=event.info.name, name=event.list_name), _WIDTH)
    sections = {
        "fide.blocking": [_point(problem) for problem in problems if problem.severity == ERROR],
        "fide.not-blocking": [_point(problem) for problem in problems if problem.severity != ERROR],
        "fide.registering": [_registration(player, event.info.federation) for player in event.newcomers],
    }
    for heading, points in sections.items():
        if points:
            yield from ("", *textwrap.wrap(say(heading), _WIDTH))
        for point in points:
            yield from textwrap.wrap(
                point, _WIDTH, initial_indent="  - ", subsequent_indent="    ", break_on_hyphens=False
            )


def _point(problem: Problem) -> str:
    return request(problem) if is_for_arbiter(problem) else words(problem.message)


def _registration(player: Newcomer, host: str) -> str:
    """Returns what is known of a player who needs an ID, and what is still needed to register them."""
    lacks = {
        "fide.birth-date": len(player.born) < len("2011-10-05"),
        "fide-field.sex": not player.sex,
        "fide-field.federation": not player.federation,
        "fide.always-needed": True,
    }
    known = ", ".join(filter(None, (player.born, player.sex, player.federation)))
    parts = [Message("fide.still-needed", missing=[Message(code) for code, is_lacking in lacks.items() if is_lacking])]
    if player.federation and host and player.federation != host:
        parts.append(Message("fide.foreign", federation=player.federation))
    name = f"{player.name} ({known})" if known else player.name
    return say("fide.player", no=player.no, name=name, what=Message("sentences", parts=parts))


def change_lines(event: EventCheck) -> list[str]:
    """Returns a line for each change in the corrected file, and one that says whether that file can be sent."""
    lines = [say("fide.changes" if event.changes else "fide.no-changes", event=event.info.name, name=event.list_name)]
    for change in event.changes:
        old, new = (text or Message("fide.none") for text in (change.in_file, change.on_list))
        what = Message(
            "fide.change", field=Message(f"fide-field.{change.field}"), old=old, new=new, row=change.list_row
        )
        lines.append("  - " + say("fide.player", no=change.no, name=change.name, what=what))
    if event.rests_on_guess:
        lines.append(say("fide.month-unsure", name=event.list_name))
    return [*lines, say("fide.file-blocked" if event.stays_blocked else "fide.file-ready")]
