"""The crosstable sheet, with each game's change beside its result."""

import math
from typing import Any

from batch.model.columns import PLAYERS, Column
from batch.model.results import RatedEvent
from batch.reports.documents.crosstable import MOST_COLUMNS, crosstable_cells
from batch.reports.documents.layout import CROSSTABLE, filled_columns
from batch.reports.formats.xlsx.book import FIRST_ROW, GREY, HEADER_ROW, LINE, Book, Cells
from batch.reports.formats.xlsx.figures import cells_with
from batch.reports.formats.xlsx.formulas import player_formulas

_RESULT = Column("result", "", "text", 8, "")
_CHANGE = Column("change", "", "change", 7, "")
_KEY = (
    "12w1 is a win with White against no. 12; + and - are forfeits, * is unfinished. "
    "Beside each result is the rating change. Grey results do not count."
)


def write_crosstable(book: Book, rated: RatedEvent) -> None:
    players = rated.players
    sheet = book.sheet("Crosstable")
    book.head(sheet, "crosstable")
    headings, cells = crosstable_cells(rated)
    left = filled_columns(PLAYERS, CROSSTABLE, players)
    book.table(sheet, left, players, cells_with(player_formulas(rated, left)), frozen=len(left) - 3)

    # A cell holds several games in a double round robin.
    by_cell: dict[int, dict[int, list[tuple[Any, ...]]]] = {column: {} for column in headings}
    for number, (line, column, *game) in enumerate(cells.itertuples(index=False, name=None), 1):
        by_cell.get(column, {}).setdefault(line, []).append((number, *game))
    for offset, (column, heading) in enumerate(headings.items()):
        place = len(left) + 2 * offset
        sheet.merge_range(HEADER_ROW, place, HEADER_ROW, place + 1, heading, book.header_look("center"))
        texts, changes = [""] * len(players), [math.nan] * len(players)
        edge = {"left": 1, "left_color": LINE, "align": "right", "indent": 0}
        formulas, looks = {}, dict.fromkeys(range(len(players)), edge)
        for line, games in by_cell[column].items():
            texts[line] = " ".join(text for _, text, _, _ in games)
            if live := [(number, change) for number, _, change, _ in games if not math.isnan(change)]:
                changes[line] = round(sum(change for _, change in live), 10)
                formulas[line] = "+".join(f"INDEX(Game_change,MATCH({number},Game_row,0))" for number, _ in live)
            if not any(counts for *_, counts in games):
                looks[line] = edge | {"font_color": "#8C8C8C", "italic": True}
        sheet.set_column(place, place, max(_RESULT.width - 2, *(len(text) + 1 for text in texts)))
        sheet.set_column(place + 1, place + 1, _CHANGE.width)
        book.column(sheet, place, _RESULT, texts, Cells(looks=looks))
        book.column(
            sheet,
            place + 1,
            _CHANGE,
            changes,
            Cells(
                formulas if rated.formulas else {}, looks=dict.fromkeys(formulas, {"font_size": 9, "valign": "vcenter"})
            ),
        )
    # Sorting must move whole rows.
    sheet.autofilter(HEADER_ROW, 0, HEADER_ROW + len(players), len(left) + 2 * len(headings) - 1)
    cut = (
        f" Only the first {MOST_COLUMNS} columns are shown; Games has all."
        if not cells["column"].isin(headings).all()
        else ""
    )
    sheet.write_string(FIRST_ROW + len(players) + 1, 0, _KEY + cut, book.look(font_color=GREY, font_size=9))
