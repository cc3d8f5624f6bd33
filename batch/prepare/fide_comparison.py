"""Compares an event's players with FIDE's list, and takes over what the list settles.

TRF16 makes only the ID mandatory for rating. It marks the other facts of a player "warning if wrong".
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from batch.model.event import Event
from batch.model.messages import Message
from batch.model.months import month_of
from batch.model.problems import ERROR, Problem, Refusal, problem
from batch.model.submission import PLAYER_FIELDS, Difference, EventCheck, Newcomer
from batch.people.fide_identity import Identity, is_same_name
from batch.prepare.fide_rows import FideSource, found_on_list
from batch.prepare.rating_columns import NATIONAL
from batch.readers.layouts.player_lists import LARGEST_START_LIST

_FIDE_TITLE = re.compile("W?[GIFC]M")
_MAY_CHANGE = ("federation", "title", "rating")  # from one month's list to the next
_MOST_NAMED = 5  # of the rows that a player may be on


class _Fit(NamedTuple):
    """How a list fits an event's month and speed."""

    is_current: bool  # it is taken to have been in force at the event's start
    remark: Problem | None = None
    is_guess: bool = False  # only the ratings say so


def with_fide_facts(event: Event) -> Event:
    """Returns the event without IDs and ratings that are known to be national ones."""
    players = event.players
    of_no_kind = players["id"].where(players["id"] != players["national_id"], "")
    players = players.assign(id=players["fide_id"].where(players["fide_id"] != "", of_no_kind))
    if event.info.rating_key == NATIONAL:
        players = players.assign(rating=players["rating"].where(players["rating_source"] != ""))
    return replace(event, players=players)


def compare_with_list(event: Event, source: FideSource) -> EventCheck:
    """Returns the players' differences from the list, who needs registering, and what this list cannot tell.

    Raises Refusal for a short list that has none of the players, and so is not FIDE's.
    """
    info, players = event.info, event.players
    if players["rating"].notna().any():  # then a blank says "unrated"
        players = players.assign(rating=players["rating"].fillna(0))
    listed, identities = found_on_list(players, source, info.speed)
    entries = list(listed[[*PLAYER_FIELDS, "second_title", "standard", "row"]].itertuples())
    entrants = list(players[[*PLAYER_FIELDS, "no", "start_no", "row", "title_known"]].itertuples())
    known = zip(entrants, identities, strict=True)
    pairs = [(player, entries[identity.row]) for player, identity in known if identity.row is not None]
    if not pairs and (players["id"] != "").sum() > 2 and len(source.players) <= LARGEST_START_LIST:
        raise Refusal(problem("fide-list.missing", source.players.info.source.file, severity=ERROR))
    fit = _fit_of_month(event, source, pairs)
    comparison = _Comparison(event, source, entries, fit)

    check = EventCheck(info, source.name)
    for player, identity in sorted(zip(entrants, identities, strict=True), key=lambda pair: pair[0].no):
        check.differences += comparison.differences(player, identity)
        if not player.id and identity.row is None and not identity.candidates:
            born = info.birth_dates.get(player.start_no, "").replace("/", "-") or _text(player.born)
            check.newcomers.append(Newcomer(player.no, player.name, born, player.sex, player.federation))
    check.rests_on_guess = fit.is_guess and any(change.field in _MAY_CHANGE for change in check.changes)
    if fit.remark and (check.rests_on_guess or not fit.is_guess):
        check.about_list.append(fit.remark)
    if source.has_only_rated and len(pairs) < len(players):
        check.about_list.append(source.players.info.source.problem("fide-list.only-rated", name=source.name))
    return check


def corrected_by_list(event: Event, changes: list[Difference]) -> Event:
    """Returns the event with the list's value for each change."""
    players = event.players.copy()
    for change in changes:
        is_number = change.field in ("born", "rating")
        players.loc[change.player, change.field] = float(change.on_list or np.nan) if is_number else change.on_list
        if change.field == "rating":
            players.loc[change.player, "borrowed"] = False
    return replace(event, players=players)


def _fit_of_month(event: Event, source: FideSource, pairs: list[tuple[Any, Any]]) -> _Fit:
    """Returns whether the list is of the event's month and speed. `pairs` are the players, each with their row."""
    info, about = event.info, source.players.info.source
    is_dated = source.month is not None and not info.date_is_assumed
    if source.month and info.start and is_dated and month_of(source.month) != month_of(info.start):
        remark = about.problem("fide-list.month", name=source.name, month=source.month, start=info.start)
        return _Fit(is_current=False, remark=remark)
    if not source.rating_key:
        return _Fit(is_current=is_dated, remark=about.problem("fide-list.speed", name=source.name, speed=info.speed))
    if is_dated and not info.speed_is_assumed:
        return _Fit(is_current=True)
    # Without a date, only the ratings can tell. Most of them stay the same for months, so a few differences are many.
    # A player whom the file calls unrated counts too, since a first rating is what a later list would bring.
    rated = [(player, entry) for player, entry in pairs if player.rating >= 0 and entry.rating > 0]
    agreeing = sum(player.rating == entry.rating for player, entry in rated)
    differing = len(rated) - agreeing
    counts = {"name": source.name, "count": agreeing, "compared": len(rated)}
    if differing >= agreeing or differing >= max(3, len(rated) / 4):
        return _Fit(is_current=False, remark=about.problem("fide-list.unproved", **counts))
    return _Fit(is_current=True, remark=about.problem("fide-list.undated", **counts), is_guess=True)


