"""Unpacks the zip, and uses it as an officer without Python would. `.ci/wine zip` runs this, in its own prefix."""

import ctypes
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from importlib import metadata
from pathlib import Path
from subprocess import PIPE
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

from windows_entry import documents

ROOT = Path(__file__).resolve().parents[1]
FOLDER = Path(tempfile.gettempdir(), "Рейтинг Łódź & Co")
PROGRAM = FOLDER / "ratingdesk" / "ratingdesk.exe"
ENVIRONMENT = {name: os.environ[name] for name in ("SYSTEMROOT", "TEMP", "USERPROFILE")} | {
    "PATH": os.environ["SYSTEMROOT"] + r"\system32",
    "WINEDLLOVERRIDES": os.environ["WINEDLLOVERRIDES"],
    "WINEDEBUG": "-all",
}
FORMATS = ("xlsx", "csv", "html", "pdf", "json")


def run(*command: str | Path) -> str:
    done = subprocess.run(command, env=ENVIRONMENT, input=b"", capture_output=True, timeout=600)
    assert done.returncode == 0, done
    return (done.stdout + done.stderr).decode()


def rate_in_every_format() -> None:
    said = run(PROGRAM, "rate", "events", "--list", "ratings.csv", "--format", ",".join(FORMATS))
    assert "Harbour Open" in said, said
    for ending in FORMATS:
        assert len(list(Path("reports").glob(f"*.{ending}"))) > len(list(Path("events").iterdir())), ending


def rate_with_workers() -> None:
    ladder = Path("events/ladder.csv").read_text(encoding="utf-8")
    Path("many").mkdir()
    for number in range(12):
        event = ladder.replace("March Ladder", f"Ladder {number}").replace(", ", f"{chr(97 + number) * 5}, ")
        Path(f"many/{number}.csv").write_text(event, encoding="utf-8")
    # A job counts every process that its members start.
    kernel, counts = ctypes.WinDLL("kernel32"), (ctypes.c_uint32 * 12)()
    job = kernel.CreateJobObjectW(None, None)
    kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))
    run(PROGRAM, "rate", "many", "--format", ",".join(FORMATS), "--out", "many reports")
    kernel.QueryInformationJobObject(job, 1, counts, ctypes.sizeof(counts), None)
    workers = counts[9] - 2  # TotalProcesses, less this one and the command
    assert workers >= 2, workers
    assert len(list(Path("many reports").glob("ladder*.pdf"))) == 12


def rate_by_other_systems() -> None:
    for rules in ("elo", "uschess", "glicko", "glicko2", "dwz", "icu"):
        assert "Thistlemere" in run(PROGRAM, "rate", "events/ladder.csv", "--rules", rules, "--print", "players")


def names_in_other_alphabets() -> None:
    shutil.copy("events/ladder.csv", "Турнир.csv")
    said = run(PROGRAM, "rate", "Турнир.csv", "--out", "отчёты", "--language", "ru")
    assert "Łucja" in said and "отчёты" in said, said
    # The encoding of an old export is guessed, with data that the zip must hold.
    games = "White;WhiteElo;Black;BlackElo;Result\nКузнецов Александр;1900;Смирнова Екатерина;1800;1-0\n"
    games += "Васильев Дмитрий;1700;Попова Наталья;1850;0-1\n"
    Path("old.csv").write_text(games, encoding="cp1251")
    assert "Кузнецов" in run(PROGRAM, "explain", "old.csv", "--player", "Кузнецов")


def publish() -> None:
    run(PROGRAM, "init", "архив", "--opening", "ratings.csv", "--month", "2026-03")
    for name in ("harbour-open.xlsx", "club-championship.csv"):
        shutil.copy(f"events/{name}", "архив/events")
    run(PROGRAM, "publish", "архив", "--out", "published")
    assert Path("published/site/index.html").is_file()
    shutil.copy("events/ladder.csv", "архив/events")
    run(PROGRAM, "publish", "архив", "--out", "published", "--reissue")
    assert list(Path("архив/.ratingdesk-cache").glob("*.msgpack"))
    run(PROGRAM, "list", "архив", "--out", "for arbiters", "--format", "swiss-manager,vega,fide-xml,fide-txt")
    assert list(Path("for arbiters").glob("*.xls"))
    run(PROGRAM, "health", "архив", "--out", "health")
    assert Path("health/health-standard.xlsx").is_file()


def launcher() -> None:
    # Wine's cmd ignores the launcher's chcp, so the program's path must be ASCII here.
    moved = PROGRAM.parent.rename(Path(tempfile.mkdtemp(), "chess & co")) / PROGRAM.name
    run(moved, "remember", "--out", "dropped")
    run(moved, "launcher")
    said = run("cmd", "/c", "Rate events.cmd", r"events\ladder.csv")
    moved.parent.rename(PROGRAM.parent)
    assert list(Path("dropped").glob("*.xlsx")), said


def double_click() -> None:
    with subprocess.Popen([PROGRAM], cwd=PROGRAM.parent, env=ENVIRONMENT, stdin=PIPE, stdout=PIPE) as desk:
        try:
            address = desk.stdout.readline().decode().strip()
            assert address.startswith("http://127.0.0.1:"), address
            fetch = build_opener(ProxyHandler({})).open
            page = fetch(address).read().decode()
            files = re.findall(r'(?:href|src)="([^":]+\.(?:css|js))[?"]', page)
            assert files and all(fetch(urljoin(address, file)).read() for file in files), page
            sample = urljoin(address, json.load(fetch(f"{address}sample", b""))["go"])
            while json.load(fetch(f"{sample}progress"))["is_busy"]:
                time.sleep(0.5)
            assert b"harbour-open.xlsx" in fetch(f"{sample}files").read()
        finally:
            desk.kill()
    assert (documents() / "ratingdesk").is_dir()


def double_click_that_fails() -> None:
    (obstacle := documents() / "ratingdesk").touch(exist_ok=False)
    with subprocess.Popen([PROGRAM], env=ENVIRONMENT, stdin=PIPE, stdout=PIPE, stderr=PIPE) as desk:
        said = b""
        while b"Press Enter" not in said and (line := desk.stderr.readline()):
            said += line
        obstacle.unlink()
        assert desk.poll() is None and b"Documents" in said, said
        desk.communicate(b"\n")
    assert desk.returncode == 1


def main() -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    shutil.unpack_archive(ROOT / "dist" / f"ratingdesk-{metadata.version('ratingdesk')}-windows.zip", FOLDER)
    os.chdir(shutil.copytree(ROOT / "sample_data", FOLDER / "work"))
    for check in (
        rate_in_every_format,
        rate_with_workers,
        rate_by_other_systems,
        names_in_other_alphabets,
        publish,
        launcher,
        double_click_that_fails,
        double_click,
    ):
        check()
        print("passed:", check.__name__, flush=True)


if __name__ == "__main__":
    main()
