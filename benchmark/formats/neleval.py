"""neleval's TSV: document, start, inclusive end, and candidates as (id, score, type). It holds no text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, dropwhile, islice
from typing import BinaryIO
from urllib.parse import quote, unquote

from benchmark.formats.elevant import short_id
from benchmark.formats.records import in_text_order, shared, shared_entity
from linkers.errors import BadFile
from linkers.identity import canonical
from linkers.links import Entity, EntityType, Link, LinkedSpeech, check_span
from linkers.readers.files.cells import read_number, read_offset
from linkers.readers.files.fillers import is_missing
from linkers.readers.files.tables import CUT_OFF, LINES_ABOVE_HEADER, is_cut_off, is_total, unquoted
from linkers.readers.files.text import decode, lines_of

_OFFSET = r'[ "]*\d[\d.,eE+\xa0\u202f ]*"? *'
_ROW = re.compile(rf"[^\t]+\t{_OFFSET}\t{_OFFSET}(?:\t|\r?$)")
_ROW_WITHOUT_TABS = re.compile(r'[\s,;]"?\d+"?[\s,;]+"?\d')
_TAGS = {EntityType.PERSON: "PER", EntityType.ORGANISATION: "ORG", EntityType.PLACE: "LOC", EntityType.OTHER: "MISC"}


def is_neleval(text: str) -> bool:
    """Whether a file that starts with this text has a document and two offsets in its first row."""
    return any(_ROW.match(line) for number, line in islice(_lines(text), 1) if number <= LINES_ABOVE_HEADER + 1)


def parse_neleval(content: bytes, file: str) -> list[LinkedSpeech]:
    links: dict[str, list[Link]] = defaultdict(list)
    for number, (document, *cells) in _rows(decode(content, file), file):
        try:
            links[unquote(document)].append(_link(cells))
        except ValueError as error:
            raise BadFile(file, str(error), number) from None
    return [LinkedSpeech(id, "", in_text_order(found)) for id, found in links.items()]


def write_neleval(speeches: Sequence[LinkedSpeech], out: BinaryIO) -> None:
    nils = count(1)  # equal NIL ids would claim that two mentions are of one entity
    for speech in speeches:
        document = re.sub(r'[\s%"\ufeff]', lambda match: quote(match[0]), speech.id)
        for link in speech.links:
            id = spaceless_id(link.entity) if link.entity else f"NIL{next(nils):04}"
            score = 1.0 if link.score is None else link.score
            out.write(f"{document}\t{link.start}\t{link.end - 1}\t{id}\t{score}\t{usual_tag(link)}\n".encode())


def spaceless_id(entity: Entity) -> str:
    return "_".join(short_id(entity).split())


def usual_tag(link: Link) -> str:
    """The link's own tag if it has one. Otherwise PER, ORG, LOC or MISC by its type, or ENT if that is unknown."""
    return "_".join(link.tag.split()) or _TAGS.get(link.entity.type if link.entity else EntityType.UNKNOWN, "ENT")


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """The numbered lines below any title. A row that has lost its tabs is no title."""

    def is_title(line: str) -> bool:
        return "\t" not in line.strip() and (line.startswith("#") or not _ROW_WITHOUT_TABS.search(line))

    return dropwhile(lambda numbered: is_title(numbered[1]), enumerate(lines_of(text), 1))


def _rows(text: str, file: str) -> Iterator[tuple[int, list[str]]]:
    """The cells of each numbered line. The last is held back, since it may be a row of sums, or cut off."""
    held, widths = None, set()
    for number, line in _lines(text):
        if line.strip():
            if held:
                widths.add(len(held[1]))
                yield held
            cells = list(map(str.strip, line.split("\t")))
            held = number, list(map(unquoted, cells)) if '"' in line else cells
    if held and not is_total(held[1]):
        if is_cut_off(text, held[1], widths):
            raise BadFile(file, CUT_OFF, held[0])
        yield held


def _link(cells: list[str]) -> Link:
    """The link to the row's first candidate with the highest score."""
    start, last = (read_offset(cells[0]), read_offset(cells[1])) if len(cells) > 1 else (None, None)
    if start is None or last is None:
        raise ValueError("expected a document, a start and an inclusive end, separated by tabs and in plain digits")
    check_span(start, last + 1, None)
    entity, score, tag = _candidate(*cells[2:5])
    if len(cells) > 5:
        others = (_candidate(*cells[at : at + 3]) for at in range(5, len(cells), 3) if cells[at])
        entity, score, tag = max([(entity, score, tag), *others], key=lambda candidate: candidate[1] or 0)
    return Link(shared(start), shared(last + 1), entity, score=score, tag=tag)


def _candidate(id: str = "", score: str = "", tag: str = "") -> tuple[Entity | None, float | None, str]:
    if (number := read_number(score)) is None and score and not is_missing(score):
        raise ValueError(f"expected a score after the entity {id[:80]!r}, found {score[:80]!r}")
    tag = "" if is_missing(tag) else shared(tag)
    entity = shared_entity(canonical(id), "", tag) if id and not id.startswith("NIL") else None
    return entity, number, tag
