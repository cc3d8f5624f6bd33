"""Figures that FIDE, its manuals and the French federation have published."""

import csv
from importlib.resources import files

import pytest
from desk import one_player, pick, players, printed, write
from rating_events import STANDARD, against, dated, hero, on

MANUAL = "1926:1 2011:1 2318:0 2067:.5 2219:.5 2585:0 2659:1 2464:.5 2652:.5"


@pytest.mark.parametrize(
    ("day", "rating", "k", "games", "change", "new"),
    [
        ("2025-05-01", 2212, 40, MANUAL, "56.40", "2268"),
        ("2025-05-01", 2460, 10, "2095:1 2254:1 2415:.5 2488:0 2310:1 2570:.5 2673:.5", "5.40", "2465"),
        ("2025-10-15", 1923, 20, "1812:1 2148:0 2515:.5 1413:1 2109:0", "7.40", "1930"),
        ("2020-01-25", 2725, 10, "2501:.5 2597:.5", "-4.50", "2720"),
        ("2022-02-12", 2671, 10, "2188:1 2227:1", "1.40", "2672"),
        ("2024-03-15", 2690, 10, "2142:1 2355:.5 2262:1 2449:.5 2375:1 2477:1 2551:.5 2481:1 2506:1", "1.50", "2692"),
        ("2025-10-19", 2655, 10, "2159:1 2350:.5 2466:1 2679:.5 2618:.5 2621:1", "3.60", "2659"),
        ("2024-06-01", 1600, 20, "1550:1 1650:.5 1700:0 1500:1", "10.00", "1610"),
        ("2024-06-01", 2000, 40, "1600:1", "3.20", "2003"),
    ],
)
def test_change(day, rating, k, games, change, new):
    assert pick(hero(rating, games, *on(day), K=k), "change", "new_rating") == (change, new)


def test_each_game_of_the_manuals_example():
    rows = printed("games", one_player(2212, MANUAL, K=40), *STANDARD)
    changes = [float(row["change"]) / 40 for row in rows if row["name"] == "Hero"]
    assert changes == pytest.approx([0.16, 0.24, -0.36, -0.19, 0.01, -0.10, 0.92, 0.31, 0.42])


def test_rapid_in_2022_caps_only_the_widest_gap():
    games = "1063:1 1299:1 1413:1 1872:.5 1851:0 1427:1 1682:1"
    assert hero(2000, games, *on("2022-10-29", "rapid"), K=20)["change"] == "-12.20"


@pytest.mark.parametrize(
    ("day", "games", "first"),
    [
        ("2025-05-01", "1726:0 1415:1 1424:.5 1625:0 1502:1 1980:+ 1628:.5 1740:0", "1586"),
        ("2025-05-01", "1400:1 1500:1 1550:1 1600:1 1820:0 1770:0 1550:0 1430:0", "1622"),
        ("2025-05-01", "1600:1 1700:1 1940:1 2100:1 2150:1 2430:0", "2133"),
        ("2025-11-01", "1902:.5 1877:.5 1884:1 2012:0 1832:1", "1922"),
        ("2023-01-01", "1902:.5 1877:.5 1884:1 2012:0 1832:1", "1921"),
        ("2023-01-01", against(2000, 3, 0, 2), "2020"),
        ("2023-01-01", against(2000, 2, 0, 3), "1928"),
        ("2023-01-01", against(2100, 5), "2200"),
        ("2023-01-01", against(1600, 1, 0, 4), "1360"),
        ("2023-01-01", against(1800, 4, 0, 3), "1820"),
        ("2024-03-01", against(2400, 5), "2200"),  # the maximum
        ("2024-02-29", against(2400, 5), "2500"),
        ("2024-03-01", against(1800, 4, 0, 2), "1895"),  # 5/8 is 63%
    ],
)
def test_first_rating(day, games, first):
    row = hero("", games, *on(day))
    assert pick(row, "first_rating", "change", "new_rating", "k") == (first, "", "", "")
    assert "only games" in row["notes"]


@pytest.mark.parametrize(
    ("games", "missing"),
    [
        (against(1800, 3) + " 0:1 1800:+", "2 more games"),
        (against(1800, losses=5), "no points"),
        (against(1400, 0, 1, 4), "1284, below the floor"),  # 10600 / 7 = 1514; 21% is -230
    ],
)
def test_what_is_missing_for_a_first_rating(games, missing):
    row = hero("", games)
    assert row["first_rating"] == ""
    assert missing in row["notes"]


# M. Held, Exercises in Tie-Breaking. Player n is rated 2250 - 50n. Games, ARO, TPR, PTP.
TIE_BREAKS = [
    ("9:1 13:.5 2:.5 15:1 4:.5", 1820, 1969, 2029),
    ("10:1 7:1 1:.5 16:1 3:.5", 1880, 2120, 2216),
    ("11:.5 6:1 8:1 4:.5 2:.5", 1940, 2089, 2112),
    ("12:1 13:1 3:.5 1:.5", 1888, 2081, 2168),
    ("13:0 15:0 11:1 7:.5 10:1", 1690, 1690, 1689),
    ("14:0 3:0 10:1 8:1", 1813, 1813, 1810),
    ("15:1 2:0 16:0 5:.5 11:0", 1760, 1611, 1531),
    ("16:.5 14:1 3:0 13:1 6:0", 1730, 1730, 1715),
    ("1:0 10:0", 1975, 1175, 950),
    ("2:0 9:1 15:0 6:0 5:0", 1880, 1640, 1575),
    ("3:.5 16:0 5:0 7:1", 1863, 1776, 1763),
    ("4:0", 2050, 1250, 1250),
    ("5:1 1:.5 4:0 8:0 14:0", 1930, 1781, 1744),
    ("6:1 8:0 13:1", 1800, 1925, 1942),
    ("7:0 5:1 10:1 1:0 16:0", 1860, 1788, 1768),
    ("8:.5 11:1 7:1 2:0 15:1", 1820, 1969, 2013),
]


