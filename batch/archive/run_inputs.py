"""What a run over an archive starts from, and what its caller wants of it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from batch.archive.decision_changes import Decisions, decisions_in
from batch.archive.published import Published
from batch.archive.settings import Settings
from batch.archive.window import NEVER
from batch.facts.slips import Edit
from batch.facts.workbook_layout import Facts
from batch.inbox.file_reading import Progress
from batch.ledger.database import Ledger
from batch.ledger.stored_lists import read_kept_figures
from batch.model.event import EventInfo
from batch.model.problems import Problem
from batch.period.identify import People
from batch.prepare.context import RunContext


@dataclass(frozen=True)
class Request:
    """What a caller wants of a run, beyond the newest lists."""

    until: int | None = None  # a month up to which every list is wanted, if that is after its newest
    keep: Callable[[People], np.ndarray] | None = None  # marks the people whose sums are to be kept
    from_opening: bool = False  # to rate every game again
    progress: Progress | None = None
    from_month: float = NEVER  # to rate again the games of that list and the later ones
    members: Sequence[tuple[Path, int]] | None = None  # tables with their months, to try in the place of the folder's
    history: Mapping[str, Path] | None = None  # likewise the files of earlier lists, by their paths within the archive


@dataclass(frozen=True)
class Inherited:
    """What an archive of format 1 has in the place of a ledger."""

    given_ids: pd.DataFrame
    lists_of: Callable[[EventInfo], tuple[int, ...]]  # the months of the lists that name an event


@dataclass(frozen=True)
class Sources:
    """All that a run reads, but for the events' files and the given lists."""

    settings: Settings
    published: Published
    decisions: Decisions
    context: RunContext
    workbook: Facts  # as it was read, without the ledger's bindings and rows
    kept: pd.DataFrame  # the published figures that the officer has kept
    to_keep: Mapping[str, Mapping[int, pd.Series]] = field(default_factory=dict)  # by speed, as in a ListPlan
    problems: Sequence[Problem] = ()
    inherited: Inherited | None = None
    edits: Sequence[Edit] = ()  # those in `workbook` that are not saved yet
    without_edits: "Callable[[], Sources] | None" = None

    @classmethod
    def of(cls, settings: Settings, ledger: Ledger, context: RunContext, released: Collection[str] = ()) -> "Sources":
        decisions = decisions_in(context.facts, ledger, released)
        bound = replace(context, facts=decisions.facts)
        return cls(settings, Published.of(ledger), decisions, bound, context.facts, read_kept_figures(ledger))
