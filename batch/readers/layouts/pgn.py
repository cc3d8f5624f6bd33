"""PGN files, by their tags. Moves are looked at only for a clock and the closing result."""

import re
import statistics
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from batch.model.event import UNEQUAL_CLOCKS, EventInfo, Origin, Source
from batch.model.events import Events
from batch.model.messages import Message, code_of
from batch.model.problems import Problem, Refusal
from batch.model.reasons import objects
from batch.readers.containers.grid import clean
from batch.readers.layouts.game_list import book_of_games, for_speed
from batch.readers.tables.preamble import with_dates, with_time_control
from batch.readers.tables.table import FileColumn, Table
from batch.readers.values.notation import PLAY_OFF
from batch.readers.values.online import TELLING_TAGS, shows_online_play
from batch.readers.values.remarks import says_unplayed
from batch.readers.values.time_control import TimeControl, read_time_control, speed_of

_TAG = re.compile(r'\[\s*(\w+(?:[ -]\w+){0,3})\s+"(.{0,2000}?)"\s*\]\s*(?=\[|$|[0-9{*])')
_CLOCK = re.compile(r"\[%clk ([0-9]{1,2}):([0-9]{2}):")
_CLOSING = re.compile(r"(?:^|\s)(1-0|0-1|1/2-1/2)$")
_SIDE_TAGS = {"": "", "_rating": "elo", "_fide_id": "fideid", "_title": "title", "_club": "team", "_federation": "fed"}


@dataclass
class _Game:
    line: int
    tags: dict[str, str] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)

    def tag(self, *names: str) -> str:
        """The value of the first of those tags that says anything; else ""."""
        for name in names:
            value = self.tags.get(name, "")
            if value.strip("?-. "):
                return value
        return ""

    @cached_property
    def is_online(self) -> bool:
        """Whether a chess server wrote it. Its relays, and reports of online events, have FIDE's IDs and ratings."""
        if self.tag("whitefideid", "blackfideid", "broadcastname", "broadcasturl", "studyname"):
            return False
        return any(shows_online_play(name, self.tag(name)) for name in TELLING_TAGS)

    @cached_property
    def control(self) -> TimeControl:
        sides = [self.tag(f"{side}timecontrol") for side in ("white", "black")]
        text = f"W{sides[0]}-B{sides[1]}" if all(sides) else self.tag("timecontrol")
        return read_time_control(text, in_seconds=True, from_server=self.is_online)

    @property
    def minutes(self) -> float | None:
        return self.control.minutes

    @property
    def clock(self) -> float | None:
        """Minutes on the clock in the opening."""
        clocks = _CLOCK.findall(" ".join(self.moves[:20])[:600])
        return max(60 * int(hours) + int(minutes) + 0.5 for hours, minutes in clocks) if clocks else None


def is_pgn(text: str) -> bool:
    """Whether a player's tag begins a line, or follows another tag."""
    return bool(re.search(r'(?:^|"\])\s{0,9}\[(?:White|Black) +"', text[:200_000], re.MULTILINE | re.IGNORECASE))


def read_pgn(text: str, file: str, speed: str | None = None) -> Events:
    """An event for each name. Where speeds are mixed, one for each speed; or only for `speed`."""
    source = Source(file, style="lines")
    games, problems = _parse(text, source)
    if not games:
        raise Refusal(*problems, source.problem("no-games.no-tags"))
    by_event: dict[str, list[_Game]] = {}
    for game in games:
        name = game.tag("broadcastname", "event")
        # Broadcasts name each game for its round and its players.
        by_event.setdefault("" if re.match(r"(?:Round|Game) [0-9]+\b.*:", name) else name, []).append(game)
    # A play-off often has an Event tag of its own, and must not pass for a standard event.
    mains = [name for name in by_event if not PLAY_OFF.search(name)]
    for name in list(by_event):
        if mains and name not in mains:
            main = max(mains, key=lambda main: len(set(main.split()) & set(name.split())))
            by_event[main] += by_event.pop(name)
    if len(by_event) == 2 and "" in by_event:
        by_event = {max(by_event): games}
    event_sets = []
    for name, part in by_event.items():
        event_sets += _events(name, part, source, speed, problems)
    return Events.joined(event_sets)


def _parse(text: str, source: Source) -> tuple[list[_Game], list[Problem]]:
    games: list[_Game] = []
    problems = []
    in_comment = False
    for number, line in enumerate(text.split("\n"), 1):
        line = line.strip()
        is_tag = line.startswith("[") and not line.startswith("[%")
        tags = list(_TAG.finditer(line)) if is_tag else []
        if tags:
            in_comment = False
            _add_tags(games, tags, line, number)
        elif is_tag and not in_comment:
            matters = re.match(r"\[\s*(?:White|Black|Result|Event\b|Date|TimeControl)", line, re.IGNORECASE)
            severity = "" if matters else "warning"
            problems.append(
                source.problem("unreadable-tag.not-whole", number, line=clean(line[:60]), severity=severity)
            )
        elif line and games and not line.startswith(("%", "```")):
            games[-1].moves.append(line)
            if "{" in line or "}" in line:
                in_comment = line.rfind("{") > line.rfind("}")
    return games, problems


