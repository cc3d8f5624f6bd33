"""What an archive has had to assume, put to the officer."""

from collections.abc import Iterable
from datetime import date

import numpy as np

from batch.archive.months import first_day
from batch.archive.opened import Opened
from batch.archive.replay import Replay
from batch.facts.questions import PlayerQuestion, ask
from batch.model.messages import Message

MOST_K_QUESTIONS = 2000  # beyond this, a column K in the opening list is the cure
_WHY = Message("question.k")


def ask_officer(archive: Opened, replays: Iterable[Replay]) -> int:
    """Adds the rows that the facts workbook lacks, and returns their number. Raises Refusal if it cannot."""
    players = sorted((one for replay in replays for one in _assumed_k(replay)), key=lambda one: one.date or date.min)
    events = [info for info in archive.book.infos if info.date_is_assumed or info.speed_is_assumed]
    return ask(archive.desk.facts, players, events, doubts=archive.people.doubts)


def _assumed_k(replay: Replay) -> list[PlayerQuestion]:
    """Each player at the first period in which an assumed K moved their rating."""
    asked: dict[int, PlayerQuestion] = {}
    for month, record in replay.months.items():
        for person in sorted(record.assumed_k.keys() - asked.keys())[: MOST_K_QUESTIONS - len(asked)]:
            name, federation, known_id = (replay.people.table[key].iat[person] for key in ("name", "federation", "id"))
            day, rating = (
                first_day(month - replay.calendar.period),
                np.fmax(record.previous[person], record.joined_at[person]),
            )
            asked[person] = PlayerQuestion(
                name, federation, known_id, "", np.nan, day, replay.speed, float(rating), _WHY, record.assumed_k[person]
            )
    return list(asked.values())
