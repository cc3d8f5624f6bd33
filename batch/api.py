"""The public Python interface."""

import datetime
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from batch.editions.choice import is_built_in
from batch.editions.title_rules import title_rules
from batch.jobs.convert import convert_events
from batch.jobs.explain import explain_history
from batch.jobs.export import export
from batch.jobs.health import StudyRequest, check_health, compare_rules
from batch.jobs.list_audit import TheirFile, audit_list
from batch.jobs.lists import Choice, make_lists, status
from batch.jobs.moving_in import add_history
from batch.jobs.precedence import settings_in_force
from batch.jobs.publish import bars_publishing, publish, withdraw
from batch.jobs.rate import Output, run
from batch.jobs.rewrite import rewrite_reports
from batch.jobs.season import SeasonChoice, report_season
from batch.jobs.start import Start, start_archive
from batch.jobs.submission import SubmissionRequest, check_submission
from batch.model.code_pages import CodePages, UnknownCodePage, encoding_named
from batch.model.edition import K_TO_TRY, START_RATINGS
from batch.model.event import SPEEDS
from batch.model.months import month_name, parse_month
from batch.model.problems import ERROR, Refusal, has_error, refuse_errors
from batch.model.season_results import MIN_GAMES
from batch.model.submission import SubmissionCheck
from batch.prepare.context import Options
from batch.readers.languages.headings import column_meaning
from batch.readers.values import BadValue
from batch.reports.documents.fee_statements import PAYERS
from batch.reports.documents.history_report import history_table
from batch.reports.documents.published_tables import list_table, problems_table, published
from batch.reports.documents.submission_letter import submission_letter, submission_table
from batch.reports.documents.worded import TABLES_OF_EVENT
from batch.reports.style import FORMATS, LIST_FORMATS, Style, read_logo, require_writers
from batch.reports.words import speaking, words
from batch.reports.words.languages import ENGLISH, language_codes

PathLike = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class Result:
    """The tables that `--print` gives, with the same columns. An event with an error is only in `problems`."""

    players: pd.DataFrame
    games: pd.DataFrame
    norms: pd.DataFrame
    problems: pd.DataFrame
    reports: tuple[Path, ...]
    ok: bool
    files: pd.DataFrame = field(default_factory=pd.DataFrame)
    _period: Callable[[], pd.DataFrame] = field(repr=False, compare=False)

    @cached_property
    def period(self) -> pd.DataFrame:
        """Each player's total over the events. For a single event it is worked out only when it is read."""
        return self._period()


