"""The specialist systems, each built from an installation's resources."""

from functools import lru_cache, partial
from pathlib import Path

from linkers.debate import Debate
from linkers.links import Link, prefer
from linkers.register import Register
from linkers.specialist.dictionary import TableLinker
from linkers.specialist.members.linker import MemberLinker
from linkers.specialist.members.mentions import Cue
from linkers.specialist.members.rules import PAPER_RULES, SPECIALIST_RULES, Rules
from linkers.specialist.name_search import Dictionary, NameHit
from linkers.specialist.own_parliament import OwnParliament
from linkers.specialist.parties import PartyLinker
from linkers.specialist.profiles.loading import Profiles
from linkers.specialist.profiles.profile import Party
from linkers.systems import Linker, Resources


def parties(resources: Resources) -> Linker:
    return OwnParliament(resources, partial(PartyLinker, by_date=True))


def members(resources: Resources) -> Linker:
    return OwnParliament(resources, partial(MemberLinker, rules=SPECIALIST_RULES))


def specialist(resources: Resources) -> Linker:
    return OwnParliament(resources, partial(JointLinker, rules=SPECIALIST_RULES, by_date=True))


def paper(resources: Resources) -> Linker:
    return OwnParliament(resources, partial(JointLinker, rules=PAPER_RULES, by_date=False))


def dictionary(resources: Resources, table: str | Path) -> Linker:
    linker = TableLinker(Path(table))
    for warning in linker.warnings:
        resources.tell(warning)
    return linker


def check_dictionary(path: Path) -> list[str]:
    """What the user should know about a table of names. An unusable one raises BadFile."""
    return TableLinker(path).warnings


class JointLinker:
    """Links members and parties in one scan of the text. Where the two overlap, the member is kept."""

    def __init__(self, register: Register, profiles: Profiles, rules: Rules, by_date: bool) -> None:
        self._members, self._parties = MemberLinker(register, profiles, rules), PartyLinker(register, profiles, by_date)
        self._combined = lru_cache(maxsize=64)(
            lambda cues, names: Dictionary[Cue | Party | None]([*cues.entries, *names.entries], cues.inflection)
        )

    def link(self, debate: Debate) -> list[list[Link]]:
        dictionary = self._combined(self._members.dictionary(debate), self._parties.dictionary(debate))
        cues: list[list[NameHit[Cue]]] = [[] for _ in debate.speeches]
        names: list[list[NameHit[Party | None]]] = [[] for _ in debate.speeches]
        for at, hits in enumerate(dictionary.find_in_each([each.text for each in debate.speeches])):
            for start, end, values in hits:
                if isinstance(cue := values[0], Cue):
                    cues[at].append((start, end, [cue]))
                else:
                    names[at].append((start, end, [value for value in values if not isinstance(value, Cue)]))
        both = zip(self._members.link_hits(debate, cues), self._parties.link_hits(debate, names), strict=True)
        return [prefer((members, parties)) if members and parties else members or parties for members, parties in both]
