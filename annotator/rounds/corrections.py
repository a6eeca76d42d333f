"""Corrects identities in a project's gold: says what a correction will change, stores it, and undoes it."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from django.db import transaction
from django.utils import timezone

from annotator.corpus import models as corpus
from annotator.rounds.entity_lookup import EntityLookup, is_uri
from annotator.rounds.entity_types import GoldTypes
from annotator.rounds.models import IdentityCorrection, Project
from annotator.rounds.pools import Pooling, plan_pooling, store_pooling
from annotator.rounds.revealed_scenes import read_revealed
from annotator.rounds.stages import lock_project
from annotator.rounds.stored_corrections import as_correction
from annotator.site.models import User
from benchmark.annotation.corrections import CorrectionKind, Corrections
from benchmark.identity_questions import are_comparable, public_ids
from linkers.errors import UserError
from linkers.identity import spelling_key, spelling_keys
from linkers.links import Entity
from linkers.wording import counted

MOST_AT_ONCE = 2_000


@dataclass(frozen=True)
class NewCorrection:
    """A correction as a page, a command or an API call asks for it."""

    kind: CorrectionKind
    entity: str  # any URI of an entity of the gold
    others: Sequence[str] = ()  # one URI. A split takes all that leave the entity, and a check none
    mentions: Sequence[str] = ()  # the ids of those in which to replace it; by default, all


@dataclass(frozen=True)
class CorrectionPlan:
    """Rows that are not stored yet, and what storing them would do."""

    before: GoldTypes
    rows: list[IdentityCorrection]
    last: int | None  # the project's latest correction when the plan was made

    @cached_property
    def after(self) -> GoldTypes:
        project = self.before.project
        undone = [row.undoes_id for row in self.rows if row.undoes_id]
        kept = project.identity_corrections.filter(IdentityCorrection.STANDING).exclude(pk__in=undone)
        corrections = Corrections(tuple(as_correction(row) for row in (*kept, *self.rows) if not row.undoes_id))
        return GoldTypes(project, read_revealed(project.scenes.all(), corrections), EntityLookup(project, corrections))

    @cached_property
    def pooling(self) -> Pooling | None:
        """What was taken for one entity may now be news. While systems run, pooling is left to their job."""
        project = self.before.project
        if all(row.kind in (CorrectionKind.REPLACE, CorrectionKind.CHECK) for row in self.rows):
            return None
        if not project.is_linking:
            planned = plan_pooling(project, lookup=self.after.lookup)
            return planned if planned.runs else None
        if any(row.kind != CorrectionKind.SAME or row.undoes_id for row in self.rows):
            raise UserError("What this would reopen is not known until the project's systems have finished.")
        return None

    @property
    def corrections(self) -> list[str]:
        return list(map(describe_correction, self.rows))

    @cached_property
    def effects(self) -> list[str]:
        return list(self._effects()) if self.rows else ["That is so already, and nothing changes."]

    @property
    def digest(self) -> str:
        """A page sends it back, so that nobody confirms other effects than they were shown."""
        return hashlib.sha256(repr([self.corrections, self.effects]).encode()).hexdigest()

    def _effects(self) -> Iterator[str]:
        yield from self._warnings()
        before, after = (
            {each.place: [spelling_keys(types.complete(entity)) for entity in each.entities] for each in types.mentions}
            for types in (self.before, self.after)
        )
        if changed := sum(ids != after.get(place, ids) for place, ids in before.items()):
            yield f"The identifiers of {counted(changed, 'phrase')} in the gold change."
        was_open, is_open = (
            {entry.place for scene in types.scenes for entry in scene.entries if not entry.gold}
            for types in (self.before, self.after)
        )
        if settled := len(was_open - is_open):
            yield f"The annotators now agree on {counted(settled, 'phrase')} that waited for consensus."
        if unsettled := len(is_open - was_open):
            yield f"The annotators no longer agree on {counted(unsettled, 'phrase')}, to be settled in consensus."
        yield self.pooling.summary if self.pooling else "No phrase goes back to the annotators."

    def _warnings(self) -> Iterator[str]:
        """A page can be merged with two namesakes in one go, so this looks at the outcome and not at each row."""
        merges = (as_correction(row) for row in self.rows if row.kind == CorrectionKind.SAME and not row.undoes_id)
        joined: dict[str, list[Entity]] = {}
        for entity in self.before.identity.distinct(side for merge in merges for side in (merge.entity, merge.other)):
            others = joined.setdefault(self.after.identity.key(entity.uri), [])
            if rival := next((other for other in others if are_comparable(entity, other)), None):
                yield (
                    f"Take care: {named(rival)} and {named(entity)} become one, "
                    "though they have different ids in the same register, Wikipedia or Wikidata."
                )
            others.append(entity)


def plan_corrections(project: Project, wanted: Sequence[NewCorrection]) -> CorrectionPlan:
    """Raises `UserError` if any of them is impossible. What is so already is left out."""
    if len(wanted) > MOST_AT_ONCE:
        raise UserError(f"Make at most {MOST_AT_ONCE:,} corrections at once.")
    last, types = _last(project), GoldTypes.of(project)
    return CorrectionPlan(types, list(filter(None, (_row(types, each) for each in wanted))), last)


def plan_undoing(project: Project, number: int) -> CorrectionPlan:
    last = _last(project)
    row = project.identity_corrections.filter(IdentityCorrection.STANDING, pk=number).first()
    if not row:
        raise UserError(f"{project.name} has no correction {number}, or it has been undone.")
    columns = {name: getattr(row, name) for name in ("kind", "entity", "other", "mentions")}
    return CorrectionPlan(GoldTypes.of(project), [IdentityCorrection(project=project, undoes=row, **columns)], last)


def carry_out(plan: CorrectionPlan, author: User | None) -> list[str]:
    """Store all of the plan, or none of it if the project changed meanwhile. Returns its effects."""
    project, effects, pooling = plan.before.project, plan.effects, plan.pooling
    with transaction.atomic():
        lock_project(project.pk)
        if _last(project) != plan.last or (pooling and not store_pooling(project, pooling)):
            raise UserError("The project changed just now, so nothing was corrected. Try again.")
        for row in plan.rows:
            row.author = author
            row.save()
    project.refresh_from_db()
    return effects


def describe_correction(row: IdentityCorrection) -> str:
    said = as_correction(row)
    entity, other = named(said.entity), named(said.other)
    where = f"in {counted(len(said.mentions), 'mention')}" if said.mentions else "everywhere"
    sentence = {
        CorrectionKind.SAME: f"{entity} is the same as {other}",
        CorrectionKind.DIFFERENT: f"{entity} is not the same as {other}",
        CorrectionKind.SPLIT: f"{entity} is split from {', '.join(said.other.uris)}",
        CorrectionKind.REPLACE: f"{entity} is replaced {where} by {other}",
        CorrectionKind.CHECK: f"{entity} is rightly identified by {', '.join(said.other.uris)}",
    }[said.kind]
    return f"{'Undo: ' * bool(row.undoes_id)}{sentence}."


def named(entity: Entity) -> str:
    return f"{entity.label} ({entity.uri})" if entity.label else entity.uri


def _last(project: Project) -> int | None:
    return project.identity_corrections.values_list("pk", flat=True).last()


def _row(types: GoldTypes, wanted: NewCorrection) -> IdentityCorrection | None:
    kind, entity = wanted.kind, types.find(wanted.entity).entity
    if wanted.mentions and kind is not CorrectionKind.REPLACE:
        raise UserError("Only a replacement can be limited to some mentions.")
    if kind is CorrectionKind.CHECK:
        if not (ids := public_ids(entity)):
            raise UserError(f"{named(entity)} has no public id to check.")
        other = Entity(ids[0], same_as=tuple(ids[1:]))
    elif kind is CorrectionKind.SPLIT:
        entity, other = _split(entity, wanted.others)
    else:
        other = _other(types, wanted.others)
        is_same = types.identity.key(other.uri) == types.identity.key(entity.uri)
        if is_same and kind is CorrectionKind.DIFFERENT:
            raise UserError(f"{wanted.others[0]} is an id of {named(entity)}. To take it away, split the entity.")
        if is_same or (kind is CorrectionKind.DIFFERENT and types.identity.are_apart(entity.uri, other.uri)):
            return None
    places = {mention.id: mention.answered_at for mention in types.mentions_of(entity)} if wanted.mentions else {}
    if unknown := set(wanted.mentions) - places.keys():
        raise UserError(f"{named(entity)} has no mention {min(unknown)[:80]!r}.")
    return IdentityCorrection(
        project=types.project,
        kind=kind,
        entity=asdict(entity),
        other=asdict(other),
        mentions=sorted({places[id] for id in wanted.mentions}),
        created=timezone.now(),
    )


def _other(types: GoldTypes, uris: Sequence[str]) -> Entity:
    if len(uris) != 1:
        raise UserError("Name one other entity, by its address or its Wikidata id.")
    uri = uris[0].strip()
    linked = corpus.Entity.objects.filter(run__projects=types.project, uri=uri)
    if not (is_uri(uri) or types.identity.knows(uri) or (uri.isprintable() and linked.exists())):
        raise UserError(f"{uri[:80]!r} is no web address, URN or Wikidata id.")
    other = types.lookup.resolve(uri, None)
    return replace(other, label=other.label or types.identity.complete(other).label)


def _split(entity: Entity, uris: Sequence[str]) -> tuple[Entity, Entity]:
    if unknown := [uri for uri in uris if spelling_key(uri) not in spelling_keys(entity)]:
        raise UserError(f"{named(entity)} has no id {unknown[0][:80]!r}.")
    leaving = [uri for uri in entity.uris if spelling_key(uri) in map(spelling_key, uris)]
    staying = [uri for uri in entity.uris if uri not in leaving]
    if not leaving or not staying:
        raise UserError("Choose the ids that belong to another entity: at least one, and not all.")
    return replace(entity, uri=staying[0], same_as=tuple(staying[1:])), Entity(leaving[0], same_as=tuple(leaving[1:]))