def rate(
    paths: PathLike | Iterable[PathLike],
    *,
    lists: PathLike | Iterable[PathLike] = (),
    facts: PathLike | None = None,
    rules: PathLike | None = None,
    date: datetime.date | str | None = None,
    speed: str | None = None,
    k: int | None = None,
    default_k: int | None = None,
    start_rating: int | None = None,
    tau: float | None = None,
    unrated_as: int | None = None,
    ratings: str | None = None,
    prefer_list: bool = False,
    cap_underdog: bool = False,
    skip_faulty: bool = False,
    accept_reading: bool = False,
    games_a_round: int | None = None,
    kind: str | None = None,
    host: str | None = None,
    rounds: int | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    code_pages: str | Iterable[str] | None = None,
    out: PathLike | None = None,
    formats: Iterable[str] = ("xlsx", "csv"),
    semicolon: bool = False,
    federation: str = "",
    logo: PathLike | None = None,
    public: bool = False,
    language: str = ENGLISH,
) -> Result:
    """Rates the events in files and folders. Each keyword means what its command-line option does.

    Reports are written only if `out` is given, and a facts workbook is used only if `facts` is. A fault in
    a file never raises: it makes `ok` false. A wrong argument raises ValueError. No settings file is read.
    """
    if tau is not None and not 0.01 <= tau <= 10:
        raise ValueError("tau must be from 0.01 to 10")
    _check("ratings", [ratings], ("fide", "national"))
    if games_a_round not in (None, 1, 2):
        raise ValueError("games_a_round must be 1 or 2")
    _check("kind", [kind], tuple(title_rules().kinds))
    if {k, default_k} - {None, *range(1, 201)} or (unrated_as is not None and unrated_as not in range(100, 3501)):
        raise ValueError("k must be a whole number from 1 to 200, and unrated_as one from 100 to 3500")
    if rounds is not None and rounds not in range(1, 201):
        raise ValueError("rounds must be a whole number from 1 to 200")
    if start_rating is not None and start_rating not in START_RATINGS:
        raise ValueError(f"start_rating must be a whole number from {START_RATINGS[0]} to {START_RATINGS[-1]}")
    try:
        encoding = encoding_named(encoding) if encoding else None
        settings = settings_in_force({"language": language, "code-pages": code_pages})
    except UnknownCodePage as fault:
        raise ValueError(words(fault.why)) from None
    options = replace(
        _file_options(lists, facts, date, speed, host),
        rules=_rules(rules) if rules else None,
        default_k=default_k,
        start_rating=start_rating,
        tau=tau,
        k=k,
        unrated_as=unrated_as,
        ratings=ratings,
        prefer_list=prefer_list,
        cap_underdog=cap_underdog,
        skip_faulty=skip_faulty,
        accept_reading=accept_reading,
        games_a_round=games_a_round,
        kind=kind,
        rounds=rounds,
        encoding=encoding,
        code_pages=CodePages.of(settings["code-pages"]),
        sheet=sheet,
        columns={heading: _meaning(meaning) for heading, meaning in (columns or {}).items()},
    )
    tables = (*TABLES_OF_EVENT, "period")
    style = _style(formats, semicolon, federation, logo, public, language)
    finished = run(_paths(paths), options, Output(_path(out), style, tables))
    return Result(
        **{name: finished.table(name) for name in (*TABLES_OF_EVENT, "problems", "files")},
        _period=finished.period_table,
        reports=tuple(finished.written),
        ok=not finished.failed,
    )


@dataclass(frozen=True, kw_only=True)
class FideResult:
    """Whether FIDE would take the events (`ok`), with the tables and the letter that `check --for fide` gives."""

    submission: pd.DataFrame
    problems: pd.DataFrame
    letter: str
    reports: tuple[Path, ...]
    ok: bool


def check_for_fide(
    paths: PathLike | Iterable[PathLike],
    *,
    lists: PathLike | Iterable[PathLike],
    month: str | None = None,
    out: PathLike | None = None,
    facts: PathLike | None = None,
    date: datetime.date | str | None = None,
    speed: str | None = None,
    host: str | None = None,
    language: str = ENGLISH,
) -> FideResult:
    """Compares the events with FIDE's list, and with `out` writes the corrected TRF files. Otherwise as `rate`."""
    _check("language", [language], tuple(language_codes()))
    request = SubmissionRequest(_paths(lists), _month(month), _path(out))
    with speaking(language):
        try:
            result = check_submission(_paths(paths), _file_options((), facts, date, speed, host), request)
        except Refusal as refusal:
            result = SubmissionCheck(general=list(refusal.problems))
        letter = submission_letter(result)
    return FideResult(
        submission=submission_table(result),
        problems=problems_table(result.problems),
        letter=letter,
        reports=tuple(result.written),
        ok=not result.is_blocked,
    )


@dataclass(frozen=True, kw_only=True)
class Conversion:
    """The files that `convert` wrote, and what they lack or lose."""

    reports: tuple[Path, ...]
    problems: pd.DataFrame
    ok: bool


def convert(
    paths: PathLike | Iterable[PathLike],
    to: str,
    *,
    month: str | None = None,
    out: PathLike = "reports",
    lists: PathLike | Iterable[PathLike] = (),
    facts: PathLike | None = None,
    date: datetime.date | str | None = None,
    speed: str | None = None,
    host: str | None = None,
    make_up_pairings: bool = False,
    semicolon: bool = False,
) -> Conversion:
    """Writes the events, or one month of them, as "trf", "trf16", "trf26" or "csv". Otherwise as `rate`."""
    _check("to", [to], ("trf", "trf16", "trf26", "csv"))
    options, number = _file_options(lists, facts, date, speed, host), _month(month)
    try:
        written, problems, _ = convert_events(
            _paths(paths), to, options, Path(out), semicolon, make_up_pairings, number
        )
    except Refusal as refusal:
        written, problems = [], list(refusal.problems)
    return Conversion(reports=tuple(written), problems=problems_table(problems), ok=not has_error(problems))


