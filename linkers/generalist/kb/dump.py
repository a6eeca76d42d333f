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
from linkers.generalist.kb.facts import Anchor, Fact, Page, PageProperty, Redirect
from linkers.generalist.kb.shards import WORKERS, write_part
from linkers.generalist.kb.wikitext import describe, is_disambiguation, read_article
from linkers.generalist.words import page_title
from linkers.readers.files.compression import first_bytes, unpacked
from linkers.readers.files.text import as_head

STRETCH_BYTES = 4_000_000
MAX_PAGE_MEGABYTES = 30  # MediaWiki allows 2 for a revision

_CANONICAL_NAMESPACES = {
    "file",
    "image",
    "media",
    "category",
    "template",
    "wikipedia",
    "wp",
    "help",
    "user",
    "special",
    "wiktionary",
    "wikisource",
    "wikiquote",
    "wikibooks",
    "commons",
}
_ROOT = re.compile(rb"<mediawiki[\s>]")
_NAMESPACE = re.compile(r"<namespace [^<>]*>([^<>]+)</namespace>")
_WIKI = re.compile(rb"(?:<dbname>|Database: )([a-z]{2,3})wiki\b")
_PROPERTY = re.compile(rb"\((\d{1,15}),'(?:wikibase_item','(Q\d+)'|disambiguation')")


class Stretch(NamedTuple):
    """Whole pages of a dump, and the part to write their facts to."""

    dump: Path
    xml: bytes
    namespaces: frozenset[str]
    part: Path


def is_dump(start: bytes) -> bool:
    return bool(_ROOT.search(start))


def is_properties(start: bytes) -> bool:
    return b"`page_props`" in start


def check_language(path: Path, start: bytes, language: str) -> None:
    if (wiki := _WIKI.search(start)) and wiki[1].decode() != language:
        raise BadFile(path, f"a dump of the {wiki[1].decode()!r} Wikipedia, but the language is {language!r}.")


def read_properties(path: Path) -> Iterator[PageProperty]:
    with unpacked(path) as (content, _):
        for line in content:
            for id, item in _PROPERTY.findall(line):
                yield PageProperty(int(id), item.decode() or None, not item)


def cut_dump(path: Path, parts: Iterator[Path], progress: Callable[[float], None]) -> Iterator[Stretch]:
    names = _NAMESPACE.findall(as_head(first_bytes(path)))
    namespaces = frozenset(_CANONICAL_NAMESPACES | {name.lower() for name in names})
    size, rest = path.stat().st_size, b""
    with _opened(path) as (content, position):
        while block := content.read(STRETCH_BYTES):
            pages, end, rest = (rest + block).rpartition(b"</page>")
            if end:
                yield Stretch(path, pages[pages.find(b"<page>") :] + end, namespaces, next(parts))
            elif len(rest) > MAX_PAGE_MEGABYTES * 1_000_000:
                raise BadFile(path, f"a page has more than {MAX_PAGE_MEGABYTES} MB. Use a dump without history.")
            progress(position() / size)
    if b"</mediawiki>" not in rest:
        raise BadFile(path, "the dump is cut off. Download it again.")


def read_stretch(stretch: Stretch) -> Path:
    try:
        pages = etree.fromstring(b"<pages>" + stretch.xml + b"</pages>")
    except etree.XMLSyntaxError as error:
        raise BadFile(stretch.dump, f"the XML is damaged: {error.msg.partition(', line')[0]}.") from None
    return write_part(stretch.part, _facts(pages, stretch.namespaces))


@contextmanager
def _opened(path: Path) -> Iterator[tuple[BinaryIO, Callable[[], int]]]:
    """The content, and how many bytes of the file it has taken so far."""
    with unpacked(path) as (content, file):
        if not isinstance(content, bz2.BZ2File):
            yield content, file.tell
            return
        # Python's own bz2 would keep all cores waiting for one.
        import indexed_bzip2

        try:
            with indexed_bzip2.open(str(path), parallelization=WORKERS) as parallel:
                yield parallel, lambda: parallel.tell_compressed() // 8
        except (RuntimeError, ValueError):
            raise BadFile(path, "cannot be unpacked: it is damaged or cut off. Download it again.") from None


def _facts(pages: etree._Element, namespaces: frozenset[str]) -> Iterator[Fact]:
    anchors: Counter[tuple[str, str]] = Counter()
    for page in pages.iterchildren("page"):
        fields = {field.tag: field for field in page}  # of several revisions, the last
        if page.findtext("ns", "0") != "0" or not (title := page_title(page.findtext("title", ""))):
            continue
        if "redirect" in fields:
            target = fields["redirect"].get("title", "").partition("#")[0]
            if target and target.partition(":")[0].lower() not in namespaces - {target.lower()}:
                yield Redirect(title, page_title(target))
            continue
        source = fields["revision"].findtext("text", "") if "revision" in fields else ""
        id = int(number) if (number := page.findtext("id", "")).isdecimal() else 0
        if is_disambiguation(source):
            yield Page(title, id=id, is_disambiguation=True)
            continue
        article = read_article(source, namespaces)
        anchors.update([(article.text[start:end], target) for start, end, target in article.links])
        yield Page(title, describe(source, article.text), id=id)
        yield article
    for (mention, title), links in anchors.items():
        yield Anchor(mention, title, links, linked=links)
