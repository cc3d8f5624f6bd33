"""Whether a game list comes from a chess server."""

from batch.readers.languages.headings import heading_key
from batch.readers.tables.table import Table
from batch.readers.values.online import TELLING_TAGS, shows_online_play

_LOOKED_AT = 50  # rows


def was_played_online(table: Table) -> bool:
    """Whether the first games show a chess server. Players with FIDE IDs come with FIDE's ratings, even there."""
    if any(table.texts("white_fide_id")[:_LOOKED_AT]):
        return False
    for column in table.columns:
        tag = heading_key(column.heading)
        if tag in TELLING_TAGS and any(shows_online_play(tag, text) for text in column.cells[:_LOOKED_AT]):
            return True
    return False
