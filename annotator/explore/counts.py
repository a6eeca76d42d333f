"""Counts mentions by entity, period, speaker, party, other entity in the sentence, and wording."""

import datetime
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from annotator.explore.columns import NONE, Column
from annotator.explore.explorer import Explorer
from annotator.explore.selection import Selection
from linkers.links import Entity
from linkers.readers.files.dates import read_period

T = TypeVar("T", covariant=True)

_MOST_DAYS, _MOST_MONTHS = 62, 72  # a longer timeline goes by months, or by years
_EPOCH = datetime.date(1970, 1, 1).toordinal()


@dataclass(frozen=True)
class MentionCount(Generic[T]):
    value: T
    count: int
    words: int = 0  # for a speaker or a party: all that they said in the selected period and house

    @property
    def per_million(self) -> float | None:
        return self.count * 1e6 / self.words if self.words else None


class Period(NamedTuple):
    name: str  # "2012", "2012-10" or "2012-10-02"
    start: datetime.date  # no earlier than the selection's, and the end no later
    end: datetime.date
    place: int  # how many such periods it comes after the timeline's first


def find_entities(explorer: Explorer, text: str = "", limit: int | None = None) -> list[MentionCount[Entity]]:
    """By a URI, or by the starts of words in a name or in any wording. The most mentioned come first."""
    subjects = explorer.columns.mentions["subject"]
    if not text:
        return _of_entities(explorer, _ranked(subjects, limit))
    named, worded = (_ranked(subjects[np.isin(subjects, found)]) for found in explorer.found_by(text))
    return _of_entities(explorer, dict(list((named | worded).items())[:limit]))


def entities(explorer: Explorer, rows: Column, limit: int | None = None) -> list[MentionCount[Entity]]:
    """`rows`, here and below, are `explorer.mentions` of the selection. The highest counts come first."""
    return _of_entities(explorer, _ranked(explorer.columns.mentions["subject"][rows], limit))


def timeline(explorer: Explorer, selection: Selection, rows: Column) -> list[MentionCount[Period]]:
    """Every period in which the selected speakers said anything."""
    spoken = explorer.spoken_words(selection)
    if not len(spoken):
        return []
    days = explorer.columns.spoken_words["day"][spoken]
    span = int(days[-1] - days[0])
    unit = "D" if span < _MOST_DAYS else "M" if span < _MOST_MONTHS * 30 else "Y"
    distinct = np.unique(days)
    dates = (distinct - _EPOCH).astype("datetime64[D]").astype(f"datetime64[{unit}]")
    periods, firsts = np.unique(dates, return_index=True)
    starts = distinct[firsts]
    said = np.add.reduceat(explorer.columns.spoken_words["words"][spoken], days.searchsorted(starts), dtype=np.int64)
    counts = np.diff(explorer.columns.mentions["day"][rows].searchsorted(starts), append=len(rows))
    return [
        MentionCount(_period(str(period), int((period - periods[0]).astype(int)), selection), count, total)
        for period, count, total in zip(periods, counts.tolist(), said.tolist(), strict=True)
    ]


def speakers(
    explorer: Explorer, selection: Selection, rows: Column, limit: int | None = None
) -> list[MentionCount[Entity]]:
    counts = _ranked(explorer.columns.mentions["speaker"][rows], limit)
    people, said = explorer.entities(counts), _words_by(explorer, selection, "speaker")
    return [MentionCount(people[id], count, said.get(id, 0)) for id, count in counts.items()]


def parties(
    explorer: Explorer, selection: Selection, rows: Column, limit: int | None = None
) -> list[MentionCount[str]]:
    counts, said = _ranked(explorer.columns.mentions["party"][rows], limit), _words_by(explorer, selection, "party")
    return [MentionCount(explorer.columns.parties[id], count, said.get(id, 0)) for id, count in counts.items()]


def companions(
    explorer: Explorer, selection: Selection, rows: Column, limit: int | None = None
) -> list[MentionCount[Entity]]:
    """The other entities in the same sentences, each with the number of selected mentions that it accompanies."""
    table = explorer.columns.mentions

    def sentence_and_subject(chosen: Column) -> Column:
        packed: Column = table["sentence"][chosen].astype(np.int64) << 32 | table["subject"][chosen]
        return packed

    pairs = np.unique(sentence_and_subject(explorer.in_sentences_of(rows)))
    selected = np.bincount(table["sentence"][rows])[pairs >> 32]
    of_itself = np.bincount(pairs.searchsorted(sentence_and_subject(rows)), minlength=len(pairs))
    return _of_entities(explorer, _ranked((pairs & 0xFFFFFFFF).repeat(selected - of_itself), limit))


def wordings(explorer: Explorer, rows: Column, limit: int | None = None) -> list[MentionCount[str]]:
    counts = _ranked(explorer.columns.mentions["wording"][rows], limit)
    names = explorer.index.names.in_bulk(counts)
    return [MentionCount(names[id].text, count) for id, count in counts.items()]


def speaker_choices(explorer: Explorer, selection: Selection) -> list[tuple[str, str]]:
    """The URI and name of everyone whom it makes sense to narrow the selection to, by name."""
    if selection.entity:
        ids = explorer.columns.mentions["speaker"][explorer.mentions(Selection(entity=selection.entity))]
    else:
        ids = explorer.columns.spoken_words["speaker"][explorer.spoken_words(replace(selection, speaker=""))]
    chosen = [*np.unique(ids).tolist(), explorer.subject(selection.speaker) if selection.speaker else NONE]
    rows = explorer.index.subjects.filter(pk__in=chosen).values_list("folded", "uri", "label")
    return [(uri, label) for _, uri, label in sorted(rows)]


def sitting_days(explorer: Explorer, selection: Selection) -> list[datetime.date]:
    days = np.unique(explorer.columns.spoken_words["day"][explorer.spoken_words(selection)])
    return list(map(datetime.date.fromordinal, days.tolist()))


def party_choices(explorer: Explorer, selection: Selection) -> list[str]:
    """The parties that have a speaker, by name."""
    columns = explorer.columns
    ids = {*np.unique(columns.spoken_words["party"]).tolist(), columns.party_id(selection.party)}
    return sorted((name for id, name in columns.parties.items() if id in ids), key=str.casefold)


def _period(name: str, place: int, selection: Selection) -> Period:
    start, end = read_period(name)
    return Period(name, max(start, selection.start or start), min(end, selection.end or end), place)


def _ranked(ids: Column, limit: int | None = None) -> dict[int, int]:
    values, counts = np.unique(ids[ids != NONE], return_counts=True)
    first = np.argsort(-counts, kind="stable")[:limit]
    return dict(zip(values[first].tolist(), counts[first].tolist(), strict=True))


def _of_entities(explorer: Explorer, counts: dict[int, int]) -> list[MentionCount[Entity]]:
    found = explorer.entities(counts)
    return [MentionCount(found[id], count) for id, count in counts.items()]


def _words_by(explorer: Explorer, selection: Selection, column: str) -> dict[int, int]:
    table, rows = explorer.columns.spoken_words, explorer.spoken_words(selection)
    totals = np.bincount(table[column][rows], table["words"][rows])
    return {id: int(totals[id]) for id in np.flatnonzero(totals).tolist()}
