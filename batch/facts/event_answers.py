"""What the officer has said of an event."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from batch.facts.file_cells import file_as_kept, file_in_cell, names_a_file, plain_path
from batch.facts.workbook_layout import HOLD, SEPARATE, USE_THIS, Facts, Row
from batch.model.event import EventInfo
from batch.model.messages import Message, Text
from batch.model.names import fold
from batch.model.problems import Refusal

WHOLE_EVENT = "event"  # the scope of a hold that is on no single version
_ON_COPIES = (HOLD, USE_THIS, SEPARATE)
_AGAINST = " vs"  # in the cell Version, between the version that the row is about and its rivals


@dataclass(frozen=True)
class EventAnswer:
    """The answers that the sheet Events gives for one event. The fields are the keys of its columns."""

    row: int
    start: date | None = None
    end: date | None = None
    speed: str = ""
    rules: str = ""
    kind: str = ""
    host: str = ""
    rounds: float = 0
    games_a_round: str = ""
    only_for: str = ""
    decision: str = ""
    name: str = ""
    reason: str = ""
    approved: frozenset[str] = frozenset()
    time_control: str = ""
    days: tuple[date, ...] = ()
    place: str = ""
    arbiter: str = ""
    deputies: str = ""
    organiser: str = ""
    system: str = ""
    program: str = ""
    tie_breaks: str = ""

    def fault(self, facts: Facts, key: str, code: str, /, **params: Any) -> Refusal:
        """A refusal at that field of the answer's row."""
        return Refusal(facts.fault("Events", self.row, key, code, **params))


class VersionChoice(NamedTuple):
    """A decision on one version of an event."""

    decision: str
    rivals: frozenset[str] | None  # the versions that it was weighed against; None for those that are there now
    row: Row

    def covers(self, rival: str) -> bool:
        """Whether the decision was taken against the version with that digest."""
        return self.rivals is None or rival in self.rivals


def version_cell(digest: str, rivals: Iterable[str]) -> str:
    """The cell Version for a choice between one version and its rivals."""
    return " ".join([digest + _AGAINST, *sorted(rivals)])


def has_rivals(row: Row) -> bool:
    """Whether the row was asked as a choice among versions."""
    return _AGAINST in (row["version"] or "")


def with_event_starts(facts: Facts, infos: Sequence[EventInfo]) -> Facts:
    """The facts, with `held_by_start` filled in.

    A hold whose Start is that of an event of its name means that event. Any other Start corrects the date.
    """
    holds = [row for row in facts.rows("Events") if row["decision"] == HOLD and row["start"] and not row["version"]]
    if not holds:
        return facts
    starts = {(fold(name), info.start) for info in infos for name in info.names}
    rows = frozenset(row["row"] for row in holds if (fold(row["event"] or ""), row["start"]) in starts)
    return replace(facts, held_by_start=rows)


def rows_naming(info: EventInfo, facts: Facts, by_file: bool = False) -> list[Row]:
    """The rows whose own cells fit the event, whatever they are bound to.

    Clubs reuse names, so the file must fit too; but an answer follows a moved file. `by_file` takes only the rows
    that name the event's file.
    """
    names = dict.fromkeys(map(fold, info.names))
    named = [row for name in names for row in facts.events_by_name.get(name, [])]
    named = [row for row in named if row["row"] not in facts.held_by_start or row["start"] == info.start]
    if not named:
        return []
    with_version = [row for row in named if row["version"] and row["version"].split()[0] == info.digest]
    named = [row for row in named if not row["version"]]
    # An event that is joined from several files has a row without one.
    kept = "" if len(info.files) > 1 else file_as_kept(info.source.file, facts)

    def fits(row: Row) -> bool:
        """Whether the row's File is a folder around the event's file, its bare name, or where it used to be."""
        file = file_in_cell(row["file"], facts)
        if Path(file) in Path(kept).parents or file == Path(kept).name:
            return True
        # To lose a hold would rate its event, so it also follows a file that has a new name.
        is_hold = row["decision"] == HOLD and not info.published_on
        may_have_moved = is_hold or Path(file).name == Path(kept).name
        return may_have_moved and not names_a_file(file, facts)

    with_file = [row for row in named if row["file"] and file_in_cell(row["file"], facts) == kept]
    if not with_file:
        with_file = [row for row in named if row["file"] and fits(row)]
    without_file = [row for row in named if not row["file"] and not by_file]
    return [*without_file, *with_file, *with_version]


