"""An answer finds its event, file and column, however their names are spelt or typed."""

import zipfile

import openpyxl
import pytest
from archives import answer, archive, event, ratings, rows_of
from desk import printed, problems, ratingdesk, write
from officers import Officer

OPENING = "Name,Rating,K\nAnn Abel,2000,20\nBob Best,1900,20\nCy Cole,1800,20\nDi Dunn,1700,20\n"
UNDATED = "White,Black,Result\nAnn Abel,Bob Best,1-0\nCy Cole,Di Dunn,0-1\nAnn Abel,Cy Cole,1-0\n"


def events():
    return [(row["start"], row["state"]) for row in printed("events", "archive", command="status", status=None)]


@pytest.fixture(autouse=True)
def opened():
    archive(OPENING)


@pytest.mark.parametrize("name", ["Club  night ", "Cafe\u0301\u00a0cup"])
def test_a_date_is_taken_for_a_file_with_odd_spaces_or_accents(name):
    write(f"archive/events/{name}.csv", UNDATED)
    ratingdesk("status", "archive", status=None)
    answer("Events", {"Start": "2025-01-10"}, 2)
    assert events() == [("2025-01-10", "open")]
    assert len(rows_of("Events")) == 1


def test_an_unreadable_file_with_such_a_name_can_be_held_back_within_a_zip_file():
    with zipfile.ZipFile("archive/events/May  post.zip", "w") as post:
        post.writestr("Cafe\u0301/cup.trf", b"\0\1\2")
    ratingdesk("status", "archive", status=1)
    answer("Events", {"Decision": "hold back"}, 2)
    ratingdesk("status", "archive")


@pytest.mark.parametrize("typed", ["events\\Cup.csv", "./events/Cup.csv", '"{whole}"'])
def test_a_file_may_be_typed_as_windows_shows_it(typed):
    whole = event("Cup", "2025-01-10", "Ann Abel,Bob Best,1-0 | Cy Cole,Di Dunn,1-0").resolve()
    answer("Events", {"Event": "Cup", "File": typed.format(whole=whole), "Start": "2025-01-12"})
    assert events() == [("2025-01-12", "open")]


def test_a_misspelt_event_is_not_passed_over():
    event("Harbour Cup", "2025-01-10", "Ann Abel,Bob Best,1-0 | Cy Cole,Di Dunn,1-0")
    answer("Events", {"Event": "Harbor Cup", "Only for": "Ann Abel"})
    assert "Harbour Cup" in problems("archive", command="status")["facts-unused"][0]["message"]


def test_a_heading_on_two_lines_gets_no_second_column():
    event("Cup", "2025-01-10", "Bob Best,Di Dunn,1-0 | Cy Cole,Di Dunn,1-0")
    book = openpyxl.load_workbook("archive/facts.xlsx")
    next(cell for cell in book["Adjustments"][1] if cell.value == "New rating").value = "New\nrating"
    book.save("archive/facts.xlsx")
    Officer().decide("Adjustments", player="Ann Abel", month="2025-02", rating="2100", reason="Appeal")
    assert ratings()["Ann Abel"] == "2100"
