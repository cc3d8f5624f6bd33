"""What `--list` adds to an event, and to whom."""

import openpyxl
import pytest
from desk import pick, players, printed, problems, ratingdesk, write
from rating_events import STANDARD, on

EVENT = """
    No,Name,Fed,ID,Rating,R1
    1,"Mörk, Jörg",GER,{id},{rating},2w1
    2,Bea Birch,ENG,,2000,1b0
    3,Cy Cedar,ENG,,1800,4w½
    4,Di Dale,ENG,,1800,3b½
"""
JORG = "Mörk, Jörg"


def given(rows, header="ID,Name,Fed,Rating,K", player_id="", rating=2000):
    event = write("event.csv", EVENT.format(id=player_id, rating=rating))
    return (event, "--list", write("list.csv", "\n".join([header, *rows]) + "\n"), *STANDARD)


@pytest.mark.parametrize(
    ("player_id", "rows", "found"),
    [
        ("71", ["71,Mork J.,GER,2000,40", "72,Jorg Mork,GER,2000,10"], "71"),
        ("", ["71,JORG MORK,GER,2000,40"], "71"),
        ("", ["70,Jorg Mork,AUT,2000,10", "71,Jorg Mork,GER,2000,40"], "71"),
        ("", ["71,Jorg Mork,GER,2200,40"], "71"),
        ("", ["71,Jorg Mork,GER,2201,40"], ""),
        ("", ["70,Jorg Mork,GER,2000,10", "71,Jorg Mork,GER,2000,40"], ""),
        ("", ["71,Jens Mork,GER,2000,40"], ""),
    ],
)
def test_matching(player_id, rows, found):
    call = given([*rows, "80,Bea Birch,ENG,2000,20"], player_id=player_id)
    row = players(*call)[JORG]
    assert pick(row, "id", "rating", "change") == (found, "2000", "20.00" if found else "10.00")
    unmatched = problems(*call)["not-in-list"][0]["message"]
    assert (JORG in unmatched) == (not found)
    assert "Cy Cedar" in unmatched
    assert "Bea" not in unmatched


def test_the_files_rating_wins_unless_the_list_is_preferred():
    call = given(["71,Jorg Mork,GER,2100,20"])
    assert players(*call)["Bea Birch"]["expected"] == "0.50"
    assert players(*call, "--prefer-list")["Bea Birch"]["expected"] == "0.36"
    found = problems(*call)
    assert found["rating-differs"][0]["severity"] == "note"
    assert "list-month" not in found


def test_a_list_fills_a_missing_rating_and_birth_year():
    row = players(*given(["71,Jorg Mork,2100,2010"], "ID,Name,Rating,Born", rating=""))[JORG]
    assert pick(row, "rating", "born", "k", "change") == ("2100", "2010", "40", "14.40")


def test_another_months_list_is_reported_once():
    call = given(["1,Jorg Mork,GER,2010,20", "2,Bea Birch,ENG,1990,20", "3,Cy Cedar,ENG,1805,20"])
    (problem,) = problems(*call)["list-month"]
    assert "3 of" in problem["message"]


def test_the_events_own_start_list_overrides_the_crosstable():
    rows = ["1,Jorg Mork,71,2100", "2,Bea Birch,72,2000", "3,Cy Cedar,73,1800", "4,Di Dale,74,0"]
    found = players(*given(rows, "No,Name,ID,Rating"))
    assert pick(found[JORG], "id", "rating", "expected") == ("71", "2100", "0.64")
    assert (found["Di Dale"]["rating"], found["Cy Cedar"]["change"]) == ("", "")


def son_and(row, rating=1500, born=2010):
    """John, whose file has the ID 71, beats an equal. The list has that row, with K 10."""
    event = f"No,Name,ID,Born,Rating,R1\n1,John Marlow,71,{born},{rating},2w1\n2,Bea,,1970,1500,1b0\n3,Cy,,1970,1500,\n"
    listed = write("list.csv", f"ID,Name,Born,Rating,K\n71,{row},10\n")
    return write("event.csv", event), "--list", listed, *STANDARD


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ("John Marlow,1965,1900", "the birth year 1965, not 2010"),
        ("Bob Other,,1510", "belongs to another name"),
        ("Susan Marlow,2013,1510", "belongs to another name"),
        ("Susan Marlow,,1900", "belongs to another name"),
    ],
)
def test_nothing_is_taken_from_a_row_that_is_somebody_elses(row, why):
    call = son_and(row)
    assert pick(players(*call, "--prefer-list")["John Marlow"], "rating", "k", "change") == ("1500", "40", "20.00")
    assert why in problems(*call)["not-in-list"][0]["message"]


