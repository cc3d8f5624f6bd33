"""The cells of the facts workbook that name a file: how a path is written there, and which file a cell means.

A cell is read with single spaces and composed accents. A file's name may have neither, so both are compared that way.
"""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

from batch.facts.workbook_layout import Facts
from batch.model.problems import Refusal
from batch.readers.containers.file_bytes import is_there, zip_members
from batch.readers.containers.grid import clean


def file_as_kept(file: str, facts: Facts) -> str:
    """The file's path as the workbook has it: relative, so that a folder can be moved or shared whole."""
    try:
        return plain_path(os.path.relpath(Path(file).resolve(), facts.path.resolve().parent))
    except ValueError:  # on another drive
        return plain_path(str(Path(file).resolve()))


@cache
def plain_path(text: str) -> str:
    """The path as a cell would have it, without the quotes and backslashes that Windows' "Copy as path" gives."""
    return clean(str(PurePosixPath(text.strip('"').replace("\\", "/"))))


def file_in_cell(cell: str, facts: Facts) -> str:
    """The path in the cell, however it was typed, in the form that `file_as_kept` gives."""
    path = plain_path(cell)
    return file_as_kept(path, facts) if os.path.isabs(path) else path  # noqa: PTH117


def path_in_cell(cell: str, facts: Facts) -> Path:
    """The path of the file or folder that the cell names, whether or not it is there."""
    path = facts.path.parent / plain_path(cell)
    return path if is_there(path) else _as_on_disk(path)


def names_a_file(cell: str, facts: Facts) -> bool:
    """Whether the file or folder that the cell names is there."""
    return is_there(path_in_cell(cell, facts))


def _as_on_disk(path: Path) -> Path:
    """The path with each name spelt as in its folder or zip file; the path itself if no file has such a name."""
    found = Path()
    with suppress(OSError, Refusal):
        for position, name in enumerate(path.parts):
            if found.is_file():
                members = {clean(member.relative_to(found).as_posix()): member for member in zip_members(found, None)}
                return members.get("/".join(path.parts[position:]), path)
            if not (found / name).exists():
                name = next((other.name for other in found.iterdir() if clean(other.name) == name.strip()), name)
            found /= name
        return found
    return path
