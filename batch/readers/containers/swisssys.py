"""SwissSys's tournament file (.sjson) as a crosstable for each section."""

import re
from typing import Any

import msgspec

from batch.model.event import FACTS_BEFORE_ROUNDS, Source
from batch.model.problems import Refusal, problem
from batch.readers.containers.grid import Grid, clean
from batch.readers.containers.workbook import cause_of
from batch.readers.read_options import check_limit

# The result, the opponent's pair number and the colour. The board and the program's own figures follow.
_RESULT = re.compile(r"([^;]?);(-1|[0-9]{1,6});([-*WB]?)(?:;.*)?")
_GAMES = {"+": "W", "=": "D", "-": "L", "X": "X", "F": "F"}
_WITHOUT_OPPONENT = {"B": "B", "H": "H", "U": "U", "Z": "U", "X": "B", "F": "U", "+": "B", "=": "H", "-": "U"}
_NO_RESULT = ("", "~")
_STATED = {
    "Event": "Tournament title",
    "Start": "Starting date",
    "End": "Ending date",
    "Time control": "Tournament time controls",
}


def _spelt(name: str) -> str:
    """A field's key in the file."""
    return name.upper() if name.startswith("id") else name.replace("_", " ").capitalize()


class _Player(msgspec.Struct, rename=_spelt):
    pair_number: str
    name: str = ""
    id: str | None = None
    id2: str | None = None
    rating: str | None = None
    rating2: str | None = None
    player_title: str | None = None
    sex: str | None = None
    birth_date: str | None = None
    results: list[str | None] = []


class _Section(msgspec.Struct, rename=_spelt):
    section_name: str = ""
    section_time_control: str | None = None
    rating_to_use: str = "0"
    players: list[_Player] = []


class _Tournament(msgspec.Struct, rename=_spelt):
    overview: dict[str, Any]
    sections: list[_Section]


def is_swisssys(value: Any) -> bool:
    return isinstance(value, dict) and {"Overview", "Sections"} <= value.keys()


def swisssys_grids(value: dict[str, Any], file: str) -> list[Grid]:
    """A crosstable for each section. Raises Refusal if the file is not as SwissSys writes it."""
    try:
        tournament = msgspec.convert(value, _Tournament)
    except (msgspec.ValidationError, UnicodeError) as fault:
        raise Refusal(problem("damaged-file.program-file", file, program="SwissSys", fault=cause_of(fault))) from None
    stated = {label: tournament.overview.get(key) for label, key in _STATED.items()}
    grids = []
    for number, section in enumerate(tournament.sections, 1):
        grid = Grid(Source(file, clean(section.section_name) or str(number), "players"))
        for label, fact in (stated | {"Time control": section.section_time_control or stated["Time control"]}).items():
            if fact and isinstance(fact, str):
                grid.add(0, [f"{label}:", clean(fact)])
        _add_players(grid, section)
        grids.append(grid)
    return grids


def _add_players(grid: Grid, section: _Section) -> None:
    """Adds the header, and a row for each player."""
    # Byes that are asked for stand in rounds that are not paired yet.
    cards = [[_cell(clean(text or "")) for text in player.results] for player in section.players]
    rounds = max(
        (number for card in cards for number, cell in enumerate(card, 1) if re.search("[1-9]", cell)), default=0
    )
    check_limit("rounds", rounds, grid.source.file)
    # Where players have two IDs, the file does not say which of them, and which rating, is FIDE's.
    kind = "" if any(player.id2 for player in section.players) else "National "
    # A second column of ratings brings a warning, which is due if the section may have been paired by that one.
    shows_second = section.rating_to_use != "0"
    second = f"{kind}Rating (2)" if shows_second else ""
    header = ["No", "Name", f"{kind}ID", f"{kind}Rating", second, "Title", "Sex", "Born"]
    assert len(header) == FACTS_BEFORE_ROUNDS
    grid.add(0, [*header, *(f"R{number}" for number in range(1, rounds + 1))])
    for position, (player, card) in enumerate(zip(section.players, cards, strict=True), 1):
        ratings = player.rating, player.rating2 if shows_second else ""
        facts = player.pair_number, player.name, player.id, *ratings, player.player_title, player.sex, player.birth_date
        grid.add(position, [*(clean(fact or "") for fact in facts), *card[:rounds]])


def _cell(text: str) -> str:
    """A round as a crosstable's cell, such as 12w:W. What is not understood stays, to be reported."""
    parts = _RESULT.fullmatch(text)
    if parts is None:
        return "" if text in _NO_RESULT else text
    mark, opponent, colour = parts[1], int(parts[2]), parts[3].strip("-*").lower()
    if opponent <= 0:
        return "" if mark in _NO_RESULT else _WITHOUT_OPPONENT.get(mark, text)
    if mark in _NO_RESULT:
        return f"{opponent}{colour}:"
    return f"{opponent}{colour}:{_GAMES[mark]}" if mark in _GAMES else text
