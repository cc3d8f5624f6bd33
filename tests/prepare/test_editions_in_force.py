"""What changes from one edition to the next, on the day that it changes."""

import pytest
from desk import one_player, pick, players, printed, problems, ratingdesk, write
from rating_events import STANDARD, against, dated, hero, on


@pytest.mark.parametrize(
    ("speed", "eve", "day", "rating", "games", "key", "before", "after"),
    [
        ("standard", "2017-06-30", "2017-07-01", 2000, against(2000, 18), "k", "40", "38"),
        ("standard", "2021-12-31", "2022-01-01", 2000, "1500:1 1400:1", "expected", "1.84", "1.88"),
        ("standard", "2021-12-31", "2022-01-01", 1500, "2000:0", "expected", "0.08", "0.04"),
        ("standard", "2024-02-29", "2024-03-01", 2000, "1500:1 1400:1", "expected", "1.88", "1.84"),
        ("standard", "2024-02-29", "2024-03-01", 1419, "1419:0", "new_rating", "1399", ""),
        ("standard", "2025-09-30", "2025-10-01", 2650, "2150:1", "expected", "0.92", "0.96"),
        ("blitz", "2024-02-29", "2024-03-01", 2000, "1500:1 1400:1", "expected", "1.88", "1.84"),
        ("rapid", "2024-11-30", "2024-12-01", 2601, "2001:1", "games", "1", "0"),
        ("blitz", "2024-11-30", "2024-12-01", 2001, "2601:1", "change", "36.80", ""),
    ],
)
def test_boundary(speed, eve, day, rating, games, key, before, after):
    assert [hero(rating, games, *on(when, speed), K=40)[key] for when in (eve, day)] == [before, after]


def test_rapid_took_the_standard_k_in_october_2022():
    assert [hero(2450, "2450:1", *on(day, "rapid"))["k"] for day in ("2022-09-30", "2022-10-01")] == ["20", "10"]


def test_the_first_day_chooses_the_edition():
    assert players(dated("Open", "2025-09-30", 2700, "2200:1", "2025-10-05"))["Hero"]["expected"] == "0.92"


@pytest.mark.parametrize(
    ("speed", "rating", "games", "expected"),
    [
        ("standard", 2649, "2149:1", "0.92"),
        ("standard", 2813, "2400:1", "0.93"),
        ("standard", 2400, "2813:0", "0.08"),
        ("standard", 2700, "1964:1", "1.00"),
        ("standard", 2700, "1965:1", "0.99"),
        ("rapid", 2700, "2101:1", "0.92"),
        ("rapid", 2600, "1900:1", "0.92"),
        ("rapid", 2700, "2100:1", ""),
    ],
)
def test_caps_since_october_2025(speed, rating, games, expected):
    assert hero(rating, games, *on("2025-10-01", speed))["expected"] == expected


def test_the_underdogs_cap_of_2022_is_an_option_and_a_warning():
    assert hero(1500, "2000:0 2100:0", *on("2023-01-01"))["expected"] == "0.06"
    assert "underdog-cap" in problems("event.csv", *on("2023-01-01"))
    assert "underdog-cap" not in problems("event.csv", *STANDARD)
    assert hero(1500, "2000:0 2100:0", *on("2023-01-01"), "--cap-underdog")["expected"] == "0.16"


@pytest.mark.parametrize(
    ("day", "games", "new"),
    [("2018-09-30", "1965:.5", "2000"), ("2018-10-01", "1965:.5", "1999"), ("2018-09-30", "2035:.5", "2001")],
)
def test_a_lost_half_point_went_up_on_lists_before_november_2018(day, games, new):
    assert hero(2000, games, *on(day), K=10)["new_rating"] == new


@pytest.mark.parametrize(
    ("day", "rating", "new"), [("2024-03-01", 1410, "1400"), ("2023-01-01", 1010, "1000"), ("2023-01-01", 1009, "")]
)
def test_floor(day, rating, new):
    row = hero(rating, f"{rating}:0", *on(day), K=20)
    assert pick(row, "change", "new_rating") == ("-10.00", new)
    assert ("floor" in row["notes"]) == (not new)


