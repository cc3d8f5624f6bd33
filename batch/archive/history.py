"""Players' histories, month by month and game by game."""

from collections.abc import Collection
from datetime import date
from functools import cache

import numpy as np
import pandas as pd

from batch.archive.pipeline import OpenArchive
from batch.archive.rating_lists import list_figures, list_rows
from batch.ledger.paths import relative
from batch.model.edition import Edition
from batch.model.event import PLAIN_GAME, Source
from batch.model.list_results import EARLIER, Histories
from batch.model.messages import Message, Text, rating_or_unrated, sentences
from batch.model.months import month_name
from batch.model.reasons import coded, objects, overlaid
from batch.period.record import Month
from batch.period.replay import Replay
from batch.rules.past_methods import method_with_past

_BRIEF = ["person", "speed", "month", "rating", "change", "games", "sum", "working"]
_CODED = ["reason", "corrected"]
_OF_GAMES = [
    "event",
    "person",
    "other",
    "outcome",
    "day",
    "start",
    "round",
    "colour",
    "slot",
    "row",
    "column",
    "corrected",
]
Records = list[tuple[Replay, Month]]


def histories(
    archive: OpenArchive,
    keep: np.ndarray,
    last: dict[str, int],
    corrections: pd.DataFrame,
    in_full: bool = True,
    first: float = -np.inf,
) -> Histories:
    """The histories of the people whom `keep` marks, up to each list's month in `last`.

    The run must have kept their sums. Unless `in_full`, the result has only the months in which something happened,
    only the workings that say more than the games' `sum`, and neither names nor source cells; but its games include the
    guests' sides. The months before `first` are left out, and their games are not loaded.
    """
    records = records_up_to(archive, last)
    shown = [(replay, record) for replay, record in records if record.month >= first]
    corrections = corrections[keep[corrections["person"]]]
    corrected = corrections.groupby(["speed", "month"])["person"].agg(list)
    months = [
        _months(replay, record, keep, corrected.get((replay.speed, month_name(record.month)), []), in_full)
        for replay, record in shown
    ]
    events = events_in(shown)
    games = _games(shown, events, keep, with_guests=not in_full)
    unsettled = list(archive.unsettled)
    if archive.left_out:
        unsettled.append(Message("unsettled.faulty", count=len(archive.left_out)))
    replay, newest = records[-1]
    opponent_columns = replay.system.row_columns(newest.edition)
    games = games.assign(**{column.key: np.nan for column in opponent_columns if column.key not in games})
    return Histories(
        archive.people.table[keep],
        pd.concat(months, ignore_index=True),
        _in_full(archive, games, events) if in_full else games.drop(columns=["row", "column", "corrected", "event"]),
        max(record.edition.working_places for _, record in records),
        tuple(unsettled),
        corrections,
        newest.edition,
        method_in(records, newest.edition),
        opponent_columns,
        earlier_ratings(archive, keep, last, in_full),
    )


def earlier_ratings(archive: OpenArchive, keep: np.ndarray, speeds: Collection[str], in_full: bool) -> pd.DataFrame:
    """The frame `Histories.earlier`, for the people whom `keep` marks."""
    earlier = archive.people.earlier
    if earlier is None:
        return pd.DataFrame(columns=EARLIER).astype({"person": int})
    rows = earlier.ratings({speed: archive.replays[speed].calendar.opening for speed in speeds}, keep)
    names = {month: month_name(month) for month in earlier.lists["month"].unique()}
    shown = rows.assign(month=rows["month"].map(names)).astype({"speed": object, "month": object})[EARLIER]
    if not in_full:
        return shown
    highest = np.fmax(rows["rating"], rows["peak"])
    first_highest = highest.groupby([rows["person"], rows["speed"]], observed=True).idxmax()
    columns = np.where(highest > rows["rating"], "peak_column", "rating_column")
    return shown.assign(
        source=objects(list(map(earlier.cell, rows["list"], rows["row"]))),
        peak=highest[first_highest.to_numpy(int)],
        peak_source=objects(list(map(earlier.cell, rows["list"], rows["row"], columns))),
    )


def method_in(records: Records, edition: Edition) -> dict[str, Text]:
    """The edition's method, with what was different in those of the periods that have games."""
    return method_with_past(edition, [record.edition for _, record in records if record.games.any()])


def records_up_to(archive: OpenArchive, last: dict[str, int]) -> Records:
    """Each list's periods, up to the month that `last` has for its speed. A speed that it lacks is left out."""
    records = []
    for speed, replay in archive.replays.items():
        if speed in last:
            records += [(replay, replay.months[month]) for month in replay.months if month <= last[speed]]
    return records


def events_in(records: Records) -> pd.DataFrame:
    """The events that have games in those periods: PLACED_EVENTS, by version."""
    events = pd.concat([record.played.events for _, record in records])
    return events[~events.index.duplicated(keep="last")]


