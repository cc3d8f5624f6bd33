"""Files or sheets of one round each, joined into one event."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from batch.facts.event_answers import event_answer
from batch.facts.event_corrections import SHEET as CORRECTIONS
from batch.inbox.fingerprint import fingerprints
from batch.inbox.incoming import IncomingEvent
from batch.inbox.shown_games import KnownGames, Witness
from batch.model.event import EventInfo, Origin, Source
from batch.model.events import Events
from batch.model.file_roles import Role
from batch.model.messages import Message
from batch.model.names import name_key
from batch.model.problems import Problem, has_error
from batch.model.reasons import objects
from batch.model.schemas import RATING_COLUMNS
from batch.prepare.context import RunContext, folders_within
from batch.prepare.date_and_speed import with_dates
from batch.readers.containers.grid import clean
from batch.readers.values.time_control import speed_named_in

_WORD = "round|runde|ronda|ronde|rodada|turno|runda|тур|kierros"
_ROUND = re.compile(
    rf"(?<![^\W_])(?:{_WORD}|rnd|rd|r)[ ._-]*([0-9]{{1,2}})(?![^\W_])"
    rf"|(?<![0-9])([0-9]{{1,2}})(?:\.|st|nd|rd|th|e)?[ _-]*(?:{_WORD})(?![^\W_])"
    r"(?![ ._]*[0-9]{1,2}(?![0-9]|[-./][0-9]))",  # "U18 - Round 1" is not round 18
    re.IGNORECASE,
)
_OF_ONE_FILE = re.compile(r"[0-9]{1,4}([-._])[0-9]{1,2}\1[0-9]{2,4}|[0-9]{6,}|\([0-9]\)")
SEASONS_APART_DAYS = 180


class _Part(NamedTuple):
    """One round's file or sheet. Its `title` is that of the whole event."""

    number: int
    title: str
    event: IncomingEvent


def number_rounds(events: Sequence[IncomingEvent]) -> None:
    """Gives each single round its true number: its games may say 1, and only its title or its name which it is."""
    for event in single_rounds(events):
        event.fingerprint = replace(event.games, round=np.full(len(event.games.round), _round_of(event)))


def single_rounds(events: Sequence[IncomingEvent]) -> list[IncomingEvent]:
    """Those events that are one round each."""
    return [event for event in events if event.role == Role.EVENT and event.fingerprint and _round_of(event)]


def _round_of(event: IncomingEvent) -> int:
    """Which round the event is; 0 unless it is one round."""
    info, games = event.info, event.games
    if len(games.rounds) > 1 or not len(games.outcome):
        return 0
    # Without rounds, two games a player may be a round of two.
    most_games = np.bincount(np.append(games.one, games.other)).max()
    is_card = most_games == len(games.outcome) and len({*games.one, *games.other}) > 2
    if is_card or (not games.rounds and most_games > 2):
        return 0
    stated = max(games.rounds, default=0)
    texts = (info.name, info.source.sheet, info.heading, Path(info.source.file).stem)
    match = next(filter(None, map(_ROUND.search, texts)), None)
    if stated > 1 or match is None:
        return stated
    return int(match[1] or match[2]) or stated


def join_rounds(events: Sequence[IncomingEvent], context: RunContext) -> list[IncomingEvent]:
    """The events, with each one's rounds joined. A faulty round stays out."""
    series: dict[tuple[Any, ...], list[_Part]] = {}
    for event in single_rounds(events):
        number = _round_of(event)
        part = _Part(number, _title(event.info, number), event)
        series.setdefault(_series(event.info, part.title, context), []).append(part)
    joined: dict[IncomingEvent, IncomingEvent | None] = {}  # the whole takes the place of its first round
    for parts in chain.from_iterable(map(_seasons, series.values())):
        for part in parts:
            if has_error(faults := _own_faults(part.event, context)):
                part.event.refuse(faults)
                part.event.reason = Message("post.faulty-round", round=part.number, why=part.event.reason)
        sound = [part for part in parts if part.event.role == Role.EVENT]
        if len(sound) > 1 and (whole := _joined(sound, context)):
            joined |= {part.event: None for part in sound} | {sound[0].event: whole}
    return list(filter(None, (joined.get(event, event) for event in events)))


