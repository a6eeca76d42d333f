"""Another tool's output as a system: its rows are aligned with the stored speeches once, and then replayed."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from django.db.models import QuerySet

from annotator.corpus import models
from annotator.corpus.sampled_runs import sampled_speeches
from benchmark.formats.jsonl import read_jsonl
from benchmark.scoring.alignment import LinkSet, align_run
from linkers.debate import Debate
from linkers.errors import BadFile, UserError
from linkers.links import Link, LinkedSpeech
from linkers.systems import Resources
from linkers.wording import counted

_OPENING = 30  # letters that suffice to guess which speech a changed text was
_EXCERPT = 40


class _StoredSpeech(NamedTuple):
    key: str
    text: str
    debate: int
    position: int


class OutputLinker:
    def __init__(self, resources: Resources, file: str) -> None:
        self._links = {(speech.id, speech.text): speech.links for speech in read_jsonl(Path(file))}

    def link(self, debate: Debate) -> list[list[Link]]:
        return [list(self._links.get((speech.id, speech.text), ())) for speech in debate.speeches]


def align_output(
    rows: Sequence[LinkedSpeech], file: Path, among: QuerySet[models.Speech] | None = None
) -> list[LinkedSpeech]:
    """The rows under the ids of their stored speeches. A row that matches none, or is ambiguous, is refused.

    With `among`, only those speeches are searched, and quoted in a message.
    """
    stored = (models.Speech.objects if among is None else among).order_by("pk")
    if not any(link.entity for row in rows for link in row.links):
        raise BadFile(file, "it holds no links to entities")
    rows = _with_texts(rows, file, stored.filter(debate__is_current=True) if among is None else among)
    by_text = _stored_with_texts({row.text for row in rows}, stored)
    for number, row in enumerate(rows, 1):
        if row.text not in by_text:
            raise BadFile(file, f"{_row_name(number, row)} {_describe_mismatch(row, stored)}")
    matches = _matches(rows, by_text)
    aligned: dict[tuple[str, str], tuple[Link, ...]] = {}
    unplaced: dict[str, tuple[Link, ...]] = {}
    for number, (row, match) in enumerate(zip(rows, matches, strict=True), 1):
        known = (
            aligned.setdefault((match.key, row.text), row.links) if match else unplaced.setdefault(row.text, row.links)
        )
        if known != row.links:  # "Thank you, minister" means another minister in each debate
            cause = "shares its text with one that has other links. Give it its stored id"
            raise BadFile(file, f"{_row_name(number, row)} {cause}")
    debates = {match.debate for match in matches if match}
    wanted = Counter(row.text for row, match in zip(rows, matches, strict=True) if not match)
    for text, links in unplaced.items():
        free = [speech for speech in by_text[text].values() if (speech.key, text) not in aligned]
        covered = [speech for speech in free if speech.debate in debates]
        aligned |= {(speech.key, text): links for speech in (covered if len(covered) >= wanted[text] else free)}
    return [
        LinkedSpeech(key, text, tuple(link for link in links if not link.rejected))
        for (key, text), links in aligned.items()
    ]


def check_coverage(name: str, file: Path, run: models.Run) -> str:
    """A warning if the output lacks some of the run's speeches. An output with no link in them is refused."""
    links = {(speech.id, speech.text): speech.links for speech in read_jsonl(file)}
    sample = sampled_speeches(run)
    speeches = models.Speech.objects.filter(debate__in=run.debates.all()) if sample is None else sample
    found = [links.get(speech) for speech in speeches.values_list("key", "text").iterator()]
    place = "these debates" if sample is None else "the sample"
    if not any(found):
        raise UserError(f"The output in {name} has no links in {place}. Run the tool on that text, and add that.")
    if missing := found.count(None):
        fate = "it counts" if missing == 1 else "they count"
        total = counted(len(found), "speech", "speeches")
        return f"{name} lacks {missing:,} of the {total} in {place}; {fate} as unlinked."
    return ""


def _matches(rows: Sequence[LinkedSpeech], by_text: dict[str, dict[str, _StoredSpeech]]) -> list[_StoredSpeech | None]:
    """Each row's speech: by its id, by a text that only one speech has, or by its neighbour in the file."""
    unique = {text: each for text, same_text in by_text.items() if len(same_text) == 1 for each in same_text.values()}
    matches = [by_text[row.text].get(row.id) or unique.get(row.text) for row in rows]
    by_place = {(each.debate, each.position): each for same_text in by_text.values() for each in same_text.values()}
    for step, order in ((1, range(1, len(rows))), (-1, range(len(rows) - 2, -1, -1))):
        for at in order:
            if not matches[at] and (neighbour := matches[at - step]):
                beside = by_place.get((neighbour.debate, neighbour.position + step))
                matches[at] = beside if beside and beside.text == rows[at].text else None
    return matches


def _with_texts(rows: Sequence[LinkedSpeech], file: Path, current: QuerySet[models.Speech]) -> list[LinkedSpeech]:
    """Give each row without text that of the current speech with its id. Some formats hold no text."""
    if not (ids := {row.id for row in rows if not row.text}):
        return list(rows)
    texts = {key: text for key, text in current.values_list("key", "text").iterator() if key in ids}
    for number, row in enumerate(rows, 1):
        if not row.text and row.id not in texts:
            raise BadFile(file, f"{_row_name(number, row)} has no text, and no stored speech has its id")
    stored = [LinkedSpeech(row.id, row.text or texts[row.id]) for row in rows]
    align_run(LinkSet(file.name, str(file), rows), stored, compares_entities=False)  # as in `tellers score`
    return [replace(row, text=speech.text) for row, speech in zip(rows, stored, strict=True)]


def _row_name(number: int, row: LinkedSpeech) -> str:
    return f"speech {number} ({row.id!r})"


def _stored_with_texts(texts: set[str], stored: QuerySet[models.Speech]) -> dict[str, dict[str, _StoredSpeech]]:
    """By text and then by id, from every version of each debate, because a project may be on an older one."""
    found: dict[str, dict[str, _StoredSpeech]] = defaultdict(dict)
    for key, text, *place in stored.values_list("key", "text", "debate", "position").iterator():
        if text in texts:
            found[text][key] = _StoredSpeech(key, text, *place)
    return found


def _describe_mismatch(row: LinkedSpeech, stored: QuerySet[models.Speech]) -> str:
    speeches = stored.order_by("-pk")
    opening = row.text.strip().partition("\n")[0][:_OPENING].replace("\0", "")
    meant = speeches.filter(key=row.id.replace("\0", "")).first()
    if not meant and opening:
        alike = speeches.filter(text__startswith=opening)[:100]
        meant = max(alike, key=lambda speech: _first_difference(speech.text, row.text), default=None)
    if not meant:
        return f"fits no stored speech: none has its id or its text, {row.text[:_EXCERPT]!r}. Load its debate first"
    at = _first_difference(meant.text, row.text)
    shown = slice(max(0, at - _EXCERPT // 4), at + _EXCERPT)
    return (
        f"differs from the stored speech {meant.key!r} at character {at}: "
        f"expected {meant.text[shown]!r}, found {row.text[shown]!r}"
    )


def _first_difference(one: str, other: str) -> int:
    shortest = min(len(one), len(other))
    return next((at for at in range(shortest) if one[at] != other[at]), shortest)
