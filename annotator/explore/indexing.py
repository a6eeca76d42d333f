"""Brings an index up to date with its run, in short transactions that each store whole debates."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet
from filelock import FileLock

from annotator.corpus import models as corpus
from annotator.corpus.corpus_runs import corpus_debates
from annotator.corpus.jobs import performing, record
from annotator.corpus.registers import open_register
from annotator.explore.columns import NONE, Interruption, Mention, Share, pack
from annotator.explore.conversation import Said, Turn, Voice, addressing, sentences, settings
from annotator.explore.id_tables import IdTables, Outdated, folded
from annotator.explore.models import Index, Part, Surroundings
from annotator.explore.roster import Person, Roster, stand_ins
from annotator.site.home import HOME
from linkers.debate import GOVERNMENT_ROLES, STAND_IN, Role, one_line
from linkers.links import Entity, EntityType
from linkers.readers.files.fillers import is_filler
from linkers.register.record import OWN_IDS

RULES = 1  # raised when the same run would give another index, so that stored ones are made again
NEARBY_WORDS = 10  # on each side of a mention
_NEARBY_CHARACTERS = 30 * NEARBY_WORDS
_LONGEST_WORDING = 200
_DEBATES_PER_TRANSACTION = 20


def _linked_steps(index: Index) -> QuerySet[corpus.RunDebate]:
    return index.run.steps.filter(is_linked=True, debate__in=corpus_debates())


def update_index(index: Index) -> None:
    """A failure is left in the index's status and message."""
    with FileLock(HOME / "index.lock"), performing(index):  # the worker and a command may both get here
        index.refresh_from_db(fields=["rules"])
        if index.rules != RULES:
            _empty(index)
        with transaction.atomic():
            index.parts.exclude(step__in=_linked_steps(index)).only("pk").delete()
            record(index, stamp=uuid.uuid4(), done=index.parts.count(), total=_linked_steps(index).count())
        try:
            _add_debates(index)
        except Outdated:
            _empty(index)
            _add_debates(index)


@transaction.atomic
def _empty(index: Index) -> None:
    index.parts.only("pk").delete()
    index.subjects.all().delete()
    index.names.all().delete()
    record(index, stamp=uuid.uuid4(), done=0, rules=RULES)


def _add_debates(index: Index) -> None:
    steps = list(
        _linked_steps(index).exclude(pk__in=index.parts.values("step")).select_related("debate").order_by("pk")
    )
    if not steps:
        return
    indexer = _Indexer(index, [step.debate for step in steps])
    for start in range(0, len(steps), _DEBATES_PER_TRANSACTION):
        built = [indexer.part(step) for step in steps[start : start + _DEBATES_PER_TRANSACTION]]
        with transaction.atomic():
            Part.objects.bulk_create(part for part, _ in built)
            Surroundings.objects.bulk_create(
                Surroundings(part_id=part.pk, subject_id=subject, lines="\n".join(lines))
                for part, nearby in built
                for subject, lines in nearby.items()
            )
            record(index, stamp=uuid.uuid4(), done=index.done + len(built))


