"""The facts workbook: asked by one run, answered by the officer, used by the next."""

import os
from datetime import date
from pathlib import Path

import openpyxl
import pytest
from desk import one_player, pick, players, problems, ratingdesk, write
from rating_events import STANDARD, dated, on


def run(*arguments):
    return ratingdesk("rate", *arguments, "--format", "csv")


def rows_of(sheet):
    header, *rows = openpyxl.load_workbook("facts.xlsx")[sheet].values
    return [dict(zip(header, row, strict=True)) for row in rows if any(row)]


def answer(sheet, first, **answers):
    """Types into the row that starts with `first`, which is added if there is none."""
    book = openpyxl.load_workbook("facts.xlsx")
    page = book[sheet]
    headings = [cell.value for cell in page[1]]
    row = next((cell.row for cell in page["A"] if cell.value == first), page.max_row + 1)
    page.cell(row, 1, first)
    for heading, value in answers.items():
        page.cell(row, headings.index(heading.replace("_", " ")) + 1, value)
    book.save("facts.xlsx")


def typed_k(k, rating=2000, **facts):
    run(dated("Spring", "2024-06-01", rating, "2000:1", **facts))
    answer("Players", "Hero", K=k)


def test_assumptions_are_prefilled_and_only_an_answer_counts():
    run(one_player(2000, "2000:1 2450:0"))
    asked = {row["Name"]: pick(row, "Assumed K", "K") for row in rows_of("Players")}
    assert asked == {"Hero": (20, None), "Opponent 1": (20, None)}
    assert [pick(row, "Assumed speed", "Speed", "Start") for row in rows_of("Events")] == [("standard", None, None)]
    assert players("event.csv")["Hero"]["k_reason"].startswith("assumed")
    before = Path("facts.xlsx").read_bytes()
    run("event.csv")
    assert Path("facts.xlsx").read_bytes() == before


def test_an_answer_outranks_the_file_but_not_the_option():
    typed_k(40)
    row = players("Spring.csv")["Hero"]
    assert pick(row, "change", "change_at_k40") == ("20.00", "")
    assert "facts workbook" in row["k_reason"]
    later = dated("Summer", "2024-08-01", 2020, "2000:1", K=20)
    assert players(later)["Hero"]["k"] == "40"
    assert players(later, "--k", 16)["Hero"]["k"] == "16"
    assert players(later, "--speed", "rapid")["Hero"]["k"] == "20"


def test_new_rows_leave_answers_and_old_rows_alone():
    typed_k(40)
    before = rows_of("Players")
    run(dated("Summer", "2024-08-01", 2020, "2000:1 1900:1"))
    *kept, added = rows_of("Players")
    assert (kept, added["Name"]) == (before, "Opponent 2")


@pytest.mark.parametrize(
    ("k", "then", "day", "now", "facts", "used"),
    [
        (20, 2390, "2024-09-01", 2399, {}, "20"),
        (20, 2390, "2024-09-01", 2400, {}, "10"),
        (10, 2390, "2025-09-01", 2250, {}, "10"),
        (40, 2000, "2024-12-31", 2000, {"Born": 2006, "Games": 99}, "40"),
        (40, 2000, "2025-01-01", 2000, {"Born": 2006, "Games": 99}, "20"),
        (40, 2290, "2024-09-01", 2300, {"Born": 2010, "Games": 99}, "20"),
        (40, 2000, "2024-09-01", 2000, {"Born": 1980, "Games": 30}, "20"),
    ],
)
def test_a_typed_k_holds_until_a_rule_ends_it(k, then, day, now, facts, used):
    typed_k(k, then)
    assert players(dated("Later", day, now, "2000:1", **facts))["Hero"]["k"] == used


@pytest.mark.parametrize(("k", "then"), [(10, 2390), (20, 2200)])
def test_a_typed_k_does_not_reach_back_to_the_players_junior_years(k, then):
    typed_k(k, then)
    assert players(dated("Earlier", "2019-06-01", 1900, "2000:1", Born=2004, K=40))["Hero"]["k"] == "40"


