"""Players' histories, month by month and game by game."""

from collections.abc import Collection
from datetime import date
from functools import cache, partial

import numpy as np
import pandas as pd

from batch.archive.list_lines import ListLines
from batch.archive.rating_lists import list_figures, rows_of_lines
from batch.archive.run_outcome import OpenArchive
from batch.ledger.paths import relative
from batch.model.edition import Edition
from batch.model.event import PLAIN_GAME, Source
from batch.model.list_results import EARLIER, Histories, in_order_of_play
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
    only the workings that say more than the games' `sum`, and neither names nor source cells; and its games are not
    sorted, but include the guests' sides. The months before `first` are left out.
    """
    records = records_up_to(archive, last)
    shown = [(replay, record) for replay, record in records if record.month >= first]
    corrections = corrections[keep[corrections["person"]]]
    with_games = [(replay, record) for replay, record in shown if not in_full or record.has_games_of(keep)]
    with_games = with_games or shown[:1]  # for the columns
    events, sides = events_in(with_games), _all_sides(with_games, keep, with_guests=not in_full)
    months = []
    for speed, replay in archive.replays.items():
        if periods := [record for of_list, record in shown if of_list is replay]:
            own_sides = sides.loc[(sides["speed"] == speed) & ~sides["is_guest"], ["month", "person", "k", "change"]]
            totals = _totals(own_sides)
            lines = _concerned(replay, periods, keep, totals, corrections[corrections["speed"] == speed], in_full)
            months.append(_months(lines, totals, in_full))
    games = _games(sides, events)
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


def ratings_by_month(archive: OpenArchive, person: int) -> pd.DataFrame:
    """The `speed`, `month` and `rating` of each list that the person is on, has just left, or has `played` for."""
    keep, rows = np.arange(len(archive.people.table)) == person, []
    for replay, record in records_up_to(archive, {speed: replay.newest for speed, replay in archive.replays.items()}):
        rating, played = float(record.rating[person]), record.has_games_of(keep)
        if played or not (np.isnan(rating) and np.isnan(record.previous[person])):
            rows.append((replay.speed, record.month, rating, played))
    return pd.DataFrame(rows, columns=["speed", "month", "rating", "played"]).astype({"month": int, "played": bool})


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


def _totals(sides: pd.DataFrame) -> pd.DataFrame:
    """By the month's name and the person: the lowest `k_used`, and the `sum` of the games' changes."""
    by_line = sides.groupby(["month", "person"], observed=True)
    return pd.DataFrame({"k_used": by_line["k"].min(), "sum": by_line["change"].sum(min_count=1) / 100})


def _concerned(
    replay: Replay,
    records: list[Month],
    keep: np.ndarray,
    totals: pd.DataFrame,
    corrections: pd.DataFrame,
    in_full: bool,
) -> ListLines:
    """A line in each period for those who played, have a note or a correction, or are on the list.

    Unless `in_full`, being on the list is enough only where the rating has changed.
    """
    named = pd.concat([totals.index.to_frame(index=False), corrections[["month", "person"]]])
    named_in = {month: rows.to_numpy(int) for month, rows in named.groupby("month", observed=True)["person"]}
    people = {}
    for record in records:
        is_concerned = ~np.isnan(record.rating) | ~np.isnan(record.previous)
        if not in_full:
            is_concerned &= record.rating != record.previous
        is_concerned[named_in.get(month_name(record.month), [])] = True
        is_concerned[list(record.notes)] = True
        people[record.month] = np.flatnonzero(is_concerned & keep)
    return ListLines(replay, people)


def _months(lines: ListLines, totals: pd.DataFrame, in_full: bool) -> pd.DataFrame:
    """The rows of `Histories.months` for one speed."""
    parts = []
    for first, run in lines.runs(lambda record: vars(record.edition)):  # an edition itself equals no copy
        figures = list_figures(run).assign(person=run.person).join(totals, on=["month", "person"])
        # `sum` is of the games alone: the working has any bonus, floor or rounding.
        figures["working"] = _working(run, figures, first.edition, in_full)
        if not in_full:
            parts.append(figures[_BRIEF])
            continue
        rows = rows_of_lines(run).assign(**figures[["person", "working", "sum"]])
        never_rated = rows["rating"].isna() & rows["previous"].isna()
        status = rows["status"].astype(str).mask(never_rated, "unrated")
        parts.append(rows.assign(status=status, rules=first.edition.title).astype({"k_reason": object}))
    return pd.concat(parts, ignore_index=True)


def _k_at_start(replay: Replay, record: Month) -> np.ndarray:
    """By person, the K with which the period began; NaN under a system that has none."""
    before = replay.months.get(replay.calendar.before(record.month))
    if before is None or "k_listed" not in before.closing:
        return np.full(len(record.rating), np.nan)
    k = before.closing["k_listed"]
    if len(record.at_start) and "k_listed" in record.at_start:
        k = record.at_start["k_listed"].reindex(k.index).fillna(k)
    return k.to_numpy(float)


def _working(lines: ListLines, figures: pd.DataFrame, edition: Edition, in_full: bool) -> np.ndarray:
    """For each line, how the month's rating came about. In brief, only where that is more than the games' plain sum."""
    replay = lines.replay
    sums = figures[["games", "k_used"]].assign(
        rating=figures["started"],
        change=lines.values(lambda record: record.change),
        k=lines.values(partial(_k_at_start, replay)),
    )
    has_working = np.full(len(sums), True)
    if not in_full:
        has_working = lines.values(_has_remarks) | (sums["k_used"] < sums["k"]).to_numpy()
        if edition.per != "period":
            has_working |= sums["games"].to_numpy() > 0
    of_games = replay.system.month_working(sums[has_working], edition)
    shown = zip(lines.month[has_working].tolist(), lines.person[has_working].tolist(), of_games, strict=True)
    working = np.full(len(sums), "", dtype=object)
    working[has_working] = objects([_with_notes(replay, month, person, text) for month, person, text in shown])
    return working


def _has_remarks(record: Month) -> np.ndarray:
    """Marks those who have a note in the period; or everybody, if an official list has replaced our ratings."""
    has_remarks = np.full(len(record.rating), record.ours is not None)
    has_remarks[list(record.notes)] = True
    return has_remarks


def _with_notes(replay: Replay, month: int, person: int, of_games: Text) -> Text:
    """The sum of a person's games among their notes of that period, as sentences."""
    record = replay.months[month]
    notes = list(record.notes.get(person, []))
    if np.isnan(record.joined_at[person]):
        notes.insert(0, of_games)
    else:  # the first note says how they joined the list
        notes.insert(1, of_games)
    if record.ours is not None:
        notes.append(Message("month.official", ours=rating_or_unrated(record.ours[person])))
    if not any(notes) and replay.calendar.before(month) not in replay.months:
        return Message("month.opening")
    return sentences(notes)


