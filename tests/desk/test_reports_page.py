"""Which reports may be passed on, writing them again, and the acts of the Publish page."""

import csv
import io
import re
from html import unescape
from pathlib import Path

import openpyxl
import pytest
from archives import answer, archive, event
from desk import ratingdesk, write
from officers import AtTheDesk
from publishing_events import QUAD

import batch

OPENING = "ID,Name,Rating,K\n1,Ann Ash,2000,20\n2,Bo Birch,2000,20\n3,Cy Cedar,1800,20\n"
REPORTS = Path("archive/reports")
LIST = "list-2025-02-standard"


def published(public):
    """February's list, on which Ann has beaten Bo: 2010 and 1990."""
    archive(OPENING)
    event("January", "2025-01-10", "Ann Ash,Bo Birch,1-0")
    set_public(public)
    desk = AtTheDesk()
    assert not desk.publish()
    for path in REPORTS.glob("list-2025-01-*"):  # of the opening list
        path.unlink()
    return desk


def set_public(is_on, language="en"):
    write("archive/ratingdesk.toml", f'version = 1\npublic = {str(is_on).lower()}\nlanguage = "{language}"\n')


def marks(desk):
    """By file name."""
    rows = re.findall(r"<tr>.*?badge mark-(\w+)(.*?)(?=<tr>|</table>)", desk.page("/reports"), re.DOTALL)
    return {unescape(name): mark for mark, rest in rows for name in re.findall(r'title="([^"]*)"', rest)}


def figures(name):
    with (REPORTS / name).open(encoding="utf-8-sig") as file:
        return {row["name"]: row["rating"] for row in csv.DictReader(file)}


def rewrite(desk):
    desk.post("/rewrite", {"month": "2025-02", "speed": "standard"})
    return desk.text("/reports")


def test_a_mark_goes_by_how_the_file_was_written_and_who_is_hidden_since():
    desk = published(public=True)
    set_public(False)
    write(REPORTS / "notes.csv", "mine")
    assert marks(desk) == {f"{LIST}.xlsx": "public", f"{LIST}.csv": "public", "notes.csv": "unknown"}

    event("February", "2025-02-10", "Ann Ash,Zed Young,1-0")
    answer("Not public", {"Player": "Zed Young"})
    assert marks(desk)[f"{LIST}.csv"] == "public"  # he is not on it
    answer("Not public", {"Player": "Bo Birch"})
    assert marks(desk)[f"{LIST}.csv"] == "outdated"
    assert desk.page("/reports").count("mark-outdated") == 3  # with the site and the lists for pairing programs

    set_public(False, "de")
    rewrite(desk)
    assert figures(f"{LIST}.csv") == {"Ann Ash": "2010", "Cy Cedar": "1800"}
    assert "Turniere" in openpyxl.load_workbook(REPORTS / f"{LIST}.xlsx").sheetnames
    write(REPORTS / f"{LIST}.csv", "Bo Birch")
    assert marks(desk) == {f"{LIST}.xlsx": "public", f"{LIST}.csv": "edited", "notes.csv": "unknown"}

    ledger = Path("archive/ledger.sqlite").read_bytes()
    desk.post("/site", {})
    assert re.search(r"Files written: [1-9]\d*. Files removed: 1.", desk.text("/reports"))
    assert "mark-outdated" not in desk.page("/reports")
    assert Path("archive/ledger.sqlite").read_bytes() == ledger


def test_public_reports_keep_the_published_figures_whatever_is_open():
    desk = published(public=False)
    own = (REPORTS / f"{LIST}.xlsx").read_bytes()
    set_public(True)
    event("Late", "2025-01-11", "Ann Ash,Bo Birch,1-0")
    assert "Publish the changes" in desk.text("/publish")
    assert not desk.publish()
    event("Faulty", "2025-02-11", "Ann Ash,Bo Birch,7-7")
    # Cy is a minor only by an answer that is not published.
    answer("Players", {"Name": "Cy Cedar", "Birth year": 2020})
    answer("Not public", {"Or all": "minors"})
    assert "these tables are left out: Events" in rewrite(desk)
    assert figures(f"public-{LIST}.csv") == {"Ann Ash": "2010", "Bo Birch": "1990"}
    assert (marks(desk)[f"{LIST}.xlsx"], marks(desk)[f"public-{LIST}.xlsx"]) == ("officer", "public")
    assert (REPORTS / f"{LIST}.xlsx").read_bytes() == own

    ratingdesk("publish", "archive", "--rewrite", "2025-02", "--format", "csv,html,json,vega")
    assert Path(f"reports/public-{LIST}.csv").read_bytes() == (REPORTS / f"public-{LIST}.csv").read_bytes()
    with pytest.raises(batch.ArchiveError, match="No list of 2025-03"):
        batch.Archive("archive").rewrite("2025-03")


