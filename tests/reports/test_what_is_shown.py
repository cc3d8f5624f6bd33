"""Counts, labels and links that a reader takes on trust."""

import re
import shutil
from pathlib import Path

import pytest
from archives import archive, event
from desk import contents, one_player, players, printed, ratingdesk, write
from norm_events import FLAGS, round_by_round
from officers import Officer, WithCommands

from batch.reports.documents import overviews, preview
from batch.reports.formats.html import site_groups
from batch.reports.words import day_text, speaking

FOUR = "ID,Name,Rating,K,Born\n1,Ann,1500,20,1950\n2,Bob,1500,20,1950\n3,Cyd,1500,20,1950\n4,Dan,1500,20,1950\n"


def publish():
    ratingdesk("publish", "archive", "--format", "csv")


def page(name):
    return Path("reports/site", name).read_text(encoding="utf-8")


def assert_site_is_as_if_new():
    updated = contents("reports/site", hidden=False)
    shutil.rmtree("reports/site")
    publish()
    fresh = contents("reports/site", hidden=False)
    assert [name for name in {*updated, *fresh} if updated.get(name) != fresh.get(name)] == []


def test_an_old_lists_links_follow_when_a_namesake_gets_an_id():
    archive("Name,Rating,K,Fed\nAnn Lee,1900,20,IRL\nAnn Lee,1600,20,FRA\nBob,1500,20,IRL\nCyd,1500,20,IRL\n")
    event("One", "2025-01-10", "Bob,Cyd,1-0")
    publish()
    Officer().decide("Players", name="Ann Lee", known_federation="IRL", id="77")
    event("Two", "2025-02-10", "Bob,Cyd,1-0")
    publish()
    assert re.findall(r'players/([^"]*)">Ann Lee', page("lists/2025-01-standard.html")) == ["77.html", "ann-lee.html"]
    assert_site_is_as_if_new()


def test_old_pages_follow_when_new_rules_need_more_decimals():
    archive(FOUR, "2025-01", "--rules", write("own.toml", 'extends = "fide-2025"\n'))
    event("One", "2025-01-10", "Ann,Bob,1-0")
    publish()
    (rules,) = (path for path in Path("archive").rglob("*.toml") if "extends" in path.read_text(encoding="utf-8"))
    write(rules, 'extends = "fide-2025"\nexpectancy = "logistic"\n')
    event("Two", "2025-02-10", "Cyd,Dan,1-0")
    publish()
    assert_site_is_as_if_new()


def test_two_events_of_one_name_are_explained_apart():
    archive(FOUR)
    event("Club night", "2025-01-10", "Ann,Bob,1-0|Cyd,Dan,1-0", folder="a")
    event("Club night", "2025-01-24", "Ann,Cyd,0-1|Bob,Dan,1-0", folder="b")
    text = ratingdesk("explain", "archive", "--player", "Ann").output
    assert re.findall(r"Club night, from (\S+):", text) == ["2025-01-10", "2025-01-24"]
    assert Officer().page("/player", who="1").count("<b>Club night</b>") == 2


@pytest.mark.parametrize(("rules", "rated"), [("uschess", 4), ("icu", 4), ("fide", 1)])
def test_a_game_that_moves_only_one_rating_is_counted_as_rated(rules, rated):
    """Three of the four opponents are unrated. Only under FIDE's rules does that leave Hero's rating alone."""
    ratingdesk("rate", one_player(1500, "0:1 0:0 0:1 1500:1"), "--rules", rules, "--format", "html")
    assert f"4 played, {rated} of them" in next(Path("reports").glob("*.html")).read_text(encoding="utf-8")


def test_the_site_does_not_claim_to_count_byes():
    archive(FOUR)
    rows = "No,Name,Rating,R1,R2\n1,Ann,1500,2w1,-½\n2,Bob,1500,1b0,3w1\n3,Cyd,1500,-1,2b0\n"
    write("archive/events/one.csv", f"Event: One\nDate: 2025-01-10\n{rows}")
    publish()
    assert ">Points without byes<" in page("events/2025-02-one.html")
    assert "byes and forfeits included" not in page("events/2025-02-one.html")


