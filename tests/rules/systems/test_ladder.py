"""`per = "game"`, against a plain loop."""

import math
import random
import zipfile
from collections import Counter, defaultdict
from datetime import date, timedelta
from pathlib import Path

import pytest
from archives import answer, archive, listed, ratings
from desk import pick, players, printed, problems, ratingdesk, write

import batch
from batch.desk.form_fields import rule_choices

LADDER = ("--rules", "elo-ladder")
NAMES = ["Ann Ash", "Bob Birch", "Cy Cedar", "Di Damson", "Ed Elm"]
RESULTS = {1: "1-0", 0.5: "1/2-1/2", 0: "0-1"}
# B.02 8.1.2: the highest difference for 0.50, 0.51, ... 0.60.
TABLE = [3, 10, 17, 25, 32, 39, 46, 53, 61, 68, 76]
TIERS = """
k_rules = [
    { k = 10, peak_from = 1560 }, { k = 48, games_below = 6 },
    { k = 36, k_to = 16, rating_from = 1450, rating_below = 1530 }, { k = 25 },
]
"""


def logistic(difference):
    return 1 / (1 + 10 ** (-difference / 400))


def normal(difference):
    return (1 + math.erf(difference / 400)) / 2


def table_capped_at_70(difference):
    step = sum(min(int(abs(difference) + 0.5000001), 70) > highest for highest in TABLE)
    return 0.5 + math.copysign(step, difference) / 100


def tiers(rating, peak, games):
    if peak >= 1560:
        return 10
    if games < 6:
        return 48
    return math.floor(36 - (int(rating) - 1450) / 4 + 0.5) if 1450 <= rating < 1530 else 25


def plain(games, expected=logistic, k=lambda *facts: 32, floor=0, start=()):
    """Each player's last rating, and for each of their games: both ratings, the expected score, K and the change."""
    rating, peak, count, rows = defaultdict(lambda: 1500, start), Counter(), Counter(), defaultdict(list)
    for *_, white, black, score in games:
        before = {white: rating[white], black: rating[black]}
        for own, other, points in ((white, black, score), (black, white, 1 - score)):
            peak[own] = max(peak[own], before[own])
            its_k, chance = k(before[own], peak[own], count[own]), expected(before[own] - before[other])
            rating[own] = max(round(before[own] + its_k * (points - chance), 9), floor)
            count[own] += 1
            rows[own].append((before[own], before[other], chance, its_k, rating[own] - before[own]))
    return rating, rows


def shown(rating):
    return {name: str(math.floor(figure + 0.5)) for name, figure in rating.items()}


