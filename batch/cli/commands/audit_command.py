"""`ratingdesk audit`."""

from pathlib import Path
from typing import Any

import click

from batch.cli import archive_options, options, output
from batch.reports.style import Style
from batch.reports.words import speaking, spoken
from batch.reports.words.languages import ENGLISH

_OF_LISTS = ("month", "out", "formats", "semicolon", "federation", "logo")


@click.command()
@click.argument("path", type=options.FILE)
@click.option(
    "--against",
    required=True,
    type=options.EXISTING_FILE,
    help="The other program's table of changes or performances; for an archive, its rating list.",
)
@click.option(
    "--print", "table", type=click.Choice(["differences"], case_sensitive=False), help="Print the differences as CSV."
)
@options.month_option("The archive's list to compare.  [default: as in the other list's name, or the newest]")
@click.option("--out", type=options.FILE, metavar="DIR", help="Write the comparison of an archive's list there.")
@options.formats_option(("xlsx", "csv", "html", "json"))
@options.semicolon_option
@options.letterhead_options
@options.rules_options
@options.reading_options
def audit(path: Path, against: Path, table: str | None, month: int | None, out: Path | None, **given: Any) -> None:
    """Compare our figures with another program's.

    PATH is an event, or an archive, in which nothing changes. Each difference is listed with its
    likely cause, where a known one gives their figure.

    \b
    Example:  ratingdesk audit crosstable.html --against felovar.html
              ratingdesk audit archive --against their-list.csv --month 2026-04
    """
    from batch.archive.settings import is_archive

    style = options.style_of(given)
    if is_archive(path):
        archive_options.refuse_event_options(*_OF_LISTS, "against", "table", "columns", "encoding")
        _audit_list(path, against, table, month, out, style, given)
    else:
        if misplaced := [option for name, option in options.typed_options().items() if name in _OF_LISTS]:
            raise click.UsageError(f"{misplaced[0]} is for an archive, and {path} is none.")
        _audit_event(path, against, table, given)


def _audit_event(path: Path, against: Path, table: str | None, given: dict[str, Any]) -> None:
    from batch.jobs.audit import audit_event
    from batch.reports.documents.audit_report import audit_lines

    with speaking(ENGLISH if table else spoken()):
        comparison = audit_event(path, against, options.options_of(given))
    if table:
        output.print_table(comparison.differences, table)
    else:
        click.echo("\n".join(audit_lines(comparison, against.name)))
    output.show_problems(comparison.problems)


def _audit_list(
    path: Path,
    against: Path,
    table: str | None,
    month: int | None,
    out: Path | None,
    style: Style,
    given: dict[str, Any],
) -> None:
    from batch.jobs.health import StudyRequest
    from batch.jobs.list_audit import TheirFile, audit_list
    from batch.reports.documents.list_audit_report import list_audit_lines

    request = StudyRequest(path, archive_options.typed_facts(given), given["speed"], given["skip_faulty"], out, style)
    audited = audit_list(request, TheirFile(against, given["columns"], given["encoding"]), month)
    if table:
        output.print_table(audited.table(), table)
    else:
        click.echo("\n".join(list_audit_lines(audited.audit)))
    output.show_problems(audited.problems)
    output.show_written(audited.written)
