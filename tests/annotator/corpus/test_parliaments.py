import pytest

from annotator.corpus.corpus_runs import start_corpus_run
from annotator.corpus.debates import corpus_debates
from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.models import RegisterFile, Speech
from annotator.corpus.registers import open_register
from annotator.corpus.runs import perform_run, run_links
from annotator.rounds.samples import outline_scenes
from benchmark.sampling import NO_DEPARTMENT
from linkers.sources import read_register, read_sources
from linkers.systems import Resources, build_linker
from tests.samples import SAMPLES

pytestmark = pytest.mark.django_db


def check_a_corpus_run_over_one_load(parliaments):
    perform_load(create_load([path for paths in parliaments.values() for path in paths], "both"))
    perform_run(run := start_corpus_run("specialist", RegisterFile.objects.all(), ""))
    for code, paths in parliaments.items():
        alone = build_linker("specialist", Resources(read_register(paths)))
        debates = [debate for source in read_sources(paths) for debate in source.debates]
        expected = {
            speech.id: links for each in debates for speech, links in zip(each.speeches, alone.link(each), strict=True)
        }
        keys = dict(Speech.objects.filter(debate__parliament=code).values_list("pk", "key"))
        assert any(expected.values())
        assert {keys[id]: links for id, links in run_links(run, keys).items()} == expected


def test_one_load_of_two_parliaments_is_linked_as_each_alone(tmp_path):
    (commons := tmp_path / "commons.csv").write_text(
        "uri,name,role,start,end\nurn:gb:1,Nora Saltmarsh,member,1990,2030\nurn:gb:2,Tom Weir,prime minister,1990,2030"
    )
    (debate := tmp_path / "debate.csv").write_text(
        "debate,date,parliament,language,speaker,role,text\n"
        "ferry,2012-03-01,GB,en,Nora Saltmarsh,member,I thank the Prime Minister and Joost Smit.\n"
    )
    check_a_corpus_run_over_one_load({"NL": [SAMPLES / "dutch"], "GB": [debate, commons]})


def test_one_load_of_two_real_parliaments_is_linked_as_each_alone(data):
    check_a_corpus_run_over_one_load(
        {
            "NL": [data / "proceedings/handelingen", data / "registers/nl-members.csv"],
            "GB": [data / "reference/uk", data / "registers/uk-members.csv"],
        }
    )


def test_the_register_gives_the_department_where_the_file_names_no_minister(tmp_path):
    (tmp_path / "debates.csv").write_text(
        "debate,date,parliament,speaker,text\n"
        "in,2012-03-01,GB,Tom Weir,The ferry is late and we all know it.\n"
        "in,2012-03-01,GB,Nora Saltmarsh,It is.\n"
        "out,2016-03-01,GB,Nora Saltmarsh,It still is.\n"
    )
    (tmp_path / "posts.csv").write_text(
        "uri,name,role,portfolio,start,end\nurn:gb:1,Nora Saltmarsh,minister,Secretary of State for Transport,2010,2014"
    )
    perform_load(create_load([tmp_path], "Commons"))
    scenes = outline_scenes(corpus_debates(), open_register(RegisterFile.objects.values_list("pk", flat=True)))
    assert {scene.date.year: scene.department for scene in scenes} == {2012: "Transport", 2016: NO_DEPARTMENT}
