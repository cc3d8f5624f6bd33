"""Coronate's backup of a club as a game list for each event."""

from collections import Counter
from typing import Any, TypeVar

import msgspec

from batch.model.event import ROWS_PER_PART, Source
from batch.model.problems import Refusal, problem
from batch.readers.containers.grid import Grid, clean
from batch.readers.containers.workbook import cause_of
from batch.readers.read_options import check_limit

_BYE_IDS = ("________DUMMY________", "-1")
_DELETED = "Anonymous Player"  # as Coronate shows one
_RESULTS = {
    "whiteWon": "1-0", "blackWon": "0-1", "draw": "½-½", "notSet": "*",
    "whiteAborted": "-:+", "blackAborted": "+:-", "aborted": "-:-",
}  # fmt: skip
_HEADER = ["Round", "White", "White rating", "Black", "Black rating", "Result"]
Thing = TypeVar("Thing")


class _Player(msgspec.Struct, rename="camel"):
    id: str = ""
    first_name: str = ""
    last_name: str = ""


class _Game(msgspec.Struct, rename="camel"):
    """Early versions have a score for each side, and the earliest a pair for each fact, with White's first."""

    white_id: str = ""
    black_id: str = ""
    white_orig_rating: str | None = None
    black_orig_rating: str | None = None
    result: str | tuple[str, str] = ""
    white_score: str = ""
    black_score: str = ""
    players: tuple[str, str] | None = None
    orig_rating: tuple[str, str] | None = None

    @property
    def sides(self) -> list[tuple[str, str]]:
        """White's and Black's ID, and their ratings before the game."""
        ratings = self.orig_rating or (self.white_orig_rating or "", self.black_orig_rating or "")
        return list(zip(self.players or (self.white_id, self.black_id), ratings, strict=True))

    @property
    def score(self) -> str:
        """The result as a game list has it. One that is not understood stays, to be reported."""
        if self.result and isinstance(self.result, str):
            return _RESULTS.get(self.result, self.result)
        white, black = self.result if isinstance(self.result, tuple) else (self.white_score, self.black_score)
        return "*" if white == black == "0" else f"{white or '?'}-{black or '?'}"


class _Tournament(msgspec.Struct, rename="camel"):
    round_list: list[list[_Game]]
    name: str = ""
    date: str | None = None


class _Backup(msgspec.Struct):
    players: dict[str, _Player] | list[_Player]
    tournaments: dict[str, _Tournament] | list[_Tournament]


def is_coronate(value: Any) -> bool:
    if not isinstance(value, dict) or "players" not in value or not isinstance(value.get("tournaments"), dict | list):
        return False
    return any(isinstance(event, dict) and "roundList" in event for event in _by_id(value["tournaments"]).values())


def _by_id(things: dict[str, Thing] | list[Thing]) -> dict[str, Thing]:
    """Players or events by their keys; or by their places, in the lists of the earliest versions."""
    return things if isinstance(things, dict) else {str(place): thing for place, thing in enumerate(things)}


def coronate_grids(value: dict[str, Any], file: str) -> list[Grid]:
    """A game list for each event, and an empty grid for one without games. Raises Refusal for a damaged backup."""
    try:
        backup = msgspec.convert(value, _Backup)
    except (msgspec.ValidationError, UnicodeError) as fault:
        raise Refusal(problem("damaged-file.program-file", file, program="Coronate", fault=cause_of(fault))) from None
    names = _names(_by_id(backup.players))
    titles: Counter[str] = Counter()
    grids = []
    for event in _by_id(backup.tournaments).values():
        check_limit("rounds", len(event.round_list), file)
        title = clean(event.name)
        titles[title] += 1
        grid = Grid(Source(file, title if titles[title] == 1 else f"{title} ({titles[title]})", "boards"))
        if any(event.round_list):
            _add_games(grid, event, names)
        grids.append(grid)
    return grids


def _names(players: dict[str, _Player]) -> dict[str, str]:
    """Each player's name by ID. Namesakes are kept apart; the IDs themselves are in no rating list."""
    names = {player.id or key: clean(f"{player.first_name} {player.last_name}") for key, player in players.items()}
    bearers = Counter(name.casefold() for name in names.values())
    return {key: name if name and bearers[name.casefold()] == 1 else _marked(name, key) for key, name in names.items()}


def _marked(name: str, key: str) -> str:
    return clean(f"{name or _DELETED} [{key[:6]}]")


def _add_games(grid: Grid, event: _Tournament, names: dict[str, str]) -> None:
    """Adds the header and the games. Coronate rates game by game, so a player's first has the starting rating."""
    for label, fact in (("Event:", event.name), ("Date:", (event.date or "")[:10])):
        if fact:
            grid.add(0, [label, clean(fact)])
    grid.add(0, _HEADER.copy())
    starts: dict[str, str] = {}
    for number, games in enumerate(event.round_list, 1):
        for board, game in enumerate(games, 1):
            cells = [str(number)]
            for key, rating in game.sides:
                if key in _BYE_IDS:
                    cells += ["" if game.score == "*" else "bye", ""]  # a bye with no result is no point yet
                elif key:
                    cells += [names.get(key) or _marked("", key), starts.setdefault(key, clean(rating))]
                else:
                    cells += ["?", ""]
            grid.add(number * ROWS_PER_PART + board, [*cells, clean(game.score)])
