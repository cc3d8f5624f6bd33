"""Results with their messages put into words, once for all formats. What is private is left out here."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import pandas as pd

from batch.model.columns import CalculatedColumn
from batch.model.event import PLAIN_GAME, EventInfo, Source
from batch.model.list_results import Histories, RatingList
from batch.model.messages import Message, Text, rating_or_unrated, sentences
from batch.model.results import RatedEvent, Requirement
from batch.reports.documents.distinct_values import map_distinct
from batch.reports.documents.printed_rows import with_rounding_remarks
from batch.reports.documents.public import for_public, public_event, public_list
from batch.reports.documents.published_tables import in_words
from batch.reports.words import say, words

TABLES_OF_EVENT = ("players", "games", "norms")
_COLOURS = {"w": "white", "b": "black", "": ""}
_BRIEF_LIMITS = {"norm.least": "norm.least-brief", "norm.most": "norm.most-brief"}


def worded(rated: RatedEvent, public: bool = False, tables: Collection[str] = TABLES_OF_EVENT) -> RatedEvent:
    """The event with its messages in words, and with the published columns of those tables.

    For the public, a private column stays but is empty.
    """
    if public:
        rated = public_event(rated)
    info, games, norms = rated.info, rated.games, rated.norms
    players = _players(rated, public)
    if "games" in tables:
        players = _with_explanations(players, info, public)
        games = _games(games, players, info.source, public).assign(event=info.name)
    if norms is not None and "norms" in tables:
        norms = worded_norms(norms).assign(event=info.name)
    method = {say(step): words(text) for step, text in rated.method.items()}
    return replace(rated, players=players, games=games, norms=norms, method=method)


def _players(rated: RatedEvent, public: bool) -> pd.DataFrame:
    """The players with all their published columns."""
    players = rated.players
    calculated = {
        key: column.calculate(players, rated.games)
        for key, column in rated.columns("players").items()
        if isinstance(column, CalculatedColumn)
    }
    return players.assign(
        event=rated.info.name,
        k_reason=in_words(players["k_reason"], public),
        k_reason_without_source=in_words(players["k_reason"], public=True),
        notes=in_words(players["notes"], public),
        separate_notes=[_separate(notes, public) for notes in players["notes"]],
        **calculated,
    )


def _separate(notes: Text, public: bool) -> list[str]:
    """Each of a player's notes in words."""
    if not isinstance(notes, Message):
        return []
    return [words(for_public(note) if public else note) for note in notes.params["parts"]]


def _with_explanations(players: pd.DataFrame, info: EventInfo, public: bool) -> pd.DataFrame:
    """The players with their calculation in words, and with where each rating comes from."""
    in_file = (players["rating_source"] == "") & players["rating"].notna()
    if public:
        rating_source = ""
    else:
        rating_column = info.cell_columns.get(info.rating_key, 0)
        cells = [words(info.source.at(row, rating_column)) for row in players["rating_row"]]
        rating_source = in_words(players["rating_source"]).mask(in_file, cells)
    return players.assign(
        first_rating_note=in_words(players["first_rating_note"], public),
        working=in_words(players["working"], public),
        assumed=in_words(players["assumed"], public),
        rating_in_file=in_file & ~players["settled"],
        rating_source=rating_source,
    )


def table_games(games: pd.DataFrame, players: pd.DataFrame) -> pd.DataFrame:
    """The games with the columns that a crosstable is made from, in the order of `players`.

    A blank cell, which says only that the player was not there, has no row.
    """
    games = games[(games["outcome"] != "not paired") | (games["text"] != "")]
    games = games.iloc[players.index.get_indexer(games["player"]).argsort(kind="stable")]
    return games.assign(
        name=games["player"].map(players["name"]),
        no=games["player"].map(players["no"]),
        round=games["round"].where(games["round"] > 0),
        colour=map_distinct(games["colour"], _COLOURS.get),
        opponent_no=games["opponent_no"].where(games["opponent_no"] > 0),
        opponent_position=games["opponent"],
        opponent=games["opponent"].map(players["name"]).fillna(""),
        result=games["outcome"].astype(str),
        counts=games["counted"],
        counted=map_distinct(games["counted"], {True: "yes", False: "no"}.get),
    )


