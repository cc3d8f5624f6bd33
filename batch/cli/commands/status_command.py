"""`ratingdesk status`."""

import sys
from pathlib import Path

import click

from batch.cli import archive_options, options, output
from batch.model.problems import ERROR, offers_start_rating
from batch.reports.words import say


@click.command()
@archive_options.folder_argument
@archive_options.facts_option
@options.only_print_option("files", "events", "problems")
@options.language_option
def status(folder: Path, facts: Path | None, table: str | None, language: str) -> None:
    """Show what is ready, held and asked in an archive.

    New questions are added to the facts workbook; no list is written. The exit status is 1 if something
    stops `publish`.

    \b
    Example:  ratingdesk status archive
    """
    from batch.jobs import lists as job
    from batch.jobs.publish import bars_publishing
    from batch.reports.documents.status_report import status_text

    outcome = job.status(folder, facts, not table, language)
    is_barred = any(map(bars_publishing, outcome.problems))
    if table:
        output.print_table(outcome.table(table), table)
    if not outcome.lists:
        output.show_problems(outcome.problems)
    elif not table:
        unpublished = len(outcome.unpublished)
        click.echo(status_text(outcome.events, outcome.files, outcome.lists, unpublished, outcome.asked, folder))
        click.echo(say("status.blocked", file=str(outcome.facts)) if is_barred else say("status.can-publish"))
        of_the_workbook = [
            problem for problem in outcome.problems if problem.severity == ERROR and problem.file == str(outcome.facts)
        ]
        others = [problem for problem in outcome.problems if problem.code in ("facts-not-saved", "corrections")]
        # One start rating settles all the events without ratings, so it is offered once.
        unrated = [
            problem for problem in outcome.problems if problem.severity == ERROR and offers_start_rating(problem)
        ]
        readings = [problem for problem in outcome.problems if problem.proposals]
        output.show_problems([*of_the_workbook, *readings, *unrated[:1], *others], readings_are_results=True)
        output.show_questions(outcome.questions_added, outcome.facts)
    sys.exit(int(is_barred))
