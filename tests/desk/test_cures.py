"""No message on the desk names a command, an option or our workbook, and each leads to its cure."""

import re
import sys
from contextlib import contextmanager
from datetime import date
from html import unescape
from pathlib import Path
from string import Formatter

import pytest
from archives import answer, archive, event
from desk import ROOT, write
from flask import g

from batch.desk.cures import cure_table, needs_hand_edit
from batch.desk.pages import fragment
from batch.facts.answers import Change, plan_edits, save_edits
from batch.facts.reading import read_facts
from batch.facts.workbook_layout import SHEETS
from batch.jobs.workplaces import Home
from batch.model.messages import Message
from batch.model.problems import Problem, catalogue
from batch.reports.words import on_the_desk, say, speaking
from batch.reports.words.languages import language_codes, templates

FACTS = Path("archive/facts.xlsx")
FAULTY = "White,Black,Result\nAnn Ash,Bo Birch,1-0\nBo Birch,Ann Ash,what\nAnn Ash,Bo Birch,0-1\n"
COMMANDS = "|".join(file.stem.removesuffix("_command") for file in (ROOT / "batch/cli/commands").glob("*_command.py"))
OF_A_TERMINAL = rf"--[a-z]|ratingdesk ({COMMANDS})\b|`({COMMANDS})\b|\binit\b|\brun again|\bpip\b"
OF_OUR_FILES = (
    r"\.toml|\w_\w|`(?!backups`)[^` ]+`|facts\.xlsx|Faktenmappe|libro de datos|classeur de renseignements"
    r"|planilha de dados|книг\w+ сведений|facts workbook|that Decision|\bthe row\.|yellow cell"
    rf"|(sheet|Blatt|hoja|feuille|aba|folha|лист\w*)\W+({'|'.join(SHEETS)})\b|\b({'|'.join(SHEETS)})(!|, row)"
)
# Words of the terminal, of the workbook itself and of written reports; and those that only a hand edit calls up.
NOT_ON_THE_DESK = re.compile(
    r"(guide|workbook|terminal|status|calc|archive-key|rule-key|toml|on-desk|noun|pattern|trf)\.|.*\.meaning$"
    r"|desk\.(forbidden|in-workbook)|desk-cure\.typed|reading\.give-meaning|report\.what-settles-k|open-point\.fide-flag"
    r"|list-audit\.more-rows"
)
VARIANTS = [
    code
    for code in templates()
    if code.partition(".")[0] in catalogue()
    and not code.endswith((".meaning", "cure"))
    and not {code, code.partition(".")[0]} & set(cure_table()["never"])
]


def sample_values(*codes):
    """A value for each field of those templates, of the kind that its format needs."""
    values = {}
    for _, key, spec, _ in (part for code in codes for part in Formatter().parse(templates().get(code, ""))):
        if spec == "month":
            values[key] = date(2025, 1, 1)
        elif spec and (spec.startswith("some") or spec.endswith(" ") or spec == "/"):
            values[key] = ["Sample"]
        elif spec in ("term", "Term", "sentence", "lower", "before", "figure"):
            values[key] = "Sample"
        elif key:
            values[key] = 3 if spec else values.get(key, 3)
    return values


def plain(html):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


@pytest.fixture
def desk(officer):
    archive("ID,Name,Rating,K\n1,Ann Ash,2000,20\n2,Bo Birch,2000,20\n")
    return officer()


@contextmanager
def on_a_page(desk, method="GET"):
    with desk.client.application.test_request_context(f"{desk.root}/decisions", method=method):
        desk.client.application.preprocess_request()
        yield


def test_the_table_has_every_code_and_no_other():
    table = cure_table()
    assert catalogue().keys() - table["places"].keys() - set(table["never"]) == set()
    assert {code for part in table.values() for code in part} - templates().keys() - catalogue().keys() == set()


