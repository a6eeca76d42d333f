"""The Tweede Kamer's open-data reports. Each `activiteit` is a debate, and each `activiteitdeel` a scene."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

from linkers.debate import Debate, House, Role, Speaker, Speech, one_line, spoken_text
from linkers.readers.contents import FileContents
from linkers.readers.files.dates import read_day
from linkers.readers.files.text import printable
from linkers.readers.files.xml import Element, all_text, children_by_tag, find_line
from linkers.readers.offices import government_role, portfolio_of

VLOS = "{http://www.tweedekamer.nl/ggm/vergaderverslag/v1.0}"
ROOT = VLOS + "vlosCoreDocument"

_HOUSES = {"Tweede Kamer": House.LOWER, "Eerste Kamer": House.UPPER}
_ATTENDEES = f"{VLOS}activiteit[@soort='Opening']/{VLOS}activiteithoofd/{VLOS}sprekers/{VLOS}spreker"


def read(root: Element, path: Path) -> FileContents:
    debates = []
    for meeting in root.iterchildren(VLOS + "vergadering"):
        attendees = tuple(dict.fromkeys(map(_speaker, meeting.iterfind(_ATTENDEES))))
        for number, item in enumerate(meeting.iterchildren(VLOS + "activiteit"), 1):
            id = item.get("objectid") or f"{meeting.get('objectid', printable(path.stem))}.{number}"
            debates.append(
                Debate(
                    id=id,
                    speeches=tuple(_speeches(item, id)),
                    title=find_line(item, VLOS + "titel") or find_line(meeting, VLOS + "titel"),
                    date=read_day(find_line(meeting, VLOS + "datum")),
                    house=_HOUSES.get(meeting.get("kamer", ""), House.UNKNOWN),
                    language="nl",
                    parliament="NL",
                    attendees=attendees,
                )
            )
    return FileContents(debates)


def _speeches(item: Element, debate: str) -> Iterator[Speech]:
    for number, element in enumerate(item.iter(VLOS + "woordvoerder", VLOS + "interrumpant"), 1):
        parts = children_by_tag(element)
        if not (text := _text(parts[VLOS + "tekst"])):
            continue
        turn = next(element.iterancestors(VLOS + "activiteitdeel"), item)
        is_chair = any(all_text(flag).strip() in ("true", "1") for flag in parts[VLOS + "isvoorzitter"])
        yield Speech(
            id=element.get("objectid") or f"{debate}.{number}",
            scene=turn.get("objectid") or f"{debate}.scene",
            speaker=_speaker(parts[VLOS + "spreker"][-1], is_chair) if VLOS + "spreker" in parts else Speaker(),
            text=text,
        )


def _text(texts: list[Element]) -> str:
    """From a speech's own `tekst`: interruptions, motions and procedure are nested beside that."""
    items = [item for text in texts for item in text.iter(VLOS + "alineaitem")]
    paragraphs = list(map(all_text, items))
    # The printed label has the name in bold and ends in a colon. A speaker who simply goes on has none.
    has_label = bool(items) and len(items[0]) > 0 and paragraphs[0].rstrip().endswith(":")
    return spoken_text(paragraphs[has_label:])


def _speaker(element: Element, is_chair: bool = False) -> Speaker:
    fields = tuple((child.tag, child.text) for child in element)
    return _speaker_from(element.get("objectid", ""), element.get("soort", ""), is_chair, fields)


@lru_cache(maxsize=1 << 10)  # every speech spells its speaker out in full
def _speaker_from(id: str, kind: str, is_chair: bool, children: tuple[tuple[str, str | None], ...]) -> Speaker:
    fields = {tag.removeprefix(VLOS): one_line(text or "") for tag, text in children}
    role, portfolio, address = Role.UNKNOWN, "", fields.get("aanhef", "")
    if is_chair:
        role = Role.CHAIR
    elif kind.lower().startswith(("minister", "staatssecretaris")):
        address = fields.get("functie") or kind
        role, portfolio = government_role(address), portfolio_of(address)
    elif kind.lower().endswith("kamerlid"):
        role = Role.MEMBER
    forename, surname = _names(fields.get("voornaam", ""), fields.get("verslagnaam", ""), fields.get("achternaam", ""))
    return Speaker(
        name=f"{forename} {surname}".strip(),
        uri=f"urn:uuid:{quote(id.lower())}" if id else "",
        role=role,
        party=fields.get("fractie", ""),
        portfolio=portfolio,
        surname=surname,
        address=address,
    )


def _names(forename: str, printed: str, sorted_as: str) -> tuple[str, str]:
    """Forename and surname in speaking order, from "Willemina (Mien)", "Van der Wal" and "Wal van der"."""
    if called := re.search(r"\((.+)\)", forename):
        forename = called[1]
    surname = printed.removeprefix(forename + " ") or sorted_as  # namesakes are printed with their forename
    particle, space, rest = surname.partition(" ")
    if particle.lower() in sorted_as.split():
        surname = particle.lower() + space + rest
    return forename, surname
