"""Reads the debates in an XML file by a mapping."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from linkers.debate import Debate, House, Speech, spoken_text
from linkers.readers.contents import FileContents
from linkers.readers.files.dates import UnclearOrder, day_comes_first, read_one_day
from linkers.readers.files.text import printable
from linkers.readers.files.xml import XML_LANG, Element
from linkers.readers.languages import language_code, parliament_code
from linkers.readers.proceedings.mappings.schema import XmlMapping
from linkers.readers.proceedings.mappings.selection import Selector, drop_namespaces
from linkers.readers.proceedings.mappings.speakers import speakers_of
from linkers.readers.proceedings.scenes import as_debate
from linkers.readers.questions import DebateDefaults, OpenQuestion

_BREAK = "\0"  # ends a paragraph; XML cannot hold it
_USUAL_PARAGRAPHS = frozenset({"p", "para", "paragraph", "seg", "li", "br"})


def read(root: Element, path: Path, mapping: XmlMapping, given: DebateDefaults) -> FileContents:
    drop_namespaces(root)
    select, paths = Selector(mapping, path), mapping.debate
    if not (speeches := select.elements(mapping.speech.path, root)):
        return FileContents(note=select.error(mapping.speech.path, "finds no speech; see docs/mappings.md").cause)
    speakers = speakers_of(speeches, mapping, select)
    debate_of = _sections(root, speeches, select.elements(paths.path, root))
    scene_of = _sections(root, speeches, select.elements(paths.scenes, root))
    turns: defaultdict[Element, list[Speech]] = defaultdict(list)
    scene_numbers = {root: ""} | {scene: str(n) for n, scene in enumerate(scene_of.values()) if scene is not root}
    for speech, text in _spoken(root, speeches, mapping, select):
        turns[debate_of[speech]].append(Speech("", scene_numbers[scene_of[speech]], speakers[speech], text))

    dates = {element: select.first_text(paths.date, element) for element in turns}
    day_first = day_comes_first(dates.values(), given.day_first)
    debates: dict[str, Debate] = {}
    for number, element in enumerate(turns, 1):
        stated = select.first_text(paths.language, element) or mapping.language or root.get(XML_LANG, "")
        language = language_code(stated)
        try:
            date = read_one_day(dates[element], day_first, language or given.language) if dates[element] else None
        except UnclearOrder as error:
            has_language = bool(language or given.language)
            raise OpenQuestion(path, error.doubt, unclear_date=error.text, has_language=has_language) from None
        except ValueError:
            raise select.error(paths.date, f"gives {dates[element][:80]!r}, which is not a day") from None
        heading = Debate(
            id="",
            speeches=(),
            title=select.text(paths.title, element, ": "),
            date=date,
            house=House(mapping.house.lower()),
            language=language,
            parliament=parliament_code(mapping.parliament),
        )
        # The file's own ids are not used: they may recur in the next file, as they do in a translation.
        debate = as_debate(heading, turns[element], path)
        if debate.id in debates:  # a formality that is repeated word for word
            debate = as_debate(replace(heading, id=str(number)), turns[element], path)
        debates[debate.id] = replace(debate, title=heading.title or printable(path.stem))  # and not the number

    found = {
        mapping.speech.paragraphs: bool(turns),
        mapping.speaker.name: any(speaker.name or speaker.address for speaker in speakers.values()),
        paths.path: any(element is not root for element in debate_of.values()),
    }
    notes = (select.error(xpath, "finds nothing").cause for xpath, finds in found.items() if xpath and not finds)
    return FileContents(list(debates.values()), note="; ".join(notes), date_hint=f"mend debate.date in {mapping.file}")


def _sections(root: Element, speeches: Sequence[Element], sections: Collection[Element]) -> dict[Element, Element]:
    """For each speech, the innermost section around it, or else the root.

    A section that holds no speech is a heading: it runs to the next section, or to the end of its parent.
    """
    marked, wanted = set(sections), set(speeches)
    containers = {ancestor for speech in speeches for ancestor in (speech, *speech.iterancestors())}
    container_tags = {section.tag for section in marked & containers}  # an item without speeches is no heading
    found = {}

    def walk(element: Element, section: Element) -> None:
        if element in wanted:
            found[element] = section
        current = section
        for child in element:
            if child in containers:
                walk(child, child if child in marked else current)
            elif child in marked and child.tag not in container_tags:
                current = child

    walk(root, root)
    return found


def _spoken(
    root: Element, speeches: Sequence[Element], mapping: XmlMapping, select: Selector
) -> Iterator[tuple[Element, str]]:
    """Each turn's speech and text, in the file's order. A speech inside another splits that one in two."""
    paths, speaker, owners = mapping.speech, mapping.speaker, set(speeches)

    def within_speeches(xpath: str) -> set[Element]:
        starts = speeches[:1] if xpath.startswith("/") else speeches  # from the root, it finds the same each time
        return {each for start in starts for each in select.elements(xpath, start)}

    paragraphs, unspoken = within_speeches(paths.paragraphs), within_speeches(paths.notes)
    labels = (
        each
        for speech in speeches
        for xpath in (speaker.name, speaker.party, speaker.office, speaker.id)
        for each in select.values(xpath, speech)
    )
    unspoken |= {label for label in labels if isinstance(label, Element)} - owners

    def pieces(element: Element, owner: Element | None, is_spoken: bool) -> Iterator[tuple[Element | None, str]]:
        if element in owners:
            owner, is_spoken = element, not paths.paragraphs
        is_paragraph = element in paragraphs or (is_spoken and element.tag.lower() in _USUAL_PARAGRAPHS)
        if is_spoken := is_spoken or is_paragraph:
            yield owner, _BREAK * is_paragraph + (element.text or "")
        for child in element.iterchildren("*"):
            after = child.tail or ""
            if child not in unspoken:
                yield from pieces(child, owner, is_spoken)
            elif after[:1].isalnum():
                after = " " + after
            elif after.startswith(":") and child.getprevious() is None and not (element.text or "").strip():
                after = after[1:]  # the colon after a label
            if is_spoken:
                yield owner, after
        if is_paragraph:
            yield owner, _BREAK

    for owner, turn in groupby(pieces(root, None, False), lambda piece: piece[0]):
        if owner is not None and (text := spoken_text("".join(piece for _, piece in turn).split(_BREAK))):
            yield owner, text
