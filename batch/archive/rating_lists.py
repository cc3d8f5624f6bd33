"""A replayed month as a rating list for the reports."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from batch.archive.fees import fee_lines
from batch.archive.list_annotations import (
    events_on_list,
    file_differences,
    non_members_of,
    official_differences,
    waiting_for_rating,
    who_they_are,
)
from batch.archive.list_lines import ListLines
from batch.archive.run_outcome import OpenArchive
from batch.model.list_results import RatingList
from batch.model.months import first_day, month_name
from batch.model.problems import Problem, problem
from batch.period.record import Month, is_inactive, own_columns
from batch.period.replay import Replay
from batch.reports.documents.distinct_values import map_distinct

STATUSES = ("active", "inactive", "new", "dropped")


def list_rows(replay: Replay, month: int, people: np.ndarray | None = None) -> pd.DataFrame:
    """A row for everybody on that month's list, and for whoever has just left it; or else for each of `people`."""
    if people is None:
        people = _on_list_or_leaving(replay.months[month])
    return rows_of_lines(ListLines(replay, {month: people})).set_axis(people)


def rows_of_lines(lines: ListLines) -> pd.DataFrame:
    """The row that each line has on its list."""
    replay = lines.replay

    def edition_and_given_list(record: Month) -> object:
        return vars(replay.edition_of_list(record.month)), _last_given(replay, record.month)

    parts = [_rows(run, first.month) for first, run in lines.runs(edition_and_given_list)]
    return pd.concat(parts, ignore_index=True)


def _rows(lines: ListLines, first_month: int) -> pd.DataFrame:
    """The rows of lines that all have the edition and the given list of that month."""
    replay, figures = lines.replay, list_figures(lines)
    rating, previous = figures["rating"], figures["previous"]
    state = lines.rows(lambda record: record.closing).assign(rating=rating)

    status = pd.Series("active", state.index, dtype=pd.CategoricalDtype(STATUSES))
    status[is_inactive(state, lines.month)] = "inactive"
    status[previous.isna() & (lines.month != replay.calendar.opening)] = "new"
    status[rating.isna()] = "dropped"

    membership = replay.people.membership

    def of_members(key: str) -> np.ndarray:
        return lines.values(lambda record: membership.in_month(record.month)[key].to_numpy())

    return _who_in(replay, first_month, lines.person).assign(
        **{column.key: of_members(column.key) for column in membership.columns},
        **{key: figures[key] for key in ("rating", "previous", "change", "games")},
        **replay.system.listed(state, replay.edition_of_list(first_month)),
        status=status,
        month=figures["month"],
        speed=replay.speed,
        correction=np.where(rating.notna() & previous.notna(), 0, np.nan),
    )


def list_figures(lines: ListLines) -> pd.DataFrame:
    """Each line's `rating`, `previous`, `change`, `games`, `month`, `speed`, and the rating it `started` from."""
    rating = pd.Series(lines.values(lambda record: record.rating), dtype=float)
    previous = pd.Series(lines.values(lambda record: record.previous), dtype=float)
    started = previous.where(previous.notna(), lines.values(lambda record: record.joined_at))
    figures = pd.DataFrame({"rating": rating, "previous": previous, "started": started, "change": rating - started})
    return figures.assign(
        games=lines.values(lambda record: record.games),
        month=map_distinct(lines.month, month_name),
        speed=lines.replay.speed,
    )


def _on_list_or_leaving(record: Month) -> np.ndarray:
    """The keys of those who have a rating on this list, had one on the previous, or joined with one in between."""
    return np.flatnonzero(~np.isnan(record.rating) | ~np.isnan(record.previous) | ~np.isnan(record.joined_at))


def _last_given(replay: Replay, month: int) -> int | None:
    """The month of the last list that was given up to that month, where there are official lists."""
    if not replay.official_lists:
        return None
    return max((given for given in replay.lists if given <= month), default=None)


