"""Random events against a game-by-game calculation that shares no code with the product."""

import math
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import batch

# Table 8.1.2: the widest difference for 0.50, 0.51, ... 0.99.
WIDEST = [
    3, 10, 17, 25, 32, 39, 46, 53, 61, 68, 76, 83, 91, 98, 106, 113, 121, 129, 137, 145, 153, 162, 170, 179,
    188, 197, 206, 215, 225, 235, 245, 256, 267, 278, 290, 302, 315, 328, 344, 357, 374, 391, 411, 432, 456,
    484, 517, 559, 619, 735,
]  # fmt: skip
HALF = Fraction(1, 2)
SCORES = {"1-0": Fraction(1), "1/2-1/2": HALF, "0-1": Fraction(0)}
RATING = st.one_of(st.integers(1400, 2850), st.sampled_from([0, 1400, 2000, 2001, 2600, 2601, 2649, 2650]))
GAME = st.tuples(st.integers(0, 5), st.integers(1, 5), st.sampled_from([*SCORES, *SCORES, "+/-"]))


def expectancy(difference):
    stronger = Fraction(50 + sum(abs(difference) > widest for widest in WIDEST), 100)
    return stronger if difference >= 0 else 1 - stronger


def plain(rating, k, games, day, speed):
    """Games, K, change and new rating, from (opponent's rating, score) pairs."""
    if speed != "standard" and day >= "2024-12":
        games = [(other, s) for other, s in games if abs(rating - other) < 600 or max(rating, other) <= 2600]
    gaps = [rating - other for other, _ in games]
    if "2022" <= day < "2024-03":
        if gaps and max(gaps) > 400:
            gaps[gaps.index(max(gaps))] = 400
    elif not (speed == "standard" and day >= "2025-10" and rating >= 2650):
        gaps = [max(-400, min(400, gap)) for gap in gaps]
    while day >= "2017-07" and k * len(games) > 700:
        k -= 1
    change = k * (sum(score for _, score in games) - sum(map(expectancy, gaps)))
    rounded = math.floor(change + HALF) if change > 0 or day < "2018-10" else math.ceil(change - HALF)
    new = rating + rounded
    floor = 1400 if day >= "2024-03" else 1000
    return len(games), k, float(change) if games else None, new if new >= floor else None


@pytest.mark.parametrize(
    ("day", "speed"),
    [
        *((day, "standard") for day in ("2015-01-10", "2019-01-10", "2023-01-10", "2024-06-10", "2025-11-10")),
        ("2023-01-10", "rapid"),
        ("2024-06-10", "blitz"),
        ("2025-11-10", "rapid"),
    ],
)
@settings(max_examples=3)
@given(
    field=st.lists(st.tuples(RATING, st.sampled_from([40, 20, 10])), min_size=6, max_size=6),
    pairings=st.lists(GAME, min_size=40, max_size=70),
)
def test_random_events(day, speed, field, pairings):
    field[0] = (field[0][0] or 2200, field[0][1])
    ring = [(at, 1, "1-0") for at in range(6)]
    games = [(white, (white + step) % 6, result) for white, step, result in ring + pairings]
    lines = [
        f"{number},P{white},P{black},{result},{field[white][0]},{field[black][0]}"
        for number, (white, black, result) in enumerate(games, 1)
    ]
    Path("games.csv").write_text("\n".join(["Round,White,Black,Result,WhiteElo,BlackElo", *lines]))
    listed = [f"{at + 1},P{at},{rating},{k}" for at, (rating, k) in enumerate(field)]
    Path("list.csv").write_text("\n".join(["ID,Name,Rating,K", *listed]))
    result = batch.rate("games.csv", lists="list.csv", date=day, speed=speed)
    assert result.ok, result.problems.to_string()

    sides = [(w, b, SCORES[r]) for w, b, r in games if r in SCORES]
    sides += [(b, w, 1 - score) for w, b, score in sides]
    table = result.players.set_index("name")
    for at, (rating, k) in enumerate(field):
        if rating:
            own = [(field[other][0], score) for who, other, score in sides if who == at and field[other][0]]
            found = table.loc[f"P{at}", ["games", "k", "change", "new_rating"]]
            assert tuple(None if pd.isna(value) else value for value in found) == plain(rating, k, own, day, speed)
