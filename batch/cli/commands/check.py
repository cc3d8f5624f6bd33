"""`ratingdesk check`."""

import sys
from collections import Counter
from pathlib import Path
from typing import Any

import click

from batch.cli import options, output
from batch.model.problems import SEVERITIES
from batch.reports.words import say


@click.command()
@options.paths_argument
@click.option(
    "--print", "table", type=click.Choice(["problems"], case_sensitive=False), help="Print the problems as CSV."
)
@options.event_options
def check(paths: tuple[Path, ...], table: str | None, **given: Any) -> None:
    """List every problem in full; write nothing.

    The list is on standard output, so it can be saved and sent back to the arbiter.

    \b
    Example:  ratingdesk check open.trf > problems.txt
    """
    from batch.jobs.rate import Output, run

    result = run(paths, options.options_of(given), Output(checking=True), output.progress_bar)
    if table:
        output.print_table(result.table(table), table)
    else:
        output.show_problems(result.problems, in_full=True, err=False)
        counts = Counter(found.severity for found in result.problems)
        click.echo(say("terminal.checked", **{key: counts[key] for key in SEVERITIES}, events=len(result.events)))
    sys.exit(int(result.failed))
