"""Something to say, as a code with parameters. Its words are made last, in `reports/words`."""

from collections.abc import Iterable, Mapping
from typing import Any


class Message:
    """A parameter is a number, a date, a user's own text, another message, or a sequence of those."""

    __slots__ = ("code", "params")

    def __init__(self, code: str, /, **params: Any) -> None:
        self.code = code
        self.params: Mapping[str, Any] = {
            key: tuple(value) if isinstance(value, list) else value for key, value in params.items()
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.code, self.params) == (other.code, other.params)

    def __hash__(self) -> int:
        return hash((self.code, *self.params.values()))

    def __repr__(self) -> str:
        return f"Message({self.code!r}, **{self.params!r})"


Text = Message | str  # a str is a user's own text, an address such as C5, or ""


def code_of(text: Any) -> str:
    return text.code if isinstance(text, Message) else ""


def sentences(parts: Iterable[Text]) -> Text:
    said = [part for part in parts if part]
    return Message("sentences", parts=said) if said else ""


def rating_or_unrated(rating: float) -> Text:
    return f"{rating:.0f}" if rating > 0 else Message("rating.none")
