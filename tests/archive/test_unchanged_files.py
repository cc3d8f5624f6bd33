"""Files of published events are not opened again, unless something bears on them."""

import os
import re
import shutil
from pathlib import Path

import pytest
from archives import answer, archive, event, ratings
from desk import ratingdesk, write
from officers import Officer

from batch.archive import given_lists
from batch.archive.opening import open_archive
from batch.jobs.lists import status

OPENING = "Name,Rating\nAnn Abel,2000\nBob Best,1900\nCy Cole,1800\nDi Dunn,1700\nEd East,1600\n"
GAMES = {
    "Winter": ("2025-01-10", "Ann Abel,Bob Best,1-0 | Cy Cole,Di Dunn,0-1 | Ann Abel,Cy Cole,1-0"),
    "Spring": ("2025-02-10", "Bob Best,Cy Cole,1-0 | Di Dunn,Ann Abel,0-1 | Bob Best,Di Dunn,0-1"),
    "Summer": ("2025-03-10", "Ed East,Bob Best,1-0 | Di Dunn,Cy Cole,1/2-1/2 | Ed East,Ann Abel,0-1"),
}
SUMMER = Path("archive/events/Summer.csv")


def unopened():
    return {Path(file).stem for file in open_archive(Path("archive")).inbox.unopened}


def shown():
    outcome = status(Path("archive"), None)
    return [outcome.table(name).to_csv() for name in ("files", "problems", "events", "list")]


@pytest.fixture(autouse=True)
def published():
    archive(OPENING)
    for name, (day, games) in GAMES.items():
        event(name, day, games)
    ratingdesk("publish", "archive", "--month", "2025-04")
    assert unopened() == set()
    assert unopened() == set(GAMES)


def change_a_result():
    before = SUMMER.stat()
    SUMMER.write_bytes(SUMMER.read_bytes().replace(b"1-0", b"0-1"))
    os.utime(SUMMER, ns=(before.st_atime_ns, before.st_mtime_ns))


def undated(*games):
    write("archive/events/new.csv", "\n".join(["White,Black,Result", *games]))


def copy_far_away():
    write("archive/events/a/b/copy.csv", SUMMER.read_text())


CHANGES = {
    "another event": (lambda: event("Autumn", "2025-04-10", "Ann Abel,Ed East,1-0"), set(GAMES)),
    "a result, with the same size and time": (change_a_result, {"Winter", "Spring"}),
    "a copy": (copy_far_away, {"Winter", "Spring"}),
    "strangers without a date": (lambda: undated("Flo Fox,Ann Best,1-0", "Ed East,Gil Gray,0-1"), set(GAMES)),
    "two players without a date": (
        lambda: undated("Flo Fox,Ed East,1-0", "Cy Cole,Gil Gray,0-1"),
        {"Winter", "Spring"},
    ),
    "a copy with initials, without a date": (
        lambda: undated("East E.,Best B.,1-0", "Dunn D.,Cole C.,1/2-1/2", "East E.,Abel A.,0-1"),
        set(),
    ),
    "a new name": (lambda: SUMMER.rename(SUMMER.with_stem("moved")), {"Winter", "Spring"}),
    "a hold": (lambda: answer("Events", {"Event": "Summer", "Decision": "hold back"}), {"Winter", "Spring"}),
    "a start list": (
        lambda: write(
            "archive/events/list.csv",
            "No,Name,Rating\n1,Ann Abel,2000\n2,Bob Best,1900\n3,Cy Cole,1800\n4,Di Dunn,1700\n",
        ),
        set(),
    ),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_is_taken_as_if_every_file_were_read(name):
    change, left_alone = CHANGES[name]
    change()
    assert unopened() == left_alone
    passing_over = shown()
    shutil.rmtree("archive/.ratingdesk-cache")
    assert passing_over == shown()


def pages():
    """What the desk, newly started, shows of the files, events and players."""
    officer = Officer()
    asked = [(path, {}) for path in ("/files", "/events", "/questions", "/players", "/publish")]
    asked += [(path, {"name": "Summer.csv"}) for path in ("/file", "/event", "/fide")]
    asked += [("/event", {"number": 1}), ("/player", {"who": "Ann Abel"})]
    # Each desk has its own key in the addresses.
    return [re.sub(r"/in/\w+", "", officer.page(path, **query)) for path, query in asked]


def explained():
    return ratingdesk("explain", "archive", "--player", "Ann Abel").output


def other_settings():
    settings = Path("archive/archive.toml")
    text = (
        settings.read_text().replace('rules = "fide"', 'rules = "elo"').replace("cutoff_days = 3", "cutoff_days = 25")
    )
    settings.write_text(f'rules_from = "2025-03"\nratings = "national"\nids = "national"\n{text}')


@pytest.mark.parametrize("change", [CHANGES["another event"][0], other_settings], ids=["event", "settings"])
def test_the_desk_and_explain_show_the_same_without_the_cache(change):
    change()
    assert unopened() == set(GAMES)
    passing_over = [explained(), *shown()]
    pages()  # the desk names the folder in another way, and so has a cache of its own
    assert set(open_archive(Path("archive").resolve()).inbox.unopened)
    passing_over += pages()
    every_file_read = []
    for show in (lambda: [explained()], shown, pages):
        shutil.rmtree("archive/.ratingdesk-cache")
        every_file_read += show()
    assert passing_over == every_file_read


def test_a_withdrawn_event_leaves_with_its_file():
    ratingdesk("publish", "archive", "--withdraw", "2025-04")
    SUMMER.unlink()
    assert ratings()["Ed East"] == "1600"


def test_withdrawing_takes_back_every_part_of_a_file_that_grew():
    SUMMER.write_text(SUMMER.read_text() + "2025-04-10,Summer,Ed East,Cy Cole,1-0\n")
    ratingdesk("publish", "archive", "--month", "2025-05")
    ratingdesk("status", "archive")
    ratingdesk("publish", "archive", "--withdraw", "2025-04")
    SUMMER.unlink()
    assert ratings()["Ed East"] == "1600"


def test_a_large_official_list_is_searched_for_the_names_in_unopened_files(monkeypatch):
    monkeypatch.setattr(given_lists, "LARGEST_TAKEN_WHOLE", 1)
    shutil.rmtree("archive")
    archive("ID,Name,Rating\n1,Ann Abel,2000\n2,Bob Best,1900\n3,Cy Cole,1800\n4,Di Dunn,1700\n")
    event("Winter", *GAMES["Winter"])
    ratingdesk("publish", "archive", "--month", "2025-02")
    ratingdesk("status", "archive")
    write("archive/official/2025-03-standard.csv", OPENING)
    assert unopened() == {"Winter"}
    passing_over = shown()
    shutil.rmtree("archive/.ratingdesk-cache")
    assert passing_over == shown()
