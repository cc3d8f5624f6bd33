"""Generated events in many layouts, notations and languages give the same games or a question, and never others."""

import random
from collections import Counter
from itertools import chain, combinations
from pathlib import Path

import pytest
from invented_event import as_csv, as_html

from batch.model.schemas import RATING_COLUMNS
from batch.readers.file_events import read_events
from batch.readers.read_options import ReadOptions

GIVEN = [
    "Ann",
    "Bo",
    "Cyril",
    "Dita",
    "Emre",
    "Fenna",
    "Gus",
    "Hana",
    "Ivo",
    "Jun",
    "Kaja",
    "Lev",
    "Mira",
    "Noé",
    "Olga",
    "Pelle",
]
FAMILY = [
    "Ash",
    "Birk",
    "Cedro",
    "Dub",
    "Elm",
    "Fyr",
    "Gran",
    "Habr",
    "Iva",
    "Jasan",
    "Klen",
    "Lipa",
    "Mélèze",
    "Nuss",
    "Olše",
    "Pin",
]
CLUBS = ["SK Nord", "SK Sud", "Turm West"]
SCORES = {"win": 1, "draw": 0.5, "loss": 0}
# Of Czech, Turkish and Hungarian, the program knows only the words for White and Black.
WORDS = {
    "en": ["No", "Name", "Rating", "Club", "Pts", "Rd {}", "White", "Black", "Result", "Date"],
    "cs": ["Č.", "Jméno", "Hodnocení", "Oddíl", "Body", "{}. kolo", "Bílý", "Černý", "Výsledek", "Den"],
    "tr": ["Sıra", "İsim", "UKD", "Kulüp", "Puan", "{}.Tur", "Beyaz", "Siyah", "Sonuç", "Tarih"],
    "hu": ["Sorszám", "Név", "Élő-pont", "Egyesület", "Pont", "Ford. {}", "Világos", "Sötét", "Eredmény", "Dátum"],
}
MARKS = [("1", "½", "0"), ("1", "0.5", "0"), ("1", "x", "0"), ("+", "=", "-"), ("W", "D", "L"), ("V", "E", "D")]
COLOURS = [("w", "b"), ("B", "N"), ("w", "s"), ("", "")]
CELLS = [
    "{no}{colour}{mark}",
    "{no};{colour};{mark}",
    "{no}|{colour}{mark}",
    "{mark}{colour}{no}",
    "{mark} {no} {colour}",
]


class Event:
    """Players by falling rating, and games as (round, White, Black, White's score)."""

    def __init__(self, chance, is_round_robin):
        size = chance.randint(4, 8) if is_round_robin else chance.randint(7, 16)
        self.names = [f"{given} {family}" for given, family in zip(chance.sample(GIVEN, size), FAMILY, strict=False)]
        self.ratings = sorted(chance.sample(range(1100, 1900), size), reverse=True)
        self.rounds = 0 if is_round_robin else chance.randint(3, 6)
        pairs = [(0, *chance.sample(pair, 2)) for pair in combinations(range(size), 2)]
        if not is_round_robin:
            orders = [chance.sample(range(size), size) for _ in range(self.rounds)]
            pairs = [
                (n, *pair) for n, order in enumerate(orders, 1) for pair in zip(order[::2], order[1::2], strict=False)
            ]
        scores = [1, 0.5, 0, *chance.choices([1, 0.5, 0], [2, 1, 2], k=len(pairs) - 3)]
        self.games = [(*pair, score) for pair, score in zip(pairs, scores, strict=True)]
        self.sides = [side for n, w, b, score in self.games for side in ((n, w, b, 0, score), (n, b, w, 1, 1 - score))]

    def total(self, player):
        """With a point for each bye."""
        scores = [side[4] for side in self.sides if side[1] == player]
        return sum(scores) + max(self.rounds - len(scores), 0)

    def played(self):
        return Counter((self.names[own], self.names[other], score) for _, own, other, _, score in self.sides)


def mark_of(score, marks):
    return marks[int(2 - 2 * score)]


def with_player_columns(event, chance, words, headings, results):
    """The rows, with the players' own columns around their `results`."""
    has_club, has_total, in_brackets = chance.random() < 0.4, chance.random() < 0.8, chance.random() < 0.2
    rows = [
        [
            words[0],
            words[1],
            *[words[2]] * (not in_brackets),
            *[words[3]] * has_club,
            *headings,
            *[words[4]] * has_total,
        ]
    ]
    for player, (name, rating) in enumerate(zip(event.names, event.ratings, strict=True)):
        facts = [f"{name} ({rating})"] if in_brackets else [name, rating]
        club = [CLUBS[player % 3]] * has_club
        rows.append([player + 1, *facts, *club, *results[player], *[f"{event.total(player):g}"] * has_total])
    return rows, has_total


def swiss(event, chance, words):
    marks, colours, cell = chance.choice(MARKS), chance.choice(COLOURS), chance.choice(CELLS)
    if not colours[0] and (cell.count(";") == 0):
        cell = "{no}/{mark}"
    in_parts = chance.random() < 0.2
    results = [[["", "", marks[0]] if in_parts else ["bye"]] * event.rounds for _ in event.names]
    for number, own, other, colour, score in event.sides:
        parts = {"no": other + 1, "colour": colours[colour], "mark": mark_of(score, marks)}
        results[own][number - 1] = list(parts.values()) if in_parts else [cell.format(**parts)]
    headings = [part for n in range(1, event.rounds + 1) for part in [words[5].format(n), "", ""][: 1 + 2 * in_parts]]
    rows, has_total = with_player_columns(event, chance, words, headings, [list(chain(*row)) for row in results])
    if chance.random() < 0.4:
        rows[1:] = chance.sample(rows[1:], len(rows) - 1)
    return rows, has_total or (marks[0] != "V" and marks[1] != "x")


