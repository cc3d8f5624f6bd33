"""Accidents that befall an archive. None may move a published figure, undo a decision or show a hidden name."""

import shutil
from pathlib import Path

import openpyxl
import pytest
from archives import listed, ratings
from desk import pick, printed, problems, ratingdesk, write
from officers import AtTheDesk, WithCommands
from twelve import (
    ANN,
    BO,
    CY,
    DI,
    EVE,
    FLO,
    GUS,
    LU,
    NAMES,
    all_play_all,
    april,
    club,
    on_list,
    public_files_with,
    published,
)

NIGHT = "Tuesday Night"


@pytest.fixture(params=[WithCommands, AtTheDesk])
def officer(request):
    club(more="H0013,Mia Maple,2000,20,2015\nH0014,Al Oak,2000,20,1970\nH0015,Al Oak,2000,20,1990\n")
    return request.param()


def publishes(officer, **choices):
    refusal = officer.publish(**choices)
    assert not refusal, refusal


def waits(officer, sheet):
    """Publishing is refused, with a question on that sheet."""
    before = sorted(Path("archive/published").glob("*"))
    assert officer.publish()
    assert officer.asked(sheet)
    assert sorted(Path("archive/published").glob("*")) == before


def test_a_lost_file_undoes_nothing(officer):
    march = all_play_all("march.csv")
    publishes(officer)
    march.unlink()
    april()
    publishes(officer)
    assert pick(published("2025-05")[FLO], "previous", "change", "rating") == ("1950", "0", "1950")


@pytest.mark.parametrize(
    ("sheet", "cells", "ann"),
    [("Corrections", {"round": "1", "result": "0"}, 2030), ("Games left out", {}, 2000)],
)
def test_a_ruling_stays_with_its_event_when_another_has_its_title(officer, sheet, cells, ann):
    all_play_all("march.csv")
    officer.rule(sheet, event=NIGHT, player=ANN, **cells)
    publishes(officer)
    all_play_all("april.csv", NIGHT, "2025-04-08", [ANN, *NAMES[6:11]])
    publishes(officer)
    assert on_list("2025-04", ANN) == [ann]
    # Five wins against 2000: from 2030 the table expects 0.54 of each, and from 2000 it expects 0.50.
    assert on_list("2025-05", ANN) == [{2030: 2076, 2000: 2050}[ann]]


@pytest.mark.parametrize("is_published", [False, True])
def test_a_fair_play_ruling_holds_under_another_title(officer, is_published):
    first = all_play_all("march.csv")
    officer.rule("Games left out", event=NIGHT, player=ANN)
    if is_published:
        publishes(officer)
    else:
        ratingdesk("list", "archive")
    first.unlink()
    all_play_all("final.csv", "Spring Cup")
    april()
    publishes(officer)
    assert on_list("2025-05", ANN, BO) == [2000, 2040]


@pytest.mark.parametrize("accident", [shutil.copy, shutil.move])
def test_a_hold_covers_a_copy_and_a_renamed_file(officer, accident):
    march = all_play_all("march.csv")
    april()
    officer.rule("Events", event=NIGHT, file="events/march.csv", decision="hold back")
    ratingdesk("list", "archive")
    accident(march, "archive/events/another name.csv")
    publishes(officer)
    assert on_list("2025-05", ANN, GUS) == [2000, 2050]


def test_a_published_event_of_several_files_is_held_back_only_as_a_whole(officer):
    for number in (1, 2, 3):
        all_play_all(f"night/round {number}.csv", rounds=[number])
    publishes(officer)
    assert on_list("2025-04", ANN) == [2030]
    one_round = {"file": "events/night/round 3.csv", "decision": "hold back"}
    if isinstance(officer, AtTheDesk):
        assert "one of several" in officer.decide("Events", 409, **one_round)
    else:
        officer.rule("Events", **one_round)
        assert "one of several" in officer.publish()
        officer.undo("Events")
    officer.rule("Events", file="events/night", decision="hold back")
    april()
    publishes(officer)
    assert on_list("2025-05", ANN) == [2000]


