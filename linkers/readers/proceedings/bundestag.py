"""The Bundestag's plenary protocols. Each agenda item is a debate, and each `rede` a scene."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from linkers.debate import Debate, House, Role, Speaker, Speech, one_line, spoken_text
from linkers.readers.contents import FileContents
from linkers.readers.files.dates import read_day
from linkers.readers.files.text import printable
from linkers.readers.files.xml import Element, all_text, find_line
from linkers.readers.offices import government_role, is_government_office, portfolio_of

ROOT = "dbtplenarprotokoll"

_CHAIR = re.compile(r"((?:Vize|Alters)?präsident(?:in)?)\b ?(?:(?:Dr|Prof|h|c)\. ?)*(.*?):?", re.I)
_SPOKEN = frozenset({"J", "J_1", "O", "Z", "T", ""})  # the other classes are titles, papers and referrals


def read(root: Element, path: Path) -> FileContents:
    numbers = root.get("wahlperiode"), root.get("sitzung-nr")
    sitting = "bundestag-{}-{}".format(*numbers) if all(numbers) else printable(path.stem)
    printed = root.find("vorspann/kopfdaten//datum")
    date = read_day(root.get("sitzung-datum") or ("" if printed is None else printed.get("date", "")))
    chair = Speaker(role=Role.CHAIR)
    debates = []
    for number, item in enumerate(root.iterfind("sitzungsverlauf/*"), 1):
        id = f"{sitting}.{number}"
        speeches = []
        for position, (scene, speaker, paragraphs) in enumerate(_turns(item, chair), 1):
            if speaker.role == Role.CHAIR:
                chair = speaker
            if text := spoken_text(paragraphs):
                speeches.append(Speech(f"{id}.{position}", f"{id}.scene{scene}", speaker, text))
        title = find_line(item, "p[@klasse='T_fett']") or one_line(item.get("top-id", item.tag.capitalize()))
        debates.append(Debate(id, tuple(speeches), title, date, House.LOWER, "de", "DE"))
    return FileContents(debates)


def _turns(item: Element, chair: Speaker) -> Iterator[tuple[int, Speaker, list[str]]]:
    """Each turn with the number of its scene. Outside a `rede` the chair speaks, until a label says otherwise."""
    scene, speaker = 0, chair
    paragraphs: list[str] = []
    is_after_rede = False
    for child in item:
        is_after_rede = is_after_rede or child.tag == "rede"
        for element in child if child.tag == "rede" else [child]:
            style = element.get("klasse", "")
            if element.tag == "name" or style in ("N", "redner"):
                yield scene, speaker, paragraphs
                speaker, paragraphs = _speaker(element), []
                is_after_rede = child.tag == "rede"
                if speaker.role == Role.CHAIR:
                    chair = speaker
                if child.tag == "rede" and element is child.find("p"):
                    scene += 1
            elif element.tag in ("p", "zitat") and style in _SPOKEN:
                if element is child and is_after_rede and speaker != chair:
                    yield scene, speaker, paragraphs
                    speaker, paragraphs = chair, []
                paragraphs.append(all_text(element).replace("\N{SOFT HYPHEN}", ""))
    yield scene, speaker, paragraphs


def _speaker(label: Element) -> Speaker:
    person = label.find("redner")
    if person is None:
        printed = one_line(all_text(label))
        if chair := _CHAIR.fullmatch(printed):
            return Speaker(chair[2], role=Role.CHAIR, address=chair[1])
        return Speaker(printed.rstrip(":"))
    fields = {field.tag: one_line(field.text or "") for field in person.iter()}
    surname = f"{fields.get('namenszusatz', '')} {fields.get('nachname', '')}".strip()
    office, id = fields.get("rolle_lang", ""), person.get("id", "")
    speaker = Speaker(
        name=f"{fields.get('vorname', '')} {surname}".strip(),
        uri=f"urn:bundestag:{quote(id)}" if id else "",
        party=fields.get("fraktion", ""),
        surname=surname,
        address=office,
    )
    if chair := _CHAIR.fullmatch(office):
        return replace(speaker, role=Role.CHAIR, address=chair[1])
    if is_government_office(office) and "bundesland" not in fields:
        return replace(speaker, role=government_role(office), portfolio=portfolio_of(office))
    return replace(speaker, role=Role.MEMBER) if speaker.party else speaker