def test_tie_break_exercises():
    lines = ["White,Black,Result,WhiteElo,BlackElo"]
    for no, (games, *_) in enumerate(TIE_BREAKS, 1):
        for other, score in (game.split(":") for game in games.split()):
            if no < int(other):
                result = {"1": "1-0", ".5": "1/2-1/2", "0": "0-1"}[score]
                lines.append(f"P{no},P{other},{result},{2250 - 50 * no},{2250 - 50 * int(other)}")
    rows = players(write("games.csv", "\n".join(lines)), *STANDARD)
    found = [pick(rows[f"P{no}"], "opponent_average", "performance", "ptp") for no in range(1, 17)]
    assert found == [tuple(map(str, figures)) for _, *figures in TIE_BREAKS]


@pytest.mark.parametrize(
    ("games", "figures"),
    [
        (against(2000, 3, 0, 6), {"performance": "1875", "performance_bound": ""}),
        (against(2000, 4, 1, 4), {"performance": "2000", "performance_exact": "2000", "performance_error": "116"}),
        (against(2000, 5, 0, 4), {"performance": "2043"}),
        (against(2000, 6, 0, 3), {"performance": "2125", "performance_exact": "2120"}),  # 400 log 2
        (against(2000, 7, 0, 2), {"performance": "2220"}),
        (
            against(2000, 9),
            {"performance": "2800", "performance_bound": "at least", "performance_exact": "", "ptp": "2736"},
        ),
        (against(2010, 4, 1, 2), {"performance": "2112", "performance_linear": "2124", "performance_error": "137"}),
        (against(2200, 6, 1, 2), {"performance": "2366", "performance_own": "2266", "performance_linear": "2378"}),
        (against(2400, 7, 0, 2), {"performance": "2620", "performance_linear": "2622"}),
        (against(2400, 8, 0, 1), {"performance": "2751", "performance_linear": "2711"}),
        (against(1850, 3, 2, 1), {"performance": "1975"}),
        (against(2476, losses=7), {"performance": "1676", "performance_bound": "at most", "performance_exact": ""}),
    ],
)
def test_performance(games, figures):
    row = hero(2100, games)
    assert {key: row[key] for key in figures} == figures


def test_plain_elo():
    def games(rating, played):
        rows = printed("games", one_player(rating, played), "--rules", "elo", "--k", 20)
        return [(round(float(row["expected"]), 3), float(row["change"])) for row in rows if row["name"] == "Hero"]

    found = games(1500, against(1650, 1, 1, 1))
    assert [expected for expected, _ in found] == [0.297] * 3
    assert [change for _, change in found] == pytest.approx([14.1, 4.1, -5.9], abs=0.051)
    found = games(1500, " ".join(f"{1500 + gap}:1" for gap in (0, 50, 100, 200, 300, 400, 600, 800)))
    favourite = [0.500, 0.571, 0.640, 0.760, 0.849, 0.909, 0.969, 0.990]
    assert [1 - expected for expected, _ in found] == pytest.approx(favourite, abs=0.0011)
    wins = [10.0, 11.4, 12.8, 15.2, 17.0, 18.2, 19.4, 19.8]
    assert [change for _, change in found] == pytest.approx(wins, abs=0.051)


def published_events(shared, player):
    text = (shared / "answers/fide-calculations.csv").read_text(encoding="utf-8")
    return [row for row in csv.DictReader(text.splitlines()) if row["player"] == player]


@pytest.mark.parametrize("player", "ABC")
def test_fides_changes_for_each_event(shared, player):
    events = published_events(shared, player)
    found = [hero(e["rating_used"], e["games"], *on(e["start"]), K=e["k_used"])["change"] for e in events]
    assert events
    assert found == [event["change"] for event in events]


# FIDE published 2406 for B, the one known period that fits rounding for each event.
@pytest.mark.parametrize(
    ("player", "figures"),
    [("A", ("10", "-2.50", "2810")), ("B", ("10", "5.40", "2405")), ("C", ("17", "92.48", "2146"))],
)
def test_fides_periods(shared, player, figures):
    paths = [
        dated(f"Open {letter}", e["start"], e["rating_used"], e["games"], e["end"], K=e["k_listed"])
        for letter, e in zip("abcde", published_events(shared, player), strict=False)
    ]
    (row,) = [row for row in printed("period", *reversed(paths)) if row["name"] == "Hero"]
    assert pick(row, "k", "change", "new_rating") == figures


@pytest.mark.parametrize("name", ["pd.csv", "dp.csv"])
def test_our_tables_are_fides(shared, name):
    ours = files("batch.editions").joinpath(name).read_text(encoding="utf-8")
    assert ours.split() == (shared / "rules" / name).read_text(encoding="utf-8").split()
