"""A table's proposed reading in words: its first rows, what was taken for what, and its first games."""

from collections.abc import Sequence

from batch.model.event import column_letters
from batch.model.proposals import PreviewGame, Proposal
from batch.reports.formats.text_tables import aligned
from batch.reports.words import say, term, words
from batch.reports.words.languages import templates

_WIDEST_CELL = 24
_WIDEST_TABLE = 110


def meaning_text(meaning: str, is_of_mark: bool) -> str:
    """A meaning for people. One that has no word of its own is a kind of column, such as white_club."""
    if not meaning:
        return say("reading.unknown")
    if is_of_mark:
        return say("reading.no-game") if meaning == "no game" else term(meaning)
    return say(f"meaning.{meaning}") if f"meaning.{meaning}" in templates() else meaning.replace("_", " ")


def game_text(game: PreviewGame) -> str:
    """A game like "Ann (1500) 1-0 Bob"."""
    first, second = (
        f"{name} ({rating})" if rating else name
        for name, rating in ((game.first, game.first_rating), (game.second, game.second_rating))
    )
    return f"{first} {game.result} {second}"


def _meanings_text(proposal: Proposal) -> str:
    """A sentence that says what each column, or each mark, is taken for."""
    names = [column_letters(place + 1) for place in range(len(proposal.labels))]
    if proposal.is_of_marks:
        names = [f'"{mark}"' for mark in proposal.labels]
    meanings = [
        f"{name} = {meaning_text(meaning, proposal.is_of_marks)}"
        for name, meaning in zip(names, proposal.meanings, strict=True)
    ]
    return say("reading.marks" if proposal.is_of_marks else "reading.columns", meanings=meanings)


def reading_sentences(proposals: Sequence[Proposal]) -> list[str]:
    """One table's reading as sentences, for a cell of a table."""
    if not proposals:
        return []
    games = "; ".join(map(game_text, proposals[0].games))
    return [*map(_meanings_text, proposals), f"{say('reading.games')} {games}."]


def reading_text(proposals: Sequence[Proposal]) -> str:
    """One table's reading as lines for the terminal."""
    first = proposals[0]
    lines = [say("reading.heading", file=first.file, place=words(first.place))]
    for proposal in proposals:
        lines += ["", *(f"  {line}" for line in _lines(proposal))]
    lines += ["", f"  {say('reading.games')}", *(f"    {game_text(game)}" for game in first.games), ""]
    return "\n".join(lines)


def _lines(proposal: Proposal) -> list[str]:
    """The first rows under their columns' meanings. A table too wide for that has a line for each column."""
    if proposal.is_of_marks:
        advice = [] if all(proposal.meanings) else [say("reading.give-meaning")]
        return [_meanings_text(proposal), *advice]
    letters = [column_letters(place + 1) for place in range(len(proposal.labels))]
    meanings = [f"[{meaning_text(meaning, False)}]" for meaning in proposal.meanings]
    of_file = [proposal.labels, *proposal.rows] if any(proposal.labels) else proposal.rows
    rows = [letters, meanings, *([_shortened(cell) for cell in row] for row in of_file)]
    lines = aligned(rows, left=range(len(letters)))
    if max(map(len, lines)) > _WIDEST_TABLE:
        return aligned(list(zip(*rows[:5], strict=True)), left=range(5))
    return lines


def _shortened(cell: str) -> str:
    return cell if len(cell) <= _WIDEST_CELL else cell[: _WIDEST_CELL - 3] + "..."
