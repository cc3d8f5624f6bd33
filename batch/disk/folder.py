"""The reports folder: safe file names, and never over an input, another event's report or one that was edited."""

import hashlib
import itertools
import os
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from batch.disk.atomic import clear_drafts, holds, move_aside, write_together
from batch.disk.stamps import stamp_of
from batch.model.event import EventInfo
from batch.model.names import fold
from batch.model.problems import Problem, problem

# Each line is an owner, a stem, a file's name, its digests and perhaps a note, which is a JSON object.
# Deleting it loses nothing but the right to overwrite, and what is known of who may see each file.
REGISTER = ".ratingdesk"
_LONGEST_STEM = 80  # bytes
WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(?:com|lpt)[0-9]")


def file_stem(name: str) -> str:
    """Returns the name as the stem of a file name that is safe on every system."""
    stem = re.sub(r"[\W_]+", "-", fold(name))
    stem = stem.encode(errors="ignore")[:_LONGEST_STEM].decode(errors="ignore").strip("-") or "event"
    return f"{stem}-event" if WINDOWS_DEVICES.fullmatch(stem) else stem


class _Written(NamedTuple):
    """A line of the register."""

    owner: str
    stem: str
    # The file's as we wrote it; then that of the version before, which a killed run may have left in place.
    digests: tuple[str, ...]
    note: str = ""  # on how the newest version was written


def _stand_ins(usual: Path) -> Iterator[Path]:
    """Yields the names that a report may get while an edited file has its usual one."""
    yield usual.with_stem(f"{usual.stem}-new")
    for number in itertools.count(2):
        yield usual.with_stem(f"{usual.stem}-new-{number}")


def usual_name(name: str) -> str:
    """Returns the name that a stand-in stands for; any other name as it is."""
    return re.sub(r"-new(?:-[0-9]+)?(?=\.\w+$)", "", name)


def _register(folder: Path) -> dict[str, _Written]:
    """Returns what we wrote in the folder, by file name."""
    try:
        lines = (folder / REGISTER).read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError:
        return {}
    entries = (line.split("\t") for line in lines if line.count("\t") >= 2)
    register = {}
    for owner, stem, name, *digests in entries:
        note = digests.pop() if digests and digests[-1].startswith("{") else ""
        register[name] = _Written(owner, stem, tuple(digests), note)
    return register


def _register_file(register: Mapping[str, _Written]) -> bytes:
    lines = ("\t".join((entry.owner, entry.stem, name, *entry.digests, entry.note)) for name, entry in register.items())
    return "".join(line.removesuffix("\t") + "\n" for line in lines).encode()


def own_reports(folder: Path) -> set[str]:
    """Returns the names of the files in the folder that we wrote."""
    return set(_register(folder))


