"""A replayed month as a rating list for the reports."""

from datetime import date

import numpy as np
import pandas as pd

from batch.archive.book import relative
from batch.archive.months import first_day, month_name
from batch.archive.opened import Archive
from batch.archive.replay import Replay
from batch.archive.state import Month
from batch.model.columns import Column
from batch.model.ledger import IS_PLAYED, SIDES
from batch.model.lists import RatingList
from batch.model.problems import count_of, problem
from batch.rules.elo.first_rating import first_ratings
from batch.rules.systems import system_of

STATUSES = ("active", "inactive", "new", "dropped")
_WHO = ["id", "name", "title", "federation", "born", "sex"]


def own_columns(record: Month) -> tuple[Column, ...]:
    """The system's terms that a list carries from period to period."""
    return tuple(
        column for column in system_of(record.edition).COLUMNS if column.key in record.standing and column.key != "k"
    )


def list_rows(replay: Replay, month: int, people: np.ndarray | None = None) -> pd.DataFrame:
    """Everybody on the list, and whoever has just left it; or else the rows of `people`."""
    record = replay.months[month]
    rated, was_rated = record.standing["rating"].notna().to_numpy(), ~np.isnan(record.previous)
    if people is None:
        people = np.flatnonzero(rated | was_rated | ~np.isnan(record.joined_at))
    standing, rated, was_rated = record.standing.iloc[people], rated[people], was_rated[people]
    is_new = rated & ~was_rated & (month != replay.calendar.opening)
    status = np.select([~rated, is_new, standing["inactive"]], [3, 2, 1], 0)
    rating, previous = standing["rating"].astype(float), record.previous[people].astype(float)
    return (
        replay.people.table[_WHO]
        .iloc[people]
        .assign(
            rating=rating,
            previous=previous,
            change=rating - np.where(np.isnan(previous), record.joined_at[people], previous),
            games=record.games[people],
            k=standing["k"].astype(float),
            k_assumed=standing["k_assumed"],
            k_reason=_k_reasons(replay, record, standing),
            status=pd.Categorical.from_codes(status, STATUSES),
            month=month_name(month),
            speed=replay.speed,
            **{column.key: standing[column.key] for column in own_columns(record)},
        )
    )


def _k_reasons(replay: Replay, record: Month, standing: pd.DataFrame) -> pd.Categorical:
    edition = replay.edition_on(first_day(record.month))
    reasons = [
        "",
        "assumed: age or number of rated games unknown",
        *(rule.reason + edition.cite("k") for rule in edition.k_rules),
    ]
    source = standing["k_from"].to_numpy()
    at = np.select(
        [standing["k"].isna(), source > 0, standing["k_assumed"]], [0, len(reasons) + source, 1], standing["k_rule"] + 2
    )
    codes, distinct = pd.factorize(
        np.array([*reasons, *(f"as in {text}" for text in replay.state.k_sources)], dtype=object)
    )
    return pd.Categorical.from_codes(codes[at], distinct)


def rating_list(archive: Archive, replay: Replay, month: int, annotated: bool = True) -> RatingList:
    """Without `annotated`, only the list itself is filled in."""
    record = replay.months[month]
    players = list_rows(replay, month)
    players = players.iloc[np.argsort(-players["rating"].fillna(0).to_numpy(), kind="stable")]
    problems = list(archive.problems)
    if assumed := int((players["k_assumed"] & (players["games"] > 0)).sum()):
        message = (
            f"K is assumed for {count_of(assumed, 'player')} who played for the {replay.speed} list of"
            f" {month_name(month)}."
        )
        hint = "Type K in the facts workbook, or add a column K to the opening list."
        problems.append(problem("k-assumed", message, str(archive.settings.folder), hint=hint))
    if record.ours is not None and (differing := len(_official_differences(replay, record))):
        message = (
            f"The official list differs from our own figures for {count_of(differing, 'player')}, and replaces them."
        )
        problems.append(problem("official-differs", message, replay.lists[month].file))
    for row in replay.adjustments_in(month) if record.ours is not None else ():
        message = f"The adjustment for {row['player']} has no effect: the official list replaces it."
        problems.append(
            problem("adjustment-replaced", message, str(replay.facts.path), f"Adjustments, row {row['row']}")
        )
    nothing = pd.DataFrame()
    games = replay.games_of(month) if annotated else nothing
    return RatingList(
        first_day(month),
        replay.speed,
        record.edition,
        own_columns(record),
        players,
        _events(archive, games) if annotated else nothing,
        _waiting(replay, record) if annotated else nothing,
        _file_differences(archive, replay, games, month) if annotated else nothing,
        _official_differences(replay, record) if annotated and record.ours is not None else None,
        archive.unsettled,
        tuple(problems),
    )


