"""The order in which games were played, for rules under which ratings move after each one."""

from collections.abc import Sequence
from datetime import date

import numpy as np
import pandas as pd

from batch.model.event import Event, EventInfo
from batch.model.schemas import NOBODY


def games_to_rate(event: Event) -> pd.DataFrame:
    """Returns the games of an event that is rated alone; with their order, if its rules go game by game."""
    if event.info.edition.per != "game":
        return event.games
    last_day = event.info.end or event.info.start
    alone = pd.DataFrame({"name": [""], "version": 0, "table": 0, "end": last_day.toordinal() if last_day else 0})
    return with_turns(event.games.assign(event=0), [event.info], alone)


def with_turns(games: pd.DataFrame, infos: Sequence[EventInfo], placements: pd.DataFrame) -> pd.DataFrame:
    """Adds the columns of TURNS. `placements` has each event's `name`, `version`, `table` and `end`.

    Games go by their day. Within a day they go file by file, a game list by its rows and a crosstable by its rounds.
    An event in which a game has no date is taken as played on its last day, round by round.
    """
    event, is_dated = games["event"], games["day"] > 0
    of_games = placements[["version", "table", "end"]].assign(name=placements["name"].rank(method="dense"))
    of_games = of_games.take(event).set_axis(games.index)
    is_game_list = pd.Series(np.array([info.is_game_list for info in infos], dtype=bool)[event], games.index)
    lacks_dates = event.isin(event[~is_dated & (games["opponent"] != NOBODY)])
    last_day = of_games["end"].where(of_games["end"] > 0, games.get("start", 0))
    day = games["day"].where(is_dated & ~lacks_dates, last_day)

    # Files go by their events' names, so that renaming one changes no figure.
    file = of_games.groupby([day, "table"])[["name", "version"]].transform("min")
    keys = [
        day,
        file["name"],
        file["version"],
        of_games["version"].mask(is_game_list, 0),  # the sections of a crosstable
        games["round"].mask(is_game_list & ~lacks_dates, 0),
        games["row"].where(is_game_list, 0),
        games["slot"],
        np.minimum(games["player"], games["opponent"]),
        np.maximum(games["player"], games["opponent"]),
    ]
    turn = np.empty(len(games), dtype=np.int32)
    turn[np.lexsort(keys[::-1])] = np.arange(len(games))
    years = {ordinal: date.fromordinal(ordinal).year for ordinal in day[day > 0].unique().tolist()}
    has_some_dates = lacks_dates & event.isin(event[is_dated])
    return games.assign(
        turn=turn,
        year=day.map(years).astype(float),
        order_is_assumed=(games["round"] == 0) & (has_some_dates | ~is_game_list),
    )
