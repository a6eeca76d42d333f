"""What a source tells the builder of a knowledge base. Titles are spelled by `page_title` or `stored_title`."""

from typing import NamedTuple

from linkers.links import EntityType

NIL = ""  # as a title


class Anchor(NamedTuple):
    mention: str
    title: str
    links: float = 0  # on Wikipedia
    wikidata: str | None = None
    gold: int = 0  # in gold or a run
    linked: int = 0  # of either kind, those in passages, whose unlinked occurrences are counted too


class Context(NamedTuple):
    mention: str
    title: str
    words: str  # from `features`, separated by spaces


class Page(NamedTuple):
    title: str
    description: str = ""
    type: EntityType = EntityType.UNKNOWN
    wikidata: str | None = None
    label: str = ""  # if the title is not its name
    same_as: str = ""  # separated by spaces
    id: int | None = None  # in a dump
    is_disambiguation: bool = False
    is_listed: bool = True  # by Wikipedia or a table, and not just linked to in gold


class PageProperty(NamedTuple):
    id: int
    wikidata: str | None
    is_disambiguation: bool


class Redirect(NamedTuple):
    title: str
    target: str


class Passage(NamedTuple):
    """An article or a speech, with the start, end and title of each of its links."""

    text: str
    links: list[tuple[int, int, str]]


Fact = Anchor | Context | Page | PageProperty | Redirect | Passage
