"""The public Python interface."""

import datetime
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from batch.editions.choice import is_built_in
from batch.editions.titles import title_rules
from batch.jobs.rate import EVENT_TABLES, Output, run
from batch.model.event import SPEEDS
from batch.prepare.desk import Options
from batch.readers.languages.headings import column_meaning
from batch.reports.style import FORMATS, Style, read_logo

PathLike = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class Result:
    """The tables that `--print` gives, with the same columns. An event with an error is only in `problems`."""

    players: pd.DataFrame
    games: pd.DataFrame
    norms: pd.DataFrame
    period: pd.DataFrame
    problems: pd.DataFrame
    reports: tuple[Path, ...]
    ok: bool


def rate(
    paths: PathLike | Iterable[PathLike],
    *,
    lists: PathLike | Iterable[PathLike] = (),
    facts: PathLike | None = None,
    rules: PathLike | None = None,
    date: datetime.date | str | None = None,
    speed: str | None = None,
    k: int | None = None,
    tau: float | None = None,
    unrated_as: int | None = None,
    ratings: str | None = None,
    prefer_list: bool = False,
    cap_underdog: bool = False,
    skip_faulty: bool = False,
    kind: str | None = None,
    host: str | None = None,
    rounds: int | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    out: PathLike | None = None,
    formats: Iterable[str] = ("xlsx", "csv"),
    semicolon: bool = False,
    federation: str = "",
    logo: PathLike | None = None,
    public: bool = False,
) -> Result:
    """Rates the events in files and folders. Each keyword means what its command-line option does.

    Reports are written only if `out` is given, and a facts workbook is used only if `facts` is. A fault in
    a file never raises: it makes `ok` false. A wrong argument raises ValueError. No settings file is read.
    """
    formats = tuple(formats.split(",") if isinstance(formats, str) else formats)
    if rules and not is_built_in(str(rules)) and not Path(rules).is_file():
        raise ValueError(f"rules must name built-in rules or a TOML file, not {rules!r}")
    if tau is not None and not 0.01 <= tau <= 10:
        raise ValueError("tau must be from 0.01 to 10")
    _check("speed", [speed], SPEEDS)
    _check("ratings", [ratings], ("fide", "national"))
    _check("kind", [kind], tuple(title_rules().kinds))
    _check("formats", formats, FORMATS)
    if (k is not None and k not in range(1, 201)) or (unrated_as is not None and unrated_as not in range(100, 3501)):
        raise ValueError("k must be a whole number from 1 to 200, and unrated_as one from 100 to 3500")
    options = Options(
        lists=_paths(lists),
        facts=Path(facts) if facts else None,
        rules=str(rules) if rules else None,
        tau=tau,
        date=datetime.date.fromisoformat(str(date)[:10]) if date else None,
        speed=speed,
        k=k,
        unrated_as=unrated_as,
        ratings=ratings,
        prefer_list=prefer_list,
        cap_underdog=cap_underdog,
        skip_faulty=skip_faulty,
        kind=kind,
        host=host,
        rounds=rounds,
        encoding=encoding,
        sheet=sheet,
        columns={heading: column_meaning(meaning) for heading, meaning in (columns or {}).items()},
    )
    tables = (*EVENT_TABLES, "period")
    style = Style(formats, semicolon, federation, read_logo(Path(logo)) if logo else None, public)
    done = run(_paths(paths), options, Output(Path(out) if out else None, style, tables))
    return Result(
        **{name: done.table(name) for name in (*tables, "problems")}, reports=tuple(done.written), ok=not done.failed
    )


def _paths(given: PathLike | Iterable[PathLike]) -> tuple[Path, ...]:
    return (Path(given),) if isinstance(given, str | os.PathLike) else tuple(map(Path, given))


def _check(name: str, given: Iterable[str | None], known: tuple[str, ...]) -> None:
    for value in given:
        if value is not None and value not in known:
            raise ValueError(f"{name} must be one of {', '.join(known)}, not {value!r}")
