"""The settings file in the working folder, which remembers the officer's options."""

import json
import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import click

from batch.cli.output import say
from batch.disk.atomic import write_together
from batch.model.problems import Refusal, problem

FILE = Path("ratingdesk.toml")
VERSION = 1
# Each key is an option's name, with its parameter and its type. What describes one event (--date, --speed)
# is not here: remembered, it would be wrong for the next.
KEYS: dict[str, tuple[str, type]] = {
    "list": ("lists", list), "prefer-list": ("prefer_list", bool), "ratings": ("ratings", str),
    "facts": ("facts", str), "rules": ("rules", str), "k": ("k", int), "tau": ("tau", float),
    "cap-underdog": ("cap_underdog", bool), "unrated-as": ("unrated_as", int), "out": ("out", str),
    "format": ("formats", list), "semicolon": ("semicolon", bool), "open": ("show", bool),
    "federation": ("federation", str), "logo": ("logo", str), "public": ("public", bool),
}  # fmt: skip
_STYLE = ("federation", "logo", "public", "semicolon")
# An archive's figures must follow from its own files alone.
_KEYS_OF = {
    **dict.fromkeys(("rate", "check", "explain", "audit", "convert"), tuple(KEYS)),
    **dict.fromkeys(("init", "list", "publish"), _STYLE),
}
_WANTED = {
    list: "texts in brackets",
    bool: "true or false",
    str: "a text in quotes",
    int: "a whole number",
    float: "a number",
}


def read() -> dict[str, Any]:
    """Empty if there is no file. Raises Refusal."""
    try:
        settings = tomllib.loads(FILE.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as fault:
        raise _refusal(f"The file cannot be read: {fault}.") from None
    version = settings.pop("version", None)
    if version != VERSION:
        newer = isinstance(version, int) and version > VERSION
        raise _refusal(
            "The file is from a newer ratingdesk." if newer else f"The file needs the line: version = {VERSION}"
        )
    return {key: _checked(key, value) for key, value in settings.items()}


def _checked(key: str, value: Any) -> Any:
    if key not in KEYS:
        near = get_close_matches(key.lower(), KEYS, 1)
        advice = f'Did you mean "{near[0]}"?' if near else f"The keys are: {', '.join(KEYS)}."
        raise _refusal(f'"{key}" is no setting. {advice}')
    kind = KEYS[key][1]
    found = type(value)
    if (kind, found) in ((list, str), (float, int)):
        return [value] if kind is list else value
    if found is not kind or (isinstance(value, list) and not all(isinstance(item, str) for item in value)):
        raise _refusal(f'"{key}" must be {_WANTED[kind]}.')
    return value


def _refusal(message: str) -> Refusal:
    return Refusal(problem("bad-settings", message, str(FILE)))


def lines(settings: dict[str, Any]) -> list[str]:
    # JSON's strings, numbers and lists are TOML's too.
    return [f"{key} = {json.dumps(settings[key], ensure_ascii=False)}" for key in KEYS if key in settings]


def write(settings: dict[str, Any]) -> None:
    head = ["# Options for ratingdesk in this folder. The command line outranks them.", f"version = {VERSION}"]
    write_together({FILE: "\n".join([*head, *lines(settings), ""]).encode(errors="replace")})


def defaults_for(name: str, command: click.Command) -> dict[str, Any]:
    """The settings that the command takes, by parameter. They are named on standard error."""
    if name not in _KEYS_OF:
        return {}
    taken = {parameter.name for parameter in command.params}
    used = {key: value for key, value in read().items() if key in _KEYS_OF[name] and KEYS[key][0] in taken}
    if used:
        say(f"Using {FILE}, where the command line does not say otherwise: {'; '.join(lines(used))}")
    return {KEYS[key][0]: ",".join(value) if key == "format" else value for key, value in used.items()}
