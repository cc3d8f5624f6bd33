"""Where the replay no longer gives a published figure, and which event or adjustment is behind it."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from batch.archive.rating_inputs import NO_EVENT, rating_inputs
from batch.archive.run_outcome import OpenArchive
from batch.ledger.stored_lists import list_entries, read_corrections
from batch.model.columns import CORRECTIONS
from batch.model.event import SPEEDS
from batch.model.messages import Message, Text
from batch.model.months import month_name
from batch.model.problems import has_error
from batch.period.record import Month
from batch.period.replay import Replay
from batch.rules.systems import Findings

_OTHER_CAUSE = Message("correction.other")
_MOST_CAUSES = 6
Causes = dict[Message, bool]  # each cause, and whether it is direct


def corrections(archive: OpenArchive) -> pd.DataFrame:
    """The published figures that have moved, as the ledger stores them; worked out anew for each list rated again.

    While an event has an error, its missing games would pass for corrections, so then they are as last published.
    """
    stored = read_corrections(archive.published.ledger)
    if has_error(archive.problems):
        return stored
    fresh: dict[int, pd.DataFrame] = {}
    for replay in archive.replays.values():
        fresh.update(_worked_out(archive, replay, stored))
    unchanged = stored[~stored["list"].isin(list(fresh))]
    return pd.concat([unchanged, *fresh.values()], ignore_index=True).astype(stored.dtypes)


def _worked_out(archive: OpenArchive, replay: Replay, stored: pd.DataFrame) -> Iterator[tuple[int, pd.DataFrame]]:
    """The ID of each published list that was rated again, with its corrections."""
    published, register = archive.published, archive.people.register
    earlier = archive.listed.earlier
    other_cause = Message("correction.history") if earlier and earlier.is_new else _OTHER_CAUSE
    causes_in: dict[int, dict[int, Causes]] = {}  # by month and person, of those whose figure differs
    causes: dict[int, Causes] = {}  # by person, of all who are touched
    for month in published.months(replay.speed):
        list_id = published.latest[replay.speed, month].id
        of_list = stored[stored["list"] == list_id] if len(stored) else stored
        before = {register.root(person): why for person, why in zip(of_list["person"], of_list["causes"], strict=True)}
        if month not in replay.rated_months:
            causes_in[month], causes = before, {person: dict(why) for person, why in before.items()}
            continue
        record, rows = replay.months[month], _differing(archive, replay, month)
        for person, cause in _direct_causes(archive, replay, month):
            causes.setdefault(person, {})[cause] = True
        _pass_on(causes, causes_in, record.played.games)
        people = [register.root(person) for person in rows["person"]]
        _add_clauses(causes, record.clauses, people)
        causes_in[month] = {
            person: dict(causes.get(person) or before.get(person) or {other_cause: True}) for person in people
        }
        why = [_shown_causes(archive, record, person, causes_in[month]) for person in rows["person"]]
        yield list_id, rows.assign(list=list_id, causes=why)
        # A cause is spent once the player's figure agrees again.
        causes = {
            person: why
            for person, why in causes.items()
            if person in causes_in[month] or np.isnan(record.rating[person])
        }


def _differing(archive: OpenArchive, replay: Replay, month: int) -> pd.DataFrame:
    """Each `person` whose `rating` is not the `published` one. Of two who are joined since, each has their row."""
    now, roots = replay.months[month].rating.astype(float), archive.people.register.roots()
    rows = archive.published.rows(replay.speed, month).dropna().drop_duplicates("person")
    rows = rows.assign(published=rows["rating"], rating=now[roots[rows["person"]]])
    added = np.setdiff1d(np.flatnonzero(~np.isnan(now)), roots[rows["person"]])
    missing = pd.DataFrame({"person": added, "published": np.nan, "rating": now[added]})
    return pd.concat([rows[rows["published"] != rows["rating"]], missing], ignore_index=True)


def _direct_causes(archive: OpenArchive, replay: Replay, month: int) -> Iterator[tuple[int, Message]]:
    """Each person whose own games or adjustments on that list have changed, with the cause."""
    published, keys = archive.published, ["person", "event", "adjustment"]
    then, now = list_entries(published.ledger, published.latest[replay.speed, month].id), rating_inputs(replay, month)
    both = then.merge(now, on=keys, how="outer", suffixes=("", "_now"))
    changed = both[both["digest"] != both["digest_now"]]
    labels = _labels(archive) if len(changed) else {}
    before, after = (set(zip(rows["event"], rows["adjustment"], strict=True)) for rows in (then, now))
    for person, number, reason in changed[keys].itertuples(index=False):
        if number == NO_EVENT:
            cause = Message("correction.adjustment", reason=reason)
            if (number, reason) not in after:
                cause = Message("correction.withdrawn", adjustment=cause)
        elif (number, reason) not in before:
            cause = Message("correction.late", event=labels[number])
        else:
            code = "correction.corrected" if (number, reason) in after else "correction.taken-out"
            cause = Message(code, event=labels[number])
        yield archive.people.register.root(person), cause


def _labels(archive: OpenArchive) -> dict[int, Text]:
    """Each event's label, by its number."""
    infos = (*(version.info for version in archive.versions), *archive.events.infos)
    return {info.number: info.label for info in infos}


