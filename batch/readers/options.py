"""What the officer can tell the readers, and the limits past which they refuse."""

from collections.abc import Mapping
from dataclasses import dataclass, field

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
}


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    sheet: str | None = None
    speed: str | None = None  # which games to take from a file that mixes speeds
    columns: Mapping[str, str] = field(default_factory=dict)  # heading: what it means
    fallback_encoding: str | None = None  # in place of a guess, where the text is not UTF-8
    hashed: bool = True  # whether a report will name the file by its hash


def check_limit(what: str, amount: int, file: str) -> None:
    if amount > LIMITS[what]:
        raise past_limit(what, file)


def check_width(cells: int, file: str) -> None:
    """Of a row, before its cells are looked at. A spreadsheet may pad a row, or have a stray cell, up to its edge."""
    if cells > WIDEST_SHEET:
        raise past_limit("columns", file)


def past_limit(what: str, file: str) -> Refusal:
    return Refusal(problem("too-large", file, most=LIMITS[what], what=Message(f"limit.{what}")))
