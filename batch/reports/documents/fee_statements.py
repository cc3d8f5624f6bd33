"""The statements of fees, for each organiser and for each club. Both share out the same total, and are never public."""

from collections.abc import Iterator

import pandas as pd

from batch.model.columns import FEE_TOTALS, FEES
from batch.reports.documents.cells import ReportTable
from batch.reports.words import say

_HEADINGS = {"organiser": "fee.by-organiser", "club": "fee.by-club"}
PAYERS = tuple(_HEADINGS)


def charged(lines: pd.DataFrame) -> pd.DataFrame:
    """Returns those lines of the table `fees` that have a fee."""
    return lines[lines["cents"] != 0] if len(lines) else lines


def _summed(lines: pd.DataFrame, *keys: str) -> pd.DataFrame:
    """Returns the games and the amount for each value of the keys. Currencies are never added together."""
    sums = lines.groupby([*keys, "currency"])[["games", "cents"]].sum().reset_index()
    return sums.assign(amount=sums["cents"] / 100)


def fee_totals(lines: pd.DataFrame, payer: str) -> pd.DataFrame | None:
    """Returns what each organiser or club owes; None if nothing has a fee."""
    lines = charged(lines)
    return _summed(lines, payer) if len(lines) else None


def _payers_in(lines: pd.DataFrame) -> list[str]:
    """Returns the kinds of payer that get a table: none without a fee, and clubs only if any is known."""
    if lines.empty:
        return []
    return [payer for payer in PAYERS if payer == "organiser" or (lines[payer] != "").any()]


def _table(payer: str, keys: list[str], rows: pd.DataFrame, lines: pd.DataFrame) -> ReportTable:
    """Returns the rows as a table that ends with the total of all the `lines`."""
    rows = rows.assign(**{payer: rows[payer].mask(rows[payer] == "", say("fee.not-known"))})
    total = _summed(lines).assign(**{payer: say("fee.total")}, event="", late_for="")
    rows = pd.concat([rows, total], ignore_index=True)
    return ReportTable(say(_HEADINGS[payer]), [FEES[key] for key in keys], rows)


def statements(lines: pd.DataFrame) -> Iterator[ReportTable]:
    """Yields one list's statements: each payer's events, and then that payer's total."""
    lines = charged(lines)
    for payer in _payers_in(lines):
        late = ["late_for"] if (lines["late_for"] != "").any() else []
        of_events = _summed(lines, payer, "event", "number", "late_for", "fee")
        of_payers = _summed(lines, payer).assign(event=say("fee.total"), late_for="")
        rows = pd.concat([of_events, of_payers]).sort_values(payer, kind="stable")
        yield _table(payer, [payer, "event", *late, "games", "fee", "amount", "currency"], rows, lines)


def total_tables(lines: pd.DataFrame) -> Iterator[ReportTable]:
    """Yields each payer's total over the lines of any number of lists."""
    lines = charged(lines)
    for payer in _payers_in(lines):
        yield _table(payer, list(FEE_TOTALS[f"fees-by-{payer}"]), _summed(lines, payer), lines)
