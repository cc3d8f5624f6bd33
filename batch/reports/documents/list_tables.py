"""The tables of a rating list's report, the same in every format."""

from collections.abc import Iterator

from batch.model.columns import (
    AGE_GROUP,
    FEES,
    FILE_DIFFERENCES,
    LIST_EVENTS,
    NON_MEMBERS,
    OFFICIAL_DIFFERENCES,
    SHOWN,
    WAITING,
    Column,
)
from batch.model.list_results import RatingList
from batch.model.messages import Message
from batch.reports.documents.cells import ReportTable
from batch.reports.documents.fee_statements import statements
from batch.reports.documents.list_groups import group_tables
from batch.reports.documents.shown_columns import filled_columns
from batch.reports.words import say, words

TOP = 100
JUNIOR_AGE = 20  # as in FIDE's top lists: until the end of the year of turning 20
_SHOWN = (
    "id", "name", "title", "federation", "born", "age_group", "rating", "previous", "correction", "change", "games",
    "k", "status",
)  # fmt: skip
_BY_STATUS = {"new": "rating-list.newcomers", "dropped": "rating-list.dropped", "inactive": "rating-list.inactive"}


def title_of_list(rating_list: RatingList) -> Message:
    title = Message("rating-list.title", speed=rating_list.speed, month=rating_list.month)
    if rating_list.is_draft:
        return Message("rating-list.draft", title=title)
    if rating_list.revision > 1:
        return Message("rating-list.revised", title=title, revision=rating_list.revision)
    return title


def list_title(rating_list: RatingList) -> str:
    return words(title_of_list(rating_list))


def rewritten_lines(rating_list: RatingList) -> list[Message]:
    """Says that a list's public reports were written again, and which tables they lack."""
    lines = [Message("publishing.rewritten", title=title_of_list(rating_list))]
    tables = {"rating-list.events": rating_list.events, "rating-list.not-yet": rating_list.waiting}
    if lacking := [Message(heading) for heading, rows in tables.items() if "games" not in rows]:
        lines.append(Message("publishing.lacks", tables=lacking))
    return lines


def list_counts(rating_list: RatingList) -> dict[str, int]:
    """The number of players with each status, and under "players" of all but the dropped."""
    counts = rating_list.players["status"].value_counts()
    return {"players": counts.sum() - counts["dropped"], **counts}


def list_line(rating_list: RatingList) -> str:
    """The list's title, size and warning, in one line."""
    counts = list_counts(rating_list)
    line = say("rating-list.line", title=list_title(rating_list), events=len(rating_list.events), **counts)
    return f"{line} {list_warning(rating_list)}".strip()


def list_subtitle(rating_list: RatingList) -> str:
    return say("rating-list.subtitle", month=rating_list.month, title=rating_list.edition.title)


def list_warning(rating_list: RatingList) -> str:
    """Why the list is incomplete or provisional; "" if it is neither."""
    reasons = list(rating_list.unsettled)
    if rating_list.assumed_k:
        reasons.append(Message("unsettled.k", count=rating_list.assumed_k))
    warnings = []
    if rating_list.left_out:
        warnings.append(say("rating-list.incomplete", files=len(rating_list.left_out)))
    if reasons:
        warnings.append(say("rating-list.provisional", reasons=reasons))
    return " ".join(warnings)


def list_columns(rating_list: RatingList, with_reason: bool = False) -> list[Column]:
    """The columns that people are shown, with `k_reason` if asked for, and `correction` only if anybody has one."""
    described = rating_list.columns
    keys = [key for key in _SHOWN if key in described] + [column.key for column in rating_list.own_columns]
    if not rating_list.players["correction"].fillna(0).any():
        keys.remove("correction")
    if with_reason:
        keys.append("k_reason")
    return filled_columns(described, keys, rating_list.players, frozenset({"k", "k_reason"}))


def top_lists(rating_list: RatingList) -> Iterator[ReportTable]:
    """The best active players, women and juniors of a list that has been worded."""
    active = rating_list.players[rating_list.players["status"].isin(("active", "new"))]
    left_out = ("k", "status", "previous", "correction")
    columns = [SHOWN["place"], *(column for column in list_columns(rating_list) if column.key not in left_out)]
    groups = {
        say("rating-list.top"): active,
        say("rating-list.top-women"): active[active["sex"] == "f"],
        say("rating-list.top-juniors"): active[active["age"] <= JUNIOR_AGE],
    }
    for heading, rows in groups.items():
        yield ReportTable(heading, columns, rows.assign(place=rows["rating"].rank(method="min", ascending=False))[:TOP])


def list_tables(rating_list: RatingList, public: bool) -> Iterator[ReportTable]:
    """All the tables of a worded list's report, the list itself first."""
    players, waiting, columns = rating_list.players, rating_list.waiting, list_columns(rating_list)
    listed = players[players["status"] != "dropped"]
    yield ReportTable(say("rating-list.list"), list_columns(rating_list, with_reason=not public), listed)
    yield from top_lists(rating_list)
    yield from group_tables(rating_list, columns)
    for status, heading in _BY_STATUS.items():
        yield ReportTable(say(heading), columns, players[players["status"] == status])
    of_waiting, of_events = dict(WAITING), dict(LIST_EVENTS)
    if public:
        of_waiting[AGE_GROUP.key] = AGE_GROUP
        del of_events["file"]
    # A list that is written again may lack these two, and an empty table would say that there were none.
    if "games" in waiting:
        yield ReportTable(say("rating-list.not-yet"), filled_columns(of_waiting, list(of_waiting), waiting), waiting)
    if "games" in rating_list.events:
        yield ReportTable(say("rating-list.events"), list(of_events.values()), rating_list.events)
    if not public:
        yield from officers_tables(rating_list)


def officers_tables(rating_list: RatingList) -> Iterator[ReportTable]:
    """The fees, the players who are not members, and where the files or an official list have other ratings."""
    fees = rating_list.fees
    if len(fees) and (fees["club"] != "").any():
        own = fees[fees["late_for"] == ""]
        yield ReportTable(say("members.fees"), [FEES[key] for key in ("event", "club", "players", "games")], own)
    yield from statements(fees)
    if len(rating_list.non_members):
        columns = [column for key, column in NON_MEMBERS.items() if key not in ("speed", "month")]
        yield ReportTable(say("members.strangers"), columns, rating_list.non_members)
    in_files, official = rating_list.file_differences, rating_list.official_differences
    yield ReportTable(say("rating-list.rating-differences"), list(FILE_DIFFERENCES.values()), in_files)
    if official is not None:
        yield ReportTable(say("rating-list.official-differences"), list(OFFICIAL_DIFFERENCES.values()), official)