def _months(replay: Replay, record: Month, keep: np.ndarray, corrected: list[int], in_full: bool) -> pd.DataFrame:
    """One period's row for each person whom it concerns. `corrected` are those whose published figure has moved."""
    games, _, figures = record.played
    sides = figures[["k", "change"]].assign(person=games["person"])
    is_concerned = ~np.isnan(record.rating) | ~np.isnan(record.previous)
    if not in_full:
        is_concerned &= record.rating != record.previous
    for also_concerned in (sides["person"].to_numpy(int), list(record.notes), corrected):
        is_concerned[also_concerned] = True
    people = np.flatnonzero(is_concerned & keep)
    rows = list_rows(replay, record.month, people) if in_full else list_figures(replay, record.month, people)

    before = replay.months.get(replay.calendar.before(record.month))
    k = pd.Series(np.nan, people)
    if before and "k_listed" in before.closing:
        k = record.at_start.get("k_listed", k).reindex(people).fillna(before.closing["k_listed"])
    sums = rows[["games"]].assign(
        rating=rows["previous"].fillna(pd.Series(record.joined_at[people], people, dtype=float)),
        change=record.change[people],
        k=k,
        k_used=sides.groupby("person")["k"].min().reindex(people),
    )

    # In brief, a working is given only where the change is more than the plain sum of the games.
    has_working = (sums["k_used"] < sums["k"]) | sums.index.isin(list(record.notes))
    if record.edition.per != "period":
        has_working |= sums["games"] > 0
    if in_full or record.ours is not None:
        has_working[:] = True
    working = np.full(len(people), "", dtype=object)
    working[has_working] = objects(_working(replay, record, sums[has_working], is_first=before is None))
    # Of the games alone: the working has any bonus, floor or rounding.
    total = sides.groupby("person")["change"].sum(min_count=1).reindex(people) / 100
    rows = rows.assign(person=people, working=working, sum=total)
    if not in_full:
        return rows[_BRIEF]
    never_rated = rows["rating"].isna() & rows["previous"].isna()
    status = rows["status"].astype(str).mask(never_rated, "unrated")
    return rows.assign(status=status, rules=record.edition.title).astype({"k_reason": object})


def _working(replay: Replay, record: Month, sums: pd.DataFrame, is_first: bool) -> list[Text]:
    """For each person of `sums`: how the month's rating came about, in sentences."""
    texts: list[Text] = []
    for person, of_games in zip(sums.index.tolist(), replay.system.month_working(sums, record.edition), strict=True):
        notes = list(record.notes.get(person, []))
        if np.isnan(record.joined_at[person]):
            notes.insert(0, of_games)
        else:  # the first note says how they joined the list
            notes.insert(1, of_games)
        if record.ours is not None:
            notes.append(Message("month.official", ours=rating_or_unrated(record.ours[person])))
        if is_first and not any(notes):
            texts.append(Message("month.opening"))
        else:
            texts.append(sentences(notes))
    return texts


def _sides(record: Month, keep: np.ndarray, with_guests: bool) -> pd.DataFrame:
    """One period's sides with their figures: those of the people in `keep`, or else all, `with_guests`.

    Nothing is calculated for a guest, but an event's games are not whole without them.
    """
    games, _, figures = record.played
    if not with_guests:
        figures = figures[keep[games["person"][figures.index]]]
        return games.loc[figures.index, _OF_GAMES].join(figures)
    is_guest = ~games.index.isin(figures.index)
    sides = games[_OF_GAMES].join(figures)
    return sides.assign(
        rating=sides["rating"].mask(is_guest, games["in_file"]),
        counted=games.index.isin(figures.index[figures["counted"]]),
        reason=overlaid(sides["reason"], [(is_guest, PLAIN_GAME)]),
    )


def sides_of_versions(record: Month, versions: Collection[int]) -> pd.DataFrame:
    """One period's sides of those versions of an event, with their figures. The guests' sides are among them."""
    sides = _sides(record, np.zeros(0, dtype=bool), with_guests=True)
    return sides[sides["event"].isin(versions)]


def _games(records: Records, events: pd.DataFrame, keep: np.ndarray, with_guests: bool) -> pd.DataFrame:
    """The sides of all the periods, in each person's order of play. `event` is the version, and `at` its number."""
    parts = [_sides(record, keep, with_guests).sort_index() for _, record in records]
    of_part = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    sides = pd.concat([part.drop(columns=_CODED) for part in parts], ignore_index=True)
    sides = sides.assign(
        **{key: pd.api.types.union_categoricals([part[key] for part in parts]) for key in _CODED},
        **{key: sides[key] / 100 for key in ("score", "expected", "change")},
        speed=coded(of_part, [replay.speed for replay, _ in records]),
        month=coded(of_part, [month_name(record.month) for _, record in records]),
        at=sides["event"].map(events["number"]).astype(int),
        is_dated=sides["day"] > 0,
        day=sides["day"].where(sides["day"] > 0, sides["start"]),
        round=sides["round"].where(sides["round"] > 0),
    ).rename(columns={"outcome": "result", "counted": "counts"})
    by_name = sides["event"].map(events["name"].rank(method="dense"))
    turn = sides["turn"].fillna(0) if "turn" in sides else np.zeros(len(sides))
    order = np.lexsort((sides.index, sides["round"].fillna(0), by_name, sides["day"], turn, of_part, sides["person"]))
    return sides.drop(columns="start").iloc[order]


def _in_full(archive: OpenArchive, sides: pd.DataFrame, events: pd.DataFrame) -> pd.DataFrame:
    """The sides with their event's and opponent's names, their dates as text, and their cells."""
    people, event_of_side = archive.people.table, events.loc[sides["event"]].set_axis(sides.index)
    in_archive = cache(lambda file: relative(file, archive.settings.folder))

    def cell(whole: Source, row: int, column: int) -> Message:
        source, row = whole.part_with(row)
        return Message("rating.list", file=in_archive(source.file), place=source.at(row, column))

    def dates(is_known: pd.Series) -> list[str]:
        return [str(date.fromordinal(day)) if known else "" for day, known in zip(sides["day"], is_known, strict=True)]

    return sides.astype({"result": str, "speed": str, "month": str, "corrected": object}).assign(
        event=event_of_side["name"],
        date=dates(sides["is_dated"]),
        since=dates(sides["is_dated"] | ~event_of_side["date_doubt"]),
        opponent=people["name"].mask(people["name"] == "", people["id"]).to_numpy()[sides["other"]],
        source=objects(list(map(cell, event_of_side["source"], sides["row"].tolist(), sides["column"].tolist()))),
    )
