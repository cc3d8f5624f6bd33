"""Gives a command its settings as the defaults of its options, so that click checks them like typed values."""

import os
from collections.abc import Sequence
from typing import Any

import click
from click.core import ParameterSource

from batch.cli.output import tell
from batch.jobs import remembered
from batch.jobs.precedence import settings_in_force
from batch.jobs.remembered import KEYS, NO_FILE, STYLE, STYLE_AND_CODE_PAGES, SettingsFile

# The keys that each command may take from a file. The other commands read no settings.
_KEYS_OF_COMMAND: dict[str, Sequence[str]] = {
    **dict.fromkeys(("rate", "explain", "convert", "forms"), tuple(KEYS)),
    # These write a file only when --out is typed, and not in the formats of an event's report.
    **dict.fromkeys(("check", "audit"), tuple(key for key in KEYS if key not in ("out", "format"))),
    # An archive's figures must follow from its own files alone.
    **dict.fromkeys(("list", "publish", "status", "health", "compare", "season"), STYLE),
    "init": STYLE_AND_CODE_PAGES,  # it stores the code pages in the archive
}


def defaults_for(command: click.Command, arguments: Sequence[str], root: click.Context) -> dict[str, Any]:
    """Returns the settings in force by parameter, and names on standard error those that come from a file."""
    if command.name not in _KEYS_OF_COMMAND:
        return {}
    typed = _typed_values(command, arguments, root)
    working_folder = archive = NO_FILE
    if not root.params["no_settings"]:
        working_folder = remembered.read().only(_KEYS_OF_COMMAND[command.name])
        _announce(working_folder, command)
        folder = typed.get("folder")
        if folder and os.path.isdir(folder) and not folder.samefile("."):  # noqa: PTH112
            archive = remembered.read(folder).only(_KEYS_OF_COMMAND[command.name])
            _announce(archive, command)

    options = {name: typed.get(key.parameter) for name, key in KEYS.items()}
    settings = settings_in_force(options, archive, working_folder)
    for key in ("format", "code-pages"):
        if key in settings:
            settings[key] = ",".join(settings[key])  # as these options are typed
    return remembered.by_parameter(settings)


def _typed_values(command: click.Command, arguments: Sequence[str], root: click.Context) -> dict[str, Any]:
    """Returns what is on the command line, by parameter. A mistake is left for the real parsing to report."""
    with command.make_context(command.name, list(arguments), root, resilient_parsing=True) as trial:
        return {
            name: value
            for name, value in trial.params.items()
            if trial.get_parameter_source(name) is ParameterSource.COMMANDLINE
        }


def _announce(file: SettingsFile, command: click.Command) -> None:
    """Names on standard error those of the file's settings that the command has as options."""
    parameters = {parameter.name for parameter in command.params}
    used = file.only([name for name, key in KEYS.items() if key.parameter in parameters])
    if used.values:
        tell("terminal.using", file=str(file.path), settings=used.lines())
