"""Players' histories, month by month and game by game, from a replay that kept their games."""

from collections.abc import Iterable
from datetime import date

import numpy as np
import pandas as pd

from batch.archive.book import relative
from batch.archive.lists import list_rows
from batch.archive.months import month_name
from batch.archive.opened import Archive
from batch.archive.replay import Replay
from batch.archive.state import Month
from batch.model.columns import HISTORY_GAMES
from batch.model.lists import Histories
from batch.rules.elo.working import rounding_words
from batch.rules.rounding import whole_points


def histories(archive: Archive, replays: Iterable[Replay], keep: np.ndarray, last: dict[str, int]) -> Histories:
    """Up to each list's month in `last`."""
    months, games = [], []
    decimals = 2
    for replay in replays:
        for month, record in replay.months.items():
            if month > last.get(replay.speed, month - 1):
                break
            decimals = record.edition.expected_places
            sides = _games(archive, record).assign(speed=replay.speed, month=month_name(month))
            concerned = record.standing["rating"].notna().to_numpy() | ~np.isnan(record.previous)
            concerned[[*sides["person"], *record.notes]] = True
            people = np.flatnonzero(concerned & keep)
            rows = list_rows(replay, month, people)
            never_rated = rows["rating"].isna() & rows["previous"].isna()
            rows = rows.assign(
                status=rows["status"].astype(str).mask(never_rated, "unrated"), k_reason=rows["k_reason"].astype(str)
            )
            months.append(
                rows.assign(person=people, rules=record.edition.title, working=_working(replay, record, rows, sides))
            )
            games.append(sides)
    return Histories(
        archive.people.table[keep], pd.concat(months, ignore_index=True), pd.concat(games, ignore_index=True), decimals
    )


def _games(archive: Archive, record: Month) -> pd.DataFrame:
    if not record.sides:
        return pd.DataFrame(columns=["person", "other", "counts", *HISTORY_GAMES]).astype(
            {"person": int, "counts": bool}
        )
    book, people = archive.book, archive.people.table
    sides = pd.concat([part.astype({"reason": str}) for part in record.sides], ignore_index=True)
    games = book.games.take(sides["game"]).reset_index(drop=True)
    second = sides["side"] == 1
    rows, columns = (games[f"{key}_a"].mask(second, games[f"{key}_b"]).tolist() for key in ("row", "column"))
    files = [relative(source, archive.settings) for source in book.sources]
    sources = book.events["source"].to_numpy()[games["event"]].tolist()
    day = games["day"].where(games["day"] > 0, games["start"])
    labels = people["name"].mask(people["name"] == "", people["id"]).to_numpy()
    return sides.assign(
        **{key: sides[key] / 100 for key in ("score", "expected", "change")},
        event=book.events["name"].to_numpy()[games["event"]],
        date=day.map({ordinal: str(date.fromordinal(ordinal)) for ordinal in day.unique()}),
        round=games["round"].where(games["round"] > 0),
        opponent=labels[sides["other"]],
        result=sides["outcome"].astype(str),
        counts=sides["counted"],
        source=[
            f"{files[at]}, {book.sources[at].at(row, column)}"
            for at, row, column in zip(sources, rows, columns, strict=True)
        ],
    ).sort_values(["person", "date", "event", "round", "game"])


def _working(replay: Replay, record: Month, rows: pd.DataFrame, sides: pd.DataFrame) -> list[str]:
    edition, people = record.edition, rows.index.to_numpy()
    start = np.where(np.isnan(record.previous[people]), record.joined_at[people], record.previous[people]).tolist()
    change = pd.Series(record.change[people])
    k_used = sides.groupby("person")["k"].min().to_dict()
    before = replay.months.get(record.month - replay.calendar.period)
    k_before = before.standing["k"].to_numpy()[people].tolist() if before else [np.nan] * len(people)
    texts = []
    for person, played, rating, k, hundredths, points in zip(
        people.tolist(), rows["games"], start, k_before, change, whole_points(change, edition), strict=True
    ):
        notes = list(record.notes.get(person, []))
        if played and edition.system == "elo" and not np.isnan(rating):
            sum_words = f"The games add up to {hundredths / 100 + 0.0:+.2f}. "
            if edition.k_limit and k * played > edition.k_limit:
                sum_words = (
                    f"With {played} games, K {k:g} is lowered to {k_used[person]:g}{edition.cite('k')}. {sum_words}"
                )
            rounded = (
                rounding_words(rating, rating + points, edition)
                if edition.rounds_once
                else "Each event is rounded on its own."
            )
            notes.insert(int(not np.isnan(record.joined_at[person])), sum_words + rounded)
        if record.ours is not None:
            ours = record.ours.iat[person]
            notes.append(f"The official list replaces our figure ({'unrated' if np.isnan(ours) else f'{ours:g}'}).")
        texts.append(" ".join(notes) or ("From the opening list." if before is None else ""))
    return texts
