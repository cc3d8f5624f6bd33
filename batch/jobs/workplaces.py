"""The folders that the desk works in: archives, and single events. Each job raises Refusal."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from importlib.resources import files
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from batch.archive.settings import EVENTS, is_archive, read_settings
from batch.disk.atomic import rewrite
from batch.disk.lock import locked
from batch.disk.uploads import keep_uploads, safe_name
from batch.facts.reading import read_facts
from batch.facts.workbook_layout import DEFAULT_NAME, Facts
from batch.jobs import remembered
from batch.jobs.precedence import settings_in_force
from batch.jobs.start import Start, start_archive
from batch.model.code_pages import CodePages
from batch.model.months import parse_month
from batch.model.problems import Problem, Refusal, problem
from batch.prepare.context import Options, read_options
from batch.readers.read_options import ReadOptions
from batch.reports.style import Logo, Style, read_logo

LISTS, REPORTS, OWN_FILES = "lists", "reports", "settings"
_SINGLE, _RECENT = "single-events", ".ratingdesk-recent"
_SAMPLES, _SAMPLE_MONTH = "ratingdesk_samples", "2026-03"
_PATIENCE = 2  # seconds, for another decision to be written
Upload = tuple[str, bytes]


def keep_one(folder: Path, upload: Upload) -> Path:
    """Saves an upload directly in the folder, even if its name would hide it, and returns its path."""
    return keep_uploads(folder, [(safe_name(upload[0]), upload[1])])[0]


def logo_in(path: Path) -> Logo:
    """Returns the picture in that file. Raises Refusal if it is not usable."""
    try:
        return read_logo(path)
    except ValueError as fault:
        raise Refusal(problem("desk-refused.logo", why=str(fault))) from None


@dataclass(frozen=True)
class Workplace:
    """An archive; or a folder laid out like one, whose events are rated on their own."""

    folder: Path
    home: Path

    @property
    def key(self) -> str:
        """What stands for it in the desk's addresses."""
        return hashlib.sha256(os.fsencode(self.folder)).hexdigest()[:10]

    @property
    def name(self) -> str:
        """What it is called: an archive by the name in its settings, if they have one, and else by its folder."""
        if self.is_archive:
            with suppress(Refusal):  # its pages report the faulty settings
                return self.settings().get("federation") or self.folder.name
        return self.folder.name

    @property
    def is_archive(self) -> bool:
        return self.folder.parent != self.home / _SINGLE

    @property
    def events(self) -> Path:
        return self.folder / EVENTS

    @property
    def reports(self) -> Path:
        return self.folder / REPORTS

    @property
    def facts_path(self) -> Path:
        return self.folder / DEFAULT_NAME

    @property
    def changed(self) -> float:
        """When a file was last added or removed, as a timestamp."""
        return max(path.stat().st_mtime for path in (self.folder, self.events) if path.exists())

    def facts(self) -> Facts:
        return read_facts(self.facts_path)

    def settings_files(self) -> tuple[remembered.SettingsFile, remembered.SettingsFile]:
        """Returns its own settings file, and the part of the home folder's that applies to it."""
        return remembered.read(self.folder), remembered.read(self.home).only(remembered.STYLE_AND_CODE_PAGES)

    def settings(self) -> dict[str, Any]:
        """Returns the settings in force here, by key. The desk's home is its working folder."""
        return settings_in_force({}, *self.settings_files())

    def style(self) -> Style:
        """Returns how its reports look. Unless formats are chosen, single events also get a page."""
        settings = self.settings()
        fields = remembered.by_parameter({key: settings[key] for key in remembered.STYLE if key in settings})
        fields["logo"] = logo_in(Path(settings["logo"])) if settings.get("logo") else None
        if settings.get("format"):
            fields["formats"] = tuple(settings["format"])
        elif not self.is_archive:
            fields["formats"] = (*Style().formats, "html")
        return Style(**fields)

    def options(self) -> Options:
        """Returns the options for its single events, as `rate` would have them in this folder."""
        settings = remembered.by_parameter(self.settings())
        fields = {name: value for name, value in settings.items() if name in Options.__annotations__}
        fields["lists"] = tuple(map(Path, settings.get("lists", ())))
        fields["facts"] = self.facts_path
        fields["code_pages"] = self.code_pages()
        return Options(**fields)

    def code_pages(self) -> CodePages:
        """Returns the code pages that its files are read in. An archive has them in its `archive.toml`."""
        if self.is_archive:
            return read_settings(self.folder).reads_in
        return CodePages.of(self.settings()["code-pages"])

    def reading(self) -> ReadOptions:
        """Returns the options for reading one of its files outside a snapshot."""
        return replace(read_options(Options(code_pages=self.code_pages()), self.facts()), hashed=False)

    def remember(self, changed: Mapping[str, Any]) -> None:
        """Saves settings in its own file. A key with the value None is removed."""
        kept = {key: value for key, value in changed.items() if value is not None}
        with locked(self.folder, _PATIENCE):
            remembered.read(self.folder)  # a faulty file is refused, and not added to
            remembered.write(kept, changed.keys() - kept.keys(), self.folder)

    def keep(self, upload: Upload, part: str = OWN_FILES) -> str:
        """Saves a file that a setting or an answer will name, in the subfolder `part`. Returns that name."""
        return keep_one(self.folder / part, upload).relative_to(self.folder).as_posix()

    def receive(self, uploads: Iterable[Upload]) -> list[Path]:
        """Saves files among the events, and returns their paths."""
        with locked(self.folder, _PATIENCE):
            return keep_uploads(self.events, uploads)

    def start(
        self, start: Start, opening: Upload | None, rules: Upload | None = None, history: Sequence[Upload] = ()
    ) -> list[Problem]:
        """Makes the archive. Returns any warnings about the opening list."""
        with TemporaryDirectory() as scratch:
            start = replace(start, opening=keep_one(Path(scratch), opening) if opening else None)
            if history:
                start = replace(start, history=keep_uploads(Path(scratch, "earlier"), history))
            if rules:
                start = replace(start, chosen={**start.chosen, "rules": str(keep_one(Path(scratch), rules))})
            _, warnings = start_archive(self.folder, start)
        return warnings


