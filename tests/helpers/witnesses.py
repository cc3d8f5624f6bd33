"""A generated event, and the many files that may show some of its games."""

import random
from collections import Counter
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from invented_event import as_csv
from post import page, put

from batch.inbox.sorting import sort_inbox
from batch.model.names import name_key
from batch.prepare import prepare
from batch.prepare.context import Options, open_context

PLAYERS = [
    "Ashgarth, Rory", "Ashgarth, Rhea", "Bramblecott, Zebediah", "Coolabah, Emrys", "Dunnock, Briony",
    "Espenloh, Korbin", "Foxmoor, Ansel", "Gullwing, Petra", "Hollowmere, Hesper", "Ironbark, Tobiah",
    "Juniper, Orla", "Kestrel, Wilf", "Larkhollow, Tamsin", "Mulgaby, Freya", "Nebelau, Gernot", "Oakum, Ida",
]  # fmt: skip
RATING = {name: 2200 - 40 * place for place, name in enumerate(PLAYERS)}
SPELLINGS = {
    "whole": lambda name: name,
    "turned": lambda name: " ".join(name.split(", ")[::-1]),
    "cut": lambda name: name[:17],
    "initial": lambda name: name if name.startswith("Ashgarth") else name[: name.index(",") + 3] + ".",
}
_BLACKS = {"1": "0", "0": "1", "½": "½", "+": "-"}


class Game(NamedTuple):
    round: int
    white: str
    black: str
    result: str  # White's


@dataclass(frozen=True)
class Tournament:
    games: list
    title: str = "Harbour Autumn Cup"
    day: date | None = date(2025, 3, 15)
    folder: str = "post"

    def but(self, **changes):
        return replace(self, **changes)

    def only(self, wanted):
        return self.but(games=[game for game in self.games if wanted(game)])

    def rounds(self, *numbers):
        return self.only(lambda game: game.round in numbers)

    def turned(self, position):
        """With another result in one game."""
        games = list(self.games)
        games[position] = games[position]._replace(result="1" if games[position].result == "0" else "0")
        return self.but(games=games)

    @property
    def players(self):
        return [name for name in PLAYERS if any(name in game for game in self.games)]

    @property
    def played(self):
        return Counter(game for game in self.games if game.result != "+")

    def write(self, name, rows, heading=""):
        """A web page or a CSV file, as the name says."""
        above = [[f"Date: {self.day}"]] if self.day else []
        if name.endswith(".csv"):
            return put(f"{self.folder}/{name}", as_csv([[f"Event: {self.title}"], *above, *rows]))
        text = page(f"<title>{self.title}</title>", **{heading: rows})
        return put(f"{self.folder}/{name}", text.replace("<body>", f"<body><p>{above[0][0] if above else ''}</p>"))

    def crosstable(self, name="crosstable.html", ratings=RATING):
        players, rounds = self.players, range(1, max(game.round for game in self.games) + 1)
        cells = {}
        for number, white, black, result in self.games:
            cells[white, number] = f"{players.index(black) + 1}w{result}"
            cells[black, number] = f"{players.index(white) + 1}b{_BLACKS[result]}"
        rows = [["No", "Name", "Rating", *(f"R{number}" for number in rounds)]]
        for no, player in enumerate(players, 1):
            rows.append([no, player, ratings.get(player, ""), *(cells.get((player, number), "") for number in rounds)])
        return self.write(name, rows)

    def game_list(self, name, spelling="whole", with_rounds=True):
        spell, rows = SPELLINGS[spelling], [["Round", "White", "WhiteElo", "Black", "BlackElo", "Result"]]
        for number, white, black, result in self.games:
            written = "+/-" if result == "+" else f"{result}-{_BLACKS[result]}"
            rows.append([number, spell(white), RATING[white], spell(black), RATING[black], written])
        return self.write(name, [row if with_rounds else row[1:] for row in rows])

    def card(self, player, with_rounds=True):
        own = self.only(lambda game: player in game).but(title=f"{self.title} - {player}")
        return own.game_list(f"card{PLAYERS.index(player)}.html", with_rounds=with_rounds)

    def pgn(self, name, spelling="whole", forfeit="*", with_results=True):
        spell, text = SPELLINGS[spelling], ""
        for number, white, black, result in self.games:
            written = {"1": "1-0", "0": "0-1", "½": "1/2-1/2", "+": forfeit}[result] if with_results else "*"
            tags = {"Event": self.title, "Date": f"{self.day:%Y.%m.%d}" if self.day else "?", "Round": number}
            tags |= {"White": spell(white), "Black": spell(black), "Result": written}
            tags |= {"WhiteElo": RATING[white], "BlackElo": RATING[black]}
            text += "".join(f'[{tag} "{value}"]\n' for tag, value in tags.items()) + f"\n{written}\n\n"
        return put(f"{self.folder}/{name}", text)

    def trf(self, name="report.trf", ratings=RATING):
        players, lines = self.players, [f"012 {self.title}", f"042 {self.day:%Y/%m/%d}"]
        for no, player in enumerate(players, 1):
            cells, points = {}, 0
            for number, white, black, result in self.only(lambda game, player=player: player in game).games:
                other, colour, mark = (black, "w", result) if white == player else (white, "b", _BLACKS[result])
                cells[number] = f"  {players.index(other) + 1:4} {colour} {mark.replace('½', '=')}"
                points += {"1": 1, "+": 1, "½": 0.5}.get(mark, 0)
            results = "".join(cells.get(number, " " * 10) for number in range(1, self.games[-1].round + 1))
            lines.append(f"001 {no:4}      {player:33} {ratings[player]:4} {'':26} {points:4.1f} {no:4}{results}")
        return put(f"{self.folder}/{name}", "\n".join(lines) + "\n")

    def a_week_later(self, seed):
        """The same pairings, of which most have the same result."""
        chance = random.Random(seed)
        games = [game._replace(result=chance.choice("10½")) if chance.random() < 0.5 else game for game in self.games]
        return self.but(games=games, day=self.day and self.day + timedelta(7))


