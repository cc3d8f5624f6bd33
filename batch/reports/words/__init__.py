"""Words from messages. A language is a folder of TOML files, in which a code leads to a template.

A template is a Python format string, with these additions:

    {games:#game}   the number with the noun's right form, from the table `noun`
    {names:some}    the first 8 of a sequence, and how many more there are; `some 200` for 200
    {parts:; }      a sequence with that separator; a space by default
    {sheet:before}  the text and a comma, or nothing for none
    {why:sentence}  the text with its first letter in capitals
"""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import Any

from batch.editions import words_of_systems
from batch.model.messages import Message, Text
from batch.model.problems import Problem

LANGUAGE = "en"


def _flat(table: Mapping[str, Any], code: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        own = code if key == "text" else f"{code}.{key}".lstrip(".")
        yield from _flat(value, own) if isinstance(value, dict) else [(own, value)]


@cache
def templates() -> dict[str, Any]:
    found = dict(_flat(words_of_systems()))
    for file in files(__name__).joinpath(LANGUAGE).iterdir():
        found.update(_flat(tomllib.loads(file.read_text(encoding="utf-8"))))
    return found


@cache
def _parts(code: str) -> list[tuple[str, str | None, str | None, str | None]]:
    return list(Formatter().parse(templates()[code]))


def say(code: str, /, **params: Any) -> str:
    return "".join([text + _filled(params[key], spec or "") if key else text for text, key, spec, _ in _parts(code)])


def words(text: Text) -> str:
    return say(text.code, **text.params) if isinstance(text, Message) else text


def _filled(value: Any, spec: str) -> str:
    if isinstance(value, tuple | list):
        items = [said for item in value if (said := _filled(item, ""))]
        if not spec.startswith("some"):
            return (spec or " ").join(items)
        most = int(spec[4:] or 8)
        return "; ".join(items) if len(items) <= most else say("more", items=items[:most], more=len(items) - most)
    if spec.startswith("#"):
        return f"{value:.0f} {templates()[f'noun.{spec[1:]}'][int(value != 1)]}"
    if spec in ("before", "sentence"):
        text = words(value)
        return text[:1].upper() + text[1:] if spec == "sentence" else text and f"{text}, "
    return format(words(value), spec)


def cure(found: Problem) -> str:
    """The variant's own, or else that of the problem's code."""
    own = f"{found.message.code}-cure"
    return say(own if own in templates() else f"{found.code}.cure", **found.message.params)


def labelled(section: str, **values: Any) -> dict[str, Any]:
    """Each value under the words of its key in that section."""
    return {say(f"{section}.{key.replace('_', '-')}"): value for key, value in values.items()}
