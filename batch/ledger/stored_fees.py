"""The fees of the published lists, and what their statements have charged."""

import pandas as pd

from batch.ledger.database import Ledger
from batch.model.money import Fee

# One player's games in the event with that `number`.
CHARGES = {"number": int, "person": int, "event": object, "organiser": object, "club": object, "games": int}
# Games of the list of `month`, on the statement of a later one. They are negative where they are paid back.
LATE_CHARGES = CHARGES | {"month": int, "charged_in": int}
_FEES = "fees"


def read_fees(ledger: Ledger) -> dict[int, Fee]:
    """The fee of each revision that was published with one, by its ID."""
    return {id: Fee(cents, currency) for id, cents, currency in ledger.about(_FEES, [])}


def set_fee(ledger: Ledger, id: int, fee: Fee) -> None:
    ledger.set_about(_FEES, [*ledger.about(_FEES, []), [id, *fee]])


def read_charges(ledger: Ledger, speed: str, month: int) -> pd.DataFrame | None:
    """The CHARGES for a list's own games when it was first published; None if none were stored."""
    return ledger.about(f"charges {speed} {month}", None)


def set_charges(ledger: Ledger, speed: str, month: int, charges: pd.DataFrame) -> None:
    ledger.set_about(f"charges {speed} {month}", charges)


def read_late_charges(ledger: Ledger, speed: str) -> pd.DataFrame:
    """All LATE_CHARGES of that speed. One counts as charged only while the list of `charged_in` is published."""
    return ledger.about(f"late charges {speed}", pd.DataFrame(columns=list(LATE_CHARGES))).astype(LATE_CHARGES)


def set_late_charges(ledger: Ledger, speed: str, charges: pd.DataFrame) -> None:
    ledger.set_about(f"late charges {speed}", charges)
