"""All that a run needs from one parcel of events, in a form that can travel between processes."""

from dataclasses import dataclass, field

import pandas as pd

from batch.facts.questions import EventQuestion, PlayerQuestion
from batch.inbox.items import Parcel
from batch.jobs.one_event import has_questions, player_questions, rated_in
from batch.jobs.period import Contribution, contribution
from batch.model.packed import Packed
from batch.model.problems import Problem, internal_error
from batch.model.results import Outline
from batch.prepare.desk import Desk
from batch.reports.documents.tables import event_table
from batch.reports.documents.worded import TABLES_OF_EVENT, worded
from batch.reports.files import event_files
from batch.reports.formats.terminal import LEADERS, OF_LEADERS
from batch.reports.style import Style


@dataclass(frozen=True)
class Wanted:
    """What to make of each event. Without a style no report is rendered."""

    style: Style | None = None
    tables: tuple[str, ...] = ()
    checking: bool = False  # also report what matters only to the arbiter
    norms: bool = True
    totals: bool = True  # for a period's summary
    public: bool = False


@dataclass(frozen=True)
class EventOutput:
    name: str  # as its tables have it
    outline: Outline
    leaders: pd.DataFrame  # the first of the standings
    files: dict[str, bytes]  # by the ending of the file's name
    tables: dict[str, pd.DataFrame]
    questions: Packed[list[PlayerQuestion]]
    has_questions: bool
    contribution: Contribution | None


@dataclass
class FileOutput:
    events: list[EventOutput] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    questions: list[EventQuestion] = field(default_factory=list)


def process_parcel(parcel: Parcel, desk: Desk, wanted: Wanted) -> FileOutput:
    output, path = FileOutput(), parcel.infos[0].source.file
    tables = TABLES_OF_EVENT if wanted.style else wanted.tables
    try:
        worked = [*tables, *["norms"] * wanted.norms]
        for rated in rated_in(parcel, desk, output.problems, wanted.checking, worked, output.questions):
            shown = worded(rated, wanted.public, tables)
            made = EventOutput(
                shown.info.name,
                Outline(rated.info, len(rated.players), rated.assumed_k, rated.norms_achieved),
                rated.players[:LEADERS][OF_LEADERS].copy(),
                event_files(rated, shown, wanted.style, output.problems, path) if wanted.style else {},
                {name: event_table(shown, name) for name in wanted.tables},
                Packed(player_questions(rated) if wanted.style else []),
                has_questions(rated),
                contribution(rated, wanted.public) if wanted.totals else None,
            )
            output.events.append(made)
    except Exception as fault:  # our own fault with one file must not lose the others' reports
        output.problems.append(internal_error(fault, path))
    return output
