"""Bytes to text."""

import re

from batch.model.code_pages import UnknownCodePage, encoding_named
from batch.model.event import Source
from batch.model.problems import Problem, Refusal, problem
from batch.readers.read_options import ReadOptions

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_DECLARATION = re.compile(
    rb"""<(?:meta\s[^<>]{0,200}?charset|\?xml\s[^<>]{0,50}?encoding)\s*=\s*["']?\s*([\w-]{3,30})""", re.IGNORECASE
)
_DECLARED_WITHIN = 50_000  # bytes
# Browsers read these as the larger sets that pages which declare them are really written in.
_AS_BROWSERS_READ = {
    "ascii": "cp1252", "iso8859-1": "cp1252", "iso8859-9": "cp1254", "gb2312": "gbk", "shift_jis": "cp932",
    "euc_kr": "cp949",
}  # fmt: skip


def encoding_of(data: bytes, candidates: tuple[str, ...]) -> str | None:
    """A form of Unicode, or else the likeliest of those code pages. None if the bytes are no text."""
    import chardet

    return chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=_UNICODE + candidates,
        no_match_encoding=candidates[0],
        compat_names=False,
    )["encoding"]


def _declared(data: bytes) -> str | None:
    """The code page that a web page declares; None if it declares none that its bytes can be in."""
    declaration = _DECLARATION.search(data[:_DECLARED_WITHIN])
    if declaration is None:
        return None
    try:
        name = encoding_named(declaration[1].decode())
        encoding = _AS_BROWSERS_READ.get(name, name)
        # In UTF-16 or EBCDIC, the declaration itself would not have been found.
        return encoding if declaration[0].decode("latin-1") in data.decode(encoding) else None
    except (UnknownCodePage, UnicodeError):
        return None


def decode(data: bytes, file: str, options: ReadOptions) -> tuple[str, list[Problem]]:
    """The text with "\\n" line ends, and a note if a code page was guessed. Raises Refusal.

    A file's own code page, and after it the one that a page declares, only take the place of a guess. So they do no
    harm once the file is saved as UTF-8.
    """
    encoding = options.encoding or encoding_of(data, options.code_pages.candidates)
    declared = None if options.encoding or encoding in _UNICODE else _declared(data)
    encoding = declared or encoding
    if encoding is None:
        raise Refusal(problem("unknown-format.binary", file))
    errors, notes = "strict", []
    if not options.encoding and encoding not in _UNICODE:
        if its_code_page := options.own_code_page(file):
            encoding = its_code_page
        elif not declared:
            encoding, errors = options.fallback_encoding or encoding, "replace"
            notes.append(problem("encoding-guessed", file, encoding=encoding))
    try:
        text = data.decode(encoding, errors).removeprefix("\ufeff")
    except UnicodeError as fault:
        line = Source(file, style="lines").at(data.count(b"\n", 0, getattr(fault, "start", 0)) + 1)
        raise Refusal(problem("wrong-encoding", file, line, encoding=encoding)) from None
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text, notes
