"""Fillers: text such as "NA" or "unknown" in the place of a value. As an identifier it would merge many entities."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

# As R, pandas, databases and spreadsheets spell them. In another case they can be words: "Na" is a surname.
_MISSING = frozenset(
    {"NA", "N/A", "n/a", "#N/A", "#N/B", "#NV", "<NA>", "NaN", "nan", "NaT", "None", "NULL", "null", "\\N"} | set("-–—")
)
_FILLER = re.compile(
    r"""[\W_]*+(?:
        n[./]?a | n\.?v\.?t | k\.a | nan | none | null | nil(?:[_-]?\d+)? | undefined | unk | unknown | missing
        | empty | false | tbd | todo | onbekend | geen | unbekannt | na_(?:character|integer|real) | character\(0\)
        | no[ _-]?(?:mapping|match|link|entity|id|uri|value|data) | not[ _-]?(?:found|available|applicable|linked)
    )?[\W_]* | \#(?:value|ref|name|num|div/0)[!?] | --nme-- | q?-\d+(?:\.0)? | q0""",
    re.IGNORECASE | re.VERBOSE,
)
# What a script leaves that puts a prefix before an empty cell. Wikipedia does have pages called "NaN" and "None".
_AFTER_PREFIX = re.compile(
    r"(?:wd:|\S*wikidata\.org/(?:entity|wiki)/)(.*)|\S*(?:wikipedia\.org/wiki|dbpedia\.org/resource)/()|https?://()"
)
_WORD = re.compile(r"[^\d:/]+|0(?:\.0)?")
_LAST_PART = re.compile(r"[:/#=]([^:/#=]+)$")


def is_missing(cell: str) -> bool:
    """Whether a free-text cell holds a program's mark for a missing value, such as "NA"."""
    return cell.strip() in _MISSING


@lru_cache(maxsize=1 << 16)
def is_filler(text: str) -> bool:
    """Whether the text in an identifier's place only says that there is no identifier."""
    text = text.strip()
    if prefixed := _AFTER_PREFIX.fullmatch(text):
        text = prefixed[1] or ""
    return text in _MISSING or bool(_FILLER.fullmatch(text))


def is_no_title(text: str) -> bool:
    """As `is_filler`, for a page's title: "Nan" is a town, and "Unknown" a film."""
    return is_missing(text) or (is_filler(text) and not (text.isalpha() and text.istitle()))


@lru_cache(maxsize=1 << 12)
def ends_in_filler(uri: str) -> bool:
    """Whether a URI is a filler or ends in one, as "urn:member:NA" does."""
    last = _LAST_PART.search(uri)
    return is_filler(uri) or bool(last and (is_missing(last[1]) or last[1].lower() == "unknown"))


def identifiers(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(text for text in texts if not is_filler(text))


def identifiers_in(cell: str) -> tuple[str, ...]:
    """The space-separated identifiers in a cell, without fillers."""
    return () if is_filler(cell) else identifiers(cell.split())


def shared_fillers(entities: Iterable[tuple[str, Sequence[str]]]) -> set[str]:
    """Finds a file's own fillers, given each of its URIs with its `same_as`.

    They are the plain words that are in the `same_as` of several entities, and are no entity's own URI.
    """
    own: set[str] = set()
    holders: dict[str, set[str]] = {}
    for uri, same_as in entities:
        own.add(uri)
        for other in same_as:
            holders.setdefault(other, set()).add(uri)
    shared = (other for other, uris in holders.items() if len(uris) > 1 and other not in own)
    return {other for other in shared if _WORD.fullmatch(other) or ends_in_filler(other)}