def test_a_standard_rating_stands_in_for_a_missing_rapid_one():
    path = write("event.csv", "No,Name,Rating,Standard,K,R1\n1,Ann,,2000,,2w0\n2,Bea,1800,2300,20,1b1\n3,Cy,1500,,,\n")
    rows = players(path, *on("2024-06-01", "rapid"))
    assert rows["Bea"]["change"] == "15.20"
    assert pick(rows["Ann"], "rating", "k", "change", "first_rating") == ("2000", "40", "-30.40", "")
    assert rows["Ann"]["k_reason"].startswith("assumed")


def test_only_played_games_against_rated_opponents_count():
    row = hero(2000, "2000:1 2000:+ 2000:- 0:1", K=20)
    assert pick(row, "points", "games", "score", "expected", "change") == ("3", "1", "1", "0.50", "10.00")
    games = [row for row in printed("games", "event.csv", *STANDARD) if row["name"] == "Hero"]
    assert [pick(row, "counted", "change") for row in games] == [("yes", "10.00"), *[("no", "")] * 3]
    assert "not played" in games[1]["reason"]
    assert "unrated" in games[3]["reason"]
    assert "2" in games[0]["source"]


def test_elo_has_no_cap_floor_or_limit():
    row = hero(1000, against(200, losses=30), "--rules", "elo", "--k", 32)
    assert pick(row, "k", "change", "new_rating") == ("32", f"{-32 * 30 * 100 / 101:.2f}", "50")


def test_unrated_as_changes_the_performance_only():
    keys = ("opponent_average", "performance", "games", "change")
    assert pick(hero(2000, "2000:0 0:1", K=20), *keys) == ("2000", "1200", "1", "-10.00")
    assert pick(hero(2000, "2000:0 0:1", "--unrated-as", 1400, K=20), *keys) == ("1700", "1700", "1", "-10.00")


RE_ENTRY = """
    No,Name,ID,Rating,K,R1,R2
    1,Ann Ash,11,2000,20,2w1,
    2,Bea Birch,12,1500,20,1b0,
    3,Cy Cedar,13,1400,20,,4b0
    4,Ann Ash,11,,,,3w1
"""


def test_a_re_entry_is_one_calculation():
    rows = {row["no"]: row for row in printed("players", write("event.csv", RE_ENTRY), *STANDARD)}
    assert pick(rows["1"], "games", "change", "new_rating") == ("2", "3.20", "2003")
    assert pick(rows["4"], "rating", "change") == ("2000", "")
    assert rows["3"]["change"] == "-1.60"
    assert "repeated-id" in problems("event.csv", *STANDARD)


def test_a_re_entry_gets_one_upgrade_under_the_2022_rules():
    rows = {row["no"]: row for row in printed("players", write("event.csv", RE_ENTRY), *on("2023-01-01"))}
    assert rows["1"]["expected"] == "1.88"  # 500 points is 0.96; only the 600 are capped, to 0.92


def test_without_date_or_speed_the_newest_standard_rules_apply_with_warnings():
    path = one_player(2700, "2000:1")
    assert players(path)["Hero"]["expected"] == "0.99"
    found = problems(path)
    assert [found[code][0]["severity"] for code in ("date-assumed", "speed-assumed")] == ["warning"] * 2
    assert not {"date-assumed", "speed-assumed"} & set(problems(path, *STANDARD))


def test_an_event_older_than_all_editions_gets_the_oldest():
    path = one_player(2000, "2000:1")
    assert "before-editions" in problems(path, *on("2014-06-30"))
    assert "before-editions" not in problems(path, *on("2014-07-01"))
    assert "1 July 2014" in ratingdesk("rate", path, *on("2010-01-01"), "--format", "csv").stdout


def test_a_named_edition_outranks_the_date():
    assert hero(2000, "1500:1 1400:1", "--rules", "fide-2022")["expected"] == "1.88"
    assert "other-edition" in problems("event.csv", *STANDARD, "--rules", "fide-2022")
