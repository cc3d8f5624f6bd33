"""Finds the event of the ledger that a file holds, and says how the file stands to it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from batch.facts.workbook_layout import SEPARATE, Facts
from batch.inbox.copies import is_decided
from batch.inbox.file_comparison import (
    are_one_event,
    compare,
    game_differences,
    is_earlier_state,
    is_running_sheet,
    may_be_one_event,
    stated_differences,
    the_first_few,
)
from batch.inbox.fingerprint import Fingerprint, Overlap, fingerprints
from batch.inbox.incoming import IncomingEvent, Match, Relation
from batch.inbox.rounds import SEASONS_APART_DAYS, series_key
from batch.inbox.same_event import shares_games
from batch.inbox.seat_links import linked, new_games_only
from batch.ledger import stored_events as ledger_events
from batch.ledger.database import Ledger
from batch.ledger.stored_events import MARKS_KEPT, Version
from batch.model.event import EventInfo, Origin
from batch.model.events import Events
from batch.model.messages import Message, Text
from batch.model.months import months_of
from batch.model.schemas import ON_NO_LIST
from batch.people.likeness import could_be_one_name
from batch.people.register import Register

_MOST_COMPARED = 5  # of those that are alike by their games, and of those that are alike by their heading
_ALIKE = 0.4  # the share of a version's sampled games that makes it worth a comparison
_FROM_BEST = [Relation.SAME, Relation.UNPUBLISHED, Relation.LATER, Relation.EARLIER, Relation.DIFFERENT]


@dataclass(frozen=True)
class KnownEvents:
    """The events of the ledger, with the register by which their players are known."""

    ledger: Ledger
    versions: Sequence[Version]
    register: Register

    @cached_property
    def by_number(self) -> dict[int, list[Version]]:
        """Each event's published versions; or else the one that its decisions were bound to."""
        grouped: dict[int, list[Version]] = {}
        for version in self.versions:
            grouped.setdefault(version.info.number, []).append(version)
        for number, versions in grouped.items():
            grouped[number] = [version for version in versions if version.lists] or versions[-1:]
        return grouped

    @cached_property
    def _positions(self) -> dict[object, list[int]]:
        """The positions of the versions that have each ID, file or start."""
        positions: dict[object, list[int]] = {}
        for position, version in enumerate(self.versions):
            for key in (version.id, version.info.source.file, version.info.start):
                positions.setdefault(key, []).append(position)
        return positions

    def near(self, info: EventInfo, ids: Iterable[int]) -> list[Version]:
        """The versions that have the event's file or start, or one of those IDs; the oldest first."""
        keys = (info.source.file, info.start, *ids)
        return [self.versions[at] for at in sorted({at for key in keys for at in self._positions.get(key, ())})]

    def published_on(self, number: int) -> tuple[int, ...]:
        """The months of the lists that have games of that event."""
        return tuple(sorted({month for version in self.by_number.get(number, ()) for month in version.lists}))

    def with_usual_keys(self, games: Fingerprint) -> Fingerprint:
        """The fingerprint with one key for each player, however the file spells them."""
        return games.with_keys(list(map(self.register.usual_key, games.names, games.ids)))


class _Comparison(NamedTuple):
    match: Match
    known: IncomingEvent  # the ledger's games that the file should have
    both: Overlap
    has_no_gap: bool = False  # the ledger has every round that the file lacks


def match_known(events: Sequence[IncomingEvent], known: KnownEvents, facts: Facts) -> None:
    """Gives each event that the ledger has its `match` and its number."""
    by_digest: dict[str, list[Version]] = {}
    for version in chain.from_iterable(known.by_number.values()):
        if version.is_complete:
            by_digest.setdefault(version.info.digest, []).append(version)
    unmatched = []
    for event in events:
        same = sorted(
            by_digest.get(event.info.digest, ()), key=lambda version: version.info.source.file != event.info.source.file
        )
        if same and not _is_separate(event, same[0].info, same[0].info.digest, facts):
            _take(event, Match(Relation.SAME, same[0].info), known)
        else:
            unmatched.append(event)
    # One table does not hold an event twice.
    taken = {(event.info.source, event.info.number) for event in events if event.match}
    for event in unmatched:
        event.fingerprint = known.with_usual_keys(event.games)
        numbers = [number for number in _candidates(event, known) if (event.info.source, number) not in taken]
        comparisons = (_compared(event, known.by_number[number], known, facts) for number in numbers)
        if best := min(filter(None, comparisons), key=partial(_distance, event), default=None):
            _link(event, best, known)
            taken.add((event.info.source, event.info.number))


def versions_in_files(events: Sequence[IncomingEvent], ledger: Ledger, versions: Sequence[Version]) -> set[int]:
    """The IDs of those whose games are all in a file that is there, under whatever name."""
    in_files = set()
    for version in versions:
        files = [event for event in events if event.info.number == version.info.number]
        if any(
            event.info.digest == version.info.digest or ledger_events.is_among(ledger, version.id, event.games.marks)
            for event in files
            if event.match and event.match.relation != Relation.EARLIER
        ):
            in_files.add(version.id)
    return in_files


