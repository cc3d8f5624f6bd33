"""Applies the officer's corrections of results, ratings and names. The arbiter's file stays as it is."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from batch.facts.confirmations import subject_of
from batch.facts.rulings import events_meant, games_meant, mark_applied, seats_meant, why_no_game
from batch.facts.workbook_layout import Facts, Row
from batch.model.event import MARKS
from batch.model.events import Events
from batch.model.messages import Message, Text, rating_or_unrated, sentences
from batch.model.schemas import NOBODY, POINTS, RATING_COLUMNS
from batch.people.search import entries_meant

SHEET = "Corrections"
_OTHER_SIDE = {
    "win": "loss",
    "draw": "draw",
    "loss": "win",
    "forfeit win": "forfeit loss",
    "forfeit loss": "forfeit win",
}


class _Target(NamedTuple):
    """A row, and where it applies."""

    row: Row
    event: int
    parties: dict[str, pd.Index]  # the seats of its "player" and of any "opponent"

    @property
    def seats(self) -> list[int]:
        return self.parties["player"].tolist()


def correct_names(events: Events, facts: Facts) -> None:
    """Applies the corrected names. It comes before the spellings are merged, so a misspelt name joins the right one."""
    for target in _targets(events, facts, "name"):
        row, seats = target.row, target.seats
        was = events.players["name"][seats[0]]
        events.players.loc[seats, "name"] = row["name"]
        idle = "name" if was == row["name"] else ""
        mark_applied(events, target.event, SHEET, row, list(target.parties.values()), idle=idle)
        _note(events, facts, target, seats, Message("corrected.name", was=was, name=row["name"]))


def correct_results(events: Events, facts: Facts) -> None:
    """Applies each corrected result to both sides of its game, whatever either cell holds."""
    for target in _targets(events, facts, "result"):
        row, info, games = target.row, events.infos[target.event], events.games
        sides = _sides(events, target, facts)
        if not sides:
            if not info.published_on:  # or else it may fit another part of the event
                events.problems[target.event].append(why_no_game(events, target.event, facts, SHEET, row))
            continue
        was, in_file = games["text"][sides[0]], games["outcome"][sides[0]]
        pair = games["player"][sides].tolist()
        is_so = games["outcome"][sides].tolist() == [row["result"], _OTHER_SIDE[row["result"]]]
        idle = "result" if is_so and games["opponent"][sides].tolist() == pair[::-1] else ""
        if not _still_applies(events, facts, target, in_file, row["result"], MARKS.get(in_file, was), idle):
            continue
        _set_result(events, facts, target.event, sides, row["result"])
        name, opponent = events.players["name"][pair]
        what = Message("corrected.result", name=name, opponent=opponent, result=MARKS[row["result"]], was=was)
        _note(events, facts, target, pair, what)


def _set_result(events: Events, facts: Facts, event: int, sides: list[int], outcome: str) -> None:
    """Gives the first side that outcome and the second its opposite, and drops the problems of their cells."""
    games, event_games = events.games, events.games_of(event)
    pair = games["player"][sides].tolist()
    cells = set(zip(games["row"][sides], games["column"][sides], strict=True))
    outcomes = [outcome, _OTHER_SIDE[outcome]]
    # The event may have a scoring of its own, such as 3-1-0.
    scoring = POINTS | event_games["points"].groupby(event_games["outcome"].astype(str)).first().to_dict()
    games.loc[sides, "points"] = np.array([scoring[outcome] for outcome in outcomes], np.float32)
    games.loc[sides, "outcome"] = outcomes
    games.loc[sides, "agreed"] = len(cells) == 1
    games.loc[sides, "opponent"] = np.array(pair[::-1], np.int32)
    events.players.loc[pair, "printed_points"] = np.nan
    events.problems[event] = [
        problem
        for problem in events.problems[event]
        if problem.file == str(facts.path) or (problem.row, problem.column) not in cells
    ]


def _sides(events: Events, target: _Target, facts: Facts) -> list[int]:
    """The rows of the player's side and of the opponent's; none unless just one game fits."""
    row, seats, games = target.row, target.seats, events.games_of(target.event)
    meant = games.loc[games_meant(events, target.event, row, list(target.parties.values()), facts.binding(SHEET, row))]
    in_round = games[games["round"] == row["round"]] if row["round"] else meant
    players_sides = in_round[in_round["player"].isin(seats)]
    if len(players_sides) > 1:
        players_sides = players_sides[players_sides.index.isin(meant.index)]
    if len(players_sides) != 1:
        return []
    game = players_sides.iloc[0]
    if "opponent" in target.parties:
        others = target.parties["opponent"]
    elif game["opponent"] != NOBODY:
        others = [game["opponent"]]
    else:  # a cell that cannot be read names no opponent, but the opponent's cell names the player
        others = in_round["player"][in_round["opponent"].isin(seats)]
    other_sides = games[games["player"].isin(others) & (games["slot"] == game["slot"]) & ~games["player"].isin(seats)]
    if not game["round"]:
        other_sides = other_sides[other_sides["opponent"].isin(seats)]
    return [players_sides.index[0], other_sides.index[0]] if len(other_sides) == 1 else []


def correct_ratings(events: Events, facts: Facts) -> None:
    """Applies the corrected ratings. It comes after the lists, which a correction outranks."""
    for target in _targets(events, facts, "rating"):
        row, event, seats, players, games = target.row, target.event, target.seats, events.players, events.games
        was, plays = players["rating"][seats[0]], games["player"].isin(seats)
        idle = "rating" if was == row["rating"] and not players["rating_doubt"][seats[0]] else ""
        if not _still_applies(events, facts, target, f"{was:g}", f"{row['rating']:g}", rating_or_unrated(was), idle):
            continue
        players.loc[seats, ["rating", "rating_doubt", "settled"]] = [row["rating"], "", True]
        players.loc[seats, "rating_source"] = pd.Series(
            [Message("rating.corrected", row=row["row"])] * len(seats), seats
        )
        for key in RATING_COLUMNS:
            if key in games:
                games.loc[plays, key] = np.float32(row["rating"])
        rows = {*players["row"][seats], *games["row"][plays]}
        events.problems[event] = [
            problem
            for problem in events.problems[event]
            if problem.code != "unreadable-rating" or problem.row not in rows
        ]
        ratings = {"was": rating_or_unrated(was), "rating": rating_or_unrated(row["rating"])}
        concerned = sorted({*seats, *games["opponent"][plays]} - {NOBODY})
        _note(events, facts, target, concerned, Message("corrected.rating", name=players["name"][seats[0]], **ratings))


def _still_applies(
    events: Events, facts: Facts, target: _Target, in_file: str, corrected: str, shown: Text, idle: str
) -> bool:
    """Whether to apply the row. If a new version has neither the old value nor the corrected one, the officer is asked.

    It also records that the row has fitted the event. `shown` is the file's value as the question shows it.
    """
    row, event, info = target.row, target.event, events.infos[target.event]
    is_first_value = row["result"] is None or corrected == row["result"]  # the ledger keeps one value for a row
    mark_applied(events, event, SHEET, row, list(target.parties.values()), in_file if is_first_value else "", idle)
    at_first = facts.binding(SHEET, row).replaced
    if not (at_first and is_first_value) or in_file in (at_first, corrected):
        return True
    subject = subject_of(info.number, row["player"], row["round"], row["opponent"], in_file, corrected)
    answer = facts.confirmed(subject)
    if answer is not None:
        return answer
    about = {"event": info.name, "name": events.players["name"][target.seats[0]], "value": shown}
    events.problems[event].append(facts.problem(SHEET, row["row"], "to-confirm.correction", subject=subject, **about))
    return True


def _targets(events: Events, facts: Facts, key: str) -> Iterator[_Target]:
    """Where each row applies that corrects the field `key`. Reports a row without a reason, or without one player."""
    for row in facts.rows(SHEET):
        if row[key] is None:
            continue
        who, fault = row["player"] or "", partial(facts.fault, SHEET, row["row"])
        for event in events_meant(events, facts, SHEET, row):
            info, players = events.infos[event], events.players_of(event)
            parties = seats_meant(events, event, facts, SHEET, row)
            if not len(parties.get("player", ())):
                parties["player"] = _renamed_seats(players, who, facts)
            person = players["person"] if "person" in players else players["no"]
            people = person[parties["player"]].nunique()
            if not row["reason"]:
                events.problems[event].append(fault("reason", "bad-facts.needs-reason"))
            elif people == 1:
                yield _Target(row, event, parties)
            elif people or not info.published_on:
                code = "bad-facts.which-player" if people or not who else "bad-facts.not-in-event"
                events.problems[event].append(fault("player", code, who=who, event=info.name, count=people))


def _renamed_seats(players: pd.DataFrame, who: str, facts: Facts) -> pd.Index:
    """The seats of the player whom another row has given a new name in place of `who`."""
    for row in facts.rows(SHEET):
        if row["name"] and row["player"] == who and (positions := entries_meant(players, row["name"])):
            return players.index[positions]
    return players.index[:0]


def _note(events: Events, facts: Facts, target: _Target, seats: list[int], what: Message) -> None:
    """Records the correction among the event's problems, and beside the players in those seats."""
    note = Message("corrected", what=what, reason=target.row["reason"].rstrip("."))
    events.players["corrected"] = events.players["corrected"].astype(object)
    for seat in seats:
        events.players.loc[seat, "corrected"] = sentences([events.players["corrected"][seat], note])
    events.problems[target.event].append(facts.problem(SHEET, target.row["row"], "corrected", **note.params))
