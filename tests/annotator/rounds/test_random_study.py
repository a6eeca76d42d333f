"""Whatever is corrected, and in any order, no answer is lost, no release changes and only news reopens a phrase."""

import os

import pytest

from annotator.corpus.loading import create_load, perform_load
from annotator.rounds.choices import ProjectChoice
from annotator.rounds.pools import link_project
from annotator.rounds.projects import start_project
from annotator.rounds.seats import take_seat
from annotator.site.models import User
from tests.ferry_debate import REGISTER, write_days
from tests.random_study import Study


@pytest.fixture
def project(db, tmp_path):
    perform_load(create_load([*write_days(tmp_path, range(11, 19)), REGISTER], "Days"))
    fields = {"name": "Days", "words": 50, "shortest": 0, "end": "2011-03-16", "systems": ["members", "parties"]}
    choice = ProjectChoice.of(fields)
    project = start_project(choice, choice.draw(), [User.objects.create_user("Olga")])
    link_project(project)
    for seat, name in zip(project.seats.all(), ["Ada", "Ben"], strict=True):
        take_seat(seat.invitation, User.objects.create_user(name))
    return project


@pytest.mark.parametrize("seed", range(int(os.environ.get("TELLERS_SEEDS", "2"))))
def test_every_change_in_random_order(project, tmp_path, seed):
    Study(seed, tmp_path).play()
