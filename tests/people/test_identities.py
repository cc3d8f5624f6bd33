"""Who is who."""

import shutil
from pathlib import Path

import pytest
from archives import answer, archive, event, listed, ratings, rows_of
from desk import pick, printed, problems, ratingdesk, write

OPENING = 'ID,Name,Rating,K,Born,Fed\n1,"Müller, Jörg",2000,20,1990,GER\n2,Bob Birch,2000,20,1980,IRL\n'
WITH_IDS = "White,WhiteID,Black,Result,WhiteElo"


def open_questions():
    return [row["message"] for row in problems("archive", command="list").get("identity-open", [])]


def test_an_exact_name_ignores_case_accents_commas_and_order():
    archive(OPENING)
    event("Open", "2025-01-10", "JORG MULLER,birch bob,1-0")
    assert (ratings()["Müller, Jörg"], open_questions()) == ("2010", [])


@pytest.mark.parametrize("name", ["Mueller Joerg", "Muller J", "Jorg Muller Schmidt", "Nuller Jorg", "Muller Jor"])
def test_a_near_match_never_becomes_a_new_player(name):
    archive(OPENING, "2025-01", "--guests-join")
    event("Open", "2025-01-10", f"{name},,Bob Birch,1-0,2200", WITH_IDS)
    assert ratings() == {"Müller, Jörg": "2000", "Bob Birch": "1995"}
    assert "Müller, Jörg" in open_questions()[0]
    ratingdesk("publish", "archive", status=1)
    assert not Path("archive/published").exists()


@pytest.mark.parametrize(
    ("decision", "outcome"),
    [
        ({"Decision": "same as 1"}, ("2010", None)),
        ({"Or same as": "1"}, ("2010", None)),
        ({"Decision": "different person"}, ("2000", "2205")),
        ({"Decision": "new player"}, ("2000", "2205")),
    ],
)
def test_a_decision_is_remembered_and_can_be_undone(decision, outcome):
    archive(OPENING, "2025-01", "--guests-join")
    event("Open", "2025-01-10", "Mueller Jorg,,Bob Birch,1-0,2200", WITH_IDS)
    ratingdesk("list", "archive")
    assert rows_of("Identities")[0]["Suggestion 1"] == "Müller, Jörg [ID 1, GER, 1990]"
    answer("Identities", decision, row=2)
    event("Later", "2025-02-10", "Mueller Jorg,Newt,1-0")
    assert ((ratings()["Müller, Jörg"], ratings().get("Mueller Jorg")), open_questions()) == (outcome, [])
    answer("Identities", dict.fromkeys(decision), row=2)
    ratingdesk("list", "archive")
    assert (len(open_questions()), len(rows_of("Identities"))) == (1, 1)


def test_a_sheet_of_suggestions_is_accepted_at_once():
    archive(OPENING)
    event("Open", "2025-01-10", "Mueller Jorg,Bob Birtch,1-0")
    ratingdesk("list", "archive")
    assert "Accepted 2 suggestions" in ratingdesk("list", "archive", "--accept-suggestions").stdout
    assert ratings() == {"Müller, Jörg": "2010", "Bob Birch": "1990"}


def test_names_that_played_in_one_event_are_never_asked_about():
    archive(OPENING)
    event("Early", "2025-01-10", "Rob Birch,Muller Jorg,1-0")
    assert len(open_questions()) == 1
    event("Both", "2025-03-10", "Rob Birch,Newt,1-0|Bob Birch,Muller Jorg,1-0")
    assert open_questions() == []


def test_a_list_of_single_games_is_not_one_event():
    archive(OPENING)
    write(
        "archive/events/games.csv",
        "Date,White,Black,Result\n2025-01-10,Bob Birch,Newt,1-0\n2025-01-17,Bob Birtch,Newt,1-0\n",
    )
    assert len(open_questions()) == 1


def test_an_id_is_checked_against_the_name():
    archive(OPENING)
    event("Open", "2025-01-10", "Muller Anna,1,Bob Birch,1-0,", WITH_IDS)
    assert "belongs to another name" in open_questions()[0]
    assert ratings()["Müller, Jörg"] == "2000"