def _file_options(
    lists: PathLike | Iterable[PathLike],
    facts: PathLike | None,
    date: datetime.date | str | None,
    speed: str | None,
    host: str | None,
) -> Options:
    """Returns the options that every job on events takes."""
    _check("speed", [speed], SPEEDS)
    return Options(
        lists=_paths(lists),
        facts=_path(facts),
        date=datetime.date.fromisoformat(str(date)[:10]) if date else None,
        speed=speed,
        host=host,
        code_pages=CodePages.of(settings_in_force({})["code-pages"]),
    )


class ArchiveError(Exception):
    """An archive's files have an error, or something bars publishing. `problems` is the table that says what."""

    def __init__(self, problems: pd.DataFrame) -> None:
        errors = problems[problems["severity"] == ERROR]
        super().__init__("\n".join(errors["file"] + ": " + errors["message"]))
        self.problems = problems


class Archive:
    """A folder that `ratingdesk init` has made. Every call reads its files afresh, and returns a data frame."""

    def __init__(self, path: PathLike, *, facts: PathLike | None = None) -> None:
        self.path, self._facts = Path(path), _path(facts)

    @classmethod
    def create(
        cls,
        path: PathLike,
        opening: PathLike,
        month: str,
        *,
        speed: str = "standard",
        rules: PathLike | None = None,
        history: PathLike | Iterable[PathLike] = (),
        only_federation: str = "",
    ) -> "Archive":
        """Starts an archive from the `opening` list of that month, or adds a list to one, as `ratingdesk init` does."""
        chosen = {"rules": _rules(rules) if rules else "", "only_federation": only_federation.strip().upper()}
        chosen = {key: value for key, value in chosen.items() if value}
        _check("speed", [speed], SPEEDS)
        start = Start(Path(opening), _month(month), speed, chosen, history=_paths(history))
        with _refusals():
            start_archive(Path(path), start)
        return cls(path)

    def add_history(self, history: PathLike | Iterable[PathLike], *, speed: str | None = None) -> pd.DataFrame:
        """Adds earlier lists. Returns the ratings that they move, `before` and `after`."""
        _check("speed", [speed], SPEEDS)
        with _refusals():
            return add_history(self.path, _paths(history), speed).effect.table.drop(columns="event")

    def status(self) -> pd.DataFrame:
        """The table `problems`, and whether each one `blocks` publishing. Never raises, and writes nothing."""
        problems = status(self.path, self._facts).problems
        blocks = ["yes" if bars_publishing(problem) else "no" for problem in problems]
        return published("status", problems_table(problems).assign(blocks=blocks))

    def events(self) -> pd.DataFrame:
        """A row for each event, with its number in the ledger and its state. Writes nothing."""
        outcome = status(self.path, self._facts)
        if not outcome.lists:
            with _refusals():
                refuse_errors(outcome.problems)
        return outcome.table("events")

    def list(
        self,
        month: str | None = None,
        *,
        speed: str | None = None,
        skip_faulty: bool = False,
        accept_reading: bool = False,
    ) -> pd.DataFrame:
        """The table `list`: by default the newest, of the first speed. Writes nothing but the readings it accepts."""
        with _refusals():
            choice = _choice(month, speed)
            outcome = make_lists(
                self.path,
                self._facts,
                choice,
                None,
                Style(),
                skip_faulty=skip_faulty,
                binds=False,
                accept_reading=accept_reading,
            )
            if not skip_faulty:
                refuse_errors(outcome.problems)
        return outcome.table("list")

    def explain(
        self, player: str | int, *, speed: str | None = None, month: str | None = None, event: str = ""
    ) -> pd.DataFrame:
        """The table `history` of a player, who is named by an ID or a part of the name."""
        with _refusals():
            return history_table(explain_history(self.path, self._facts, str(player), _choice(month, speed), event))

    def health(self, *, speed: str | None = None, skip_faulty: bool = False) -> pd.DataFrame:
        """The table `health`: how well the list predicts results, and how it drifts. Writes nothing."""
        with _refusals():
            return check_health(self._study(speed, skip_faulty)).table()

    def audit(
        self,
        against: PathLike,
        month: str | None = None,
        *,
        speed: str | None = None,
        skip_faulty: bool = False,
        columns: Mapping[str, str] | None = None,
        out: PathLike | None = None,
    ) -> pd.DataFrame:
        """The differences between a list and somebody else's, with their causes. Writes only a report, with `out`."""
        theirs = TheirFile(Path(against), {heading: _meaning(kind) for heading, kind in (columns or {}).items()})
        with _refusals():
            return audit_list(self._study(speed, skip_faulty, out), theirs, _month(month)).table()

    def compare(
        self,
        *rules: PathLike | Iterable[PathLike],
        k: int | None = None,
        speed: str | None = None,
        skip_faulty: bool = False,
    ) -> pd.DataFrame:
        """The table `compare`, for names, TOML files and the archive's own rules with one `k` for everybody.

        The archive's own rules come first, unless two others are named.
        """
        named = [_rules(path) for given in rules for path in _paths(given)]
        if not named and k is None:
            raise ValueError("give the rules to compare, or k")
        if k is not None and k not in K_TO_TRY:
            raise ValueError(f"k must be a whole number from {K_TO_TRY[0]} to {K_TO_TRY[-1]}, not {k!r}")
        with _refusals():
            return compare_rules(self._study(speed, skip_faulty), named, ks=[int(k)] if k else []).table()

    def season(
        self,
        first: str | None = None,
        last: str | None = None,
        *,
        speed: str | None = None,
        min_games: int = MIN_GAMES,
        skip_faulty: bool = False,
        out: PathLike | None = None,
        formats: Iterable[str] = ("xlsx", "csv", "html"),
        semicolon: bool = False,
        federation: str = "",
        logo: PathLike | None = None,
        public: bool = False,
        language: str = ENGLISH,
    ) -> pd.DataFrame:
        """The table `season`, from the list of the month `first` to that of `last`. Writes reports only with `out`."""
        if min_games not in range(10_000):
            raise ValueError(f"min_games must be a whole number from 0 to 9999, not {min_games!r}")
        choice = SeasonChoice(_month(first), _month(last), min_games)
        style = _style(formats, semicolon, federation, logo, public, language)
        request = replace(self._study(speed, skip_faulty, out), style=style)
        with _refusals():
            require_writers(style)
            outcome = report_season(request, choice)
        return outcome.table()

    def fees(self, month: str | None = None, *, speed: str | None = None, by: str | None = None) -> pd.DataFrame:
        """The table `fees` of a month's lists; or the totals `by` "organiser" or "club". Writes nothing."""
        _check("by", [by], PAYERS)
        with _refusals():
            outcome = make_lists(self.path, self._facts, _choice(month, speed), None, Style(), binds=False)
            refuse_errors(outcome.problems)
        return outcome.table(f"fees-by-{by}" if by else "fees")

    def publish(
        self,
        month: str | None = None,
        *,
        speed: str | None = None,
        out: PathLike = "reports",
        formats: Iterable[str] = ("xlsx", "csv"),
        semicolon: bool = False,
        federation: str = "",
        logo: PathLike | None = None,
        public: bool = False,
        reissue: bool = False,
        accept_reading: bool = False,
        language: str = ENGLISH,
        arbiters_lists_on_site: bool = False,
    ) -> pd.DataFrame:
        """Freezes the new lists, writes their reports and the site, and returns their rows of the table `list`."""
        style = _style(formats, semicolon, federation, logo, public, language, LIST_FORMATS)
        style = replace(style, arbiters_lists_on_site=arbiters_lists_on_site)
        with _refusals():
            require_writers(style)
            outcome = publish(
                self.path, self._facts, _choice(month, speed), Path(out), style, reissue, accept_reading=accept_reading
            )
            refuse_errors(outcome.problems)
        return pd.concat(
            [list_table(rating_list) for rating_list in outcome.lists] or [published("list")], ignore_index=True
        )

    def rewrite(
        self,
        month: str,
        *,
        speed: str | None = None,
        out: PathLike = "reports",
        formats: Iterable[str] = ("xlsx", "csv"),
        semicolon: bool = False,
        federation: str = "",
        logo: PathLike | None = None,
        language: str = ENGLISH,
    ) -> tuple[Path, ...]:
        """Writes a published list's public reports again, with the same figures, and returns their paths."""
        choice = _choice(month, speed)
        style = _style(formats, semicolon, federation, logo, True, language, LIST_FORMATS)
        with _refusals():
            return tuple(rewrite_reports(self.path, self._facts, choice.month or 0, speed, Path(out), style).written)

    def withdraw(
        self,
        month: str,
        *,
        speed: str | None = None,
        out: PathLike = "reports",
        federation: str = "",
        logo: PathLike | None = None,
        language: str = ENGLISH,
        arbiters_lists_on_site: bool = False,
    ) -> pd.DataFrame:
        """Retracts that list and all later ones, writes the site again, and returns their `speed` and `month`."""
        choice = _choice(month, speed)
        style = _style(formats=(), semicolon=False, federation=federation, logo=logo, public=False, language=language)
        style = replace(style, arbiters_lists_on_site=arbiters_lists_on_site)
        with _refusals():
            outcome = withdraw(self.path, self._facts, choice.month or 0, speed, Path(out), style)
            refuse_errors(outcome.problems)
        return pd.DataFrame(
            [(list_speed, month_name(list_month)) for list_speed, list_month in outcome.withdrawn],
            columns=["speed", "month"],
        )

    def export(self, out: PathLike = "reports", *, semicolon: bool = False) -> tuple[Path, ...]:
        """Writes the ledger's people, events, games and lists as CSV files, and returns their paths."""
        with _refusals():
            return tuple(export(self.path, self._facts, Path(out), semicolon))

    def _study(self, speed: str | None, skip_faulty: bool, out: PathLike | None = None) -> StudyRequest:
        _check("speed", [speed], SPEEDS)
        return StudyRequest(self.path, self._facts, speed, skip_faulty, _path(out))


