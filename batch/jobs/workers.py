"""Spreads files over the processor's cores, and hands back their outputs in order."""

import gc
import os
import signal
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from batch.jobs.one_file import FileOutput, Wanted, process_file
from batch.prepare.desk import Desk, Options, open_desk

_FEWEST_FILES_EACH = 4  # to be worth a process
_LARGEST_SHARED_LIST = 200_000  # every worker holds its own copy
_desk: Desk | None = None


def process_files(files: list[Path], desk: Desk, wanted: Wanted, parallel: bool) -> Iterator[FileOutput]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(cores, len(files) // _FEWEST_FILES_EACH, 60)  # Windows allows 61
    if not parallel or workers < 2 or sum(map(len, desk.lists)) > _LARGEST_SHARED_LIST:
        yield from (process_file(path, desk, wanted) for path in files)
        return
    from concurrent.futures import Future, ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=_start, initargs=(desk.options,))
    waiting: deque[Future[FileOutput]] = deque()
    try:
        for path in files:
            waiting.append(pool.submit(_work, path, wanted))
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


def _work(path: Path, wanted: Wanted) -> FileOutput:
    assert _desk is not None
    output = process_file(path, _desk, wanted)
    gc.collect()  # a finished workbook is full of cycles, which would pile up
    return output
