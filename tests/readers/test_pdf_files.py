"""A PDF gives the games of the table that was printed, or a refusal with its cause."""

import io
import random
import subprocess
from collections import Counter
from pathlib import Path

import openpyxl
import pypdf
import pytest
from archives import archive, listed
from as_read import events_read, figures_read, problems_read
from desk import ratingdesk
from documents import TOP, as_pdf, pdf, picture, table, text, typed
from invented_event import FIGURES, NAMES, RATINGS, as_csv, as_xlsx, crosstable, game_list, grid, save

import batch
from batch.readers.containers.content import unpack
from batch.readers.excerpt import Sheets
from batch.readers.file_events import read_events
from batch.readers.read_options import ReadOptions

LAYOUTS = Path(__file__).parent / "layouts"
WIDTHS = [30, 110, 50, 45, 45, 45, 40]
LIST_WIDTHS = [45, 110, 55, 110, 55, 50]
ROWS = crosstable()


def cells(data):
    return unpack(data, "event.pdf", ReadOptions()).sheets[0].rows


def causes(data):
    return [fault.message.code for fault in read_events(Path(save(data)), ReadOptions()).problems]


def games(file):
    events = events_read(file)
    names = [*events.players["name"], ""]
    sides = events.games.to_dict("records")
    return Counter((names[side["player"]], names[side["opponent"]], side["outcome"], side["colour"]) for side in sides)


def wrapped(rows):
    return [[cell.replace(", ", ",|") if cell in NAMES[::2] else cell for cell in row] for row in rows]


def test_a_crosstable_in_the_style_of_chess_results():
    result = batch.rate(LAYOUTS / "chess-results-crosstable.pdf")
    players = result.players.set_index("name")
    assert (result.ok, len(players), players["games"].sum()) == (True, 8, 2 * 12)
    assert players.loc["Wattlebird Imogen", ["rating", "score", "games"]].tolist() == [2210, 2.5, 3]


@pytest.mark.parametrize("seed", range(40))
def test_cells_come_from_places_alone(seed):
    """No heading is known, cells are missing, and the table runs over two pages."""
    chance = random.Random(seed)
    rows = crosstable("Qx|Zork|Blip|Aa|Bb|Cc|Sum")
    for _ in range(4):
        chance.choice(rows[1:])[chance.randrange(2, 7)] = ""
    style = {
        "aligned": chance.choice(["s" * 7, "".join(chance.choices("lcr", k=7))]),
        "ruled": chance.random() < 0.4,
        "upright": chance.choice((0, 0.5, 1)),
    }
    shown, cut = chance.choice((rows, wrapped(rows))), chance.randrange(3, 6)
    repeated = chance.choice(([], rows[:1]))
    pages = [table(shown[:cut], WIDTHS, **style), table(repeated + shown[cut:], WIDTHS, **style)]
    pages = [page + text(30, 30, "file:///open.html") + text(700, 30, f"{n}/2") for n, page in enumerate(pages, 1)]
    read = cells(pdf(*pages, turn=chance.choice((0, 90, 180, 270))))
    expected = [[str(cell) for cell in row] for row in rows[:cut] + repeated + rows[cut:]]
    assert [row + [""] * (7 - len(row)) for row in read] == expected


@pytest.mark.parametrize("upright", [0, 0.5, 1])
def test_a_name_wraps_in_the_first_or_the_last_column(upright):
    rows = [[row[1], row[2], row[5], row[4], row[3]] for row in game_list()]
    page = text(30, TOP + 15, "Evening") + table(wrapped(rows), [90, 55, 50, 55, 90], upright=upright)
    assert figures_read(save(pdf(page))) == FIGURES


def test_a_name_wraps_over_the_end_of_a_page():
    header, *rows = game_list()
    rows[3][3] = "Åberg,"
    pages = table([header, *rows[:4]], LIST_WIDTHS), table([header, ["", "", "", "Märta"], *rows[4:]], LIST_WIDTHS)
    assert figures_read(save(pdf(*pages))) == FIGURES


