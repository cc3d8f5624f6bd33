"""Damaged files are read or refused, and nothing else is raised. For a long run, call `fuzz` with more seeds."""

import random
import re
from dataclasses import replace
from pathlib import Path

import pytest
from test_any_layout import written

from batch import Archive, ArchiveError
from batch.readers.file_events import read_events
from batch.readers.read_options import ReadOptions

LAYOUTS = sorted((Path(__file__).parent / "layouts").iterdir())
OPENING = "ID,Name,Rating\n1,Ann Ash,1850\n2,Bo Birk,1700\n3,Cyril Cedro,1600\n"
HISTORY = b"""Month,Speed,ID,Name,Rating,Games,Born
2025-01,standard,1,Ann Ash,1810,31,1990
2025-01,standard,2,Bo Birk,1720,12,2009
2025-02,standard,1,Ann Ash,1830,35,1990
2025-02,standard,3,Cyril Cedro,1590,40,1975
2025-03,standard,4,Dita Dub,1400,9,1981
"""
ODD_CELLS = [
    *("", " ", "0", "-1", "1", "½", "1-0", "2-0", "bye", "nan", "1e999", "9" * 30, "9" * 5000, "0000-00", "2026-02-30"),
    *("²", "①", "٣", "１", "İ", "ß", "\u0301", "\u200b", "\u202e", "\u2028", "\x00", "😀", "李", *'"([{\\'),
    *("x" * 20_000, "a " * 5000, "1 " * 5000, "Ann - " * 1000, " " * 10_000 + "x", "null", "[]", "{}"),
]  # fmt: skip
SEPARATORS = re.compile(rb'(</t[dh]><t[dh]>|[,;|\t"]| {2,})')


def shaken(items, chance):
    """The items, with one dropped or repeated, or two swapped."""
    items = list(items)
    if items:
        one, other = chance.randrange(len(items)), chance.randrange(len(items))
        change = chance.choice(["drop", "repeat", "swap"])
        if change == "swap":
            items[one], items[other] = items[other], items[one]
        else:
            items[one : one + 1] = [items[one]] * (2 if change == "repeat" else 0)
    return items


def mutated(data, chance):
    """The file with one fault."""
    rows, odd = data.split(b"\n"), chance.choice(ODD_CELLS).encode()
    fault = chance.choice(["bytes", "rows", "cut", "cells", "odd cell", "odd cell", "odd ending", "odd column"])
    if fault == "bytes":
        return bytes(shaken(data, chance))
    if fault == "rows":
        return b"\n".join(shaken(rows, chance))
    if fault == "cut":
        return b"\n".join(rows[: chance.randrange(4)])
    column = chance.randrange(1000)
    for row in range(1, len(rows)) if fault == "odd column" else [chance.randrange(len(rows))]:
        parts = SEPARATORS.split(rows[row])
        place = 2 * (column % (len(parts) // 2 + 1))
        if fault == "cells":
            parts = shaken(parts, chance)
        else:
            parts[place] = parts[place] + odd if fault == "odd ending" else odd
        rows[row] = b"".join(parts)
    return b"\n".join(rows)


def damaged(data, chance):
    for _ in range(chance.randint(1, 3)):
        data = mutated(data, chance)
    file = Path("damaged.dat")
    file.write_bytes(data)
    return file


def random_answer(proposal, chance):
    share = chance.choice([0.2, 1])
    return tuple(chance.choice(proposal.choices) if chance.random() < share else ours for ours in proposal.meanings)


def fuzz(seed):
    """Reads a damaged event with no answer, with a yes, and with random answers. Returns whether it asked."""
    chance, options = random.Random(seed), ReadOptions()
    source = chance.choice(LAYOUTS) if seed % 2 else written(seed)[1]
    file = damaged(source.read_bytes(), chance)
    proposals = read_events(file, options).proposals
    read_events(file, replace(options, accept_reading=True))
    for _ in range(3 if proposals else 0):
        answers = {proposal.shape: random_answer(proposal, chance) for proposal in proposals}
        read_events(file, replace(options, readings=answers, accept_reading=chance.random() < 0.5))
    return bool(proposals)


def fuzz_history(seed):
    """Starts an archive with a damaged table of earlier lists. Returns whether it was taken."""
    Path("opening.csv").write_text(OPENING)
    try:
        Archive.create(f"archive-{seed}", "opening.csv", "2026-03", history=damaged(HISTORY, random.Random(seed)))
    except ArchiveError:
        return False
    return True


def test_a_cell_of_25_games_is_an_error():
    many = "1 " * 25
    Path("grid.csv").write_text(
        f"Č.,Jméno,1,2,3,Body\n1,Ann Ash,,{many},1,2\n2,Bo Birk,0,,1,1\n3,Ivo Dub,0,0,,0\n", "utf-8"
    )
    reading = read_events(Path("grid.csv"), ReadOptions())
    problems = [*reading.problems, *(reading.events.all_problems if reading.events else [])]
    assert "error" in {problem.severity for problem in problems}


@pytest.mark.parametrize(("attempt", "seeds"), [(fuzz, 60), (fuzz_history, 10)])
def test_a_damaged_file_raises_only_a_refusal(attempt, seeds):
    assert {attempt(seed) for seed in range(seeds)} == {True, False}
