"""Rewrites the reference pages on commands, columns and problems from the code: python docs/generate.py."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from batch.cli import main
from batch.editions import edition_names, load_edition
from batch.model.columns import TABLES, Column
from batch.model.problems import SEVERITIES, catalogue
from batch.reports.words import say, words
from batch.rules.systems import system_of

_PRINTED = {
    "players": "A row for each entrant, in standings order.",
    "games": "A row for each result of each player, so a game has two.",
    "norms": "A row for each norm that a player reached or came near.",
    "period": "Each player's total over several events.",
    "problems": "A row for each error, warning and note.",
    "submission": "Each fact of a player that differs from FIDE's list, from `check --for fide`.",
    "list": "An archive's rating list, from the highest rating down.",
    "titles": "Each title that a player of an archive has a norm for, or has reached by rating.",
    "corrections": "Each published figure that an archive no longer gives.",
    "archive-events": "An archive's events, from `status --print events`.",
    "health": "A row for each [measure of a list's health](../health.md#the-table).",
    "season": "Each player's figures over [a season](../season-and-fees.md), for each speed.",
    "fees-by-organiser": "Each organiser's total of [fees](../season-and-fees.md#fees).",
    "fees-by-club": "Each club's total of fees.",
    "compare": "A row for each set of rules compared.",
    "status": "An archive's problems, from `Archive.status()`.",
    "history": "A player's games and each list's sum, from `Archive.explain()`.",
}


def _table(header: tuple[str, ...], rows: Iterable[Iterable[str]]) -> list[str]:
    lines = [f"| {' | '.join(cell.replace('|', ' or ') for cell in row)} |" for row in (header, *rows)]
    return ["", lines[0], "|---" * len(header) + "|", *lines[1:], ""]


def _commands(group: click.Group, parent: click.Context) -> Iterator[click.Context]:
    for name, command in sorted(group.commands.items()):
        context = click.Context(command, parent, info_name=name)
        yield from _commands(command, context) if isinstance(command, click.Group) else [context]


def commands() -> list[str]:
    """Each option once, with the commands that have it."""
    contexts = list(_commands(main, click.Context(main, info_name="ratingdesk")))
    options: dict[tuple[str, str], list[str]] = {}
    usages = []
    for context in contexts:
        command, name = context.command, context.command_path.removeprefix("ratingdesk ")
        arguments = " ".join(command.collect_usage_pieces(context)[1:])
        usages.append((f"`{f'{name} {arguments}'.strip()}`", command.get_short_help_str(200)))
        for record in filter(None, (p.get_help_record(context) for p in command.params if isinstance(p, click.Option))):
            options.setdefault(record, []).append(name)
    rows = [
        (f"`{usage}`", " ".join(text.split()), ", ".join(names)) for (usage, text), names in sorted(options.items())
    ]
    return [
        "# Commands",
        "",
        "`ratingdesk COMMAND --help` shows a command's options with an example; `python -m batch` is the same program.",
        (
            "Results go to standard output, and messages to standard error. The exit status is 0 when done, with or"
            " without"
        ),
        "warnings; 1 when some input had an error; and 2 for a wrong call.",
        "Before the command, `--no-settings` ignores `ratingdesk.toml`, and `--version` prints the version.",
        *_table(("Command", "Does"), usages),
        "## Options",
        *_table(("Option", "Meaning", "Commands"), rows),
    ]


def _columns(columns: Iterable[Column]) -> list[str]:
    return _table(("Key", "Heading", "Meaning"), ((f"`{c.key}`", words(c.heading), words(c.meaning)) for c in columns))


def columns() -> list[str]:
    lines = [
        "# Columns",
        "",
        (
            "CSV files, JSON and `--print` use the keys; the other reports use the headings. A figure that does not"
            " apply is"
        ),
        "empty. In CSV, text that starts with `=`, `+`, `-` or `@` has an apostrophe in front, so that it stays text.",
        "",
    ]
    for name, meaning in _PRINTED.items():
        lines += [f"## `{name}`", "", meaning, *_columns(TABLES[name].values())]
    for name, own in {rules.system: system_of(rules).columns for rules in map(load_edition, edition_names())}.items():
        lines += [f"## More columns of `players` under `{name}`", *_columns(own)] if own else []
    return lines


def problems() -> list[str]:
    lines = [
        "# Problems",
        "",
        "An event with an error is not rated. A warning may affect a figure, and a note says what was done. In the",
        "terminal, `rate` shows only the first warning of each kind; `check` and the workbook list them all.",
        "Each code is listed under its usual severity. A case that cannot change a figure may be less severe.",
        "",
    ]
    for severity in SEVERITIES:
        codes = sorted(code for code, usual in catalogue().items() if usual == severity)
        rows = ((f"`{code}`", say(f"{code}.meaning"), say(f"{code}.cure")) for code in codes)
        lines += [f"## {severity.capitalize()}s", *_table(("Code", "Meaning", "What to do"), rows)]
    return lines


def pages() -> dict[str, str]:
    return {f"reference/{page.__name__}.md": "\n".join(page()) for page in (commands, columns, problems)}


if __name__ == "__main__":
    for name, text in pages().items():
        (Path(__file__).parent / name).write_text(text, encoding="utf-8", newline="\n")
