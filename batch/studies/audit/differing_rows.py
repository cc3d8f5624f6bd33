"""The table of an audit: who differs and why, who is on one list only, and whose name is in doubt."""

from typing import Any

import numpy as np
import pandas as pd

from batch.archive.run_outcome import OpenArchive
from batch.model.columns import (
    DOUBTFUL,
    EXPLAINED,
    LIST_DIFFERENCES,
    ONLY_OURS,
    ONLY_THEIRS,
    OTHER_INPUT,
    POSSIBLE,
    UNEXPLAINED,
)
from batch.model.messages import Message
from batch.model.months import month_name
from batch.people.list_comparison import people_on_rows
from batch.period.replay import Replay
from batch.studies.audit.cause_search import CauseSearch, Finding
from batch.studies.audit.two_lists import TwoLists

_IN_ORDER = (UNEXPLAINED, OTHER_INPUT, POSSIBLE, EXPLAINED, DOUBTFUL, ONLY_THEIRS, ONLY_OURS)
_NO_CAUSE = Finding(UNEXPLAINED, [], [])


def differing_rows(archive: OpenArchive, replay: Replay, month: int, listed: pd.DataFrame) -> tuple[pd.DataFrame, int]:
    """Returns the `rows` of a ListAudit, and the number of players compared. `listed` are the rows of their list."""
    register, people = archive.people.register, archive.people.table
    ours = replayed = pd.Series(replay.months[month].rating, dtype=float)
    if archive.published.has(replay.speed, month):
        ours = archive.published.ratings(replay.speed, month, register).reindex(replayed.index)
    listed = listed.join(people_on_rows(register, listed, ours.dropna().index))
    matched = listed[listed["person"] >= 0].set_index("person")
    unmatched = listed[(listed["person"] < 0) & listed["rating"].notna()]
    theirs = matched["rating"].reindex(ours.index)

    differs = ours.fillna(0) != theirs.fillna(0)
    differs &= theirs.notna() | ~ours.index.isin([person for some in unmatched["may_be"] for person in some])
    findings = {}
    if (differs & theirs.notna()).any() and month != replay.calendar.opening:
        findings = CauseSearch(TwoLists(replay, month, matched)).findings()
    for person in ours.index[differs & (replayed.fillna(0) == theirs.fillna(0))]:
        findings[person] = Finding(EXPLAINED, [Message("list-cause.corrected")], [])

    known = people[["id", "name"]].assign(ours=ours, theirs=theirs, source=matched["source"])[differs]
    rows = [
        row | _cells(findings.get(person, _NO_CAUSE), row["ours"], row["theirs"])
        for person, row in known.to_dict("index").items()
    ]
    for row in unmatched.itertuples():
        cells = {"id": row.id, "name": row.name, "ours": np.nan, "theirs": row.rating, "source": row.source}
        if row.may_be:
            doubt = Message("list-cause.may-be", people=list(map(register.label, row.may_be)))
            rows.append(cells | {"verdict": DOUBTFUL, "cause": doubt, "causes": ()})
        else:
            rows.append(cells | {"verdict": ONLY_THEIRS, "cause": Message("list-cause.unknown"), "causes": ()})

    table = pd.DataFrame(rows, [*known.index, *[-1] * len(unmatched)], [*LIST_DIFFERENCES, "causes"], dtype=object)
    table = table.astype({"ours": float, "theirs": float})
    table = table.assign(
        **{key: table[key].where(table[key].notna(), "") for key in ("also", "source")},
        difference=table["theirs"] - table["ours"],
        speed=replay.speed,
        month=month_name(month),
    )
    order = np.lexsort((-table["difference"].abs().fillna(0), pd.Index(_IN_ORDER).get_indexer(table["verdict"])))
    return table.iloc[order], int((ours.notna() & theirs.notna()).sum())


def _cells(finding: Finding, ours: float, theirs: float) -> dict[str, Any]:
    """Returns the `verdict`, `cause`, `causes` and `also` of a person whom we know."""
    verdict, causes, also = finding
    if np.isnan(ours) or np.isnan(theirs):
        causes = causes if verdict == EXPLAINED else []
        verdict, also = ONLY_THEIRS if np.isnan(ours) else ONLY_OURS, []
    cause = Message("listing", items=causes)
    if verdict in (POSSIBLE, UNEXPLAINED):
        cause = Message(f"list-cause.{verdict}", cause=cause)
    return {"verdict": verdict, "cause": cause, "causes": tuple(causes), "also": Message("listing", items=also)}
