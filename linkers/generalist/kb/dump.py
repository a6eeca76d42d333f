"""Reads Wikipedia's dumps: the XML of its pages, and the SQL of their properties, which holds the Wikidata ids."""

import bz2
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from lxml import etree

from linkers.errors import BadFile
from linkers.generalist.kb.facts import AnchorCount, Fact, PageFacts, PageProperty, Redirect, section_page, write_shard
from linkers.generalist.kb.wikitext import describe, first_link_section, is_disambiguation, read_article
from linkers.generalist.words import page_title
from linkers.parallel.executors import CORES
from linkers.readers.files.compression import first_bytes, unpacked
from linkers.readers.files.text import as_head

PROCESSES = min(CORES, 12)  # more would wait for SQLite, and could pass the limit on memory
CHUNK_BYTES = 4_000_000
MAX_PAGE_MEGABYTES = 30  # MediaWiki allows 2 for a revision

CANONICAL_NAMESPACES = frozenset(
    {"file", "image", "media", "category", "template", "wikipedia", "wp", "help", "user", "special"}
    | {"wiktionary", "wikisource", "wikiquote", "wikibooks", "commons"}
)
_ROOT = re.compile(rb"<mediawiki[\s>]")
_NAMESPACE = re.compile(r"<namespace [^<>]*>([^<>]+)</namespace>")
_WIKI = re.compile(rb"(?:<dbname>|Database: )([a-z]{2,3})wiki\b")
_PROPERTY = re.compile(rb"\((\d{1,15}),'(?:wikibase_item','(Q\d+)'|disambiguation')")


class DumpChunk(NamedTuple):
    """Whole pages of a dump, and the shard to write their facts to."""

    dump: Path
    xml: bytes
    namespaces: frozenset[str]
    language: str
    shard: Path


def is_dump(head: bytes) -> bool:
    return bool(_ROOT.search(head))


def is_properties(head: bytes) -> bool:
    return b"`page_props`" in head


def check_language(path: Path, head: bytes, language: str) -> None:
    if (wiki := _WIKI.search(head)) and wiki[1].decode() != language:
        raise BadFile(path, f"a dump of the {wiki[1].decode()!r} Wikipedia, but the language is {language!r}.")


def read_properties(path: Path) -> Iterator[PageProperty]:
    with unpacked(path) as (content, _):
        for line in content:
            for id, item in _PROPERTY.findall(line):
                yield PageProperty(int(id), item.decode() or None, not item)


def split_dump(
    path: Path, language: str, shards: Iterator[Path], progress: Callable[[float], None]
) -> Iterator[DumpChunk]:
    names = _NAMESPACE.findall(as_head(first_bytes(path)))
    namespaces = CANONICAL_NAMESPACES.union(map(str.lower, names))
    size, rest = path.stat().st_size, b""
    with _opened(path) as (content, position):
        while block := content.read(CHUNK_BYTES):
            pages, end, rest = (rest + block).rpartition(b"</page>")
            if end:
                yield DumpChunk(path, pages[pages.find(b"<page>") :] + end, namespaces, language, next(shards))
            elif len(rest) > MAX_PAGE_MEGABYTES * 1_000_000:
                raise BadFile(path, f"a page has more than {MAX_PAGE_MEGABYTES} MB. Use a dump without history.")
            progress(position() / size)
    if b"</mediawiki>" not in rest:
        raise BadFile(path, "the dump is cut off. Download it again.")


def read_chunk(chunk: DumpChunk) -> Path:
    try:
        pages = etree.fromstring(b"<pages>" + chunk.xml + b"</pages>")
    except etree.XMLSyntaxError as error:
        raise BadFile(chunk.dump, f"the XML is damaged: {error.msg.partition(', line')[0]}.") from None
    return write_shard(chunk.shard, _facts(pages, chunk.namespaces, chunk.language))


@contextmanager
def _opened(path: Path) -> Iterator[tuple[BinaryIO, Callable[[], int]]]:
    """The unpacked content, and a function that tells how many bytes of the file have been read."""
    with unpacked(path) as (content, file):
        if not isinstance(content, bz2.BZ2File):
            yield content, file.tell
            return
        # Python's own bz2 unpacks on one core, which would keep the others waiting.
        import indexed_bzip2

        try:
            with indexed_bzip2.open(str(path), parallelization=PROCESSES) as parallel:
                yield parallel, lambda: parallel.tell_compressed() // 8
        except (RuntimeError, ValueError):
            raise BadFile(path, "cannot be unpacked: it is damaged or cut off. Download it again.") from None


def _facts(pages: etree._Element, namespaces: frozenset[str], language: str) -> Iterator[Fact]:
    anchors: Counter[tuple[str, str]] = Counter()
    for page in pages.iterchildren("page"):
        fields = {field.tag: field for field in page}  # of several revisions, the last
        if page.findtext("ns", "0") != "0" or not (title := page_title(page.findtext("title", ""), language)):
            continue
        source = fields["revision"].findtext("text", "") if "revision" in fields else ""
        id = int(number) if (number := page.findtext("id", "")).isdecimal() else 0
        if "redirect" in fields:
            target, _, section = fields["redirect"].get("title", "").partition("#")
            if target and target.partition(":")[0].lower() not in namespaces - {target.lower()}:
                target, section = page_title(target, language), section or first_link_section(source)
                yield section_page(title, target, section)._replace(id=id) if section else Redirect(title, target)
            continue
        if is_disambiguation(source):
            yield PageFacts(title, id=id, is_disambiguation=True)
            continue
        article = read_article(source, namespaces, language)
        anchors.update([(article.text[start:end], target) for start, end, target in article.links])
        yield PageFacts(title, describe(source, article.text), id=id)
        yield article
    for (mention, title), links in anchors.items():
        yield AnchorCount(mention, title, links, linked=links)
