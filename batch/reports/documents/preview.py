"""What publishing would change, and which of it is worth a second look."""

from collections.abc import Iterator, Sequence
from datetime import date

import pandas as pd

from batch.model.columns import CORRECTIONS, EVENTS, FILE_DIFFERENCES, LIST, LIST_EVENTS, ON_SITE
from batch.model.list_results import RatingList
from batch.model.messages import Message
from batch.reports.documents.cells import ReportTable
from batch.reports.documents.list_tables import list_counts
from batch.reports.documents.published_tables import in_words
from batch.reports.words import say

LARGE = 100  # rating points
_MOST_ROWS = 200
_WHICH_LIST = [EVENTS["speed"], LIST["month"]]


def _players_table(heading: str, rows: pd.DataFrame) -> ReportTable:
    keys = ["name", "previous", "correction", "rating", "change", "games"]
    if not rows["correction"].fillna(0).any():
        keys.remove("correction")
    return ReportTable(heading, [*_WHICH_LIST, *(LIST[key] for key in keys)], rows)


def _which_list(rating_list: RatingList) -> dict[str, str]:
    return {"speed": rating_list.speed, "month": f"{rating_list.month:%Y-%m}"}


def _of_all_lists(lists: Sequence[RatingList], part: str) -> pd.DataFrame:
    """That frame of every list as one, with `speed` and `month`."""
    return pd.concat([getattr(rating_list, part).assign(**_which_list(rating_list)) for rating_list in lists])


def _largest(rows: pd.DataFrame, key: str) -> pd.DataFrame:
    """The rows by how far that column is from 0 either way, the farthest first."""
    return rows.sort_values(key, key=abs, ascending=False, kind="stable")


def _sizes(rating_list: RatingList) -> dict[str, object]:
    events = rating_list.events
    return {
        **_which_list(rating_list),
        **list_counts(rating_list),
        "events": len(events),
        "games": events["games"].sum(),
    }


def changes(lists: Sequence[RatingList]) -> Iterator[ReportTable]:
    """The sizes, events, largest changes and newcomers of the lists yet to be published. There must be one at least."""
    sizes = [ON_SITE["events"], LIST_EVENTS["games"], EVENTS["players"], ON_SITE["new"], ON_SITE["dropped"]]
    yield ReportTable(say("desk.to-publish"), [*_WHICH_LIST, *sizes], pd.DataFrame(map(_sizes, lists)))
    events, players = _of_all_lists(lists, "events"), _of_all_lists(lists, "players")
    events = events.assign(event=in_words(events["event"]))
    of_events = [LIST_EVENTS[key] for key in ("event", "start", "players", "games")]
    yield ReportTable(say("rating-list.events"), [*_WHICH_LIST, *of_events], events).cut(_MOST_ROWS, keep_last=True)
    yield _players_table(say("desk.largest"), _largest(players[players["change"].abs() > 0], "change")).cut(_MOST_ROWS)
    newcomers = players[players["status"] == "new"]
    yield _players_table(say("rating-list.newcomers"), newcomers).cut(_MOST_ROWS, keep_last=True)


def corrected_figures(corrections: pd.DataFrame) -> ReportTable:
    """The published figures that have moved, the farthest first."""
    rows = _largest(corrections, "difference")
    rows = rows.assign(cause=in_words(rows["cause"])).set_index("person")
    return ReportTable(say("site.corrections"), list(CORRECTIONS.values()), rows).cut(_MOST_ROWS)


def reissue_lines(corrections: pd.DataFrame) -> dict[tuple[str, str], Message]:
    """By speed and month, a line for each list that a reissue would change: how many figures, and how far."""
    if corrections.empty:
        return {}
    lines = {}
    for (speed, month), rows in corrections.groupby(["speed", "month"], sort=False):
        counts = {
            "publishing.moved": rows["difference"].count(),
            "publishing.added": rows["published"].isna().sum(),
            "publishing.removed": rows["rating"].isna().sum(),
        }
        most = rows["difference"].abs().max()
        title = Message("rating-list.title", speed=speed, month=date.fromisoformat(f"{month}-01"))
        parts = [Message(code, count=count, most=most) for code, count in counts.items() if count]
        lines[str(speed), str(month)] = Message("publishing.of-list", title=title, parts=parts)
    return lines


def oddities(lists: Sequence[RatingList], corrections: pd.DataFrame) -> Iterator[ReportTable]:
    """The corrections, the large changes, and the ratings in files that are far from the archive's."""
    if len(corrections):
        yield corrected_figures(corrections)
    if lists:
        players, in_files = _of_all_lists(lists, "players"), _of_all_lists(lists, "file_differences")
        large = _largest(players[players["change"].abs() >= LARGE], "change")
        yield _players_table(say("desk.odd-changes", points=LARGE), large).cut(_MOST_ROWS)
        in_files = _largest(in_files[in_files["difference"].abs() >= LARGE], "difference")
        heading = say("desk.odd-ratings", points=LARGE)
        yield ReportTable(heading, list(FILE_DIFFERENCES.values()), in_files).cut(_MOST_ROWS)
