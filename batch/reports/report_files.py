"""The files that make up a report, as bytes by the ending of their names. CSV and JSON are always English.

A format's module is imported only when it is wanted, since its library takes time to load.
"""

from collections.abc import Callable, Collection
from dataclasses import replace

from batch.model.list_results import RatingList
from batch.model.problems import Problem, problem
from batch.model.results import RatedEvent
from batch.reports.documents.event_data import event_data
from batch.reports.documents.event_report import EventReport, event_report
from batch.reports.documents.overviews import Overview, officers_overview
from batch.reports.documents.published_tables import published_cells
from batch.reports.documents.worded import TABLES_OF_EVENT, worded
from batch.reports.formats.csv_files import csv_file
from batch.reports.formats.json_files import json_file
from batch.reports.style import FORMATS, Style
from batch.reports.words import speaking
from batch.reports.words.languages import ENGLISH

_FOR_PEOPLE = {"xlsx", "html", "pdf"}


def event_files(
    rated: RatedEvent, english: RatedEvent, style: Style, problems: list[Problem], file: str
) -> dict[str, bytes]:
    """An event's report in each of the style's formats. `english` is `rated` after `worded`.

    What the writers have to warn of is added to `problems`, as a problem of that `file`.
    """
    files, formats = {}, set(style.formats)
    if "xlsx" in formats:
        from batch.reports.formats.xlsx.report_workbook import MOST_ROWS

        if len(english.games) > MOST_ROWS:  # its formulas would add up only the games that fit
            problems.append(problem("too-many-rows", file, rows=len(english.games), most=MOST_ROWS))
            formats = formats - {"xlsx"} | {"csv"}
    if formats & _FOR_PEOPLE:
        warnings: list[Problem] = []
        with speaking(style.language):
            in_language = english if style.language == ENGLISH else worded(rated, style.public)
            files = _laid_out(event_report(in_language, style.public), formats, style, warnings)
        problems += [replace(warning, file=file) for warning in warnings]
    if "csv" in formats:
        for name in TABLES_OF_EVENT:
            rows = getattr(english, name)
            if rows is not None:
                files[f"-{name}.csv"] = csv_file(published_cells(rows, english.columns(name)), name, style.semicolon)
    if "json" in formats:
        files[".json"] = json_file("event", style, event_data(english, style.public))
    return _in_order(files)


def _laid_out(report: EventReport, formats: Collection[str], style: Style, problems: list[Problem]) -> dict[str, bytes]:
    files = {}
    if "xlsx" in formats:
        from batch.reports.formats.xlsx.event_workbook import event_workbook

        files[".xlsx"] = event_workbook(report, style)
    if "html" in formats:
        from batch.reports.formats.html.event_page import event_page

        files[".html"] = event_page(report, style)
    if "pdf" in formats:
        from batch.reports.formats.pdf.event_pdf import event_pdf

        files[".pdf"] = event_pdf(report, style, problems)
    return files


def overview_files(make: Callable[[], Overview], style: Style, problems: list[Problem]) -> dict[str, bytes]:
    """A report of tables in each of the style's formats. `make` is called once in each language that is needed."""
    files, english = {}, make()
    with speaking(style.language):
        report = english if style.language == ENGLISH else make()
        if "xlsx" in style.formats:
            from batch.reports.formats.xlsx.table_workbook import overview_workbook

            files[".xlsx"] = overview_workbook(report, style)
        if "html" in style.formats:
            from batch.reports.formats.html.overview import overview_page

            files[".html"] = overview_page(report, style)
        if "pdf" in style.formats:
            from batch.reports.formats.pdf.document import overview_pdf

            files[".pdf"] = overview_pdf(report, style, problems)
    if "csv" in style.formats:
        files[".csv"] = csv_file(english.table, english.name, style.semicolon)
    if "json" in style.formats:
        files[".json"] = json_file(english.name, style, english.data)
    return _in_order(files)


def officers_files(rating_list: RatingList, style: Style, problems: list[Problem]) -> dict[str, bytes]:
    """The sheets that a public list leaves out, as a report of their own. As CSV, it has a file for each of two."""
    others = tuple(kind for kind in style.formats if kind != "csv")
    files = overview_files(
        lambda: officers_overview(rating_list), replace(style, formats=others, public=False), problems
    )
    if "csv" in style.formats:
        for name, table in officers_overview(rating_list).data.items():
            files[f"-{name}.csv"] = csv_file(table, name, style.semicolon)
    return files


def _in_order(files: dict[str, bytes]) -> dict[str, bytes]:
    """The files in the order of FORMATS."""
    endings = sorted(files, key=lambda ending: FORMATS.index(ending.rpartition(".")[2]))
    return {ending: files[ending] for ending in endings}
