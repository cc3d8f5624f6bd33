"""A value kept compressed until it is needed, so that a folder of events takes little memory."""

import pickle
import zlib
from typing import Generic, TypeVar, cast

T = TypeVar("T")


class Packed(Generic[T]):
    def __init__(self, value: T, squeeze: bool = True) -> None:
        """Without `squeeze` the value is held as it is, which is quicker where all are needed at once."""
        self._value: T | None = None if squeeze else value
        self._bytes = zlib.compress(pickle.dumps(value), 1) if squeeze else b""

    def unpack(self) -> T:
        return cast(T, pickle.loads(zlib.decompress(self._bytes)) if self._bytes else self._value)