def test_a_caption_is_no_part_of_the_name_below_it():
    rows = [["White", "Result", "Black"], ["Ann", "1-0", "Bo"], ["Juniors"], ["Cy", "0-1", "Di"], ["Ed", "0-1", "Flo"]]
    assert cells(pdf(table(rows, [60, 60, 60]))) == rows


def test_a_last_game_that_is_drawn_is_no_page_number():
    rows = [["White", "Black", "Result"], ["Ann", "Bo", "1"], ["Cy", "Di", "1/2"]]
    assert cells(pdf(table(rows, [60, 60, 60]), table([["Ed", "Flo", "0"]], [60, 60, 60])))[:3] == rows


def test_a_spreadsheets_grid_has_halves_on_the_left_and_numbers_on_the_right():
    rows = [[int(cell) if cell in ("0", "1") else cell for cell in row] for row in grid()]
    assert figures_read(save(pdf(table(rows, [30, 110, 50, *[40] * 7], "s" * 10)))) == FIGURES


@pytest.mark.parametrize("room", [45, 50, 55, 60])
def test_a_name_that_runs_into_the_next_cell(room):
    assert figures_read(save(pdf(table(ROWS, [30, room, 50, 45, 45, 45, 40])))) == FIGURES


def test_opponent_colour_and_score_each_set_in_line():
    header = table(ROWS[:1], [30, 110, 50, 45, 45, 45, 40], "lllcccl")
    rows = [[*row[:3], *"".join(row[3:6]), row[6]] for row in ROWS[1:]]
    body = table(rows, [30, 110, 50, *[18, 12, 15] * 3, 40], "lll" + "rcl" * 3 + "l", top=TOP - 15)
    assert figures_read(save(pdf(header + body))) == FIGURES


@pytest.mark.parametrize("header", ["No|Name|Rating|R1|R2|R3|Pts", "Qx|Zork|Blip|Aa|Bb|Cc|Sum"])
def test_a_typewritten_table(header):
    rows = [[str(cell) for cell in row] for row in crosstable(header)]
    lines = ["{:>2} {:15} {:>6} {:3} {:3} {:3} {:>3}".format(*row) for row in rows]
    if "Zork" in header:
        lines[0] = "Qx  Zork             Blip  Aa  Bb  Cc  Sum"
    assert cells(pdf(typed(["Spring Open 2025", lines[0], "-" * 40, *lines[1:]]))) == [["Spring Open 2025"], *rows]


@pytest.mark.parametrize("place", [{"top": 500}, {"left": 430}])
def test_two_tables_on_a_page(place):
    juniors = [["No", "Name", "Club", "Rating", "R1"], [1, "Ann", "", 1500, "2w1"], [2, "Bo", "Rook", 1400, "1b0"]]
    events = events_read(save(pdf(table(ROWS, WIDTHS) + table(juniors, [20, 45, 70, 90, 40], **place))))
    assert events.players.groupby("event")["name"].agg(list).tolist() == [NAMES, ["Ann", "Bo"]]


@pytest.mark.parametrize("cut", [4, 5, 6])
def test_columns_that_are_printed_on_later_pages(cut):
    halves = ROWS[:4], ROWS[4:]
    left = [table([row[:cut] for row in half], WIDTHS) for half in halves]
    right = [table([row[cut:] for row in half], WIDTHS[cut:]) for half in halves]
    assert cells(pdf(*left, *right)) == [[str(cell) for cell in row] for row in ROWS]


def test_such_columns_are_never_left_out():
    left, right = table([row[:5] for row in ROWS], WIDTHS), table([row[5:] for row in ROWS], WIDTHS[5:], top=400)
    assert causes(pdf(left, right)) == ["unknown-layout.wide-table"]


def test_a_watermark_and_imitated_bold_type():
    stamp = f"q 0.7 0.7 -0.7 0.7 100 640 cm {text(0, 0, 'DRAFT', size=40)} Q\n"
    assert figures_read(save(pdf(table(ROWS, WIDTHS) + table(ROWS[:2], WIDTHS, left=30.3) + stamp))) == FIGURES


def test_the_title_is_the_line_in_large_type():
    page = text(30, 820, "Home") + text(30, 790, "Spring Open", size=18) + table(ROWS, WIDTHS)
    assert events_read(save(pdf(page))).infos[0].name == "Spring Open"


