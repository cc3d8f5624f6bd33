"""A page for each player: the rating's graph, the record, and the calculation behind every change."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from html import escape
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from batch.disk.site_folder import Pages
from batch.model.columns import HISTORY_GAMES, LIST, ON_SITE, Column
from batch.model.distinct_rows import run_starts
from batch.model.event import SPEEDS
from batch.model.list_results import in_order_of_play
from batch.reports.documents import career_tables
from batch.reports.documents.cells import cell_texts
from batch.reports.documents.printed_rows import dispensable
from batch.reports.documents.site_content import Site
from batch.reports.documents.site_graph import graph_key, graph_points, previous_lists
from batch.reports.formats.html.html_tables import body, headings, table_classes, table_rows
from batch.reports.formats.html.render import render
from batch.reports.formats.html.site_stamps import person_stamps
from batch.reports.formats.html.svg_charts import rating_graph
from batch.reports.style import Style
from batch.reports.words import figure, say

_COLUMNS = LIST | HISTORY_GAMES | ON_SITE
_COUNTS = ("games", "wins", "draws", "losses")
_KEYS = {
    "games": ("when", "opponent", "opponent_rating", "mark", "expected", "change", "reason"),
    "record": ("side", *_COUNTS),
    "opponents": ("opponent", *_COUNTS),
}
TABLES = {name: [_COLUMNS[key] for key in keys] for name, keys in _KEYS.items()}
_MINOR = ("when",)
_ROWS_AT_ONCE, _BESIDES_GAMES = 70_000, 10  # a page counts as its games and a few rows more
_MOST_WITH_ALL_OPPONENTS = 10_000  # players; among more, few meet twice, and the table would only repeat the games
_DIFFERENCES = ("difference", "difference_used")  # these follow from the ratings, and a phone has no room for them


def game_columns(site: Site) -> list[Column]:
    """The columns of a player's games, with the rating system's own in the place of the opponent's rating."""
    of_opponent = [column for column in site.source.history.opponent_columns if column.key not in _DIFFERENCES]
    place = _KEYS["games"].index("opponent_rating")
    return [*TABLES["games"][:place], *of_opponent, *TABLES["games"][place + 1 :]]


def _across(site: Site) -> int:
    """The number of cells in a game's row. The reason goes below it."""
    return len(game_columns(site)) - 1


