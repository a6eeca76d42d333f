"""Reads gold and runs in whichever format they are, recognised by content."""

import io
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PurePath
from typing import BinaryIO

import orjson

from benchmark.formats import conll, csv_table, elevant, lab, neleval, webanno
from benchmark.formats.edited_text import with_counted_texts
from benchmark.formats.jsonl import parse_jsonl
from benchmark.formats.records import JsonRecord, check_word_edges
from linkers.errors import BadFile
from linkers.links import Entity, Link, LinkedSpeech, LinkedSpeeches
from linkers.readers.files import workbooks
from linkers.readers.files.compression import decompressed, unpacked, unpacking
from linkers.readers.files.fillers import shared_fillers
from linkers.readers.files.json_records import first_record
from linkers.readers.files.text import HEAD_BYTES, as_head, decode, head_of, unfenced
from linkers.readers.misplaced import MisplacedPhrases, Misplacements
from linkers.readers.nif import parse_nif

MAX_MEGABYTES = 500  # of one file, unpacked
_TURTLE = re.compile(r"(?:\s*#.*\n)*+\s*(?:@prefix|@base|prefix\s|base\s|<\w+:[^\s<>]*>\s)", re.IGNORECASE)
_ENDINGS = re.compile(
    r"(?:\.[^.]+\.linked_articles|\.benchmark)?"  # ELEVANT's files are SYSTEM.BENCHMARK.linked_articles.jsonl
    r"(?:\.(?:jsonl?|ndjson|ttl|nif|conll|[ct]sv|tab|txt|xlsx?|ods))?(?:\.(?:gz|bz2|xz))?$",
    re.IGNORECASE,
)
_NOT_THE_GOLD = (
    "this is a release's copy for Hugging Face's `datasets`, which lacks details of the gold. "
    "Give the release's gold.jsonl instead; to score one split, add --split test to `tellers score`"
)

Tell = Callable[[str], None]


def read_links(
    path: str | Path, *, gold: bool = False, tell: Tell = lambda message: None, skip_misplaced: bool = False
) -> LinkedSpeeches:
    """Read a run or a gold standard from a file in any format of docs/formats.md, and return its speeches.

    Pass `gold=True` for a gold standard: some formats hold both, or read stacked links as alternatives in gold.
    `skip_misplaced` reads a gold without the phrases that are not at their offsets, which the scores then state.
    `tell` is called with a message for each flaw that was repaired. Raises `BadFile` if the file cannot be read.
    """
    with unpacking(path), _open(path) as file:
        source = file if Path(path).is_file() else io.BytesIO(_read_within_limit(file, str(path)))  # such as a pipe
        return LinkedSpeeches(_speeches(source, str(path), gold, tell, skip_misplaced))


def read_content(path: str | Path) -> bytes:
    try:
        with _open(path) as file:
            return _read_within_limit(file, str(path))
    except OSError as error:
        raise BadFile(path, error.strerror or str(error)) from None


def parse_links(
    content: bytes, file: str, *, gold: bool = False, tell: Tell = lambda message: None, skip_misplaced: bool = False
) -> list[LinkedSpeech]:
    """As `read_links`, for an upload. `file` is the name used in messages."""
    return _speeches(io.BytesIO(content), file, gold, tell, skip_misplaced)


def _open(path: str | Path) -> BinaryIO:
    if Path(path).is_dir():
        raise BadFile(path, "a folder; give the file in it that you mean")
    return Path(path).open("rb")


def _unwrapped(source: BinaryIO, file: str) -> BinaryIO:
    """The content, unpacked and fit for the readers. Plain JSON, which can be large, is not read into memory."""
    _check_size(source.seek(0, io.SEEK_END), file)
    source.seek(0)
    is_json = source.read(2) == b'{"'
    source.seek(0)
    if is_json:
        return source
    with unpacking(file):
        content = _read_within_limit(decompressed(source), file)
    # JSON's readers take bytes, and so neither UTF-16 nor a fence.
    if workbooks.is_workbook(content) or b"\0" in content[:4] or b"```" in content[:16]:
        content = unfenced(decode(content, file)).encode()
    return io.BytesIO(content)


def _speeches(source: BinaryIO, file: str, gold: bool, tell: Tell, skip_misplaced: bool) -> list[LinkedSpeech]:
    format = _format_of(source := _unwrapped(source, file))
    source.seek(0)
    if format == "datasets":
        if gold:  # it would score, but not always as the release's gold does
            raise BadFile(file, _NOT_THE_GOLD)
        format = "jsonl"
    misplaced = Misplacements()
    speeches = _without_shared_fillers(_parse(format, source, file, gold, tell, misplaced))
    if misplaced.found:
        # A run would gain from losing its flaws. Where most phrases are off, those that fit may do so by chance.
        can_skip = gold and len(misplaced.found) <= sum(len(speech.links) for speech in speeches)
        error = MisplacedPhrases(file, misplaced.found, can_skip)
        if not (skip_misplaced and can_skip):
            raise error
        for flaw in error.flaws:
            tell(f"{file}: left out: {flaw}")
    if format == "webanno":  # its reader has checked each token against the text
        return speeches
    if format in ("jsonl", "json", "nif"):  # the readers of CSV and ELEVANT's format have more to go by
        speeches = with_counted_texts(speeches, file, tell)
    try:
        check_word_edges(((speech, speech.text) for speech in speeches), file)
    except BadFile as doubt:
        if not gold:
            raise
        tell(str(doubt))  # a gold may mean parts of words, and in ELEVANT's format cannot quote them
    return speeches


