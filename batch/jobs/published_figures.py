"""What was published for a player in each month, and whether it still holds."""

from collections.abc import Collection, Iterator
from datetime import date
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pandas as pd

from batch.jobs.snapshot import Snapshot
from batch.ledger.stored_lists import PublishedList, days_published, published_ratings
from batch.model.messages import Message, Text, rating_or_unrated
from batch.model.months import month_name


class FigureState(StrEnum):
    DRAFT = "draft"
    PUBLISHED = "published"
    CORRECTED = "corrected"
    UNSETTLED = "unsettled"  # it differs from the published one only while an error keeps games out


class FigureStory(NamedTuple):
    """A figure's state, and a sentence for each publication and correction, in order."""

    state: FigureState
    sentences: list[Message]


def figure_stories(snapshot: Snapshot, person: int, months: Collection[str]) -> dict[tuple[str, str], FigureStory]:
    """Returns the story of the player's figure on each list of those months, by speed and the month's name."""
    archive = snapshot.archive
    assert archive is not None
    published, register = archive.published, archive.people.register
    keys = np.flatnonzero(register.roots() == person).tolist()
    days, issues = days_published(published.ledger), dict[tuple[str, int], list[PublishedList]]()
    for issue in published.not_withdrawn:
        if month_name(issue.month) in months:
            issues.setdefault((issue.speed, issue.month), []).append(issue)

    # Two who are joined may each have a line, and then each line says whose it was.
    lines: dict[int, list[tuple[float, str]]] = {}
    ids = [issue.id for of_list in issues.values() for issue in of_list]
    for row in published_ratings(published.ledger, ids, keys).itertuples():
        lines.setdefault(row.list, []).append((row.rating, register.label(row.person) if len(keys) > 1 else ""))
    corrections = snapshot.every_correction[snapshot.every_correction["person"] == person]

    by_list, no_corrections = dict(list(corrections.groupby(["speed", "month"]))), corrections[:0]

    stories = {}
    for speed, replay in archive.replays.items():
        for month in (month for month in replay.months if month_name(month) in months):
            record, key = replay.months[month], (speed, month_name(month))
            if (speed, month) not in issues:
                stories[key] = FigureStory(FigureState.DRAFT, [Message("figure.not-published")])
                continue
            of_list = by_list.get(key, no_corrections)
            stories[key] = _story(issues[speed, month], days, lines, of_list, float(record.rating[person]))
    return stories


def _story(
    issues: list[PublishedList],
    days: dict[int, date],
    lines: dict[int, list[tuple[float, str]]],
    corrections: pd.DataFrame,
    now: float,
) -> FigureStory:
    """Returns one list's story. `lines` has the player's ratings on each issue; `now` is NaN for no rating."""
    state, sentences, before = FigureState.PUBLISHED, list[Message](), None
    for issue in issues:
        on_issue = lines.get(issue.id, [])
        ratings = sorted(rating for rating, _ in on_issue)
        if before is not None and ratings != before:
            state = FigureState.CORRECTED
            sentences += _reissued_causes(corrections, before, ratings)
        sentences.append(_publication(issue, days.get(issue.id), on_issue))
        before = ratings

    still_open = corrections[corrections["is_open"]] if len(corrections) else corrections
    if len(still_open):
        causes, figure = list(dict.fromkeys(still_open["cause"])), rating_or_unrated(still_open["rating"].iloc[0])
        state = FigureState.CORRECTED
        sentences.append(Message("figure.corrected-since", now=figure, causes=causes))
    expected = still_open["rating"].dropna().tolist()[:1] if len(still_open) else before
    if expected != ([] if np.isnan(now) else [now]):
        state = FigureState.UNSETTLED
        sentences.append(Message("figure.in-doubt", now=rating_or_unrated(now)))
    return FigureStory(state, sentences)


def _publication(issue: PublishedList, day: date | None, lines: list[tuple[float, str]]) -> Message:
    """Returns the sentence that says what one issue had for the player."""
    figures: list[Text] = []
    for rating, whose in lines:
        figure = rating_or_unrated(rating)
        figures.append(Message("figure.whose", rating=figure, who=whose) if whose else figure)
    code = "figure.first-issue" if issue.revision == 1 else "figure.revision"
    when = day or Message("figure.no-day")
    return Message(code, revision=issue.revision, day=when, figures=figures or [Message("figure.not-listed")])


def _reissued_causes(corrections: pd.DataFrame, before: list[float], after: list[float]) -> Iterator[Message]:
    """Yields why a revision has the ratings `after` where the issue before it had others, if that is recorded."""
    closed = corrections[~corrections["is_open"]].fillna({"published": 0, "rating": 0})
    causes = closed["cause"][closed["published"].isin(before or [0]) & closed["rating"].isin(after or [0])]
    if len(causes):
        yield Message("figure.then-corrected", causes=list(dict.fromkeys(causes)))
