"""How reports are to look, and for whom they are."""

import struct
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from batch.model.problems import Refusal, problem

FORMATS = ("xlsx", "csv", "html", "pdf", "json")
_LARGEST_LOGO = 2_000_000  # every report holds a copy


@dataclass(frozen=True)
class Logo:
    data: bytes
    kind: str  # "png" or "jpeg"
    width: int  # in pixels
    height: int


@dataclass(frozen=True)
class Style:
    formats: tuple[str, ...] = ("xlsx", "csv")
    semicolon: bool = False
    federation: str = ""
    logo: Logo | None = None
    public: bool = False


def require_writers(style: Style) -> None:
    """Raises Refusal if a format's library is missing. To be called before any work is done."""
    if "pdf" in style.formats and find_spec("typst") is None:
        raise Refusal(problem("pdf-not-installed", "PDF reports need the extra pdf, which is not installed."))


def read_logo(path: Path) -> Logo:
    """PNG or JPEG, which pages, PDF and workbooks all take. Raises ValueError."""
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_LOGO + 1)
    except OSError as fault:
        raise ValueError(f"{path} cannot be opened: {fault.strerror}") from None
    if len(data) > _LARGEST_LOGO:
        raise ValueError(f"{path} is larger than 2 MB; a logo 300 pixels high is plenty")
    kind, width, height = "", 0, 0
    if data.startswith(b"\x89PNG\r\n\x1a\n") and b"IEND" in data[24:]:
        kind, (width, height) = "png", struct.unpack(">II", data[16:24])
    elif data.startswith(b"\xff\xd8") and b"\xff\xd9" in data:
        kind, (height, width) = "jpeg", _jpeg_size(data)
    if not width or not height:
        raise ValueError(f"{path} is not a whole PNG or JPEG picture")
    return Logo(data, kind, width, height)


def _jpeg_size(data: bytes) -> tuple[int, int]:
    at = 2
    while at + 9 <= len(data):
        if data[at + 1] in (0xC0, 0xC1, 0xC2):  # the start of a frame
            return struct.unpack(">HH", data[at + 5 : at + 9])
        at += 2 + int.from_bytes(data[at + 2 : at + 4])
    return 0, 0
