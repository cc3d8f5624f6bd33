"""Runs commands as whole processes, and prints what they cost."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
RATINGDESK = (sys.executable, "-m", "batch")
IMPORT_PANDAS = (sys.executable, "-c", "import pandas")
Command = tuple[object, ...]


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process
    cores: float


def once(command: Command, is_warm: bool = False) -> Cost:
    for cache in [] if is_warm else Path().glob("*/.ratingdesk-cache"):
        shutil.rmtree(cache)
    shutil.rmtree("reports", ignore_errors=True)
    Path("facts.xlsx").unlink(missing_ok=True)
    with Path("output").open("wb") as output, Path("messages").open("wb") as messages:
        began = time.perf_counter()
        process = subprocess.Popen([str(part) for part in command], stdout=output, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{command} failed:\n{Path('messages').read_text()[-2000:]}")
    return Cost(seconds, megabytes(usage.ru_maxrss), (usage.ru_utime + usage.ru_stime) / seconds)


def megabytes(maxrss: int) -> float:
    """macOS counts a process's peak memory in bytes, and Linux in kilobytes."""
    return maxrss / (1024**2 if sys.platform == "darwin" else 1024)


def side_by_side(
    commands: dict[str, Command], times: int, is_warm: bool = False, before: Callable[[int], object] = int
) -> dict[str, Cost]:
    """`before` is called with the number of each turn."""
    runs = []
    for turn in range(times):
        before(turn)
        runs.append({name: once(command, is_warm) for name, command in commands.items()})
    costs = {name: Cost(*map(statistics.median, zip(*(run[name] for run in runs), strict=True))) for name in commands}
    for name, cost in costs.items():
        print(f"  {name:28}{cost.seconds:8.2f} s{cost.megabytes:7.0f} MB{cost.cores:5.1f} cores")
    return costs


def ratio(costs: dict[str, Cost], one: str, other: str, target: str = "") -> None:
    print(
        f"  {one} / {other}: {costs[one].seconds / costs[other].seconds:.2f}"
        + (f" (target: {target})" if target else "")
    )


def generate(code: str) -> None:
    """In a process of its own, since a child's peak memory would count this one's."""
    subprocess.run(
        [sys.executable, "-c", f"from generators import *\n{code}"],
        env=os.environ | {"PYTHONPATH": str(HERE)},
        check=True,
    )
