"""Whether a file shows the event that other files of its folder show, though it may have only a few of its games.

The same players meet every week, often with the same pairings. So the games alone seldom decide: the dates, the
speeds, the titles, the rounds and the colours are weighed with them.
"""

from datetime import date

from batch.inbox.incoming import IncomingEvent
from batch.inbox.rounds import SEASONS_APART_DAYS, without_round
from batch.inbox.shown_games import GameOverlap, KnownGames, Witness
from batch.model.event import EventInfo
from batch.model.names import name_key, name_words
from batch.readers.values.time_control import speed_named_in

_GAMES_NEEDED = (6, 3, 2, 1)  # in common, by the number of other signs that two files are of one event
_TOO_MANY_FOR_CHANCE = 10  # games with the same players, colours and results
_MOSTLY, _A_FEW = 0.75, 0.2
_NEAR_DAYS, _SHORT_EVENT_DAYS = 3, 10


def title_key(info: EventInfo | None) -> str:
    """The key of an event's name, without the section, the player or the round that may follow it."""
    return name_key(info.name.partition(" - ")[0]) if info else ""


def title_words(info: EventInfo) -> frozenset[str]:
    """The words of its title, without the round."""
    return frozenset(name_words(without_round(info.name)) if info.is_titled else ())


def has_like_title(one: EventInfo, other: EventInfo) -> bool:
    """Whether one title is the other with words left out, none of which names a speed."""
    fewer, more = sorted((title_words(one), title_words(other)), key=len)
    return bool(fewer) and fewer <= more and not speed_named_in(" ".join(more - fewer))


def days_apart(one: EventInfo, other: EventInfo) -> int | None:
    """The days between two events, 0 if they overlap, and None if one has no date."""
    first, second = _spans(one), _spans(other)
    if one.date_doubt and other.date_doubt:  # both are read in the same order
        first, second = first[:1], second[:1]
    gaps = [(max(own[0], theirs[0]) - min(own[1], theirs[1])).days for own in first for theirs in second]
    return max(min(gaps), 0) if gaps else None


def _spans(info: EventInfo) -> list[tuple[date, date]]:
    """Its first and last day; and those of the other reading of a date such as 04/05/2025."""
    if info.start is None or info.date_source.is_assumed:
        return []
    days = [(info.start, info.end or info.start)]
    if info.date_doubt and max(day.day for day in days[0]) <= 12:
        first, last = sorted(day.replace(month=day.day, day=day.month) for day in days[0])
        days.append((first, last))
    return days


def is_whole(witness: Witness, main: Witness) -> bool:
    """Whether the smaller of the two has nearly all that the larger has up to its last round, as a version has."""
    small, large = sorted((witness, main), key=lambda either: len(either.games))
    games = len(large.games)
    if small.rounds and large.rounds:
        if min(small.rounds) != min(large.rounds) or len(small.rounds) == 1 < len(large.rounds):
            return False
        games = sum(game.round <= max(small.rounds) for game in large.games)
    return len(small.games) >= _MOSTLY * games and small.card_of == large.card_of


def overlap_with(witness: Witness, known: KnownGames, titles: list[EventInfo]) -> GameOverlap | None:
    """How its games stand to the known ones; None if it shows another event. `titles` are the event's so far."""
    info, main = witness.event.info, known.main
    if len({info.speed, main.event.info.speed} - {""}) > 1:
        return None
    apart = min((days for other in titles if (days := days_apart(info, other)) is not None), default=None)
    if apart and main.event.info.date_is_assumed:
        apart = None  # its other witnesses may each have just one round's day
    is_entire = is_whole(witness, main)
    if apart and not _may_be_later(witness, main, apart, is_entire):
        return _despite_its_dates(witness, known, is_entire)
    is_named_alike = any(has_like_title(info, other) for other in titles)
    if not is_entire and info.is_titled and (witness.card_of or witness.kind == "page"):
        is_named_alike |= title_key(info) == title_key(main.event.info)
    compared = known.compare(witness)
    if _overlaps(witness, main, compared, is_named_alike, apart == 0) or _goes_on(
        witness, known, compared, is_named_alike
    ):
        return compared
    if not witness.results and is_named_alike and not compared.against:
        return compared  # pairings that were made anew, or the card of a player who had only byes
    if witness.rounds and not is_entire and not compared.shared and not compared.differing and not apart:
        compared = known.compare(witness, by_round=False)  # its rounds may be numbered in another way
        if len(compared.alike) == len(witness.games) > 2 and _overlaps(
            witness, main, compared, is_named_alike, apart == 0
        ):
            return compared
    return None


