"""WebAnno TSV 3, as INCEpTION reads and writes it. Its offsets count UTF-16 units through the whole document."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count, groupby
from typing import BinaryIO, NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urlencode

from benchmark.formats.neleval import usual_tag
from benchmark.formats.records import non_empty
from benchmark.formats.tokens import token_indexes, tokens_of
from linkers.errors import BadFile
from linkers.links import MAX_OFFSET, Entity, Link, LinkedSpeech, entity_type
from linkers.readers.files.text import decode
from linkers.readers.nif import SPEECH_PREFIX, is_nil
from linkers.wording import counted

FIRST_LINE = "#FORMAT=WebAnno TSV"
_LAYER = "de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity"
_GROUPS = ("debate", "scene", "department")
_CONTROLS = {"\t": "t", "\n": "n", "\r": "r", "\f": "f", "\b": "b"}
_ESCAPED = {letter: control for control, letter in _CONTROLS.items()}
_SPECIAL_IN_TEXT = re.compile(r"[\\\t\r\f\b]")
_SPECIAL_IN_VALUE = re.compile(r"[\\\[\]|_;*\t\n\r]|->")
_STACKED = re.compile(r"((?:\\.|[^\\|])+?)(?:\[(\d+)\])?(?:\||$)")
_ROW = re.compile(r"\d+-\d+(?:\.\d+)?\t(\d{1,9})-(\d{1,9})\t([^\t]*)(.*)")
_REFERENCE = re.compile(r"https?://|urn:|Q\d+$")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def write_webanno(speeches: Sequence[LinkedSpeech], out: BinaryIO) -> None:
    """One document, with each speech as a sentence. Alternatives are stacked on their phrase."""
    out.write(f"{FIRST_LINE} 3.3\n#T_SP={_LAYER}|identifier|value\n\n".encode())
    origin, labels = 0, count(1)
    for number, speech in enumerate(speeches, 1):
        tokens = tokens_of(speech)
        stacks: dict[int, list[tuple[str, str]]] = defaultdict(list)
        for link in speech.links:
            for entity in (link.entity, *link.alternatives):
                label, tag = f"[{next(labels)}]", usual_tag(replace(link, entity=entity))
                values = (_escape(entity.uri) if entity else "*") + label, _escape(tag) + label
                for index in token_indexes(tokens, link):
                    stacks[index].append(values)
        first, last = tokens[0].start, tokens[-1].end
        lines = ["", f"#Sentence.id={_sentence_id(speech, first, last)}"]
        lines += [f"#Text={_escape(line, _SPECIAL_IN_TEXT)}" for line in speech.text[first:last].split("\n")]
        astral = [match.start() for match in _ASTRAL.finditer(speech.text)]
        for index, (start, end) in enumerate(tokens):
            span = f"{origin + start + bisect_left(astral, start)}-{origin + end + bisect_left(astral, end)}"
            cells = "\t".join(map("|".join, zip(*stacks[index], strict=True))) if index in stacks else "_\t_"
            lines.append(f"{number}-{index + 1}\t{span}\t{_escape(speech.text[start:end])}\t{cells}\t")
        out.write("\n".join([*lines, ""]).encode())
        origin += len(speech.text) + len(astral) + 1


def parse_webanno(content: bytes, file: str, gold: bool) -> list[LinkedSpeech]:
    """Sentences that Tellers wrote become speeches again. Any other file becomes one speech, called "document"."""
    text = decode(content, file)
    try:
        return _parse(text, file, gold)
    except BadFile:
        if not unicodedata.is_normalized("NFC", text):  # its accents may have been decomposed after the counting
            with suppress(BadFile):
                return _parse(unicodedata.normalize("NFC", text), file, gold)
        raise


def _parse(text: str, file: str, gold: bool) -> list[LinkedSpeech]:
    layers: list[list[str]] = []
    sentences = [_SentenceBlock()]
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if line.startswith(("#Text=", "#Sentence.id=")) and sentences[-1].rows:
            sentences.append(_SentenceBlock())
        try:
            if line.startswith("#T_SP="):
                layers.append(line.strip().removeprefix("#T_SP=").split("|"))
            elif line.strip():
                sentences[-1].add(line, number, columns=sum(len(layer) - 1 or 1 for layer in layers))
        except ValueError as error:
            raise BadFile(file, str(error), number) from None
    last = sentences[-1]
    if not (sentences := [sentence for sentence in sentences if sentence.rows]):
        raise BadFile(file, "it has no tokens")
    columns = _link_columns(layers, [row for sentence in sentences for row in sentence.rows])
    if not any(layer.uri is not None for layer in columns):
        raise BadFile(file, 'no layer has links: expected a feature "identifier", or one whose values are URIs')
    if not (last.rows and "\n".join(last.lines).rstrip().endswith(last.rows[-1].token)):
        raise BadFile(file, "the last sentence lacks tokens, so the file is cut off")
    if not all(sentence.id.startswith(SPEECH_PREFIX) for sentence in sentences):
        return [_speech(LinkedSpeech("document", ""), sentences, 0, columns, gold, file)]
    speeches: dict[str, LinkedSpeech] = {}
    for sentence in sentences:
        id, _, query = sentence.id.removeprefix(SPEECH_PREFIX).partition("?")
        about = defaultdict(str, parse_qsl(query))
        debate, scene, department = (about[key] for key in _GROUPS)
        empty = LinkedSpeech(unquote(id), about["before"], debate=debate, scene=scene, department=department)
        speech = _speech(empty, [sentence], sentence.rows[0].start - len(about["before"]), columns, gold, file)
        if speech.id in speeches:
            raise BadFile(file, f"the speech {speech.id[:80]!r} is listed twice", sentence.rows[0].line)
        speeches[speech.id] = replace(speech, text=speech.text + about["after"])
    return list(speeches.values())


class _TokenRow(NamedTuple):
    line: int
    start: int
    end: int
    token: str
    cells: list[str]


@dataclass
class _SentenceBlock:
    id: str = ""
    lines: list[str] = field(default_factory=list)
    rows: list[_TokenRow] = field(default_factory=list)

    def add(self, line: str, number: int, columns: int) -> None:
        if line.startswith("#Sentence.id="):
            self.id = line.partition("=")[2].strip()
        elif line.startswith("#Text="):
            self.lines.append(_unescape(line.partition("=")[2]))
        elif not line.startswith("#"):
            if not (row := _ROW.fullmatch(line)) or len(cells := row[4].split("\t")[1:]) < columns:
                raise ValueError(
                    f"expected a token's number, offsets and text, and {counted(columns, 'column')} after them"
                )
            if int(row[2]) > MAX_OFFSET:
                raise ValueError(f"a document has at most {MAX_OFFSET:,} characters")
            self.rows.append(_TokenRow(number, int(row[1]), int(row[2]), _unescape(row[3]), cells))


class _LayerColumns(NamedTuple):
    uri: int | None
    tag: int | None


class _Annotation(NamedTuple):
    span: tuple[int, int]
    uri: str
    tag: str


def _link_columns(layers: list[list[str]], rows: list[_TokenRow]) -> list[_LayerColumns]:
    """The columns of each layer that has URIs or named-entity tags."""
    found: list[_LayerColumns] = []
    first = 0
    for name, *features in layers:
        columns = {feature: first + at for at, feature in enumerate(features)}
        first += len(features) or 1
        with_uris = (at for at in columns.values() if any(_REFERENCE.match(row.cells[at]) for row in rows))
        link = columns["identifier"] if "identifier" in columns else next(with_uris, None)
        if link is not None or name == _LAYER:
            found.append(_LayerColumns(link, columns.get("value")))
    return found


def _speech(
    speech: LinkedSpeech,
    sentences: list[_SentenceBlock],
    origin: int,
    columns: list[_LayerColumns],
    gold: bool,
    file: str,
) -> LinkedSpeech:
    """The speech with the sentences' text and links added. `origin` is its offset in the document."""
    pieces, length = [speech.text], len(speech.text)
    for sentence in sentences:
        if (gap := sentence.rows[0].start - origin - length) < 0:
            raise BadFile(file, "this sentence starts before the one above it ends", sentence.rows[0].line)
        pieces += ["\n" * gap, "\n".join(sentence.lines)]  # what stood between two sentences is not in the file
        length += gap + len(pieces[-1].encode("utf-16-le")) // 2
    text = "".join(pieces)
    astral = [match.start() + before for before, match in enumerate(_ASTRAL.finditer(text))]

    def code_point(offset: int) -> int:
        return offset - origin - bisect_left(astral, offset - origin)

    rows = [row for sentence in sentences for row in sentence.rows]
    for row in rows:
        if (found := text[code_point(row.start) : code_point(row.end)]) != row.token:
            cause = f"the token at {row.start}-{row.end} should be {row.token[:80]!r} but the text has {found[:80]!r}"
            raise BadFile(file, cause, row.line)
    annotations = sorted((each for layer in columns for each in _annotations(rows, layer)), key=lambda each: each.span)
    links = []
    for (start, end), stack in groupby(annotations, lambda each: each.span):
        links += _links(code_point(start), code_point(end), list(stack), gold)
    return replace(speech, text=text, links=tuple(links))


