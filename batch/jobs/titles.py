"""Follows an archive's players towards their titles (B.01 1.3 and 1.5)."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from batch.archive.earlier_checks import only_earlier
from batch.archive.publishing import NORMS
from batch.archive.run_outcome import OpenArchive
from batch.editions.title_rules import title_rules
from batch.jobs.one_event import rate_event
from batch.ledger.stored_lists import read_derived
from batch.model.columns import TITLES
from batch.model.event import Event
from batch.model.reasons import objects
from batch.model.results import RatedEvent
from batch.model.schemas import NOBODY
from batch.period.replay import Replay
from batch.prepare import prepare
from batch.rules.norms.attempts import FEWEST_GAMES_SHOWN
from batch.rules.norms.progress import title_progress

# What the ledger keeps of a norm: all that a title and the event's page on the site need, so that neither judges it
# again. `at` is the event's number. `opponents` has each one's name, as `reason` may quote it, with their `person`.
_OF_NORMS = [
    "person", "norm", "verdict", "credited", "exemption", "basis", "event", "at", "month",
    "games", "score", "opponent_average", "performance", "reason", "dropped", "lifted", "checks", "sex", "opponents",
]  # fmt: skip


def titles(archive: OpenArchive, last: float = np.inf) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table `titles` with its `person`, and all the norms that were judged: from the standard list, up to a month.

    Norms and ratings from before the archive are not known.
    """
    if (replay := _list_for_titles(archive)) is None:
        return pd.DataFrame(columns=["person", *TITLES]), pd.DataFrame(columns=_OF_NORMS)
    closed = archive.window.closed[replay.speed]
    stored = (read_derived(archive.published.ledger, replay.speed, month, NORMS) for month in closed)
    judged = pd.concat([*(rows for rows in stored if len(rows)), norms_of_this_run(archive)], ignore_index=True)
    judged = judged[judged["month"] <= last]
    norms = reached_norms(judged)
    record, opening = replay.months[max(month for month in replay.months if month <= last)], replay.opening_players
    people = archive.people.table.assign(
        highest=np.fmax(record.highest, record.closing["peak"]),
        lowest=record.lowest,
        title_known=archive.people.table.index.isin(opening.index) & _has_titles(opening),
    )
    is_near = (people["highest"] >= min(title.rating for title in title_rules().titles.values())) & ~people["pending"]
    is_near.loc[only_earlier(archive.people, [replay])] = False
    return title_progress(people[is_near | people.index.isin(norms["person"])], norms, title_rules()), judged


def reached_norms(judged: pd.DataFrame) -> pd.DataFrame:
    """The norms whose result is enough, each once. Their verdict is "achieved" or "unknown"."""
    # An event that went on after a list has its norms in each part. Only the last has them whole, and may miss them.
    final = judged.drop_duplicates(["at", "person", "norm"], keep="last")
    return final[(final["verdict"] != "missed") & final["credited"].notna()]


def _list_for_titles(archive: OpenArchive) -> Replay | None:
    replay = archive.replays.get("standard")
    return replay if replay and replay.edition_of_list(replay.newest).is_fide else None


def norms_of_this_run(archive: OpenArchive) -> pd.DataFrame:
    """Returns the norms in the events of the lists that this run has rated, and not taken from the ledger."""
    parts = [pd.DataFrame(columns=_OF_NORMS)]
    if replay := _list_for_titles(archive):
        opening = replay.opening_players
        parts += [_norms(archive, replay, position, opening) for position in _strong_events(archive, opening)]
    return pd.concat(parts, ignore_index=True)


def _strong_events(archive: OpenArchive, opening: pd.DataFrame) -> Iterator[int]:
    """Yields the positions of this run's standard events that have the titled players and the games for a norm."""
    events, rules = archive.events, title_rules()
    holders = opening.index[opening["title"].isin(rules.title_holders)]
    is_titled = events.players["title"].isin(rules.title_holders) | np.isin(archive.people.of_seat, holders)
    titled = events.players["event"][is_titled].value_counts()
    games = events.games[["event", "player", "month"]]
    games = games[games["event"].isin(titled.index[titled >= rules.fewest_qualifying])]
    last_month = games.groupby("event")["month"].max()
    most_games = games.groupby(["event", "player"]).size().groupby("event").max()
    is_strong = last_month.isin(list(archive.replays["standard"].rated_months)) & (most_games >= FEWEST_GAMES_SHOWN)
    for position in last_month.index[is_strong].tolist():
        info = events.infos[position]
        is_loose_games = info.by_game_date and not info.parts
        if info.speed == "standard" and not is_loose_games:
            yield position