def test_a_faulty_final_file_is_not_passed_over_for_three_rounds(officer):
    all_play_all("after round 3.csv", rounds=(1, 2, 3))
    all_play_all("final.csv", r5b1="1-1x")
    waits(officer, "Events")
    all_play_all("final.csv")
    publishes(officer)
    assert on_list("2025-04", ANN) == [2050]


@pytest.mark.parametrize("is_published", [False, True])
def test_a_second_file_with_one_name_replaced(officer, is_published):
    all_play_all("march.csv")
    if is_published:
        publishes(officer)
    all_play_all("second.csv", players=[*NAMES[:5], LU])
    april()
    waits(officer, "Events")
    officer.answer("Events", "second.csv", decision="use this copy")
    publishes(officer)
    assert on_list("2025-05", ANN, FLO) == [2050, 2000]


@pytest.mark.parametrize("is_published", [False, True])
@pytest.mark.parametrize(("decision", "in_april"), [("use this copy", 2000), ("hold back", 2050)])
def test_a_second_file_with_another_date(officer, is_published, decision, in_april):
    all_play_all("march.csv")
    if is_published:
        publishes(officer)
    all_play_all("second file.csv", day="2025-04-11")
    april()
    waits(officer, "Events")
    officer.answer("Events", "events/second file.csv", decision=decision)
    publishes(officer, reissue="1")
    assert on_list("2025-04", ANN) + on_list("2025-05", ANN) == [in_april, 2050]


@pytest.mark.parametrize("is_published", [False, True])
def test_each_corrected_copy_is_asked_about(officer, is_published):
    all_play_all("march.csv")
    all_play_all("second.csv", r1b1="0-1")
    officer.answer("Events", "events/second.csv", decision="use this copy")
    if is_published:
        publishes(officer)
    else:
        ratingdesk("list", "archive")
    all_play_all("third one.csv", r1b1="1/2-1/2")
    april()
    waits(officer, "Events")
    officer.answer("Events", "events/third one.csv", decision="use this copy")
    publishes(officer)
    assert on_list("2025-05", ANN) == [2040]


@pytest.mark.parametrize(("stands", "ann"), [("yes", 2030), ("no", 2040)])
def test_the_arbiters_next_file_disagrees_with_a_correction(officer, stands, ann):
    all_play_all("march.csv")
    officer.rule("Corrections", event=NIGHT, player=ANN, round="1", result="0")
    ratingdesk("list", "archive")
    all_play_all("march.csv", r1b1="1/2-1/2")
    waits(officer, "Confirmations")
    officer.answer("Confirmations", decision=stands)
    publishes(officer)
    assert on_list("2025-04", ANN) == [ann]


def test_two_legs_of_a_match_with_the_same_results(officer):
    boards = "".join(f"{one},{other},1-0\n" for one, other in zip(NAMES[:6], NAMES[6:], strict=True))
    for name, day in (("first", "2025-03-08"), ("second", "2025-03-09")):
        write(
            f"archive/events/{name}.csv",
            f"Event: Derby\nDate: {day}\nTime control: 90+30\nWhite,Black,Result\n{boards}",
        )
    waits(officer, "Events")
    officer.answer("Events", decision="separate event")
    publishes(officer)
    assert on_list("2025-04", ANN, GUS) == [2020, 1980]


def edit_settings(**settings):
    path = Path("archive/archive.toml")
    kept = [line for line in path.read_text().splitlines() if line.split(" =")[0] not in settings]
    path.write_text("".join(f"{key} = {value}\n" for key, value in settings.items()) + "\n".join(kept) + "\n")


def test_changed_rules_hold_from_the_next_list(officer):
    all_play_all("march.csv")
    publishes(officer)
    write("archive/own.toml", 'extends = "fide-2025"\nk_limit = 50\n')
    edit_settings(rules='"own.toml"')
    april()
    publishes(officer, reissue="1")
    # Five games under a limit of 50 have K 10.
    assert on_list("2025-04", ANN) + on_list("2025-05", ANN, GUS) == [2050, 2050, 2025]


