"""The manual is true: its commands run, and its reference pages match the code."""

import csv
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
from desk import ROOT, SAMPLES, ratingdesk

PAGES = sorted((ROOT / "docs").rglob("*.md"))
README, INDEX = ROOT / "README.md", ROOT / "docs/reference/README.md"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def links(page):
    """The file and the anchor of each link and picture."""
    found = re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors(page):
    """Those that GitHub makes of the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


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
    main_job, tests = (block.strip() for block in blocks(README, "sh"))
    assert tests in (ROOT / ".ci/run").read_text()
    shutil.copytree(SAMPLES, "sample_data")
    assert "PROVISIONAL" not in ratingdesk(*main_job.partition("bin/ratingdesk ")[2].split()).output.upper()


def test_the_manual_shows_the_example_federation_as_shipped():
    shipped = (SAMPLES / "federation.toml").read_text(encoding="utf-8")
    assert blocks(ROOT / "docs/reference/systems/own-rules.md", "toml") == [shipped]


def test_the_manuals_own_rules_start_an_archive():
    (rules,) = blocks(ROOT / "docs/members.md", "toml")
    Path("rules.toml").write_text(rules, encoding="utf-8")
    ratingdesk("init", "club", "--rules", "rules.toml")
    shutil.copy(SAMPLES / "events/harbour-open.xlsx", "club/events")
    listed = csv.DictReader(ratingdesk("list", "club", "--print", "list").stdout.splitlines())
    assert "24" in {row["k"] for row in listed}


def test_the_generated_pages_are_fresh():
    for name, text in runpy.run_path(ROOT / "docs/generate.py")["pages"]().items():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == text, "run: python docs/generate.py"


def test_links_lead_to_a_file_and_a_heading():
    broken = [
        (page, file, anchor)
        for page in (README, *PAGES)
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_readme_lists_the_manual_and_the_index_lists_the_reference():
    reference = {page for page in PAGES if INDEX.parent in page.parents} - {INDEX}
    assert reference <= {file for file, _ in links(INDEX)}
    assert set(PAGES) - reference <= {file for file, _ in links(README)}


def test_the_example_report_is_what_the_program_writes():
    ratingdesk("rate", SAMPLES / "events/harbour-open.xlsx", "--list", SAMPLES / "ratings.csv", "--out", "fresh")
    kept = sorted((ROOT / "reports/example").glob("*.csv"))
    assert len(kept) == 3
    for file in kept:
        assert file.read_text(encoding="utf-8") == Path("fresh", file.name).read_text(encoding="utf-8")
