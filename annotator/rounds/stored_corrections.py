"""Reads the corrections of identity that stand. `corrections` makes and undoes them."""

from collections.abc import Collection

from annotator.rounds.models import IdentityCorrection
from benchmark.annotation.answers import PhraseSpan
from benchmark.annotation.corrections import Correction, CorrectionKind, Corrections
from linkers.links import Entity


def corrections_by_project(project_ids: Collection[int]) -> dict[int, Corrections]:
    standing: dict[int, list[Correction]] = {project_id: [] for project_id in project_ids}
    for row in IdentityCorrection.objects.filter(IdentityCorrection.STANDING, project__in=project_ids):
        standing[row.project_id].append(as_correction(row))
    return {project_id: Corrections(tuple(found)) for project_id, found in standing.items()}


def as_correction(row: IdentityCorrection) -> Correction:
    entity, other = Entity.from_record(row.entity), Entity.from_record(row.other)
    mentions = frozenset(PhraseSpan(*place) for place in row.mentions)
    return Correction(CorrectionKind(row.kind), entity, other, row.created, mentions)
