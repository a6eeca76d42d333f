"""The short list of questions that keeps a gold from favouring one kind of identifier: "are these two the same?"."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations

from annotator.corpus.models import Run
from annotator.corpus.runs import run_links
from annotator.rounds.entity_types import GoldEntity, GoldTypes
from benchmark.annotation.candidate_order import NameMatch, name_match
from benchmark.annotation.corrections import CorrectionKind
from benchmark.identity_questions import are_comparable, may_be_same, name_of, public_ids
from benchmark.releases.contents import ReleasedIdentity
from linkers.links import Entity, EntityType, overlaps
from linkers.register.names import words

MOST_PAGES = 3  # that a knowledge base proposes for one entity


class Ground(StrEnum):
    RUNS = "runs"
    KNOWLEDGE_BASE = "knowledge base"
    NAMES = "names"


@dataclass
class Question:
    entity: Entity  # of the gold
    other: Entity
    ground: Ground  # where the question comes from
    links: int = 0  # that are not judged until it is answered


def open_questions(types: GoldTypes) -> list[Question]:
    """Each pair once, and those that hold up most links first."""
    identity, gold = types.identity, types.gold_entities()
    questions: dict[frozenset[str], Question] = {}
    for ground, pairs in (
        (Ground.RUNS, _from_runs(types)),
        (Ground.KNOWLEDGE_BASE, _from_knowledge_bases(types, gold)),
        (Ground.NAMES, _from_names(gold)),
    ):
        for entity, other in pairs:
            if len(pair := identity.keys([entity, other])) == 2 and not identity.are_apart(entity.uri, other.uri):
                questions.setdefault(pair, Question(entity, other, ground)).links += ground is Ground.RUNS
    return sorted(questions.values(), key=lambda each: (-each.links, each.entity.label, each.other.uri))


def summarise_identity(types: GoldTypes) -> ReleasedIdentity:
    gold, corrections = types.gold_entities(), types.lookup.corrections
    return ReleasedIdentity(
        entities=len(gold),
        without_public_id=sum(not row.has_public_id for row in gold),
        with_unchecked_id=sum(bool(row.unchecked_ids) for row in gold),
        open_questions=len(open_questions(types)),
        corrections=len(corrections.of_kind(CorrectionKind.SAME, CorrectionKind.SPLIT, CorrectionKind.REPLACE)),
    )


def _from_runs(types: GoldTypes) -> Iterator[tuple[Entity, Entity]]:
    """A pair for each link that the scorer cannot judge, by the scorer's own rule."""
    by_speech = defaultdict(list)
    for mention in types.mentions:
        by_speech[mention.place.speech].append(mention)
    for run in types.project.runs.filter(status=Run.Status.FINISHED).order_by("pk"):
        for speech, links in run_links(run, list(by_speech)).items():
            for link in links:
                under = (mention for mention in by_speech[speech] if overlaps(link, mention.place))
                if link.entity and (valid := [types.complete(entity) for each in under for entity in each.entities]):
                    linked = types.complete(link.entity)
                    if types.identity.keys(valid).isdisjoint(map(types.identity.key, linked.uris)):
                        yield from ((entity, linked) for entity in valid if may_be_same(entity, linked))


def _from_knowledge_bases(types: GoldTypes, gold: list[GoldEntity]) -> Iterator[tuple[Entity, Entity]]:
    for entity in (row.entity for row in gold if not row.has_public_id):
        name = name_of(entity)
        found = (page for language in types.languages if name for page in types.lookup.look_up(name, None, language))
        pages = [page for page in types.identity.distinct(found) if public_ids(page)]
        fitting = [page for page in pages if _has_name_of(entity, page, is_commonest=page is pages[0])]
        yield from ((entity, page) for page in fitting[:MOST_PAGES] if not are_comparable(entity, page))


def _has_name_of(entity: Entity, page: Entity, is_commonest: bool) -> bool:
    """The commonest sense of a name may also be spelled otherwise: "J. de Wit" for "Jan de Wit", or an acronym."""
    ours, theirs = words(name_of(entity)), words(name_of(page))
    if ours == theirs or not (is_commonest and ours and theirs):
        return ours == theirs
    if entity.type == EntityType.PERSON:
        return ours[-1] == theirs[-1] and ours[0][0] == theirs[0][0]
    return page.type != EntityType.PERSON and name_match(name_of(entity), page) >= NameMatch.PART


def _from_names(gold: list[GoldEntity]) -> Iterator[tuple[Entity, Entity]]:
    by_name = defaultdict(list)
    for row in gold:
        by_name[words(name_of(row.entity))].append(row.entity)
    for name, namesakes in by_name.items():
        yield from (pair for pair in combinations(namesakes if name else (), 2) if not are_comparable(*pair))
