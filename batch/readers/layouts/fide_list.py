"""FIDE's downloadable lists: fixed-width text or XML, zipped or not."""

import hashlib
import html
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise
from pathlib import PurePath

import numpy as np

from batch.model.event import EventInfo, Source
from batch.model.problems import Refusal, problem
from batch.model.reasons import objects
from batch.readers.containers.encoding import decode
from batch.readers.containers.file_bytes import ZIP_SIGNATURE
from batch.readers.containers.grid import clean
from batch.readers.read_options import ReadOptions, check_limit
from batch.readers.tables.table import FileColumn, Table
from batch.readers.values.dates import FIDE_MONTH, MONTH_OF
from batch.readers.values.time_control import speed_named_in

# The games columns are left out: they count one month's games, not a career's.
_TEXT_FIELDS = {
    "id number": "fide_id", "name": "name", "fed": "federation", "sex": "sex", "tit": "title",
    "wtit": "second_title", "srtng": "standard", "sk": "standard_k", "rrtng": "rapid", "rk": "rapid_k",
    "brtng": "blitz", "bk": "blitz_k", "k": "k", "b-day": "born", "flag": "status",
}  # fmt: skip
_XML_FIELDS = {
    "fideid": "fide_id", "name": "name", "country": "federation", "sex": "sex", "title": "title",
    "w_title": "second_title", "rating": "rating", "k": "k", "rapid_rating": "rapid", "rapid_k": "rapid_k",
    "blitz_rating": "blitz", "blitz_k": "blitz_k", "birthday": "born", "flag": "status",
}  # fmt: skip
_TEXT_HEADER = re.compile(rb"[\x80-\xff]{0,3}\s*ID Number  +Name  ", re.IGNORECASE)


@dataclass(frozen=True)
class FideList:
    """`ids` and `names` cover every row; `rows` gives the table of those at some positions.

    `head`, any of the `records` and `tail` together make a shorter list of the same layout.
    """

    info: EventInfo
    ids: list[str]
    names: list[str]
    rows: Callable[[np.ndarray], Table]
    federations: Callable[[], list[str]]  # of every row
    head: bytes
    records: Callable[[slice], list[bytes]]
    tail: bytes = b""

    def extract(self, positions: np.ndarray) -> tuple[str, bytes]:
        """The ending and the content of a file with only those rows."""
        records = b"".join(self.records(slice(position, position + 1))[0] for position in positions)
        if not self.tail:
            return ".txt", self.head + records
        return ".xml", self.head + records.partition(self.tail)[0] + self.tail


def open_fide_list(data: bytes, file: str, options: ReadOptions) -> FideList | None:
    """The file as one of FIDE's lists; None if it is something else."""
    original, name = data, PurePath(file).name
    if data.startswith(ZIP_SIGNATURE):
        data, name = _only_member(data, file)
    head = data[:1000].replace(b"\0", b"")  # as it would be in UTF-8
    if not _TEXT_HEADER.match(head) and b"<playerslist" not in head:
        return None
    data = decode(data, file, options)[0].encode()
    digest = hashlib.sha256(original).hexdigest()
    # A list of one speed says which only in its name, as in rapid_apr25frl.txt.
    speed = speed_named_in(name.replace("_", " "))
    month = _month(name) or _month(PurePath(file).name)
    return parsed_list(data, EventInfo(Source(file, style="lines"), sha256=digest, speed=speed, start=month))


def parsed_list(data: bytes, info: EventInfo) -> FideList:
    """The list that those UTF-8 bytes hold, as text or as XML."""
    return _text_list(data, info) if _TEXT_HEADER.match(data[:1000]) else _xml_list(data, info)


