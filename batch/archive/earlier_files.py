"""The earlier lists of one run: from the ledger or the cache, and from a file only if it is new or changed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from batch.archive.earlier_reading import EarlierFile, HistoryReading, read_earlier_file
from batch.archive.given_lists import dated_files
from batch.archive.settings import Settings
from batch.disk.cache import Cache
from batch.disk.stamps import size_and_time, stamp_of
from batch.ledger.codec import cache_bytes, from_bytes
from batch.ledger.database import Ledger
from batch.ledger.stored_history import from_parts, parts_of, read_earlier_lists
from batch.model.earlier import HISTORY, UNMATCHED, WHO, EarlierLists, FileStamp
from batch.model.edition import Edition
from batch.model.event import SPEEDS, Source
from batch.model.months import month_name, parse_month
from batch.model.names import name_key
from batch.model.problems import Problem, problem, refuse_errors
from batch.prepare.context import RunContext
from batch.readers.containers.file_bytes import read_bytes

_FIGURES = {"row": np.int32, "rating": float, "peak": float, "rated_games": np.float32, "period_games": np.float32}


def history_files(folder: Path) -> dict[str, Path]:
    """Returns the files of earlier lists, by their paths within the archive."""
    return {f"{HISTORY}/{name}": path for path, name, _ in dated_files(folder / HISTORY)}


def history_reading(
    settings: Settings, context: RunContext, edition: Edition, known: Sequence[pd.DataFrame]
) -> HistoryReading:
    """Returns how the archive reads its earlier lists. `known` are the ledger's people and the lists' players."""
    known_ids = [written for players in known for key in ("id", "fide_id") for written in players[key].tolist()]
    national = context.wants_national(edition)
    return HistoryReading(context.reading, national, edition.keeps_decimals, settings.only_federation, known_ids)


def opening_months(settings: Settings, ledger: Ledger) -> dict[str, int]:
    """Returns the month in which each speed's list opens, where that is settled."""
    months = dict(ledger.about("openings", {}))
    if (opens := parse_month(settings.opens)) is not None:
        months = dict.fromkeys(SPEEDS, opens)
    return months | {speed: opening.month for speed, opening in settings.lists.items()}


def earlier_lists(
    settings: Settings, ledger: Ledger, context: RunContext, paths: Mapping[str, Path], known: Sequence[pd.DataFrame]
) -> EarlierLists | None:
    """Returns the lists of those files, and the ledger's whose file is gone; None without any. Raises Refusal."""
    stored = read_earlier_lists(ledger)
    if not paths and not stored:
        return None
    reading = history_reading(settings, context, settings.list_rules().edition(SPEEDS[0], None, None), known)
    key = cache_key(stored, reading)
    before = _cached(context.cache, key, stored, paths) or stored
    stamps = {name: _stamp(path, before.files.get(name) if before else None) for name, path in paths.items()}
    digests = _digests(before) if before else {}
    changed = [name for name in paths if digests.get(name) != stamps[name].digest]
    if before and not changed:
        earlier = replace(before, files={**before.files, **stamps})
    else:
        speed = (settings.speeds or SPEEDS)[0]
        files = {name: read_earlier_file(paths[name], name, speed, reading) for name in changed}
        earlier = with_files(before, files, stamps, paths)
        if stored:
            refuse_errors(list(_taken_out(stored, earlier, paths)))
    refuse_errors(list(too_late(earlier, opening_months(settings, ledger), paths, settings.folder)))
    is_new = not stored or _digests(earlier) != _digests(stored)
    if context.cache and is_new and (not before or earlier.files != before.files):
        put_in_cache(context.cache, key, earlier)
    return replace(earlier, is_new=is_new)


def _digests(earlier: EarlierLists) -> dict[str, str]:
    return {name: stamp.digest for name, stamp in earlier.files.items()}


def _stamp(path: Path, before: FileStamp | None) -> FileStamp:
    size, time = size_and_time(path)
    if before and (before.size, before.time) == (size, time):
        return before
    return FileStamp(size, time, stamp_of(read_bytes(path)))


def cache_key(stored: EarlierLists | None, reading: HistoryReading) -> str:
    """Returns the key of the earlier lists that are not published yet. They are built on the ledger's."""
    options, on_ledger = reading.options, [_digests(stored), stored.entries["person"].tolist()] if stored else []
    how = (sorted(options.columns.items()), options.code_pages, sorted(options.own_code_pages.items()))
    whom = (reading.federation, sorted(set(reading.known_ids) - {""}))
    return stamp_of(HISTORY, on_ledger, how, whom, reading.national, reading.keeps_decimals)


def put_in_cache(cache: Cache, key: str, earlier: EarlierLists) -> None:
    if data := cache_bytes([parts_of(earlier), cache_bytes(earlier.load_rows())]):
        cache.put(key, data)


def _cached(
    cache: Cache | None, key: str, stored: EarlierLists | None, paths: Mapping[str, Path]
) -> EarlierLists | None:
    """Returns the last run's lists, unless a file has gone that was never published."""
    if not cache or not (data := cache.get(key)):
        return None
    parts, rows = from_bytes(data)
    cached, published = from_parts(parts, lambda: from_bytes(rows)), _digests(stored) if stored else {}
    is_whole = all(name in paths or published.get(name) == digest for name, digest in _digests(cached).items())
    return cached if is_whole else None


