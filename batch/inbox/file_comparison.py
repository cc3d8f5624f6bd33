"""Whether two files hold one event, and in what they differ."""

from collections.abc import Iterator

from batch.inbox.fingerprint import Fingerprint, Game, Overlap, overlap
from batch.inbox.incoming import IncomingEvent
from batch.model.event import LONGEST_EVENT_DAYS, MARKS, EventInfo
from batch.model.messages import Message, Text, rating_or_unrated

# Two files are one event if they share this much of the smaller one's games. Fewer games can be alike by chance.
_COPY_SHARE, TELLING_GAMES = 0.8, 6
# The same few players meet again every week, and then four results in five may recur. This many seldom do.
_RARE_SHARE, _RARE_GAMES = 0.92, 14
_BOARDS_OF_A_MATCH = 4
_NEAR_DAYS = 3
_MOST_SHOWN = 3


def compare(one: IncomingEvent, other: IncomingEvent) -> Overlap:
    """How the games of one event stand to those of the other."""
    first, second = (side.info.start.toordinal() if side.info.start else 0 for side in (one, other))
    return overlap(one.games, other.games, (first, second))


def are_near(one: EventInfo, other: EventInfo) -> bool:
    """Whether two events lie at most a few days apart; without dates, whether they have one name."""
    if not (one.start and other.start):
        return one.name == other.name
    return (max(one.start, other.start) - min(one.end or one.start, other.end or other.start)).days <= _NEAR_DAYS


def is_running_sheet(event: IncomingEvent) -> bool:
    """Whether it has single games, each with its own date."""
    info = event.info
    is_long = bool(info.start and info.end and (info.end - info.start).days >= LONGEST_EVENT_DAYS)
    return info.by_game_date and bool(event.games.day.any()) and (is_long or not event.games.rounds)


def heading_of(event: IncomingEvent) -> tuple[object, ...] | None:
    """Its title, day and size; None if the file does not state the first two."""
    info = event.info
    if not info.is_titled or info.date_is_assumed:
        return None
    return info.name, info.start, len(event.games.outcome), *event.games.rounds


def are_one_event(one: IncomingEvent, other: IncomingEvent, both: Overlap) -> bool:
    """Whether two files hold the same event, by the share of their games that both have."""
    first, second = one.info, other.info
    smaller, is_same = min(len(one.games.marks), len(other.games.marks)), both.has_same_games
    goes_by_day = not is_same and (is_running_sheet(one) or is_running_sheet(other))
    shared = both.on_same_day if goes_by_day else both.shared
    if len({side.speed for side in (first, second) if side.speed}) > 1 or both.has_other_rounds:
        return False
    has_its_pairings = not (both.only_own or both.only_theirs) and bool(both.changed)
    if has_its_pairings and heading_of(one) and heading_of(one) == heading_of(other):
        return True
    if shared < _COPY_SHARE * smaller and not (has_its_pairings and len(both.changed) == 1 < shared):
        return False
    if shared < TELLING_GAMES:
        is_near = first.start == second.start or (shared > 2 and are_near(first, second))
        is_twin = is_same and shared > 2 and not (first.is_titled and second.is_titled)
        return is_near and (first.name == second.name or is_twin)
    is_chance = (one.games.is_dense or other.games.is_dense) and not are_near(first, second)
    return is_same or not is_chance or (shared >= _RARE_GAMES and shared >= _RARE_SHARE * smaller)


def may_be_one_event(one: IncomingEvent, other: IncomingEvent, both: Overlap) -> bool:
    """Whether two events are so much alike that an archive, which must never count a game twice, asks about them."""
    first, second = one.info, other.info
    smaller = min(len(one.games.marks), len(other.games.marks))
    is_saved_over = first.source == second.source
    if is_running_sheet(one) and is_running_sheet(other):
        corrected = sum(game.day == rival.day for game, rival in both.changed)
        least = 1 if is_saved_over else max(1, _COPY_SHARE * smaller)
        return both.on_same_day + corrected >= least
    if both.has_same_games and both.shared:
        fewest = 1 if is_saved_over else 2
        return both.shared >= _BOARDS_OF_A_MATCH or (both.shared >= fewest and are_near(first, second))
    is_one_day = first.start == second.start and not (first.date_is_assumed or second.date_is_assumed)
    is_named_alike = is_saved_over or (first.is_titled and first.name == second.name)
    least = smaller / 2 if is_saved_over else _COPY_SHARE * smaller
    is_one_speed = first.speed == second.speed or is_saved_over
    return is_one_day and is_named_alike and is_one_speed and both.shared + len(both.changed) >= max(least, 1)