def test_an_id_with_another_birth_year_is_applied_and_reported():
    archive(OPENING)
    event("Open", "2025-01-10", "Mueller Joerg,1,1991,Bob Birch,1-0", "White,WhiteID,WhiteBorn,Black,Result")
    assert ratings()["Müller, Jörg"] == "2010"
    assert "1991" in problems("archive", command="list")["identity-conflict"][0]["message"]


def test_a_name_that_was_plain_in_one_event_is_asked_about_where_its_year_of_birth_differs():
    archive(OPENING)
    for day, born in ((10, 1990), (11, 1990), (12, 2011)):
        event(f"Open {day}", f"2025-01-{day}", f"Jorg Muller,{born},Bob Birch,1-0", "White,WhiteBorn,Black,Result")
    [question] = problems("archive", command="list")["identity-open"]
    assert "Open 12" in question["file"]


def test_namesakes_are_decided_event_by_event():
    archive(OPENING + "3,Bob Birch,1800,20,2001,IRL\n")
    event("First", "2025-01-10", "Bob Birch,Muller Jorg,1-0")
    event("Second", "2025-01-20", "Bob Birch,Muller Jorg,1-0")
    ratingdesk("list", "archive")
    ratingdesk("list", "archive", "--accept-suggestions")
    assert len(open_questions()) == 2
    answer("Identities", {"Decision": "same as 1"}, row=2)
    answer("Identities", {"Decision": "same as 2"}, row=3)
    assert {key: row["rating"] for key, row in listed(key="id").items()} == {"1": "1975", "2": "2010", "3": "1815"}


def test_two_namesakes_in_one_crosstable():
    archive(OPENING)
    write(
        "archive/events/open.csv",
        "Open\nDate: 2025-01-10\nNo,Name,Rating,R1,R2\n1,Bob Birch,2000,3w1,\n2,Bob Birch,0,,3b0\n3,Muller"
        " Jorg,2000,1b0,2w1\n",
    )
    ratingdesk("list", "archive")
    answer("Identities", {"Decision": "same as 1"}, row=2)
    answer("Identities", {"Decision": "new player"}, row=3)
    assert (ratings(), open_questions()) == ({"Bob Birch": "2010", "Müller, Jörg": "1990"}, [])


def test_two_ids_are_merged():
    archive(OPENING + "3,Robert Birch,1900,20,1980,IRL\n")
    event("Open", "2025-01-10", "Robert Birch,3,Muller Jorg,1-0,", WITH_IDS)
    answer("Merged IDs", {"ID": 3, "Same as ID": 2})
    assert {key: row["rating"] for key, row in listed(key="id").items()} == {"1": "1990", "2": "2010"}


def test_a_known_name_with_a_new_id_is_asked():
    archive(OPENING)
    event("Open", "2025-01-10", "Bob Birch,77,Muller Jorg,1-0,", WITH_IDS)
    ratingdesk("list", "archive")
    answer("Identities", {"Decision": "same as 1"}, row=2)
    assert pick(listed()["Bob Birch"], "id", "rating") == ("2", "2010")


@pytest.mark.parametrize(
    ("several_lists", "heading", "value"), [(False, "Start", "2025-01-10"), (True, "Speed", "standard")]
)
def test_publish_waits_for_an_assumed_date_or_speed(several_lists, heading, value):
    archive(OPENING)
    if several_lists:
        archive(OPENING, "2025-01", "--speed", "rapid")
    write(
        "archive/events/2025-02/open.csv",
        "Date: 2025-01-10\n" * several_lists + "No,Name,R1\n1,Bob Birch,2w1\n2,Muller Jorg,1b0\n",
    )
    assert "not-ready" in ratingdesk("publish", "archive", status=1).stderr
    answer("Events", {heading: value}, row=2)
    ratingdesk("publish", "archive")
    assert "Bob Birch,,IRL,1980,2010" in Path("archive/published/2025-02-standard.csv").read_text(encoding="utf-8")


