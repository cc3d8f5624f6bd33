import os
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest
from archives import archive
from desk import ROOT, players, ratingdesk, write
from PIL import Image
from publishing_events import QUAD, quad

from batch.cli import main, options, remembered_options


def test_remembered_options_apply_until_the_command_line_says_otherwise():
    ratingdesk("remember", "--k", "10", "--out", "my reports")
    ratingdesk("remember", "--format", "json", "--public", "--federation", 'Île "Chess" \\ Union')
    assert "Using ratingdesk.toml" in ratingdesk("rate", quad()).stderr
    assert '"public": true' in Path("my reports/quad.json").read_text(encoding="utf-8")
    ratingdesk("rate", quad(), "--no-public")
    assert '"public": false' in Path("my reports/quad.json").read_text(encoding="utf-8")
    assert players(quad())["Čapek"]["change"] == "9.00"
    assert players(quad(), "--k", "40")["Čapek"]["change"] == "36.00"
    assert "18.00" in ratingdesk("--no-settings", "rate", quad(), "--print", "players").stdout
    ratingdesk("remember", "--forget", "k")
    assert players(quad())["Čapek"]["change"] == "18.00"


def test_a_remembered_list_is_used_and_print_writes_nothing():
    ratingdesk("remember", "--list", write("list.csv", "Name,Rating,K\nDora,1600,40\n"), "--out", "kept")
    assert players(quad(QUAD.replace("1600,20", "1600,")))["Dora"]["change"] == "-6.40"
    assert not Path("kept").exists()


def test_an_archives_own_style_goes_with_it():
    def page(*before, after=()):
        ratingdesk(*before, "list", "archive", "--format", "html", *after)
        return next(Path("reports").glob("*.html")).read_text(encoding="utf-8")

    archive("Name,Rating,K\nAnn Ash,2000,20\n")
    Image.new("RGB", (8, 8)).save("archive/badge.png")
    write("archive/ratingdesk.toml", 'version = 1\nfederation = "Harbour Chess"\nlogo = "badge.png"\n')
    ratingdesk("remember", "--federation", "Upland Chess", "--language", "de")
    assert all(part in page() for part in ("Harbour Chess", "data:image/png", "lang=de"))
    assert "Moor Chess" in page(after=("--federation", "Moor Chess"))
    assert "Harbour Chess" not in page("--no-settings")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('version = 1\nfedration = "A"', 'Did you mean "federation"?'),
        ('version = 1\npublic = "no"', "must be true or false"),
        ("version = 1\nk = true", "must be a whole number"),
        ("version = 2", "newer"),
        ("k = 20", "version = 1"),
        ("version = ", "cannot be read"),
    ],
)
def test_faulty_settings_stop_the_run(text, message):
    write("ratingdesk.toml", text)
    assert message in ratingdesk("rate", quad(), status=1).stderr


@pytest.mark.parametrize("name", ["init", "list", "publish", "status", "health", "compare"])
def test_an_archive_gets_only_the_style(name):
    write("ratingdesk.toml", 'version = 1\nk = 10\nlist = "a.csv"\nrules = "elo"\nfederation = "Isle"')
    command = click.command(name)(options.together(options.event_options, options.style_options)(lambda: None))
    defaults = remembered_options.defaults_for(command, [], main.make_context("ratingdesk", [name]))
    assert defaults.keys() == {"federation", "language", "code_pages"}
    assert defaults["federation"] == "Isle"


def test_each_file_is_named_with_the_settings_that_the_command_has():
    archive("Name,Rating,K\nAnn Ash,2000,20\n")
    write("ratingdesk.toml", 'version = 1\nk = 10\nlanguage = "de"\nfederation = "Upland"')
    write("archive/ratingdesk.toml", 'version = 1\nlanguage = "fr"')
    first, second = ratingdesk("status", "archive", "--language", "es").stderr.splitlines()[:2]
    assert first.startswith("Using ratingdesk.toml") and 'language = "de"' in first
    assert "k = 10" not in first and "Upland" not in first
    assert second.startswith(f"Using {Path('archive/ratingdesk.toml')}") and 'language = "fr"' in second


def test_a_command_without_a_language_reads_in_the_code_pages_of_the_remembered_one():
    write("ratingdesk.toml", 'version = 1\nlanguage = "ru"')
    defaults = remembered_options.defaults_for(main.commands["convert"], ["a.csv"], main.make_context("", ["convert"]))
    assert defaults["code_pages"] == "cp1251,cp866,cp1252"


def test_a_remembered_value_is_checked_like_a_typed_one():
    write("ratingdesk.toml", "version = 1\nk = 900")
    assert "Invalid value for '--k'" in ratingdesk("rate", quad(), status=2).stderr
    assert players(quad(), "--k", 40)["Čapek"]["change"] == "36.00"


def test_help_does_not_import_pandas():
    code = "import sys, batch.cli; assert not {'pandas', 'jinja2'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT)


def test_open_shows_the_summary_page(monkeypatch):
    opened = []
    monkeypatch.setattr(click, "launch", lambda path: opened.append(Path(path).name))
    ratingdesk("rate", quad(), "--open")
    ratingdesk("rate", quad(), write("b.csv", QUAD.replace("Quad", "B")), "--open", "--format", "csv,html")
    assert opened == ["quad.xlsx", "period-summary.html"]


@pytest.mark.skipif(sys.platform != "linux", reason="runs the Linux launcher")
@pytest.mark.parametrize("how", ["dropped", "dragged into the window", "desktop entry"])
def test_the_linux_launcher(how, tmp_path, monkeypatch):
    event = write("in box/May's quad.csv", QUAD).resolve()
    write("bin/xdg-open", f'#!/bin/sh\nprintf %s "$1" > "{tmp_path}/opened"\n').chmod(0o755)
    desk = tmp_path / "rating desk"
    desk.mkdir()
    monkeypatch.chdir(desk)
    ratingdesk("remember", "--format", "html")
    ratingdesk("launcher")
    entry = Path("Rate events.desktop").read_text().partition("Exec=")[2].partition(" %F")[0]
    command, typed = {
        "dropped": ([desk / "rate-events.sh", "in box/May's quad.csv"], ""),
        "dragged into the window": ([desk / "rate-events.sh"], f"{shlex.quote(str(event))} \n"),
        "desktop entry": ([*shlex.split(entry), event], ""),
    }[how]
    environment = os.environ | {"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}", "PYTHONPATH": str(ROOT)}
    # The pipe stays open until the viewer, which inherits it, has ended.
    subprocess.run(command, cwd=tmp_path, env=environment, input=typed.encode(), stdout=subprocess.PIPE, check=True)
    assert (tmp_path / "opened").read_text() == str(desk / "reports" / "quad.html")


def test_launchers_for_other_systems_replace_no_foreign_file():
    ratingdesk("launcher", "--for", "windows")
    assert b"rate --open -- %*\r\n" in Path("Rate events.cmd").read_bytes()
    write("Rate events.command", "mine")
    ratingdesk("launcher", "--for", "macos", status=1)
    assert Path("Rate events.command").read_text() == "mine"


def test_a_remembered_folder_and_format_do_not_stop_check_and_audit():
    ratingdesk("remember", "--out", "kept", "--format", "xlsx,pdf")
    ratingdesk("check", quad())
    theirs = write("theirs.csv", "Name,Change\nČapek,18\n")
    assert "1 agree" in ratingdesk("audit", quad(), "--against", theirs).stdout
    assert not Path("kept").exists()
