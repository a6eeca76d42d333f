"""Everything that a release is made from."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from django.db.models import F

from annotator.corpus.models import Run
from annotator.corpus.resources import home_profiles
from annotator.corpus.runs import run_links
from annotator.rounds.access import visible_answers
from annotator.rounds.agreement import agreement_rows, count_revised
from annotator.rounds.entity_types import GoldTypes
from annotator.rounds.identity_questions import summarise_identity
from annotator.rounds.models import Project
from annotator.rounds.revealed_scenes import RevealedScene, read_revealed
from annotator.rounds.sample_changes import sampling_of
from annotator.rounds.samples import sampled_speeches
from annotator.rounds.sending import settings_of
from benchmark.annotation.answers import Answer, AnswerStep, PhraseSpan, by_mention, phrases_of_annotator
from benchmark.annotation.bare_names import with_bare_names
from benchmark.annotation.consensus import gold_answers
from benchmark.releases.contents import (
    WITH_UNSETTLED,
    Provenance,
    ReleaseContents,
    ReleasedAgreement,
    ReleasedKnowledgeBase,
    ReleasedSystem,
)
from linkers.links import Link, LinkedSpeech
from linkers.specialist.profiles.loading import Profiles


def collect_gold(project: Project) -> ReleaseContents:
    """Every speech of the settled scenes, with its gold, the finished runs and the answers of each seat."""
    revealed, left_out = sort_scenes(project)
    settled = [found for found in revealed if not found.unsettled]
    types = GoldTypes(project, revealed)
    speeches = sampled_speeches(found.scene for found in settled)

    def with_links(
        links: Mapping[int, Sequence[Link]], scenes: Iterable[RevealedScene] = settled
    ) -> list[LinkedSpeech]:
        return [
            replace(speech, links=tuple(_complete(link, types) for link in links.get(pk, ())))
            for found in scenes
            for pk, speech in speeches[found.scene.pk].items()
        ]

    profiles = Profiles(home_profiles())
    parliaments = {
        speech.id: found.scene.scene.debate.parliament
        for found in settled
        for speech in speeches[found.scene.pk].values()
    }

    def with_names(speech: LinkedSpeech) -> LinkedSpeech:
        return with_bare_names(speech, profiles.choose(parliaments[speech.id], speech.language))

    def independent(seat: int) -> list[LinkedSpeech]:
        submitted = [found for found in settled if seat in found.seats]
        return with_links(_links(pair for found in submitted for pair in _own_reading(found, seat)), submitted)

    runs = list(project.runs.order_by("pk").prefetch_related("knowledge_bases"))
    pooled = set(project.pooled_runs.all())
    debates = {found.scene.scene.debate_id for found in settled}

    def is_catching_up(run: Run) -> bool:
        """It has only the debates of newly added scenes left to link."""
        return run.is_active and run in pooled and not run.steps.filter(is_linked=False, debate__in=debates).exists()

    finished = [run for run in runs if run.status == Run.Status.FINISHED or is_catching_up(run)]
    speech_ids = [pk for of_scene in speeches.values() for pk in of_scene]
    seats = project.seats.filter(pk__in={seat for found in settled for seat in found.seats})
    answers = visible_answers(None).filter(scene__in=[found.scene for found in settled])
    given = answers.filter(step=AnswerStep.INDEPENDENT, scene__submissions__seat=F("seat"))
    holders = set(given.values_list("seat", "author").distinct())
    agreement = agreement_rows(project, settled, types)
    if len(settled) < len(revealed):  # agreement without the disputed scenes would be too high
        overall = (row for row in agreement_rows(project, revealed, types) if not row.grouping)
        agreement += [replace(row, grouping=WITH_UNSETTLED) for row in overall]
    versions = list(project.guidelines.order_by("version"))
    provenance = Provenance(
        systems={
            run.system: ReleasedSystem(
                version=run.version,
                kb=Path(run.kb).name,
                knowledge_bases=released_knowledge_bases(run),
                registers=[file.name for file in run.register_files.order_by("pk")],
                pooled=run in pooled,
                translated=False,
                **settings_of(run),
            )
            for run in finished
        },
        knowledge_bases=released_knowledge_bases(project),
        left_out=left_out,
        failed_systems=[run.system for run in runs if run not in finished],
        model_labelled=answers.filter(author__is_model=True).exists(),
        plan=sampling_of(project),
        guidelines=[version.created.date() for version in versions] if len(versions) > 1 else [],
        agreement=[
            ReleasedAgreement(period=row.period, grouping=row.grouping, group=row.group, **asdict(figure))
            for row in agreement
            for figure in row.figures
        ],
        revised_answers=sum(count_revised(found) for found in settled),
        identity=summarise_identity(GoldTypes(project, settled, types.lookup)),
        successors=len(holders) - len({seat for seat, _ in holders}),
    )
    gold = with_links(_links(pair for found in settled for pair in gold_answers(found.entries).items()))
    return ReleaseContents(
        gold=[with_names(_with_ruled_out(speech, types)) for speech in gold],
        runs={run.system: with_links(run_links(run, speech_ids)) for run in finished},
        provenance=provenance,
        independent={f"annotator-{seat.number}": independent(seat.pk) for seat in seats},
        guidelines=versions[-1].text,
        earlier_guidelines=[version.text for version in versions[:-1]],
    )


def released_knowledge_bases(user: Project | Run) -> list[ReleasedKnowledgeBase]:
    rows = user.knowledge_bases.all()
    return [
        ReleasedKnowledgeBase(name=row.name, language=row.language, sha256=row.digest) for row in rows if row.digest
    ]


def sort_scenes(project: Project) -> tuple[list[RevealedScene], list[str]]:
    """The revealed scenes, and a line for each scene that a release would leave out."""
    scenes = list(project.scenes.select_related("scene__debate"))
    revealed = {found.scene: found for found in read_revealed(scenes)}
    causes = {scene: _why_unsettled(revealed.get(scene)) for scene in scenes}
    left_out = [f"Scene {s.number} ({s.scene.debate.title}): {cause}" for s, cause in causes.items() if cause]
    return list(revealed.values()), left_out


def _why_unsettled(found: RevealedScene | None) -> str:
    if not found:
        return "its independent round is still open"
    count = found.unsettled
    return f"{count} of its phrases {'is' if count == 1 else 'are'} not settled" if count else ""


def _own_reading(found: RevealedScene, seat: int) -> Iterable[tuple[PhraseSpan, Answer | None]]:
    given = (answer for answer in found.answers if answer.seat == seat and answer.step == AnswerStep.INDEPENDENT)
    return by_mention(phrases_of_annotator(found.pooled, given)).items()


def _links(answers: Iterable[tuple[PhraseSpan, Answer | None]]) -> dict[int, list[Link]]:
    links = defaultdict(list)
    for place, answer in answers:
        if answer and not answer.parts:  # the parts of a split phrase stand for it
            links[place.speech].append(answer.as_link(place))
    return links


def _with_ruled_out(speech: LinkedSpeech, types: GoldTypes) -> LinkedSpeech:
    links = (
        replace(link, different_from=types.ruled_out(link.entities)) if link.entity else link for link in speech.links
    )
    return replace(speech, links=tuple(links))


def _complete(link: Link, types: GoldTypes) -> Link:
    if not link.entity:
        return link
    entity, *alternatives = map(types.complete, types.identity.distinct([link.entity, *link.alternatives]))
    return replace(link, entity=entity, alternatives=tuple(alternatives))
