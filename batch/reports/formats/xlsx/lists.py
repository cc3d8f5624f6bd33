"""The workbooks of an archive: a rating list, and the corrections."""

import pandas as pd

from batch.model.columns import CORRECTIONS
from batch.model.lists import RatingList
from batch.reports.documents.list_tables import JUNIOR_AGE, TOP, list_subtitle, list_tables, list_warning
from batch.reports.documents.phrases import PROGRAM
from batch.reports.formats.xlsx.book import AMBER, AMBER_FILL, FIRST_ROW, Book, Cells
from batch.reports.formats.xlsx.event import write_problems
from batch.reports.formats.xlsx.summary import open_summary
from batch.reports.style import Style

_STATUSES = "new: first on this list. inactive: no rated game for a year. dropped: on the last list, but now unrated."
_MOST_NOTES = 2000


def list_workbook(made: RatingList, style: Style) -> bytes:
    book = Book(made.title, list_subtitle(made), list_warning(made), style)
    explanation = "The facts workbook settles this." if book.warning and not style.public else ""
    form = open_summary(book, book.sheet("Summary", landscape=False), f"In force from {made.month}", explanation)
    counts = made.players["status"].value_counts()
    form.section(
        "This list",
        [
            (
                "Players",
                (
                    f"{counts.sum() - counts['dropped']}, of whom {counts['new']} are new and {counts['inactive']}"
                    " inactive"
                ),
            ),
            ("Dropped", str(counts["dropped"])),
            ("Events", f"{len(made.events)}, with {made.events['games'].sum()} games"),
            ("Rules", made.edition.title),
            *[("Source", "The official list, which replaces our own figures.")]
            * (made.official_differences is not None),
        ],
    )
    form.section(
        "Reading it",
        [
            ("Change", "The rating minus the previous one, or minus the one that a player joined with."),
            ("K", "The K for events that start under this list, before any limit on K x games."),
            ("Status", _STATUSES),
            ("Top lists", f"The best {TOP} active players. Juniors turn {JUNIOR_AGE} this year or later."),
            ("Program", PROGRAM),
        ],
    )
    for heading, columns, rows in list_tables(made, style.public):
        sheet = book.sheet(heading, landscape=sum(column.width for column in columns) > 130)
        book.head(sheet, heading.lower())
        assumed = [index for index, flag in enumerate(rows.get("k_assumed", ())) if flag]
        k = Cells(
            notes=dict.fromkeys(assumed[:_MOST_NOTES], "K is assumed."),
            looks=dict.fromkeys(assumed, {"bg_color": AMBER_FILL, "font_color": AMBER}),
        )
        book.table(sheet, columns, rows, {"k": k})
        if rows.empty:
            sheet.write_string(FIRST_ROW, 0, "None.", book.look(italic=True))
    if not style.public:
        write_problems(book, made.problems)
    return book.close()


def corrections_workbook(corrections: pd.DataFrame, style: Style) -> bytes:
    book = Book(
        "Corrections", "The published lists stay as they are; later lists build on the corrected figures.", "", style
    )
    sheet = book.sheet("Corrections")
    book.head(sheet, "published figures that the files no longer give")
    book.table(sheet, list(CORRECTIONS.values()), corrections)
    if corrections.empty:
        sheet.write_string(FIRST_ROW, 0, "None: every published figure stands.", book.look(italic=True))
    return book.close()
