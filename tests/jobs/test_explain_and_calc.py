import re

import pytest
from desk import SAMPLES, one_player, ratingdesk, write
from norm_events import swiss


def said(*arguments, status=0):
    return " ".join(ratingdesk(*arguments, status=status).output.split())


def test_an_explanation_has_every_step():
    """The Arbiters' Manual's 2212 player, with a forfeit and an unrated opponent added."""
    file = one_player(2212, "1926:1 2011:1 2318:0 2067:.5 2219:.5 2585:0 2659:1 2464:.5 2652:.5 2000:+ 0:1", K=40)
    text = said("explain", file, "--player", "hero", "--date", "2024-05-01")
    for part in (
        "Regulations (B.02) of 1 March 2024",
        "Rating: 2212, from event.csv, C2",
        "K: 40 (the file, D2)",
        "7 Opponent 7 2659 -447 -400 1 0.08 +36.80 K2",
        "Round 7 against Opponent 7: the difference counts as 400 (art. 8.3.1)",
        "Round 10 against Opponent 10 (forfeit win) does not count: not played at the board (art. 5.1)",
        "Round 11 against Opponent 11 (win) does not count: the opponent is unrated",
        "K 40 x (score 5 - expected 3.59) = +56.40",
        "that is +56: from 2212 to 2268",
        "Performance: 2365",  # 20901 / 9 is 2322, and 56% is worth 43
    ):
        assert part in text


def test_an_explanation_shows_a_norm():
    file = swiss("IRL", ", ".join(f"GM 2500 {flag}:1" for flag in ["ENG", "FRA", "GER"] * 3))
    assert "GM norm: achieved" in said("explain", file, "--player", "1")


@pytest.mark.parametrize("who", ["7", "90190", "carrigmoor", "Declan Carrigmoor", "CARRIG"])
def test_a_player_is_found_by_number_id_or_name(who):
    assert said("explain", SAMPLES / "events/lighthouse-masters.trf", "--player", who).startswith("Carrigmoor, Declan")


def test_an_unclear_name_lists_the_candidates():
    text = said("explain", SAMPLES / "events/harbour-open.xlsx", "--player", "O'Brannagh", status=1)
    assert "Cormac" in text
    assert "Fintan" in text
    assert "Carrigmoor" in said("explain", SAMPLES / "events/lighthouse-masters.trf", "--player", "Karigmoor", status=1)


def test_a_whole_name_is_not_unclear():
    file = write("games.csv", "White,Black,Result,WhiteElo,BlackElo\nAnn Lee,Ann Lee Park,1-0,1800,1700\n")
    assert said("explain", file, "--player", "lee ann").startswith("Ann Lee (")


def test_a_folder_gives_each_of_the_players_events():
    assert said("explain", SAMPLES / "events", "--player", "Okonbre").count("Rules:") == 2


def test_one_game_with_each_players_own_k():
    text = said("calc", "game", 1500, 1650, "--rules", "elo", "--k", 20, "--opponent-k", 10)
    assert "1500 20 0.29661 +14.07 +4.07 -5.93" in text
    assert "1650 10 0.70339 +2.97 -2.03 -7.03" in text


@pytest.mark.parametrize(
    ("gap", "expected", "upset"),
    list(
        zip(
            (0, 50, 100, 200, 300, 400, 600, 800),
            (0.5, 0.571, 0.64, 0.76, 0.849, 0.909, 0.969, 0.99),
            (10.0, 11.4, 12.8, 15.2, 17.0, 18.2, 19.4, 19.8),
            strict=True,
        )
    ),
)
def test_plain_elo_by_gap(gap, expected, upset):
    *_, favourite, underdog = ratingdesk(
        "calc", "game", 1500 + gap, 1500, "--rules", "elo", "--k", 20
    ).stdout.splitlines()
    assert (round(float(favourite.split()[2]), 3), round(float(underdog.split()[3]), 1)) == (expected, upset)


@pytest.mark.parametrize(("day", "expected"), [("2025-09-30", "0.92"), ("2025-10-01", "0.98")])
def test_the_date_chooses_the_edition(day, expected):
    assert f"2700 10 {expected}" in said("calc", "game", 2700, 2100, "--date", day)


def test_an_event_from_its_games():
    text = said("calc", "event", "--rating", 1600, "--k", 20, "1550:1", "1650:.5", "1700:0", "1500:1")
    assert "expected 2.00) = +10.00" in text
    assert "New rating: 1610" in text


