"""All that an event's report says. The workbook, the page and the PDF only lay it out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from batch.model.results import Formulas, RatedEvent
from batch.reports.documents import event_summary, event_tables, phrases
from batch.reports.documents.best_table import best_table
from batch.reports.documents.cells import Lines, ReportSection, ReportTable
from batch.reports.documents.crosstable_grid import Crosstable, crosstable
from batch.reports.documents.event_charts import PerformanceChart, ScoreChart, performance_chart, score_chart
from batch.reports.documents.fide_forms import Form
from batch.reports.documents.highlights import Highlights, highlights
from batch.reports.documents.method_section import MethodSection, method_section
from batch.reports.documents.norms_section import NormsSection, certificates, norms_section
from batch.reports.documents.player_cards import PlayerCards, player_cards
from batch.reports.documents.team_tables import boards_table, teams_table
from batch.reports.words import say

# To add a table to the report, add here a function that makes it from the `worded` event. It becomes a sheet of the
# workbook and a section of the page and of the PDF, after the norms, unless it is None or has no rows. On the page,
# a `name` leads to the player's card if the table's frame has `person`.
FURTHER_TABLES: list[Callable[[RatedEvent], ReportTable | None]] = [teams_table, boards_table, best_table]


@dataclass(frozen=True)
class EventReport:
    """A part that is None is not to be shown. Where formats differ in room, there is a part for each."""

    title: str
    subtitle: str
    kind: str  # what sort of report this is
    warning: str  # or ""
    cure: str  # what the officer can do about the warning
    places: int  # the decimals of an expected score

    facts: ReportSection
    highlights: Highlights | None
    assumptions: ReportSection | None
    other_findings: Lines  # how many problems there are besides the assumptions

    standings: ReportTable  # the players, with the columns that fit across a page
    players: ReportTable
    performances: ReportTable | None
    games: ReportTable
    crosstable: Crosstable
    norms: NormsSection | None
    further_tables: Sequence[ReportTable]
    score_chart: ScoreChart | None

    method: MethodSection
    problems: ReportTable | None
    brief_problems: ReportTable | None  # with the columns that fit across a page
    problems_on_a_sheet: ReportTable | None
    provenance: ReportSection | None
    made_with: ReportSection  # the part of the provenance that anybody may see

    # For a workbook's live formulas.
    formulas: Formulas | None
    is_rated_by_round: bool  # each round goes by its own file and rules

    # These take time, and are made only for a format that shows them.
    performance_chart: Callable[[], PerformanceChart | None]
    cards: Callable[[], PlayerCards]
    certificates: Callable[[], list[Form]]

    # A page's own headings, some of which must fit its menu.
    short_standings_heading: str
    about_heading: str  # of the facts, the method, the problems and the provenance together
    facts_heading_in_about: str

    @property
    def has_inputs(self) -> bool:
        """Whether a workbook's figures can follow a typed rating or K."""
        return self.formulas is not None and not self.is_rated_by_round


def event_report(rated: RatedEvent, public: bool) -> EventReport:
    """The report in the language that is being spoken. `rated` is `worded` in it, for the public if `public`."""
    norms = norms_section(rated)
    further_tables = [make_table(rated) for make_table in FURTHER_TABLES]
    all_problems = event_tables.problems(rated.problems)
    problems = brief_problems = problems_on_a_sheet = None
    if rated.problems:
        problems = all_problems._replace(heading=say("report.assumptions-and-problems"))
        brief_problems = event_tables.brief_problems(problems)
        problems_on_a_sheet = event_tables.problems_on_a_sheet(all_problems)
    return EventReport(
        title=rated.info.name,
        subtitle=phrases.subtitle(rated.info),
        kind=say("workbook.rating-report"),
        warning=phrases.provisional(rated.assumed_k),
        cure="" if public else event_summary.what_settles_k(rated),
        places=rated.edition.expected_places,
        facts=event_summary.facts(rated),
        highlights=highlights(rated),
        assumptions=None if public else event_summary.assumptions(rated),
        other_findings=event_summary.other_findings(rated),
        standings=event_tables.standings(rated),
        players=event_tables.players(rated),
        performances=event_tables.performances(rated),
        games=event_tables.games(rated),
        crosstable=crosstable(rated.players, rated.games),
        norms=norms,
        further_tables=[table for table in further_tables if table and len(table.frame)],
        score_chart=score_chart(rated),
        method=method_section(rated),
        problems=problems,
        brief_problems=brief_problems,
        problems_on_a_sheet=problems_on_a_sheet,
        provenance=None if public else event_summary.provenance(rated),
        made_with=event_summary.made_with(),
        formulas=rated.formulas,
        is_rated_by_round=bool(rated.info.monthly_editions),
        performance_chart=partial(performance_chart, rated),
        cards=partial(player_cards, rated, norms),
        certificates=partial(certificates, rated),
        short_standings_heading=say("report.standings-short"),
        about_heading=say("page.about"),
        facts_heading_in_about=say("page.event"),
    )
