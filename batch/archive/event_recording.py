"""Which events enter the ledger, and on which lists their games count."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from batch.archive.run_outcome import OpenArchive
from batch.facts.event_answers import event_answer
from batch.inbox.incoming import IncomingEvent, selections_of
from batch.ledger import stored_events as ledger_events
from batch.model.event import EventInfo, Origin, was_played
from batch.model.events import Events
from batch.model.problems import ERROR, Problem
from batch.model.schemas import ON_NO_LIST
from batch.prepare.date_and_speed import with_dates
from batch.prepare.list_lookup import lists_for_k
from batch.prepare.two_point_rounds import TWO_POINTS


@dataclass(frozen=True)
class EventPlan:
    """What one act writes of the events."""

    sides: pd.DataFrame  # those that count from now on: `event` (a position), `side`, `month`, and whether `played`
    elsewhere: pd.DataFrame  # likewise, those that count in another version or event
    entries: pd.DataFrame
    new: list[int]  # the positions of the events that enter from their files
    touched: list[int]  # and of those in the ledger that a decision has changed
    aside: list[IncomingEvent]  # events that are held back or asked about, and enter for a decision's sake
    on_lists: set[int]  # the positions of those with games that count from now on
    waiting: set[int]  # the positions of those with games that wait for a list
    numbers: set[int]  # of all that enter
    is_publishing: bool

    @classmethod
    def of(
        cls,
        archive: OpenArchive,
        entries: pd.DataFrame,
        bound: Collection[int],
        lists: Collection[tuple[str, int]] | None = None,
    ) -> "EventPlan":
        """The plan for publishing those `lists`, each a speed and a month; without any, for binding decisions only.

        `bound` are the numbers of the events that decisions refer to.
        """
        events, window = archive.events, archive.window
        first_new = len(window.versions)  # the ledger's events come first, and then those from files
        sides = events.games[["event", "side", "month"]].assign(played=was_played(events.games))
        sides, elsewhere = sides[sides["month"] != ON_NO_LIST], sides[sides["month"] == ON_NO_LIST]

        touched = []
        counts = pd.Series(False, sides.index)
        if lists:
            touched = [event for event, version in enumerate(window.versions) if version.id in window.touched]
            counts = sides["event"].isin(touched)
            for speed in archive.replays:
                months = [month for list_speed, month in lists if list_speed == speed]
                has_speed = events.spread(archive.placements["speed"] == speed, sides)
                counts |= (sides["event"] >= first_new) & has_speed & sides["month"].isin(months)
        on_lists = set(sides["event"][counts].unique().tolist())

        new = on_lists | _needed_for_decisions(archive, entries, bound)
        if lists:
            new |= {event for event, file in enumerate(archive.incoming) if file.match and file.match.replaces}
        new = {event for event in new if event >= first_new}
        aside = _aside_with_decisions(archive, bound)
        return cls(
            sides=sides[counts],
            elsewhere=elsewhere,
            entries=entries,
            new=sorted(new),
            touched=touched,
            aside=aside,
            on_lists=on_lists,
            waiting=set(sides["event"][~counts].unique().tolist()),
            numbers={file.info.number for file in aside} | {events.infos[event].number for event in new},
            is_publishing=lists is not None,
        )

    @property
    def adds_events(self) -> bool:
        return bool(self.new or self.aside)

    @property
    def people(self) -> set[int]:
        """The keys of those who play in the events that are published."""
        people = self.entries["person"][self.entries["event"].isin(self.sides["event"].unique())]
        return set(people.dropna().astype(int))


def _needed_for_decisions(archive: OpenArchive, entries: pd.DataFrame, bound: Collection[int]) -> set[int]:
    """The positions of the unpublished events that a decision refers to, and that the ledger lacks as they are now."""
    digests = {version.info.number: version.info.digest for version in archive.versions}
    published = {version.info.number for version in archive.versions if version.lists}
    needed = set()
    for event in range(len(archive.window.versions), len(archive.incoming)):
        info = archive.incoming[event].info
        if info.number in published or not (info.number in bound or info.number in digests):
            continue
        if digests.get(info.number) != info.digest or _lacks_people(archive, entries, event):
            needed.add(event)
    return needed


def _aside_with_decisions(archive: OpenArchive, bound: Collection[int]) -> list[IncomingEvent]:
    """One file of each event that a decision refers to, and that is neither rated nor in the ledger."""
    known = {event.info.number for event in archive.incoming} | {version.info.number for version in archive.versions}
    aside: dict[int, IncomingEvent] = {}
    for event in archive.inbox.numbered:
        if event.info.number in bound and event.info.number not in known and event.fingerprint:
            aside.setdefault(event.info.number, event)
    return list(aside.values())


def _lacks_people(archive: OpenArchive, entries: pd.DataFrame, event: int) -> bool:
    """Whether a decision has settled a seat of an unpublished event since that entered the ledger."""
    settled = entries[(entries["event"] == event) & (entries["basis"] != "")]
    if settled.empty or "known_entry" not in archive.events.games:
        return False
    ids = archive.events.games_of(event)["known_entry"].dropna().unique().astype(int).tolist()
    return not set(settled["basis"]) <= set(ledger_events.known_entries(archive.published.ledger, ids)["basis"])


def record_events(archive: OpenArchive, plan: EventPlan, is_stored: np.ndarray) -> None:
    """Writes the plan into the ledger. `is_stored` says, by key, which people are in it."""
    ledger, version_of = archive.published.ledger, archive.placements["version"]
    _retire_versions(archive, plan)

    # The events that are set aside get the IDs after those of this run's.
    first_free = ledger_events.next_numbers(ledger)[1]
    if len(version_of):
        first_free = max(first_free, version_of.max() + 1)
    aside_ids = list(range(first_free, first_free + len(plan.aside)))
    incoming = [*(archive.incoming[event] for event in plan.new), *plan.aside]
    if incoming:
        ids = [*version_of[plan.new].tolist(), *aside_ids]
        marks = [event.games.marks for event in incoming]
        ledger_events.add_versions(ledger, ids, _as_sent(archive, plan, incoming), marks)

    changed = [*plan.touched, *plan.new]
    settled = [
        (int(version_of[event]), archive.events.infos[event], _is_complete(archive, plan, event)) for event in changed
    ]
    for version, aside in zip(aside_ids, plan.aside, strict=True):
        settled.append((version, with_dates(aside.info, None, event_answer(aside.info, archive.context.facts)), False))
    ledger_events.settle_versions(ledger, settled)
    seats = plan.entries[plan.entries["event"].isin(changed)]
    person = seats["person"].where(seats["person"].isin(np.flatnonzero(is_stored)))
    ledger_events.settle_entries(ledger, seats.assign(version=seats["event"].map(version_of), person=person))

    sides = plan.sides.assign(version=plan.sides["event"].map(version_of))
    ledger_events.move_sides(ledger, sides[sides["event"].isin(plan.touched)])
    lists: dict[int, dict[int, int]] = {}  # by version and month, the number of games
    for (version, month), games in (sides.groupby(["version", "month"])["played"].sum() // 2).items():
        lists.setdefault(int(version), {})[int(month)] = int(games)
    for version, games_by_month in lists.items():
        ledger_events.set_lists(ledger, version, games_by_month)


def _retire_versions(archive: OpenArchive, plan: EventPlan) -> None:
    """Retires the unpublished versions of the events that enter, and those whose lists another version takes over."""
    ledger = archive.published.ledger
    for version in archive.versions:
        if not version.lists and version.info.number in plan.numbers:
            ledger_events.retire(ledger, version.id)
    if plan.is_publishing:
        for version_id, lists in archive.window.replaced.items():
            ledger_events.set_lists(ledger, version_id, lists)
            if not lists:
                ledger_events.retire(ledger, version_id)


def _is_complete(archive: OpenArchive, plan: EventPlan, event: int) -> bool:
    """Whether all the event's games are on published lists, once the plan is carried out."""
    if event < len(archive.window.versions):
        return archive.window.versions[event].is_complete
    return event in plan.on_lists and event not in plan.waiting


