"""Mentions and interruptions as lines of text."""

import datetime
from typing import NamedTuple

from django.urls import reverse

from annotator.corpus.models import Link, Speech
from annotator.explore.columns import Column, ColumnTable
from annotator.explore.conversation import IndexedLink, sentences
from annotator.explore.explorer import Explorer
from linkers.links import Entity

CONTEXT = 110  # characters on each side of a mention
_LONGEST_SIDE = 600  # of a question, which is shown whole
_OPENING = 300  # characters of an interruption
_SPEECH_FIELDS = ("pk", "key", "position", "text", "debate_id", "debate__title", "debate__date", "debate__house")


class ConcordanceLine(NamedTuple):
    date: datetime.date
    house: str
    debate: str
    language: str
    speech: str
    speaker: Entity | None
    party: str
    entity: Entity  # who or what is mentioned, or who is interrupted
    start: int
    end: int
    before: str
    text: str
    after: str
    path: str  # of the page that shows it in its debate


def mention_lines(explorer: Explorer, rows: Column) -> list[ConcordanceLine]:
    """A page or so of `explorer.mentions`."""
    table = explorer.columns.mentions
    ids = table["id"][rows].tolist()
    links = {row[0]: row[1:] for row in Link.objects.filter(pk__in=ids).values_list("pk", "speech_id", "start", "end")}
    explorer.note_shown([speech for speech, _, _ in links.values()])
    return _lines(explorer, table, rows, [links[id] for id in ids], table["is_question"][rows].tolist())


def interruption_lines(explorer: Explorer, rows: Column) -> list[ConcordanceLine]:
    """A page or so of `explorer.interruptions`. The opening of each speech is its line's `after`."""
    table = explorer.columns.interruptions
    return _lines(explorer, table, rows, [(id, 0, 0) for id in table["id"][rows].tolist()], [False] * len(rows))


def _lines(
    explorer: Explorer, table: ColumnTable, rows: Column, places: list[tuple[int, int, int]], are_questions: list[bool]
) -> list[ConcordanceLine]:
    found = Speech.objects.filter(pk__in={speech for speech, _, _ in places})
    speeches = {speech["pk"]: speech for speech in found.values(*_SPEECH_FIELDS, "debate__language")}
    speakers, parties, subjects = (table[column][rows].tolist() for column in ("speaker", "party", "subject"))
    entities = explorer.entities([*speakers, *subjects])
    lines = []
    for (id, start, end), is_question, speaker, party, subject in zip(
        places, are_questions, speakers, parties, subjects, strict=True
    ):
        speech = speeches[id]
        before, after = _context(speech["text"], start, end, is_question)
        place = f"?speech={speech['position']}&start={start}&end={end}#place"
        lines.append(
            ConcordanceLine(
                date=speech["debate__date"],
                house=speech["debate__house"],
                debate=speech["debate__title"],
                language=speech["debate__language"],
                speech=speech["key"],
                speaker=entities.get(speaker),
                party=explorer.columns.parties.get(party, ""),
                entity=entities[subject],
                start=start,
                end=end,
                before=before,
                text=speech["text"][start:end],
                after=after,
                path=reverse("debate", args=[speech["debate_id"]]) + place,
            )
        )
    return lines


def _context(text: str, start: int, end: int, is_question: bool) -> tuple[str, str]:
    first, last, reach = 0, len(text), CONTEXT if end else _OPENING
    if is_question:
        [sentence] = sentences(text, [IndexedLink(0, start, end, 0)])
        first, last, reach = sentence.start, sentence.end, _LONGEST_SIDE
    before, after = (side.replace("\n", " ") for side in (text[first:start][-reach:], text[end:last][:reach]))
    if start - first > reach:
        before = "… " + before.split(" ", 1)[-1]
    if last - end > reach:
        after = after.rsplit(" ", 1)[0] + " …"
    return before, after.rstrip()
