"""Completes an event's players from the lists, and reports where they differ."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from batch.editions import Edition
from batch.model.event import SYSTEM_FACTS, Event, EventInfo, date_is_assumed
from batch.model.names import share_a_word
from batch.model.problems import WARNING, Problem, count_of, problem, some_of
from batch.people.lists import FARTHEST_RATING, Matches, match_rest, match_start_list
from batch.prepare.desk import Desk
from batch.prepare.players import doubtful_careers
from batch.prepare.rating_columns import NATIONAL, choose_column, wants_national
from batch.readers.layouts.lists import PlayerList

_MOST_NAMES = 200


def with_lists(event: Event, desk: Desk, edition: Edition) -> Event:
    """Adds `listed` (found in some list), `settled` (the rating is a list's) and `list_doubt`.

    The first list to give a fact wins.
    """
    players = event.players.assign(listed=False, settled=False, list_doubt="")
    event = replace(event, players=players)
    # Start lists come first, since they give the IDs by which the others are searched.
    for source in sorted(desk.lists, key=lambda found: not found.is_numbered):
        event = _with_list(event, source, desk, edition)
    missing = event.players[~event.players["listed"]]
    if desk.lists and len(missing):
        who = [f"{row.name} ({row.list_doubt})" if row.list_doubt else row.name for row in missing.itertuples()]
        message = f"Not found in the lists: {count_of(len(missing), 'player')}. {some_of(who, _MOST_NAMES)}."
        event = event.with_problems([event.info.source.problem("not-in-list", message)])
    return event


def _with_list(event: Event, source: PlayerList, desk: Desk, edition: Edition) -> Event:
    players, options, speed = event.players.copy(), desk.options, event.info.speed
    positions = (
        np.arange(len(source)) if source.is_numbered else source.find(list(players["id"]), list(players["name"]))
    )
    listed, info, _ = source.players(positions, speed)
    national = wants_national(edition, options.ratings)
    key = choose_column(listed, speed, national)
    if key == NATIONAL and not national and (players["rating"] > 0).any():
        key = ""
    listed["rating"] = listed[key] if key else np.nan

    matches = match_start_list(event, source, listed) if source.is_numbered else Matches()
    # A pairing rating may be on another scale, so it cannot speak against a match.
    match_rest(players, listed, matches, trust_list=event.info.pairing_ratings)
    players.loc[list(matches.doubts), "list_doubt"] = list(matches.doubts.values())
    if not matches.rows:
        return replace(event, players=players)
    found = listed.loc[list(matches.rows.values())].set_axis(list(matches.rows))
    # A bad cell matters only on a row that is used.
    problems = [*source.problems, *source.players(positions[sorted(set(matches.rows.values()))], speed)[2]]
    name = Path(info.source.file).name
    if matches.by_name:
        problems.append(
            problem(
                "matched-by-name",
                f"Found in {name} by name: {count_of(len(matches.by_name), 'player')}.",
                info.source.file,
            )
        )
    if key:
        problems += _take_ratings(players, found, event.info, info, key, matches.is_own, options.prefer_list)
    if key == NATIONAL and not national:
        problems.append(
            info.source.problem("not-fide-ratings", f"{name} has only national ratings, and they are used.")
        )
    problems += doubtful_careers(found, info) if edition.is_fide and not options.k else []
    problems += _conflicts(players.loc[found.index], found, info)
    _take_facts(players, found, info)
    has_titles = (listed["title"] != "").any() or "title" in info.cell_columns
    players.loc[found.index, "title_known"] |= has_titles
    players.loc[found.index, "listed"] = True
    return replace(event, players=players).with_problems(problems)


def _cells(info: EventInfo, rows: pd.Series, key: str) -> list[str]:
    name = Path(info.source.file).name
    return [f"{name}, {info.source.at(row, info.cell_columns.get(key, 0))}" for row in rows]


def _take_ratings(
    players: pd.DataFrame,
    found: pd.DataFrame,
    event: EventInfo,
    info: EventInfo,
    key: str,
    is_own: bool,
    prefer_list: bool,
) -> list[Problem]:
    found = found[~players.loc[found.index, "settled"]]
    own, theirs = players.loc[found.index, "rating"], found["rating"].fillna(0)
    lacking = own.isna()
    # In rapid and blitz a file rightly shows the standard rating of a player who has no other.
    borrowed = (theirs == 0) & (own == found["standard"])
    differs = ~lacking & (own != theirs) & ~borrowed
    replaced = lacking | (differs & (is_own or prefer_list))
    taken = found.index[replaced]
    players.loc[taken, "rating"] = theirs[taken].where((theirs > 0) | is_own | ~lacking)
    players.loc[taken, "rating_source"] = np.where(theirs[taken] > 0, _cells(info, found["row"][taken], key), "")
    players.loc[found.index[(replaced & (theirs > 0)) | is_own], "settled"] = True
    players.loc[taken, "rating_doubt"] = ""
    players.loc[found.index[borrowed], "borrowed"] = True

    name, heading = Path(info.source.file).name, info.rating_headings.get(key, "")
    problems = []
    if is_own:
        message = (
            f'{name} is the event\'s start list; its ratings under "{heading}" are used, and change'
            f" {count_of(differs.sum(), 'rating')}."
        )
        return [info.source.problem("start-list-used", message)]
    if (filled := lacking & (theirs > 0)).any():
        problems.append(
            info.source.problem(
                "rating-from-list", f'Taken from "{heading}" in {name}: {count_of(filled.sum(), "rating")}.'
            )
        )
    if differs.any():
        problems.append(_differences(players["name"], own[differs], theirs[differs], info, prefer_list))
    compared = (own > 0) & (theirs > 0)
    month = (
        info.start
        and event.start
        and not date_is_assumed(event)
        and info.start.replace(day=1) != event.start.replace(day=1)
    )
    if month or (differs & compared).sum() >= max(3, compared.sum() / 4):
        why = (
            f"it is dated {info.start:%B %Y}"
            if month
            else f"{(differs & compared).sum()} of {compared.sum()} ratings differ"
        )
        problems.append(info.source.problem("list-month", f"{name} looks like another month's list: {why}."))
    return problems


def _differences(names: pd.Series, own: pd.Series, theirs: pd.Series, info: EventInfo, prefer_list: bool) -> Problem:
    def shown(rating: float) -> str:
        return f"{rating:g}" if rating else "unrated"

    gaps = (own - theirs).abs().sort_values(ascending=False, kind="stable")
    who = [f"{names[at]}: file {shown(own[at])}, list {shown(theirs[at])}" for at in gaps.index]
    used = "list's" if prefer_list else "file's"
    message = (
        f"The file and the list differ on {count_of(len(who), 'rating')}; the {used} are used."
        f" {some_of(who, _MOST_NAMES)}."
    )
    return info.source.problem("rating-differs", message, severity=WARNING if gaps.iloc[0] > FARTHEST_RATING else "")


def _conflicts(own: pd.DataFrame, found: pd.DataFrame, info: EventInfo) -> list[Problem]:
    problems = []
    for key, what in (("born", "birth year"), ("k", "K")):
        for at in found.index[(own[key] - found[key]).abs() > 0]:
            message = f"{own['name'][at]} has the {what} {own[key][at]:g}, and this list says {found[key][at]:g}."
            problems.append(
                info.source.problem("list-conflict", message, found["row"][at], info.cell_columns.get(key, 0))
            )
    for name, player_id, theirs, row in zip(own["name"], own["id"], found["name"], found["row"], strict=True):
        if theirs and name != player_id and not share_a_word(name, theirs):
            problems.append(
                info.source.problem(
                    "list-conflict", f"ID {player_id} is {name} in the event, and {theirs} in this list.", row
                )
            )
    return problems


def _take_facts(players: pd.DataFrame, found: pd.DataFrame, info: EventInfo) -> None:
    own = players.loc[found.index]
    new_k = found.index[own["k"].isna() & found["k"].notna()]
    players.loc[new_k, "k_source"] = [f"the list {cell}" for cell in _cells(info, found["row"][new_k], "k")]
    for key in ("k", "born", "rated_games", "peak", *SYSTEM_FACTS):
        players.loc[found.index, key] = own[key].fillna(found[key])
    players.loc[found.index, "standard"] = own["standard"].where(own["standard"] > 0, found["standard"])
    for key in ("id", "title", "federation", "club", "sex"):
        players.loc[found.index, key] = own[key].where(own[key] != "", found[key])
    # A game list may give only IDs, and narrow columns cut names off.
    fuller = (found["name"] != "") & (own["name"] == own["id"])
    players.loc[found.index[fuller], "name"] = found["name"][fuller]