def _parse(
    format: str, source: BinaryIO, file: str, gold: bool, tell: Tell, misplaced: Misplacements
) -> list[LinkedSpeech]:
    if format in ("jsonl", "json"):
        return parse_jsonl(source, file, misplaced)
    content = source.read()
    match format:
        case "elevant":
            return elevant.parse_elevant(content, file, gold, misplaced, tell)
        case "neleval":
            return neleval.parse_neleval(content, file)
        case "nif":
            return parse_nif(decode(content, file), file, gold=gold, tell=tell, misplaced=misplaced)
        case "webanno":
            return webanno.parse_webanno(content, file, gold)
        case "csv":
            return csv_table.parse_table(content, file, misplaced, tell)
        case "conll":
            return conll.parse_conll(content, file)
        case "lab":
            return lab.parse_lab(content, file)
    decode(content, file)  # a file that is not text gets that message first
    raise BadFile(
        file,
        "expected links as JSON Lines, NIF, neleval TSV, ELEVANT JSONL, WebAnno TSV 3, CoNLL or CSV. "
        "CSV needs the columns speech, start, end and uri; the other tables need tabs between their columns",
    )


def is_links_file(path: str | Path) -> bool:
    """Whether the file holds gold or a run. A conversation's JSON Lines, which has no "links", does not."""
    if not Path(path).is_file():
        return False
    try:
        if Path(path).suffix.lower() in workbooks.SUFFIXES:
            return csv_table.TABLE.header(head_of(Path(path))) is not None
        with unpacked(Path(path)) as (content, _):
            return _format_of(content) not in ("", "json")
    except BadFile:
        return False


def name_of(file: str) -> str:
    """A run's name from its file's: no folder, no suffixes, and no commas, which separate a preference order."""
    name = _ENDINGS.sub("", PurePath(file).name, count=1)
    return re.sub(r"[^\w.+@()=-]+", " ", name)[:60].strip() or "unnamed"


def _without_shared_fillers(speeches: list[LinkedSpeech]) -> list[LinkedSpeech]:
    """Remove placeholders from `same_as`, where they would make different entities one."""
    entities = (link.entity for speech in speeches for link in speech.links if link.entity)
    if not (fillers := shared_fillers((entity.uri, entity.same_as) for entity in entities)):
        return speeches

    def cleaned(entity: Entity) -> Entity:
        return replace(entity, same_as=tuple(uri for uri in entity.same_as if uri not in fillers))

    def relinked(link: Link) -> Link:
        entity = link.entity and cleaned(link.entity)
        return replace(link, entity=entity, alternatives=tuple(map(cleaned, link.alternatives)))

    return [replace(speech, links=tuple(map(relinked, speech.links))) for speech in speeches]


def _read_within_limit(source: BinaryIO, file: str) -> bytes:
    content = io.BytesIO()
    while piece := source.read(1 << 20):
        content.write(piece)
        _check_size(content.tell(), file)
    return content.getvalue()


def _check_size(size: int, file: str) -> None:
    if size > MAX_MEGABYTES * 1_000_000:
        raise BadFile(file, f"larger than the limit of {MAX_MEGABYTES} MB for one file")


def _format_of(file: BinaryIO) -> str:
    """The format's name, or "" if unknown. "json" is empty or unrecognised JSON, which `parse_jsonl` will explain."""
    head = file.read(HEAD_BYTES)
    text = unfenced(as_head(head)).lstrip()
    if not text or re.match(r'\{|\[\s*[{\[\]"\d]', text):
        lines = as_head(head + file.readline(MAX_MEGABYTES * 1_000_000)).split("\n")
        file.seek(0)
        return next(filter(None, map(_json_format, lines)), "") or _first_format(file) or "json"
    if text.startswith(webanno.FIRST_LINE):
        return "webanno"
    if _TURTLE.match(text):
        return "nif" if "nif" in text.lower() else ""
    if csv_table.TABLE.header(text):
        return "csv"
    if lab.is_lab(text):
        return "lab"
    return "neleval" if neleval.is_neleval(text) else "conll" if conll.is_conll(text) else ""


def _first_format(file: BinaryIO) -> str:
    """By the first record of an array or of indented JSON. Other programs' documents have "predictions" too."""
    record = first_record(io.BytesIO(file.read(MAX_MEGABYTES * 1_000_000)))
    return "" if record.keys().isdisjoint({"id", "text"}) else _record_format(record)


def _json_format(line: str) -> str:
    try:
        record = orjson.loads(line)
    except orjson.JSONDecodeError:
        return ""
    return _record_format(record) if isinstance(record, dict) else ""


def _record_format(record: JsonRecord) -> str:
    if "links" not in record:
        return "" if elevant.KEYS.isdisjoint(record) else "elevant"
    is_from_data_folder = "model_labelled" in record and isinstance(record.get("speaker"), str)
    return "datasets" if is_from_data_folder else "jsonl"
