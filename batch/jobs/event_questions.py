"""What `rate` asks the officer about a rated event and its players."""

import numpy as np
import pandas as pd

from batch.facts.player_answers import list_name
from batch.facts.questions import PlayerQuestion
from batch.model.messages import Message
from batch.model.results import RatedEvent
from batch.prepare.conditions import may_have_standard
from batch.rules.elo.k_reasons import what_is_unknown
from batch.rules.norms.event_norms import may_be_waived
from batch.rules.norms.verdicts import LACKS_SEX

_LACKS_SEX, _LACKS_STANDARD = Message("question.sex"), Message("question.standard")
_ASKED_WITH = ["name", "file_federation", "file_id", "no", "rating", "k_reason", "k_listed", "k_assumed"]


def player_questions(rated: RatedEvent) -> list[PlayerQuestion]:
    """Returns a question, in the order of the names, for each player with an assumed K or another open fact."""
    info, players = rated.info, rated.players
    needs_k = players["k_assumed"] & (players["change"].abs() > 0)
    doubt = _rating_doubts(rated)
    is_asked = needs_k | (doubt != "") | players.index.isin(_lacking_sex(rated))
    if not is_asked.any():
        return []
    asked = players[_ASKED_WITH].assign(needs_k=needs_k, doubt=doubt)[is_asked].sort_values("name")
    speed = list_name(info.speed, info.edition)
    questions = []
    for player in asked.itertuples():
        why = what_is_unknown(player.k_reason) if player.needs_k else player.doubt
        questions.append(
            PlayerQuestion(
                player.name,
                player.file_federation,
                player.file_id,
                info.name,
                player.no,
                info.start,
                speed,
                player.rating,
                why or _LACKS_SEX,
                player.k_listed if player.k_assumed else np.nan,
            )
        )
    return questions


def _rating_doubts(rated: RatedEvent) -> pd.Series:
    """Returns why each player's rating is in doubt, or "": no sure line on a list, or an unknown standard rating."""
    players = rated.players
    doubt = players["list_doubt"].where(~players["listed"], "")
    if any(problem.code == "standard-unknown" for problem in rated.problems):
        doubt = doubt.mask((doubt == "") & may_have_standard(players), pd.Series(_LACKS_STANDARD, doubt.index))
    return doubt


def _lacking_sex(rated: RatedEvent) -> list[int]:
    """Returns the players whose women's norm depends on their sex, which is unknown."""
    if rated.norms is None:
        return []
    norms = zip(rated.norms["person"], rated.norms["lacks"], strict=True)
    return [person for person, lacks in norms if LACKS_SEX in lacks]


def has_questions(rated: RatedEvent) -> bool:
    """Whether the event itself is to be asked about: its date or speed, or its kind or host for a norm."""
    if not rated.edition.family or rated.edition.is_fide_for_club:
        return False
    if rated.info.date_is_assumed or rated.info.speed_is_assumed:
        return True
    return rated.norms is not None and any(map(may_be_waived, rated.norms["checks"], rated.norms["lacks"]))
