"""The season's report and the fees. Every expected figure is worked out by hand, with K = 20 and FIDE's tables."""

from datetime import date
from pathlib import Path

import openpyxl
import pytest
from archives import answer, archive, event, sheet_rows
from desk import contents, pick, printed, ratingdesk, write
from officers import AtTheDesk

from batch import Archive
from batch.model.money import cents_in

CHILD = date.today().year - 9
OPENING = f"""ID,Name,Rating,K,Born,Sex,Club
1,Ann Ash,2000,20,1970,f,Rooks
2,Bo Birch,2000,20,1990,m,Rooks
3,Cy Cedar,2000,20,{CHILD},m,Knights
4,Di Dale,1410,20,1990,f,Knights
5,Ed Elm,1410,20,1990,m,Knights
"""
FIGURES = ("events", "games", "first", "last", "peak", "average", "change", "performance")


def two_months(*options):
    """Ann goes to 2020 (+10, +10) and then to 2009 (0.54 expected against 1990, and lost)."""
    archive(OPENING, "2025-01", *options)
    event("Winter", "2025-01-10", "Ann Ash,Bo Birch,1-0 | Ann Ash,Cy Cedar,1-0 | Di Dale,Ed Elm,1/2-1/2")
    event("Thaw", "2025-02-10", "Bo Birch,Ann Ash,1-0 | Di Dale,Cy Cedar,-/+")


def publish(*options):
    ratingdesk("publish", "archive", "--format", "csv", *options)


def season(*options):
    return {row["name"]: pick(row, *FIGURES) for row in printed("season", "archive", *options, command="season")}


def set_fee(old, new):
    settings = Path("archive/archive.toml")
    settings.write_text(settings.read_text().replace(old, new))


def test_each_players_figures_as_drafts_as_published_and_after_a_correction():
    two_months()
    # 2 of 3 is 67%, which is +125, against an average of 1997.
    ann = ("2", "3", "2000", "2009", "2020", "2010", "9", "2122")
    assert season()["Ann Ash"] == ann
    assert "Draft" in ratingdesk("season", "archive", "--print", "season").stderr
    publish()
    write("archive/events/broken.csv", "Date,Event,White,Black,Result\n2025-03-10,Broken,Ann Ash,Bo Birch,7-3\n")
    before = contents("archive")
    assert season()["Ann Ash"] == ann
    assert season("--from", "2025-02")["Ann Ash"] == ("1", "1", "2020", "2009", "2020", "2015", "-11", "1190")
    assert season("--to", "2025-01")["Ann Ash"] == ("0", "0", "2000", "2000", "2000", "2000", "0", "")
    assert contents("archive") == before
    ratingdesk("season", "archive", "--to", "2025-04", status=1)
    assert "2025-01 to 2025-03" in ratingdesk("season", "archive", "--to", "2024-01", status=1).stderr

    Path("archive/events/broken.csv").unlink()
    event("Late", "2025-01-20", "Ann Ash,Bo Birch,1-0")
    publish()
    assert season("--to", "2025-02")["Ann Ash"][1:4] == ("3", "2000", "2020")
    assert "corrected later: 2" in ratingdesk("season", "archive", "--to", "2025-02", "--print", "season").stderr


def test_a_newcomer_and_a_dropped_player_on_quarterly_lists():
    archive(OPENING, "2025-01", "--period-months", "3")
    draws = " | ".join(f"Flo Fir,{name},1/2-1/2" for name in ("Ann Ash", "Bo Birch", "Cy Cedar", "Ann Ash", "Bo Birch"))
    event("Winter", "2025-02-10", draws)
    event("Spring", "2025-05-10", "Di Dale,Ed Elm,0-1 | Ed Elm,Di Dale,1-0 | Ann Ash,Bo Birch,1/2-1/2")
    rows = season("--from", "2024-12", "--to", "2025-08")
    # Five draws against 2000, and the rules' two against 1800: 13600 / 7.
    assert rows["Flo Fir"] == ("1", "5", "1943", "1943", "1943", "1943", "0", "2000")
    assert rows["Di Dale"] == ("1", "2", "1410", "1410", "1410", "1410", "0", "610")


