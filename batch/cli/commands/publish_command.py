"""`ratingdesk publish`."""

from pathlib import Path
from typing import Any

import click

from batch.cli import archive_options, options, output
from batch.model.problems import has_error
from batch.reports.style import LIST_FORMATS
from batch.reports.words import say, words


@click.command()
@archive_options.folder_argument
@options.month_option("Publish up to this list, in place of the newest.")
@click.option(
    "--reissue", is_flag=True, help="Also revise the published lists that have changed; with --month, only that one."
)
@options.month_option("Retract that list and all later ones. Their files are set aside.", "--withdraw")
@options.month_option("Only write that published list's public reports again, with the same figures.", "--rewrite")
@options.accept_reading_option
@archive_options.list_options
@options.out_option
@options.formats_option(LIST_FORMATS)
@options.semicolon_option
@options.style_options
@options.arbiters_lists_option
def publish(
    folder: Path,
    month: int | None,
    speed: str | None,
    facts: Path | None,
    out: Path | None,
    reissue: bool,
    withdraw: int | None,
    rewrite: int | None,
    accept_reading: bool,
    **given: Any,
) -> None:
    """Freeze an archive's new lists, and write the rating site.

    It refuses while a file has an error, or `status` shows a question other than K.

    \b
    Example:  ratingdesk publish archive
    """
    from batch.jobs import publish as job
    from batch.jobs.lists import Choice
    from batch.jobs.rewrite import rewrite_reports
    from batch.model.months import first_day
    from batch.reports.documents.list_tables import list_line, rewritten_lines

    choice, style = Choice(month, speed=speed), options.style_of(given)
    if rewrite is not None:
        if month is not None or reissue or withdraw is not None:
            raise click.UsageError("--rewrite goes with none of --month, --reissue and --withdraw.")
        outcome = rewrite_reports(folder, facts, rewrite, speed, out or output.DEFAULT_OUT, style)
        for rating_list in outcome.lists:
            click.echo(" ".join(map(words, rewritten_lines(rating_list))))
        archive_options.finish(outcome)
        return
    if withdraw is not None:
        if month is not None or reissue:
            raise click.UsageError("--withdraw goes with neither --month nor --reissue.")
        outcome = job.withdraw(folder, facts, withdraw, speed, out or output.DEFAULT_OUT, style)
        for list_speed, list_month in outcome.withdrawn:
            click.echo(say("terminal.withdrawn", speed=list_speed, month=first_day(list_month)))
    else:
        with output.stage_bars() as progress:
            outcome = job.publish(
                folder, facts, choice, out or output.DEFAULT_OUT, style, reissue, progress, accept_reading
            )
    for rating_list in outcome.lists:
        click.echo(say("terminal.published", line=list_line(rating_list)))
    if outcome.written and not outcome.lists and not outcome.withdrawn:
        click.echo(say("terminal.site-only" if has_error(outcome.problems) else "terminal.all-published"))
    archive_options.finish(outcome)
