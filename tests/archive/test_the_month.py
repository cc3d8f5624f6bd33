"""A month in which files are faulty, unfinished or corrected, in an archive that starts with nobody."""

from pathlib import Path

import pytest
from archives import answer, archive, event, listed, ratings, rows_of
from desk import contents, pick, printed, problems, ratingdesk, write
from invented_event import FORMATS, NAMES, RATINGS, crosstable, game_list
from post import TITLE, put, roles, titled, web_folder

import batch

# The invented event's changes at K 20, rounded.
NEW = dict(zip(NAMES, map(str, (1985, 1952, 1896, 1775, 1736, 1505)), strict=True))
FAULTY = "Date: 2025-03-05\nNo,Name,Rating,R1\n1,Ann Ash,2000,2w1\n2,Bob Birch,2000,1b1\n"


@pytest.fixture
def club():
    ratingdesk("init", "archive", "--default-k", 20)
    put("archive/events/open.csv", titled())


def test_with_no_list_one_init_keeps_each_speed(club):
    event("Night Blitz", "2025-03-06", "Ann Ash,Bob Birch,1-0,1800,1800", "White,Black,Result,WhiteElo,BlackElo")
    assert ratings() == NEW
    assert ratings("--speed", "blitz") == {"Ann Ash": "1810", "Bob Birch": "1790"}
    ratingdesk("publish", "archive")
    assert {path.name for path in Path("archive/published").glob("*[dz].csv")} == {
        "2025-04-standard.csv",
        "2025-04-blitz.csv",
    }


def test_an_archive_without_events_says_so():
    ratingdesk("init", "archive")
    assert "0 events" in ratingdesk("status", "archive").stdout
    assert "no-files" in ratingdesk("publish", "archive", status=1).stderr


@pytest.mark.parametrize("text", ["", "ID,Name,Rating\n"])
def test_an_empty_list_opens_an_archive(text):
    archive(text, "2025-03", "--default-k", 20)
    put("archive/events/open.csv", titled())
    assert ratings() == NEW


@pytest.mark.parametrize("layout", FORMATS)
def test_any_event_opens_an_archive(layout):
    ratingdesk("init", "archive", "--opening", put("event.dat", FORMATS[layout]()), "--month", "2025-03")
    assert ratings() == {name: str(rating) for name, rating in RATINGS.items()}


def test_a_lists_total_row_is_nobody():
    archive("ID,Name,Rating\n1,Ann Ash,2000\n2,Bob Birch,1900\n,Total,3900\n")
    assert ratings() == {"Ann Ash": "2000", "Bob Birch": "1900"}


def test_init_takes_national_ratings_and_the_same_rules_for_a_second_speed():
    rules = write("club.toml", 'extends = "elo"\ntitle = "Club"\n')
    both = "Name,FIDE rating,National rating\nAnn Ash,2000,1500\n"
    archive(both, "2025-01", "--rules", rules, "--ratings", "fide")
    archive(both, "2025-01", "--rules", rules, "--speed", "rapid")
    assert ratings("--speed", "rapid") == {"Ann Ash": "2000"}
    archive(both, "2025-01", "--ratings", "national", folder="other")
    assert printed("list", "other", command="list")[0]["rating"] == "1500"


def test_a_web_folder_asks_only_for_its_speed_where_there_are_several_lists(club):
    Path("archive/events/open.csv").unlink()
    web_folder("archive/events/www")
    assert ratings() == NEW
    assert "Nothing stops" in ratingdesk("status", "archive").stdout


def test_a_faulty_file_stops_the_list_but_not_the_questions(club):
    write("archive/events/bad.csv", FAULTY)
    event("Cup", "2025-03-20", "Eklund Pya,Fjell Tor,1-0")
    ratingdesk("list", "archive", status=1)
    assert not Path("reports").exists()
    assert [row["Name"] for row in rows_of("Identities")] == ["Eklund Pya"]
    shown = ratingdesk("status", "archive", status=1).stdout
    assert all(part in shown for part in ("Ready: 2 events", "Held: 1 file", "events/bad.csv", "Who is Eklund Pya?"))


