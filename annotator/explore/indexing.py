"""Brings an index up to date with its run, in short transactions that each store whole debates."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet

from annotator.corpus import models as corpus
from annotator.corpus.debates import corpus_debates
from annotator.corpus.jobs import performing, record
from annotator.corpus.registers import open_register
from annotator.explore.columns import NONE, InterruptionRow, MentionRow, SpokenWords, pack
from annotator.explore.conversation import IndexedLink, IndexedSpeech, SpeakerIds, addressing, exchanges, sentences
from annotator.explore.id_tables import IdTables, IndexOutdated, folded
from annotator.explore.models import Index, IndexedDebate, Surroundings
from annotator.explore.speakers import ResolvedSpeaker, SpeakerResolver, stand_ins
from linkers.debate import GOVERNMENT_ROLES, STAND_IN, Role, one_line
from linkers.links import Entity
from linkers.readers.files.fillers import is_filler
from linkers.register.entry import OWN_IDS

RULES = 2  # increase this when the indexing changes, so that stored indexes are built again
NEARBY_WORDS = 10  # on each side of a mention
_NEARBY_CHARACTERS = 30 * NEARBY_WORDS
_LONGEST_WORDING = 200
_DEBATES_PER_TRANSACTION = 20


def _linked_steps(index: Index) -> QuerySet[corpus.RunDebate]:
    return index.run.steps.filter(is_linked=True, debate__in=corpus_debates())


def update_index(index: Index) -> None:
    """A failure is left in the index's status and message."""
    with performing(index):
        index.refresh_from_db(fields=["rules"])
        if index.rules != RULES:
            _empty(index)
        with transaction.atomic():
            index.parts.exclude(step__in=_linked_steps(index)).only("pk").delete()
            record(index, stamp=uuid.uuid4(), done=index.parts.count(), total=_linked_steps(index).count())
        try:
            _add_debates(index)
        except IndexOutdated:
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
        built = [indexer.index_debate(step) for step in steps[start : start + _DEBATES_PER_TRANSACTION]]
        with transaction.atomic():
            IndexedDebate.objects.bulk_create(part for part, _ in built)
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
        self.resolver = SpeakerResolver(register)
        if not all(map(self.resolver.is_party_name, index.names.filter(is_party=True).values_list("text", flat=True))):
            raise IndexOutdated
        sittings = {debate.sitting for debate in debates if debate.sitting}
        earlier = corpus.Debate.objects.filter(pk__in=index.parts.values("step__debate")).order_by("pk")
        related = [*debates, *(debate for debate in earlier if debate.sitting in sittings)]
        self.people = {debate.pk: self.resolver.speakers(debate) for debate in related}
        rows = index.run.entities.order_by("pk").values()
        entities = {row["id"]: Entity.from_record(row) for row in rows if not is_filler(row["uri"])}
        people = [person for people in self.people.values() for person in people.values()]
        speakers = dict.fromkeys(person.entity for person in people if person.entity)
        # The register may since have found out who is behind a file's own id.
        local = (register.record(each.uri) for each in entities.values() if each.uri.startswith((STAND_IN, *OWN_IDS)))
        linked = {each.uri for each in entities.values()}
        bridges = [each for each in stand_ins(people) if linked.intersection(each.same_as)]
        every = [*speakers, *(found.entity for found in local if found), *entities.values(), *bridges]
        not_parties = self.resolver.not_parties
        self.ids = IdTables(index, (_without_false_party(each, not_parties) for each in every), register)
        self.subjects = {id: self.ids.subject(entity.uri) for id, entity in entities.items()}
        joined = {each.same_as[0]: each.uris for each in bridges}
        self.records = {
            self.subjects[id]: found
            for id, entity in entities.items()
            if (found := register.record(*entity.uris, *joined.get(entity.uri, ()))) and not found.is_party
        }

    def index_debate(self, step: corpus.RunDebate) -> tuple[IndexedDebate, dict[int, list[str]]]:
        """One debate's rows, and by subject the words near its mentions."""
        debate = step.debate
        voices = {id: self._voice(person) for id, person in self.people[debate.pk].items()}
        debaters = {voice.subject: voice for voice in voices.values() if not voice.is_chair}
        parties = {voice.subject: voice.party for voice in (*voices.values(), *debaters.values())}
        turns = self._turns(debate, voices)
        wordings = self.ids.name_ids(_wording(link, turn.text) for turn in turns for link in turn.mentions)
        mentions, interruptions, nearby = [], [], defaultdict(list)
        for turn, exchange in zip(turns, exchanges(turns), strict=True):
            speaker = turn.voice.subject, turn.voice.party
            if floor := exchange.interrupted:
                interruptions.append(InterruptionRow(turn.id, *speaker, floor.subject, floor.party))
            for sentence in sentences(turn.text, turn.mentions):
                addressed = addressing(sentence, turn.voice, exchange, debaters)
                for link in sentence.mentions:
                    if link.subject not in parties:
                        parties[link.subject] = self._party_of(link.subject, debate)
                    mention = MentionRow(
                        link.id,
                        *speaker,
                        link.subject,
                        parties[link.subject],
                        wording=wordings[_wording(link, turn.text)],
                        opens_sentence=link is sentence.mentions[0],
                        is_question=link is addressed,
                        is_reply=link.subject in exchange.facing,
                    )
                    mentions.append(mention)
                    nearby[link.subject].append(f"{link.id}{_words_near(link, turn.text)}")
        words: Counter[tuple[int, int]] = Counter()
        for id, person in self.people[debate.pk].items():
            words[voices[id].subject, voices[id].party] += person.words
        part = IndexedDebate(
            index=self.index,
            step=step,
            mentions=pack(MentionRow, mentions),
            interruptions=pack(InterruptionRow, interruptions),
            shares=pack(SpokenWords, [SpokenWords(*speaker, count) for speaker, count in words.items()]),
        )
        return part, nearby

    def _turns(self, debate: corpus.Debate, voices: dict[int, SpeakerIds]) -> list[IndexedSpeech]:
        speeches = debate.speeches.order_by("position").values_list("pk", "scene_id", "speaker_id", "text")
        ids = [id for id, *_ in speeches]
        # With a join, PostgreSQL reads all of a new run's links for each debate, until it has statistics on them.
        links = self.index.run.links.filter(speech__gte=min(ids, default=0), speech__lte=max(ids, default=0))
        mentions = defaultdict(list)
        for speech, start, end, id, entity in sorted(links.values_list("speech_id", "start", "end", "pk", "entity_id")):
            if entity in self.subjects:
                mentions[speech].append(IndexedLink(id, start, end, self.subjects[entity]))
        return [
            IndexedSpeech(id, scene, voices.get(speaker, _NOBODY), text, mentions[id])
            for id, scene, speaker, text in speeches
        ]

    def _voice(self, person: ResolvedSpeaker) -> SpeakerIds:
        subject = self.ids.subject(person.entity.uri if person.entity else "")
        party = self.ids.party(person.party)
        return SpeakerIds(subject, party, person.role is Role.CHAIR, person.role in GOVERNMENT_ROLES)

    def _party_of(self, subject: int, debate: corpus.Debate) -> int:
        """The party of someone who is mentioned but does not speak in the debate."""
        found = self.records.get(subject)
        return self.ids.party(self.resolver.party_of_absent(found, debate)) if found else NONE


_NOBODY = SpeakerIds(NONE, NONE, is_chair=False, is_government=False)  # the speaker of a speech without words


def _without_false_party(entity: Entity, not_parties: set[str]) -> Entity:
    """Removes the party label that ends a speaker's description, if it is not a party."""
    rest, _, last = entity.description.rpartition(" · ")
    return replace(entity, description=rest) if last in not_parties else entity


def _wording(link: IndexedLink, text: str) -> str:
    """The mention's text on one line, as a selection gives it."""
    return one_line(text[link.start : link.end][:_LONGEST_WORDING])


def _words_near(link: IndexedLink, text: str) -> str:
    before = text[max(link.start - _NEARBY_CHARACTERS, 0) : link.start].rsplit(maxsplit=NEARBY_WORDS)
    after = text[link.end : link.end + _NEARBY_CHARACTERS].lstrip(".,;:?!").split(maxsplit=NEARBY_WORDS)
    return folded(" ".join(before[-NEARBY_WORDS:] + after[:NEARBY_WORDS]))
