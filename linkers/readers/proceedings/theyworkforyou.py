"""TheyWorkForYou's and OpenAustralia's Hansard: one day of one chamber, as a flat list of headings and speeches."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from linkers.debate import Debate, House, Role, Speaker, Speech, one_line, spoken_text
from linkers.readers.contents import FileContents
from linkers.readers.files.dates import read_day
from linkers.readers.files.text import printable
from linkers.readers.files.xml import Element, all_text
from linkers.readers.offices import government_role, portfolio_of
from linkers.readers.proceedings.scenes import derive_scenes

ROOT, AUSTRALIAN_ROOT = "publicwhip", "debates"

_ID = re.compile(r"uk\.org\.publicwhip/(?P<chamber>\w+)/(?P<day>\d{4}-\d\d-\d\d)(?P<letter>[a-z]*)")
_CHAMBERS = {
    "debate": ("GB", House.LOWER),
    "westminhall": ("GB", House.LOWER),
    "lords": ("GB", House.UPPER),
    "ni": ("GB-NIR", House.LOWER),
    "spor": ("GB-SCT", House.LOWER),
    "senedd": ("GB-WLS", House.LOWER),
}
_AUSTRALIAN_CHAMBERS = {"debate": ("AU", House.LOWER), "lords": ("AU", House.UPPER)}
_CHAIR = re.compile(r"\b(Speaker|Presiding Officer)\b|^The .*Chair(man)?\b")
_PART_OF_A_BILL = re.compile(r"(new )?(clause|schedule|amendment)s? |topical questions", re.I)
_IN_THE_CHAIR = re.compile(r"\[[^][]* in the Chair\s*\]", re.I)
_IN_CHAIR = "in-chair"  # an attribute that `_adapt_australian` gives a speech
_PRESIDING = re.compile(r"\b(The question (now )?is that|I call the (hon|member|minister|senator)|has the call)\b")
_QUOTES = ('"', "“", "‘", "'")
_NOTE = re.compile(r"\s*(?:\[[^][]*\]|Ayes \d+, Noes \d+|rose|indicated (?:assent|dissent))\W*")


@dataclass
class _Business:
    """One item of business. Each of its subjects, such as a question or a clause, starts a new scene."""

    id: str
    title: str
    subjects: list[list[Element]] = field(default_factory=lambda: [[]])


def read(root: Element, path: Path) -> FileContents:
    if root.get("latest") == "no":
        return FileContents(note="superseded by a later version of that day")
    day = first_id(root)
    chambers, country = (_AUSTRALIAN_CHAMBERS, "AU") if root.tag == AUSTRALIAN_ROOT else (_CHAMBERS, "GB")
    parliament, house = chambers.get(day["chamber"] if day else "", (country, House.UNKNOWN))
    if root.tag == AUSTRALIAN_ROOT:
        _adapt_australian(root)
    speakers = _speakers(root, house)
    return FileContents(
        [
            Debate(
                id=item.id or f"{printable(path.stem)}.{number}",
                speeches=tuple(speech for subject in item.subjects for speech in _speeches(subject, speakers)),
                title=item.title,
                date=read_day(day["day"]) if day else None,
                house=house,
                language="en",
                parliament=parliament,
            )
            for number, item in enumerate(_items(root), 1)
        ]
    )


def first_id(root: Element) -> re.Match[str] | None:
    """Only the ids give the `chamber`, the `day` and the version's `letter`."""
    return next(filter(None, (_ID.match(element.get("id", "")) for element in root)), None)


def _adapt_australian(root: Element) -> None:
    """Rewrites a day of OpenAustralia's in the British form."""
    interjections = root.iterfind("speech[@speakerid][@talktype='interjection']")
    chairs = {_id_and_name(speech) for speech in interjections if _PRESIDING.search(all_text(speech))}
    chairs |= {_id_and_name(speech) for speech in root.iterfind("speech[@speakerid]") if _calls_to_order(speech)}
    for element in root:
        # Deputies take the chair in turns, and give speeches of their own on the same day.
        if _id_and_name(element) in chairs and (element.get("talktype") == "interjection" or _calls_to_order(element)):
            element.set(_IN_CHAIR, "true")
        for key in ("id", "speakerid", "person_id"):  # the same ids name other people and speeches in Britain
            if id := element.get(key):
                element.set(key, id.replace("uk.org.publicwhip/", "au.org.openaustralia/"))
    for item in root.iter("dt", "dd", "li"):
        item.text, item.tail = f" {item.text or ''}", f" {item.tail or ''}"
    for block in root.iterfind("speech/*"):
        if block.tag in ("dl", "ul", "ol"):
            block.tag = "p"
        if block.get("pwmotiontext"):
            block.set("class", "indent")
        elif block.find("i") is not None and all_text(block).strip(" —\n").endswith(" interjecting"):
            block.set("class", "italic")