def _games(games: pd.DataFrame, players: pd.DataFrame, source: Source, public: bool) -> pd.DataFrame:
    """The games with their published columns, in the order of `players`."""
    if "turn" in games:
        games = games.sort_values("turn")
    games = _with_reasons(table_games(games, players), public)
    games = games.assign(person_no=games["person"].map(players["no"]))
    if public:
        return games.assign(rating_source="", source="", source_text="")
    cells = zip(games["row"].tolist(), games["column"].tolist(), strict=True)
    return games.assign(
        rating_source=_rating_sources(games, players, source),
        source=[words(source.at(row, column)) for row, column in cells],
        source_text=games["text"].astype(str),
    )


def _rating_sources(games: pd.DataFrame, players: pd.DataFrame, source: Source) -> pd.Series:
    """Where the player's rating in each game comes from: the game's own row, if that gives another rating."""
    sources = games["player"].map(players["rating_source"])
    if "rating_then" in games:
        differs = games["rating_then"].fillna(0) != games["player"].map(players["rating"]).fillna(0)
        sources = sources.mask(differs, games["row"][differs].map(lambda row: words(source.at(row))))
    return sources


def _with_reasons(games: pd.DataFrame, public: bool) -> pd.DataFrame:
    """The games with `reason` in words.

    Adds `remark`, which is what is said of a cap or of the opponent's rating, and `is_plain`, for a game of which
    there is nothing to say.
    """
    reasons = games["reason"]
    return games.assign(
        reason=in_words(reasons, public),
        remark=map_distinct(reasons, lambda why: words(why.params["remark"]) if why.code == "game.remark" else ""),
        is_plain=reasons == PLAIN_GAME,
    )


def worded_norms(norms: pd.DataFrame) -> pd.DataFrame:
    """The norms with their reasons and requirements in words."""
    checks = norms["checks"].map(lambda of_norm: tuple(map(_worded_check, of_norm)))
    return norms.assign(
        reason=in_words(norms["reason"]),
        dropped=in_words(norms["dropped"]),
        lifted=in_words(norms["lifted"]),
        checks=checks,
        requirements=[_in_one_line(of_norm) for of_norm in checks],
    )


def _worded_check(check: Requirement) -> Requirement:
    needed = brief = words(check.needed)
    if check.needed.code in _BRIEF_LIMITS:
        brief = say(_BRIEF_LIMITS[check.needed.code], **check.needed.params)
    return check._replace(what=words(check.what), needed=needed, reached=words(check.reached), brief=brief)


def _in_one_line(checks: Collection[Requirement]) -> str:
    return "; ".join(say("norm.requirement", **check._asdict()) for check in checks)


def worded_list(rating_list: RatingList, public: bool) -> RatingList:
    """The list with its messages in words. Its players gain `age`, which the top lists go by and nothing shows."""
    players, waiting, events = rating_list.players, rating_list.waiting, rating_list.events
    players = players.assign(
        k_reason=in_words(players["k_reason"], public), age=rating_list.month.year - players["born"]
    )
    if "notes" in waiting:
        waiting = waiting.assign(notes=in_words(waiting["notes"], public))
    if len(events):
        events = events.assign(event=in_words(events["event"], public))
    rating_list = replace(rating_list, players=players, waiting=waiting, events=events)
    return public_list(rating_list) if public else rating_list


def corrected(row: Any, code: str = "site.corrected") -> Text:
    """The message that a published rating has moved, and why. `row` is one of the table `corrections`."""
    return Message(code, published=rating_or_unrated(row.published), now=rating_or_unrated(row.rating), cause=row.cause)


def with_corrections(months: pd.DataFrame, corrections: pd.DataFrame) -> pd.Series:
    """The months' `working`, with a sentence added for each figure that has moved since it was published."""
    as_text = {"speed": str, "month": str}
    keys = months[["person", "speed", "month"]].assign(position=range(len(months)))
    keys = keys[keys["person"].isin(corrections["person"])].astype(as_text)
    working = months["working"].to_numpy(copy=True)
    for row in keys.merge(corrections.astype(as_text), on=["person", "speed", "month"]).itertuples():
        remark = corrected(row, "site.corrected" if row.is_open else "site.reissued")
        working[row.position] = sentences([working[row.position], remark])
    return pd.Series(working, months.index)


def worded_history(history: Histories) -> Histories:
    """The history with its messages in words, for the officer."""
    working = in_words(with_corrections(history.months, history.corrections))
    working = with_rounding_remarks(working, history)
    months = history.months.assign(k_reason=in_words(history.months["k_reason"]), working=working)
    games = _with_reasons(history.games, public=False).assign(source=in_words(history.games["source"]))
    return replace(history, months=months, games=games)
