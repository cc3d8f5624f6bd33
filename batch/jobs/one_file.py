"""All that a run needs from its parcels of events, in a form that can travel between processes."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import pandas as pd

from batch.facts.questions import EventQuestion, PlayerQuestion
from batch.inbox.items import Parcel
from batch.jobs.one_event import has_questions, player_questions, prepared_together, rated_of
from batch.jobs.period import Contribution, contribution
from batch.model.event import Event
from batch.model.packed import Packed
from batch.model.problems import Problem, internal_error
from batch.model.results import Outline
from batch.prepare.desk import Desk
from batch.reports.documents.tables import event_table
from batch.reports.documents.worded import TABLES_OF_EVENT, worded
from batch.reports.files import event_files
from batch.reports.formats.terminal import LEADERS, OF_LEADERS
from batch.reports.style import Style

_MOST_IN_BATCH = 10  # a batch's reports are all held in memory
_BATCHES_FOR_A_CORE = 4  # at least, so that the cores finish at about the same time
_WITHOUT_WORKING = frozenset(("xlsx", "csv"))  # the formats that do not write out each player's sum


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


def in_batches(parcels: Sequence[Parcel]) -> list[Sequence[Parcel]]:
    size = max(1, min(_MOST_IN_BATCH, len(parcels) // (_BATCHES_FOR_A_CORE * (os.cpu_count() or 1))))
    return [parcels[first : first + size] for first in range(0, len(parcels), size)]


def process_parcels(parcels: Sequence[Parcel], desk: Desk, wanted: Wanted) -> list[FileOutput]:
    """An output for each. Our own fault with one file must not lose the others' reports."""
    paths = [parcel.infos[0].source.file for parcel in parcels]
    try:
        prepared = list(prepared_together(parcels, desk))
    except Exception as fault:
        if len(parcels) == 1:
            return [FileOutput(problems=[internal_error(fault, paths[0])])]
        return [output for parcel in parcels for output in process_parcels([parcel], desk, wanted)]
    return [_output(*own, path, desk, wanted) for own, path in zip(prepared, paths, strict=True)]


def _output(events: Iterable[Event], problems: list[Problem], path: str, desk: Desk, wanted: Wanted) -> FileOutput:
    output = FileOutput(problems=problems)
    tables = TABLES_OF_EVENT if wanted.style else wanted.tables
    worked = [*tables, *["norms"] * wanted.norms]
    working = wanted.style is not None and not _WITHOUT_WORKING.issuperset(wanted.style.formats)
    try:
        for rated in rated_of(events, desk, output.problems, wanted.checking, worked, output.questions, working):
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
    except Exception as fault:
        output.problems.append(internal_error(fault, path))
    return output
