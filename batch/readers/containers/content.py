"""Opens a file and tells its format by content: a TRF is often .txt, and an .xls may be a web page."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from batch.model.problems import Problem, Refusal, problem
from batch.readers.containers.dbase import dbase_grid, is_dbase
from batch.readers.containers.documents import MOST_TEXT
from batch.readers.containers.encoding import decode
from batch.readers.containers.file_bytes import ZIP_SIGNATURE
from batch.readers.containers.grid import Grid
from batch.readers.containers.json_text import is_json, is_own_report, json_grids
from batch.readers.containers.pdf_pages import PDF_START, read_pdf
from batch.readers.containers.plain_text import text_grid
from batch.readers.containers.workbook import XLS_SIGNATURE, workbook_grids
from batch.readers.languages.headings import Headings, headings_with
from batch.readers.read_options import ReadOptions


@dataclass(frozen=True)
class Content:
    """The sheets of a workbook or a document, or else text.

    A document is a PDF or JSON. Most are not meant as events, so one that has no table still tells its `document_text`.
    """

    file: str
    sha256: str
    sheets: list[Grid] = field(default_factory=list)
    text: str = ""
    problems: list[Problem] = field(default_factory=list)
    damaged_sheets: list[Problem] = field(default_factory=list)
    document_text: str | None = None  # its beginning
    faults: tuple[Problem, ...] = ()  # for which a document has no sheets

    @cached_property
    def is_page(self) -> bool:
        return bool(re.search(r"<(?:table|pre|html|!doctype html)[\s>]", self.text[:2_000_000], re.IGNORECASE))

    def grids(self, headings: Headings) -> list[Grid]:
        """The sheets, or the text as one grid. Raises Refusal."""
        if self.faults:
            raise Refusal(*self.faults)
        if not self.text:
            return self.sheets
        if self.is_page:
            from batch.readers.containers.webpage import page_grid

            return [page_grid(self.text, self.file, headings)]
        return [text_grid(self.text, self.file, headings)]


def unpack(data: bytes, file: str, options: ReadOptions) -> Content:
    """The file's sheets or text. Raises Refusal if it has neither."""
    digest = hashlib.sha256(data).hexdigest() if options.hashed else ""
    if data.startswith((ZIP_SIGNATURE, XLS_SIGNATURE)):
        damaged: list[Problem] = []
        sheets = workbook_grids(data, file, damaged)
        # With a sheet lost, only a name can still say which one is wanted.
        named = any(sheet.source.sheet.casefold() == (options.sheet or "").casefold() for sheet in sheets)
        if damaged and (not sheets or (options.sheet and not named)):
            raise Refusal(*damaged)
        chosen = _chosen(sheets, file, options.sheet)
        return Content(file, digest, chosen, damaged_sheets=[] if options.sheet else damaged)
    if is_dbase(data):
        grid, notes = dbase_grid(data, file, options)
        return Content(file, digest, [grid], problems=notes)
    if PDF_START.match(data):
        return _of_pdf(data, Content(file, digest), options)
    text, notes = decode(data, file, options)
    if not text or text.isspace():
        raise Refusal(problem("no-games.empty", file))
    if is_json(text):
        return _of_json(text, Content(file, digest, problems=notes), options)
    return Content(file, digest, text=text, problems=notes)


def _of_pdf(data: bytes, content: Content, options: ReadOptions) -> Content:
    """The content with the PDF's one grid, or its faults."""
    from batch.readers.containers.pdf_grid import pdf_grid

    printout = read_pdf(data, content.file)
    content = replace(content, document_text=printout.text)
    if printout.fault:
        return replace(content, faults=(printout.fault,))
    try:
        grid, pictures = pdf_grid(printout.pages, content.file, headings_with(options.columns))
    except Refusal as refusal:
        return replace(content, faults=refusal.problems)
    return replace(content, sheets=[grid], damaged_sheets=pictures)


def _of_json(text: str, content: Content, options: ReadOptions) -> Content:
    """The content with the grids of the JSON text, or its faults. Sections and events count as sheets."""
    content = replace(content, document_text="" if is_own_report(text) else text[:MOST_TEXT])
    try:
        sheets = json_grids(text, content.file)
        is_named = any(sheet.source.sheet for sheet in sheets)
        return replace(content, sheets=_chosen(sheets, content.file, options.sheet) if is_named else sheets)
    except Refusal as refusal:
        return replace(content, faults=refusal.problems)


def _chosen(sheets: list[Grid], file: str, wanted: str | None) -> list[Grid]:
    """The sheet of that name or number, or all if none is wanted."""
    if wanted is None:
        return sheets
    chosen = [sheet for sheet in sheets if sheet.source.sheet.casefold() == wanted.strip().casefold()]
    chosen = chosen or [sheet for number, sheet in enumerate(sheets, 1) if str(number) == wanted]
    if not chosen:
        names = ", ".join(sheet.source.sheet for sheet in sheets)
        raise Refusal(problem("no-such-sheet", file, wanted=wanted, names=names))
    return chosen
