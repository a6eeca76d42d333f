"""A client of DBpedia Spotlight's `annotate` and `candidates`."""

import re
from typing import Annotated, Any, TypeVar
from urllib.parse import urlencode

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, model_validator

from linkers.links import Entity, EntityType, Link, check_span, entity_type
from linkers.readers.files.fillers import is_no_title
from linkers.remote.service import ServiceLinker, comparable, named_entity, read_json
from linkers.systems import Resources

T = TypeVar("T")
OneOrMore = Annotated[list[T], BeforeValidator(lambda value: [value] if isinstance(value, dict) else value or [])]


class _SpotlightModel(BaseModel):
    """Some builds write `"@offset": "3"`, and others `"offset": 3`."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _without_at_signs(cls, value: Any) -> Any:
        return {key.lstrip("@"): item for key, item in value.items()} if isinstance(value, dict) else value


class _Resource(_SpotlightModel):
    uri: str = Field(validation_alias=AliasChoices("URI", "uri"), min_length=1)
    types: str | None = None
    score: float | None = Field(None, validation_alias=AliasChoices("similarityScore", "finalScore"))


class _Annotated(_Resource):
    phrase: str = Field(alias="surfaceForm")
    offset: int = Field(ge=0)


class _SurfaceForm(_SpotlightModel):
    name: str
    offset: int = Field(ge=0)
    resource: OneOrMore[_Resource] = []


class _Candidates(_SpotlightModel):
    spots: OneOrMore[_SurfaceForm] = Field(default=[], alias="surfaceForm")


class _SpotlightReply(_SpotlightModel):
    text: str | None = None
    resources: OneOrMore[_Annotated] = Field([], alias="Resources")
    annotation: _Candidates = _Candidates()


_REPLY = TypeAdapter(_SpotlightReply)


class Spotlight(ServiceLinker):
    """The address is the server's, or that of one of the two calls. Its query holds Spotlight's parameters."""

    def __init__(self, resources: Resources, address: str) -> None:
        super().__init__(resources, address)
        path = self.url.path.rstrip("/") or "/rest"
        if not path.endswith(("/annotate", "/candidates")):
            path += "/annotate"
        self._endpoint = str(self.url.copy_with(path=path, query=None))
        self._language = named[1] if (named := re.search(r"/([a-z]{2})/candidates$", path)) else ""

    def ask(self, text: str, language: str) -> list[Link]:
        return self.client.post(
            self._endpoint,
            lambda reply: _links(read_json(_REPLY, reply), text, self._language or language),
            body=urlencode({**self.url.params, "text": text}).encode(),
            content_type="application/x-www-form-urlencoded; charset=UTF-8",
            accept="application/json",
        )


def _links(reply: _SpotlightReply, text: str, language: str) -> list[Link]:
    if not reply.model_fields_set:  # one without links still repeats the text
        raise ValueError("it is not Spotlight's, since it has neither the text nor resources")
    spots: list[tuple[str, int, list[_Resource]]] = [(each.phrase, each.offset, [each]) for each in reply.resources]
    spots += [(spot.name, spot.offset, spot.resource) for spot in reply.annotation.spots if spot.resource]
    starts = _code_points(text)
    links = []
    for phrase, offset, resources in spots:
        start = starts[offset] if offset < len(starts) else offset
        check_span(start, start + len(phrase), text, phrase, comparable)
        best, *others = sorted(resources, key=lambda resource: -(resource.score or 0))
        contenders = tuple(_entity(other, language) for other in others)
        links.append(Link(start, start + len(phrase), _entity(best, language), "spotlight", best.score, "", contenders))
    return links


def _code_points(text: str) -> list[int]:
    """For each of Java's string indexes, which count UTF-16 units, the character that it lies in."""
    return [at for at, letter in enumerate(text) for _ in range(1 + (letter > "\uffff"))]


def _entity(resource: _Resource, language: str) -> Entity:
    uri = resource.uri
    if is_no_title(uri):
        return Entity("")  # which a link takes for NIL
    if not uri.startswith(("http://", "https://")):  # `candidates` leaves out the namespace
        if not language:
            raise ValueError("its names need a language, and the debate states none")
        uri = f"http://{'' if language == 'en' else f'{language}.'}dbpedia.org/resource/{uri}"
    types = (entity_type(name.rpartition(":")[2].strip()) for name in (resource.types or "").split(","))
    return named_entity(uri, next(filter(None, types), EntityType.UNKNOWN))
