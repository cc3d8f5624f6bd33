"""What an act changes besides the facts workbook: a key of a settings file, or a file that is added or set aside."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from batch.archive.settings import SETTINGS, read_settings, with_setting
from batch.disk import toml
from batch.disk.atomic import holds, move_aside, patiently, rewrite, write_together
from batch.jobs import remembered
from batch.model.problems import Refusal, problem

SET_ASIDE = "set-aside"


class SettingChange(NamedTuple):
    """A key of `archive.toml` or `ratingdesk.toml` goes from one value to another. None is a missing key."""

    file: str
    key: str
    earlier: Any
    value: Any

    @classmethod
    def to(cls, folder: Path, file: str, key: str, value: Any) -> "SettingChange":
        """Returns the change from the value that the key has now. Raises Refusal for a faulty file."""
        return cls(file, key, _stated(folder, file, key), value)

    def check(self, folder: Path) -> None:
        """Raises Refusal unless the key still has the earlier value."""
        if _stated(folder, self.file, self.key) != self.earlier:
            raise Refusal(problem("not-decided.later-act"))

    def make(self, folder: Path) -> "SettingChange":
        """Writes the value, and returns the change that takes it back. Raises Refusal."""
        if self.file == SETTINGS:
            rewrite(folder / SETTINGS, with_setting(folder, self.key, self.value))
        elif self.value is None:
            remembered.write({}, [self.key], folder)
        else:
            remembered.write({self.key: self.value}, folder=folder)
        return self._replace(earlier=self.value, value=self.earlier)


def _stated(folder: Path, file: str, key: str) -> Any:
    """Returns the value as it is written in that file, or None."""
    if file != SETTINGS:
        return remembered.read(folder).values.get(key)
    read_settings(folder)  # a faulty file is refused, and not added to
    stated = toml.read_toml(folder / SETTINGS, "bad-archive")
    heading, _, key = key.rpartition(".")
    return (stated.get(heading, {}) if heading else stated).get(key)


class FileChange(NamedTuple):
    """A file is added, or set aside. None is ever deleted or written over."""

    name: str  # its path within the folder
    data: bytes
    is_removal: bool = False
    aside: Path | None = None  # where it has been set aside. Moved back, it keeps its age, which orders members' tables

    def check(self, folder: Path) -> None:
        """Raises Refusal if the file to remove is no longer the same, or the name of the one to add is taken."""
        path = folder / self.name
        is_possible = holds(path, self.data) if self.is_removal else not os.path.lexists(path)
        if not is_possible:
            raise Refusal(problem("not-decided.later-act"))

    def make(self, folder: Path) -> "FileChange":
        """Adds or removes the file, and returns the change that takes that back. Raises Refusal or OSError."""
        path = folder / self.name
        if self.is_removal:
            return FileChange(self.name, self.data, aside=move_aside(path, folder / SET_ASIDE))
        if self.aside and holds(self.aside, self.data):
            path.parent.mkdir(parents=True, exist_ok=True)
            patiently(self.aside.rename, path)
        else:
            write_together({path: self.data})
        return FileChange(self.name, self.data, is_removal=True)


FolderChange = SettingChange | FileChange
