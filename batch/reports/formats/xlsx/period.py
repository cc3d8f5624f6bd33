"""The summary workbook of several events."""

from batch.model.results import Period
from batch.reports.documents import layout, phrases
from batch.reports.formats.xlsx.book import Book
from batch.reports.formats.xlsx.summary import open_summary
from batch.reports.style import Style


def period_workbook(period: Period, style: Style | None = None) -> bytes:
    book = Book(phrases.PERIOD_TITLE, phrases.period_subtitle(period), phrases.period_warning(period), style)
    form = open_summary(book, book.sheet("Summary", landscape=False), book.subtitle, "")
    form.section("Method", phrases.PERIOD_METHOD.items())
    if not book.style.public and (findings := phrases.period_findings(period)):
        form.section("Take care", findings)
    form.section("This report", [("Program", phrases.PROGRAM)])
    for name, columns, frame in layout.period_tables(period):
        sheet = book.sheet(name)
        book.head(sheet, name.lower())
        book.table(sheet, columns, frame, frozen=int(name == "Events"))
    return book.close()
