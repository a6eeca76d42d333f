"""A refresh whose knowledge bases are first looked up on Wikipedia."""

from django_tasks import task

from annotator.corpus.jobs import performing, record, silent
from annotator.rounds import refreshing
from annotator.rounds.models import NameLookup, Project, Refresh
from annotator.rounds.name_lookup import ask_for_lookup, make_knowledge_bases
from annotator.rounds.refreshing import RefreshChoice
from annotator.rounds.todays_resources import chosen_registers
from annotator.site.models import User
from benchmark.formats.reading import Tell
from linkers.errors import UserError
from linkers.generalist.kb.store import close_knowledge_bases


def prepare_lookup(project: Project, contact: str, choice: RefreshChoice, author: User | None) -> NameLookup:
    if choice.kb or choice.systems:
        raise UserError("A look-up makes the knowledge bases for all systems, so choose no knowledge base or system.")
    chosen_registers(project, choice.registers)  # refuses an unknown one before anything is sent
    return ask_for_lookup(project, contact, refresh=choice.model_dump(), author=author)


def start_lookup(project: Project, contact: str, choice: RefreshChoice, author: User | None) -> NameLookup:
    """The worker looks the names up and makes the new runs. The refresh then waits for an owner to apply it."""
    lookup = prepare_lookup(project, contact, choice, author)
    lookup_task.enqueue(lookup.pk)
    return lookup


@task()
def lookup_task(lookup_id: int) -> None:
    for lookup in NameLookup.objects.filter(pk=lookup_id).exclude(status=NameLookup.Status.FINISHED):
        if refresh := perform_lookup(lookup):
            refreshing.perform_refresh(refresh)


def perform_lookup(lookup: NameLookup, tell: Tell = silent) -> Refresh | None:
    """The refresh that takes up what was found. None if nothing is new, or on a failure, which the look-up records."""
    refresh = None
    with performing(lookup):
        choice = RefreshChoice.of(lookup.refresh or {})
        paths = make_knowledge_bases(lookup, chosen_registers(lookup.project, choice.registers), tell)
        choice.kb = list(map(str, paths))
        if not (refresh := refreshing.prepare_refresh(lookup.project, choice, lookup.author, allow_any_kb=True)):
            record(lookup, message="Nothing is new.")
            close_knowledge_bases()
            for path in paths:
                path.unlink()
    return refresh
