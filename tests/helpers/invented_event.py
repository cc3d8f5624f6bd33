"""One invented event, and the ways in which programs save it."""

import csv
import io
import zipfile
from html import escape
from pathlib import Path

import openpyxl
import xlwt
from desk import pick, players
from odf import opendocument, table, text

RATINGS = {
    "Åberg, Märta": 2000, "Brûlé, Noé": 1950, "Castaño, Inés": 1900,
    "Dürr, Jörg": 1800, "Eklund, Pia": 1700, "Fjell, Tor": 1500,
}  # fmt: skip
NAMES = list(RATINGS)
# Round, White, Black, White's result.
GAMES = [
    (1, 1, 4, "1"), (1, 5, 2, "½"), (1, 3, 6, "1"),
    (2, 3, 1, "½"), (2, 2, 6, "+"), (2, 4, 5, "0"),
    (3, 1, 5, "0"), (3, 2, 3, "1"), (3, 6, 4, "½"),
]  # fmt: skip
# Games, score, expected score and change at K 20, worked out from FIDE's table 8.1.2:
# a lead of 50 expects .57, of 100 .64, of 200 .76, of 250 .81, of 300 .85 and of 400 .92.
FIGURES = dict(
    zip(
        NAMES,
        [(3, 1.5, 2.25, -15), (2, 1.5, 1.38, 2.4), (3, 1.5, 1.71, -4.2),
         (3, 0.5, 1.73, -24.6), (3, 2.5, 0.70, 36), (2, 0.5, 0.23, 5.4)],
        strict=True,
    )
)  # fmt: skip
OTHER_SIDE = {"1": "0", "0": "1", "½": "½", "+": "-"}
POINTS = {"1": 1, "+": 1, "½": 0.5, "0": 0, "-": 0}


def figures(*arguments):
    return {
        name: tuple(float(value or 0) for value in pick(row, "games", "score", "expected", "change"))
        for name, row in players(*arguments).items()
    }


def card(number):
    """Opponent, colour and result in each round."""
    return [
        (black, "w", mark) if white == number else (white, "b", OTHER_SIDE[mark])
        for _, white, black, mark in GAMES
        if number in (white, black)
    ]


def total(number):
    return sum(POINTS[mark] for _, _, mark in card(number))


def crosstable(header="No|Name|Rating|R1|R2|R3|Pts", colours="wb"):
    letter = dict(zip("wb", colours, strict=True))
    return [header.split("|")] + [
        [no, name, RATINGS[name], *(f"{n}{letter[c]}{mark}" for n, c, mark in card(no)), total(no)]
        for no, name in enumerate(NAMES, 1)
    ]


def game_list():
    return [["Round", "White", "WhiteElo", "Black", "BlackElo", "Result"]] + [
        [number, NAMES[w - 1], RATINGS[NAMES[w - 1]], NAMES[b - 1], RATINGS[NAMES[b - 1]], result]
        for number, w, b, mark in GAMES
        for result in ["+/-" if mark == "+" else f"{mark}-{OTHER_SIDE[mark]}"]
    ]


def grid():
    rows = [["No", "Name", "Rating", *range(1, 7), "Pts"]]
    for no, name in enumerate(NAMES, 1):
        marks = {no: "*"} | {other: mark for other, _, mark in card(no)}
        rows.append([no, name, RATINGS[name], *(marks.get(other, "") for other in range(1, 7)), total(no)])
    return rows


def as_csv(rows, delimiter=",", encoding="utf-8"):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(rows)
    return out.getvalue().encode(encoding)


def _saved(book):
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def as_xlsx(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"S{number}")
        for row in rows:
            sheet.append(row)
    return _saved(book)


def as_xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("S1")
    for down, row in enumerate(rows):
        for across, value in enumerate(row):
            sheet.write(down, across, value)
    return _saved(book)


def as_ods(rows):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="S1")
    for row in rows:
        sheet.addElement(line := table.TableRow())
        for value in row:
            typed = {} if isinstance(value, str) else {"valuetype": "float", "value": value}
            line.addElement(cell := table.TableCell(**typed))
            cell.addElement(text.P(text=str(value)))
    book.spreadsheet.addElement(sheet)
    return _saved(book)


def as_html(rows, cell=escape):
    lines = ("<tr>" + "".join(f"<td>{cell(str(value))}</td>" for value in row) + "</tr>" for row in rows)
    return ("<html><body><h2>Spring Open</h2><table>" + "\n".join(lines) + "</table></body></html>").encode()


def trf_line(no, name, rating, cells, *, sex="m", title="", fide_id="", born="", by_bytes=False):
    padded = name + " " * (33 - len(name.encode() if by_bytes else name))
    rounds = "".join(f"  {other:>4} {colour} {mark.replace('½', '=')}" for other, colour, mark in cells)
    points = sum(POINTS.get(mark, 0) for _, _, mark in cells)
    facts = f"{rating:>4} NOR {fide_id:>11} {born:<10} {points:4.1f} {no:>4}"
    return f"001 {no:>4} {sex}{title:>3} {padded} {facts}{rounds}\n"


def as_trf(head="012 Spring Open\n042 2025/04/05\n", **options):
    lines = (trf_line(no, name, RATINGS[name], card(no), **options) for no, name in enumerate(NAMES, 1))
    return (head + "".join(lines)).encode()


def pgn_game(white, black, result, **tags):
    tags = {"Event": "Spring Open", "Date": "2025.04.05", "White": white, "Black": black, **tags}
    tags |= {"Result": result, "WhiteElo": RATINGS.get(white, ""), "BlackElo": RATINGS.get(black, "")}
    return "".join(f'[{key} "{value}"]\n' for key, value in tags.items()) + f"\n1. e4 e5 {result}\n\n"


def as_pgn():
    results = {"1": "1-0", "+": "1-0", "½": "1/2-1/2", "0": "0-1"}
    return "".join(
        pgn_game(NAMES[w - 1], NAMES[b - 1], results[mark], Round=number, Termination=ending)
        for number, w, b, mark in GAMES
        for ending in ["unplayed" if mark == "+" else "normal"]
    ).encode()


FORMATS = {
    "csv": lambda: as_csv(crosstable()),
    "xlsx": lambda: as_xlsx(crosstable()),
    "xls": lambda: as_xls(crosstable()),
    "ods": lambda: as_ods(crosstable()),
    "html": lambda: as_html(crosstable()),
    "paste": lambda: as_csv(crosstable()[1:], "\t"),
    "grid": lambda: as_csv(grid()),
    "games": lambda: as_csv(game_list()),
    "trf": as_trf,
    "pgn": as_pgn,
}


def save(data, name="event.dat"):
    """The extension says nothing, so the content has to."""
    Path(name).write_bytes(data if isinstance(data, bytes) else as_csv(data))
    return name


def rezipped(data, member, change):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return out.getvalue()
