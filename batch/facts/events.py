"""What the officer has said of an event."""

import os
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from batch.facts.layout import Facts
from batch.model.event import EventInfo
from batch.model.names import fold
from batch.model.problems import Refusal


@dataclass(frozen=True)
class EventAnswer:
    row: int
    start: date | None = None
    end: date | None = None
    speed: str = ""
    rules: str = ""
    kind: str = ""
    host: str = ""
    rounds: float = 0
    only_for: str = ""

    def fault(self, facts: Facts, code: str, /, **params: Any) -> Refusal:
        return Refusal(facts.problem("Events", self.row, code, **params))


def file_as_kept(file: str, facts: Facts) -> str:
    """Relative to the workbook, so that a folder can be moved or shared whole."""
    try:
        return Path(os.path.relpath(Path(file).resolve(), facts.path.resolve().parent)).as_posix()
    except ValueError:  # on another drive
        return Path(file).resolve().as_posix()


def event_answer(info: EventInfo, facts: Facts) -> EventAnswer:
    """With row 0 if there is none. Clubs reuse names, so the file must fit too; but an answer follows a moved file."""
    if not (named := facts.events_by_name.get(fold(info.name))):
        return EventAnswer(0)
    kept = file_as_kept(info.source.file, facts)

    def moved(file: str) -> bool:
        return Path(file).name == Path(kept).name and not (facts.path.parent / file).exists()

    fitting = [row for row in named if row["file"] == kept] or [
        row for row in named if not row["file"] or moved(row["file"])
    ]
    given = {key: row[key] for row in fitting for key in EventAnswer.__annotations__ if row[key] is not None}
    return EventAnswer(row=given.pop("row", 0), **given)