def rows_about(info: EventInfo, facts: Facts, by_file: bool = False) -> list[Row]:
    """The rows that are bound to the event, and those that name it and are not bound to another. The last wins.

    Until the files are sorted, an event has no number, and goes by its name.
    """
    if not facts.rows("Events"):
        return []
    rows = [row for row in rows_naming(info, facts, by_file) if is_free(row, facts) or not info.number]
    rows += [row for row in facts.events_by_number.get(info.number, []) if row not in rows]
    return sorted(rows, key=lambda row: (bool(row["file"] or row["version"]), row["row"]))


def is_free(row: Row, facts: Facts) -> bool:
    """Whether the row may apply to a further event. One with only a title and facts is for all of that title."""
    is_for_all = not (row["file"] or row["version"] or row["decision"] or row["start"] or row["end"] or row["days"])
    return is_for_all or not facts.binding("Events", row).events


def event_answer(info: EventInfo, facts: Facts, by_file: bool = False) -> EventAnswer:
    """All the event's rows as one, with row 0 if there is none. What they decide on copies is left to `choices_on`."""
    given: dict[str, Any] = {"row": 0}
    for row in rows_about(info, facts, by_file):
        cells = {key: row[key] for key in EventAnswer.__annotations__ if row[key] is not None}
        if row["decision"] in _ON_COPIES:
            del cells["decision"]
        given |= cells
    return EventAnswer(**given)


def scope_of(row: Row, facts: Facts) -> str:
    """What a decision on copies is about: WHOLE_EVENT, a cell Version, or "" if it is new and has none."""
    if has_rivals(row):
        return row["version"]
    decision, _, scope = facts.binding("Events", row).scope.partition(": ")
    return scope if decision == row["decision"] else ""


def choices_on(info: EventInfo, facts: Facts) -> Iterator[VersionChoice]:
    """The holds, choices and separations that are about this very version."""
    if not facts.rows("Events"):
        return
    named = rows_naming(info, facts)
    only_bound = [row for row in facts.events_by_number.get(info.number, []) if row not in named]
    for row in (*named, *only_bound):
        if row["decision"] not in _ON_COPIES:
            continue
        digest, _, rivals = scope_of(row, facts).partition(_AGAINST)
        if digest and digest == info.digest:
            yield VersionChoice(row["decision"], frozenset(rivals.split()), row)
        elif not digest and row in named and row in rows_about(info, facts):
            yield VersionChoice(row["decision"], None, row)


def is_passed_over(info: EventInfo, facts: Facts) -> bool:
    """Whether another version of its event was chosen over this one."""
    chosen = (row for row in facts.events_by_number.get(info.number, []) if row["decision"] == USE_THIS)
    return any(info.digest in scope_of(row, facts).partition(_AGAINST)[2].split() for row in chosen)


def holds_on_event(info: EventInfo, facts: Facts) -> list[Row]:
    """The rows that hold back the event, whichever version of it is there."""
    return [
        row
        for row in facts.events_by_number.get(info.number, [])
        if row["decision"] == HOLD and (scope_of(row, facts) == WHOLE_EVENT or _has_no_version(row, info, facts))
    ]


def _has_no_version(row: Row, info: EventInfo, facts: Facts) -> bool:
    """Whether the hold is typed into an old row, whose title or file the event no longer has."""
    return not scope_of(row, facts) and row not in rows_naming(info, facts) and not _has_its_file(row, facts)


def _has_its_file(row: Row, facts: Facts) -> bool:
    return bool(row["file"]) and names_a_file(row["file"], facts)


def holds_file(row: Row) -> bool:
    """Whether the row holds back a file, a folder or a zip file, without naming one of its events."""
    return row["decision"] == HOLD and bool(row["file"]) and row["event"] in (None, name_of_file(row))


def name_of_file(row: Row) -> str:
    """The last name in the row's cell File."""
    return Path(plain_path(row["file"])).name


def held_file(path: Path, facts: Facts) -> Row | None:
    """The row that holds back the file, or a folder or zip file that it is in."""
    for row in filter(holds_file, facts.rows("Events")):
        kept = Path(file_as_kept(str(path), facts))
        if Path(file_in_cell(row["file"], facts)) in (kept, Path(kept.name), *kept.parents):
            return row
    return None


def why_held(row: Row) -> Text:
    """The row's reason, or the words that say it gives none."""
    return row["reason"] or Message("game.no-reason")


def default_speed(facts: Facts) -> str:
    """The officer's speed for the events that state none; "" if there is no such answer."""
    return next((row["speed"] for row in reversed(facts.rows("Defaults")) if row["speed"]), "")
