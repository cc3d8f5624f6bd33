"""The summary workbook of several events."""

from batch.model.results import Period
from batch.reports.documents import layout, phrases
from batch.reports.formats.xlsx.book import Book
from batch.reports.formats.xlsx.summary import open_summary
from batch.reports.style import Style
from batch.reports.words import say


def period_workbook(period: Period, style: Style | None = None) -> bytes:
    book = Book(say("period.title"), phrases.period_subtitle(period), phrases.period_warning(period), style)
    form = open_summary(book, book.sheet(say("workbook.summary"), landscape=False), phrases.period_subtitle(period), "")
    form.section(say("workbook.method"), phrases.period_method().items())
    if not book.style.public and (findings := phrases.period_findings(period)):
        form.section(say("workbook.take-care"), findings)
    form.section(say("workbook.report"), [(say("workbook.program"), phrases.PROGRAM)])
    for name, columns, frame in layout.period_tables(period):
        sheet = book.sheet(name)
        book.head(sheet, name.lower())
        book.table(sheet, columns, frame, frozen=int(frame is period.events))
    return book.close()
