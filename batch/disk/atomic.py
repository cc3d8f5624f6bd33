"""Writes a set of files whole or not at all."""

import contextlib
import errno
import itertools
import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from batch.model.problems import Problem, Refusal, problem

OUR_FOLDER = ".ratingdesk-site"


def rewrite(path: Path, data: bytes, code: str = "cannot-write") -> None:
    """For a file that the officer edits too: a link to it stays a link, and its permissions stay. Raises Refusal."""
    target = path.resolve() if path.is_symlink() else path
    was = target.stat() if target.is_file() else None
    if was and (was.st_nlink > 1 or not was.st_mode & 0o222):
        raise Refusal(problem(f"{code}.linked", path))
    write_together({target: data}, code, was)


def write_together(files: Mapping[Path, bytes], code: str = "cannot-write", like: os.stat_result | None = None) -> None:
    """Raises Refusal, with every earlier file as it was. They get the permissions of `like`."""
    drafts = {path: _beside(path, "new") for path in files}
    backups: dict[Path, Path] = {}
    placed: list[Path] = []
    path = Path()
    try:
        for path, data in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.is_dir():
                raise IsADirectoryError(errno.EISDIR, "a folder has that name")
            _write_draft(drafts[path], data, like)
        for path in list(files)[:-1]:  # the last rename completes the set, and is never undone
            if path.exists():
                backups[path] = _beside(path, "old")
                backups[path].write_bytes(path.read_bytes())
        for path in files:
            placed.append(path)  # noted first, as Ctrl-C can fall straight after a rename
            drafts[path].replace(path)
    except BaseException as fault:
        if placed and (isinstance(fault, OSError) or drafts[placed[-1]].exists()):
            placed.pop()  # its rename did not happen
        if len(placed) < len(files):
            for done in placed:
                with contextlib.suppress(OSError):
                    backups[done].replace(done) if done in backups else done.unlink()
        if isinstance(fault, OSError):
            raise Refusal(_why(fault, path, code)) from None
        raise
    finally:
        for leftover in (*drafts.values(), *backups.values()):
            with contextlib.suppress(OSError):
                leftover.unlink()


def _write_draft(path: Path, data: bytes, like: os.stat_result | None) -> None:
    with path.open("wb") as draft:
        if like:
            for owner in ((-1, like.st_gid), (like.st_uid, -1)) if hasattr(os, "chown") else ():
                with contextlib.suppress(OSError):  # only an administrator may give a file away
                    os.chown(path, *owner)
            path.chmod(like.st_mode)
        draft.write(data)
        draft.flush()
        os.fsync(draft.fileno())


def _beside(path: Path, ending: str) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}.{ending}")


def _why(fault: OSError, path: Path, code: str) -> Problem:
    if isinstance(fault, PermissionError) and os.path.exists(path) and os.access(path.parent, os.W_OK):  # noqa: PTH110
        return problem(f"{code}.locked", path)
    return problem(code, path, cause=str(fault.strerror or fault))


def write_folder(folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
    """Builds a folder beside its place and then swaps it in. One that we did not make is never replaced."""
    draft, old = (folder.with_name(f".{folder.name}.{ending}") for ending in ("new", "old"))
    try:
        if folder.exists() and not (folder / OUR_FOLDER).exists() and any(folder.iterdir()):
            raise Refusal(problem("cannot-write.foreign-folder", folder))
        for leftover in (draft, old):
            shutil.rmtree(leftover, ignore_errors=True)
        made = set()
        for name, data in itertools.chain([(OUR_FOLDER, b"")], files):
            path = draft / name
            if path.parent not in made:
                path.parent.mkdir(parents=True, exist_ok=True)
                made.add(path.parent)
            path.write_bytes(data)
        if folder.exists():
            folder.rename(old)
        draft.rename(folder)
    except OSError as fault:
        raise Refusal(_why(fault, folder, "cannot-write")) from None
    finally:
        if old.exists() and not folder.exists():
            with contextlib.suppress(OSError):
                old.rename(folder)
        for leftover in (draft, old) if folder.exists() else (draft,):
            shutil.rmtree(leftover, ignore_errors=True)
