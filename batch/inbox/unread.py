"""Files that we do not read as events, but that hold results. To ignore one would lose its games."""

import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from batch.inbox.fingerprint import overlap
from batch.inbox.incoming import IncomingEvent, IncomingFile
from batch.model.file_roles import Role
from batch.model.messages import Message
from batch.model.names import name_words
from batch.model.problems import Problem, Refusal, problem
from batch.prepare.context import RunContext
from batch.readers.containers.documents import document_text
from batch.readers.containers.file_bytes import read_bytes
from batch.readers.no_event import holds_results
from batch.readers.values.dates import find_dates, read_dates

_HEAD = 1000  # the characters in which a document's date is looked for
_NOT_OPENED = ("unknown-format", "damaged-file", "too-large", "not-an-event", "unknown-layout.wide-table")
_NO_TEXT = re.compile(r"\.(?:png|jpe?g|gif|svg|ico|webp|bmp|tiff?|heic|mp[34]|mov|css|js|exe|pyc?|ttf|woff2?)", re.I)


def set_documents_aside(items: Sequence[IncomingFile], context: RunContext) -> None:
    """Ignores the PDF and JSON files of a folder that have no games, or only show an event of another file."""
    documents = [item for item in items if item.role is None and is_document(item) and not item.entry.is_named]
    others = [event for item in items if item.role is None and not is_document(item) for event in item.events]
    for item in documents:
        if not item.events or any(_is_vega_data(item, event) for event in others):
            item.set_aside(Role.IGNORED, _why_ignored(item))
        elif all(originals := [_original_of(shown, item, others, context) for shown in item.events]):
            item.set_aside(Role.COMPANION, Message("post.page"), originals[0])


def is_document(item: IncomingFile) -> bool:
    return item.reading.document_text is not None or item.path.suffix.lower() in (".pdf", ".json")


def is_scan(item: IncomingFile) -> bool:
    """Whether it is a PDF file of pictures, of which nobody but the officer can tell whether it has results."""
    return any(fault.message.code == "unknown-format.scan" for fault in item.reading.problems)


def days_shown(item: IncomingFile) -> set[date | None]:
    """The dates at the head of a document or an ignored file, by which it may show an event."""
    return _words_and_days(_text(item))[1]


def _why_ignored(item: IncomingFile) -> Message:
    """What kept it from being read, such as that it is a scan; or else that it has no games."""
    return next((fault.message for fault in _causes(item)), Message("post.no-table"))


def _causes(item: IncomingFile) -> list[Problem]:
    return [fault for fault in item.reading.problems if fault.message.code.startswith(_NOT_OPENED)]


def _original_of(shown: IncomingEvent, item: IncomingFile, events: list[IncomingEvent], context: RunContext) -> str:
    """The name of the event that a document shows again, perhaps with names cut off; else "".

    One that has more games, or other results, is left to be compared like any copy.
    """
    words, days = _words_and_days(_text(item))
    for event in (event for event in events if _shows(item, words, days, event)):
        own, theirs = shown.games, event.games
        has_its_players = 2 * len(set(own.name_keys) & set(theirs.name_keys)) >= len(own.name_keys)
        is_within = has_its_players and len(own.marks) <= len(theirs.marks)
        if is_within and (not overlap(own, theirs).changed or shown.faults(context)):
            return event.info.name
    return ""


def _words_and_days(text: str) -> tuple[set[str], set[date | None]]:
    return set(name_words(text)), set(read_dates(find_dates(text, longest=_HEAD))[0])


def examine_ignored(item: IncomingFile, events: Sequence[IncomingEvent], in_archive: bool) -> None:
    """Makes an error of an ignored file that has results, unless it only shows an event that was read."""
    if in_archive and item.path.suffix.lower() == ".lnk":
        _refuse(item, "misplaced-file.shortcut")
    elif holds_results(text := _text(item)):
        words, days = _words_and_days(text)
        shown = next((event for event in events if _shows(item, words, days, event)), None)
        if shown:
            item.set_aside(Role.COMPANION, Message("post.page"), shown.info.name)
        else:
            _refuse(item, "misplaced-file.results")


def _text(item: IncomingFile) -> str:
    if item.reading.document_text is not None:
        return item.reading.document_text
    if _NO_TEXT.fullmatch(item.path.suffix):
        return ""
    try:
        return document_text(read_bytes(item.path))
    except Refusal:
        return ""


def _shows(item: IncomingFile, words: set[str], days: set[date | None], event: IncomingEvent) -> bool:
    """Whether a document with those words and dates shows the event.

    A club's players meet every week under one title, so the date or the file's name must fit too.
    """
    if event.fingerprint is None:
        return False
    if _is_vega_data(item, event):
        return True
    named = sum(set(key.split()) <= words for key in event.games.name_keys)
    if 2 * named < len(event.games.name_keys):
        return False
    has_title = event.info.is_titled and set(name_words(event.info.name)) <= words
    has_date = not event.info.date_is_assumed and event.info.start in days
    is_named_alike = any(file.startswith(f"{item.path.with_suffix('')}.") for file in event.info.files)
    return (has_title and has_date) or is_named_alike


def _is_vega_data(item: IncomingFile, event: IncomingEvent) -> bool:
    """Whether it is JSON in the folder of a Vega page. Vega writes its pages' data beside them."""
    is_vega_page = event.info.pairing_ratings and event.info.source.style == "page"
    return (
        is_vega_page and item.path.suffix == ".json" and item.path.is_relative_to(Path(event.info.source.file).parent)
    )


def _refuse(item: IncomingFile, code: str) -> None:
    item.role = None
    causes = _causes(item) if is_document(item) else []
    item.reading.problems = [problem(code, item.path), *causes]