def _annotations(rows: list[_TokenRow], layer: _LayerColumns) -> list[_Annotation]:
    found: dict[object, _Annotation] = {}
    for row in rows:
        uris, tags = ([] if column is None else _values(row.cells[column]) for column in layer)
        for at, (_, label) in enumerate(uris or tags):
            uri, tag = (values[at][0] if at < len(values) else "" for values in (uris, tags))
            # An annotation of a token's first letters is also written on the whole token: the later row counts.
            key = label or (row.start, uri, tag)
            start = found[key].span[0] if key in found else row.start
            found[key] = _Annotation((start, row.end), uri, tag)
    return [each for each in found.values() if each.span[0] < each.span[1]]


def _values(cell: str) -> list[tuple[str, str]]:
    """A cell's values, each with the number in brackets that joins the tokens of one annotation."""
    stacked = [] if cell == "_" else _STACKED.findall(cell)
    return [("" if value == "*" else _unescape(value), label) for value, label in stacked]


def _links(start: int, end: int, stack: list[_Annotation], gold: bool) -> list[Link]:
    """The links for the annotations on one span. A tag in one layer and a URI in another make one link."""
    any_tag = next((tag for _, _, tag in stack if tag), "")
    tags = {uri: tag or any_tag for _, uri, tag in stack if not is_nil(uri)}
    entities = [Entity(uri, type=entity_type(tag)) for uri, tag in tags.items()]
    if not entities:
        return [Link(start, end, None, tag=any_tag)]
    if gold:
        return [Link(start, end, entities[0], alternatives=tuple(entities[1:]), tag=tags[entities[0].uri])]
    return [Link(start, end, entity, tag=tags[entity.uri]) for entity in entities]


def _sentence_id(speech: LinkedSpeech, first: int, last: int) -> str:
    """The speech's id, grouping and surrounding white space. INCEpTION keeps these only inside a sentence's id."""
    groups = {key: getattr(speech, key) for key in _GROUPS}
    query = urlencode(non_empty(**groups, before=speech.text[:first], after=speech.text[last:]))
    return SPEECH_PREFIX + quote(speech.id, safe="") + f"?{query}" * bool(query)


def _escape(text: str, special: re.Pattern[str] = _SPECIAL_IN_VALUE) -> str:
    return special.sub(lambda match: "\\" + _CONTROLS.get(match[0], match[0]), text)


def _unescape(text: str) -> str:
    return re.sub(r"\\([tnrfb\\\[\]|_;*-])", lambda match: _ESCAPED.get(match[1], match[1]), text)
