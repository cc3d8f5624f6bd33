"""Whose ratings differ between a workplace as it is and as an act would leave it."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from batch.archive.run_outcome import OpenArchive
from batch.model.months import month_name

_COLUMNS = ["speed", "month", "event", "id", "name", "before", "after", "difference", "is_published"]


@dataclass(frozen=True)
class Effect:
    """The ratings that an act changes, the largest difference first.

    A player has a row for the last published list that differs, and one for the last draft; or one for each single
    event.
    """

    table: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=_COLUMNS))
    players: int = 0  # how many of them move. A first figure on a draft is no move
    corrected: tuple[tuple[str, str], ...] = ()  # the speed and month of each published list that would differ


def effect_on_lists(before: OpenArchive, after: OpenArchive) -> Effect:
    """Compares each list that either archive has rated anew, and the newest. The others are the ledger's in both."""
    parts = []
    for speed in dict.fromkeys([*before.replays, *after.replays]):
        replays = [archive.replays[speed] for archive in (before, after) if speed in archive.replays]
        newest = max(replay.newest for replay in replays)
        months = sorted({newest, *(month for replay in replays for month in replay.rated_months if month < newest)})
        old, new = _ratings(before, speed, months), _ratings(after, speed, months)
        pairs = _pairs(before.people.table.loc[old.index], after.people.table.loc[new.index])
        for month in months:
            both = pairs.assign(before=pairs["old"].map(old[month]), after=pairs["new"].map(new[month]))
            is_published = before.published.has(speed, month)
            parts.append(_differing(both).assign(speed=speed, month=month_name(month), is_published=is_published))
    table = pd.concat(parts, ignore_index=True).assign(event="")
    corrected = table.loc[table["is_published"], ["speed", "month"]].drop_duplicates()
    # A figure that moves matters more than a later one that is new.
    table = table.sort_values("before", key=pd.notna, kind="stable")
    table = table.drop_duplicates(["speed", "old", "new", "is_published"], keep="last")
    return _effect(table, tuple(corrected.itertuples(index=False, name=None)))


def effect_on_events(before: pd.DataFrame, after: pd.DataFrame) -> Effect:
    """Compares the new ratings in two tables `players` of single events."""
    if before.empty:
        return Effect()
    pairs = _pairs(before, after, ["event"])
    both = pairs.assign(before=pairs["old"].map(_new_ratings(before)), after=pairs["new"].map(_new_ratings(after)))
    return _effect(_differing(both).assign(speed="", month="", is_published=False))


def _new_ratings(players: pd.DataFrame) -> pd.Series:
    return pd.to_numeric(players["new_rating"]).astype(float)


def _differing(both: pd.DataFrame) -> pd.DataFrame:
    return both[both["before"].fillna(0) != both["after"].fillna(0)]


def _effect(table: pd.DataFrame, corrected: tuple[tuple[str, str], ...] = ()) -> Effect:
    moved = table[table["before"].notna() | table["is_published"]]
    table = table.assign(difference=table["after"] - table["before"])
    table = table.sort_values("difference", key=abs, ascending=False, kind="stable", ignore_index=True)
    return Effect(table[_COLUMNS], len(moved.drop_duplicates(["id", "name"])), corrected)


def _ratings(archive: OpenArchive, speed: str, months: list[int]) -> pd.DataFrame:
    """Returns the ratings in force in those months, a column each, by person. Whoever has none is left out."""
    replay = archive.replays.get(speed)
    ratings = pd.DataFrame(np.nan, archive.people.table.index, months)
    for month in months:
        if replay and (listed := [own for own in replay.months if own <= month]):
            ratings[month] = replay.months[listed[-1]].rating.astype(float)
    return ratings.dropna(how="all")


def _pairs(before: pd.DataFrame, after: pd.DataFrame, within: list[str] | None = None) -> pd.DataFrame:
    """Returns each person's ID and name, with their index in both tables: `old` and `new`, of which one may be blank.

    A newcomer's key may differ between two runs, and an act may change an ID, a name or an event's title. So people
    are paired by all of those, and the rest by less.
    """
    shown = ["id", "name", *(within or [])]
    old = before[shown].fillna("").astype(object).assign(old=before.index)
    new = after[shown].fillna("").astype(object).assign(new=after.index)
    pairs = []
    for keys in (shown, ["id", "name"], ["name"], ["id"]):
        sides = [side[(side[keys] != "").any(axis="columns")] for side in (old, new)]
        sides = [side.assign(namesake=side.groupby(keys).cumcount()) for side in sides]
        paired = sides[1].merge(sides[0][[*keys, "namesake", "old"]], on=[*keys, "namesake"])
        old, new = old[~old["old"].isin(paired["old"])], new[~new["new"].isin(paired["new"])]
        pairs.append(paired.drop(columns="namesake"))
    return pd.concat([*pairs, old, new], ignore_index=True)