def invented(count=120):
    """Three games a day from the middle of December, in two events by turns. Ann wins most, and Ed loses most."""
    chance, games = random.Random(26), []
    for number in range(count):
        pair = sorted(chance.sample(NAMES, 2))
        day = date(2024, 12, 15) + timedelta(days=number // 3 * 2)
        games.append((day, ("Zebra", "Aardvark")[number % 2], *pair, chance.choice([1, 1, 1, 0.5, 0])))
    return games


def log(games, name="log.csv", events=False):
    rows = [["Date", "Event", "White", "Black", "Result"], *([*game[:4], RESULTS[game[4]]] for game in games)]
    return write(name, "".join(",".join(map(str, row if events else row[:1] + row[2:])) + "\n" for row in rows))


def own_rules(text, extends="elo"):
    return write("own.toml", f'extends = "{extends}"\nper = "game"\n{text}')


def new_ratings(rows):
    return {row["name"]: row["new_rating"] for row in rows}


@pytest.mark.parametrize(
    ("keys", "loop"),
    [
        ("", {}),
        ('expectancy = "normal"\nfloor = 1440\nbelow_floor = "stays at floor"', {"expected": normal, "floor": 1440}),
        ('expectancy = "table"\ncap = 70', {"expected": table_capped_at_70}),
    ],
)
def test_one_file_row_by_row(keys, loop):
    games = invented()
    rating, rows = plain(games, k=tiers, **loop)
    # The days are out of order, and each day's games are not.
    file = log(sorted(games, key=lambda game: game[0].day))
    options = (file, "--rules", own_rules(keys + TIERS), "--start-rating", 1500)
    assert new_ratings(printed("players", *options)) == shown(rating)
    ours = printed("games", *options)
    for name in NAMES:
        for row, (own, other, *terms) in zip((row for row in ours if row["name"] == name), rows[name], strict=True):
            assert [float(row[key]) for key in ("rating", "opponent_rating")] == pytest.approx([own, other], abs=0.501)
            assert [float(row[key]) for key in ("expected", "k", "change")] == pytest.approx(terms, abs=0.0051)
    assert {10, 48, 25} < {row[3] for of_player in rows.values() for row in of_player}


def test_a_summary_and_an_archive_follow_the_rows_across_events_whenever_lists_are_published():
    games, rules = invented(), own_rules("starting_rating = 1500" + TIERS)
    rating, rows = plain(games, k=tiers)
    assert new_ratings(printed("period", log(games, events=True), "--rules", rules)) == shown(rating)

    ratingdesk("init", "archive", "--rules", rules)
    for month, of_list in ((12, "2025-01"), (1, "2025-02")):
        log([game for game in games if game[0].month == month], f"archive/events/{month}.csv", events=True)
        ratingdesk("publish", "archive", "--month", of_list)
    log([game for game in games if game[0].month in (2, 3)], "archive/events/rest.csv", events=True)
    assert ratings() == shown(rating)
    history = batch.Archive("archive").explain("Cy Cedar").to_dict("records")
    assert [float(row["change"]) for row in history] == pytest.approx([row[4] for row in rows["Cy Cedar"]], abs=0.0051)
    assert f"That gives {rating['Cy Cedar']:.2f}" in history[-1]["working"]


def test_a_late_game_and_an_adjustment_move_all_that_follows():
    games = invented(60)
    archive("Name,Rating\nAnn Ash,1612.4\n", "2024-12", *LADDER)
    log(games[1:], "archive/events/log.csv")
    ratingdesk("publish", "archive", "--month", "2025-01")
    log(games[:1], "archive/events/late.csv")  # before "log" in the alphabet, as in the day
    answer("Adjustments", {"Player": "Bob Birch", "Month": "2025-01", "Change": 50, "Reason": "A test"})
    december, _ = plain([game for game in games if game[0].month == 12], start={"Ann Ash": 1612.4})
    december["Bob Birch"] += 50
    assert ratings() == shown(plain([game for game in games if game[0].month == 1], start=december)[0])
    assert printed("corrections", "archive", command="list")
    assert printed("health", "archive", command="health")


def test_other_rules_can_be_compared_with_a_ladder():
    archive("Name,Rating\n" + "".join(f"{name},1500\n" for name in NAMES), "2024-12", "--rules", "elo")
    log(invented(), "archive/events/log.csv")
    rows = printed("compare", "archive", "--rules", "elo", *LADDER, command="compare")
    assert rows[0]["log_loss"] != rows[1]["log_loss"]
    assert float(rows[1]["mean_change"]) > 0


def test_a_guest_keeps_the_rating_of_the_file():
    archive("Name,Rating\nAnn Ash,1500\n", "2025-01", *LADDER)
    rows = "".join(f"2025-01-0{day},Ann Ash,Gus Guest,1-0,1900\n" for day in (5, 6))
    write("archive/events/log.csv", f"Date,White,Black,Result,BlackElo\n{rows}")
    first = 1500 + 32 * (1 - logistic(-400))
    assert ratings() == shown({"Ann Ash": first + 32 * (1 - logistic(first - 1900))})


def test_the_officers_default_k_replaces_the_ladders():
    ratingdesk("init", "archive", *LADDER, "--default-k", 20, "--start-rating", 1200)
    log([("2025-01-05", "", "Ann Ash", "Bob Birch", 1)], "archive/events/log.csv")
    assert {pick(row, "k", "games") for row in listed().values()} == {("20", "1")}
    assert sorted(ratings().values()) == ["1190", "1210"]


def test_k_follows_the_age_into_a_new_year():
    rules = own_rules("starting_rating = 1500\nk_rules = [{ k = 40, age_up_to = 18 }, { k = 20 }]")
    members = write("members.csv", "Name,Rating,Born\nAnn Ash,1500,2006\nBob Birch,1500,1980\n")
    games = [(day, "", "Ann Ash", "Bob Birch", 0.5) for day in ("2024-12-30", "2025-01-02")]
    rows = printed("games", log(games), "--rules", rules, "--list", members)
    assert [row["k"] for row in rows if row["name"] == "Ann Ash"] == ["40", "20"]


def test_a_crosstable_goes_by_round_and_a_grid_by_its_rows_with_a_warning():
    swiss = write("swiss.csv", "No,Name,R1,R2,R3\n1,Ann,,3w0,2b1\n2,Bob,3w1,,1w0\n3,Cy,2b0,1b1,\n")
    games = [("Bob", "Cy", 1), ("Ann", "Cy", 0), ("Ann", "Bob", 1)]
    options = (*LADDER, "--k", 100)
    assert new_ratings(players(swiss, *options).values()) == shown(plain(games, k=lambda *facts: 100)[0])
    assert "order-assumed" not in problems(swiss, *options)

    grid = write("grid.csv", "No,Name,1,2,3\n1,Ann,X,1,0\n2,Bob,0,X,1\n3,Cy,1,0,X\n")
    assert new_ratings(players(grid, *options).values()) == shown(plain(games[::-1], k=lambda *facts: 100)[0])
    assert "order-assumed" in problems(grid, *options)


def test_a_row_can_be_redone_and_the_workbook_has_no_formula_for_it():
    file = log([(f"2025-01-0{day}", "", "Ann Ash", "Bob Birch", 1) for day in (1, 2, 3)])
    own, other, chance, k, change = plain([("Ann", "Bob", 1)] * 3)[1]["Ann"][2]
    text = " ".join(ratingdesk("explain", file, "--player", "Ann Ash", *LADDER).stdout.split())
    assert f"{own:.2f} {other:.2f} {own - other:+.2f} {own - other:+.2f} {k} 1 {chance:.5f} {change:+.2f}" in text
    ratingdesk("rate", file, *LADDER, "--out", "out", "--format", "xlsx,html")
    assert f"{own:.2f}" in next(Path("out").glob("*.html")).read_text(encoding="utf-8")
    with zipfile.ZipFile(next(Path("out").glob("*.xlsx"))) as book:
        assert not any(b"10^" in book.read(part) for part in book.namelist())


@pytest.mark.parametrize(
    ("extends", "keys", "cure"),
    [
        ("glicko", "", "Only Elo's ratings"),
        ("fide", "", "Set `k_limit = 0`"),
        ("fide", "", 'Set `below_floor = "stays at floor"`'),
        ("elo", 'first_rating = "linear"', 'Set `first_rating = "none"`'),
        ("elo", 'cap = 400\ncap_applies = "widest gap"', 'Set `cap_applies = "every game"`'),
        ("elo", "bonus_per_game = 1", "Set `bonus_per_game = 0`"),
        ("elo-ladder", "provisional_games = 5", "Set `provisional_games = 0`"),
        ("elo-ladder", 'halves = "to even"', 'Set `halves = "up"`'),
    ],
)
def test_what_needs_a_whole_event_or_period_is_refused(extends, keys, cure):
    said = ratingdesk("rate", log(invented(3)), "--rules", own_rules(keys, extends), status=1).stderr
    assert cure in " ".join(said.split())


def test_the_desk_offers_it():
    assert "after each game" in rule_choices()["elo-ladder"]
