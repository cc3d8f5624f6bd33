"""Long work on one workplace, done in the background. All that it holds can be made again from the files."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, NamedTuple

from batch.jobs.acts import Act, CheckedAct
from batch.jobs.snapshot import Snapshot, snapshot, stamp_of_files
from batch.jobs.workplaces import Workplace
from batch.model.messages import Message, Text
from batch.model.problems import Problem, Refusal, internal_error, problem

_MOMENT = 0.25  # seconds that a page waits, so that short work is never seen as work
_MOST_UNDOABLE = 20
_NO_STAGE = ("", 0, 0)


class Done(NamedTuple):
    """What came of something that the officer asked for."""

    problems: Sequence[Problem]
    written: Sequence[Path] = ()
    lines: Sequence[Text] = ()


class Notice(NamedTuple):
    """What the desk says of an act that it has saved."""

    key: str
    did: Text
    players: int  # whose ratings it moved
    undo: Act | None


class BackgroundWorker:
    """A thread that does one workplace's tasks in turn, and keeps its snapshot up to date."""

    def __init__(self, place: Workplace) -> None:
        self.place = place
        self.snapshot: Snapshot | None = None
        self.stamp = ""  # of the files from which the snapshot was made
        self.done: Done | None = None
        self.shown: tuple[str, CheckedAct] | None = None  # the act that waits for a second press, with its stamp
        self.notice: Notice | None = None
        self.undoable: deque[Notice] = deque(maxlen=_MOST_UNDOABLE)  # another tab may still show an earlier one
        self.asked_on = ""  # the address of the page on which the last task was asked for
        self.dropped: Sequence[Path] = ()  # the files of the last drop
        self._task = ""  # the code of the message that names the officer's task, while there is one
        self._stage = _NO_STAGE  # its name, how much of it is done, and of how much
        self._thread = ThreadPoolExecutor(1)
        self._lock = threading.Lock()
        self._work: Future[Any] | None = None
        self._derived: dict[str, tuple[str, Future[Any]]] = {}

    @property
    def is_busy(self) -> bool:
        return self._work is not None and not self._work.done()

    @property
    def progress(self) -> tuple[Message, int, int]:
        """What is going on, and how far it is; out of 0 if that is not known."""
        stage, done, total = self._stage
        if total:
            return Message("progress.count", stage=Message(f"progress.{stage}"), done=done, total=total), done, total
        return Message(self._task or "desk.calculating"), done, total

    def refresh(self, patience: float = _MOMENT) -> None:
        """Has the snapshot made again if a file has changed, here or anywhere else."""
        with self._lock:
            if not self.is_busy and self.stamp != stamp_of_files(self.place):
                self._work = self._thread.submit(self._update_snapshot)
                wait([self._work], patience)

    def newest_snapshot(self) -> tuple[Snapshot, str]:
        """Returns the snapshot of the files as they are, with its stamp. It waits for any work that this needs."""
        while self.stamp != stamp_of_files(self.place):
            self.refresh()
            wait([self._work] if self._work else [])
        assert self.snapshot is not None
        return self.snapshot, self.stamp

    def forget(self) -> None:
        """Has all work done anew at the next refresh. Closing Excel or freeing the disk changes no file."""
        with self._lock:
            self.stamp, self.done = "", None
            self._derived.clear()

    def start(self, task: str, work: Callable[[], Done]) -> None:
        """Starts a task, after any snapshot that is under way. Raises Refusal while another task runs."""
        with self._lock:
            if self._task:
                raise Refusal(problem("archive-busy", self.place.folder))
            self._task, self.done = task, None
            self._work = self._thread.submit(self._do, work)

    def derive(self, name: str, stamp: str, work: Callable[[], Any]) -> Future[Any]:
        """Starts long work on the snapshot with that stamp, unless it was started before, and returns its future."""
        with self._lock:
            if name not in self._derived or self._derived[name][0] != stamp:
                self._work = self._thread.submit(work)
                self._derived[name] = stamp, self._work
                wait([self._work], _MOMENT)
            return self._derived[name][1]

    def advance(self, stage: str, done: int, total: int) -> None:
        """Notes how far a stage of the work is, for `progress`."""
        self._stage = (stage, done, total) if done < total else _NO_STAGE

    def _do(self, work: Callable[[], Done]) -> None:
        try:
            self.done = work()
        except Exception as fault:
            self.done = Done(problems_of(fault, self.place.folder))
        self._task, self._stage = "", _NO_STAGE
        self._update_snapshot()

    def _update_snapshot(self) -> None:
        """Makes the snapshot, and makes it again if files change meanwhile, unless a task is waiting."""
        while (stamp := stamp_of_files(self.place)) != self.stamp:
            try:
                newest = snapshot(self.place, self.advance)
            except Exception as fault:
                newest = Snapshot(list(problems_of(fault, self.place.folder)))
            self.snapshot, self.stamp, self._stage = newest, stamp, _NO_STAGE
            if self._task:
                return


def problems_of(fault: Exception, folder: Path) -> Sequence[Problem]:
    """Returns the problems to show for an exception. Even a bug of ours is a message, and leaves the desk running."""
    if isinstance(fault, OSError):
        return [problem("cannot-write.system-refused", str(fault.filename or ""), cause=fault.strerror or str(fault))]
    return fault.problems if isinstance(fault, Refusal) else [internal_error(fault, folder)]
