"""The ledger's file: connections, transactions and copies."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

import pandas as pd

from batch.disk.atomic import clear_drafts, holds, write_together
from batch.ledger.codec import from_bytes, to_bytes
from batch.model.problems import Refusal, problem

LEDGER, BACKUPS = "ledger.sqlite", "backups"
_FORMAT = 2
_COPIES_KEPT = 3
_PATIENCE = 10  # seconds, for another program to finish with the file


class Ledger:
    """An archive's SQLite file. Archives live in synced folders, so it is open only for a query or a transaction."""

    def __init__(self, folder: Path, in_memory: sqlite3.Connection | None = None) -> None:
        self.folder, self.path = folder, folder / LEDGER
        self.is_in_memory = in_memory is not None
        self._connection = in_memory

    @classmethod
    def empty(cls, folder: Path) -> "Ledger":
        """A ledger in memory. `save` puts it into the folder."""
        connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        connection.executescript(files(__package__).joinpath("schema.sql").read_text(encoding="utf-8"))
        connection.execute("PRAGMA foreign_keys = ON")
        return cls(folder, connection)

    @classmethod
    def open(cls, folder: Path) -> "Ledger":
        """Raises Refusal if the file is missing, damaged or of a later format."""
        ledger = cls(folder)
        [(version,)] = ledger.rows("PRAGMA user_version")
        if version > _FORMAT:
            raise Refusal(problem("bad-archive.newer", ledger.path, version=version, known=_FORMAT))
        if version < _FORMAT:
            raise ledger.damaged("no format version")
        return ledger

    def damaged(self, cause: object) -> Refusal:
        return Refusal(problem("ledger-damaged", self.path, cause=str(cause)))

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        if self._connection is None and not self.path.is_file():
            raise Refusal(problem("ledger-damaged.missing", self.path))
        try:
            if self._connection is not None:
                yield self._connection
            else:
                with closing(sqlite3.connect(self.path, _PATIENCE, isolation_level=None)) as connection:
                    connection.execute("PRAGMA foreign_keys = ON")
                    yield connection
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise  # our own fault, and no damage
        except sqlite3.DatabaseError as fault:
            raise self._refusal(fault) from None

    def _refusal(self, fault: sqlite3.DatabaseError) -> Refusal:
        name = getattr(fault, "sqlite_errorname", "")
        if name.startswith("SQLITE_BUSY"):
            return Refusal(problem("archive-busy", self.folder))
        if name.startswith(("SQLITE_FULL", "SQLITE_READONLY", "SQLITE_IOERR", "SQLITE_CANTOPEN")):
            return Refusal(problem("cannot-write", self.path, cause=str(fault)))
        return self.damaged(fault)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All that is written within it is kept, or nothing."""
        before = self._connection
        with self._connected() as connection:
            connection.execute("BEGIN IMMEDIATE")
            self._connection = connection
            try:
                yield
                connection.commit()
            finally:
                self._connection = before
                connection.rollback()

    def rows(self, sql: str, *params: Any) -> list[Any]:
        with self._connected() as connection:
            return connection.execute(sql, params).fetchall()

    def frame(self, sql: str, *params: Any) -> pd.DataFrame:
        with self._connected() as connection:
            cursor = connection.execute(sql, params)
            return pd.DataFrame.from_records(cursor.fetchall(), columns=[name for name, *_ in cursor.description])

    def run(self, sql: str, *params: Any) -> int:
        """Runs a statement, and returns the ID of a row that it inserts."""
        with self._connected() as connection:
            return connection.execute(sql, params).lastrowid or 0

    def run_for_each(self, sql: str, rows: pd.DataFrame) -> None:
        """Runs the statement for each row, whose columns fill its places. NaN becomes NULL."""
        with self._connected() as connection:
            connection.executemany(sql, zip(*(column.tolist() for _, column in rows.items()), strict=True))

    def insert(self, table: str, rows: pd.DataFrame, verb: str = "INSERT") -> None:
        """Inserts the rows into the table's columns of the same names."""
        places = ", ".join("?" * len(rows.columns))
        self.run_for_each(f"{verb} INTO {table} ({', '.join(rows.columns)}) VALUES ({places})", rows)

    def unpacked(self, blob: bytes) -> Any:
        """The value that `packed` made the BLOB from. Raises Refusal if it is damaged."""
        try:
            return from_bytes(zlib.decompress(blob))
        except zlib.error as fault:
            raise self.damaged(fault) from None

    def about(self, key: str, default: Any) -> Any:
        """The value that is stored about the archive under that key."""
        rows = self.rows("SELECT value FROM about WHERE key = ?", key)
        return self.unpacked(rows[0][0]) if rows else default

    def set_about(self, key: str, value: Any) -> None:
        self.run("REPLACE INTO about VALUES (?, ?)", key, packed(value))

    def save(self) -> None:
        """Writes a ledger that is in memory to its file, where it lives from then on."""
        assert self._connection is not None
        write_together({self.path: self._connection.serialize()})
        self._connection.close()
        self._connection, self.is_in_memory = None, False

    def check(self) -> None:
        """Reads the whole file, so that no sound copy makes way for a damaged one. Raises Refusal."""
        if (verdict := self.rows("PRAGMA quick_check(1)")[0][0]) != "ok":
            raise self.damaged(verdict)

    def keep_copy(self, facts: Path) -> None:
        """Copies the ledger and the facts workbook, if the ledger has changed. Only the last few are kept."""
        folder = self.folder / BACKUPS
        earlier = sorted(path.stem.removeprefix("ledger-") for path in folder.glob(f"ledger-{'[0-9]' * 5}.sqlite"))
        clear_drafts(folder, lambda name: name.startswith(("facts-", "ledger-")))
        data = self.path.read_bytes()
        if earlier and holds(folder / f"ledger-{earlier[-1]}.sqlite", data):
            return
        number = f"{int(earlier[-1]) + 1 if earlier else 1:05}"
        of_facts = {folder / f"facts-{number}.xlsx": facts.read_bytes()} if facts.exists() else {}
        write_together(of_facts | {folder / f"ledger-{number}.sqlite": data})
        for old in [*earlier, number][:-_COPIES_KEPT]:
            (folder / f"facts-{old}.xlsx").unlink(missing_ok=True)
            (folder / f"ledger-{old}.sqlite").unlink()


def packed(value: Any) -> bytes:
    """The value as a BLOB."""
    return zlib.compress(to_bytes(value), 1)


def one_of(values: Iterable[Any]) -> str:
    """The parameter of `IN (SELECT value FROM json_each(?))`, which takes any number of values."""
    return json.dumps(list(values))