def _sides(record: Month, keep: np.ndarray, with_guests: bool) -> pd.DataFrame:
    """One period's sides with their figures: those of the people in `keep`, or else all, `with_guests`.

    Nothing is calculated for a guest, but an event's games are not whole without them.
    """
    games, _, figures = record.played
    if not with_guests:
        figures = figures[keep[games["person"][figures.index]]]
        return games.loc[figures.index, _OF_GAMES].join(figures).assign(is_guest=False)
    is_guest = ~games.index.isin(figures.index)
    sides = games[_OF_GAMES].join(figures)
    return sides.assign(
        rating=sides["rating"].mask(is_guest, games["in_file"]),
        counted=games.index.isin(figures.index[figures["counted"]]),
        reason=overlaid(sides["reason"], [(is_guest, PLAIN_GAME)]),
        is_guest=is_guest,
    )


def sides_of_versions(record: Month, versions: Collection[int]) -> pd.DataFrame:
    """One period's sides of those versions of an event, with their figures. The guests' sides are among them."""
    sides = _sides(record, np.zeros(0, dtype=bool), with_guests=True)
    return sides[sides["event"].isin(versions)]


def _all_sides(records: Records, keep: np.ndarray, with_guests: bool) -> pd.DataFrame:
    """The sides of all the periods, with their `speed` and `month`, and the position of their `period`."""
    parts = [_sides(record, keep, with_guests).sort_index() for _, record in records]
    period = np.repeat(np.arange(len(parts), dtype=np.int32), [len(part) for part in parts])
    coded_columns = {key: pd.api.types.union_categoricals([part.pop(key) for part in parts]) for key in _CODED}
    return pd.concat(parts, ignore_index=True).assign(
        **coded_columns,
        period=period,
        speed=coded(period, [replay.speed for replay, _ in records]),
        month=coded(period, [month_name(record.month) for _, record in records]),
    )


def _games(sides: pd.DataFrame, events: pd.DataFrame) -> pd.DataFrame:
    """The sides with their place in the `order` of play. `event` is the version, and `at` its number."""
    sides = sides.assign(
        **{key: sides[key] / 100 for key in ("score", "expected", "change")},
        at=sides["event"].map(events["number"]).astype(int),
        is_dated=sides["day"] > 0,
        day=sides["day"].where(sides["day"] > 0, sides["start"]),
        round=sides["round"].where(sides["round"] > 0),
    ).rename(columns={"outcome": "result", "counted": "counts"})
    by_name = sides["event"].map(events["name"].rank(method="dense"))
    turn = sides["turn"].fillna(0) if "turn" in sides else np.zeros(len(sides))
    order = np.empty(len(sides), dtype=np.int32)
    order[np.lexsort((sides["round"].fillna(0), by_name, sides["day"], turn, sides["period"]))] = np.arange(len(sides))
    return sides.drop(columns=["start", "period", "is_guest"]).assign(order=order)


def _in_full(archive: OpenArchive, sides: pd.DataFrame, events: pd.DataFrame) -> pd.DataFrame:
    """The sides in order, with their event's and opponent's names, their dates as text, and their cells."""
    sides = in_order_of_play(sides)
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
