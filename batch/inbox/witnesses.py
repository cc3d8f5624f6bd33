"""The files of one folder are witnesses to one event. A game counts once, however many of them show it."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from batch.facts.confirmations import subject_of
from batch.inbox.added_games import add_games
from batch.inbox.copies import are_separate, shown_file
from batch.inbox.file_comparison import are_one_event, compare, is_running_sheet, the_first_few
from batch.inbox.incoming import IncomingEvent
from batch.inbox.neighbours import Neighbours
from batch.inbox.same_event import days_apart, has_like_title, is_whole, overlap_with, title_key, title_words
from batch.inbox.shown_games import GameMatch, GameOverlap, KnownGames, Witness, kind_of
from batch.inbox.versions import hold_back
from batch.model.event import MARKS
from batch.model.file_roles import Role
from batch.model.messages import Message
from batch.prepare.context import RunContext

_MOST_REFUSALS = 4  # the likeliest events are tried first
_MOST_EVENTS_OF_A_WITNESS = 100  # a file with more is a database


@dataclass(eq=False)
class _JoinedEvent:
    """One event, and its witnesses so far."""

    main: Witness
    others: list[Witness] = field(default_factory=list)
    _known: KnownGames | None = None

    @property
    def known(self) -> KnownGames:
        self._known = self._known or KnownGames(self.main)
        return self._known

    def compare(self, witness: Witness) -> GameOverlap | None:
        """How the witness's games stand to this event's; None if it shows another."""
        events = [self.main.event, *self.main.event.witnesses, *(other.event for other in self.others)]
        distinct = {(event.info.name, event.info.start, event.info.end): event.info for event in events[:20]}
        return overlap_with(witness, self.known, list(distinct.values()))


def drop_repeats(events: Sequence[IncomingEvent], context: RunContext, published: Container[str]) -> None:
    """Makes companions of the files that only repeat games of a fuller one with the same title and dates.

    This comes before the files of single rounds are joined, so that each round is there once.
    """
    alike: dict[object, list[IncomingEvent]] = {}
    for event in _comparable(events):
        if event.role == Role.EVENT and event.info.is_titled and kind_of(event.info) != "table":
            alike.setdefault((Path(event.info.source.file).parent, title_words(event.info)), []).append(event)
    for group in (group for group in alike.values() if len(group) > 1):
        group.sort(key=lambda event: (kind_of(event.info) != "pgn", *_merit(event, published)), reverse=True)
        for joined, witness, compared in _matches(group, context, {}):
            is_dated_alike = not days_apart(witness.event.info, joined.main.event.info)
            if is_dated_alike and not (compared[joined].against or compared[joined].additions):
                joined.others.append(witness)
                _set_aside(witness.event, joined.main.event)


def join_witnesses(
    events: Sequence[IncomingEvent], context: RunContext, published: Container[str]
) -> list[IncomingEvent]:
    """The events, each with the games that only its other witnesses have. `published` are the ledger's digests."""

    def rank(event: IncomingEvent) -> tuple[object, ...]:
        """A crosstable goes first even if it is behind, since it alone has all the players and their byes."""
        is_crosstable = not event.info.is_game_list and len(event.games.rounds) > 1
        return event.role == Role.EVENT, is_crosstable, *_merit(event, published)

    joined_by_event: dict[IncomingEvent, _JoinedEvent] = {}
    in_order = sorted(_comparable(events), key=rank, reverse=True)
    for joined, witness, compared in _matches(in_order, context, joined_by_event):
        # A file may have the games of several sections, and those that one of them shows are new to no other.
        elsewhere = [other for other in compared if other is not joined and not other.main.event.info.is_game_list]
        shown = {matched.game.sides for other in elsewhere for matched in _repeated(compared[other])}
        compared[joined].new = [matched for matched in compared[joined].new if matched.game.sides not in shown]
        if _take(joined, witness, compared[joined], context, published):
            for other in compared:
                if (
                    other is not joined
                    and other not in elsewhere
                    and compared[other].shared
                    and compared[other].additions
                ):
                    _merge(joined, other, joined_by_event, context, published)
    for joined in dict.fromkeys(joined_by_event.values()):
        if joined.others:
            add_games(joined.known)
    return [event for event in events if event.whole is None]


def _comparable(events: Sequence[IncomingEvent]) -> list[IncomingEvent]:
    return [event for event in events if event.fingerprint and event.role in (Role.EVENT, Role.ERROR)]


def _merit(event: IncomingEvent, published: Container[str]) -> tuple[object, ...]:
    """A key by which the witness that is best to rate sorts last."""
    games, info, kind = event.games, event.info, kind_of(event.info)
    form = (bool(games.rounds), not info.is_game_list, kind != "pgn", kind == "table" and games.has_ratings)
    is_plain = not info.source.file.endswith(".php")
    return len(games.outcome), info.digest in published, *form, kind == "page", is_plain, -len(info.source.file)


