"""JSON as grids: a pairing program's own file, or any list of like objects."""

import json
import re
from typing import Any

import pandas as pd

from batch.model.event import Source
from batch.model.problems import Refusal, problem
from batch.readers.containers.coronate import coronate_grids, is_coronate
from batch.readers.containers.grid import Grid, clean
from batch.readers.containers.swisssys import is_swisssys, swisssys_grids
from batch.readers.read_options import check_limit, past_limit

# A PGN file also begins with a bracket, or with a comment in braces.
_START = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')
_BETWEEN_VALUES = re.compile(r"[\s\x00\x1a]*")


def is_json(text: str) -> bool:
    """Whether the text begins as an object does, or a list of them."""
    return bool(_START.match(text[:10_000]))


def json_grids(text: str, file: str) -> list[Grid]:
    """A grid for each section or event. Raises Refusal if the text is damaged, past a limit, or no table."""
    value = _parsed(text, file)
    _check_nesting(value, file)
    if is_own_report(text):
        raise Refusal(problem("not-an-event.own-report", file))
    if is_swisssys(value):
        return swisssys_grids(value, file)
    if is_coronate(value):
        return coronate_grids(value, file)
    facts = value if isinstance(value, dict) else {"": value}
    lists = [key for key, held in facts.items() if _is_table(held)]
    if len(lists) != 1:
        raise Refusal(problem("unknown-layout.json", file))
    return [_records_grid(facts[lists[0]], facts, Source(file, style="entries"))]


def is_own_report(text: str) -> bool:
    return bool(re.match(r'\s*\{\s*"format":\s*"ratingdesk-', text[:200]))


def _parsed(text: str, file: str) -> Any:
    """The value, with numbers as the text that they are written in. Several values, one a line, make a list."""
    check_limit("rows", text.count("{") + text.count("["), file)
    check_limit("cells", text.count(","), file)
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False)
    values, position = [], 0
    try:
        while (position := _BETWEEN_VALUES.match(text, position).end()) < len(text):  # type: ignore[union-attr]
            value, position = decoder.raw_decode(text, position)
            values.append(value)
    except json.JSONDecodeError as fault:
        place = Source(file, style="lines").at(fault.lineno, fault.colno)
        raise Refusal(problem("damaged-file.json", file, place)) from None
    except RecursionError:
        raise past_limit("nesting", file) from None
    return values[0] if len(values) == 1 else values


def _check_nesting(value: Any, file: str) -> None:
    """Raises Refusal if it is nested too deeply."""
    level, depth = [value], 0
    while level:
        depth += 1
        check_limit("nesting", depth, file)
        within = (held for outer in level for held in (outer.values() if isinstance(outer, dict) else outer))
        level = [held for held in within if isinstance(held, dict | list)]


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(record, dict) for record in value)


def _records_grid(records: list[dict[str, Any]], facts: dict[str, Any], source: Source) -> Grid:
    """The records under their keys, and above them the plain values that stand beside the list."""
    keys = {key for record in records for key in _keys(record, source.file)}
    check_limit("columns", len(keys), source.file)
    check_limit("cells", len(keys) * len(records), source.file)
    table = pd.json_normalize(records)
    grid = Grid(source)
    for key, fact in facts.items():
        if isinstance(fact, str):
            grid.add(0, [f"{clean(key.replace('_', ' '))}:", clean(fact)])
    grid.add(0, [clean(key) for key in table])
    for number, values in enumerate(table.to_numpy(dtype=object).tolist(), 1):
        grid.add(number, [_cell(value) for value in values])
    return grid


def _keys(record: dict[str, Any], file: str, outer: str = "") -> list[str]:
    """The headings that a record gives, such as white.name. Raises Refusal if it holds a table of its own."""
    keys = []
    for key, value in record.items():
        if _is_table(value):  # rounds with their games, which no cell could hold
            raise Refusal(problem("unknown-layout.json", file))
        keys += _keys(value, file, f"{outer}{key}.") if isinstance(value, dict) else [outer + key]
    return keys


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_cell, value))
    if isinstance(value, bool):
        return "true" if value else "false"
    return clean(value) if isinstance(value, str) else ""
