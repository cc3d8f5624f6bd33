"""The search against trying every legal choice, and the thresholds against FIDE's annex."""

import csv
import itertools
import math
import random
from collections import Counter
from fractions import Fraction

import pytest
from desk import ROOT
from norm_events import norms, round_robin, swiss

from batch.editions.titles import title_rules
from batch.rules.norms.thresholds import thresholds

DP = [int(row["dp"]) for row in csv.DictReader((ROOT / "batch/editions/dp.csv").read_text().splitlines())]
NORMS = {"GM": (2600, 2380, 2200, {"GM"}), "IM": (2450, 2230, 2050, {"GM", "IM"})}


def half_up(value):
    return math.floor(value + Fraction(1, 2))


def mix_is_valid(opponents, qualifying, double):
    size, flags = len(opponents), Counter(flag for _, _, _, flag in opponents if flag != "FID")
    titles = [title for _, title, _, _ in opponents]
    return (
        sum(title in ("GM", "IM", "FM") for title in titles) >= size / 2
        and sum(title in qualifying for title in titles) >= (size / 2 if double else max(3, size / 3))
        and flags["IRL"] <= 3 * size / 5
        and max(flags.values(), default=0) <= 2 * size / 3
        and len(set(flags) - {"IRL"}) >= 2
    )


def judge(games, norm, double):
    """Games credited, games and average; None if it is no norm. A game is an opponent and a score."""
    performance, lowest_average, floor, qualifying = NORMS[norm]
    size, score, opponents = len(games), sum(score for _, score in games), {opponent for opponent, _ in games}
    weakest = min(opponents, key=lambda opponent: opponent[2])
    average = half_up(Fraction(sum(max(one[2], floor) if one == weakest else one[2] for one, _ in games), size))

    def suffices(points):
        return points >= Fraction(35, 100) * size and average + DP[half_up(100 * points / size)] >= performance

    if size < 9 or average < lowest_average or not suffices(score) or not mix_is_valid(opponents, qualifying, double):
        return None
    required = next(Fraction(halves, 2) for halves in range(2 * size + 1) if suffices(Fraction(halves, 2)))
    return min(13, size + math.floor(score - required)), size, average


def best_of_all(games, norm, double=False):
    found = []
    for last in [len(games)] if double else range(9, len(games) + 1):
        wins = [at for at in range(last) if games[at][1] == 1]
        for dropped in range(last - 8):
            for gone in itertools.combinations(wins, dropped):
                found.append(judge([games[at] for at in range(last) if at not in gone], norm, double))
    return max(filter(None, found), default=None)


def reported(rows, norm):
    row = rows.get(norm)
    return (
        tuple(int(row[key]) for key in ("credited", "games", "opponent_average"))
        if row and row["verdict"] == "achieved"
        else None
    )


def random_opponents(rng, count):
    flags = rng.choice(
        [
            ["IRL"] * 6 + ["GER", "FRA", "ESP"],
            ["GER"] * 7 + ["FRA", "IRL", "FID"],
            ["IRL"] * 3 + ["GER"] * 3 + ["FRA"],
            ["GER", "FRA", "ESP"],
        ]
    )
    ratings = rng.sample([*range(1700, 2200, 9), *range(2200, 2700)], count)
    return [
        (at, rng.choice(["GM", "GM", "IM", "FM", "", "", "CM"]), ratings[at], rng.choice(flags)) for at in range(count)
    ]


def test_the_search_agrees_with_trying_every_choice_in_a_swiss():
    rng, with_drops = random.Random(1), 0
    for _ in range(60):
        games = [
            (opponent, Fraction(rng.choice([2, 2, 2, 2, 1, 1, 0]), 2))
            for opponent in random_opponents(rng, rng.randint(9, 14))
        ]
        written = ", ".join(
            f"{title} {rating} {flag}:{f'{float(score):g}'.replace('0.', '.')}"
            for (_, title, rating, flag), score in games
        )
        rows = norms(swiss("IRL", written))
        for norm in NORMS:
            best = best_of_all(games, norm)
            assert reported(rows, norm) == best, written
            with_drops += bool(best and best[1] < len(games))
    assert with_drops > 12


def test_the_search_agrees_with_trying_every_choice_in_a_double_round_robin():
    rng, with_drops = random.Random(2), 0
    for _ in range(30):
        opponents = random_opponents(rng, rng.randint(5, 7))
        opponents = [
            (at, title or "GM", rating, rng.choice([flag, "SUI", "NOR"])) for at, title, rating, flag in opponents
        ]
        scores = [[rng.choice([1, 1, 1, 0.5, 0.5, 0]) for _ in range(2)] for _ in opponents]
        field = "2400 IRL, " + ", ".join(f"{title} {rating} {flag}" for _, title, rating, flag in opponents)
        rows = norms(round_robin(field, lambda a, b, scores=scores: [0.5, 0.5] if a else scores[b - 1]))
        games = [
            (opponent, Fraction(score)) for opponent, pair in zip(opponents, scores, strict=True) for score in pair
        ]
        for norm in NORMS:
            best = best_of_all(games, norm, double=True) if mix_is_valid(opponents, NORMS[norm][3], True) else None
            assert reported(rows, norm) == best, (field, scores)
            with_drops += bool(best and best[1] < len(games))
    assert with_drops > 0


@pytest.mark.parametrize("norm", ["GM", "IM", "WGM", "WIM"])
def test_every_row_of_the_annex(shared, norm):
    rows = list(csv.DictReader((shared / "rules/norm-annex.csv").read_text().splitlines()))
    assert len(rows) == 148
    for row in rows:
        lowest = int(row[f"min_ra_{norm.lower()}"])
        reached = [
            thresholds([average] * int(row["games"]), float(row["score"]), title_rules())["reached"][norm]
            for average in (lowest, lowest - 1)
        ]
        assert reached == [True, False], row