def shares_games(event: IncomingEvent, other: IncomingEvent) -> bool:
    """Whether one of the two is a page or a PGN file with some of the other's games."""
    witness, main = sorted(map(Witness, (event, other)), key=lambda either: len(either.games))
    if witness.kind == main.kind == "table" or is_whole(witness, main):
        return False
    compared = overlap_with(witness, KnownGames(main), [main.event.info])
    return bool(compared and compared.alike)


def _may_be_later(witness: Witness, main: Witness, apart: int, is_entire: bool) -> bool:
    """Whether a part of an event may lie so many days outside its dates: often only the first day is given."""
    if is_entire:
        return False
    earlier, later = sorted((witness, main), key=lambda either: either.event.info.start or date.min)
    is_slow = {witness.event.info.speed, main.event.info.speed} <= {"", "standard"}
    is_further = min(later.rounds, default=0) > min(earlier.rounds, default=1)
    return is_further and apart < (SEASONS_APART_DAYS if is_slow else _NEAR_DAYS)


def _despite_its_dates(witness: Witness, known: KnownGames, is_entire: bool) -> GameOverlap | None:
    """The overlap of a page or a PGN file that has only known games. It keeps the dates of when it was written."""
    main = known.main
    if witness.kind == "table" or not witness.event.info.is_game_list or (is_entire and witness.kind == main.kind):
        return None
    needed = _TOO_MANY_FOR_CHANCE
    if not is_entire and _are_of_one_site(witness, main):
        needed = 0
    elif not is_entire and has_like_title(witness.event.info, main.event.info):
        needed = _GAMES_NEEDED[1]
    compared = known.compare(witness)
    differs = compared.against or compared.additions or compared.other_colours or compared.other_rounds
    return None if differs or len(compared.alike) < needed else compared


def _are_of_one_site(one: Witness, other: Witness) -> bool:
    """Whether both are pages with one title."""
    is_titled_alike = one.event.info.is_titled and title_key(one.event.info) == title_key(other.event.info)
    return one.kind == other.kind == "page" and is_titled_alike


def _overlaps(
    witness: Witness, main: Witness, compared: GameOverlap, is_named_alike: bool, is_dated_alike: bool
) -> bool:
    """Whether enough of its games are known, and few enough contradict the known ones."""
    is_return_match = compared.other_colours > _MOSTLY * (compared.other_colours + compared.same_colours)
    if is_return_match or compared.other_rounds > max(1, _A_FEW * compared.shared):
        return False
    has_rounds, is_view = bool(witness.rounds and main.rounds), witness.kind != "table" or main.kind != "table"
    is_short = is_view and is_dated_alike and main.event.info.days <= _SHORT_EVENT_DAYS
    signs = sum([is_named_alike, is_dated_alike, has_rounds, is_view, is_short, _are_of_one_site(witness, main)])
    paired, against = compared.shared + len(compared.differing), len(compared.differing) + len(compared.clashing)
    if paired < _GAMES_NEEDED[min(signs, len(_GAMES_NEEDED) - 1)]:
        return False

    if is_whole(witness, main):
        may_differ = _A_FEW * compared.shared if is_named_alike or is_dated_alike else 0
        is_believed = against <= may_differ
    elif has_rounds and (is_named_alike or (is_dated_alike and is_view)):
        is_believed = len(compared.clashing) < paired  # those are this event's pairings, whatever the results
    else:
        is_believed = against <= max(_A_FEW * compared.shared, min(1, compared.shared - 1))
    if paired >= _MOSTLY * min(len(witness.games), len(main.games)):
        return is_believed

    # The two only overlap. Without rounds, nothing would contradict another event that has a game in common by chance.
    is_part = witness.event.info.is_game_list or 2 * sum(map(bool, compared.people)) >= len(compared.people)
    is_card = bool(witness.card_of) and is_named_alike
    return is_believed and is_part and (has_rounds or is_card or paired >= _GAMES_NEEDED[0]) and against <= paired / 2


def _goes_on(witness: Witness, known: KnownGames, compared: GameOverlap, is_named_alike: bool) -> bool:
    """Whether it has rounds that the known games lack, next to theirs, and mostly their players."""
    rounds, info, main = known.rounds, witness.event.info, known.main.event.info
    if not (rounds and witness.rounds) or rounds & witness.rounds or compared.clashing:
        return False
    is_next = any(number - 1 in rounds or number + 1 in rounds for number in witness.rounds)
    players = sum(map(bool, compared.people)) / min(len(compared.people), len(known.people))
    if is_named_alike:
        return is_next and players >= 0.5
    has_its_start = witness.kind == "pgn" and not info.date_is_assumed and info.start == main.start
    is_unnamed = not (info.is_titled and main.is_titled) and info.speed in ("", main.speed or "standard")
    is_last = min(witness.rounds) == max(rounds) + 1 and len(rounds) > 1
    return is_last and players >= _MOSTLY and (has_its_start or is_unnamed or not witness.results)
