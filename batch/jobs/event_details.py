"""One part of an event in full: its players and games, their figures, and what is corrected or faulty.

An archive keeps neither byes nor faulty games, so the part is prepared again. Its figures are the archive's own.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from batch.archive.history import sides_of_versions
from batch.archive.run_outcome import OpenArchive
from batch.facts.answers import as_it_stands
from batch.facts.event_answers import has_rivals, holds_on_event, rows_about
from batch.facts.event_corrections import SHEET as CORRECTIONS
from batch.facts.keys import Cells, cells_of
from batch.facts.questions import event_row
from batch.facts.rulings import LEFT_OUT, events_meant, games_meant, seats_meant
from batch.facts.workbook_layout import Facts
from batch.inbox.incoming import IncomingEvent
from batch.jobs.event_parts import EventPart, loaded
from batch.jobs.faults import reference_of
from batch.jobs.one_event import rate_event
from batch.jobs.snapshot import Snapshot
from batch.model.event import FAULTY, Event, EventInfo, of_players, total_points, was_played
from batch.model.events import Events
from batch.model.file_roles import Role
from batch.model.messages import Text
from batch.model.problems import Problem, by_severity, has_error
from batch.model.schemas import NOBODY, ON_NO_LIST
from batch.people.search import entries_meant
from batch.prepare import prepare
from batch.prepare.context import RunContext

_OF_GAMES = ["counted", "reason", "change"]
_OF_PLAYERS = ["rating", "expected", "k", "change"]
_GAME_KEY = ["person", "other", "round", "meeting"]


class Ruling(NamedTuple):
    """A correction, or a decision to leave games out."""

    sheet: str
    cells: Cells
    notes: list[Text]  # what a correction did, with its reason
    sides: pd.Index  # the games that it bears on, as labels of `EventDetails.games`
    seats: pd.Index  # its player's


@dataclass(frozen=True)
class EventDetails:
    """The frames are those of a prepared event, with figures in points. `in_archive` is a player's person there."""

    info: EventInfo
    players: pd.DataFrame
    games: pd.DataFrame
    problems: list[Problem]
    rulings: list[Ruling]
    is_rated: bool
    reference: Cells  # how a correction names the event
    cells: Cells  # its row of the sheet Events
    holds: list[Cells]  # the rows that hold it back


def event_details(snapshot: Snapshot, parts: Sequence[EventPart], part: EventPart, facts: Facts) -> EventDetails:
    """Returns one of an event's `parts`. `facts` are the workbook as it is now, which the snapshot may not know yet."""
    context, archive, incoming = snapshot.context, snapshot.archive, loaded(part, snapshot)
    assert context is not None
    events = prepare(incoming.as_events(), context)
    events.games = events.games.reset_index(drop=True).assign(label=lambda games: games.index)
    event = next(iter(events))
    players = event.players.assign(points=total_points(event.players, event.games), in_archive=NOBODY)
    games = event.games.assign(counted=False, reason=event.games["left_out"].astype(object), change=np.nan)
    players = players.assign(expected=np.nan, k=np.nan, change=np.nan)
    problems, holds = _problems(event, part, archive), _holds(incoming, context.facts)

    is_rated = part.role == Role.EVENT and not holds and not has_error(problems)
    if is_rated and archive:
        players, games = _with_archives_figures(archive, parts, part, players, games)
    elif is_rated:
        players, games, problems = _with_own_figures(event, context, players, games)
    games = games.set_index("label").rename_axis(None)
    players, games = _one_row_each(players, games.assign(played=was_played(games)))
    return EventDetails(
        event.info,
        players,
        games,
        problems,
        list(_rulings(events, context.facts)),
        is_rated,
        reference_of(incoming, snapshot),
        as_it_stands(facts, "Events", _event_cells(snapshot, part, incoming)),
        [as_it_stands(facts, "Events", cells) for cells in holds],
    )


def _problems(event: Event, part: EventPart, archive: OpenArchive | None) -> list[Problem]:
    """Returns the part's problems. What was published as it is has none any more."""
    if archive and part.position is not None:
        return by_severity(archive.events.problems[part.position])
    if part.version:
        return []
    return by_severity(dict.fromkeys(event.problems))


def _holds(incoming: IncomingEvent, facts: Facts) -> list[Cells]:
    rows = [*filter(None, [incoming.held_by]), *holds_on_event(incoming.info, facts)]
    return [cells_of(row) for row in {row["row"]: row for row in rows}.values()]


def _event_cells(snapshot: Snapshot, part: EventPart, incoming: IncomingEvent) -> Cells:
    """Returns the event's own row. A published one goes by its version, since its file may hold another event now."""
    if not part.version:
        return cells_of(event_row(incoming.info, snapshot.facts))
    rows = [row for row in rows_about(part.version.info, snapshot.facts) if row["row"] > 0 and not has_rivals(row)]
    own = [row for row in rows if snapshot.facts.binding("Events", row).events == {part.info.number}]
    if own and (own[-1]["file"] or own[-1]["version"]):
        return cells_of(own[-1])
    return {"event": incoming.info.name, "version": part.version.info.digest}


def _with_own_figures(
    event: Event, context: RunContext, players: pd.DataFrame, games: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame, list[Problem]]:
    """Adds the figures of a single event's report, and returns its problems too."""
    rated = rate_event(event, context, tables=())
    figures = rated.players[rated.players.columns.intersection([*_OF_PLAYERS, "k_assumed"])]
    return players.assign(**figures), games.assign(**rated.games[_OF_GAMES]), list(rated.problems)


