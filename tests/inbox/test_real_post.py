"""Two real seasons, and real files that were once refused. The expected values are their sources' own."""

import csv
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from archives import rows_of
from desk import printed, ratingdesk, write


def test_each_unread_file_gives_the_players_and_games_of_its_index(shared):
    as_newcomers = ("--rules", "glicko", "--list", write("list.csv", "Name,Rating\nAnn Ash,1500\n"))
    with (shared / "unread/INDEX.csv").open(encoding="utf-8") as index:
        for known in csv.DictReader(index):
            file = shared / "unread" / known["file"]
            rules = as_newcomers if "gamefile" in file.name else ()  # it has no ratings
            played = [row for row in printed("games", file, *rules) if row["result"] in ("win", "draw", "loss")]
            assert len(printed("players", file, *rules)) == int(known["players"])
            assert len(played) == 2 * int(known["played_games"])


@pytest.fixture
def club(shared):
    """Each page is there twice, and one of the two forms is enough for a test."""
    with zipfile.ZipFile(shared / "seasons/vega_club_2025.zip") as season:
        season.extractall("post", [name for name in season.namelist() if not name.endswith(".html")])
    return Path("post")


def test_a_clubs_year_goes_in_as_it_is(club):
    ratingdesk("init", "archive")
    shutil.copytree(club, "archive/events", dirs_exist_ok=True)
    shown = ratingdesk("status", "archive", status=1).stdout
    assert shown.startswith("Ready: 28 events")  # of 31 folders, three are copies
    assert len(shown.splitlines()) <= 24
    asked = {sheet: rows_of(sheet) for sheet in ("Identities", "Players", "Events", "Defaults")}
    assert sum(map(len, asked.values())) <= 10
    assert not any(row["Assumed start"] for row in asked["Events"])


@pytest.mark.parametrize("folder", ["www2025HobsonsBayCup", "www2025HobsonsBayWesternMasters"])
def test_a_web_folders_changes_are_those_that_vega_printed(club, folder):
    """Vega does not print K, so it is one of FIDE's."""
    ours = {row["id"]: row for row in printed("players", club / folder) if row["expected"]}
    (vegas,) = pd.read_html(club / folder / "felovar.php", match="FIDE ID", flavor="lxml")
    vegas = vegas[(vegas["Rtg"] > 0) & (vegas["Ng"] > 0)]
    assert len(vegas) == len(ours) > 5
    for player_id, games, change in zip(vegas["FIDE ID"], vegas["Ng"], vegas["var"], strict=True):
        row = ours[str(int(player_id))]
        surplus = float(row["score"]) - float(row["expected"])
        assert int(row["games"]) == games
        assert min(abs(k * surplus - change) for k in (10, 20, 40)) <= 0.5


def test_a_leagues_rounds_are_one_event_and_the_broken_one_gets_a_short_letter(shared):
    season = shared / "seasons/bel_interclubs_2023_24_rounds.zip"
    letter = ratingdesk("check", season, status=1).stdout
    assert len(letter.splitlines()) < 40
    assert "ICN_fide_R3.txt) cannot be rated" in letter
    assert "1 event can be rated" in letter
