"""The reports that are mostly tables: a period's summary, a rating list and the corrections."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from batch.model.columns import EVENTS, PERIOD, TABLES
from batch.model.event import SPEEDS
from batch.model.list_results import RatingList
from batch.model.problems import Problem
from batch.model.results import Period
from batch.reports.documents import list_tables
from batch.reports.documents.cells import Chart, Lines, ReportTable
from batch.reports.documents.phrases import program_line, provisional, without_folders
from batch.reports.documents.published_tables import in_words, list_table, problems_table, published
from batch.reports.documents.shown_columns import filled_columns
from batch.reports.documents.worded import worded_list
from batch.reports.words import day_text, say, term, words

_MOST_WARNINGS = 30


@dataclass(frozen=True)
class Overview:
    """All that such a report says. The formats only lay it out."""

    name: str  # of the published table that is its CSV file
    table: pd.DataFrame
    data: dict[str, Any]  # for JSON
    title: str
    subtitle: str
    tables: Callable[[], list[ReportTable]]  # made only for a format that shows them
    warning: str = ""
    findings: Lines = ()  # what the reader should take care over
    method: Lines = ()
    verdicts: Lines = ()  # what a study has found
    remarks: Mapping[str, str] = field(default_factory=dict)  # by a table's heading
    charts: Mapping[str, Sequence[Chart]] = field(default_factory=dict)  # likewise
    # The rest is for a workbook, whose first sheet is the summary.
    kind: str = ""  # the line below the title
    cure: str = ""  # what the officer can do about the warning
    summary: Mapping[str, Lines] = field(default_factory=dict)  # by heading
    problems: Sequence[Problem] | None = None

    def filled_tables(self) -> list[ReportTable]:
        """The tables that have rows. A report's only table stays even if it is empty."""
        tables = self.tables()
        return [table for table in tables if len(table.frame) or len(tables) == 1]


def period_overview(period: Period, public: bool) -> Overview:
    """The totals of several events. The public is not told which files had errors, but is told that some had."""
    players = period.players.assign(notes=in_words(period.players["notes"], public))
    events = period.events.assign(event=in_words(period.events["event"], public))
    if public:
        events = events.assign(file="", rules=events["public_rules"])
    table = published("period", players)
    assumed_k = int(players["k_assumed"].sum())
    incomplete = say("report.incomplete", files=len(period.refused)) if period.refused else ""
    data = {
        "provisional": assumed_k > 0,
        "incomplete": bool(incomplete),
        "events": published("events", events),
        "players": table,
    }
    findings = []
    if not public:
        data["problems"] = problems_table(without_folders(period.problems))
        data["refused"] = list(period.refused)
        if period.refused:
            findings.append((say("report.not-included"), say("report.refused", files=period.refused)))
        findings += [(say("report.warning"), words(problem.message)) for problem in period.problems[:_MOST_WARNINGS]]
        if len(period.problems) > _MOST_WARNINGS:
            findings.append((say("report.warning"), say("page.more", count=len(period.problems) - _MOST_WARNINGS)))
    method = [
        (say("report.totals"), say("report.totals-method")),
        (say("report.players"), say("report.players-method")),
    ]
    subtitle = say("period.subtitle", events=len(events), span=_span(events))
    tables = _period_tables(players, events)
    return Overview(
        name="period",
        table=table,
        data=data,
        title=say("period.title"),
        subtitle=subtitle,
        tables=lambda: tables,
        warning=f"{incomplete} {provisional(assumed_k)}".strip(),
        findings=findings,
        method=method,
        kind=subtitle,
        summary={
            say("report.method"): method,
            say("report.take-care"): findings,
            say("report.this-report"): [program_line()],
        },
    )


def _span(events: pd.DataFrame) -> str:
    """From the first day of any event to the last."""
    days = [day for day in (*events["start"], *events["end"]) if day]
    if not days:
        return say("report.dates-unknown")
    return say("report.span", start=day_text(min(days)), end=day_text(max(days)))


