"""The ledger alone gives every published figure, and a run that starts from a closing state gives the same."""

import csv
import shutil
from pathlib import Path

import pandas as pd
import pytest
from archives import answer, archive, listed, rows_of
from desk import contents, pick, printed, problems, ratingdesk, write
from pools import Pool
from twelve import ANN, BO, FLO, GUS, NAMES, all_play_all, april, club, on_list, published

from batch.archive.opening import open_archive
from batch.archive.run_inputs import Request
from batch.facts.answers import Change
from batch.jobs.acts import Act
from batch.model.months import month_name
from batch.model.problems import Refusal

SYSTEMS = ["fide", "elo", "uschess", "dwz", "icu", "glicko", "glicko2"]
ARCHIVE = Path("archive")


def publish(*options, status=0):
    return ratingdesk("publish", "archive", "--format", "csv", *options, status=status)


def five_months(rules, newcomers):
    """An archive of a simulated pool. Returns its files, one for each month."""
    Pool(players=30, months=5, rules=rules, newcomers=newcomers).write()
    whole = Path("archive/events/games.csv")
    for day, games in pd.read_csv(whole).groupby("Date"):
        games.to_csv(f"archive/events/{day}.csv", index=False)
    whole.unlink()
    return sorted(Path("archive/events").iterdir())


def pool_published_but_for_its_last_month(rules):
    last = five_months(rules, newcomers=0.2)[-1]
    shutil.move(last, "waiting")
    publish()
    shutil.move("waiting", last)


@pytest.mark.parametrize("rules", SYSTEMS)
def test_resuming_equals_a_whole_replay_and_rates_no_old_game(rules):
    pool_published_but_for_its_last_month(rules)
    resumed, replayed = (
        open_archive(ARCHIVE, request=Request(from_opening=whole)).replays["standard"] for whole in (False, True)
    )
    assert [month_name(month) for month in resumed.rated_months] == ["2025-06"]
    assert len(replayed.rated_months) == 6
    assert len(resumed.events.games) < len(replayed.events.games) / 3
    for month in replayed.rated_months:
        pd.testing.assert_frame_equal(resumed.months[month].closing, replayed.months[month].closing)


@pytest.mark.parametrize("rules", ["fide", "uschess"])
def test_the_cache_and_the_published_events_files_can_be_deleted(rules):
    def all_that_is_shown():
        shutil.rmtree("reports/site")
        publish()
        explained = [ratingdesk("explain", "archive", "--player", f"Player {at}").stdout for at in range(5)]
        return contents("reports/site"), contents("archive/published"), explained, listed()

    pool_published_but_for_its_last_month(rules)
    publish()
    before = all_that_is_shown()
    shutil.rmtree("archive/.ratingdesk-cache")
    shutil.rmtree("archive/events")
    assert all_that_is_shown() == before


@pytest.mark.parametrize("rules", SYSTEMS)
def test_a_correction_is_the_difference_of_two_replays(rules):
    """The second replay is an archive that had every file from the start."""
    _, late, *_, last = five_months(rules, newcomers=0)
    shutil.copytree("archive", "in time")
    for path in (late, last):
        shutil.move(path, path.name)
    publish()
    for path in (late, last):
        shutil.move(path.name, path)
    publish()
    in_time = {row["name"]: row for row in printed("list", "in time", "--month", "2025-05", command="list")}
    before, rows = published("2025-05"), published("2025-06")
    assert any(float(row["correction"] or 0) for row in rows.values())
    for name, row in rows.items():
        previous, correction, change, rating = (
            float(row[key] or 0) for key in ("previous", "correction", "change", "rating")
        )
        assert previous == float(before[name]["rating"])
        assert correction == float(in_time[name]["rating"]) - previous
        assert previous + correction + change == rating


def test_an_act_shows_its_effect_before_it_is_saved_and_is_undone_alone():
    club()
    all_play_all("march.csv")
    publish()
    correction = Change("Corrections", None, {"event": "Tuesday Night", "player": ANN, "round": "1", "result": "0"})
    act, before = Act(ARCHIVE, [correction], "The score sheet"), contents("archive")
    moved = act.check().effect.table[["name", "before", "after"]].to_numpy().tolist()
    assert sorted(moved) == [[ANN, 2050, 2030], [FLO, 1950, 1970]]
    assert contents("archive") == before
    undo = act.check().save()
    Act(
        ARCHIVE, [Change("Adjustments", None, {"player": GUS, "month": "2025-04", "change": "7"})], "Appeal"
    ).check().save()
    publish("--reissue")
    assert on_list("2025-04", ANN, GUS) == [2030, 2007]
    undo.check().save()
    publish("--reissue")
    assert on_list("2025-04", ANN, GUS) == [2050, 2007]


