"""The files that make up a report, as bytes by the ending of their names."""

from dataclasses import replace

from batch.model.problems import Problem
from batch.model.results import Period, RatedEvent
from batch.reports.documents.tables import event_table, published
from batch.reports.documents.worded import worded_period
from batch.reports.formats.csv_files import csv_file
from batch.reports.formats.json_files import event_json, period_json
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


def period_files(period: Period, style: Style, problems: list[Problem] | None = None) -> dict[str, bytes]:
    files = {}
    period = worded_period(period, style.public)
    if "xlsx" in style.formats:
        from batch.reports.formats.xlsx.period import period_workbook

        files[".xlsx"] = period_workbook(period, style)
    if "csv" in style.formats:
        files[".csv"] = csv_file(published("period", period.players), "period", style.semicolon)
    if "html" in style.formats:
        from batch.reports.formats.html.period import period_page

        files[".html"] = period_page(period, style)
    if "pdf" in style.formats:
        from batch.reports.formats.pdf.period import period_pdf

        files[".pdf"] = period_pdf(period, style, problems)
    if "json" in style.formats:
        files[".json"] = period_json(period, style)
    return files
