"""`ratingdesk list`."""

from pathlib import Path
from typing import Any

import click

from batch.cli import archive_options, options, output
from batch.model.problems import Refusal
from batch.reports.style import LIST_FORMATS
from batch.reports.words import say

_OFFICERS_TABLES = ("fees", "fees-by-organiser", "fees-by-club", "non-members")


@click.command()
@archive_options.folder_argument
@options.month_option("That month's list, in place of the newest.")
@click.option("--all", "every_month", is_flag=True, help="Every list up to the newest, or to --month.")
@click.option(
    "--accept-suggestions",
    is_flag=True,
    help="Take each first suggestion that nothing speaks against.",
)
@options.accept_reading_option
@archive_options.skip_faulty_option
@archive_options.list_options
@options.out_option
@options.print_option("list", "corrections", "titles", *_OFFICERS_TABLES, "problems")
@options.formats_option(LIST_FORMATS)
@options.semicolon_option
@options.style_options
def list(
    folder: Path,
    month: int | None,
    every_month: bool,
    accept_suggestions: bool,
    accept_reading: bool,
    skip_faulty: bool,
    speed: str | None,
    facts: Path | None,
    out: Path | None,
    table: str | None,
    **given: Any,
) -> None:
    """Replay an archive and write its newest rating lists.

    Where the files no longer give a published figure, a report of corrections is written too; and one of
    titles, if anybody has a norm or has reached a title by rating. With several
    lists in the archive, `--print list` gives the first unless --speed names another.

    \b
    Example:  ratingdesk list archive
    """
    from batch.jobs.lists import Choice, Outcome, make_lists
    from batch.reports.documents.list_tables import list_line

    is_public = given["public"]
    if table in _OFFICERS_TABLES and is_public:
        raise click.UsageError(say("terminal.never-public", table=table))
    out = output.report_folder(out, table)
    try:
        choice, style = Choice(month, every_month, speed), options.style_of(given)
        outcome = make_lists(
            folder,
            facts,
            choice,
            out,
            style,
            accept_suggestions,
            skip_faulty,
            table == "titles",
            accept_reading=accept_reading,
        )
    except Refusal as refusal:
        outcome = Outcome(problems=[*refusal.problems])
    if table == "problems" or (table and outcome.lists):
        shown = outcome.for_public() if is_public else outcome
        output.print_table(shown.table(table), table)
    if accept_suggestions and (outcome.lists or outcome.accepted):
        click.echo(say("terminal.accepted", count=len(outcome.accepted)), err=bool(table))
        for name, person in outcome.accepted:
            click.echo(say("terminal.taken-for", name=name, person=person), err=bool(table))
    if out:
        for rating_list in outcome.lists:
            click.echo(list_line(rating_list), err=bool(table))
    if outcome.lists and outcome.lists[0].left_out:
        click.echo(say("terminal.left-out", files=outcome.lists[0].left_out), err=bool(table))
    elif outcome.files and not outcome.lists:
        output.tell("terminal.go-on")
    archive_options.finish(outcome)
