"""`ratingdesk season`."""

import sys
from pathlib import Path
from typing import Any

import click

from batch.cli import archive_options, options, output, studies
from batch.model.problems import has_error
from batch.reports.style import FORMATS
from batch.reports.words import words


@click.command()
@archive_options.folder_argument
@options.month_option("The season's first list.  [default: so that it has thirteen]", "--from")
@options.month_option("The season's last list.  [default: the newest published]", "--to")
@click.option(
    "--min-games",
    type=click.IntRange(0, 9999),
    metavar="N",
    help="The games needed to be among the best or the most improved.  [default: 10]",
)
@archive_options.skip_faulty_option
@archive_options.list_options
@options.out_option
@options.print_option("season")
@options.formats_option(FORMATS, "xlsx,csv,html")
@options.semicolon_option
@options.style_options
def season(table: str | None, out: Path | None, min_games: int | None, **given: Any) -> None:
    """Report on a span of an archive's lists, and on the games between them.

    It gives each player's figures, the best by age group and sex, the most improved and the most active,
    and players and games against the year before. Without --public it has the totals of fees too.

    \b
    Example:  ratingdesk season archive --from 2025-07 --to 2026-07
    """
    from batch.jobs.season import SeasonChoice, report_season
    from batch.model.season_results import MIN_GAMES
    from batch.reports.documents.season_report import season_notes, season_title, season_warning

    choice = SeasonChoice(given.pop("from"), given.pop("to"), MIN_GAMES if min_games is None else min_games)
    outcome = report_season(studies.request_of(table, out, given), choice)
    if table:
        output.print_table(outcome.table(), table)
    for studied in outcome.seasons:
        lines = [words(season_title(studied)), season_warning(studied), *season_notes(studied)]
        click.echo("\n".join(filter(None, lines)), err=bool(table))
    output.show_problems(outcome.problems)
    output.show_written(outcome.written)
    sys.exit(int(has_error(outcome.problems)))
