"""Bytes to text: a byte-order mark, else strict UTF-8, else the likeliest code page."""

import codecs
import re

from batch.model.problems import Problem, Refusal, problem
from batch.readers.containers.code_pages import guess_code_page

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARED = re.compile(rb"""<(?:meta[^>]{0,200}charset|\?xml[^>]{0,80}encoding)=["']?([\w-]+)""", re.IGNORECASE)


def decode(
    data: bytes, file: str, encoding: str | None = None, fallback: str | None = None
) -> tuple[str, list[Problem]]:
    """The text with "\\n" line ends, and a note if the encoding had to be guessed."""
    notes = []
    stated = encoding or _evident(data)
    try:
        text = data.decode(stated or "utf-8")
    except UnicodeError as fault:
        if stated:
            line = data.count(b"\n", 0, getattr(fault, "start", 0)) + 1
            raise Refusal(problem("wrong-encoding", f"The text is not valid {stated}.", file, f"line {line}")) from None
        text, guess = _not_utf8(data, fallback or _declared(data))
        notes.append(problem("encoding-guessed", f"Text that is not UTF-8 was read as {guess}.", file))
    if len(re.findall("[\x00-\x08\x0e-\x19]", text[:2000])) > max(4, len(text[:2000]) // 25):
        raise Refusal(problem("unknown-format", "This is neither text nor a workbook.", file))
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removeprefix("\ufeff"), notes


def _not_utf8(data: bytes, stated: str | None) -> tuple[str, str]:
    """The text and its code page. A UTF-8 file may have had a few lines added in another program."""
    sample = data[:200_000].decode(errors="replace")
    broken = sample.count("\ufffd")
    if stated or len(re.findall("[^\x00-\x7f]", sample)) <= 3 * broken:
        page = stated or guess_code_page(data)
        return data.decode(page, errors="replace"), page
    lines = [(line, line.decode(errors="replace")) for line in data.splitlines(keepends=True)]
    page = guess_code_page(b"".join(line for line, text in lines if "\ufffd" in text))
    return "".join(line.decode(page, "replace") if "\ufffd" in text else text for line, text in lines), page


def _evident(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[0:2000:2], data[1:2000:2]
    if odd.count(0) > len(odd) * 0.4 and even.count(0) < len(even) * 0.1:
        return "utf-16-le"
    if even.count(0) > len(even) * 0.4 and odd.count(0) < len(odd) * 0.1:
        return "utf-16-be"
    return None


def _declared(data: bytes) -> str | None:
    match = _DECLARED.search(data[:4000])
    try:
        name = codecs.lookup(match[1].decode()).name if match else ""
    except LookupError:
        return None
    if name == "iso8859-1":
        return "cp1252"  # as browsers read it
    return name if name.startswith(("cp", "iso8859", "koi8")) else None