def _is_separate(event: IncomingEvent, known: EventInfo, rival: str, facts: Facts) -> bool:
    """Whether the officer has said that it is another event than the `known` one. Then that becomes its rival."""
    if (event.info.digest, event.info.source.file) == (known.digest, known.source.file):
        return False
    if is_decided(SEPARATE, event.info, rival, facts) or is_decided(SEPARATE, known, event.info.digest, facts):
        event.rivals.add(rival)
        return True
    return False


def _candidates(event: IncomingEvent, known: KnownEvents) -> Iterator[int]:
    """The numbers of the events that have its games, its file, its day, or its earlier rounds."""
    if not known.versions:
        return
    info, size = event.info, len(event.games.marks)
    hits, shares, numbers = ledger_events.versions_with(known.ledger, event.games.marks), dict[int, float](), []
    goes_on = min(event.games.rounds, default=0) > 1
    witnesses = {witness.info.digest for witness in event.witnesses}
    may_be_any = goes_on or info.by_game_date or witnesses
    for version in known.versions if may_be_any else known.near(info, hits):
        stored = version.info
        if version.id in hits:
            expected = min(MARKS_KEPT, version.games) * min(1, size / version.games)
            shares[stored.number] = max(hits[version.id] / expected, shares.get(stored.number, 0))
        is_in_its_file, is_of_its_day = stored.source.file == info.source.file, stored.start == info.start
        # Two of file, day and name must fit. The name goes last, as it costs most to compare.
        signs = sum([is_in_its_file, is_of_its_day or info.by_game_date])
        is_alike = signs == 2 or (signs == 1 and info.name in stored.names)
        is_alike = is_alike or stored.digest in witnesses
        if is_alike or (goes_on and _is_in_season(stored, info) and series_key(info) == series_key(stored)):
            numbers.append(stored.number)
    likeliest = sorted((number for number in shares if shares[number] >= _ALIKE), key=lambda number: -shares[number])
    newest = list(dict.fromkeys(numbers[::-1]))
    yield from dict.fromkeys([*newest[:_MOST_COMPARED], *likeliest[:_MOST_COMPARED]])


def _is_in_season(earlier: EventInfo, later: EventInfo) -> bool:
    return bool(earlier.start and later.start and 0 <= (later.start - earlier.start).days < 2 * SEASONS_APART_DAYS)


def _compared(event: IncomingEvent, versions: list[Version], known: KnownEvents, facts: Facts) -> _Comparison | None:
    """How the file stands to those versions of one event. None if it holds another event."""
    theirs, newest = _as_one_event(event, versions, known), versions[-1]
    both = compare(event, theirs)
    goes_on = bool(newest.lists) and _has_further_rounds(event, theirs, both)
    is_alike = are_one_event(event, theirs, both) or may_be_one_event(event, theirs, both)
    if not (goes_on or is_alike or _is_witnessed(event, versions) or shares_games(event, theirs)):
        return None
    rival = _as_rival(newest, event, known)
    if _is_separate(event, newest.info, rival, facts):
        return None
    if not newest.lists:
        return _Comparison(Match(Relation.UNPUBLISHED, newest.info), theirs, both)
    if goes_on:
        rounds = {*event.games.rounds, *theirs.games.rounds}
        return _Comparison(Match(Relation.LATER, newest.info, rival), theirs, both, len(rounds) == max(rounds))
    both = both._replace(other_names=[names for names in both.other_names if not _is_respelt(*names, known.register)])
    if both.only_own or len(versions) > 1:  # published games keep their ratings
        both = both._replace(other_ratings=[])
    stated = [text for text in stated_differences(event, theirs, both) if not _is_answered(text, newest.info)]
    differences = the_first_few([*stated, *game_differences(both, theirs.games, event.games)])
    covered = set(theirs.file_events.games["known_month"].astype(int).tolist())
    replaces = {version.id: covered & version.lists.keys() for version in versions}
    return _Comparison(Match(_relation(event, both, stated), newest.info, rival, differences, replaces), theirs, both)


def _is_witnessed(event: IncomingEvent, versions: Sequence[Version]) -> bool:
    """Whether one of the versions is a file that has since become a mere witness to the event."""
    digests = {witness.info.digest for witness in event.witnesses}
    return any(version.info.digest in digests for version in versions)


def _as_rival(version: Version, event: IncomingEvent, known: KnownEvents) -> str:
    """How the cell Version names the version that the file is weighed against: usually by its digest.

    A file that was published before must not return on the strength of the answer given then, so it gets a new label.
    """
    is_back = event.info.digest in ledger_events.former_digests(known.ledger)
    return f"version{version.id}" if is_back and version.lists else version.info.digest