def _own_faults(event: IncomingEvent, context: RunContext) -> list[Problem]:
    """A round's faults. A correction may be meant for another round of its title, and is checked on the whole event."""
    corrections = (str(context.facts.path), CORRECTIONS)
    return [
        fault
        for fault in event.faults(context)
        if fault.code != "rounds-missing" and (fault.file, fault.within[0]) != corrections
    ]


def series_key(info: EventInfo) -> str:
    """A key that is the same for the files of each round of one event."""
    return name_key(_ROUND.sub("", info.name))


def without_round(name: str) -> str:
    """The name without the words that name a round."""
    return re.sub(" +", " ", _ROUND.sub("", name)).strip(" ,:_-–|()")


def _title(info: EventInfo, number: int) -> str:
    """The event's name without its round. Of a file's name, neither a date nor the mark of a second download."""
    name, sheet = info.name, info.source.sheet
    if sheet and re.fullmatch(rf"\D*0*{number}", sheet):
        name = name.removesuffix(sheet)
    if not info.is_titled:
        name = _OF_ONE_FILE.sub(" ", name)
        name = name if _ROUND.search(name) else re.sub(rf"(?<![0-9])0*{number}\W*$", "", name)
    return without_round(name)


def _series(info: EventInfo, title: str, context: RunContext) -> tuple[Any, ...]:
    """A key that the rounds of one event share.

    Rounds with a title may come in different folders, but for those by which an archive places its events.
    """
    path = Path(info.source.file)
    if not info.is_titled:
        return name_key(title), path.parent, info.speed
    return name_key(title), *placing_folders(info, context), info.speed


def placing_folders(info: EventInfo, context: RunContext) -> tuple[str, ...]:
    """The months and the speeds that an archive's folders around the file name."""
    folders = folders_within(context.archive.events, info.source.file) if context.archive else ()
    months = [name for name in folders if re.fullmatch("[0-9]{4}-[0-9]{1,2}", name)]
    return *months, *filter(None, map(speed_named_in, folders))


def _seasons(parts: list[_Part]) -> Iterator[list[_Part]]:
    """The rounds of one title, split where the numbers begin again. Only seasons that share a player are given."""
    by_folder: dict[Path, list[_Part]] = {}
    is_repeated = len({part.number for part in parts}) < len(parts)
    for part in sorted(parts, key=lambda part: (part.event.info.start or date.min, part.number)):
        folder = Path(part.event.info.source.file).parent if is_repeated else Path()
        by_folder.setdefault(folder, []).append(part)
    for in_folder in by_folder.values():
        seasons: list[list[_Part]] = []
        for part in in_folder:
            if not seasons or _begins_season(part, seasons[-1]):
                seasons.append([])
            seasons[-1].append(part)
        for season in seasons:
            players = Counter(key for part in season for key in set(part.event.games.keys))
            if len({part.number for part in season}) == len(season) and max(players.values()) > 1:
                yield sorted(season, key=lambda part: part.number)


def _begins_season(part: _Part, season: list[_Part]) -> bool:
    """Whether a round comes long after those of the season so far, or later with one of their numbers."""
    day, before = part.event.info.start, season[-1].event.info.start
    if not (day and before) or day == before:
        return False
    return (day - before).days >= SEASONS_APART_DAYS or any(part.number == earlier.number for earlier in season)


def _joined(parts: list[_Part], context: RunContext) -> IncomingEvent | None:
    """The rounds as one game list: a player once for each round, with the rating of that round on each game.

    None if their rows are too many to be numbered through.
    """
    event_sets = [_as_round(part, context) for part in parts]
    _spell_alike([part.event for part in parts], event_sets)
    ends = np.cumsum([0, *map(rows_taken, event_sets)])
    if ends[-1] >= np.iinfo(np.int32).max:
        return None
    event_sets = [with_rows_after(events, first) for events, first in zip(event_sets, ends.tolist(), strict=False)]
    slots = 0
    for events in event_sets:
        events.games["slot"] += slots
        slots = events.games["slot"].max()
        events.problems[0] = [problem for problem in events.problems[0] if problem.code != "rounds-missing"]
    whole, infos = Events.joined(event_sets), [events.infos[0] for events in event_sets]
    source = replace(infos[0].source, parts=tuple(zip(ends.tolist(), (info.source for info in infos), strict=False)))
    info = _info(infos, source, parts[0].title, is_dated=bool(whole.games["day"].all()))
    titles = whole.players["title"].groupby(whole.players["name"].map(name_key)).nunique()
    info, problems = replace(info, new_titles=frozenset(titles.index[titles > 1])), whole.all_problems
    if missing := sorted(set(range(1, parts[-1].number)) - {part.number for part in parts}):
        problems.append(source.problem("rounds-missing.files", event=info.name, rounds=missing))
    whole = whole.as_one(info, problems)
    joined = IncomingEvent(info, whole, 0, fingerprints(whole)[0])
    joined.witnesses = [witness for part in parts for witness in part.event.witnesses]
    for part in parts:
        part.event.whole, part.event.reason = joined, Message("post.round", round=part.number)
    return joined


