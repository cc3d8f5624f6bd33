"""`ratingdesk explain`."""

import sys
from pathlib import Path
from typing import Any

import click

from batch.cli import archive_options, options, output


@click.command()
@options.paths_argument
@click.option("--player", "who", required=True, metavar="WHO", help="A number, an ID, or part of a name.")
@options.month_option("Only that month's list; for files, the events played in it.")
@click.option("--event", default="", metavar="NAME", help="Only the events with these words in their name.")
@options.language_option
@options.event_options
def explain(paths: tuple[Path, ...], who: str, month: int | None, event: str, **given: Any) -> None:
    """Explain one player's figures, game by game.

    The text can be pasted into a reply to the player. For an archive, it gives every month.

    \b
    Example:  ratingdesk explain open.xlsx --player Müller
    """
    from batch.archive.settings import is_archive
    from batch.jobs.explain import explain_events, explain_history
    from batch.jobs.lists import Choice
    from batch.reports.documents.explanation import explanation
    from batch.reports.documents.history_report import history_text

    if len(paths) == 1 and is_archive(paths[0]):
        archive_options.refuse_event_options("who", "event")
        facts, choice = archive_options.typed_facts(given), Choice(month, speed=given["speed"])
        click.echo(history_text(explain_history(paths[0], facts, who, choice, event, given["skip_faulty"])))
        return
    appearances, errors = explain_events(paths, who, options.options_of(given), month, event)
    if appearances:
        click.echo("\n\n\n".join(explanation(rated, position) for rated, position in appearances))
    output.show_problems(errors)
    sys.exit(int(bool(errors)))
