"""The reports on a list's health and on compared rules. They name players, and are never part of the site."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from batch.model.columns import HEALTH, OF_HEALTH
from batch.model.health_results import FEWEST_GAMES, Comparison, Health, Study
from batch.model.messages import Message
from batch.reports.documents.cells import Chart, ReportTable
from batch.reports.documents.overviews import Overview
from batch.reports.documents.phrases import program_line
from batch.reports.documents.published_tables import published
from batch.reports.documents.shown_columns import filled_columns
from batch.reports.words import month_text, say, term, words

_SCORES = ("expected", "score", "surplus", "margin", "points")
_GROUPINGS = ("age", "experience", "region", "newcomers")
# The columns of each of a study's tables.
HEALTH_TABLES = {
    "gap": ("gap", "games", *_SCORES),
    **dict.fromkeys(_GROUPINGS, ("group", "players", "games", *_SCORES)),
    "drift": ("month", "players", "mean", "drift"),
    "ledger": ("entry", "players", "total"),
    "islands": ("group", "players", "games", "outside"),
    "players": ("name", "id", "born", "rating", "games", "expected", "score", "points"),
}
COMPARISON_TABLES = {
    "rules": ("rules", "games", "log_loss", "behind", "chance", "brier", "mean_change"),
    "age": ("rules", "group", "players", "first", "second", "gain"),
    "strength": ("rules", "group", "players", "first", "second", "gain"),
    "everyone": ("rules", "name", "id", "born", "first", "second", "gain"),
}
_LINE_CHARTS = {"mean": "health-chart.mean", "drift": "health-chart.drift"}
_MOST_BARS = 30


def _measures(health: Health) -> Iterator[tuple[Any, ...]]:
    """The rows of the table "health": a measure, a group, a value, and the games that it rests on."""
    tables = health.tables
    overall = {"enough_games": health.games >= FEWEST_GAMES, "findings": len(health.findings), **health.overall}
    for measure, value in overall.items():
        yield measure, Message("health.all"), value, health.games
    for finding in health.findings:
        yield f"finding_{finding.measure}", finding.group, finding.value, finding.games
    for grouping in ("gap", *_GROUPINGS):
        for key in _SCORES:
            for group, value, games in tables[grouping][["group", key, "games"]].to_numpy():
                yield f"{grouping}_{key}", group, value, games
    for measure, key in {"active_players": "players", "active_mean": "mean", "drift_so_far": "drift"}.items():
        for month, value in tables["drift"][["month", key]].to_numpy():
            yield measure, month, value, np.nan
    for entry in tables["ledger"].itertuples():
        yield "ledger", entry.key, entry.total, np.nan
    for island in tables["islands"].itertuples():
        yield "island_outside", island.group, island.outside, island.games
    for player in tables["players"].itertuples():
        yield "player_points", player.name or player.id, player.points, player.games


def study_table(study: Study) -> pd.DataFrame:
    """The published table "health" or "compare"."""
    if isinstance(study, Health):
        return published("health", pd.DataFrame(_measures(study), columns=list(HEALTH)))
    return published("compare", study.tables["rules"])


def finding_lines(study: Study) -> list[tuple[str, str]]:
    """A label and a text for each finding; for a comparison, then also for what it would do to the ratings."""
    effects = study.effects if isinstance(study, Comparison) else ()
    return _verdict_lines(study) + [(say("health-table.everyone.heading"), words(effect)) for effect in effects]


def _verdict_lines(study: Study) -> list[tuple[str, str]]:
    """A label and a text for each finding, or one line that says why there is none."""
    if study.games < FEWEST_GAMES:
        return [(say("health.too-few"), say("health.too-few-meaning", games=study.games, needed=FEWEST_GAMES))]
    if not study.findings:
        return [(say("health.nothing"), say("health.nothing-meaning"))]
    return [(say(f"health-table.{finding.measure}.heading"), words(finding.message)) for finding in study.findings]


def study_title(study: Study) -> str:
    return say("health.title" if isinstance(study, Health) else "compare.title", speed=study.speed)


def _charts(key: str, rows: pd.DataFrame) -> list[Chart]:
    if key == "drift":
        return [
            Chart(say(caption), OF_HEALTH["month"], OF_HEALTH[value])
            for value, caption in _LINE_CHARTS.items()
            if rows[value].count() > 1
        ]
    if "margin" not in rows or not rows["margin"].count() or len(rows) > _MOST_BARS:
        return []
    return [Chart(say("health-chart.surplus"), OF_HEALTH[rows.columns[0]], OF_HEALTH["surplus"], OF_HEALTH["margin"])]


def _remark(study: Study, key: str) -> str:
    """How to read the table of that key."""
    if not isinstance(study, Health):
        return say(f"compare-table.{key}", rules=study.tables["rules"]["rules"].iat[0])
    text, overall = say(f"health-table.{key}.meaning"), study.overall
    if key == "drift" and pd.notna(overall["drift_margin"]):
        return f"{text} {say('health.yearly', points=overall['drift'], margin=overall['drift_margin'])}"
    return text


def _method(study: Study) -> list[tuple[str, str]]:
    lines = [(say("health-method.predictions-step"), say("health-method.predictions"))]
    if isinstance(study, Health):
        lines.append((say("health-method.margins-step"), say("health-method.margins")))
        lines.append((say("health-method.findings-step"), say("health-method.findings")))
    else:
        lines.append((say("health-method.verdicts-step"), say("health-method.verdicts")))
    return lines


def _limits(study: Study) -> list[tuple[str, str]]:
    lines = []
    if study.left_out:
        lines.append((say("report.not-included"), say("report.refused", files=study.left_out)))
    return lines + [(say("health.note"), words(note)) for note in study.notes]


def study_overview(study: Study) -> Overview:
    """The report on a list's health, or on compared rules."""
    span = say("health.span", first=month_text(study.first), last=month_text(study.last), games=study.games)
    if isinstance(study, Health):
        name, columns_of, subtitle = "health", HEALTH_TABLES, f"{span} · {term(study.rules)}"
    else:
        name, columns_of, subtitle = "compare", COMPARISON_TABLES, span
    tables, remarks, charts = [], {}, {}
    for key, column_keys in columns_of.items():
        rows = study.tables[key]
        if rows.empty:
            continue
        if key == "gap":
            rows = rows.assign(gap=rows["group"])
        rows = published(name, rows, {column: OF_HEALTH[column] for column in column_keys})
        heading = say(f"health-table.{key}.heading")
        tables.append(ReportTable(heading, filled_columns(OF_HEALTH, column_keys, rows), rows))
        remarks[heading] = _remark(study, key)
        charts[heading] = _charts(key, rows)
    findings, limits, method, table = finding_lines(study), _limits(study), _method(study), study_table(study)
    private = (say("health.private"), say("health.private-meaning"))
    return Overview(
        name=name,
        table=table,
        data={
            "speed": study.speed,
            "incomplete": bool(study.left_out),
            "findings": [text for _, text in findings],
            "notes": [words(note) for note in study.notes],
            name: table,
        },
        title=study_title(study),
        subtitle=subtitle,
        tables=lambda: tables,
        warning=say("report.incomplete", files=len(study.left_out)) if study.left_out else "",
        findings=limits,
        method=[*method, private],
        verdicts=findings,
        remarks=remarks,
        charts=charts,
        kind=span,
        summary={
            say("health.findings"): findings,
            say("report.take-care"): limits,
            say("report.method"): method,
            say("report.this-report"): [private, program_line()],
        },
    )