def _period_tables(players: pd.DataFrame, events: pd.DataFrame) -> list[ReportTable]:
    """The players, each list from its highest rating down, and the events. A name leads to the player's last card."""
    players = players.assign(
        speed_order=pd.Index(SPEEDS).get_indexer(players["speed"]),
        latest_rating=players["new_rating"].fillna(players["first_rating"]).fillna(players["rating"]).fillna(0),
    ).sort_values(["speed_order", "latest_rating"], ascending=[True, False])
    cards = [
        f"{page}#player-{position + 1}" if page else ""
        for page, position in zip(players["page"], players["position"], strict=True)
    ]
    pages = list(events["page"])
    return [
        ReportTable(say("report.players"), filled_columns(PERIOD, list(PERIOD), players), players, {"name": cards}),
        ReportTable(say("report.events"), filled_columns(EVENTS, list(EVENTS), events), events, {"event": pages}),
    ]


def list_overview(rating_list: RatingList, public: bool) -> Overview:
    warning = list_tables.list_warning(rating_list)
    rating_list = worded_list(rating_list, public)
    table = list_table(rating_list)
    return Overview(
        name="list",
        table=table.assign(draft="yes") if rating_list.is_draft else table,
        data={
            "provisional": bool(warning),
            "month": f"{rating_list.month:%Y-%m}",
            "speed": rating_list.speed,
            "incomplete": bool(rating_list.left_out),
            "revision": rating_list.revision,
            "draft": rating_list.is_draft,
            "rules": rating_list.edition.public_name if public else rating_list.edition.name,
            "players": table,
        },
        title=list_tables.list_title(rating_list),
        subtitle=list_tables.list_subtitle(rating_list),
        tables=lambda: list(list_tables.list_tables(rating_list, public)),
        warning=warning,
        kind=say("workbook.in-force", month=rating_list.month),
        cure="" if public else say("workbook.facts-workbook"),
        summary={say("workbook.list"): _about_list(rating_list, public), say("workbook.reading"): _how_to_read_list()},
        problems=None if public else rating_list.problems,
    )


def officers_overview(rating_list: RatingList) -> Overview:
    """The sheets of a list that are only for the officer."""
    members = {"fees": rating_list.fees, "non-members": rating_list.non_members}
    data = {name: published(name, rows if len(rows) else None) for name, rows in members.items()}
    return Overview(
        name="officer",
        table=data["fees"],
        data=data,
        title=f"{list_tables.list_title(rating_list)} · {say('health.private')}",
        subtitle=say("report-mark.officer.meaning"),
        tables=lambda: list(list_tables.officers_tables(rating_list)),
        warning=list_tables.list_warning(rating_list),
        problems=rating_list.problems,
    )


def _about_list(rating_list: RatingList, public: bool) -> Lines:
    counts, events = list_tables.list_counts(rating_list), rating_list.events
    lines = [
        (say("report.players"), say("workbook.player-counts", **counts)),
        (say("workbook.dropped"), str(counts["dropped"])),
    ]
    if "games" in events:
        lines.append(
            (say("report.events"), say("workbook.event-counts", events=len(events), games=events["games"].sum()))
        )
    lines.append((say("report.rules"), term(rating_list.edition.title)))
    if rating_list.official_differences is not None:
        lines.append((say("workbook.source"), say("workbook.official-list")))
    if rating_list.left_out and not public:
        lines.append((say("report.not-included"), say("report.refused", files=rating_list.left_out)))
    return lines


def _how_to_read_list() -> Lines:
    top_lists = say("workbook.top-lists-meaning", top=list_tables.TOP, junior_age=list_tables.JUNIOR_AGE)
    return [
        (say("workbook.change"), say("workbook.change-meaning")),
        (say("workbook.k"), say("workbook.k-meaning")),
        (say("workbook.status"), say("workbook.status-meaning")),
        (say("workbook.top-lists"), top_lists),
        program_line(),
    ]


def corrections_overview(corrections: pd.DataFrame, public: bool) -> Overview:
    table = published("corrections", corrections.assign(cause=in_words(corrections["cause"], public)))
    return _of_one_table("corrections", table, say("rating-list.corrections"), say("rating-list.corrections-meaning"))


def titles_overview(titles: pd.DataFrame, public: bool) -> Overview:
    table = published("titles", titles.assign(notes=in_words(titles["notes"], public)))
    return _of_one_table("titles", table, say("titles-note.title"), say("titles-note.subtitle"))


def _of_one_table(name: str, table: pd.DataFrame, title: str, subtitle: str) -> Overview:
    """The report that is just the published table of that name."""
    shown = ReportTable(title, list(TABLES[name].values()), table)
    return Overview(name, table, {name: table}, title, subtitle, lambda: [shown])