@dataclass(frozen=True)
class Home:
    """The folder in which new archives and single events get theirs."""

    folder: Path

    def workplaces(self) -> list[Workplace]:
        """Returns its archives, those opened from elsewhere and its single events, the last changed first."""
        archives = filter(is_archive, dict.fromkeys([*self.folder.glob("*"), *self._recent()]))
        singles = (path.parent for path in self.folder.glob(f"{_SINGLE}/*/{EVENTS}"))
        return sorted(
            (Workplace(path, self.folder) for path in (*archives, *singles)), key=lambda place: -place.changed
        )

    def _recent(self) -> list[Path]:
        path = self.folder / _RECENT
        return list(map(Path, path.read_text(encoding="utf-8", errors="replace").splitlines())) if path.exists() else []

    def open(self, folder: Path) -> Workplace:
        """Returns the archive in any folder. One outside the home folder is noted, to be offered again."""
        folder = folder.resolve()
        read_settings(folder)  # refuses a folder that is no archive
        if folder.parent != self.folder and folder not in self._recent():
            rewrite(self.folder / _RECENT, "".join(f"{path}\n" for path in (*self._recent(), folder)).encode())
        return Workplace(folder, self.folder)

    def fresh(self, name: str, is_single: bool = False) -> Workplace:
        """Returns a workplace whose folder is not there yet. A name that is taken gets a number."""
        parent = self.folder / _SINGLE if is_single else self.folder
        name = safe_name(name)
        folder, numbers = parent / name, count(2)
        while os.path.lexists(folder) or folder.name == _SINGLE:
            folder = parent / f"{name} ({next(numbers)})"
        return Workplace(folder, self.folder)

    def single(self, uploads: Sequence[Upload]) -> Workplace:
        """Makes a workplace for events that are rated on their own, named after today and the first file."""
        place = self.fresh(f"{date.today()} {Path(uploads[0][0].partition('/')[0]).stem}", is_single=True)
        if not keep_uploads(place.events, uploads):
            raise Refusal(problem("desk-refused.no-file"))
        return place

    def code_pages(self, language: str) -> tuple[str, ...]:
        """Returns the code pages that a new archive in that language gets, unless others are chosen."""
        return settings_in_force({"language": language}, working_folder=remembered.read(self.folder))["code-pages"]

    def sample(self, name: str, language: str) -> Workplace:
        """Makes an archive from the sample data."""
        place, samples = self.fresh(name), files(_SAMPLES)
        start = Start(None, parse_month(_SAMPLE_MONTH), "standard", usual_code_pages=self.code_pages(language))
        place.start(start, ("ratings.csv", (samples / "ratings.csv").read_bytes()))
        place.receive(
            (file.name, file.read_bytes()) for part in (EVENTS, "faulty") for file in (samples / part).iterdir()
        )
        return place

    def language(self) -> str | None:
        """Returns the language that the officer has chosen for the desk's pages, if any."""
        return remembered.read(self.folder).values.get("language")

    def choose_language(self, code: str) -> None:
        remembered.write({"language": code}, folder=self.folder)
