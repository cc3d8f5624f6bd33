"""Public output has no file's name and no child's year of birth; no output has a colour or a date that no file gave."""

import csv
import io
import re
import zipfile
from datetime import date
from pathlib import Path

import click
import pytest
from archives import answer, archive, event
from desk import printed, problems, ratingdesk, write

import batch
from batch.cli import main
from batch.disk.site_folder import MANIFEST, refuse_within_site
from batch.model.problems import Refusal

THIS_YEAR = date.today().year
CHILD, ADULT = THIS_YEAR - 11, 1971
OPENING = f"ID,Name,Rating,Born,K\n1,Ann Ash,1900,{CHILD},20\n2,Bo Birch,1800,{ADULT},20\n3,Cy Cedar,1700,{ADULT},20\n"
GRID = f"""
    Date: 2025-01-02 to 2025-01-23
    No,Name,Rating,Born,1,2,3
    1,Ann Ash,1900,{CHILD},X,1,½
    2,Bo Birch,1800,{ADULT},0,X,1
    3,Cy Cedar,1700,{ADULT},½,0,X
"""
FORMATS = ("--format", "xlsx,csv,html,json,pdf")


def text_of(path):
    if path.suffix == ".xlsx":
        with zipfile.ZipFile(path) as parts:
            return " ".join(
                parts.read(name).decode() for name in parts.namelist() if "theme" not in name and "styles" not in name
            )
    if path.suffix == ".pdf":
        document = pytest.importorskip("pypdf").PdfReader(path)
        return " ".join([str(document.metadata), *(page.extract_text() for page in document.pages)])
    return path.read_bytes().decode(errors="replace")


def files_with(pattern, folder):
    paths = [path for path in Path(folder).rglob("*") if path.is_file()]
    assert paths
    return [path.name for path in paths if re.search(pattern, f"{path} {text_of(path)}")]


def rows(path):
    return {row["name"]: row for row in csv.DictReader(io.StringIO(Path(path).read_text(encoding="utf-8-sig")))}


def secret_events(folder):
    write(f"{folder}/secret - v2.csv", GRID)
    for number, game in enumerate(("Ann Ash,Bo Birch,1-0,1900,1800", "Ann Ash,Cy Cedar,0-1,1900,1700"), 1):
        games = f"Date,Round,White,Black,Result,WhiteElo,BlackElo\n2025-01-2{number},{number},{game}\n"
        write(f"{folder}/a/from - secret r{number}.csv", games)
        write(f"{folder}/secret/{number}.csv", f"Event: Round {number}\n" + games.replace("2025-01", "2025-02"))


def test_public_reports_have_no_file_name():
    secret_events("post")
    rules = write("secret-rules.toml", 'extends = "elo"\n')
    arguments = ("rate", "post", "--rules", rules, "--list", write("secret-list.csv", OPENING), *FORMATS)
    ratingdesk(*arguments, "--public", "--out", "out")
    assert files_with("secret", "out") == []
    assert "event-of-2025-01-02.html" in Path("out/period-summary.html").read_text(encoding="utf-8")


def test_nor_where_the_officers_own_report_was_written_before():
    ratingdesk("rate", write("secret.csv", GRID), "--format", "html")
    assert "event-of-2025-01-02.html" in ratingdesk("rate", "secret.csv", "--format", "html", "--public").output


def test_nor_has_the_site():
    archive(OPENING, "2025-01", "--rules", write("secret.toml", 'extends = "elo"\n'))
    secret_events("archive/events")
    write("archive/official/2025-02 secret.csv", OPENING)
    ratingdesk("publish", "archive", "--public", *FORMATS)
    assert files_with(r"secret|rules\.toml", "reports") == []


def tables_with_public_option():
    """Each command that has both --public and --print, with each table that it offers."""
    context = click.Context(main)
    for name in main.list_commands(context):
        parameters = {parameter.name: parameter for parameter in main.get_command(context, name).params}
        if {"public", "table"} <= parameters.keys():
            yield from ((name, table) for table in parameters["table"].type.choices)


def test_every_table_is_made_public_or_refused():
    archive("ID,Name,Rating,Born,K,Peak\n1,Ann Ash,2310,1990,20,2310\n" + OPENING.split("\n", 2)[2])
    event("January", "2025-01-10", "Ann Ash,Bo Birch,1-0 | Bo Birch,Cy Cedar,1-0")
    ratingdesk("publish", "archive", "--format", "csv")
    answer("Not public", {"Player": "Ann Ash"})
    answer("Adjustments", {"Player": "Bo Birch", "Month": "2025-02", "Change": -50, "Reason": "secret"})
    write("archive/events/secret.csv", GRID)
    write("archive/events/secret 2.csv", "Event: Ann Ash Cup" + GRID.replace("-02 to", "-20 to").replace("½", "="))
    of_events = ("archive/events/secret.csv", "--facts", "archive/facts.xlsx", "--list", write("secret.csv", OPENING))
    private, made_public = re.compile(rf"Ash|secret|\.csv|\b{CHILD}\b"), set()
    for command, table in tables_with_public_option():
        arguments = (command, *(of_events if command == "rate" else ["archive"]), "--print", table)
        result = ratingdesk(*arguments, "--public", status=None)
        if result.exit_code == 2:
            assert (result.stdout, "--no-public" in result.stderr) == ("", True), arguments
        else:
            assert result.stdout, result.output
            assert not private.search(result.stdout), arguments
            made_public.add(table)
    assert made_public == {"players", "games", "norms", "period", "list", "corrections", "titles", "season"}


