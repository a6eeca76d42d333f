"""Keeps the people of other parliaments out of a debate."""

from collections.abc import Callable
from functools import cache

from linkers.debate import Debate
from linkers.links import Link
from linkers.register import Register
from linkers.register.names import Words
from linkers.specialist.profiles.loading import Profiles
from linkers.systems import Linker, Resources


def parties_of(debate: Debate, profiles: Profiles) -> frozenset[Words]:
    """The party names of a debate's parliament, or none if its profile is borrowed from another parliament."""
    profile = profiles.choose(debate.parliament, debate.language)
    return frozenset(profile.party_names if debate.parliament in ("", profile.parliament) else ())


class OwnParliament:
    """Links each debate against its parliament's part of the register, with one linker for each part."""

    def __init__(self, resources: Resources, build: Callable[[Register, Profiles], Linker]) -> None:
        self._register, self._profiles = resources.register, Profiles(resources.profiles)
        self._linker_for = cache(lambda part: build(part, self._profiles))

    def link(self, debate: Debate) -> list[list[Link]]:
        return self._linker_for(self._register.part_for(debate, parties_of(debate, self._profiles))).link(debate)
