"""What the commands of the studies share."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from batch.cli import archive_options, options, output

if TYPE_CHECKING:
    from batch.jobs.health import Studied, StudyRequest


def study_options(table: str) -> options.Decorator:
    return options.together(
        archive_options.skip_faulty_option,
        archive_options.list_options,
        options.out_option,
        options.print_option(table),
        options.formats_option(("xlsx", "csv", "html", "json"), "xlsx,csv,html"),
        options.semicolon_option,
        options.letterhead_options,
    )


def request_of(table: str | None, out: Path | None, given: dict[str, Any]) -> "StudyRequest":
    """Returns the values of `study_options` as the job takes them."""
    from batch.jobs.health import StudyRequest

    style = options.style_of(given)
    return StudyRequest(out=output.report_folder(out, table), style=style, **given)


def show(studied: "Studied", table: str | None) -> None:
    """Prints the findings or the table, and exits with 1 if there is a problem."""
    from batch.reports.documents.explanation import paragraph
    from batch.reports.documents.health_report import finding_lines, study_title
    from batch.reports.words import say, words

    if table:
        output.print_table(studied.table(), table)
    for study in studied.studies:
        lines = [*finding_lines(study), *((say("health.note"), words(note)) for note in study.notes)]
        click.echo("\n".join([study_title(study), *(paragraph(*line) for line in lines)]), err=bool(table))
    if left_out := studied.studies[0].left_out:
        output.tell("terminal.left-out", files=left_out)
    output.show_problems(studied.problems)
    output.show_written(studied.written)
    sys.exit(int(bool(studied.problems)))
