"""How names are spelled for look-up."""

import re
from functools import lru_cache
from zlib import crc32

from linkers.identity import wikipedia_page, wikipedia_uri

WORD = re.compile(r"\w+")
MAX_NAME_WORDS = 8  # longer names are not looked for in a text
HASH_BASE = 0x1E3779B97F4A7C15
HASH_MASK = (1 << 63) - 1


def straighten(text: str) -> str:
    """Replaces the curly apostrophes of proceedings by the straight ones of Wikipedia's titles."""
    return text.replace("’", "'")


def fold(text: str) -> str:
    """Equal for names that differ only in case."""
    return straighten(text).casefold()


def without_punctuation(text: str) -> str:
    """Equal for names that differ only in punctuation: "St. Louis" and "St Louis"."""
    return " ".join(WORD.findall(text)) or text


def name_key(text: str) -> str:
    """Equal for names that differ only in case and punctuation."""
    return without_punctuation(text).casefold()


def name_hash(text: str) -> int:
    """A hash of a name's words, without its punctuation, that is the same in every process."""
    hash = 0
    for word in WORD.findall(text):
        hash = (hash * HASH_BASE + crc32(word.encode()) + 1) & HASH_MASK
    return hash


@lru_cache(maxsize=1 << 16)
def page_title(name: str, language: str = "en") -> str:
    """A title as Wikipedia spells it, with spaces."""
    page = wikipedia_page(wikipedia_uri(language, name))
    return page[1] if page else ""
