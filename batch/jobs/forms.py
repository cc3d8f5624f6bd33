"""Fills in FIDE's paperwork for events: the tournament report, and a certificate for each norm."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from batch.disk.folder import ReportFolder, file_stem
from batch.facts.asking import ask
from batch.facts.questions import EventQuestion, about_events
from batch.inbox.sorting import sort_inbox
from batch.inbox.unproved import without_start_rating
from batch.jobs.one_event import rated_in
from batch.jobs.report_notes import OFFICIALS, ReportNote
from batch.model.messages import Message
from batch.model.problems import WARNING, Problem, Refusal, by_severity, offers_start_rating, problem
from batch.model.results import RatedEvent
from batch.prepare.context import Options, open_context
from batch.reports.documents.fide_forms import Form, certificate, tournament_report
from batch.reports.documents.worded import worded
from batch.reports.exports.trf_file import missing_facts
from batch.reports.formats.pdf.document import typeset
from batch.reports.formats.pdf.form_pages import form_part
from batch.reports.formats.xlsx.form import form_workbook
from batch.reports.style import Style, require_writers

_BESIDE_THE_POINT = ("k-assumed", "underdog-cap")


def write_forms(
    paths: Iterable[Path], options: Options, out: Path, style: Style
) -> tuple[list[Path], list[Problem], int]:
    """Writes each event's forms. Returns the files, the problems and the number of questions added.

    Without typst there are only workbooks.
    """
    context = open_context(replace(options, start_rating=None))  # FIDE knows no start rating
    inbox = sort_inbox(paths, context)
    folder = ReportFolder(out, [*(item.path for item in inbox.items), *context.files])
    problems = list(map(without_start_rating, inbox.problems))
    try:
        require_writers(Style(formats=("pdf",)))
        with_pdf = True
    except Refusal:
        with_pdf = False
        problems.append(problem("pdf-not-installed", severity=WARNING))
    written, asked, added = [], [], 0
    try:
        for selection in inbox.selections():
            for rated in rated_in(selection, context, problems):
                files = _form_files(rated, style, with_pdf, problems)
                note = ReportNote(OFFICIALS, rated.info.name)
                written += folder.write(rated.info.name, folder.owner_of(rated.info), files, problems, note.text)
                if missing := missing_facts(rated.info):
                    asked.append(EventQuestion(rated.info, missing))
        if options.facts:
            added = ask(context.facts, about_events(asked, context.facts))
    except Refusal as refusal:
        problems += refusal.problems
    shown = (_for_forms(problem) for problem in problems if problem.code not in _BESIDE_THE_POINT)
    return written, by_severity(shown), added


def _for_forms(fault: Problem) -> Problem:
    """Returns the problem without the offer of a start rating, which does not help here."""
    return replace(fault, message=Message("no-ratings.forms")) if offers_start_rating(fault) else fault


def _form_files(rated: RatedEvent, style: Style, with_pdf: bool, problems: list[Problem]) -> dict[str, bytes]:
    files = {}
    for ending, form in _forms(worded(rated)).items():
        files[f"{ending}.xlsx"] = form_workbook(form, style)
        if with_pdf:
            files[f"{ending}.pdf"] = typeset([form_part(form)], style, problems)
    return files


def _forms(rated: RatedEvent) -> dict[str, Form]:
    """Returns the forms by the ending of their file's name. A norm that is still to be played for has none."""
    forms = {"-it3": tournament_report(rated)}
    if rated.norms is not None:
        for norm in rated.norms[rated.norms["credited"].notna()].itertuples():
            forms[f"-it1-{norm.norm.lower()}-{norm.no}-{file_stem(norm.name)[:30]}"] = certificate(rated, norm)
    return forms
