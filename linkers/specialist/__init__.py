"""Linkers that know one parliament well: its members, its government and its parties."""

from linkers.specialist.member_linker import MemberLinker
from linkers.specialist.party_linker import PartyLinker
from linkers.specialist.rules import PAPER_RULES
from linkers.systems import Linker, PreferenceOrder, Resources


def parties(resources: Resources) -> Linker:
    return PartyLinker(resources.register)


def members(resources: Resources) -> Linker:
    return MemberLinker(resources.register, PAPER_RULES)


def specialist(resources: Resources) -> Linker:
    return PreferenceOrder([members(resources), parties(resources)])
