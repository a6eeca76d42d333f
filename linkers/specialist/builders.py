"""Builds each specialist system from an installation's resources."""

from functools import partial
from pathlib import Path

from linkers.register import Register
from linkers.specialist.dictionary import TableLinker
from linkers.specialist.joint_linker import JointLinker
from linkers.specialist.members.linker import MemberLinker
from linkers.specialist.members.rules import PAPER_RULES, SPECIALIST_RULES, Rules
from linkers.specialist.own_parliament import OwnParliament
from linkers.specialist.parties import PartyLinker
from linkers.specialist.profiles.loading import Profiles
from linkers.systems import Linker, Resources


def parties(resources: Resources) -> Linker:
    return OwnParliament(resources, partial(PartyLinker, by_date=True))


def members(resources: Resources) -> Linker:
    return OwnParliament(resources, partial(MemberLinker, rules=SPECIALIST_RULES))


def specialist(resources: Resources) -> Linker:
    return OwnParliament(resources, partial(_joint, rules=SPECIALIST_RULES, by_date=True))


def paper(resources: Resources) -> Linker:
    return OwnParliament(resources, partial(_joint, rules=PAPER_RULES, by_date=False))


def _joint(register: Register, profiles: Profiles, rules: Rules, by_date: bool) -> Linker:
    return JointLinker(MemberLinker(register, profiles, rules), PartyLinker(register, profiles, by_date))


def dictionary(resources: Resources, table: str | Path) -> Linker:
    linker = TableLinker(Path(table))
    for warning in linker.warnings:
        resources.tell(warning)
    return linker


def check_dictionary(path: Path) -> list[str]:
    """What the user should know about a table of names. An unusable one raises BadFile."""
    return TableLinker(path).warnings
