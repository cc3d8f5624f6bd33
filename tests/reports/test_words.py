"""Every code in the source has its words, and no words are left over."""

import ast
import re
from dataclasses import fields
from functools import cache
from string import Formatter

from desk import ROOT

from batch.archive.settings import Settings
from batch.desk.cures import cure_table
from batch.editions import edition_names, load_edition
from batch.editions.own import keys_of
from batch.model import columns
from batch.model.columns import TABLES
from batch.model.event import APPROVALS, SPEEDS, Origin
from batch.model.file_roles import Role
from batch.model.messages import Message, code_of
from batch.model.problems import catalogue, for_arbiter
from batch.readers.read_options import LIMITS
from batch.reports.documents.health_report import COMPARISON_TABLES, HEALTH_TABLES
from batch.reports.style import ARBITERS_FORMATS, FORMATS
from batch.reports.words import say, templates, words
from batch.rules.systems import system_of

SOURCES = {
    file: file.read_text(encoding="utf-8")
    for file in (ROOT / "batch").rglob("*")
    if file.suffix in (".py", ".html", ".js")
}
TREES = {file: ast.parse(text) for file, text in SOURCES.items() if file.suffix == ".py"}
NODES = [node for tree in TREES.values() for node in ast.walk(tree)]
QUOTED = r"""(?=["']([\w.-]+)["'])"""
TEXTS = {text for source in SOURCES.values() for text in re.findall(QUOTED, source)}
SPEAKERS = {"Message", "say", "tell", "each", "BadValue", "problem", "report", "report_game", "fault"}


def calls():
    """Each call that names its code outright, with the parameters that it gives; None if they are unpacked."""
    for call in (node for node in NODES if isinstance(node, ast.Call)):
        name = getattr(call.func, "id", getattr(call.func, "attr", ""))
        codes = [one.value for one in call.args if isinstance(one, ast.Constant) and isinstance(one.value, str)]
        if name in SPEAKERS and (codes := [code for code in codes if re.fullmatch("[a-z][\\w.-]+", code)]):
            if name == "fault" and not (codes := [code for code in codes if re.search("[-.]", code)]):
                continue  # it names only the field at fault
            given = {keyword.arg for keyword in call.keywords}
            if call.args[0].__class__ is ast.Constant or name in ("report", "report_game", "fault") or "." in codes[0]:
                yield codes[0], None if None in given or name == "report_game" else given


def needed(code):
    return {key for _, key, _, _ in Formatter().parse(templates()[code]) if key}


def test_every_code_has_words_and_is_given_their_parameters():
    found = list(calls())
    assert len(found) > 500
    assert [code for code, _ in found if code not in templates()] == []
    lacking = {code: needed(code) - given for code, given in found if given is not None and needed(code) - given}
    assert lacking == {code: {"count"} for code in ("fact-assumed", "order-assumed")}  # whoever reports them counts


def test_a_code_that_is_chosen_or_passed_on_has_words_too():
    sections = {code.partition(".")[0] for code in templates()}
    endings = (
        ".html",
        ".typ",
        ".css",
        ".js",
        ".toml",
        ".csv",
        ".xlsx",
        ".xml",
        ".png",
        ".jpeg",
        ".zip",
        ".sqlite",
        ".",
    )
    codes = [
        text for text in TEXTS if "." in text and text.partition(".")[0] in sections and not text.endswith(endings)
    ]
    assert [code for code in codes if code not in templates()] == []


def test_every_problem_has_a_meaning_and_a_cure_and_is_used():
    assert {f"{code}.{key}" for code in catalogue() for key in ("meaning", "cure")} <= templates().keys()
    assert catalogue().keys() <= {text.partition(".")[0] for text in TEXTS}


def test_the_letter_has_a_request_for_each_of_its_problems():
    assert {code[4:] for code in templates() if code.startswith("ask.")} == set(for_arbiter()) <= catalogue().keys()


def test_every_column_and_origin_has_its_words():
    messages = [text for table in TABLES.values() for one in table.values() for text in (one.heading, one.meaning)]
    assert all(map(words, [*messages, *(origin.message for origin in Origin if origin)]))


def texts_in(folder):
    """The texts in the source of a folder of the package, spelt as keys of words are."""
    texts = set()
    for file, source in SOURCES.items():
        if file.suffix == ".py" and file.is_relative_to(ROOT / "batch" / folder):
            constants = [node.value for node in ast.walk(TREES[file]) if isinstance(node, ast.Constant)]
            texts |= {text for text in constants if isinstance(text, str)}
        elif file.is_relative_to(ROOT / "batch" / folder):
            texts |= set(re.findall(QUOTED, source))
    return texts | {"-".join(re.findall("[a-z0-9]+", text.lower())) for text in texts}


