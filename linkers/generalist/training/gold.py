"""Turns gold or a run into facts, and into documents to learn from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from linkers.debate import one_line
from linkers.generalist.kb.facts import NIL, AnchorCount, Fact, LinkedText, PageFacts
from linkers.generalist.kb.store import stored_title
from linkers.generalist.words import straighten
from linkers.identity import WIKIDATA, Identity, canonical
from linkers.links import Entity, LinkedSpeech

MAX_SPEECHES = 100  # in one document, so that one long debate can still be learned from in folds


class TrainingGold:
    def __init__(self, speeches: Sequence[LinkedSpeech], language: str) -> None:
        entities = dict.fromkeys(link.entity for speech in speeches for link in speech.links if link.entity)
        identity = Identity(entities)
        pages = {identity.key(entity.uri): _page(entity, language) for entity in identity.distinct(entities)}
        self._pages = list(pages.values())
        self._titles = {entity: pages[identity.key(entity.uri)].title for entity in entities}
        self.documents: list[list[LinkedText]] = []
        for _, debate in groupby(speeches, lambda speech: speech.debate or speech.id):
            texts = list(map(self._annotated_part, debate))
            self.documents += (texts[at : at + MAX_SPEECHES] for at in range(0, len(texts), MAX_SPEECHES))

    def facts(self) -> Iterator[Fact]:
        texts = [text for document in self.documents for text in document]
        counts = Counter((one_line(text[start:end]), title) for text, links in texts for start, end, title in links)
        yield from (AnchorCount(mention, title, gold=count, linked=count) for (mention, title), count in counts.items())
        yield from self._pages
        yield from texts

    def _annotated_part(self, speech: LinkedSpeech) -> LinkedText:
        """The annotated part of a speech. Links on ELEVANT's asterisks, which mask licensed text, are left out."""
        first, last = speech.evaluation_span or (0, len(speech.text))
        links = [
            (link.start - first, link.end - first, self._titles[link.entity] if link.entity else NIL)
            for link in speech.links
            if first <= link.start and link.end <= last and speech.text[link.start : link.end].strip("* ")
            if not (link.rejected or link.abstains or link.optional)
        ]
        return LinkedText(straighten(speech.text[first:last]), links)


def _page(entity: Entity, language: str) -> PageFacts:
    """An entity's facts, under its Wikipedia title if one of its URIs gives that."""
    uris = {stored_title(uri, language): canonical(uri) for uri in entity.uris}
    title = min(uris, key=lambda title: title.startswith("<"))
    item = next((uri for uri in uris.values() if uri.startswith(WIKIDATA)), "")
    return PageFacts(
        title,
        entity.description,
        entity.type,
        wikidata=item.removeprefix(WIKIDATA) or None,
        label=entity.label or uris[title] if title.startswith("<") else "",
        same_as=" ".join(uri for uri in uris.values() if uri not in (uris[title], item)),
        is_listed=False,
    )
