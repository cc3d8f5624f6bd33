"""The title certificate and the tournament report. The norm is the Arbiters' Manual's example of an Australian."""

from pathlib import Path

import openpyxl
from archives import answer, rows_of
from desk import ratingdesk
from norm_events import swiss

GAMES = (
    "GM 2700 ENG:.5, IM 2393 NZL:.5, GM 2592 USA:.5, 2345 NED:1, FM 2380 AUS:1, GM 2450 NZL:.5, GM 2685 GER:.5, "
    "2149 NED:1, GM 2559 ESP:.5"
)
FACTS = ("--facts", "archive/facts.xlsx")


def rows(pattern):
    (file,) = Path("reports").glob(pattern)
    return [[cell for cell in row if cell is not None] for row in openpyxl.load_workbook(file).active.values]


def fields(pattern):
    return {row[at]: row[at + 1] for row in rows(pattern) for at in range(len(row) - 1)}


def test_the_certificate():
    ratingdesk("forms", swiss("AUS", GAMES), "--host", "NZL")
    found = fields("*-it1-gm-*.xlsx")
    expected = {
        "Average rating": 2478, "Performance": 2603, "Score required": 6, "Score achieved": 6, "Above the norm by": 0,
        "Federations": 7, "Not of the player's federation": 8, "Of the host federation": 2, "Title holders": 7,
        "By title": "5 GM, 1 IM, 1 FM", "Games counted": 9,
    }  # fmt: skip
    assert {key: found[key] for key in expected} == expected
    table = rows("*-it1-gm-*.xlsx")
    assert [8, "Opponent 8", "", "NED", 2149, 2200, "", 1, "yes"] in table
    assert "not FIDE's own form" in table[1][0]
    assert sorted(path.suffix for path in Path("reports").glob("*-it1-gm-*")) == [".pdf", ".xlsx"]


def test_the_reports_counts_and_the_officers_answers():
    ratingdesk("forms", swiss("AUS", GAMES), *FACTS)
    assert not any(row[:1] == ["GM"] and row[3] != "" for row in rows("*-it3.xlsx"))  # the host is not known
    assert "the chief arbiter" in rows_of("Events")[0]["Why we ask"]
    answer(
        "Events",
        {"Host federation": "NZL", "City": "Otago", "Chief arbiter": "=Ann Ash", "Deputy arbiters": "Bo; Cy"},
        2,
    )
    ratingdesk("forms", "open.csv", *FACTS)
    table, found = rows("*-it3.xlsx"), fields("*-it3.xlsx")
    assert all(row in table for row in (["Rated", 10, 7, 2, 8], ["GM", 5, 5, 1, 4], ["Unrated", 0, 0, 0, 0]))
    assert [found[key] for key in ("Place", "Chief arbiter", "Deputy 2")] == ["Otago", "=Ann Ash", "Cy"]


def test_no_certificate_for_a_missed_norm_and_a_warning_on_a_doubtful_one():
    ratingdesk("forms", swiss("AUS", GAMES.replace("2149 NED:1", "2149 ?:1")))
    assert "NOT CONFIRMED" in rows("*-it1-gm-*.xlsx")[2][0]
    ratingdesk("forms", swiss("AUS", GAMES.replace(":1", ":0")), "--out", "missed")
    assert {path.stem for path in Path("missed").glob("*.*") if path.suffix in (".xlsx", ".pdf")} == {"norm-open-it3"}