def _text(value: Any) -> str:
    """Returns a fact as text; "" for an unknown one, and for no rating."""
    if isinstance(value, str):
        return value
    return f"{value:.0f}" if pd.notna(value) and value else ""


@dataclass(frozen=True)
class _Comparison:
    """An event beside the rows of a list."""

    event: Event
    source: FideSource
    entries: list[Any]
    fit: _Fit

    def differences(self, player: Any, identity: Identity) -> Iterator[Difference]:
        """Yields the player's differences in the order of PLAYER_FIELDS."""
        if identity.row is None or identity.row != identity.holder:
            yield self._of_id(player, identity)
        if identity.row is None:
            return
        entry = self.entries[identity.row]
        for field in PLAYER_FIELDS[1:]:
            if self._agrees(player, entry, field):
                continue
            in_file, on_list = _text(getattr(player, field)), _text(getattr(entry, field))
            is_settled = identity.is_sure and (self.fit.is_current or field not in _MAY_CHANGE)
            stated = {key: text or Message("fide.none") for key, text in (("own", in_file), ("listed", on_list))}
            why = Message("fide.differs", field=Message(f"fide-field.{field}"), **stated)
            if not identity.is_sure:
                why = Message("sentences", parts=[why, Message("fide.whose-id", id=player.id)])
            elif not is_settled or (self.fit.is_guess and field in _MAY_CHANGE):
                why = Message("sentences", parts=[why, Message("fide.may-have-changed")])
            problem = None if self._is_unsaid(player, field) else self._problem("fide-differs", player, field, why)
            if problem or is_settled:
                names = player.Index, player.no, player.name
                yield Difference(*names, field, in_file, on_list, why, problem, is_settled, entry.row)

    def _agrees(self, player: Any, entry: Any, field: str) -> bool:
        """Whether the list has nothing to say against that fact."""
        in_file, on_list = _text(getattr(player, field)), _text(getattr(entry, field))
        if field == "name":
            return not on_list or is_same_name(in_file, on_list)
        if field == "title":
            own = in_file if _FIDE_TITLE.fullmatch(in_file) else ""
            held = [title for title in (on_list, entry.second_title) if _FIDE_TITLE.fullmatch(title)]
            return not self.source.has_titles or own in (held or [""])
        if field == "rating":
            # Rapid and Blitz 7.2.1: a file rightly shows the standard rating of a player who has no other.
            is_borrowed = not on_list and in_file == _text(entry.standard)
            return not (self.fit.is_current and self.source.rating_key) or in_file == on_list or is_borrowed
        return not on_list or in_file == on_list

    def _is_unsaid(self, player: Any, field: str) -> bool:
        """Whether the file says nothing of that fact, so that it cannot be wrong."""
        if field == "title":
            return not (player.title or player.title_known or self.event.info.records)
        if field == "name":
            return player.name == player.id
        return pd.isna(getattr(player, field)) or getattr(player, field) == ""

    def _of_id(self, player: Any, identity: Identity) -> Difference:
        """Returns the difference of a player whose ID is missing, unknown or somebody else's."""
        code = "fide-blocks"
        if identity.holder is not None:
            fault = Message("fide.id-of-other", id=player.id, holder=self._described(identity.holder))
        elif player.id:
            fault = Message("fide.id-unknown", id=player.id)
        else:
            fault = Message("fide.no-id")
        rows = identity.candidates if identity.row is None else [identity.row]
        may_be_left_out = self.source.has_only_rated and not (
            player.rating > 0 and self.source.rating_key == "standard"
        )
        if identity.row is not None:
            advice = Message("fide.own-id", player=self._described(identity.row))
        elif player.id and identity.holder is None and may_be_left_out:
            code, advice = "fide-differs", Message("fide.perhaps-unrated")
        elif rows:
            advice = Message("fide.which-one", players=[self._described(row) for row in rows])
        elif identity.namesakes:
            advice = Message("fide.only-namesakes", players=[self._described(row) for row in identity.namesakes])
        else:
            advice = Message("fide.find-id" if player.id else "fide.register")
        why = Message("sentences", parts=[fault, advice])
        on_list = "; ".join(self.entries[row].id for row in rows[:_MOST_NAMED])
        list_row = self.entries[rows[0]].row if rows else 0
        problem = self._problem(code, player, "id", why)
        names = player.Index, player.no, player.name
        return Difference(*names, "id", player.id, on_list, why, problem, identity.is_sure, list_row)

    def _described(self, row: int) -> str:
        """Returns a row of the list as "Elderby, Milo (990000405, ENG, 1984, 2085)"."""
        entry = self.entries[row]
        facts = filter(None, map(_text, (entry.id, entry.federation, entry.born, entry.rating)))
        return f"{entry.name} ({', '.join(facts)})"

    def _problem(self, code: str, player: Any, field: str, why: Message) -> Problem:
        info = self.event.info
        column = info.cell_columns.get(info.rating_key if field == "rating" else field, 0)
        what = Message("fide.player", no=player.no, name=player.name, what=why)
        return info.source.problem(code, player.row, column, what=what)
