"""The report on a season: its players, the best of them, and how much was played."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from batch.model.columns import ACTIVITY, BEST, LIST, OF_MEMBERS, SEASON, Column
from batch.model.messages import Message
from batch.model.months import first_day, month_name
from batch.model.season_results import Season
from batch.reports.documents.cells import Lines, ReportTable
from batch.reports.documents.fee_statements import total_tables
from batch.reports.documents.list_groups import by_age_group
from batch.reports.documents.overviews import Overview
from batch.reports.documents.phrases import program_line
from batch.reports.documents.public import public_season
from batch.reports.documents.published_tables import published
from batch.reports.words import say, words

_IN_GROUP, _IN_RANKING = 5, 20  # places
_FIGURES = ("events", "games", "first", "last", "peak", "average", "change", "performance")
_COLUMNS = (
    LIST | SEASON | {"club": OF_MEMBERS["club"], "group": replace(BEST["group"], width=24), "place": BEST["place"]}
)


def season_title(season: Season) -> Message:
    first, last = first_day(season.months[0]), first_day(season.months[-1])
    return Message("season.title", speed=season.speed, first_list=first, last_list=last)


def season_warning(season: Season) -> str:
    """Returns why the report's figures are not final; "" if they are."""
    warnings = []
    if season.drafts:
        warnings.append(say("season.drafts", months=[month_name(month) for month in season.drafts]))
    if season.left_out:
        warnings.append(say("rating-list.incomplete", files=len(season.left_out)))
    return " ".join(warnings)


def season_notes(season: Season) -> list[str]:
    """Returns what else the reader should take care over."""
    notes = []
    if len(season.months) == 1:
        notes.append(say("season.one-list"))
    if season.corrected:
        notes.append(say("season.corrected", count=season.corrected))
    return notes


def season_table(seasons: list[Season], public: bool) -> pd.DataFrame:
    """Returns the table `season`, one speed after another."""
    shown = map(public_season, seasons) if public else seasons
    return published("season", pd.concat([season.players for season in shown]))


def season_overview(season: Season, min_games: int, public: bool) -> Overview:
    """Returns the report. Places are given after the hidden are taken out, so that no gap shows where one was."""
    table = season_table([season], public)
    if public:
        season = public_season(season)
    method, findings = _method(season, min_games), [(say("health.note"), note) for note in season_notes(season)]
    subtitle = say("season.subtitle", lists=len(season.months), players=len(table))
    return Overview(
        name="season",
        table=table,
        data={
            "speed": season.speed,
            "from": month_name(season.months[0]),
            "to": month_name(season.months[-1]),
            "draft": bool(season.drafts),
            "incomplete": bool(season.left_out),
            "players": table,
        },
        title=words(season_title(season)),
        subtitle=subtitle,
        tables=lambda: list(_tables(season, min_games)),
        warning=season_warning(season),
        findings=findings,
        method=method,
        kind=subtitle,
        summary={
            say("report.take-care"): findings,
            say("report.method"): method,
            say("report.this-report"): [program_line()],
        },
    )


def _method(season: Season, min_games: int) -> Lines:
    year = str(first_day(season.months[-1]).year)
    return [
        *((words(SEASON[key].heading), words(SEASON[key].meaning)) for key in _FIGURES),
        (say("best.heading"), say("season.best-meaning", fewest=min_games, year=year)),
        (say("season.improved"), say("season.improved-meaning", fewest=min_games)),
        (say("season.by-month"), say("season.activity-meaning")),
    ]


def _tables(season: Season, min_games: int) -> Iterator[ReportTable]:
    """Yields the short tables first, and last the one of all players."""
    players = season.players
    who = ["id", "name", *(["club"] if (players["club"] != "").any() else [])]
    contenders = players[(players["games"] >= min_games) & (players["status"] != "dropped")]
    improved = _ranked(contenders[contenders["change"] > 0], "change", _IN_RANKING)
    active = _ranked(players[players["games"] > 0], "games", _IN_RANKING)

    def columns(*keys: str) -> list[Column]:
        return [_COLUMNS[key] for key in keys]

    of_best = columns("group", "place", *who, "last", "peak", "average", "games", "performance")
    yield ReportTable(say("best.heading"), of_best, _best(contenders))
    yield ReportTable(say("season.improved"), columns("place", *who, "change", "first", "last", "games"), improved)
    yield ReportTable(say("season.active"), columns("place", *who, "games", "events", "last"), active)
    yield from _activity_tables(season)
    yield from total_tables(season.fees)
    yield ReportTable(say("report.players"), columns(*who, *_FIGURES, "status"), players)


def _ranked(players: pd.DataFrame, key: str, places: int) -> pd.DataFrame:
    """Returns those who are highest in that column, with their `place`. Equals share a place, even the last."""
    players = players.assign(place=players[key].rank(method="min", ascending=False))
    return players[players["place"] <= places].sort_values("place", kind="stable")


def _best(players: pd.DataFrame) -> pd.DataFrame:
    """Returns the best of all and of each age group, each followed by its best women. A player may be in several."""
    groups = {say("season.everybody"): players} | by_age_group(players)
    best = []
    for name, members in groups.items():
        best.append(_ranked(members, "last", _IN_GROUP).assign(group=name))
        women = members[members["sex"] == "f"]
        best.append(_ranked(women, "last", _IN_GROUP).assign(group=say("season.women", group=name)))
    return pd.concat(best, ignore_index=True)


def _activity_tables(season: Season) -> Iterator[ReportTable]:
    counts = [ACTIVITY[key] for key in ("players", "players_before", "games", "games_before")]
    if len(season.by_month):
        rows = season.by_month.replace({"month": {"": say("fee.total")}})
        yield ReportTable(say("season.by-month"), [ACTIVITY["month"], *counts], rows)
    if len(season.by_club) and (season.by_club["club"] != "").any():
        rows = season.by_club.replace({"club": {"": say("fee.not-known")}})
        yield ReportTable(say("members.by-club"), [ACTIVITY["club"], *counts], rows)
