"""The frozen lists. Each is a CSV file, beside a record of whose games it rested on. Neither is ever rewritten."""

import io
from pathlib import Path

import numpy as np
import pandas as pd

from batch.archive.months import month_name, parse_month
from batch.archive.settings import Settings
from batch.model.names import name_key
from batch.model.problems import Refusal, problem
from batch.people.register import Register
from batch.readers.containers.grid import clean

PUBLISHED = "published"


def list_path(settings: Settings, speed: str, month: int) -> Path:
    return settings.folder / PUBLISHED / f"{month_name(month)}-{speed}.csv"


def entries_path(settings: Settings, speed: str, month: int) -> Path:
    return settings.folder / PUBLISHED / f"{month_name(month)}-{speed}-entries.csv"


def published_months(settings: Settings, speed: str) -> list[int]:
    months = (parse_month(path.name[:7]) for path in (settings.folder / PUBLISHED).glob(f"????-??-{speed}.csv"))
    return sorted(month for month in months if month is not None)


def read_frozen(path: Path, texts: tuple[str, ...], numbers: tuple[str, ...] = ()) -> pd.DataFrame:
    """Every column as text, but for `numbers`. Raises Refusal if one that is named is missing."""
    try:
        table = pd.read_csv(io.BytesIO(path.read_bytes()), dtype=object, na_filter=False, encoding="utf-8-sig")
        escaped = {key: table[key].map(clean) for key in texts if table[key].str.startswith("'").any()}
        return table.assign(**escaped, **{key: pd.to_numeric(table[key]).astype(float) for key in numbers})
    except (OSError, ValueError, KeyError) as fault:
        raise Refusal(
            problem("published-damaged", f"The published file cannot be read ({type(fault).__name__}).", str(path))
        ) from None


def people_in(table: pd.DataFrame, register: Register) -> np.ndarray:
    """The person on each row of a published file; -1 for one whom the archive no longer knows, -2 for a namesake."""
    person = register.find_ids(table["id"])
    for at in np.flatnonzero(person < 0):
        if not table["id"].iat[at] and (found := register.named(name_key(table["name"].iat[at]))):
            without_id = [one for one in found if not register.facts["id"][one]] or found
            person[at] = without_id[0] if len(without_id) == 1 else -2
    return person
