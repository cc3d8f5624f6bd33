"""Short marks that change when something does."""

import hashlib
import os
from functools import cache
from pathlib import Path

from batch.model.version import __version__


def stamp_of(*parts: object) -> str:
    """Returns a short hash of the parts, each of which is bytes or has a stable `repr`."""
    data = b"\0".join(part if isinstance(part, bytes) else repr(part).encode() for part in parts)
    return hashlib.sha256(data).hexdigest()[:16]


def size_and_time(path: Path | str) -> tuple[int, int]:
    """Returns a file's size and time of change, which show that it is as before; zeros if it is not there."""
    try:
        state = os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return 0, 0
    return state.st_size, state.st_mtime_ns


@cache
def stamp_of_program() -> str:
    """Returns a stamp of our code and its data, since not every change has a new version number."""
    files = (
        Path(folder, name).read_bytes()
        for folder, _, names in sorted(os.walk(Path(__file__).parents[1]))
        for name in sorted(names)
        if name.endswith((".py", ".html", ".toml"))
    )
    return stamp_of(__version__, *files)
