"""What is only for the officer, told by a message's code."""

from dataclasses import replace
from typing import Any

from batch.model.event import EventInfo, Origin, Source
from batch.model.messages import Message

# A K's file and cell are the officer's business, and the officer's own words may accuse someone.
_IN_PUBLIC = {
    "k.file": "k.public-file",
    "k.list": "k.public-list",
    "k.typed": "k.public-typed",
    "k.option": "k.public-option",
    "k.as-in": "k.public-listed",
    "game.ruled-out": "game.public-ruled-out",
    "game.faulty": "game.public-faulty",
    "month.adjusted": "month.public-adjusted",
    "correction.adjustment": "correction.public-adjustment",
}


def for_public(text: Any) -> Any:
    """The same message, and every one within it, as anybody may read it."""
    if isinstance(text, tuple):
        return tuple(map(for_public, text))
    if not isinstance(text, Message):
        return text
    return Message(_IN_PUBLIC.get(text.code, text.code), **{key: for_public(own) for key, own in text.params.items()})


def public_info(info: EventInfo) -> EventInfo:
    date_source, speed_source = (
        Origin.ASSUMED if flag else Origin.NOWHERE for flag in (info.date_is_guessed, info.speed_is_assumed)
    )
    return replace(info, source=Source(""), sha256="", date_source=date_source, speed_source=speed_source)
