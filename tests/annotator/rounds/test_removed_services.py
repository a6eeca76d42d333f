"""No text goes to a service after it was removed, by any road."""

import pytest

from annotator.corpus import definitions
from annotator.corpus.corpus_runs import start_corpus_run
from annotator.corpus.debates import store_debates
from annotator.corpus.loading import create_load
from annotator.corpus.runs import create_run, perform_run
from annotator.explore.linking import link_again
from annotator.rounds.pools import add_systems, link_project
from linkers.debate import Debate, Speaker, Speech
from linkers.errors import UserError
from linkers.remote.service import REQUESTS_AT_ONCE
from tests import stand_ins
from tests.stand_ins import Response, serving


@pytest.fixture
def service(db):
    with serving(stand_ins.spotlight) as server:
        definitions.define_system(definitions.NewSystem("outside", "spotlight", server.url))
        yield server


@pytest.mark.parametrize("system", ["outside", "parties,outside"])
def test_adding_another_system_does_not_resume_a_removed_service(project, service, system):
    service.answer = lambda request: Response(status=403)
    add_systems(project, [system])
    link_project(project)
    assert service.requests
    definitions.remove_system("outside")
    service.answer, service.requests = stand_ins.spotlight, []

    add_systems(project, ["paper"])
    link_project(project)
    assert service.requests == []
    failed = project.runs.get(status="failed")
    assert failed.message == f"The service outside was removed, so no more text is sent to {service.url}."
    assert project.runs.get(system="paper").status == "finished" and not project.is_linking
    with pytest.raises(UserError, match="or its runs"):
        definitions.define_system(definitions.NewSystem("outside", "rel", service.url))


def test_a_waiting_run_over_the_corpus_sends_nothing_and_is_not_topped_up(project, service):
    run = start_corpus_run("parties,outside", [], "")
    definitions.remove_system("outside")
    perform_run(run)
    with pytest.raises(UserError, match="no system 'outside'"):
        link_again(run)
    assert (run.status, service.requests) == ("failed", [])


def test_a_run_under_way_stops_within_the_debate(service):
    load = create_load([], "test")
    speeches = tuple(Speech(f"s{number}", "s", Speaker(), f"Ferry {number} is late.") for number in range(40))
    debates = store_debates([Debate("long", speeches, date=load.created.date(), language="en")], load, "file", None)
    service.answer = stand_ins.in_turn(Response(status=503, headers={"Retry-After": "0.05"}), {"@text": ""})
    run = create_run("outside", debates, [], "")

    def remove_at_the_first_trouble(message):
        if "trying again" in message and definitions.Definition.objects.exists():
            definitions.remove_system("outside")
            sent.append(len({request.form["text"] for request in service.requests}))

    sent = []
    perform_run(run, remove_at_the_first_trouble)
    assert "was removed" in run.message
    assert len({request.form["text"] for request in service.requests}) <= sent[0] + REQUESTS_AT_ONCE < 40