def stated_differences(one: IncomingEvent, other: IncomingEvent, both: Overlap) -> list[Text]:
    """What the two files say differently of the event itself."""
    first, second, differences = one.info, other.info, list[Text]()
    if is_running_sheet(one) and is_running_sheet(other):
        if both.on_same_day < both.shared:
            differences.append(Message("post.days", games=both.shared - both.on_same_day))
    elif not (first.date_is_assumed or second.date_is_assumed or is_running_sheet(one) or is_running_sheet(other)):
        has_ends = first.days > 1 and second.days > 1 and both.has_same_games
        if first.start != second.start:
            differences.append(Message("post.date", own=first.start, theirs=second.start))
        elif has_ends and first.end != second.end:
            differences.append(Message("post.date", own=first.end, theirs=second.end))
    if len({side.speed for side in (first, second) if side.speed and not side.speed_is_assumed}) > 1:
        differences.append(Message("post.speed", own=first.speed, theirs=second.speed))
    if both.has_other_rounds:
        differences.append(Message("post.rounds", games=both.in_other_rounds))
    is_a_few_games = both.shared < 3 and first.source != second.source
    if not differences and is_a_few_games and first.is_titled and second.is_titled and first.name != second.name:
        differences.append(Message("post.name", own=first.name, theirs=second.name))
    return differences


def may_be_two_events(copy: IncomingEvent, kept: IncomingEvent) -> bool:
    """Whether the same games under other dates may be two events: on different lists, or of a small field."""
    one, other = copy.info, kept.info
    if one.date_is_assumed or other.date_is_assumed or one.start == other.start:
        return False
    months = {f"{side.end or side.start:%Y%m}" for side in (one, other)}
    is_small = kept.games.is_dense and len(kept.games.marks) < _RARE_GAMES
    return len(months) > 1 or (is_small and not are_near(one, other))


def is_earlier_state(games: Fingerprint, both: Overlap) -> bool:
    """Whether the other has all its games, and only adds those that it had yet to see."""
    if both.changed or both.only_own or both.other_ratings or not both.only_theirs:
        return False
    last_day = games.day.max(initial=0)

    def is_new(game: Game) -> bool:
        if game.round and games.rounds:
            return game.round not in games.rounds
        return bool(game.day > last_day > 0)

    return games.is_unfinished or all(map(is_new, both.only_theirs))


def game_differences(both: Overlap, theirs: Fingerprint, own: Fingerprint) -> Iterator[Text]:
    """A message for each game, rating, name or ID in which two files differ, the weightiest first."""
    name_of = dict(zip([*own.keys, *theirs.keys], [*own.names, *theirs.names], strict=True))

    def described(game: Game) -> dict[str, str]:
        return {"one": name_of[game.one], "other": name_of[game.other], "result": MARKS.get(game.outcome, "½")}

    for game, rival in both.changed:
        yield Message("post.result", **described(game), theirs=described(rival)["result"])
    for game in both.only_own:
        yield Message("post.only-here", **described(game))
    yield from rating_differences(both)
    for name, other_name in both.other_names:
        yield Message("post.name", own=name, theirs=other_name)
    for name, own_id, other_id in both.other_ids:
        yield Message("post.id", name=name, own=own_id, theirs=other_id)
    for game in both.only_theirs:
        yield Message("post.only-there", **described(game))


def rating_differences(both: Overlap) -> Iterator[Text]:
    for name, rating, other in both.other_ratings:
        yield Message("post.rating", name=name, own=rating_or_unrated(rating), theirs=rating_or_unrated(other))


def the_first_few(differences: list[Text]) -> list[Text]:
    """The first few differences, and how many more there are."""
    if len(differences) <= _MOST_SHOWN:
        return differences
    return [*differences[:_MOST_SHOWN], Message("post.more", count=len(differences) - _MOST_SHOWN)]
