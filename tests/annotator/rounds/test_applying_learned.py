"""From the dashboard's page of the learned combination to a run over the corpus."""

import re

import pytest
from django.test import Client

from annotator.commands.main import main
from annotator.corpus.models import Run
from annotator.corpus.systems import choose
from annotator.demo.setup import load_demo
from annotator.explore.linking import link_again, link_and_index
from annotator.results.applying import accuracy_of
from annotator.rounds.models import Project
from linkers.errors import UserError
from tests.annotator.rounds.test_applying import form_on