def _has_titles(opening: pd.DataFrame) -> bool:
    """Whether the opening list gives titles. Only then does a blank mean that a player has none."""
    return bool((opening["title"] != "").any())


def _norms(archive: OpenArchive, replay: Replay, position: int, opening: pd.DataFrame) -> pd.DataFrame:
    """Returns the norms of the event at that position that were reached or nearly so, by the archive's `person`."""
    # The event is prepared afresh, since placing it has dropped its byes.
    (event,) = prepare(archive.incoming[position].as_events(), archive.context)
    person = archive.people.of_seat[archive.events.span(archive.events.players, position)]
    event = replace(
        event,
        players=_with_known_details(event.players, archive.people.table, opening, person),
        problems=(*event.problems, *archive.events.problems[position]),
    )
    rated = rate_event(_with_list_ratings(event, archive, replay, position), archive.context, ["norms"])
    norms = rated.norms
    assert norms is not None
    info = archive.events.infos[position]
    norms = norms.assign(
        person=person[norms["person"].to_numpy(int)],
        sex=norms["person"].map(rated.players["sex"]),
        opponents=objects([_opponents(rated, seat, person) for seat in norms["person"]]),
        event=info.label,
        at=info.number,
        month=archive.events.games_of(position)["month"].max(),
    )
    only_person = archive.placements["only_person"].iat[position]
    if only_person >= 0:
        norms = norms[norms["person"] == only_person]
    return norms[_OF_NORMS]


def _opponents(rated: RatedEvent, seat: int, person: np.ndarray) -> tuple[tuple[str, int], ...]:
    """Returns the name in the event and the archive's key of each whom that entrant met. `person` has each seat's."""
    games = rated.games[(rated.games["person"] == seat) & (rated.games["opponent"] != NOBODY)]
    seats = np.union1d(games["opponent"], games["other"])  # they differ for somebody who entered twice
    return tuple(zip(rated.players["name"][seats], person[seats].tolist(), strict=True))


def _with_known_details(
    players: pd.DataFrame, people: pd.DataFrame, opening: pd.DataFrame, person: np.ndarray
) -> pd.DataFrame:
    """Fills an event's blank federations and sexes from the archive's people, and titles from its opening list."""
    known = people.reindex(person).set_axis(players.index)
    listed = opening.reindex(person).set_axis(players.index)
    return players.assign(
        **{key: players[key].mask(players[key] == "", known[key].fillna("")) for key in ("federation", "sex")},
        **{key: players[key].mask(players[key] == "", listed[key].fillna("")) for key in ("title", "second_title")},
        title_known=players["title_known"] | (listed["title"].notna() & _has_titles(opening)),
    )


def _with_list_ratings(event: Event, archive: OpenArchive, replay: Replay, position: int) -> Event:
    """Returns the event with the ratings of the list in force at its start; if it was split, on each game's day."""
    placed, info = archive.events.games_of(position), event.info
    listed = replay.figure_in("rating", placed["basis"].to_numpy(), placed["person"].to_numpy())
    seat = placed["player"] - archive.events.span(archive.events.players, position).start
    rating = pd.Series(listed, placed.index, dtype=float).fillna(placed["in_file"].astype(float))
    players = event.players.assign(rating=rating.groupby(seat).first().reindex(event.players.index))
    if placed["basis"].nunique() < 2:
        return replace(event, players=players)
    games, by_slot = event.games, rating.groupby([seat, placed["slot"]]).first()
    then = {
        key: by_slot.reindex(pd.MultiIndex.from_frame(games[[side, "slot"]])).to_numpy()
        for key, side in (("rating_then", "player"), ("opponent_then", "opponent"))
    }
    games = games.assign(**then, day=games["day"].clip(lower=1))
    info = replace(info, monthly_editions=((date.min, info.edition),))
    return replace(event, info=info, players=players, games=games)
