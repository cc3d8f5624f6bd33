"""What the graph on a player's page shows: the rating from list to list, and the times without one."""

from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from batch.model.list_results import Frozen
from batch.reports.words import say


class GraphPoint(NamedTuple):
    month: str  # like 2025-01
    rating: int  # 0 for none
    is_repeat: bool = False  # it only carries the point before it up to the next change


def previous_lists(lists: Sequence[Frozen], speed: str) -> dict[str, str]:
    """By the month of each list of that speed, the month of the one before it."""
    return {later: earlier for earlier, later in pairwise(frozen.month for frozen in lists if frozen.speed == speed)}


def graph_points(
    months: Sequence[Any], previous_list: Mapping[str, str], earlier: Sequence[Any] = ()
) -> list[GraphPoint]:
    """The points for one player's rows of `Site.earlier` and `Site.months`; none if they would not make a graph.

    Those rows skip the lists on which nothing happened. The rating held there, and did not creep to the next one.
    """
    points: list[GraphPoint] = []
    for row in months:
        held_until = previous_list.get(row.month, "")
        if points and held_until > points[-1].month:
            points.append(GraphPoint(held_until, points[-1].rating, is_repeat=True))
        points.append(GraphPoint(row.month, int(row.rating) if row.rating > 0 else 0))
    points[:0] = [GraphPoint(row.month, int(row.rating + 0.5)) for row in earlier]
    return points if len(points) > 1 and any(point.rating for point in points) else []


def graph_key(points: Sequence[GraphPoint]) -> str:
    """The sentence that names the lists on which the player had no rating; "" if there are none."""
    spans = []
    for is_unrated, run in groupby(points, key=lambda point: not point.rating):
        if not is_unrated:
            continue
        months = [point.month for point in run]
        if months[-1] == points[-1].month:
            spans.append(say("site.since", first=months[0]))
        elif len(months) > 1:
            spans.append(say("site.from-to", first=months[0], last=months[-1]))
        else:
            spans.append(months[0])
    return say("site.graph-key", months=spans) if spans else ""