def player_pages(site: Site, style: Style, look: str, of_games: np.ndarray) -> Pages:
    """A page for each listed player who is not hidden. `look` stamps what bears on all, and `of_games` each game."""
    people, remarks = site.people[site.people["page"] != ""], career_tables.remarks(site)
    fewest_meetings = 2 if len(people) > _MOST_WITH_ALL_OPPONENTS else 1
    names = ("players/" + people["page"]).tolist()
    stamps = person_stamps(site, of_games, remarks)[people.index] ^ np.uint64(int(look, 16) ^ fewest_meetings)

    def make(wanted: list[str]) -> Iterator[tuple[str, bytes]]:
        chosen = people.index[pd.Index(names).get_indexer(wanted)]
        rows_so_far = (site.games["person"].value_counts().reindex(chosen, fill_value=0) + _BESIDES_GAMES).cumsum()
        for _, some in rows_so_far.groupby(rows_so_far // _ROWS_AT_ONCE):
            yield from _pages(site, style, some.index, remarks, fewest_meetings)

    return Pages({name: f"{stamp:x}" for name, stamp in zip(names, stamps.tolist(), strict=True)}, make)


def _by_career(rows: pd.DataFrame, items: Iterable[Any] | None = None) -> dict[tuple[int, str], list[Any]]:
    """The rows, or an item for each, by person and speed. `groupby` would build a frame for each of thousands."""
    if items is None:
        items = rows.itertuples(index=False)
    grouped: dict[tuple[int, str], list[Any]] = {}
    for person, speed, item in zip(rows["person"].tolist(), rows["speed"].tolist(), items, strict=True):
        grouped.setdefault((person, speed), []).append(item)
    return grouped


def _pages(
    site: Site, style: Style, people: pd.Index, remarks: pd.DataFrame, fewest_meetings: int
) -> Iterator[tuple[str, bytes]]:
    """Those people's pages. Each table is made for all of them at once, and then shared out."""

    def theirs(rows: pd.DataFrame) -> pd.DataFrame:
        return rows[rows["person"].isin(people)]

    games, months = career_tables.shown_games(site, in_order_of_play(theirs(site.games))), theirs(site.months)
    record = career_tables.records(games)
    opponents = career_tables.opponents(games, fewest_meetings)
    wins = career_tables.best_wins(games)
    their_ratings = cell_texts(HISTORY_GAMES["opponent_rating"], wins)
    beaten = zip(site.links(wins["other"], ""), wins["opponent"], their_ratings, wins["month"], strict=True)
    parts = {
        "months": _by_career(months.assign(heading=career_tables.month_headings(months))),
        "earlier": _by_career(theirs(site.earlier)),
        "games": _by_career(*_joined_by_month(games, _game_rows(site, games))),
        "standing": _by_career(theirs(site.source.standing)),
        "remarks": _by_career(theirs(remarks)),
        "record": _by_career(record, _rows(site, TABLES["record"], record)),
        "opponents": _by_career(opponents, _rows(site, TABLES["opponents"], opponents)),
        "wins": _by_career(wins, beaten),
    }
    heads = {name: _head(columns) for name, columns in (TABLES | {"games": game_columns(site)}).items()}
    across = _across(site)
    against = say("site.opponents" if fewest_meetings == 1 else "site.repeated-opponents")
    previous = {speed: previous_lists(site.source.lists, speed) for speed in SPEEDS}
    for person in site.people.loc[people].itertuples():
        sections = []
        for speed in SPEEDS:
            career = (person.Index, speed)
            if career in parts["months"]:
                of_career = {name: part.get(career, []) for name, part in parts.items()}
                sections.append(_section(speed, of_career, previous[speed], across))
        context = {"title": person.name, "subtitle": person.details, "heads": heads, "against": against}
        yield f"players/{person.page}", render("site/player.html", style, "../", sections=sections, **context)


def _head(columns: Sequence[Column]) -> Markup:
    """A table's markup up to its first row, in a box that scrolls if need be."""
    minor = [*_MINOR, *dispensable(columns)]
    return Markup(
        f'<div class=scroll><table class="{table_classes(columns, minor)}"><thead><tr>{headings(columns)}<tbody>'
    )


def _rows(site: Site, columns: Sequence[Column], rows: pd.DataFrame) -> list[str]:
    links = {"opponent": site.links(rows["other"], "")} if "other" in rows else None
    return table_rows(columns, rows, links, site.source.history.decimals)


def _game_rows(site: Site, games: pd.DataFrame) -> list[str]:
    """Each game's markup. A row above the first of an event names it, and the rating and K with which it was played."""
    columns = game_columns(site)
    rows = _rows(site, columns, games)
    # A game that does not count may have no rating or K, and takes its neighbour's.
    in_event = ["person", "event"]
    used = games[in_event].assign(**games.groupby(in_event)[["rating", "k"]].bfill())
    used = used.fillna(used.groupby(in_event)[["rating", "k"]].ffill()).fillna(0).reset_index(drop=True)
    above_rows = used.drop(columns=[column.key for column in columns], errors="ignore")  # a ladder's rows have both
    firsts = used[(above_rows != above_rows.shift()).any(axis=1)]
    links = [
        f'<a href="../events/{page}">{escape(name)}</a>'
        for page, name in zip(site.events["page"], site.events["event"], strict=True)
    ]
    rating_and_k, across = cache(_rating_and_k), _across(site)
    for first in firsts.itertuples():
        above = f"<tr><td colspan={across}>{links[first.event]}{rating_and_k(first.rating, first.k)}"
        rows[first.Index] = above + rows[first.Index]
    return rows


def _joined_by_month(games: pd.DataFrame, rows: list[str]) -> tuple[pd.DataFrame, list[tuple[str, str]]]:
    """The first game of each person's month; and for each of those, the month's name and all its games' rows."""
    starts = run_starts(games["person"].to_numpy(), games["speed"].array.codes, games["month"].array.codes)
    joined = ("".join(rows[start:end]) for start, end in pairwise([*starts, len(rows)]))
    firsts = games.iloc[starts]
    return firsts, list(zip(firsts["month"].tolist(), joined, strict=True))


def _rating_and_k(rating: float, k: float) -> str:
    text = ""
    if rating:
        text += f" · {say('site.rated', rating=rating)}"
    if k:
        text += f" · K {figure(f'{k:g}')}"
    return text


def _section(speed: str, parts: dict[str, list[Any]], previous_list: Mapping[str, str], across: int) -> dict[str, Any]:
    """What `site/player.html` needs for one speed."""
    months = parts["months"]
    rated = [month for month in (*parts["earlier"], *months) if month.rating > 0]
    peak = max(rated, key=lambda month: month.rating, default=None)
    latest = f"{months[-1].rating:.0f}" if months[-1].rating > 0 else say("rating.none")
    points = graph_points(months, previous_list, parts["earlier"])
    return {
        "heading": say("site.rating", speed=speed, rating=latest),
        "standing": career_tables.standing_line(parts["standing"][0] if parts["standing"] else None, peak),
        "graph": rating_graph(points) if points else None,
        "graph_key": graph_key(points),
        "games": _games_by_month(months, parts["games"], across),
        "record": body(parts["record"]),
        "opponents": body(parts["opponents"]),
        "remarks": parts["remarks"],
        "wins": parts["wins"],
    }


def _games_by_month(months: list[Any], games: list[tuple[str, str]], across: int) -> Markup:
    """The newest month first: its heading, its games' rows, and its calculation."""
    rows_of, rows = dict(games), []
    for month in reversed(months):
        rows.append(f"<tr><th colspan={across}>{month.heading}")
        rows.append(rows_of.get(month.month, ""))
        if month.working:
            rows.append(f"<tr class=why><td colspan={across}>{escape(month.working, quote=False)}")
    return body(rows)
