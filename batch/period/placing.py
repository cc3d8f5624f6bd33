"""Puts each game on a list: the month that rates it, and the list in force at its start."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from batch.model.distinct_rows import run_starts
from batch.model.event import LONGEST_EVENT_DAYS, NOTED_UNRATED, RULED_OUT, EventInfo, Origin
from batch.model.events import Events
from batch.model.messages import Message, code_of
from batch.model.months import Calendar, first_day, month_name, months_of
from batch.model.problems import Problem
from batch.model.reasons import objects
from batch.model.schemas import NOBODY, ON_NO_LIST, PLACED_EVENTS, PLACED_SIDES, frame
from batch.prepare.rating_columns import chosen_ratings

UNFINISHED = "unfinished.open"


def place(
    events: Events, calendars: Mapping[str, Calendar], versions: Sequence[int], folder_months: Sequence[int | None]
) -> pd.DataFrame:
    """Returns the events as PLACED_EVENTS. They keep only their games between two players, as PLACED_SIDES.

    By event, `versions` are the IDs under which lists know them, and `folder_months` any list that a folder names.
    """
    _join_rounds(events, calendars)
    placements = _placements(events.infos, versions, folder_months)
    events.games = _between_players(events.games)
    runs, sizes = _runs(events.games)
    is_split = _goes_by_month(events, runs, placements)
    goes_by_day = events.spread(is_split, runs) & (runs["day"] > 0)
    for key in ("start", "end"):
        runs[key] = runs["event"].map(placements[key]).mask(goes_by_day, runs["day"])

    on_lists = [runs[:0].assign(month=0, basis=0)]
    for speed, of_speed in runs.groupby(runs["event"].map(placements["speed"])):
        if speed in calendars:
            on_lists.append(_on_lists(events, of_speed, placements, calendars[speed]))
    runs = pd.concat(on_lists).reindex(runs.index, fill_value=0)
    placed = {key: np.repeat(runs[key].to_numpy(PLACED_SIDES[key].kind), sizes) for key in ("month", "basis", "start")}
    events.games = events.games.drop(columns="points").assign(**placed)
    events.games = events.games.assign(**_ratings_in_files(events, is_split))
    _report_assumptions(events, runs, calendars)
    return placements


def _between_players(games: pd.DataFrame) -> pd.DataFrame:
    """Drops byes and faulty games. One that the officer or its file leaves out stays, so that a history can show it."""
    rulings = [why for why in games["left_out"].cat.categories if code_of(why) in (RULED_OUT, NOTED_UNRATED)]
    stays = (games["opponent"] != NOBODY) & (games["left_out"].isna() | games["left_out"].isin(rulings))
    return games if stays.all() else games[stays].reset_index(drop=True)


def _goes_by_month(events: Events, runs: pd.DataFrame, placements: pd.DataFrame) -> np.ndarray:
    """Marks the events whose games each go by their own date (B.02 4.1), and reports the dates that are missing."""
    is_long = placements["end"] - placements["start"] >= LONGEST_EVENT_DAYS
    has_dates = placements.index.isin(runs["event"][runs["day"] > 0])
    is_split = (placements["by_game_date"] | is_long) & has_dates
    for run in runs[runs["event"].map(is_split) & (runs["day"] == 0) & runs["known_month"].isna()].itertuples():
        events.report(run.event, "game-undated", run.row)
    for event, name in placements["name"][is_long & ~is_split].items():
        events.report(event, "long-event.undated", event=name)
    return is_split.to_numpy()


def _join_rounds(events: Events, calendars: Mapping[str, Calendar]) -> None:
    """Makes one event of numbered rounds within 30 days, though no column names it. Published games stay put."""
    for event, info in enumerate(events.infos):
        if not info.by_game_date or info.speed not in calendars:
            continue
        games = events.games_of(event)
        if games["round"].all():
            days = games["day"].to_numpy()
            first, last = calendars[info.speed].list_after([days.min(), days.max()])
            is_begun = days.all() and first < last and first in info.published_on
            events.infos[event] = replace(info, by_game_date=bool(is_begun or np.ptp(days) >= LONGEST_EVENT_DAYS))


def _placements(infos: list[EventInfo], versions: Sequence[int], folder_months: Sequence[int | None]) -> pd.DataFrame:
    tables = {source: number for number, source in enumerate(dict.fromkeys(info.source for info in infos))}
    starts, ends = [], []
    for info, in_folder in zip(infos, folder_months, strict=True):
        # A folder's month says more than one in a title.
        first = None if info.date_source == Origin.NAME and in_folder is not None else info.start
        starts.append(first.toordinal() if first else 0)
        ends.append((info.end or first).toordinal() if first else 0)
    plain = ("number", "name", "speed", "rules", "place", "organiser", "by_game_date")
    columns = {key: [getattr(info, key) for info in infos] for key in plain} | {
        "version": versions,
        "label": objects([info.label for info in infos]),
        "source": objects([info.source for info in infos]),
        "start": starts,
        "end": ends,
        "date_doubt": [info.date_is_assumed for info in infos],
        "folder_month": [ON_NO_LIST if month is None else month for month in folder_months],
        "table": [tables[info.source] for info in infos],
    }
    return frame(PLACED_EVENTS, len(infos), columns)


def _runs(games: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """Returns the first game and the size of each run: neighbouring games of one event, day and list.

    A run is placed as one, which spares most of the work on a million games.
    """
    keys = [games["event"].to_numpy(), games["day"].to_numpy()]
    if "known_month" in games:
        keys.append(games["known_month"].fillna(np.inf).to_numpy())
    firsts = run_starts(*keys)
    runs = games.take(firsts).reindex(columns=["event", "day", "row", "known_month"]).reset_index(drop=True)
    return runs, np.diff(firsts, append=len(games))


def _on_lists(events: Events, runs: pd.DataFrame, placements: pd.DataFrame, calendar: Calendar) -> pd.DataFrame:
    """The games of one speed, with `month`, `basis`, and the `start` that chooses their edition."""
    folder, start = events.spread(placements["folder_month"], runs), runs["start"].to_numpy()
    known = runs["known_month"].fillna(ON_NO_LIST).to_numpy(int)
    is_new, in_folder = runs["known_month"].isna().to_numpy(), folder != ON_NO_LIST
    month = np.select(
        [known != ON_NO_LIST, in_folder, runs["end"] > 0],
        [calendar.from_month(known), calendar.from_month(folder), calendar.list_after(runs["end"])],
        ON_NO_LIST,
    )
    early = (month <= calendar.opening) & (month != ON_NO_LIST)
    was_guessed = events.spread(placements["date_doubt"], runs) & ~in_folder
    for run in runs.assign(month=month)[early & ~was_guessed & is_new].drop_duplicates("event").itertuples():
        months = {"month": month_name(run.month), "opening": month_name(calendar.opening)}
        events.report(run.event, "before-opening", run.row, event=placements["name"][run.event], **months)
    for event in runs["event"][in_folder & (start > 0) & (months_of(start) >= folder)].unique():
        events.report(event, "played-after-list", day=first_day(placements["folder_month"][event]))
    # With no date, or a bad guess, an event goes on the newest list, as if it began on its period's first day.
    unplaced = (month == ON_NO_LIST) | (early & was_guessed)
    month[unplaced] = max(month.max(), calendar.after(max((calendar.opening, *calendar.fixed))))
    undated, before = unplaced | (start == 0), calendar.before(month)
    basis = np.maximum(np.where(undated, before, np.minimum(calendar.in_force(start), before)), calendar.opening)
    start = start.copy()
    start[undated] = [first_day(in_force).toordinal() for in_force in basis[undated]]
    counts_elsewhere = ~is_new & (known == ON_NO_LIST)
    return runs.assign(month=np.where(counts_elsewhere, ON_NO_LIST, month), basis=basis, start=start)


def _ratings_in_files(events: Events, is_split: np.ndarray) -> dict[str, pd.Series]:
    """Returns each game's `in_file` and `opponent_in_file`.

    A file's rating holds for its event. In a game list that is rated month by month, it holds for the list in force.
    """
    games, seats = events.games, events.players
    rating = seats["rating"].mask(seats["made_up"]).astype(np.float32)
    if rating.isna().all():
        return dict.fromkeys(("in_file", "opponent_in_file"), pd.Series(np.nan, games.index, np.float32))
    is_by_row = is_split & np.array([info.is_game_list and info.rating_key in games for info in events.infos])
    by_row = games[events.spread(is_by_row, games)]
    on_row = pd.Series(chosen_ratings(events, by_row), by_row.index, np.float32)
    on_row = on_row.mask(by_row["player"].map(seats["settled"]))  # the event's start list goes before a round's page
    typed = on_row.where(on_row > 0).groupby([by_row["player"], by_row["basis"]]).first()
    # In a list of single games, a rating of another month says nothing.
    is_single = events.spread([info.by_game_date for info in events.infos], by_row)
    holds_on = ~is_single | by_row["player"].map(seats["settled"])

    in_files = {}
    for key, seat in (("in_file", "player"), ("opponent_in_file", "opponent")):
        in_files[key] = games[seat].map(rating)
        if len(by_row):
            of_month = typed.reindex(pd.MultiIndex.from_frame(by_row[[seat, "basis"]])).set_axis(by_row.index)
            in_files[key].loc[by_row.index] = of_month.fillna(by_row[seat].map(rating).where(holds_on))
    return in_files


def _awaiting_ruling(problem: Problem, event: str) -> Problem:
    """Turns the problem of an unfinished event into one that waits for the officer."""
    if problem.code != "unfinished" and problem.message.code != "rounds-missing.files":
        return problem
    return replace(problem, message=Message(UNFINISHED, event=event, why=problem.message))


def _report_assumptions(events: Events, runs: pd.DataFrame, calendars: Mapping[str, Calendar]) -> None:
    """Reports assumed dates and speeds, with the list that they have chosen; and events that are unfinished."""
    first = runs[runs["month"] != ON_NO_LIST].drop_duplicates("event").set_index("event")
    for position, info in enumerate(events.infos):
        if not (info.as_it_stands or info.published_on):
            events.problems[position] = [_awaiting_ruling(problem, info.name) for problem in events.problems[position]]
        if info.speed not in calendars:
            events.report(position, "no-such-list.event", event=info.name, speed=info.speed)
        elif info.date_is_assumed and position in first.index:
            why = Message("month.two-dates", doubt=info.date_doubt) if info.date_doubt else Message("month.no-date")
            start, month = date.fromordinal(first["start"][position]), first_day(first["month"][position])
            events.report(position, "date-assumed.placed", event=info.name, why=why, start=start, month=month)
        if info.speed_is_assumed:
            events.report(position, "speed-assumed.list", event=info.name, speed=info.speed)