def _repeated(compared: GameOverlap) -> list[GameMatch]:
    return [*compared.alike, *compared.open]


def _matches(
    events: list[IncomingEvent], context: RunContext, joined_by_event: dict[IncomingEvent, _JoinedEvent]
) -> Iterator[tuple[_JoinedEvent, Witness, dict[_JoinedEvent, GameOverlap]]]:
    """Each witness to an earlier event, with the event that it fits best, and its overlap on each that it fits.

    A witness that the caller does not add to the event begins one of its own. `joined_by_event` gets each one's event.
    """
    sources = {event.info.source for event in events}
    are_sections = len(sources) == 1 and len({event.info.is_game_list for event in events}) == 1
    if len(events) < 2 or (are_sections and kind_of(events[0].info) != "page"):
        return
    neighbours = Neighbours(events, context)
    for position, event in enumerate(events):
        witness, compared, refusals = Witness(event), dict[_JoinedEvent, GameOverlap](), 0
        joined_by_event[event] = _JoinedEvent(witness)
        if len(event.file_events.infos) > _MOST_EVENTS_OF_A_WITNESS and witness.kind != "page":
            continue
        tried = set()
        for joined in (joined_by_event[events[earlier]] for earlier in neighbours.before(position)):
            if joined in tried or joined.main.event.role == Role.ERROR:
                continue
            tried.add(joined)
            if (overlap := joined.compare(witness)) and not _is_version(witness, joined.main, overlap, context):
                compared[joined] = overlap
            elif (refusals := refusals + 1) == _MOST_REFUSALS:
                break
        if best := _best_fit(compared):
            yield best, witness, compared
            if witness in best.others:
                joined_by_event[event] = best


def _best_fit(compared: dict[_JoinedEvent, GameOverlap]) -> _JoinedEvent | None:
    """The event that a witness fits best. None if it only goes on from the last round of several."""
    if len(compared) > 1 and all(overlap.additions and not overlap.shared for overlap in compared.values()):
        return None
    return max(compared, key=lambda joined: compared[joined].shared - 2 * len(compared[joined].against), default=None)


def _is_version(witness: Witness, main: Witness, compared: GameOverlap, context: RunContext) -> bool:
    """Whether the two are not for joining: they are tables of one file, running sheets, or versions of an event.

    Between versions, `copies` chooses or asks.
    """
    event, other = witness.event, main.event
    are_tables, is_entire = witness.kind == main.kind == "table", is_whole(witness, main)
    if event.info.source == other.info.source:
        if event.info.is_game_list != other.info.is_game_list:
            return False  # a crosstable, and its pairings under it
        if witness.kind != "page" or is_entire:
            return True
    if are_tables and any(is_running_sheet(sheet) and not sheet.games.rounds for sheet in (event, other)):
        return True
    if are_separate(event.info, other.info, context.facts):
        return True
    if _is_named_apart(witness, main) and not (witness.rounds and main.rounds) and not witness.card_of:
        is_entire = True  # nothing shows it to be a part
    smaller, larger = sorted((len(event.games.marks), len(other.games.marks)))
    is_spelt_alike = 2 * len(set(event.games.marks.tolist()) & set(other.games.marks.tolist())) >= smaller > 0
    if not (is_entire and is_spelt_alike):
        return False
    # A round's page is written once, and keeps the title of that time.
    is_one_site = witness.kind == "page" and (title_key(event.info) == title_key(other.info) or event.info.parts)
    if witness.kind == main.kind and not is_one_site:
        return smaller >= 0.75 * larger or are_one_event(event, other, compare(event, other))
    is_twin = other.info.is_game_list and event.info.digest == other.info.digest
    is_corrected = not (compared.against or is_twin) and other.faults(context) and not event.faults(context)
    return bool(compared.against or is_corrected) and are_one_event(event, other, compare(event, other))


def _is_named_apart(one: Witness, other: Witness) -> bool:
    """Whether both are plain tables, whose titles are those of different events."""
    first, second = one.event.info, other.event.info
    is_plain = one.kind == other.kind == "table" and first.is_titled and second.is_titled
    return is_plain and title_key(first) != title_key(second) and not has_like_title(first, second)