def test_a_typed_k_holds_for_a_later_re_entry():
    typed_k(40, ID=11)
    text = "No,Name,ID,Rating,R1,R2\n1,Hero,11,2000,2w1,\n2,Bea,12,2000,1b0,3b0\n3,Hero,11,2000,,2w1\n"
    assert players(write("later.csv", text), *on("2024-08-01"))["Hero"]["k"] == "40"


def test_a_birth_year_settles_a_juniors_k():
    run(one_player(2000, "2000:1"), *STANDARD)
    answer("Players", "Hero", Birth_year=2010, ID="4711")
    assert pick(players("event.csv", *STANDARD)["Hero"], "k", "born", "id") == ("40", "2010", "4711")


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ({}, "0.99"),
        ({"Start": date(2024, 6, 1)}, "0.92"),
        ({"Start": "2025-11-01", "Speed": "rapid"}, ""),
        ({"Rules": "fide-2024"}, "0.92"),
        ({"Rules": "elo"}, f"{1 / (1 + 10 ** (-700 / 400)):.4f}"),
    ],
)
def test_an_events_date_speed_and_rules(answers, expected):
    run(one_player(2700, "2000:1"))
    answer("Events", "event", **answers)
    assert players("event.csv")["Hero"]["expected"] == expected
    run("event.csv")
    assert len(rows_of("Events")) == 1


@pytest.mark.parametrize(
    ("ruling", "games", "change"),
    [({"Round": 2}, "2", "20.00"), ({"Opponent": "Opponent 1"}, "2", "0.00"), ({}, "0", "")],
)
def test_games_left_out(ruling, games, change):
    run(one_player(2000, "2000:1 2000:0 2000:1"))
    answer("Games left out", "event", Player="Hero", Reason="fair play", **ruling)
    rows = players("event.csv")
    assert pick(rows["Hero"], "games", "change") == (games, change)
    assert sum(int(row["games"]) for row in rows.values()) == 2 * int(games)


def test_a_column_is_explained_once():
    text = "No,Deltagare X,Rating,R1\n1,Ann,2000,2w1\n2,Bea,2000,1b0\n"
    run(write("one.csv", text), "--column", "Deltagare X=name")
    assert set(players(write("two.csv", text))) == {"Ann", "Bea"}


@pytest.mark.parametrize(
    ("sheet", "first", "answers"),
    [
        ("Players", "Hero", {"K": "forty"}),
        ("Players", "Hero", {"K": 0}),
        ("Players", "Hero", {"Birth_year": "young"}),
        ("Events", "event", {"Start": "03/04/2024"}),
        ("Events", "event", {"Speed": "quick"}),
        ("Events", "event", {"Rules": "fide-1999"}),
        ("Events", "event", {"Start": "2024-06-10", "End": "2024-06-01"}),
        ("Games left out", "event", {"Player": "Nobody"}),
    ],
)
def test_a_bad_answer_is_an_error_that_names_its_sheet(sheet, first, answers):
    run(one_player(2000, "2000:1"))
    answer(sheet, first, **answers)
    (found,) = problems("event.csv", status=1)["bad-facts"]
    assert sheet in found["location"]


def test_a_newer_format_is_refused_and_left_alone():
    run(one_player(2000, "2000:1"))
    book = openpyxl.load_workbook("facts.xlsx")
    book["About"]["B1"] = 99
    book.save("facts.xlsx")
    before = Path("facts.xlsx").read_bytes()
    assert "Upgrade" in ratingdesk("rate", "event.csv", status=1).stderr
    assert Path("facts.xlsx").read_bytes() == before


def test_a_locked_workbook_is_a_warning_and_its_answers_count(monkeypatch):
    typed_k(40)
    before, replace = Path("facts.xlsx").read_bytes(), os.replace

    def locked(source, target):
        if Path(target).name == "facts.xlsx":
            raise PermissionError(13, "Permission denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", locked)
    result = run(dated("Summer", "2024-08-01", 2000, "2000:1 2000:1"))
    assert "open in Excel" in result.stderr
    assert "+40.00" in result.stdout
    assert Path("facts.xlsx").read_bytes() == before
