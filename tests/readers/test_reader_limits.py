"""Past a limit the answer is a quick refusal; below it, an odd file is still read."""

import subprocess
import sys
import time
import zipfile
import zlib

import pytest
from as_read import figures_read, problems_read
from desk import ROOT, problems
from documents import as_json, pdf, stream, text
from invented_event import FIGURES, as_csv, as_html, as_ods, as_trf, as_xlsx, crosstable, rezipped, save

from batch.readers.read_options import LIMITS
from batch.reports.words import say

SHEET = "xl/worksheets/sheet1.xml"
ENTITIES = b'<!DOCTYPE x [<!ENTITY a "aaaaaaaaaa"><!ENTITY b "&a;&a;&a;&a;&a;&a;&a;&a;">]>'


def with_stray_cell(column, row):
    cell = f'<row r="{row}"><c r="{column}{row}"><v>1</v></c></row></sheetData>'.encode()
    return rezipped(as_xlsx(crosstable()), SHEET, lambda xml: xml.replace(b"</sheetData>", cell))


def with_repeated_row(rows, columns, content="<text:p>x</text:p>"):
    row = (
        f'<table:table-row table:number-rows-repeated="{rows}">'
        f'<table:table-cell table:number-columns-repeated="{columns}">{content}</table:table-cell>'
        "</table:table-row></table:table>"
    )
    return rezipped(as_ods(crosstable()), "content.xml", lambda xml: xml.replace(b"</table:table>", row.encode()))


REFUSED = {
    "entities": (lambda: rezipped(as_xlsx(crosstable()), SHEET, lambda xml: ENTITIES + xml), "damaged-file"),
    "row in the billions": (lambda: with_stray_cell("A", 4_000_000_000), "damaged-file"),
    "repeated rows": (lambda: with_repeated_row(10**9, 1), "too-large"),
    "repeated cells": (lambda: with_repeated_row(10**6, 10**4), "too-large"),
    "nested tables": (lambda: b"<html>" + b"<table><tr><td>" * 100_000, "too-large"),
    "rows": (lambda: as_csv(crosstable()) + b"x\n" * 2_000_001, "too-large"),
    "cells": (lambda: as_csv(crosstable()) + b"," * 20_000_001, "too-large"),
    "columns": (lambda: as_csv([["No", "Name", *range(1, 3000)], [1, "Ann", "2w1"]]), "too-large"),
    "one line": (lambda: b",".join(b"%d" % number for number in range(2_000_000)), "too-large"),
    "one line below a header": (lambda: b"White;Black;Result\nA;B;1-0" + b";x" * 2_000_000, "too-large"),
    "one spaced line": (lambda: b"No  Name  Rating" + b"  R1x" * 2_000_000, "too-large"),
    "one row of a page": (lambda: b"<table><tr>" + b"<td>x" * 100_000, "too-large"),
    "rounds": (lambda: as_trf()[:-1] + b"  0000 - Z" * 300, "too-large"),
}
READ = {
    "stray cell far down": lambda: with_stray_cell("XFD", 1_048_576),
    "stray cell beside the header": lambda: as_csv(crosstable()).replace(b"Pts", b"Pts" + b"," * 16_000 + b"x"),
    "repeated blanks": lambda: with_repeated_row(10**6, 16_384, ""),
    "nested layout": lambda: b"<table><tr><td>" * 40 + as_html(crosstable()),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refused_quickly(case):
    make, code = REFUSED[case]
    file, start = save(make()), time.process_time()
    assert code in problems_read(file)
    assert time.process_time() - start < 10


@pytest.mark.parametrize("case", READ)
def test_odd_but_ordinary(case):
    assert figures_read(save(READ[case]())) == FIGURES


def packed(megabytes, times=1):
    """A PDF whose page unpacks to so many megabytes of spaces."""
    packer = zlib.compressobj()
    first, further = (packer.compress(b" " * 1_000_000) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    data = first + further * (megabytes - 1)
    for _ in range(times - 1):
        data = zlib.compress(data)
    return pdf(stream(data, f"/Filter [{' /FlateDecode' * times}]"))


HUGE_DOCUMENTS = {
    "stream.pdf": lambda: packed(3_000),
    "stream packed twice.pdf": lambda: packed(3_000, times=2),
    "pages.pdf": lambda: pdf(*[text(30, 700, "1 Ann 2w1")] * 5_000),
    "words.pdf": lambda: pdf(text(30, 700, "a b " * 250) * 5_000, packed=True),
    "scattered words.pdf": lambda: pdf("".join(text(20 * n, -20 * (n // 5), "a") for n in range(5_000))),
    "one word.pdf": lambda: pdf(f"BT /F 10 Tf ({'a' * 3_000_000}) Tj ET", packed=True),
    "drawings in drawings.pdf": lambda: pdf("/X0 Do", forms=[*(f"/X{n + 1} Do " * 10 for n in range(9)), ""]),
    "nested lists.json": lambda: b'{"a":' + b"[" * 500_000,
    "nested objects.json": lambda: b'[{"a":' + b'{"a":' * 300 + b"1" + b"}" * 301 + b"]",
    "objects.json": lambda: b'[{"a":1}' + b",{}" * 3_000_000 + b"]",
    "keys.json": lambda: as_json([{str(number): 1} for number in range(50_000)]),
    "rounds.json": lambda: as_json({"players": {}, "tournaments": [{"roundList": [[]] * 10_000}]}),
}
UNDER_A_CAP = """
import resource, sys, time
from pathlib import Path
from batch.readers.file_events import read_events
from batch.readers.read_options import ReadOptions
in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 400_000_000,) * 2)
for file in sys.argv[1:]:
    start = time.process_time()
    codes = [fault.message.code for fault in read_events(Path(file), ReadOptions()).problems]
    print(file, *codes, time.process_time() - start < 10)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is set as Linux does it")
def test_documents_are_refused_quickly_and_in_little_memory():
    files = [save(make(), name) for name, make in HUGE_DOCUMENTS.items()]
    command = [sys.executable, "-c", f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{UNDER_A_CAP}", *files]
    run = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert run.stdout.splitlines() == [f"{file} too-large True" for file in files], run.stderr


def test_an_opponent_numbered_in_the_billions():
    assert "no-such-opponent" in problems(save(as_csv(crosstable()).replace(b"4w1", b"4000000000w1")), status=1)


def test_zip_bomb():
    file = save(as_xlsx(crosstable()))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as book, book.open("x.xml", "w") as part:
        for _ in range(501):
            part.write(bytes(1_000_000))
    assert "too-large" in problems(file, status=1)


def test_the_manual_states_every_limit():
    page = (ROOT / "docs/reference/limits.md").read_text(encoding="utf-8").lower()
    assert all(f"| {say(f'limit.{what}').lower()} | {amount:,} |" in page for what, amount in LIMITS.items())
