"""Two invented sittings of the demo's parliament, small enough to count by eye."""

import pytest

from annotator.corpus.loading import create_load, perform_load
from annotator.explore.explorer import open_explorer
from annotator.explore.linking import default_registers, link_corpus_now
from tests.annotator.explore.sittings import MARCH, NOVEMBER, write_sitting
from tests.ferry_debate import REGISTER


@pytest.fixture
def load(db, tmp_path):
    def load(name, date, scenes, **options):
        perform_load(create_load([write_sitting(tmp_path, name, date, scenes), REGISTER], name, **options))

    return load


@pytest.fixture
def link(db):
    def link():
        run = link_corpus_now("specialist", default_registers(), "")
        assert (run.status, run.index.status) == ("finished", "finished"), run.message + run.index.message
        return open_explorer(None, run.pk)

    return link


@pytest.fixture
def explorer(load, link):
    load("november", "2011-11-22", NOVEMBER)
    load("march", "2011-03-15", MARCH)
    return link()


@pytest.fixture
def admin(client, django_user_model):
    client.force_login(django_user_model.objects.create(username="ada", is_superuser=True))
    return client