@contextmanager
def _refusals() -> Iterator[None]:
    """Turns a Refusal into the public ArchiveError."""
    try:
        yield
    except Refusal as refusal:
        raise ArchiveError(problems_table(refusal.problems)) from None


def _choice(month: str | None, speed: str | None) -> Choice:
    _check("speed", [speed], SPEEDS)
    return Choice(_month(month), speed=speed)


def _month(text: str | None) -> int | None:
    if text is None:
        return None
    month = parse_month(text)
    if month is None:
        raise ValueError(f"month must be written like 2026-03, not {text!r}")
    return month


def _style(
    formats: Iterable[str],
    semicolon: bool,
    federation: str,
    logo: PathLike | None,
    public: bool,
    language: str,
    known: tuple[str, ...] = FORMATS,
) -> Style:
    formats = tuple(formats.split(",") if isinstance(formats, str) else formats)
    _check("language", [language], tuple(language_codes()))
    _check("formats", formats, known)
    return Style(formats, semicolon, federation, read_logo(Path(logo)) if logo else None, public, language)


def _rules(rules: PathLike) -> str:
    if not is_built_in(str(rules)) and not Path(rules).is_file():
        raise ValueError(f"rules must name built-in rules or a TOML file, not {rules!r}")
    return str(rules)


def _meaning(text: str) -> str:
    try:
        return column_meaning(text)
    except BadValue as fault:
        raise ValueError(words(fault.about(text))) from None


def _path(given: PathLike | None) -> Path | None:
    return Path(given) if given else None


def _paths(given: PathLike | Iterable[PathLike]) -> tuple[Path, ...]:
    return (Path(given),) if isinstance(given, str | os.PathLike) else tuple(map(Path, given))


def _check(name: str, given: Iterable[str | None], known: tuple[str, ...]) -> None:
    """Raises ValueError if a value of that argument is neither None nor a known one."""
    for value in given:
        if value is not None and value not in known:
            raise ValueError(f"{name} must be one of {', '.join(known)}, not {value!r}")
