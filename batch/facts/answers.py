"""Single decisions, written into the facts workbook and taken back, for an officer who does not open it.

A row is told by what it is about and not by its number, which sorting the sheet in Excel would change.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from batch.facts.keys import ABOUT, CORRECTED_FIELDS, REMARKS, Cells, answers_in, cell_text, cells_of
from batch.facts.reading import answer_value
from batch.facts.workbook_layout import SHEETS, Facts, Row, SheetColumn
from batch.facts.writing import add_to_facts
from batch.model.messages import Message
from batch.model.problems import Refusal, Slip, SlipRefusal, problem
from batch.readers.containers.grid import clean
from batch.readers.values import BadValue

_AT_LEAST_ONE = {
    "Corrections": CORRECTED_FIELDS,
    "Games left out": ("player", "round"),
    "Adjustments": ("change", "rating"),
    "Merged IDs": ("same_as",),
    "Columns": ("means",),
}
_OF_A_QUESTION = ("question", "assumed_start", "assumed_speed", "subject")
_AS_NUMBERS = ("whole", "date", "signed", "rating", "k", "year")


class Change(NamedTuple):
    """What the officer wants done to one row."""

    sheet: str
    seen: Cells | None  # the row as the officer was shown it, in the workbook or not yet; None for a further row
    answers: Cells | None  # "" empties a cell; None takes the decision back


class Reversal(NamedTuple):
    """Puts some cells of a row back as they were, whatever has happened to its other cells since."""

    sheet: str
    row: Cells  # as it was when those cells had been filled in
    earlier: Cells  # "" for one that was blank


class Edits(NamedTuple):
    """The rows to be added to the workbook, and the cells to be filled in."""

    added: dict[str, list[Row]]  # by sheet
    filled: dict[tuple[str, int, str], Any]  # by sheet, row and field; None empties a cell
    changes: dict[tuple[str, int], int]  # by sheet and row, the position of the change that it comes from
    decisions: int = 0  # how many of the changes decide anything


def fields_of(sheet: str) -> dict[str, SheetColumn]:
    """The sheet's columns, by key."""
    return {field.key: field for field in SHEETS[sheet]}


def _rows_about(facts: Facts, sheet: str, cells: Cells) -> list[Row]:
    """The workbook's rows that are about the same thing as those cells."""
    keys = ABOUT.get(sheet) or [field.key for field in SHEETS[sheet]]

    def has_same_subject(row: Row) -> bool:
        subject = cells_of({key: row[key] for key in keys})
        return all(subject.get(key) == cells.get(key) for key in keys)

    return [row for row in facts.rows(sheet) if row["row"] > 0 and has_same_subject(row)]


def as_it_stands(facts: Facts, sheet: str, cells: Cells) -> Cells:
    """The workbook's row about the same thing; or, if it has none, the one given."""
    rows = _rows_about(facts, sheet, cells)
    return cells_of(rows[-1]) if rows else cells


def decided(facts: Facts) -> Iterator[tuple[str, Cells]]:
    """Each row that decides something, with its sheet."""
    for sheet in SHEETS:
        for cells in map(cells_of, facts.rows(sheet)):
            if answers_in(sheet, cells):
                yield sheet, cells


def plan_edits(facts: Facts, changes: Sequence[Change | Reversal], reason: str) -> Edits:
    """What the changes do to the workbook. Raises Refusal for unreadable values, or a row that has changed."""
    edits, remarks = Edits({}, {}, {}), {"reason": reason, "decided": str(date.today())}
    plain = [_as_change(facts, change) if isinstance(change, Reversal) else change for change in changes]
    if slips := [slip for position, change in enumerate(plain) for slip in _unreadable(change, position)]:
        raise SlipRefusal(*slips)
    for position, change in enumerate(plain):
        sheet, seen, answers = change
        new = _undone(sheet, seen or {}) if answers is None else new_answers(change)
        if not new:
            continue
        if answers is not None:
            new |= {key: answers.get(key, text) for key, text in remarks.items()}
        if number := _row_number(facts, sheet, seen):
            edits.filled.update({(sheet, number, key): value for key, value in _typed(sheet, new).items()})
            edits.changes[sheet, number] = position
        elif answers is not None and (seen or not _has_row(facts, sheet, new)):
            added = edits.added.setdefault(sheet, [])
            edits.changes[sheet, _first_free_row(facts, sheet) + len(added)] = position
            added.append(_typed(sheet, (seen or {}) | new))
        edits = edits._replace(decisions=edits.decisions + 1)
    return edits


def new_answers(change: Change) -> Cells:
    """The answers that are not in the row already; none if they are too few for a further row to decide anything."""
    seen = change.seen or {}
    new = {key: clean(text) for key, text in (change.answers or {}).items() if clean(text) != seen.get(key, "")}
    return new if seen or _decides(change.sheet, new) else {}


