"""A site's folder, which may be the officer's web root. Only what has changed is written, and only ours deleted."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from batch.disk.atomic import clear_drafts, holds, patiently, why_unwritten, write_together
from batch.disk.stamps import stamp_of
from batch.model.problems import Refusal, problem

# Each line is a file of ours: the stamp of what it was made from, its size and its name.
MANIFEST = ".ratingdesk-site"
_DRAFT = ".ratingdesk-draft"
_UNWRITTEN = ("", -1)
Manifest = dict[str, tuple[str, int]]


class Pages(NamedTuple):
    """Files that are made only if their stamp is new, since making them is the work."""

    stamps: Mapping[str, str]  # by name
    make: Callable[[list[str]], Iterable[tuple[str, bytes]]]


class SiteChanges(NamedTuple):
    """How many files an update has touched."""

    written: int
    deleted: int


def ready(files: Mapping[str, bytes]) -> Pages:
    """Returns files that are already made, as Pages."""
    stamps = {name: stamp_of(data) for name, data in files.items()}
    return Pages(stamps, lambda names: ((name, files[name]) for name in names))


def refuse_within_site(folder: Path) -> None:
    """Raises Refusal if the folder is the site or lies in it: what is only for the officer would be uploaded."""
    if any((enclosing / MANIFEST).exists() for enclosing in (folder.resolve(), *folder.resolve().parents)):
        raise Refusal(problem("cannot-write.on-site", folder))


def update_site(folder: Path, site: Sequence[Pages], progress: Callable[[int, int], None] | None = None) -> SiteChanges:
    """Writes the pages that are new or have changed, and deletes those of ours that the site no longer has.

    `progress` is told how many pages are made, and of how many.
    Raises Refusal. Wherever it stops, every file is whole, and the next call does the rest.
    """
    path = folder  # what is being worked on, for the message
    written = deleted = 0
    try:
        manifest = _manifest(folder)
        stale = [_stale_names(folder, pages, manifest) for pages in site]
        for name in chain.from_iterable(stale):
            if name not in manifest and os.path.lexists(f"{folder}/{name}"):
                raise Refusal(problem("cannot-write.foreign-page", folder / name))
        # Claimed before they are written, so that a kill leaves no file of ours unknown.
        manifest |= dict.fromkeys(chain.from_iterable(stale), _UNWRITTEN)
        _save(folder, manifest)
        for name in manifest.keys() - {name for pages in site for name in pages.stamps}:
            path = folder / name
            patiently(partial(path.unlink, missing_ok=True))
            del manifest[name]
            deleted += 1
        for subfolder in {name.rpartition("/")[0] for name in manifest}:
            path = folder / subfolder
            path.mkdir(exist_ok=True)
            (path / _DRAFT).unlink(missing_ok=True)
        for name, stamp, data in _made(site, stale, progress):
            path = folder / name
            if not holds(path, data):
                _place(path, data)
                written += 1
            manifest[name] = (stamp, len(data))
        _save(folder, manifest)
    except OSError as fault:
        raise Refusal(why_unwritten(fault, path)) from None
    return SiteChanges(written, deleted)


def _made(
    site: Sequence[Pages], stale: list[list[str]], progress: Callable[[int, int], None] | None
) -> Iterator[tuple[str, str, bytes]]:
    """Makes the stale pages, and yields each one's name, stamp and content."""
    done, total = 0, sum(map(len, stale))
    for pages, names in zip(site, stale, strict=True):
        if not names:
            continue
        for name, data in pages.make(names):
            yield name, pages.stamps[name], data
            done += 1
            if progress and done <= total:  # a page that is current may be made along with a stale one
                progress(done, total)


def _stale_names(folder: Path, pages: Pages, manifest: Manifest) -> list[str]:
    return [name for name, stamp in pages.stamps.items() if not _is_current(folder, name, stamp, manifest)]


def _is_current(folder: Path, name: str, stamp: str, manifest: Manifest) -> bool:
    known, size = manifest.get(name, _UNWRITTEN)
    try:
        return known == stamp and os.stat(f"{folder}/{name}").st_size == size  # noqa: PTH116
    except OSError:
        return False


def _place(path: Path, data: bytes) -> None:
    draft = path.with_name(_DRAFT)
    try:
        draft.write_bytes(data)
        patiently(draft.replace, path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def _save(folder: Path, manifest: Manifest) -> None:
    lines = (f"{stamp}\t{size}\t{name}\n" for name, (stamp, size) in sorted(manifest.items()))
    data = "".join(lines).encode()
    clear_drafts(folder, lambda name: name == MANIFEST)
    if not holds(folder / MANIFEST, data):
        write_together({folder / MANIFEST: data})


def _manifest(folder: Path) -> Manifest:
    try:
        text = (folder / MANIFEST).read_text(encoding="utf-8", errors="replace")
    except FileNotFoundError:
        return {}
    if not text and (folder / "index.html").exists():
        raise Refusal(problem("cannot-write.old-site", folder))
    lines = re.findall(r"^(\w*)\t(-?[0-9]+)\t((?:[\w-]+/)?[\w-]+\.\w+)$", text, re.MULTILINE)
    return {name: (stamp, int(size)) for stamp, size, name in lines}
