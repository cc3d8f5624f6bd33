"""Dates and corrections of an event that is joined from a file for each round."""

import pytest
from archives import answer, archive, ratings
from desk import problems, write

OPENING = "Name,Rating,K\nAnn Abel,2000,20\nBob Best,1900,20\nCy Cole,1800,20\nDi Dunn,1700,20\n"
ROUNDS = [
    ["Ann Abel,Bob Best,1-0", "Cy Cole,Di Dunn,0-1"],
    ["Ann Abel,Cy Cole,1-0", "Bob Best,Di Dunn,0-1"],
    ["Ann Abel,Di Dunn,1-0", "Bob Best,Cy Cole,0-1"],
]


def league(*days):
    archive(OPENING)
    for number, (day, games) in enumerate(zip(days, ROUNDS, strict=True), 1):
        rows = "".join(f"League,{number},{day},{game}\n" for game in games)
        write(f"archive/events/r{number}.csv", f"Event,Round,Date,White,Black,Result\n{rows}")


def codes():
    return set(problems("archive", command="status", status=None))


def test_a_last_round_without_a_date_is_asked_about():
    league("2025-01-10", "2025-01-24", "")
    assert codes() == {"date-assumed"}


def correct(cells):
    league("2025-01-10", "2025-01-11", "2025-01-12")
    answer("Corrections", {"Event": "League", "Player": "Ann Abel", "Result": "0", "Reason": "Appeal"} | cells)


@pytest.mark.parametrize("cells", [{"Round": 2}, {"Opponent": "Cy Cole", "Event's start": "2025-01-11"}])
def test_a_result_can_be_corrected_though_each_round_has_the_events_title(cells):
    correct(cells)
    assert ratings()["Ann Abel"] == "1995"  # 2000 + 20 x (2 - 0.64 - 0.76 - 0.85)


@pytest.mark.parametrize("cells", [{"Round": 4}, {"Round": 1, "Event's start": "2024-01-10"}])
def test_a_correction_for_another_round_or_year_is_an_error(cells):
    correct(cells)
    assert codes() == {"bad-facts"}
