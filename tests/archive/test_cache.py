"""The cache saves time, and never changes a byte."""

import os
import pickle
import random
import shutil
import subprocess
import sys
import zipfile
from contextlib import suppress
from itertools import product
from pathlib import Path

import pandas as pd
import pytest
from archives import answer, archive, event, files_read, ratings
from desk import ROOT, SAMPLES, contents, ratingdesk, write
from invented_event import FORMATS

from batch.archive import given_lists
from batch.disk import cache
from batch.ledger.codec import cache_bytes, from_bytes, to_bytes
from batch.model.event import EventInfo, Source
from batch.model.problems import Refusal
from batch.prepare.context import Options, open_context
from batch.readers.file_events import read_events
from batch.readers.read_options import ReadOptions

CACHE = Path("archive/.ratingdesk-cache")
OPENING = "Name,Rating,K\nAnn Ashdown,2000,20\nBo Birch,2000,20\nCy Cedar,2000,20\n"


def everything():
    """What the commands print and write. A workbook records when it was made, so the other formats stand for it."""
    shutil.rmtree("reports", ignore_errors=True)
    commands = [
        ("list", "archive", "--all", "--skip-faulty", "--format", "csv,html"),
        ("status", "archive", "--print", "files"),
    ]
    said = [ratingdesk(*command, status=1).output for command in commands]
    return said, ratingdesk("explain", "archive", "--player", "Ashcombery", "--skip-faulty").output, contents("reports")


