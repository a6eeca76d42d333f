"""Takes apart a speaker's label as minutes and transcripts write it: "De heer Van den Broek (VVD)"."""

import re
from collections.abc import Iterable
from dataclasses import replace

from linkers.debate import Role, Speaker
from linkers.readers.offices import MEMBERS, has_seat, in_office, is_chair, is_official_or_public

PARTICLE = r"(?:van|de[nr]?|te[nr]?|het|'t|op|in|von|zu|du|da|di|del|la|le|el|al|bin)"

_MALE = r"de heer|dhr|meneer|mijnheer|mr|herr|monsieur"
_FEMALE = r"mevrouw|mevr|mw|mrs|ms|miss|frau|mme|madame"
_TITLES = re.compile(
    rf"(?P<address>(?i:{_MALE}|{_FEMALE}|{MEMBERS}|drs?|prof|ir|minister|staatssecretaris|voorzitter|chair))(?:\. ?| )"
    rf"(?:(?i:drs?|prof|ir|mr)(?:\. ?| ))*(?P<name>(?:{PARTICLE} )*[^\W\d_].*)"
)
_ASIDE = re.compile(r"(.+?) ?\(([^()]{1,80})\)")
_INVERTED = re.compile(r"([^,]+), ([^,]+)")
_AFTER_A_NAME = re.compile(r"[JS]r\.?|[A-Z]{2,}|I+")


def in_speaking_order(name: str) -> str:
    """Turns "Broek, Pieter van den" round, and leaves "Ann Lee, MP" and "Ann Lee, the clerk" as they are."""
    if not (parts := _INVERTED.fullmatch(name)) or _AFTER_A_NAME.fullmatch(parts[2]) or not parts[2][0].isupper():
        return name
    surname = re.sub(rf"(?i)\b{PARTICLE} ", "", parts[1])
    is_office = in_office(Speaker(), parts[2]).role or re.fullmatch(MEMBERS, parts[2], re.I)
    return name if " " in surname or is_office else f"{parts[2]} {parts[1]}"


def from_labels(labelled: Iterable[Speaker]) -> dict[Speaker, Speaker]:
    """Each of a file's speakers with a bare name. Mr and Mrs Lee keep their titles, which alone tell them apart."""
    bare = {speaker: _from_label(speaker) for speaker in labelled}
    men, women = (
        {each.name for speaker, each in bare.items() if re.search(rf"(?:^|\()(?:{titles})\b", speaker.name, re.I)}
        for titles in (_MALE, _FEMALE)
    )
    couples = men & women
    return {speaker: speaker if each.name in couples else each for speaker, each in bare.items()}


def _is_office(label: str) -> bool:
    """Whether it is a title without a name. In "Mr Clerk" it is a name, and in "Deputy Clerk" not."""
    if label.lower().startswith(("deputy ", "member ")) and is_official_or_public(label):
        return True
    return is_chair(label) or bool(re.fullmatch(rf"(?:(?:the|de) )?(?:{MEMBERS})", label, re.I))


def _from_label(speaker: Speaker) -> Speaker:
    """What the file's own columns say about the speaker goes before what the label says."""
    name, aside = parts.groups() if (parts := _ASIDE.fullmatch(speaker.name)) else (speaker.name, "")
    if _is_office(name) and (holder := _TITLES.fullmatch(aside)) and holder["name"][0].isupper():
        # "The Mayor (Cllr Ann Lee)". Without a title, the brackets may as well hold a party.
        person = _from_label(replace(speaker, name=aside))
        return replace(person, role=speaker.role or in_office(Speaker(), name).role, address=speaker.address or name)
    address = ""
    if not _is_office(name) and (titled := _TITLES.fullmatch(name)):
        # "Minister van Financiën" is an office, and "Minister Van Dam" a person.
        is_office = in_office(Speaker(), titled["address"]).role and titled["name"][0].islower()
        if not is_office and re.sub(rf"^(?:{PARTICLE} )*", "", titled["name"])[0].isupper():
            address, name = name[: titled.end("address") + 1].strip(), titled["name"]
    told = in_office(Speaker(), aside)
    if is_official_or_public(aside) and " " not in name:
        return speaker  # by the surname alone, they would be taken for a member
    if aside and not told.role and not has_seat(aside) and not is_official_or_public(aside):
        if aside.isdigit() or speaker.party not in ("", aside):  # it tells namesakes apart
            return speaker
        told = Speaker(party=aside)
    if not told.role:
        told = in_office(told, address or told.address)
    return replace(
        speaker,
        name=in_speaking_order(name),
        role=speaker.role or told.role or (Role.CHAIR if is_chair(name) and not speaker.address else Role.UNKNOWN),
        party=speaker.party or told.party,
        portfolio=speaker.portfolio or told.portfolio,
        address=speaker.address or told.address,
    )
