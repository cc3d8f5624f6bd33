"""Any bytes give figures or a problem that names the file, never a fault of our own."""

import random
import re
from pathlib import Path

import pytest
from desk import problems
from documents import as_json, as_pdf, coronate, records, swisssys
from invented_event import FIGURES, FORMATS, as_csv, crosstable, figures, rezipped, save

import batch
from batch.readers.file_events import read_events
from batch.readers.read_options import ReadOptions

SCRAPS = [
    *(bytes([code]) for code in b"\n\t,;\"<>[]{}0-+=*#\x00\xff\xbd"),
    *(scrap.encode() for scrap in ("", " ", "½", "²", "٣", "1e99", "9" * 30, "#N/A", "nan", "bye", "Name")),
    *(scrap.encode() for scrap in ("R1", "R0", "White", "Result", "Pts", "1w1", "0w0", "31.02.25", "</td>")),
]  # fmt: skip
MEMBERS = {"xlsx": "xl/worksheets/sheet1.xml", "ods": "content.xml"}


def mutated(data, chance):
    for _ in range(chance.choice((1, 1, 2, 4, 10))):
        pieces = re.split(chance.choice((rb"(\n)", rb"([,;\t<>\"\n ])", rb"([0-9]+)")), data)
        at, other = chance.randrange(len(pieces)), chance.choice(pieces)
        how = chance.randrange(12)
        if how == 0:
            pieces = pieces[: at + 1]
        elif how == 1:
            pieces = [chance.choice(SCRAPS) if piece == other else piece for piece in pieces]
        else:
            pieces[at] = chance.choice((b"", other, pieces[at] * 2, *chance.sample(SCRAPS, 3)))
        data = b"".join(pieces)
    return data


def fuzzed(kind, data, chance):
    if kind in MEMBERS and chance.random() < 0.8:
        return rezipped(data, MEMBERS[kind], lambda xml: mutated(xml, chance))
    if kind == "xls":
        changed = bytearray(data)
        for _ in range(3):
            changed[chance.randrange(len(data))] = chance.randrange(256)
        return bytes(changed)
    return mutated(data, chance)


def assert_answered(result):
    assert "internal-error" not in set(result.problems["code"]), list(result.problems["message"])
    assert len(result.players) or not result.ok
    assert all(result.problems["file"])


@pytest.mark.parametrize("kind", FORMATS)
def test_damaged_event(kind):
    chance, data = random.Random(kind), FORMATS[kind]()
    for _ in range(8):
        assert_answered(batch.rate(save(fuzzed(kind, data, chance)), skip_faulty=chance.random() < 0.5))


DOCUMENTS = {
    "pdf": lambda: as_pdf(crosstable()),
    "packed pdf": lambda: as_pdf(crosstable(), packed=True),
    "records": lambda: as_json(records(), indent=1),
    "swisssys": lambda: as_json(swisssys(), indent=1),
    "coronate": lambda: as_json(coronate(), indent=1),
}
JSON_VALUES = (
    b"null",
    b"[]",
    b"{}",
    b"true",
    b"-1",
    b"1e999",
    b'""',
    b'"\\ud800"',
    b'[{"a": [1]}]',
    b'"+;9;W"',
    b"[[]]",
)


def with_other_values(data, chance):
    """The JSON text, still well formed, with some values of another kind."""
    return re.sub(
        rb'(?m)("[^"]*"|[0-9]+)(?=,?$)',
        lambda old: chance.choice(JSON_VALUES) if chance.random() < 0.02 else old[0],
        data,
    )


@pytest.mark.parametrize("kind", DOCUMENTS)
def test_damaged_document(kind):
    chance, data = random.Random(kind), DOCUMENTS[kind]()
    for turn in range(30):
        file = save(with_other_values(data, chance) if turn % 2 and "pdf" not in kind else mutated(data, chance))
        reading = read_events(Path(file), ReadOptions())
        assert reading.events or reading.problems
        if turn < 4:
            assert_answered(batch.rate(file, skip_faulty=True))


LAID_OUT_BY_HAND = {
    "parts": b"No,Name,Rating,R1 Opp,R1 Col,R1 Res\n1,Ann,2100,2,w,1\n2,Bob,1900,Ann,b,0\n",
    "bare grid": b"1\tAnn\t2100\t*\t1\t0\t1\n2\tBob\t1900\t0\t*\t1\t1\n3\tCy\t1800\t1\t0\t*\t1\n",
    "two scores": b"Res,White,Res,Black\n1,Ann (2100),0,Bob (1900)\n0,Cy (1800),1,Ann (2100)\n",
}


@pytest.mark.parametrize("kind", LAID_OUT_BY_HAND)
def test_damaged_sheet(kind):
    chance, data = random.Random(kind), LAID_OUT_BY_HAND[kind]
    assert batch.rate(save(data)).ok
    for _ in range(8):
        assert_answered(batch.rate(save(mutated(data, chance))))


LISTS = {
    "csv": b"ID,Name,Rating,K,Born\n11,\"Fjell, Tor\",1500,40,2012\n12,Eklund Pia,1700,20,1990\n",
    "text": b"ID Number      Name           Fed Sex Tit  SRtng SGm SK B-day\n"
    b"11             Fjell, Tor     NOR M        1500  0   40 2012\n",
    "xml": b"<playerslist>\n<player><fideid>11</fideid><name>Fjell, Tor</name>\n"
    b"<rating>1500</rating><k>40</k><birthday>2012</birthday></player>\n</playerslist>",
}  # fmt: skip


@pytest.mark.parametrize("kind", LISTS)
def test_damaged_list(kind):
    chance, event = random.Random(kind), save(crosstable())
    for _ in range(10):
        assert_answered(batch.rate(event, lists=save(mutated(LISTS[kind], chance), "list.dat")))


@pytest.mark.parametrize(
    ("column", "damage"),
    [
        *((3, cell) for cell in ("", "4w0", "4w½", "4w+", "4w", "4b1", "5w1", "1w1", "44w1", "4w2", "4w11")),
        *((3, cell) for cell in ("w1", "4", "1", "-1", "#REF!", "4000000000w1", "2025-01-04", "4w1 5w1")),
        *((2, cell) for cell in ("20000", "20", "2OOO", "#N/A", "-2000", "4w1", "2000,5", "n/a")),
        *((0, cell) for cell in ("", "2", "9", "x")),
        *((1, cell) for cell in ("", "#NAME?", "Fjell, Tor")),
        *((6, cell) for cell in ("", "3", "x")),
    ],
)
def test_one_damaged_cell_is_reported_or_harmless(column, damage):
    rows = crosstable()
    rows[1][column] = damage
    result = batch.rate(save(as_csv(rows)), k=20, date="2025-04-05", speed="standard")
    assert_answered(result)
    if not {"error", "warning"} & set(result.problems["severity"]):
        assert figures("event.dat") == FIGURES


def test_undamaged_crosstable_has_nothing_to_report():
    assert not problems(save(crosstable()), "--k", 20, "--date", "2025-04-05", "--speed", "standard")
