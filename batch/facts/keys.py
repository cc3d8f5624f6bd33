"""How a decision is known again: by its sheet and the cells that name its subject, never by its row's number."""

import json
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any, NamedTuple

from batch.facts.workbook_layout import CODE_PAGES, CONFIRMATIONS, NOT_PUBLIC, READINGS, SHEETS, Facts, Row

Cells = dict[str, str]  # a row as text, without its blank cells
# On these sheets one row is asked, and then answered in further cells.
ABOUT = {
    "Identities": ("name", "known_id", "event", "no", "first"),
    "Players": ("name", "known_federation", "known_id", "event", "no", "date", "speed"),
    "Events": ("event", "file", "version"),
    "Defaults": ("list",),
    CONFIRMATIONS: ("subject",),
    CODE_PAGES: ("file",),
    READINGS: ("subject",),
}
CORRECTED_FIELDS = ("result", "rating", "name")
REMARKS = ("reason", "decided")
# The sheets whose rows the ledger binds. The others say how files are read, or hold from the next list.
_SUBJECTS = {
    **{sheet: ABOUT[sheet] for sheet in ("Identities", "Players", "Events")},
    "Corrections": ("event", "date", "player", "round", "opponent"),
    "Games left out": ("event", "date", "player", "round", "opponent"),
    "Merged IDs": ("id", "same_as"),
    "Adjustments": ("player", "month", "speed"),
    NOT_PUBLIC: ("player", "group"),
}


class KeyedRow(NamedTuple):
    """A row with the key under which the ledger knows it."""

    key: str
    sheet: str
    row: Row


def cells_of(row: Mapping[str, Any]) -> Cells:
    """The row as text, without its number and its blank cells."""
    return {key: cell_text(value) for key, value in row.items() if key != "row" and value is not None}


def cell_text(value: Any) -> str:
    """A value as it would be typed."""
    if isinstance(value, frozenset):
        value = tuple(sorted(value))
    if isinstance(value, tuple):
        return ", ".join(map(cell_text, value))
    return f"{value:g}" if isinstance(value, float) else str(value)


def answers_in(sheet: str, cells: Cells) -> Cells:
    """What the row decides, without what it is about, its reason and its date."""
    keys = (field.key for field in SHEETS[sheet] if field.answer)
    return {key: cells[key] for key in keys if key in cells and key not in (*ABOUT.get(sheet, ()), *REMARKS)}


def effect_of(sheet: str, row: Row | None) -> Cells:
    """All of a row that bears on a list. It is empty for a question that has no answer."""
    cells = cells_of(row or {})
    answers = answers_in(sheet, cells)
    return answers | {"reason": cells.get("reason", "")} if answers else {}


def keyed_rows(facts: Facts, published: Mapping[str, Row]) -> list[KeyedRow]:
    """The rows of the sheets that are bound. `published` has, by key, the rows that the published lists rest on."""
    by_subject: dict[tuple[str, str], list[Row]] = {}
    for sheet in _SUBJECTS:
        for row in facts.rows(sheet):
            if cells_of(row).keys() - set(REMARKS):
                by_subject.setdefault((sheet, _subject(sheet, row)), []).append(row)
    published_by_subject: dict[str, dict[str, Row]] = {}
    for key, row in published.items():
        published_by_subject.setdefault(key.rpartition(" ")[0], {})[key] = row
    keyed: list[KeyedRow] = []
    for (sheet, subject), rows in by_subject.items():
        keyed += _numbered(sheet, subject, rows, published_by_subject.get(subject, {}))
    return sorted(keyed, key=lambda keyed_row: (list(_SUBJECTS).index(keyed_row.sheet), keyed_row.row["row"]))


def _subject(sheet: str, row: Row) -> str:
    """What the row is about, as JSON. The ledger stores it as the start of the row's key."""
    cells = cells_of(row)
    subject = [sheet, *(cells.get(key, "") for key in _SUBJECTS[sheet])]
    if sheet == "Corrections":
        subject += [key for key in CORRECTED_FIELDS if key in cells]
    return json.dumps(subject, ensure_ascii=False)


def _numbered(sheet: str, subject: str, rows: list[Row], published: dict[str, Row]) -> Iterator[KeyedRow]:
    """Keys the rows of one subject. Those that are as they were published keep their keys; the rest go by order."""
    unmatched, taken = [], set()
    for row in rows:
        same = (key for key, old in published.items() if effect_of(sheet, old) == effect_of(sheet, row))
        if key := next((key for key in same if key not in taken), None):
            taken.add(key)
            yield KeyedRow(key, sheet, row)
        else:
            unmatched.append(row)
    keys = (f"{subject} {number}" for number in count(1))
    free_keys = (key for key in keys if key not in taken)
    for row in unmatched:
        yield KeyedRow(next(free_keys), sheet, row)
