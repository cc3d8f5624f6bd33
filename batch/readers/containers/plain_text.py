"""Plain text as a grid, whether its cells are delimited, lined up, or only separated by spaces."""

from batch.model.event import Source
from batch.readers.containers.aligned import GAP, aligned_grid, grid_by_gutters
from batch.readers.containers.delimited import DELIMITERS, find_delimiter, likeliest_delimiter, split_rows
from batch.readers.containers.grid import HEADER_WITHIN_LINES, Grid, clean
from batch.readers.containers.markdown import plain_lines
from batch.readers.containers.spaced import spaced_grid
from batch.readers.languages.headings import Headings
from batch.readers.read_options import WIDEST_SHEET, check_limit, check_width


def text_grid(text: str, file: str, headings: Headings) -> Grid:
    """The text's cells, without Markdown's marks. Raises Refusal past a limit."""
    check_limit("rows", text.count("\n"), file)
    check_limit("cells", max(map(text.count, DELIMITERS)), file)
    check_widths(text, file)
    lines = plain_lines(text)
    delimiter = find_delimiter(lines[:HEADER_WITHIN_LINES], headings)
    if delimiter is None and (aligned := aligned_grid(lines, file, headings)):
        return aligned
    if delimiter is None and "\t" not in text and (spaced := spaced_grid(lines, file, headings)):
        return spaced
    delimiter = delimiter or likeliest_delimiter(lines[:HEADER_WITHIN_LINES])
    if delimiter is None:
        return grid_by_gutters(lines, file)
    grid = Grid(Source(file))
    for number, row in enumerate(split_rows("\n".join(lines), delimiter), 1):
        if row and not row[0].lower().startswith("sep="):
            grid.add(number, [clean(cell) for cell in row])
    return grid


def check_widths(text: str, file: str) -> None:
    """Raises Refusal if a line has more cells than a spreadsheet.

    Such a line is longer than WIDEST_SHEET characters, so it is enough to look at the lines that far apart.
    """
    position = WIDEST_SHEET
    while position < len(text):
        start, end = text.rfind("\n", 0, position) + 1, text.find("\n", position)
        if end < 0:
            end = len(text)
        line = text[start:end]
        check_width(max(*map(line.count, DELIMITERS), len(GAP.split(line, maxsplit=WIDEST_SHEET))), file)
        position = end + WIDEST_SHEET
