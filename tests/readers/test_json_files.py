"""SwissSys's tournament file, Coronate's backup, and games kept as a list in JSON."""

import json
from collections import Counter
from datetime import date
from pathlib import Path

import pytest
from as_read import events_read, figures_read, names_read, problems_read
from documents import as_json, coronate, records, swisssys
from invented_event import FIGURES, NAMES, as_csv, as_html, crosstable, save

import batch
from batch.model.schemas import NOBODY

LAYOUTS = Path(__file__).parent / "layouts"
KINDS = {"records": records, "swisssys": swisssys, "coronate": coronate}


def outcomes(events, name=None, event=0):
    sides = events.games[events.games["event"] == event]
    if name:
        sides = sides[events.players["name"].to_numpy()[sides["player"]] == name]
    return Counter(sides["outcome"])


def played(counts):
    return (counts["win"] + counts["draw"] + counts["loss"]) / 2


def games_of(backup):
    return [game for games in backup["tournaments"]["t"]["roundList"] for game in games]


def test_a_coronate_backup():
    events = events_read(LAYOUTS / "coronate-backup.json")
    (info,), counts = events.infos, outcomes(events)
    assert (info.name, info.start) == ("Juniper Hollow Spring Swiss", date(2025, 3, 5))
    assert (played(counts), counts["full bye"], counts["forfeit win"]) == (8, 2, 1)
    assert outcomes(events, "Rory Ashgarth") == {"full bye": 1, "forfeit loss": 1}
    result = batch.rate(LAYOUTS / "coronate-backup.json", rules="elo")
    players = result.players.set_index("name")
    assert (len(players), "Ottilie Fernsby" in players.index) == (7, False)
    assert players.loc["Tamsin Larkhollow", ["rating", "score", "games"]].tolist() == [1500, 3, 3]
    assert result.ok
    assert "rating-varies" not in set(result.problems["code"])


def test_a_swisssys_tournament():
    events = events_read(LAYOUTS / "swisssys-tournament.sjson")
    assert [info.name for info in events.infos] == [f"Birch Notch May Swiss - {name}" for name in ("Open", "U1400")]
    assert {(info.start, info.end, info.speed) for info in events.infos} == {
        (date(2026, 5, 6), date(2026, 5, 20), "standard")
    }
    assert events.players.groupby("event").size().tolist() == [6, 4]
    assert [played(outcomes(events, event=event)) for event in (0, 1)] == [7, 5]
    assert (events.games["opponent"] == NOBODY).groupby(events.games["event"]).sum().tolist() == [2, 2]
    assert outcomes(events, "Bramblecott, Zeke") == {"win": 1, "draw": 1, "forfeit win": 1}
    players = batch.rate(LAYOUTS / "swisssys-tournament.sjson").players.set_index("name")
    assert players.loc["Bramblecott, Zeke", ["rating", "id"]].tolist() == [1890, "99000002"]
    assert players["rating"].isna()["Dunnock, Briony"]
    assert len(events_read(LAYOUTS / "swisssys-tournament.sjson", sheet="U1400").players) == 4


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("encoding", "indent", "line_end"),
    [("utf-8", None, "\n"), ("utf-8-sig", 2, "\r\n"), ("utf-16", "\t", "\r\n"), ("cp1252", 1, "\r")],
)
def test_as_people_save_it(kind, encoding, indent, line_end):
    text = json.dumps(KINDS[kind](), indent=indent, ensure_ascii=False).replace("\n", line_end)
    assert figures_read(save(text.encode(encoding)), fallback_encoding="cp1252") == FIGURES


def test_coronates_earlier_forms():
    scores = {"whiteWon": (1, 0), "draw": (0.5, 0.5), "blackWon": (0, 1), "blackAborted": (0, 0)}  # 0-0: not played
    backup = coronate()
    for game in games_of(backup):
        game["whiteScore"], game["blackScore"] = scores[game.pop("result")]
    assert figures_read(save(as_json(backup))) == FIGURES
    for game in games_of(backup):
        game["players"] = [int(game.pop(f"{side}Id")[1:]) for side in ("white", "black")]
        game["result"] = [game.pop(f"{side}Score") for side in ("white", "black")]
        game["origRating"] = [game.pop(f"{side}OrigRating") for side in ("white", "black")]
    players = [{"id": no, "firstName": name} for no, name in enumerate(NAMES, 1)]
    assert figures_read(save(as_json({"players": players, "tournaments": [backup["tournaments"]["t"]]}))) == FIGURES


def test_coronates_namesakes_and_deleted_players_stay_apart():
    backup = coronate()
    backup["players"]["p2"]["lastName"] = NAMES[0]
    del backup["players"]["p5"], backup["players"]["p6"]
    backup["tournaments"]["later"] = {"name": "Not begun", "roundList": [[]]}
    players = batch.rate(save(as_json(backup))).players
    assert sorted(players["games"]) == sorted(games for games, *_ in FIGURES.values())


