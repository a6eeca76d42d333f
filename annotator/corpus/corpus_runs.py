"""Plans and resumes runs over the whole corpus. `runs.perform_run` does the linking."""

from collections.abc import Iterable
from dataclasses import asdict

from django.db import transaction
from django.db.models import F

from annotator.corpus.debates import corpus_debates
from annotator.corpus.kb_files import contents, knowledge_bases_for
from annotator.corpus.models import KnowledgeBaseFile, RegisterFile, Run, RunDebate
from annotator.corpus.runs import create_run
from annotator.corpus.systems import choose
from linkers.errors import UserError


def start_corpus_run(system: str, register_files: Iterable[RegisterFile], kb: str) -> Run:
    """Create or reuse this system's run, with a step for each debate. Debates that left the corpus lose their links."""
    debates = corpus_debates()
    if not debates.exists():
        raise UserError("There are no debates to link. Load some first.")
    files, knowledge_bases = set(register_files), knowledge_bases_for(debates, [kb])
    with transaction.atomic():
        run = _equal_run(system, files, knowledge_bases) or create_run(system, [], files, knowledge_bases)
        run = Run.objects.select_for_update().get(pk=run.pk)
        run.register_files.add(*files)
        new = debates.exclude(pk__in=run.steps.values("debate")).order_by("pk").values_list("pk", flat=True)
        RunDebate.objects.bulk_create(RunDebate(run=run, debate_id=id) for id in new)
        run.is_corpus, run.total = True, run.steps.count()
        if not run.is_active and (run.done < run.total or run.status != Run.Status.FINISHED):
            run.status, run.message, run.estimate = Run.Status.WAITING, "", None
        run.save()
    for step in run.steps.exclude(debate__in=debates):
        remove_step(step)
    run.refresh_from_db()
    return run


def _equal_run(system: str, files: set[RegisterFile], knowledge_bases: list[KnowledgeBaseFile]) -> Run | None:
    """An earlier run with the same systems, versions, knowledge bases and registers.

    Every load adds a register file of its speakers. Those are ignored, or no run would ever be reused.
    """
    definition = list(map(asdict, choose(system)))
    for run in Run.objects.filter(is_corpus=True).prefetch_related("register_files", "knowledge_bases").order_by("-pk"):
        if contents(run.knowledge_bases.all()) != contents(knowledge_bases):
            continue
        used = set(run.register_files.all())
        if run.definition == definition and used <= files and all(file.is_from_debates for file in files - used):
            return run
    return None


@transaction.atomic
def remove_step(step: RunDebate) -> None:
    """Take a debate out of a run, with its links."""
    run = Run.objects.select_for_update().get(pk=step.run_id)
    if current := run.steps.filter(pk=step.pk).first():
        run.links.filter(speech__in=step.debate.speeches.all()).delete()
        Run.objects.filter(pk=run.pk).update(total=F("total") - 1, done=F("done") - int(current.is_linked))
        current.delete()
