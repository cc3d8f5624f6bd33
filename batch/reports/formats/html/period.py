"""The page that sums up several events."""

from batch.model.results import Period
from batch.reports.documents import layout, phrases
from batch.reports.documents.cells import Table
from batch.reports.formats.html.render import render
from batch.reports.style import Style
from batch.reports.words import say


def period_page(period: Period, style: Style) -> bytes:
    return render(
        "period.html",
        style,
        title=say("period.title"),
        subtitle=phrases.period_subtitle(period),
        warning=phrases.period_warning(period),
        tables=[Table(*table) for table in layout.period_tables(period)],
        method=phrases.period_method(),
        findings=[] if style.public else phrases.period_findings(period),
    )
