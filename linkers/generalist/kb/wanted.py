"""What a look-up asks Wikipedia about: the names in some texts, and the entities that are already in use."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise
from pathlib import Path

from linkers.debate import Debate, one_line
from linkers.generalist.candidates import Candidate, find_candidates
from linkers.generalist.document import Document
from linkers.generalist.lexicon import Lexicon
from linkers.generalist.spacy_models import load_recogniser
from linkers.generalist.span_filter import SpanFilter
from linkers.generalist.words import MAX_NAME_WORDS, WORD, straighten
from linkers.identity import WIKIDATA, wikipedia_uri
from linkers.links import Entity
from linkers.specialist.institutions.linker import link_institutions
from linkers.specialist.profiles.loading import Profiles

_MOST_WORDS_BETWEEN = 2  # "Centraal Bureau voor de Statistiek"


@dataclass
class Wanted:
    language: str
    names: set[str] = field(default_factory=set)  # searched for, if no article has the title
    titles: set[str] = field(default_factory=set)  # only tried as titles
    entities: set[Entity] = field(default_factory=set)  # whose pages and Wikidata ids are checked

    def add_names(self, names: Iterable[str]) -> None:
        self.names.update(_short(names))

    def add_titles(self, names: Iterable[str]) -> None:
        self.titles.update(_short(names))

    def add_debate(self, debate: Debate, profiles: Profiles, models: Path | None, tell: Callable[[str], None]) -> None:
        """Adds the names that the generalist finds in a debate, its speakers, and its parties and institutions."""
        self.add_titles(speech.speaker.name for speech in debate.speeches if " " in speech.speaker.name)
        profile = profiles.choose(debate.parliament, self.language)
        for each in profile.parties + profile.institutions:
            item = (WIKIDATA + each.wikidata,) if each.wikidata else ()
            self.entities.add(Entity(wikipedia_uri(profile.language, each.page), same_as=item))
        for link in chain.from_iterable(link_institutions(debate, profile)):
            for entity in link.entities + link.contenders:
                if entity.description:
                    self.entities.add(entity)
                else:  # a name that the debate spells out, whose page is a guess
                    self.add_names([entity.label])
        texts = [speech.text for speech in debate.speeches]
        nlp = load_recogniser(self.language, models, tell)
        document = Document(texts, Lexicon(self.language, None), nlp.Defaults.stop_words)
        candidates = find_candidates(document, nlp)
        names = SpanFilter(document, candidates).by_rule()
        self.add_names(name.text for name in names)
        self.add_titles(each.text for each in candidates if _may_be_a_name(each, document))
        self.add_titles(_joined(names, document))


def _short(names: Iterable[str]) -> Iterator[str]:
    """A longer phrase is a piece of a speech, and is never sent."""
    return (straighten(one_line(name)) for name in names if 0 < len(WORD.findall(name)) <= MAX_NAME_WORDS)


def _may_be_a_name(candidate: Candidate, document: Document) -> bool:
    if candidate.first == candidate.last:  # nearly every word has a page, so a capital must be the word's own
        return len(candidate.text) > 1 and (candidate.is_recognised or not candidate.opens_sentence)
    return not (candidate.opens_sentence and document.is_common(candidate.paragraph.words[candidate.first]))


def _joined(names: Sequence[Candidate], document: Document) -> Iterator[str]:
    """Neighbouring names with the small words between them, which together may be one name."""
    for left, right in pairwise(names):
        between = left.paragraph.words[left.last + 1 : right.first]
        is_near = left.paragraph is right.paragraph and len(between) <= _MOST_WORDS_BETWEEN
        if is_near and all(map(document.is_stop_word, between)):
            yield document.texts[left.span[0]][left.name.start : right.name.end]
