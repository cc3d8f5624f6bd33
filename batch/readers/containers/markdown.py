"""Markdown's marks, which are no part of a name or a result."""

import html
import re

_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n)+---$", re.MULTILINE)
_RULE = re.compile(r"^[\s|+:]*[-=_]{3,}[-=_\s|+:]*$|^```\w*$|^(?=[^|]*\|)(?=[^-]*-)[\s|:-]+$")
_SIGN = re.compile(r"\]\(|\*\*[\w(½]|`[0-9½]|<sup>|:\w{1,30}_\w{1,30}:")
_HEADING = re.compile(r"^(?:#{1,6} ?\w|---$)", re.MULTILINE)
# Each keeps its first group. Stars with a space or a bar between them are a grid's diagonal.
_MARKUP = [
    re.compile(pattern)
    for pattern in (
        r"\[([^\[\]|]*\w[^\[\]|]*)\]\([^()\s]*\)",
        r"()\[[^\[\]|]*\]\([^()\s]*\)|:\w{1,30}_\w{1,30}:",
        r"(?<=\s)\*([\w(][^*|\t]*)(?<! )\*",
        r"\*\*([\w(½+][^*|\t]*)\*\*",
        r"`([^`|]+)`",
        r"()<sup>[^<]*</sup>(?!/)",
    )
]
_LONGEST_LINE, _LOOKED_AT = 2_000, 100_000


def plain_lines(text: str) -> list[str]:
    """The text's lines, without rules, emphasis and links. Of the front matter, only the title is left."""
    if front := _FRONT_MATTER.match(text):
        text = "\n".join(map(_title_line, front[0].split("\n"))) + text[front.end() :]
    lines = ["" if len(line) < 500 and _RULE.match(line) else line for line in text.split("\n")]
    return list(map(_without_markup, lines)) if _SIGN.search(text[:_LOOKED_AT]) else lines


def is_markdown(text: str) -> bool:
    """Whether text with some HTML in it is Markdown, whose lines stay lines."""
    return bool(_HEADING.search(text)) and not re.search("<(?:html|body|!doctype)", text, re.IGNORECASE)


def _title_line(line: str) -> str:
    key, _, title = line.partition(":")
    return "title: " + html.unescape(title.strip().strip("\"'")) if key == "title" else ""


def _without_markup(line: str) -> str:
    for markup in _MARKUP if len(line) < _LONGEST_LINE else ():
        line = markup.sub(r"\1", line)
    return line