def test_the_officers_sheets_stand_beside_a_public_list():
    archive(OPENING)
    event("January", "2025-01-10", "Ann Ash,Bo Birch,1-0")
    write("archive/members/2025-02.csv", "ID,Name,Club\n1,Ann Ash,Rooks\n")
    write("archive/ratingdesk.toml", 'version = 1\npublic = true\nformat = ["xlsx", "csv", "html", "json", "vega"]\n')
    desk = AtTheDesk()
    assert not desk.publish()
    own, public = (openpyxl.load_workbook(REPORTS / f"{copy}{LIST}.xlsx") for copy in ("officer-only-", ""))
    assert {"Games by club", "Not members"} <= set(own.sheetnames) - set(public.sheetnames)
    assert "Bo Birch" in (REPORTS / f"officer-only-{LIST}-non-members.csv").read_text(encoding="utf-8")
    marked = marks(desk)
    assert (marked[f"officer-only-{LIST}.xlsx"], marked[f"{LIST}-vega.csv"]) == ("officer", "officials")
    write(REPORTS / f"{LIST}-vega.csv", "edited")
    rewrite(desk)
    assert marks(desk)[f"{LIST}-vega-new.csv"] == "officials"
    assert not list(REPORTS.glob("site/**/officer*"))
    desk.withdraw("2025-02")
    assert not list(REPORTS.glob(f"*{LIST}*"))


def test_reissuing_is_shown_first_and_publishes_no_new_list():
    desk = published(public=False)
    event("Late", "2025-01-11", "Ann Ash,Bo Birch,1-0")
    event("February", "2025-02-10", "Ann Ash,Cy Cedar,1-0")
    assert re.search(r"id=to-freeze><li><b>Standard rating list, March 2025</b></ul>", desk.page("/publish"))
    change = "Standard rating list, February 2025. Changed ratings: 2. The largest difference: 10."
    shown = desk.text("/reissue")
    assert (change in shown, "Bo Birch 1990 1980" in shown) == (True, True)
    assert "files have changed" in desk.post("/reissue", {"stamp": "old"}, 409)
    desk.post("/reissue", {"stamp": desk.client.get(f"{desk.root}/progress").json["stamp"]})
    said = desk.text("/reports")
    assert (f"Reissued as revision 2: {change}" in said, "replaced by a later revision" in said) == (True, True)
    assert figures(f"{LIST}-revision-2.csv")["Ann Ash"] == "2020"
    assert not list(Path("archive/published").rglob("*2025-03*"))

    assert not desk.publish()
    assert "February 2025 Standard rating list, March 2025 Yes" in desk.text("/withdraw", month="2025-02")
    assert "February" not in desk.text("/withdraw", month="2025-03")
    assert "files have changed" in desk.post("/withdraw", {"month": "2025-02", "stamp": "old"}, 409)


def test_another_k_is_answered_in_words():
    archive(OPENING)
    event("January", "2025-01-10", "Ann Ash,Bo Birch,1-0")
    desk = AtTheDesk()
    for _ in range(4):  # the snapshot, the health and then the comparison may each be under way
        text = desk.text("/health", k="50")
    # Half a point above the expected score: 25 in place of 10.
    assert "differ for 2 of the 2 who played. On average it is 15.0 points" in text
    assert "Would gain most: Ann Ash (+15). Would lose most: Bo Birch (-15)." in text
    assert "Give a whole number from 1 to 200." in desk.text("/health", k="0")
    assert list(batch.Archive("archive").compare(k=50)["rules"]) == ["fide", "K = 50"]
    assert "Ann Ash (+15)" in " ".join(ratingdesk("compare", "archive", "--k", "50", "--format", "csv").output.split())


def test_rules_without_a_k_to_choose_say_so():
    archive(OPENING, "2025-01", "--rules", "glicko")
    with pytest.raises(batch.ArchiveError, match="no K that can be chosen"):
        batch.Archive("archive").compare(k=50)


def test_a_single_events_reports_are_marked_and_its_paperwork_apart():
    archive(OPENING)
    desk = AtTheDesk()
    sent = (io.BytesIO(QUAD.encode()), "quad.csv")
    desk.root = desk.client.post("/single", data={"files": sent}).json["go"].rstrip("/")
    assert set(marks(desk).values()) == {"officer"}
    (folder,) = Path("single-events").iterdir()
    write(folder / "ratingdesk.toml", "version = 1\npublic = true\n")
    desk.post("/paperwork", {"kind": "trf16"})
    assert (marks(desk)["quad.html"], marks(desk)["quad.trf"]) == ("public", "officials")
