"""A page for each player: the rating's graph, and the calculation behind every change."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from batch.model.columns import HISTORY_GAMES
from batch.model.lists import Histories, RatingList
from batch.model.messages import Message, sentences
from batch.reports.documents.history import month_heading
from batch.reports.documents.layout import filled_columns
from batch.reports.formats.html.charts import Scale
from batch.reports.formats.html.render import render, table_rows
from batch.reports.style import Style
from batch.reports.words import say, words

_KEYS = (
    "date", "opponent", "opponent_rating", "result", "rating", "difference_used", "expected", "k", "change", "reason",
)  # fmt: skip
_MINOR = ("date", "rating", "difference_used", "k", "reason")
Games = dict[tuple[str, str], list[str]]  # table rows, by the event's name and page
Rows = dict[tuple[int, str, str], Games]  # by person, speed and month
_PLAYERS_AT_ONCE = 2000
_WIDTH, _HEIGHT, _LEFT, _MARGIN = 600, 190, 44, 22


def player_pages(
    history: Histories, lists: Sequence[RatingList], pages: pd.Series, event_pages: pd.Series, style: Style
) -> Iterator[tuple[str, bytes]]:
    frozen = pd.concat(
        made.players[["rating"]].assign(month=f"{made.month:%Y-%m}", speed=made.speed) for made in lists
    ).reset_index(names="person")
    frozen = frozen.rename(columns={"rating": "published"}).drop_duplicates(["person", "month", "speed"])
    months = history.months.merge(frozen, how="left").sort_values("person", kind="stable")
    games = history.games.sort_values("person", kind="stable")
    games = games.assign(reason=games["reason"].mask(games["is_plain"] | (games["remark"] != ""), games["remark"]))
    columns = filled_columns(HISTORY_GAMES, _KEYS, games, frozenset(("k", "difference_used", "reason")))
    page_of, page_of_event = pages.to_dict(), event_pages.to_dict()
    for first in range(0, len(pages), _PLAYERS_AT_ONCE):
        people = history.people.loc[pages.index[first : first + _PLAYERS_AT_ONCE]]
        own_months, own_games = (
            table.iloc[slice(*np.searchsorted(table["person"], [people.index[0], people.index[-1] + 1]))]
            for table in (months, games)
        )
        keys = list(zip(own_games["month"], own_games["speed"], own_games["event"], strict=True))
        links = {"opponent": [page_of.get(other, "") for other in own_games["other"].tolist()]}
        rows: Rows = {}
        cells = table_rows(columns, own_games, links, _MINOR, history.decimals)
        for person, (month, speed, event), row in zip(own_games["person"].tolist(), keys, cells, strict=True):
            heading = (event, page_of_event[month, speed, event])
            rows.setdefault((person, speed, month), {}).setdefault(heading, []).append(row)
        by_list: dict[int, dict[str, list[Any]]] = {}
        for month in own_months.itertuples():
            by_list.setdefault(month.person, {}).setdefault(month.speed, []).append(month)
        for person in people.itertuples():
            born = "" if pd.isna(person.born) else say("site.born", born=person.born)
            details = filter(None, (person.title, person.federation, person.id and f"ID {person.id}", born))
            sections = [
                (speed, own[-1], _graph(own), _changes(own, rows)) for speed, own in by_list[person.Index].items()
            ]
            head = {"title": person.name or person.id, "subtitle": " · ".join(details)}
            page = render("site/player.html", style, "../", **head, sections=sections, columns=columns, minor=_MINOR)
            yield f"players/{page_of[person.Index]}", page


def _changes(months: list[Any], rows: Rows) -> list[tuple[str, str, Games]]:
    """The months in which something happened, the newest first."""
    changes = []
    for month in reversed(months):
        games, text = (rows.get((month.person, month.speed, month.month), {}), month.working)
        if (games or text or month is months[-1]) and not (
            month.published == month.rating or (pd.isna(month.published) and pd.isna(month.rating))
        ):
            was = (
                say("site.not-listed") if pd.isna(month.published) else say("site.published", published=month.published)
            )
            text = words(sentences([text, Message("site.corrected", was=was)]))
        if games or text:
            changes.append((f"{month.month}: {month_heading(month)}", text, games))
    return changes


def _graph(months: list[Any]) -> dict[str, Any] | None:
    rated = (one for one in months if pd.notna(one.rating))
    points = [(int(one.month[:4]) * 12 + int(one.month[5:]), one.rating, one.month) for one in rated]
    if len(points) < 2:
        return None
    ratings = [rating for _, rating, _ in points]
    step = next(step for step in (10, 25, 50, 100, 250, 1000) if max(ratings) - min(ratings) <= 4 * step)
    low, high = int((min(ratings) - 1) // step * step), int(max(ratings) // step * step + step)
    x = Scale(points[0][0], points[-1][0], 1, _LEFT, _WIDTH - _MARGIN)
    y = Scale(low, high, step, _HEIGHT - _MARGIN, 8)
    return {
        "line": " ".join(f"{x(when)},{y(rating)}" for when, rating, _ in points),
        "levels": y.ticks,
        "first": points[0][2],
        "last": points[-1][2],
        "end": (x(points[-1][0]), y(ratings[-1])),
    }
