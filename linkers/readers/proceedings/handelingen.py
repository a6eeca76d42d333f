"""The Handelingen of officielebekendmakingen.nl. A file is one agenda item, and a sitting's first has its date."""

import datetime
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from linkers.debate import GOVERNMENT_ROLES, Debate, House, Role, Speaker, Speech, one_line, spoken_text
from linkers.readers.contents import FileContents
from linkers.readers.files.dates import read_day
from linkers.readers.files.text import head_of, printable
from linkers.readers.files.xml import Element, all_text, find_line, parse, xml_files_in
from linkers.readers.offices import in_office
from linkers.readers.proceedings.scenes import derive_scenes

ROOT = "officiele-publicatie"

_ID = re.compile(r"(?P<sitting>h-(?P<house>tk|ek|vv)-\d+-\d+)-(?P<item>\d+)")
_HOUSES = {"tk": House.LOWER, "ek": House.UPPER}
_DATE_WITHIN = 1 << 11  # characters
_CHAIR = "Voorzitter: "
_PARTICLES = frozenset({"van", "de", "den", "der", "ten", "ter", "te", "el", "von", "in", "op", "'t", "het"})
_GUEST = re.compile(r"(?:,? (?:en|alsmede) |, |^(?:en |alsmede )?)(?:de heer|mevrouw) ", re.I)


@dataclass(frozen=True, slots=True)
class _Opening:
    date: datetime.date | None = None
    attendees: tuple[Speaker, ...] = ()


class HandelingenReader:
    """Takes an item's date and attendees from its sitting's opening file, and caches the last opening read."""

    def __init__(self) -> None:
        self._opening_files = cache(_opening_files)
        self._opening_in = lru_cache(maxsize=1)(lambda file: _opening(parse(file)))

    def __call__(self, root: Element, path: Path) -> FileContents:
        report = root.find("handelingen")
        if report is None:
            return FileContents(note="an official publication, but not Handelingen")
        addresses = (meta.get("content", "") for meta in root.iterfind("metadata/meta"))
        named = _ID.search(" ".join([*addresses, path.name]))
        opening = _opening(report)
        if named and not opening.date:
            file = self._opening_files(path.parent).get(named["sitting"])
            opening = self._opening_in(file) if file else _Opening()
        id = named[0] if named else printable(path.stem)
        return FileContents(
            [
                Debate(
                    id=id if number == 1 else f"{id}-{number}",
                    speeches=_speeches(item, id if number == 1 else f"{id}-{number}", opening.attendees),
                    title=find_line(item, "item-titel") or item.tag.capitalize(),
                    date=opening.date,
                    house=_HOUSES.get(named["house"] if named else "", House.UNKNOWN),
                    language="nl",
                    parliament="NL",
                    attendees=opening.attendees,
                )
                for number, item in enumerate(report.iterchildren("opening", "agendapunt"), 1)
            ],
            date_hint=f"put {named['sitting']}-1.xml beside it" if named else "",
        )


def _opening_files(folder: Path) -> dict[str, Path]:
    """The opening file of each sitting in a folder."""
    files = {}
    for file in xml_files_in(folder):
        with suppress(OSError):
            head = head_of(file)[:_DATE_WITHIN]
            if "<vergaderdatum" in head and (named := _ID.search(f"{head} {file.name}")):
                files[named["sitting"]] = file
    return files


def _opening(report: Element) -> _Opening:
    lines = [one_line(all_text(line)) for line in report.iterfind(".//opening/tekst/al-groep/al")]
    attendees: list[Speaker] = []
    for before, line in zip(["", *lines], lines, strict=False):
        if before.endswith("te weten:"):
            attendees += (_person(name, Role.MEMBER) for name in re.split(r", | en ", line.rstrip(",.")))
        elif _GUEST.match(line):
            attendees += map(_guest, _GUEST.split(line.rstrip(",."))[1:])
    return _Opening(read_day(find_line(report, ".//vergaderdatum"), "nl"), tuple(dict.fromkeys(attendees)))


def _guest(entry: str) -> Speaker:
    name, _, office = entry.partition(", ")
    return in_office(_person(name, Role.UNKNOWN), office)


@lru_cache(maxsize=1 << 10)
def _person(printed: str, role: Role) -> Speaker:
    """From "Van der Wal", or "Mien van der Wal" for a namesake. A double surname cannot be told from the latter."""
    words = printed.split()
    start = next((index for index, word in enumerate(words) if word.lower() in _PARTICLES), None)
    if start == 0:
        printed = " ".join([words[0].lower(), *words[1:]])
    surname = " ".join(words[start:]) if start else printed if start == 0 or len(words) == 1 else ""
    return Speaker(printed, role=role, surname=surname)


def _speeches(item: Element, debate: str, attendees: tuple[Speaker, ...]) -> tuple[Speech, ...]:
    government = {person.name: person for person in attendees if person.role in GOVERNMENT_ROLES}
    chair = Speaker(role=Role.CHAIR, address="De voorzitter")  # unnamed until this item says who it is
    speeches: list[Speech] = []
    scene, number, has_scenes = "", 0, False
    for element in item.iter("spreekbeurt", "nadruk"):
        if element.tag == "nadruk":
            if (line := one_line(all_text(element))).startswith(_CHAIR):
                chair = replace(_person(line.removeprefix(_CHAIR), Role.CHAIR), address=chair.address)
            continue
        number += 1
        if element.get("nieuw") == "ja":
            scene, has_scenes = "", True
        if text := spoken_text(map(all_text, _spoken(element))):
            scene = scene or f"{debate}.{number}.scene"
            speeches.append(Speech(f"{debate}.{number}", scene, _speaker(element, government) or chair, text))
    return tuple(speeches if has_scenes else derive_scenes(speeches))


def _spoken(turn: Element) -> Iterator[Element]:
    parts = (part for text in turn.iterchildren("tekst") for part in text if part.tag != "motie")
    return (paragraph for part in parts for paragraph in part.iter("al"))


def _speaker(turn: Element, government: dict[str, Speaker]) -> Speaker | None:
    """None for the chair."""
    label = {part.tag: all_text(part) for speaker in turn.iterchildren("spreker") for part in speaker}
    speaker = _from_label(label.get("naam", ""), label.get("voorvoegsels", ""), label.get("politiek", ""))
    if speaker.name.lower() == "voorzitter":
        return None
    return government.get(speaker.name, speaker) if speaker.role in GOVERNMENT_ROLES else speaker


@lru_cache(maxsize=1 << 10)
def _from_label(*parts: str) -> Speaker:
    name, address, party = map(one_line, parts)
    return in_office(replace(_person(name, Role.MEMBER if party else Role.UNKNOWN), party=party.strip("() ")), address)
