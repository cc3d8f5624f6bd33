"""A letter to the arbiter: what is wrong in their files, the likeliest causes first, on one page."""

import textwrap
from collections.abc import Collection, Iterator, Sequence
from pathlib import PurePath

from batch.model.file_roles import Filed
from batch.model.problems import ERROR, Problem, for_arbiter, has_error
from batch.reports.formats.terminal import more_of_kind, shortened
from batch.reports.words import say, words

_WIDTH = 100
_MOST_LINES = 36  # between the opening and the closing, so that the whole fits a page
_INDENT = 4  # of a point, with room for its number


def is_for_arbiter(problem: Problem) -> bool:
    """Whether the arbiter, rather than the officer, can settle it."""
    return problem.code in for_arbiter() and problem.message.code != "no-ratings.unrated"


def letter(problems: Sequence[Problem], files: Sequence[Filed]) -> str:
    """The letter's text, with the files that cannot be rated first; "" if there is nothing to ask."""
    asked = sorted(filter(is_for_arbiter, problems), key=lambda problem: for_arbiter().index(problem.code))
    if not asked:
        return ""
    by_file: dict[str, dict[str, list[Problem]]] = {}  # then by code
    for problem in asked:
        by_file.setdefault(problem.file, {}).setdefault(problem.code, []).append(problem)
    faulty = {problem.file for problem in asked if problem.severity == ERROR}
    events, names = {filed.file: filed.event for filed in files}, _short_names(by_file)

    lines: list[str] = []
    left_out = []
    for number, file in enumerate(sorted(by_file, key=lambda file: (file not in faulty, file))):
        about = say("letter.event", event=events[file], file=names[file]) if events.get(file) else names[file]
        head = ["", *textwrap.wrap(say("letter.held" if file in faulty else "letter.rated", about=about), _WIDTH)]
        # The files that remain share the rest of the page, and each gets its first point at least.
        share = max(_MOST_LINES - len(lines), 0) // (len(by_file) - number)
        of_file = [*head, *_points(list(by_file[file].values()), share - len(head))]
        if len(lines) + len(of_file) <= _MOST_LINES or not lines:
            lines += of_file
        else:
            left_out.append(names[file])
    if left_out:
        lines += ["", *textwrap.wrap(say("letter.more-files", files=left_out), _WIDTH)[:3]]
    return whole_letter(lines, asks_for_files=bool(faulty))


def whole_letter(lines: Sequence[str], asks_for_files: bool) -> str:
    """The lines between an opening and a closing, which asks for new files or else for a reply."""
    closing = say("letter.resend" if asks_for_files else "letter.reply")
    return "\n".join([say("letter.opening"), *lines, "", closing, "", say("letter.signed")])


def request(problem: Problem, others: Sequence[Problem] = ()) -> str:
    """Where the problem is and what it is, how many `others` are of its kind, and what the arbiter is asked to do."""
    text = shortened(words(problem.message)) + more_of_kind(problem, others)
    if problem.location:
        text = say("letter.at", place=problem.location, told=text)
    return say("letter.point", text=text, ask=say(f"ask.{problem.code}"), code=problem.code)


def _short_names(files: Collection[str]) -> dict[str, str]:
    """Each file's name; with its folder, if two files have the same name."""
    names = {file: PurePath(file).name for file in files}
    if len(set(names.values())) == len(files):
        return names
    return {file: "/".join(PurePath(file).parts[-2:]) for file in files}


def _points(kinds: list[list[Problem]], room: int) -> Iterator[str]:
    """The lines of a numbered point for each kind of problem, in their order. If not all fit, errors are preferred."""
    texts = [_point(problems) for problems in kinds]
    chosen: list[int] = []
    lines_taken = 0
    for kind in sorted(range(len(kinds)), key=lambda kind: not has_error(kinds[kind])):
        if not chosen or lines_taken + len(texts[kind]) < room:
            chosen.append(kind)
            lines_taken += len(texts[kind])
    indent = " " * _INDENT
    for number, kind in enumerate(sorted(chosen), 1):
        first_line, *other_lines = texts[kind]
        yield f"{number}.".ljust(_INDENT) + first_line
        yield from (indent + line for line in other_lines)
    not_shown = sum(len(problems) for kind, problems in enumerate(kinds) if kind not in chosen)
    if not_shown:
        yield indent + say("letter.more", count=not_shown)


def _point(problems: list[Problem]) -> list[str]:
    """The lines that describe the worst of some problems of one kind, count the others, and make the request."""
    first, *others = sorted(problems, key=lambda problem: problem.severity != ERROR)
    return textwrap.wrap(request(first, others), _WIDTH - _INDENT, break_on_hyphens=False)