def codes_of_columns_and_systems():
    tables = [table for table in vars(columns).values() if isinstance(table, dict)]
    described = [column for table in tables for column in table.values() if isinstance(column, columns.Column)]
    described.append(columns.AGE_GROUP)
    codes = set()
    for edition in map(load_edition, edition_names()):
        system = system_of(edition)
        described += [*system.columns, *system.row_columns(edition)]
        for step, text in system.method(edition).items():
            codes |= {step, code_of(text)}
    return codes | {text.code for column in described for text in (column.heading, column.meaning)}


@cache
def used_codes():
    """Each code that the source names in full, and each that it puts together from a pattern and a key."""
    rule_keys = {key for name in edition_names() for key in keys_of(load_edition(name))}
    of_facts, of_readers, of_studies = texts_in("facts"), texts_in("readers"), texts_in("studies")
    verdicts = {text.replace(" ", "-") for part in ("model", "studies") for text in texts_in(part)}
    keys_by_pattern = {
        "{}.meaning": catalogue(),
        "{}.cure": catalogue(),
        "{}.locked": ["cannot-write", "facts-not-saved"],
        "{}.linked": ["cannot-write", "facts-not-saved"],
        "archive-key.{}": [field.name for field in fields(Settings)],
        "ask.{}": for_arbiter(),
        "cell.{}": of_readers,
        "choice.{}": of_facts | {choice.replace(" ", "-") for choice in APPROVALS},
        "compare-table.{}": COMPARISON_TABLES,
        "desk-cure.{}": [*cure_table()["words"].values(), *cure_table()["words_for_single_events"].values()],
        "does-not-fit.{}": ["cut", "blank", "long"],
        "event-state.{}": texts_in("archive"),
        "export-field.{}": texts_in("reports/exports"),
        "exports.{}": ARBITERS_FORMATS,
        "fide-field.{}": texts_in("model/submission.py"),
        "field.{}": of_facts,
        "format.{}": FORMATS,
        "guide.{}": of_facts,
        "health-lacks.{}": HEALTH_TABLES,
        "health-table.{}.heading": HEALTH_TABLES | COMPARISON_TABLES,
        "health-table.{}.meaning": HEALTH_TABLES,
        "health-who.{}": HEALTH_TABLES,
        "ledger.{}": of_studies,
        "limit.{}": LIMITS,
        "list-cause.{}": {*texts_in("studies"), *texts_in("rules/variations.py"), *verdicts, "each-game", "each-event"},
        "list-verdict.{}.heading": verdicts,
        "list-verdict.{}.meaning": verdicts,
        "meaning.{}": texts_in("model/proposals.py"),
        "noun.{}": re.findall(r":[#~]([\w-]+)}", str(templates())),
        "on-desk.{}": templates(),
        "on-list.{}.heading": SPEEDS,
        "on-list.{}.meaning": SPEEDS,
        "origin.{}": Origin,
        "pattern.{}": ["day", "month"],
        "progress.{}": ["reading", "rating", "lists", "site"],
        "report-mark.{}.heading": texts_in("jobs"),
        "report-mark.{}.meaning": texts_in("jobs"),
        "role.{}": Role,
        "rule-key.{}": rule_keys,
        "rules.{}": {*edition_names(), *(load_edition(name).family for name in edition_names())},
        "sheet.{}": of_facts,
        "workbook-extra.{}": of_facts,
        "working.half-{}": texts_in("model/edition.py"),
    }
    codes = TEXTS | {pattern.format(key) for pattern, keys in keys_by_pattern.items() for key in keys}
    cures_of_variants = {f"{code}-cure" for code in codes if code.partition(".")[0] in catalogue()}
    return codes | cures_of_variants | codes_of_columns_and_systems()


def test_no_words_are_left_over():
    """Delete the words that this names. If a code is put together in a new way, add its pattern to `used_codes`."""
    assert sorted(templates().keys() - used_codes()) == []


def test_words_that_nothing_uses_would_be_found_in_any_section():
    sections = {code.rpartition(".")[0] for code in templates()} - {""}
    planted = {f"{section}.unused{ending}" for section in sections for ending in ("", ".heading", "-step", "-cure")}
    planted |= {"workbook.name", "report.heading", "calc.score", "form.title", "players.dp.meaning"}
    assert planted & used_codes() == set()


def test_plurals_long_lists_and_messages_within_messages():
    assert say("unfinished", games=1) == "No result yet, and so not rated: 1 game."
    assert say("unfinished", games=2) == "No result yet, and so not rated: 2 games."
    assert say("file-skipped", skipped=list("abcdefghij")) == "Ignored: a; b; c; d; e; f; g; h; and 2 more."
    assert (
        words(Message("who.doubted", name="{Ann}", why=Message("doubt.similar"))) == "{Ann} (a similar name is known)"
    )
