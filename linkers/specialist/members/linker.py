"""Members of parliament and government, by name, office or seat."""

from linkers.debate import Debate
from linkers.links import Link
from linkers.register import Register
from linkers.specialist.members.conversation import Conversation
from linkers.specialist.members.debate_people import DebatePeople
from linkers.specialist.members.mentions import (
    LOOK_BACK,
    Cue,
    Kind,
    Mention,
    add_bare_names,
    cue_dictionary,
    next_in_list,
)
from linkers.specialist.members.register_index import RegisterIndex
from linkers.specialist.members.rules import Rules
from linkers.specialist.members.rules.finding import Finding
from linkers.specialist.members.rules.offices import by_apposition
from linkers.specialist.name_search import Dictionary, Hit
from linkers.specialist.profiles.loading import Profiles
from linkers.specialist.profiles.profile import Profile

SYSTEM = "members"
MOST_CONTENDERS = 5  # each is a candidate that an annotator has to read


class MemberLinker:
    def __init__(self, register: Register, profiles: Profiles, rules: Rules) -> None:
        self._register, self._profiles, self._rules = register, profiles, rules
        self._goes_further = Kind.NAME in rules  # than the paper, which needs a form of address or an office
        self._rolls: dict[Profile, RegisterIndex] = {}

    def link(self, debate: Debate) -> list[list[Link]]:
        return self.link_hits(debate, self.dictionary(debate).find_in_each([each.text for each in debate.speeches]))

    def dictionary(self, debate: Debate) -> Dictionary[Cue]:
        return cue_dictionary(self._profiles.choose(debate.parliament, debate.language))

    def link_hits(self, debate: Debate, mentions: list[list[Hit[Cue]]]) -> list[list[Link]]:
        profile = self._profiles.choose(debate.parliament, debate.language)
        if profile not in self._rolls:
            self._rolls[profile] = RegisterIndex(self._register, profile)
        talk = Conversation(DebatePeople(debate, self._rolls[profile]))
        texts = [speech.text for speech in debate.speeches]
        if self._goes_further:
            add_bare_names(mentions, texts, talk.cast.name_starts)
        links = []
        for at, hits in enumerate(mentions):
            talk.give_floor(at)
            links.append(self._link_speech(texts[at], hits, talk) if hits else [])
        return links

    def _link_speech(self, text: str, hits: list[Hit[Cue]], talk: Conversation) -> list[Link]:
        found: list[tuple[Mention, Finding]] = []
        covered = 0
        for start, end, cues in hits:
            if start < covered:
                continue
            cue = cues[0]
            if cue.kind is Kind.NOBODY:
                covered = end
                continue
            mention: Mention | None = Mention(text, start, end, cue)
            while mention and (finding := self._resolve(mention, talk)):
                covered = finding.end
                if finding.score and cue.kind is not Kind.NAMED_AFTER:
                    if found and self._goes_further and start - found[-1][1].end < LOOK_BACK:
                        found[-1] = found[-1][0], by_apposition(*found[-1], mention, finding, talk) or found[-1][1]
                    talk.note(finding.people[0], finding.end, finding.explicit, cue.office is not None)
                found.append((mention, finding))
                mention = next_in_list(mention, finding.end, talk.cast.profile) if cue.plural else None
        return [_link(mention, finding, talk) for mention, finding in found if finding.people]

    def _resolve(self, mention: Mention, talk: Conversation) -> Finding | None:
        for rule in self._rules.get(mention.cue.kind, ()):
            if finding := rule(mention, talk):
                return finding
        return None


def _link(mention: Mention, finding: Finding, talk: Conversation) -> Link:
    # A motion is not its mover, so only the name in "motion-Vale" is linked.
    is_compound = mention.cue.kind is Kind.NAMED_AFTER and mention.end > mention.start
    start = mention.end + 1 if is_compound else mention.start
    if finding.score is None:
        people = sorted(finding.people, key=talk.recency, reverse=True)[:MOST_CONTENDERS]
        return Link(start, finding.end, None, SYSTEM, None, finding.reason, tuple(person.entity for person in people))
    return Link(start, finding.end, finding.people[0].entity, SYSTEM, finding.score, finding.reason)
