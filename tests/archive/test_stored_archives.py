"""Archives as earlier releases left them, with decisions of every kind. Never make these files anew.

Beside each lie a further event, and the list that the same release published with it.
"""

import csv
import shutil
from pathlib import Path

import pytest
from archives import answer, ratings, rows_of
from desk import ROOT, contents, pick, printed, ratingdesk
from twelve import ANN, public_files_with, published

STORED = ROOT / "tests/stored"
RELEASES = ["archive-1-by-9a84549", "archive-1-by-c7234a4"]


def test_an_archive_of_format_1_opens_whole():
    shutil.copytree(STORED / "archive-1", "archive")
    # Ann beat Bob at K 40 as typed; "Cy Ceder" is Cy by decision, and drew; Di was adjusted by -25.
    assert ratings() == {"Ann Ash": "2020", "Bob Birch": "1990", "Cy Cedar": "2000", "Di Damson": "1975"}
    assert printed("corrections", "archive", command="list") == []


@pytest.mark.parametrize("name", [*RELEASES, "archive-2"])
def test_the_next_list_is_the_one_that_the_release_gave(name):
    shutil.copytree(STORED / name / "archive", "archive")
    if name.endswith("9a84549"):  # it could not reissue the lists that a late event had changed
        ratingdesk("status", "archive", status=1)
        answer("Confirmations", {"Decision": "no"}, row=2)
    before = contents("archive")
    ratingdesk("status", "archive")
    assert contents("archive") == before
    shutil.copy(STORED / name / "may.csv", "archive/events")
    ratingdesk("publish", "archive")

    expected = csv.DictReader((STORED / name / "next-list.csv").read_text("utf-8-sig").splitlines())
    keys = ("id", "name", "born", "rating", "change", "games", "k", "status")
    assert [pick(row, *keys) for row in published("2025-06").values()] == [pick(row, *keys) for row in expected]
    after = contents("archive")
    assert {path.name for path in before if after.get(path) != before[path]} <= {"archive.toml", "ledger.sqlite"}
    assert "format_version = 2" in Path("archive/archive.toml").read_text()
    assert bool(public_files_with("Maple", Path("reports"))) == name.endswith("9a84549")  # which could hide nobody


@pytest.mark.parametrize("name", RELEASES)
@pytest.mark.parametrize("keeps", ["yes", "no"])
def test_the_officer_is_asked_once_if_todays_files_give_other_figures(name, keeps):
    shutil.copytree(STORED / name / "archive", "archive")
    was = published("2025-05")[ANN]["rating"]
    Path("archive/events/april.csv").unlink()
    Path("archive/events/late.csv").unlink()
    march = Path("archive/events/march.csv")
    march.write_text(march.read_text().replace("1,Ann Ash,Zoe Zinnia,1-0", "").replace("5,Mia Maple,Ann Ash,0-1", ""))
    ratingdesk("publish", "archive", "--month", "2025-06", status=1)
    assert not Path("archive/ledger.sqlite").exists()
    assert len(rows_of("Confirmations")) == 1
    answer("Confirmations", {"Decision": keeps}, row=2)
    for month in ("2025-06", "2025-07"):
        ratingdesk("publish", "archive", "--month", month)
        assert (published(month)[ANN]["rating"] == was) == (keeps == "yes")


def test_a_lost_file_that_returns_does_not_count_on_top_of_the_kept_figures():
    shutil.copytree(STORED / "archive-1-by-c7234a4/archive", "archive")
    was = published("2025-05")[ANN]["rating"]
    shutil.move("archive/events/late.csv", "late.csv")
    for month, row in (("2025-06", 2), ("2025-07", 3)):
        ratingdesk("publish", "archive", "--month", month, status=1)
        answer("Confirmations", {"Decision": "yes"}, row=row)
        ratingdesk("publish", "archive", "--month", month)
        assert published(month)[ANN]["rating"] == was
        shutil.copy("late.csv", "archive/events")


def test_games_that_the_release_rated_against_a_remark_are_named_and_the_site_stays_as_published():
    shutil.copytree(STORED / RELEASES[1] / "archive", "archive")
    was = published("2025-05")[ANN]["rating"]
    march = Path("archive/events/march.csv")
    lines = march.read_text().splitlines()
    lines[3] += ",Rated"
    lines[14] += ",no"  # Ann's win against Di
    march.write_text("\n".join(lines))
    Path("reports/site").mkdir(parents=True)
    assert "no longer rated (events/march.csv, E15)" in ratingdesk("publish", "archive", status=1).output
    (page,) = (page for page in Path("reports/site/players").iterdir() if f"<h1>{ANN}" in page.read_text("utf-8"))
    assert f"Standard: {was}</h2>" in page.read_text("utf-8")
    history = ratingdesk("explain", "archive", "--player", ANN).output
    assert "(win) does not count: marked as unrated in the file" in history
