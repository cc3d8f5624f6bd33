"""What the archive's commands share."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from batch.cli import options, output
from batch.model.problems import has_error

if TYPE_CHECKING:
    from batch.jobs.lists import Outcome


folder_argument = click.argument("folder", metavar="DIR", type=options.FILE)
facts_option = click.option(
    "--facts", type=options.EXISTING_FILE, help="The facts workbook.  [default: facts.xlsx in the archive]"
)
skip_faulty_option = click.option("--skip-faulty", is_flag=True, help="Go on without the events that have errors.")
list_options = options.together(click.option("--speed", type=options.SPEED, help="Only this list."), facts_option)


def refuse_event_options(*own: str) -> None:
    """Raises a usage error for a typed option that would do nothing in an archive. `own` are the command's own."""
    allowed = (*own, "month", "speed", "facts", "skip_faulty", "language")
    for name, option in options.typed_options().items():
        if name not in allowed:
            raise click.UsageError(f"{option} is for an event. An archive goes by its own settings.")


def typed_facts(given: dict[str, Any]) -> Path | None:
    """Returns the workbook that the command line names; else None, which is the archive's own."""
    return given["facts"] if options.is_typed("facts") else None


def finish(outcome: "Outcome") -> None:
    """Shows the problems, the files written and the questions added. Exits with 1 if there is an error."""
    output.show_problems(outcome.problems)
    output.show_written(outcome.written)
    output.show_questions(outcome.questions_added, outcome.facts)
    sys.exit(int(has_error(outcome.problems)))
