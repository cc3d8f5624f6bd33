"""The page of a report that is mostly tables."""

from batch.reports.documents.overviews import Overview
from batch.reports.formats.html.render import render
from batch.reports.style import Style


def overview_page(report: Overview, style: Style) -> bytes:
    return render("tables.html", style, None, **vars(report), shown=report.filled_tables())
