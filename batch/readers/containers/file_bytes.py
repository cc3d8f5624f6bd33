"""The bytes behind a path. A path may lead into a zip file, as if that were a folder: post.zip/may/open.csv."""

import io
import os
import zipfile
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from batch.model.code_pages import DOS_CODE_PAGES
from batch.model.problems import Refusal, problem
from batch.readers.containers.encoding import encoding_of
from batch.readers.read_options import check_limit

ZIP_SIGNATURE = b"PK\x03\x04"
_OF_DOCUMENTS = {"[Content_Types].xml", "mimetype", "content.xml", "xl/workbook.xml"}
_ENCRYPTED, _NAME_IS_UTF8 = 0x1, 0x800  # among a member's flags
Spellings = dict[str | None, PurePosixPath]  # a member's name by code page; under None, as `zipfile` gives it


class _OpenZip(NamedTuple):
    """A zip file's members, each under every spelling of its name, so that only `zip_members` needs the code page."""

    archive: zipfile.ZipFile
    members: dict[PurePosixPath, zipfile.ZipInfo]
    spellings: dict[zipfile.ZipInfo, Spellings]


def read_bytes(path: Path, size: int = -1) -> bytes:
    """The whole file, or its first `size` bytes. Raises Refusal."""
    try:
        with path.open("rb") as file:
            on_disk = os.fstat(file.fileno()).st_size
            check_limit("bytes", on_disk, str(path))
            # `read` sets aside all of `size` first, which is slow for thousands of small files.
            return file.read(-1 if 0 < on_disk <= size else size)
    except (OSError, ValueError) as fault:
        if in_zip := _member(path):
            return _member_bytes(path, *in_zip, size)
        raise Refusal(problem("cannot-open", path, cause=getattr(fault, "strerror", str(fault)))) from None


def _member_bytes(path: Path, archive: zipfile.ZipFile, member: zipfile.ZipInfo, size: int) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise Refusal(problem("damaged-file.zip-password", path))
    try:
        with archive.open(member) as file:
            return file.read(member.file_size if size < 0 else size)
    except Exception:  # each method of packing has its own errors
        raise Refusal(problem("damaged-file.zip-file", path)) from None


def zip_members(path: Path, code_page: str | None) -> dict[Path, int]:
    """The size of each file in it; none unless it is a zip file, and no workbook or document. Raises Refusal.

    `code_page` is that of the names which are not UTF-8.
    """
    if read_bytes(path, len(ZIP_SIGNATURE)) != ZIP_SIGNATURE:
        return {}
    _, members, spellings = _opened(path)
    if _OF_DOCUMENTS & set(map(str, members)):
        return {}
    return {path / names[code_page]: member.file_size for member, names in spellings.items()}


def is_there(path: Path) -> bool:
    """Whether the file exists, on disk or in a zip file."""
    try:
        return os.path.exists(path) or _member(path) is not None  # noqa: PTH110
    except Refusal:
        return False


def beside(path: Path, name: str) -> Path | None:
    """The file of that name in the same folder, in any case."""
    holder = _holder(path)
    files = [holder / member for member in _opened(holder).members] if holder else path.parent.iterdir()
    return next((file for file in files if file.parent == path.parent and file.name.lower() == name.lower()), None)


def _holder(path: Path) -> Path | None:
    """The innermost zip file that the path leads into."""
    if os.path.lexists(path):
        return None
    holder = next((parent for parent in path.parents if os.path.isfile(parent)), None)  # noqa: PTH113
    if holder is None or read_bytes(holder, len(ZIP_SIGNATURE)) != ZIP_SIGNATURE:
        return None
    for parent in reversed(path.parents[: len(path.relative_to(holder).parts) - 1]):
        if PurePosixPath(parent.relative_to(holder).as_posix()) in _opened(holder).members:
            holder = parent
    return holder


def _member(path: Path) -> tuple[zipfile.ZipFile, zipfile.ZipInfo] | None:
    if holder := _holder(path):
        archive, members, _ = _opened(holder)
        if member := members.get(PurePosixPath(path.relative_to(holder).as_posix())):
            return archive, member
    return None


def _opened(path: Path) -> _OpenZip:
    on_disk = next(place for place in (path, *path.parents) if os.path.exists(place))  # noqa: PTH110
    state = on_disk.stat()
    return _listed(path, (on_disk.absolute(), state.st_mtime_ns, state.st_size))


@lru_cache(maxsize=4)
def _listed(path: Path, _state: object) -> _OpenZip:
    """The zip file, held in memory, since Windows would not let the officer replace a file that is open.

    `_state` only makes the cache forget a file that has changed.
    """
    data = read_bytes(path)
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except Exception:
        raise Refusal(problem("damaged-file.zip-file", path)) from None
    check_limit("members", len(archive.infolist()), str(path))
    check_limit("unpacked", sum(member.file_size for member in archive.infolist()), str(path))
    opened = _OpenZip(archive, {}, {})
    taken: set[Path] = set()  # as this system compares names: on Windows, open.csv is Open.csv
    for number, member in enumerate(member for member in archive.infolist() if not member.is_dir()):
        names = _spellings(member)
        if not taken.isdisjoint(map(Path, set(names.values()))):
            names = {page: name.with_stem(f"{name.stem} ({number})") for page, name in names.items()}
        opened.spellings[member] = names
        for name in set(names.values()):
            taken.add(Path(name))
            opened.members[name] = member
    return opened


def _spellings(member: zipfile.ZipInfo) -> Spellings:
    """Its name in each DOS code page; the same in all, if it is UTF-8, which macOS writes without saying so."""
    given = _safe_path(member.filename)
    # From Python 3.12 on, `zipfile` takes the name from a Unicode field where the member has one.
    has_unicode_field = given != _safe_path(member.orig_filename)
    if member.filename.isascii() or member.flag_bits & _NAME_IS_UTF8 or has_unicode_field:
        return dict.fromkeys((None, *DOS_CODE_PAGES), given)
    written = member.orig_filename.encode("cp437")  # `zipfile` has read it as that
    is_utf8 = encoding_of(written, ("cp437",)) == "utf-8"
    names: Spellings = {None: given}
    for page in DOS_CODE_PAGES:
        # Bytes that the code page lacks are kept apart: replaced, they could make two names one.
        names[page] = _safe_path(written.decode("utf-8" if is_utf8 else page, "surrogateescape"))
    return names


def _safe_path(name: str) -> PurePosixPath:
    """A path that stays within the zip file."""
    parts = [part.replace(":", "_") for part in name.replace("\\", "/").split("/") if part.strip(".")]
    return PurePosixPath(*parts) if parts else PurePosixPath("_")
