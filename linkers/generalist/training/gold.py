"""Turns gold or a run into facts, and into documents to learn from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from linkers.debate import one_line
from linkers.generalist.kb.facts import NIL, Anchor, Fact, Page, Passage
from linkers.generalist.kb.store import stored_title
from linkers.generalist.words import plain
from linkers.identity import WIKIDATA, Identity, canonical
from linkers.links import Entity, LinkedSpeech

MAX_PASSAGES = 100  # in one document, so that one long debate can still be learned from in folds


class TrainingGold:
    def __init__(self, speeches: Sequence[LinkedSpeech], language: str) -> None:
        entities = dict.fromkeys(link.entity for speech in speeches for link in speech.links if link.entity)
        identity = Identity(entities)
        pages = {identity.key(entity.uri): _page(entity, language) for entity in identity.distinct(entities)}
        self._pages = list(pages.values())
        self._titles = {entity: pages[identity.key(entity.uri)].title for entity in entities}
        self.documents: list[list[Passage]] = []
        for _, debate in groupby(speeches, lambda speech: speech.debate or speech.id):
            passages = list(map(self._passage, debate))
            self.documents += (passages[at : at + MAX_PASSAGES] for at in range(0, len(passages), MAX_PASSAGES))

    def facts(self) -> Iterator[Fact]:
        passages = [passage for document in self.documents for passage in document]
        counts = Counter((one_line(text[start:end]), title) for text, links in passages for start, end, title in links)
        yield from (Anchor(mention, title, gold=count, linked=count) for (mention, title), count in counts.items())
        yield from self._pages
        yield from passages

    def _passage(self, speech: LinkedSpeech) -> Passage:
        """Only the part that was annotated. ELEVANT's asterisks for licensed text are no name."""
        first, last = speech.evaluation_span or (0, len(speech.text))
        links = [
            (link.start - first, link.end - first, self._titles[link.entity] if link.entity else NIL)
            for link in speech.links
            if first <= link.start and link.end <= last and speech.text[link.start : link.end].strip("* ")
            if not (link.rejected or link.abstains or link.optional)
        ]
        return Passage(plain(speech.text[first:last]), links)


def _page(entity: Entity, language: str) -> Page:
    """Under its Wikipedia title if one of its URIs gives that."""
    uris = {stored_title(uri, language): canonical(uri) for uri in entity.uris}
    title = min(uris, key=lambda title: title.startswith("<"))
    item = next((uri for uri in uris.values() if uri.startswith(WIKIDATA)), "")
    return Page(
        title,
        entity.description,
        entity.type,
        wikidata=item.removeprefix(WIKIDATA) or None,
        label=entity.label or uris[title] if title.startswith("<") else "",
        same_as=" ".join(uri for uri in uris.values() if uri not in (uris[title], item)),
        is_listed=False,
    )
