"""An event's PDF: the summary, standings and crosstable, then a sheet for each norm."""

from collections.abc import Iterator

from batch.model.columns import NORMS, PLAYERS, PROBLEMS, problems_table
from batch.model.problems import Problem
from batch.model.results import RatedEvent
from batch.reports.documents import layout, phrases
from batch.reports.documents.cells import MARKS
from batch.reports.documents.crosstable import crosstable_key, crosstable_lines
from batch.reports.formats.pdf.document import Item, add_column, note, pairs, part, table, typeset
from batch.reports.formats.pdf.norm_sheet import norm_sheets
from batch.reports.style import Style

_ROUNDS_ACROSS = 15


def event_pdf(rated: RatedEvent, style: Style, problems: list[Problem] | None = None) -> bytes:
    front = [pairs("Event", phrases.event_facts(rated).items())]
    if highlights := phrases.highlights(rated):
        front.append(pairs("Highlights", highlights.items()))
    front += [
        table("Standings", layout.standings_columns(rated), rated.players, rated.edition.expected_places),
        note(MARKS),
    ]
    back = []
    if rated.norms is not None and len(rated.norms):
        back.append(table("Norms", [NORMS[key] for key in layout.NORM_SUMMARY], rated.norms))
    back.append(pairs("Method", rated.method.items()))
    if rated.problems:
        columns = [PROBLEMS[key] for key in ("severity", "location", "message")]
        back.append(table("Assumptions and problems", columns, problems_table(rated.problems)))
    if not style.public:
        back.append(pairs("This report", phrases.provenance(rated).items()))
    report = part(
        [*front, *_crosstables(rated), note(crosstable_key(rated)), *back],
        rated.info.name,
        phrases.subtitle(rated),
        phrases.provisional(rated.assumed_k),
    )
    return typeset([report, *norm_sheets(rated)], style, problems)


def _crosstables(rated: RatedEvent) -> Iterator[Item]:
    """Several tables, if the rounds do not fit across one page."""
    headings, lines = crosstable_lines(rated)
    left = layout.filled_columns(PLAYERS, layout.CROSSTABLE, rated.players)
    for first in range(0, len(headings), _ROUNDS_ACROSS):
        item = table("Crosstable, continued" if first else "Crosstable", left, rated.players)
        for place, heading in list(enumerate(headings))[first : first + _ROUNDS_ACROSS]:
            cells = [[(game.text, game.change, game.counts) for game in line[place]] for line in lines]
            width = max(sum(max(len(text), len(change) * 0.8) + 0.5 for text, change, _ in cell) for cell in cells)
            add_column(item, heading.replace("Round ", "R").replace(" ", "\u00a0"), "games", width, cells)
        yield item
