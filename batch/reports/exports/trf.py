"""An event as FIDE's Tournament Report File, version 16. What is not known is left blank and listed."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from batch.model.event import PLAYED, Event, is_round_robin
from batch.model.messages import Message
from batch.model.names import fold
from batch.model.problems import Problem, Refusal
from batch.model.schemas import NOBODY
from batch.reports.exports.round_columns import has_rounds, in_columns, start_numbers, written_games

_MARKS = {
    "win": "1", "draw": "=", "loss": "0", "forfeit win": "+", "forfeit loss": "-", "unplayed draw": "D",
    "pairing bye": "U", "full bye": "F", "half bye": "H", "not paired": "Z", "unfinished": " ",
}  # fmt: skip
_UNRATED_MARKS = {"forfeit win": "W", "unplayed draw": "D", "forfeit loss": "L"}
_NOT_PAIRED = "0000 - Z"
_NAME_WIDTH, _MOST_PLAYERS = 33, 9999
# What fits each field. Anything else, such as a national title, is left out.
_FITS = {"title": "W?[GIFC]M", "federation": "[A-Z]{3}", "id": "[0-9]{1,11}"}


def trf_file(event: Event, problems: list[Problem]) -> bytes:
    """`event` is completed from the lists and free of assumptions. What it lacks is added to `problems`."""
    source = event.info.source
    if len(event.players) > _MOST_PLAYERS:
        raise Refusal(source.problem("cannot-convert.players", most_players=_MOST_PLAYERS))
    games = in_columns(event, written_games(event, problems), problems)
    numbers = start_numbers(event.players)
    games = _with_forfeit_colours(event, games, numbers, problems)
    points = games.groupby("player")["points"].sum().reindex(event.players.index, fill_value=0.0)
    players = event.players.assign(
        **{key: event.players[key].where(event.players[key].str.fullmatch(fits), "") for key, fits in _FITS.items()},
        number=numbers,
        points=points,
        rank=event.players["rank"].fillna(points.rank(method="min", ascending=False)),
    )
    rounds = int(games["place"].max()) if len(games) else 0
    cells = np.full((len(players), rounds), _NOT_PAIRED, dtype=object)
    for game in games[["player", "opponent", "place", "colour", "outcome", "unrated"]].itertuples():
        against = "0000 -" if game.opponent == NOBODY else f"{numbers[game.opponent]:4} {game.colour or '-'}"
        marks = _UNRATED_MARKS if game.unrated and game.opponent != NOBODY else _MARKS
        cells[game.player, game.place - 1] = f"{against} {marks[game.outcome]}"
    days = _round_days(games, rounds)
    lines = [
        *_header(event, players, games, days),
        *(_player_line(player, cells[player.Index]) for player in players.sort_values("number").itertuples()),
        *(_team_lines(players) if event.info.teams else ()),
    ]
    problems += [source.problem("trf-lacks", what=message) for message in _lacks(event, players, games, days)]
    problems += [source.problem("conversion-differs", what=message) for message in _losses(event.players, players)]
    return "".join(f"{line}\r\n" for line in lines).encode(errors="replace")


def _with_forfeit_colours(
    event: Event, games: pd.DataFrame, numbers: np.ndarray, problems: list[Problem]
) -> pd.DataFrame:
    """FIDE's checker refuses a pairing without colours. Where nobody played, any will do."""
    bare = games["outcome"].str.startswith("forfeit") & ~games["unrated"] & (games["colour"] == "")
    if not bare.any():
        return games
    side = games[["player", "opponent", "place"]]
    colours = dict(zip(side.itertuples(index=False, name=None), games["colour"], strict=True))
    games = games.copy()
    for at, player, opponent, place in side[bare].itertuples():
        other = colours.get((opponent, player, place))
        is_white = other == "b" if other else numbers[player] < numbers[opponent]
        games.loc[at, "colour"] = "w" if is_white else "b"
    problems.append(event.info.source.problem("conversion-differs.forfeit-colours", forfeits=(bare.sum() + 1) // 2))
    return games


def _round_days(games: pd.DataFrame, rounds: int) -> list[int]:
    """Empty unless every round was played on one known day."""
    days = games[games["opponent"] != NOBODY].groupby("place")["day"].agg(["min", "max"])
    known = has_rounds(games) and len(days) == rounds and ((days["min"] == days["max"]) & (days["min"] > 0)).all()
    return days["min"].tolist() if known else []


def _header(event: Event, players: pd.DataFrame, games: pd.DataFrame, days: list[int]) -> Iterator[str]:
    info, size = event.info, len(players)
    system = ": Round Robin" if is_round_robin(games, size) else ""
    records = {
        "012": info.name,
        "022": info.place,
        "032": info.federation,
        "042": f"{info.start:%Y/%m/%d}" if info.start else "",
        "052": f"{info.end:%Y/%m/%d}" if info.end else "",
        "062": size,
        "072": players["rating"].notna().sum(),
        "082": players["club"].replace("", np.nan).nunique() if info.teams else 0,
        "092": ("Team" if info.teams else "Individual") + system + f" ({info.speed.title()})" * bool(info.speed),
        "102": info.arbiter,
        "122": info.time_control,
    }
    yield from (f"{code} {' '.join(str(value).split())}" for code, value in records.items() if value != "")
    if days:
        yield "132".ljust(89) + "".join(f"  {date.fromordinal(day):%y/%m/%d}" for day in days)


def _player_line(player: Any, cells: np.ndarray) -> str:
    sex = {"m": "m", "f": "w"}.get(player.sex, " ")
    rating = f"{player.rating:.0f}" if pd.notna(player.rating) else ""
    born = f"{player.born:.0f}/00/00" if pd.notna(player.born) else ""
    return (
        f"001 {player.number:4} {sex}{player.title:>3} {player.name[:_NAME_WIDTH]:{_NAME_WIDTH}} {rating:>4} "
        f"{player.federation:3} {player.id:>11} {born:10} {f'{player.points:4.1f}'[:4].rstrip('.'):>4} "
        f"{min(player.rank, _MOST_PLAYERS):4.0f}" + "".join(f"  {cell}" for cell in cells)
    )


def _team_lines(players: pd.DataFrame) -> Iterator[str]:
    for team, numbers in players[players["club"] != ""].groupby("club")["number"]:
        yield f"013 {team[:32]:32}" + " ".join(f"{number:4}" for number in sorted(numbers))


def _some(what: Message, players: pd.DataFrame, chosen: pd.Series) -> Message:
    return Message("trf.players", what=what, players=chosen.sum(), names=list(players["name"][chosen]))


def _lacks(event: Event, players: pd.DataFrame, games: pd.DataFrame, days: list[int]) -> Iterator[Message]:
    info = event.info
    facts = {
        Message("trf.city"): info.place,
        Message("trf.host-federation"): info.federation,
        Message("trf.first-day"): info.start,
        Message("trf.last-day"): info.end,
        Message("trf.rounds-dates"): days,
        Message("trf.chief-arbiter"): info.arbiter,
        Message("trf.time-control"): info.time_control,
    }
    if missing := [what for what, value in facts.items() if not value]:
        yield Message("trf.missing", missing=missing)
    unrated = players["rating"].isna()
    for what, lacking in (
        (Message("trf.no-id"), players["id"] == ""),
        (Message("trf.no-federation"), players["federation"] == ""),
        (Message("trf.no-birth-year"), unrated & players["born"].isna()),
        (Message("trf.no-sex"), unrated & (players["sex"] == "")),
        (Message("trf.not-latin"), players["name"].map(lambda name: bool(re.search(r"[^\W -~]", fold(name))))),
    ):
        if lacking.any():
            yield _some(what, players, lacking)
    if colourless := (games["outcome"].isin(PLAYED) & (games["colour"] == "")).sum():
        yield Message("trf.no-colours", games=(colourless + 1) // 2)


def _losses(given: pd.DataFrame, written: pd.DataFrame) -> Iterator[Message]:
    for what, lost in (
        (Message("trf.name-cut", name_width=_NAME_WIDTH), given["name"].str.len() > _NAME_WIDTH),
        (Message("trf.other-title"), given["title"] != written["title"]),
        (Message("trf.birth-date"), given["born"].notna()),
        (Message("trf.standard-rating"), given["borrowed"]),
        (Message("trf.no-k"), given["k"].notna()),
    ):
        if lost.any():
            yield _some(what, given, lost)
