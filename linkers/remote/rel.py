"""A client of REL, the Radboud Entity Linker, which links to the English Wikipedia."""

from typing import Annotated

import orjson
from pydantic import Field, FiniteFloat, TypeAdapter

from linkers.identity import wikipedia_uri
from linkers.links import Link, check_span, entity_type
from linkers.readers.files.fillers import is_no_title
from linkers.remote.service import ServiceLinker, comparable, named_entity, read_json

# Start, length, mention, title, confidence in the link, confidence in the mention, tag.
_REPLY = TypeAdapter(list[tuple[int, int, Annotated[str, Field(min_length=1)], str, FiniteFloat, FiniteFloat, str]])


class Rel(ServiceLinker):
    def ask(self, text: str, language: str) -> list[Link]:
        # REL first turns "&amp;" into "&". Escaped once more, the text that it counts in is ours.
        body = orjson.dumps({"text": text.replace("&amp;", "&amp;amp;"), "spans": []})
        json = "application/json"
        return self.client.post(
            str(self.url), lambda reply: _links(reply, text), body=body, content_type=json, accept=json
        )


def _links(reply: bytes, text: str) -> list[Link]:
    links = []
    for start, length, mention, title, confidence, _, tag in read_json(_REPLY, reply):
        check_span(start, start + length, text, mention, comparable)
        entity = None if is_no_title(title) else named_entity(wikipedia_uri("en", title), entity_type(tag))
        links.append(Link(start, start + length, entity, "rel", confidence))
    return links
