"""The site's current lists as arbiters' programs load them, at addresses that stay the same from month to month."""

from collections.abc import Iterator

import pandas as pd

from batch.disk.site import Pages
from batch.disk.stamps import stamp_of
from batch.model.lists import RatingList
from batch.reports.exports.arbiters_lists import LAYOUTS, arbiters_files
from batch.reports.exports.list_fields import listed


def export_names(made: RatingList) -> dict[str, str]:
    """By format, the files in the folder `lists`. A format that cannot hold the list has none."""
    players = len(listed(made))
    return {name: made.speed + layout.ending for name, layout in LAYOUTS.items() if layout.holds(players)}


def export_pages(made: RatingList, look: str) -> Pages:
    """`made` is worded for the public."""
    rows = pd.util.hash_pandas_object(listed(made), index=False).to_numpy().tobytes()
    formats = {f"lists/{file}": name for name, file in export_names(made).items()}

    def make(names: list[str]) -> Iterator[tuple[str, bytes]]:
        stem = f"lists/{made.speed}"
        files = arbiters_files(made, [formats[name] for name in names], True, [], stem)
        return ((stem + ending, data) for ending, data in files.items())

    return Pages(dict.fromkeys(formats, stamp_of(look, made.edition.is_fide, rows)), make)
