"""A start rating for everybody who has none. Expected figures are worked out here."""

import math
import tomllib
from pathlib import Path

import openpyxl
import pytest
from archives import archive, event, listed, ratings
from desk import one_player, pick, players, printed, problems, ratingdesk, write

import batch

# Ann has 2 of 2, Bob ½ of 2 and Cy ½ of 2. Nothing gives a date or a speed.
LADDER = "White,Black,Result\nAnn,Bob,1-0\nCy,Ann,0-1\nBob,Cy,1/2-1/2\n"
GAMES = "Ann,Bob,1-0|Cy,Ann,0-1|Bob,Cy,1/2-1/2"


def new_ratings(*arguments):
    return {name: int(row["new_rating"]) for name, row in players(*arguments).items()}


def set_start_rating(rating):
    path = Path("archive/archive.toml")
    kept = [line for line in path.read_text().splitlines() if not line.startswith("start_rating")]
    path.write_text("\n".join([f"start_rating = {rating}", *kept]))


@pytest.mark.parametrize("start", [1000, 1400])
def test_a_ladder_under_fides_rules_has_no_floor_and_no_warning(start):
    result = batch.rate(write("ladder.csv", LADDER), start_rating=start)
    # Every expected score is ½, and a newcomer has K 40.
    assert dict(zip(result.players["name"], result.players["new_rating"] - start, strict=True)) == {
        "Ann": 40, "Bob": -20, "Cy": -20,
    }  # fmt: skip
    assert "start-rating" in set(result.problems["code"])
    assert set(result.problems["severity"]) == {"note"}


def test_a_rating_is_kept_and_a_time_control_that_fide_refuses_is_rated():
    path = write("event.csv", "Time control: 2+0\nNo,Name,Rating,K,R1\n1,Ann,1200,20,2w0\n2,Bob,,,1b1\n3,Cy,0\n")
    # Table 8.1.2 gives 0.76 at a difference of 200.
    assert new_ratings(path, "--start-rating", 1000) == {"Ann": 1185, "Bob": 1030, "Cy": 1000}


def glicko_after_two_wins(start):
    q = math.log(10) / 400
    g = 1 / math.sqrt(1 + 3 * (q * 350 / math.pi) ** 2)
    return round(start + q / (1 / 350**2 + 2 * (q * g) ** 2 / 4) * 2 * g * 0.5)


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("elo", 600 + 20),
        ("glicko", glicko_after_two_wins(600)),
        ("dwz-2016", 600 + round(800 / (5 + 2))),  # the index 1 holds E at 5
        ("icu", 600 + 32),  # a new member's K
    ],
)
def test_each_system_rates_from_it(rules, expected):
    assert new_ratings(write("ladder.csv", LADDER), "--rules", rules, "--start-rating", 600)["Ann"] == expected


@pytest.mark.parametrize("rules", ["uschess", "dwz", "icu", "glicko2"])
def test_an_archive_agrees_with_rate_and_no_floor_lifts_the_losers(rules):
    ratingdesk("init", "archive", "--rules", rules, "--start-rating", 600)
    alone = new_ratings(event("Ladder", "2026-08-05", GAMES), "--rules", rules, "--start-rating", 600)
    assert alone["Bob"] < 600 < alone["Ann"]
    assert ratings() == {name: str(rating) for name, rating in alone.items()}


def test_it_replaces_that_of_a_rules_file_and_explain_says_whose_it_is():
    rules = write("own.toml", 'extends = "fide"\nstarting_rating = 1500')
    explain = ("explain", write("ladder.csv", LADDER), "--player", "Ann", "--rules", rules)
    assert "1500, from the rules' starting rating" in ratingdesk(*explain).stdout
    ratingdesk("remember", "--start-rating", 1000)
    assert "1000, from the rating officer's start rating" in ratingdesk(*explain).stdout
    assert new_ratings("ladder.csv", "--rules", rules)["Bob"] == 980


def test_it_is_no_fide_rating():
    path = one_player(2500, " ".join(["0:1"] * 9))
    assert printed("norms", path, "--start-rating", 2600) == []
    ratingdesk("convert", path, "--to", "trf", "--start-rating", 2600, "--out", "trf")
    assert "2600" not in next(Path("trf").glob("*.trf")).read_text()
    refused = ratingdesk("forms", write("ladder.csv", LADDER), "--start-rating", 2600, status=1)
    assert "a start rating is not one" in refused.stderr


