"""A client of any web service that answers NIF as GERBIL expects it to."""

import hashlib
from dataclasses import replace

from linkers.errors import BadFile
from linkers.links import Link, LinkedSpeech
from linkers.readers.nif import parse_nif, write_nif
from linkers.remote.service import ServiceLinker, named_entity

CONTENT_TYPE = "text/turtle;charset=UTF-8"
TURTLE_TYPES = ("text/turtle", "application/x-turtle")


class NifService(ServiceLinker):
    def ask(self, text: str, language: str) -> list[Link]:
        # Named after its text, since a service may remember documents by their URI.
        document = LinkedSpeech(hashlib.sha256(text.encode()).hexdigest()[:16], text)
        return self.client.post(
            str(self.url),
            lambda reply: _links(reply, text),
            body=write_nif([document]).encode(),
            content_type=CONTENT_TYPE,
            accept=", ".join(TURTLE_TYPES),
        )


def _links(reply: bytes, text: str) -> list[Link]:
    try:
        documents = parse_nif(reply.decode(), "the reply")
    except BadFile as error:
        raise ValueError(error.cause) from None
    if not documents:  # GERBIL counts this as "no links", which would hide a failure
        raise ValueError("it has no nif:Context")
    if any(document.text != text for document in documents):
        raise ValueError("its nif:isString is not the text that was sent")
    return [_with_label(link) for document in documents for link in document.links]


def _with_label(link: Link) -> Link:
    entity = link.entity
    if entity and not entity.label:
        entity = replace(entity, label=named_entity(entity.uri, entity.type).label)
    return replace(link, entity=entity, system="nif")
