"""Akoma Ntoso debate records, in any of the standard's namespaces. Each outermost section is a debate."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

from linkers.debate import GOVERNMENT_ROLES, Debate, House, Role, Speaker, Speech, one_line, spoken_text
from linkers.readers.contents import FileContents
from linkers.readers.files.dates import read_day
from linkers.readers.files.text import printable
from linkers.readers.files.xml import Element, all_text, find_line, local_name, remove
from linkers.readers.languages import language_code, main_language, parliament_code
from linkers.readers.offices import in_office, is_chair, is_government_office
from linkers.readers.proceedings.scenes import derive_scenes
from linkers.register.names import folded

ROOT = "akomaNtoso"

_SPEECHES = ("{*}speech", "{*}question", "{*}answer")
_NOT_SPEECH = ("{*}remark", "{*}authorialNote", "{*}recordedTime", "{*}narrative", "{*}summary", "{*}scene", "{*}table")
_PARAGRAPHS = frozenset({"p", "li", "block", "listIntroduction"})
_HONORIFIC = re.compile(r"^(?:(?:Mrs?|Ms|Dr|Prof|Hon|Deputy|Senator|El señor|La señora)\.? )+")
_LABELS_END = ".-"  # in Spanish reports, whose `from` may run on into the speech
_MEMBER = re.compile(r"Deputy |Senator |Hon\. ")
_HOUSES = {House.UPPER: r"\b(seanad|senat[eo]?|senado|lords)\b", House.LOWER: r"\b(dail|commons|assembly|camera)\b"}


def read(root: Element, path: Path) -> FileContents:
    body = root.find("{*}debate/{*}debateBody")
    if body is None:
        return FileContents(note="Akoma Ntoso, but not a debate")
    work = _value(root, "FRBRWork/{*}FRBRuri", "value")
    country = _value(root, "FRBRcountry", "value").upper()
    language = language_code(_value(root, "FRBRlanguage", "language"))
    date = read_day(_value(root, "preface//{*}docDate", "date")) or read_day(
        _value(root, "FRBRWork/{*}FRBRdate", "date")
    )
    origin = f"{work} {_value(root, 'FRBRWork/{*}FRBRauthor', 'href')}".lower()
    record = work.strip("/") or f"{printable(path.stem)}.{date or 'undated'}"
    remove(body, *_NOT_SPEECH)
    speakers = _speakers(root, body, country)
    attendees = _members_listed(root, country, {speaker.uri for speaker in speakers.values()})
    return FileContents(
        [
            Debate(
                id=f"{record}.{number}",
                speeches=tuple(_speeches(section, f"{record}.{number}", speakers)),
                title=find_line(section, "{*}heading") or find_line(root, ".//{*}docTitle"),
                date=date,
                house=next((house for house, name in _HOUSES.items() if re.search(name, origin)), House.UNKNOWN),
                language=main_language(country) if language == "mul" else language,
                parliament=parliament_code(country),
                attendees=attendees,
            )
            for number, section in enumerate([body] if any(child in speakers for child in body) else body, 1)
        ]
    )


def _value(root: Element, path: str, attribute: str) -> str:
    found = root.find(".//{*}" + path)
    return "" if found is None else one_line(found.get(attribute, ""))


def _speeches(section: Element, debate: str, speakers: dict[Element, Speaker]) -> Iterator[Speech]:
    spoken = enumerate((element for element in section.iter(*_SPEECHES) if element in speakers), 1)
    for _, subsection in groupby(spoken, lambda numbered: numbered[1].getparent()):
        yield from derive_scenes(
            [
                Speech(f"{debate}.{number}", "", speakers[element], text)
                for number, element in subsection
                if (text := spoken_text(_paragraphs(element)))
            ]
        )


def _paragraphs(element: Element) -> Iterator[str]:
    for child in element:
        if local_name(child) in _PARAGRAPHS:
            yield all_text(child)
        elif local_name(child) == "from":
            yield all_text(child).partition(_LABELS_END)[2]
        elif child.tag.endswith(("ul", "ol", "List", "item", "div", "Container")):
            yield from _paragraphs(child)


def _speakers(root: Element, body: Element, country: str) -> dict[Element, Speaker]:
    """The speaker of each element that was spoken. A government office is printed once, and holds all day."""
    references = {entry.get("eId") or entry.get("id"): entry for entry in root.iterfind(".//{*}references/*")}
    has_labels = body.find(".//{*}from") is not None
    known: dict[tuple[str, ...], Speaker] = {}
    speakers = {}
    for element in body.iter(*_SPEECHES):
        label = next(element.iterchildren("{*}from"), None)
        if label is None and has_labels and local_name(element) == "question":  # tabled in writing
            continue
        by, capacity = element.get("by", "").lstrip("#"), element.get("as", "").lstrip("#")
        key = by, capacity, "" if label is None else all_text(label)
        if key not in known:
            known[key] = _speaker(references.get(by), references.get(capacity), label, country)
        speakers[element] = known[key]
    ministers = {each.uri: each for each in known.values() if each.uri and each.role in GOVERNMENT_ROLES}
    return {element: each if each.address else ministers.get(each.uri, each) for element, each in speakers.items()}


def _members_listed(root: Element, country: str, speaking: set[str]) -> tuple[Speaker, ...]:
    """The members whom the record lists though they do not speak, such as those who vote."""
    listed = (_speaker(person, None, None, country) for person in root.iterfind(".//{*}references/{*}TLCPerson"))
    members = (each for each in listed if each.role is Role.MEMBER and each.name and each.uri not in speaking)
    return tuple(dict.fromkeys(members))


def _speaker(person: Element | None, capacity: Element | None, label: Element | None, country: str) -> Speaker:
    name, office = ("", "") if label is None else _name_and_office(label)
    if person is not None and name and not _words(name) & _words(person.get("showAs", name)):
        person = None  # a placeholder that stands for anyone
    address = "" if person is None else person.get("href", "")
    speaker = Speaker(
        name=_HONORIFIC.sub("", name if person is None else one_line(person.get("showAs", name))),
        uri=address if ":" in address or not address else f"urn:akn:{country}:{quote(address.strip('/'))}",
        role=Role.MEMBER if "/member/" in address or _MEMBER.match(name) else Role.UNKNOWN,
    )
    speaker = in_office(speaker, office or ("" if capacity is None else one_line(capacity.get("showAs", ""))))
    is_junior = country == "IE" and speaker.address.startswith("Minister of State")  # outside the cabinet there
    return replace(speaker, role=Role.STATE_SECRETARY) if is_junior else speaker


def _name_and_office(label: Element) -> tuple[str, str]:
    """From "Name", "Office", "Office (Name)" or "Name (Office)"."""
    parts = [part.strip(" :-") for part in re.split(r"[()]", one_line(all_text(label)).partition(_LABELS_END)[0])]
    offices = [part for part in parts if is_chair(part) or is_government_office(part)]
    name = next((part for part in parts if part and part not in offices), "")
    return name.removesuffix("."), offices[0] if offices else ""


def _words(name: str) -> set[str]:
    """Without their accents, on which label and reference often differ."""
    return set(re.findall(r"[^\W\d_]{2,}", folded(_HONORIFIC.sub("", name))))