def with_files(
    known: EarlierLists | None,
    files: Mapping[str, EarlierFile],
    stamps: Mapping[str, FileStamp],
    paths: Mapping[str, Path],
) -> EarlierLists:
    """Returns the known lists with those of the files. Raises Refusal for two of one month and speed.

    A file replaces the lists that it had before, and any of the same month and speed whose file is not among `paths`.
    """
    lists = pd.DataFrame([listed | {"file": name} for name, file in files.items() for listed in file.lists])
    parts = [rows for file in files.values() for rows in file.rows]
    rows = pd.concat(parts, keys=lists.index, names=["list", None]).reset_index("list").assign(person=UNMATCHED)
    stamps = dict(stamps)
    if known:
        old = known.lists
        is_taken_over = pd.MultiIndex.from_frame(old[["speed", "month"]]).isin(
            pd.MultiIndex.from_frame(lists[["speed", "month"]])
        )
        staying = old[~old["file"].isin(list(files)) & (old["file"].isin(list(paths)) | ~is_taken_over)]
        old_rows = known.load_rows().join(known.entries[[*WHO, "person"]], on="entry")
        # Somebody whom the ledger has matched stays that person, also in a corrected file.
        matched = known.entries[[*WHO, "person"]].astype(rows[WHO].dtypes)
        rows = rows.drop(columns="person").merge(matched, on=WHO, how="left").fillna({"person": UNMATCHED})
        old_rows = old_rows.assign(list=staying.index.get_indexer(old_rows["list"])).query("list >= 0")
        rows = pd.concat([old_rows, rows.assign(list=rows["list"] + len(staying))])
        lists = pd.concat([staying, lists], ignore_index=True)
        stamps = {name: known.files[name] for name in staying["file"].unique()} | stamps
    refuse_errors(list(_given_twice(lists, paths)))
    rows = rows.reset_index(drop=True).astype(_FIGURES | {"list": np.int32, "person": int})
    rows["entry"] = rows.groupby(WHO, sort=False, dropna=False).ngroup().astype(np.int32)
    figures = rows[["list", "entry", *_FIGURES]]
    return EarlierLists(stamps, lists, _entries(rows, lists), lambda: figures, is_new=True)


def _entries(rows: pd.DataFrame, lists: pd.DataFrame) -> pd.DataFrame:
    """Returns the frame `EarlierLists.entries`."""
    entries = rows.drop_duplicates("entry").set_index("entry")[[*WHO, "person"]].sort_index()
    when = lists[["month"]].assign(speed=pd.factorize(lists["speed"])[0])
    rows = rows[["entry", "list", "row", "rating"]].join(when, on="list").sort_values("month", kind="stable")
    name = pd.factorize(entries["name"].map(name_key))[0][rows["entry"]]
    rows = rows.assign(
        fall=-rows.groupby(["entry", "speed"])["rating"].diff(),
        has_namesake=rows[["speed", "month"]].assign(name=name).duplicated(keep=False),
    )
    facts = rows.groupby("entry").agg(
        first=("month", "min"),
        last=("month", "max"),
        fall=("fall", "max"),
        has_namesake=("has_namesake", "any"),
        **{key: (key, "last") for key in ("rating", "list", "row")},
    )
    return entries.join(facts).reset_index(drop=True)


def _fault(listed: Any, path: Path | str, code: str, **params: Any) -> Problem:
    """Returns a problem with a whole list. It is at the first cell that names the month, if any does."""
    source = Source(str(path), listed.sheet, listed.style)
    about = {"speed": listed.speed, "month": month_name(listed.month)}
    return source.problem(code, listed.first_row, listed.month_column, **about, **params)


def _given_twice(lists: pd.DataFrame, paths: Mapping[str, Path]) -> Iterator[Problem]:
    first = lists.groupby(["speed", "month"])["file"].transform("first")
    for listed in lists.assign(other=first)[lists["file"] != first].drop_duplicates("file").itertuples():
        other = Path(paths.get(listed.other, listed.other)).name
        yield _fault(listed, paths.get(listed.file, listed.file), "bad-history.twice", other=other)


def _taken_out(published: EarlierLists, now: EarlierLists, paths: Mapping[str, Path]) -> Iterator[Problem]:
    """Yields an error for each published list that its file has lost. A peak, and so a K, may rest on it."""
    kept = set(zip(now.lists["speed"], now.lists["month"], strict=True))
    for listed in published.lists.itertuples():
        if (listed.speed, listed.month) not in kept:
            path = paths.get(listed.file, listed.file)
            yield problem("bad-history.taken-out", path, speed=listed.speed, month=month_name(listed.month))


def too_late(
    earlier: EarlierLists, openings: Mapping[str, int], paths: Mapping[str, Path], folder: Path
) -> Iterator[Problem]:
    """Yields an error for each list that is not before the opening list of its speed."""
    if not openings:
        yield problem("bad-history.no-opening", folder)
    lists = earlier.lists
    for listed in lists[lists["month"] >= lists["speed"].map(openings)].itertuples():
        path = paths.get(listed.file, folder / listed.file)
        yield _fault(listed, path, "bad-history.too-late", opening=month_name(openings[listed.speed]))
