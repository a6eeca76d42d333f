"""What a view is about. An address, a command and an API call all say it in these terms."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any
from urllib.parse import urlencode

from linkers.debate import one_line
from linkers.errors import UserError
from linkers.readers.files.dates import day_comes_first, read_period

MOST_NEARBY_WORDS = 10
AND = "|"  # between several URIs; neither a URI nor a page's title has it
CHOICES = {"house": ("lower", "upper"), "only": ("questions", "replies", "others"), "by": ("person", "party")}
EXPLANATIONS = {
    "entity": "any URI of the entity that is mentioned, or of the person who is interrupted",
    "about": "in place of an entity: every member of this party",
    "q": "in place of an entity: all that a search for this name, wording or URI finds",
    "start": "the first year, month or day",
    "end": "the last year, month or day",
    "house": "lower or upper",
    "speaker": "any URI of the speaker",
    "party": "the speaker's party, or Government, or Chair",
    "near": "words that are all near the mention; a final * stands for any ending",
    "together": "any URI of another entity in the same sentence; several with | between them",
    "wording": "the exact words of the mention",
    "only": "questions that are addressed to the entity, direct replies, or others than direct replies",
    "by": "for the graph: person or party",
}
URI_FIELDS = ("entity", "speaker", "together")
PHRASES = {
    "entity": "about {}",
    "about": "about members of {}",
    "q": "found by “{}”",
    "start": "from {}",
    "end": "until {}",
    "house": "{} house",
    "speaker": "said by {}",
    "party": "said for {}",
    "near": "near “{}”",
    "together": "in a sentence with {}",
    "wording": "worded “{}”",
    "only": "only {}",
    "by": "as in the graph by {}",
}
ONLY = {("only", "replies"): "direct replies", ("only", "others"): "outside direct replies"}


@dataclass(frozen=True)
class Selection:
    """What is empty does not narrow it."""

    entity: str = ""
    about: str = ""
    start: datetime.date | None = None
    end: datetime.date | None = None
    house: str = ""
    speaker: str = ""
    party: str = ""
    near: str = ""
    together: str = ""
    wording: str = ""
    only: str = ""
    by: str = ""
    q: str = ""

    def changed(self, name: str, value: Any) -> "Selection":
        return replace(self, **{name: value})

    @property
    def query(self) -> str:
        return urlencode({name: value for name, value in vars(self).items() if value}, safe=":/")


def read_selection(typed: Mapping[str, Any]) -> Selection:
    """From texts by the names of its fields. Other names are passed over."""
    given = {field.name: one_line(str(typed.get(field.name) or "").replace("\0", "")) for field in fields(Selection)}
    for name, choices in CHOICES.items():
        given[name] = given[name].lower()
        if given[name] and given[name] not in choices:
            raise UserError(f"For {name!r}, choose from: {', '.join(choices)}.")
    if len(given["near"].split()) > MOST_NEARBY_WORDS:
        raise UserError(f"Give at most {MOST_NEARBY_WORDS} words nearby.")
    given["together"] = AND.join(filter(None, map(str.strip, given["together"].split(AND))))
    first, last = given.pop("start"), given.pop("end")
    day_first = day_comes_first([first, last])
    try:
        start = read_period(first, day_first)[0] if first else None
        end = read_period(last, day_first)[1] if last else None
    except ValueError as error:
        raise UserError(f"The period cannot be read: {error}.") from None
    if start and end and end < start:
        raise UserError("The period ends before it starts.")
    return Selection(start=start, end=end, **given)
