"""What the site says of each event. An archive keeps an event's games, and not the report that `rate` makes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from batch.model.columns import EVENTS, HISTORY_GAMES, LIST, LIST_EVENTS, ON_SITE, PLAYERS, Column
from batch.model.schemas import POINTS
from batch.reports.documents.career_tables import days_or_rounds, marks
from batch.reports.documents.cells import ReportTable
from batch.reports.documents.game_colours import agreed_colours
from batch.reports.documents.norms_section import NormsSection, section_of_norms
from batch.reports.documents.site_content import Site
from batch.reports.documents.worded import worded_norms
from batch.reports.words import day_text, say

_INDEX = [LIST["month"], EVENTS["speed"], *(LIST_EVENTS[key] for key in ("event", "start", "players"))]
_STANDINGS = [
    LIST["name"],
    PLAYERS["rating"],
    ON_SITE["points"],  # an archive's periods have no byes
    *(PLAYERS[key] for key in ("games", "score", "expected", "change")),
]
_GAMES = [
    *(ON_SITE[key] for key in ("when", "white", "white_change", "mark", "black", "black_change")),
    HISTORY_GAMES["reason"],
]
_WITHOUT_COLOURS = {
    "white": replace(ON_SITE["white"], words=LIST["name"].words),
    "white_change": replace(ON_SITE["white_change"], words=PLAYERS["change"].words),
    "black": replace(ON_SITE["black"], words=HISTORY_GAMES["opponent"].words),
    "black_change": replace(ON_SITE["black_change"], words=PLAYERS["change"].words),
}
# So that a page stays under 3 MB.
_MOST_GAMES = 20_000
_MOST_LINKED_GAMES = 5000
_MOST_PLAYERS_WITHOUT_GAMES = 1000


class SiteEvent(NamedTuple):
    title: str
    subtitle: str
    remark: str
    tables: list[ReportTable]


def events_index(heading: str, events: pd.DataFrame, folder: str = "") -> ReportTable:
    """Rows of `Site.events`, each leading to its page in that folder. A part of an event says what it has."""
    names = [f"{name} ({part})" if part else name for name, part in zip(events["event"], events["part"], strict=True)]
    return ReportTable(heading, _INDEX, events.assign(event=names), {"event": list(folder + events["page"])})


def site_events(site: Site, events: Sequence[Any], sides: pd.DataFrame) -> Iterator[SiteEvent]:
    """The standings and games of those rows of `Site.events`. A very large event has only the top of its standings.

    Each table is made for all of them at once, and then shared out.
    """
    sizes = sides["event"].value_counts()
    all_results = _results(site, sides)
    all_games = _games(site, sides[sides["event"].map(sizes) <= 2 * _MOST_GAMES])
    results_of, games_of = all_results.groupby("event").indices, all_games.groupby("event").indices
    for event in events:
        results = all_results.take(results_of[event.Index])
        if sizes[event.Index] <= 2 * _MOST_GAMES:
            games = all_games.take(games_of.get(event.Index, []))
            tables, remark = [_standings(site, results), _games_table(site, games)], ""
        else:
            results = results[:_MOST_PLAYERS_WITHOUT_GAMES]
            tables, remark = [_standings(site, results)], say("site.too-many-games", players=len(results))
        dates = say("site.event-subtitle", start=day_text(event.start), speed=event.speed, month=event.month)
        yield SiteEvent(event.event, " · ".join(filter(None, (event.place, dates))), remark, tables)


def site_norms(site: Site, event: Any, norms: pd.DataFrame) -> NormsSection:
    """The section for an event's rows of `Site.judged_norms`. Every part of an event shows those of the whole."""
    section = section_of_norms(worded_norms(norms))
    key = [say("site.norms-of-whole"), *section.summary.key] if event.part else section.summary.key
    links = {"name": site.links(norms["person"], "../players/")}
    return section._replace(summary=section.summary._replace(links=links, key=key))


def _results(site: Site, sides: pd.DataFrame) -> pd.DataFrame:
    """Each player's totals in each event, the most points first."""
    keys = ["event", "person"]
    by_player = sides.assign(points=sides["result"].map(POINTS).astype(float)).groupby(keys)
    totals = by_player.agg(rating=("rating", "first"), points=("points", "sum"), games=("counts", "sum"))
    counted = sides[sides["counts"]].groupby(keys)[["score", "expected", "change"]].sum(min_count=1)
    totals = totals.join(counted).reset_index()
    totals["name"] = site.names(totals["person"])
    return totals.sort_values(["points", "rating", "name"], ascending=[False, False, True])


def _standings(site: Site, results: pd.DataFrame) -> ReportTable:
    links = {"name": site.links(results["person"], "../players/")}
    return ReportTable(say("site.standings"), _STANDINGS, results, links)


def _games(site: Site, sides: pd.DataFrame) -> pd.DataFrame:
    """A row for each game, with White on the left; without colours, the name that is first in the alphabet."""
    games = _with_other_side(sides)
    games = games.assign(white=site.names(games["person"]), black=site.names(games["other"]))
    games["colour"] = agreed_colours(games)
    is_first_namesake = (games["white"] == games["black"]) & (games["person"] < games["other"])
    comes_first = (games["white"] < games["black"]) | is_first_namesake
    games = games[(games["colour"] == "w") | ((games["colour"] == "") & comes_first)]
    games = games.sort_values(["day", "round", "white"])
    return games.assign(
        when=days_or_rounds(games, by_round=True),
        mark=games["mark"] + ":" + games["mark_other"],
        white_change=games["change"],
        black_change=games["change_other"],
        reason=_reason_for_both(games),
    )


def _games_table(site: Site, games: pd.DataFrame) -> ReportTable:
    links = None
    if len(games) <= _MOST_LINKED_GAMES:
        links = {
            "white": site.links(games["person"], "../players/"),
            "black": site.links(games["other"], "../players/"),
        }
    return ReportTable(say("site.games"), _game_columns(games), games, links)


def _with_other_side(sides: pd.DataFrame) -> pd.DataFrame:
    """Each side with its `mark`, and the opponent's `mark_other`, `change_other` and `reason_other`."""
    sides = sides.assign(
        mark=marks(sides["result"]),
        reason=sides["reason"].astype(str),
        meeting=sides.groupby(["event", "slot", "person", "other"]).cumcount(),
    )
    keys = ["event", "slot", "meeting", "person", "other"]
    opposite = sides[[*keys, "mark", "change", "reason"]].rename(columns={"person": "other", "other": "person"})
    games = sides.merge(opposite, on=keys, how="left", suffixes=("", "_other"))
    return games.fillna({"mark_other": "", "reason_other": ""})


def _reason_for_both(games: pd.DataFrame) -> pd.Series:
    """The reason that both sides share. Where they differ, each goes after its player's name."""
    of_white = (games["white"] + ": " + games["reason"] + ". ").where(games["reason"] != "", "")
    of_black = (games["black"] + ": " + games["reason_other"] + ". ").where(games["reason_other"] != "", "")
    return (of_white + of_black).str.strip().mask(games["reason"] == games["reason_other"], games["reason"])


def _game_columns(games: pd.DataFrame) -> list[Column]:
    """`when` is left out if no game has it. White and Black head the sides only if every game has colours."""
    columns = _GAMES
    if (games["when"] == "").all():
        columns = [column for column in columns if column.key != "when"]
    if (games["colour"] == "w").all():
        return columns
    return [_WITHOUT_COLOURS.get(column.key, column) for column in columns]
