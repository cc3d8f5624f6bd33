"""Words from messages. English is a folder of TOML files, in which a code leads to a template; each other
language is a gettext catalogue of those templates.

A template is a Python format string, with these additions:

    {games:#game}      the number with the noun's right form, from the table `noun`
    {games:#a|b|c}     the number with one of these forms, in the order of the language's plurals
    {games:~is|are}    the form alone
    {names:some}       the first 8 of a sequence, and how many more there are; `some 200` for 200
    {parts:; }         a sequence with that separator; a space by default
    {sheet:before}     the text and a comma, or nothing for none
    {why:sentence}     the text with its first letter in capitals; `lower` for all in small letters
    {speed:term}       a word that tables hold in English; `Term` with a capital
    {day:month}        the month and year of a date
    {total:figure}     a number that is text already
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date
from functools import cache
from string import Formatter
from typing import Any

from batch.model.messages import Message, Text
from batch.model.problems import Problem
from batch.reports.words.languages import ENGLISH, language_of, templates

_ISO_DAY = re.compile("[0-9]{4}-[0-9]{2}-[0-9]{2}")
_spoken = ContextVar("language", default=ENGLISH)
_is_on_desk = ContextVar("is_on_desk", default=False)


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Makes words come in that language, within a `with` block or a decorated function.

    Jobs speak English, as CSV and JSON do, and change language only to write for people.
    """
    token = _spoken.set(code)
    try:
        yield
    finally:
        _spoken.reset(token)


@contextmanager
def on_the_desk() -> Iterator[None]:
    """Makes the words under `on-desk` stand in for those with the same code, within a `with` block."""
    token = _is_on_desk.set(True)
    try:
        yield
    finally:
        _is_on_desk.reset(token)


def spoken() -> str:
    """The code of the language that words now come in."""
    return _spoken.get()


@cache
def _parts(language: str, code: str) -> list[tuple[str, str | None, str | None, str | None]]:
    return list(Formatter().parse(language_of(language).templates[code]))


def say(code: str, /, **params: Any) -> str:
    """The words of that code in the spoken language, with the parameters filled in."""
    if _is_on_desk.get() and f"on-desk.{code}" in templates():
        code = f"on-desk.{code}"
    parts = _parts(_spoken.get(), code)
    return "".join([text + _filled(params[key], spec or "") if key else text for text, key, spec, _ in parts])


def words(text: Text) -> str:
    """A message in the spoken language. A plain text stays as it is."""
    return say(text.code, **text.params) if isinstance(text, Message) else text


def term(text: str) -> str:
    """Translates a speed, a result, a status, or a sentence of the rules' own files. Any other text stays as it is."""
    return language_of(_spoken.get()).terms.get(text, text)


def figure(text: str) -> str:
    """A number written in English, with the language's own marks."""
    return text.translate(language_of(_spoken.get()).marks)


def day_text(day: date | str) -> str:
    """A day as the language writes it. A text that is not an ISO date stays as it is."""
    if _spoken.get() == ENGLISH or not _ISO_DAY.fullmatch(str(day)):
        return str(day)
    try:
        return language_of(_spoken.get()).dated(date.fromisoformat(str(day)), "day")
    except ValueError:  # such as 2025-13-45
        return str(day)


def month_text(day: date | str) -> str:
    """The month and the year in words, of a day or of a text like 2025-01."""
    day = date.fromisoformat(f"{day}-01") if isinstance(day, str) else day
    return f"{day:%B %Y}" if _spoken.get() == ENGLISH else language_of(_spoken.get()).dated(day, "month")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


_SHAPES: dict[str, Callable[[Any], str]] = {
    "before": lambda text: f"{text}, " if text else "",
    "sentence": capital,
    "lower": str.lower,
    "term": term,
    "Term": lambda text: capital(term(text)),
    "month": month_text,
    "figure": figure,
}


def _filled(value: Any, spec: str) -> str:
    """A parameter as text. `spec` is what follows the colon in its field."""
    if isinstance(value, tuple | list):
        return _listed(value, spec)
    if spec.startswith(("#", "~")):
        language = language_of(_spoken.get())
        forms = spec[1:].split("|") if "|" in spec else language.templates[f"noun.{spec[1:]}"]
        form = forms[language.plural(round(value))]
        return f"{value:.0f} {form}" if spec[0] == "#" else form
    if spec in _SHAPES:
        return _SHAPES[spec](words(value))
    if isinstance(value, date):
        return day_text(value)
    text = format(words(value), spec)
    return text if isinstance(value, str | Message) else figure(text)


def _listed(values: tuple[Any, ...] | list[Any], spec: str) -> str:
    """A sequence as text, without its empty items. `spec` is a shape for each item, a separator, or `some`."""
    shape, separator = (spec, "") if spec in _SHAPES else ("", spec)
    items = list(filter(None, (_filled(value, shape) for value in values)))
    if not spec.startswith("some"):
        return (separator or " ").join(items)
    most = int(spec.removeprefix("some") or 8)
    return "; ".join(items) if len(items) <= most else say("more", items=items[:most], more=len(items) - most)


def has_own_cure(problem: Problem) -> bool:
    """Whether the problem's variant has a cure other than that of its code."""
    return f"{problem.message.code}-cure" in templates()


def cure(problem: Problem) -> str:
    """What to do about a problem: the cure of its variant, or else that of its code."""
    code = f"{problem.message.code}-cure" if has_own_cure(problem) else f"{problem.code}.cure"
    return say(code, **problem.message.params)
