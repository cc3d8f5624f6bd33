"""A game list as a ledger. It may hold millions of games, so every step works on codes and not on text."""

import math
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from batch.model.event import OUTCOME
from batch.model.ledger import IS_PLAYED, SEAT_COLUMNS, Ledger, ledger_games
from batch.model.names import fold
from batch.readers import values
from batch.readers.languages.headings import SIDES
from batch.readers.layouts.game_doubts import report_doubts
from batch.readers.layouts.game_list import game_days, game_rows, read_game_dates, results, round_number
from batch.readers.tables.game_columns import side_table
from batch.readers.tables.players import full_names, id_column, player_columns
from batch.readers.tables.preamble import read_preamble, with_guesses
from batch.readers.tables.table import Table, codes_of
from batch.readers.values.notation import ABSENT_NAMES, BYE_NAMES, Cell

_SCORED = {1.0: "win", 0.5: "draw", 0.0: "loss"}
_NOBODY = {*BYE_NAMES, *ABSENT_NAMES}
_MOST_REPORTED = 1000
_EDITIONS_APART_DAYS = 180
_BLANK = -1  # as a rating, unlike 0, which says unrated


def read_ledger(table: Table, national: bool) -> Ledger:
    """`national` says which ratings to take where the file has both kinds."""
    info, problems = read_preamble(table.preamble, table.source, table.titles)
    table = game_rows(table)
    table.problems.extend(problems)
    outcomes = _outcomes(table)
    played = IS_PLAYED[outcomes[0]]
    report_doubts(table, played)
    dates = read_game_dates(table)
    sides = [side_table(table, side) for side in SIDES]
    seats, (white, black) = _seats(sides)
    result = table.find("result")
    assert result is not None
    event, names = _events(table, info.name)
    games = ledger_games(
        {
            "event": event,
            "day": game_days(table, dates),
            "round": table.parse(table.find("round"), round_number, 0.0),
            **{"a": white, "outcome_a": outcomes[0], "rating_a": _ratings(sides[0], national)},
            **{"b": black, "outcome_b": outcomes[1], "rating_b": _ratings(sides[1], national)},
            **{"row_a": table.rows, "row_b": table.rows, "column_a": result.number, "column_b": result.number},
        }
    )
    nameless = ((seats["name"] == "") & (seats["id"] == "")).to_numpy()
    absent = nameless | seats["name"].isin(_bye_spellings(seats["name"])).to_numpy()
    lacks_player = played & (nameless[white] | nameless[black])
    single = (
        table.parse(result, lambda text: not any(mark in text[1:] for mark in "-:"), False).astype(bool)
        if lacks_player.any()
        else False
    )
    _report(
        table, lacks_player & ~np.asarray(single), "unreadable-name", "The game has a result, but a player is missing."
    )
    if (no_game := absent[white] | absent[black]).any():
        games = games[~no_game].reset_index(drop=True)

    by_game_date = table.find("event") is None
    _fill_blank_ratings(games, by_game_date)
    spans = _spans(games, len(names))
    if not by_game_date and (spans["max"] - spans["min"] >= _EDITIONS_APART_DAYS).any():
        names = _split_at_long_breaks(games, names)
        spans = _spans(games, len(names))
    events = pd.DataFrame({"name": names, "start": spans["min"], "end": spans["max"], "by_game_date": by_game_date})
    return Ledger(
        with_guesses(replace(info, date_doubt=dates.doubt or info.date_doubt)),
        events,
        seats,
        games,
        tuple(table.problems),
    )


def _spans(games: pd.DataFrame, events: int) -> pd.DataFrame:
    dated = games if games["day"].all() else games[games["day"] > 0]
    return dated.groupby("event")["day"].agg(["min", "max"]).reindex(range(events)).fillna(0).astype(int)


def _split_at_long_breaks(games: pd.DataFrame, names: list[str]) -> list[str]:
    """A yearly event keeps its name. Each later edition becomes an event, named with its month."""
    days = games[["event", "day"]].drop_duplicates().sort_values(["event", "day"])
    days = days[days.groupby("event")["day"].transform("min") > 0]
    later = days[days.groupby("event")["day"].diff() >= _EDITIONS_APART_DAYS]
    if later.empty:
        return names
    later = later.assign(edition=range(len(names), len(names) + len(later)))
    days["edition"] = later["edition"].reindex(days.index).groupby(days["event"]).ffill()
    edition = games[["event", "day"]].merge(days, how="left")["edition"]
    games["event"] = edition.fillna(games["event"]).astype(np.int32)
    return [*names, *(f"{names[row.event]} ({date.fromordinal(row.day):%Y-%m})" for row in later.itertuples())]