def test_a_longer_period_holds_from_the_next_list(officer):
    all_play_all("march.csv")
    publishes(officer)
    edit_settings(period_months=3)
    april()
    publishes(officer)
    months = sorted(path.name[:7] for path in Path("archive/published").glob("*-standard*.csv"))
    assert months == ["2025-03", "2025-04", "2025-07"]
    assert on_list("2025-07", ANN, GUS) == [2050, 2050]


def test_namesakes_keep_their_games_when_the_file_is_sorted_otherwise(officer):
    head = "Event: Oak Cup\nDate: 2025-03-11\nTime control: 90+30\nNo,Name,R1,R2\n"
    write("archive/events/cup.csv", f"{head}1,Al Oak,3w0,4b0\n2,Al Oak,4w1,3b1\n3,{ANN},1b1,2w0\n4,{BO},2b0,1w1\n")
    for no, who in ((1, "H0014"), (2, "H0015")):
        if isinstance(officer, AtTheDesk):
            row = next(row for row in officer.rows() if f'"no": "{no}"' in row)
            officer.decide(row, same_as=who)
        else:
            officer.answer("Identities", f"Oak Cup {no}", same_as=who)
    ratingdesk("list", "archive")
    write("archive/events/cup.csv", f"{head}1,Al Oak,3w1,2b1\n2,{ANN},4b1,1w0\n3,{BO},1b0,4w1\n4,Al Oak,2w0,3b0\n")
    publishes(officer)
    rows = published("2025-04", "id")
    assert (rows["H0014"]["rating"], rows["H0015"]["rating"]) == ("1980", "2020")


def given_ids():
    return [line.split(",")[0] for line in Path("archive/published/ids.csv").read_text("utf-8-sig").splitlines()[1:]]


def test_a_newcomer_keeps_her_id_when_her_name_is_respelt(officer):
    all_play_all("march.csv", players=[ANN, BO, "Zoe Zimmerman", DI, EVE, FLO])
    publishes(officer)
    all_play_all("march.csv", players=[ANN, BO, "Zoe Zimmermann", DI, EVE, FLO])
    all_play_all("april.csv", "April Open", "2025-04-08", ["Zoe Zimmermann", *NAMES[7:]])
    publishes(officer)
    assert given_ids() == ["H0016"]
    assert published("2025-05", "id")["H0016"]["games"] == "5"


@pytest.mark.parametrize("duplicate", ["H0016", "Annie Yew"])
def test_two_entries_are_joined_into_one_person(officer, duplicate):
    all_play_all("march.csv", players=["Annie Yew", *NAMES[1:6]])
    if duplicate == "H0016":
        publishes(officer)
    officer.rule("Merged IDs", id=duplicate, same_as="H0001")
    april()
    publishes(officer)
    rows = published("2025-05")
    assert pick(rows[ANN], "id", "rating") == ("H0001", "2050")
    assert "Annie Yew" not in rows
    assert duplicate == "H0016" or not Path("archive/published/ids.csv").exists()


def members(file, names, ids=None):
    rows = "".join(f"{(ids or {}).get(name, f'H{NAMES.index(name) + 1:04}')},{name},Rooks\n" for name in names)
    write(f"archive/members/{file}", f"ID,Name,Club\n{rows}")


def test_a_members_table_gives_one_member_anothers_id(officer):
    all_play_all("march.csv")
    members("2025-04.csv", [name for name in NAMES if name != BO], {ANN: "H0002"})
    waits(officer, "Confirmations")
    officer.answer("Confirmations", decision="no")
    publishes(officer)
    assert pick(published("2025-04", "id")["H0002"], "name", "rating") == (BO, "2030")


