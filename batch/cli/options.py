"""Options that mean the same in every command that has them."""

from collections.abc import Callable
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from batch.editions import rule_names
from batch.editions.choice import is_built_in
from batch.editions.title_rules import title_rules
from batch.model.code_pages import CodePages, UnknownCodePage, code_pages_named, encoding_named
from batch.model.edition import START_RATINGS
from batch.reports.style import Style, read_logo, require_writers
from batch.reports.words import speaking, words
from batch.reports.words.languages import ENGLISH, language_codes

if TYPE_CHECKING:
    from batch.prepare.context import Options

Decorator = Callable[[Any], Any]
FILE = click.Path(path_type=Path, readable=False)
SPEED = click.Choice(["standard", "rapid", "blitz"], case_sensitive=False)
EXISTING_FILE = click.Path(path_type=Path, readable=False, dir_okay=False)


def together(*options: Decorator) -> Decorator:
    """Returns one decorator that adds all these options, in this order."""

    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _rules(_context: click.Context, _option: click.Parameter, value: str | None) -> str | None:
    if value is None or is_built_in(value) or value.lower().endswith(".toml") or Path(value).is_file():
        return value
    raise click.BadParameter(f"give a TOML file, or one of {', '.join(rule_names())}.")


def _several_rules(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    for value in values:
        _rules(context, option, value)
    return values


def _day(_context: click.Context, _option: click.Parameter, value: datetime | None) -> date | None:
    if value and not 1800 <= value.year <= 2099:
        raise click.BadParameter("give a year from 1800 to 2099.")
    return value.date() if value else None


def _month(_context: click.Context, _option: click.Parameter, value: str | None) -> int | None:
    if value is None:
        return None
    from batch.model.months import parse_month

    if value.count("-") == 2:  # the first day may stand for its month
        value = value.removesuffix("-01")
    month = parse_month(value)
    if month is None:
        raise click.BadParameter("write the month like 2026-03.")
    return month


def month_option(help: str, name: str = "--month") -> Decorator:
    """Returns an option that takes a month like 2026-03, and gives its number as in `model/months.py`."""
    return click.option(name, metavar="YYYY-MM", callback=_month, help=help)


def _encoding(_context: click.Context, _option: click.Parameter, value: str | None) -> str | None:
    try:
        return encoding_named(value) if value else None
    except UnknownCodePage:
        raise click.BadParameter(f'"{value}" is no encoding; some are utf-8, cp1250, cp1251 and cp1252.') from None


def _code_pages(_context: click.Context, _option: click.Parameter, value: str | None) -> tuple[str, ...] | None:
    try:
        return None if value is None else code_pages_named(value)
    except UnknownCodePage as fault:
        raise click.BadParameter(words(fault.why)) from None


def _columns(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    columns = {}
    for value in values:
        from batch.readers.languages.headings import column_meaning
        from batch.readers.values import BadValue

        heading, _, meaning = value.rpartition("=")
        if not heading.strip():
            raise click.BadParameter(f'"{meaning}" needs a heading before it, as in Spelare=name.')
        try:
            columns[heading.strip()] = column_meaning(meaning)
        except BadValue as fault:
            raise click.BadParameter(words(fault.about(meaning))) from None
    return columns


paths_argument = click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=FILE)

rules_option = click.option(
    "--rules",
    metavar="NAME|FILE",
    callback=_rules,
    help="fide (the default: date and speed choose the edition), a named edition, elo, elo-ladder, uschess, "
    "dwz, icu, glicko, glicko2, or your own TOML file.",
)
several_rules_option = click.option(
    "--rules",
    metavar="NAME|FILE",
    multiple=True,
    callback=_several_rules,
    help="Rules to compare, named as for rate. Repeatable; one alone is compared with the archive's own.",
)
column_option = click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="HEADING=KIND",
    callback=_columns,
    help="What an unknown heading means, as in Spelare=name. Repeatable; rate and init keep it in the facts workbook.",
)
accept_reading_option = click.option(
    "--accept-reading", is_flag=True, help="Say yes to the reading that was shown for a file that proves none."
)
code_pages_option = click.option(
    "--code-pages",
    metavar="LIST",
    callback=_code_pages,
    help="The code pages that text may be in if it is not Unicode, as in cp1250,cp852.  [default: by the language]",
)

default_k_option = click.option(
    "--default-k", type=click.IntRange(1, 200), metavar="N", help="The K of anybody whose K nothing else settles."
)
start_rating_option = click.option(
    "--start-rating",
    type=click.IntRange(START_RATINGS[0], START_RATINGS[-1]),
    metavar="N",
    help="The rating of everybody who has none, as on a club's ladder.",
)
ratings_option = click.option(
    "--ratings",
    type=click.Choice(["fide", "national"], case_sensitive=False),
    help="Which to use where a file has both.",
)

when_options = together(
    click.option(
        "--date", metavar="YYYY-MM-DD", type=click.DateTime(["%Y-%m-%d"]), callback=_day, help="The event's first day."
    ),
    click.option("--speed", type=SPEED, help="The event's speed."),
)

rules_options = together(
    rules_option,
    when_options,
    click.option("--k", type=click.IntRange(1, 200), metavar="N", help="One K for everyone."),
    click.option("--tau", type=click.FloatRange(0.01, 10), metavar="X", help="Glicko-2's tau.  [default: 0.5]"),
    click.option(
        "--cap-underdog/--no-cap-underdog", help="Under the 2022 rules, cap the weaker player's difference too."
    ),
)

