"""Finds the names in a text: spaCy's entities, without dates and numbers, trimmed to the name itself."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from spacy.language import Language as Pipeline

from linkers.generalist.languages import Language
from linkers.links import EntityType

_BATCH = 64  # passages
_PASSAGE = re.compile(  # a paragraph; a very long one is cut after a sentence or else a word, to bound memory
    r"[^\n]{1,3000}(?![^\n])|[^\n]{1,3000}(?<=[.?!]) |[^\n]{1,3000} |[^\n]{3000}"
)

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


class Name(NamedTuple):
    start: int
    end: int
    type: EntityType


def recognise(nlp: Pipeline, texts: Sequence[str]) -> list[list[Name]]:
    """The names of each text, untrimmed."""
    passages = ((found[0], (i, found.start())) for i, text in enumerate(texts) for found in _PASSAGE.finditer(text))
    names: list[list[Name]] = [[] for _ in texts]
    for doc, (i, offset) in nlp.pipe(passages, as_tuples=True, batch_size=_BATCH):
        names[i] += (
            Name(offset + span.start_char, offset + span.end_char, _TYPES.get(label, EntityType.OTHER))
            for span in doc.ents
            if (label := span.label_.upper()) not in _DATES_AND_NUMBERS
        )
    return names


def trim(text: str, name: Name, language: Language, is_title: Callable[[str], bool]) -> Name | None:
    """Without its article, form of address and possessive, unless a title has them ("The Hague").

    None if no name is left.
    """
    *longer, shortest = dict.fromkeys(_trimmings(text, name, language))
    kept = next((name for name in longer if is_title(text[name.start : name.end])), shortest)
    words = text[kept.start : kept.end]
    return kept if any(map(str.isalpha, words)) and words not in language.articles + language.addresses else None


def _trimmings(text: str, name: Name, language: Language) -> Iterator[Name]:
    """The longest first."""
    start, end = name.start, name.end
    # Inside a sentence, a capital shows that the article is part of the name: "minister De Wit".
    part_of_name = text[start].isupper() and not _SENTENCE_OPENING.search(text[max(0, start - 5) : start])
    if not part_of_name and (article := _any_of(language.articles).match(text, start, end)):
        start = article.end()
    if address := _any_of(language.addresses).match(text, start, end):
        start = address.end()
    if ending := _ENDING.search(text, start, end):
        end = ending.start()
    for left, right in (name.start, name.end), (start, name.end), (name.start, end), (start, end):
        yield _unquoted(text, name._replace(start=left, end=right))


def _unquoted(text: str, name: Name) -> Name:
    words = text[name.start : name.end]
    start = name.end - len(words.lstrip(_AROUND_A_NAME))
    return name._replace(start=start, end=start + len(words.strip(_AROUND_A_NAME)))


@cache
def _any_of(words: tuple[str, ...]) -> re.Pattern[str]:
    spellings = (word.replace("'", "['’]") if word.endswith("'") else f"{re.escape(word)} " for word in words)
    return re.compile("|".join(spellings), re.IGNORECASE)
