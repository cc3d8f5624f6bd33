"""Puts each event on a list: its speed, its dates, the month that rates it and the list in force at its start."""

from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from batch.archive.months import first_day, month_name, parse_month
from batch.archive.settings import Settings
from batch.facts.answers import event_row
from batch.facts.layout import Facts
from batch.model.event import date_is_assumed, speed_is_assumed
from batch.model.ledger import Ledger
from batch.model.names import fold
from batch.model.problems import Problem
from batch.readers.values.time_control import speed_named_in

EVENTS = "events"
LONGEST_EVENT_DAYS = 30  # B.02 4.1
UNPLACED = -(2**15)


def settled_events(ledger: Ledger, settings: Settings, facts: Facts) -> tuple[pd.DataFrame, list[Problem]]:
    """The ledger's events with the officer's answers, and with `date_doubt` and `speed_doubt` where one is wanted."""
    info, events = ledger.info, ledger.events.copy()
    folders = Path(info.source.file).relative_to(settings.folder / EVENTS).parts[:-1]
    folder_month = next((month for month in map(parse_month, folders) if month is not None), UNPLACED)
    stated = info.start is not None and not info.date_source.startswith("assumed")
    guessed = info.start is not None and (stated or info.start == info.last_update or folder_month == UNPLACED)
    undated = events["start"] == 0
    if info.start and guessed and (stated or undated.any()):
        # A title's dates hold for a game list that is one event, even if it dates some games.
        whole = undated | (stated and len(events) == 1 and not events["by_game_date"].all())
        events.loc[whole, ["start", "end"]] = info.start.toordinal(), (info.end or info.start).toordinal()
    doubt = f"the date {info.date_doubt}" if info.date_doubt else ""
    events["date_doubt"] = np.where(undated & date_is_assumed(info), doubt or "the file gives no date", doubt)

    in_folder = next(filter(None, map(speed_named_in, folders)), "")
    sure = bool(info.speed) and not speed_is_assumed(info)
    by_name = events["name"].map(speed_named_in).replace("", info.speed or settings.speeds[0])
    events["speed"] = info.speed if sure else in_folder or by_name
    events["speed_doubt"] = not sure and not in_folder and len(settings.lists) > 1
    events = events.assign(folder_month=folder_month, only_for="", rules="")

    answered = {fold(row["event"] or "") for row in facts.rows("Events")}
    for at in events.index[events["name"].map(fold).isin(answered)] if answered else ():
        answer = event_row(replace(info, name=events["name"][at]), facts) or {}
        if start := answer.get("start"):
            kept_end = events["end"][at] if not events["date_doubt"][at] else 0
            events.loc[at, ["start", "end", "date_doubt"]] = (start.toordinal(), max(kept_end, start.toordinal()), "")
        if end := answer.get("end"):
            events.loc[at, "end"] = end.toordinal()
        if answer.get("speed"):
            events.loc[at, ["speed", "speed_doubt"]] = answer["speed"], False
        events.loc[at, ["only_for", "rules"]] = answer.get("only_for") or "", answer.get("rules") or ""

    problems = [
        info.source.problem(
            "no-such-list", f"{event.name} is a {event.speed} event, and the archive has no {event.speed} list."
        )
        for event in events[~events["speed"].isin(settings.speeds)][:100].itertuples()
    ] + [
        info.source.problem("bad-facts", f"The facts workbook has {event.name} end before it starts.")
        for event in events[events["end"] < events["start"]].itertuples()
    ]
    return events, problems


def place_games(
    ledger: Ledger, events: pd.DataFrame, settings: Settings
) -> tuple[dict[str, np.ndarray], list[Problem]]:
    """Each game's `month` and `basis`, and the `start` that chooses its edition. UNPLACED where it has no date."""
    games, source = ledger.games, ledger.info.source
    event, day = games["event"].to_numpy(), games["day"].to_numpy()
    start, end = events["start"].to_numpy(np.int32), events["end"].to_numpy(np.int32)
    undated = np.bincount(event, day == 0, len(events))
    all_dated, some_dated = undated == 0, undated < np.bincount(event, minlength=len(events))
    is_long = end - start >= LONGEST_EVENT_DAYS
    split = (events["by_game_date"].to_numpy() | is_long) & some_dated
    problems = [
        source.problem("game-undated", "This game has no date, and the others go by theirs.", row)
        for row in games["row_a"][split[event] & (day == 0)][:1000]
    ] if (split & ~all_dated).any() else []  # fmt: skip
    problems += [
        source.problem("long-event", f"{name} lasts over 30 days but dates no rounds, so it is rated as one event.")
        for name in events["name"][is_long & ~split]
    ]
    first = np.where(split[event], day, start[event])
    last = np.where(split[event], day, end[event])
    month, basis = (np.full(len(games), UNPLACED, dtype=np.int16) for _ in range(2))
    folder_month = int(events["folder_month"].iloc[0]) if len(events) else UNPLACED
    for speed in settings.speeds:
        own = (events["speed"] == speed).to_numpy()[event]
        if not own.any():
            continue
        calendar, own = settings.calendar(speed), slice(None) if own.all() else own
        # Every day of the span is worked out once, and then looked up.
        lowest = int(first[own][first[own] > 0].min(initial=date.max.toordinal() - 400))
        days = np.arange(lowest, max(lowest, int(last[own].max())) + 1)
        rated_for = np.append(calendar.list_after(days), UNPLACED)[np.where(last[own] > 0, last[own] - lowest, -1)]
        if folder_month != UNPLACED:
            rated_for[:] = calendar.from_month(folder_month)
        in_force = np.append(calendar.in_force(days), 2**15 - 1)[np.where(first[own] > 0, first[own] - lowest, -1)]
        month[own], basis[own] = (
            rated_for,
            np.maximum(np.minimum(in_force, rated_for - calendar.period), calendar.opening),
        )
    problems += _misplaced(ledger, events, month, first, settings)
    return {"month": month, "basis": basis, "start": first.astype(np.int32)}, problems


def _misplaced(
    ledger: Ledger, events: pd.DataFrame, month: np.ndarray, first: np.ndarray, settings: Settings
) -> list[Problem]:
    """Also takes back the month of an event whose date was only a guess, and a bad one."""
    event, source = ledger.games["event"].to_numpy(), ledger.info.source
    openings = (
        events["speed"]
        .map({speed: opening.month for speed, opening in settings.lists.items()})
        .fillna(UNPLACED)
        .to_numpy()
    )
    early = (month <= openings[event]) & (month != UNPLACED)
    guessed = ((events["date_doubt"] != "") & (events["folder_month"] == UNPLACED)).to_numpy()
    problems = []
    if early.any():
        month[early & guessed[event]] = UNPLACED
        for game in ledger.games[early & ~guessed[event]].drop_duplicates("event")[:100].itertuples():
            message = (
                f"{events['name'][game.event]} belongs on the list of {month_name(month[game.Index])}, and the archive"
                f" opens with that of {month_name(openings[game.event])}."
            )
            problems.append(source.problem("before-opening", message, game.row_a))
    if (
        len(events)
        and (folder := events["folder_month"].iloc[0]) != UNPLACED
        and first.max(initial=0) >= first_day(folder).toordinal()
    ):
        message = f"The folder puts this on the list of {first_day(folder)}, but it has games from that day on."
        problems.append(source.problem("played-after-list", message))
    return problems
