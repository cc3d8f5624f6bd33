"""`ratingdesk check`."""

import sys
from collections import Counter
from pathlib import Path
from typing import Any

import click

from batch.cli import options, output
from batch.model.problems import ERROR, SEVERITIES, by_severity, offers_start_rating
from batch.reports.words import say, words


@click.command()
@options.paths_argument
@options.only_print_option("problems", "files", "submission")
@click.option(
    "--for",
    "recipient",
    type=click.Choice(["fide"], case_sensitive=False),
    help="Whether FIDE would take the event: compare its players with FIDE's list, given with --list.",
)
@click.option(
    "--out", type=options.FILE, metavar="DIR", help="With --for: write a TRF file with what the list settles."
)
@options.one_month_option
@click.option("--all", "in_full", is_flag=True, help="List every problem in full, in place of the letter.")
@options.language_option
@options.event_options
def check(
    paths: tuple[Path, ...],
    table: str | None,
    in_full: bool,
    recipient: str | None,
    out: Path | None,
    month: int | None,
    **given: Any,
) -> None:
    """Draft a letter to the arbiter about the faults in a file; change nothing.

    The letter is on standard output, so it can be saved and sent.

    \b
    Example:  ratingdesk check open.trf > letter.txt
              ratingdesk check open.trf --for fide --list players_list.zip
    """
    if recipient:
        sys.exit(_check_for_fide(paths, table, in_full, out, month, given))
    if out or month is not None or table == "submission":
        raise click.UsageError("--out, --month and --print submission need --for fide.")
    from batch.jobs.rate import Output, run
    from batch.reports.documents.letter import is_for_arbiter, letter

    result = run(paths, options.options_of(given), Output(checking=True), output.progress_bar)
    counts = Counter(problem.severity for problem in result.problems)
    total = say("terminal.checked", **{key: counts[key] for key in SEVERITIES}, events=len(result.events))
    if table:
        output.print_table(result.table(table), table)
    elif in_full:
        output.show_problems(result.problems, in_full=True, err=False)
        click.echo(total)
    else:
        click.echo("\n\n".join(filter(None, (letter(result.problems, result.files), total))))
        for_officer = [
            problem for problem in result.problems if not is_for_arbiter(problem) or offers_start_rating(problem)
        ]
        output.show_problems([problem for problem in for_officer if problem.severity == ERROR])
        codes = list(dict.fromkeys(problem.code for problem in for_officer if problem.severity != ERROR))
        if codes:
            output.tell("terminal.for-officer", codes=codes)
    sys.exit(int(result.failed))


def _check_for_fide(
    paths: tuple[Path, ...],
    table: str | None,
    in_full: bool,
    out: Path | None,
    month: int | None,
    given: dict[str, Any],
) -> int:
    """Prints the letter or the table, then what is for the officer. Returns the exit status."""
    from batch.jobs.submission import SubmissionRequest, check_submission
    from batch.reports.documents.published_tables import files_table, problems_table
    from batch.reports.documents.submission_letter import (
        change_lines,
        is_in_letter,
        submission_letter,
        submission_table,
        verdict_on,
    )

    if not given["lists"]:
        raise click.UsageError(
            "--for fide needs FIDE's list: download it from ratings.fide.com, and give it with --list."
        )
    result = check_submission(paths, options.options_of(given), SubmissionRequest(given["lists"], month, out))
    for_officer = list(result.general)
    for event in result.events:
        for_officer += [*event.about_list, *(fault for fault in event.problems if table or not is_in_letter(fault))]
    if table:
        tables = {
            "submission": submission_table(result),
            "problems": problems_table(result.problems),
            "files": files_table(result.files),
        }
        output.print_table(tables[table], table)
    elif in_full:
        output.show_problems(result.problems, in_full=True, err=False)
    elif letter := submission_letter(result):
        click.echo(letter + "\n")
    if table != "problems" and not in_full:
        output.show_problems(by_severity(for_officer), in_full=True)
    for event in result.events:
        click.echo(words(verdict_on(event)), err=bool(table))
        if event.trf:
            click.echo("\n".join(change_lines(event)), err=True)
    output.show_written(result.written)
    return int(result.is_blocked)