def _with_archives_figures(
    archive: OpenArchive, parts: Sequence[EventPart], part: EventPart, players: pd.DataFrame, games: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Adds the figures that the lists have.

    A table of rounds is shown whole, whichever part its games count in. Any other keeps only its own games.
    """
    players = players.assign(in_archive=_people(archive, part, players, games))
    is_whole = bool(games["round"].all())
    if not is_whole and "known_month" in games:
        is_own = games["known_month"].isin(part.months) if part.version else games["known_month"] != ON_NO_LIST
        games = games[is_own | games["known_month"].isna()]
    players = players.assign(points=total_points(players, games))
    sides = _listed_sides(archive, parts if is_whole else [part])
    if sides is None:
        return players, games

    on_a_list = games[(games["opponent"] != NOBODY) & ~games["left_out"].isin([FAULTY])]
    on_a_list = on_a_list.sort_values(["row", "column", "label"])
    keys = on_a_list[["round"]].assign(
        person=on_a_list["player"].map(players["in_archive"]), other=on_a_list["opponent"].map(players["in_archive"])
    )
    figures = _with_meetings(keys).join(_with_meetings(sides).set_index(_GAME_KEY), on=_GAME_KEY, how="inner")
    figures = figures.assign(expected=figures["expected"] / 100, change=figures["change"] / 100)
    games = games.assign(
        counted=games.index.isin(figures.index[figures["counted"]]),
        reason=figures["reason"].astype(object),
        change=figures["change"],
    )

    seat = games["player"].map(players["person"])
    counted = figures[figures["counted"]].groupby(seat)
    order_of_play = ["turn"] if "turn" in figures else ["day", "round"]
    rating = figures.sort_values(order_of_play, kind="stable").groupby(seat)["rating"].first()
    players = players.assign(
        rating=players["rating"].mask(players.index.isin(rating.index), rating),
        k=counted["k"].first().where(counted["k"].nunique() == 1),
        **counted[["expected", "change"]].sum(min_count=1),
    )
    return players, games


def _people(archive: OpenArchive, part: EventPart, players: pd.DataFrame, games: pd.DataFrame) -> np.ndarray:
    """Returns the archive's person in each seat; NOBODY for one who never played."""
    if part.position is not None:
        return archive.people.of_seat[archive.events.span(archive.events.players, part.position)]
    known = games.groupby("player")["known_person"].first().reindex(players.index).fillna(NOBODY).astype(int)
    return of_players(archive.people.register.roots(), known, NOBODY).to_numpy()


def _listed_sides(archive: OpenArchive, parts: Sequence[EventPart]) -> pd.DataFrame | None:
    """Returns the parts' sides as their lists have rated them, or None. It loads only those lists' games."""
    versions: dict[tuple[str, int], list[int]] = {}
    for part in parts:
        for month in part.months:
            version = part.version.id if part.version else archive.placements["version"][part.position]
            versions.setdefault((part.info.speed, month), []).append(version)
    of_lists = [
        sides_of_versions(archive.replays[speed].months[month], ids)
        for (speed, month), ids in sorted(versions.items())
        if speed in archive.replays and month in archive.replays[speed].months
    ]
    if not of_lists:
        return None
    # In the order of the file, like the games that they are matched with.
    sides = pd.concat(of_lists, ignore_index=True).sort_values(["event", "row", "column"], kind="stable")
    roots = np.asarray(archive.people.register.roots())
    return sides.assign(person=roots[sides["person"]], other=roots[sides["other"]])


def _with_meetings(sides: pd.DataFrame) -> pd.DataFrame:
    """Numbers the games that two people have played in one round, or in an event without rounds."""
    sides = sides.astype(dict.fromkeys(_GAME_KEY[:-1], int))
    return sides.assign(meeting=sides.groupby(_GAME_KEY[:-1]).cumcount())


def _one_row_each(players: pd.DataFrame, games: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Takes together the entries of a player whom a game list spells in several ways, in the order of the numbers."""
    person = players["person"]
    games = games.assign(**{key: of_players(person, games[key], NOBODY) for key in ("player", "opponent")})
    players = players.assign(points=players.groupby("person")["points"].sum())
    return players[person == players.index].sort_values("no", kind="stable"), games


def _rulings(events: Events, facts: Facts) -> Iterator[Ruling]:
    """Yields the rulings on a prepared event, each with the games or the player that it has found there."""
    for sheet in (CORRECTIONS, LEFT_OUT):
        for row in facts.rows(sheet):
            if not cells_of(row) or not events_meant(events, facts, sheet, row):
                continue
            parties, sides = seats_meant(events, 0, facts, sheet, row), pd.Index([])
            if sheet == LEFT_OUT or row["result"]:
                sides = games_meant(events, 0, row, list(parties.values()), facts.binding(sheet, row))
            seats = parties.get("player", events.players.index[:0])
            if row.get("name") and seats.empty:
                seats = events.players.index[entries_meant(events.players, row["name"])]
            seats = pd.Index(events.players["person"][seats].unique())
            notes = _notes(events.problems[0], row["row"]) if sheet == CORRECTIONS else []
            if notes or (sheet == LEFT_OUT and len(sides)):
                yield Ruling(sheet, cells_of(row), notes, sides, seats)


def _notes(problems: Sequence[Problem], row: int) -> list[Text]:
    """Returns what that row of the corrections has corrected."""
    of_row = (problem for problem in problems if problem.code == "corrected" and problem.row == max(row, 0))
    return list(dict.fromkeys(problem.message for problem in of_row))