def _pass_on(causes: dict[int, Causes], causes_in: dict[int, dict[int, Causes]], games: pd.DataFrame) -> None:
    """Adds an opponent's causes, as indirect ones, to whoever met them while their rating in force was wrong."""
    for basis, earlier in causes_in.items():
        if not earlier:
            continue
        met = games[(games["basis"] == basis) & games["other"].isin(list(earlier))]
        for person, opponent in zip(met["person"].tolist(), met["other"].tolist(), strict=True):
            causes[person] = dict.fromkeys(earlier[opponent], False) | causes.get(person, {})


def _add_clauses(causes: dict[int, Causes], clauses: Findings, people: list[int]) -> None:
    """Gives a clause as the cause where there is no other direct one: an earlier release may not have applied it."""
    for why, concerned in clauses.items():
        for person in set(concerned) & set(people):
            known = causes.setdefault(person, {})
            if not any(is_direct and cause.code != "correction.clause" for cause, is_direct in known.items()):
                known[Message("correction.clause", why=why)] = True


def _shown_causes(archive: OpenArchive, record: Month, person: int, causes: dict[int, Causes]) -> Causes:
    """The person's first few causes, the direct ones first. A join or an official list explains everything."""
    register = archive.people.register
    stays = register.staying(person)
    if stays != person:
        given_up, staying = (register.ids[key] or register.names[key] for key in (person, stays))
        return {Message("correction.merged", id=given_up, stays=staying): True}
    if record.ours is not None:
        return {Message("correction.official"): True}
    is_direct = causes[register.root(person)]
    direct_first = sorted(is_direct, key=lambda cause: not is_direct[cause])
    return {cause: is_direct[cause] for cause in direct_first[:_MOST_CAUSES]}


def corrections_table(archive: OpenArchive, rows: pd.DataFrame) -> pd.DataFrame:
    """The table `corrections`, with the root `person`, and whether each `is_open`: on a list that is not reissued."""
    register, people, published = archive.people.register, archive.people.table, archive.published
    lists = {issue.id: issue for issue in published.not_withdrawn if issue.speed in archive.replays}
    lines = []
    for row in rows[rows["list"].isin(list(lists))].itertuples():
        issue, root = lists[row.list], register.root(row.person)
        if register.staying(row.person) == row.person:
            who = (people["id"].iat[root], people["name"].iat[root])
        else:  # given up in a join, and shown as they were published
            who = (register.ids[row.person], register.names[row.person])
        causes = [
            cause if direct else Message("correction.knock-on", cause=cause) for cause, direct in row.causes.items()
        ]
        figures = (row.published, row.rating, row.rating - row.published, Message("listing", items=causes))
        is_open = issue is published.latest[issue.speed, issue.month]
        lines.append((issue.speed, month_name(issue.month), *who, *figures, root, is_open, issue.revision))
    table = pd.DataFrame(lines, columns=[*CORRECTIONS, "person", "is_open", "revision"])
    table["place"] = pd.Index(SPEEDS).get_indexer(table["speed"])
    table = table.sort_values(["place", "month", "revision"], kind="stable", ignore_index=True)
    return table.drop(columns=["place", "revision"]).astype({"person": int, "is_open": bool})
