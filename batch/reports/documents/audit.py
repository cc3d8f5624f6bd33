"""An audit's findings in words."""

from collections.abc import Iterator

import pandas as pd

from batch.model.audit_columns import DIFFERENCES, EXPLAINED, NOT_FOUND, OTHER_INPUT, UNEXPLAINED
from batch.model.problems import count_of, some_of
from batch.reports.formats.terminal import aligned, shown


def audit_lines(heading: str, players: int, compared: int, differences: pd.DataFrame) -> Iterator[str]:
    strangers = differences[differences["verdict"] == NOT_FOUND]
    differing = differences.drop(strangers.index)
    yield from (heading, "")
    if len(differing):
        keys = ("no", "name", "figure", "ours", "theirs", "cause")
        rows = [
            (
                str(row.no),
                row.name[:30],
                row.figure,
                shown(row.ours) or "none",
                shown(row.theirs),
                row.cause or row.verdict,
            )
            for row in differing.itertuples()
        ]
        yield from aligned([[DIFFERENCES[key].heading for key in keys], *rows], left=(1, 2, 5))
        yield ""
        for cause, times in differing["cause"][differing["cause"] != ""].value_counts().items():
            yield f"{times:5}  {cause}"
        yield ""
    if len(strangers):
        names = list(strangers["name"])
        yield f"Not found in the event: {count_of(len(names), 'row')} ({some_of(names)})."
    counts = differing["verdict"].value_counts()
    ratings = f", {count_of(counts[OTHER_INPUT], 'starting rating')} different" if OTHER_INPUT in counts else ""
    yield (
        f"{count_of(compared, 'figure')} of {count_of(players, 'player')} compared: "
        f"{compared - len(differing)} agree, {counts.get(EXPLAINED, 0)} explained, "
        f"{counts.get(UNEXPLAINED, 0)} unexplained{ratings}."
    )
