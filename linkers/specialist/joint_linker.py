"""Members and parties at once, in one scan of the text."""

from linkers.debate import Debate
from linkers.links import Link, prefer
from linkers.specialist.members.linker import MemberLinker
from linkers.specialist.members.mentions import Cue
from linkers.specialist.name_search import Dictionary, Hit
from linkers.specialist.parties import PartyLinker
from linkers.specialist.profiles.profile import Party

Cues = Dictionary[Cue]
Parties = Dictionary[Party | None]


class JointLinker:
    """Where the two overlap, the member is kept."""

    def __init__(self, members: MemberLinker, parties: PartyLinker) -> None:
        self._members, self._parties = members, parties
        self._dictionaries: dict[tuple[Cues, Parties], Dictionary[Cue | Party | None]] = {}

    def link(self, debate: Debate) -> list[list[Link]]:
        halves = self._members.dictionary(debate), self._parties.dictionary(debate)
        if halves not in self._dictionaries:
            self._dictionaries[halves] = Dictionary([*halves[0].entries, *halves[1].entries])
        cues: list[list[Hit[Cue]]] = [[] for _ in debate.speeches]
        names: list[list[Hit[Party | None]]] = [[] for _ in debate.speeches]
        for at, hits in enumerate(self._dictionaries[halves].find_in_each([each.text for each in debate.speeches])):
            for start, end, values in hits:
                if isinstance(cue := values[0], Cue):
                    cues[at].append((start, end, [cue]))
                else:
                    names[at].append((start, end, [value for value in values if not isinstance(value, Cue)]))
        both = zip(self._members.link_hits(debate, cues), self._parties.link_hits(debate, names), strict=True)
        return [prefer((members, parties)) if members and parties else members or parties for members, parties in both]