def _add_tags(games: list[_Game], tags: list[re.Match[str]], line: str, number: int) -> None:
    """Adds a line's tags to the last game or to a new one, and any moves that follow them on the line."""
    for tag, end in zip(tags, [*(tag.start() for tag in tags[1:]), len(line)], strict=True):
        name = re.sub("[ -]", "", tag[1]).lower()  # "White Elo" can only mean WhiteElo
        if not games or games[-1].moves or name in games[-1].tags:
            games.append(_Game(number))
        games[-1].tags[name] = clean(re.sub(r'\\(["\\])', r"\1", tag[2]))
        moves = line[tag.end() : end].strip()
        if moves and not moves.startswith("["):
            games[-1].moves.append(moves)


def _result(game: _Game, source: Source, problems: list[Problem]) -> str:
    """The game's result as a game list would have it. A missing or contradicted one is added to `problems`."""
    closing = _CLOSING.search(game.moves[-1][-20:]) if game.moves else None
    result = game.tags.get("result", closing[1] if closing else None)
    if result is None:
        problems.append(source.problem("unreadable-tag.no-result", game.line))
    elif closing and result in ("1-0", "0-1", "1/2-1/2", "*") and result != closing[1]:
        problems.append(source.problem("sides-disagree.result-tag", game.line, result=result, closing=closing[1]))
    if result in ("1-0", "0-1", "1/2-1/2") and says_unplayed(game.tag("termination")):
        return f"{result} forfeit"
    return result or "*"


def _speeds(games: list[_Game]) -> list[str]:
    """Each game's speed, "" if unknown. A clock omits the increment, so it counts only far from the rest."""
    clocks = [game.clock for game in games]
    usual = statistics.median([clock for clock in clocks if clock] or [0])
    speeds = []
    for game, clock in zip(games, clocks, strict=True):
        minutes = game.minutes
        if clock and (clock < usual / 3 or (not minutes and (clock >= 60 or clock > usual * 3))):
            minutes = clock
        speeds.append(speed_of(minutes) if minutes else "")
    return speeds


def _unequal(games: list[_Game]) -> list[bool]:
    """Whether each game's players had different times.

    The tags WhiteClock and BlackClock give the start only if all are whole minutes; boards write the end there.
    """
    clocks = [[game.tag(f"{side}clock").lstrip("0:") for side in ("white", "black")] for game in games]
    are_starts = all(clock.endswith(":00") for pair in clocks for clock in filter(None, pair))
    return [
        game.control.is_unequal or (are_starts and all(pair) and len(set(pair)) > 1)
        for game, pair in zip(games, clocks, strict=True)
    ]


def _left_out(games: list[_Game], speeds: list[str], main: str, chosen: bool) -> list[Message | None]:
    """Why each game is not rated with those of the `main` speed, or None. `chosen` says that the officer chose it."""
    tags = ("event", "round", "studyname", "section", "broadcasturl")
    play_offs = [bool(PLAY_OFF.search(" ".join(map(game.tag, tags)))) for game in games]
    only_play_offs = all(play_offs)
    reasons: list[Message | None] = []
    for game, speed, play_off, has_odds in zip(games, speeds, play_offs, _unequal(games), strict=True):
        variant = game.tag("variant")
        if variant.lower() not in ("", "standard", "chess", "normal", "from position"):
            reasons.append(Message("game.variant", variant=variant))
        elif has_odds:
            reasons.append(UNEQUAL_CLOCKS)
        elif speed and main and speed != main:
            reasons.append(Message("game.other-speed", speed=speed, main=main))
        elif play_off and not only_play_offs and not (chosen and speed):
            reasons.append(Message("game.play-off"))
        else:
            reasons.append(None)
    return reasons


def _moveless(games: list[_Game], source: Source) -> list[Problem]:
    """A problem if some games have a result and no moves; none if the file holds only tags."""
    without = [game for game in games if not any(re.search("[a-h][1-8]", line) for line in game.moves)]
    decided = [game for game in without if game.tag("result") not in ("", "*")]
    doubtful = [game for game in decided if not says_unplayed(game.tag("termination"))]
    if not doubtful or len(without) == len(games):
        return []
    return [source.problem("no-moves", doubtful[0].line, games=len(doubtful))]


