"""The current lists as pairing programs load them, under names that stay the same from month to month.

They have every player's year of birth, so they are on the site only if the officer says so.
"""

from collections.abc import Iterator

from batch.disk.site_folder import Pages
from batch.disk.stamps import stamp_of, stamp_of_program
from batch.model.list_results import RatingList
from batch.reports.documents.public import without_hidden
from batch.reports.exports.arbiters_lists import LAYOUTS, arbiters_files
from batch.reports.exports.list_fields import listed
from batch.reports.formats.html.site_stamps import row_stamps


def export_names(rating_list: RatingList) -> dict[str, str]:
    """By format, the files' names. A format that cannot hold the list has none."""
    players = len(listed(rating_list))
    return {name: rating_list.speed + layout.ending for name, layout in LAYOUTS.items() if layout.holds(players)}


def export_pages(rating_list: RatingList, folder: str = "") -> Pages:
    """The files of a list as it was frozen, less its hidden players. `folder` ends with a slash."""
    rating_list = without_hidden(rating_list)
    rows = row_stamps(listed(rating_list)).tobytes()
    formats = {folder + file: name for name, file in export_names(rating_list).items()}

    def make(names: list[str]) -> Iterator[tuple[str, bytes]]:
        stem = folder + rating_list.speed
        files = arbiters_files(rating_list, [formats[name] for name in names], True, [], stem)
        return ((stem + ending, data) for ending, data in files.items())

    stamp = stamp_of(stamp_of_program(), rating_list.edition.is_fide, rating_list.has_national_ids, rows)
    return Pages(dict.fromkeys(formats, stamp), make)