def test_a_fault_has_its_page_and_line():
    rows = crosstable()
    rows[5][4] = "4?b"
    file = save(pdf(table(rows[:4], WIDTHS), table(rows[4:], WIDTHS)))
    assert problems_read(file)["unreadable-result"] == ["page 2, line 2"]
    fault = read_events(Path(file), ReadOptions()).events.all_problems[0]
    excerpt = Sheets(Path(file), ReadOptions()).around(fault)
    assert [(line, row[marked - 1]) for line, row, marked in excerpt.rows if marked] == [(2, "4?b")]


def locked(password):
    writer, out = pypdf.PdfWriter(clone_from=io.BytesIO(as_pdf(ROWS, packed=True))), io.BytesIO()
    writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(out)
    return out.getvalue()


def with_broken_stream():
    data = pdf(table(ROWS[:4], WIDTHS), table(ROWS[4:], WIDTHS), packed=True)
    position = data.rindex(b"\nendstream") - 60
    return data[:position] + bytes(20) + data[position + 20 :]


REFUSED = {
    "scan": (lambda: pdf(picture(0, 0, 842, 842)), "unknown-format.scan"),
    "scan with guessed text": (lambda: pdf(picture(0, 0, 842, 842) + table(ROWS, WIDTHS)), "unknown-format.scan"),
    "picture": (lambda: pdf(text(30, 800, "Results") + picture(30, 400, 500, 300)), "unknown-format.picture"),
    "picture of page 2": (lambda: pdf(table(ROWS, WIDTHS), picture(30, 400, 500, 300)), "unknown-format.picture"),
    "password": (lambda: locked("secret"), "damaged-file.pdf-password"),
    "cut off": (lambda: as_pdf(ROWS)[:-400], "damaged-file.pdf-cut-off"),
    "broken stream": (with_broken_stream, "damaged-file.pdf-file"),
    "no letters": (lambda: pdf("BT /F 10 Tf 30 700 Td <0102030405> Tj ET"), "unknown-format.pdf-letters"),
    "long text": (lambda: pdf(*[text(30, 700, "Of the laws of chess")] * 30), "unknown-layout.long-text"),
}  # fmt: skip


@pytest.mark.parametrize("case", REFUSED)
def test_each_refusal_has_its_own_cause(case):
    make, cause = REFUSED[case]
    assert causes(make()) == [cause]


def test_a_logo_a_cover_and_a_lock_against_editing_do_no_harm():
    assert (
        figures_read(save(pdf(picture(0, 0, 842, 842), picture(500, 500, 300, 300) + table(ROWS, WIDTHS)))) == FIGURES
    )
    assert figures_read(save(locked(""))) == FIGURES


def roles(**files):
    Path("post").mkdir(exist_ok=True)
    for name, data in files.items():
        Path("post", name.replace("_", ".")).write_bytes(data)
    result = batch.rate("post")
    return result, {
        Path(file).name: role for file, role in zip(result.files["file"], result.files["role"], strict=True)
    }


def test_in_a_folder_a_printout_is_not_rated_again_and_stops_nothing():
    cut_off = [[cell[:9] if cell == NAMES[2] else cell for cell in row] for row in ROWS]
    faulty = [[str(cell).replace("4w1", "4w?!") for cell in row] for row in ROWS]
    result, by_file = roles(
        original_csv=b"Spring Open\nDate: 2025-04-05\n" + as_csv(ROWS),
        a_pdf=as_pdf(ROWS, title=()),
        b_pdf=as_pdf(cut_off),
        c_pdf=as_pdf(faulty),
        list_pdf=as_pdf([[row[0], row[1], 1234 if place else row[2]] for place, row in enumerate(ROWS)]),
        invoice_pdf=as_pdf(
            [["Item", "Count", "Price"], ["Clock", 2, "45.00"], ["Board", 10, "9.50"]], title=["Invoice"]
        ),
        scan_pdf=pdf(picture(0, 0, 842, 842)),
        locked_pdf=locked("secret"),
        handbook_pdf=pdf(*[text(30, 700, "Of the laws of chess")] * 250),
    )
    assert result.ok
    assert sorted(result.players["rating"]) == [1500, 1700, 1800, 1900, 1950, 2000]
    assert {file for file, role in by_file.items() if role == "event"} == {"original.csv"}
    warned = result.problems[(result.problems["code"] == "file-skipped") & (result.problems["severity"] == "warning")]
    assert [Path(file).name for file in warned["file"]] == ["scan.pdf"]


