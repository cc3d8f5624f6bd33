"""Which remembered options each command takes."""

from typing import Any

import click

from batch.cli.output import tell
from batch.jobs.remembered import FILE, KEYS, STYLE, lines, read

# An archive's figures must follow from its own files alone.
_KEYS_OF = {
    **dict.fromkeys(("rate", "check", "explain", "audit", "convert", "forms"), tuple(KEYS)),
    **dict.fromkeys(("init", "list", "publish", "status", "health", "compare"), STYLE),
}


def defaults_for(name: str, command: click.Command) -> dict[str, Any]:
    """The settings that the command takes, by parameter. They are named on standard error."""
    if name not in _KEYS_OF:
        return {}
    taken = {parameter.name for parameter in command.params}
    used = {key: value for key, value in read().items() if key in _KEYS_OF[name] and KEYS[key][0] in taken}
    if used:
        tell("terminal.using", file=str(FILE), settings=lines(used))
    return {KEYS[key][0]: ",".join(value) if key == "format" else value for key, value in used.items()}
