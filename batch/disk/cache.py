"""An archive's files as they were last read. Nothing depends on it, so no fault with it is ever reported."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path
from zlib import crc32

import msgspec

from batch.disk.atomic import write_together
from batch.disk.stamps import stamp_of, stamp_of_program
from batch.model.problems import Refusal

FOLDER = ".ratingdesk-cache"
_OURS = re.compile(r"[0-9a-f]{16}\.msgpack")
_FILES_KEPT = 3  # messages name files as the archive was named, so the desk and the commands may each have one
_CHECKSUM_BYTES = 4


def key_of(path: Path, data: bytes, settings: object = None) -> str:
    """Returns the key for what is read from a file with that path and those bytes, under those settings."""
    return hashlib.sha256(ascii((str(path), settings)).encode() + data).hexdigest()


class Cache:
    """What was read from each file in the last run. Entries that this run does not ask for are dropped."""

    def __init__(self, archive: Path, may_write: bool = True) -> None:
        # The libraries' folder changes when one is upgraded, and a new one may read a file another way.
        libraries = Path(msgspec.__file__).parents[1].stat().st_mtime_ns
        name = stamp_of(stamp_of_program(), libraries, str(archive))
        self._path, self._may_write = archive / FOLDER / f"{name}.msgpack", may_write
        self._stored: dict[str, bytes] = {}
        self._wanted: dict[str, bytes] = {}
        with suppress(OSError, msgspec.DecodeError):
            data = memoryview(self._path.read_bytes())
            if data[:_CHECKSUM_BYTES] == self._checksum(data[_CHECKSUM_BYTES:]):
                self._stored = msgspec.msgpack.decode(data[_CHECKSUM_BYTES:], type=dict[str, bytes])

    def _checksum(self, data: bytes | memoryview) -> bytes:
        return crc32(data, crc32(self._path.name.encode())).to_bytes(_CHECKSUM_BYTES)

    def get(self, key: str) -> bytes | None:
        """Returns the stored entry, if there is one, and keeps it for the next run."""
        if data := self._stored.get(key):
            self._wanted[key] = data
        return data

    def put(self, key: str, data: bytes) -> None:
        self._wanted[key] = data

    def keep_all(self) -> None:
        """Keeps every stored entry for the next run, though this one has not asked for it."""
        self._wanted = self._stored | self._wanted

    def save(self) -> None:
        """Writes this run's entries if they differ from the stored ones, and deletes older cache files."""
        if not self._may_write or self._wanted == self._stored:
            return
        data, ignore = msgspec.msgpack.encode(self._wanted), self._path.with_name(".gitignore")
        with suppress(OSError, Refusal):
            files = {} if ignore.exists() else {ignore: b"*\n"}
            files[self._path] = self._checksum(data) + data
            write_together(files)
            self._stored = dict(self._wanted)
            ours = [path for path in self._path.parent.iterdir() if _OURS.fullmatch(path.name)]
            for path in sorted(ours, key=lambda path: path.stat().st_mtime_ns)[:-_FILES_KEPT]:
                path.unlink()
