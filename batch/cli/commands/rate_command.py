"""`ratingdesk rate`."""

import sys
from pathlib import Path
from typing import Any

import click

from batch.cli import options, output
from batch.reports.style import FORMATS


@click.command()
@options.paths_argument
@options.out_option
@options.formats_option(FORMATS)
@options.print_option("players", "games", "norms", "problems", "period", "files")
@options.semicolon_option
@options.style_options
@options.open_option
@options.event_options
def rate(paths: tuple[Path, ...], out: Path | None, table: str | None, show: bool, **given: Any) -> None:
    """Rate events and write their reports.

    PATH is a crosstable, a game list, a TRF or PGN file, or a folder or zip file of them. Several events
    also get a summary with each player's total for the period.

    \b
    Example:  ratingdesk rate open.xlsx --list ratings.csv
    """
    from batch.jobs.rate import Output, run
    from batch.reports.formats.terminal import event_line, event_text

    options.refuse_officers_table(table, given["public"])
    if table and not options.is_typed("out"):
        out = None  # a remembered folder must not make --print write files
    style = options.style_of(given)
    wanted = Output(output.report_folder(out, table), style, (table,) if table else ())
    result = run(paths, options.options_of(given), wanted, output.progress_bar)
    if table:
        output.print_table(result.table(table), table)
    elif len(result.events) == 1:
        click.echo(event_text(result.events[0], result.leaders) + "\n")
    elif result.events:
        click.echo("\n".join(map(event_line, result.events)) + "\n")
    output.show_problems(result.problems, readings_are_results=not table)
    output.show_written(result.written)
    output.show_questions(result.questions_added, given["facts"])
    if show and result.written:
        output.open_report(result.summary or result.written)
    sys.exit(int(result.failed))
