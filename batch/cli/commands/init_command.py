"""`ratingdesk init`."""

from pathlib import Path
from typing import Any

import click

from batch.cli import archive_options, options, output
from batch.model.money import amount_text, cents_in
from batch.reports.words import say


def _fee(_context: click.Context, _option: click.Parameter, value: str | None) -> str | None:
    if value is None:
        return None
    cents = cents_in(value)
    if cents is None:
        raise click.BadParameter(say("fee.wrong"))
    return amount_text(cents)


@click.command()
@archive_options.folder_argument
@click.option("--opening", type=options.EXISTING_FILE, metavar="LIST", help="The rating list or event to start from.")
@options.month_option("That list's month.")
@click.option("--speed", type=options.SPEED, default="standard", show_default=True, help="Which list it is.")
@click.option(
    "--history",
    type=click.Path(path_type=Path, readable=False),
    multiple=True,
    metavar="FILE",
    help="Earlier lists: a file each, a folder of them, or one table with a column Month. Repeatable.",
)
@click.option(
    "--only-federation", metavar="FED", help="Take only that federation's players from the lists, such as FIDE's."
)
@options.rules_option
@options.ratings_option
@options.start_rating_option
@options.default_k_option
@click.option(
    "--guests-join", is_flag=True, default=None, help="Take in players who have a rating only in an event's file."
)
@click.option(
    "--period-months", type=click.IntRange(1, 12), metavar="N", help="The months between lists.  [default: 1]"
)
@click.option(
    "--cutoff-days",
    type=click.IntRange(0, 60),
    metavar="N",
    help="An event must end this long before a list.  [default: 3 under FIDE's rules, else 0]",
)
@click.option(
    "--ids",
    type=click.Choice(["fide", "national"]),
    help="Which of two IDs a player goes by.  [default: national under DWZ and ICU, else fide]",
)
@click.option("--id-pattern", metavar="PATTERN", help="Give newcomers national IDs like this; # is a digit: HCU####.")
@click.option("--fee", metavar="AMOUNT", callback=_fee, help="The fee for each player and game, such as 0.50.")
@click.option("--currency", metavar="NAME", help="The fee's currency, such as EUR.")
@options.column_option
@options.code_pages_option
@options.language_option
def init(folder: Path, opening: Path | None, month: int | None, speed: str, language: str, **chosen: Any) -> None:
    """Start an archive, from a rating list or from nobody.

    Run it again with --speed to add another list. Without --opening, each speed gets a list with its first
    event, and players join with the rating in their first file, or else at --start-rating. The settings are
    in DIR/archive.toml. Run it again with only --history to add earlier lists, and see what they move.

    \b
    Example:  ratingdesk init archive --opening ratings.csv --month 2026-03
    """
    from batch.archive.settings import is_archive
    from batch.jobs.moving_in import history_warnings
    from batch.jobs.start import Start, start_archive

    if opening and month is None:
        raise click.UsageError("--opening needs --month, the month of that list.")
    history = chosen.pop("history")
    if history and is_archive(folder) and not opening:
        if month is not None or any(map(options.is_typed, chosen)):
            raise click.UsageError("The archive exists. To add earlier lists, give only --history, and any --speed.")
        _add_history(folder, history, speed if options.is_typed("speed") else None)
        return
    if chosen["only_federation"]:
        chosen["only_federation"] = chosen["only_federation"].strip().upper()
    columns, default_k = chosen.pop("columns"), chosen.pop("default_k")
    code_pages = chosen["code_pages"]
    if not options.is_typed("code_pages"):
        del chosen["code_pages"]  # remembered ones need not be those of an archive that gets a further list
    settings = {key: value for key, value in chosen.items() if value is not None}
    start = Start(opening, month, speed, settings, columns, default_k, code_pages, history)
    rated, problems = start_archive(folder, start)
    output.show_problems([*problems, *(history_warnings(folder) if history else ())])
    if history:
        output.tell("earlier.copied", folder=str(folder / "history"))
    output.tell(
        "terminal.opened-empty" if rated is None else "terminal.opened",
        speed=speed,
        players=rated,
        folder=str(folder / "events"),
    )


def _add_history(folder: Path, history: tuple[Path, ...], speed: str | None) -> None:
    from batch.jobs.moving_in import add_history
    from batch.model.messages import Message, rating_or_unrated

    added = add_history(folder, history, speed)
    output.show_problems(added.problems)
    output.tell("earlier.copied", folder=str(folder / "history"))
    output.tell("earlier.moved", players=added.effect.players)
    for row in added.effect.table.itertuples():
        ratings = {"before": rating_or_unrated(row.before), "after": rating_or_unrated(row.after)}
        output.tell("earlier.move", name=row.name or row.id, speed=row.speed, month=row.month, **ratings)
    if added.effect.corrected:
        lists = [Message("act.list", speed=speed, month=month) for speed, month in added.effect.corrected]
        output.tell("earlier.corrects", lists=lists)