def _calls_to_order(speech: Element) -> bool:
    return len(speech) > 0 and all_text(speech[0]).lstrip().startswith(("Order.", "Order,", "Order!"))


def _items(root: Element) -> Iterator[_Business]:
    item, major = _Business("", ""), ""
    for element in root:
        if element.tag == "speech" and element.get("nospeaker") != "true":
            item.id = item.id or element.get("id", "") + ".debate"
            item.subjects[-1].append(element)
        elif element.tag == "minor-heading" and _is_subject(element):
            item.subjects.append([])
        elif element.tag in ("oral-heading", "major-heading", "minor-heading"):
            title = one_line(_IN_THE_CHAIR.sub("", all_text(element))).strip(" —-")
            if element.tag != "minor-heading":
                major = title
            elif not any(item.subjects) or root.tag == AUSTRALIAN_ROOT:  # there "Third Reading" needs its bill
                title = ": ".join(filter(None, (major, title)))
            else:
                major = ""
            yield item
            item = _Business(element.get("id", ""), title)
    yield item


def _is_subject(heading: Element) -> bool:
    following = heading.getnext()
    is_question = following is not None and (following.get("oral-qnum") or following.find("p[@qnum]") is not None)
    return bool(is_question or _PART_OF_A_BILL.match(all_text(heading).strip()))


def _speeches(elements: list[Element], speakers: dict[tuple[str, str], Speaker]) -> list[Speech]:
    return derive_scenes(
        [
            Speech(element.get("id") or f"line.{element.sourceline}", "", _speaker_of(element, speakers), text)
            for element in elements
            if (text := spoken_text(_paragraphs(element)))
        ]
    )


def _speaker_of(speech: Element, speakers: dict[tuple[str, str], Speaker]) -> Speaker:
    speaker = speakers[_id_and_name(speech)]
    return replace(speaker, role=Role.CHAIR) if speech.get(_IN_CHAIR) else speaker


def _paragraphs(speech: Element) -> Iterator[str]:
    is_quoting = False
    for paragraph in speech.iterchildren("p"):
        text, style = all_text(paragraph), paragraph.get("class", "")
        # The source also marks as a motion what a member quotes, and the words that move one.
        is_quoting = "indent" in style and (is_quoting or text.lstrip().startswith(_QUOTES))
        is_motion = "indent" in style and paragraph.get("pwmotiontext") and not is_quoting
        if not (is_motion or "italic" in style or _NOTE.fullmatch(text)):
            yield text


def _id_and_name(speech: Element) -> tuple[str, str]:
    id = speech.get("person_id") or speech.get("speakerid", "")
    return id if "/" in id else "", speech.get("speakername", "")


def _speakers(root: Element, house: House) -> dict[tuple[str, str], Speaker]:
    """The day's speakers. An office is printed once a day; since 2016 only a call to order shows the chair."""
    offices: dict[tuple[str, str], str] = {}
    chairs = set()
    for speech in root.iterchildren("speech"):
        who = _id_and_name(speech)
        offices[who] = offices.get(who) or one_line(speech.get("speakeroffice", ""))
        if root.tag == ROOT and house == House.LOWER and who[0] and _calls_to_order(speech):
            chairs.add(who)
    return {who: _speaker(who[0], one_line(who[1]), office, who in chairs) for who, office in offices.items()}


def _speaker(id: str, name: str, office: str, calls_to_order: bool) -> Speaker:
    if _CHAIR.search(name):  # a title, which must not pass for the name of whoever has this id
        return Speaker(uri=id, role=Role.CHAIR, address=name)
    if calls_to_order or _CHAIR.search(office):
        return Speaker(name, id, Role.CHAIR, address=office)
    if office:
        return Speaker(name, id, government_role(office), portfolio=portfolio_of(office), address=office)
    return Speaker(name, id, Role.MEMBER if id else Role.UNKNOWN)
