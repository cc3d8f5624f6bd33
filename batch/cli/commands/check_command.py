"""`ratingdesk check`."""

import sys
from collections import Counter
from pathlib import Path
from typing import Any

import click

from batch.cli import options, output
from batch.model.problems import ERROR, SEVERITIES, offers_start_rating
from batch.reports.words import say


@click.command()
@options.paths_argument
@options.only_print_option("problems", "files")
@click.option("--all", "in_full", is_flag=True, help="List every problem in full, in place of the letter.")
@options.language_option
@options.event_options
def check(paths: tuple[Path, ...], table: str | None, in_full: bool, **given: Any) -> None:
    """Draft a letter to the arbiter about the faults in a file; write nothing.

    The letter is on standard output, so it can be saved and sent.

    \b
    Example:  ratingdesk check open.trf > letter.txt
    """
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
