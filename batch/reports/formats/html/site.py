"""The rating site: static pages for the lists, the events and the players."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd

from batch.disk.folder import file_stem
from batch.model.columns import EVENTS, LIST, LIST_EVENTS, PLAYERS
from batch.model.lists import Histories, RatingList
from batch.reports.documents.cells import Table
from batch.reports.documents.list_tables import list_columns, list_subtitle, list_title, list_warning, top_lists
from batch.reports.documents.tables import list_table
from batch.reports.documents.worded import worded_list
from batch.reports.formats.csv_files import csv_file
from batch.reports.formats.html.render import asset_files, render
from batch.reports.formats.html.site_players import player_pages
from batch.reports.style import Style
from batch.reports.words import say

ROWS_A_PAGE = 1000
_ON_THE_FRONT = 10
Files = Iterator[tuple[str, bytes]]
_MINOR = ("id", "federation", "born", "previous", "k", "status", "speed", "score", "expected")
_EVENT_KEY = ["month", "speed", "event"]
_EVENT_INDEX = [LIST["month"], EVENTS["speed"], *(LIST_EVENTS[key] for key in ("event", "start", "players"))]
_EVENT_PLAYERS = [
    LIST["name"], PLAYERS["rating"], PLAYERS["games"], PLAYERS["score"], PLAYERS["expected"], PLAYERS["change"],
]  # fmt: skip


def site_files(lists: Sequence[RatingList], history: Histories, style: Style) -> Files:
    """Each file's path and content, one at a time, so that a large site is never held whole."""
    shown = history.people.loc[history.months["person"].unique()].sort_index()
    pages = pd.Series(_addresses(shown["id"].mask(shown["id"] == "", shown["name"])), shown.index, dtype=object)
    events = history.games.groupby(_EVENT_KEY, as_index=False).agg(start=("date", "min"), players=("person", "nunique"))
    events["page"] = _addresses(events["month"] + " " + events["event"])
    newest = {made.speed: made for made in lists}
    site = _Site(style, pages)

    yield from asset_files(style).items()
    yield "find.js", files(__package__).joinpath("templates/site/find.js").read_bytes()
    yield "players.js", _search_index(shown, pages, newest.values())
    yield "index.html", site.front_page(lists, newest.values())
    for made in lists:
        yield from site.list_pages(worded_list(made, public=True), is_current=made is newest[made.speed])
    yield from site.event_index(events)
    yield from site.event_pages(events, history.games, shown["name"])
    yield from player_pages(history, lists, pages, events.set_index(_EVENT_KEY)["page"], style)


@dataclass(frozen=True)
class _Site:
    style: Style
    player_pages: pd.Series  # file names, by person

    def _links(self, people: Iterable[int], up: str = "../") -> list[str]:
        pages = self.player_pages.reindex(list(people))
        return [f"{up}players/{page}" if isinstance(page, str) else "" for page in pages]

    def _tables(self, pages: Sequence[str] = (), download: str = "", **context: Any) -> bytes:
        return render(
            "site/tables.html", self.style, assets="../", minor=_MINOR, pages=pages, download=download, **context
        )

    def front_page(self, lists: Sequence[RatingList], newest: Iterable[RatingList]) -> bytes:
        front = []
        for made in newest:
            tops = [table._replace(frame=table.frame[:_ON_THE_FRONT]) for table in top_lists(made) if len(table.frame)]
            front.append(
                (list_title(made), _stem(made), [(table, self._links(table.frame.index, "")) for table in tops])
            )
        past = [(list_title(made), _stem(made)) for made in sorted(lists, key=lambda made: made.month, reverse=True)]
        return render(
            "site/index.html", self.style, assets="", minor=_MINOR, title=say("site.ratings"), front=front, past=past
        )

    def list_pages(self, made: RatingList, is_current: bool) -> Files:
        rows = made.players[made.players["status"] != "dropped"]
        # A large federation's past lists would fill any host, so their later pages are in the CSV file only.
        starts = _page_starts(_stem(made), len(rows) if is_current else 1)
        for name, start in starts.items():
            part = rows[start : start + ROWS_A_PAGE]
            code = "site.list" if len(part) == len(rows) else "site.list-places"
            heading = say(code, first=start + 1, last=start + len(part))
            tables = [Table(heading, list_columns(made), part)]
            if start == 0:
                tables += [table for table in list(top_lists(made))[1:] if len(table.frame)]
            page = self._tables(
                list(starts),
                f"{_stem(made)}.csv",
                title=list_title(made),
                subtitle=list_subtitle(made),
                warning=list_warning(made),
                tables=[(table, {"name": self._links(table.frame.index)}) for table in tables],
            )
            yield f"lists/{name}", page
        yield f"lists/{_stem(made)}.csv", csv_file(list_table(made), "list")

    def event_index(self, events: pd.DataFrame) -> Files:
        recent = events.sort_values(["month", "start"], ascending=False)
        starts = _page_starts("index", len(recent))
        for name, start in starts.items():
            part = recent[start : start + ROWS_A_PAGE]
            tables = [(Table("", _EVENT_INDEX, part), {"event": list(part["page"])})]
            yield f"events/{name}", self._tables(list(starts), title=say("site.events"), tables=tables)

    def event_pages(self, events: pd.DataFrame, games: pd.DataFrame, names: pd.Series) -> Files:
        counted = games[games["counts"].astype(bool)].groupby([*_EVENT_KEY, "person"])
        totals = counted[["score", "expected", "change"]].sum(min_count=1)
        totals = totals.assign(rating=counted["rating"].first(), games=counted.size()).reset_index()
        totals["name"] = names.reindex(totals["person"]).to_numpy()
        totals = totals.sort_values("score", ascending=False, kind="stable")
        rows_of = totals.groupby(_EVENT_KEY).indices
        for event in events.itertuples():
            part = totals.iloc[rows_of.get((event.month, event.speed, event.event), np.zeros(0, dtype=int))]
            page = self._tables(
                title=event.event,
                subtitle=say("site.event-subtitle", start=event.start, speed=event.speed, month=event.month),
                tables=[(Table("", _EVENT_PLAYERS, part), {"name": self._links(part["person"])})],
            )
            yield f"events/{event.page}", page


def _page_starts(stem: str, rows: int) -> dict[str, int]:
    """Each page's file name, and its first row."""
    starts = enumerate(range(0, max(rows, 1), ROWS_A_PAGE), 1)
    return {f"{stem}-{number}.html" if start else f"{stem}.html": start for number, start in starts}


def _stem(made: RatingList) -> str:
    return f"{made.month:%Y-%m}-{made.speed}"


def _addresses(labels: Iterable[str]) -> list[str]:
    """File names that are safe, stay the same from month to month, and differ even where case does not count."""
    seen: Counter[str] = Counter(["index"])
    names = []
    for stem in map(file_stem, labels):
        seen[stem] += 1
        names.append(f"{stem}.html" if seen[stem] == 1 else f"{stem}_{seen[stem]}.html")
    return names


def _search_index(people: pd.DataFrame, pages: pd.Series, newest: Iterable[RatingList]) -> bytes:
    """A script and not JSON, so that the search also works from a folder, with no server."""
    rating = pd.Series(np.nan, people.index)
    for made in newest:
        listed = made.players["rating"]
        rating = rating.fillna(listed[~listed.index.duplicated()])
    rows = zip(people["name"], people["id"], pages, rating.fillna(0).astype(int).tolist(), strict=True)
    return f"window.PLAYERS = {json.dumps(list(rows), separators=(',', ':'))};\n".encode()
