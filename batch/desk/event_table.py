"""An event's crosstable or its games, as cells that each know what a correction of them must name."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from batch.facts.rulings import LEFT_OUT
from batch.jobs.event_details import EventDetails, Ruling
from batch.model.columns import GAMES, PLAYERS, Column
from batch.model.event import FAULTY, MARKS, PLAIN_GAME
from batch.model.messages import Text
from batch.model.names import name_key
from batch.model.problems import ERROR, NOTE
from batch.model.schemas import NOBODY
from batch.reports.documents.cells import cell_texts
from batch.reports.documents.crosstable_grid import MOST_COLUMNS, crosstable
from batch.reports.documents.shown_columns import filled_columns
from batch.reports.documents.worded import table_games
from batch.reports.words import capital, say, term, words

_FIGURES = ("points", "expected", "k", "change")
_OTHER_MARKS = {"unplayed draw": "½", "unreadable": "?"}


class Mark(NamedTuple):
    """What is special about a cell."""

    kind: str = ""  # "faulty", "corrected" or "left-out"
    note: str = ""
    ruling: int | None = None  # the position of the correction that a new one must replace


class ResultCell(NamedTuple):
    text: str
    change: str
    counts: bool
    player: int
    opponent: int
    round: int
    day: int
    mark: Mark
    meetings: int  # the games that its players and its round name, which a correction cannot tell apart

    @property
    def is_game(self) -> bool:
        return self.opponent != NOBODY or self.mark.kind == "faulty"


class PlayerLine(NamedTuple):
    seat: int
    no: int
    name: str
    who: str  # how a correction names the player: by number, if there is a namesake
    in_archive: int
    rating: str
    figures: tuple[str, ...]
    name_mark: Mark
    rating_mark: Mark
    results: list[list[ResultCell]]


class EventTable(NamedTuple):
    """Has `headings` for a crosstable, or else `games`."""

    lines: list[PlayerLine]
    figures: list[Column]
    headings: list[str]
    key: str
    games: list[tuple[ResultCell, str]]  # each with the change of the second player


def event_table(details: EventDetails) -> EventTable:
    """Returns the crosstable; or, if the games have no rounds or too many, the games as a list."""
    players = details.players
    games = table_games(details.games, players)
    cells, figures = _result_cells(details, games), filled_columns(PLAYERS, _FIGURES, players, frozenset(_FIGURES))
    is_grid = not details.info.is_game_list or games["round"].notna().all()
    if is_grid and len(games) and games["round"].nunique() <= MOST_COLUMNS:
        grid = crosstable(players, games, trusts_rounds=True)
        if sum(len(column) for line in grid.lines for column in line) == len(games):
            results = [
                [[_as_written(cells[game.position], game.text) for game in column] for column in line]
                for line in grid.lines
            ]
            lines = _lines(details, figures, results)
            return EventTable(lines, figures, grid.short_headings, grid.key_if_changes_under, [])
    return EventTable(_lines(details, figures, [[]] * len(players)), figures, [], "", _pairs(games, cells))


def _as_written(cell: ResultCell, text: str) -> ResultCell:
    """Returns the cell with a crosstable's text. A faulty one keeps the file's."""
    return cell if cell.mark.kind == "faulty" and cell.text else cell._replace(text=text)


def _result_cells(details: EventDetails, games: pd.DataFrame) -> list[ResultCell]:
    """Returns a cell for each of the games, with the file's own text."""
    marks = _game_marks(details, games)
    rounds = games["round"].fillna(0).astype(int)
    meetings = games.groupby(["player", "opponent_position", rounds])["player"].transform("size")
    return list(
        map(
            ResultCell,
            games["text"].astype(str).tolist(),
            cell_texts(GAMES["change"], games),
            (games["counts"] | (not details.is_rated)).tolist(),
            games["player"].tolist(),
            games["opponent_position"].tolist(),
            rounds.tolist(),
            games["day"].tolist(),
            [marks.get(label, Mark()) for label in games.index],
            meetings.tolist(),
        )
    )