@pytest.mark.parametrize(("answer", "non_members"), [("yes", [FLO]), ("no", [])])
def test_a_second_members_table_lacks_a_member(officer, answer, non_members):
    all_play_all("march.csv")
    members("2025-04.csv", NAMES)
    members("2025-04 corrected.csv", [name for name in NAMES if name != FLO])
    waits(officer, "Confirmations")
    officer.answer("Confirmations", decision=answer)
    publishes(officer)
    printed = ratingdesk("list", "archive", "--print", "non-members").stdout
    assert [name for name in NAMES if name in printed] == non_members


@pytest.mark.parametrize("written", ["Cedar", "Cy CÃ©dar"])
def test_a_bare_surname_or_a_garbled_name_is_asked_about(officer, written):
    all_play_all("march.csv", players=[ANN, BO, written, DI, EVE, FLO])
    waits(officer, "Identities")
    officer.answer("Identities", decision="same as 1")
    publishes(officer)
    assert on_list("2025-04", CY) == [2010]


def official(month, names, federation="ENG"):
    rows = "".join(f"H{NAMES.index(name) + 1:04},{name},2000,{federation}\n" for name in names)
    write(f"archive/official/{month}-standard.csv", f"ID,Name,Rating,Federation\n{rows}")


def test_a_player_who_is_missing_from_an_official_list_is_named(officer):
    official("2025-04", [name for name in NAMES if name != GUS])
    april(r1b1="0-1")
    found = [row["message"] for rows in problems("archive", command="status").values() for row in rows]
    assert any(GUS in message for message in found)
    if isinstance(officer, AtTheDesk):
        assert GUS in officer.text("/publish")


def test_a_new_federation_shows_from_its_month(officer):
    official("2025-04", NAMES, "ENG")
    official("2025-05", NAMES, "WLS")
    publishes(officer)
    assert [published(month)[ANN]["federation"] for month in ("2025-04", "2025-05")] == ["ENG", "WLS"]


def respell_her(officer):
    all_play_all("march.csv", players=[ANN, BO, "Nell Nettles", DI, EVE, FLO])


def join_her_to_another(officer):
    officer.rule("Merged IDs", id="H0016", same_as="H0013")


def hold_her_event(officer):
    officer.rule("Events", event=NIGHT, decision="hold back")


@pytest.mark.parametrize("accident", [respell_her, join_her_to_another, hold_her_event])
def test_a_hidden_child_stays_hidden(officer, accident):
    all_play_all("march.csv", players=[ANN, BO, "Nell Nettle", DI, EVE, FLO])
    officer.rule("Not public", player="Nell Nettle")
    publishes(officer)
    accident(officer)
    april()
    publishes(officer, reissue="1")
    assert public_files_with("Birch", officer.reports)
    assert not public_files_with("Nettle", officer.reports)
    assert not public_files_with("H0016", officer.reports)
    assert bool(public_files_with("Maple", officer.reports)) == (accident is not join_her_to_another)


def test_a_hidden_name_is_withheld_from_a_title(officer):
    all_play_all("march.csv", "Mia Maple's Birthday Cup")
    officer.rule("Not public", player="Mia Maple")
    publishes(officer)
    assert public_files_with("Birthday Cup", officer.reports)
    assert not public_files_with("Maple", officer.reports)


def test_somebody_comes_off_the_site_while_another_event_is_faulty(officer):
    all_play_all("march.csv")
    publishes(officer)
    assert public_files_with("Cedar", officer.reports)
    april(r1b1="1-1x")
    officer.rule("Not public", player=CY)
    assert officer.publish()
    assert not public_files_with("Cedar", officer.reports)
    assert public_files_with("Birch", officer.reports)


def as_a_conflicting_copy(facts):
    facts.rename(facts.with_name("facts (conflicted copy 2025-04-02).xlsx"))


def with_a_sheet_renamed(facts):
    book = openpyxl.load_workbook(facts)
    book["Not public"].title = "Private"
    book.save(facts)


