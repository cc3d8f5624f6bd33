"""One player's ratings on the lists before the opening, in words."""

from collections.abc import Iterator

import pandas as pd

from batch.reports.documents.explanation import paragraph
from batch.reports.words import say, words


def at_changes(rows: pd.DataFrame) -> pd.DataFrame:
    """Returns the rows of `Histories.earlier` that a graph needs: the first and the last of each rating."""
    ratings = rows.groupby(["person", "speed"])["rating"]
    return rows[(rows["rating"] != ratings.shift()) | (rows["rating"] != ratings.shift(-1))]


def peak_sentence(rows: pd.DataFrame) -> str:
    """Returns the sentence that names the list and the cell of the highest rating among one speed's rows."""
    row = next(rows.dropna(subset="peak").itertuples())
    return say("earlier.peak", rating=row.peak, month=row.month, source=row.peak_source)


def changes_text(rows: pd.DataFrame) -> str:
    """Returns one speed's first rating and each other one that follows, with their months."""
    changed = rows[rows["rating"] != rows["rating"].shift()]
    return "; ".join(f"{row.month}: {row.rating:g}" for row in changed.itertuples())


def earlier_lines(rows: pd.DataFrame) -> Iterator[str]:
    """Yields what `explain` says of one speed's rows, if there are any."""
    if len(rows):
        yield ""
        yield say("earlier.title")
        yield paragraph("", changes_text(rows))
        yield paragraph("", peak_sentence(rows))


def earlier_table(rows: pd.DataFrame) -> pd.DataFrame:
    """Returns the rows as those of the table "history"."""
    working = [
        say("earlier.record") if pd.isna(row.peak) else peak_sentence(rows.loc[[row.Index]])
        for row in rows.itertuples()
    ]
    return rows[["speed", "month"]].assign(listed=rows["rating"], working=working, source=rows["source"].map(words))
