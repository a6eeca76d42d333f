"""What a source tells the builder of a knowledge base. Titles are spelled by `page_title`."""

from typing import NamedTuple

from linkers.links import EntityType


class Anchor(NamedTuple):
    mention: str
    title: str
    links: float
    wikidata: str | None = None


class Context(NamedTuple):
    mention: str
    title: str
    words: list[str]  # from `features`


class Page(NamedTuple):
    title: str
    description: str = ""
    type: EntityType = EntityType.UNKNOWN
    wikidata: str | None = None


class Redirect(NamedTuple):
    title: str
    target: str


Fact = Anchor | Context | Page | Redirect
