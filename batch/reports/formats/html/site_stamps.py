"""Numbers that change when something shown on a page of the site does, so that only such pages are made again.

Stamps are added up as unsigned integers that wrap around, which numpy does and pandas does not promise.
"""

import numpy as np
import pandas as pd

from batch.reports.documents.site_content import Site

_SHOWN_OF_A_GAME = [
    "speed", "month", "day", "is_dated", "round", "colour", "result", "rating", "opponent_rating", "expected", "k",
    "change", "reason",
]  # fmt: skip


def row_stamps(rows: pd.DataFrame) -> np.ndarray:
    return pd.util.hash_pandas_object(rows, index=False).to_numpy()


def game_stamps(site: Site) -> np.ndarray:
    """A stamp for each game. Positions of people and events shift from month to month, so their names stand in."""
    games = site.games
    people = row_stamps(site.people[["name", "page"]])
    events = row_stamps(site.events[["event", "page"]])
    of_opponent = [column.key for column in site.source.history.opponent_columns]
    shown = games[list(dict.fromkeys([*_SHOWN_OF_A_GAME, *of_opponent]))]
    return row_stamps(
        shown.assign(player=people[games["person"]], other=people[games["other"]], event=events[games["event"]])
    )


def person_stamps(site: Site, of_games: np.ndarray, remarks: pd.DataFrame) -> np.ndarray:
    """A stamp for each row of `site.people`, from the person's details, games, months, standing and remarks."""
    stamps = row_stamps(site.people).copy()
    np.add.at(stamps, site.games["person"], of_games)
    for rows in (site.months, site.earlier, site.source.standing, remarks):
        rows = rows[rows["person"].between(0, len(stamps) - 1)]
        np.add.at(stamps, rows["person"], row_stamps(rows.drop(columns="person")))
    return stamps


def address_stamps(site: Site) -> dict[str, int]:
    """By each list's month, a stamp of the addresses to which it may link: of all who were listed by then.

    An address changes with an ID or a name, and may then pass to a namesake.
    """
    first_months = site.months.drop_duplicates(["person", "speed"])
    stamps = row_stamps(site.people["page"].iloc[first_months["person"]].reset_index())
    months = first_months["month"].to_numpy(str)
    return {frozen.month: int(stamps[months <= frozen.month].sum()) for frozen in site.source.lists}