def rows_taken(events: Events) -> int:
    """How many row numbers one event's file takes, where the rows of several files are numbered through."""
    return int(max(events.games["row"].max(), events.players["row"].max())) + 1


def with_rows_after(events: Events, first: int) -> Events:
    """The one event, with `first` added to the row of each player, game and problem."""
    players, games = (rows.assign(row=rows["row"] + first) for rows in (events.players, events.games))
    problems = [replace(problem, row=problem.row + first) if problem.row else problem for problem in events.problems[0]]
    return Events(events.infos, players, games, [problems])


def _spell_alike(rounds: list[IncomingEvent], event_sets: list[Events]) -> None:
    """Gives the players of a round's PGN file their names from the other rounds, since PGN often shortens them."""
    witnesses = list(map(Witness, rounds))
    others = [witness for witness in witnesses if witness.kind != "pgn"]
    for witness, events in zip(witnesses, event_sets, strict=True):
        if witness.kind == "pgn" and others:
            names = [person.name for person in witness.people]
            for known in map(KnownGames, others):
                for own, people in enumerate(known.compare(witness).people):
                    if len(people) == 1:
                        names[own] = known.people[people[0]].name
            events.players["name"] = objects([names[person] for person in witness.person_in_seat])


def _as_round(part: _Part, context: RunContext) -> Events:
    """The part's event, with its round's number, day and ratings on each game."""
    events = part.event.as_events()
    # The officer's dates are those of the whole event, unless their row names the round's own file.
    answer = event_answer(events.infos[0], context.facts, by_file=True)
    info = events.infos[0] = with_dates(events.infos[0], None, answer)
    players, games = events.players, events.games
    games = games[(games["opponent"] >= 0) | (games["outcome"] != "not paired") | (games["text"] != "")]
    is_one_day = info.start and not info.date_is_assumed and info.end in (None, info.start)
    day = info.start.toordinal() if info.start and is_one_day else 0
    ratings = {
        key: players[key].to_numpy(np.float32)[games["player"]]
        for key in RATING_COLUMNS
        if key not in games and players[key].notna().any()
    }
    events.games = games.assign(round=np.int16(part.number), day=games["day"].replace(0, day), **ratings)
    # A crosstable of one round numbers and ranks only those who played in it.
    events.players = players.assign(
        rank=np.nan, printed_points=np.nan, start_no=players["start_no"] if info.is_game_list else np.nan
    )
    return events


def _info(infos: list[EventInfo], source: Source, title: str, is_dated: bool) -> EventInfo:
    """The info of the whole event, from those of its rounds."""
    first, last = infos[0], infos[-1]
    dated = [info for info in infos if not info.date_is_assumed]
    dates: dict[str, Any] = {}
    days = [day for info in dated for day in filter(None, (info.start, info.end))]
    if days:
        dates = {"start": min(days), "stated_start": min(days), "end": max(days), "date_doubt": ""}
        # The first round's day chooses the ratings, and the last round's the list.
        dates["date_source"] = Origin.ASSUMED if first.date_is_assumed or last.date_is_assumed else first.date_source
    path = Path(source.file).resolve()
    holder = path if len({info.source.file for info in infos}) == 1 else path.parent
    return replace(
        first,
        source=source,
        name=title or clean(holder.stem),
        is_titled=first.is_titled and bool(title),
        heading="",
        aliases=(),
        parts=tuple(info.name for info in infos),
        rounds=max(info.rounds for info in infos),
        is_game_list=True,
        by_game_date=is_dated,
        sha256=hashlib.sha256("".join(info.sha256 for info in infos).encode()).hexdigest() if first.sha256 else "",
        cell_columns=first.cell_columns if all(info.cell_columns == first.cell_columns for info in infos) else {},
        own_lists=tuple({id(players): players for info in infos[::-1] for players in info.own_lists}.values()),
        **dates,
    )
