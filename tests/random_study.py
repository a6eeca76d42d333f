"""A study in which every kind of correction comes in random order, between random answers."""

import random
import secrets
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from django.test import Client
from django.test.utils import setup_test_environment
from django.urls import reverse

from annotator.corpus import register_corrections
from annotator.corpus.definitions import NewSystem, change_system, define_system
from annotator.corpus.knowledge_bases import install_knowledge_base
from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.models import Debate, Load
from annotator.corpus.registers import term_key
from annotator.corpus.runs import run_links
from annotator.results.releases import files_of, make_release
from annotator.rounds import corpus_removal, refreshing, run_removal, sample_changes, seats
from annotator.rounds.conversions import answers_by_scene, pooled_by_scene
from annotator.rounds.corrections import NewCorrection, carry_out, plan_corrections, plan_undoing
from annotator.rounds.entity_types import GoldTypes
from annotator.rounds.guidelines import revise_guidelines
from annotator.rounds.housekeeping import set_archived
from annotator.rounds.models import Answer, IdentityCorrection, Phrase, Project, SampleScene, Submission
from annotator.rounds.owners import change_owners
from annotator.rounds.pools import add_systems, link_project
from annotator.rounds.progress import next_open_scene
from annotator.rounds.projects import rename_project
from annotator.rounds.revealed_scenes import read_revealed
from annotator.rounds.samples import sampled_debates
from annotator.rounds.saving import SubmittedAnswer, save_answers, submit_scene
from annotator.rounds.stages import open_consensus, reopen_scene
from annotator.site.models import User
from benchmark.annotation.answers import PhraseSpan, phrases_of_annotator
from benchmark.annotation.corrections import CorrectionKind
from linkers.errors import UserError
from linkers.generalist.kb.build import build_kb
from linkers.identity import wikipedia_uri
from tests.ferry_debate import DAYLIGHT, HARBOUR, REGISTER, TIDEWELL, write_days

NAMES = {
    "Rotterdam": [wikipedia_uri("en", "Rotterdam"), wikipedia_uri("en", "Port of Rotterdam")],
    "Norway": [wikipedia_uri("en", "Norway"), "urn:test:norway"],
    "Daylight": [DAYLIGHT, HARBOUR, wikipedia_uri("en", "Daylight")],
    "Tidewell": [TIDEWELL, wikipedia_uri("en", "Nora Tidewell")],
}
PAGES = ("project", "sample", "entities", "agreement", "guidelines", "refresh", "releases")
CHANGES = []


def change(*, pools=False, resettles=False):
    """Only a change that `pools` may reopen a phrase, and only one that `resettles` may alter the gold without that."""

    def register(method):
        method.pools, method.resettles = pools, resettles
        CHANGES.append(method)
        return method

    return register


def place_of(row):
    return PhraseSpan(row.speech_id, row.start, row.end)


def uris_in(records):
    return {uri for record in records for uri in (record["uri"], *record["same_as"])}