class _Indexer:
    def __init__(self, index: Index, debates: Sequence[corpus.Debate]) -> None:
        self.index = index
        register = open_register(index.run.register_files.values_list("pk", flat=True))
        self.roster = Roster(register)
        if not all(map(self.roster.is_party_name, index.names.filter(is_party=True).values_list("text", flat=True))):
            raise Outdated
        sittings = {debate.sitting for debate in debates if debate.sitting}
        earlier = corpus.Debate.objects.filter(pk__in=index.parts.values("step__debate"))
        related = [*debates, *(debate for debate in earlier if debate.sitting in sittings)]
        self.people = {debate.pk: self.roster.speakers(debate) for debate in related}
        rows = index.run.entities.order_by("pk").values_list("pk", "uri", "label", "type", "same_as", "description")
        entities = {
            id: Entity(uri, label, EntityType(type), tuple(same_as), description)
            for id, uri, label, type, same_as, description in rows
            if not is_filler(uri)
        }
        people = [person for people in self.people.values() for person in people.values()]
        speakers = dict.fromkeys(person.entity for person in people if person.entity)
        # The register may since have found out who is behind a file's own id.
        local = (register.record(each.uri) for each in entities.values() if each.uri.startswith((STAND_IN, *OWN_IDS)))
        linked = {each.uri for each in entities.values()}
        bridges = [each for each in stand_ins(people) if linked.intersection(each.same_as)]
        every = [*speakers, *(found.entity for found in local if found), *entities.values(), *bridges]
        not_parties = self.roster.not_parties
        self.catalogue = IdTables(index, (_without(each, not_parties) for each in every), register)
        self.subjects = {id: self.catalogue.subject(entity.uri) for id, entity in entities.items()}
        joined = {each.same_as[0]: each.uris for each in bridges}
        self.records = {
            self.subjects[id]: found
            for id, entity in entities.items()
            if (found := register.record(*entity.uris, *joined.get(entity.uri, ()))) and not found.is_party
        }

    def part(self, step: corpus.RunDebate) -> tuple[Part, dict[int, list[str]]]:
        """With the lines of each subject's surroundings."""
        debate = step.debate
        voices = {id: self._voice(person) for id, person in self.people[debate.pk].items()}
        debaters = {voice.subject: voice for voice in voices.values() if not voice.is_chair}
        parties = {voice.subject: voice.party for voice in (*voices.values(), *debaters.values())}
        turns = self._turns(debate, voices)
        wordings = self.catalogue.wordings(_wording(said, turn.text) for turn in turns for said in turn.mentions)
        mentions, interruptions, nearby = [], [], defaultdict(list)
        for turn, setting in zip(turns, settings(turns), strict=True):
            speaker = turn.voice.subject, turn.voice.party
            if floor := setting.interrupted:
                interruptions.append(Interruption(turn.id, *speaker, floor.subject, floor.party))
            for sentence in sentences(turn.text, turn.mentions):
                addressed = addressing(sentence, turn.voice, setting, debaters)
                for said in sentence.mentions:
                    if said.subject not in parties:
                        parties[said.subject] = self._party_of(said.subject, debate)
                    mention = Mention(
                        said.id,
                        *speaker,
                        said.subject,
                        parties[said.subject],
                        wording=wordings[_wording(said, turn.text)],
                        opens_sentence=said is sentence.mentions[0],
                        is_question=said is addressed,
                        is_reply=said.subject in setting.facing,
                    )
                    mentions.append(mention)
                    nearby[said.subject].append(f"{said.id}{_words_near(said, turn.text)}")
        words: Counter[tuple[int, int]] = Counter()
        for id, person in self.people[debate.pk].items():
            words[voices[id].subject, voices[id].party] += person.words
        part = Part(
            index=self.index,
            step=step,
            mentions=pack(Mention, mentions),
            interruptions=pack(Interruption, interruptions),
            shares=pack(Share, [Share(*speaker, count) for speaker, count in words.items()]),
        )
        return part, nearby

    def _turns(self, debate: corpus.Debate, voices: dict[int, Voice]) -> list[Turn]:
        speeches = debate.speeches.order_by("position").values_list("pk", "scene_id", "speaker_id", "text")
        links = self.index.run.links.filter(speech__in=debate.speeches.values("pk"))
        said = defaultdict(list)
        for speech, start, end, id, entity in sorted(links.values_list("speech_id", "start", "end", "pk", "entity_id")):
            if entity in self.subjects:
                said[speech].append(Said(id, start, end, self.subjects[entity]))
        return [Turn(id, scene, voices.get(speaker, _NOBODY), text, said[id]) for id, scene, speaker, text in speeches]

    def _voice(self, person: Person) -> Voice:
        subject = self.catalogue.subject(person.entity.uri if person.entity else "")
        party = self.catalogue.party(person.party)
        return Voice(subject, party, person.role is Role.CHAIR, person.role in GOVERNMENT_ROLES)

    def _party_of(self, subject: int, debate: corpus.Debate) -> int:
        """For someone who does not speak in the debate."""
        found = self.records.get(subject)
        return self.catalogue.party(self.roster.party_of_absent(found, debate)) if found else NONE


_NOBODY = Voice(NONE, NONE, is_chair=False, is_government=False)  # the speaker of a speech without words


def _without(entity: Entity, not_parties: set[str]) -> Entity:
    """A speaker's description ends in their label, which may be no party."""
    rest, _, last = entity.description.rpartition(" · ")
    return replace(entity, description=rest) if last in not_parties else entity


def _wording(said: Said, text: str) -> str:
    """On one line, as a selection has it."""
    return one_line(text[said.start : said.end][:_LONGEST_WORDING])


def _words_near(said: Said, text: str) -> str:
    before = text[max(said.start - _NEARBY_CHARACTERS, 0) : said.start].rsplit(maxsplit=NEARBY_WORDS)
    after = text[said.end : said.end + _NEARBY_CHARACTERS].lstrip(".,;:?!").split(maxsplit=NEARBY_WORDS)
    return folded(" ".join(before[-NEARBY_WORDS:] + after[:NEARBY_WORDS]))
