"""A federation's list beside an event: who is found, and whether its ratings may pass for FIDE's."""

import pytest
from desk import players, problems, write
from rating_events import STANDARD

LIST = "ID_No,Name,Fide_No,Rtg_Nat,Rtg_Int\n17,Oak Adelheid,2500017,1710,1802\n2500017,Elm Bo,17,1520,1600\n"


def event(ids=("", ""), heading="Rating", ratings=("", "")):
    rows = f"1,Oak A.,{ids[0]},{ratings[0]},2w1\n2,Elm Bo,{ids[1]},{ratings[1]},1b0\n"
    return write("event.csv", f"No,Name,ID,{heading},R1\n{rows}")


@pytest.mark.parametrize("ids", [("17", "2500017"), ("2500017", "17")])
def test_either_id_finds_a_player_though_it_is_anothers_too(ids):
    found = players(event(ids), "--list", write("list.csv", LIST), *STANDARD)
    assert [row["rating"] for row in found.values()] == ["1802", "1600"]


def test_a_namesake_with_another_national_id_is_not_taken():
    listed = write("list.csv", "ID_No,Name,Fide_No,Rtg_Int\n17,Oak Ada,2500017,1802\n19,Elm Bo,,1600\n")
    assert "Elm Bo" in problems(event(("17", "18")), "--list", listed, *STANDARD)["not-in-list"][0]["message"]


@pytest.mark.parametrize("heading", ["TWZ", "DWZ", "NWZ"])
def test_german_headings_are_not_fides(heading):
    assert "not-fide-ratings" in problems(event(heading=heading, ratings=(1710, 1520)), *STANDARD)
    listed = write("list.csv", f"ID,Name,{heading}\n17,Oak Ada,1710\n18,Elm Bo,1520\n")
    assert "not-fide-ratings" in problems(event(("17", "18")), "--list", listed, *STANDARD)


@pytest.mark.parametrize(("other", "warns"), [(1100, True), (1400, False), (0, False), (3100, True)])
def test_anybodys_rating_can_show_that_a_list_is_not_fides(other, warns):
    listed = write("list.csv", f"ID,Name,Rating\n17,Oak Ada,1710\n18,Elm Bo,1520\n19,Yew Di,{other}\n")
    assert ("not-fide-ratings" in problems(event(("17", "18")), "--list", listed, *STANDARD)) == warns