def test_a_newcomers_change_counts_from_the_rating_that_they_came_with():
    archive(OPENING, "2025-01", "--guests-join", "--default-k", "20")
    event("Winter", "2025-01-10", "Flo Fir,2000,Ann Ash,0-1 | Gus Gum,2000,Bo Birch,1-0", "White,WhiteElo,Black,Result")
    event("Thaw", "2025-02-10", "Flo Fir,Bo Birch,0-1")
    rows = season()
    assert rows["Flo Fir"][1:7] == ("2", "2000", "1980", "2000", "1985", "-20")
    assert rows["Gus Gum"][1:7] == ("1", "2000", "2010", "2010", "2010", "10")
    assert season("--from", "2025-02")["Flo Fir"][1:7] == ("1", "1990", "1980", "1990", "1985", "-10")


def test_the_report_against_the_year_before_and_what_the_public_sees():
    two_months("--fee", "0,1", "--currency", "EUR")
    event("Again", "2026-01-10", "Cy Cedar,Bo Birch,1-0 | Ann Ash,Ed Elm,1-0")
    publish()
    answer("Not public", {"Player": "Ann Ash"})
    options = ["--from", "2026-01", "--min-games", "1", "--format", "xlsx,csv,html,json"]
    ratingdesk("season", "archive", *options)
    ratingdesk("season", "archive", *options, "--public")
    own, public = (f"reports/season-2026-01-to-2026-02-standard{ending}.xlsx" for ending in ("", "-public"))
    assert [tuple(row.values()) for row in sheet_rows(own, "By month")] == [
        ("2026-02", 4, 5, 2, 3),
        ("Total", 4, 5, 2, 3),
    ]
    assert [tuple(row.values()) for row in sheet_rows(own, "By club")] == [
        ("Knights", 2, 3, 2, 3),
        ("Rooks", 2, 2, 2, 3),
    ]
    assert pick(sheet_rows(own, "Fees by club")[-1], "Club", "Games", "Amount") == ("Total", 4, 0.4)
    assert sheet_rows(own, "Most improved")[0]["Name"] == "Cy Cedar"
    best = [pick(row, "Group", "Place", "Name") for row in sheet_rows(own, "Best by group")]
    assert ("50 and over, women", 1, "Ann Ash") in best
    assert not any(name == "Di Dale" for _, _, name in best)  # she has no game
    assert pick(sheet_rows(public, "Best by group")[0], "Place", "Name") == (1, "Cy Cedar")
    cells = [cell for sheet in openpyxl.load_workbook(public) for row in sheet.values for cell in row]
    assert CHILD not in cells
    texts = [Path(public).with_suffix(ending).read_text() for ending in (".csv", ".html", ".json")]
    for text in (str(cells), *texts):
        assert "Bo Birch" in text
        assert "Ann Ash" not in text
        assert "EUR" not in text
    assert "Ann Ash" not in season("--public")


@pytest.mark.parametrize(
    ("amount", "cents"),
    [(0.1, 10), ("0,07", 7), (1.15, 115), (2, 200), ("0.005", None), ("1,000", None), (-1, None), (True, None)],
)
def test_amounts(amount, cents):
    assert cents_in(amount) == cents


def test_a_published_list_keeps_its_fee():
    two_months("--fee", "0.1", "--currency", "EUR")
    answer("Events", {"Event": "Winter", "Organiser": "Town Hall"})
    publish("--month", "2025-02")
    set_fee('"0.10"', "0.35")
    set_fee("EUR", "CHF")

    def lines(table, *keys):
        return [
            pick(row, *keys, "games", "amount", "currency")
            for row in printed(table, "archive", "--all", command="list")
        ]

    assert lines("fees", "organiser", "club") == [
        ("Town Hall", "Knights", "3", "0.30", "EUR"),
        ("Town Hall", "Rooks", "3", "0.30", "EUR"),
        ("", "Rooks", "2", "0.70", "CHF"),
    ]
    assert lines("fees-by-club", "club") == [
        ("Knights", "3", "0.30", "EUR"),
        ("Rooks", "2", "0.70", "CHF"),
        ("Rooks", "3", "0.30", "EUR"),
    ]
    event("Late", "2025-01-20", "Ann Ash,Bo Birch,1-0")
    ratingdesk("publish", "archive", "--reissue", "--public")
    statement = sheet_rows("reports/officer-only-list-2025-02-standard-revision-2.xlsx", "Fees by club")
    assert [pick(row, "Club", "Event", "Amount") for row in statement] == [
        ("Knights", "Winter", 0.3),
        ("Knights", "Total", 0.3),
        ("Rooks", "Winter", 0.3),
        ("Rooks", "Total", 0.3),
        ("Total", None, 0.6),
    ]
    assert "Fees by club" not in openpyxl.load_workbook("reports/list-2025-02-standard-revision-2.xlsx").sheetnames
    answer("Events", {"Event": "Late", "Organiser": "School"})
    totals = Archive("archive").fees("2025-03", by="organiser")
    assert totals[["organiser", "amount", "currency"]].to_numpy().tolist() == [["", 0.7, "CHF"], ["School", 0.2, "EUR"]]
    set_fee("0.35", "0.355")
    assert "two decimals" in ratingdesk("list", "archive", status=1).stderr


