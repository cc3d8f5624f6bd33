"""One player's history in an archive, in words. Nothing is calculated here."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from batch.model.list_results import Histories
from batch.reports.documents.earlier_ratings import earlier_lines, earlier_table
from batch.reports.documents.explanation import game_lines, method_lines, paragraph
from batch.reports.documents.published_tables import published
from batch.reports.documents.worded import worded_history
from batch.reports.words import day_text, figure, say, term, words


def month_heading(month: Any) -> str:
    """The rating, its change, the games and any special status, from a row of `Histories.months`."""
    if pd.isna(month.rating):
        return term(month.status)
    has_changed = month.change and pd.notna(month.change)
    facts = [f"{month.rating:g} ({month.change:+g})" if has_changed else f"{month.rating:g}"]
    if month.games:
        facts.append(say("history.games", games=month.games))
    if month.status != "active":
        facts.append(term(month.status))
    return ", ".join(facts)


def history_text(history: Histories) -> str:
    """The lists and games of the history's first person."""
    history = worded_history(history)
    lines = [_who(next(history.people.itertuples()))]
    if history.unsettled:
        lines.append(say("history.provisional", unsettled=history.unsettled))
    for speed in dict.fromkeys([*history.months["speed"], *history.earlier["speed"]]):
        months, games, earlier = (
            rows[rows["speed"] == speed] for rows in (history.months, history.games, history.earlier)
        )
        lines += ["", say("history.list", speed=speed), *earlier_lines(earlier), *_month_lines(months, games, history)]
    if history.months.empty and history.earlier.empty:
        lines += ["", say("history.never-rated")]
    if len(history.games):
        lines += method_lines(history.method, history.edition)
    return "\n".join(lines)


def _who(person: Any) -> str:
    details = []
    if person.id:
        details.append(f"ID {person.id}")
    if person.federation:
        details.append(person.federation)
    name = person.name or person.id
    return f"{name} ({', '.join(details)})" if details else name


def _month_lines(months: pd.DataFrame, games: pd.DataFrame, history: Histories) -> Iterator[str]:
    """The last month, and each in which something happened. K and the rules are named when they change."""
    last_k, last_rules, last_status = None, "", ""
    events_in: dict[str, list[pd.DataFrame]] = {}
    for (month_name, _), event_games in games.groupby(["month", "at"], sort=False):
        events_in.setdefault(month_name, []).append(event_games)
    for month in months.itertuples():
        played = events_in.get(month.month, [])
        has_new_k = pd.notna(month.k) and (month.k, month.k_reason) != last_k
        if month.working or played or has_new_k or month.status != last_status or month.Index == months.index[-1]:
            yield ""
            yield f"{month.month}: {month_heading(month)}"
        if played and month.rules != last_rules:
            last_rules = month.rules
            yield paragraph(say("history.rules"), f"{term(month.rules)}.")
        for event_games in played:
            yield from _event_lines(event_games, history)
        if month.working:
            yield paragraph("", month.working)
        if has_new_k:
            yield paragraph(say("history.new-k"), f"{month.k:g} ({month.k_reason}).")
        last_k, last_status = (month.k, month.k_reason), month.status


def _event_lines(games: pd.DataFrame, history: Histories) -> Iterator[str]:
    """The event with the rating and K used in it, its games, and what the officer has corrected."""
    ratings = [figure(f"{rating:g}") for rating in games["rating"].dropna().unique()]
    if "turn" in games and games["turn"].notna().any():  # the rating moves with each game, whose row shows it
        ratings = [figure(f"{rating:.2f}") for rating in games["rating"].dropna()[:1]]
    used = say("history.rated", ratings=ratings) if ratings else say("rating.none")
    k = "/".join(figure(f"{value:g}") for value in games["k"].dropna().unique())
    event, first_day = games["event"].iloc[0], games["since"].iloc[0]
    line = say("history.event" if first_day else "history.undated", event=event, day=day_text(first_day), used=used)
    yield f"{line}, K {k}" if k else line
    stated = games.groupby("person")[["rating", "k"]].first()
    yield from game_lines(games, history.decimals, history.opponent_columns, stated)
    for correction in dict.fromkeys(map(words, games["corrected"])):
        if correction:
            yield paragraph(say("explain.corrected"), correction)


def history_table(history: Histories) -> pd.DataFrame:
    """The published table "history": a row for each game, and one for a list with a working but no game."""
    history = worded_history(history)
    months = history.months[["speed", "month", "rating", "working"]].rename(columns={"rating": "listed"})
    rows = months.merge(history.games.astype({"speed": str, "month": str}), how="left")
    rows = rows[rows["event"].notna() | (rows["working"] != "")]
    if len(history.earlier):
        rows = pd.concat([earlier_table(history.earlier), rows], ignore_index=True)
    return published("history", rows)
