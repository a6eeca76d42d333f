"""Links members of parliament and government, by name, office or seat."""

from dataclasses import replace
from functools import cache, lru_cache, partial

from linkers.debate import Debate
from linkers.links import Link
from linkers.register import Register
from linkers.specialist.learning import base_profile, learn_profile
from linkers.specialist.members.conversation import Conversation
from linkers.specialist.members.debate_people import DebatePeople
from linkers.specialist.members.mentions import (
    LOOK_BACK,
    Cue,
    CueKind,
    Mention,
    add_bare_names,
    cue_dictionary,
    next_in_list,
    titles_after,
)
from linkers.specialist.members.register_index import RegisterIndex
from linkers.specialist.members.rules import Rules
from linkers.specialist.members.rules.common import Decision
from linkers.specialist.members.rules.offices import BESIDE, by_apposition
from linkers.specialist.name_search import Dictionary, NameHit
from linkers.specialist.profiles.loading import Profiles
from linkers.specialist.profiles.profile import NO_PROFILE, Profile

SYSTEM = "members"
BORROWED_SCORE = 0.7  # the most for a link by another parliament's profile
MOST_CONTENDERS = 5  # each is a candidate that an annotator has to read


class MemberLinker:
    def __init__(self, register: Register, profiles: Profiles, rules: Rules) -> None:
        self._profiles, self._rules = profiles, rules
        self._beyond_paper = CueKind.NAME in rules  # the paper's rules need a form of address or an office
        self._index_for = cache(partial(RegisterIndex, register))
        self._base_profile = cache(partial(base_profile, register))
        self._learned = lru_cache(maxsize=1)(self._learn)  # asked for the dictionary, and again for the links

    def _index(self, debate: Debate) -> RegisterIndex:
        profile = self._profiles.choose(debate.parliament, debate.language)
        return self._learned(debate) if profile is NO_PROFILE else self._index_for(profile)

    def _learn(self, debate: Debate) -> RegisterIndex:
        index = self._index_for(self._base_profile())
        return index.with_words_of(learn_profile(debate, index.register, index.profile))

    def link(self, debate: Debate) -> list[list[Link]]:
        return self.link_hits(debate, self.dictionary(debate).find_in_each([each.text for each in debate.speeches]))

    def dictionary(self, debate: Debate) -> Dictionary[Cue]:
        return cue_dictionary(self._index(debate).profile)

    def link_hits(self, debate: Debate, mentions: list[list[NameHit[Cue]]]) -> list[list[Link]]:
        people = DebatePeople(debate, self._index(debate))
        texts = [speech.text for speech in debate.speeches]
        if self._beyond_paper:
            add_bare_names(mentions, texts, people.name_starts)
        links = self._link_speeches(texts, mentions, Conversation(people))
        if people.lessons:  # a post that the text gives to someone also explains the mentions before that place
            links = self._link_speeches(texts, mentions, Conversation(people))
        return links

    def _link_speeches(
        self, texts: list[str], mentions: list[list[NameHit[Cue]]], context: Conversation
    ) -> list[list[Link]]:
        links = []
        for at, hits in enumerate(mentions):
            context.start_speech(at)
            links.append(self._link_speech(texts[at], hits, context) if hits else [])
        return links

    def _link_speech(self, text: str, hits: list[NameHit[Cue]], context: Conversation) -> list[Link]:
        decided: list[tuple[Mention, Decision]] = []
        covered = 0
        address: Mention | None = None  # the last one that had no name after it
        for start, end, cues in hits:
            if start < covered:
                continue
            cue = cues[0]
            if cue.kind is CueKind.NOBODY:
                covered = end
                continue
            mention: Mention | None = _opened(text, start, end, cue, address, context.profile)
            address = mention if cue.kind is CueKind.ADDRESS else address
            while mention and (decision := self._resolve(mention, context)):
                covered, address = decision.end, None
                if cue.kind is not CueKind.NAMED_AFTER:
                    if decided and self._beyond_paper and start - decided[-1][1].end < LOOK_BACK:
                        mention = _after_office(decided, mention, decision, context)
                    if decision.score:
                        by_office = mention.cue.office is not None or _is_apposed(decided, decision)
                        context.note(decision.people[0], decision.end, decision.explicit, by_office)
                decided.append((mention, decision))
                mention = next_in_list(mention, decision.end, context.profile) if cue.plural else None
        return [_link(mention, decision, context) for mention, decision in decided if decision.people]

    def _resolve(self, mention: Mention, context: Conversation) -> Decision | None:
        for rule in self._rules.get(mention.cue.kind, ()):
            if decision := rule(mention, context):
                return decision
        return None


def _opened(text: str, start: int, end: int, cue: Cue, address: Mention | None, profile: Profile) -> Mention:
    """A mention, with the gender of a form of address that leads up to it: "Madame le ministre"."""
    if address and address.cue.gender and 0 < start - address.end < LOOK_BACK and cue.kind is not CueKind.NAME:
        between = text[address.end : start]
        if profile.words.determiners.issuperset(between.lower().split()) and "\n" not in between:
            return Mention(text, start, end, cue._replace(gender=address.cue.gender), is_addressed=True)
    # "miniszter asszony"
    if cue.office and profile.addresses.after and (titles := titles_after(text, end, profile)[1]) and titles[-1].gender:
        return Mention(text, start, end, cue._replace(gender=titles[-1].gender))
    return Mention(text, start, end, cue)


def _after_office(
    decided: list[tuple[Mention, Decision]], name: Mention, found: Decision, context: Conversation
) -> Mention:
    """Let a name decide the office before it. With only a space between them, they become one mention."""
    title, earlier = decided[-1]
    settled = by_apposition(title, earlier, name, found, context)
    if settled is earlier:
        return name
    if context.mentions and context.mentions[-1].end == earlier.end:
        context.mentions.pop()
    if name.start == earlier.end + 1 and not name.cue.plural:
        return decided.pop()[0]
    decided[-1] = title, settled
    return name


def _is_apposed(decided: list[tuple[Mention, Decision]], found: Decision) -> bool:
    """Whether the mention before this name is the same person's office."""
    before = decided[-1][1] if decided else None
    return before is not None and before.reason == BESIDE and before.people[0] is found.people[0]


def _doubted(decision: Decision) -> Decision:
    """Another parliament may use the same words differently, so only a mention that says who it is gets a link."""
    reason = f"{decision.reason}, by another parliament's profile"
    score = min(decision.score or 0, BORROWED_SCORE) if decision.explicit else None
    return replace(decision, reason=reason, score=score)


def _link(mention: Mention, decision: Decision, context: Conversation) -> Link:
    # A motion is not its mover, so only the name in "motion-Vale" is linked.
    is_compound = mention.cue.kind is CueKind.NAMED_AFTER and mention.end > mention.start
    start = mention.end + 1 if is_compound else mention.start
    if decision.score and context.is_borrowed:
        decision = _doubted(decision)
    if decision.score is None:
        people = sorted(decision.people, key=context.recency, reverse=True)[:MOST_CONTENDERS]
        return Link(start, decision.end, None, SYSTEM, None, decision.reason, tuple(person.entity for person in people))
    return Link(start, decision.end, decision.people[0].entity, SYSTEM, decision.score, decision.reason)