def test_a_cold_a_warm_and_a_damaged_cache_give_the_same_bytes(monkeypatch):
    ratingdesk("init", "archive", "--opening", SAMPLES / "ratings.csv", "--month", "2025-01")
    for part in ("events", "faulty"):
        shutil.copytree(SAMPLES / part, Path("archive/events", part))
    ratingdesk("status", "archive", status=1)  # which adds its questions
    shutil.rmtree(CACHE)
    with monkeypatch.context() as without:
        without.setattr("batch.archive.opening.Cache", lambda *_: None)
        expected = everything()
    assert expected[2] and not CACHE.exists()
    assert everything() == expected
    read = files_read(monkeypatch)
    assert (everything(), read) == (expected, [])
    (file,) = CACHE.glob("*.msgpack")
    sound, chance = file.read_bytes(), random.Random(17)
    at = sound.index(b"Ashcombery")
    for damaged in (b"", sound[: len(sound) // 2], sound[:at] + b"W" + sound[at + 1 :], chance.randbytes(999)):
        file.write_bytes(damaged)
        read.clear()
        assert everything() == expected
        assert read and len(read) == len(set(read))  # once, and then it is whole again


def test_only_what_has_changed_is_read_again_whatever_its_size_and_time(monkeypatch):
    archive(OPENING)
    first, read = event("First", "2025-01-10", "Ann Ashdown,Bo Birch,1-0"), files_read(monkeypatch)
    assert ratings()["Ann Ashdown"] == "2010"
    event("Second", "2025-01-11", "Ann Ashdown,Cy Cedar,1-0")
    assert (ratings()["Ann Ashdown"], read) == ("2020", ["First.csv", "Second.csv"])
    was = first.stat()
    first.write_bytes(first.read_bytes().replace(b"1-0", b"0-1"))
    os.utime(first, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert (ratings()["Ann Ashdown"], read[2:]) == ("2000", ["First.csv"])


def test_a_list_is_read_again_only_when_it_has_changed(monkeypatch):
    archive(OPENING)
    assert ratings()["Ann Ashdown"] == "2000"
    read, read_list = [], given_lists.read_list
    monkeypatch.setattr(given_lists, "read_list", lambda *given, **named: read.append(1) or read_list(*given, **named))
    assert (ratings()["Ann Ashdown"], len(read)) == ("2000", 0)
    write("archive/opening/standard.csv", OPENING.replace("2000", "1900"))
    assert (ratings()["Ann Ashdown"], len(read)) == ("1900", 1)


def test_real_lists_are_stored_whole(shared):
    desk, compared = open_context(Options(), cache.Cache(Path("archive"))), 0
    for path in sorted((shared / "formats/list-samples").iterdir()):
        with suppress(Refusal):
            read = given_lists.cached_given_list(path, "standard", 1, desk.reading, desk.cache, True, True)
            desk.cache.save()
            later = open_context(Options(), cache.Cache(Path("archive")))
            again = given_lists.cached_given_list(path, "standard", 1, later.reading, later.cache, True, True)
            pd.testing.assert_frame_equal(again.players, read.players)
            assert repr(again.problems) == repr(read.problems)
            compared += 1
    assert compared > 5


def test_another_program_or_another_meaning_of_a_column_reads_again(monkeypatch):
    archive(OPENING)
    event("First", "2025-01-10", "Ann Ashdown,Bo Birch,1-0,0-1", header="White,Black,Result,On appeal")
    assert ratings()["Ann Ashdown"] == "2010"
    answer("Columns", {"Heading": "On appeal", "Means": "result"})
    assert ratings()["Ann Ashdown"] == "1990"
    read = files_read(monkeypatch)
    for release in range(5):
        monkeypatch.setattr(cache, "stamp_of_program", lambda release=release: release)
        ratings()
    assert (len(read), len(list(CACHE.glob("*.msgpack")))) == (5, 3)


def test_a_page_is_read_again_when_the_file_that_it_includes_comes_or_changes():
    archive(OPENING)
    table = "<tr><th>White<th>Black<th>Result<tr><td>Ann Ashdown<td>Bo Birch<td>1-0"
    write("archive/events/round.php", f'<?php include "top.php" ?><table>{table}</table>')
    for title in ("", "Cup", "Open"):
        if title:
            write("archive/events/top.php", f"<html><h1>Winter {title}</h1>")
        said = ratingdesk("status", "archive", "--print", "files", status=1).stdout
        assert f"round.php,event,{f'Winter {title}' if title else 'round'}," in said


def test_an_archive_that_can_have_no_cache_is_listed_and_a_strangers_file_stays():
    archive(OPENING)
    event("First", "2025-01-10", "Ann Ashdown,Bo Birch,1-0")
    write(CACHE, "mine")
    assert (ratings()["Ann Ashdown"], CACHE.read_text()) == ("2010", "mine")


def test_workers_give_the_list_of_the_games_in_all_files():
    archive(OPENING)
    for day, (name, opponent) in product(range(1, 29), {"A": "Bo Birch", "B": "Bo Birch", "C": "Cy Cedar"}.items()):
        event(f"{name}{day}", f"2025-01-{day:02}", f"Ann Ashdown,{opponent},1/2-1/2")
    command, env = [sys.executable, "-m", "batch", "list", "archive", "--print", "list"], {"PYTHONPATH": str(ROOT)}
    cold, warm = (subprocess.run(command, capture_output=True, env=os.environ | env) for _ in range(2))
    assert b"Ann Ashdown,,,,2000,2000,0,84," in cold.stdout
    assert (cold.stdout, cold.stderr) == (warm.stdout, warm.stderr)


def assert_stored_whole(path):
    reading = read_events(path, ReadOptions())
    reading.used = []
    again = from_bytes(cache_bytes(reading))
    for key in ("about", "mentions", "has_several_tables"):
        assert getattr(again, key) == getattr(reading, key)
    for key in ("problems", "tables", "round_days"):
        assert repr(getattr(again, key)) == repr(getattr(reading, key))
    if reading.events is None:
        assert again.events is None
        return
    assert again.events.infos == reading.events.infos
    assert repr(again.events.problems) == repr(reading.events.problems)
    for key in ("players", "games"):
        stored, read = getattr(again.events, key), getattr(reading.events, key)
        assert stored.astype(object).equals(read.astype(object))
        assert list(map(str, stored.dtypes)) == list(map(str, read.dtypes))


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_is_stored_whole(kind):
    Path("event.dat").write_bytes(FORMATS[kind]())
    assert_stored_whole(Path("event.dat"))


def test_real_files_are_stored_whole(shared):
    season = shared / "seasons/vega_club_2025.zip"
    with zipfile.ZipFile(season) as files:
        pages = [season / name for name in files.namelist() if name.endswith(".html")][::15]
    for path in [*pages, *(path for path in (shared / "exports").rglob("*.*") if path.stat().st_size < 100_000)]:
        assert_stored_whole(path)


def test_an_event_that_a_worker_process_has_read_can_be_stored():
    info = EventInfo(Source("open.csv"), "Open")
    assert from_bytes(to_bytes(pickle.loads(pickle.dumps(info)))) == info
