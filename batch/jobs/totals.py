"""Totals several events as one period, for each player who can be followed across them."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from batch.editions import Edition
from batch.jobs.packed import Packed
from batch.model.event import COPY_SHARE, TELLING_GAMES, EventInfo
from batch.model.names import id_key, name_key, share_a_word
from batch.model.problems import Problem, count_of, problem
from batch.model.results import Period, RatedEvent
from batch.rules.elo.period import period_totals

_ENTRY = ["id", "name", "title", "federation", "rating", "k_listed", "k_assumed", "k_if_new", "games", "opponent_total"]
_LONGEST_PERIOD_DAYS = 62


@dataclass(frozen=True)
class Contribution:
    """The little of an event that the period needs, so that a long run does not keep whole events."""

    info: EventInfo
    edition: Edition
    entries: Packed[pd.DataFrame]
    players: int
    rated_games: int
    assumed_k: int
    results: np.ndarray  # a number for each game, the same in any copy of the event; sorted


def contribution(rated: RatedEvent) -> Contribution:
    players, games = rated.players, rated.games
    first_entries = players[players["person"] == players.index]
    entries = first_entries[_ENTRY].assign(
        change=first_entries["change"] * 100,
        new_rating=first_entries["new_rating"],
        score=first_entries["score_hundredths"],
        expected=first_entries["expected_hundredths"],
        k_assumed=first_entries["k_assumed"] & (first_entries["games"] > 0),
    )
    played = games[games["played"]]
    keys = {name: name_key(name) for name in players["name"]}
    sides = zip(played["name"].map(keys), played["opponent"].map(keys), played["result"], strict=True)
    meetings = Counter(side for side in sides if side[0] < side[1])
    results = [f"{side} {number}" for side, count in meetings.items() for number in range(count)]
    return Contribution(
        rated.info,
        rated.edition,
        Packed(entries),
        len(entries),
        int(games["expected"].notna().sum()) // 2,
        rated.assumed_k,
        np.sort(pd.util.hash_array(np.array(results, dtype=object))),
    )


def total_period(contributions: list[Contribution], refused: list[str]) -> Period:
    in_order = sorted(contributions, key=lambda one: one.info.start or date.max)
    counted, problems = _without_repeats(in_order)
    by_list: dict[tuple[str, str], list[Contribution]] = {}
    for one in counted:
        by_list.setdefault((one.info.speed, one.edition.family or one.edition.name), []).append(one)
    ends = [one.info.end for one in counted if one.info.end]
    if ends and (max(ends) - min(ends)).days > _LONGEST_PERIOD_DAYS:
        problems.append(
            problem(
                "several-periods",
                f"The summary totals events that ended from {min(ends)} to {max(ends)} as one period.",
            )
        )
    events = pd.DataFrame(
        [
            (one.info.name, str(one.info.start or ""), str(one.info.end or ""), one.info.speed, one.edition.name,
             one.players, one.rated_games, one.assumed_k, Path(one.info.source.file).name)
            for one in counted
        ],
        columns=["event", "start", "end", "speed", "rules", "players", "games", "assumed_k", "file"],
    )  # fmt: skip
    players = pd.concat(
        [_list_totals(group).assign(speed=speed) for (speed, _), group in by_list.items()], ignore_index=True
    )
    return Period(events, players, tuple(problems), tuple(refused))


def _without_repeats(contributions: list[Contribution]) -> tuple[list[Contribution], list[Problem]]:
    """Only an exact copy is left out: of two that differ, nothing tells which is the corrected one."""
    left_out, problems = set(), {}
    for (later, earlier), shared in _games_in_common(contributions).items():
        one, other = contributions[later], contributions[earlier]
        sizes, file = (len(one.results), len(other.results)), other.info.source.file
        if shared == max(sizes):
            if len({(info.name, info.start, info.speed) for info in (one.info, other.info)}) == 1:
                left_out.add(later)
            times = "once" if later in left_out else "twice"
            problems[later] = f"These are the same games as in {file}; the summary counts them {times}."
        elif shared >= max(TELLING_GAMES, COPY_SHARE * min(sizes)) and one.info.speed == other.info.speed:
            alike = f"{count_of(shared, 'game')} of its {sizes[0]} have the same players and result in {file}"
            problems.setdefault(later, f"This may be another version of one event: {alike}. The summary counts both.")
    return (
        [one for position, one in enumerate(contributions) if position not in left_out],
        [contributions[at].info.source.problem("repeated-event", message) for at, message in sorted(problems.items())],
    )


def _games_in_common(contributions: list[Contribution]) -> dict[tuple[int, int], int]:
    """By the positions of a later and an earlier event, for those that may be copies."""
    sizes = [len(one.results) for one in contributions]
    results = np.concatenate([one.results for one in contributions])
    order = np.argsort(results, kind="stable")
    results, owners = results[order], np.repeat(np.arange(len(sizes)), sizes)[order]
    shared = {}
    for later, one in enumerate(contributions):
        spans = zip(results.searchsorted(one.results), results.searchsorted(one.results, "right"), strict=True)
        counts = np.bincount(np.concatenate([[later], *(owners[first:end] for first, end in spans)]))[:later]
        for earlier in np.flatnonzero((counts > 0) & (counts >= COPY_SHARE * np.minimum(sizes[:later], sizes[later]))):
            shared[later, int(earlier)] = int(counts[earlier])
    return shared


def _people(entries: pd.DataFrame) -> np.ndarray:
    """By ID, if the name bears it out; else by name and federation. Namesakes in one event stay apart."""
    name_of_id: dict[str, str] = {}
    ids = []
    for player_id, name in zip(entries["id"].map(id_key), entries["name"], strict=True):
        same = share_a_word(name, name_of_id.setdefault(player_id, name))
        ids.append(np.nan if not player_id else player_id if same else f"{player_id} {name_key(name)}")
    known_id = pd.Series(ids, dtype=object)
    names = entries["name"].map(name_key)
    federation = entries["federation"].replace("", np.nan)
    federation = federation.fillna(
        federation.groupby(names).transform("first").where(federation.groupby(names).transform("nunique") == 1)
    )
    label = names + "|" + federation.fillna("").astype(str)
    only_id = known_id.groupby(label).transform("first").where(known_id.groupby(label).transform("nunique") == 1)
    key = known_id.fillna(only_id).fillna(label).astype(str)
    namesake = pd.DataFrame({"key": key, "event": entries["event"]}).duplicated(keep=False)
    return pd.factorize(key.mask(namesake, key + "|" + entries.index.astype(str)))[0]


def _list_totals(group: list[Contribution]) -> pd.DataFrame:
    entries = pd.concat([one.entries.unpack().assign(event=at) for at, one in enumerate(group)], ignore_index=True)
    entries["person"] = _people(entries)
    edition = group[-1].edition
    totals = period_totals(entries, edition)
    who = entries[["id", "name", "title", "federation"]].replace("", np.nan).groupby(entries["person"]).last()
    sentences = (
        (totals["k_assumed"], "K is assumed."),
        (
            (totals["events"] > 1) & (not edition.rounds_once),
            "Each event is rated from its own file's rating; the new rating is the latest's.",
        ),
        (totals["limited"], f"K is lowered so that K x games is at most {edition.k_limit}{edition.cite('k')}."),
        (totals["ratings_differ"], "The events show different ratings; the latest is used."),
        (totals["below_floor"], f"Below the floor of {edition.floor}: unrated on the next list."),
        (totals["dropped_first"] & (totals["games"] > 0), "A first event without points is dropped."),
    )
    notes = totals["first_rating_note"].fillna("").astype(str)
    for applies, sentence in sentences:
        notes = notes.mask(applies, notes + " " + sentence)
    hundredths = {key: totals[key] / 100 for key in ("score", "expected", "change", "change_at_k40")}
    table = totals.join(who).assign(**hundredths, notes=notes.str.strip())
    return table.loc[table["name"].map(name_key).sort_values(kind="stable").index]