def test_skip_faulty_goes_on_and_heads_the_list_incomplete(club):
    write("archive/events/bad.csv", FAULTY)
    shown = ratingdesk("list", "archive", "--skip-faulty", "--format", "html,csv", status=1).stdout
    assert "INCOMPLETE" in shown
    assert "bad.csv" in shown
    assert "INCOMPLETE" in Path("reports/draft-list-2025-04-standard.html").read_text(encoding="utf-8")
    assert len(batch.Archive("archive").list(skip_faulty=True)) == 6
    ratingdesk("publish", "archive", status=1)


@pytest.mark.parametrize("text", [FAULTY, "Vit,Svart,Utfall\nAnn,Bob,1-0\nCy,Di,0-1\n"])
def test_a_faulty_file_is_held_back_with_one_answer(club, text):
    write("archive/events/bad.csv", text)
    ratingdesk("status", "archive", status=1)
    answer("Events", {"Decision": "hold back", "Reason": "asked the arbiter"}, 2)
    assert roles("archive", command="status") == {"bad.csv": "held", "open.csv": "event"}
    ratingdesk("publish", "archive")


def test_many_faulty_files_take_few_lines(club):
    for number in range(15):
        rows = [[f"{cell}{number}" if cell in NAMES else cell for cell in row] for row in crosstable()]
        put(
            f"archive/events/bad{number}.csv",
            titled([[*row[:3], "1w1", *row[4:]] if row[0] != "No" else row for row in rows], f"Open {number}"),
        )
    shown = ratingdesk("list", "archive", status=1).output
    assert len(shown.splitlines()) < 15
    assert all(f"bad{number}.csv" in shown for number in range(15))


@pytest.mark.parametrize(("decision", "players"), [("rate unfinished", 8), ("hold back", 2)])
def test_an_unfinished_event_waits_for_a_ruling(decision, players):
    ratingdesk("init", "archive", "--default-k", 20)
    event("Cup", "2025-03-06", "Ann Ash,Bob Birch,1-0,1800,1800", "White,Black,Result,WhiteElo,BlackElo")
    put("archive/events/open.csv", titled([["Rounds: 5"], *game_list()[:4]]))
    assert "1 of 5 rounds" in ratingdesk("publish", "archive", status=1).stderr
    assert not Path("archive/published").exists()
    answer("Events", {"Decision": decision}, 2)
    ratingdesk("publish", "archive")
    assert len(listed()) == players


def test_the_officer_names_an_event(club):
    answer("Events", {"Event": TITLE, "New name": "Spring Open"})
    assert {row["event"] for row in batch.Archive("archive").explain(NAMES[0]).to_dict("records")} >= {"Spring Open"}


@pytest.mark.parametrize(
    ("correction", "name", "rating"),
    [
        ({"Round": 3, "Result": "1"}, NAMES[5], "1515"),  # 20 x (1 - .23)
        ({"Opponent": NAMES[3], "Result": "-"}, NAMES[5], "1498"),  # 20 x (0 - .08)
        ({"Rating": 1800}, NAMES[5], "1793"),  # 20 x (.5 - .36 - .50)
        ({"Name": "Fjeld, Thor"}, "Fjeld, Thor", "1505"),
    ],
)
def test_a_correction_changes_the_figure_and_only_explain_shows_its_reason(club, correction, name, rating):
    sent = contents("archive/events")
    answer("Corrections", {"Event": TITLE, "Player": NAMES[5], **correction, "Reason": "score sheet 17"})
    assert ratings()[name] == rating
    assert "score sheet 17" in ratingdesk("explain", "archive", "--player", name).stdout
    alone = ("archive/events/open.csv", "--facts", "archive/facts.xlsx")
    assert "score sheet 17" in ratingdesk("explain", *alone, "--player", name).stdout
    ratingdesk("publish", "archive", "--public", "--format", "html,csv,json")
    ratingdesk("rate", *alone, "--public", "--format", "html,csv,json")
    assert not any(b"score sheet 17" in data for data in contents("reports").values())
    assert contents("archive/events") == sent


