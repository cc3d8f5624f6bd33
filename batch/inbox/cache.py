"""An archive's files as they were last read. Nothing depends on it, so no fault with it is ever reported."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path

import msgspec

from batch.disk.atomic import write_together
from batch.disk.stamps import stamp_of, stamp_of_program
from batch.model.problems import Refusal
from batch.readers.options import ReadOptions

FOLDER = ".ratingdesk-cache"
_OURS = re.compile(r"[0-9a-f]{16}\.msgpack")
_FILES_KEPT = 3  # messages name files as the archive was named, so the desk and the commands may each have one
_CHECK = hashlib.sha256().digest_size


def key_of(path: Path, data: bytes) -> str:
    return hashlib.sha256(ascii(str(path)).encode() + data).hexdigest()


class Cache:
    """It holds the files of one run: those that the next run does not ask for are dropped."""

    def __init__(self, archive: Path, options: ReadOptions) -> None:
        # The libraries' folder changes when one is upgraded, and a new one may read a file another way.
        libraries = Path(msgspec.__file__).parents[1].stat().st_mtime_ns
        name = stamp_of(stamp_of_program(), libraries, options, str(archive))
        self._path = archive / FOLDER / f"{name}.msgpack"
        self._found: dict[str, bytes] = {}
        self._wanted: dict[str, bytes] = {}
        with suppress(OSError, msgspec.DecodeError):
            data = self._path.read_bytes()
            if data[:_CHECK] == self._check(data[_CHECK:]):
                self._found = msgspec.msgpack.decode(data[_CHECK:], type=dict[str, bytes])

    def _check(self, data: bytes) -> bytes:
        return hashlib.sha256(self._path.name.encode() + data).digest()

    def get(self, key: str) -> bytes | None:
        if data := self._found.get(key):
            self._wanted[key] = data
        return data

    def put(self, key: str, data: bytes) -> None:
        self._wanted[key] = data

    def save(self) -> None:
        if self._wanted.keys() == self._found.keys():
            return
        data, ignore = msgspec.msgpack.encode(self._wanted), self._path.with_name(".gitignore")
        with suppress(OSError, Refusal):
            write_together(({} if ignore.exists() else {ignore: b"*\n"}) | {self._path: self._check(data) + data})
            ours = [path for path in self._path.parent.iterdir() if _OURS.fullmatch(path.name)]
            for path in sorted(ours, key=lambda path: path.stat().st_mtime_ns)[:-_FILES_KEPT]:
                path.unlink()