def test_the_keshmat_circuit(shared):
    files = sorted((shared / "exports/chess-results-excel").glob("keshmat_rapid_*"))
    july = next(file for file in files if "july" in file.name)
    ratingdesk("init", "archive", "--opening", july, "--month", "2024-07", "--speed", "rapid", "--guests-join")
    for file in files:
        shutil.copy(file, "archive/events")
    ratingdesk("list", "archive")
    asked = [f"{row['Name']} {row['Suggestion 1']} {row['Suggestion 2']}" for row in rows_of("Identities")]
    assert any("Haddad Peter" in text and "Hadad Peter" in text for text in asked)
    assert not any("Arkadan" in text for text in asked)
    ratingdesk("list", "archive", "--accept-suggestions")
    ratingdesk("publish", "archive")
    assert Path("archive/published/2025-05-rapid.csv").exists()


WITH_YEARS = "White,WhiteID,WhiteBorn,Black,Result,WhiteElo"


@pytest.mark.parametrize("opening", [OPENING, OPENING.replace("1980", ""), OPENING.partition("2,Bob")[0]])
@pytest.mark.parametrize("events", [("Old", "Young"), ("League", "League")])
def test_one_id_and_name_a_generation_apart_is_asked(opening, events):
    archive(opening)
    games = f"2025-01-10,{events[0]},Bob Birch,2,1980,Newt,1-0,2000\n"
    games += f"2025-01-17,{events[1]},Bob Birch,2,2012,Newt,1-0,2000\n"
    write("archive/events/games.csv", f"Date,Event,{WITH_YEARS}\n{games}")
    ratingdesk("list", "archive")
    ratingdesk("list", "archive", "--accept-suggestions")
    (question,) = open_questions()
    assert "1980, not 2012" in question


def test_a_son_with_his_fathers_id_is_settled_once():
    archive(OPENING, "2025-01", "--guests-join")
    event("First", "2025-01-10", "Bob Birch,2,1999,Muller Jorg,1-0,2000", WITH_YEARS)
    ratingdesk("publish", "archive", "--format", "csv", status=1)
    answer("Identities", {"Decision": "new player"}, row=2)
    ratingdesk("publish", "archive", "--format", "csv")
    event("Son", "2025-02-10", "Bob Birch,2,1999,Muller Jorg,1-0,2010", WITH_YEARS)  # 0.53 expected
    event("Father", "2025-02-11", "Bob Birch,2,,Muller Jorg,0-1,2000", WITH_YEARS)  # 0.51 expected
    birches = [
        pick(row, "born", "rating") for row in printed("list", "archive", command="list") if "Bob" in row["name"]
    ]
    assert (birches, open_questions()) == ([("1999", "2019"), ("1980", "1990")], [])


def test_a_new_player_under_anothers_id_is_made_once():
    archive(OPENING, "2025-01", "--guests-join")
    event("First", "2025-01-10", "Anna Oak,1,Bob Birch,1-0,2000", WITH_IDS)
    ratingdesk("list", "archive")
    answer("Identities", {"Decision": "new player"}, row=2)
    ratingdesk("publish", "archive", "--format", "csv")
    event("Second", "2025-02-10", "Anna Oak,1,Bob Birch,1-0,2010", WITH_IDS)
    assert [row["rating"] for row in printed("list", "archive", command="list") if "Oak" in row["name"]] == ["2019"]


@pytest.mark.parametrize(
    ("sheet", "cells", "row"),
    [
        ("Identities", {"Decision": "same as 1"}, 2),
        ("Players", {"Name": "Bob Birch", "ID": 2, "Birth year": 1950}, None),
    ],
)
def test_a_slip_in_a_year_is_settled_once(sheet, cells, row):
    archive(OPENING)
    event("First", "2025-01-10", "Bob Birch,2,1950,Muller Jorg,1-0,", WITH_YEARS)
    ratingdesk("list", "archive")
    answer(sheet, cells, row)
    event("Second", "2025-01-20", "Bob Birch,2,1950,Muller Jorg,1-0,", WITH_YEARS)
    assert (ratings()["Bob Birch"], open_questions()) == ("2020", [])
    event("Third", "2025-01-25", "Bob Birch,2,2012,Muller Jorg,1-0,", WITH_YEARS)
    assert (ratings()["Bob Birch"], len(open_questions())) == ("2020", 1)
