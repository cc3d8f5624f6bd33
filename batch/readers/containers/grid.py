"""Rows of text that know their place, whichever container they came from."""

import re
import unicodedata
from dataclasses import dataclass, field

from batch.model.event import ROWS_PER_TABLE, Source

HEADER_WITHIN_LINES = 300
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Grid:
    """`rows[i]` stands at `numbers[i]` in the source. Blank rows and trailing blank cells are left out."""

    source: Source
    rows: list[list[str]] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)  # a page's headings, the likeliest event name first
    captions: dict[int, str] = field(default_factory=dict)  # the heading above each of a page's tables
    is_recut: bool = False  # its cells were cut from lines by their words, and are not the source's columns
    only_leads_on: bool = False  # it is a page with only links or a frame

    def add(self, number: int, cells: list[str]) -> None:
        """Adds a row, unless it is blank."""
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            self.rows.append(cells)
            self.numbers.append(number)

    def in_one_table(self, one: int, other: int) -> bool:
        """Whether the rows with those indexes are in one table of a page. In any other grid they may be."""
        tables = {self.numbers[index] // ROWS_PER_TABLE for index in (one, other)}
        return self.source.style != "page" or len(tables) == 1


def clean(text: str) -> str:
    """The text with single spaces, composed accents and nothing invisible."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _CONTROL.sub(" ", _INVISIBLE.sub("", text)))
    text = " ".join(text.split())
    # The apostrophe with which spreadsheets, and our own CSV files, keep such a cell as text.
    return text[1:] if text[:2] in ("'=", "'+", "'-", "'@") else text