def test_an_act_with_a_slip_saves_nothing():
    club()
    all_play_all("march.csv")
    publish()
    before = contents("archive")
    with pytest.raises(Refusal) as refused:
        Act(
            ARCHIVE, [Change("Games left out", None, {"event": "Tuesday Nite", "player": ANN})], "Fair play"
        ).check().save()
    assert [found.message.code for found in refused.value.problems] == ["bad-facts.no-event"]
    assert contents("archive") == before


def states():
    return [pick(row, "number", "event", "games", "state") for row in printed("events", "archive", command="status")]


def test_a_withdrawn_list_is_set_aside_and_its_events_are_open_again():
    club()
    all_play_all("march.csv", players=[*NAMES[:5], "Zoe Zinnia"])
    april()
    publish()
    first = Path("archive/published/2025-04-standard.csv").read_bytes()
    ratingdesk("publish", "archive", "--withdraw", "2025-04")
    assert [path.name for path in Path("archive/published").glob("*-standard.csv")] == ["2025-03-standard.csv"]
    assert Path("archive/published/withdrawn/2025-04-standard.csv").read_bytes() == first
    assert "2040" not in Path("reports/site/players/h0001.html").read_text()
    assert states() == [("1", "Tuesday Night", "15", "open"), ("2", "April Open", "15", "open")]
    # Zoe keeps her ID, although somebody else now comes first.
    all_play_all("march.csv", players=[*NAMES[:5], "Zoe Zinnia"], r2b3="0-1")
    all_play_all("earlier.csv", "Early Cup", "2025-03-04", ["Yan Yew", *NAMES[:6:-1]])
    publish()
    assert on_list("2025-04", ANN, BO) == [2020, 2040]
    assert published("2025-04")["Yan Yew"]["id"] == "H0014"
    assert "H0013,Zoe Zinnia" in Path("archive/published/ids.csv").read_text()


def test_further_rounds_join_their_event_and_leave_the_published_ones_alone():
    club()
    games = [("03-04", 1, ANN, BO), ("03-18", 2, ANN, FLO), ("04-15", 3, ANN, GUS), ("05-06", 4, BO, GUS)]
    rows = [f"2025-{day},Club Championship,{number},{white},{black},1-0\n" for day, number, white, black in games]
    for known in (2, 3, 4):
        write("archive/events/running.csv", "Date,Event,Round,White,Black,Result\n" + "".join(rows[:known]))
        if known == 2:
            ratingdesk("list", "archive", "--month", "2025-04")
        publish()
    # From 2020, the table expects 0.53 against 2000.
    assert on_list("2025-04", ANN) + on_list("2025-05", ANN) + on_list("2025-06", ANN) == [2020, 2029, 2029]
    assert states() == [("1", "Club Championship", "4", "published")]
    assert printed("corrections", "archive", command="list") == []


def test_a_running_sheet_may_begin_anew_with_the_season():
    club()
    header = "Date,White,Black,Result\n"
    write("archive/events/ladder.csv", f"{header}2025-03-04,{ANN},{BO},1-0\n2025-03-11,{ANN},{FLO},1-0\n")
    publish()
    write("archive/events/ladder.csv", f"{header}2025-04-08,{BO},{FLO},1-0\n")
    publish()
    assert on_list("2025-05", ANN, BO, FLO) == [2020, 2000, 1980]


@pytest.mark.parametrize(
    ("cells", "white"), [("W2 (b),L1 (b)", ""), ("W2 (w),L1 (w)", ""), ("W2 (b),L1", "Bb Bb"), ("W2,L1 (w)", "Bb Bb")]
)
def test_a_game_whose_sides_disagree_on_colours_is_exported_and_shown_once(cells, white):
    archive("Name,Rating,K\nAa Aa,1800,20\nBb Bb,1900,20\nCc Cc,1700,20\nDd Dd,1600,20\n")
    table = "Quad\nDate: 2025-01-10\nNo,Name,R1\n1,Aa Aa,{}\n2,Bb Bb,{}\n3,Cc Cc,W4 (w)\n4,Dd Dd,L3 (b)\n"
    write("archive/events/quad.csv", table.format(*cells.split(",")))
    ratingdesk("publish", "archive", "--format", "csv")
    ratingdesk("export", "archive")
    games = list(csv.DictReader(Path("reports/games.csv").read_text("utf-8-sig").splitlines()))
    assert len(games) == 2
    assert {game["name"] for game in games if game["colour"]} == {"Cc Cc", white} - {""}
    (page,) = Path("reports/site/events").glob("*quad*.html")
    assert page.read_text("utf-8").count(">Aa Aa<") == 2  # in the standings, and in the game