def test_the_officer_hears_of_a_title_with_one_word_of_a_hidden_name():
    def told(command):
        return [row["message"] for row in problems("archive", command=command).get("name-in-title", [])]

    archive(OPENING + "4,Mila Corvane,1500,1990,20\n5,Di Birch,1500,1990,20\n")
    for day, title in enumerate(("Corvane Birthday Cup", "Birch Open", "Mila Corvane Cup"), 10):
        event(title, f"2025-01-{day}", "Ann Ash,Bo Birch,1-0")
    event("March", "2025-03-10", "Ann Ash,Bo Birch,1-0")
    assert "name-in-title" not in ratingdesk("publish", "archive", "--format", "csv").output
    answer("Not public", {"Player": "Mila Corvane"})
    answer("Not public", {"Player": "Di Birch"})  # Bo Birch is shown, so that surname tells nothing
    assert "name-in-title" in ratingdesk("publish", "archive", "--format", "csv").output
    assert told("status") == ["Shown in public with part of a hidden player's name: Corvane Birthday Cup."]
    answer("Events", {"Event": "Corvane Birthday Cup", "New name": "Birthday Cup"})
    assert "name-in-title" not in ratingdesk("publish", "archive", "--format", "csv").output
    assert told("status") == []
    assert files_with("(?i)corvane", "reports/site") == []


def test_a_public_report_gives_a_childs_age_group_for_the_year():
    path = write("grid.csv", GRID.replace("2025-", f"{THIS_YEAR}-"))
    ratingdesk("rate", path, "--public", *FORMATS)
    assert files_with(rf"\b{CHILD}\b", "reports") == []
    shown = rows(next(Path("reports").glob("*-players.csv")))
    assert [(row["born"], row["age_group"]) for row in shown.values()][:2] == [("", "U12"), (str(ADULT), "50+")]
    assert printed("players", path)[0]["born"] == str(CHILD)


def test_so_does_the_site_and_the_lists_for_pairing_programs_lie_beside_it():
    archive(OPENING)
    event("January", "2025-01-10", "Ann Ash,Bo Birch,1-0")
    ratingdesk("publish", "archive")
    assert files_with(rf"\b{CHILD}\b", "reports/site") == []
    child = rows("reports/site/lists/2025-02-standard.csv")["Ann Ash"]
    assert (child["born"], child["age_group"]) == ("", f"U{max(8, (2026 - CHILD) // 2 * 2)}")
    assert "Top juniors" in Path("reports/site/index.html").read_text(encoding="utf-8")
    assert f"<birthday>{CHILD}<" in Path("reports/for-arbiters/standard-fide.xml").read_text(encoding="utf-8")
    assert rows("archive/published/2025-02-standard.csv")["Ann Ash"]["born"] == str(CHILD)

    on_site = Path("reports/site/lists/standard-vega.csv")
    ratingdesk("publish", "archive", "--arbiters-lists-on-site")
    assert on_site.read_bytes() == Path("reports/for-arbiters/standard-vega.csv").read_bytes()
    ratingdesk("publish", "archive")
    assert not on_site.exists()
    ratingdesk("remember", "--arbiters-lists-on-site")
    ratingdesk("publish", "archive")
    assert on_site.exists()


def test_a_grid_gives_its_games_no_colour_and_no_date():
    archive(OPENING)
    write("archive/events/grid.csv", GRID)
    ratingdesk("publish", "archive")
    page = next(Path("reports/site/events").glob("2025-02*.html")).read_text(encoding="utf-8")
    games = page.rpartition("<thead>")[2]
    assert re.findall(r"<th [^>]*>([^<]*)", games) == ["Name", "Change", "Res.", "Opponent", "Change"]
    assert "2025-01" not in games
    assert "<td>2025-01" not in Path("reports/site/players/1.html").read_text(encoding="utf-8")
    assert set(batch.Archive("archive").explain("Ann Ash")["date"]) == {""}


def test_an_event_without_a_date_is_shown_with_none():
    archive(OPENING)
    write("archive/events/grid.csv", GRID.replace("Date: 2025-01-02 to 2025-01-23", "Club night"))
    assert "Club night: rated 1900" in ratingdesk("explain", "archive", "--player", "Ann").output


def test_player_1_need_not_have_had_white_but_a_repeated_row_is_still_found():
    games = "Round,Player 1,Rating 1,Player 2,Rating 2,Result\n1,Ann Ash,1900,Bo Birch,1800,1-0\n"
    assert [row["colour"] for row in printed("games", write("games.csv", games))] == ["", ""]
    assert "paired-twice" in problems(write("games.csv", games + "1,Ann Ash,1900,Bo Birch,1800,1-0\n"), status=1)


@pytest.mark.parametrize("folder", ["site", "site/files", "site/files/2025", "site/files/2025/may"])
def test_the_officers_files_are_refused_at_any_depth_in_the_site(folder):
    write(f"site/{MANIFEST}", "")
    refuse_within_site(Path(f"beside-{folder}"))
    with pytest.raises(Refusal):
        refuse_within_site(Path(folder))