@pytest.mark.parametrize("accident", [as_a_conflicting_copy, with_a_sheet_renamed, Path.unlink])
def test_publishing_stops_when_the_workbook_or_a_sheet_is_gone(officer, accident):
    all_play_all("march.csv")
    officer.rule("Not public", player=CY)
    publishes(officer)
    accident(Path("archive/facts.xlsx"))
    april()
    assert "facts" in officer.publish()
    assert not Path("archive/published/2025-05-standard.csv").exists()
    assert not public_files_with("Cedar", officer.reports)


@pytest.mark.parametrize(("is_meant", "ann"), [("yes", 2050), ("no", 2000)])
def test_an_old_workbook_is_put_back(officer, is_meant, ann):
    all_play_all("march.csv")
    officer.rule("Not public", player=LU)
    shutil.copy("archive/facts.xlsx", "old.xlsx")
    officer.rule("Games left out", event=NIGHT, player=ANN)
    publishes(officer)
    shutil.copy("old.xlsx", "archive/facts.xlsx")
    april()
    waits(officer, "Confirmations")
    officer.answer("Confirmations", decision=is_meant)
    publishes(officer)
    assert on_list("2025-05", ANN) == [ann]


def test_a_correction_and_its_cause_outlast_the_reissue(officer):
    all_play_all("march.csv")
    publishes(officer)
    all_play_all("late.csv", "Late Cup", "2025-03-18", [ANN, *NAMES[6:11]])
    publishes(officer, reissue="1")
    all_play_all("may.csv", "May Open", "2025-05-06", NAMES[1:7])
    publishes(officer)
    page = (officer.reports / "site/players/h0001.html").read_text()
    corrections = page[page.index("2050") :]
    assert "2100" in corrections
    assert "late event Late Cup" in corrections
    assert listed()[ANN]["rating"] == "2100"


def sheet(file, games, title="Ladder"):
    """Dated games, written like "03-05 0-1": on that day the member in the first place beat the second, with White."""
    rows = []
    for game in games.split(","):
        day, pair = game.split()
        white, black = (NAMES[int(place)] for place in pair.split("-"))
        rows.append(f"2025-{day},{white},{black},1-0\n")
    write(f"archive/events/{file}", f"{title}\nTime control: 90+30\nDate,White,Black,Result\n{''.join(rows)}")


@pytest.mark.parametrize(("are_the_same", "ann"), [("yes", 2010), ("no", 2020)])
@pytest.mark.parametrize("title", ["Ladder", "All games"])
def test_a_years_sheet_gathers_the_published_months(officer, title, are_the_same, ann):
    sheet("march.csv", "03-05 0-1, 03-12 2-3")
    publishes(officer)
    sheet("april.csv", "04-05 4-5, 04-06 6-7, 04-07 2-3")
    publishes(officer)
    sheet("year.csv", "03-05 0-1, 03-12 2-3, 04-05 4-5, 04-06 6-7, 04-07 2-3, 05-06 8-9", title)
    waits(officer, "Confirmations")
    officer.answer("Confirmations", decision=are_the_same)
    publishes(officer)
    assert on_list("2025-06", ANN, EVE, NAMES[8]) == [ann, 2010, 2010]
    # The sheet goes on, and its old months are rated again from the ledger.
    sheet("year.csv", "03-05 0-1, 03-12 2-3, 04-05 4-5, 04-06 6-7, 04-07 2-3, 05-06 8-9, 06-03 10-11", title)
    publishes(officer)
    officer.rule("Adjustments", player=LU, month="2025-04", change="1")
    publishes(officer, reissue="1")
    assert on_list("2025-07", ANN, EVE, NAMES[10]) == [ann, 2010, 2010]


@pytest.mark.parametrize("day", ["03-26", "03-30"])  # the second is too late for April's list
def test_two_months_sheets_overlap_by_one_game(officer, day):
    sheet("march.csv", f"03-05 0-1, 03-12 2-3, {day} 4-5")
    publishes(officer, month="2025-04")
    sheet("april.csv", f"{day} 4-5, 04-05 6-7, 04-06 8-9")
    waits(officer, "Confirmations")
    officer.answer("Confirmations", decision="yes")
    publishes(officer)
    assert on_list("2025-05", EVE, GUS) == [2010, 2010]


