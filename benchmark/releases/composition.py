"""What the sample is made of, as in Table 1 of Olieman et al. 2015."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from benchmark.releases.contents import scene_of
from benchmark.sampling import NO_DEPARTMENT
from linkers.debate import count_words
from linkers.links import EntityType, LinkedSpeech, Verdict

HEADINGS = ("Department", "Scenes", "Words", "Phrases", "Linked", "Persons", "Organisations", "NIL", "Not a mention")


class CompositionRow(NamedTuple):
    department: str
    scenes: int
    words: int
    phrases: int
    linked: int
    persons: int
    organisations: int
    nil: int
    rejected: int


def composition(gold: Sequence[LinkedSpeech]) -> list[CompositionRow]:
    """A row for each department, the most phrases first, and then a row for the total."""
    departments = defaultdict(list)
    for speech in gold:
        departments[speech.department or NO_DEPARTMENT].append(speech)
    rows = [_row(*department) for department in departments.items() if departments.keys() != {NO_DEPARTMENT}]
    return [*sorted(rows, key=lambda row: (-row.phrases, row.department)), total(gold)]


def total(gold: Sequence[LinkedSpeech]) -> CompositionRow:
    return _row("Total", gold)


def _row(name: str, speeches: Sequence[LinkedSpeech]) -> CompositionRow:
    links = [link for speech in speeches for link in speech.links]
    types = [link.entity.type for link in links if link.entity]
    verdicts = [link.verdict for link in links]
    return CompositionRow(
        name,
        scenes=len(set(map(scene_of, speeches))),
        words=sum(count_words(speech.text) for speech in speeches),
        phrases=len(links),
        linked=len(types),
        persons=types.count(EntityType.PERSON),
        organisations=types.count(EntityType.ORGANISATION),
        nil=verdicts.count(Verdict.NIL),
        rejected=verdicts.count(Verdict.NOT_A_MENTION),
    )
