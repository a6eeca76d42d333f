"""Links members of parliament and government, by name, office or seat."""

from functools import cache, partial

from linkers.debate import Debate
from linkers.links import Link
from linkers.register import Register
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
)
from linkers.specialist.members.register_index import RegisterIndex
from linkers.specialist.members.rules import Rules
from linkers.specialist.members.rules.common import Decision
from linkers.specialist.members.rules.offices import by_apposition
from linkers.specialist.name_search import Dictionary, NameHit
from linkers.specialist.profiles.loading import Profiles

SYSTEM = "members"
MOST_CONTENDERS = 5  # each is a candidate that an annotator has to read


class MemberLinker:
    def __init__(self, register: Register, profiles: Profiles, rules: Rules) -> None:
        self._profiles, self._rules = profiles, rules
        self._beyond_paper = CueKind.NAME in rules  # the paper's rules need a form of address or an office
        self._index_for = cache(partial(RegisterIndex, register))

    def link(self, debate: Debate) -> list[list[Link]]:
        return self.link_hits(debate, self.dictionary(debate).find_in_each([each.text for each in debate.speeches]))

    def dictionary(self, debate: Debate) -> Dictionary[Cue]:
        return cue_dictionary(self._profiles.choose(debate.parliament, debate.language))

    def link_hits(self, debate: Debate, mentions: list[list[NameHit[Cue]]]) -> list[list[Link]]:
        profile = self._profiles.choose(debate.parliament, debate.language)
        context = Conversation(DebatePeople(debate, self._index_for(profile)))
        texts = [speech.text for speech in debate.speeches]
        if self._beyond_paper:
            add_bare_names(mentions, texts, context.people.name_starts)
        links = []
        for at, hits in enumerate(mentions):
            context.start_speech(at)
            links.append(self._link_speech(texts[at], hits, context) if hits else [])
        return links

    def _link_speech(self, text: str, hits: list[NameHit[Cue]], context: Conversation) -> list[Link]:
        decided: list[tuple[Mention, Decision]] = []
        covered = 0
        for start, end, cues in hits:
            if start < covered:
                continue
            cue = cues[0]
            if cue.kind is CueKind.NOBODY:
                covered = end
                continue
            mention: Mention | None = Mention(text, start, end, cue)
            while mention and (decision := self._resolve(mention, context)):
                covered = decision.end
                if decision.score and cue.kind is not CueKind.NAMED_AFTER:
                    if decided and self._beyond_paper:
                        title, earlier = decided[-1]
                        if start - earlier.end < LOOK_BACK:
                            decided[-1] = title, by_apposition(title, earlier, mention, decision, context) or earlier
                    context.note(decision.people[0], decision.end, decision.explicit, cue.office is not None)
                decided.append((mention, decision))
                mention = next_in_list(mention, decision.end, context.profile) if cue.plural else None
        return [_link(mention, decision, context) for mention, decision in decided if decision.people]

    def _resolve(self, mention: Mention, context: Conversation) -> Decision | None:
        for rule in self._rules.get(mention.cue.kind, ()):
            if decision := rule(mention, context):
                return decision
        return None


def _link(mention: Mention, decision: Decision, context: Conversation) -> Link:
    # A motion is not its mover, so only the name in "motion-Vale" is linked.
    is_compound = mention.cue.kind is CueKind.NAMED_AFTER and mention.end > mention.start
    start = mention.end + 1 if is_compound else mention.start
    if decision.score is None:
        people = sorted(decision.people, key=context.recency, reverse=True)[:MOST_CONTENDERS]
        return Link(start, decision.end, None, SYSTEM, None, decision.reason, tuple(person.entity for person in people))
    return Link(start, decision.end, decision.people[0].entity, SYSTEM, decision.score, decision.reason)
