"""Linkers that know one parliament well: its members, its government and its parties."""

from pathlib import Path

from linkers.specialist.joint_linker import JointLinker
from linkers.specialist.member_linker import MemberLinker
from linkers.specialist.party_linker import PartyLinker
from linkers.specialist.profile_files import Profiles
from linkers.specialist.rules import PAPER_RULES, SPECIALIST_RULES
from linkers.specialist.table_linker import TableLinker
from linkers.systems import Linker, Resources


def parties(resources: Resources) -> PartyLinker:
    return PartyLinker(resources.register, Profiles(resources.profiles), by_date=True)


def members(resources: Resources) -> MemberLinker:
    return MemberLinker(resources.register, Profiles(resources.profiles), SPECIALIST_RULES)


def specialist(resources: Resources) -> Linker:
    return JointLinker(members(resources), parties(resources))


def paper(resources: Resources) -> Linker:
    register, profiles = resources.register, Profiles(resources.profiles)
    return JointLinker(MemberLinker(register, profiles, PAPER_RULES), PartyLinker(register, profiles, by_date=False))


def dictionary(resources: Resources, table: str | Path) -> Linker:
    linker = TableLinker(Path(table))
    for warning in linker.warnings:
        resources.tell(warning)
    return linker


def check_dictionary(path: Path) -> list[str]:
    """What the user should know about a table of names. An unusable one raises BadFile."""
    return TableLinker(path).warnings
