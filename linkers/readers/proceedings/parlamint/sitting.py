"""One ParlaMint sitting, plain or annotated. Each `div` with speeches is a debate."""

import datetime
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby
from pathlib import Path

from linkers.debate import GOVERNMENT_ROLES, Debate, House, Role, Speaker, Speech, one_line, spoken_text
from linkers.readers.contents import FileContents
from linkers.readers.files.dates import read_day
from linkers.readers.files.text import printable
from linkers.readers.files.xml import XML_ID, XML_LANG, Element, all_text, find_line
from linkers.readers.proceedings.parlamint.corpus import CorpusLists, language_of, parliament_of
from linkers.readers.proceedings.scenes import derive_scenes
from linkers.readers.registers.parlamint import OFFICES, TEI, People, house_in

ROOT = TEI + "TEI"

_TOKENS = (TEI + "w", TEI + "pc")
_NOT_SPEECH = frozenset(TEI + tag for tag in ("note", "kinesic", "vocal", "incident", "gap", "pb", "linkGrp"))
_FILE = f"{TEI}teiHeader/{TEI}fileDesc/"
_DATES = (f"{TEI}teiHeader/{TEI}profileDesc/{TEI}settingDesc//{TEI}date", f"{_FILE}{TEI}sourceDesc//{TEI}date")
_LONGEST_TITLE = 200


def read(root: Element, path: Path, lists: CorpusLists) -> FileContents:
    return _read_sitting(root, root.get(XML_ID) or printable(path.name), lists.people(root, path), parliament_of(root))


def read_corpus(root: Element, path: Path, lists: CorpusLists) -> FileContents:
    """The terms in a corpus root, and the sittings that it holds itself."""
    listed = lists.read_list(root, path)
    if not (sittings := list(root.iter(ROOT))):
        return listed
    people, corpus = lists.people(root, path), root.get(XML_ID) or printable(path.stem)
    debates: list[Debate] = []
    notes = [listed.note if listed.terms else ""]
    for number, sitting in enumerate(sittings, 1):
        name, prefix = sitting.get(XML_ID) or str(number), ""
        if not name.startswith("ParlaMint"):  # other corpora's ids, such as "u1", are unique only within the file
            prefix = f"{corpus}."
        sitting.set(XML_LANG, language_of(sitting) or language_of(root))
        contents = _read_sitting(sitting, prefix + name, people, parliament_of(sitting) or parliament_of(root), prefix)
        debates += contents.debates
        notes.append(contents.note)
    return FileContents(debates, listed.terms, "; ".join(dict.fromkeys(filter(None, notes))))


def _read_sitting(root: Element, name: str, people: People, parliament: str, id_prefix: str = "") -> FileContents:
    sitting = name.removesuffix(".xml").removesuffix(".ana")
    date, house = _date(root), _house(root, people)

    @cache
    def speaker(who: str, ana: str, label: str) -> Speaker:
        return _with_title(_in_capacity(person(who), ana.replace("#", "").split()), label)

    @cache
    def person(who: str) -> Speaker:
        return people.speaker(who.lstrip("#"), date)

    def speaker_of(utterance: Element) -> Speaker:
        who, ana = utterance.get("who", ""), utterance.get("ana", "")
        is_vague = person(who).role in GOVERNMENT_ROLES and not person(who).portfolio
        return speaker(who, ana, _label(utterance) if is_vague else "")

    debates = []
    sections = groupby(enumerate(root.iter(TEI + "u"), 1), lambda numbered: numbered[1].getparent())
    for position, (section, utterances) in enumerate(sections, 1):
        speeches = [
            Speech(id_prefix + id if (id := u.get(XML_ID)) else f"{sitting}.u{number}", "", speaker_of(u), text)
            for number, u in utterances
            if (text := _text(u))
        ]
        debates.append(
            Debate(
                id=f"{sitting}.{position}",
                speeches=tuple(derive_scenes(speeches)),
                title=_title(section) or _sitting_title(root),
                date=date,
                house=house,
                language=language_of(root),
                parliament=parliament,
            )
        )
    nameless = {each.uri for debate in debates for each in debate.speakers if each.uri and not each.name}
    remedy = "load it again, together with the corpus's root or listPerson file"
    return FileContents(debates, note=f"no name for {len(nameless)} of its speakers: {remedy}" if nameless else "")


def _in_capacity(speaker: Speaker, capacities: list[str]) -> Speaker:
    if "chair" in capacities:
        return replace(speaker, role=Role.CHAIR, portfolio="")
    return replace(speaker, role=next((OFFICES[name] for name in capacities if name in OFFICES), speaker.role))


def _label(utterance: Element) -> str:
    note = utterance.getprevious()
    return one_line(all_text(note)) if note is not None and note.get("type") == "speaker" else ""


def _with_title(speaker: Speaker, label: str) -> Speaker:
    """A list may say only that someone is a minister. The label before their speech then has the whole title."""
    title = label.removesuffix(":").removesuffix(speaker.name).strip(" ,")
    has_portfolio = speaker.role in GOVERNMENT_ROLES and speaker.name in label and " " in title
    return replace(speaker, portfolio=title) if has_portfolio and speaker.name not in title else speaker


def _text(utterance: Element) -> str:
    paragraphs = [child for child in utterance if child.tag == TEI + "seg"] or [utterance]
    return spoken_text(map(_spoken, paragraphs))


def _spoken(paragraph: Element) -> str:
    if len(paragraph) == 0:
        return paragraph.text or ""
    is_annotated = next(paragraph.iter(*_TOKENS), None) is not None
    return "".join(_tokens(paragraph) if is_annotated else _running_text(paragraph))


def _running_text(element: Element) -> Iterator[str]:
    before = element.text or ""
    for child in element:
        after = child.tail or ""
        if child.tag not in _NOT_SPEECH:
            before += "".join(_running_text(child))
        elif after[:1].isalnum() and child.get("break") != "no":
            before += " "
        elif after.startswith(tuple(",.;:?!")):
            before = before.rstrip()
        yield before
        before = after
    yield before


def _tokens(element: Element) -> Iterator[str]:
    for child in element:
        if child.tag in _TOKENS:
            yield all_text(child).strip()  # the words inside a contraction have no text of their own
            if child.get("join") not in ("right", "both"):
                yield " "
        elif child.tag not in _NOT_SPEECH:
            yield from _tokens(child)


def _date(root: Element) -> datetime.date | None:
    days = (read_day(date.get("when") or date.get("from", "")) for path in _DATES for date in root.iterfind(path))
    return next(filter(None, days), None)


def _house(root: Element, people: People) -> House:
    meetings = root.iterfind(f"{_FILE}{TEI}titleStmt/{TEI}meeting")
    houses = (house_in(meeting.get("ana", "")) or people.house(meeting.get("corresp", "")) for meeting in meetings)
    return next(filter(None, houses), House.UNKNOWN)


def _title(section: Element | None) -> str:
    """The section's heading. Before release 4, a Dutch one is the bare note that opens the section."""
    if section is None:
        return ""
    first = section[0]
    note = one_line(all_text(first)) if first.tag == TEI + "note" and not first.get("type") else ""
    return find_line(section, TEI + "head") or (note if len(note) <= _LONGEST_TITLE else "")


def _sitting_title(root: Element) -> str:
    own = f"{_FILE}{TEI}titleStmt/{TEI}title[@{XML_LANG}='{language_of(root)}']"
    return find_line(root, own + "[@type='sub']") or find_line(root, own) or find_line(root, f"{_FILE}*/{TEI}title")