def _game_marks(details: EventDetails, games: pd.DataFrame) -> dict[int, Mark]:
    """Returns the marks by the games' labels. A fault outranks a ruling, and that the reason why a game is unrated."""
    unrated = games["reason"][~games["counts"] & (games["opponent_position"] != NOBODY)].dropna()
    marks = {label: Mark("", _sentence(why)) for label, why in unrated.items() if why and why != PLAIN_GAME}
    for position, ruling in enumerate(details.rulings):
        for label in ruling.sides:
            before = marks.get(label, Mark())
            if ruling.sheet == LEFT_OUT:
                note = say("event-page.left-out", reason=ruling.cells.get("reason") or say("game.no-reason"))
                marks[label] = Mark("left-out", f"{before.note} {note}" if before.kind else note, before.ruling)
            else:
                marks[label] = Mark("corrected", _notes_of(ruling), position)

    faults = {
        (problem.row, problem.column): words(problem.message)
        for problem in reversed(details.problems)
        if problem.severity != NOTE and problem.file in details.info.files
    }
    for game in games[games["left_out"].isin([FAULTY])].itertuples():
        note = faults.get((game.row, game.column)) or say("event-page.other-side-faulty")
        marks[game.Index] = Mark("faulty", note, marks.get(game.Index, Mark()).ruling)
    return marks


def _sentence(text: Text) -> str:
    return f"{capital(words(text))}."


def _notes_of(ruling: Ruling) -> str:
    return " ".join(map(words, ruling.notes))


def _player_marks(details: EventDetails, key: str) -> dict[int, Mark]:
    """Returns the marks of the players' "name" or "rating", by seat."""
    marks, players = dict[int, Mark](), details.players
    for position, ruling in enumerate(details.rulings):
        if key in ruling.cells:
            marks |= dict.fromkeys(ruling.seats, Mark("corrected", _notes_of(ruling), position))
    for problem in details.problems:
        if problem.severity == ERROR and problem.file in details.info.files and key in problem.code:
            is_meant = players["row"] == problem.row
            if is_meant.sum() > 1:  # a game list has two players on a row
                is_meant &= players["name"] == problem.message.params.get("name")
            marks |= dict.fromkeys(players.index[is_meant], Mark("faulty", words(problem.message)))
    return marks


def _lines(
    details: EventDetails, figures: Sequence[Column], results: Sequence[list[list[ResultCell]]]
) -> list[PlayerLine]:
    players = details.players
    names, ratings = _player_marks(details, "name"), _player_marks(details, "rating")
    needs_number = players["name"].map(name_key).duplicated(keep=False) | (players["name"] == "")
    texts = [cell_texts(column, players) for column in figures]
    return list(
        map(
            PlayerLine,
            players.index.tolist(),
            players["no"].tolist(),
            players["name"].tolist(),
            players["name"].mask(needs_number, players["no"].astype(str)).tolist(),
            players["in_archive"].tolist(),
            cell_texts(PLAYERS["rating"], players.assign(rating=players["rating"].where(players["rating"] > 0))),
            [tuple(column[line] for column in texts) for line in range(len(players))],
            [names.get(seat, Mark()) for seat in players.index],
            [ratings.get(seat, Mark()) for seat in players.index],
            results,
        )
    )


def _pairs(games: pd.DataFrame, cells: list[ResultCell]) -> list[tuple[ResultCell, str]]:
    """Returns each game once, in the order of the file, with White or else the first named on the left."""
    sides = games.assign(position=range(len(games)), is_black=games["colour"] == "black")
    sides = sides.rename_axis("label").sort_values(["day", "row", "is_black", "label"])
    both = sides[["player", "opponent_position"]]
    by_game: dict[object, list[int]] = {}
    meeting = sides.groupby(["player", "opponent_position"]).cumcount()
    for position, *key in zip(sides["position"], both.min(axis=1), both.max(axis=1), meeting, strict=True):
        by_game.setdefault(tuple(key), []).append(position)
    marks = [MARKS.get(result) or _OTHER_MARKS.get(result) or term(result) for result in games["result"]]
    pairs = []
    for positions in by_game.values():
        cell = _as_written(cells[positions[0]], ":".join(marks[position] for position in positions))
        counts = any(cells[position].counts for position in positions)
        pairs.append((cell._replace(counts=counts), cells[positions[1]].change if len(positions) > 1 else ""))
    return pairs
