"""Spreads work on files over the processor's cores, and hands back its outputs in order."""

import gc
import os
import signal
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from batch.prepare.desk import Desk, Options, open_desk

Output = TypeVar("Output")
_FEWEST_FILES_EACH = 4  # to be worth a process
_LARGEST_SHARED_LIST = 200_000  # every worker holds its own copy
_desk: Desk | None = None


def spread(work: Callable[[Any, Desk], Output], tasks: Sequence[Any], desk: Desk, parallel: bool) -> Iterator[Output]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(cores, len(tasks) // _FEWEST_FILES_EACH, 60)  # Windows allows 61
    if not parallel or workers < 2 or sum(map(len, desk.lists)) > _LARGEST_SHARED_LIST:
        yield from (work(task, desk) for task in tasks)
        return
    from concurrent.futures import Future, ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=_start, initargs=(desk.options,))
    waiting: deque[Future[Output]] = deque()
    try:
        for task in tasks:
            waiting.append(pool.submit(_work, work, task))
            if len(waiting) > 4 * workers:  # finished reports must not pile up in memory
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start(options: Options) -> None:
    global _desk
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the main process's to handle
    _desk = open_desk(options)
    gc.freeze()  # so that collecting after each file has little to look through


def _work(work: Callable[[Any, Desk], Output], task: Any) -> Output:
    assert _desk is not None
    output = work(task, _desk)
    gc.collect()  # a finished workbook is full of cycles, which would pile up
    return output
