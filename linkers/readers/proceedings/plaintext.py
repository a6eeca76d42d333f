"""Plain text: a transcript whose turns start with "Name:", or any other prose."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from linkers.debate import Debate, Speaker, Speech, count_words, one_line, spoken_text
from linkers.errors import as_bad_file
from linkers.readers.contents import FileContents
from linkers.readers.files.dates import UnclearOrder, read_one_day
from linkers.readers.files.text import decode, lines_of, unfenced
from linkers.readers.languages import language_code
from linkers.readers.offices import MEMBERS, is_chair
from linkers.readers.proceedings.scenes import as_debate
from linkers.readers.questions import DebateDefaults, OpenQuestion
from linkers.readers.speaker_labels import PARTICLE, from_labels

PASSAGE_WORDS = 500

_HEADER = re.compile(r"(title|date|language) ?: ?(.+)", re.I)
_TIME = r"(?:[\[(]?\d\d?(?::\d\d){1,2}[\])]? ?)?"
_LABEL = re.compile(
    _TIME + r"(?P<name>[^\W\d][\w.'’-]*(?:,? [\w.'’-]+){0,8}?)(?: \((?P<aside>[^()]{1,80})\))? ?" + _TIME + r":(?: |$)"
)
_OFFICE = re.compile(
    rf"(?:the |de )?(?:{MEMBERS}|chair(?:man|woman)?|minister|secretary|clerk|leader|head|director)"
    r" (?:of|for|van|voor) .+",
    re.I,
)
_ADDRESSED = re.compile(rf"(?:de heer|dhr\.?|mevrouw|mevr\.?|mw\.?|{MEMBERS}|{PARTICLE}) ")
# Words with which a line of someone's speech may start, and that are nobody's name.
_HEADING = re.compile(
    r"warning|notes?|nb|n\.b\.|ps|p\.s\.|caution|important|example|quote|source|subject|summary|conclusion|update"
    r"|first(?:ly)?|second(?:ly)?|third(?:ly)?|finally|however|let op|opmerking|waarschuwing|kortom|bron|hinweis",
    re.I,
)
_NOTE = re.compile(r"\[[^][]*\]|\([^()]*\)")
_WRAPPED_LINE = 50  # characters, below which a line was ended on purpose
_LONGEST_TITLE = 200


def read(path: Path, given: DebateDefaults) -> FileContents:
    lines = [one_line(line) for line in lines_of(unfenced(decode(path.read_bytes(), path)))]
    heading, start = _heading(lines, path, given)
    lines = lines[start:]
    labels = _labels(lines)
    if not labels:
        return FileContents([as_debate(heading, list(_passages(_paragraphs(lines))), path)])
    first = min(labels)
    preamble = list(_paragraphs(lines[:first]))
    if preamble and not heading.title and len(preamble[0]) <= _LONGEST_TITLE:
        heading = replace(heading, title=preamble.pop(0))
    turns = [Speech("", "", Speaker(), spoken_text(preamble))]
    asides = {label["name"]: label["aside"] for label in labels.values() if label["aside"]}
    printed = {name: Speaker(f"{name} ({aside})") for name, aside in asides.items()}
    labelled = {
        start: Speaker(f"{label['name']} ({label['aside']})")
        if label["aside"]
        else printed.get(label["name"], Speaker(label["name"]))
        for start, label in labels.items()
    }
    speakers = from_labels(labelled.values())
    for (start, label), end in zip(labels.items(), [*list(labels)[1:], len(lines)], strict=True):
        said = (line for line in [lines[start][label.end() :], *lines[start + 1 : end]] if not _NOTE.fullmatch(line))
        turns.append(Speech("", "", speakers[labelled[start]], spoken_text(_paragraphs(said))))
    return FileContents([as_debate(heading, [turn for turn in turns if turn.text], path)])


def _heading(lines: list[str], path: Path, given: DebateDefaults) -> tuple[Debate, int]:
    """What "Title:", "Date:" and "Language:" at the top say, and where the text starts."""
    stated, start = {}, 0
    for line in lines:
        if header := _HEADER.fullmatch(line):
            stated[header[1].lower()] = header[2]
        elif line:
            break
        start += 1
    language = language_code(stated.get("language", ""))
    date = None
    if text := stated.get("date"):
        with as_bad_file(path):
            try:
                date = read_one_day(text, given.day_first, language or given.language)
            except UnclearOrder as unclear:
                has_language = bool(language or given.language)
                raise OpenQuestion(path, unclear.doubt, unclear_date=unclear.text, has_language=has_language) from None
    return Debate("", (), title=stated.get("title", ""), date=date, language=language), start


def _labels(lines: list[str]) -> dict[int, re.Match[str]]:
    """The speakers' labels by line. "My point is this:" is none: a label ends in a name, is an office, or recurs."""
    found = {number: label for number, line in enumerate(lines) if (label := _LABEL.match(line))}
    uses = Counter(label["name"] for label in found.values())
    names = {name for name, count in uses.items() if _is_speaker(name, count)}
    labels = {number: label for number, label in found.items() if label["name"] in names}
    starts_early = bool(labels) and sum(map(len, lines[: min(labels)])) <= sum(map(len, lines)) / 2
    return labels if starts_early and len(labels) > 1 else {}


def _is_speaker(label: str, uses: int) -> bool:
    if _HEADING.fullmatch(label):
        return False
    if "," in label:  # "Tidewell, Edwin", and not "Well, as I told Edwin" or "Yes, Minister"
        parts = re.sub(rf"\b{PARTICLE}\b", "", label).replace(",", " ").split()
        is_reply = re.match(r"(?:yes|no|well|so|now|thanks|ja|nee|nou),", label, re.I)
        return label.count(",") == 1 and not is_reply and all(part[0].isupper() for part in parts)
    starts_as_name = not label[0].islower() or bool(_ADDRESSED.match(label))
    return (
        (starts_as_name and not label.split()[-1][0].islower())
        or is_chair(label)
        or (bool(_OFFICE.fullmatch(label)) and label[0].isupper() and label.count(" ") <= 4)
        or (uses > 1 and label.count(" ") < (1 if label[0].islower() else 2))
    )


def _paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """A line is a paragraph, unless it was wrapped in the middle of a sentence."""
    held: list[str] = []
    for line in lines:
        is_open = held and not held[-1].endswith((".", "?", "!", ":", '"', "”"))
        if held and not (line and is_open and (line[0].islower() or len(held[-1]) >= _WRAPPED_LINE)):
            yield " ".join(held)
            held = []
        if line:
            held.append(line)
    if held:
        yield " ".join(held)


def _passages(paragraphs: Iterable[str]) -> Iterator[Speech]:
    """Prose is cut between paragraphs into scenes, so that a part of it can be sampled."""
    passages: list[list[str]] = []
    words = PASSAGE_WORDS
    for paragraph in paragraphs:
        if words >= PASSAGE_WORDS:
            passages.append([])
            words = 0
        passages[-1].append(paragraph)
        words += count_words(paragraph)
    return (Speech("", str(number), Speaker(), spoken_text(passage)) for number, passage in enumerate(passages, 1))
