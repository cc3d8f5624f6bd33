"""What the officer can tell the readers, and the limits past which they refuse."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from batch.model.problems import Refusal, problem

MEGABYTE = 1_000_000
LIMITS = {
    "bytes in a file": 1_000 * MEGABYTE,
    "bytes in an unpacked workbook": 500 * MEGABYTE,
    "rows in a table": 2_000_000,
    "cells in a table": 20_000_000,
    "columns": 2_000,
    "rounds": 200,
    "levels of nesting": 256,  # the HTML parser's own
}


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    sheet: str | None = None
    speed: str | None = None  # which games to take from a file that mixes speeds
    columns: Mapping[str, str] = field(default_factory=dict)  # heading: what it means
    fallback_encoding: str | None = None  # in place of a guess, where the text is not UTF-8
    keep_game_lists: bool = False  # hand them over as tables, for an archive to read by other means


def check_limit(what: str, amount: int, file: str) -> None:
    if amount > LIMITS[what]:
        raise past_limit(what, file)


def past_limit(what: str, file: str) -> Refusal:
    message = f"The limit is {LIMITS[what]:,} {what}, and this file has more."
    return Refusal(problem("too-large", message, file))
