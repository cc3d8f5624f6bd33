"""Warns of events whose public titles may point to a hidden player."""

from collections.abc import Iterator, Sequence

import pandas as pd

from batch.facts.workbook_layout import NOT_PUBLIC, Facts
from batch.ledger.stored_events import Version
from batch.model.event import EventInfo
from batch.model.hidden import Hidden
from batch.model.problems import Problem
from batch.reports.documents.hidden_names import with_part_of_name


def telling_titles(
    infos: Sequence[EventInfo], versions: Sequence[Version], people: pd.DataFrame, hidden: Hidden, facts: Facts
) -> Iterator[Problem]:
    """A warning of the titles with one word of a hidden name. Only the officer knows whether it is a town's.

    `infos` are of this run's events, and `versions` are the ledger's.
    """
    if not hidden.names:
        return
    in_this_run = {info.number for info in infos}
    earlier = [version.info for version in versions if version.info.number not in in_this_run]
    titles = sorted({info.name for info in (*earlier, *infos) if info.is_titled})
    shown = people["name"][~people.index.isin(hidden.people) & ~people["pending"]]
    if telling := with_part_of_name(titles, hidden.names, shown):
        yield facts.problem(NOT_PUBLIC, 0, "name-in-title", events=telling)
