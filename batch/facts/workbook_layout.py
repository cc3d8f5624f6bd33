"""The layout of the facts workbook, in which the officer tells us what the files do not.

It is stored data: a later release must still open it. Add columns and sheets freely, since both are
found by name; rename or reinterpret one only with a new FORMAT_VERSION and a migration.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from batch.editions.title_rules import title_rules
from batch.model.bindings import Binding, RowKey
from batch.model.event import APPROVALS, SPEEDS, Source
from batch.model.messages import Message
from batch.model.names import fold
from batch.model.problems import Problem
from batch.model.proposals import MEANINGS

FORMAT_VERSION = 1
VERSION_LABEL = "Format version"
ABOUT = "About"
OTHER_LIST = "other"  # under rules that are not FIDE's
ALL = "all"
# Each decision that takes a suggestion, and the field that holds that suggestion.
SUGGESTIONS = {"same as 1": "first", "same as 2": "second", "same as 3": "third"}
NEW_PLAYER = "new player"
DECISIONS = (*SUGGESTIONS, "different person", NEW_PLAYER)
HOLD, AS_IT_STANDS, USE_THIS, SEPARATE = "hold back", "rate unfinished", "use this copy", "separate event"
CONFIRMATIONS, YES, NO = "Confirmations", "yes", "no"
ARCHIVE_SHEETS = ("Identities", "Merged IDs", "Adjustments", CONFIRMATIONS)
NOT_PUBLIC, MINORS = "Not public", "minors"
CODE_PAGES = "Code pages"
READINGS, NO_GAMES = "Readings", "no games"
DEFAULT_NAME = "facts.xlsx"


@dataclass(frozen=True)
class SheetColumn:
    """A column. `kind` names its parser; `answer` marks the cells that the officer fills in."""

    key: str
    heading: str
    kind: str
    width: int
    answer: bool = False
    choices: tuple[str, ...] = ()

    @property
    def label(self) -> Message:
        """Its heading for people. The workbook's own stays English."""
        return label_of("field", self.heading)


def label_of(section: str, english: str) -> Message:
    """The words for a heading, a choice or a sheet."""
    return Message(f"{section}.{'-'.join(re.findall('[a-z0-9]+', english.lower()))}")


