"""An archive's list against somebody else's. The differences are planted by a plain calculation."""

import io
import math
import random
import re
import shutil
from pathlib import Path

import openpyxl
import pytest
from desk import contents, printed, ratingdesk, write
from officers import Officer
from other_system import Month, their_list

from batch import Archive, ArchiveError

MONTH = Month()
OURS = MONTH.rated()
GAME = MONTH.games[7]
CUP = Month(events=1, size=14)  # among the same players


def audit(listed, *columns, **choices):
    table = Archive("archive").audit(their_list(listed, *columns), **choices)
    return {int(row.id): row for row in table.itertuples()}


def differing(listed, ours=OURS):
    return {player for player, row in listed.items() if row["Rating"] != ours[player]["Rating"]}


@pytest.mark.parametrize(
    ("fault", "columns", "cause"),
    [
        ({"without": MONTH.of("Open 2")}, [], "they left out Open 2"),
        ({"without": MONTH.of("Open 2")}, ["Games"], "they left out Open 2"),
        ({"without": MONTH.of("Open 2")[-6:]}, [], "they left out Open 2, round 4"),
        ({"without": [GAME]}, [], f"they left out the game Player {GAME[2]} – Player {GAME[3]} (Open 1, round 2)"),
        ({"k": dict.fromkeys(OURS, 32)}, [], "K 32 in place of 20"),
        ({"k": {GAME[2]: 27}}, ["K"], "K 27 in place of 20"),
        ({"each": "game"}, [], "rounding after each game"),
        ({"each": "event"}, [], "rounding after each event"),
        ({"whole": math.trunc}, [], "rounding by cutting off the change's decimals (truncation)"),
        ({"whole": math.floor}, [], "rounding down (truncation of the rating)"),
    ],
)
def test_one_fault_is_named_for_everybody_whom_it_moves(fault, columns, cause):
    MONTH.archive()
    theirs = MONTH.rated(**fault)
    rows = audit(theirs, *columns)
    assert rows.keys() == differing(theirs) != set()
    assert {(row.verdict, row.cause) for row in rows.values()} == {("explained", cause)}


def test_another_starting_rating_needs_their_previous_one():
    MONTH.archive()
    player, ours = GAME[2], MONTH.ratings[GAME[2]]
    theirs = MONTH.rated(starts={player: ours + 90})
    rows = audit(theirs, "Previous")
    assert rows.pop(player).cause == f"their starting rating is {ours + 90}, ours {ours}"
    opponents = f"their starting rating of the opponent Player {player} is {ours + 90}, ours {ours}"
    assert {row.cause for row in rows.values()} == {opponents}
    assert audit(theirs)[player].cause == "no cause was found"


def test_faults_that_act_together_are_all_found():
    month = Month(players=120, events=6, size=24)
    month.archive()
    game = month.of("Open 5")[3]
    theirs = month.rated([*month.of("Open 1"), game], {game[2]: 40}, {game[3]: 1500}, each="game")
    rows = audit(theirs, "Previous", "Games", "K")
    assert {row.verdict for row in rows.values()} == {"explained"}
    assert "K 40" in rows[game[2]].cause
    assert "left out the game" in rows[game[2]].cause
    in_first = {player for _, _, *pair, _ in month.of("Open 1") for player in pair}
    assert {player for player, row in rows.items() if "left out Open 1" in row.cause} == in_first & rows.keys()


@pytest.mark.parametrize("share", [0.1, 1])
@pytest.mark.parametrize("columns", [[], ["Previous", "Games", "K"]])
def test_no_cause_is_invented(share, columns):
    month, chance = Month(players=200, events=8, size=40), random.Random(2)
    month.archive()
    theirs = month.rated()
    for row in chance.sample(list(theirs.values()), int(200 * share)):
        row["Rating"] += chance.choice([-1, 1]) * chance.randrange(2, 15)
    verdicts = [row.verdict for row in audit(theirs, *columns).values()]
    assert len(verdicts) == 200 * share
    assert "explained" not in verdicts
    assert verdicts.count("possible") <= len(verdicts) * (0.02 if columns else 0.15)


def test_a_usual_k_for_one_player_is_only_possible_and_an_odd_one_is_not_named():
    MONTH.archive()
    one, other = sorted(OURS, key=lambda player: OURS[player]["Rating"] - OURS[player]["Previous"])[-2:]
    rows = audit(MONTH.rated(k={one: 40, other: 27}))
    assert (rows[one].verdict, rows[one].cause) == ("possible", "perhaps K 40 in place of 20")
    assert rows[other].verdict == "unexplained"


