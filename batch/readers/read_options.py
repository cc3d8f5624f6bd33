"""What the officer can tell the readers, and the limits past which they refuse."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from batch.model.code_pages import ANY_ALPHABET, DOS_CODE_PAGE_OF, CodePages
from batch.model.messages import Message
from batch.model.problems import Refusal, problem

MEGABYTE = 1_000_000
WIDEST_SHEET = 16_384
LIMITS = {
    "bytes": 1_000 * MEGABYTE,
    "unpacked": 500 * MEGABYTE,
    "members": 50_000,
    "zips": 3,
    "rows": 2_000_000,
    "cells": 20_000_000,
    "columns": 2_000,
    "rounds": 200,
    "nesting": 256,  # the HTML parser's own
    "pages": 200,
    "pdf-bytes": 20 * MEGABYTE,
    "marks": 500_000,
    "page-marks": 90_000,  # fewer than ROWS_PER_PART, so that every line has a number
}


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    sheet: str | None = None
    speed: str | None = None  # which games to take from a file that mixes speeds
    columns: Mapping[str, str] = field(default_factory=dict)  # heading: what it means
    fallback_encoding: str | None = None  # in place of a guess, where the text is not UTF-8
    hashed: bool = True  # whether a report will name the file by its hash
    code_pages: CodePages = ANY_ALPHABET
    own_code_pages: Mapping[str, str] = field(default_factory=dict)  # by a resolved path, or by a name alone
    # The answers to proposals, by their shapes. The cache's keys lack them: see `Reading.answers`.
    readings: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)
    on_trial: frozenset[str] = frozenset()  # the shapes whose answers are only tried, and come back as proposals
    accept_reading: bool = False  # the yes to any other proposal

    def own_code_page(self, file: str | Path) -> str | None:
        """The code page given to the file, or else to the nearest folder or zip file that it is in."""
        if not self.own_code_pages:
            return None
        path = Path(file).resolve()
        keys = (key for place in (path, *path.parents) for key in (str(place), place.name))
        return next((self.own_code_pages[key] for key in keys if key in self.own_code_pages), None)

    def zip_names(self, file: Path) -> str | None:
        """The DOS code page of the names in that zip file."""
        return DOS_CODE_PAGE_OF.get(self.own_code_page(file) or "", self.code_pages.zip_names)


def check_limit(what: str, amount: int, file: str) -> None:
    """Raises Refusal if the amount is past that one of LIMITS."""
    if amount > LIMITS[what]:
        raise past_limit(what, file)


def check_width(cells: int, file: str) -> None:
    """Raises Refusal for a row of too many cells. A spreadsheet may pad a row, or have a stray cell, up to its edge."""
    if cells > WIDEST_SHEET:
        raise past_limit("columns", file)


def past_limit(what: str, file: str) -> Refusal:
    return Refusal(problem("too-large", file, most=LIMITS[what], what=Message(f"limit.{what}")))
