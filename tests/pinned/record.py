"""Records the tables that ratingdesk prints, so that two versions of it can be compared.

    python tests/pinned/record.py FOLDER [EXPORTS ...]

The tables of the samples and the stored examples are kept in `tables/`. Those of real exports name real players:
write them outside the repository, once with each version, and compare the folders.
"""

import contextlib
import shutil
import sys
import tempfile
from pathlib import Path

from click.testing import CliRunner

from batch.cli import main

ROOT = Path(__file__).resolve().parents[2]
EVENT_TABLES = ("players", "games", "norms", "period", "problems")
ARCHIVE_TABLES = ("list", "corrections", "problems")
OTHER_RULES = ("elo", "uschess", "glicko", "glicko2", "sample_data/federation.toml")


def run(*arguments):
    result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
    return f"exit status {result.exit_code}\n{result.stdout}".replace("\\", "/")


def event_tables(name, *arguments, tables=EVENT_TABLES):
    return {f"{name}-{table}": run("rate", *arguments, "--print", table) for table in tables}


def archive_tables(name, folder, tables=ARCHIVE_TABLES):
    return {f"{name}-{table}": run("list", folder, "--all", "--print", table) for table in tables}


def sample_tables(rules):
    """In an empty working folder."""
    shutil.copytree(ROOT / "sample_data", "sample_data")
    name, chosen = Path(rules).stem, ("--rules", rules)
    listed = ("sample_data/events", "--list", "sample_data/ratings.csv", *chosen)
    tables = event_tables(name, *listed, tables=EVENT_TABLES if rules == "fide" else ("players", "period"))
    run("init", "archive", "--opening", "sample_data/ratings.csv", "--month", "2026-03", *chosen)
    shutil.copytree("sample_data/events", "archive/events", dirs_exist_ok=True)
    return tables | archive_tables(f"{name}-archive", "archive", ("list", "problems"))


def stored_tables():
    shutil.copytree(ROOT / "tests/stored", "stored")
    club = ("stored/facts-1/club.csv", "--facts", "stored/facts-1/facts.xlsx")
    return archive_tables("archive-1", "stored/archive-1") | event_tables("facts-1", *club)


def real_tables(file):
    tables = event_tables("alone", file) | event_tables("public", file, "--public", tables=("players", "games"))
    for rules in OTHER_RULES[:4]:
        tables |= event_tables(rules, file, "--rules", rules, tables=("players",))
    tables["explain"] = run("explain", file, "--player", 1)
    Path("nobody.csv").write_text("ID,Name,Rating\n999999999,Nobody Atall,1500\n")
    for rules in ("fide", "uschess", "glicko2"):
        for speed in ("standard", "rapid", "blitz"):
            start = ("--opening", "nobody.csv", "--month", "2004-01", "--period-months", 12, "--speed", speed)
            run("init", rules, *start, "--rules", rules, "--guests-join")
        shutil.copy(file, f"{rules}/events")
        for speed in ("standard", "rapid", "blitz"):
            tables[f"archive-{rules}-{speed}"] = run("list", rules, "--speed", speed, "--print", "list")
        tables[f"archive-{rules}-problems"] = run("list", rules, "--print", "problems")
    return tables


def record(folder, make, *arguments):
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        tables = make(*arguments)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in tables.items():
        (folder / f"{name}.txt").write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    out, *exports = (Path(argument).resolve() for argument in sys.argv[1:])
    for export in exports:
        record(out / export.parent.name / export.name, real_tables, export)
    if not exports:
        record(out, stored_tables)
        for rules in ("fide", *OTHER_RULES):
            record(out, sample_tables, rules)
