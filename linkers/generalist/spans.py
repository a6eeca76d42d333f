"""Runs spaCy on a debate's texts, and trims the entities that it finds to the name itself."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from spacy.language import Language as Pipeline
from spacy.tokens import Doc
from spacy.util import minibatch

from linkers.generalist.languages import Language
from linkers.generalist.spacy_models import annotate
from linkers.links import EntityType

_BATCH = 32  # excerpts
_PARAGRAPH = re.compile(  # a very long one is cut after a sentence or else a word, to bound memory
    r"[^\n]{1,3000}(?![^\n])|[^\n]{1,3000}(?<=[.?!]) |[^\n]{1,3000} |[^\n]{3000}"
)
_LOOSE_PUNCTUATION = re.compile(r" [.,](?!\S)")
_ATTACHED_PUNCTUATION = re.compile(r"(?<=\w)(?:, |\.$)", re.MULTILINE)
_SPACED_TOKEN = re.compile(r"(\S+|\s)( ?)")

# Each language's model has the labels of the corpus that it was trained on.
_DATES_AND_NUMBERS = frozenset(
    {"DATE", "TIME", "CARDINAL", "ORDINAL", "QUANTITY", "PERCENT", "MONEY"}
    | {"DATETIME", "PERIOD", "NUMERIC_VALUE", "TME", "MSR", "DT", "TI", "QT"}
)
_TYPES = (
    dict.fromkeys(("PERSON", "PER", "PRS", "PERSNAME", "PS"), EntityType.PERSON)
    | dict.fromkeys(("ORG", "ORGANIZATION", "GPE_ORG", "ORGNAME", "OG"), EntityType.ORGANISATION)
    | dict.fromkeys(("GPE", "LOC", "FAC", "FACILITY", "GPE_LOC", "PLACENAME", "GEOGNAME", "LC"), EntityType.PLACE)
)

_ENDING = re.compile(r" ?['’][sS]$|(?<=\w[A-Z])\.$")  # a possessive, or the full stop that sticks to an acronym
_SENTENCE_OPENING = re.compile(r"(?:^|[.?!:\n\"'“‘(])\W*$")
_AROUND_A_NAME = " \"'“”„‘’«»,;:-–—"


class NameSpan(NamedTuple):
    start: int
    end: int
    label: str = ""  # spaCy's entity label

    @property
    def type(self) -> EntityType:
        return _TYPES.get(self.label, EntityType.OTHER) if self.label else EntityType.UNKNOWN

    @property
    def is_date_or_number(self) -> bool:
        return self.label in _DATES_AND_NUMBERS


class Excerpt(NamedTuple):
    text_index: int
    start: int
    end: int


def is_tokenised(texts: Sequence[str]) -> bool:
    """Whether spaces separate the punctuation from the words, as in most gold standards."""
    text = "\n".join(texts)
    return len(_LOOSE_PUNCTUATION.findall(text)) > len(_ATTACHED_PUNCTUATION.findall(text))


def split_paragraphs(texts: Sequence[str]) -> Iterator[Excerpt]:
    return (Excerpt(at, *found.span()) for at, text in enumerate(texts) for found in _PARAGRAPH.finditer(text))


def run_spacy(nlp: Pipeline, texts: Sequence[str], excerpts: Iterable[Excerpt]) -> Iterator[tuple[Doc, Excerpt]]:
    """Each excerpt with spaCy's analysis of it. Text that is already tokenised keeps its tokens."""
    tokenised = is_tokenised(texts)

    def tokens(excerpt: Excerpt) -> Doc:
        text = texts[excerpt.text_index][excerpt.start : excerpt.end]
        if not tokenised:
            return nlp.make_doc(text)
        words = _SPACED_TOKEN.findall(text)
        return Doc(nlp.vocab, [word for word, _ in words], [bool(space) for _, space in words])

    for batch in minibatch(excerpts, _BATCH):  # type: ignore[no-untyped-call]
        yield from zip(annotate(nlp, list(map(tokens, batch))), batch, strict=True)


def recognise(nlp: Pipeline, texts: Sequence[str], excerpts: Iterable[Excerpt]) -> list[list[NameSpan]]:
    """For each text, the entities that spaCy finds in its excerpts."""
    names: list[list[NameSpan]] = [[] for _ in texts]
    for doc, (at, offset, _) in run_spacy(nlp, texts, excerpts):
        names[at] += (
            NameSpan(offset + span.start_char, offset + span.end_char, span.label_.upper()) for span in doc.ents
        )
    return names


def trim(text: str, name: NameSpan, language: Language, is_title: Callable[[str], bool]) -> NameSpan | None:
    """The name without its article, form of address and possessive, unless a title has them ("The Hague").

    None if no name is left, or if it is a date or a number.
    """
    if name.is_date_or_number:
        return None
    *longer, shortest = dict.fromkeys(_trimmings(text, name, language))
    kept = next((name for name in longer if is_title(text[name.start : name.end])), shortest)
    words = text[kept.start : kept.end]
    return kept if any(map(str.isalpha, words)) and words not in language.articles + language.addresses else None


def _trimmings(text: str, name: NameSpan, language: Language) -> Iterator[NameSpan]:
    """The ways to trim the name, the longest first."""
    start, end = name.start, name.end
    # Inside a sentence, a capital shows that the article is part of the name: "minister De Wit".
    part_of_name = text[start].isupper() and not _SENTENCE_OPENING.search(text[max(0, start - 5) : start])
    if not part_of_name and (article := _leading_word(language.articles).match(text, start, end)):
        start = article.end()
    if address := _leading_word(language.addresses).match(text, start, end):
        start = address.end()
    if ending := _ENDING.search(text, start, end):
        end = ending.start()
    for bounds in dict.fromkeys([(name.start, name.end), (start, name.end), (name.start, end), (start, end)]):
        yield NameSpan(*_unquoted(text, *bounds), name.label)


def _unquoted(text: str, start: int, end: int) -> tuple[int, int]:
    words = text[start:end]
    start = end - len(words.lstrip(_AROUND_A_NAME))
    return start, start + len(words.strip(_AROUND_A_NAME))


@cache
def _leading_word(words: tuple[str, ...]) -> re.Pattern[str]:
    spellings = (word.replace("'", "['’]") if word.endswith("'") else f"{re.escape(word)} " for word in words)
    return re.compile("|".join(spellings), re.IGNORECASE)
