"""Members of parliament and government, by name or by office."""

from collections.abc import Iterator, Sequence

from linkers.debate import Debate, Speech
from linkers.links import Link
from linkers.register import Register
from linkers.specialist.cast import Cast
from linkers.specialist.mentions import find_mentions
from linkers.specialist.profile import Profile
from linkers.specialist.profile_files import Profiles
from linkers.specialist.rules import Finding, Rule

SYSTEM = "members"
MOST_CONTENDERS = 5  # each is a candidate that an annotator has to read


class MemberLinker:
    """Each mention goes to the rules in turn, until one has a finding."""

    def __init__(self, register: Register, rules: Sequence[Rule]) -> None:
        self._register, self._rules = register, rules

    def link(self, debate: Debate) -> list[list[Link]]:
        profile = Profiles().choose(debate.parliament, debate.language)
        cast = Cast(debate, self._register, profile)
        return [list(self._link_speech(speech, cast, profile)) for speech in debate.speeches]

    def _link_speech(self, speech: Speech, cast: Cast, profile: Profile) -> Iterator[Link]:
        cast.give_floor(speech.speaker)
        covered = 0
        for mention in find_mentions(speech.text, profile):
            if mention.start < covered:
                continue
            finding = next(filter(None, (rule(mention, cast) for rule in self._rules)), None)
            if finding and finding.people:
                covered = finding.end
                yield _link(mention.start, finding, cast)


def _link(start: int, finding: Finding, cast: Cast) -> Link:
    if finding.score is None:
        people = sorted(finding.people, key=lambda person: -person.last_mention)[:MOST_CONTENDERS]
        return Link(start, finding.end, None, SYSTEM, None, finding.reason, tuple(person.entity for person in people))
    cast.note_mention(finding.people[0])
    return Link(start, finding.end, finding.people[0].entity, SYSTEM, finding.score, finding.reason)
