"""Two IDs, clubs and regions, membership, and IDs for newcomers."""

import os
from pathlib import Path

import pytest
from archives import answer, archive, event, listed, ratings, sheet_rows
from desk import pick, printed, problems, ratingdesk, write

from batch.people.ids import next_ids

OPENING = """
    ID,FIDE ID,Name,Rating,K,Born,Club,Region,Other names
    H0001,2500011,Ann Ash,2000,20,2011,Rooks,North,Ann Yew; Annie Ash
    H0007,,Bo Birch,2000,20,1970,Knights,South,
"""
BY_ID = "White,WhiteID,Black,BlackID,Result"


@pytest.fixture(autouse=True)
def federation():
    archive(OPENING, "2025-01", "--id-pattern", "H####")


@pytest.mark.parametrize("ann", ["Ann Ash,H0001", "A. Ash,2500011", "Ann Yew,", "Annie Ash,", "Ann Yew,H0001"])
def test_either_id_and_any_of_her_names_find_the_player(ann):
    event("January", "2025-01-10", f"{ann},Bo Birch,,1-0", BY_ID)
    row = listed()["Ann Ash"]
    assert pick(row, "id", "fide_id", "club", "region", "rating") == ("H0001", "2500011", "Rooks", "North", "2010")


def test_an_archive_on_fides_ids_finds_a_player_by_the_national_one():
    archive(OPENING, folder="other")
    write("other/events/a.csv", f"Date,{BY_ID}\n2025-01-10,A. Ash,H0001,Bo Birch,,1-0\n")
    assert pick(printed("list", "other", command="list")[0], "id", "rating") == ("2500011", "2010")


def ids():
    return Path("archive/published/ids.csv").read_text(encoding="utf-8-sig").splitlines()[1:]


def test_a_published_id_never_changes_or_returns():
    first = event("January", "2025-01-10", "Cy Cedar,,Ann Ash,,1-0 | Di Dale,2500099,Bo Birch,,0-1", BY_ID)
    ratingdesk("publish", "archive")
    assert [line.split(",")[:2] for line in ids()] == [["H0008", "Cy Cedar"], ["H0009", "Di Dale"]]
    assert Path("reports/site/players/h0008.html").exists()
    # A late event brings somebody in before them, and a later one spells a name otherwise.
    event("Earlier", "2025-01-05", "Eve Elm,Bo Birch,0-1")
    event("February", "2025-02-10", "C. Cedar,H0008,Bo Birch,,1-0", BY_ID)
    ratingdesk("publish", "archive", "--reissue")
    assert "February" in ratingdesk("explain", "archive", "--player", "H0008").output
    write(first, first.read_text().replace("Di Dale,2500099", "Flo Fir,"))
    answer("Events", {"Event": "January", "Decision": "use this copy"})
    event("March", "2025-03-10", "Flo Fir,Bo Birch,1-0")
    ratingdesk("publish", "archive")
    assert [line.split(",")[:2] for line in ids()][1:] == [
        ["H0009", "Di Dale"],
        ["H0010", "Eve Elm"],
        ["H0011", "Flo Fir"],
    ]


def test_namesakes_keep_their_own_ids():
    archive(
        "Name,Rating,K,Born\nAl Oak,2000,20,1970\nAl Oak,1600,20,2001\n",
        "2025-01",
        "--id-pattern",
        "7###",
        folder="other",
    )
    ratingdesk("publish", "other")
    assert [pick(row, "id", "rating") for row in printed("list", "other", command="list")] == [
        ("7001", "2000"),
        ("7002", "1600"),
    ]


def test_members_month_by_month_and_what_is_billed():
    write("archive/members/2025-02.csv", "ID,Name,Club\nH0001,Ann Ash,Rooks\nH0007,Bo Birch,Knights\n")
    write("archive/members/2025-03.csv", "ID,Name,Club\nH0001,Ann Oak,Knights\n")
    event("January", "2025-01-10", "Ann Ash,Bo Birch,1-0")
    event("February", "2025-02-10", "Ann Oak,Bo Birch,1/2-1/2 | Bo Birch,Cy Cedar,1-0 | Cy Cedar,Ann Oak,+/-")
    assert set(ratings()) == {"Ann Oak", "Bo Birch"}
    fees = [
        pick(row, "event", "club", "players", "games") for row in printed("fees", "archive", "--all", command="list")
    ]
    assert fees == [
        ("January", "Knights", "1", "1"),
        ("January", "Rooks", "1", "1"),
        ("February", "", "1", "1"),
        ("February", "Knights", "2", "3"),
    ]
    strangers = [
        pick(row, "month", "name", "games") for row in printed("non-members", "archive", "--all", command="list")
    ]
    assert strangers == [("2025-03", "Bo Birch", "2"), ("2025-03", "Cy Cedar", "1")]
    assert "2 players (Bo Birch; Cy Cedar)" in problems("archive", command="list")["not-members"][0]["message"]
    answer("Players", {"Name": "Bo Birch", "Club": "Bishops"})
    assert listed()["Bo Birch"]["club"] == "Bishops"