def _extra_meetings(games: list[_Game], source: Source) -> list[Problem]:
    """A problem if a pair meet more often than the others, which is all that shows of an unmarked play-off."""
    meetings: dict[frozenset[str], list[_Game]] = {}
    for game in games:
        meetings.setdefault(frozenset((game.tag("white"), game.tag("black"))), []).append(game)
    if len(meetings) < 2:  # a match
        return []
    usual = statistics.mode(sorted(map(len, meetings.values())))
    extra = []
    for met in meetings.values():
        # A knock-out has two standard games in a round.
        is_one_round = len({game.tag("round").split(".")[0] for game in met}) == 1 and met[0].tag("round")
        if is_one_round:
            extra += met[2:]
        elif len(met) > usual + 1 or usual == 1:
            extra += met[usual:]
    if not extra:
        return []
    return [source.problem("possible-play-off", min(game.line for game in extra), games=len(extra))]


def _commonest(games: list[_Game], speeds: list[str]) -> str:
    """The speed of most games, "" if unknown."""
    counts = Counter(speeds)
    if commonest := counts.most_common(1)[0][0]:
        return commonest
    if len(counts) == 2 and all(game.minutes or not speed for game, speed in zip(games, speeds, strict=True)):
        return max(counts)  # only some games state the one time control
    return "standard" if len(counts) > 1 else ""


def _columns(games: list[_Game], source: Source, problems: list[Problem]) -> dict[str, Any]:
    """The games as the columns of a game list."""
    columns = {}
    for side in ("white", "black"):
        for ending, tag in _SIDE_TAGS.items():
            columns[side + ending] = [game.tag(side + tag) for game in games]
    return columns | {
        "result": [_result(game, source, problems) for game in games],
        "round": [game.tag("round") or "".join(re.findall("^Round ([0-9]+):", game.tag("event"))) for game in games],
        "board": [game.tag("board") for game in games],
        "date": [game.tag("date", "utcdate") for game in games],
    }


def _events(name: str, games: list[_Game], source: Source, speed: str | None, problems: list[Problem]) -> list[Events]:
    """The event of the games' main speed; and unless one `speed` is wanted, an event for each other."""
    speeds = _speeds(games)
    commonest = _commonest(games, speeds)
    main = speed if speed and speed in speeds else commonest
    reasons = _left_out(games, speeds, main, chosen=main != commonest)
    others: dict[str, list[_Game]] = {}
    for game, its_speed, reason in zip(games, speeds, reasons, strict=True):
        is_armageddon = "armageddon" in f"{game.tag('round')} {game.tag('event')}".lower()
        if code_of(reason) == "game.other-speed" and not (speed or is_armageddon):
            others.setdefault(its_speed, []).append(game)

    moved = {game.line for part in others.values() for game in part}
    unrated: dict[Message, list[_Game]] = {}
    for game, reason in zip(games, reasons, strict=True):
        if reason and game.line not in moved:
            unrated.setdefault(reason, []).append(game)
    problems = list(problems)
    for reason, part in unrated.items():
        problems.append(source.problem("other-speed", part[0].line, reason=reason, games=len(part)))
    for other, part in others.items():
        problems.append(source.problem("other-speed.own-event", part[0].line, speed=other, games=len(part)))

    event_sets = [_event(name, games, source, speeds, main, reasons, problems)]
    for other, part in others.items():
        event_sets.append(
            for_speed(_event(name, part, source, [other] * len(part), other, [None] * len(part), []), other)
        )
    return event_sets


def _event(
    name: str,
    games: list[_Game],
    source: Source,
    speeds: list[str],
    main: str,
    reasons: list[Message | None],
    problems: list[Problem],
) -> Events:
    """The games as one event of the `main` speed. `speeds` and `reasons` for leaving out are by game."""
    problems += _moveless([game for game, reason in zip(games, reasons, strict=True) if not reason], source)
    untimed = [game for game, *known in zip(games, speeds, reasons, strict=True) if not any(known)]
    problems += _extra_meetings(untimed, source)

    cells = _columns(games, source, problems) | {"left_out": reasons}
    if len({game.minutes for game in games}) > 1:
        cells["own_minutes"] = [game.minutes or np.nan for game in games]
    columns = [FileColumn(key, "Elo tags", 0, objects(texts)) for key, texts in cells.items()]
    table = Table(source, columns, np.array([game.line for game in games]), problems=problems)

    site = games[0].tag("site")
    info = EventInfo(source, name, place="" if "://" in site else site, teams=any(cells["white_club"]))
    info = replace(info, is_online=any(game.is_online for game in games))
    with_time = [game for game, reason in zip(games, reasons, strict=True) if not reason and game.minutes]
    if main == "blitz":  # a first game that is too fast to be rated must not speak for the others
        with_time.sort(key=lambda game: game.minutes or 0, reverse=True)
    timed = next(iter(with_time), None)
    if timed and ((timed.minutes and speed_of(timed.minutes) == main) or not main):
        info = with_time_control(info, timed.tag("timecontrol"), read=timed.control)
    elif main and main in speeds:
        info = replace(info, speed=main, speed_source=Origin.CLOCKS)
    info, _ = with_dates(info, "" if "?" in games[0].tag("eventdate") else games[0].tag("eventdate"))
    return book_of_games(table, info)
