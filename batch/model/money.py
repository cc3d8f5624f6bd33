"""The fee for a game. Money is counted in whole cents, so that every total is exact."""

import re
from typing import NamedTuple

_AMOUNT = re.compile(r"([0-9]{1,7})(?:[.,]([0-9]{1,2}))?")


class Fee(NamedTuple):
    """What one player's game costs. With no cents, there is no fee."""

    cents: int = 0
    currency: str = ""


def cents_in(amount: object) -> int | None:
    """Returns the cents in an amount like 2, 0.5 or "0,50"; None for anything else, such as a fraction of a cent."""
    match = _AMOUNT.fullmatch(str(amount).strip())
    return int(match[1]) * 100 + int((match[2] or "").ljust(2, "0")) if match else None


def amount_text(cents: int) -> str:
    """Returns the amount as the settings hold it, like 0.50."""
    return f"{cents // 100}.{cents % 100:02}"
