"""What the officer has said of players."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from batch.facts.workbook_layout import ALL, OTHER_LIST, Facts, Row
from batch.model.edition import Edition
from batch.model.event import EventInfo, Origin
from batch.model.events import Events
from batch.model.names import name_key
from batch.model.problems import NOTE, Problem
from batch.people.search import Mentions

_ANSWERS = ("k", "born", "id", "title", "sex", "federation", "standard", "fide_id", "club", "region", "aliases")
Answers = dict[int, list[Row]]  # by a player's position


class PlayerRows:
    """Rows of the sheet Players, findable by player."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._rows: list[Row] = []
        self._mentions = Mentions()
        for row in rows:
            self.add(row)

    def __len__(self) -> int:
        return len(self._rows)

    def add(self, row: Row) -> None:
        flags = (row["known_federation"], row.get("federation") or "") if row["known_federation"] else ()
        self._mentions.add(row["name"] or "", [row.get(key) or "" for key in ("known_id", "id")], flags)
        self._rows.append(row)

    def of(self, name: str, federation: str, player_id: str) -> list[Row]:
        """The rows about that player."""
        return [self._rows[position] for position in self._mentions.about(name, federation, player_id)]


def _answered(facts: Facts) -> list[Row]:
    """The rows of the sheet Players that have any answer."""
    return [row for row in facts.rows("Players") if any(row[key] is not None for key in _ANSWERS)]


def answers_in(events: Events, facts: Facts) -> Answers:
    """The rows of the sheet Players about each of the events' players. Namesakes go by the event and the number."""
    if not _answered(facts):
        return {}
    index, answers = PlayerRows(facts.rows("Players")), {}
    players = list(events.players[["event", "name", "federation", "id", "no"]].itertuples())
    namesakes = Counter((player.event, name_key(player.name), player.federation) for player in players if not player.id)
    for player in players:
        rows = index.of(player.name, player.federation, player.id)
        if rows and not player.id:
            has_namesake = namesakes[player.event, name_key(player.name), player.federation] > 1
            if has_namesake or _are_about_namesakes(rows):
                event_names = events.infos[player.event].names
                rows = [row for row in rows if row["event"] in event_names and row["no"] == player.no]
        if rows:
            answers[player.Index] = rows
    return answers


def _are_about_namesakes(rows: list[Row]) -> bool:
    """Whether two of the rows, which have one name, were asked for numbered players of one event."""
    events = [(row["event"], row["speed"], row["date"]) for row in rows if row["no"]]
    return len(set(events)) < len(events)


def answers_about(people: pd.DataFrame, facts: Facts) -> Answers:
    """The answered rows of the sheet Players about each of a list's players."""
    return _rows_by_player(people, _answered(facts))


def _rows_by_player(people: pd.DataFrame, rows: list[Row]) -> Answers:
    if not rows:
        return {}
    index, answers = PlayerRows(rows), {}
    for person, name, federation, player_id in people[["name", "federation", "id"]].itertuples():
        if about_person := index.of(name, federation, player_id):
            answers[person] = about_person
    return answers


def _answer_for(rows: list[Row], key: str, start: date | None) -> Row | None:
    """The latest answer given for this event or an earlier one; failing that, the next after it."""
    answered = sorted(
        (row for row in rows if row[key] is not None), key=lambda row: (row["date"] or date.min, row["row"])
    )
    in_time = [row for row in answered if (row["date"] or date.min) <= (start or date.max)]
    return in_time[-1] if in_time else next(iter(answered), None)


def with_answers(
    players: pd.DataFrame, answers: Answers, keys: Iterable[str], infos: Sequence[EventInfo] = ()
) -> pd.DataFrame:
    """The players, with the officer's answers in the columns `keys`.

    With `infos`, each player gets the answers for the date of their event; without, the latest.
    """
    players = players.copy(deep=False)
    starts = {player: infos[players["event"].iat[player]].start for player in answers} if infos else {}
    for key in keys:
        given = {}
        for player, rows in answers.items():
            if row := _answer_for(rows, key, starts.get(player)):
                given[player] = "" if row[key] == "none" else row[key]
        if given:
            players.loc[list(given), key] = list(given.values())
            if key in ("title", "standard") and infos:
                players.loc[list(given), f"{key}_known"] = True
    return players