def _events(archive: Archive, games: pd.DataFrame) -> pd.DataFrame:
    book = archive.book
    by_event = games.assign(played=IS_PLAYED[games["outcome_a"].to_numpy()] & (games["ruling"] == 0)).groupby("event")
    totals = by_event.agg(
        games=("played", "sum"), first=("start", "min"), last=("start", "max"), basis=("basis", "min")
    )
    entrants = (
        pd.concat([games[["event", side]].rename(columns={side: "person"}) for side in SIDES])
        .groupby("event")["person"]
        .nunique()
    )
    events = book.events.loc[totals.index]
    is_whole = (
        (totals["first"] == totals["last"])
        & (totals["first"] == events["start"])
        & ~events["by_game_date"].astype(bool)
    )
    return (
        pd.DataFrame(
            {
                "event": events["name"],
                "start": [str(date.fromordinal(day)) for day in totals["first"]],
                "end": [str(date.fromordinal(day)) for day in totals["last"].mask(is_whole, events["end"])],
                "basis": [month_name(month) for month in totals["basis"]],
                "players": entrants,
                "games": totals["games"],
                "file": [relative(book.sources[source], archive.settings) for source in events["source"]],
            }
        )
        .reset_index(drop=True)
        .sort_values(["start", "event"])
    )


def _waiting(replay: Replay, record: Month) -> pd.DataFrame:
    totals = record.pool.groupby("person")[["games", "score", "opponent_total"]].sum()
    notes = first_ratings(totals, record.edition)["first_rating_note"] if len(totals) else ""
    return (
        replay.people.table[_WHO]
        .iloc[totals.index]
        .assign(games=totals["games"], score=totals["score"] / 100, notes=notes)
    )


def _file_differences(archive: Archive, replay: Replay, games: pd.DataFrame, month: int) -> pd.DataFrame:
    sides = pd.concat(
        [
            games[["event", "basis", side, f"rating_{side}"]].set_axis(["event", "basis", "person", "in_file"], axis=1)
            for side in SIDES
        ]
    )
    sides = sides[sides["in_file"] > 0].drop_duplicates()
    sides = sides.assign(used=replay.figure_in("rating", sides["basis"].to_numpy(), sides["person"].to_numpy()))
    before = replay.months[max(month - replay.calendar.period, replay.calendar.opening)].standing
    is_known = sides["used"].notna() | before["was_unrated"].to_numpy()[sides["person"]]
    differing = sides[is_known & (sides["used"] != sides["in_file"])].sort_values(["event", "person"])
    return (
        replay.people.table[["id", "name"]]
        .iloc[differing["person"]]
        .assign(
            event=archive.book.events["name"].to_numpy()[differing["event"]],
            in_file=differing["in_file"].to_numpy(),
            used=differing["used"].to_numpy(),
            difference=(differing["used"] - differing["in_file"]).to_numpy(),
        )
    )


def _official_differences(replay: Replay, record: Month) -> pd.DataFrame:
    assert record.ours is not None
    ours, official = record.ours.astype(float), record.standing["rating"].astype(float)
    table = replay.people.table[["id", "name"]].assign(ours=ours, official=official, difference=official - ours)
    return table[ours.fillna(0) != official.fillna(0)]