def test_the_export_has_every_game_and_every_published_line():
    club()
    all_play_all("march.csv")
    publish()
    answer("Games left out", {"Event": "Tuesday Night", "Player": FLO, "Reason": "Fair play"})
    publish("--reissue")
    ratingdesk("export", "archive", "--out", "exported")
    people, events, games, lists = (
        list(csv.DictReader(Path(f"exported/{name}.csv").read_text("utf-8-sig").splitlines()))
        for name in ("people", "events", "games", "lists")
    )
    assert [row["name"] for row in people] == NAMES
    assert [pick(row, "number", "event", "file") for row in events] == [("1", "Tuesday Night", "events/march.csv")]
    assert (len(games), sum("Fair play" in row["left_out"] for row in games)) == (15, 5)
    own = [pick(row, "month", "revision", "rating") for row in lists if row["name"] == ANN]
    assert own == [("2025-03", "1", "2000"), ("2025-04", "1", "2050"), ("2025-04", "2", "2040")]


def test_an_id_whose_holder_is_far_from_the_files_rating_while_a_namesake_fits():
    opening = f"ID,Name,Rating,K\n1,{ANN},1600,20\n2,Al Oak,1600,20\n3,Al Oak,1450,20\n4,Al Oak,2100,20\n"
    archive(opening, "2025-03")
    games = f"Date,White,WhiteID,WhiteElo,Black,BlackID,BlackElo,Result\n2025-03-04,Al Oak,4,1600,{ANN},1,1600,1-0\n"
    write("archive/events/march.csv", games)
    publish(status=1)
    assert len(rows_of("Identities")) == 1
    answer("Identities", {"Or same as": "2"}, row=2)
    publish()
    assert [published("2025-04", "id")[id]["rating"] for id in "1234"] == ["1590", "1610", "1450", "2100"]


def test_the_shared_case_of_a_namesakes_id(shared):
    case = shared / "faults/namesake-id"
    ratingdesk("init", "archive", "--rules", "uschess", "--opening", case / "opening.csv", "--month", "2026-03")
    shutil.copy(case / "quad.csv", "archive/events")
    assert "identity-open" in problems("archive", command="status", status=1)
    publish(status=1)
    answer("Identities", {"Or same as": "70004"}, row=2)
    publish()
    assert [published("2026-04", "id")[id]["rating"] for id in ("70004", "70009", "70002")] == ["1744", "1150", "1765"]


@pytest.mark.parametrize(("renamed", "ann"), [(False, 2050), (True, 2000)])
def test_after_a_withdrawal_an_event_leaves_with_its_file_unless_that_was_lost_before(renamed, ann):
    club()
    march = all_play_all("sent.csv")
    publish()
    if renamed:
        march = march.rename("archive/events/renamed.csv")
    april().rename("archive/events/sent.csv")
    publish()
    ratingdesk("publish", "archive", "--withdraw", "2025-04")
    if renamed:
        march.unlink()
    publish()
    assert on_list("2025-05", ANN, GUS) == [ann, 2050]


def adjustment(change):
    return Act(ARCHIVE, [Change("Adjustments", None, {"player": GUS, "month": "2025-04", "change": change})], "Appeal")


def test_an_adjustment_that_is_saved_twice_counts_once():
    club()
    for _ in range(2):
        adjustment("+10").check().save()
    publish()
    assert on_list("2025-04", GUS) == [2010]


@pytest.mark.parametrize("by_undo", [False, True])
def test_the_first_of_two_adjustments_for_one_month_is_taken_back(by_undo):
    club()
    undo = adjustment("10").check().save()
    adjustment("20").check().save()
    publish()
    if by_undo:
        undo.check().save()
    else:
        answer("Adjustments", dict.fromkeys(rows_of("Adjustments")[0]), row=2)
        publish(status=1)
        assert listed("--skip-faulty")[GUS]["rating"] == "2030"
        answer("Confirmations", {"Decision": "yes"}, row=2)
    publish("--reissue")
    assert on_list("2025-04", GUS) == [2020]