def _fill_blank_ratings(games: pd.DataFrame, by_game_date: bool) -> None:
    """A rating typed on one of a player's rows holds for their other games of that event, or of that day."""
    rating = np.concatenate([games["rating_a"], games["rating_b"]])
    if not (blank := rating == _BLANK).any():
        return
    if (rating > 0).any():
        occasion = np.tile(games["day" if by_game_date else "event"].to_numpy(np.int64), 2)
        key = occasion << 32 | np.concatenate([games["a"], games["b"]])
        typed = pd.Series(rating, key)[rating > 0]
        rating[blank] = typed[~typed.index.duplicated()].reindex(key[blank], fill_value=0)
    games["rating_a"], games["rating_b"] = np.split(np.maximum(rating, 0), 2)


def _bye_spellings(names: pd.Series) -> list[str]:
    return [name for name in set(names.tolist()) if name.lower().strip("()- ") in _NOBODY]


def _report(table: Table, rows: np.ndarray, code: str, message: str) -> None:
    for position in np.flatnonzero(rows)[:_MOST_REPORTED]:
        table.report(code, message, position, table.find("result"))


def _outcomes(table: Table) -> tuple[np.ndarray, np.ndarray]:
    codes, distinct = results(table)

    def code(cell: Cell) -> int:
        return OUTCOME.categories.get_loc(
            _SCORED.get(cell.points, "unreadable") if cell.outcome == "played" else cell.outcome
        )

    impossible = np.array([white.outcome == "played" and white.points + black.points != 1 for white, black in distinct])
    if impossible.any():
        _report(table, impossible[codes], "sides-disagree", "The two scores do not add up to 1.")
    white, black = (np.array([code(pair[side]) for pair in distinct], dtype=np.int8)[codes] for side in (0, 1))
    return white, black


def _ratings(side: Table, national: bool) -> np.ndarray:
    column = side.find(
        *("national_rating", "rating", "fide_rating") if national else ("fide_rating", "rating", "national_rating")
    )
    if column is None:
        return np.zeros(len(side), dtype=np.int16)
    ratings = np.nan_to_num(side.parse(column, values.rating, math.nan, "unreadable-rating", "The rating") + 0.5)
    codes, texts = codes_of(column.cells)
    return np.where((texts == "")[codes], _BLANK, ratings).astype(np.int16)


def _seats(sides: list[Table]) -> tuple[pd.DataFrame, tuple[np.ndarray, np.ndarray]]:
    """A seat for each spelling of a name and an ID, and the seats of each game. Only its first row is parsed."""
    size = len(sides[0])
    key = np.zeros(2 * size, dtype=np.int64)
    for columns in ([find(side) for side in sides] for find in (full_names, id_column)):
        if any(columns):
            (first, first_texts), (second, second_texts) = (
                codes_of(column.cells) if column else (np.zeros(size, dtype=np.int32), np.array([""], dtype=object))
                for column in columns
            )
            shared, texts = pd.factorize(np.concatenate([first_texts, second_texts]))
            key = key * len(texts) + np.concatenate([shared[first], shared[len(first_texts) + second]])
    if key.max() >= 2 * size:
        key = pd.factorize(key)[0]
    first_row = np.full(key.max() + 1, -1)
    first_row[key[::-1]] = np.arange(2 * size)[::-1]
    rows = np.sort(first_row[first_row >= 0])
    seat_of = np.zeros(len(first_row), dtype=np.int32)
    seat_of[key[rows]] = np.arange(len(rows))
    parts = []
    for side, own in zip(sides, (rows[rows < size], rows[rows >= size] - size), strict=True):
        facts = replace(side, columns=[column for column in side.columns if "rating" not in column.field]).only(own)
        parsed = player_columns(facts) | {"no": 0}
        parts.append(pd.DataFrame({key: parsed[key] for key in SEAT_COLUMNS}).replace({"name": {"?": ""}}))
    seats = seat_of[key]
    return pd.concat(parts, ignore_index=True), (seats[:size], seats[size:])


def _events(table: Table, title: str) -> tuple[np.ndarray, list[str]]:
    column = table.find("event")
    if column is None:
        return np.zeros(len(table), dtype=np.int32), [title]
    codes, texts = codes_of(column.cells)
    groups, _ = pd.factorize(np.array([fold(text) for text in texts], dtype=object))
    names = pd.Series(texts).groupby(groups).first().replace("", title).tolist()
    event = groups[codes]
    if (blank := (texts == "")[codes]).any():  # a name typed only on an event's first row holds below it
        event = pd.Series(event).mask(blank).ffill().fillna(pd.Series(event)).to_numpy(dtype=np.int32)
    return event, names
