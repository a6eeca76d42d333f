"""Removing a debate, and undoing a load. It is in this app because it has to know what the projects use."""

from collections import defaultdict

from django.db import transaction
from django.db.models import Q, QuerySet

from annotator.corpus.corpus_runs import remove_step
from annotator.corpus.jobs import record
from annotator.corpus.models import Debate, Link, Load, Run, RunDebate, Speech
from annotator.corpus.questions import remove_uploads
from annotator.corpus.registers import withdraw_registers
from annotator.rounds.blindness import keep_speech_sights
from annotator.rounds.models import SampleScene
from linkers.errors import UserError
from linkers.wording import counted


def describe_removal(debate: Debate) -> str:
    """Raises `UserError` if the debate has to stay."""
    versions = _versions(debate)
    _check(versions)
    others = versions.count() - 1
    what = f"{_title(debate)} ({counted(debate.words, 'word')})"
    what += f" and its {counted(others, 'other version')}" if others else ""
    return f"This removes {what} from the corpus.{_consequences(versions)} Its speakers stay in the register."


@transaction.atomic
def remove_debate(debate: Debate) -> str:
    """Remove it in all its versions."""
    _remove(_versions(debate))
    return f"{_title(debate)} is removed."


def describe_undoing(load: Load) -> str:
    """Raises `UserError` if the load has to stay."""
    _check_load(load)
    _check(load.debates.all())
    counts = {"debate": load.debates.values("key").distinct().count(), "register file": load.register_files.count()}
    added = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
    text = f"This removes the {added} that this load added." if added else "This load added nothing."
    text += _consequences(load.debates.all())
    if earlier := sum(not _next_displacement(row, load) for row in load.displaced.exclude(load=load)):
        text += f" It brings back the earlier version of {counted(earlier, 'debate')}."
    if load.register_files.filter(replaces__isnull=False, replaced_by=None).exists():
        text += " The register files that it replaced come back."
    if load.register_files.exists():
        text += " A project or run that uses one of its register files keeps it."
    return text


@transaction.atomic
def undo_load(load: Load) -> str:
    """Leave the corpus and the register as they would be without this load. Later loads stand."""
    load = Load.objects.select_for_update().get(pk=load.pk)
    _check_load(load)
    ranks = set(load.debates.exclude(report="").values_list("report", "rank"))
    returning = {row: _next_displacement(row, load) for row in load.displaced.exclude(load=load)}
    _remove(load.debates.all())
    for row, later in returning.items():
        if not later:
            Debate.objects.filter(key=row.key, is_current=True).update(is_current=False, displaced_by=row.load_id)
            for report, rank in ranks:  # the debates that the later report left as they were
                if report == row.report:
                    Debate.objects.filter(report=report, rank=rank).update(rank=row.rank)
        Debate.objects.filter(pk=row.pk).update(is_current=not later, displaced_by=later)
    withdraw_registers(load)
    load.files.all().delete()
    record(load, is_undone=True, status=Load.Status.FINISHED, message="Undone.")
    transaction.on_commit(lambda: remove_uploads(load))
    return "The load is undone."


def _next_displacement(row: Debate, load: Load) -> int | None:
    """The first load after this one that replaced a version of the debate, or of its report."""
    relatives = Q(key=row.key) | Q(report=row.report, rank__gt=row.rank) if row.report else Q(key=row.key)
    later = Debate.objects.filter(relatives, displaced_by__gt=load.pk).order_by("displaced_by")
    return later.values_list("displaced_by", flat=True).first()


def _remove(debates: QuerySet[Debate]) -> None:
    list(debates.select_for_update().values_list("pk"))  # so that no sample takes one meanwhile
    _check(debates)
    kept = _in_dropped_scenes(debates)
    gone = debates.exclude(pk__in=kept)
    keep_speech_sights(Speech.objects.filter(debate__in=gone))
    for step in RunDebate.objects.filter(Q(debate__in=gone) | Q(debate__in=kept, run__is_corpus=True)):
        remove_step(step)
    kept.update(is_current=False, displaced_by=None, report="", rank="")  # no load is superseded by it, or revives it
    for debate in gone:  # one at a time, since Django reads what it deletes into memory
        debate.delete()


def _check_load(load: Load) -> None:
    if load.is_undone:
        raise UserError("This load has been undone already.")
    if load.is_active:
        raise UserError("This load is still under way. Cancel it or wait for it, and then undo it.")


def _check(debates: QuerySet[Debate]) -> None:
    scenes: defaultdict[str, list[str]] = defaultdict(list)
    for name, number in SampleScene.objects.filter(scene__debate__in=debates).values_list("project__name", "number"):
        scenes[name].append(str(number))
    if scenes:
        users = "; ".join(f"{name}: scene {', '.join(numbers)}" for name, numbers in sorted(scenes.items()))
        raise UserError(
            f"Nothing can be removed, because this text is in a sample ({users}). "
            "Its owner must first drop those scenes, which keeps their answers, or delete the project."
        )
    if run := Run.objects.filter(debates__in=debates, status=Run.Status.RUNNING).first():
        raise UserError(f"The run {run.system} is linking this text. Cancel it or wait for it, and try again.")


def _consequences(debates: QuerySet[Debate]) -> str:
    text = ""
    if links := Link.objects.filter(run__is_corpus=True, speech__debate__in=debates).count():
        text += f" The explorer loses {counted(links, 'link')}."
    if kept := _in_dropped_scenes(debates).count():
        text += f" The text of {counted(kept, 'debate')} stays stored for the answers in dropped scenes."
    return text


def _in_dropped_scenes(debates: QuerySet[Debate]) -> QuerySet[Debate]:
    return debates.filter(pk__in=SampleScene.with_dropped.values("scene__debate"))


def _versions(debate: Debate) -> QuerySet[Debate]:
    return Debate.objects.filter(key=debate.key)


def _title(debate: Debate) -> str:
    return f"“{debate.title or debate.key}” of {debate.date.day} {debate.date:%b %Y}"