def test_a_correction_mends_a_faulty_file(club):
    write("archive/events/bad.csv", FAULTY)
    answer("Corrections", {"Event": "bad.csv", "Player": "Bob Birch", "Round": 1, "Result": "0", "Reason": "typo"})
    assert pick(ratings(), "Ann Ash", "Bob Birch") == ("2010", "1990")


@pytest.mark.parametrize(
    "row",
    [
        {"Player": NAMES[5], "Round": 3, "Result": "1"},
        {"Player": "Nobody", "Rating": 1500, "Reason": "x"},
        {"Player": NAMES[5], "Result": "1", "Reason": "x"},
    ],
)
def test_a_correction_that_is_unclear_or_has_no_reason_is_an_error_at_its_row(club, row):
    answer("Corrections", {"Event": TITLE, **row})
    location = problems("archive", command="list", status=1)["bad-facts"][0]["location"]
    assert (location[:12], location[13:]) == ("Corrections!", "2")


def test_a_correction_for_no_event_is_not_lost_in_silence(club):
    answer("Corrections", {"Event": "Fjord Opne", "Player": NAMES[5], "Round": 3, "Result": "1", "Reason": "x"})
    assert problems("archive", command="list", status=1)["bad-facts"][0]["location"] == "Corrections!A2"


def test_a_published_list_is_reissued_and_the_earlier_one_is_kept(club):
    ratingdesk("publish", "archive")
    first = contents("archive/published")
    answer("Corrections", {"Event": TITLE, "Player": NAMES[5], "Round": 3, "Result": "1", "Reason": "appeal"})
    assert "corrections" in problems("archive", command="list")
    ratingdesk("publish", "archive", "--reissue")
    now = contents("archive/published")
    assert first.items() < now.items()
    assert b",1515," in now[Path("2025-04-standard-revision-2.csv")]
    assert "corrections" not in problems("archive", command="list")
    assert any(b"1515" in data and b"evision 2" in data for data in contents("reports/site").values())
    ratingdesk("publish", "archive", "--reissue")
    assert contents("archive/published") == now


def test_explain_filters_by_month_and_event(club):
    event("Cup", "2025-04-20", f'"{NAMES[0]}","{NAMES[1]}",1-0')
    asked = ("explain", "archive", "--player", NAMES[0])
    for options in (("--month", "2025-05"), ("--event", "cup")):
        shown = ratingdesk(*asked, *options).stdout
        assert "Cup" in shown
        assert TITLE not in shown
    assert "nothing-to-explain" in ratingdesk(*asked, "--event", "Masters", status=1).stderr


@pytest.mark.parametrize(("given", "rating"), [({"Default K": 10}, "2005"), ({"K from file": "k.csv"}, "2020")])
def test_k_is_asked_once_for_many_players(given, rating):
    ratingdesk("init", "archive")
    games = "|".join(f"White {at},Black {at},1-0,2000,2000" for at in range(20))
    event("Open", "2025-03-06", games, "White,Black,Result,WhiteElo,BlackElo")
    ratingdesk("list", "archive")
    assert (len(rows_of("Defaults")), rows_of("Players")) == (1, [])
    write("archive/k.csv", "Name,Rating,K\nWhite 0,1700,40\n")
    answer("Defaults", given, 2)
    assert ratings()["White 0"] == rating


def test_k_is_not_asked_where_it_changes_nothing():
    ratingdesk("init", "archive")
    event("Open", "2025-03-06", "Ann Ash,Bob Birch,½-½,2000,2000", "White,Black,Result,WhiteElo,BlackElo")
    ratingdesk("list", "archive")
    assert rows_of("Players") == []
