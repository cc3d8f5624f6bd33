"""The frozen lists. Each is a CSV file, beside a record of whose games it rested on. Neither is ever rewritten."""

import io
from pathlib import Path

import numpy as np
import pandas as pd

from batch.archive.months import first_day, month_name, parse_month
from batch.archive.record import Month, own_columns
from batch.archive.settings import Settings
from batch.model.columns import LIST
from batch.model.lists import RatingList
from batch.model.messages import Message
from batch.model.problems import Refusal, problem
from batch.model.reasons import chosen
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
        raise Refusal(problem("published-damaged", path, cause=type(fault).__name__)) from None


def events_on(settings: Settings, speed: str, month: int) -> set[str]:
    """The names of the events that a list rested on, if it is published."""
    is_published = list_path(settings, speed, month).exists()
    return set(read_frozen(entries_path(settings, speed, month), ("event",))["event"]) if is_published else set()


def frozen_list(settings: Settings, speed: str, record: Month, register: Register) -> RatingList:
    """A list as it was published. Its column k_reason is stored in English, and is read back into messages."""
    own = own_columns(record.edition)
    texts, numbers = (tuple(key for key in LIST if (LIST[key].kind == "text") == is_text) for is_text in (True, False))
    players = read_frozen(list_path(settings, speed, record.month), texts, numbers)
    is_assumed, is_given = (players["k_reason"].str.startswith(start) for start in ("assumed", "as in"))
    players = players.assign(
        **{column.key: pd.to_numeric(players.get(column.key, np.nan)) for column in own},
        k_assumed=is_assumed,
        k_reason=chosen((is_given, Message("k.public-listed")), (~is_given, players["k_reason"])),
    )
    assumed = int((is_assumed & (players["games"] > 0)).sum())
    return RatingList(
        first_day(record.month), speed, record.edition, own, players.set_axis(register.on_published(players)), assumed
    )
