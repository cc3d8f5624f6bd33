"""Gathers what the rating site shows: the lists as they were frozen, and the replay's sums behind them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from batch.archive.history import histories
from batch.archive.lists import rating_list
from batch.archive.opened import Archive
from batch.archive.published import list_path, people_in, published_months, read_frozen
from batch.archive.replay import Replay
from batch.disk.atomic import write_folder
from batch.model.lists import RatingList
from batch.reports.formats.html.site import site_files
from batch.reports.style import Style

SITE = "site"


def write_site(archive: Archive, replays: dict[str, Replay], keep: np.ndarray, out: Path, style: Style) -> Path:
    months = {
        speed: [month for month in published_months(archive.settings, speed) if month in replays[speed].months]
        for speed in replays
    }
    lists = [_frozen(archive, replays[speed], month) for speed, own in months.items() for month in own]
    history = histories(archive, replays.values(), keep, {speed: own[-1] for speed, own in months.items() if own})
    write_folder(out / SITE, site_files(lists, history, replace(style, public=True)))
    return out / SITE / "index.html"


def _frozen(archive: Archive, replay: Replay, month: int) -> RatingList:
    made = rating_list(archive, replay, month, annotated=False)
    texts = tuple(key for key, column in made.columns.items() if column.kind == "text")
    numbers = tuple(
        key for key, column in made.columns.items() if column.kind != "text" and column not in made.own_columns
    )
    players = read_frozen(list_path(archive.settings, replay.speed, month), texts, numbers)
    own = {column.key: pd.to_numeric(players.get(column.key, np.nan)) for column in made.own_columns}
    players = players.assign(**own, k_assumed=players["k_reason"].str.startswith("assumed"))
    return replace(made, players=players.set_axis(people_in(players, archive.people.register)))
