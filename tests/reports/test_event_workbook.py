"""The workbook: its layout, its live formulas, and text that must stay text."""

import csv
import hashlib
import subprocess
from pathlib import Path

import openpyxl
import pytest
from desk import one_player, printed, ratingdesk, write

import batch

SWISS = """
    No,Name,Rating,K,R1,R2,R3
    1,Ann Ash,2700,10,2w1,3b1,4w½
    2,Bea Birch,2200,,1b0,5w1,3b+
    3,Cy Cedar,1405,40,4w0,1w0,2w-
    4,Di Dale,1500,20,3b1,-1,1b½
    5,Ed Elm,,,-1,2b0,
    6,Flo Fir,2000,10,7w½,,
    7,Gil Gum,1965,10,6b½,,
"""
RE_ENTRY = """
    No,Name,ID,Rating,K,R1,R2
    1,Ann Ash,11,2000,20,2w1,
    2,Bea Birch,12,1900,20,1b0,
    3,Cy Cedar,13,2100,20,,4b½
    4,Ann Ash,11,,,,3w½
"""
DOUBLE = """
    No,Name,Rating,1,2,3
    1,Ann Ash,2100,*,1 ½,1 0
    2,Bea Birch,2000,0 ½,*,1 1
    3,Cy Cedar,1600,0 1,0 0,*
"""
EVENTS = {
    "2018": (SWISS, {"date": "2018-03-01"}),
    "2022": (SWISS, {"date": "2022-03-01"}),
    "2025": (SWISS, {"date": "2025-11-01"}),
    "elo": (SWISS, {"rules": "elo"}),
    "re-entry": (RE_ENTRY, {"date": "2025-11-01"}),
    "double": (DOUBLE, {"date": "2025-11-01"}),
    "limit": (
        "Round,White,Black,Result,WhiteElo,BlackElo\n"
        + "".join(f"{at + 1},Ann Ash,P{at % 3},1-0,2000,1900\n" for at in range(18)),
        {"date": "2025-11-01", "k": 40},
    ),
}


def table(sheet):
    """The cells of a sheet's table, a dict by heading for each row."""
    header, *rows = sheet[sheet.auto_filter.ref]
    return [dict(zip((cell.value for cell in header), row, strict=True)) for row in rows]


def words(sheet):
    return " ".join(str(value) for row in sheet.values for value in row if value is not None)


