"""Speakers whom the proceedings know only by a title, such as "Chief Executive" or "The Speaker".

The linkers give them a URI for each sitting, since the holder may change. The explorer counts the title itself.
"""

import re
from urllib.parse import quote

from linkers.debate import STAND_IN, House
from linkers.links import Entity, EntityType
from linkers.readers.offices import MEMBERS, is_chair, is_official_or_public
from linkers.register.names import words

_ARTICLE = re.compile(r"^(?:the|de) ", re.IGNORECASE)
_SEAT = re.compile(rf"(?:{MEMBERS})(?: for .+)?", re.IGNORECASE)


def is_title(label: str) -> bool:
    title = _ARTICLE.sub("", label)
    return is_chair(label) or bool(_SEAT.fullmatch(title)) or is_official_or_public(title)


def title_entity(label: str, parliament: str, house: House) -> Entity:
    """The same for all sittings of a house, whatever the label's capitals or article."""
    key = quote("-".join(words(_ARTICLE.sub("", label))))
    uri = STAND_IN + ":".join(filter(None, ["title", parliament, house, key]))
    return Entity(uri, label, EntityType.PERSON, description="whoever speaks under this title")
