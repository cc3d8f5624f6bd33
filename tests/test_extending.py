"""The architecture page's notation, edition and system work, each added in one place to a copy of the package."""

import csv
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from desk import ROOT, write

PAGE = (ROOT / "docs/reference/architecture.md").read_text(encoding="utf-8")
NOTATION, EDITION, SYSTEM_DATA, SYSTEM_CODE = re.findall(r"^```\w+\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)
EVENT = """
    Date: {date}
    No,Name,Rating,K,Career wins,R1,R2
    1,Ann Ash,2000,20,7,won 2,drew 3
    2,Bo Birch,1600,20,0,lost 1,
    3,Cy Cedar,2000,20,2,,drew 1
"""


@pytest.fixture
def extended():
    package = Path(shutil.copytree(ROOT / "batch", "batch"))
    notations = package / "readers/values/notation.py"
    source = notations.read_text(encoding="utf-8")
    notations.write_text(re.sub("(?m)^NOTATIONS.*\n", lambda line: line[0] + NOTATION, source), encoding="utf-8")
    write(package / "editions/fide-2031.toml", EDITION)
    write(package / "editions/ladder.toml", SYSTEM_DATA)
    write(package / "rules/systems/ladder.py", SYSTEM_CODE)


def run(*arguments):
    done = subprocess.run([sys.executable, "-m", "batch", *arguments], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def column(key, *arguments):
    return {row["name"]: row[key] for row in csv.DictReader(run(*arguments).splitlines())}


def test_the_new_edition_is_chosen_by_date(extended):
    write("event.csv", EVENT.format(date="2031-01-05"))
    # Table 8.1.2 gives 0.85 at a difference of 300, and 0.92 at 400.
    assert float(column("expected", "rate", "event.csv", "--print", "players")["Bo Birch"]) == 0.15


def test_the_new_system_rates_an_event_and_carries_its_state(extended):
    write("event.csv", EVENT.format(date="2025-01-05"))
    run("rate", "event.csv", "--rules", "ladder", "--format", "xlsx,csv,html,json")
    assert "From 2000, wins less losses make +10." in next(Path("reports").glob("*.html")).read_text(encoding="utf-8")
    run("init", "archive", "--opening", "event.csv", "--month", "2025-01", "--rules", "ladder")
    write("archive/events/january.csv", EVENT.format(date="2025-01-05"))
    write("archive/events/february.csv", EVENT.format(date="2025-02-05"))
    listed = ("list", "archive", "--print", "list")
    assert column("rating", *listed) == {"Ann Ash": "2020", "Bo Birch": "1580", "Cy Cedar": "2000"}
    assert column("wins", *listed) == {"Ann Ash": "9", "Bo Birch": "0", "Cy Cedar": "2"}
