"""Loads the invented parliament, and makes two projects of it: one finished, and one for the newcomer."""

from collections.abc import Sequence

from django.db import transaction
from django_tasks import task

from annotator.corpus.debates import corpus_debates
from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.models import Debate, Load, RegisterFile, Run
from annotator.corpus.registers import open_register
from annotator.demo.labels import answer_from_labels, rule_out_pages
from annotator.explore.linking import link_corpus
from annotator.results.releases import make_release
from annotator.rounds.models import Project
from annotator.rounds.pools import link_project
from annotator.rounds.projects import create_project
from annotator.rounds.samples import outline_scenes
from annotator.rounds.seats import take_seat
from annotator.site.home import HOME, SHIPPED
from annotator.site.models import User
from benchmark.formats.reading import Tell
from benchmark.sampling import SceneOutline
from linkers.generalist.kb.build import build_kb

DEMO = SHIPPED / "fixtures" / "demo"
KB = HOME / "demo.kb"  # apart from the user's own, so that no real project picks it by accident
PRACTICE_SCENES = 2


def set_up_demo(tell: Tell) -> None:
    """Load the demo in one transaction. The worker links it afterwards, while the newcomer makes an account."""
    if Load.objects.filter(is_demo=True).exists():  # its projects may have been deleted since
        return
    tell("Loading the demo. Its generalist linker fetches spaCy's English model from conda-forge, if you lack it.")
    build_kb(sorted((DEMO / "kb").glob("*.tsv")), "en", KB)
    with transaction.atomic():
        perform_load(create_load([DEMO / "debates", DEMO / "register.csv"], "The demo", is_demo=True))
        register_files = list(RegisterFile.objects.filter(load__is_demo=True))
        debates = Debate.objects.filter(is_current=True, load__is_demo=True)
        scenes = outline_scenes(debates, open_register(file.pk for file in register_files))
        spoken = [scene for scene in scenes if not scene.is_procedure]
        model = User.objects.create_user("A language model", is_model=True)

        def project(name: str, scenes: Sequence[SceneOutline], annotators: int) -> int:
            made = create_project(
                name,
                owners=[],
                scenes=scenes,
                plan=None,
                register_files=register_files,
                kb=str(KB),
                annotators=annotators,
            )
            Project.objects.filter(pk=made.pk).update(is_demo=True)
            take_seat(made.seats.get(number=1).invitation, model)
            return made.pk

        # They share no scene, so the finished one gives none of the newcomer's answers away.
        finished = project("Demo: a finished benchmark", spoken[PRACTICE_SCENES:], annotators=1)
        practice = project("Demo: your turn", spoken[:PRACTICE_SCENES], annotators=2)
        finish_demo.enqueue(practice, finished)


@task()
def finish_demo(*project_ids: int) -> None:
    projects = [project for pk in project_ids for project in Project.objects.filter(pk=pk)]  # unless deleted
    for project in projects:
        link_project(project)
        answer_from_labels(project.seats.get(number=1), DEMO / "labels.tsv")
        if project.seats.count() == 1 and not project.releases.exists():
            rule_out_pages(project, project.seats.get().user)
            make_release(project, None)
    if projects and corpus_debates().filter(load__is_demo=True).exists():
        finished = project.runs.filter(status=Run.Status.FINISHED).order_by("pk")
        link_corpus(",".join(run.system for run in finished), project.register_files.all(), project.kb)
