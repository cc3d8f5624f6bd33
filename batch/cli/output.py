"""Printing. Results go to standard output; messages and progress to standard error."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

from batch.model.problems import Problem, proposed_readings
from batch.reports.words import say, speaking, spoken

Item = TypeVar("Item")
DEFAULT_OUT = Path("reports")
_COLOURS = {"error": "red", "warning": "yellow"}
_MOST_FILES_NAMED = 6


def report_folder(out: Path | None, table: str | None) -> Path | None:
    """Returns where reports go. With --print and without --out it is None, and none are written."""
    if out:
        return out
    return None if table else DEFAULT_OUT


def tell(code: str, /, **params: Any) -> None:
    """Prints the message with that code on standard error."""
    click.echo(say(code, **params), err=True)


def show_problems(
    problems: Sequence[Problem], in_full: bool = False, err: bool = True, readings_are_results: bool = False
) -> None:
    """Prints problems, after the readings that they are about. Unless `in_full`, those of one kind are summed up."""
    from batch.reports.documents.proposed_reading import reading_text
    from batch.reports.formats.terminal import problem_lines

    for proposals in proposed_readings(problems):
        click.echo(reading_text(proposals), err=err and not readings_are_results)
    for severity, rest in problem_lines(problems, in_full):
        label = click.style(severity, fg=_COLOURS[severity]) if severity in _COLOURS else severity
        click.echo(label + rest, err=err)


def print_table(table: Any, name: str) -> None:
    """Prints a table as CSV. It goes out as bytes, so that it is UTF-8 whatever the console's code page."""
    from batch.reports.formats.csv_files import csv_text

    click.echo(csv_text(table, name).encode(errors="replace"), nl=False)


def show_written(paths: Sequence[Path]) -> None:
    if len(paths) > _MOST_FILES_NAMED:
        tell("terminal.wrote-many", count=len(paths), folder=str(paths[0].parent))
    else:
        for path in paths:
            tell("terminal.wrote", file=str(path))


def show_questions(added: int, facts: Path) -> None:
    """Says how many questions were added to the facts workbook, if any were."""
    if added:
        tell("terminal.asked", rows=added, file=str(facts))


def open_report(paths: Sequence[Path]) -> None:
    """Shows the most readable of one report's files in the program that the system has for it."""
    order = (".html", ".pdf", ".xlsx", ".csv", ".json")
    best = min(paths, key=lambda path: order.index(path.suffix))
    if click.launch(str(best.resolve())):
        tell("terminal.no-program", file=str(best))


def progress_bar(items: Iterator[Item], length: int) -> Iterator[Item]:
    """Yields the items, and shows a bar if there are several and standard error is a terminal."""
    with _bar(say("terminal.progress"), length, show_eta=True) as bar:
        for item in items:
            yield item
            bar.update(1)


@contextmanager
def stage_bars() -> Iterator[Callable[[str, int, int], None]]:
    """Gives a job's `progress`, which shows a bar for each stage in turn. A stage counts from 1, in steps of 1."""
    language = spoken()  # the job itself may speak another
    bar: Any = None

    def advance(stage: str, done: int, total: int) -> None:
        nonlocal bar
        if done == 1:
            shown.close()
            with speaking(language):
                # A stage's steps differ too much in cost for an estimate of the time left.
                bar = shown.enter_context(_bar(say(f"progress.{stage}"), total, show_eta=False))
        bar.update(1)

    with ExitStack() as shown:
        yield advance


def _bar(label: str, length: int, show_eta: bool) -> Any:
    hidden = length < 2 or not sys.stderr.isatty()
    return click.progressbar(
        length=length, label=label, file=sys.stderr, show_pos=True, show_eta=show_eta, hidden=hidden
    )
