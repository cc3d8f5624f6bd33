"""Another release may have corrected a rule. Published figures then move only if the officer accepts that."""

from dataclasses import replace
from typing import Any

import pandas as pd

from batch.archive.migration import REMARKS
from batch.archive.pipeline import work_out_published
from batch.archive.run_inputs import Request, Sources
from batch.archive.run_outcome import OpenArchive
from batch.disk.stamps import stamp_of_program
from batch.facts.confirmations import subject_of
from batch.ledger.stored_lists import read_corrections
from batch.model.messages import Message, rating_or_unrated
from batch.model.months import month_name
from batch.model.problems import problem

_MOST_NAMED = 20
Ratings = dict[str, dict[int, pd.Series]]  # by speed, month and person


def after_upgrade(sources: Sources) -> Sources:
    """The sources, with a question if this release gives other figures than were published.

    If the officer's answer is to keep those, the sources have the shifts that do so.
    """
    ledger = sources.published.ledger
    if not _is_from_other_release(sources):
        return sources
    subject = subject_of(stamp_of_program(), ledger.about("publication", 0))
    keeps = sources.context.facts.confirmed(subject)
    if keeps is False:
        return sources
    archive = work_out_published(sources, Request(from_opening=True))
    expected = _as_last_given(archive)
    moved = _moved(archive, expected)
    if not moved:
        return sources
    if keeps:
        kept = work_out_published(replace(sources, to_keep=expected), Request(from_opening=True))
        return replace(sources, kept=_shifts(kept))
    code = "to-confirm.migrated" if ledger.is_in_memory else "to-confirm.upgraded"
    details: dict[str, Any] = {"subject": subject, "count": len(moved), "figures": moved[:_MOST_NAMED]}
    if ledger.is_in_memory and (cells := ledger.about(REMARKS, [])):
        code, details = "to-confirm.remarks", details | {"cells": cells}
    return replace(sources, problems=[*sources.problems, problem(code, ledger.folder, **details)])


def with_published_figures(sources: Sources, request: Request) -> OpenArchive:
    """Rates the archive from the ledger alone. It has the published figures, even if this release gives others."""
    archive = work_out_published(sources, request)
    if _is_from_other_release(sources) and _moved(archive, expected := _as_last_given(archive)):
        return work_out_published(replace(sources, to_keep=expected), replace(request, from_opening=True))
    return archive


def _is_from_other_release(sources: Sources) -> bool:
    published = sources.published
    return bool(published.latest) and published.ledger.about("program", "") != stamp_of_program()


def _as_last_given(archive: OpenArchive) -> Ratings:
    """The published figures, with the corrections that acts had made by the last publication."""
    published, register = archive.published, archive.people.register
    corrections = read_corrections(published.ledger)
    ratings: Ratings = {}
    for (speed, month), issue in published.latest.items():
        of_list = corrections[corrections["list"] == issue.id]
        corrected = of_list["rating"].set_axis(register.roots()[of_list["person"]])
        both = pd.concat([corrected, published.ratings(speed, month, register)])
        ratings.setdefault(speed, {})[month] = both[~both.index.duplicated()].dropna()
    return ratings


def _moved(archive: OpenArchive, expected: Ratings) -> list[Message]:
    """A message for each rating that the replay gives otherwise than `expected`."""
    moved, people = [], archive.people.table
    for speed, replay in archive.replays.items():
        for month, ratings in expected.get(speed, {}).items():
            both = pd.DataFrame({"now": replay.months[month].rating, "then": ratings.reindex(people.index)})
            moved += [
                Message(
                    "who.moved",
                    name=people["name"][person] or people["id"][person],
                    month=month_name(month),
                    published=rating_or_unrated(then),
                    now=rating_or_unrated(now),
                )
                for person, now, then in both[both["now"].fillna(0) != both["then"].fillna(0)].itertuples()
            ]
    return moved


def _shifts(archive: OpenArchive) -> pd.DataFrame:
    """What the replay has had to add to each figure to keep it as published."""
    parts = []
    for speed, replay in archive.replays.items():
        for month, record in replay.months.items():
            if len(record.kept):
                parts.append(record.kept.reset_index(names="person").assign(speed=speed, month=month))
    return pd.concat(parts, ignore_index=True)[["speed", "month", "person", "shift", "rating"]]