@pytest.fixture(scope="module")
def recalculated(tmp_path_factory, libreoffice):
    """The folder of workbooks that LibreOffice has calculated from bare formulas, and our own results."""
    folder, results = tmp_path_factory.mktemp("formulas"), {}
    for name, (text, options) in EVENTS.items():
        results[name] = batch.rate(write(folder / f"{name}.csv", text), out=folder / "out", formats="xlsx", **options)
        assert results[name].ok, results[name].problems.to_string()
        openpyxl.load_workbook(results[name].reports[0]).save(folder / f"{name}.xlsx")
    book = openpyxl.load_workbook(folder / "2025.xlsx")
    next(row for row in table(book["Players"]) if row["Name"].value == "Di Dale")["K"].value = 40
    book.save(folder / "trial.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    convert = ["--headless", "--convert-to", "xlsx", "--outdir", folder / "done"]
    subprocess.run(
        [libreoffice, profile, *convert, *folder.glob("*.xlsx")], check=True, capture_output=True, timeout=180
    )
    return folder / "done", results


@pytest.mark.parametrize("name", EVENTS)
def test_recalculated_formulas_give_our_figures(recalculated, name):
    folder, results = recalculated
    path = results[name].reports[0]
    formulas, stored = openpyxl.load_workbook(path), openpyxl.load_workbook(path, data_only=True)
    fresh = openpyxl.load_workbook(folder / f"{name}.xlsx", data_only=True)
    for sheet in ("Players", "Games", "Crosstable"):
        live = [cell.coordinate for row in formulas[sheet] for cell in row if cell.data_type == "f"]
        assert live
        found, ours = (
            {at: None if book[sheet][at].value == "" else book[sheet][at].value for at in live}
            for book in (fresh, stored)
        )
        assert found == pytest.approx(ours, abs=1e-6), sheet
    for sheet, frame, keys in (
        ("Players", results[name].players, {"Expected": "expected", "Change": "change", "New rating": "new_rating"}),
        ("Games", results[name].games, {"Expected": "expected", "Change": "change"}),
    ):
        for heading, key in keys.items():
            cells = [table(formulas[sheet])[at][heading] for at in frame[key].dropna().index]
            assert {cell.data_type for cell in cells} == {"f"}
            found = [fresh[sheet][cell.coordinate].value for cell in cells]
            assert found == pytest.approx(frame[key].dropna().tolist(), abs=0.0051)


def test_another_k_flows_through(recalculated):
    book = openpyxl.load_workbook(recalculated[0] / "trial.xlsx", data_only=True)
    row = next(row for row in table(book["Players"]) if row["Name"].value == "Di Dale")
    # 40 x (1 - 0.63 + 0.5 - 0.08)
    assert (row["Change"].value, row["New rating"].value) == (pytest.approx(31.6), 1532)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("layout")
    path = write(folder / "open.csv", SWISS)
    return path, openpyxl.load_workbook(batch.rate(path, date="2025-11-01", out=folder, formats="xlsx").reports[0])


def test_summary(report):
    path, book = report
    assert book.sheetnames[0] == "Summary"
    text = words(book["Summary"])
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    for part in (
        "1 October 2025",
        "K is assumed for 1 player",
        "facts workbook",
        "no speed",
        batch.__version__,
        digest,
    ):
        assert part in text
    assert len(book["Summary"]._charts) == 1
    assert "8.1.2" in words(book["Method"])


@pytest.mark.parametrize("name", ["Players", "Performance", "Crosstable", "Games", "Problems"])
def test_tables_are_ready_to_read_and_print(report, name):
    sheet = report[1][name]
    header = sheet[sheet.auto_filter.ref][0][0].row
    assert sheet.sheet_view.pane.ySplit == header
    if name in ("Players", "Games"):  # too wide for one page
        assert (sheet.page_setup.scale, bool(sheet.print_title_cols)) == (72, True)
    else:
        assert sheet.sheet_properties.pageSetUpPr.fitToPage
    assert sheet.print_title_rows.endswith(str(header))
    assert "PROVISIONAL" in words(sheet)


def test_players_are_in_standings_order_with_notes_and_colours(report):
    sheet = report[1]["Players"]
    rows = table(sheet)
    assert [row["Points"].value for row in rows] == [2.5, 2.5, 2, 1, 0.5, 0.5, 0]
    assert "assumed" in rows[2]["K"].comment.text
    assert rows[0]["Change"].number_format.startswith("+0.00")
    assert any(rows[0]["Change"].coordinate in rules.sqref for rules in sheet.conditional_formatting)


NAMES = ["=1+1", "+Plus", "-Minus", "@Home"]


def test_text_stays_text():
    lines = zip(NAMES, ["2w1", "1b0", "4w1", "3b0"], strict=True)
    text = "".join(f"{no},{name},2000,{cell}\n" for no, (name, cell) in enumerate(lines, 1))
    path = write("open.csv", "No,Name,Rating,R1\n" + text)
    ratingdesk("rate", path)
    for file, sheets in (("reports/open.xlsx", ["Players", "Games", "Crosstable"]), ("facts.xlsx", ["Players"])):
        book = openpyxl.load_workbook(file)
        for sheet in sheets:
            kinds = {(cell.value, cell.data_type) for row in book[sheet] for cell in row if cell.value in NAMES}
            assert kinds == {(name, "s") for name in NAMES}
    escaped = {f"'{name}" for name in NAMES}
    for name in ("players", "games"):
        saved = list(csv.DictReader(Path(f"reports/open-{name}.csv").read_text("utf-8-sig").splitlines()))
        assert {row["name"] for row in saved} == escaped
        assert saved == printed(name, path)
    assert {row["opponent"] for row in saved} == escaped
    assert "-10.00" in {row["change"] for row in saved}


def test_a_result_written_as_a_formula_stays_text():
    path = write("open.csv", "No,Name,Rating,R1\n1,Ann,2000,=12\n12,Bea,2000,=1\n")
    ratingdesk("rate", path)
    cell = table(openpyxl.load_workbook("reports/open.xlsx")["Games"])[0]["As written"]
    assert (cell.value, cell.data_type) == ("=12", "s")
    assert printed("games", path)[0]["source_text"] == "'=12"


@pytest.mark.parametrize(
    ("option", "delimiter", "figures"), [((), ",", ("0.5", "2.80")), (("--semicolon",), ";", ("0,5", "2,80"))]
)
def test_csv_files_open_in_excel(option, delimiter, figures):
    ratingdesk("rate", one_player(2000, "2100:.5", Club="St. Åsa"), "--format", "csv", *option)
    data = Path("reports/event-players.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbf")
    row = next(csv.DictReader(data.decode("utf-8-sig").splitlines(), delimiter=delimiter))
    assert (row["score"], row["change"], row["club"]) == (*figures, "St. Åsa")
    assert not list(Path("reports").glob("*.xlsx"))
