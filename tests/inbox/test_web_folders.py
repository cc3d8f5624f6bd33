"""Folders as Sevilla, Swiss-Chess and Vega write them. The players are invented."""

import shutil
from pathlib import Path

import pytest
from archives import rows_of
from desk import pick, players, printed, problems, ratingdesk, write

LAYOUTS = Path(__file__).parent / "layouts"
# Players, played games, forfeits and byes; and some players' ratings and points.
FOLDERS = {
    "sevilla-folder": ((6, 9, 0, 0), {"Wiebke Moosgrün": (1500, 3), "Eckart Riedlohe": (1500, 2)}),
    "sevilla-initial-rating": ((7, 9, 0, 3), {"Tamsin Larkhollow": (900, 3), "Rory Ashgarth": (600, 1)}),
    "swisschess-folder": (
        (7, 9, 0, 3),
        {"Runa Eibenhorst": (2310, 3), "Ulf Binsenthal": (1780, None), "Sunna Torfried": (0, None)},
    ),
    "vega-folder-with-round-pgns": ((8, 18, 1, 2), {"Wattlebird,Imogen": (1950, 4.5)}),
}


def rules_for(folder):
    if folder != "sevilla-folder":
        return ()
    return "--rules", write("club.toml", 'extends = "fide-2025"\nstarting_rating = 1500\n')


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_folder_is_one_event(folder):
    sizes, known = FOLDERS[folder]
    arguments = (LAYOUTS / folder, *rules_for(folder))
    rows, results = players(*arguments), [row["result"] for row in printed("games", *arguments)]
    played, byes = sum(map(results.count, ("win", "draw", "loss"))), sum("bye" in result for result in results)
    assert (len(rows), played / 2, results.count("forfeit win"), byes) == sizes
    assert len({row["event"] for row in rows.values()}) == 1
    for name, (rating, points) in known.items():
        assert int(rows[name]["rating"] or 0) == rating
        assert points in (None, float(rows[name]["points"]))
    assert not problems(*arguments).keys() & {"repeated-event", "page-differs", "ratings-after-play", "unfinished"}


def test_the_start_list_gives_the_ratings_rather_than_the_ranking():
    sources = {row["rating_source"].split(",")[0] for row in printed("games", LAYOUTS / "sevilla-initial-rating")}
    assert sources == {"Grp1-PLst.html"}


def test_a_rounds_page_alone_has_the_ratings_from_before_the_event():
    rows = players(LAYOUTS / "sevilla-initial-rating/Grp1-Rd3.html")
    assert pick(rows["Tamsin Larkhollow"], "rating") == ("900",)


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize("folder", FOLDERS)
def test_a_folder_goes_into_an_archive(folder, is_zipped):
    ratingdesk("init", "archive", "--default-k", 20, *rules_for(folder))
    if is_zipped:
        shutil.make_archive("archive/events/post", "zip", LAYOUTS, folder)
    else:
        shutil.copytree(LAYOUTS / folder, "archive/events/post")
    is_undated = folder == "swisschess-folder"  # no page of it has a date, and only the officer can give one
    shown = ratingdesk("status", "archive", status=int(is_undated)).stdout
    assert shown.startswith("Ready: 1 event")
    asked = [row for sheet in ("Events", "Confirmations", "Identities", "Players") for row in rows_of(sheet)]
    assert [row["Assumed start"] for row in asked] == (["unknown"] if is_undated else [])
    (event,) = printed("events", "archive", command="status", status=None)
    assert int(event["games"]) == FOLDERS[folder][0][1]