def test_a_ladders_page_rounds_a_best_win_and_names_the_event_once():
    """Ann gains 10 and then 9.71, so Dan beats a rating of 1519.71."""
    archive(FOUR, "2025-01", "--rules", "elo-ladder")
    event("One", "2025-01-10", "Ann,Bob,1-0|Cyd,Ann,0-1|Dan,Ann,1-0|Dan,Bob,0-1")
    publish()
    assert "Ann</a> 1520 (2025-02)" in page("players/4.html")
    assert page("players/4.html").count(">One</a>") == 1


def test_a_half_is_rounded_up_as_in_the_workbook():
    file = one_player(1512.5, "1500:1")
    assert players(file, "--rules", "elo-ladder")["Hero"]["rating"] == "1513"
    ratingdesk("rate", file, "--rules", "elo-ladder", "--format", "html")
    assert "Hero</a><td>1513<" in next(Path("reports").glob("*.html")).read_text(encoding="utf-8")


def test_a_table_that_is_cut_says_so(monkeypatch):
    monkeypatch.setattr(preview, "_MOST_ROWS", 3)
    monkeypatch.setattr(site_groups, "ROWS_A_PAGE", 3)
    archive(FOUR)
    event("One", "2025-01-10", "Ann,Bob,1-0|Cyd,Dan,1-0")
    assert re.search("argest [a-z ]*4 .* and 1 more", Officer().text("/publish"))
    publish()
    groups = list(Path("reports/site/lists").glob("standard-age*"))
    assert groups
    assert all("and 1 more" in group.read_text(encoding="utf-8") for group in groups)


def test_a_summary_counts_the_warnings_that_it_leaves_out(monkeypatch):
    monkeypatch.setattr(overviews, "_MOST_WARNINGS", 0)
    for name, day in (("a", "2025-01-10"), ("b", "2025-05-10")):  # too far apart for one period
        write(f"{name}.csv", f"Date,White,Black,Result,WhiteElo,BlackElo\n{day},Ann,Bob {name},1-0,1500,1600\n")
    ratingdesk("rate", "a.csv", "b.csv", "--format", "html")
    assert "and 1 more" in Path("reports/period-summary.html").read_text(encoding="utf-8")


def test_a_norm_that_was_open_on_one_list_goes_when_the_event_ends_without_it():
    """A round robin of 12: Hero has 6½ of 9 against 2500, and then loses twice."""
    field = ", ".join(["2450 IRL", *(f"GM 2500 {flag}" for flag in FLAGS)])

    def result(first, _second, number):
        if first or 4 < number < 10:
            return ".5"
        return "1" if number <= 4 else "0"

    closed = round_by_round(field, result)
    marks = {"1": "10", ".5": "½½", "0": "01"}

    def send(rounds):
        cells = [[""] * 11 for _ in closed.players]
        for number, white, black, mark in closed.games:
            own, other = marks[mark] if number <= rounds else ("", "")
            cells[white][number - 1], cells[black][number - 1] = f"{black + 1}w{own}", f"{white + 1}b{other}"
        rows = [["No", "Name", "Title", "Fed", "Sex", "Rating", *(f"R{number}" for number in range(1, 12))]]
        rows += [[seat + 1, *player.values(), *cells[seat]] for seat, player in enumerate(closed.players)]
        table = "".join(",".join(map(str, row)) + "\n" for row in rows)
        write("archive/events/closed.csv", f"Closed\nDate: 2025-01-10\nTime control: 90 min + 30 sec\n{table}")

    def notes():
        rows = printed("titles", "archive", command="list")
        return [row["notes"] for row in rows if (row["name"], row["sought"]) == ("Hero", "GM")]

    archive("Name,Rating,K,Title\nHero,2450,10,IM\n")
    send(9)
    WithCommands().answer("Events", decision="rate unfinished")
    publish()
    assert "A norm in Closed" in notes()[0]
    send(11)
    assert notes() == []


@pytest.mark.parametrize("text", ["2025-13-45", "not a date", "2025-W01-1", ""])
def test_a_text_that_only_looks_like_a_day_stays_as_it_is(text):
    with speaking("de"):
        assert day_text(text) == text
