"""The manual is true: its commands run, and its reference pages match the code."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
from desk import ROOT, SAMPLES, ratingdesk

PAGES = sorted((ROOT / "docs").rglob("*.md"))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.name)
def test_a_pages_commands_run_in_order(page):
    shutil.copytree(SAMPLES, "sample_data")
    for line in "".join(blocks(page, "console")).splitlines():
        _, program, *arguments = shlex.split(line)
        if program == "cp":
            for file in arguments[:-1]:
                shutil.copy(file, arguments[-1])
        else:
            assert program == "ratingdesk"
            ratingdesk(*arguments)


def test_the_python_examples_run(capsys):
    shutil.copytree(SAMPLES, "sample_data")
    ratingdesk("init", "archive", "--opening", "sample_data/ratings.csv", "--month", "2026-03")
    shutil.copy("sample_data/events/harbour-open.xlsx", "archive/events")
    exec("".join(blocks(ROOT / "docs/reference/python.md", "python")))
    assert "Harbour Open" in capsys.readouterr().out
    assert Path("archive/published/2026-04-standard.csv").is_file()


def test_the_readme_has_cis_test_command_and_a_main_job_that_runs():
    main_job, tests = (block.strip() for block in blocks(ROOT / "README.md", "sh"))
    assert tests in (ROOT / ".ci/run").read_text()
    shutil.copytree(SAMPLES, "sample_data")
    assert "PROVISIONAL" not in ratingdesk(*main_job.partition("bin/ratingdesk ")[2].split()).output.upper()


def test_the_manual_shows_the_example_federation_as_shipped():
    shipped = (SAMPLES / "federation.toml").read_text(encoding="utf-8")
    assert blocks(ROOT / "docs/reference/other-systems.md", "toml") == [shipped]


def test_the_generated_pages_are_fresh():
    for name, text in runpy.run_path(ROOT / "docs/generate.py")["pages"]().items():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == text, "run: python docs/generate.py"


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    links = {
        page: [page.parent / link for link in re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))]
        for page in (*PAGES, ROOT / "README.md")
    }
    assert [link for found in links.values() for link in found if not link.exists()] == []
    assert set(PAGES) <= set(links[ROOT / "README.md"])


def test_the_example_report_is_what_the_program_writes():
    ratingdesk("rate", SAMPLES / "events/harbour-open.xlsx", "--list", SAMPLES / "ratings.csv", "--out", "fresh")
    kept = sorted((ROOT / "reports/example").glob("*.csv"))
    assert len(kept) == 3
    for file in kept:
        assert file.read_text(encoding="utf-8") == Path("fresh", file.name).read_text(encoding="utf-8")
