"""The method sheet: the rules in words, and the tables that the formulas look up."""

from typing import Any

from batch.editions.tables import expectancy_bands, rating_differences
from batch.model.results import RatedEvent
from batch.reports.formats.xlsx.book import LINE, Book, Form

_LAST_COLUMN = 9
_LIVE = (
    "Expected scores, changes and new ratings are formulas: click one to see where it comes from. Type another K on "
    "Players to try it. Lasting corrections go in the facts workbook, since the next run replaces this file."
)


def write_method(book: Book, rated: RatedEvent) -> None:
    sheet = book.sheet("Method", landscape=False)
    sheet.set_column(0, 0, 18)
    sheet.set_column(1, _LAST_COLUMN, 10)
    sheet.write_string(0, 0, "Method", book.look(bold=True, font_size=14, font_color="#1F3864"))
    form = Form(book, sheet, 0, _LAST_COLUMN, 98)
    form.section(rated.edition.title, [*rated.method.items(), *[("Formulas", _LIVE)] * bool(rated.formulas)])
    sheet.set_h_pagebreaks([form.row + 1])
    used_for = "" if rated.edition.in_hundredths else ", used here for performances only"
    form.section(f"FIDE's tables of expected scores (8.1.2) and of dp (8.1.1){used_for}")

    lowest, higher = (column.tolist() for column in expectancy_bands())
    highest = [*(start - 1 for start in lowest[1:]), "and more"]
    dp = rating_differences().tolist()
    columns: list[tuple[int, str, list[Any], str, str]] = [
        (0, "Difference from", lowest, "0", "Difference_from"),
        (1, "to", highest, "0", ""),
        (2, "Stronger", [value / 100 for value in higher], "0.00", "Expected_higher"),
        (3, "Weaker", [(100 - value) / 100 for value in higher], "0.00", "Expected_lower"),
        (5, "Score", [percent / 100 for percent in range(50, 101)], "0%", ""),
        (6, "dp", dp[50:], "0", ""),
        (8, "Score", [percent / 100 for percent in range(50, -1, -1)], "0%", ""),
        (9, "dp", dp[50::-1], "0", ""),
    ]
    for place, heading, values, number_format, name in columns:
        sheet.write_string(form.row, place, heading, book.header_look("right"))
        sheet.write_column(
            form.row + 1, place, values, book.look(num_format=number_format, align="right", bottom=1, bottom_color=LINE)
        )
        if name:
            letter = chr(ord("A") + place)
            book.workbook.define_name(name, f"=Method!${letter}${form.row + 2}:${letter}${form.row + 1 + len(values)}")
