"""Bytes to text."""

from typing import Any

from batch.model.event import Source
from batch.model.problems import Problem, Refusal, problem

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGES = (*(f"cp{number}" for number in range(1250, 1258)), "cp850", "mac-roman")


def decode(
    data: bytes, file: str, encoding: str | None = None, code_page: str | None = None
) -> tuple[str, list[Problem]]:
    """The text with "\\n" line ends, and a note if a code page was guessed. `code_page` takes a guess's place."""
    import chardet

    choice: dict[str, Any] = {"include_encodings": _UNICODE + _CODE_PAGES, "compat_names": False}
    found = encoding or chardet.detect(data, max_bytes=len(data) + 1, **choice)["encoding"]
    if found is None:
        raise Refusal(problem("unknown-format.binary", file))
    is_guess = not encoding and found not in _UNICODE
    found = code_page if is_guess and code_page else found
    try:
        text = data.decode(found, "replace" if is_guess else "strict").removeprefix("\ufeff")
    except UnicodeError as fault:
        line = Source(file, style="lines").at(data.count(b"\n", 0, getattr(fault, "start", 0)) + 1)
        raise Refusal(problem("wrong-encoding", file, line, encoding=found)) from None
    notes = [problem("encoding-guessed", file, encoding=found)] * is_guess
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text, notes
