"""From the dashboard's page of the learned combination to a run over the corpus."""

import re

import pytest

from annotator.api.tokens import make_token
from annotator.commands.main import main
from annotator.corpus.debates import corpus_debates
from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.models import RegisterFile, Run
from annotator.corpus.systems import SYSTEM_FILES, choose
from annotator.explore.linking import link_again, link_and_index
from annotator.results.applying import accuracy_of
from annotator.results.releases import make_release
from annotator.rounds.pools import link_project
from annotator.rounds.projects import create_project
from annotator.rounds.samples import sample_debates
from benchmark.sampling import Plan
from linkers.errors import UserError
from tests.ferry_debate import REGISTER, write_debate


def load_debate(folder, day):
    """The same debate on another day, in slightly other words."""
    (folder := folder / str(day)).mkdir()
    text = (path := write_debate(folder)).read_text().replace("2011-03-15", f"2011-03-{day}")
    path.write_text(text.replace(">ferry<", f">ferry{day}<").replace("<p>", f"<p>So, {day} times. "))
    perform_load(create_load([path, REGISTER], "The ferry"))


@pytest.fixture
def project(db, tmp_path):
    for day in (15, 16):
        load_debate(tmp_path, day)
    registers = list(RegisterFile.objects.all())
    scenes = sample_debates(corpus_debates(), registers, Plan(shortest=0)).scenes
    project = create_project(
        "Ferry", owners=[], scenes=scenes, plan=None, register_files=registers, systems=["members", "parties"]
    )
    link_project(project)
    return project


def test_the_corpus_gets_the_links_that_the_combination_learned_to_keep(project, owner, ada, ben, tmp_path):
    scenes = list(project.scenes.values_list("number", flat=True))
    for person in (ada, ben):
        for scene in scenes:
            for phrase in project.scenes.get(number=scene).phrases.all():
                if phrase.text == "Harbour Party":
                    place = {"speech": phrase.speech_id, "start": phrase.start, "end": phrase.end}
                    person.deliver(person.given(place, scene=scene), scene=scene)
        person.finish(*scenes)
    project.refresh_from_db()
    make_release(project, owner.user)
    load_debate(tmp_path, 17)
    assert "Link the whole corpus" not in ada.get("dashboard-learned", 1).text
    files, api = set(SYSTEM_FILES.glob("*")), f"/api/projects/{project.pk}/releases/1"
    token = {"Authorization": f"Bearer {make_token(owner.user, 'script')}"}
    [action] = re.findall(r'action="(/explore/link/[^"]*)"', owner.get("dashboard-learned", 1).text)
    assert owner.client.get(f"{api}/scores", headers=token).status_code == 200
    assert ada.client.post(action).status_code == 404 and set(SYSTEM_FILES.glob("*")) == files
    for _click in range(2):
        owner.client.post(action)
    run = Run.objects.get(is_corpus=True)
    assert owner.client.post(f"{api}/learned-system", headers=token).json() == {"name": run.system}
    link_and_index.call(run.pk)

    def linked(run, debate):
        links = run.links.filter(speech__debate__key__startswith=debate).exclude(entity=None)
        return {(link.speech.text[link.start : link.end], link.learned) for link in links}

    found = {words for each in project.runs.all() for words, _ in linked(each, "ferry15")}
    assert "Harbour Party" in found
    assert linked(run, "ferry17") == {(words, "") for words in found - {"Harbour Party"}}
    assert {learned for _, learned in linked(run, "ferry15")} == {"yes"}
    assert accuracy_of(owner.user, run).url.endswith("/dashboard/learned/")
    assert f"{run.system}, a combination of members, parties" in owner.client.get("/explore/").text
    assert link_again(run) == run
    assert not main(["explore", "link", "--learned", "Ferry"])
    assert Run.objects.get(is_corpus=True) == run
    with pytest.raises(UserError, match="cannot be part of a preference order"):
        choose(f"paper,{run.system}")
