"""The earlier lists in the ledger. They are two optional values, so a ledger without them is as valid."""

from functools import cache, partial
from typing import Any

from batch.ledger.database import Ledger
from batch.model.earlier import EarlierLists, FileStamp

_LISTS, _ROWS = "earlier lists", "earlier rows"


def parts_of(earlier: EarlierLists) -> list[Any]:
    """Returns all but the rows, as values that the codec can store."""
    return [{name: list(stamp) for name, stamp in earlier.files.items()}, earlier.lists, earlier.entries]


def from_parts(parts: list[Any], load_rows: Any) -> EarlierLists:
    files, lists, entries = parts
    return EarlierLists({name: FileStamp(*stamp) for name, stamp in files.items()}, lists, entries, cache(load_rows))


def read_earlier_lists(ledger: Ledger) -> EarlierLists | None:
    """Returns those that the published lists rest on, if there are any."""
    parts = ledger.about(_LISTS, None)
    return from_parts(parts, partial(ledger.about, _ROWS, None)) if parts else None


def write_earlier_lists(ledger: Ledger, earlier: EarlierLists) -> None:
    ledger.set_about(_LISTS, parts_of(earlier))
    if earlier.is_new:
        ledger.set_about(_ROWS, earlier.load_rows())