def test_in_a_folder_a_pdf_of_another_event_or_of_more_rounds_is_rated():
    early = b"Spring Open\nDate: 2025-04-05\n" + as_csv([row[:5] for row in ROWS])
    assert roles(open_csv=early, open_pdf=as_pdf(ROWS))[1] == {"open.csv": "replaced", "open.pdf": "event"}


def test_an_archive_publishes_an_event_from_a_pdf():
    archive("ID,Name,Rating,K\n" + "".join(f'{no},"{name}",{RATINGS[name]},20\n' for no, name in enumerate(NAMES, 1)))
    Path("archive/events/open.pdf").write_bytes(as_pdf(ROWS, title=("Open", "Date: 2025-01-10", "Time control: 90+30")))
    ratingdesk("publish", "archive")
    assert listed()[NAMES[0]]["rating"] == "1985"


def test_our_own_reports_are_no_events():
    pytest.importorskip("typst")
    batch.rate(save(ROWS, "open.csv"), out="out", formats=["pdf", "json"])
    other = as_csv([["White", "WhiteElo", "Black", "BlackElo", "Result"], ["Ann", 1800, "Bo", 1800, "1-0"]])
    reports = {f"open_{kind}": Path(f"out/open.{kind}").read_bytes() for kind in ("pdf", "json")}
    assert roles(other_csv=other, **reports)[1] == {"other.csv": "event", "open.pdf": "ignored", "open.json": "ignored"}
    assert causes(reports["open_pdf"]) == causes(reports["open_json"]) == ["not-an-event.own-report"]


@pytest.mark.parametrize("style", ["stroke: none, align: center + horizon", "align: right"])
def test_from_typst(style):
    typst = pytest.importorskip("typst")
    header, *rows = (", ".join(f'"{cell}"' for cell in row) for row in ROWS)
    source = f"""#set page(width: 15cm, height: 6cm, margin: 1.2cm, numbering: "1")
        #table(columns: (auto, 2cm, ..(auto,) * 5), {style}, table.header({header}), {", ".join(rows)})"""
    assert figures_read(save(typst.compile(source.encode()))) == FIGURES


def test_from_libreoffice(libreoffice, tmp_path):
    """It draws wrapped cells after all others, and prints a wide sheet's last columns on a page of their own."""
    book = openpyxl.load_workbook(io.BytesIO(as_xlsx(ROWS)))
    for letter in "ABCDEFG":
        book.active.column_dimensions[letter].width = 9 if letter == "B" else 18
    for cell in book.active["B"]:
        cell.alignment = openpyxl.styles.Alignment(wrap_text=True)
        book.active.row_dimensions[cell.row].height = 30
    book.save("open.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run([libreoffice, profile, "--headless", "--convert-to", "pdf", "open.xlsx"], check=True, timeout=120)
    assert len(pypdf.PdfReader("open.pdf").pages) == 2
    assert figures_read("open.pdf") == FIGURES


def test_real_pages_printed_by_chromium(shared, browser):
    context = browser.new_context(java_script_enabled=False, offline=True)
    context.route("**/*", lambda route: route.abort())
    page = context.new_page()

    def printed(name):
        page.set_content((shared / "exports" / name).read_text(encoding="utf-8"), wait_until="domcontentloaded")
        return page.pdf(format="A4", display_header_footer=True, margin={"top": "12mm", "bottom": "12mm"})

    for name in ("frome_2026_open_crosstable", "frome_2026_open_pairings_r1", "ussa_2026_roundrobin_grid"):
        name = f"chess-results-html/{name}.html"
        assert games(save(printed(name))) == games(shared / "exports" / name)
    assert causes(printed("vega/office_2018_crosstable_old_layout.html")) == ["unsupported-view.vega-crosstable"]
    context.close()
