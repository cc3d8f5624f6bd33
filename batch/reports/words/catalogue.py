"""Keeps the gettext catalogues in step with the English words, and checks them.

python -m batch.reports.words.catalogue [CODE ...]
"""

import sys
from collections.abc import Iterator
from datetime import datetime
from string import Formatter
from typing import Any

from babel.messages import Catalog
from babel.messages.pofile import write_po

from batch.editions import edition_names, load_edition
from batch.editions.choice import CLUB_TITLE
from batch.editions.own import OWN_TITLE
from batch.editions.title_rules import title_rules
from batch.model.ages import UNDER
from batch.model.event import SPEEDS
from batch.model.problems import SEVERITIES, assumption_codes
from batch.model.schemas import POINTS
from batch.reports.words.languages import FOLDER, TERM, is_translated, language_codes, read_catalogue, templates

_TERMS = {
    "a speed": SPEEDS,
    "a game's result for the player": tuple(POINTS),
    "a result in a crosstable's cell": ("bye 1", "bye ½", "½ unplayed"),
    "a colour": ("white", "black", "White", "Black"),
    "an age group, of those who reach at most that age in the year": tuple(f"U{age}" for age in UNDER),
    "whether a game counts": ("yes", "no"),
    "a player's status on a list": ("active", "inactive", "new", "dropped", "unrated"),
    "a norm's verdict": ("achieved", "missed", "unknown"),
    "progress towards a title": ("reached", "on the way"),
    "before a performance": ("at least", "at most"),
    "a problem's severity": SEVERITIES,
}
_ALIKE = ({"", "sentence", "lower"}, {"term", "Term"})  # formats that differ only in their capitals


def english() -> Catalog:
    """Everything that there is to translate."""
    catalogue = Catalog()
    for code, text in templates().items():
        catalogue.add(text if isinstance(text, str) else tuple(text), context=code)
    editions, titles = [load_edition(name) for name in edition_names()], title_rules()
    of_rules = {
        "the name of a set of rules": (*(edition.title for edition in editions), titles.title, OWN_TITLE, CLUB_TITLE),
        "the reason for a K": tuple(rule.reason for edition in editions for rule in edition.k_rules),
        "to confirm for a norm": titles.to_confirm,
        "the label of an assumption": tuple(code.replace("-", " ") for code in assumption_codes()),
    }
    for meaning, texts in (_TERMS | of_rules).items():
        for text in texts:
            catalogue.add(text, context=TERM, auto_comments=[meaning])
    return catalogue


def _fields(template: str) -> dict[str, set[str]]:
    """Each field of a template, with the formats in which it is shown."""
    fields: dict[str, set[str]] = {}
    for _, key, spec, _ in Formatter().parse(template):
        if key is not None:
            fields.setdefault(key, set()).add(spec or "")
    return fields


def _fits(spec: str, english_spec: str, plurals: int) -> bool:
    """Whether a value that English shows in one format can be shown in the other."""
    is_count = english_spec.startswith("#")
    if spec.startswith(("#", "~")):
        has_forms = spec.count("|") == plurals - 1 if "|" in spec else f"noun.{spec[1:]}" in templates()
        return has_forms and (english_spec in ("", "g") or is_count)
    if spec == english_spec or (spec == "g" and is_count):
        return True
    are_separators = spec.endswith(" ") and english_spec.endswith(" ")
    return are_separators or any({spec, english_spec} <= alike for alike in _ALIKE)


def _fault(entry: Any, plurals: int) -> str:
    """What is wrong with a translation, or ""."""
    if not is_translated(entry):
        return "has no translation"
    if entry.pluralizable:
        return ""
    try:
        fields, english_fields = _fields(entry.string), _fields(entry.id)
    except ValueError:
        return "has a brace too many"
    if fields.keys() != english_fields.keys():
        return f"needs just these fields: {', '.join(english_fields)}"
    for key, specs in fields.items():
        for spec in specs:
            if not any(_fits(spec, english_spec, plurals) for english_spec in english_fields[key]):
                return f"cannot show {key} in that way"
    return ""


def faults(catalogue: Catalog) -> Iterator[str]:
    """A line for each message that a catalogue lacks, has wrong, or need no longer have."""
    wanted = {(entry.context, entry.id) for entry in english() if entry.id}
    entries = {(entry.context, entry.id): entry for entry in catalogue if entry.id}
    for code, text in sorted(wanted - entries.keys(), key=str):
        yield f"{code}: {text!r} is not in the catalogue"
    for (code, text), entry in entries.items():
        fault = _fault(entry, catalogue.num_plurals) if (code, text) in wanted else "is no longer said"
        if fault:
            yield f"{code}: {text!r} {fault}"


def updated(code: str) -> Catalog:
    """A language's catalogue with the present messages.

    A new one is empty, and one whose English has changed keeps its old translation, marked as fuzzy.
    """
    old = read_catalogue(code) if code in language_codes() else Catalog(code)
    by_code = {entry.context: entry for entry in old if entry.context != TERM}
    comment = "# Model-written. To correct it, see docs/reference/languages.md."
    new = Catalog(code, header_comment=old.header_comment if len(old) else comment, project="ratingdesk", fuzzy=False)
    new.mime_headers = [("Plural-Forms", old.plural_forms)]
    new.creation_date = new.revision_date = datetime(2000, 1, 1)  # so that only the words make a difference
    new.last_translator = new.language_team = new.msgid_bugs_address = new.version = ""
    for entry in english():
        if not entry.id:  # the header
            continue
        former = old.get(entry.id, entry.context) or by_code.get(entry.context)
        empty = ("",) * new.num_plurals if entry.pluralizable else ""
        translation = former.string if former else empty
        added = new.add(entry.id, translation, auto_comments=entry.auto_comments, context=entry.context)
        # Our fields are not Python's, so gettext's tools must not check them as such.
        added.flags = {"fuzzy"} if former and (former.fuzzy or former.id != entry.id) else set()
    return new


def save(catalogue: Catalog) -> None:
    with (FOLDER / f"{catalogue.locale_identifier}.po").open("wb") as file:
        write_po(file, catalogue, width=0)


def update_all(codes: list[str]) -> list[str]:
    """Updates and saves the catalogues of those languages, and returns their faults."""
    lines = []
    for code in codes:
        catalogue = updated(code)
        save(catalogue)
        lines += [f"{catalogue.locale_identifier}: {line}" for line in faults(catalogue)]
    return lines


if __name__ == "__main__":
    sys.exit("\n".join(update_all(sys.argv[1:] or language_codes()[1:])) or 0)