def _only_member(data: bytes, file: str) -> tuple[bytes, str]:
    """The bytes and the name of a zip file's one member; nothing if it has several."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [
                item for item in archive.infolist() if not item.is_dir() and not item.filename.startswith("__MACOSX")
            ]
            if len(members) != 1:
                return b"", ""
            check_limit("bytes", members[0].file_size, file)
            return archive.read(members[0]), members[0].filename
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        raise Refusal(problem("damaged-file.zip-file", file)) from None


def _month(text: str) -> date | None:
    match = FIDE_MONTH.search(text)
    return date(2000 + int(match[2]), MONTH_OF[match[1].lower()], 1) if match else None


def _decoded(data: bytes) -> str:
    """The bytes as text. A column cut at a byte may end in half a letter."""
    return data.decode(errors="replace")


def _table(info: EventInfo, cells: dict[str, list[str]], rows: np.ndarray) -> Table:
    if "rating" in cells:
        kind = "standard" if "rapid" in cells else info.speed
        cells[kind or "fide_rating"] = cells.pop("rating")
    return Table(info.source, [FileColumn(field, field, 0, objects(texts)) for field, texts in cells.items()], rows)


def _text_list(data: bytes, info: EventInfo) -> FideList:
    header, *lines = data.lstrip(b"\n").splitlines()
    words = list(re.finditer(r"ID Number|\S+", _decoded(header), re.IGNORECASE))
    spans = {}
    for word, (start, end) in zip(words, pairwise([*(word.start() for word in words), 10**6]), strict=True):
        if month := _month(word[0]):
            info = replace(info, start=month)
            spans["rating"] = slice(start, end)
        elif field := _TEXT_FIELDS.get(word[0].lower()):
            spans[field] = slice(start, end)

    def rows(positions: np.ndarray) -> Table:
        chosen = [_realigned(lines[position], spans) for position in positions]
        cells = {field: [clean(line[span]) for line in chosen] for field, span in spans.items()}
        # A long list of other titles runs into the first rating: "LSI,FI,SI,SLI,NA1946".
        for field in {"standard", "rating"} & cells.keys():
            cells[field] = [re.sub("^[A-Z,]+ ?", "", cell) for cell in cells[field]]
        return _table(info, cells, positions + 2)

    def column(field: str) -> list[str]:
        span = spans[field]
        return _decoded(b"\n".join([line[span].rstrip() for line in lines])).split("\n") if lines else []

    def records(part: slice) -> list[bytes]:
        return [line + b"\n" for line in lines[part]]

    def federations() -> list[str]:
        span = spans.get("federation", slice(0))
        return [line[span].decode() if line.isascii() else _realigned(line, spans)[span] for line in lines]

    return FideList(info, column("fide_id"), column("name"), rows, federations, header + b"\n", records)


def _realigned(line: bytes, spans: dict[str, slice]) -> str:
    """The line with its name padded by characters. It may be padded by bytes, which the federation's place shows."""
    text = _decoded(line)
    end = spans["name"].stop
    if len(text) == len(line) or re.fullmatch(r" [A-Z]{3} [MF ] ?", text[end - 1 : end + 6]):
        return text
    return _decoded(line[:end]).ljust(end) + _decoded(line[end:])


def _xml_list(data: bytes, info: EventInfo) -> FideList:
    # The file is flat and can be 700 MB, so records are found by their tags and only the wanted ones parsed.
    spans = list(_records(data))

    def column(tag: str, chosen: list[tuple[int, int]]) -> list[str]:
        search = re.compile(b"<%b>([^<]*)" % tag.encode()).search
        matches = (search(data, start, end) for start, end in chosen)
        cells = [match[1].replace(b"\n", b" ") if match else b"" for match in matches]
        texts = _decoded(b"\n".join(cells)).split("\n") if cells else []
        return [clean(html.unescape(text)) if "&" in text else text.strip() for text in texts]

    present = [tag for tag in _XML_FIELDS if b"<%b" % tag.encode() in data[:100_000]]

    def rows(positions: np.ndarray) -> Table:
        chosen = [spans[position] for position in positions]
        offsets = sorted({0, *(start for start, _ in chosen)})
        counted = np.cumsum([1, *(data.count(b"\n", start, end) for start, end in pairwise(offsets))])
        line_of = dict(zip(offsets, counted, strict=True))
        cells = {_XML_FIELDS[tag]: [clean(text) for text in column(tag, chosen)] for tag in present}
        return _table(info, cells, np.array([line_of[start] for start, _ in chosen], dtype=np.int64))

    if b"</playerslist>" not in data[-500:]:
        raise Refusal(problem("damaged-file.cut-off", info.source.file))

    def records(part: slice) -> list[bytes]:
        return [data[start:end] for start, end in spans[part]]

    head = data[: spans[0][0]] if spans else data
    ids, names = column("fideid", spans), column("name", spans)
    return FideList(info, ids, names, rows, lambda: column("country", spans), head, records, b"</playerslist>")


def _records(data: bytes) -> Iterator[tuple[int, int]]:
    """Where each player's record begins and ends."""
    return pairwise([*(match.start() for match in re.finditer(b"<player>", data)), len(data)])
