"""The files of a rating list's report and of the corrections, as bytes by the ending of their names."""

from dataclasses import replace

import pandas as pd

from batch.model.columns import CORRECTIONS
from batch.model.lists import RatingList
from batch.model.problems import Problem, count_of
from batch.reports.documents.cells import Table
from batch.reports.documents.list_tables import list_subtitle, list_tables, list_warning
from batch.reports.formats.csv_files import csv_file
from batch.reports.formats.json_files import json_file, records
from batch.reports.style import Style


def list_line(made: RatingList) -> str:
    counts = made.players["status"].value_counts()
    players = count_of(counts.sum() - counts["dropped"], "player")
    line = (
        f"{made.title}: {players}, {counts['new']} new, {counts['dropped']} dropped,"
        f" {count_of(len(made.events), 'event')}."
    )
    return f"{line} {list_warning(made)}".strip()


def public_list(made: RatingList) -> RatingList:
    """A K that is assumed stays marked; where any other came from is the officer's business."""
    reasons = made.players["k_reason"].astype(str)
    return replace(
        made,
        players=made.players.assign(k_reason=reasons.mask(reasons.str.startswith("as in"), "as listed")),
        problems=(),
    )


def list_files(made: RatingList, style: Style, problems: list[Problem]) -> dict[str, bytes]:
    made = public_list(made) if style.public else made
    files = {}
    if {"html", "pdf"} & set(style.formats):
        tables = [table for table in list_tables(made, style.public) if len(table.frame)]
        files = _documents(made.title, list_subtitle(made), list_warning(made), tables, style, problems)
    if "xlsx" in style.formats:
        from batch.reports.formats.xlsx.lists import list_workbook

        files[".xlsx"] = list_workbook(made, style)
    if "csv" in style.formats:
        files[".csv"] = csv_file(made.published(), "list", style.semicolon)
    if "json" in style.formats:
        head = {
            "provisional": bool(list_warning(made)),
            "month": f"{made.month:%Y-%m}",
            "speed": made.speed,
            "rules": made.edition.name,
        }
        files[".json"] = json_file("list", style, head | {"players": records(made.published())})
    return files


def corrections_files(corrections: pd.DataFrame, style: Style, problems: list[Problem]) -> dict[str, bytes]:
    if style.public:  # an adjustment's reason may accuse someone
        corrections = corrections.assign(cause=corrections["cause"].str.replace(r"(adjustment): .*", r"\1", regex=True))
    table = Table("Corrections", list(CORRECTIONS.values()), corrections)
    files = _documents("Corrections", "Published figures that the files no longer give", "", [table], style, problems)
    if "xlsx" in style.formats:
        from batch.reports.formats.xlsx.lists import corrections_workbook

        files[".xlsx"] = corrections_workbook(corrections, style)
    if "csv" in style.formats:
        files[".csv"] = csv_file(corrections, "corrections", style.semicolon)
    if "json" in style.formats:
        files[".json"] = json_file("corrections", style, {"corrections": records(corrections)})
    return files


def _documents(
    title: str, subtitle: str, warning: str, tables: list[Table], style: Style, problems: list[Problem]
) -> dict[str, bytes]:
    files = {}
    if "html" in style.formats:
        from batch.reports.formats.html.render import render

        files[".html"] = render("tables.html", style, title=title, subtitle=subtitle, warning=warning, tables=tables)
    if "pdf" in style.formats:
        from batch.reports.formats.pdf.document import tables_pdf

        files[".pdf"] = tables_pdf(title, subtitle, style, tables, problems, warning)
    return files
