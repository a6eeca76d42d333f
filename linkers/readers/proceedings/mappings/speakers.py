"""Who gives each speech of a file that is read by a mapping."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from urllib.parse import quote

from linkers.debate import GOVERNMENT_ROLES, Role, Speaker
from linkers.readers.files.fillers import is_filler
from linkers.readers.files.xml import Element
from linkers.readers.offices import MEMBER_FOR, MEMBERS, in_office, portfolio_of
from linkers.readers.proceedings.mappings.schema import XmlMapping
from linkers.readers.proceedings.mappings.selection import Selector
from linkers.readers.speaker_labels import from_labels


def speakers_of(speeches: Sequence[Element], mapping: XmlMapping, select: Selector) -> dict[Element, Speaker]:
    paths, root = mapping.speaker, speeches[0].getroottree().getroot()
    entries = {select.first_text(paths.entry_key, entry): entry for entry in select.elements(paths.entries, root)}
    speakers = {}
    for speech in speeches:
        reference = select.first_text(paths.reference, speech)
        source = entries.get(reference, entries.get(reference.removeprefix("#"))) if reference else None
        speakers[speech] = _speaker(speech if source is None else source, mapping, select)
    if not paths.patterns:
        bare = from_labels(set(speakers.values()))
        speakers = {speech: bare[speaker] for speech, speaker in speakers.items()}
    completed = _completed(set(speakers.values()))
    return {speech: completed[speaker] for speech, speaker in speakers.items()}


def _speaker(source: Element, mapping: XmlMapping, select: Selector) -> Speaker:
    paths = mapping.speaker
    label = select.text(paths.name, source).rstrip(": ")
    match = next(filter(None, (re.fullmatch(pattern, label) for pattern in paths.patterns)), None)
    parts = {key: value.strip() for key, value in match.groupdict("").items()} if match else {"name": label}
    name, party = parts.get("name", ""), select.first_text(paths.party, source) or parts.get("party", "")
    office = select.first_text(paths.office, source) or parts.get("office", "")
    speaker = in_office(Speaker(name, _uri(select.first_text(paths.id, source), mapping), party=party), office)
    seat = parts.get("constituency", "")
    speaker = replace(speaker, address=office or (MEMBER_FOR + seat if seat else parts.get("address", "")))
    for key, pattern in vars(mapping.roles).items():
        if pattern and (found := re.search(pattern, office or name)):
            role = Role[key.upper()]
            portfolio = found.groupdict("").get("portfolio", portfolio_of(office) if role in GOVERNMENT_ROLES else "")
            return replace(speaker, role=role, portfolio=portfolio)
    return replace(speaker, role=Role.MEMBER) if re.fullmatch(MEMBERS, office, re.I) else speaker


def _uri(id: str, mapping: XmlMapping) -> str:
    if not id or is_filler(id):
        return ""
    if re.match(r"https?://|urn:", id):
        return id
    scope = ":".join(filter(None, (mapping.parliament.upper(), mapping.root)))
    return (mapping.uri_prefix or f"urn:tellers:xml:{scope}:") + quote(id.removeprefix("#"))


def _completed(speakers: Collection[Speaker]) -> dict[Speaker, Speaker]:
    """A party or an office is often printed only once a day. It is added where the person has just one."""
    full: defaultdict[str, set[Speaker]] = defaultdict(set)
    for speaker in speakers:
        if (speaker.uri or speaker.name) and speaker.role is not Role.CHAIR and (speaker.party or speaker.role):
            full[speaker.uri or speaker.name].add(speaker)

    def completed(speaker: Speaker) -> Speaker:
        known = full[speaker.uri or speaker.name]
        if not speaker.role and not speaker.party and len(known) == 1:
            (speaker,) = known
        return replace(speaker, role=Role.MEMBER) if speaker.party and not speaker.role else speaker

    return {speaker: completed(speaker) for speaker in speakers}
