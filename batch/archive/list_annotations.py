"""The tables that go with a rating list: its events, non-members and newcomers, and figures that differ."""

from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd

from batch.ledger.paths import relative
from batch.model.event import was_played
from batch.model.months import month_name
from batch.period.record import Month, Played
from batch.period.replay import Replay


def who_they_are(replay: Replay, people: Any) -> pd.DataFrame:
    """The columns that name and describe those people on a list."""
    return replay.people.table[["id", "name", "title", "federation", "born", "sex"]].iloc[people]


def sides_played(replay: Replay, record: Month) -> pd.DataFrame:
    """A row for each player of each game that was played at the board for the list, with their details as a member.

    An event that is rated for one player has only that player's rows. `number` and `name` are the event's.
    """
    games, events, _ = record.played
    games = games.join(events[["only_person", "name", "number"]], on="event")
    is_rated_for_player = (games["only_person"] < 0) | (games["only_person"] == games["person"])
    counts = was_played(games) & games["left_out"].isna() & is_rated_for_player
    details = replay.people.membership.in_month(record.month)
    return games.loc[counts, ["number", "name", "person"]].join(details, on="person")


def non_members_of(replay: Replay, record: Month) -> pd.DataFrame:
    """Each player who has games on the list and is no member. It is empty where members are not known."""
    if "is_member" not in replay.people.membership.in_month(record.month):
        return pd.DataFrame()
    sides = sides_played(replay, record)
    is_pending = replay.people.table["pending"].to_numpy()[sides["person"]]
    by_person = sides[~sides["is_member"] & ~is_pending].groupby("person")
    totals = by_person.agg(
        club=("club", "first"),
        games=("name", "size"),
        event=("name", lambda names: "; ".join(dict.fromkeys(names))),
    )
    players = who_they_are(replay, totals.index).join(totals)
    return players.assign(speed=replay.speed, month=month_name(record.month)).sort_values("name")


def events_on_list(played: Played, folder: Path) -> pd.DataFrame:
    """Each event with games on the list, by start. One that is rated in parts has the days of this part."""
    games = played.games
    by_event = games.assign(played=was_played(games) & games["left_out"].isna()).groupby("event")
    days = by_event["start"].agg(first="min", last="max")
    events = played.events.loc[days.index]
    is_whole = (days["first"] == days["last"]) & (days["first"] == events["start"]) & ~events["by_game_date"]
    table = {
        "event": events["name"],
        "start": [str(date.fromordinal(day)) for day in days["first"]],
        "end": [str(date.fromordinal(day)) for day in days["last"].mask(is_whole, events["end"])],
        "basis": [month_name(month) for month in by_event["basis"].min()],
        "players": by_event["person"].nunique(),
        "games": by_event["played"].sum() // 2,
        "file": [relative(source.file, folder) for source in events["source"]],
    }
    in_order = pd.DataFrame(table).rename_axis(None).sort_values(["start", "event"])
    in_order.loc[events["date_doubt"], ["start", "end"]] = ""  # it is placed by a guess, which is no fact to show
    return in_order.assign(event=events["label"])


def waiting_for_rating(replay: Replay, record: Month) -> pd.DataFrame:
    """The unrated players who have results towards a first rating."""
    totals = replay.system.waiting(record.results, record.edition)
    players = who_they_are(replay, totals.index)
    return players.assign(games=totals["games"], score=totals["score"] / 100, notes=totals["first_rating_note"])


def file_differences(replay: Replay, record: Month) -> pd.DataFrame:
    """Each player and event whose file shows another rating than the archive has used."""
    games, events, _ = record.played
    sides = games[["event", "basis", "person", "in_file"]].dropna().drop_duplicates()
    sides = sides.assign(used=replay.figure_in("rating", sides["basis"].to_numpy(), sides["person"].to_numpy()))
    before = replay.months[max(replay.calendar.before(record.month), replay.calendar.opening)].closing
    is_known = sides["used"].notna() | before["was_unrated"].to_numpy()[sides["person"]]
    differing = sides[is_known & (sides["used"] != sides["in_file"])].sort_values(["event", "person"])
    table = differing.set_index("person").assign(event=events["name"].loc[differing["event"]].to_numpy())
    table = pd.concat([who_they_are(replay, table.index), table], axis=1)
    return table.assign(difference=table["used"] - table["in_file"])


def official_differences(replay: Replay, record: Month) -> pd.DataFrame | None:
    """The players whose official rating is not the one that we reached; None for a month without an official list."""
    if record.ours is None:
        return None
    ours, official = pd.Series(record.ours, dtype=float), record.standing["rating"].astype(float)
    table = replay.people.table[["id", "name"]].assign(ours=ours, official=official, difference=official - ours)
    return table[ours.fillna(0) != official.fillna(0)]
