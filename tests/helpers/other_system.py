"""An invented month, and the list that a plain program with faults of its own makes of it."""

import math
import random
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from desk import ratingdesk, write

# B.02 8.1.2: the highest difference for each expected score from 0.50 up.
BANDS = [
    3, 10, 17, 25, 32, 39, 46, 53, 61, 68, 76, 83, 91, 98, 106, 113, 121, 129, 137, 145, 153, 162, 170, 179, 188, 197,
    206, 215, 225, 235, 245, 256, 267, 278, 290, 302, 315, 328, 344, 357, 374, 391, 411,
]  # fmt: skip


def expected(own, other):
    gap = min(abs(own - other), 400)
    higher = Decimal(50 + sum(gap > band for band in BANDS)) / 100
    return higher if own >= other else 1 - higher


def nearest(change):
    return int(Decimal(change).quantize(1, ROUND_HALF_UP))


class Month:
    """Players from ID 1000 up, with K 20, in January 2025. A game is (event, round, white, black, score)."""

    def __init__(self, players=40, events=4, size=12, rounds=4, seed=1):
        chance = random.Random(seed)
        self.ratings = {1000 + number: chance.randrange(1600, 2200) for number in range(players)}
        self.games = []
        for event in range(events):
            field = chance.sample(list(self.ratings), size)
            for number in range(1, rounds + 1):
                field = [field[0], *field[2:], field[1]]
                for board in range(size // 2):
                    score = Decimal(chance.choice(["0", "0.5", "1"]))
                    self.games.append((f"Open {event + 1}", number, field[board], field[-1 - board], score))

    def archive(self, *options, folder="archive", without=()):
        rows = "".join(f"{player},Player {player},{rating},20\n" for player, rating in self.ratings.items())
        opening = write("opening.csv", "ID,Name,Rating,K\n" + rows)
        ratingdesk("init", folder, "--opening", opening, "--month", "2025-01", *options)
        for day, event in enumerate(dict.fromkeys(game[0] for game in self.games)):
            self.event(event, f"2025-01-{day % 26 + 2:02}", folder, without)
        return folder

    def event(self, event, day, folder="archive", without=()):
        rows = [
            f"{day},{event},{number},{white},{black},{score}-{1 - score}\n"
            for name, number, white, black, score in self.games
            if name == event and (name, number, white, black, score) not in without
        ]
        if rows:
            write(f"{folder}/events/{event}.csv", "Date,Event,Round,WhiteID,BlackID,Result\n" + "".join(rows))

    def rated(self, without=(), k=None, starts=None, each="period", whole=nearest):
        """By ID: the `Rating`, `Previous`, `Games` and `K`."""
        before, k = self.ratings | (starts or {}), dict.fromkeys(self.ratings, 20) | (k or {})
        surpluses = {player: [] for player in before}
        for game in set(self.games) - set(without):
            event, _, white, black, score = game
            part = {"period": "", "event": event, "game": game}[each]
            surpluses[white].append((part, score - expected(before[white], before[black])))
            surpluses[black].append((part, 1 - score - expected(before[black], before[white])))
        listed = {}
        for player, own in surpluses.items():
            used, parts = min(k[player], math.floor(700 / max(len(own), 1))), {}
            for part, surplus in own:
                parts[part] = parts.get(part, 0) + used * surplus
            rating = before[player] + sum(map(whole, parts.values()))
            listed[player] = {"Rating": rating, "Previous": before[player], "Games": len(own), "K": k[player]}
        return listed

    def of(self, *events):
        return [game for game in self.games if game[0] in events]


def their_list(listed, *columns, name="theirs.csv"):
    columns = ["Rating", *columns]
    rows = [[player, f"Player {player}", *(row[key] for key in columns)] for player, row in listed.items()]
    return Path(write(name, "".join(",".join(map(str, row)) + "\n" for row in [["ID", "Name", *columns], *rows])))