def _as_change(facts: Facts, reversal: Reversal) -> Change:
    """The change that the reversal needs now. Raises Refusal if one of its cells has been changed again."""
    sheet, then, earlier = reversal
    keys = earlier.keys() - set(REMARKS)
    rows = map(cells_of, _rows_about(facts, sheet, then))
    fitting = [cells for cells in rows if all(cells.get(key) == then.get(key) for key in keys)]
    if not fitting:
        raise Refusal(problem("not-decided.later-act"))
    now = then if then in fitting else fitting[-1]
    if now.get("reason") != then.get("reason"):  # a later act's reason stays with its answer
        earlier = {key: earlier[key] for key in keys}
    restored = {key: text for key, text in (now | earlier).items() if text}
    if not answers_in(sheet, restored):
        return Change(sheet, now, None)
    return Change(sheet, now, {key: now.get(key, "") for key in REMARKS} | earlier)


def _unreadable(change: Change, position: int) -> Iterator[Slip]:
    """A slip for each new answer that could not be read back from the workbook."""
    for key, text in new_answers(change).items():
        try:
            _typed(change.sheet, {key: text})
        except Refusal as refusal:
            yield Slip(refusal.problems[0], key, position)


def _first_free_row(facts: Facts, sheet: str) -> int:
    return max((row["row"] for row in facts.rows(sheet) if cells_of(row)), default=1) + 1


def _has_row(facts: Facts, sheet: str, cells: Cells) -> bool:
    """Whether the workbook has those cells in one row already, as after a second click on Save."""
    fields = fields_of(sheet)
    typed = {key: value for key, value in _typed(sheet, cells).items() if value is not None}
    as_read = cells_of({key: answer_value(fields[key], cell_text(value)) for key, value in typed.items()})
    return any(cells_of(row).items() >= as_read.items() for row in facts.rows(sheet))


def with_edits(facts: Facts, edits: Edits) -> Facts:
    """The facts as they would be read after the edits."""
    sheets = {sheet: {row["row"]: dict(row) for row in facts.rows(sheet)} for sheet in SHEETS}
    filled = dict(edits.filled)
    for sheet, rows in edits.added.items():
        for number, row in enumerate(rows, _first_free_row(facts, sheet)):
            sheets[sheet][number] = dict.fromkeys(fields_of(sheet)) | {"row": number}
            filled |= {(sheet, number, key): value for key, value in row.items()}
    for (sheet, number, key), value in filled.items():
        sheets[sheet][number][key] = None if value is None else answer_value(fields_of(sheet)[key], cell_text(value))
    return replace(facts, sheets={sheet: list(rows.values()) for sheet, rows in sheets.items()})


def save_edits(path: Path, edits: Edits, for_archive: bool) -> None:
    """Writes all the edits into the workbook, or none. Raises Refusal."""
    # Whoever has it open in Excel or LibreOffice would save their own state over ours.
    for lock in (f"~${path.name}", f".~lock.{path.name}#"):
        if path.with_name(lock).exists():
            raise Refusal(problem("not-decided.open", path, mark=lock))
    if edits.added or edits.filled:
        add_to_facts(path, edits.added, for_archive, edits.filled)


def _decides(sheet: str, cells: Cells) -> bool:
    """Whether those cells are enough for a new row to decide something."""
    if sheet in _AT_LEAST_ONE:
        return any(key in cells for key in _AT_LEAST_ONE[sheet])
    return bool(answers_in(sheet, cells))


def _undone(sheet: str, seen: Cells) -> Cells:
    """The cells to empty to take a decision back. A question stays, to be answered again."""
    is_asked = any(key in seen for key in _OF_A_QUESTION)
    return dict.fromkeys([*answers_in(sheet, seen), *REMARKS] if is_asked else seen, "")


def _row_number(facts: Facts, sheet: str, seen: Cells | None) -> int:
    """The number of the row that the officer saw; 0 if it is yet to be added. Raises Refusal if it has changed."""
    if seen is None:
        return 0
    rows, answers = _rows_about(facts, sheet, seen), answers_in(sheet, seen)
    same = [row["row"] for row in rows if answers_in(sheet, cells_of(row)) == answers]
    if not same and (rows or answers):
        raise Refusal(problem("not-decided.changed", facts.path))
    return same[-1] if same else 0


def _typed(sheet: str, cells: Cells) -> Row:
    """The cells as somebody would have typed them into Excel. Raises Refusal for one that could not be read back."""
    fields, row = fields_of(sheet), dict[str, Any]()
    for key, text in cells.items():
        try:
            value = answer_value(fields[key], text) if text else None
        except BadValue as fault:
            raise Refusal(
                problem(
                    "not-decided.value", heading=fields[key].label, why=Message("cell.bare", text=text, why=fault.why)
                )
            ) from None
        row[key] = value if value is None or fields[key].kind in _AS_NUMBERS else text
    return row