def test_several_events_are_totalled_from_it():
    paths = [event("One", "2025-01-05", "Ann,Bob,1-0"), event("Two", "2025-01-12", "Ann,Cy,1-0")]
    period = batch.rate(paths, start_rating=1000).period
    assert dict(zip(period["name"], period["new_rating"], strict=True)) == {"Ann": 1040, "Bob": 980, "Cy": 980}


def test_the_tournament_report_counts_a_starting_rating_as_none():
    rules = write("own.toml", 'extends = "fide"\nstarting_rating = 1500')
    ratingdesk("forms", one_player(1800, "0:1 0:1"), "--rules", rules)
    sheet = openpyxl.load_workbook(next(Path("reports").glob("*it3.xlsx"))).active
    rows = ([cell for cell in row if cell is not None] for row in sheet.values)
    assert [row[1] for row in rows if row and row[0] in ("Rated", "Unrated")] == [1, 2]


@pytest.mark.parametrize("wrong", [0, 99, 1500.5, "1500"])
def test_a_wrong_start_rating(wrong):
    with pytest.raises(ValueError, match="start_rating"):
        batch.rate("ladder.csv", start_rating=wrong)


def test_a_file_without_ratings_is_offered_one_before_a_list():
    checked = ratingdesk("check", write("ladder.csv", LADDER), status=1)
    assert "The file has no ratings." in checked.stderr
    assert checked.stderr.index("--start-rating") < checked.stderr.index("--list")
    assert "--column" not in checked.output
    assert "no-birth-year" not in checked.output


def test_it_is_not_offered_in_place_of_ratings_of_another_kind():
    path = write("event.csv", "No,Name,Blitz,R1\n1,Ann,1800,2w1\n2,Bob,1700,1b0\n")
    assert "--start-rating" not in ratingdesk("rate", path, "--speed", "standard", status=1).output


def test_an_archive_offers_it_too():
    ratingdesk("init", "archive")
    event("Ladder", "2025-01-05", GAMES)
    found = problems("archive", command="status", status=1)
    assert "not-in-list" not in found
    assert "start_rating = 1500" in ratingdesk("status", "archive", status=1).output
    set_start_rating(1500)
    assert ratings() == {"Ann": "1540", "Bob": "1480", "Cy": "1480"}


def test_a_member_keeps_their_rating_and_is_no_newcomer():
    archive("Name,Rating\nAnn,1200\n", "2025-01", "--start-rating", 1000)
    assert tomllib.loads(Path("archive/archive.toml").read_text())["start_rating"] == 1000
    event("Ladder", "2025-01-31", "Bob,Ann,1-0")
    rows = listed("--month", "2025-02")
    assert pick(rows["Ann"], "rating", "k") == (str(round(1200 - 20 * 0.76)), "20")
    assert pick(rows["Bob"], "rating", "k") == (str(round(1000 + 40 * 0.76)), "40")
    assert "the rating officer's start rating of 1000" in ratingdesk("explain", "archive", "--player", "Bob").stdout


def test_a_published_list_keeps_its_start_rating():
    ratingdesk("init", "archive", "--start-rating", 1000)
    event("January", "2025-01-05", "Ann,Bob,1-0")
    ratingdesk("publish", "archive", "--format", "csv")
    set_start_rating(1500)
    event("Late", "2025-01-20", "Cy,Di,1-0")
    event("February", "2025-02-05", "Ed,Flo,1-0")
    assert ratings() == {"Ann": "1020", "Bob": "980", "Cy": "1020", "Di": "980", "Ed": "1520", "Flo": "1480"}


def test_a_late_event_of_a_list_that_had_none():
    archive("Name,Rating,K\nAnn,1800,20\nBob,1800,20\n")
    event("January", "2025-01-05", "Ann,Bob,1-0")
    ratingdesk("publish", "archive", "--format", "csv")
    set_start_rating(1500)
    event("Late", "2025-01-20", "Cy,Di,1-0")
    (fault,) = problems("archive", command="status", status=1)["no-ratings"]
    assert "published without a start rating" in fault["message"]
