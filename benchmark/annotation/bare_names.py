"""Finds the name inside a gold phrase such as "de heer Smit", since systems differ on whether a title is part of it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from linkers.identity import wikipedia_page
from linkers.links import Entity, EntityType, Link, LinkedSpeech
from linkers.register.names import LONGEST_PARTICLE, folded, is_capitalised, words
from linkers.specialist.profiles.profile import Profile

_WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f])*")
_LONGEST_ENDING = 3  # of a case or a possessive


def with_bare_names(speech: LinkedSpeech, profile: Profile) -> LinkedSpeech:
    """The speech, with a `name_span` on each mention of a person that has more words than their name."""
    return replace(speech, links=tuple(_with_name(link, speech.text, profile) for link in speech.links))


def _with_name(link: Link, text: str, profile: Profile) -> Link:
    if link.rejected or (link.entity and link.entity.type not in (EntityType.PERSON, EntityType.UNKNOWN)):
        return link
    found = list(_WORD.finditer(text, link.start, link.end))
    written = [word[0] for word in found]
    name = [word for entity in link.entities for word in words(_name_of(entity))]
    is_person = bool(link.entity and link.entity.type)
    places = _after_title(written, name, profile, is_person)
    if not places and is_person and (places := _named(written, name)):
        first = places.start - (places.start > 0 and _is_nickname(written[places.start - 1], name))
        places = range(first, places.stop)
    if not places or len(places) == len(found):
        return link
    return replace(link, name_span=(found[places[0]].start(), found[places[-1]].end()))


def _name_of(entity: Entity) -> str:
    page = wikipedia_page(entity.uri)
    return (entity.label or (page[1] if page else "")).partition(" (")[0]


def _after_title(written: Sequence[str], name: Sequence[str], profile: Profile, is_person: bool) -> range | None:
    """All that follows a form of address or an office, if that is a name. It may be a nickname, or have initials."""
    addresses, offices = _titles(profile)
    lead = 0
    while lead < len(written) and (length := _title_length(written[lead:], addresses | offices, profile)):
        lead += length
    if not lead or not (rest := written[lead:]) or not is_capitalised(rest[-1]):
        return None
    if is_person:
        # Not "minister van Financiën Smit", in which a portfolio comes first.
        named = _named(rest, name)
        is_name = bool(named) and all(is_capitalised(word) or folded(word) in name for word in rest)
        is_name = is_name and (is_capitalised(rest[0]) or named == range(len(rest)))
    else:  # without a known name to go by, only a form of address shows that a name follows
        is_name = any(tuple(map(folded, written[at:lead])) in addresses for at in range(lead))
    return range(lead, len(written)) if is_name else None


def _title_length(written: Sequence[str], titles: frozenset[tuple[str, ...]], profile: Profile) -> int:
    """How many words a title takes at the start, with the words that introduce it."""
    plain = tuple(map(folded, written))
    skipped = next((at for at, word in enumerate(written) if word.lower() not in profile.introductions), len(plain))
    ends = (end for end in range(len(plain), 0, -1) if any(plain[at:end] in titles for at in range(skipped + 1)))
    return next(ends, 0)


@lru_cache(maxsize=16)
def _titles(profile: Profile) -> tuple[frozenset[tuple[str, ...]], frozenset[tuple[str, ...]]]:
    """The forms of address, and the offices."""
    addresses = {*profile.addresses.genders, *profile.addresses.degrees} - profile.addresses.after
    offices = (name for office in profile.offices for name in office.all_names)
    return frozenset(filter(None, map(words, addresses))), frozenset(filter(None, map(words, offices)))


def _named(written: Sequence[str], name: Sequence[str]) -> range | None:
    """The longest stretch of the name's own words that ends in a capitalised one. Of equals, the last."""
    best, start = None, 0
    for at, word in enumerate(written):
        plain = folded(word)
        if not any(plain == own or (is_capitalised(word) and _is_inflected(plain, own)) for own in name):
            start = at + 1
        elif is_capitalised(word) and at + 1 - start >= len(best or ()):
            is_particle = len(plain) <= LONGEST_PARTICLE and plain not in (name[0], name[-1])  # "De minister"
            best = best if is_particle else range(start, at + 1)
    return best


def _is_nickname(word: str, name: Sequence[str]) -> bool:
    """An initial, or a word that starts as the first name does."""
    return is_capitalised(word) and len(name) > 1 and len(word) != 2 and name[0].startswith(folded(word)[:2])


def _is_inflected(word: str, name: str) -> bool:
    return len(name) > LONGEST_PARTICLE and word.startswith(name[:-1]) and 0 <= len(word) - len(name) <= _LONGEST_ENDING