def test_games_that_we_lack_or_have_on_the_next_list():
    MONTH.archive(without=MONTH.of("Open 4"))
    rows = audit(OURS, "Games")
    assert {(row.verdict, row.cause) for row in rows.values()} == {
        ("other input", "they count 4 games more than we do")
    }
    MONTH.event("Open 4", "2025-02-02")
    rows = audit(OURS, "Games", month="2025-02")
    assert {row.cause for row in rows.values()} == {"they rated what is on our next list: Open 4"}


def test_a_published_list_is_compared_as_it_was_published_and_nothing_changes():
    MONTH.archive(without=MONTH.of("Open 4"))
    Archive("archive").publish(formats=["csv"])
    theirs = MONTH.rated(MONTH.of("Open 1", "Open 4"))
    assert {row.cause for row in audit(theirs).values()} == {"they left out Open 1"}
    MONTH.event("Open 4", "2025-01-20")
    shutil.rmtree("archive/.ratingdesk-cache", ignore_errors=True)
    before = contents("archive"), sorted(Path("archive").rglob("*"))
    rows = audit(OURS, month="2025-02")
    assert rows.keys() == differing(MONTH.rated(MONTH.of("Open 4")))
    assert all("corrected after it was published" in row.cause for row in rows.values())
    assert (contents("archive"), sorted(Path("archive").rglob("*"))) == before


@pytest.mark.parametrize("rules", ["glicko2", "uschess"])
@pytest.mark.parametrize(("lacking", "cause"), [(MONTH.of("Open 2"), "left out Open 2"), ([GAME], "left out the game")])
def test_other_systems_are_replayed(rules, lacking, cause):
    """Their list is that of a second archive, which never had the games."""
    MONTH.archive("--rules", rules)
    MONTH.archive("--rules", rules, folder="other", without=lacking)
    Archive("other").list()[["id", "name", "rating"]].to_csv("theirs.csv", index=False)
    table = Archive("archive").audit("theirs.csv")
    assert set(table["verdict"]) == {"explained"}
    assert table["cause"].str.contains(cause).all()


def test_players_on_one_list_and_doubtful_names_are_listed():
    opening = "Name,Rating\nAnn Ash,1800\nBoris Birchwood,1900\nCarl Cole,2000\nDora Dean,2100\n"
    ratingdesk("init", "archive", "--opening", write("opening.csv", opening), "--month", "2025-01")
    theirs = 'Name,Old rating,New rating\n"ASH, Ann",1700,1800\nBoris Birchwod,1,1900\nEve Elm,,1500\nDora Dean,,2101\n'
    rows = printed("differences", "archive", "--against", write("t.csv", theirs.replace(",1,", ",,")), command="audit")
    assert [(row["name"], row["verdict"]) for row in rows] == [
        ("Dora Dean", "unexplained"),
        ("Boris Birchwod", "doubtful"),
        ("Eve Elm", "only theirs"),
        ("Carl Cole", "only ours"),
    ]
    assert rows[1]["cause"] == "may be Boris Birchwood"


def test_the_command_sums_up_writes_a_workbook_and_refuses_a_faulty_list():
    MONTH.archive()
    against = their_list(MONTH.rated([GAME]))
    assert "38 of 40 agree" in ratingdesk("audit", "archive", "--against", against, "--out", "out").stdout
    sheet = openpyxl.load_workbook("out/audit-2025-02-standard.xlsx")["Differences"]
    assert sum("left out the game" in str(row) for row in sheet.values) == 2
    assert "40 of 40 agree" in ratingdesk("audit", "archive", "--against", their_list(OURS)).stdout
    opening = their_list(MONTH.rated(MONTH.games), name="list-2025-01.csv")
    assert "40 of 40 agree" in ratingdesk("audit", "archive", "--against", opening).stdout

    faulty = write("faulty.csv", "ID,Name,Rating\n1000,Player 1000,1800\n1001,Player 1001,18x0y\n")
    assert "C3" in ratingdesk("audit", "archive", "--against", faulty, status=1).stderr
    assert "--k is for an event" in ratingdesk("audit", "archive", "--against", against, "--k", 10, status=2).stderr
    with pytest.raises(ArchiveError, match="Nobody has a rating both"):
        Archive("archive").audit(write("strangers.csv", "Name,Rating\nNo Body,1500\n"))


