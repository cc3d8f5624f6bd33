"""Players' histories, month by month and game by game, from a replay that kept their games."""

from collections.abc import Iterable
from datetime import date
from functools import cache

import numpy as np
import pandas as pd

from batch.archive.events import relative
from batch.archive.lists import list_rows
from batch.archive.months import month_name
from batch.archive.opened import Opened
from batch.archive.record import Month
from batch.archive.replay import Replay
from batch.model.book import first_known
from batch.model.columns import HISTORY_GAMES
from batch.model.lists import Histories
from batch.model.messages import Message, Text, rating_or_unrated, sentences


def histories(
    archive: Opened, replays: Iterable[Replay], keep: np.ndarray, last: dict[str, int], with_sources: bool = True
) -> Histories:
    """Up to each list's month in `last`."""
    months, games = [], []
    decimals = 2
    for replay in replays:
        for month, record in replay.months.items():
            if month > last.get(replay.speed, month - 1):
                break
            decimals = record.edition.expected_places
            sides = _games(archive, record, with_sources).assign(speed=replay.speed, month=month_name(month))
            concerned = record.standing["rating"].notna().to_numpy() | ~np.isnan(record.previous)
            concerned[[*sides["person"], *record.notes]] = True
            people = np.flatnonzero(concerned & keep)
            rows = list_rows(replay, month, people)
            never_rated = rows["rating"].isna() & rows["previous"].isna()
            rows = rows.assign(status=rows["status"].astype(str).mask(never_rated, "unrated")).astype(
                {"k_reason": object}
            )
            months.append(
                rows.assign(person=people, rules=record.edition.title, working=_working(replay, record, rows, sides))
            )
            games.append(sides)
    faulty = [Message("unsettled.faulty", count=len(archive.left_out))] * bool(archive.left_out)
    tables = (pd.concat(months, ignore_index=True), pd.concat(games, ignore_index=True))
    return Histories(archive.people.table[keep], *tables, decimals, (*archive.unsettled, *faulty))


def _games(archive: Opened, record: Month, with_sources: bool) -> pd.DataFrame:
    if not record.sides:
        return pd.DataFrame(columns=["person", "other", "counts", "corrected", *HISTORY_GAMES]).astype(
            {"person": int, "counts": bool}
        )
    infos, people = archive.book.infos, archive.people.table
    sides = pd.concat([part.astype({"reason": object}) for part in record.sides])
    games = archive.book.games.take(sides.index)
    day = games["day"].where(games["day"] > 0, games["start"])
    in_archive = cache(lambda file: relative(file, archive.settings))

    def cell(event: int, row: int, column: int) -> Message:
        source, row = infos[event].source.part_with(row)
        return Message("rating.list", file=in_archive(source.file), place=source.at(row, column))

    places = games[["event", "row", "column"]].itertuples(index=False)
    sides = sides.assign(
        **{key: sides[key] / 100 for key in ("score", "expected", "change")},
        event=archive.book.spread(archive.events["name"], games),
        date=day.map({ordinal: str(date.fromordinal(ordinal)) for ordinal in day.unique()}),
        round=games["round"].where(games["round"] > 0),
        opponent=people["name"].mask(people["name"] == "", people["id"]).to_numpy()[sides["other"]],
        result=sides["outcome"].astype(str),
        counts=sides["counted"],
        source=[cell(*place) for place in places] if with_sources else "",
        corrected=archive.book.players["corrected"].to_numpy()[games["player"]] if with_sources else "",
    )
    return sides.sort_index().sort_values(["person", "date", "event", "round"], kind="stable")


def _working(replay: Replay, record: Month, rows: pd.DataFrame, sides: pd.DataFrame) -> list[Text]:
    people, before = rows.index.to_numpy(), replay.months.get(record.month - replay.calendar.period)
    months = rows[["games"]].assign(
        rating=first_known(record.previous[people], record.joined_at[people]).astype(float),
        change=record.change[people],
        k=before.standing.get("k_listed", np.nan) if before else np.nan,
        k_used=sides.groupby("person")["k"].min(),
    )
    texts = []
    for person, sums in zip(people.tolist(), replay.system.month_working(months, record.edition), strict=True):
        notes = list(record.notes.get(person, []))
        notes.insert(int(not np.isnan(record.joined_at[person])), sums)
        if record.ours is not None:
            notes.append(Message("month.official", ours=rating_or_unrated(record.ours.iat[person])))
        texts.append(sentences(notes) or ("" if before else Message("month.opening")))
    return texts
