"""The settings file in the working folder, which remembers the officer's options."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from batch.cli.output import tell
from batch.disk import toml
from batch.disk.atomic import rewrite
from batch.model.problems import Refusal, problem
from batch.reports.words import say

FILE = Path("ratingdesk.toml")
VERSION = 1
# Each key is an option's name, with its parameter and its type. What describes one event (--date, --speed)
# is not here: remembered, it would be wrong for the next.
KEYS: dict[str, tuple[str, Any]] = {
    "list": ("lists", list[str]), "prefer-list": ("prefer_list", bool), "ratings": ("ratings", str),
    "facts": ("facts", str), "rules": ("rules", str), "k": ("k", int), "tau": ("tau", float),
    "default-k": ("default_k", int),
    "cap-underdog": ("cap_underdog", bool), "unrated-as": ("unrated_as", int), "out": ("out", str),
    "format": ("formats", list[str]), "semicolon": ("semicolon", bool), "open": ("show", bool),
    "federation": ("federation", str), "logo": ("logo", str), "public": ("public", bool),
    "language": ("language", str),
}  # fmt: skip
_STYLE = ("federation", "logo", "public", "semicolon", "language")
# An archive's figures must follow from its own files alone.
_KEYS_OF = {
    **dict.fromkeys(("rate", "check", "explain", "audit", "convert", "forms"), tuple(KEYS)),
    **dict.fromkeys(("init", "list", "publish", "status"), _STYLE),
}


def read() -> dict[str, Any]:
    """Empty if there is no file. Raises Refusal."""
    try:
        settings = toml.read_toml(FILE, "bad-settings")
    except FileNotFoundError:
        return {}
    except OSError as fault:
        raise Refusal(problem("bad-settings.closed", FILE, cause=fault.strerror)) from None
    if (version := settings.pop("version", None)) != VERSION:
        is_newer = isinstance(version, int) and version > VERSION
        raise Refusal(problem("bad-settings.newer" if is_newer else "bad-settings.version", FILE, version=VERSION))
    # One text may stand for a list of one.
    settings |= {key: [settings[key]] for key in ("list", "format") if isinstance(settings.get(key), str)}
    toml.refuse(toml.faults(settings, {key: kind for key, (_, kind) in KEYS.items()}, quote='"'), "bad-settings", FILE)
    return settings


def lines(settings: dict[str, Any]) -> list[str]:
    import tomlkit

    return tomlkit.dumps({key: settings[key] for key in KEYS if key in settings}).splitlines()


def write(changed: dict[str, Any], forgotten: Iterable[str]) -> None:
    """The rest of the file stays as it is, with its comments."""
    import tomlkit

    head = say("terminal.settings-head")
    file = tomlkit.parse(FILE.read_text(encoding="utf-8-sig") if FILE.exists() else f"# {head}\nversion = {VERSION}\n")
    file.update({key: changed[key] for key in KEYS if key in changed})
    for key in forgotten:
        file.pop(key, None)
    rewrite(FILE, tomlkit.dumps(file).encode(errors="replace"))


def defaults_for(name: str, command: click.Command) -> dict[str, Any]:
    """The settings that the command takes, by parameter. They are named on standard error."""
    if name not in _KEYS_OF:
        return {}
    taken = {parameter.name for parameter in command.params}
    used = {key: value for key, value in read().items() if key in _KEYS_OF[name] and KEYS[key][0] in taken}
    if used:
        tell("terminal.using", file=str(FILE), settings=lines(used))
    return {KEYS[key][0]: ",".join(value) if key == "format" else value for key, value in used.items()}
