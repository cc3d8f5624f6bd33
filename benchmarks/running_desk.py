"""The desk as a process of its own, with a stopwatch for its pages."""

import json
import os
import statistics
import subprocess
import time
import urllib.parse
import urllib.request

from timing import RATINGDESK, megabytes


class RunningDesk:
    """Serves an archive until the `with` block ends. Then `megabytes` is its peak memory."""

    def __init__(self, archive: str) -> None:
        command = (*RATINGDESK, "desk", archive, "--no-open")
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self._root, self.megabytes = "", 0.0

    def __enter__(self) -> "RunningDesk":
        assert self._process.stdout is not None
        self._root = self._opener.open(self._process.stdout.readline().strip()).url
        return self

    def __exit__(self, *_: object) -> None:
        self._process.terminate()
        _, self._process.returncode, usage = os.wait4(self._process.pid, 0)
        self.megabytes = megabytes(usage.ru_maxrss)

    def seconds(self, path: str, form: dict[str, str] | None = None) -> float:
        """How long it takes to answer for that page, or that form."""
        began = time.perf_counter()
        self._opener.open(self._root + path, form and urllib.parse.urlencode(form).encode()).read()
        return time.perf_counter() - began

    def median_seconds(self, path: str) -> float:
        return statistics.median(self.seconds(path) for _ in range(5))

    def until_idle(self) -> float:
        """How long its work in the background goes on."""
        began = time.perf_counter()
        while json.load(self._opener.open(f"{self._root}progress"))["is_busy"]:
            time.sleep(0.05)
        return time.perf_counter() - began
