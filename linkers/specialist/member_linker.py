"""Members of parliament and government, by name, office or seat."""

from collections.abc import Iterator

from linkers.debate import Debate
from linkers.links import Link
from linkers.register import Register
from linkers.specialist.cast import Cast
from linkers.specialist.conversation import Conversation
from linkers.specialist.mentions import Kind, Mention, find_mentions, next_in_list
from linkers.specialist.profile import Profile
from linkers.specialist.profile_files import Profiles
from linkers.specialist.roll import Roll
from linkers.specialist.rules import Rules
from linkers.specialist.rules.finding import Finding
from linkers.specialist.rules.offices import by_apposition

SYSTEM = "members"
MOST_CONTENDERS = 5  # each is a candidate that an annotator has to read


class MemberLinker:
    def __init__(self, register: Register, profiles: Profiles, rules: Rules) -> None:
        self._register, self._profiles, self._rules = register, profiles, rules
        self._rolls: dict[Profile, Roll] = {}

    def link(self, debate: Debate) -> list[list[Link]]:
        profile = self._profiles.choose(debate.parliament, debate.language)
        roll = self._rolls.setdefault(profile, Roll(self._register, profile))
        talk = Conversation(Cast(debate, roll))
        links = []
        for at, speech in enumerate(debate.speeches):
            talk.give_floor(at)
            links.append(self._link_speech(speech.text, talk))
        return links

    def _link_speech(self, text: str, talk: Conversation) -> list[Link]:
        found: list[tuple[Mention, Finding]] = []
        covered = 0
        starts_a_name = talk.cast.starts_a_name if Kind.NAME in self._rules else None
        for first in find_mentions(text, talk.cast.profile, starts_a_name):
            if first.start < covered:
                continue
            if first.cue.kind is Kind.NOBODY:
                covered = first.end
            for mention, finding in self._resolve(first, talk):
                covered = finding.end
                if finding.score and mention.cue.kind is not Kind.NAMED_AFTER:
                    if (
                        found
                        and Kind.NAME in self._rules
                        and (better := by_apposition(*found[-1], mention, finding, talk))
                    ):
                        found[-1] = (found[-1][0], better)
                    talk.note(finding.people[0], finding.end, finding.explicit, by_office=bool(mention.cue.office))
                found.append((mention, finding))
        return [_link(mention, finding, talk) for mention, finding in found if finding.people]

    def _resolve(self, mention: Mention | None, talk: Conversation) -> Iterator[tuple[Mention, Finding]]:
        """The first rule's finding for a mention, and for each later item if it opens a list."""
        while mention:
            finding = None
            for rule in self._rules.get(mention.cue.kind, ()):
                if finding := rule(mention, talk):
                    yield mention, finding
                    break
            mention = next_in_list(mention, finding.end, talk.cast.profile) if finding and mention.cue.plural else None


def _link(mention: Mention, finding: Finding, talk: Conversation) -> Link:
    # A motion is not its mover, so only the name in "motion-Vale" is linked.
    is_compound = mention.cue.kind is Kind.NAMED_AFTER and mention.end > mention.start
    start = mention.end + 1 if is_compound else mention.start
    if finding.score is None:
        people = sorted(finding.people, key=talk.recency, reverse=True)[:MOST_CONTENDERS]
        return Link(start, finding.end, None, SYSTEM, None, finding.reason, tuple(person.entity for person in people))
    return Link(start, finding.end, finding.people[0].entity, SYSTEM, finding.score, finding.reason)
