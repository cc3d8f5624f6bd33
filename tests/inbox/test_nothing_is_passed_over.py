"""Whatever holds games in an archive's folder of events is read, or publishing waits."""

import io
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from archives import answer, archive, event, listed
from desk import printed, problems, ratingdesk, write

from batch.disk.uploads import keep_uploads

RESULTS = ["Ann Ash - Bo Birch 1-0", "Bo Birch - Cy Cedar 0-1", "Cy Cedar - Ann Ash 1-0"]


@pytest.fixture(autouse=True)
def club():
    archive("ID,Name,Rating,K\n1,Ann Ash,2000,20\n2,Bo Birch,2000,20\n3,Cy Cedar,2000,20\n")
    event("January", "2025-01-10", "Ann Ash,Bo Birch,1-0 | Bo Birch,Cy Cedar,0-1 | Cy Cedar,Ann Ash,1-0")


def roles(status=0):
    rows = printed("files", "archive", command="status", status=status)
    return {Path(row["file"]).name: row["role"] for row in rows}


def link(name, target):
    with suppress(OSError):
        Path(name).symlink_to(Path(target).resolve(), target_is_directory=True)
    if not Path(name).is_symlink():  # Wine makes none, and does not say so
        pytest.skip("this user may not make links")


def document(name, lines):
    path = Path("archive/events", name)
    if path.suffix == ".pdf":
        typst = pytest.importorskip("typst")
        path.write_bytes(typst.compile("\n\n".join(f'#"{line}"' for line in lines).encode()))
    elif path.suffix == ".docx":
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as parts:
            parts.writestr("[Content_Types].xml", "<Types/>")
            parts.writestr("word/document.xml", f"<d>{''.join(f'<p><t>{line}</t></p>' for line in lines)}</d>")
        path.write_bytes(data.getvalue())
    else:
        write(path, "\n".join(lines), "utf-16-le" if path.suffix == ".doc" else "utf-8")


@pytest.mark.parametrize("folder", ["march_files", "__late", "page_files"])
def test_a_folder_is_read_whatever_its_name(folder):
    event("Late", "2025-01-20", "Ann Ash,Bo Birch,0-1", folder=folder)
    assert listed()["Ann Ash"]["games"] == "3"


def test_a_table_whose_name_begins_with_a_dot_is_read():
    event("Late", "2025-01-20", "Ann Ash,Bo Birch,0-1").rename("archive/events/.late.csv")
    write("archive/events/._late.csv", "macOS keeps a file's colour label here")
    assert listed()["Ann Ash"]["games"] == "3"


def test_what_a_browser_saved_with_a_page_matters_only_if_it_holds_games():
    write("archive/events/page.html", "<html><table><tr><td>Tea<td>2.50</table></html>")
    write("archive/events/page_files/saved_resource.html", "<html></html>")
    event("Late", "2025-01-20", "Ann Ash,Bo Birch,0-1", folder="page_files")
    assert (roles()["saved_resource.html"], roles()["Late.csv"]) == ("ignored", "event")


def test_a_link_to_a_folder_is_followed_once():
    write("elsewhere/late.csv", "Date,Event,White,Black,Result\n2025-01-20,Late,Ann Ash,Bo Birch,0-1\n")
    link("archive/events/linked", "elsewhere")
    link("elsewhere/circle", "elsewhere")
    assert listed()["Ann Ash"]["games"] == "3"


def test_a_link_that_is_not_followed_and_a_shortcut_are_named():
    link("archive/events/up", "archive")
    write("archive/events/February.lnk", "L")
    ratingdesk("publish", "archive", status=1)
    assert (roles(1)["up"], roles(1)["February.lnk"]) == ("error", "error")


@pytest.mark.parametrize("name", ["late.docx", "late.doc", "late.rtf", "README.md", "late.log"])
def test_results_in_a_document_stop_publishing_until_it_is_held_back(name):
    document(name, ["Club night", *RESULTS])
    (found,) = problems("archive", command="status", status=1)["misplaced-file"]
    assert Path(found["file"]).name == name
    ratingdesk("publish", "archive", status=1)
    answer("Events", {"Decision": "hold back"}, row=2)
    ratingdesk("publish", "archive")


def test_so_do_games_in_json():
    write("archive/events/backup.json", '{"roundList": [[{"whiteId": "a", "blackId": "b", "result": "draw"}]]}')
    assert roles(1)["backup.json"] == "error"


def test_a_document_that_shows_an_event_which_is_read_or_no_results_asks_nothing():
    document("bulletin.pdf", ["January", "2025-01-10", *RESULTS])
    document("invitation.pdf", ["Come and play on 2025-02-01, 10:00 to 18:00. A bye scores ½."])
    assert roles() == {"January.csv": "event", "bulletin.pdf": "companion", "invitation.pdf": "ignored"}


def test_next_weeks_results_under_the_same_title_are_not_taken_for_this_weeks():
    document("bulletin.pdf", ["January", "2025-01-17", *RESULTS])
    assert roles()["bulletin.pdf"] == "event"


def test_a_zipped_event_may_have_the_name_of_the_facts_workbook():
    with zipfile.ZipFile("archive/events/post.zip", "w") as post:
        post.writestr("facts.xlsx", "Date,Event,White,Black,Result\n2025-01-20,Late,Ann Ash,Bo Birch,0-1\n")
    assert listed()["Ann Ash"]["games"] == "3"


def test_an_event_may_have_the_name_of_the_facts_workbook():
    write("archive/events/facts.xlsx", "Date,Event,White,Black,Result\n2025-01-20,Late,Ann Ash,Bo Birch,0-1\n")
    Path("archive/events/old").mkdir()
    Path("archive/events/old/facts.xlsx").write_bytes(Path("archive/facts.xlsx").read_bytes())
    assert listed()["Ann Ash"]["games"] == "3"


def test_the_desk_keeps_such_folders_too():
    kept = keep_uploads(Path("in"), [("__late/a.csv", b"1"), ("__MACOSX/._a.csv", b"2")])
    assert kept == [Path("in/__late/a.csv")]
