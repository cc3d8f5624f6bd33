"""What an act does to the facts workbook, in the words of the notice that follows it."""

from collections.abc import Sequence

from batch.facts.answers import Change, Reversal, fields_of, new_answers
from batch.facts.keys import Cells, answers_in
from batch.facts.reading import answer_value
from batch.facts.workbook_layout import HOLD, NOT_PUBLIC, READINGS, SUGGESTIONS, label_of
from batch.model.messages import Message, Text, sentences
from batch.model.names import name_key
from batch.readers.values import BadValue
from batch.reports.words import term

_MOST_TOLD = 3
_OF_SUBJECT = ("event", "player", "heading")


def what_was_done(changes: Sequence[Change | Reversal]) -> Text:
    """Returns a sentence for each of the first few changes that decide anything."""
    told = [sentence for sentence in dict.fromkeys(map(_sentence, changes)) if sentence]
    if len(told) > _MOST_TOLD:
        told[_MOST_TOLD:] = [Message("act.more", count=len(told) - _MOST_TOLD)]
    return sentences(told)


def _sentence(change: Change | Reversal) -> Text:
    if isinstance(change, Reversal):
        answers = {key: change.row.get(key, "") for key in change.earlier}
        return Message("act.undone", did=_decided(change.sheet, change.row, answers))
    seen = change.seen or {}
    if change.answers is None:
        return Message("act.undone", did=_decided(change.sheet, seen, answers_in(change.sheet, seen)))
    new = new_answers(change)
    return _decided(change.sheet, seen | new, answers_in(change.sheet, new)) if new else ""


def _decided(sheet: str, cells: Cells, answers: Cells) -> Message:
    """Returns what those answers of the row decide."""
    name = _subject(sheet, cells)
    if sheet == READINGS:
        return Message("act.reading", name=name)
    if sheet == NOT_PUBLIC:
        return Message("act.hidden", name=name) if cells.get("player") else Message("act.minors-hidden")
    if sheet == "Merged IDs":
        return _same_person(cells.get("id", ""), cells.get("same_as", ""))
    suggested = SUGGESTIONS.get(cells.get("decision", ""), "")
    if sheet == "Identities" and (other := cells.get("same_as") or cells.get(suggested)):
        return _same_person(_label_of_asked(cells), other)
    if sheet == "Adjustments" and (adjusted := _adjustment(name, cells)):
        return adjusted
    if sheet == "Events" and answers.get("decision") == HOLD:
        return Message("act.held", name=f"{name} ({cells['file']})" if "event" in cells and "file" in cells else name)
    details = [_answer(sheet, key, text) for key, text in answers.items() if key not in _OF_SUBJECT]
    code = {"Corrections": "act.corrected", "Games left out": "act.left-out"}.get(sheet, "act.answered")
    return Message(code, name=name, answers=details)


def _same_person(label: str, other: str) -> Message:
    """Returns the sentence that joins two labels. They keep their details only if the names do not tell them apart."""
    if name_key(_name(label)) == name_key(_name(other)):
        return Message("act.same", name=label, other=other)
    return Message("act.same", name=_name(label), other=_name(other))


def _label_of_asked(cells: Cells) -> str:
    """Returns the player of a row of Identities as a label, like those of its suggestions."""
    name, known_id = cells.get("name", ""), cells.get("known_id", "")
    if not name:
        return known_id
    details = [f"ID {known_id}" if known_id else "", cells.get("known_federation"), cells.get("born")]
    told_by = ", ".join(filter(None, details)) or cells.get("event")
    return f"{name} [{told_by}]" if told_by else name


def _adjustment(name: Text, cells: Cells) -> Message | None:
    """Returns an adjustment's sentence; None if its cells cannot be read, which the act will refuse."""
    fields = fields_of("Adjustments")
    try:
        month = answer_value(fields["month"], cells["month"])
        if "change" in cells:
            return Message(
                "act.adjusted", name=name, month=month, change=answer_value(fields["change"], cells["change"])
            )
        return Message("act.rating-set", name=name, month=month, rating=cells["rating"])
    except (KeyError, BadValue):
        return None


def _subject(sheet: str, cells: Cells) -> Text:
    """Returns whom or what the row is about."""
    if sheet in ("Identities", "Players"):
        return cells.get("name") or cells.get("known_id", "")
    if sheet == "Defaults":
        return Message("desk.for-many")
    named = [_name(cells[key]) if key == "player" else cells[key] for key in _OF_SUBJECT if cells.get(key)]
    return " · ".join(named) or cells.get("file") or cells.get("question") or label_of("sheet", sheet)


def _name(label: str) -> str:
    """Returns the name in a label such as "Ann Ash [ID 1]"."""
    return label.partition(" [")[0]


def _answer(sheet: str, key: str, text: str) -> Message:
    field = fields_of(sheet)[key]
    value: Text = text or "-"
    if key in ("speed", "result"):
        value = term(text) or "-"
    elif key != "kind" and text in field.choices and text not in SUGGESTIONS:
        value = label_of("choice", text)
    return Message("act.answer", field=field.label, value=value)
