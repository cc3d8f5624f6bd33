"""One event in two files is rated once."""

import pytest
from archives import answer, listed, rows_of
from desk import printed, problems, ratingdesk
from invented_event import FIGURES, NAMES, as_xlsx, crosstable, figures, game_list
from post import put, roles, titled

CORRECTED = [*game_list()[:-1], [*game_list()[-1][:-1], "1-0"]]  # Fjell beats Dürr


def test_the_same_games_count_once_whatever_the_name_layout_or_date():
    put("post/open.csv", titled())
    put("post/final.xlsx", as_xlsx([["Event: Harbour Cup"], ["Date: 2025-03-03"], *game_list()]))
    assert sorted(roles("post").values()) == ["copy", "event"]
    assert len(printed("players", "post")) == 6
    assert figures("post") == FIGURES


def test_a_double_forfeit_is_no_difference():
    rows = [["No", "Name", "Rating", "R1", "R2"], [1, "Ann", 2000, "2w1", "3b1"], [2, "Bob", 1900, "1b0", "4w-"]]
    rows += [[3, "Cy", 1800, "4w1", "1w0"], [4, "Di", 1700, "3b0", "2b-"]]
    put("post/by number.csv", titled(rows))
    put("post/by rank.csv", titled([rows[0], *rows[:0:-1]]))
    assert sorted(roles("post").values()) == ["copy", "event"]


def test_an_earlier_state_is_replaced_by_the_fuller_one():
    put("post/a.csv", titled(game_list()[:7]))
    put("post/b.csv", titled())
    assert roles("post") == {"a.csv": "replaced", "b.csv": "event"}
    assert figures("post") == FIGURES


def test_a_faulty_file_is_replaced_by_its_mended_copy():
    faulty = crosstable()
    faulty[1][3] = "4w0"
    put("post/a.csv", titled(faulty))
    put("post/b.csv", titled())
    assert roles("post") == {"a.csv": "replaced", "b.csv": "event"}


def test_the_same_field_with_other_results_is_another_event():
    turned = {"1-0": "0-1", "0-1": "1-0", "½-½": "1-0"}
    put("post/march.csv", titled(game_list()))
    put("post/april.csv", titled([[*row[:-1], turned.get(row[-1], row[-1])] for row in game_list()], day="2025-04-01"))
    assert set(roles("post").values()) == {"event"}


@pytest.fixture
def two_copies():
    ratingdesk("init", "archive", "--default-k", 20)
    put("archive/events/open.csv", titled(game_list()))
    put("archive/events/corrected.csv", titled(CORRECTED, "Fjord Open, corrected", "2025-03-03"))


def test_a_corrected_copy_dated_a_day_earlier_stops_publishing_and_the_difference_is_told(two_copies):
    (found,) = problems("archive", command="status", status=1)["event-twice"]
    assert all(part in found["message"] for part in ("Neither is fuller", NAMES[3], NAMES[5]))
    ratingdesk("publish", "archive", status=1)
    assert roles("archive", command="status", status=1) == {"open.csv": "held", "corrected.csv": "held"}


@pytest.mark.parametrize(
    ("decision", "games", "change"),
    [("use this copy", "2", "15"), ("hold back", "2", "5"), ("separate event", "4", "21")],
)
def test_the_officer_chooses(two_copies, decision, games, change):
    """Fjell expects 0.23, at K 20: +5.4 with the draw, and +15.4 with the win."""
    ratingdesk("status", "archive", status=1)
    row = next(at for at, row in enumerate(rows_of("Events"), 2) if row["File"] == "events/corrected.csv")
    answer("Events", {"Decision": decision}, row)
    assert (listed()[NAMES[5]]["games"], listed()[NAMES[5]]["change"]) == (games, change)
    ratingdesk("publish", "archive")
