"""Seeded, invented inputs for the benchmarks."""

import csv
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import xlsxwriter

_SYLLABLES = np.array([consonant + vowel for consonant in "bdfghklmnprstvz" for vowel in "aeiou"], dtype=object)
_FEDERATIONS = np.array(["GER", "FRA", "ESP", "IND", "POL", "USA", "NED", "IRL"], dtype=object)
_RESULTS = np.array(["0-1", "1/2-1/2", "1-0"], dtype=object)


def rating_list(players: int) -> pd.DataFrame:
    rng = np.random.default_rng(1)

    def words(syllables: int) -> pd.Series:
        return pd.Series(rng.choice(_SYLLABLES, (players, syllables)).sum(axis=1)).str.capitalize()

    rating = rng.normal(1850, 220, players).clip(1450, 2750).astype(int)
    born = rng.integers(1945, 2017, players)
    return pd.DataFrame(
        {
            "ID": 1_000_000 + rng.permutation(players) * 7,
            "Name": words(4) + ", " + words(3),
            "Fed": rng.choice(_FEDERATIONS, players),
            "Born": born,
            "Rating": rating,
            "K": np.select([rating >= 2400, (born > 2006) & (rating < 2300)], [10, 40], 20),
        }
    )


def _half_points(rng: np.random.Generator, difference: np.ndarray) -> np.ndarray:
    luck = difference + rng.normal(0, 300, len(difference))
    return 1 + (luck > 90) - (luck < -90).astype(int)


def game_list(players: pd.DataFrame, games: int) -> pd.DataFrame:
    """The twelve months of 2025, in date order."""
    rng = np.random.default_rng(2)
    white = rng.integers(0, len(players), games)
    black = (white + rng.integers(1, len(players), games)) % len(players)
    days = pd.date_range("2025-01-01", "2025-12-31").strftime("%Y-%m-%d").to_numpy(dtype=object)
    ids, rating = players["ID"].to_numpy(), players["Rating"].to_numpy()
    return pd.DataFrame(
        {
            "Date": days[np.sort(rng.integers(0, len(days), games))],
            "WhiteID": ids[white],
            "BlackID": ids[black],
            "Result": _RESULTS[_half_points(rng, rating[white] - rating[black])],
        }
    )


def crosstable(
    players: pd.DataFrame, path: Path, seed: int = 3, rounds: int = 9, month: int = 5, year: int = 2025
) -> Path:
    """A Swiss as chess-results writes it for Excel, or as CSV. The number of players must be even."""
    rng = np.random.default_rng(seed)
    rating, points = players["Rating"].to_numpy(), np.zeros(len(players))
    cells = np.empty((len(players), rounds), dtype=object)
    for number in range(rounds):
        order = np.lexsort((rng.random(len(players)), -points))
        white, black = order[::2], order[1::2]
        halves = _half_points(rng, rating[white] - rating[black])
        for own, other, colour, score in ((white, black, "w", halves), (black, white, "b", 2 - halves)):
            cells[own, number] = [
                f"{opponent + 1}{colour}{'0½1'[half]}" for opponent, half in zip(other, score, strict=True)
            ]
            points[own] += score / 2
    rows = [
        [f"Invented Open {seed}"],
        ["Time control (Standard) : 90 min + 30 sec"],
        [f"Date : {year}/{month:02}/01 to {year}/{month:02}/09"],
        ["No.", "Name", "Rtg", "FED", *(f"{number + 1}.Rd" for number in range(rounds)), "Pts."],
        *(
            [at + 1, player.Name, player.Rating, player.Fed, *cells[at], points[at]]
            for at, player in enumerate(players.itertuples())
        ),
    ]
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return path
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return path


def folder_of_events(folder: Path, events: int) -> Path:
    """Events of 50 players, drawn from 2,000."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    everyone = rating_list(2000)
    for seed in range(events):
        crosstable(everyone.sample(50, random_state=seed), folder / f"{seed:03}.xlsx", seed, rounds=7)
    return folder


def year_of_events(folder: Path, events: int) -> None:
    """CSV crosstables of 30 players, drawn from 5,000, over the twelve months of 2025."""
    everyone = rating_list(5000)
    for seed in range(events):
        crosstable(everyone.sample(30, random_state=seed), folder / f"{seed:04}.csv", seed, 7, 1 + 12 * seed // events)


def months_of_events(folder: Path, months: range) -> None:
    """For each of those months from January 2016, 25 CSV crosstables of 30 players, drawn from 2,000."""
    everyone = rating_list(2000)
    for month in months:
        years, of_year = divmod(month, 12)
        for seed in range(25 * month, 25 * month + 25):
            players = everyone.sample(30, random_state=seed)
            crosstable(players, folder / f"{seed:04}.csv", seed, 7, 1 + of_year, 2016 + years)
