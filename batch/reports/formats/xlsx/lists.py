"""The workbooks of an archive: a rating list, and the corrections."""

import pandas as pd

from batch.model.columns import CORRECTIONS
from batch.model.lists import RatingList
from batch.reports.documents.list_tables import JUNIOR_AGE, TOP, list_subtitle, list_tables, list_title, list_warning
from batch.reports.documents.phrases import PROGRAM
from batch.reports.formats.xlsx.book import AMBER, AMBER_FILL, FIRST_ROW, Book, Cells
from batch.reports.formats.xlsx.event import write_problems
from batch.reports.formats.xlsx.summary import open_summary
from batch.reports.style import Style
from batch.reports.words import say

_MOST_NOTES = 2000


def list_workbook(made: RatingList, style: Style) -> bytes:
    book = Book(list_title(made), list_subtitle(made), list_warning(made), style)
    explanation = say("workbook.facts-workbook") if book.warning and not style.public else ""
    form = open_summary(
        book,
        book.sheet(say("workbook.summary"), landscape=False),
        say("workbook.in-force", month=made.month),
        explanation,
    )
    counts = made.players["status"].value_counts()
    form.section(
        say("workbook.list"),
        [
            (
                say("workbook.players"),
                (
                    say(
                        "workbook.players-new",
                        players=counts.sum() - counts["dropped"],
                        new=counts["new"],
                        inactive=counts["inactive"],
                    )
                ),
            ),
            (say("workbook.dropped"), str(counts["dropped"])),
            (
                say("workbook.events"),
                say("workbook.events-games", events=len(made.events), games=made.events["games"].sum()),
            ),
            (say("workbook.rules"), made.edition.title),
            *[(say("workbook.source"), say("workbook.official-list"))] * (made.official_differences is not None),
        ],
    )
    form.section(
        say("workbook.reading"),
        [
            (say("workbook.change"), say("workbook.rating-minus")),
            ("K", say("workbook.events-start")),
            (say("workbook.status"), say("workbook.new-first")),
            (say("workbook.top-lists"), say("workbook.best-active", top=TOP, junior_age=JUNIOR_AGE)),
            (say("workbook.program"), PROGRAM),
        ],
    )
    for heading, columns, rows in list_tables(made, style.public):
        sheet = book.sheet(heading, landscape=sum(column.width for column in columns) > 130)
        book.head(sheet, heading.lower())
        assumed = [index for index, flag in enumerate(rows.get("k_assumed", ())) if flag]
        k = Cells(
            notes=dict.fromkeys(assumed[:_MOST_NOTES], say("workbook.assumed")),
            looks=dict.fromkeys(assumed, {"bg_color": AMBER_FILL, "font_color": AMBER}),
        )
        book.table(sheet, columns, rows, {"k": k})
        if rows.empty:
            sheet.write_string(FIRST_ROW, 0, say("workbook.none"), book.look(italic=True))
    if not style.public:
        write_problems(book, made.problems)
    return book.close()


def corrections_workbook(corrections: pd.DataFrame, style: Style) -> bytes:
    book = Book(say("workbook.corrections"), say("workbook.published-lists"), "", style)
    sheet = book.sheet(say("workbook.corrections"))
    book.head(sheet, say("workbook.published-figures"))
    book.table(sheet, list(CORRECTIONS.values()), corrections)
    if corrections.empty:
        sheet.write_string(FIRST_ROW, 0, say("workbook.none-every"), book.look(italic=True))
    return book.close()