@pytest.mark.parametrize(("on", "cells", "ann"), [("Corrections", {"result": "0"}, 2001), ("Games left out", {}, 2010)])
def test_a_ruling_on_one_game_does_not_reach_the_pairs_next(officer, on, cells, ann):
    """From 1990 against 2010, the table expects 0.47."""
    sheet("ladder.csv", "03-05 0-1, 03-12 2-3")
    officer.rule(on, event="Ladder", player=ANN, opponent=BO, **cells)
    publishes(officer)
    sheet("ladder.csv", "03-05 0-1, 03-12 2-3, 04-05 0-1")
    publishes(officer)
    assert on_list("2025-05", ANN) == [ann]


@pytest.mark.parametrize("lost", [[1], [2], [1, 2]])
def test_a_published_rounds_file_is_lost_before_the_next_round(officer, lost):
    files = {number: all_play_all(f"r{number}.csv", day=f"2025-03-0{number}", rounds=[number]) for number in (1, 2)}
    publishes(officer)
    for number in lost:
        files[number].unlink()
    all_play_all("r3.csv", day="2025-04-08", rounds=[3])
    publishes(officer)
    events = printed("events", "archive", command="status")
    assert [pick(row, "start", "games") for row in events] == [("2025-03-01", "9")]


@pytest.mark.parametrize("saved_over", [False, True])
def test_a_hold_names_one_of_two_events_of_a_title_by_its_start(officer, saved_over):
    all_play_all("march.csv")
    publishes(officer)
    all_play_all("march.csv" if saved_over else "april.csv", NIGHT, "2025-04-08", NAMES[6:])
    if isinstance(officer, AtTheDesk):
        assert "published 2025-03-11" in officer.text("/event", number=1)
    officer.rule("Events", event=NIGHT, start="2025-03-11", decision="hold back")
    publishes(officer)
    assert on_list("2025-05", ANN, GUS) == [2000, 2050]


@pytest.mark.parametrize(("is_held", "gus"), [("yes", 2000), ("no", 2050)])
def test_another_event_is_saved_over_a_file_that_is_held_back(officer, is_held, gus):
    all_play_all("april.csv")
    officer.rule("Events", file="events/april.csv", decision="hold back")
    publishes(officer)
    april()
    waits(officer, "Confirmations")
    officer.answer("Confirmations", decision=is_held)
    publishes(officer, month="2025-05")
    assert on_list("2025-05", ANN, GUS) == [2000, gus]


def test_an_accepted_copy_is_taken_back(officer):
    all_play_all("march.csv")
    publishes(officer)
    second = all_play_all("second.csv", r1b1="0-1")
    officer.answer("Events", "second.csv", decision="use this copy")
    publishes(officer, reissue="1")
    second.unlink()
    officer.undo("Events")
    waits(officer, "Events")
    officer.answer("Events", "march.csv", decision="use this copy")
    publishes(officer, reissue="1")
    assert on_list("2025-04", ANN) == [2050]


def test_a_blitz_game_is_no_repeat_of_that_days_standard_game():
    """Each sheet has a win between equals, worth 20 x 0.5."""
    ratingdesk("init", "archive", "--default-k", 20)
    for speed, control, day in (("standard", "90+30", 12), ("blitz", "3+2", 13)):
        games = f"2025-03-05,{ANN},{BO},1-0,1700,1700\n2025-03-{day},{CY},{DI},1-0,1700,1700\n"
        header = "Date,White,Black,Result,WhiteElo,BlackElo"
        write(f"archive/events/{speed}.csv", f"Time control: {control}\n{header}\n{games}")
    for speed in ("standard", "blitz"):
        assert ratings("--speed", speed) == {ANN: "1710", BO: "1690", CY: "1710", DI: "1690"}
