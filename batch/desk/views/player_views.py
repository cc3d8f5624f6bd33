"""Finding a player, and the calculation behind each of their figures."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import pandas as pd
from flask import Blueprint, abort, request, url_for

from batch.archive.history import ratings_by_month
from batch.archive.run_outcome import OpenArchive
from batch.desk.pages import current_archive, current_snapshot, fragment, page
from batch.desk.paging import Paging
from batch.facts.keys import cells_of
from batch.facts.privacy import rows_hiding, rows_hiding_minors
from batch.jobs.list_months import months_by_speed
from batch.jobs.player_search import described, find_players, history_of, label_of, person_with, reference_to
from batch.jobs.published_figures import FigureState, figure_stories
from batch.jobs.snapshot import Snapshot
from batch.model.ages import may_be_minor
from batch.model.columns import HISTORY_GAMES, LIST, OF_MEMBERS, Column
from batch.model.list_results import Histories
from batch.model.months import month_name
from batch.reports.documents.cells import ReportTable
from batch.reports.documents.earlier_ratings import changes_text, peak_sentence
from batch.reports.documents.history_report import month_heading
from batch.reports.documents.shown_columns import filled_columns
from batch.reports.documents.site_graph import graph_points
from batch.reports.documents.worded import worded_history
from batch.reports.formats.html.svg_charts import rating_graph
from batch.reports.words import say

views = Blueprint("players", __name__)
_MOST_SUGGESTED = 10
_MONTHS_A_PAGE = 15  # a season and its summer
_BEFORE_OPPONENTS_RATING = ("date", "round", "opponent", "result", "rating")
_STATES = {
    FigureState.DRAFT: "figure.draft",
    FigureState.PUBLISHED: "figure.published",
    FigureState.CORRECTED: "figure.corrected",
    FigureState.UNSETTLED: "figure.unsettled",
}


class _Card(NamedTuple):
    """A player, as a join shows them."""

    name: str
    id: str
    details: str  # what tells namesakes apart
    label: str
    reference: str


def _addresses(people: Iterable[int]) -> list[str]:
    return [
        url_for("at.players.one", who=label_of(current_snapshot(), person)) if person >= 0 else "" for person in people
    ]


def linked(table: ReportTable) -> ReportTable:
    """Returns the table with each name as a link to the player. Its index must be the person."""
    return table._replace(links={"name": _addresses(table.frame.index)}) if "name" in table.frame else table


@views.get("/players")
def find() -> str:
    current_archive()
    snapshot, sought = current_snapshot(), request.args.get("q", "")
    people = find_players(snapshot, sought)
    ratings = [Column(newest.speed, "whole", 9, f"on-list.{newest.speed}") for newest in snapshot.lists]
    keys = ("name", "id", "title", "federation", "born", "club")
    columns = [*filled_columns(LIST | OF_MEMBERS, keys, people, frozenset(("club",))), *ratings]
    paging = Paging.asked_for(len(people))
    table = linked(ReportTable("", columns, people.iloc[paging.rows]))
    return page("players.html", table=table, sought=sought, paging=paging)


@views.get("/players/suggested")
def suggested() -> str:
    """Returns the first few who fit what is typed, each as a link that proposes to join them to the player `who`."""
    snapshot, label = current_snapshot(), request.args["who"]
    person = person_with(snapshot, label)
    if person is None:
        abort(404)
    people = find_players(snapshot, request.args["q"]).drop(person, errors="ignore")
    cards = _cards(snapshot, people[:_MOST_SUGGESTED])
    return fragment("suggested.html", cards=cards, count=len(people), label=label)


def _cards(snapshot: Snapshot, people: pd.DataFrame) -> list[_Card]:
    """Returns a card for each row of `described`."""
    cards = []
    for person, row in zip(people.index.tolist(), people.to_dict("records"), strict=True):
        details = [f"ID {row['id']}" if row["id"] else say("join.no-id")]
        if row["born"] > 0:
            details.append(say("site.born", born=row["born"]))
        details += filter(None, (row["club"], row["federation"]))
        ratings = [
            say("site.rating", speed=speed, rating=f"{row[speed]:g}") for speed in snapshot.speeds if row[speed] > 0
        ]
        details += ratings or [say("rating.none")]
        names = (label_of(snapshot, person), reference_to(snapshot, person))
        cards.append(_Card(row["name"] or row["id"], row["id"], " · ".join(details), *names))
    return cards


@views.get("/player")
def one() -> str:
    """Shows a player's history and the forms about them. With `join`, it proposes to join that player to them."""
    snapshot, label = current_snapshot(), request.args["who"]
    archive, person = snapshot.archive, person_with(snapshot, label)
    if archive is None or person is None:
        abort(404)
    ratings = ratings_by_month(archive, person)
    # The months since the player's last game go on the first page as well, so that it has games.
    months = ratings["month"][~(ratings["month"] > ratings["month"][ratings["played"]].max())]
    paging = Paging.asked_for(months.nunique(), _MONTHS_A_PAGE)
    history = worded_history(history_of(snapshot, person, *_months_shown(months, paging)))
    is_minor = may_be_minor(history.people["born"]).any()
    return page(
        "player.html",
        person=next(history.people.itertuples()),
        label=label_of(snapshot, person),
        history=history,
        sections=_sections(snapshot, person, history),
        pasts={speed: _past(ratings, history, speed) for speed in snapshot.speeds},
        paging=paging,
        speeds=snapshot.speeds,
        hiding=[cells_of(row) for row in rows_hiding(person, snapshot.facts, archive.people.register)],
        is_hidden_as_minor=is_minor and bool(rows_hiding_minors(snapshot.facts)),
        pair=_pair_to_join(snapshot, person),
        is_turned="turned" in request.args,
        months=_months_to_adjust(archive),
    )


