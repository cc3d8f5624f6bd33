"""Completes a crosstable whose columns of results are proposed, and tells how well its sides agree."""

from batch.model.messages import Message
from batch.model.proposals import IGNORE
from batch.readers.inference.block import Block, Layout
from batch.readers.inference.layout_table import table_of
from batch.readers.inference.learnt_notation import LearntNotation, learn_notation
from batch.readers.inference.player_meanings import may_have_performances, with_player_meanings
from batch.readers.inference.written_sides import grid_sides, swiss_sides

Meanings = dict[int, str]  # of the columns of results, by their places
MAY_BE_PERFORMANCES = Message("doubt.performances")


def layout_with(block: Block, of_results: Meanings, is_grid: bool) -> tuple[Layout, LearntNotation] | None:
    """The block with those columns of results, and what its notation shows."""
    found = with_player_meanings(block, of_results)
    if found is None:
        return None
    meanings, doubts = found
    table, rows = table_of(block, meanings), list(range(len(block.body)))
    learnt = learn_notation(table, grid_sides(table, rows) if is_grid else swiss_sides(table, rows), {})
    if learnt is None:
        return None
    if "points" not in meanings and learnt.is_totalled:
        # The table joins some columns, but has one for each that is not read.
        unread = [place for place, meaning in enumerate(meanings) if meaning in ("", IGNORE)]
        fields = [new.field for old, new in zip(table.columns, learnt.table.columns, strict=True) if not old.field]
        meanings[unread[fields.index("points")]] = "points"
    if may_have_performances(block, meanings, learnt.scores):
        doubts.append(MAY_BE_PERFORMANCES)
    return Layout(block, [meaning or IGNORE for meaning in meanings], learnt.games, doubts), learnt