def _as_sent(archive: OpenArchive, plan: EventPlan, incoming: list[IncomingEvent]) -> Events:
    """The entering events as their files have them, with each game's `month` and all that was looked up for them."""
    sent = Events.joined(selections_of(incoming))
    sent.games = sent.games.assign(month=_months_of_games(archive, plan, sent))
    for position, event in enumerate(plan.new):
        if event in plan.on_lists:
            info, players = sent.infos[position], sent.players_of(position)
            sent.infos[position] = _with_lookups(info, archive.events.infos[event], players, archive)
    sent.problems = [list(filter(_bears_on_games, problems)) for problems in sent.problems]
    return sent


def _months_of_games(archive: OpenArchive, plan: EventPlan, sent: Events) -> pd.Series:
    """The list on which each of the `sent` games counts; NaN for one that waits, or counts in another version."""
    games, position = sent.games, {event: position for position, event in enumerate(plan.new)}
    counting = plan.sides[plan.sides["event"].isin(plan.new)]
    elsewhere = plan.elsewhere[plan.elsewhere["event"].isin(plan.new)]

    def rows_of(sides: pd.DataFrame) -> np.ndarray:
        return sent.firsts(games)[sides["event"].map(position).to_numpy(int)] + sides["side"].to_numpy()

    month = pd.Series(np.nan, games.index)
    month.iloc[rows_of(counting)] = counting["month"].to_numpy(float)
    # A bye or a game that was left out goes with its neighbours, so that a later correction finds it on their list.
    month = month.fillna(month.groupby([games["event"], games["day"]]).transform("max"))
    is_complete = np.zeros(len(sent.infos), dtype=bool)  # those that are set aside come last, and are not
    is_complete[: len(plan.new)] = [_is_complete(archive, plan, event) for event in plan.new]
    month = month.fillna(month.groupby(games["event"]).transform("max").where(sent.spread(is_complete, games)))
    month.iloc[rows_of(elsewhere)] = np.nan
    if "known_month" in games:
        month = month.mask(games["known_month"] == ON_NO_LIST)
    return month


def _with_lookups(info: EventInfo, settled: EventInfo, players: pd.DataFrame, archive: OpenArchive) -> EventInfo:
    """The file's info, with the speed that a default gave it, and its players' rows of any list that gave their K."""
    if (not info.speed or info.speed_is_assumed) and not event_answer(info, archive.context.facts).speed:
        source = Origin.ARCHIVE if settled.speed_is_assumed else settled.speed_source
        info = info.but(speed=settled.speed, speed_source=source)
    for_k = []
    for k_list in lists_for_k(settled, archive.context):
        rows = k_list.find([*players["id"], *players["national_id"]], list(players["name"]))
        for_k.append(replace(k_list.only(rows), is_for_k=True))
    return info.but(own_lists=(*info.own_lists, *for_k), published_on=(), is_new_part=False)


def _bears_on_games(problem: Problem) -> bool:
    """Whether a reader's problem must be stored, since it changes how the event is rated."""
    return problem.severity == ERROR or problem.message.code == TWO_POINTS
