"""The files that came with an event: its other pages, its start list, and those that give its dates."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

import numpy as np

from batch.inbox.incoming import IncomingEvent, IncomingFile
from batch.inbox.same_event import days_apart, has_like_title, title_key
from batch.inbox.witness_facts import TIMING, days_of_rounds, take_dates_and_speed, take_ratings
from batch.model.event import EventInfo, Origin
from batch.model.file_roles import Role
from batch.model.messages import Message
from batch.model.names import name_key
from batch.model.schemas import RATING_COLUMNS
from batch.people.likeness import is_cut_from
from batch.readers.file_events import Reading
from batch.readers.layouts.player_lists import (
    LARGEST_START_LIST,
    PlayerList,
    list_of_table,
    without_opponents,
)
from batch.readers.no_event import TEAM_RANKING
from batch.readers.tables.player_columns import id_column
from batch.readers.tables.table import Table

_MOSTLY = 0.8
_PAGES = (".html", ".htm", ".php")
_PAGE = Message("post.page")
_PAGES_OF_A_SITE = 5
_WITHOUT_GAMES = {"no-games.standings", "no-games.header-only", "not-an-event.list", TEAM_RANKING}


class _List(NamedTuple):
    """A table of players that lies beside an event. `keys` are those of its names."""

    file: IncomingFile
    table: Table
    players: PlayerList
    keys: set[str]


def attach_companions(files: Sequence[IncomingFile], events: Sequence[IncomingEvent]) -> None:
    """Gives each event the lists and facts of the files in its folder, and marks those files as its companions."""
    folders: dict[Path, list[IncomingFile]] = {}
    for file in files:
        if file.role is None and (file.reading.tables or not file.events):
            folders.setdefault(file.path.parent, []).append(file)
    events_by_folder: dict[Path, list[IncomingEvent]] = {}
    for event in events:
        if event.fingerprint and event.role != Role.COMPANION:
            take_dates_and_speed(event)
            for folder in {Path(info.source.file).parent for info in _infos(event)}:
                events_by_folder.setdefault(folder, []).append(event)
    for folder in sorted(folders.keys() & events_by_folder.keys(), reverse=True):
        _attach_in_folder(folders[folder], sorted(events_by_folder[folder], key=lambda event: event.role != Role.EVENT))
    for event in events:
        if event.role == Role.EVENT and event.witnesses:
            _date_rounds(event, days_of_rounds(event))
            if not event.info.own_lists:
                take_ratings(event)


def _attach_in_folder(beside: list[IncomingFile], events: list[IncomingEvent]) -> None:
    lists = [listed for file in beside for listed in lists_in(file)]
    titles = Counter(title for event in events for title in _titles(event))
    is_one_event = len({title_key(event.info) for event in events}) == 1
    without_events = [file for file in beside if not file.events]
    for event in events:
        _attach_lists(event, lists, titles)
        pages = _pages_of(event, without_events, is_one_event)
        _take_facts(event, pages)
        for file in pages:
            if file.role is None:
                file.set_aside(Role.COMPANION, _PAGE, event.info.name)
        if is_one_event and len(pages) >= _PAGES_OF_A_SITE:
            _mark_left_overs(beside, event)


def _infos(event: IncomingEvent) -> list[EventInfo]:
    """What its own file says of it, and what each of its other witnesses says."""
    return [event.info, *(witness.info for witness in event.witnesses)]


def _titles(event: IncomingEvent) -> set[str]:
    return {title_key(event.info), *(title_key(info) for info in _infos(event) if info.is_titled)}


def _mark_left_overs(beside: list[IncomingFile], event: IncomingEvent) -> None:
    """Makes companions of the standings and lists that a web folder keeps from an earlier title."""
    for file in (file for file in beside if file.role is None and file.path.suffix.lower() in _PAGES):
        if not file.events and {fault.message.code for fault in file.reading.problems} <= _WITHOUT_GAMES:
            file.set_aside(Role.COMPANION, Message("post.left-over"), event.info.name)


def lists_in(file: IncomingFile) -> Iterator[_List]:
    """Its tables that are small enough to be start lists."""
    for table in file.reading.tables:
        if len(table) <= LARGEST_START_LIST:
            players = list_of_table(table, file.reading.sha256)
            yield _List(file, without_opponents(table), players, set(map(name_key, players.names)))


def _share(event: IncomingEvent, listed: _List) -> float:
    """The share of the event's players who are on the list, where either may have a name cut off."""
    names = dict(zip(event.games.name_keys, event.games.names, strict=True))
    missing = [names[key] for key in names.keys() - listed.keys]
    if len(missing) < min(200, 0.7 * len(names)):
        others = [name for name in listed.players.names if name_key(name) not in names][:500]
        missing = [cut for cut in missing if not any(is_cut_from(cut, to) or is_cut_from(to, cut) for to in others)]
    return 1 - len(missing) / max(len(names), 1)


