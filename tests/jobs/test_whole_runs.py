"""Many files, the period's summary, the reports folder, exit statuses and the Python interface."""

import csv
import errno
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from desk import contents, one_player, pick, printed, problems, ratingdesk, write

import batch
from batch.disk.folder import ReportFolder
from batch.model.event import EventInfo, Source

WHEN = ("--date", "2024-06-01", "--speed", "standard")
CSV = (*WHEN, "--k", "20", "--format", "csv")
BAD = "No,Name,Rating,R1,R2\n1,Ann,2000,2w1,9w1\n2,Bea,2000,1b1,\n3,Cy,#N/A,,\n"


def saved(path):
    return {row["name"]: row for row in csv.DictReader(Path(path).read_text("utf-8-sig").splitlines())}


def test_many_files_in_worker_processes_with_one_bad():
    for number in range(10):
        one_player(2000, f"{1998 + number % 5}:1 2000:1", name=f"in/open-{number}.csv")
    write("in/open-5-bad.csv", BAD)
    options = [*WHEN, "--k", "40", "--format", "csv"]
    done = subprocess.run([sys.executable, "-m", "batch", "rate", "in", *options], capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    assert "open-5-bad.csv" in done.stderr
    assert [saved(f"reports/open-{n}-players.csv")["Hero"]["change"] for n in range(10)] == ["40.00"] * 10
    assert not list(Path("reports").glob("*bad*"))
    total = saved("reports/period-summary.csv")["Hero"]
    assert pick(total, "events", "games", "k", "change", "new_rating") == ("10", "20", "35", "350.00", "2350")


def test_all_of_a_files_errors_are_listed_and_nothing_is_written():
    path = write("bad.csv", BAD)
    errors = [row for row in printed("problems", path, status=1) if row["severity"] == "error"]
    assert len({row["code"] for row in errors}) >= 3
    assert all(row["location"] and row["hint"] for row in errors)
    ratingdesk("rate", path, status=1)
    assert list(contents()) == [path]


def test_a_summary_that_lacks_a_file_says_so():
    paths = [one_player(2000, games, name=f"{name}.csv") for name, games in (("a", "2000:1"), ("b", "2000:0"))]
    ratingdesk("rate", *paths, write("bad.csv", BAD), *WHEN, status=1)
    text = str(list(openpyxl.load_workbook("reports/period-summary.xlsx")["Summary"].values))
    assert "INCOMPLETE" in text
    assert "bad.csv" in text


def test_a_section_on_each_sheet():
    book = openpyxl.Workbook()
    book.remove(book.active)
    for section, rating in (("Major", 2000), ("Minor", 1900)):
        sheet = book.create_sheet(section)
        for row in (["No", "Name", "Rating", "R1"], [1, f"Ann {section}", rating, "2w1"], [2, "Bea", 2000, "1b0"]):
            sheet.append(row)
    book.save("congress.xlsx")
    ratingdesk("rate", "congress.xlsx", *CSV)
    reports = [saved(path) for path in Path("reports").glob("*-players.csv")]
    changes = {name: row["change"] for rows in reports for name, row in rows.items() if name != "Bea"}
    assert changes == {"Ann Major": "10.00", "Ann Minor": "12.80"}


def period(*events, **facts):
    paths = [one_player(rating, games, name=f"e{at}.csv", **facts) for at, (rating, games) in enumerate(events)]
    return next(row for row in printed("period", *paths, *WHEN) if row["name"] == "Hero")


def test_a_period_is_rounded_once():
    row = period((2000, "2012:.5"), (2000, "2013:.5 0:1"), K=20)  # +0.4 twice
    assert pick(row, "change", "new_rating") == ("0.80", "2001")


def test_a_newcomers_events_pool_except_a_first_without_points():
    row = period(("", "2000:0 2000:0"), ("", "1800:1 1800:0 1800:.5"), ("", "1800:1 1800:0"))
    assert pick(row, "games", "first_rating") == ("5", "1800")


def test_speeds_are_totalled_apart():
    for name in ("Town Rapid", "Town Blitz"):
        path = one_player(2000, "2000:1" if "Rapid" in name else "2000:0", name=f"in/{name}.csv")
        path.write_bytes(f"{name}\n\n".encode() + path.read_bytes())
    rows = printed("period", "in", "--k", 20)
    assert {row["speed"]: row["change"] for row in rows if row["name"] == "Hero"} == {
        "rapid": "10.00",
        "blitz": "-10.00",
    }


def test_one_event_given_twice_counts_once():
    paths = [one_player(2000, "2000:1", name=f"{folder}/open.csv") for folder in "ab"]
    assert next(row for row in printed("period", *paths, *CSV) if row["name"] == "Hero")["change"] == "10.00"
    assert "repeated-event" in problems(*paths, *CSV, "--out", "out")


@pytest.mark.parametrize(("changed", "warned"), [(1, True), (3, False)])
def test_corrected_copy_is_pointed_out(changed, warned):
    one_player(2000, "2000:1 " * 9, name="in/open.csv")
    one_player(2000, "2000:1 " * (9 - changed) + "2000:0 " * changed, name="in/open-corrected.csv")
    assert ("repeated-event" in problems("in", *CSV, "--out", "out")) == warned


@pytest.mark.parametrize("runs", [[("a", "b")], [("a",), ("b",), ("a",), ("b",)], [("a", "b"), ("b", "a")]])
def test_two_events_with_one_name_keep_their_own_reports(runs):
    one_player(2000, "2000:1", name="a/open.csv")
    one_player(2000, "2000:0", name="b/open.csv")
    for folders in runs:
        ratingdesk("rate", *folders, *CSV)
    changes = {path.name: saved(path)["Hero"]["change"] for path in Path("reports").glob("*-players.csv")}
    assert changes == {"open-players.csv": "10.00", "open-2-players.csv": "-10.00"}


def test_a_corrected_file_replaces_its_report():
    for games in ("2000:1", "2000:0"):
        ratingdesk("rate", one_player(2000, games), *CSV)
    assert [saved(path)["Hero"]["change"] for path in Path("reports").glob("*-players.csv")] == ["-10.00"]


def test_never_over_an_input_or_a_strangers_file():
    one_player(2000, "2000:1", name="open.csv")
    write("open-players.csv", "ID,Name,Rating\n7,Hero,2000\n")
    write("open-2-games.csv", "my notes")
    before = contents()
    ratingdesk("rate", "open.csv", "--list", "open-players.csv", "--out", ".", *CSV)
    after = contents()
    assert before.items() < after.items()


def test_a_second_run_on_the_folder_passes_over_reports_and_facts():
    one_player(2000, "2000:1")
    ratingdesk("rate", ".")
    before = contents()
    ratingdesk("rate", ".")
    assert contents() == before


@pytest.mark.parametrize("earlier", [False, True])
@pytest.mark.parametrize(
    ("function", "fault", "said"),
    [
        ("replace", PermissionError(errno.EACCES, "Permission denied"), "Permission denied"),
        ("replace", OSError(errno.ENOSPC, "No space left on device"), "No space left"),
        ("fsync", OSError(errno.ENOSPC, "No space left on device"), "No space left"),
    ],
)
def test_whole_or_not_at_all(monkeypatch, earlier, function, fault, said):
    if earlier:
        ratingdesk("rate", one_player(2000, "2000:1"), *CSV)
    before, real, calls = contents("reports"), getattr(os, function), []

    def second_fails(*arguments):
        calls.append(arguments)
        if len(calls) == 2:
            raise fault
        return real(*arguments)

    monkeypatch.setattr(os, function, second_fails)
    result = ratingdesk("rate", one_player(2000, "2000:0"), *CSV, status=1)
    assert ("open in Excel" if earlier and isinstance(fault, PermissionError) else said) in result.stderr
    assert contents("reports") == before


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("missing.csv", 1, "error: missing.csv"),
        ("event.csv --list missing.csv", 1, "error: missing.csv"),
        ("event.csv --out event.csv", 1, "[cannot-write]"),
        ("", 2, "Missing argument"),
        ("event.csv --k 0", 2, "Invalid value for '--k'"),
        ("event.csv --rules x", 2, "Invalid value for '--rules'"),
        ("event.csv --date 1.2.24", 2, "Invalid value for '--date'"),
        ("event.csv --format doc", 2, "Invalid value for '--format'"),
        ("event.csv --language xx", 2, "Invalid value for '--language'"),
        ("event.csv --code-pages 99", 2, "Invalid value for '--code-pages'"),
    ],
)
def test_exit_status(arguments, status, message):
    one_player(2000, "2000:1")
    assert message in ratingdesk("rate", *arguments.split(), status=status).stderr


