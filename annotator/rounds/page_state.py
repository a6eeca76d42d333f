"""The JSON state of a scene that the workbench and the consensus page load."""

from collections.abc import Iterable

from annotator.rounds import models
from annotator.rounds.access import visible_answers
from annotator.rounds.conversions import Json, answers_by_scene, speech_texts
from annotator.rounds.entity_lookup import EntityLookup, open_entity_lookup
from annotator.rounds.revealed_scenes import read_revealed
from annotator.rounds.stages import frozen_for
from annotator.rounds.wikimedia import active_wikimedia
from benchmark.annotation.answers import Answer, AnswerStep, latest
from linkers.identity import wikipedia_page
from linkers.links import Entity, EntityType
from linkers.readers.files.fillers import is_filler


class EntityTable:
    """Each entity is sent once, and named by its URI everywhere else."""

    def __init__(self, lookup: EntityLookup) -> None:
        self._lookup = lookup
        self.by_uri: dict[str, Json] = {}

    def add_candidate(self, candidate: Json) -> str:
        uri: str = candidate["uri"]
        if uri not in self.by_uri:
            addresses = [uri for uri in (uri, *candidate["same_as"]) if uri.startswith(("https://", "http://"))]
            shown = {name: candidate[name] for name in ("description", "source", "verified", "type")}
            self.by_uri[uri] = {
                **shown,
                "label": candidate["label"] or uri,
                "href": min(addresses, key=lambda address: not wikipedia_page(address), default=None),
            }
        return uri

    def add(self, entities: Iterable[Entity]) -> list[str]:
        return [
            entity.uri if entity.uri in self.by_uri else self.add_candidate(self._lookup.describe(entity))
            for entity in entities
        ]


def independent_state(scene: models.SampleScene, seat: models.Seat) -> Json:
    entities = EntityTable(open_entity_lookup(scene.project))
    own = visible_answers(seat).filter(seat=seat, step=AnswerStep.INDEPENDENT)
    phrases = _phrases(scene, entities)
    answers = sorted(latest(answers_by_scene(own.filter(scene=scene))[scene.pk]).values(), key=lambda a: a.order)
    frozen = frozen_for(scene, seat)
    return {
        "revision": scene.revision,
        "frozenRevision": frozen.revision,
        "missed": [place._asdict() for place in frozen.missed],
        "submitted": scene.submissions.filter(seat=seat, revision=scene.revision).exists(),
        "phrases": phrases,
        "answers": [_answer(answer, entities) for answer in answers],
        "earlier": _earlier_choices(scene, seat, entities),
        "entities": entities.by_uri,
    }


def consensus_state(scene: models.SampleScene, seat: models.Seat | None) -> Json:
    entities = EntityTable(open_entity_lookup(scene.project))
    phrases = _phrases(scene, entities)
    names = {seat.pk: seat.name for seat in scene.project.seats.select_related("user")}
    entries = [
        {
            **entry.place._asdict(),
            "status": entry.status,
            "waitsForMe": entry.waits_for(seat.pk if seat else None),
            "gold": entry.gold and _answer(entry.gold, entities),
            "independent": [
                _answer(answer, entities) if answer else {"author": names[seat_id], "verdict": None}
                for seat_id, answer in entry.independent.items()
            ],
            "history": [_answer(answer, entities) for answer in entry.history],
        }
        for found in read_revealed([scene])
        for entry in found.entries
    ]
    return {"revision": scene.revision, "phrases": phrases, "entries": entries, "entities": entities.by_uri}


def search_results(scene: models.SampleScene, text: str) -> Json:
    lookup = open_entity_lookup(scene.project)
    entities = EntityTable(lookup)
    debate = scene.scene.debate
    texts = speech_texts(scene.speeches.all())
    phrases = scene.phrases.order_by("speech", "start").values_list("speech", "start", "end", "candidates")
    offered = dict.fromkeys(
        (texts[speech][start:end], Entity.from_record(candidate))
        for speech, start, end, candidates in phrases
        for candidate in candidates
        if not is_filler(candidate["uri"])
    )
    results = entities.add(lookup.search(text, debate.date, debate.language, list(offered)))
    page = None if active_wikimedia(scene.project_id) else lookup.page_titled(text, debate.language)
    [titled] = entities.add([page]) if page else [""]
    return {"results": results, "titled": titled, "entities": entities.by_uri}


def _phrases(scene: models.SampleScene, entities: EntityTable) -> list[Json]:
    def offered(candidates: list[Json]) -> list[str]:
        """A stored pool can hold a filler such as "NA", which is no answer."""
        return [entities.add_candidate(candidate) for candidate in candidates if not is_filler(candidate["uri"])]

    phrases = scene.phrases.order_by("speech", "start").values("speech", "start", "end", "revision", "candidates")
    return [{**phrase, "candidates": offered(phrase["candidates"])} for phrase in phrases]


def _answer(answer: Answer, entities: EntityTable) -> Json:
    return {
        **answer.place._asdict(),
        "key": answer.key,
        "step": answer.step,
        "verdict": answer.verdict,
        "uris": entities.add(answer.entities),
        "parts": [(part.start, part.end) for part in answer.parts],
        "span": answer.span and (answer.span.start, answer.span.end),
        "flagged": answer.is_flagged,
        "note": answer.note,
        "revision": answer.revision,
        "author": answer.author,
        "created": answer.created,
    }


def _earlier_choices(scene: models.SampleScene, seat: models.Seat, entities: EntityTable) -> list[Json]:
    """What this seat chose for the same words in other scenes, oldest first."""
    spoken = "\n".join(scene.speeches.values_list("text", flat=True)).lower()
    rows = visible_answers(seat).filter(seat=seat, step=AnswerStep.INDEPENDENT).exclude(scene=scene)
    columns = ("speech", "start", "text", "entities", "scene__scene__debate")
    last_answers = {(speech, start): rest for speech, start, *rest in rows.order_by("pk").values_list(*columns)}
    lookup, day = open_entity_lookup(scene.project), scene.scene.debate.date
    recurring = {words for words in {text.lower() for text, *_ in last_answers.values()} if words in spoken}
    choices: dict[tuple[str, str], Json] = {}
    for text, stored, debate in last_answers.values():
        for entity in map(Entity.from_record, stored if text.lower() in recurring else ()):
            # Who "the minister" was in another debate is worth listing, but is no evidence for this one.
            leads = debate == scene.scene.debate_id or entity.type != EntityType.PERSON
            # The register may have been corrected since. An id that it has lost must not stand above the new one.
            today = lookup.complete(entity, day)
            leads = leads and not (today.description and not lookup.resolve(today.uri, day).label)
            [uri] = entities.add([today])
            before = choices.pop((text.lower(), uri), None)
            choices[text.lower(), uri] = {"text": text, "uri": uri, "leads": leads or bool(before and before["leads"])}
    return list(choices.values())
