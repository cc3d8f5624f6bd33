"""All that a run needs from one file, in a form that can travel between processes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from batch.facts.questions import Questions, questions_of
from batch.jobs.one_event import prepare, rate_event
from batch.jobs.totals import Contribution, contribution
from batch.model.event import EventInfo
from batch.model.problems import Problem, Refusal, has_error, internal_error
from batch.model.results import RatedEvent
from batch.prepare.desk import Desk
from batch.prepare.players import newcomers_without_year
from batch.readers.events import read_events
from batch.reports.documents.public import public_event
from batch.reports.files import event_files
from batch.reports.formats.terminal import event_line, event_table
from batch.reports.style import Style


@dataclass(frozen=True)
class Wanted:
    """What to make of each event. Without a style no report is rendered."""

    style: Style | None = None
    tables: tuple[str, ...] = ()
    checking: bool = False  # also report what matters only to the arbiter
    norms: bool = True
    totals: bool = True  # for a period's summary
    public: bool = False  # of the tables; the files go by their style


@dataclass(frozen=True)
class EventOutput:
    info: EventInfo
    files: dict[str, bytes]  # by the ending of the file's name
    tables: dict[str, pd.DataFrame]
    line: str
    table: str
    questions: Questions | None
    contribution: Contribution | None


@dataclass
class FileOutput:
    events: list[EventOutput] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def rated_events(
    path: Path, desk: Desk, problems: list[Problem], checking: bool = False, with_norms: bool = True
) -> Iterator[RatedEvent]:
    """The file's events that have no error. The problems of all are added to `problems`."""
    reading = read_events(path, desk.reading)
    problems += reading.problems
    for event in reading.events:
        try:
            event, edition = prepare(event, desk)
        except Refusal as refusal:
            problems += refusal.problems
            continue
        if checking:
            event = event.with_problems(newcomers_without_year(event))
        if has_error(event.problems):
            problems += event.problems
        else:
            rated = rate_event(event, edition, desk, with_norms)
            problems += rated.problems
            yield rated


def process_file(path: Path, desk: Desk, wanted: Wanted) -> FileOutput:
    output = FileOutput()
    try:
        for rated in rated_events(path, desk, output.problems, wanted.checking, wanted.norms):
            shown = public_event(rated) if wanted.public and wanted.tables else rated
            output.events.append(
                EventOutput(
                    rated.info,
                    event_files(rated, wanted.style, output.problems) if wanted.style else {},
                    {name: shown.published(name) for name in wanted.tables},
                    event_line(rated),
                    event_table(rated),
                    questions_of(rated, desk.facts) if wanted.style else None,
                    contribution(rated) if wanted.totals else None,
                )
            )
    except Exception as fault:  # our own fault with one file must not lose the others' reports
        output.problems.append(internal_error(fault, str(path)))
    return output