@pytest.mark.parametrize("is_archive", [True, False])
def test_every_problem_is_in_the_desks_terms_and_has_a_living_link(desk, is_archive):
    if is_archive:
        write("archive/events/faulty.csv", FAULTY)
    else:
        desk.root = f"/in/{Home(Path().resolve()).single([('faulty.csv', FAULTY.encode())]).key}"
    desk.page("/")
    faults, addresses = set(), set()
    with on_a_page(desk):
        files = (g.snapshot.files[0].file, "", str(g.worker.place.folder / "lists/other.csv"))
        for language, file in [*((code, files[0]) for code in language_codes()), ("en", files[1]), ("en", files[2])]:
            for code in VARIANTS:
                found = Problem("error", Message(code, **sample_values(code, f"{code}-cure")), file)
                with speaking(language):
                    html = fragment("refused.html", problems=[found])
                banned = OF_A_TERMINAL if needs_hand_edit(found) else f"{OF_A_TERMINAL}|{OF_OUR_FILES}"
                if named := re.search(banned, plain(html)):
                    faults.add((code, language, named[0]))
                links = re.findall('<a [^>]*href="([^"]+)"', html)
                if not links and "<form" not in html:
                    faults.add((code, language, "no link"))
                addresses.update(map(unescape, links))
    assert len(VARIANTS) > 300
    assert not faults, "\n".join(map(str, sorted(faults)))
    assert len(addresses) > 7
    for address in sorted(addresses, key=lambda address: "/again" in address):
        path, _, anchor = address.partition("#")
        response = desk.client.get(path, follow_redirects=True)
        assert response.status_code == 200, address
        assert not anchor or re.search(f'id="?{anchor}\\b', response.text), address
    desk.page("/")


def test_no_other_words_on_the_desk_name_a_command_or_the_workbook():
    codes = [code for code in templates() if code.partition(".")[0] not in catalogue()]
    faults = []
    for language in language_codes():
        with speaking(language), on_the_desk():
            for code in (code for code in codes if not NOT_ON_THE_DESK.match(code)):
                if named := re.search(f"{OF_A_TERMINAL}|{OF_OUR_FILES}", say(code, **sample_values(code))):
                    faults.append((code, language, named[0]))
    assert not faults, "\n".join(map(str, faults))


def test_reports_still_trace_a_k_to_its_row():
    with on_the_desk():
        assert "row" not in say("k.typed", row=2)
    assert say("k.typed", row=2) == "the facts workbook, row 2"


def test_the_desk_imports_no_module_that_uses_a_code_of_the_terminal():
    modules, waiting = set(), ["batch.desk.app"]
    while waiting:
        name = waiting.pop()
        if name not in modules and name in sys.modules:
            modules.add(name)
            source = Path(sys.modules[name].__file__).read_text(encoding="utf-8")
            assert [code for code in cure_table()["never"] if f'"{code}"' in source] == [], name
            for package, names in re.findall(r"from (batch\S*) import (\([^)]*|.*)", source):
                waiting += [package, *(f"{package}.{part}" for part in re.findall(r"\w+", names))]
    assert "batch.jobs.publish" in modules


def test_a_decision_of_the_desk_is_named_as_such_and_leads_to_undo(desk):
    cells = {"player": "Cy Cedar", "month": "2025-02", "change": "5"}
    save_edits(FACTS, plan_edits(read_facts(FACTS), [Change("Adjustments", None, cells)], "Appeal"), True)
    event("January", "2025-01-10", "Ann Ash,Bo Birch,1-0")
    text = desk.text("/")
    assert "Error · Your decision · Adjustments · Cy Cedar · 2025-02" in text
    assert not re.search("facts|row 2", text)
    assert f'href="{desk.root}/decisions">Undo it' in desk.page("/")


def test_a_row_typed_by_hand_is_named_by_its_sheet_and_number(desk):
    answer("Adjustments", {"Player": "Cy Cedar", "Month": "2025-02", "Change": 5, "Reason": "Appeal"})
    event("January", "2025-01-10", "Ann Ash,Bo Birch,1-0")
    assert "Error · facts.xlsx · Adjustments!" in desk.text("/")


def test_a_decision_that_was_never_saved_has_nothing_to_undo(desk):
    with on_a_page(desk, "POST"):
        found = read_facts(FACTS.resolve()).problem("Adjustments", 2, "bad-facts.circle")
        html = fragment("refused.html", problems=[found])
    assert "data-again" in html
    assert not re.search("Undo|facts|row 2", plain(html))


def test_try_again_works_everything_out_anew_and_stays_on_the_desk(desk):
    desk.page("/")
    (worker,) = desk.client.application.extensions["desk"].workers.values()
    before = worker.snapshot
    for page, reached in ((f"{desk.root}/files?q=a", f"{desk.root}/files?q=a"), ("elsewhere", f"{desk.root}/")):
        assert desk.client.get(f"{desk.root}/again", query_string={"page": page}).location == reached
    desk.page("/")
    assert worker.snapshot is not before
