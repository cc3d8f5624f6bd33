"""The files that make up a report, as bytes by the ending of their names."""

from dataclasses import replace

from batch.model.problems import Problem
from batch.model.results import RatedEvent
from batch.reports.documents.overviews import Overview
from batch.reports.documents.tables import event_table
from batch.reports.formats.csv_files import csv_file
from batch.reports.formats.json_files import event_json, json_file
from batch.reports.style import Style


def event_files(rated: RatedEvent, style: Style, problems: list[Problem], file: str) -> dict[str, bytes]:
    """`rated` is `worded`. What the writers have to warn of is added to `problems`, for that file."""
    files = {}
    if "xlsx" in style.formats:
        from batch.reports.formats.xlsx.event import event_workbook

        files[".xlsx"] = event_workbook(rated, style)
    if "csv" in style.formats:
        for name in ("players", "games", *["norms"] * (rated.norms is not None)):
            files[f"-{name}.csv"] = csv_file(event_table(rated, name), name, style.semicolon)
    if "html" in style.formats:
        from batch.reports.formats.html.event import event_page

        files[".html"] = event_page(rated, style)
    if "pdf" in style.formats:
        from batch.reports.formats.pdf.event import event_pdf

        warnings: list[Problem] = []
        files[".pdf"] = event_pdf(rated, style, warnings)
        problems += [replace(found, file=file) for found in warnings]
    if "json" in style.formats:
        files[".json"] = event_json(rated, style)
    return files


def overview_files(report: Overview, style: Style, problems: list[Problem]) -> dict[str, bytes]:
    files = {}
    if "xlsx" in style.formats:
        from batch.reports.formats.xlsx.tables import overview_workbook

        files[".xlsx"] = overview_workbook(report, style)
    if "csv" in style.formats:
        files[".csv"] = csv_file(report.table, report.name, style.semicolon)
    if "html" in style.formats:
        from batch.reports.formats.html.render import render

        files[".html"] = render("tables.html", style, None, **vars(report), shown=report.filled_tables())
    if "pdf" in style.formats:
        from batch.reports.formats.pdf.document import overview_pdf

        files[".pdf"] = overview_pdf(report, style, problems)
    if "json" in style.formats:
        files[".json"] = json_file(report.name, style, report.data)
    return files
