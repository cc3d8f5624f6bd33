"""The report on a span of lists. It changes nothing in the archive."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pandas as pd

from batch.archive.opening import open_sources
from batch.archive.pipeline import work_out
from batch.archive.run_inputs import Request, Sources
from batch.archive.run_outcome import OpenArchive
from batch.disk.folder import ReportFolder
from batch.disk.site_folder import refuse_within_site
from batch.jobs.health import StudyRequest
from batch.jobs.lists import hiding_in, locked_archive, unpublished
from batch.jobs.report_notes import note_for
from batch.jobs.rewrite import hidden_today
from batch.jobs.site import everybody, published_archive
from batch.model.hidden import NOBODY_HIDDEN
from batch.model.months import month_name
from batch.model.problems import ERROR, Problem, Refusal, problem, refuse_errors
from batch.model.season_results import MIN_GAMES, Season
from batch.period.replay import Replay
from batch.reports.documents.season_report import season_overview, season_table, season_title
from batch.reports.report_files import overview_files
from batch.reports.words import speaking, words
from batch.reports.words.languages import ENGLISH
from batch.studies.season import season_of

USUAL_LISTS = 13  # with twelve months of games between them


@dataclass(frozen=True)
class SeasonChoice:
    """The months of a season's first and last list: by default the last thirteen that are published."""

    first: int | None = None
    last: int | None = None
    min_games: int = MIN_GAMES


@dataclass
class SeasonOutcome:
    seasons: list[Season]  # one for each speed that has a list in the span
    is_public: bool
    problems: list[Problem]  # the errors of the events that are left out
    written: list[Path] = field(default_factory=list)

    @speaking(ENGLISH)
    def table(self) -> pd.DataFrame:
        """Returns the table `season`."""
        return season_table(self.seasons, self.is_public)


@speaking(ENGLISH)
def report_season(request: StudyRequest, choice: SeasonChoice) -> SeasonOutcome:
    """Studies the season of each speed, and writes its reports if the request has an `out`. Raises Refusal."""
    if request.out:
        refuse_within_site(request.out)
    with locked_archive(request.folder):
        sources = open_sources(request.folder, request.facts, may_cache=False)
        has_drafts = _reaches_drafts(sources, request.speed, choice)
        archive = _archive(sources, request, has_drafts)
        errors = [fault for fault in archive.problems if fault.severity == ERROR and has_drafts]
        if not request.skip_faulty:
            refuse_errors(errors)
        outcome = SeasonOutcome(_seasons(archive, request.speed, choice, has_drafts), request.style.public, errors)
    if request.out:
        folder = ReportFolder(request.out, [archive.context.facts.path])
        for season in outcome.seasons:
            _write(outcome, season, archive, folder, request, choice.min_games)
    return outcome


def _reaches_drafts(sources: Sources, speed: str | None, choice: SeasonChoice) -> bool:
    """Whether a month after the published lists is asked for, or no more than an opening list is published."""
    openings = {(list_speed, opening.month) for list_speed, opening in sources.settings.lists.items()}
    months = [month for of_speed, month in sources.published.latest.keys() - openings if speed in (None, of_speed)]
    return not months or max(choice.first or 0, choice.last or 0) > max(months)


def _archive(sources: Sources, request: StudyRequest, has_drafts: bool) -> OpenArchive:
    """Returns the archive with its open files, or else from the ledger alone, so that a faulty file stops nothing."""
    if has_drafts:
        return work_out(sources, Request(keep=everybody, progress=request.progress))
    return published_archive(sources, hidden_today(sources) if request.style.public else NOBODY_HIDDEN)


def _seasons(archive: OpenArchive, speed: str | None, choice: SeasonChoice, has_drafts: bool) -> list[Season]:
    """Returns the season of each chosen speed that has a list in the span. Raises Refusal if none has."""
    if speed and speed not in archive.replays:
        raise Refusal(problem("no-such-list", archive.settings.folder, speed=speed))
    replays = [replay for replay in archive.replays.values() if speed in (None, replay.speed)]
    seasons, every_month = [], []
    for replay in replays:
        months = _months_of(replay, has_drafts)
        every_month += months
        if in_span := _within(months, choice):
            drafts = [month for month in unpublished(replay) if month in in_span]
            seasons.append(season_of(archive, replay, in_span, drafts))
    if not seasons:
        known = {"first": month_name(min(every_month)), "last": month_name(max(every_month))}
        raise Refusal(problem("no-such-list.span", archive.settings.folder, **known))
    return seasons


def _months_of(replay: Replay, has_drafts: bool) -> list[int]:
    if has_drafts:
        return list(replay.months)
    return [month for month in replay.months if month <= max(replay.plan.published)]


def _within(months: list[int], choice: SeasonChoice) -> list[int]:
    months = [month for month in months if choice.last is None or month <= choice.last]
    if choice.first is None:
        return months[-USUAL_LISTS:]
    return [month for month in months if month >= choice.first]


def _write(
    outcome: SeasonOutcome,
    season: Season,
    archive: OpenArchive,
    folder: ReportFolder,
    request: StudyRequest,
    min_games: int,
) -> None:
    """Writes one speed's report. A public one has a name of its own, so that it never replaces the officer's."""
    style = request.style
    name = f"season-{month_name(season.months[0])}-to-{month_name(season.months[-1])}-{season.speed}"
    if style.public:
        name += "-public"
    files = overview_files(partial(season_overview, season, min_games, style.public), style, outcome.problems)
    with speaking(style.language):
        note = note_for(style.public, hiding_in(archive), words(season_title(season)))
    outcome.written += folder.write(name, name, files, outcome.problems, note.text)