def tournament(seed=0, players=10, rounds=5, forfeits=0.0):
    """The first rounds of an all-play-all. With an odd number of players, one sits out."""
    chance = random.Random(seed)
    circle, games = chance.sample(PLAYERS[:players], players) + [None] * (players % 2), []
    for number in range(1, rounds + 1):
        for board in range(len(circle) // 2):
            pair = chance.sample([circle[board], circle[-1 - board]], 2)
            if None not in pair:
                games.append(Game(number, *pair, "+" if chance.random() < forfeits else chance.choice("110½0")))
        circle = [circle[0], circle[-1], *circle[1:-1]]
    return Tournament(games)


def sorted_folder(folder="post"):
    """The played games of each event that is rated, and the codes of all errors and of what the sorting warns of."""
    context = open_context(Options(facts=None))
    inbox, events = sort_inbox([Path(folder)], context), []
    codes = {problem.message.code for problem in inbox.problems if problem.severity == "error"}
    codes |= {
        problem.message.code for event in inbox.events for problem in event.problems if problem.severity != "note"
    }
    whole_name = {name_key(spell(name)): name for spell in SPELLINGS.values() for name in PLAYERS}
    for incoming in inbox.to_rate:
        prepared = prepare(incoming.as_events(), context)
        codes |= {problem.message.code for problem in prepared.all_problems if problem.severity == "error"}
        names = [whole_name[name_key(name)] for name in prepared.players["name"]]
        assert len(set(names)) == len(names)
        marks, games = {"win": "1", "draw": "½", "loss": "0"}, prepared.games
        whites = games[(games["colour"] == "w") & games["outcome"].isin(marks)].itertuples()
        events.append(Counter(Game(w.round, names[w.player], names[w.opponent], marks[w.outcome]) for w in whites))
    return events, codes - {"repeated-event.once"}
