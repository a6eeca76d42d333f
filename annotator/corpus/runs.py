"""Runs a system over stored debates, one debate a step, and reads its links back."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from itertools import chain
from pathlib import Path

from django.db import transaction
from django.db.models import F

from annotator.corpus import models
from annotator.corpus.debates import read_debate
from annotator.corpus.digests import digest_of
from annotator.corpus.jobs import Tell, performing, record, silent
from annotator.corpus.outputs import check_coverage
from annotator.corpus.registers import open_register
from annotator.corpus.resources import home_resources
from annotator.corpus.systems import Choice, build_linker, choose, run_name
from linkers.links import Entity, EntityType, Link

_IDS_PER_QUERY = 10_000  # SQLite allows 32,766 parameters


@transaction.atomic
def create_run(
    system: str, debates: Iterable[models.Debate], register_files: Iterable[models.RegisterFile], kb: str
) -> models.Run:
    """`system` is the name of an available system, or a preference order of such names with commas."""
    systems = choose(system)
    debate_ids = dict.fromkeys(debate.pk for debate in debates)
    run = models.Run.objects.create(
        system=run_name(systems),
        version=",".join(each.version for each in systems),
        definition=list(map(asdict, systems)),
        kb=kb,
        total=len(debate_ids),
    )
    run.register_files.set(register_files)
    models.RunDebate.objects.bulk_create(models.RunDebate(run=run, debate_id=id) for id in debate_ids)
    return run


def perform_run(run: models.Run, tell: Tell = silent) -> None:
    """Link the debates that are not linked yet. A failure is left in the run's status and message."""

    def report(message: str) -> None:
        record(run, message=message)
        tell(message)

    with performing(run):
        systems = [Choice(**fields) for fields in run.definition]
        gaps = [check_coverage(each.name, each.file, run) for each in systems if each.is_output]
        open_steps = run.steps.filter(is_linked=False)
        if steps := list(open_steps.select_related("debate").order_by("pk")):
            register = open_register(run.register_files.values_list("pk", flat=True))
            linker = build_linker(systems, home_resources(register, Path(run.kb) if run.kb else None, report))
            for step in steps:
                if open_steps.filter(pk=step.pk).exists():  # another process may have got there first
                    _store_step(step, linker.link(read_debate(step.debate)))
        record(run, message=" ".join(filter(None, gaps)) if run.links.exists() else "It found no links.")
    run.refresh_from_db()


def run_links(run: models.Run, speech_ids: Iterable[int]) -> dict[int, list[Link]]:
    """The links of each of these speeches, in the order of the text. A speech without links has an empty list."""
    links: dict[int, list[Link]] = {id: [] for id in speech_ids}
    ids = list(links)
    fields = ("speech_id", "start", "end", "entity_id", "system", "score", "reason", "contenders")
    rows = [
        row
        for start in range(0, len(ids), _IDS_PER_QUERY)
        for row in run.links.filter(speech_id__in=ids[start : start + _IDS_PER_QUERY])
        .order_by("start", "end", "pk")
        .values_list(*fields, named=True)
    ]
    entity_ids = {id for row in rows for id in (row.entity_id, *row.contenders) if id is not None}
    entities = {id: _as_entity(row) for id, row in models.Entity.objects.in_bulk(entity_ids).items()}
    for row in rows:
        entity = None if row.entity_id is None else entities[row.entity_id]
        contenders = tuple(entities[id] for id in row.contenders)
        links[row.speech_id].append(Link(row.start, row.end, entity, row.system, row.score, row.reason, contenders))
    return links


@transaction.atomic
def _store_step(step: models.RunDebate, links: Sequence[Sequence[Link]]) -> None:
    if not models.RunDebate.objects.filter(pk=step.pk, is_linked=False).update(is_linked=True):
        return
    # This also locks the run, so that only one process at a time adds entities to it.
    models.Run.objects.filter(pk=step.run_id).update(done=F("done") + 1, message="")
    entity_ids = _store_entities(step.run_id, chain.from_iterable(links))
    speech_ids = step.debate.speeches.order_by("position").values_list("pk", flat=True)
    models.Link.objects.bulk_create(
        models.Link(
            run_id=step.run_id,
            speech_id=speech_id,
            start=link.start,
            end=link.end,
            entity_id=entity_ids[link.entity] if link.entity else None,
            system=link.system,
            score=link.score,
            reason=link.reason,
            contenders=[entity_ids[contender] for contender in link.contenders],
        )
        for speech_id, speech_links in zip(speech_ids, links, strict=True)
        for link in speech_links
    )


def _store_entities(run_id: int, links: Iterable[Link]) -> dict[Entity, int]:
    entities = dict.fromkeys(entity for link in links for entity in (link.entity, *link.contenders) if entity)
    digests = {digest_of(entity, size=16): entity for entity in entities}
    stored = models.Entity.objects.filter(run_id=run_id, digest__in=digests)
    ids = dict(stored.values_list("digest", "pk"))
    added = models.Entity.objects.bulk_create(
        models.Entity(
            run_id=run_id,
            digest=digest,
            uri=entity.uri,
            label=entity.label,
            type=entity.type,
            same_as=list(entity.same_as),
            description=entity.description,
        )
        for digest, entity in digests.items()
        if digest not in ids
    )
    ids |= {row.digest: row.pk for row in added}
    return {entity: ids[digest] for digest, entity in digests.items()}


def _as_entity(row: models.Entity) -> Entity:
    return Entity(row.uri, row.label, EntityType(row.type), tuple(row.same_as), row.description)
