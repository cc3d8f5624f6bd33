"""What a run over an archive has worked out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from batch.archive import archive_checks
from batch.archive.published import Published
from batch.archive.run_inputs import Sources
from batch.archive.settings import Settings
from batch.archive.window import Window
from batch.inbox.incoming import IncomingEvent
from batch.inbox.sorting import Inbox
from batch.ledger.stored_events import Version
from batch.model.events import Events
from batch.model.file_roles import Filed, Role
from batch.model.hidden import Hidden
from batch.model.messages import Message
from batch.model.problems import ERROR, Problem, has_error
from batch.period.identify import People
from batch.period.listed_people import ListedPeople
from batch.period.replay import Replay
from batch.prepare.context import RunContext

Replays = dict[str, Replay]


@dataclass(frozen=True)
class OpenArchive:
    """The outcome of a run: the events, the people and each speed's lists. Nothing has been written."""

    sources: Sources  # with every decision bound, and with the lists that the events call for
    inbox: Inbox
    listed: ListedPeople
    versions: Sequence[Version]  # the ledger's
    window: Window
    incoming: list[IncomingEvent]  # by position in `events`: first those of the window, then those from files
    events: Events
    placements: pd.DataFrame
    people: People
    replays: Replays
    hidden: Hidden
    problems: list[Problem]

    @property
    def settings(self) -> Settings:
        return self.sources.settings

    @property
    def published(self) -> Published:
        return self.sources.published

    @property
    def context(self) -> RunContext:
        return self.sources.context

    @cached_property
    def files(self) -> list[Filed]:
        return self.inbox.files(self.problems)

    @cached_property
    def left_out(self) -> tuple[str, ...]:
        """The names of the files with an error."""
        if not has_error(self.problems):
            return ()
        faulty = {filed.file for filed in self.files if filed.role == Role.ERROR}
        faulty |= {event.info.source.file for event in self.incoming if event.role == Role.ERROR}
        faulty |= {fault.file for fault in self.problems if fault.severity == ERROR and fault.code == "event-twice"}
        return tuple(sorted(Path(file).name for file in faulty))

    @cached_property
    def unsettled(self) -> tuple[Message, ...]:
        """What bars publishing, besides errors."""
        return archive_checks.unsettled(self.problems)
