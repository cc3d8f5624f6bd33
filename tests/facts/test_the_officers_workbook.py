"""Adding rows to the facts workbook loses nothing of the officer's."""

import os
import stat
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
from desk import one_player, ratingdesk, write


def asked():
    return [row[0] for row in openpyxl.load_workbook("facts.xlsx")["Players"].values][1:]


@pytest.mark.parametrize("drawing", ["text box", "chart"])
def test_a_workbook_with_a_drawing_is_left_alone_and_we_say_so(drawing):
    with xlsxwriter.Workbook("facts.xlsx") as book:
        sheet = book.add_worksheet("About")
        sheet.write_row(0, 0, ["Format version", 1])
        if drawing == "chart":
            chart = book.add_chart({"type": "bar"})
            chart.add_series({"values": "=About!$B$1:$B$1"})
            sheet.insert_chart("D4", chart)
        else:
            sheet.insert_textbox("D4", "Ring the arbiter")
    before = Path("facts.xlsx").read_bytes()
    assert "facts-not-saved" in ratingdesk("rate", one_player(2000, "1900:1")).stderr
    assert Path("facts.xlsx").read_bytes() == before


@pytest.mark.skipif(os.name == "nt", reason="links and modes are POSIX's")
def test_a_link_stays_a_link_and_the_permissions_stay():
    ratingdesk("rate", one_player(2000, "1900:1"), "--facts", "shared.xlsx")
    Path("shared.xlsx").chmod(0o660)
    Path("facts.xlsx").symlink_to("shared.xlsx")
    ratingdesk("rate", one_player(2000, "1900:1 1800:1"))
    assert "Opponent 2" in asked()
    assert Path("facts.xlsx").is_symlink()
    assert stat.S_IMODE(Path("shared.xlsx").stat().st_mode) == 0o660


def test_a_workbook_with_two_names_is_left_alone():
    ratingdesk("rate", one_player(2000, "1900:1"))
    os.link("facts.xlsx", "shared.xlsx")
    assert "facts-not-saved" in ratingdesk("rate", one_player(2000, "1900:1 1800:1")).stderr
    assert Path("facts.xlsx").samefile("shared.xlsx")


def test_remember_keeps_comments():
    file = write("ratingdesk.toml", "# Agreed at the AGM\nversion = 1\nk = 20  # until June\n")
    ratingdesk("remember", "--k", 30, "--federation", "Fjord")
    text = file.read_text(encoding="utf-8")
    assert all(part in text for part in ("# Agreed at the AGM", "k = 30", "# until June", "Fjord"))
