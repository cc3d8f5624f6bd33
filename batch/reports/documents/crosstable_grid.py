"""An event's games arranged as a crosstable, once for any format that shows one."""

from typing import NamedTuple

import pandas as pd

from batch.model.columns import GAMES, PLAYERS
from batch.model.event import MARKS
from batch.reports.documents.cells import ReportTable, cell_texts
from batch.reports.documents.shown_columns import filled_columns
from batch.reports.exports.round_columns import has_rounds
from batch.reports.words import say, term

MOST_COLUMNS = 60
_BEFORE_THE_GAMES = ("rank", "no", "title", "name", "rating", "points", "change")
_MARKS = MARKS | {"unplayed draw": "½ unplayed"}
_BYE_MARKS = {"pairing bye": "bye 1", "full bye": "bye 1", "half bye": "bye ½", "not paired": "–", "unreadable": "?"}
# By what the columns stand for: the words of their headings, in full and in short.
_HEADINGS = {
    "opponent": ("crosstable.opponent", "crosstable.opponent"),
    "round": ("crosstable.round", "crosstable.short-round"),
    "game": ("crosstable.game", "crosstable.game"),
}


class GameCell(NamedTuple):
    position: int  # in the table of games
    text: str
    change_text: str
    change: float
    counts: bool
    is_played: bool


class Crosstable(NamedTuple):
    players: ReportTable  # its heading, and the columns to the left of the games
    short_heading: str
    continued_heading: str
    headings: list[str]  # of the games' columns
    short_headings: list[str]
    lines: list[list[list[GameCell]]]  # for each player and column the games there: two in a double round robin
    key_if_changes_under: str  # what the marks mean, for a format that puts each change under its result
    key_if_changes_beside: str


def crosstable(players: pd.DataFrame, games: pd.DataFrame, trusts_rounds: bool = False) -> Crosstable:
    """Its columns are the rounds if the file has them, the opponents for a grid, or else each player's games.

    The frames are those of a worded event. If it `trusts_rounds`, they need not agree between the sides of a game.
    """
    kind, column_of_game, numbers = _columns(games, players, trusts_rounds)
    place_of = {number: place for place, number in enumerate(numbers[:MOST_COLUMNS])}
    texts = _result_texts(games, with_opponent=kind != "opponent")
    change_texts = cell_texts(GAMES["change"], games)
    facts = (games[key].tolist() for key in ("change", "counts", "played"))
    cells = map(GameCell, range(len(games)), texts, change_texts, *facts)

    lines = [[list[GameCell]() for _ in place_of] for _ in players.index]
    line_of_game = players.index.get_indexer(games["player"]).tolist()
    for line, number, cell in zip(line_of_game, column_of_game.tolist(), cells, strict=True):
        if number in place_of:
            lines[line][place_of[number]].append(cell)

    heading, short_heading = _HEADINGS[kind]
    before_the_games = filled_columns(PLAYERS, _BEFORE_THE_GAMES, players)
    is_cut = len(numbers) > MOST_COLUMNS
    return Crosstable(
        players=ReportTable(say("report.crosstable"), before_the_games, players, repeats_players=True),
        short_heading=say("report.crosstable-short"),
        continued_heading=say("pdf.crosstable-continued"),
        headings=[say(heading, number=number) for number in place_of],
        short_headings=[say(short_heading, number=number) for number in place_of],
        lines=lines,
        key_if_changes_under=_key(games, texts, is_cut, say("crosstable.under")),
        key_if_changes_beside=_key(games, texts, is_cut, say("crosstable.beside")),
    )


def _columns(games: pd.DataFrame, players: pd.DataFrame, trusts_rounds: bool) -> tuple[str, pd.Series, list[int]]:
    """What the columns stand for, the number of each game's column, and all those numbers in order."""
    is_grid = games["round"].isna().all() and (games["colour"] == "").all() and games["opponent_no"].notna().all()
    if is_grid and len(players) <= MOST_COLUMNS:
        return "opponent", games["opponent_no"], players["no"].tolist()
    is_trusted = trusts_rounds and games["round"].notna().all()
    if is_trusted or has_rounds(games.assign(opponent=games["opponent_position"])):
        return "round", games["round"], sorted(map(int, games["round"].unique()))
    game_numbers = games.groupby("player").cumcount() + 1
    return "game", game_numbers, sorted(game_numbers.unique().tolist())


def _result_texts(games: pd.DataFrame, with_opponent: bool) -> list[str]:
    """Each game as a crosstable writes it: 12w1, 5b½, 9b+, or 12:1 if the colour is unknown.

    The colours' letters are the language's own, so in Spanish b is White.
    """
    letters = {"white": say("colour-letter.white"), "black": say("colour-letter.black"), "": ":"}
    byes = {result: term(mark) for result, mark in _BYE_MARKS.items()}
    marks = {result: term(mark) for result, mark in _MARKS.items()}
    texts = []
    columns = [games[key].tolist() for key in ("result", "opponent_no", "colour")]
    for result, opponent, colour in zip(*columns, strict=True):
        if result in byes:
            texts.append(byes[result])
        elif with_opponent:
            texts.append(f"{opponent:.0f}{letters[colour]}{marks[result]}")
        else:
            texts.append(marks[result])
    return texts


def _key(games: pd.DataFrame, texts: list[str], is_cut: bool, where_changes_are: str) -> str:
    """The sentences that explain the marks in this crosstable."""
    sentences = []
    if (games["colour"] != "").any():
        sentences.append(say("crosstable.colour"))
    if any(":" in text for text in texts):
        sentences.append(say("crosstable.no-colour"))
    sentences.append(say("crosstable.marks"))
    if games["change"].notna().any():
        sentences.append(where_changes_are)
    if is_cut:
        sentences.append(say("crosstable.cut", most=MOST_COLUMNS))
    return " ".join(sentences)
