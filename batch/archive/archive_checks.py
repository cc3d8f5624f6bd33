"""Which events of a run have an error, which problems are shown, and which of them bar publishing."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from batch.archive.settings import Settings
from batch.facts.confirmations import TO_CONFIRM
from batch.facts.questions import MOST_ASKED_FOR_SPEED
from batch.inbox.incoming import IncomingEvent
from batch.model.event import Origin
from batch.model.events import Events
from batch.model.messages import Message
from batch.model.problems import ERROR, Problem, has_error, problem
from batch.period.period_checks import UNKNOWN_FIELD
from batch.period.placing import UNFINISHED
from batch.prepare.context import RunContext

# What the officer must settle before publishing, by the code of a problem or of its variant.
_BARS = {
    "identity-open": "unsettled.identities",
    "date-assumed": "unsettled.dates",
    "speed-assumed": "unsettled.speeds",
    UNKNOWN_FIELD: "unsettled.ratings",
    UNFINISHED: "unsettled.unfinished",
    "event-twice": "unsettled.copies",
    "rating-runs-away": "unsettled.large-changes",
    TO_CONFIRM: "unsettled.confirmations",
}
# The first release published events with these errors.
_ONCE_ALLOWED = ("unclear-player", "unreadable-name.missing")


def bar_of(fault: Problem) -> str | None:
    """The code of the message with which the problem bars publishing; None if it is not one to be settled first."""
    return _BARS.get(fault.message.code) or _BARS.get(fault.code)


def unsettled(problems: Iterable[Problem]) -> tuple[Message, ...]:
    """A message for each kind of thing that must be settled before publishing, with its count."""
    counts = Counter[str | None]()
    for fault in problems:
        is_for_many = fault.message.code == "speed-assumed.many"
        counts[bar_of(fault)] += fault.message.params["count"] if is_for_many else 1
    return tuple(Message(code, count=counts[code]) for code in _BARS.values() if counts[code])


class Review:
    """Follows the events through the stages. One with an error stays among them, without its games."""

    def __init__(self, incoming: list[IncomingEvent], is_as_published: Sequence[bool], of_files: list[Problem]) -> None:
        self._incoming, self._of_files = incoming, of_files
        self._is_as_published = np.array(is_as_published, dtype=bool)
        self._errors: dict[int, list[Problem]] = {}

    @property
    def is_open(self) -> np.ndarray:
        """By event: whether it is still to be checked."""
        return ~self._is_as_published & ~np.isin(np.arange(len(self._incoming)), list(self._errors))

    def leave_out_faulty(self, events: Events, is_rated: bool = False) -> None:
        """Refuses each open event that has got an error, and drops its games unless they are rated already."""
        is_open = self.is_open
        faulty = [event for event, problems in enumerate(events.problems) if is_open[event] and has_error(problems)]
        for event in faulty:
            self._errors[event] = [fault for fault in events.problems[event] if not bar_of(fault)]
            self._incoming[event].refuse(self._errors[event])
        if faulty and not is_rated:
            events.games = events.games[~events.games["event"].isin(faulty)].reset_index(drop=True)

    def problems(self, events: Events, settings: Settings) -> list[Problem]:
        """The problems of the files and of the events. If many events state no speed, one problem says so for all."""
        is_open, no_speed = self.is_open, []
        for event, info in enumerate(events.infos):
            if not is_open[event]:
                events.problems[event] = self._errors.get(event, [])
            elif info.speed_source == Origin.ASSUMED:
                no_speed.append(info)
        problems = [*self._of_files, *events.all_problems]
        if len(no_speed) <= MOST_ASKED_FOR_SPEED:
            return problems
        files, names = {info.source.file for info in no_speed}, [info.name for info in no_speed]
        others = [fault for fault in problems if fault.code != "speed-assumed" or fault.file not in files]
        for_all = problem(
            "speed-assumed.many", settings.folder, count=len(names), speed=no_speed[0].speed, events=names
        )
        return [*others, for_all]


def was_sound(event: IncomingEvent, context: RunContext) -> bool:
    """Whether an archive of format 1 has published the event, and its file has no error that is new since."""
    if not event.info.published_on:
        return False
    codes = [(fault.code, fault.message.code) for fault in event.faults(context) if fault.severity == ERROR]
    return all(code in _ONCE_ALLOWED or variant in _ONCE_ALLOWED for code, variant in codes)


def check_systems(events: Events, settings: Settings) -> None:
    """Reports each event whose own rules are of another rating system than the archive's."""
    ours = settings.list_rules().edition(settings.speeds[0], None, None)
    for event, info in enumerate(events.infos):
        # Game by game, all of a period's events are one sequence under one set of rules.
        leaves_ladder = info.rules and "game" in (ours.per, info.edition.per) and info.edition.name != ours.name
        if info.edition.name and (info.edition.system != ours.system or leaves_ladder):
            events.report(event, "bad-facts.system", event=info.name, rules=info.rules)