def _attach_lists(event: IncomingEvent, lists: list[_List], titles: Counter[str]) -> None:
    """Gives the event the best of the lists that fit it. `titles` are those of the events in its folder."""
    from rapidfuzz.distance import Prefix

    info, names, own_titles = event.info, set(event.games.name_keys), _titles(event)
    files = {file for shown in _infos(event) for file in shown.files}
    fitting = []
    for listed in lists:
        # The line above a page's list may be only its section's name.
        title, page_title = title_key(listed.players.info), title_key(listed.file.reading.about)
        path = str(listed.file.path)
        in_file, has_title = path in info.files, title in own_titles or (not titles[title] and page_title in own_titles)
        is_own = has_title or path in files
        if not is_own and (listed.file.events or titles[title]):
            continue  # it belongs to another event
        share = _share(event, listed)
        is_its_size = is_own or len(listed.players) <= 1.25 * len(names) + 2
        is_excerpt = has_title and listed.keys and len(listed.keys & names) >= _MOSTLY * len(listed.keys)
        if share >= (0.5 if in_file else _MOSTLY) and is_its_size:
            is_dated_alike = listed.players.info.start in (None, info.start)
            closeness = (in_file, has_title, is_dated_alike, share, Prefix.similarity(path, info.source.file))
            fitting.append((closeness, listed._replace(players=replace(listed.players, is_own=is_own))))
        elif not is_excerpt:
            continue
        if not listed.file.events and listed.file.role is None:
            listed.file.set_aside(Role.COMPANION, _PAGE if has_title else Message("post.list"), info.name)
    ranked = [listed for _, listed in sorted(fitting, key=lambda pair: pair[0], reverse=True)]
    chosen = _best_lists(ranked, event.games.has_ratings)
    for listed in chosen:
        if not listed.file.events:
            listed.file.set_aside(Role.COMPANION, Message("post.list"), info.name)
    if chosen:
        event.info = replace(info, own_lists=tuple(listed.players for listed in chosen))


def _best_lists(ranked: list[_List], has_ratings: bool) -> list[_List]:
    """One for the ratings and one for the IDs. Standings give ratings only for want of any, as they may be new ones."""

    def is_start_list(listed: _List) -> bool:
        return not listed.table.find("points") or bool(listed.table.find("fide_id"))

    def gives_ratings(listed: _List) -> bool:
        return bool(listed.table.find(*RATING_COLUMNS)) and (is_start_list(listed) or not has_ratings)

    def merit(listed: _List) -> tuple[bool, bool]:
        return not listed.table.find("points"), bool(listed.table.find("fide_rating"))

    rated = [listed for listed in ranked if gives_ratings(listed)]
    rated = [listed for listed in rated if listed.players.is_own == rated[0].players.is_own]
    rated.sort(key=merit, reverse=True)
    with_ids = [listed for listed in (*rated, *ranked) if id_column(listed.table) and is_start_list(listed)]
    if rated and with_ids and with_ids[0] is rated[0]:
        return rated[:1]
    return [*rated[:1], *with_ids[:1]]