@pytest.mark.parametrize(
    ("average", "score", "games", "parts"),
    [
        *(
            (2000, score, 9, [f"Performance: {figure},"])
            for score, figure in ((3, 1875), (4.5, 2000), (5, 2043), (6, 2125), (7, 2220))
        ),
        (2000, 9, 9, ["Performance: at least 2800"]),
        (2010, "4,5", 7, ["Performance: 2112", "linear 2124"]),
        (2200, "6½", 9, ["Performance: 2366", "on own rating 2266", "linear 2378", "reached: WIM"]),
    ],
)
def test_an_event_from_an_average(average, score, games, parts):
    text = said("calc", "event", "--rating", 2100, "--average", average, "--score", score, "--games", games)
    assert [part for part in parts if part not in text] == []


def test_seven_games_leave_a_wide_error():
    text = said("calc", "event", "--average", 2010, "--score", 4.5, "--games", 7)
    assert int(re.search(r"standard error (\d+)", text)[1]) > 100


def test_no_rating_gives_the_first_rating():
    assert "which gives 1586" in said("calc", "event", "1726:0 1415:1 1424:.5 1625:0 1502:1 1628:.5 1740:0")


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        ("--norm GM --average 2475 --games 9", "needs 6/9"),
        ("--norm GM --average 2474 --games 9", "needs 6½/9"),
        ("--norm GM --average 2379 --games 9", "No score gives"),
        ("--target-performance 2125 --average 2000 --games 9", "needs 6/9"),
        ("--target-performance 2900 --average 2000 --games 9", "out of reach"),
        ("--rating 1600 --k 20 --target-rating 1610 1550 1650 1700 1500", "needs 2½/4"),
        ("--rating 1600 --k 20 --target-rating 1611 1550 1650 1700 1500", "needs 3/4"),
        # 150 apart: 20 x 0.20 a game, so 1986 after nine. Then 114 apart: 20 x 0.16, and five more give 2002.
        ("--rating 1950 --k 20 --target-rating 2000 --performance 2100", "takes 14 games"),
        ("--rating 1950 --k 20 --target-rating 2100 --performance 2000", "out of reach"),
    ],
)
def test_goals(arguments, answer):
    assert answer in said("calc", "goal", *arguments.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("event 1500", '"1500" is not a rating and a result'),
        ("event 1500:2", '"1500:2" is not a rating and a result'),
        ("event 99:1", '"99:1" is not a rating and a result'),
        ("event --average 2000 --games 3 --score 4", "from 0 to 3"),
        ("event --average 2000 --games 3 --score 1.3", "whole or half points"),
        ("event --average 2000 --games 3", "Give --score"),
        ("goal 1500", "Give one of"),
        ("game 1500 15", "Invalid value for 'OPPONENT'"),
    ],
)
def test_a_wrong_call_says_so(arguments, message):
    assert message in said("calc", *arguments.split(), status=2)


def test_a_newcomer_without_games_loses_the_high_k_after_thirty():
    """With periods of 9 games, 0 and 1 earlier games both reach 30 in the fourth period (B.02 8.3.3)."""
    goal = ("calc", "goal", "--rating", 1500, "--target-rating", 1950, "--performance", 2000, "--rated-games")
    assert ratingdesk(*goal, 0).stdout.splitlines()[-2:] == ratingdesk(*goal, 1).stdout.splitlines()[-2:]


@pytest.mark.parametrize(("option", "right", "wrong"), [("--score", "1.5", "2"), ("--games", "2", "5")])
def test_a_total_must_fit_the_opponents(option, right, wrong):
    event = ("calc", "event", "--rating", 1500, "1500:1", "1600:.5", option)
    ratingdesk(*event, right)
    assert f"{option} is {wrong}" in ratingdesk(*event, wrong, status=2).stderr


def test_explain_refuses_an_option_that_an_archive_would_ignore():
    opening = write("opening.csv", "Name,Rating\nAnn Ash,1800\n")
    ratingdesk("init", "archive", "--opening", opening, "--month", "2025-01")
    ratingdesk("remember", "--k", 10)
    explain = ("explain", "archive", "--player", "Ash", "--speed", "standard")
    assert "1800" in ratingdesk(*explain).stdout
    assert "--k is for an event" in ratingdesk(*explain, "--k", 40, status=2).stderr