@pytest.mark.parametrize(
    ("result", "outcome"),
    [("blackWon", "full bye"), ("draw", "half bye"), ("whiteWon", "not paired"), ("notSet", None)],
)
def test_a_bye_in_coronate_has_its_own_result(result, outcome):
    backup = coronate()
    bye = {"whiteId": "________DUMMY________", "blackId": "p7", "blackOrigRating": 1500, "result": result}
    backup["players"]["p7"] = {"firstName": "Ann", "lastName": "Ash"}
    backup["tournaments"]["t"]["roundList"][0].append(bye)
    assert outcomes(events_read(save(as_json(backup))), "Ann Ash") == ({outcome: 1} if outcome else {})


def test_swisssys_in_the_middle_of_an_event():
    tournament = swisssys()
    later = [["~;6;W;1;0;0;0"], ["\0;0;-;0;0;0;0", "H;-1;-;0;0;0;0"], [""], [], [None], ["~;1;B;1;0;0;0"]]
    for player, results in zip(tournament["Sections"][0]["Players"], later, strict=True):
        player["Results"] += results
    tournament["Sections"].append({"Section name": "Reserve", "Players": []})
    file = save(as_json(tournament))
    assert figures_read(file) == FIGURES
    assert (outcomes(events_read(file))["unfinished"], outcomes(events_read(file))["half bye"]) == (2, 0)


def test_a_section_that_may_be_paired_by_the_second_rating_says_so():
    tournament = swisssys()
    tournament["Sections"][0]["Players"][0]["Rating2"] = 1234
    assert "rival-columns" not in problems_read(save(as_json(tournament)))
    tournament["Sections"][0]["Rating to use"] = 1
    assert "rival-columns" in problems_read(save(as_json(tournament)))


def test_a_fault_has_a_place_that_a_person_can_find():
    tournament, backup, games = swisssys(), coronate(), records()
    tournament["Sections"][0]["Players"][2]["Results"][1] = "$;1;W;1;0;0;0"
    games_of(backup)[5]["result"] = games[3]["Result"] = "whiteResigned"
    places = [problems_read(save(as_json(value)))["unreadable-result"] for value in (tournament, backup, games)]
    assert places == [["Open, player 3, round 2"], ["Spring Open, round 2, board 3"], ["entry 4"]]
    assert problems_read(save(b'[{"White": "Ann",\n "Black": Bo}]'))["damaged-file"] == ["line 2, column 11"]
    backup["tournaments"]["t"]["roundList"] = 3
    assert "damaged-file" in problems_read(save(as_json(backup)))


def test_nested_objects_facts_beside_the_list_and_an_object_a_line():
    games = [
        {side.lower(): {"name": game[side], "rating": game[f"{side}Elo"]} for side in ("White", "Black")}
        | {"result": game["Result"]}
        for game in records()
    ]
    file = save(as_json({"event": "Spring Open", "date": "2025-04-05", "games": games}))
    assert figures_read(file) == FIGURES
    assert (events_read(file).infos[0].name, events_read(file).infos[0].start) == ("Spring Open", date(2025, 4, 5))
    assert figures_read(save(b"\n".join(map(as_json, games)))) == FIGURES


def test_text_and_long_numbers_stay_as_they_are():
    games = [
        {"White": "NA", "White ID": 12345678901234567, "Black": "007", "Result": "1-0"},
        {"White": "Cy", "Black": "Di", "Result": 0.5},
    ]
    assert names_read(save(as_json(games))) == {"NA", "007", "Cy", "Di"}
    assert "12345678901234567" in set(events_read("event.dat").players["id"])


def folder_roles(files):
    Path("post").mkdir()
    for name, data in files.items():
        Path("post", name).write_bytes(data)
    files = batch.rate("post").files
    return dict(zip((Path(file).name for file in files["file"]), files["role"], strict=True))


def test_in_a_folder_events_are_read_and_other_json_is_noise():
    noise = {
        "package.json": b'{"name": "site", "scripts": {}}',
        "members.json": as_json([{"Name": name, "Rating": 1000} for name in NAMES]),
        "settings.json": b'{"tabs": 4, // a comment\n}',
        "site.webmanifest": b'{"icons": [{"src": "a.png", "size": 1}, {"src": "b.png", "size": 0}]}',
        "empty.json": b"[]",
    }
    events = {name: (LAYOUTS / name).read_bytes() for name in ("coronate-backup.json", "swisssys-tournament.sjson")}
    events["games.json"] = as_json(records())
    assert folder_roles(noise | events) == dict.fromkeys(noise, "ignored") | dict.fromkeys(events, "event")


def test_a_tournament_file_that_breaks_off_is_not_passed_over():
    files = {
        "open.sjson": as_json(swisssys())[:-90],
        "other.csv": as_csv([["White", "Black", "Result"], ["A", "B", 1]]),
    }
    assert folder_roles(files)["open.sjson"] == "error"


def test_json_beside_vegas_pages_is_only_their_data():
    page = as_html(crosstable()).replace(b"<table>", b"<h3>Cross Table at round 3</h3><table>")
    games = [game | {"White": game["White"][:4]} for game in records()]
    assert folder_roles({"crosstable.html": page, "data.json": as_json(games)})["data.json"] == "companion"