def _months_shown(months: pd.Series, paging: Paging) -> tuple[float, float]:
    """Returns the first and the last month of that page of a player's months. The newest are on the first page."""
    newest_first = sorted(set(months), reverse=True)
    first = newest_first[paging.rows.stop] + 1 if paging.number < paging.last else -math.inf
    last = newest_first[paging.rows.start] if paging.number > 1 else math.inf
    return first, last


def _past(ratings: pd.DataFrame, history: Histories, speed: str) -> dict[str, str]:
    """Returns the player's `graph` for that speed, their `ratings` on earlier lists, and the `peak` of those."""
    months, earlier = (rows[rows["speed"] == speed] for rows in (ratings, history.earlier))
    months = months.assign(month=list(map(month_name, months["month"])))
    points = graph_points(list(months.itertuples()), {}, list(earlier.itertuples()))
    return {
        "graph": rating_graph(points) if points else "",
        "ratings": changes_text(earlier),
        "peak": peak_sentence(earlier) if len(earlier) else "",
    }


def _pair_to_join(snapshot: Snapshot, person: int) -> list[_Card]:
    """Returns this player and the one whom the address proposes to join; nobody if there is none, or they are one."""
    other = person_with(snapshot, request.args["join"]) if "join" in request.args else None
    if other is None or other == person:
        return []
    return _cards(snapshot, described(snapshot).loc[[person, other]])


def _months_to_adjust(archive: OpenArchive) -> dict[str, list[tuple[str, bool, bool]]]:
    """Returns each speed's months, the newest first: its name, whether it is published, and whether it is proposed."""
    menus = {}
    for speed, months in months_by_speed(archive).items():
        opening, published = archive.replays[speed].calendar.opening, archive.published.months(speed)
        proposed = next(month for month in months if month > max([opening, *published]))
        menus[speed] = [(month_name(month), month in published, month == proposed) for month in reversed(months)]
    return menus


def _sections(snapshot: Snapshot, person: int, history: Histories) -> dict[str, list[Any]]:
    """Returns each speed's months, the newest first: its row, heading, story, state in words, and events."""
    games = history.games.assign(reason=history.games["reason"].mask(history.games["is_plain"], ""))
    of_opponent = {column.key: column for column in history.opponent_columns}
    keys = [*_BEFORE_OPPONENTS_RATING, *of_opponent, "expected", "k", "change", "reason"]
    columns = [
        *filled_columns(HISTORY_GAMES | of_opponent, keys, games, frozenset(("k", "difference_used"))),
        HISTORY_GAMES["source"],
    ]
    played = games.groupby(["speed", "month"]).indices
    stories = figure_stories(snapshot, person, set(history.months["month"]))
    sections: dict[str, list[Any]] = {speed: [] for speed in (*history.months["speed"], *history.earlier["speed"])}
    for month in history.months[::-1].itertuples():
        events = []
        if (month.speed, month.month) in played:
            events = [
                ReportTable(rows["event"].iloc[0], columns, rows, {"opponent": _addresses(rows["other"])})
                for _, rows in games.iloc[played[month.speed, month.month]].groupby("at", sort=False)
            ]
        story = stories[month.speed, month.month]
        sections[month.speed].append((month, month_heading(month), story, say(_STATES[story.state]), events))
    return sections
