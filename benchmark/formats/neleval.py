"""neleval's TSV: document, start, inclusive end, and candidates as (id, score, type). It holds no text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, dropwhile, islice
from typing import BinaryIO
from urllib.parse import quote, unquote

from benchmark.formats.elevant import short_id
from benchmark.formats.records import in_text_order
from linkers.errors import BadFile
from linkers.identity import canonical
from linkers.links import Entity, EntityType, Link, LinkedSpeech, check_span, entity_type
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
    lines = _lines(text := decode(content, file))
    rows = [(number, [unquoted(cell.strip()) for cell in line.split("\t")]) for number, line in lines if line.strip()]
    if rows and is_total(rows[-1][1]):
        rows.pop()
    elif rows and is_cut_off(text, rows[-1][1], {len(cells) for _, cells in rows[:-1]}):
        raise BadFile(file, CUT_OFF, rows[-1][0])
    for number, (document, *cells) in rows:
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


def _link(cells: list[str]) -> Link:
    start, last = map(read_offset, [*cells, "", ""][:2])
    if start is None or last is None:
        raise ValueError("expected a document, a start and an inclusive end, separated by tabs and in plain digits")
    end = last + 1
    check_span(start, end, None)
    groups = (cells[at : at + 3] for at in range(2, len(cells), 3) if at == 2 or cells[at])
    candidates = [_candidate(start, end, *group) for group in groups]
    return max(candidates, key=lambda link: link.score or 0) if candidates else Link(start, end, None)


def _candidate(start: int, end: int, id: str, score: str = "", tag: str = "") -> Link:
    score, tag = ("" if is_missing(cell) else cell for cell in (score, tag))
    if (number := read_number(score)) is None and score:
        raise ValueError(f"expected a score after the entity {id[:80]!r}, found {score[:80]!r}")
    entity = Entity(canonical(id), type=entity_type(tag)) if id and not id.startswith("NIL") else None
    return Link(start, end, entity, score=number, tag=tag)
