"""Makes a project's knowledge bases by looking up the names in its sample on Wikipedia, if its owner asked for that."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from django.db import transaction
from django.utils import timezone

from annotator.corpus.debates import read_debate
from annotator.corpus.jobs import cancel, performing, record
from annotator.corpus.kb_files import languages_of, pin
from annotator.corpus.models import Debate, RegisterFile, Run, Speech
from annotator.corpus.registers import open_register
from annotator.corpus.resources import home_resources
from annotator.rounds.entity_types import GoldTypes
from annotator.rounds.models import NameLookup, Project
from annotator.rounds.samples import sampled_debates
from annotator.rounds.stages import lock_project
from annotator.site.home import CACHE, KNOWLEDGE_BASES
from annotator.site.http import BadField
from benchmark.formats.reading import Tell
from linkers.errors import UserError
from linkers.generalist.languages import language_code
from linkers.links import Entity, EntityType
from linkers.specialist.profiles.loading import Profiles
from linkers.systems import build_linker
from linkers.wording import counted

if TYPE_CHECKING:
    from linkers.generalist.kb.wanted import Wanted

# Apart from the installed knowledge bases: each knows only one sample's names, so no other project may default to it.
FOLDER = KNOWLEDGE_BASES / "looked-up"


def what_is_sent(languages: Iterable[str]) -> str:
    from linkers.remote.wikimedia import Sites

    addresses = [Sites.of(language).shown for language in languages]
    if not addresses:
        return ""
    wikipedias = " and ".join(dict.fromkeys(wikipedia for wikipedia, _ in addresses))
    return (
        f"The names in the sample, those of the people whom it mentions, and the titles of pages in use go to "
        f"{wikipedias}, and Wikidata's own ids to {addresses[0][1]}. Both get your address. No speech is sent."
    )


def languages_in(project: Project) -> list[str]:
    return languages_of(sampled_debates(project))


def ask_for_lookup(project: Project, contact: str, **refresh: object) -> NameLookup:
    """Store the owner's consent to one look-up."""
    from linkers.remote.http import checked_contact

    try:
        contact = checked_contact(contact)
    except UserError as error:
        raise BadField("look_up", str(error)) from None
    if not languages_in(project):
        raise BadField("look_up", "The project has no debates that state their language, so no Wikipedia to ask.")
    with transaction.atomic():
        lock_project(project.pk)
        NameLookup.objects.filter(project=project).delete()  # one that is under way stops
        return NameLookup.objects.create(project=project, contact=contact, **refresh)


def stop_lookup(project: Project) -> None:
    for lookup in NameLookup.objects.filter(project=project):
        cancel(lookup)


def look_up_before_linking(project: Project, tell: Tell) -> None:
    """Give a new project its knowledge bases. If that fails, it is linked with those that it had."""
    unfinished = NameLookup.objects.exclude(status__in=[NameLookup.Status.FINISHED, NameLookup.Status.CANCELLED])
    lookup = unfinished.filter(project=project, refresh__isnull=True).first()
    if not lookup or project.runs.exclude(status=Run.Status.WAITING, done=0).exists():
        return
    with performing(lookup):
        made = list(map(pin, make_knowledge_bases(lookup, project.register_files.all(), tell)))
        kbs = made + list(project.knowledge_bases.exclude(language__in=[kb.language for kb in made]))
        with transaction.atomic():
            lock_project(project.pk)
            holders: list[Project | Run] = [project, *project.runs.filter(status=Run.Status.WAITING, done=0)]
            for holder in holders:
                holder.knowledge_bases.set(kbs)
                holder.kb = kbs[0].path
                holder.save(update_fields=["kb"])
    if lookup.status == NameLookup.Status.FAILED:
        tell(f"The names were not looked up: {lookup.message} To try again, refresh the project with --look-up.")


def make_knowledge_bases(lookup: NameLookup, registers: Iterable[RegisterFile], tell: Tell) -> list[Path]:
    """One for each language of the sample. The faults that it finds in URIs are stored with the look-up."""
    from linkers.generalist.kb.lookup import look_up_kb
    from linkers.remote.wikipedia_batches import WikipediaBatches

    def progress(step: str, done: int, total: int) -> None:
        record(lookup, message=step, done=done, total=total)
        if total and not done:
            tell(f"{step}: {counted(total, 'request')}")

    project, paths = lookup.project, []
    faults: dict[str, set[Entity]] = {}
    tell(what_is_sent(languages_in(project)))
    progress("Finding the names", 0, 0)
    gold = [row.entity for row in GoldTypes.of(project).gold_entities()]
    for language, wanted in _wanted(project, registers, tell).items():
        _add_entities(wanted, gold)
        paths.append(FOLDER / f"{language}-{timezone.localdate()}-{project.pk}-{lookup.pk}.kb")
        wiki = WikipediaBatches(language, contact=lookup.contact, cache=CACHE, tell=tell, progress=progress)
        faults |= look_up_kb(wanted, wiki, paths[-1], tell)
    for fault in faults:
        tell(f"Check: {fault}")
    in_gold = set(gold)
    record(
        lookup,
        message="",
        faults=[fault for fault, entities in faults.items() if entities - in_gold],
        gold_faults=[fault for fault, entities in faults.items() if entities & in_gold],
    )
    return paths


def _wanted(project: Project, registers: Iterable[RegisterFile], tell: Tell) -> dict[str, "Wanted"]:
    from linkers.generalist.kb.wanted import Wanted

    resources = home_resources(open_register([file.pk for file in registers]), None, tell)
    specialist, profiles = build_linker("specialist", resources), Profiles(resources.profiles)
    sampled: dict[int, set[str]] = defaultdict(set)
    for debate, key in Speech.objects.filter(samples__in=project.scenes.all()).values_list("scene__debate", "key"):
        sampled[debate].add(key)
    by_language: dict[str, Wanted] = {}
    for row in Debate.objects.filter(pk__in=sampled).exclude(language="").order_by("pk"):
        whole, language, keys = read_debate(row), language_code(row.language), sampled[row.pk]
        wanted = by_language.setdefault(language, Wanted(language))
        speeches = tuple(speech for speech in whole.speeches if speech.id in keys)
        wanted.add_debate(replace(whole, speeches=speeches), profiles, resources.models, tell)
        for speech, links in zip(whole.speeches, specialist.link(whole), strict=True):
            if speech.id in keys:
                _add_entities(wanted, [entity for link in links for entity in link.entities])
    return by_language


def _add_entities(wanted: "Wanted", entities: list[Entity]) -> None:
    """A speech may say "the minister". With the page of their full name, the Entities page can propose a public id."""
    wanted.entities.update(entities)
    wanted.add_names(entity.label for entity in entities if entity.type == EntityType.PERSON)
