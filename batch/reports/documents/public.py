"""Takes out what is only for the officer, before any writer sees it."""

import re
from dataclasses import replace

from batch.model.event import Source, date_is_guessed, speed_is_assumed
from batch.model.results import Period, RatedEvent

_K_FROM = {
    "the file": "the event's file",
    "the list": "the rating list",
    "the facts workbook": "set by the rating officer",
    "the option": "one K for all",
}
_K_LIMIT = re.compile(r"; K \S+ lowered so that [^;]*$")


def public_k_reason(reason: str) -> str:
    """Without the file and the cell. A rule, an assumption and the 700 limit stay."""
    for start, words in _K_FROM.items():
        if reason.startswith(start):
            limit = _K_LIMIT.search(reason)
            return words + (limit[0] if limit else "")
    return reason


def public_game_reason(reason: str) -> str:
    """The officer's own words may accuse someone."""
    return reason.partition(":")[0] if reason.startswith(("left out by", "faulty in")) else reason


def public_event(rated: RatedEvent) -> RatedEvent:
    """Every column stays, empty if need be, so that tables keep their shape."""
    info, players, games = rated.info, rated.players, rated.games
    return replace(
        rated,
        info=replace(
            info,
            source=Source(""),
            sha256="",
            date_source="assumed" if date_is_guessed(info) else "",
            speed_source="assumed" if speed_is_assumed(info) else "",
        ),
        players=players.assign(k_reason=players["k_reason"].map(public_k_reason), rating_source=""),
        games=games.assign(source="", source_text="", rating_source="", reason=games["reason"].map(public_game_reason)),
        problems=(),
        inputs={},
    )


def public_period(period: Period) -> Period:
    """The number of refused files stays, since the heading must say that the totals are incomplete."""
    return replace(period, events=period.events.assign(file=""), problems=(), refused=("",) * len(period.refused))
