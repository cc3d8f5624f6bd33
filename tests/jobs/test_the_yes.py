"""A reading that a file does not prove is shown, and waits for a yes or a change, which is remembered."""

from pathlib import Path

import openpyxl
import pytest
from archives import answer, event, files_read, ratings, rows_of
from desk import players, printed, problems, ratingdesk, write
from ladders import GAMES, POINTS, RATINGS, REVERSED, ladder, with_unknown_marks

import batch
from batch.facts.writing import add_to_facts
from batch.readers.file_events import read_events
from batch.readers.read_options import ReadOptions

START = ("--start-rating", 1500)
YES = (*START, "--accept-reading")


def points(*arguments):
    return {name: float(row["points"]) for name, row in players(*arguments).items()}


def fill(**cells):
    book = openpyxl.load_workbook("facts.xlsx")
    for address, value in cells.items():
        book["Readings"][address] = value
    book.save("facts.xlsx")


def club():
    ratingdesk("init", "archive", *START)
    return ladder("archive/events/ladder.csv")


def test_each_shape_is_shown_once_with_all_that_the_next_run_needs():
    shown = ratingdesk("rate", ladder(), ladder("april.csv", "2025-04"), status=1)
    assert shown.stdout.count("Cyd 0-1 Dan") == 1
    assert "[date]" in shown.stdout
    assert "--accept-reading, and also --start-rating" in shown.stderr
    as_csv = ratingdesk("rate", "ladder.csv", *START, "--print", "players", status=1)
    assert "Ann" not in as_csv.stdout
    assert "Cyd 0-1 Dan" in as_csv.stderr
    assert "--start-rating" not in as_csv.stderr


def test_check_shows_it_to_the_officer_and_not_to_the_arbiter():
    checked = ratingdesk("check", ladder(), status=1)
    assert "Cyd 0-1 Dan" in checked.stderr
    assert "ladder" not in checked.stdout
    assert not Path("facts.xlsx").exists()


def test_a_yes_is_remembered_for_the_shape_and_a_written_proposal_is_none():
    ratingdesk("rate", ladder(), *START, status=1)
    assert "reading-unproved" in problems("ladder.csv", *START, "--skip-faulty", status=1)
    ratingdesk("rate", "ladder.csv", *YES, "--format", "csv")
    assert points(ladder("april.csv", "2025-04"), *START) == POINTS
    assert openpyxl.load_workbook("facts.xlsx")["Readings"].max_row == 5


def test_it_is_confirmed_changed_or_declined_in_the_workbook():
    ratingdesk("rate", ladder(), status=1)
    lists = openpyxl.load_workbook("facts.xlsx")["Readings"].data_validations.dataValidation
    assert "black_score" in next(choices.formula1 for choices in lists if "F5" in choices.sqref)
    fill(G3="yes")
    assert points("ladder.csv", *START) == POINTS
    fill(G3=None, F5="Black score")
    assert points("ladder.csv", *START) == {name: 4 - score for name, score in POINTS.items()}
    fill(F5="banana")
    assert "F5" in problems("ladder.csv", status=1)["bad-facts"][0]["location"]
    fill(F5="win")
    assert "bad-facts" in problems("ladder.csv", status=1)
    fill(F5=None, G2="no games")
    other = write("other.csv", "White,Black,Result\nEve,Fay,1-0\n")
    assert [row["role"] for row in printed("files", "ladder.csv", other, *START)] == ["ignored", "event"]
    fill(J4=None)
    assert "incomplete" in problems("ladder.csv", status=1)["bad-facts"][0]["message"]


def test_a_sheet_without_games_leaves_the_others_to_be_rated():
    book = openpyxl.Workbook()
    for row in (("White", "Black", "Result"), ("Eve", "Fay", "1-0")):
        book.active.append(row)
    notes = book.create_sheet("Guesses")
    for game in GAMES:
        notes.append([*game.split(",")[:2], {"1": "1-0", "0": "0-1", ".5": "½-½"}[game[8:]]])
    book.save("two.xlsx")
    shape = next(iter(read_events(Path("two.xlsx"), ReadOptions()).answers))
    rows = [{"file": "two.xlsx", "means": "ignore", "subject": f"{shape} {place}/3"} for place in (1, 2, 3)]
    add_to_facts(Path("facts.xlsx"), {"Readings": rows})
    assert points("two.xlsx", *START) == {"Eve": 1, "Fay": 0}


