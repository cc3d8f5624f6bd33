"""Holds a PDF to the limits. pdfplumber would unpack any stream, and keep any number of letters in memory.

So each page is first run through pdfminer, on which pdfplumber is built, and only counted.
"""

import io
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import Any

from pdfminer.lzw import LZWDecoder
from pdfminer.pdfdevice import PDFDevice
from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import LITERALS_FLATE_DECODE, LITERALS_LZW_DECODE, PDFStream

from batch.readers.read_options import LIMITS, check_limit

_LEAST_BYTES = 1_000  # what any use of a stream counts for, since a tiny one may be drawn a million times
_CHUNK = 1 << 20
_TEXT_FILTERS = {"ASCII85Decode", "A85", "ASCIIHexDecode", "AHx"}  # these only shrink


class CountedPdf(PDFDevice):
    """A PDF, and a count of what its pages draw. Raises Refusal past a limit, and pdfminer's errors."""

    def __init__(self, data: bytes, file: str) -> None:
        super().__init__(PDFResourceManager())
        self.file = file
        self.unpacked = self.marks = self.marks_on_page = 0
        self.is_counting = True
        # One more than the limit is enough to show that it is passed.
        self.pages = list(islice(PDFPage.create_pages(PDFDocument(_Parser(data, self))), LIMITS["pages"] + 1))

    def checked_pages(self, fonts: PDFResourceManager) -> Iterator[PDFPage]:
        """Each page, once it is known to be within the limits."""
        for page in self.pages:
            self.is_counting, self.marks_on_page = True, 0
            PDFPageInterpreter(fonts, self).process_page(page)
            self.is_counting = False
            yield page

    def count_bytes(self, size: int) -> None:
        if self.is_counting:
            self.unpacked += size
            check_limit("pdf-bytes", self.unpacked, self.file)

    def count_marks(self, marks: int) -> None:
        self.marks += marks
        self.marks_on_page += marks
        check_limit("page-marks", self.marks_on_page, self.file)
        check_limit("marks", self.marks, self.file)

    def render_string(self, textstate: Any, seq: Any, *_: Any, **__: Any) -> None:
        letters = sum(len(part) for part in seq if isinstance(part, bytes))
        self.count_marks(letters // 2 if textstate.font and textstate.font.is_multibyte() else letters)

    def paint_path(self, graphicstate: Any, stroke: bool, fill: bool, evenodd: bool, path: Any) -> None:
        self.count_marks(sum(step[0] == "m" for step in path))

    def render_image(self, name: str, stream: PDFStream) -> None:
        self.count_marks(1)


class _Parser(PDFParser):
    """A parser whose streams are counted."""

    def __init__(self, data: bytes, counted: CountedPdf) -> None:
        super().__init__(io.BytesIO(data))
        self.counted = counted

    def push(self, *entries: Any) -> None:
        for position, thing in entries:
            super().push((position, _Stream(thing, self.counted) if isinstance(thing, PDFStream) else thing))


class _Stream(PDFStream):
    """A stream that is measured before it is unpacked, and counted each time that it is used."""

    def __init__(self, stream: PDFStream, counted: CountedPdf) -> None:
        super().__init__(stream.attrs, stream.rawdata or b"", stream.decipher)
        self.counted = counted

    def get_data(self) -> bytes:
        if self.data is None:
            self._check_size()
        data = super().get_data()
        self.counted.count_bytes(max(len(data), _LEAST_BYTES))
        return data

    def _check_size(self) -> None:
        """Raises Refusal if it would unpack past the limit, and an error if it is damaged."""
        data = self.rawdata or b""
        if self.decipher:
            data = self.decipher(self.objid or 0, self.genno or 0, data, self.attrs)
        for method, _ in self.get_filters():
            parts, size = [], 0
            for part in _unpacked(method, data):
                parts.append(part)
                size += len(part)
                check_limit("pdf-bytes", size, self.counted.file)
            data = b"".join(parts)


def _unpacked(method: Any, data: bytes) -> Iterator[bytes]:
    """The data after one filter, in small parts."""
    if method in LITERALS_FLATE_DECODE:
        # pdfminer takes a damaged stream for an empty one, and a page of games would be lost.
        inflater = zlib.decompressobj()
        while data and not inflater.eof:
            yield inflater.decompress(data, _CHUNK)
            data = inflater.unconsumed_tail
    elif method in LITERALS_LZW_DECODE:
        yield from LZWDecoder(io.BytesIO(data)).run()
    elif method.name in _TEXT_FILTERS:
        yield PDFStream({"Filter": method}, data).get_data()
    else:
        raise ValueError(f"text is packed with {method.name}")