def _take(
    joined: _JoinedEvent, witness: Witness, compared: GameOverlap, context: RunContext, published: Container[str]
) -> bool:
    """Makes it a witness to the event, and returns whether that could be done."""
    event, main, known = witness.event, joined.main.event, joined.known
    doubtful = _doubtful_games(joined, compared)
    disputed = [*compared.against, *doubtful]
    additions = [matched for matched in compared.additions if matched not in doubtful]
    if additions or disputed:
        hold_back([event], context.facts)
        # Published games must not join another event of the ledger, where they would count again.
        may_be_other = event.info.digest in published and (main.info.digest in published or not compared.shared)
        if event.role != Role.EVENT or (additions and may_be_other):
            return False
        hold_back([main], context.facts)
    if main.role == Role.EVENT:
        if disputed and _is_preferred(joined, witness, disputed, context):
            additions += disputed
        for game, instead_of, _ in additions:
            one, other = (_known_person(known, witness, compared, person) for person in (game.one, game.other))
            known.add_game(game._replace(one=one, other=other), instead_of)
    joined.others.append(witness)
    _set_aside(event, main)
    if compared.alike and _is_named_apart(witness, joined.main):
        file = shown_file(main.info, event.info, context.facts)
        event.problems.append(event.info.source.problem("repeated-event.part", file=file, games=len(compared.alike)))
    return True


def _doubtful_games(joined: _JoinedEvent, compared: GameOverlap) -> list[GameMatch]:
    """The new games that are in doubt: those of a name that several could have, and those that a crosstable denies.

    A crosstable has every game of its rounds. Without rounds, a stranger's game may be a known one under another name.
    """
    doubtful, is_crosstable = [], not joined.main.event.info.is_game_list
    complete = joined.main.rounds - {game.round for game in joined.main.games if game.is_open}
    for matched in compared.new:
        game = matched.game
        meant = [len(compared.people[person]) for person in (game.one, game.other)]
        is_denied = is_crosstable and (game.round in complete or (not game.round and 0 in meant))
        if not game.is_open and (max(meant) > 1 or is_denied):
            doubtful.append(matched)
    return doubtful


def _known_person(known: KnownGames, witness: Witness, compared: GameOverlap, person: int) -> int:
    """The position among the known people of one of the witness's, who is added unless the name means just one."""
    if len(compared.people[person]) != 1:
        compared.people[person] = [known.add_person(witness.people[person])]
    return compared.people[person][0]


def _merge(
    joined: _JoinedEvent,
    other: _JoinedEvent,
    joined_by_event: dict[IncomingEvent, _JoinedEvent],
    context: RunContext,
    published: Container[str],
) -> None:
    """Makes one event of two that a third file has shown to be one, unless they contradict each other."""
    witnesses = [other.main, *other.others]
    if any(joined.known.compare(witness).against for witness in witnesses):
        return
    if not _take(joined, other.main, joined.known.compare(other.main), context, published):
        return
    for witness in other.others:
        witness.event.role = Role.EVENT
        _take(joined, witness, joined.known.compare(witness), context, published)
    joined_by_event.update({witness.event: joined for witness in witnesses})


def _set_aside(event: IncomingEvent, main: IncomingEvent) -> None:
    """Makes a companion of a witness, and of those that were its own."""
    if event.role == Role.ERROR:  # its games are read from elsewhere, so its faults harm nothing
        event.problems = []
    for witness in (event, *event.witnesses):
        witness.set_aside(Role.COMPANION, Message("post.page"), main.info.name)
    main.witnesses = list(dict.fromkeys([*main.witnesses, event, *event.witnesses]))
    event.witnesses = []


def _is_preferred(joined: _JoinedEvent, witness: Witness, disputed: list[GameMatch], context: RunContext) -> bool:
    """Whether the officer has said that the witness is right about those games. Until then, the dispute is reported."""
    info, known = witness.event.info, joined.known
    differences = [_difference(matched) for matched in disputed]
    rival = next((known.games[at].witness for matched in disputed for at in matched.known), joined.main).event.info
    about = {"file": shown_file(rival, info, context.facts), "differences": the_first_few([*differences])}
    sides = witness.event.file_events.games_of(witness.event.position)
    row = sides["row"].iloc[disputed[0].game.sides[0]]
    subject = subject_of(info.start, *(value for text in differences for value in text.params.values()))
    stands = context.facts.confirmed(subject)
    if stands is None and context.archive:
        witness.event.problems.append(info.source.problem("to-confirm.results", row, subject=subject, **about))
    elif stands is None:
        joined.main.event.problems.append(info.source.problem("page-differs", row, **about))
    return stands is False


def _difference(matched: GameMatch) -> Message:
    """What the witness says of a game, and any other result that is known for it."""
    game = matched.game
    one, other = (game.witness.people[person].name for person in (game.one, game.other))
    said = {"one": one, "other": other, "result": MARKS.get(game.outcome, "½")}
    if matched.outcome:
        return Message("post.result", **said, theirs=MARKS.get(matched.outcome, "½"))
    return Message("post.only-here", **said)