# fmt: off
SHEETS: dict[str, tuple[SheetColumn, ...]] = {
    "Identities": (
        SheetColumn("name", "Name", "text", 26),
        SheetColumn("known_id", "ID", "id", 11),
        SheetColumn("known_federation", "Fed.", "federation", 6),
        SheetColumn("born", "Born", "year", 6),
        SheetColumn("event", "Event", "text", 32),
        SheetColumn("no", "No.", "whole", 5),
        SheetColumn("question", "Why we ask", "text", 34),
        SheetColumn("first", "Suggestion 1", "text", 34),
        SheetColumn("second", "Suggestion 2", "text", 24),
        SheetColumn("third", "Suggestion 3", "text", 24),
        SheetColumn("decision", "Decision", "choice", 16, answer=True, choices=DECISIONS),
        SheetColumn("same_as", "Or same as", "text", 20, answer=True),
    ),
    "Players": (
        SheetColumn("name", "Name", "text", 28),
        SheetColumn("known_federation", "Fed.", "federation", 7),
        SheetColumn("known_id", "Known as", "id", 11),
        SheetColumn("event", "Event", "text", 34),
        SheetColumn("no", "No.", "whole", 6),
        SheetColumn("date", "Date", "date", 12),
        SheetColumn("speed", "List", "choice", 10, choices=(*SPEEDS, OTHER_LIST)),
        SheetColumn("rating", "Rating", "rating", 9),
        SheetColumn("question", "Why we ask", "text", 44),
        SheetColumn("assumed_k", "Assumed K", "text", 13),
        SheetColumn("k", "K", "k", 7, answer=True),
        SheetColumn("born", "Birth year", "year", 12, answer=True),
        SheetColumn("id", "ID", "id", 12, answer=True),
        SheetColumn("title", "Title", "title", 8, answer=True),
        SheetColumn("sex", "Sex", "choice", 7, answer=True, choices=("m", "f")),
        SheetColumn("federation", "Federation", "federation", 13, answer=True),
        SheetColumn("standard", "Standard rating", "rating", 16, answer=True),
        SheetColumn("fide_id", "FIDE ID", "id", 12, answer=True),
        SheetColumn("club", "Club", "text", 24, answer=True),
        SheetColumn("region", "Region", "text", 16, answer=True),
        SheetColumn("aliases", "Other names", "text", 30, answer=True),
    ),
    "Events": (
        SheetColumn("event", "Event", "text", 40),
        SheetColumn("file", "File", "text", 34),
        SheetColumn("assumed_start", "Assumed start", "text", 16),
        SheetColumn("start", "Start", "date", 12, answer=True),
        SheetColumn("end", "End", "date", 12, answer=True),
        SheetColumn("assumed_speed", "Assumed speed", "text", 17),
        SheetColumn("speed", "Speed", "choice", 11, answer=True, choices=SPEEDS),
        SheetColumn("rules", "Rules", "text", 16, answer=True),
        SheetColumn("kind", "Kind", "choice", 30, answer=True, choices=tuple(title_rules().kinds)),
        SheetColumn("host", "Host federation", "federation", 17, answer=True),
        SheetColumn("rounds", "Rounds", "whole", 9, answer=True),
        SheetColumn("games_a_round", "Games a round", "choice", 15, answer=True, choices=("1", "2")),
        SheetColumn("only_for", "Only for", "text", 24, answer=True),
        SheetColumn("question", "Why we ask", "text", 50),
        SheetColumn(
            "decision", "Decision", "choice", 16, answer=True, choices=(HOLD, AS_IT_STANDS, USE_THIS, SEPARATE)
        ),
        SheetColumn("name", "New name", "text", 30, answer=True),
        SheetColumn("reason", "Reason", "text", 36, answer=True),
        SheetColumn("approved", "Approved", "choices", 16, answer=True, choices=APPROVALS),
        SheetColumn("time_control", "Time control", "text", 24, answer=True),
        SheetColumn("days", "Round dates", "dates", 30, answer=True),
        SheetColumn("place", "City", "text", 18, answer=True),
        SheetColumn("arbiter", "Chief arbiter", "text", 26, answer=True),
        SheetColumn("deputies", "Deputy arbiters", "text", 26, answer=True),
        SheetColumn("organiser", "Organiser", "text", 26, answer=True),
        SheetColumn("system", "Pairing system", "text", 18, answer=True),
        SheetColumn("program", "Pairing program", "text", 18, answer=True),
        SheetColumn("tie_breaks", "Tie-breaks", "text", 18, answer=True),
        SheetColumn("version", "Version", "text", 24),
    ),
    "Defaults": (
        SheetColumn("question", "Why we ask", "text", 60),
        SheetColumn("list", "List", "choice", 10, answer=True, choices=(ALL, *SPEEDS, OTHER_LIST)),
        SheetColumn("k_file", "K from file", "text", 26, answer=True),
        SheetColumn("k", "Default K", "k", 11, answer=True),
        SheetColumn("speed", "Default speed", "choice", 15, answer=True, choices=SPEEDS),
    ),
    "Corrections": (
        SheetColumn("event", "Event", "text", 36, answer=True),
        SheetColumn("player", "Player", "text", 26, answer=True),
        SheetColumn("round", "Round", "whole", 8, answer=True),
        SheetColumn("opponent", "Opponent", "text", 26, answer=True),
        SheetColumn("result", "Result", "result", 9, answer=True),
        SheetColumn("rating", "Rating", "rating", 9, answer=True),
        SheetColumn("name", "Name", "text", 26, answer=True),
        SheetColumn("date", "Event's start", "date", 14, answer=True),
        SheetColumn("reason", "Reason", "text", 40, answer=True),
    ),
    "Games left out": (
        SheetColumn("event", "Event", "text", 40, answer=True),
        SheetColumn("player", "Player", "text", 28, answer=True),
        SheetColumn("round", "Round", "whole", 9, answer=True),
        SheetColumn("opponent", "Opponent", "text", 28, answer=True),
        SheetColumn("date", "Event's start", "date", 14, answer=True),
        SheetColumn("reason", "Reason", "text", 40, answer=True),
    ),
    "Merged IDs": (
        SheetColumn("id", "ID", "person", 26, answer=True),
        SheetColumn("same_as", "Same as ID", "person", 26, answer=True),
    ),
    "Adjustments": (
        SheetColumn("player", "Player", "text", 28, answer=True),
        SheetColumn("month", "Month", "month", 12, answer=True),
        SheetColumn("speed", "List", "choice", 11, answer=True, choices=SPEEDS),
        SheetColumn("change", "Change", "signed", 9, answer=True),
        SheetColumn("rating", "New rating", "rating", 12, answer=True),
        SheetColumn("reason", "Reason", "text", 50, answer=True),
    ),
    CONFIRMATIONS: (
        SheetColumn("question", "Why we ask", "text", 90),
        SheetColumn("decision", "Decision", "choice", 11, answer=True, choices=(YES, NO)),
        SheetColumn("subject", "Reference", "text", 20),
    ),
    NOT_PUBLIC: (
        SheetColumn("player", "Player", "text", 30, answer=True),
        SheetColumn("group", "Or all", "choice", 12, answer=True, choices=(MINORS,)),
        SheetColumn("reason", "Reason", "text", 40, answer=True),
    ),
    CODE_PAGES: (
        SheetColumn("file", "File", "text", 44, answer=True),
        SheetColumn("code_page", "Code page", "encoding", 14, answer=True),
    ),
    "Columns": (
        SheetColumn("heading", "Heading", "text", 28, answer=True),
        SheetColumn("means", "Means", "field", 20, answer=True),
    ),
    READINGS: (
        SheetColumn("file", "File", "text", 26),
        SheetColumn("column", "Column", "text", 8),
        SheetColumn("label", "Heading or mark", "text", 17),
        SheetColumn("example", "Example", "text", 20),
        SheetColumn("proposed", "Taken for", "meaning", 16),
        SheetColumn("means", "Means", "meaning", 16, answer=True),
        SheetColumn("decision", "Decision", "choice", 11, answer=True, choices=(YES, NO_GAMES)),
        SheetColumn("question", "Why we ask", "text", 70),
        SheetColumn("kind", "Kind", "choice", 22, choices=tuple(MEANINGS)),
        SheetColumn("subject", "Reference", "text", 24),
    ),
}
# fmt: on