class Study:
    def __init__(self, seed, folder):
        self.chance, self.folder = random.Random(seed), folder
        self.releases = {release: files_of(release) for release in self.project.releases.all()}
        self.offered = {}  # by the key of an answer: the URIs on its author's screen
        define_system(NewSystem("names", "dictionary", self.table_of_names()))

    @property
    def project(self):
        return Project.objects.get()

    def play(self):
        """Make every change, some of them twice, and then finish the study. What is refused is tried again later."""
        lacking = set(CHANGES)
        turn = [*CHANGES, *(each for each in CHANGES if each.pools)]
        for _ in range(30):
            for each in self.chance.sample(turn, len(turn)):
                self.work()
                if self.apply(each):
                    lacking.discard(each)
            if not lacking:
                break
            turn = [each for each in CHANGES if each in lacking or self.chance.random() < 0.2]
        assert not lacking, f"never possible: {[each.__name__ for each in lacking]}"
        self.open_pages()
        self.apply(Study.link)
        self.finish()

    # What annotators do

    def work(self):
        for seat in self.project.seats.exclude(user=None):
            if self.chance.random() < 0.5 and (scene := next_open_scene(seat, self.chance.randrange(5))):
                self.annotate(scene, seat, is_whole=self.chance.random() < 0.7)
        if self.chance.random() < 0.5:
            self.settle()

    def annotate(self, scene, seat, is_whole):
        if not scene.frozen_revision and self.chance.random() < 0.3:
            self.mark_by_hand(scene, seat)
        own = self.reading(scene, seat.pk)
        for phrase in scene.phrases.order_by("speech", "start"):
            if not own[place_of(phrase)] and (is_whole or self.chance.random() < 0.5):
                listed = [candidate["uri"] for candidate in phrase.candidates]
                uri = self.chance.choice([*listed[:1] * 6, *listed[1:2], *NAMES.get(phrase.text, [])[:1], None])
                assert not self.say(scene, seat, place_of(phrase), uri, phrase.candidates), "an open phrase refuses"
        assert not is_whole or submit_scene(scene, seat)

    def mark_by_hand(self, scene, seat):
        name = self.chance.choice(["Rotterdam", "Norway"])
        for speech in scene.speeches.filter(text__contains=name).order_by("position"):
            place = PhraseSpan(speech.pk, start := speech.text.index(name), start + len(name))
            if not any(map(place.overlaps, self.reading(scene, seat.pk))):
                assert not self.say(scene, seat, place, self.chance.choice(NAMES[name]))

    def settle(self):
        owner = self.project.owners.earliest("pk")
        for found in read_revealed(self.project.scenes.all()):
            for entry in found.entries:
                if not entry.gold:
                    chosen = [entity.uri for said in entry.independent.values() if said for entity in said.entities]
                    assert not self.say(found.scene, None, entry.place, next(iter(chosen), None), ruler=owner)

    def say(self, scene, seat, place, uri, candidates=(), ruler=None):
        """Returns the refusal, if any."""
        earlier = scene.answers.filter(refusal="", **place._asdict()).order_by("pk")
        earlier = earlier.exclude(step="independent") if ruler else earlier.filter(step="independent", seat=seat)
        given = SubmittedAnswer(
            key=secrets.token_hex(16),
            replaces=earlier.values_list("key", flat=True).last(),
            step="ruling" if ruler else "independent",
            verdict="link" if uri else "nil",
            uris=[uri] if uri else [],
            revision=scene.revision,
            **place._asdict(),
        )
        self.offered[given.key] = uris_in(candidates)
        return save_answers(scene, seat, ruler or seat.user, [given])

    def reading(self, scene, seat):
        given = answers_by_scene(Answer.objects.filter(refusal="", scene=scene, seat=seat, step="independent"))
        return phrases_of_annotator(pooled_by_scene(scene.phrases.all())[scene.pk], given[scene.pk])

    def finish(self):
        for seat in self.project.seats.exclude(user=None):
            while scene := next_open_scene(seat):
                self.annotate(scene, seat, is_whole=True)
        open_consensus(self.project.pk)
        self.settle()
        assert make_release(self.project, None).left_out == []
        self.open_pages()
        assert {release: files_of(release) for release in self.releases} == self.releases

    def open_pages(self):
        client, project = Client(), self.project
        client.force_login(project.owners.earliest("pk"))
        for page in PAGES:
            assert client.get(reverse(page, args=[project.pk])).status_code == 200, page

    # What must hold

    def apply(self, change):
        """Make the change and check what it did. Returns False if it was refused, or there was nothing to change."""
        before = Snapshot()
        try:
            is_made = change(self) is not False
        except UserError as error:
            print(f"{change.__name__}: {error}")
            is_made = False
        else:
            print(change.__name__, "" if is_made else "(nothing to do)")
        after = Snapshot()
        assert after.answers == before.answers and before.submitted <= after.submitted
        assert {release: files_of(release) for release in self.releases} == self.releases

        reopened = [p for p in after.phrases.values() if p.revision != before.revision_of(p)]
        assert not reopened or (change.pools and is_made)
        for phrase in reopened:
            self.check_news(phrase, before)
        for _, place, _ in before.standing.keys() - after.standing.keys():
            assert any(place.overlaps(place_of(phrase)) for phrase in reopened), "an answer no longer counts"
        for phrase in (before.phrases[pk] for pk in before.phrases.keys() - after.phrases.keys()):
            assert not any(place.overlaps(place_of(phrase)) for _, place, _ in before.standing)
            assert not self.links_on(phrase), "a phrase is dropped that a run still finds"
        for scene in SampleScene.with_dropped.filter(frozen_revision__gt=0):
            assert scene.in_consensus or scene.phrases.filter(revision__gt=scene.frozen_revision), "open for nothing"
        if not change.resettles:
            for scene in before.gold.keys() - {phrase.scene_id for phrase in reopened}:
                assert before.gold[scene].items() <= after.gold[scene].items()
        return is_made

    def links_on(self, phrase):
        of_runs = (run_links(run, [phrase.speech_id])[phrase.speech_id] for run in self.project.pooled_runs.all())
        return [link for links in of_runs for link in links if link.start < phrase.end and phrase.start < link.end]

    def check_news(self, phrase, before):
        """A pooled run links these words. If they were a phrase before, it is to something that an answer missed."""
        place, links = place_of(phrase), self.links_on(phrase)
        assert links
        answers = [answer for (_, at, _), answer in before.standing.items() if at == place]
        if phrase.pk not in before.phrases or not answers:
            return
        at_first = uris_in(before.phrases[phrase.pk].candidates)  # for the answers that came with the data folder
        known = set.intersection(*(self.offered.get(answer.key, at_first) for answer in answers))
        active = set(self.project.seats.filter(is_active=True).values_list("pk", flat=True))
        known |= {uri for answer in answers if answer.seat in active for e in answer.entities for uri in e.uris}
        parted = self.project.identity_corrections.filter(kind__in=["split", "different"])
        known -= uris_in(side for row in parted for side in (row.entity, row.other))
        linked = [entity for link in links for entity in (link.entity, *link.contenders) if entity]
        assert any(known.isdisjoint(entity.uris) for entity in linked), f"{phrase.text} reopened without news"

    # Identity

    def correct(self, kind, others):
        entities = [row.entity for row in GoldTypes.of(self.project).gold_entities() if others(row.entity)]
        if not entities:
            return False
        entity = self.chance.choice(entities)
        wanted = NewCorrection(CorrectionKind(kind), entity.uri, [self.chance.choice(others(entity))])
        return carry_out(plan_corrections(self.project, [wanted]), None)

    @staticmethod
    def namesakes(entity):
        return [uri for name, uris in NAMES.items() if name in entity.label for uri in uris if uri not in entity.uris]

    @change(pools=True, resettles=True)
    def merge_entities(self):
        return self.correct("same", self.namesakes)

    @change(pools=True, resettles=True)
    def tell_entities_apart(self):
        return self.correct("different", self.namesakes)

    @change(pools=True, resettles=True)
    def split_entity(self):
        return self.correct("split", lambda entity: entity.same_as)

    @change(resettles=True)
    def replace_entity(self):
        return self.correct("replace", self.namesakes)

    @change(pools=True, resettles=True)
    def undo_correction(self):
        row = self.any_of(self.project.identity_corrections.filter(IdentityCorrection.STANDING))
        return bool(row) and carry_out(plan_undoing(self.project, row.pk), None)

    # Resources and runs

    @change()
    def load_corrected_register(self):
        text = REGISTER.read_text().replace(TIDEWELL, self.chance.choice([TIDEWELL, "urn:test:tidewell"]))
        (file := self.folder / REGISTER.name).write_text(text + "urn:test:norway,Norway,,party,,,,,,,\n")
        self.load(file)

    @change()
    def correct_term(self):
        if not (terms := register_corrections.terms_of(DAYLIGHT)):
            return False
        return register_corrections.correct_term(term_key(terms[0]), {"same_as": f"urn:test:{self.word()}"}, None)

    @change()
    def replace_knowledge_base(self):
        title = self.chance.choice(["Rotterdam", "Port of Rotterdam"])
        (anchors := self.folder / "anchors.tsv").write_text(f"mention\tentity\tcount\nRotterdam\t{title}\t3\n")
        build_kb([anchors], "en", kb := self.folder / f"{self.word()}.kb")
        install_knowledge_base("en", kb, replace=True)

    @change(pools=True)
    def refresh(self):
        """Apply the one that was left open, whatever has changed since. Else make one."""
        if not refreshing.open_refresh(self.project) and self.prepare_refresh() is False:
            return False
        try:
            refreshing.apply_refresh(refreshing.open_refresh(self.project))
        finally:
            refreshing.discard_refresh(self.project)

    @change()
    def prepare_refresh(self, systems=()):
        if not (refresh := refreshing.prepare_refresh(self.project, refreshing.RefreshChoice(systems=systems), None)):
            return False
        refreshing.perform_refresh(refresh)
        assert refresh.status == "finished", refresh.message
        return True

    @change(pools=True)
    def replace_run(self):
        change_system("names", self.table_of_names())
        self.prepare_refresh(self.project.runs.filter(system="names").exists() * ["names"])
        return self.refresh()

    @change(pools=True)
    def add_run(self):
        add_systems(self.project, ["names", self.chance.choice(["members", "parties"])])
        self.link()

    @change(pools=True)
    def link(self):
        link_project(project := self.project)
        assert {run.status for run in project.runs.all()} == {"finished"} and not project.is_linking

    def link_now_or_later(self):
        if self.chance.random() < 0.7:
            self.link()

    @change(pools=True)
    def remove_run(self):
        run_removal.remove_run(self.project, self.any_of(self.project.runs).system, None)

    # The sample and the rounds

    @change(pools=True)
    def extend_sample(self):
        words = sum(self.project.scenes.values_list("words", flat=True)) + 15
        extension = sample_changes.draw_extension(self.project, words, None, all_debates=self.chance.random() < 0.5)
        sample_changes.extend_sample(self.project, extension, None)
        self.link_now_or_later()

    @change(pools=True)
    def add_scene(self):
        debate = self.any_of(sample_changes.addable_debates(self.project))
        sample_changes.add_scene(self.project, self.any_of(debate.scenes).key, "Wanted", None)
        self.link_now_or_later()

    @change()
    def drop_scene(self):
        sample_changes.drop_scene(self.project, self.any_of(self.project.scenes).number, "Unwanted", None)

    @change(pools=True)
    def restore_scene(self):
        if not (scene := self.any_of(SampleScene.with_dropped.filter(is_dropped=True))):
            return False
        sample_changes.add_scene(self.project, scene.key, "Wanted after all", None)
        return self.link_now_or_later()

    @change()
    def open_pilot(self):
        return bool(open_consensus(self.project.pk))

    @change(resettles=True)
    def reopen_scene(self):
        scene = self.any_of(self.project.scenes.filter(SampleScene.IN_CONSENSUS))
        return bool(scene) and reopen_scene(scene)

    @change()
    def revise_guidelines(self):
        revise_guidelines(self.project, f"Rule {self.word()}", None)

    @change()
    def add_seat(self):
        seats.take_seat(seats.add_seat(self.project).invitation, self.newcomer())

    @change()
    def replace_annotator(self):
        seats.take_seat(seats.vacate_seat(self.any_of(self.project.seats)), self.newcomer())

    @change()
    def remove_seat(self):
        seats.close_seat(self.any_of(self.project.seats.filter(is_active=True)))

    @change()
    def switch_pairs(self):
        seats.set_pairs(self.project, not self.project.in_pairs)

    @change()
    def release(self):
        release = make_release(self.project, None)
        self.releases.setdefault(release, files_of(release))

    # Housekeeping

    @change()
    def rename(self):
        rename_project(self.project, f"Study {self.word()}")

    @change()
    def archive(self):
        set_archived(self.project, not self.project.is_archived)

    @change()
    def hand_over(self):
        change_owners(self.project, [self.newcomer().username], [self.any_of(self.project.owners).username])

    @change()
    def load_corrected_minutes(self):
        [file] = write_days(self.folder, [self.any_of(self.project.scenes).scene.debate.date.day])
        file.write_text(file.read_text().replace("A family", f"Family {self.word()}"))
        self.load(file)

    @change()
    def undo_load(self):
        load = self.any_of(Load.objects.filter(is_undone=False).exclude(debates__in=self.sampled_debates()))
        return bool(load) and corpus_removal.undo_load(load)

    @change()
    def remove_debate(self):
        self.load(*write_days(self.folder, [self.chance.randrange(19, 29)]))  # so that there is always one
        unsampled = Debate.objects.filter(is_current=True).exclude(key__in=self.sampled_debates().values("key"))
        dropped = unsampled.filter(pk__in=SampleScene.with_dropped.values("scene__debate"))
        debate = self.any_of(dropped) or self.any_of(unsampled)
        return bool(debate) and corpus_removal.remove_debate(debate)

    def sampled_debates(self):
        return sampled_debates(self.project)

    def any_of(self, rows):
        return self.chance.choice(list(rows.order_by("pk")) or [None])

    def word(self):
        return f"w{self.chance.randrange(10**9)}"

    def newcomer(self):
        return User.objects.create_user(self.word())

    def table_of_names(self):
        rows = (f"{name},{self.chance.choice(NAMES[name])}\n" for name in self.chance.sample(list(NAMES), 3))
        (file := self.folder / "names.csv").write_text("name,uri\n" + "".join(rows))
        return file

    def load(self, file):
        perform_load(load := create_load([file], file.name))
        assert load.status == "finished", load.message


class Snapshot:
    """The answers and what follows from them, in dropped scenes too."""

    def __init__(self):
        self.answers = list(Answer.objects.order_by("pk").values())
        self.submitted = set(Submission.objects.values_list("scene", "seat"))
        self.phrases = Phrase.objects.in_bulk()
        pooled, by_seat = pooled_by_scene(Phrase.objects.all()), defaultdict(list)
        for scene, answers in answers_by_scene(Answer.objects.filter(refusal="", step="independent")).items():
            for answer in answers:
                by_seat[scene, answer.seat].append(answer)
        self.standing = {
            (scene, place, seat): answer
            for (scene, seat), answers in by_seat.items()
            for place, answer in phrases_of_annotator(pooled[scene], answers).items()
            if answer
        }
        self.gold = {
            found.scene.pk: {entry.place: entry.gold.entities for entry in found.entries if entry.gold}
            for found in read_revealed(SampleScene.with_dropped.all())
        }

    def revision_of(self, phrase):
        return self.phrases[phrase.pk].revision if phrase.pk in self.phrases else None


def play(seed):
    """For a process of its own, on the only project of its data folder."""
    setup_test_environment()
    with TemporaryDirectory() as folder:
        Study(seed, Path(folder)).play()
