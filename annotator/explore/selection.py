"""What a view is about. An address, a command and an API call all say it in these terms."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any
from urllib.parse import urlencode

from linkers.debate import one_line
from linkers.errors import UserError
from linkers.readers.files.dates import day_comes_first, read_period

MOST_NEARBY_WORDS = 10
AND = "|"  # between several URIs; neither a URI nor a page's title has it
ONLY = {"questions": "questions", "replies": "direct replies", "others": "outside direct replies"}  # as in a caption
CHOICES = {"house": ("lower", "upper"), "only": tuple(ONLY), "by": ("person", "party")}
URI_FIELDS = ("entity", "speaker", "together")


def _filter(phrase: str, explanation: str, default: object = "") -> Any:
    """A field with its phrase for a caption, and its explanation for the command's help and the API's schema."""
    return field(default=default, metadata={"phrase": phrase, "explanation": explanation})


@dataclass(frozen=True)
class Selection:
    """The filters of a view. An empty one lets everything through."""

    entity: str = _filter("about {}", "any URI of the entity that is mentioned, or of the person who is interrupted")
    about: str = _filter("about members of {}", "in place of an entity: every member of this party")
    start: datetime.date | None = _filter("from {}", "the first year, month or day", None)  # noqa: RUF009
    end: datetime.date | None = _filter("until {}", "the last year, month or day", None)  # noqa: RUF009
    house: str = _filter("{} house", "lower or upper")
    speaker: str = _filter("said by {}", "any URI of the speaker")
    party: str = _filter("said for {}", "the speaker's party, or Government, or Chair")
    near: str = _filter("near “{}”", "words that are all near the mention; a final * stands for any ending")
    together: str = _filter(
        "in a sentence with {}", "any URI of another entity in the same sentence; several with | between them"
    )
    wording: str = _filter("worded “{}”", "the exact words of the mention")
    only: str = _filter(
        "only {}", "questions that are addressed to the entity, direct replies, or others than direct replies"
    )
    by: str = _filter("as in the graph by {}", "for the graph: person or party")
    q: str = _filter("found by “{}”", "in place of an entity: all that a search for this name, wording or URI finds")

    def changed(self, name: str, value: Any) -> "Selection":
        return replace(self, **{name: value})

    @property
    def query(self) -> str:
        return urlencode({name: value for name, value in vars(self).items() if value}, safe=":/")


PHRASES = {each.name: each.metadata["phrase"] for each in fields(Selection)}
EXPLANATIONS = {each.name: each.metadata["explanation"] for each in fields(Selection)}


def read_selection(typed: Mapping[str, Any]) -> Selection:
    """From texts by the names of its fields. Other names are passed over."""
    given = {name: one_line(str(typed.get(name) or "").replace("\0", "")) for name in vars(Selection())}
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