def test_a_mark_without_a_guess_cannot_be_accepted_but_can_be_answered():
    assert '"zag" = unknown' in ratingdesk("rate", with_unknown_marks(), *YES, status=1).stdout
    fill(F2="loss")
    assert "row 3" in problems("marks.csv", status=1)["bad-facts"][0]["location"]
    fill(F3="win")
    assert points("marks.csv", *START) == POINTS


def test_in_python_the_refusal_has_the_reading():
    (message,) = batch.rate(ladder(), start_rating=1500).problems["message"]
    assert "B = White" in message
    assert "Ann 1-0 Bob; Cyd 0-1 Dan" in message
    rated = batch.rate("ladder.csv", start_rating=1500, accept_reading=True)
    assert rated.players.set_index("name")["points"].to_dict() == POINTS
    club()
    with pytest.raises(batch.ArchiveError, match="Cyd 0-1 Dan"):
        batch.Archive("archive").list()
    assert len(batch.Archive("archive").list(accept_reading=True)) == 4


def test_an_archive_asks_and_reads_only_that_shape_again(monkeypatch):
    club()
    event("Match", "2025-03-01", "Eve,Fay,1/2-1/2")
    shown = ratingdesk("status", "archive", status=1).stdout
    assert "Is events/ladder.csv read correctly?" in shown
    assert "Cyd 0-1 Dan" in shown
    assert "to `list` or `publish`" in ratingdesk("publish", "archive", status=1).stderr
    assert len(rows_of("Readings")) == 4
    read = files_read(monkeypatch)
    assert ratings("--accept-reading").items() >= RATINGS.items()
    assert ratings().items() >= RATINGS.items()
    assert read == ["ladder.csv"]
    answer("Readings", {"Means": "black_score"}, 5)
    assert ratings().items() >= REVERSED.items()


def test_a_changed_answer_for_a_published_file_is_a_differing_version():
    club()
    ratingdesk("status", "archive", status=1)
    answer("Defaults", {"Default speed": "standard"})
    ratingdesk("publish", "archive", "--accept-reading", "--format", "csv")
    answer("Readings", {"Means": "black_score"}, 5)
    assert "event-twice" in problems("archive", command="status", status=1)
    assert ratings() == RATINGS


def test_cells_named_as_headings_give_no_wrong_figures():
    cure = [part for pair in ("2025-03-13=date", "Ann=white", "Bob=black", "1=result") for part in ("--column", pair)]
    assert "reading-unproved" in problems(ladder(), *START, *cure, "--skip-faulty", status=1)
    assert points("ladder.csv", *YES, *cure) == POINTS


@pytest.mark.parametrize(
    ("kinds", "rows"),
    [
        (("winner", "loser", "draw"), "Ann,Bob,\nCyd,Ann,x\n"),
        (("first_player", "second player", "result"), "Ann,Bob,1-0\nCyd,Ann,1/2-1/2\n"),
    ],
)
def test_the_kinds_of_column_for_ladders(kinds, rows):
    columns = [f"--column={heading}={kind}" for heading, kind in zip(("Foo", "Baz", "Qux"), kinds, strict=True)]
    assert points(write("games.csv", f"Foo,Baz,Qux\n{rows}"), *START, *columns) == {"Ann": 1.5, "Bob": 0, "Cyd": 0.5}


def test_the_cures_that_once_gave_wrong_figures(shared):
    """The right figures are those of the README beside these files."""
    headings = ("2025-03-03=date", "wystan=white", "oz=black", "0=result")
    cured = (shared / "layouts/ladder-without-header.csv", *START, *(f"--column={pair}" for pair in headings))
    ratingdesk("rate", *cured, "--skip-faulty", status=1)
    scores = points(*cured, "--accept-reading")
    assert (len(scores), sum(scores.values()), scores["perpetua"], scores["oz"]) == (6, 15, 3.5, 2)
    scores = points(shared / "layouts/grid-headed-by-initials.md", *START, "--skip-faulty")
    assert (len(scores), sum(scores.values()), scores["Barnaby Cobnut"], scores["Hesper Hollowmere"]) == (6, 15, 4, 0.5)