def _as_one_event(event: IncomingEvent, versions: list[Version], known: KnownEvents) -> IncomingEvent:
    """The games that count in those versions. Of a running sheet, only the lists whose months the file has."""
    parts = Events.joined(ledger_events.load_versions(known.ledger, versions))
    games = parts.games
    counts = (games["known_month"] != ON_NO_LIST) | (not versions[-1].lists)
    if is_running_sheet(event) and games["day"].any():
        is_covered = np.isin(months_of(games["day"]), months_of(event.games.day))
        counts &= games["known_month"].isin(games["known_month"][is_covered])
    parts = parts.with_games(counts.to_numpy())
    info = replace(parts.infos[-1], start=parts.infos[0].start)
    whole = parts.as_one(info, [])
    return IncomingEvent(info, whole, 0, known.with_usual_keys(fingerprints(whole)[0]))


def _has_further_rounds(event: IncomingEvent, theirs: IncomingEvent, both: Overlap) -> bool:
    """Whether it goes on from the published rounds, though it lacks some or all of them."""
    games, known = event.games, theirs.games
    if not (games.rounds and known.rounds and max(games.rounds) > max(known.rounds)):
        return False
    if common := set(games.rounds) & set(known.rounds):
        differs = any(game.round in common for game in (*both.only_own, *both.only_theirs))
        return common != set(known.rounds) and not (differs or both.changed or both.other_names or both.in_other_rounds)
    if min(games.rounds) < max(known.rounds) or not event.info.is_titled:
        return False
    last, first = theirs.info.end or theirs.info.start, event.info.start
    is_soon = not (last and first) or 0 <= (first - last).days < SEASONS_APART_DAYS
    has_its_players = 2 * len(set(games.keys) & set(known.keys)) >= len(set(games.keys))
    return is_soon and has_its_players and series_key(event.info) == series_key(theirs.info)


def _is_respelt(name: str, before: str, register: Register) -> bool:
    """Whether a name that nobody has may be another spelling of the one before."""
    return not register.named(name) and could_be_one_name(name, before)


def _is_answered(difference: Text, settled: EventInfo) -> bool:
    """Whether the file now states the date or the speed that the officer gave."""
    return isinstance(difference, Message) and difference.params.get("own") in (settled.start or "", settled.speed)


def _relation(event: IncomingEvent, both: Overlap, stated: list[Text]) -> Relation:
    if stated or both.changed or both.other_names or both.other_ids or both.other_ratings:
        return Relation.DIFFERENT
    if both.only_theirs:
        return Relation.EARLIER if is_earlier_state(event.games, both) else Relation.DIFFERENT
    return Relation.LATER if both.only_own else Relation.SAME


def _distance(event: IncomingEvent, comparison: _Comparison) -> tuple[int, bool, bool]:
    """A key by which the event of the ledger that fits the file best sorts first."""
    known = comparison.match.known
    is_elsewhere = known.source.file != event.info.source.file
    return _FROM_BEST.index(comparison.match.relation), known.digest != event.info.digest, is_elsewhere


def _link(event: IncomingEvent, best: _Comparison, known: KnownEvents) -> None:
    """Ties the file's seats and games to the ledger's."""
    match, theirs = best.match, best.known
    events = linked(event.as_read(), event.games, best.both.keys, theirs.file_events, theirs.games)
    if match.relation in (Relation.SAME, Relation.EARLIER):
        _take_spellings(events, known.register)
    elif match.relation == Relation.LATER:
        is_new = events.games["known_month"].isna()
        if is_new.sum() < 2 * len(best.both.only_own):  # one of them was published, from a cell that was corrected
            match = replace(match, relation=Relation.DIFFERENT)
        else:
            match = replace(match, replaces={}, first_day=int(events.games["day"][is_new].min()))
            is_excerpt = is_running_sheet(event) and not event.games.rounds
            event.info = event.info.but(is_new_part=True, is_excerpt=is_excerpt)
            events = new_games_only(events, is_excerpt, best.has_no_gap)
    is_moved = any(isinstance(text, Message) and text.code in ("post.date", "post.speed") for text in match.differences)
    if match.relation == Relation.UNPUBLISHED or is_moved:
        events.games["known_month"] = np.nan
    event.file_events, event.position = events, 0
    _take(event, match, known)


def _take_spellings(events: Events, register: Register) -> None:
    """Enters in the register the new spellings that the file has for known players."""
    people = events.games.groupby("player")["known_person"].first().dropna().astype(int)
    players = events.players.loc[people.index]
    for person, name, written_id in zip(people, players["name"], players["id"], strict=True):
        if name != written_id and _is_respelt(name, register.names[person], register):
            register.respell(person, name)


def _take(event: IncomingEvent, match: Match, known: KnownEvents) -> None:
    """Gives the event its match, and the number, the former names and the speed that the ledger has for it."""
    info, stored = event.info, match.known
    event.match = match
    former_names = [name for name in stored.names if name not in info.names]
    event.info = info.but(aliases=(*info.aliases, *former_names), published_on=known.published_on(stored.number))
    if event.info.published_on and (not info.speed or info.speed_is_assumed):
        event.info = event.info.but(speed=stored.speed, speed_source=Origin.ARCHIVE)
    event.renumber(stored.number)