def test_lists_by_club_region_and_age_in_the_workbook_and_on_the_site():
    ratingdesk("publish", "archive")
    book = "reports/list-2025-01-standard.xlsx"
    assert [pick(row, "Club", "Place", "Name") for row in sheet_rows(book, "By club")] == [
        ("Knights", 1, "Bo Birch"),
        ("Rooks", 1, "Ann Ash"),
    ]
    ages = [pick(row, "Age group", "Name") for row in sheet_rows(book, "By age group")]
    assert ages == [*((f"Under {age}", "Ann Ash") for age in (14, 16, 18, 20)), ("50 and over", "Bo Birch")]
    pages = Path("reports/site/lists")
    assert "standard-region-north.html" in (pages / "standard-groups.html").read_text(encoding="utf-8")
    club = (pages / "standard-club-rooks.html").read_text(encoding="utf-8")
    assert ("Ann Ash" in club, "Bo Birch" in club) == (True, False)


def test_the_newer_of_two_members_tables_of_a_month_still_counts_once_the_files_are_gone():
    older = write("archive/members/2025-02 b.csv", "ID,Name,Club\nH0001,Ann Ash,Pawns\n")
    newer = write("archive/members/2025-02 a.csv", "ID,Name,Club\nH0001,Ann Ash,Queens\n")
    os.utime(older, (1e9, 1e9))
    event("January", "2025-01-10", "Ann Ash,Bo Birch,1-0")
    assert listed()["Ann Ash"]["club"] == "Queens"
    ratingdesk("publish", "archive", "--format", "csv")
    for table in (older, newer):
        Path(table).unlink()
    assert listed()["Ann Ash"]["club"] == "Queens"


def test_a_bad_pattern_or_a_file_without_a_month_is_refused():
    assert "HCU####" in ratingdesk("init", "other", "--id-pattern", "12345", status=1).output
    write("archive/members/all.csv", "ID,Name,Club\nH0001,Ann Ash,Rooks\n")
    assert "members-unnamed" in problems("archive", command="list", status=1)


@pytest.mark.parametrize(
    ("pattern", "known", "fresh"),
    [("####", ["12", "2500011"], "0013"), ("7##", ["799", "7100"], "7101"), ("AB-##", [], "AB-01")],
)
def test_the_next_id(pattern, known, fresh):
    assert next(next_ids(pattern, known)) == fresh


def test_germanys_list_opens_an_archive_by_its_own_ids():
    rows = "NU0000017|20001|4|A|Oak,Ada|W|D|1987|202517|1710-44|1802||2500017|GER\n"
    rows += "NU0000018|20001|5|A|Elm,Bo|M||2011||0-0||||\n"
    ratingdesk("init", "other", "--opening", write("SPIELER.TXT", rows), "--month", "2026-07", "--rules", "dwz")
    found = [pick(row, "id", "fide_id", "rating", "dwz_index") for row in printed("list", "other", command="list")]
    assert found == [("NU0000017", "2500017", "1710", "44")]


def test_an_edited_file_of_ids_is_set_aside_and_written_again():
    event("January", "2025-01-10", "Cy Cedar,Ann Ash,1-0")
    ratingdesk("publish", "archive", "--format", "csv")
    path = Path("archive/published/ids.csv")
    sound = path.read_bytes()
    edited = sound.replace(b"Cy Cedar", b"Cyril Cedar")
    path.write_bytes(edited)
    assert "published-restored" in ratingdesk("publish", "archive", "--format", "csv").output
    assert (path.read_bytes(), Path("archive/published/edited/ids.csv").read_bytes()) == (sound, edited)
