"""Finds players in a survey, and tells one's history without another replay."""

import numpy as np
import pandas as pd

from batch.archive.history import histories
from batch.jobs.survey import Survey
from batch.model.lists import Histories
from batch.people.search import players_like


def find_players(survey: Survey, who: str) -> pd.DataFrame:
    """With their rating on each newest list, under its speed. For no words it is everybody, the highest first."""
    assert survey.archive is not None
    people, register = survey.archive.people.table, survey.archive.people.register
    people = people.assign(**{made.speed: made.players["rating"] for made in survey.lists})
    people = people.iloc[players_like(people, who, register.keys)] if who.strip() else people
    return people[~people["pending"]].sort_values([made.speed for made in survey.lists], ascending=False, kind="stable")


def label_of(survey: Survey, person: int) -> str:
    """It names the same player in a later survey, where the position may not."""
    assert survey.archive is not None
    return survey.archive.people.register.label(person)


def history_of(survey: Survey, label: str) -> Histories | None:
    archive = survey.archive
    if archive is None or len(found := archive.people.register.find(label)) != 1:
        return None
    last = {speed: archive.newest(replay) for speed, replay in survey.replays.items()}
    return histories(archive, survey.replays.values(), np.arange(len(archive.people.table)) == found[0], last)
