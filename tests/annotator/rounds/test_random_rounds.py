"""Two annotators and an owner act at random through the pages' own addresses, and the rules must hold throughout."""

import random
from itertools import combinations, pairwise

import pytest

from annotator.rounds.agreement import project_agreement
from annotator.rounds.gold import collect_gold
from annotator.rounds.models import Answer
from annotator.rounds.pools import add_systems, link_project
from benchmark.annotation.answers import PhraseSpan
from tests.ferry_debate import DAYLIGHT, HARBOUR


def place_of(found):
    return PhraseSpan(found["speech"], found["start"], found["end"])


def meaning(answer):
    return answer["verdict"], set(answer["uris"]), answer["parts"]


class Round:
    def __init__(self, seed, owner, annotators):
        self.chance, self.owner, self.annotators = random.Random(seed), owner, annotators
        self.project = owner.project
        self.speech = owner.place("Rotterdam")["speech"]
        self.sent = set()

    @property
    def in_consensus(self):
        return self.project.scenes.get(number=1).in_consensus

    def say(self, person, place, step="independent", **choice):
        given = person.given(place._asdict(), step=step, **choice)
        reply = person.deliver(given).json()
        if self.chance.random() < 0.2:
            assert person.deliver(given).json() == reply
        self.sent.add(given["key"])
        if step == "independent":
            assert (given["key"] in str(person.state()["answers"])) == (not reply["refused"])

    def choice(self, place, may_split):
        gap = self.chance.choice([place.start + 2, place.start + 4])
        split = {"parts": [(place.start, gap), (gap + 1, place.end)]}
        links = [{"verdict": "link", "uris": [uri]} for uri in (DAYLIGHT, DAYLIGHT, HARBOUR)]
        return self.chance.choice([*links, {"verdict": "nil"}, {}, {"verdict": None}, *[split] * 3 * may_split])

    def act(self):
        person = self.chance.choice(self.annotators)
        state = person.state(page="consensus" if self.in_consensus else "workbench")
        pooled = list(map(place_of, state["phrases"]))
        start = self.chance.randrange(36, 56)  # around the first "Daylight", so that things collide
        marked = PhraseSpan(self.speech, start, start + self.chance.randint(2, 8))
        known = list(map(place_of, state.get("entries") or state["answers"]))
        place = self.chance.choice(self.chance.choice([pooled, known or pooled, [marked]]))
        choice = self.choice(place, may_split=place in pooled)
        if not self.in_consensus:
            self.say(person, place, revision=self.chance.choice([1, *[state["revision"]] * 4]), **choice)
        elif self.chance.random() < 0.3:
            self.say(self.owner, place, "ruling", **choice)
        else:
            for person in self.chance.sample(self.annotators, self.chance.randint(1, 2)):
                self.say(person, place, "proposal", **choice)

    def finish(self, person):
        answers = {place_of(answer): answer for answer in person.state()["answers"]}
        for whole, answer in answers.items():
            for part in (PhraseSpan(whole.speech, *part) for part in answer["parts"]):
                if not answers.get(part, {}).get("verdict"):
                    self.say(person, part, verdict="nil")
        person.finish()

    def entries(self):
        return self.owner.state(page="consensus")["entries"]

    def check(self):
        entries = self.entries()
        settled = [entry for entry in entries if entry["gold"]]
        for entry in settled:
            voices = entry["history"] or entry["independent"]
            backers = {said["author"] for said in voices if meaning(said) == meaning(entry["gold"])}
            assert len(backers) > 1 or entry["gold"]["step"] == "ruling"
            assert {PhraseSpan(entry["speech"], *part) for part in entry["gold"]["parts"]} <= set(
                map(place_of, entries)
            )
        mentions = [place_of(entry) for entry in settled if entry["gold"]["verdict"] != "not-a-mention"]
        assert not any(one.overlaps(other) for one, other in combinations(mentions, 2))

    def settle(self):
        for _ in range(3):
            for entry in self.entries():
                for person in self.annotators * (not entry["gold"]):
                    self.say(person, place_of(entry), "proposal")


@pytest.mark.parametrize("systems", [["members"]])
@pytest.mark.parametrize("seed", range(3))
def test_whatever_people_do_nothing_is_lost_and_the_gold_is_sound(seed, project, owner, ada, ben):
    def add_a_system():
        add_systems(project, ["parties"])
        link_project(project)

    play = Round(seed, owner, [ada, ben])
    for event in [*play.chance.sample([add_a_system, lambda: owner.post("reopen", 1)], 2), None]:
        for person in play.annotators:
            while not play.in_consensus and play.chance.random() < 0.9:
                play.act()
            play.finish(person)
        for person in play.annotators:
            play.finish(person)
        for _ in range(12):
            play.check()
            play.act()
        if event:
            event()
    play.settle()
    play.check()

    assert play.sent <= set(Answer.objects.values_list("key", flat=True))
    project.refresh_from_db()
    contents = collect_gold(project)
    assert not contents.provenance.left_out
    assert all(one.end <= other.start for speech in contents.gold for one, other in pairwise(speech.links))
    assert all(
        figure.value is None or figure.value <= 1 for row in project_agreement(project) for figure in row.figures
    )