@pytest.mark.parametrize("row", ["Jack Marlow,,1510", "Джон Марлоу,2010,1510", "Bob Other,2010,1500"])
def test_a_row_that_may_be_the_players_own_under_another_name_is_taken_with_a_warning(row):
    call = son_and(row)
    assert players(*call)["John Marlow"]["k"] == "10"
    assert "list-conflict" in problems(*call)


def test_the_officer_is_asked_and_a_corrected_year_leads_to_the_row():
    call = (*son_and("John Marlow,1965,1500", rating=""), "--facts", "facts.xlsx")
    ratingdesk("rate", *call, "--format", "csv")
    book = openpyxl.load_workbook("facts.xlsx")
    headings, *rows = book["Players"].iter_rows()
    (row,) = (row for row in rows if row[0].value == "John Marlow")
    assert any("1965" in str(cell.value) for cell in row)
    row[[cell.value for cell in headings].index("Birth year")].value = 1965
    book.save("facts.xlsx")
    assert pick(players(*call)["John Marlow"], "rating", "k", "change") == ("1500", "10", "5.00")


@pytest.mark.parametrize("relative", ["John Marlow,71,1965", "Susan Marlow,71,2007"])
def test_a_period_keeps_relatives_with_one_id_apart(relative):
    rows = "No,Name,ID,Born,Rating,R1\n1,{0},{1},2w1\n2,{2},,1970,{1},1b0\n3,Cy,,1970,1500,\n"
    write("post/a.csv", "Event: Juniors\n" + rows.format("John Marlow,71,2010", 1500, "Bea"))
    write("post/b.csv", "Event: Masters\n" + rows.format(relative, 1900, "Dan"))
    period = printed("period", "post", "--k", 20, *STANDARD)
    assert sorted(row["new_rating"] for row in period if "Marlow" in row["name"]) == ["1510", "1910"]


def test_a_birth_year_conflict_is_reported():
    event = write("event.csv", "No,Name,ID,Born,Rating,R1\n1,Jörg Mörk,71,2013,1500,2w1\n2,Bea,,,1500,1b0\n")
    listed = write("list.csv", "ID,Name,Rating,Born\n71,Jorg Mork,1500,2012\n")
    message = problems(event, "--list", listed, *STANDARD)["list-conflict"][0]["message"]
    assert "2013" in message
    assert "2012" in message


@pytest.mark.parametrize(
    ("speed", "figures"), [("standard", ("2100", "10")), ("rapid", ("1900", "40")), ("blitz", ("1950", "24"))]
)
def test_rating_and_k_are_those_of_the_events_speed(speed, figures):
    header = "ID,Name,Standard,K,Rapid,Rapid K,Blitz,Blitz K"
    call = given(["71,Jorg Mork,2100,10,1900,40,1950,24"], header, rating="")
    assert pick(players(*call, *on("2024-06-01", speed))[JORG], "rating", "k") == figures


def test_a_standard_k_is_not_taken_for_rapid():
    call = given(["71,Jorg Mork,2100,10,2000"], "ID,Name,Standard,K,Rapid")
    assert players(*call, *on("2024-06-01", "rapid"))[JORG]["k_reason"].startswith("assumed")


@pytest.mark.parametrize("heading", ["Standard", "Rating"])
def test_a_list_lends_its_standard_rating_to_a_player_with_no_rapid_one(heading):
    call = given(["71,Jorg Mork,2100,", "72,Bea Birch,2050,2000"], f"ID,Name,{heading},Rapid", rating="")
    assert players(*call, *on("2024-06-01", "rapid"))["Bea Birch"]["expected"] == "0.36"


def test_fide_or_national_ratings():
    path = write("event.csv", "No,Name,RtgI,RtgN,R1\n1,Ann,1800,1700,2w1\n2,Bea,0,1700,1b0\n3,Cy,1500,1500,\n")
    rows = players(path, *STANDARD, "--k", 20)
    assert (rows["Ann"]["rating"], rows["Ann"]["change"], rows["Bea"]["change"]) == ("1800", "", "")
    assert players(path, *STANDARD, "--k", 20, "--ratings", "national")["Ann"]["change"] == "10.00"
