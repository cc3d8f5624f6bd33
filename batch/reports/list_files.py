"""The files of a rating list's report and of the corrections, as bytes by the ending of their names."""

import pandas as pd

from batch.model.columns import CORRECTIONS
from batch.model.lists import RatingList
from batch.model.problems import Problem
from batch.reports.documents.cells import Table
from batch.reports.documents.list_tables import list_subtitle, list_tables, list_title, list_warning
from batch.reports.documents.tables import in_words, list_table, published
from batch.reports.documents.worded import worded_list
from batch.reports.formats.csv_files import csv_file
from batch.reports.formats.json_files import json_file, records
from batch.reports.style import Style
from batch.reports.words import say


def list_files(made: RatingList, style: Style, problems: list[Problem]) -> dict[str, bytes]:
    made = worded_list(made, style.public)
    files = {}
    if {"html", "pdf"} & set(style.formats):
        tables = [table for table in list_tables(made, style.public) if len(table.frame)]
        files = _documents(list_title(made), list_subtitle(made), list_warning(made), tables, style, problems)
    if "xlsx" in style.formats:
        from batch.reports.formats.xlsx.lists import list_workbook

        files[".xlsx"] = list_workbook(made, style)
    if "csv" in style.formats:
        files[".csv"] = csv_file(list_table(made), "list", style.semicolon)
    if "json" in style.formats:
        head = {
            "provisional": bool(list_warning(made)),
            "month": f"{made.month:%Y-%m}",
            "speed": made.speed,
            "rules": made.edition.name,
        }
        files[".json"] = json_file("list", style, head | {"players": records(list_table(made))})
    return files


def corrections_files(corrections: pd.DataFrame, style: Style, problems: list[Problem]) -> dict[str, bytes]:
    corrections = published("corrections", corrections.assign(cause=in_words(corrections["cause"], style.public)))
    table = Table(say("rating-list.corrections"), list(CORRECTIONS.values()), corrections)
    files = _documents(
        say("rating-list.corrections"), say("rating-list.published-figures"), "", [table], style, problems
    )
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