def answers_for_people(people: pd.DataFrame, facts: Facts) -> Answers:
    """The answered rows about each of an archive's people, by key.

    A row that is bound stays with its person, whoever has that name later.
    """
    answered = _answered(facts)
    answers = _rows_by_player(people, [row for row in answered if not facts.binding("Players", row).people])
    for row in answered:
        for person in facts.binding("Players", row).people:
            answers.setdefault(person, []).append(row)
    return answers


def typed_k(events: Events, answers: Answers) -> pd.DataFrame:
    """The `k` that the officer has typed for each player, for their event's list, by position.

    Beside it are its `row`, the `rating` and `year` that it was typed for, and whether this event `is_later`.
    """
    typed = {}
    for player, rows in answers.items():
        info = events.infos[events.players["event"].iat[player]]
        if row := _answer_for([row for row in rows if _reaches(row, info)], "k", info.start):
            year = row["date"].year if row["date"] else np.nan
            typed[player] = (row["k"], row["row"], row["rating"] or np.nan, year, _is_later(info, row))
    return pd.DataFrame(list(typed.values()), list(typed), ["k", "row", "rating", "year", "is_later"])


def ended_k(facts: Facts, typed: Any, name: str, edition: Edition) -> Problem:
    """The note that a rule has ended a typed K. `typed` is a row of `typed_k`."""
    return facts.problem(
        "Players", typed.row, "facts-unused.k", severity=NOTE, k=typed.k, name=name, article=edition.cite("k")
    )


def k_typed_for_list(answers: Answers, speed: str, edition: Edition) -> list[tuple[int, float, date | None]]:
    """Each person with a K for that list of an archive, and the day from which it holds."""
    typed = []
    for person, rows in answers.items():
        for row in rows:
            if row["k"] and is_for_list(row["speed"], speed, edition):
                typed.append((person, row["k"], row["date"]))
    return typed


def default_k(facts: Facts, speed: str, edition: Edition) -> int:
    """The officer's K for everybody on that list whose K nothing settles; 0 if none is stated.

    A row for this very list outranks one for all lists. Among equals, the last wins.
    """
    rows = [row for row in facts.rows("Defaults") if row["k"] and is_for_list(row["list"], speed, edition)]
    if not rows:
        return 0
    for_this_list = [row for row in rows if row["list"] not in (None, ALL)]
    return int((for_this_list or rows)[-1]["k"])


def is_for_list(named: str | None, speed: str, edition: Edition) -> bool:
    """Whether a row whose cell List is `named` applies to the list of that speed under those rules."""
    return named in (None, ALL, speed, list_name(speed, edition))


def list_name(speed: str, edition: Edition) -> str:
    """What the cell List calls the list. Only FIDE's go by speed, so that a club's K is not taken for FIDE's."""
    return speed if edition.follows_fide else OTHER_LIST


def _reaches(row: Row, info: EventInfo) -> bool:
    """Whether the row's K applies to the event.

    A K is for one list; and it says nothing of earlier years, when the player may have been a junior.
    """
    is_same_event = row["event"] in info.names
    # The row may have been asked for this very event while its speed was only assumed.
    was_assumed = (
        is_same_event and row["speed"] != OTHER_LIST and info.speed_source == Origin.FACTS and info.edition.follows_fide
    )
    in_time = is_same_event or (row["date"] or date.min) <= (info.start or date.max)
    return in_time and (was_assumed or row["speed"] in (None, list_name(info.speed, info.edition)))


def _is_later(info: EventInfo, row: Row) -> bool:
    """Whether the event is a later one than that for which the row was asked."""
    if row["date"] and info.start:
        return info.start > row["date"] and not (row["event"] in info.names and info.date_source == Origin.FACTS)
    return row["event"] not in info.names
