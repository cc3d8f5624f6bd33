"""`ratingdesk compare`."""

from pathlib import Path
from typing import Any

import click

from batch.cli import archive_options, options, studies
from batch.model.edition import K_TO_TRY


@click.command()
@archive_options.folder_argument
@options.several_rules_option
@click.option(
    "--k",
    "ks",
    type=click.IntRange(K_TO_TRY[0], K_TO_TRY[-1]),
    metavar="N",
    multiple=True,
    help="Try the archive's own rules with this K for everybody. Repeatable.",
)
@studies.study_options("compare")
def compare(rules: tuple[str, ...], ks: tuple[int, ...], table: str | None, out: Path | None, **given: Any) -> None:
    """Replay an archive under other rules, and see which predict its games best.

    It also shows who would gain and lose against the first of them. Nothing in the archive changes.

    \b
    Example:  ratingdesk compare archive --rules fide --rules glicko2
    """
    from batch.jobs.health import compare_rules

    if not (rules or ks):
        raise click.UsageError("Give --rules or --k.")
    studies.show(compare_rules(studies.request_of(table, out, given), rules, ks=ks), table)
