"""What the earlier lists mean for a run: whom only they know, and whose stated K they end."""

from collections.abc import Iterable, Iterator

import numpy as np

from batch.model.earlier import UNMATCHED
from batch.model.problems import Problem, problem
from batch.period.identify import People
from batch.period.replay import Replay


def only_earlier(people: People, replays: Iterable[Replay]) -> np.ndarray:
    """Returns the people of the earlier lists who have been on no list since, and are in no open event."""
    if people.earlier is None:
        return np.zeros(0, dtype=int)
    rated = [np.flatnonzero(~np.isnan(replay.months[max(replay.months)].highest)) for replay in replays]
    others = np.concatenate([[UNMATCHED], list(people.register.listed), people.of_seat, *rated])
    return np.setdiff1d(people.earlier.entries["person"], others)


def ended_ks(replay: Replay) -> Iterator[Problem]:
    """Yields a warning where new earlier lists show that a K on the opening list is out of date."""
    earlier, month = replay.people.earlier, replay.calendar.opening
    if earlier is None or not earlier.is_new or "k_listed" not in replay.system.state:
        return
    stated = replay.opening_players.dropna(subset=["k", "rating"])
    closing = replay.months[month].closing.loc[stated.index]
    ended = stated[closing["k"].isna() & (closing["k_listed"] < stated["k"])]
    if len(ended):
        yield problem("history-ends-k", replay.lists[month].file, names=ended["name"].tolist())
