"""The PDF that sums up several events."""

from batch.model.problems import Problem
from batch.model.results import Period
from batch.reports.documents import layout, phrases
from batch.reports.formats.pdf.document import pairs, part, table, typeset
from batch.reports.style import Style
from batch.reports.words import say


def period_pdf(period: Period, style: Style, problems: list[Problem] | None = None) -> bytes:
    findings = [] if style.public else phrases.period_findings(period)
    items = [
        *[pairs(say("pdf.take-care"), findings)] * bool(findings),
        *(table(*one) for one in layout.period_tables(period)),
        pairs(say("pdf.method"), phrases.period_method().items()),
    ]
    head = (say("period.title"), phrases.period_subtitle(period), phrases.period_warning(period))
    return typeset([part(items, *head)], style, problems)
