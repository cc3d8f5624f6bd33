"""A saved web page as one grid: its table rows and its lines of text, in reading order."""

import re
from typing import Any

import lxml.html
from lxml import etree

from batch.model.event import ROWS_PER_TABLE, Source
from batch.model.problems import Refusal, problem
from batch.readers.containers.grid import Grid, clean
from batch.readers.options import check_limit, past_limit

_BLOCKS = {"p", "div", "br", "li", "caption", "h1", "h2", "h3", "h4", "h5", "h6", "td", "th", "tr", "table"}
# Vega tells colours, and a forfeit from a played game, by these classes alone.
_VEGA_COLOURS = {"cw": "w", "cb": "b", "cf": ""}
_VEGA_UNPLAYED = {"1": "+", "0": "-", "½": "=f"}
_FIDE_COLOURS = {"white_note": "(w)", "black_note": "(b)"}


def page_grid(text: str, file: str) -> Grid:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    try:
        page = lxml.html.document_fromstring(text.replace("\x00", " ").encode(errors="replace"), parser=parser)
    except etree.LxmlError:
        raise Refusal(problem("damaged-file.page", file)) from None
    if any("depth" in entry.message.lower() for entry in parser.error_log):
        raise past_limit("nesting", file)
    if any(entry.type_name in ("ERR_RESOURCE_LIMIT", "ERR_NO_MEMORY") for entry in parser.error_log):
        raise Refusal(problem("too-large.page-part", file))
    etree.strip_elements(page, "script", "style", "nav", "select", "noscript", with_tail=False)
    grid = Grid(Source(file, style="page"), titles=_titles(page))
    _Walk(grid).through(page.find("body") if page.find("body") is not None else page)
    return grid


def _titles(page: Any) -> list[str]:
    title = clean(page.findtext(".//title") or "")
    headings = [_text(heading).rstrip(" #") for heading in page.iter("h1", "h2")]
    # Menus and notices have headings too. The event's is the first h1, or the one that the title repeats.
    main = [_text(heading).rstrip(" #") for heading in page.iter("h1")][:1]
    repeated = [heading for heading in headings if heading in title and len(heading) > 5]
    return [line for line in (*main, *repeated, *re.split(r" [|–] ", title), *headings[:1]) if line]


def _text(element: Any) -> str:
    parts = []
    for event, node in etree.iterwalk(element, events=("start", "end")):
        gap = " " if node.tag in _BLOCKS or (node.tag == "span" and node.get("class")) else ""
        if event == "start":
            parts += [gap, node.text or ""]
        elif node is not element:
            parts += [gap, node.tail or ""]
    return clean("".join(parts))


def _cell(cell: Any) -> str:
    if not len(cell):
        return clean(cell.text or "")
    marked = {node.get("class"): node for node in cell.iter("div", "span")}
    for mark, colour in _VEGA_COLOURS.items():
        if mark in marked and "res" in marked:
            result, opponent = _text(marked["res"]), _text(marked[mark])
            if not opponent.isdigit():
                return f"-{result}"
            return f"{opponent}{colour}{result if colour else _VEGA_UNPLAYED.get(result, result)}"
    # The French federation's site hides a card behind each name. chess-results nests the name itself.
    for card in cell.findall(".//table"):
        if len(card.findall(".//td")) > 3:
            card.drop_tree()
    flag = cell.find(".//img[@alt]")
    text = _text(cell) or (flag.get("alt") if flag is not None and re.fullmatch("[A-Z]{3}", flag.get("alt")) else "")
    return " ".join([text, *(colour for mark, colour in _FIDE_COLOURS.items() if mark in marked)])


class _Walk:
    """Numbers the tables in order, and keeps the text between them as rows of one cell."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.rows_in: dict[Any, list[int]] = {}
        self.line: list[str] = []
        self.cells = 0

    def through(self, body: Any) -> None:
        walk = etree.iterwalk(body, events=("start", "end"))
        for event, node in walk:
            if node.tag in _BLOCKS:
                self._end_line()
            if event == "end":
                self.line.append(node.tail or "")
            elif node.tag == "tr" and not _is_layout(node):
                self._add_row(node)
                walk.skip_subtree()
            else:
                self.line.append(node.text or "")
        self._end_line()

    def _end_line(self) -> None:
        self.grid.add(0, [clean("".join(self.line))])
        self.line = []

    def _add_row(self, row: Any) -> None:
        table = next(row.iterancestors("table"), None)
        place = self.rows_in.setdefault(table, [len(self.rows_in) + 1, 0])
        place[1] += 1
        cells = []
        for cell in row.xpath("td | th | td/td"):
            span = cell.get("colspan", "1")
            cells += [_cell(cell)] + [""] * (int(span) - 1 if re.fullmatch("[0-9]{1,2}", span) else 0)
        self.cells += len(cells)
        check_limit("cells", self.cells, self.grid.source.file)
        check_limit("rows", len(self.grid.rows), self.grid.source.file)
        self.grid.add(place[0] * ROWS_PER_TABLE + place[1], cells)


def _is_layout(row: Any) -> bool:
    """Whether a row only positions other tables on the page."""
    return len(row) < 5 and row.find(".//table") is not None