reading_options = together(
    click.option(
        "--list",
        "lists",
        multiple=True,
        type=EXISTING_FILE,
        help="A rating list or start list with IDs, ratings, K, birth years, titles. Repeatable.",
    ),
    click.option("--prefer-list/--no-prefer-list", help="Where the file and a list differ, use the list's rating."),
    ratings_option,
    start_rating_option,
    click.option(
        "--facts",
        type=EXISTING_FILE,
        default="facts.xlsx",
        show_default=True,
        help="The facts workbook with your answers.",
    ),
    click.option(
        "--unrated-as",
        type=click.IntRange(100, 3500),
        metavar="N",
        help="For performance only: count unrated opponents at N.",
    ),
    click.option(
        "--skip-faulty", is_flag=True, help="Rate the consistent games of a faulty file, and list the others."
    ),
    click.option(
        "--games-a-round",
        type=click.IntRange(1, 2),
        metavar="N",
        help="Where a round is worth 2 points: 2 games, or 1 that is scored 2-1-0.",
    ),
    column_option,
    accept_reading_option,
    click.option("--sheet", metavar="NAME", help="Read only this sheet, by name or number."),
    click.option("--encoding", metavar="NAME", callback=_encoding, help="The text's encoding, such as cp1250."),
    code_pages_option,
)

one_month_option = month_option("Only the games played in that month.")
host_option = click.option("--host", metavar="FED", help="The host federation's code, for norms and TRF.")

norm_options = together(
    click.option(
        "--kind",
        type=click.Choice(list(title_rules().kinds), case_sensitive=False),
        metavar="KIND",
        help=f"For norms, the kind of event: {', '.join(title_rules().kinds)}.",
    ),
    host_option,
    click.option(
        "--rounds", type=click.IntRange(1, 200), metavar="N", help="The rounds planned, if the event is unfinished."
    ),
)

event_options = together(rules_options, default_k_option, reading_options, norm_options)


def options_of(given: dict[str, Any]) -> "Options":
    """Returns the values of `event_options`, or of a part of them, as a job takes them."""
    from batch.prepare.context import Options

    chosen = dict(given)
    chosen.pop("language", None)  # its callback has already put it into effect
    if "code_pages" in chosen:
        chosen["code_pages"] = CodePages.of(chosen["code_pages"])
    return Options(**chosen)


def formats_option(known: tuple[str, ...], default: str = "xlsx,csv") -> Decorator:
    """Returns the option --format, which takes some of the `known` formats with commas between."""

    def split(_context: click.Context, _option: click.Parameter, value: str) -> tuple[str, ...]:
        chosen = tuple(dict.fromkeys(part.strip().lower() for part in value.split(",") if part.strip()))
        if not chosen or set(chosen) - set(known):
            raise click.BadParameter(f"choose from {', '.join(known)}, with commas between.")
        return chosen

    return click.option(
        "--format",
        "formats",
        metavar="LIST",
        default=default,
        show_default=True,
        callback=split,
        help=f"Any of {', '.join(known)}.",
    )


def print_option(*tables: str) -> Decorator:
    """Returns the option --print, for a command that can also write files."""
    return click.option(
        "--print",
        "table",
        type=click.Choice(tables, case_sensitive=False),
        help="Print that table as CSV, and write no files unless --out is given.",
    )


def only_print_option(*tables: str) -> Decorator:
    """Returns the option --print, for a command that writes no reports."""
    return click.option(
        "--print", "table", type=click.Choice(tables, case_sensitive=False), help="Print that table as CSV instead."
    )


out_option = click.option("--out", type=FILE, metavar="DIR", help="Where reports go.  [default: reports]")
semicolon_option = click.option(
    "--semicolon/--no-semicolon", help="Write CSV files with semicolons and decimal commas."
)
open_option = click.option("--open/--no-open", "show", help="Show the report when it is done.")


def _language(context: click.Context, _option: click.Parameter, code: str) -> str:
    """Puts the language into effect for the rest of the command."""
    if not context.resilient_parsing:
        context.find_root().with_resource(speaking(code))
    return code


language_option = click.option(
    "--language",
    type=click.Choice(language_codes(), case_sensitive=False),
    default=ENGLISH,
    show_default=True,
    callback=_language,
    help="The language of reports, pages and messages. CSV and JSON stay English.",
)


letterhead_options = together(
    language_option,
    click.option("--federation", metavar="NAME", default="", help="The name that heads the reports."),
    click.option("--logo", type=EXISTING_FILE, help="A PNG or JPEG picture to go beside that name."),
)
style_options = together(
    letterhead_options,
    click.option(
        "--public/--no-public", help="Leave out what is only for the officer: problems, source cells, hashes."
    ),
)
arbiters_lists_option = click.option(
    "--arbiters-lists-on-site/--no-arbiters-lists-on-site",
    help="Also put the lists for pairing programs on the site. They show every player's year of birth.",
)


def style_of(given: dict[str, Any]) -> Style:
    """Returns the style, and removes from `given` the values of `style_options`, --format and --semicolon.

    Raises Refusal if PDF is asked for and not installed.
    """
    path = given.pop("logo", None)
    try:
        logo = read_logo(path) if path else None
    except ValueError as fault:
        raise click.BadParameter(f"{fault}.", param_hint="--logo") from None
    keys = ("formats", "semicolon", "federation", "public", "language", "arbiters_lists_on_site")
    style = Style(logo=logo, **{key: given.pop(key) for key in keys if key in given})
    require_writers(style)
    return style


def is_typed(name: str) -> bool:
    """Whether the option is on the command line, and not from the settings file or a default."""
    return click.get_current_context().get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE


def typed_options() -> dict[str, str]:
    """Returns the options that are on the command line, such as "--k", by the names of their parameters."""
    parameters = click.get_current_context().command.params
    return {one.name: one.opts[0] for one in parameters if isinstance(one, click.Option) and is_typed(one.name or "")}
