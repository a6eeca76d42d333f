"""An article's running text with its links. Templates, tables, notes and pictures are not running text."""

import html
import re
from collections.abc import Collection

from linkers.debate import one_line
from linkers.generalist.kb.facts import LinkedText
from linkers.generalist.words import page_title, straighten

MAX_DESCRIPTION = 160  # characters

_DISAMBIGUATION = re.compile(
    r"\{\{\s*(?:dp|dpintro|dab|disamb|geodis|hndis|(?:[\w-]+ ){0,3}disambig(?:uation)?|disambigua|desambiguaci[óo]n?"
    r"|desambiguação|begriffsklärung|homonymie|flertydig|peker|förgrening|gren|täsmennyssivu|ujednoznacznienie"
    r"|razdvojba|razločitev|dezambiguizare|αποσαφήνιση|неоднозначность|многозначность|појаснување|aimai|동음이의)\s*[|}]",
    re.IGNORECASE,
)
_SHORT_DESCRIPTION = re.compile(r"\{\{\s*[Ss]hort description\s*\|(?:\s*1\s*=)?(?!\s*[Nn]one\s*[|}])([^{}|]+)")
_HIDDEN = re.compile(
    r"<(?:!--.*?(?:-->|\Z)"
    r"|(ref|references|gallery|math|chem|nowiki|pre|source|syntaxhighlight|timeline|imagemap|score|table)\b"
    r"[^<>]*+(?:(?<=/)>|>.*?(?:</\1\s*>|\Z)))",
    re.DOTALL | re.IGNORECASE,
)
_TEMPLATE_EDGE = re.compile(r"(\{\{|\}\})")
_TABLE_EDGE = re.compile(r"\n[ :]*+(\{\||\|\})")
_PREFIXED_LINK = re.compile(r"\[\[ *+:?([^\[\]|:\n]*+):([^\[\]|]*+)(?:[^\[\]]++|\[\[?[^\[\]]*+\]\]?)*+\]\]")
_OTHER_WIKI = re.compile(r"[a-z][a-z-]*")
_PICTURE = re.compile(r"\.(?:jpe?g|png|svg|gif|tiff?|og[gva]|webm|webp|pdf)\s*$", re.IGNORECASE)
_MARKUP = (  # separate patterns, since one that starts with a fixed character is found many times faster
    (re.compile(r"''+"), ""),
    (re.compile(r"\n(?:=[^\n]*|[*#:;]+)"), "\n"),
    (re.compile(r"</?[a-zA-Z][^<>]*+>"), " "),
    (re.compile(r"\[(?:https?:)?//[^\s\[\]]*+ ?([^\[\]\n]*+)\]"), r"\1"),
    (re.compile(r"__[A-Z]++__"), ""),
)
_LINK = re.compile(r"\[\[([^\[\]|\n<>{}]++)(?:\|([^\[\]\n]*+))?\]\]([a-zß-öø-ÿąćčęłńőśšűźżžά-ώа-џ]*+)")
_FIRST_TARGET = re.compile(r"\[\[([^\[\]|]*+)")
_LIST_ITEM = re.compile(r"^[*#]++(.*)", re.MULTILINE)
_BRACKETS = re.compile(r" ?\([^()]*\)")
_SENTENCE_END = re.compile(r"(?<=[^\W\dA-Z]{3}|.\d\d)\.(?= [^a-z\d]|$)|。")


def is_disambiguation(source: str) -> bool:
    return "__DISAMBIG__" in source or bool(_DISAMBIGUATION.search(source))


def first_link_section(source: str) -> str:
    """The section that the first link leads to. A dump names that of a redirect only in the page's text."""
    link = _FIRST_TARGET.search(source)
    return one_line(link[1].partition("#")[2]) if link else ""


def listed_senses(source: str, namespaces: Collection[str], language: str) -> list[str]:
    """The first link of each item on a disambiguation page. The item's other links only explain it."""
    whole_pages = (item for item in _LIST_ITEM.findall(source) if not first_link_section(item))
    items = (read_article(item, namespaces, language).links for item in whole_pages)
    return list(dict.fromkeys(links[0][2] for links in items if links))


def read_article(source: str, namespaces: Collection[str], language: str = "en") -> LinkedText:
    """The running text and links of an article's wikitext. `namespaces` must be in lower case."""
    source = _remove_nested(_HIDDEN.sub("", source), _TEMPLATE_EDGE, "{{")
    source = _remove_nested("\n" + source, _TABLE_EDGE, "{|")
    source = _PREFIXED_LINK.sub(lambda link: "" if _is_no_article(link, namespaces) else link[0], source)
    for markup, replacement in _MARKUP:
        source = markup.sub(replacement, source)
    pieces = _LINK.split(straighten(html.unescape(source)))
    text, links, end = [pieces[0]], [], len(pieces[0])
    for target, label, trail, rest in zip(pieces[1::4], pieces[2::4], pieces[3::4], pieces[4::4], strict=True):
        mention = one_line(label or target.lstrip(":")) + trail
        page, _, section = target.lstrip(":").partition("#")
        title = page_title(page, language)
        # A link to a section is about something else than the whole page, unless its words name that page.
        if mention and title and (not section or title.partition(" (")[0].casefold() in mention.casefold()):
            links.append((end, end + len(mention), title))
        text += mention, rest
        end += len(mention) + len(rest)
    return LinkedText("".join(text), links)


def describe(source: str, text: str) -> str:
    """The editors' short description, or else the first sentence without its brackets."""
    if short := _SHORT_DESCRIPTION.search(source):
        return one_line(short[1])[:MAX_DESCRIPTION]
    opening = text.lstrip()[:1000].partition("\n")[0]
    sentence = _SENTENCE_END.split(one_line(_BRACKETS.sub("", _BRACKETS.sub("", opening))), 1)[0]
    return sentence if len(sentence) <= MAX_DESCRIPTION else sentence[:MAX_DESCRIPTION].rsplit(" ", 1)[0] + "…"


def _remove_nested(source: str, delimiter: re.Pattern[str], opening: str) -> str:
    """Removes everything between opening and closing delimiters, which may nest."""
    first, *pieces = delimiter.split(source)
    kept, depth = [first], 0
    for mark, piece in zip(pieces[::2], pieces[1::2], strict=True):
        depth = depth + 1 if mark == opening else max(0, depth - 1)
        if not depth:
            kept.append(piece)
    return "".join(kept)


def _is_no_article(link: re.Match[str], namespaces: Collection[str]) -> bool:
    prefix, name = link[1], link[2]
    is_other_wiki = _OTHER_WIKI.fullmatch(prefix) and not name.startswith(" ")
    return bool(prefix.strip().lower() in namespaces or is_other_wiki or _PICTURE.search(name))
