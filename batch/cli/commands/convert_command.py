"""`ratingdesk convert`."""

import sys
from pathlib import Path
from typing import Any

import click

from batch.cli import options, output

# What the conversion itself reports is shown last, and in full.
_CONVERSION_CODES = ("trf-lacks", "rounds-made-up", "conversion-differs", "one-month")


@click.command()
@options.paths_argument
@click.option(
    "--to",
    required=True,
    type=click.Choice(["trf", "trf16", "trf26", "csv"], case_sensitive=False),
    help="FIDE's report file (trf is TRF16), or a plain crosstable.",
)
@click.option(
    "--make-up-pairings",
    "make_up",
    is_flag=True,
    help="For TRF: make up the rounds and colours that the event does not give. They change no rating.",
)
@options.one_month_option
@options.out_option
@options.semicolon_option
@options.when_options
@options.host_option
@options.reading_options
def convert(
    paths: tuple[Path, ...], to: str, out: Path | None, semicolon: bool, make_up: bool, month: int | None, **given: Any
) -> None:
    """Write events as TRF16, TRF26 or a plain crosstable.

    Lists and the facts workbook fill in what they can. What FIDE would still miss is listed.

    \b
    Example:  ratingdesk convert open.xlsx --to trf --list ratings.csv
    """
    from batch.jobs.convert import convert_events
    from batch.model.problems import has_error

    written, problems, added = convert_events(
        paths, to, options.options_of(given), out or output.DEFAULT_OUT, semicolon, make_up, month
    )
    output.show_problems([problem for problem in problems if problem.code not in _CONVERSION_CODES])
    output.show_problems([problem for problem in problems if problem.code in _CONVERSION_CODES], in_full=True)
    output.show_written(written)
    output.show_questions(added, given["facts"])
    sys.exit(int(has_error(problems)))
