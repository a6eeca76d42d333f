"""PoliticalMashup XML. Each `topic` is a debate."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

from linkers.debate import Debate, House, Role, Speaker, Speech, one_line, spoken_text
from linkers.readers.contents import FileContents
from linkers.readers.files.dates import read_day
from linkers.readers.files.text import printable
from linkers.readers.files.xml import Element, all_text, find_line
from linkers.readers.languages import language_code, parliament_code
from linkers.readers.offices import government_role, portfolio_of
from linkers.readers.proceedings.scenes import derive_scenes

PM = "{http://www.politicalmashup.nl}"
ROOT = "root"
MEMBERS = "http://resolver.politicalmashup.nl/"

_SCANNED = ".proc.sgd."  # in the ids of Staten-Generaal Digitaal
_HOUSES = {"commons": House.LOWER, "senate": House.UPPER, "lords": House.UPPER}
_ROLES = {"mp": Role.MEMBER, "chair": Role.CHAIR}


def read(root: Element, path: Path) -> FileContents:
    proceedings = root.find(PM + "proceedings")
    if proceedings is None:
        return FileContents(note="XML, but not proceedings")
    document = find_line(root, "{*}meta/{*}identifier") or proceedings.get(PM + "id") or printable(path.stem)
    language = _meta(root, "{*}language/{*}language", "ISO639-2") or find_line(root, "{*}meta/{*}language")
    present = proceedings.iterfind(f".//{PM}stage-direction[@{PM}type='present']//{PM}person")
    attendees = tuple(dict.fromkeys(map(_speaker, present)))
    debates = []
    for number, topic in enumerate(proceedings.iter(PM + "topic"), 1):
        id = topic.get(PM + "id") or f"{document}.{number}"
        debates.append(
            Debate(
                id=id,
                speeches=tuple(_speeches(topic, id)),
                title=_attribute(topic, "title") or find_line(root, "{*}meta/{*}title"),
                date=read_day(find_line(root, "{*}meta/{*}date")),
                house=_HOUSES.get(_meta(root, "{*}subject/{*}house", "house").lower(), House.UNKNOWN),
                language=language_code(language),
                parliament=parliament_code(_meta(root, "{*}coverage/{*}country", "ISO3166-1")),
                attendees=attendees,
            )
        )
    return FileContents(debates)


def _speeches(topic: Element, debate: str) -> Iterator[Speech]:
    numbered = enumerate(topic.iter(PM + "speech"), 1)
    for scene, members in groupby(numbered, lambda member: next(member[1].iterancestors(PM + "scene"), None)):
        speeches = [
            (element.get(PM + "id") or f"{debate}.{number}", _speaker(element), text)
            for number, element in members
            if (text := spoken_text(map(all_text, element.iterchildren(PM + "p"))))
        ]
        # A British scene is a subject with many members' turns in it.
        if scene is None or scene.get(PM + "type") == "topic":
            yield from derive_scenes([Speech(id, "", speaker, text) for id, speaker, text in speeches])
        elif speeches:
            key = scene.get(PM + "id") or f"{speeches[0][0]}.scene"
            yield from (Speech(id, key, speaker, text) for id, speaker, text in speeches)


def _speaker(element: Element) -> Speaker:
    function, kind = _attribute(element, "function"), _attribute(element, "role").lower()
    role, portfolio = _ROLES.get(kind, Role.UNKNOWN), ""
    if function.endswith("Speaker"):  # the British files count a Deputy Speaker as government
        role = Role.CHAIR
    elif kind == "government":
        role, portfolio = government_role(function), portfolio_of(function)
    member = _attribute(element, "member-ref")
    return Speaker(
        name=_attribute(element, "speaker"),
        uri=MEMBERS + quote(member) if member and ":" not in member else member,
        role=role,
        party=_party(element),
        portfolio=portfolio,
        address=function,
    )


def _party(element: Element) -> str:
    """In scanned proceedings it is whatever stood in brackets: also a footnote's number, or a namesake's district."""
    party = _attribute(element, "party")
    is_unresolved = _SCANNED in _attribute(element, "id") and not _attribute(element, "party-ref")
    return "" if is_unresolved or not any(map(str.isalpha, party)) else party


def _attribute(element: Element, name: str) -> str:
    return one_line(element.get(PM + name, ""))


def _meta(root: Element, path: str, attribute: str) -> str:
    values = (
        str(value)
        for element in root.iterfind("{*}meta/" + path)
        for name, value in element.items()
        if str(name).rpartition("}")[2] == attribute
    )
    return next(values, "").strip()
