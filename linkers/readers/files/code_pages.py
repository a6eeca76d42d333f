"""The Windows code pages in which Excel saves CSV. A file does not say which one it is in."""

import codecs
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

WESTERN = "cp1252"
CODE_PAGES = {
    WESTERN: "Western",
    "cp1250": "Central European",
    "cp1254": "Turkish",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
}
# They share é, ë, ç, ü and the like with the Western one. No real text in the others keeps to those bytes.
NEARLY_WESTERN = ("cp1250", "cp1254")

# English is written on computers of every country, and Serbian in two scripts, so they settle nothing.
_LANGUAGES = {
    WESTERN: "nl fy de fr es ca gl eu it pt da no nb nn sv fi is fo ga lb",
    "cp1250": "pl cs sk sl hr bs hu ro sq",
    "cp1254": "tr az",
    "cp1257": "et lv lt",
    "cp1251": "ru uk be bg mk",
    "cp1253": "el",
    "cp1255": "he",
    "cp1256": "ar fa",
}
_CODE_PAGE_OF = {language: page for page, languages in _LANGUAGES.items() for language in languages.split()}
_WORD = re.compile(rb"[A-Za-z\x80-\xff]{1,16}")
_WORDS_SHOWN = 3


def require_code_page(name: str) -> str:
    """The key in `CODE_PAGES` for "cp1250", "Windows-1250" or "1250". Raises a ValueError for any other."""
    with suppress(LookupError, ValueError):
        if not name or (name := codecs.lookup(name.strip()).name) in CODE_PAGES:
            return name
    raise ValueError(f"{name[:80]!r} is not one of the code pages {', '.join(CODE_PAGES)}")


def code_page_of(languages: Iterable[str]) -> str:
    """The code page in which Windows saves all these languages, and otherwise empty."""
    pages = {_CODE_PAGE_OF.get(language, "") for language in languages}
    return pages.pop() if len(pages) == 1 else ""


def telling_words(content: bytes, texts: Mapping[str, str]) -> dict[str, str]:
    """For each code page with a text of its own, a few words on which the texts disagree."""
    places = sorted(place for byte in range(128, 256) if (place := content.find(byte)) >= 0)
    pages: dict[str, str] = {}
    for page, text in texts.items():
        pages.setdefault("".join(text[place] for place in places), page)
    first, *others = (texts[page] for page in pages.values())
    telling = [next(place for place in places if text[place] != first[place]) for text in others]
    spans = dict.fromkeys(_word_at(content, place) for place in [*telling, *places])
    shown = sorted(list(spans)[:_WORDS_SHOWN])
    return {page: " … ".join(texts[page][start:end] for start, end in shown) for page in pages.values()}


def _word_at(content: bytes, place: int) -> tuple[int, int]:
    return next(word.span() for word in _WORD.finditer(content, max(0, place - 15)) if word.end() > place)
