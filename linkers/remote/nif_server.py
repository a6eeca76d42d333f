"""A linker as a NIF web service: a WSGI application for GERBIL's A2KB and D2KB experiments."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from wsgiref.types import StartResponse, WSGIEnvironment

from linkers.debate import Debate, Speaker, Speech
from linkers.errors import UserError
from linkers.identity import WIKIDATA, canonical, wikipedia_page, wikipedia_uri
from linkers.links import Entity, Link, LinkedSpeech, overlaps
from linkers.readers.nif import parse_nif, write_nif
from linkers.remote.nif import CONTENT_TYPE, TURTLE_TYPES
from linkers.systems import Linker

_USAGE = "POST a NIF document with Content-Type: text/turtle."


@dataclass(frozen=True)
class NifApplication:
    linker: Linker
    setting: Debate  # the language and date that every document is taken to have

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        status, text = self._respond(environ)
        content_type = CONTENT_TYPE if status == "200 OK" else "text/plain;charset=UTF-8"
        # Not to be cached, because the next server at this address may run another system.
        start_response(status, [("Content-Type", content_type), ("Cache-Control", "no-store"), ("Allow", "POST")])
        return [text.encode()]

    def annotate(self, document: LinkedSpeech) -> LinkedSpeech:
        speech = Speech(document.id, document.id, Speaker(), document.text)
        [found] = self.linker.link(replace(self.setting, speeches=(speech,)))
        if document.links:
            found = [link for asked in document.links if (link := _link_for_span(asked, found))]
        # Scores are left out, or GERBIL would report the best threshold for its gold instead of what the system does.
        links = (replace(link, score=None, entity=link.entity and _for_gerbil(link.entity)) for link in found)
        return replace(document, links=tuple(links))

    def _respond(self, environ: WSGIEnvironment) -> tuple[str, str]:
        if environ["REQUEST_METHOD"] != "POST":
            return "405 Method Not Allowed", _USAGE
        if environ.get("CONTENT_TYPE", "").partition(";")[0].strip().lower() not in TURTLE_TYPES:
            return "415 Unsupported Media Type", _USAGE
        try:
            turtle = environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0)).decode()
            if not (documents := parse_nif(turtle, "The request")):
                raise UserError("The request has no nif:Context with a nif:isString.")
            return "200 OK", write_nif(map(self.annotate, documents))
        except UnicodeError:
            return "400 Bad Request", "The request is not in UTF-8."
        except UserError as error:
            return "400 Bad Request", str(error)


def _link_for_span(asked: Link, found: Sequence[Link]) -> Link | None:
    """In D2KB the spans are given, and GERBIL discards a link on any other."""
    touching = [link for link in found if overlaps(link, asked) and not link.abstains]
    best = max(touching, key=lambda link: min(link.end, asked.end) - max(link.start, asked.start), default=None)
    return best and replace(best, start=asked.start, end=asked.end)


def _for_gerbil(entity: Entity) -> Entity:
    """GERBIL takes a URI for NIL unless it is Wikidata's or the English DBpedia's, in exactly their spelling."""
    uris = list(entity.uris)
    for uri in map(canonical, entity.uris):
        if uri.startswith(WIKIDATA):
            uris.append(uri)
        elif (page := wikipedia_page(uri)) and page[0] == "en":
            uris.append("http://dbpedia.org/resource/" + wikipedia_uri(*page).partition("/wiki/")[2])
    return replace(entity, same_as=tuple(dict.fromkeys(uris))[1:])