def test_a_late_event_is_charged_once_on_the_next_statement_and_a_game_taken_off_is_paid_back():
    def statements():
        rows = printed("fees", "archive", "--all", "--month", "2025-04", command="list")
        return [pick(row, "month", "event", "club", "late_for", "amount") for row in rows]

    two_months("--fee", "0.70")
    publish("--month", "2025-02")
    february = [("2025-02", "Winter", "Knights", "", "2.10"), ("2025-02", "Winter", "Rooks", "", "2.10")]
    march = [("2025-03", "Thaw", "Rooks", "", "1.40"), ("2025-03", "Late", "Rooks", "2025-02", "1.40")]
    event("Late", "2025-01-20", "Ann Ash,Bo Birch,1-0")
    assert statements() == february + march
    publish("--month", "2025-02")  # which records the late event, and publishes no list
    assert statements() == february + march
    publish()
    assert statements() == february + march
    ratingdesk("publish", "archive", "--withdraw", "2025-03")
    assert statements() == february + march
    publish()
    answer("Games left out", {"Event": "Winter", "Player": "Di Dale", "Reason": "Not played"})
    assert statements() == [*february, *march, ("2025-04", "Winter", "Knights", "2025-02", "-1.40")]


def test_what_is_printed_for_the_public():
    two_months("--fee", "0.70")
    publish()
    answer("Not public", {"Player": "Ann Ash"})
    answer("Adjustments", {"Player": "Bo Birch", "Month": "2025-02", "Change": -50, "Reason": "Cheated"})
    event("Late", "2025-01-20", "Ann Ash,Bo Birch,1-0")
    for table in ("fees", "fees-by-club", "non-members"):
        refused = ratingdesk("list", "archive", "--public", "--print", table, status=2)
        assert (refused.stdout, "--no-public" in refused.stderr) == ("", True)
    for table in ("list", "corrections"):
        text = ratingdesk("list", "archive", "--public", "--print", table).stdout
        assert "Bo Birch" in text
        assert not any(private in text for private in ("Ann Ash", f",{CHILD},", "Cheated"))


def test_on_the_desk():
    two_months()
    officer = AtTheDesk()
    officer.page("/settings")
    assert "two decimals" in officer.post("/fee", {"fee": "0,125", "currency": ""}, status=409)
    officer.post("/fee", {"fee": "0,15", "currency": "€"})
    assert "Rooks Winter 3 0.15 0.45 €" in officer.text("/fees", month="2025-02")
    span = {"speed": "standard", "from": "2025-01", "to": "2025-02", "min_games": "2"}
    officer.client.get(f"{officer.root}/season", query_string=span)  # starts the work
    assert "Ann Ash Rooks +20 2000 2020 2" in officer.text("/season", **span)
    officer.post("/season", span | {"readers": "public"})
    assert "Season, standard: January 2025 to February 2025" in officer.text("/reports")
    assert Path("archive/reports/season-2025-01-to-2025-02-standard-public.html").is_file()


def test_a_remembered_public_applies_to_the_season():
    two_months()
    publish()
    ratingdesk("remember", "--public")
    ratingdesk("season", "archive", "--format", "xlsx")
    assert [path.name.endswith("-public.xlsx") for path in Path("reports").glob("season-*")] == [True]
