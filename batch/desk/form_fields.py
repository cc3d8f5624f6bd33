"""The fields that several of the desk's forms have: their choices, and their checked values."""

from flask import abort, request

from batch.editions import rule_names
from batch.jobs.start import Start
from batch.model.code_pages import UnknownCodePage, code_pages_named
from batch.model.edition import FIDE, START_RATINGS
from batch.model.event import SPEEDS
from batch.model.messages import Message
from batch.model.months import parse_month
from batch.model.problems import Slip, SlipRefusal, problem
from batch.reports.words import say
from batch.reports.words.languages import language_codes, templates

_WHOLE_NUMBERS = {
    "period_months": range(1, 13),
    "cutoff_days": range(61),
    "default_k": range(1, 101),
    "start_rating": START_RATINGS,
}


def rule_choices() -> dict[str, str]:
    """Returns each system's name and label, FIDE's first. Editions are left out, since the date chooses them."""
    choices = {}
    for name in (FIDE, *rule_names()):
        is_edition = name.rpartition("-")[0] in rule_names() or name.startswith(f"{FIDE}-")
        if f"rules.{name}" in templates():
            choices[name] = say(f"rules.{name}")
        elif not is_edition:
            choices[name] = name
    return choices


def whole_number(key: str) -> int | None:
    """Returns the number in that field, or None if it is empty. Raises SlipRefusal."""
    text = request.form.get(key, "").strip()
    if not text:
        return None
    allowed = _WHOLE_NUMBERS[key]
    if not text.isdecimal() or len(text) > len(str(allowed[-1])) or int(text) not in allowed:
        raise SlipRefusal(Slip(problem("not-decided.number", lowest=allowed[0], highest=allowed[-1]), key))
    return int(text)


def language_chosen() -> str:
    code = request.form["language"]
    if code not in language_codes():
        abort(400)
    return code


def code_pages_typed() -> tuple[str, ...]:
    """Returns the form's code pages; none if the field is empty. Raises Refusal."""
    text = request.form.get("code_pages", "").strip()
    try:
        return code_pages_named(text) if text else ()
    except UnknownCodePage as fault:
        unknown = problem("not-decided.value", heading=Message("sheet.code-pages"), why=fault.why)
        raise SlipRefusal(Slip(unknown, "code_pages")) from None


def start_of(chosen: dict[str, object]) -> Start:
    """Returns how the form wants a list to begin, with the `chosen` settings and without the opening list's file."""
    speed = request.form.get("speed", SPEEDS[0])
    month = parse_month(f"{request.form.get('year', '')}-{request.form.get('month', '')}")
    has_file = bool(request.files.get("opening"))
    if speed not in SPEEDS or (has_file and month is None):
        field = "year" if request.form.get("month") else "month"
        raise SlipRefusal(Slip(problem("desk-refused.month"), field))
    return Start(None, month if has_file else None, speed, chosen, default_k=whole_number("default_k"))