def _pages_of(event: IncomingEvent, files: list[IncomingFile], is_only_event: bool) -> list[IncomingFile]:
    """Those of the files without games that belong to the event.

    Every page in Vega's folder is of its one event. Any other must have the title, or lie among the event's pages.
    """
    titles, pages = _titles(event), [info for info in _infos(event) if info.source.style == "page"]
    is_vegas = any(info.pairing_ratings for info in pages)
    is_site = is_only_event and len({file for info in pages for file in info.files}) > 1

    def belongs(file: IncomingFile) -> bool:
        reading, title = file.reading, title_key(file.reading.about)
        if is_vegas and file.path.suffix.lower() in _PAGES:
            return title in titles or (is_only_event and not title)
        ranks_teams = any(fault.message.code == TEAM_RANKING for fault in reading.problems)
        if title in titles and (reading.is_noise or ranks_teams or reading.round_days):
            return True
        return (title in titles or is_site) and _shows_players(reading, event, title in titles)

    return list(filter(belongs, files))


def _shows_players(page: Reading, event: IncomingEvent, has_title: bool) -> bool:
    """Whether a page that was not read names the event's players, and no other event: a club's players meet again."""
    if page.about is None:
        return False
    names = set(event.games.name_keys)
    named, is_dated_apart = len(page.mentions & names), bool(days_apart(page.about, event.info))
    if has_title:
        has_no_games = {fault.message.code for fault in page.problems} <= _WITHOUT_GAMES
        may_be_later = not event.info.end_is_stated and event.info.speed in ("", "standard")
        return named > 0 if has_no_games else named > 2 and (may_be_later or not is_dated_apart)
    title = title_key(page.about)
    is_of_no_other = not title or title in names or has_like_title(page.about.but(is_titled=True), event.info)
    return is_of_no_other and named > 2 and not is_dated_apart


def _take_facts(event: IncomingEvent, pages: list[IncomingFile]) -> None:
    """Gives the event what its own page lacks and the others have: dates, time control, rounds and their days."""
    info, last = event.info, max(event.games.rounds, default=0)
    days = max((file.reading.round_days for file in pages), key=len, default={})
    pages = sorted(pages, key=lambda file: bool(file.reading.round_days))  # a schedule's first date is only a round's
    for about in (file.reading.about for file in pages if file.reading.about):
        if info.date_is_assumed and not about.date_is_assumed:
            dates = {key: getattr(about, key) for key in ("start", "end", "date_source", "date_doubt")}
            info = replace(info, **dates, stated_start=about.start)
        if about.speed and not info.time_control:
            info = replace(info, **{key: getattr(about, key) for key in TIMING})
        if about.rounds and max(days, default=0) >= last > 0:  # Vega may count one more than its schedule has
            info = replace(info, rounds=min(about.rounds, max(days)))
        elif about.rounds:
            info = replace(info, rounds=about.rounds)
        info = replace(
            info,
            **{key: getattr(info, key) or getattr(about, key) for key in ("federation", "place", "system", "arbiter")},
        )
    if info.date_is_assumed and days:
        info = replace(info, start=min(days.values()), end=max(days.values()), date_source=Origin.FILE, date_doubt="")
    event.info = info
    _date_rounds(event, days)


def _date_rounds(event: IncomingEvent, days: dict[int, date]) -> None:
    """Gives each game the day of its round, if all lie within the event: a schedule is often left from another."""
    info, rounds = event.info, event.games.rounds
    if not rounds or not rounds <= days.keys() or event.games.day.all():
        return
    if event.file_events.games_of(event.position)["day"].all():  # its schedule has dated them
        return
    if info.start and info.end and all(info.start <= days[number] <= info.end for number in rounds):
        events = event.as_read()
        ordinals = {number: day.toordinal() for number, day in days.items()}
        events.games["day"] = events.games["round"].map(ordinals).fillna(info.end.toordinal()).astype(np.int32)
        event.file_events, event.position = events, 0
