"""The bytes behind a path. A path may lead into a zip file, as if that were a folder: post.zip/may/open.csv."""

import io
import os
import zipfile
from functools import lru_cache
from pathlib import Path, PurePosixPath

from batch.model.problems import Refusal, problem
from batch.readers.options import check_limit

ZIP_SIGNATURE = b"PK\x03\x04"
_OF_DOCUMENTS = {"[Content_Types].xml", "mimetype", "content.xml", "xl/workbook.xml"}
Members = dict[PurePosixPath, zipfile.ZipInfo]


def read_bytes(path: Path, size: int = -1) -> bytes:
    """The whole file, or its first `size` bytes. Raises Refusal."""
    if found := _member(path):
        archive, member = found
        if member.flag_bits & 1:
            raise Refusal(problem("damaged-file.zip-password", path))
        try:
            with archive.open(member) as file:
                return file.read(member.file_size if size < 0 else size)
        except Exception:  # each method of packing has its own errors
            raise Refusal(problem("damaged-file.zip-file", path)) from None
    try:
        check_limit("bytes", path.stat().st_size, str(path))
        with path.open("rb") as file:
            return file.read(size)
    except OSError as fault:
        raise Refusal(problem("cannot-open", path, cause=fault.strerror)) from None


def zip_members(path: Path) -> dict[Path, int]:
    """The size of each file in it; none unless it is a zip file, and no workbook or document. Raises Refusal."""
    if read_bytes(path, len(ZIP_SIGNATURE)) != ZIP_SIGNATURE:
        return {}
    members = _opened(path)[1]
    if _OF_DOCUMENTS & set(map(str, members)):
        return {}
    return {path / name: member.file_size for name, member in members.items()}


def is_there(path: Path) -> bool:
    try:
        return os.path.exists(path) or _member(path) is not None  # noqa: PTH110
    except Refusal:
        return False


def beside(path: Path, name: str) -> Path | None:
    """The file of that name in the same folder, in any case."""
    holder = _holder(path)
    files = [holder / member for member in _opened(holder)[1]] if holder else path.parent.iterdir()
    return next((file for file in files if file.parent == path.parent and file.name.lower() == name.lower()), None)


def _holder(path: Path) -> Path | None:
    """The innermost zip file that the path leads into."""
    if os.path.lexists(path):
        return None
    holder = next((parent for parent in path.parents if os.path.isfile(parent)), None)  # noqa: PTH113
    if holder is None or read_bytes(holder, len(ZIP_SIGNATURE)) != ZIP_SIGNATURE:
        return None
    for parent in reversed(path.parents[: len(path.relative_to(holder).parts) - 1]):
        if PurePosixPath(parent.relative_to(holder).as_posix()) in _opened(holder)[1]:
            holder = parent
    return holder


def _member(path: Path) -> tuple[zipfile.ZipFile, zipfile.ZipInfo] | None:
    if holder := _holder(path):
        archive, members = _opened(holder)
        if member := members.get(PurePosixPath(path.relative_to(holder).as_posix())):
            return archive, member
    return None


def _opened(path: Path) -> tuple[zipfile.ZipFile, Members]:
    on_disk = next(one for one in (path, *path.parents) if os.path.exists(one))  # noqa: PTH110
    state = on_disk.stat()
    return _listed(path, (on_disk.absolute(), state.st_mtime_ns, state.st_size))


@lru_cache(maxsize=4)
def _listed(path: Path, _state: object) -> tuple[zipfile.ZipFile, Members]:
    """Held in memory, since Windows would not let the officer replace a file that is open."""
    data = read_bytes(path)
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except Exception:
        raise Refusal(problem("damaged-file.zip-file", path)) from None
    check_limit("members", len(archive.infolist()), str(path))
    check_limit("unpacked", sum(member.file_size for member in archive.infolist()), str(path))
    members: Members = {}
    taken: set[Path] = set()  # as this system compares names: on Windows, open.csv is Open.csv
    for member in (member for member in archive.infolist() if not member.is_dir()):
        parts = [part.replace(":", "_") for part in member.filename.replace("\\", "/").split("/") if part.strip(".")]
        name = PurePosixPath(*parts or ["_"])
        name = name.with_stem(f"{name.stem} ({len(members)})") if Path(name) in taken else name
        taken.add(Path(name))
        members[name] = member
    return archive, members