def grid(event, chance, words):
    marks, colours = (
        chance.choice([MARKS[0], MARKS[1], MARKS[4], MARKS[5]]),
        chance.choice([("w", "b"), *[("", "")] * 3]),
    )
    diagonal = chance.choice(["", "X", "*", "-"])
    results = [[diagonal] * len(event.names) for _ in event.names]
    for _, own, other, colour, score in event.sides:
        results[own][other] = colours[colour] + mark_of(score, marks)
    initials = ["".join(word[0] for word in name.split()) for name in event.names]
    headings = chance.choice([event.names, initials, range(1, len(initials) + 1)])
    rows, has_total = with_player_columns(event, chance, words, headings, results)
    return rows, has_total or marks[0] != "V"


def game_list(event, chance, words):
    form = chance.choice(["between", "last", "two cells", "beside", "one score", "winner"])
    has_date, has_club, in_brackets = chance.random() < 0.5, chance.random() < 0.3, chance.random() < 0.3
    dash = chance.choice(["-", " - ", ":", "–"])

    def row(date, white, black, one, other, both, winner):
        return [date] * has_date + {
            "between": [*white, both, *black],
            "last": [*white, *black, both],
            "two cells": [*white, one, other, *black],
            "beside": [*white, one, *black, other],
            "one score": [*white, *black, one],
            "winner": [*white, *black, winner],
        }[form]  # fmt: skip

    def facts(player):
        name, rating = event.names[player], event.ratings[player]
        return ([f"{name} ({rating})"] if in_brackets else [name, rating]) + [CLUBS[player % 3]] * has_club

    others = [words[2]] * (not in_brackets) + [words[3]] * has_club
    rows = [row(words[9], [words[6], *others], [words[7], *others], words[8], "", words[8], words[8])]
    for number, white, black, score in event.games:
        one, other = mark_of(score, MARKS[0]), mark_of(1 - score, MARKS[0])
        winner = {1: event.names[white], 0: event.names[black]}.get(score, "draw")
        rows.append(row(f"2026-03-{number + 1:02}", facts(white), facts(black), one, other, one + dash + other, winner))
    return rows, form != "one score"


def lined_up(rows):
    widths = [max(len(str(row[place])) for row in rows) for place in range(len(rows[0]))]
    lines = ("  ".join(str(cell).ljust(width) for cell, width in zip(row, widths, strict=True)) for row in rows)
    return "\n".join(lines).encode()


def markdown(rows):
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in rows).encode()


def written(seed):
    """An event, the file that it is written to, and whether the file proves its reading."""
    chance = random.Random(seed)
    layout = [swiss, grid, game_list][seed % 3]
    event = Event(chance, layout is grid)
    rows, is_proved = layout(event, chance, WORDS[chance.choice(list(WORDS))])
    if chance.random() < 0.3:
        rows = rows[1:]
    containers = [as_html, as_csv, lambda rows: as_csv(rows, "\t"), lambda rows: as_csv(rows, ";")]
    if not any(mark in str(cell) for row in rows for cell in row for mark in "|;"):
        containers += [lined_up, markdown]
    Path("event.dat").write_bytes(chance.choice(containers)(rows))
    return event, Path("event.dat"), is_proved


def games_and_ratings(events):
    names, sides = events.players["name"].tolist(), events.games.to_dict("records")
    games = Counter(
        (names[side["player"]], names[side["opponent"]], SCORES[side["outcome"]])
        for side in sides
        if side["outcome"] in SCORES
    )
    rows = [*events.players.to_dict("records"), *({**side, "name": names[side["player"]]} for side in sides)]
    return games, {(row["name"], row[key]) for row in rows for key in RATING_COLUMNS if row.get(key, 0) > 0}


def outcome(seed):
    """What becomes of the file: "read", "asked" or "refused". Fails if it gives other games or ratings."""
    event, file, is_proved = written(seed)
    reading = read_events(file, ReadOptions())
    problems = [*reading.problems, *(reading.events.all_problems if reading.events else [])]
    errors = {fault.code for fault in problems if fault.severity == "error"}
    if errors:
        return "asked" if errors == {"reading-unproved"} else "refused", is_proved
    games, ratings = games_and_ratings(reading.events)
    assert games == event.played(), seed
    listed = set(reading.events.players["name"])
    assert ratings == {pair for pair in zip(event.names, event.ratings, strict=True) if pair[0] in listed}, seed
    return "read", is_proved


@pytest.mark.parametrize("first", range(0, 300, 100))
def test_the_same_games_or_a_question(first):
    outcomes = {seed: outcome(seed) for seed in range(first, first + 100)}
    assert [seed for seed, (result, _) in outcomes.items() if result == "refused"] == []
    assert [seed for seed, (result, is_proved) in outcomes.items() if is_proved and result != "read"] == []
