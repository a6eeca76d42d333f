"""Decides which URIs name the same entity, for pooling, agreement and scoring. A shared name is never enough."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from urllib.parse import parse_qs, unquote

from linkers.links import Entity, EntityType

WIKIDATA = "http://www.wikidata.org/entity/"

_WIKIDATA_ITEM = re.compile(
    r"(?:(?:https?://)?(?:www\.|m\.)?wikidata\.org/(?:entity|wiki)/(?:Special:Entity(?:Page|Data)/)?|wd:)?"
    r"(Q[1-9]\d*)/?(?:[?#].*)?",
    re.IGNORECASE,
)
_WIKIPEDIA = r"(?:https?://)?([a-z][a-z-]*)\.(?:m\.)?wikipedia\.org"
_WIKIPEDIA_PAGE = re.compile(_WIKIPEDIA + r"/wiki/([^#]+?)(?:\?\w+=[^#]*)?(?:#.*)?", re.IGNORECASE)
_WIKIPEDIA_SCRIPT = re.compile(_WIKIPEDIA + r"/w/index\.php\?([^#]*)(?:#.*)?", re.IGNORECASE)
_DBPEDIA_RESOURCE = re.compile(r"(?:https?://)?(?:([a-z-]+)\.)?dbpedia\.org/(?:resource|page)/([^#]+)", re.IGNORECASE)
_WEB_ADDRESS = re.compile(r"https?://([^/?#]+)(.*)", re.IGNORECASE)
_DOTTED_CAPITAL_I = ("tr", "az", "kaa")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")


def wikipedia_language(language: str) -> str:
    """The code of a language's Wikipedia. That in Norwegian Bokmål has the code of all Norwegian."""
    return "no" if (language := language.lower()) == "nb" else language


def label_language(language: str) -> str:
    """The code under which Wikidata has a language's labels."""
    return "nb" if language == "no" else language


def wikipedia_uri(language: str, title: str) -> str:
    """The address of a page, with its title spelled as MediaWiki stores it."""
    words = _DIRECTION_MARKS.sub("", unicodedata.normalize("NFC", title)).replace("_", " ").split()
    page, language = "_".join(words), wikipedia_language(language)
    initial = "İ" if page[:1] == "i" and language in _DOTTED_CAPITAL_I else page[:1].upper()
    if "\u1c90" <= initial <= "\u1cbf":  # Georgian has capitals only for whole words
        initial = initial.lower()
    if len(initial) == 1:  # "ß" has no one-letter capital, and keeps its own page
        page = initial + page[1:]
    page = page.replace("%", "%25").replace("?", "%3F").replace("#", "%23")
    return f"https://{language}.wikipedia.org/wiki/{page}"


def wikipedia_page(uri: str) -> tuple[str, str] | None:
    """The language and title of the Wikipedia page behind a Wikipedia or DBpedia address."""
    if match := _WIKIPEDIA_PAGE.fullmatch(uri) or _DBPEDIA_RESOURCE.fullmatch(uri):
        language, title = match[1], unquote(match[2])
    elif (match := _WIKIPEDIA_SCRIPT.fullmatch(uri)) and "title" in (query := parse_qs(match[2])):
        language, title = match[1], query["title"][0]
    else:
        return None
    language = (language or "www").lower()
    return ("en" if language == "www" else language), (title.removesuffix("/") or title).replace("_", " ")


@lru_cache(maxsize=1 << 16)
def canonical(uri: str) -> str:
    """The standard spelling of a URI, which a browser can open: DBpedia becomes Wikipedia, "Q55" a Wikidata URI."""
    uri = unicodedata.normalize("NFC", uri.strip())
    if item := _WIKIDATA_ITEM.fullmatch(uri):
        return WIKIDATA + item[1].upper()
    if page := wikipedia_page(uri):
        return wikipedia_uri(*page)
    return uri


@lru_cache(maxsize=1 << 16)
def spelling_key(uri: str) -> str:
    """Equal for two spellings of one URI. For comparing only: it need not open in a browser."""
    uri = canonical(uri)
    if address := _WEB_ADDRESS.fullmatch(uri):
        return "//" + address[1].lower().removeprefix("www.") + unquote(address[2]).removesuffix("/")
    return uri


def spelling_keys(entity: Entity) -> frozenset[str]:
    return frozenset(map(spelling_key, entity.uris))


class Identity:
    """Takes entities, and groups their URIs into same-as classes.

    Two URIs are in one class if they are spellings of one address, or if a chain of `same_as` connects them.
    """

    def __init__(self, entities: Iterable[Entity] = ()) -> None:
        self._parents: dict[str, str] = {}
        self._members: dict[str, list[Entity]] = {}
        for entity in dict.fromkeys(entities):
            self._add(entity)

    def key(self, uri: str) -> str:
        """Equal for all URIs of one entity."""
        key = spelling_key(uri)
        while key in self._parents:
            key = self._parents[key]
        return key

    def keys(self, entities: Iterable[Entity]) -> frozenset[str]:
        return frozenset(self.key(entity.uri) for entity in entities)

    def knows(self, uri: str) -> bool:
        return self.key(uri) in self._members

    def first(self, uri: str) -> Entity | None:
        """One of the given entities in this URI's class, filled in by `complete`."""
        members = self._members.get(self.key(uri))
        return self.complete(members[0]) if members else None

    def complete(self, entity: Entity) -> Entity:
        """The entity with all the URIs of its class, and with what it lacks filled in from the others."""
        members = [entity, *self._members.get(self.key(entity.uri), ())]
        uris: dict[str, str] = {}
        for member in members:
            for uri in member.uris:
                uris.setdefault(spelling_key(uri), uri)
        return replace(
            entity,
            label=next((member.label for member in members if member.label), ""),
            type=next((member.type for member in members if member.type), EntityType.UNKNOWN),
            description=next((member.description for member in members if member.description), ""),
            same_as=tuple(uris.values())[1:],
        )

    def distinct(self, entities: Iterable[Entity]) -> list[Entity]:
        """The first entity of each class, filled in by `complete`, in the order given."""
        firsts: dict[str, Entity] = {}
        for entity in entities:
            firsts.setdefault(self.key(entity.uri), entity)
        return [self.complete(entity) for entity in firsts.values()]

    def _add(self, entity: Entity) -> None:
        # The largest class absorbs the others, which keeps the chains in `key` short.
        root, *others = sorted({*map(self.key, entity.uris)}, key=lambda key: (-len(self._members.get(key, ())), key))
        members = self._members.setdefault(root, [])
        for other in others:
            self._parents[other] = root
            members += self._members.pop(other, [])
        members.append(entity)
