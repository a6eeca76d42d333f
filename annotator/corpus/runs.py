"""Runs a system over stored debates, one debate a step, and reads its links back."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from functools import partial
from itertools import chain

import orjson
from django.db import connections, transaction
from django.db.models import F

from annotator.corpus import models
from annotator.corpus.combinations import read_combination
from annotator.corpus.debates import read_debate
from annotator.corpus.jobs import performing, record, silent, stop_if_cancelled
from annotator.corpus.kb_files import for_language, required
from annotator.corpus.models import digest_of
from annotator.corpus.outputs import check_coverage
from annotator.corpus.registers import open_register
from annotator.corpus.resources import home_profiles, home_resources
from annotator.corpus.sampled_runs import reopen_for_new_scenes, scene_words, unsent_speeches, usage_of
from annotator.corpus.systems import SystemChoice, choose, refuse_removed, run_name
from annotator.site.copying import insert_rows
from linkers.debate import Debate
from linkers.links import Entity, Learned, Link
from linkers.llm_usage import checked_usage
from linkers.parallel.linking import LinkerSpec, link_all
from linkers.specialist.coverage import profile_warning, uses_profiles
from linkers.specialist.profiles.loading import Profiles

SETTLING_SECONDS = 2  # how long a run works before it estimates the time left
_LINK_COLUMNS = ("speech_id", "start", "end", "entity_id", "system", "score", "reason", "contenders", "learned")
_IDS_PER_QUERY = 10_000  # SQLite allows 32,766 parameters


@transaction.atomic
def create_run(
    system: str,
    debates: Iterable[models.Debate],
    register_files: Iterable[models.RegisterFile],
    knowledge_bases: Iterable[models.KnowledgeBaseFile],
) -> models.Run:
    """`system` is the name of an available system, or a preference order of such names with commas."""
    systems, knowledge_bases = choose(system), list(knowledge_bases)
    debate_ids = sorted({debate.pk for debate in debates})
    run = models.Run.objects.create(
        system=run_name(systems),
        version=",".join(each.version for each in systems),
        definition=list(map(asdict, systems)),
        kb=knowledge_bases[0].path if knowledge_bases else "",
        total=len(debate_ids),
    )
    run.register_files.set(register_files)
    run.knowledge_bases.set(knowledge_bases)
    models.RunDebate.objects.bulk_create(models.RunDebate(run=run, debate_id=id) for id in debate_ids)
    return run


def perform_run(run: models.Run, tell: Callable[[str], None] = silent) -> None:
    """Link the debates that are not linked yet. A failure is left in the run's status and message.

    A cancelled run stops after the debates in hand, and is not started.
    """
    with performing(run):
        stop_if_cancelled()
        executor = RunExecutor(run, tell)
        systems = [SystemChoice(**fields) for fields in run.definition]
        gaps = [check_coverage(each.name, each.file, run) for each in systems if each.is_output]
        while steps := list(run.steps.filter(is_linked=False).select_related("debate").order_by("pk")):
            for kb, group in _by_knowledge_base(run, steps).items():
                executor.link(systems, group, kb)  # a load may add steps meanwhile
            reopen_for_new_scenes(run)
        notes = gaps if run.links.exists() else ["It found no links."]
        notes += [*_missing_profiles(run, systems), checked_usage(usage_of(run))]
        record(run, message=" ".join(filter(None, notes)))
    run.refresh_from_db()


def _missing_profiles(run: models.Run, systems: Sequence[SystemChoice]) -> list[str]:
    if not any(uses_profiles(each.name) for each in systems if not each.kind):
        return []
    profiles, settings = Profiles(home_profiles()), set(run.debates.values_list("parliament", "language"))
    return list(dict.fromkeys(profile_warning(*each, profiles) for each in sorted(settings)))


def _by_knowledge_base(
    run: models.Run, steps: Sequence[models.RunDebate]
) -> dict[models.KnowledgeBaseFile | None, list[models.RunDebate]]:
    """The steps under the knowledge base of their language. If none fits any debate, the linker gets to say so."""
    rows = sorted(run.knowledge_bases.all(), key=lambda row: row.path != run.kb)
    languages = run.debates.values_list("language", flat=True).distinct()
    fitting = {language: for_language(rows, language) for language in languages}
    if rows and not any(fitting.values()):
        return {rows[0]: list(steps)}
    groups: dict[models.KnowledgeBaseFile | None, list[models.RunDebate]] = {}
    for step in steps:
        groups.setdefault(fitting[step.debate.language], []).append(step)
    return groups


def run_links(run: models.Run, speech_ids: Iterable[int]) -> dict[int, list[Link]]:
    """The links of each of these speeches, in the order of the text. A speech without links has an empty list."""
    links: dict[int, list[Link]] = {id: [] for id in speech_ids}
    ids = list(links)
    rows = [
        row
        for start in range(0, len(ids), _IDS_PER_QUERY)
        for row in run.links.filter(speech_id__in=ids[start : start + _IDS_PER_QUERY])
        .order_by("start", "end", "pk")
        .values_list(*_LINK_COLUMNS, named=True)
    ]
    entity_ids = {id for row in rows for id in (row.entity_id, *row.contenders) if id is not None}
    entities = {id: Entity.from_record(vars(row)) for id, row in models.Entity.objects.in_bulk(entity_ids).items()}
    for row in rows:
        entity = None if row.entity_id is None else entities[row.entity_id]
        contenders = tuple(entities[id] for id in row.contenders)
        found = (row.start, row.end, entity, row.system, row.score, row.reason, contenders)
        links[row.speech_id].append(Link(*found, learned=Learned(row.learned)))
    return links


class RunExecutor:
    """Links debates and stores their links, until the run is finished or cancelled."""

    def __init__(self, run: models.Run, tell: Callable[[str], None]) -> None:
        self._run, self._tell = run, tell
        self._began: float | None = None  # when the first debate was done, since that one also loads the models
        self._words = 0  # since then
        self._entity_ids: dict[Entity, int] = {}
        self._usage: Counter[str] = Counter()  # of language models, on the debate that is being linked

    def link(
        self, systems: Sequence[SystemChoice], steps: Sequence[models.RunDebate], kb: models.KnowledgeBaseFile | None
    ) -> None:
        stop_if_cancelled()
        run, words = self._run, sum(step.debate.words for step in steps)
        register = open_register(run.register_files.values_list("pk", flat=True))
        resources = home_resources(register, required(kb) if kb else None, self._report)
        if services := [each for each in systems if each.sends_to]:
            resources = replace(resources, before_sending=partial(refuse_removed, services))
        unsent = None
        if language_models := [settings for each in systems if (settings := each.language_model)]:
            unsent = unsent_speeches(run)
            wanted = None if unsent is None else frozenset(chain.from_iterable(unsent.values()))
            resources = replace(resources, wanted=wanted, count=self._usage.update)
            for settings in language_models:
                self._report(settings.describe_sending(scene_words(steps, wanted)))
        combination = read_combination(systems[-1].name) if systems[-1].is_learned else None
        linked = link_all(
            LinkerSpec(tuple(each.system for each in systems if not each.is_learned), resources, combination),
            self._read(steps),
            words,
            # A service is not to be flooded, and replaying a file is no work.
            spread=not any(each.sends_to or each.is_output for each in systems),
            cluster=os.environ.get("TELLERS_DASK", "").strip(),
            check=stop_if_cancelled,
        )
        with closing(linked):
            for step, links in linked:
                words -= step.debate.words
                keys = None if unsent is None else unsent.get(step.debate_id, set())
                if keys is not None:
                    step.speeches = sorted({*(step.speeches or ()), *keys})
                if self._usage:
                    step.usage = self._usage + Counter(step.usage)
                    self._usage.clear()
                _store_step(step, self._rows(step, links, keys), self._seconds_left(step.debate.words, words))

    def _rows(
        self, step: models.RunDebate, links: Sequence[Sequence[Link]], keys: set[str] | None
    ) -> list[tuple[object, ...]]:
        """The rows of the speeches with these keys, or of all. The step's transaction would block annotators' saves."""
        ids = self._entity_ids
        named = (entity for link in chain.from_iterable(links) for entity in (link.entity, *link.contenders))
        if new := dict.fromkeys(entity for entity in named if entity and entity not in ids):
            ids |= _store_entities(step.run_id, new)
        speeches = step.debate.speeches.order_by("position").values_list("pk", "key")
        return [
            (
                step.run_id,
                speech_id,
                int(link.start),  # a model's numbers may be NumPy's
                int(link.end),
                ids[link.entity] if link.entity else None,
                link.system,
                None if link.score is None else float(link.score),
                link.reason,
                orjson.dumps([ids[contender] for contender in link.contenders]).decode(),
                link.learned.value,
            )
            for (speech_id, key), speech_links in zip(speeches, links, strict=True)
            if keys is None or key in keys
            for link in speech_links
        ]

    def _seconds_left(self, words_linked: int, words_left: int) -> int | None:
        if self._began is None:
            self._began = time.monotonic()
            return None
        self._words += words_linked
        seconds = time.monotonic() - self._began
        return round(words_left * seconds / self._words) if self._words and seconds > SETTLING_SECONDS else None

    def _read(self, steps: Iterable[models.RunDebate]) -> Iterator[tuple[models.RunDebate, Debate]]:
        for step in steps:
            if models.RunDebate.objects.filter(pk=step.pk, is_linked=False).exists():  # another process may be first
                yield step, read_debate(step.debate)

    def _report(self, message: str) -> None:
        record(self._run, message=message)
        self._tell(message)


@transaction.atomic
def _store_step(step: models.RunDebate, rows: Sequence[Sequence[object]], seconds_left: int | None) -> None:
    status = _lock(step.run_id)
    unlinked = models.RunDebate.objects.filter(pk=step.pk, is_linked=False)
    if unlinked.update(is_linked=True, speeches=step.speeches, usage=step.usage):
        _insert_links(rows)
        models.Run.objects.filter(pk=step.run_id).update(
            status=status if status == models.Run.Status.CANCELLED else models.Run.Status.RUNNING,
            done=F("done") + 1,
            message="",
            estimate=seconds_left,
        )


def _insert_links(rows: Sequence[Sequence[object]]) -> None:
    """PostgreSQL gets them in one COPY, since `insert_rows` would send it a statement for each."""
    database, columns = connections["default"], ("run_id", *_LINK_COLUMNS)
    if database.vendor != "postgresql":
        insert_rows(database, models.Link, columns, rows)
        return
    statement = f"COPY {models.Link._meta.db_table} ({', '.join(map(database.ops.quote_name, columns))}) FROM STDIN"
    with database.wrap_database_errors, database.cursor() as cursor, cursor.copy(statement) as copy:
        for row in rows:
            copy.write_row(row)


def _lock(run_id: int) -> str:
    """Lock the run, so that one process at a time changes its steps or entities, and return its status."""
    return models.Run.objects.select_for_update().values_list("status", flat=True).get(pk=run_id)


@transaction.atomic
def _store_entities(run_id: int, entities: Iterable[Entity]) -> dict[Entity, int]:
    _lock(run_id)
    digests = {digest_of(entity, size=16): entity for entity in entities}
    stored = models.Entity.objects.filter(run_id=run_id, digest__in=digests)
    ids = dict(stored.values_list("digest", "pk"))
    added = models.Entity.objects.bulk_create(
        models.Entity(run_id=run_id, digest=digest, **asdict(entity))
        for digest, entity in digests.items()
        if digest not in ids
    )
    ids |= {row.digest: row.pk for row in added}
    return {entity: ids[digest] for digest, entity in digests.items()}