def _who_in(replay: Replay, month: int, people: np.ndarray) -> pd.DataFrame:
    """Who the people are that month. Federation and title are the last given list's, unless the officer gives one."""
    who = who_they_are(replay, people).reset_index(drop=True)
    if (given := _last_given(replay, month)) is None:
        return who
    stated = replay.lists[given].players.reindex(people).reset_index(drop=True)
    for key in ("federation", "title"):
        answered = [person for person, rows in replay.people.answers.items() if any(row[key] for row in rows)]
        goes_by_list = (stated[key].fillna("") != "") & ~np.isin(people, answered)
        who[key] = who[key].mask(goes_by_list, stated[key])
    return who


def _rows_after(replay: Replay, month: int, published: pd.Series) -> pd.DataFrame:
    """As `list_rows`, but `previous` is the figure that was published, and `correction` what acts have added to it."""
    rows = list_rows(replay, month, np.union1d(_on_list_or_leaving(replay.months[month]), published.index))
    replayed, previous = rows["previous"], published.reindex(rows.index)
    on_both = rows["rating"].notna() & previous.notna()
    # Where the replay no longer has the player on the previous list, this period's change is all there is to tell.
    correction = (replayed - previous).fillna(0).where(on_both)
    change = rows["change"].mask(on_both & replayed.isna(), rows["rating"] - previous)
    status = rows["status"].mask(on_both & (rows["status"] == "new"), "active")
    status = status.mask(rows["rating"].notna() & previous.isna(), "new")
    return rows.assign(previous=previous, correction=correction, change=change, status=status)


def rating_list(
    archive: OpenArchive, replay: Replay, month: int, annotated: bool = True, reissued: Collection[int] = ()
) -> RatingList:
    """That month's list, the highest rating first. Unless `annotated`, most of the tables beside it are left out.

    `reissued` are months that get a revision together with it.
    """
    record, before = replay.months[month], replay.calendar.before(month)
    if archive.published.has(replay.speed, before) and before not in reissued:
        players = _rows_after(replay, month, archive.published.ratings(replay.speed, before, archive.people.register))
    else:
        players = list_rows(replay, month)
    official = official_differences(replay, record)
    non_members = non_members_of(replay, record)
    plain_list = RatingList(
        first_day(month),
        replay.speed,
        record.edition,
        (*own_columns(record.edition), *archive.people.membership.columns),
        players.sort_values("rating", ascending=False, kind="stable", key=lambda ratings: ratings.fillna(0)),
        len(record.assumed_k),
        archive.unsettled,
        (*archive.problems, *_problems(archive, replay, record, official, non_members)),
        left_out=archive.left_out,
        hidden=archive.hidden,
        fees=fee_lines(archive, replay, month),
        non_members=non_members,
        has_national_ids=archive.settings.id_scheme.is_national,
    )
    if not annotated:
        return plain_list
    return replace(
        plain_list,
        events=events_on_list(record.played, archive.settings.folder),
        waiting=waiting_for_rating(replay, record),
        file_differences=file_differences(replay, record),
        official_differences=official,
    )


def _problems(
    archive: OpenArchive, replay: Replay, record: Month, official: pd.DataFrame | None, non_members: pd.DataFrame
) -> Iterator[Problem]:
    """The problems of this one list. `official` are its differences from an official list, if there is one."""
    folder, speed, month = archive.settings.folder, replay.speed, month_name(record.month)
    if record.assumed_k and replay.plan.rules.default_k and record.month in replay.plan.published:
        yield problem("default-k-later", folder, players=len(record.assumed_k), speed=speed, month=month)
    elif record.assumed_k:
        yield problem("k-assumed.list", folder, players=len(record.assumed_k), speed=speed, month=month)
    for finding, rows in record.findings.items():
        yield problem(finding.code, folder, count=len(rows), **finding.params)
    if official is not None:
        if len(official):
            yield problem("official-differs", replay.lists[record.month].file, players=len(official))
        for adjustment in replay.adjustments_in(record.month):
            yield adjustment.fault("month", "adjustment-replaced", who=adjustment.player)
    if len(non_members):
        names = non_members["name"].tolist()
        yield problem("not-members", folder, speed=speed, players=len(names), names=names, month=month)