def test_print_and_check_write_nothing():
    path = one_player(2000, "2000:1")
    result = ratingdesk("rate", path, "--print", "players")
    assert len(result.stdout.splitlines()) == 4
    assert "k-assumed" in result.stderr
    assert "1 event can be rated" in ratingdesk("check", path).stdout
    assert list(contents()) == [path]
    assert "0 events can be rated" in ratingdesk("check", write("bad.csv", BAD), status=1).stdout
    ratingdesk("rate", path, "--print", "players", "--out", "kept")
    assert Path("kept/event.xlsx").exists()


def test_python_interface():
    path = one_player(2000, "1600:1")
    result = batch.rate(path, k=40, date="2024-06-01")
    assert (result.ok, result.reports, list(contents())) == (True, (), [path])
    for table in (result.players, result.games, result.period):
        assert table.set_index("name").loc["Hero", "change"] == 3.2
    assert list(result.players) == list(printed("players", path)[0])

    result = batch.rate([path, write("bad.csv", BAD)], out="out", formats=["csv"])
    assert not result.ok
    assert set(result.problems.query("severity == 'error'")["file"]) == {"bad.csv"}
    assert Path("out/event-players.csv") in result.reports
    assert not Path("facts.xlsx").exists()


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"rules": "x"}, "rules must"),
        ({"speed": "x"}, "speed must"),
        ({"k": 0}, "k must"),
        ({"date": "x"}, "isoformat"),
        ({"formats": ["doc"]}, "formats must"),
        ({"language": "xx"}, "language must"),
        ({"code_pages": ["cp1205"]}, "cp1205"),
    ],
)
def test_a_wrong_argument_raises(wrong, message):
    with pytest.raises(ValueError, match=message):
        batch.rate("event.csv", **wrong)


def test_python_reads_no_settings_file():
    write("ratingdesk.toml", "version = 1\nk = 10")
    assert batch.rate(one_player(2000, "2000:1", K=40)).players.set_index("name").loc["Hero", "change"] == 20


def test_two_sheets_with_one_event_name_keep_their_own_reports():
    Path("reports").mkdir()
    for sheet in ("A", "B"):  # a run for each
        folder = ReportFolder(Path("reports"), inputs=[])
        owner = folder.owner_of(EventInfo(Source("congress.xlsx", sheet), name="Open"))
        folder.write("Open", owner, {".csv": sheet.encode()}, problems=[])
    assert contents("reports", hidden=False) == {Path("open.csv"): b"A", Path("open-2.csv"): b"B"}


def test_a_number_of_rounds_below_one_is_refused():
    with pytest.raises(ValueError, match="rounds"):
        batch.rate("games.txt", rounds=-1)