class ReportFolder:
    """A folder of reports. Each report has an owner, such as an event or a list, and only its owner replaces it."""

    def __init__(self, path: Path, inputs: Iterable[Path]) -> None:
        self.path = path
        self._inputs = {os.path.normcase(file.resolve()) for file in inputs}
        self._owners = _register(path)
        self._used: set[str] = set()

    def owner_of(self, info: EventInfo) -> str:
        """Returns an event's mark as an owner.

        It is the same for a corrected copy of the file. Another file, or a new date in it, is another event.
        """
        try:
            file = os.path.relpath(Path(info.source.file).resolve(), self.path.resolve())
        except ValueError:  # on another drive
            file = str(Path(info.source.file).resolve())
        identity = (Path(file).as_posix(), info.source.sheet, info.name, str(info.stated_start))
        return hashlib.sha256(repr(identity).encode()).hexdigest()[:16]

    def write(
        self, name: str, owner: str, files: Mapping[str, bytes], problems: list[Problem], note: str = ""
    ) -> list[Path]:
        """Writes one report's files together, and returns their paths. `files` are by the ending of their names.

        A file that somebody has edited stays, with a warning in `problems`, and its new version gets another name.
        The `note` is kept with each file.
        """
        stem = self._stem_for(name, owner, files)
        self._used.add(stem)
        targets, owners = {}, dict(self._owners)
        for ending, data in files.items():
            usual = self.path / f"{stem}{ending}"
            path = self._place_for(usual, owner, data)
            if path != usual:
                problems.append(problem("report-edited", usual, fresh=path.name))
            targets[path] = data
            owners[path.name] = _Written(owner, stem, self._digests(path, data), note)
            self._clear_stand_ins(usual, path, owners)
        changed = {}
        # The register goes first: after a kill, a report that it lacked would pass for a stranger's.
        if owners != self._owners:
            changed[self.path / REGISTER] = _register_file(owners)
        changed |= {path: data for path, data in targets.items() if not holds(path, data)}
        # `write_together` clears the drafts of what it writes, and a large folder is slow to list.
        if unchanged := {path.name for path in (self.path / REGISTER, *targets) if path not in changed}:
            clear_drafts(self.path, lambda file: file in unchanged)
        write_together(changed)
        self._owners = owners
        return list(targets)

    def add_note(self, name: str, owner: str, note: str) -> None:
        """Keeps a note on a file that was written in another way. Raises Refusal."""
        entry = _Written(owner, owner, (self._present_digest(self.path / name),), note)
        if self._owners.get(name) != entry:
            self._owners[name] = entry
            write_together({self.path / REGISTER: _register_file(self._owners)})

    def note_on(self, name: str) -> str:
        """Returns the note on a file; "" unless the file is still exactly what was written with that note."""
        entry = self._owners.get(name)
        if entry and entry.digests[:1] == (self._present_digest(self.path / name),):
            return entry.note
        return ""

    def is_edited(self, name: str) -> bool:
        """Whether the file is one of ours that somebody has changed."""
        return name in self._owners and not self._is_as_written(self.path / name)

    def _place_for(self, usual: Path, owner: str, data: bytes) -> Path:
        """Returns the usual path, or the first of its stand-ins that loses nobody's work."""
        paths = itertools.chain([usual], _stand_ins(usual))
        return next(path for path in paths if self._may_replace(path, owner, data))

    def _may_replace(self, path: Path, owner: str, data: bytes) -> bool:
        if not os.path.lexists(path):
            return True
        return self.owner_of_file(path.name) == owner and (holds(path, data) or self._is_as_written(path))

    def _is_as_written(self, path: Path) -> bool:
        """Whether one of our files is unedited. One that cannot be read is not known to be."""
        digests = self._owners[path.name].digests
        if digests:
            return self._present_digest(path) in digests
        # Release 0.1 kept no digests. It gave its workbooks a fixed date, which any program renews in saving them.
        if path.suffix != ".xlsx":
            return True
        with suppress(OSError, KeyError, zipfile.BadZipFile), zipfile.ZipFile(path) as workbook:
            return b">2000-01-01T00:00:00Z</dcterms:modified>" in workbook.read("docProps/core.xml")
        return False

    def _present_digest(self, path: Path) -> str:
        """Returns the file's digest; "" if it is not there or cannot be read."""
        try:
            return stamp_of(path.read_bytes())
        except OSError:
            return ""

    def _clear_stand_ins(self, usual: Path, present: Path, owners: dict[str, _Written]) -> None:
        """Deletes the unedited `-new` files that earlier runs wrote for that one, and takes them out of `owners`."""
        for path in itertools.takewhile(lambda path: path.name in owners, _stand_ins(usual)):
            if path == present or owners[path.name].owner != owners[present.name].owner:
                continue
            if os.path.lexists(path) and self._is_as_written(path):
                with suppress(OSError):  # it is open, and goes with the next run
                    path.unlink()
            if not os.path.lexists(path):
                del owners[path.name]

    def _digests(self, path: Path, data: bytes) -> tuple[str, ...]:
        """Returns the digests for the register, once the file has that content."""
        digest, known = stamp_of(data), self._owners.get(path.name)
        if known and known.digests[:1] == (digest,):
            return known.digests
        return tuple(filter(None, (digest, self._present_digest(path))))

    def _stem_for(self, name: str, owner: str, endings: Iterable[str]) -> str:
        """Returns the owner's earlier stem; or else the first of `name`, `name-2`, ... that is free."""
        base = file_stem(name)
        earlier = [entry.stem for entry in self._owners.values() if entry.owner == owner]
        stems = itertools.chain(earlier, [base], (f"{base}-{number}" for number in itertools.count(2)))
        of_others = {
            stem
            for file, (holder, stem, *_) in self._owners.items()
            if holder != owner and file.startswith(base) and os.path.exists(self.path / file)  # noqa: PTH110
        }
        return next(stem for stem in stems if stem not in of_others and self._is_free(stem, owner, endings))

    def has(self, owner: str) -> bool:
        """Whether that owner's report is there, whole."""
        names = self.files_of(owner)
        return bool(names) and all((self.path / name).exists() for name in names)

    def set_aside(self, owner: str, subfolder: str) -> None:
        """Moves that owner's report there. Raises Refusal."""
        for name in self.files_of(owner):
            if (self.path / name).exists():
                move_aside(self.path / name, self.path / subfolder)

    def clear_drafts(self, owners: Callable[[str], bool]) -> None:
        """Deletes the drafts that a killed run has left, of the register and of the reports of some owners."""
        clear_drafts(self.path, lambda name: name == REGISTER or owners(self.owner_of_file(name)))

    def files_of(self, owner: str) -> list[str]:
        """Returns the names of the files that were written for that owner."""
        return [name for name, entry in self._owners.items() if entry.owner == owner]

    def owner_of_file(self, name: str) -> str:
        """Returns for whom the file was written; "" if we did not write it."""
        return self._owners[name].owner if name in self._owners else ""

    def _is_free(self, stem: str, owner: str, endings: Iterable[str]) -> bool:
        """Whether files with that stem would replace no input, and nothing that is not this owner's."""
        if stem in self._used or stem != Path(stem).name:
            return False
        for path in (self.path / f"{stem}{ending}" for ending in endings):
            is_foreign = os.path.lexists(path) and self.owner_of_file(path.name) != owner
            if is_foreign or os.path.normcase(path.resolve()) in self._inputs:
                return False
        return True
