"""The Windows code pages in which Excel saves CSV. A file does not say which one it is in."""

import codecs
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import combinations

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
_NEARLY_WESTERN = ("cp1250", "cp1254")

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
_WORDS_SHOWN = 3  # or more, if it takes more to tell the code pages apart
_GAP = " … "
_OTHER_NAMES = {"iso8859-1": WESTERN, "utf-8": "", "utf-8-sig": "", "utf-16": ""}  # Unicode is known without telling


def require_code_page(name: str) -> str:
    """The key in `CODE_PAGES` for "cp1250", "Windows-1250" or "1250". Raises a ValueError for any other."""
    with suppress(LookupError, ValueError):
        page = name and codecs.lookup(name.strip()).name
        if (page := _OTHER_NAMES.get(page, page)) in ("", *CODE_PAGES):
            return page
    raise ValueError(f"{name[:80]!r} is not one of the code pages {', '.join(CODE_PAGES)}")


def code_page_of(languages: Iterable[str]) -> str:
    """The code page in which Windows saves all these languages, and otherwise empty."""
    pages = {_CODE_PAGE_OF.get(language, "") for language in languages}
    return pages.pop() if len(pages) == 1 else ""


def is_plainly_western(content: bytes, pages: Sequence[str]) -> bool:
    """Whether the Western code page can hold the file, and those that are nearly Western give the same text."""
    letters = bytes(content[place] for place in _first_places(content))
    return (
        WESTERN in pages and len({letters.decode(page) for page in (WESTERN, *_NEARLY_WESTERN) if page in pages}) == 1
    )


def telling_words(content: bytes, pages: Sequence[str]) -> dict[str, str]:
    """For each code page that gives a text of its own, a few words on which the texts disagree."""
    places = _first_places(content)
    by_letters: dict[str, str] = {}
    for page in pages:
        by_letters.setdefault(bytes(content[place] for place in places).decode(page), page)
    # Any two texts must differ in what is shown, and a dash or a quotation mark is the same in all.
    texts = list(by_letters)
    columns = {place: letters for place, *letters in zip(places, *texts, strict=True) if len(set(letters)) > 1}
    telling = [
        next(place for place, letters in columns.items() if letters[one] != letters[other])
        for one, other in combinations(range(len(texts)), 2)
    ]
    spans = dict.fromkeys(_word_at(content, place) for place in telling)
    for place in columns or places:
        if len(spans) < _WORDS_SHOWN:
            spans[_word_at(content, place)] = None
    words = [content[start:end] for start, end in sorted(spans)]
    return {page: _GAP.join(word.decode(page) for word in words) for page in by_letters.values()}


def is_garbled(words: str, page: str) -> bool:
    """Whether one of the `telling_words` is like "cafÃ©". The file is then UTF-8 with a flaw, in no code page."""
    return any("\ufffd" not in word.encode(page).decode(errors="replace") for word in words.split(_GAP))


def _first_places(content: bytes) -> list[int]:
    """Where each byte beyond ASCII first occurs."""
    return sorted(place for byte in range(128, 256) if (place := content.find(byte)) >= 0)


def _word_at(content: bytes, place: int) -> tuple[int, int]:
    return next(word.span() for word in _WORD.finditer(content, max(0, place - 15)) if word.end() > place)