def _with_remarks(columns: tuple[SheetColumn, ...]) -> tuple[SheetColumn, ...]:
    """A sheet's columns, with the two that every sheet has: Reason, unless it is there already, and Decided."""
    if not any(column.key == "reason" for column in columns):
        columns += (SheetColumn("reason", "Reason", "text", 30, answer=True),)
    return (*columns, SheetColumn("decided", "Decided", "text", 12, answer=True))


SHEETS = {name: _with_remarks(columns) for name, columns in SHEETS.items()}

# By field key, None where blank. "row" is its number in the sheet, or less than 0 if only the ledger has it.
Row = dict[str, Any]
_UNBOUND = Binding()


@dataclass(frozen=True)
class Facts:
    """The workbook as it was read, and what an archive's ledger has bound its rows to."""

    path: Path
    sheets: Mapping[str, list[Row]] = field(default_factory=dict)
    headings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # those of ours that each sheet has
    bindings: Mapping[RowKey, Binding] = field(default_factory=dict)
    held_by_start: frozenset[int] = frozenset()  # the holds on the sheet Events whose Start says which event they mean
    places: Mapping[str, Mapping[str, int]] = field(default_factory=dict)  # by sheet and key, where each column stands

    def rows(self, sheet: str) -> list[Row]:
        return self.sheets.get(sheet, [])

    def problem(self, sheet: str, row: int, code: str, /, **params: Any) -> Problem:
        """A problem at a row of that sheet; at the whole sheet for a row that only the ledger has."""
        return Source(str(self.path), sheet).problem(code, max(row, 0), **params)

    def fault(self, sheet: str, row: int, key: str, code: str, /, **params: Any) -> Problem:
        """A problem at one field of a row.

        Its `column` counts the sheet's columns in SHEETS, from 1. Its location is the cell, wherever that stands.
        """
        column = [column.key for column in SHEETS[sheet]].index(key) + 1
        place = self.places.get(sheet, {}).get(key, 0)
        return replace(Source(str(self.path), sheet).problem(code, max(row, 0), place, **params), column=column)

    def binding(self, sheet: str, row: Row) -> Binding:
        """What the row refers to; an empty binding if it is not bound yet."""
        return self.bindings.get((sheet, row["row"]), _UNBOUND)

    def confirmed(self, subject: str) -> bool | None:
        """The officer's yes or no to that question; None while it is open."""
        answers = [row["decision"] for row in self.rows(CONFIRMATIONS) if row["subject"] == subject and row["decision"]]
        return answers[-1] == YES if answers else None

    @cached_property
    def events_by_number(self) -> dict[int, list[Row]]:
        """The bound rows of the sheet Events, by the number of each event that they refer to."""
        bound: dict[int, list[Row]] = {}
        for row in self.rows("Events"):
            for number in self.binding("Events", row).events:
                bound.setdefault(number, []).append(row)
        return bound

    @cached_property
    def events_by_name(self) -> dict[str, list[Row]]:
        """The rows of the sheet Events, by their cell Event without case or accents."""
        named: dict[str, list[Row]] = {}
        for row in self.rows("Events"):
            named.setdefault(fold(row["event"] or ""), []).append(row)
        return named

    @property
    def columns(self) -> dict[str, str]:
        """What the officer has said that headings mean."""
        return {row["heading"]: row["means"] for row in self.rows("Columns") if row["heading"] and row["means"]}