def test_the_desk_links_each_player_and_marks_the_report():
    MONTH.archive()
    desk = Officer()
    assert 'value="standard 2025-02" selected' in desk.page("/comparison") + desk.page("/comparison")
    sent = (io.BytesIO(their_list(MONTH.rated([GAME])).read_bytes()), "old.csv")
    assert "file=old.csv" in desk.press("/comparison", {"against": sent, "list": "standard 2025-02"}).json["go"]
    chosen = {"file": "old.csv", "list": "standard 2025-02"}
    desk.page("/comparison", **chosen)
    page = desk.page("/comparison", **chosen)
    assert "38 of 40 agree" in page
    assert re.search(rf'<a href="[^"]*who=[^"]*{GAME[2]}[^"]*">Player {GAME[2]}', page)
    assert desk.client.get(f"{desk.root}/comparison", query_string=chosen | {"file": "new.csv"}).status_code == 404
    desk.post("/comparison/report", chosen)
    assert "Comparison with another system: standard, 2025-02" in desk.text("/reports")


def test_a_rapid_list_is_known_by_its_name_or_found_beside_the_standard_one():
    MONTH.archive()
    ratingdesk("init", "archive", "--opening", "opening.csv", "--month", "2025-01", "--speed", "rapid")
    cup = [f"2025-01-25,Cup,{number},{one},{other},{score}-{1 - score}\n" for _, number, one, other, score in CUP.games]
    write("archive/events/rapid/cup.csv", "Date,Event,Round,WhiteID,BlackID,Result\n" + "".join(cup))
    game = CUP.games[7]
    theirs = CUP.rated([game])
    both = [f"{player},Player {player},{OURS[player]['Rating']},{row['Rating']}\n" for player, row in theirs.items()]
    write("both.csv", "ID,Name,Rating,Rapid\n" + "".join(both))
    named = Archive("archive").audit(their_list(theirs, "Games", name="rapid_2025-02.csv"))
    for table in (named, Archive("archive").audit("both.csv", speed="rapid")):
        assert set(table["id"].astype(int)) == set(game[2:4])
        assert table["cause"].str.contains("left out the game.*Cup").all()
    assert Archive("archive").audit("both.csv").empty


@pytest.mark.parametrize(("heading", "offset"), [("ID", 0), ("FIDE ID", 900_000), ("ID", 900_000)])
def test_an_archive_of_national_ids_is_matched_by_either_kind(heading, offset):
    """All have one name, so that only an ID can tell them apart."""
    rows = [f"{player},{900_000 + player},Jo Doe,{rating},20\n" for player, rating in MONTH.ratings.items()]
    opening = write("opening.csv", "National ID,FIDE ID,Name,Rating,K\n" + "".join(rows))
    ratingdesk("init", "archive", "--opening", opening, "--month", "2025-01", "--ids", "national")
    MONTH.event("Open 1", "2025-01-02")
    theirs = MONTH.rated([GAME, *MONTH.of("Open 2", "Open 3", "Open 4")])
    rows = [f"{offset + player},Jo Doe,{row['Rating']}\n" for player, row in theirs.items()]
    table = Archive("archive").audit(write("theirs.csv", f"{heading},Name,Rating\n" + "".join(rows)))
    assert sorted(zip(table["id"].astype(int), table["verdict"], strict=True)) == [
        (player, "explained") for player in sorted(GAME[2:4])
    ]


def test_a_sheet_of_the_best_players_puts_nobody_in_doubt():
    MONTH.archive()
    book = openpyxl.Workbook()
    for sheet, count in ((book.active, 40), (book.create_sheet("Top ten"), 10)):
        sheet.append(["ID", "Name", "Rating"])
        for player in list(OURS)[:count]:
            sheet.append([player, f"Player {player}", OURS[player]["Rating"]])
    book.save("theirs.xlsx")
    assert Archive("archive").audit("theirs.xlsx").empty


def test_a_finn_does_not_end_a_list():
    rows = ["1,Ann Ash,IRL,1800,standard", "2,Aino Aho,FIN,1700,standard", "3,Carl Cole,IRL,1600,standard"]
    listed = write("list.csv", "\n".join(["id,name,federation,rating,speed", *rows]))
    ratingdesk("init", "archive", "--opening", listed, "--month", "2025-01")
    assert "3 of 3 agree" in ratingdesk("audit", "archive", "--against", listed).stdout
