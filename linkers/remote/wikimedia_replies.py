"""The replies of MediaWiki's and Wikidata's APIs."""

from typing import Annotated, Any, TypeVar

from pydantic import AliasPath, BaseModel, BeforeValidator, Field, TypeAdapter

from linkers.remote.http import Busy
from linkers.remote.service import read_json

T = TypeVar("T")
Flag = Annotated[bool, BeforeValidator(lambda value: value is not False)]  # the older format writes "" for true
Keyed = Annotated[dict[str, T], BeforeValidator(lambda value: value or {})]  # PHP writes an empty one as []


_BUSY = ("maxlag", "ratelimited", "cirrussearch-too-busy-error", "cirrussearch-backend-error")


class IncomingRedirect(BaseModel):
    title: str
    fragment: str = ""


class WikiPage(BaseModel):
    title: str = ""
    ns: int | None = None
    index: int = 0  # its rank in a search
    description: str = ""
    pageprops: Keyed[Any] = {}
    missing: Flag = False
    length: int = 0  # in bytes
    source: str = Field("", validation_alias=AliasPath("revisions", 0, "slots", "main", "content"))
    redirects: list[IncomingRedirect] = []

    def with_rest(self, rest: "WikiPage") -> "WikiPage":
        """With the facts that a continued reply adds."""
        added = {name: getattr(rest, name) for name in rest.model_fields_set}
        return self.model_copy(update=added | {"redirects": self.redirects + rest.redirects})

    @property
    def is_article(self) -> bool:
        return self.ns == 0 and not self.missing and "disambiguation" not in self.pageprops

    @property
    def item(self) -> str:
        return str(self.pageprops.get("wikibase_item", ""))


class TitleChange(BaseModel):
    source: str = Field(alias="from")
    to: str
    tofragment: str = ""


class PageSet(BaseModel):
    normalized: list[TitleChange] = []
    redirects: list[TitleChange] = []
    pages: Annotated[
        list[WikiPage], BeforeValidator(lambda pages: [*pages.values()] if type(pages) is dict else pages)
    ] = []

    def page_for(self, title: str) -> WikiPage | None:
        """Where a title leads, after normalisation and any chain of redirects."""
        title = next((step.to for step in self.normalized if step.source == title), title)
        targets = {step.source: step.to for step in self.redirects}
        while title in targets:
            title = targets.pop(title)
        return next((page for page in self.pages if page.title == title), None)

    def redirects_to(self, page: WikiPage) -> list[str]:
        """The titles that redirect to the whole page. A redirect to a section is about something else."""
        titles = [page.title]
        for title in titles:
            titles += [
                step.source
                for step in self.redirects
                if step.to == title and not step.tofragment and step.source not in titles
            ]
        return titles[1:]


class SearchHit(BaseModel):
    id: str


class ItemText(BaseModel):
    value: str


class Sitelink(BaseModel):
    title: str


class Statement(BaseModel):
    item: str = Field("", validation_alias=AliasPath("mainsnak", "datavalue", "value", "id"))


class WikidataItem(BaseModel):
    id: str = ""
    labels: Keyed[ItemText] = {}
    descriptions: Keyed[ItemText] = {}
    sitelinks: Keyed[Sitelink] = {}
    claims: Keyed[list[Statement]] = {}
    redirects: TitleChange | None = None
    missing: Flag = False

    @property
    def classes(self) -> set[str]:
        return {statement.item for statement in self.claims.get("P31", ())}


class ApiFault(BaseModel):
    code: str
    info: str = ""


class ApiReply(BaseModel):
    batchcomplete: Flag = False
    continuation: dict[str, str | int] = Field({}, alias="continue")
    query: PageSet = PageSet()  # absent when a search finds nothing
    search: list[SearchHit] = []
    entities: Keyed[WikidataItem] = {}
    error: ApiFault | None = None


_REPLY = TypeAdapter(ApiReply)


def read_reply(content: bytes) -> ApiReply:
    """Errors come with status 200. An unknown item is an answer, and any other error a failure."""
    reply = read_json(_REPLY, content)
    if reply.error and reply.error.code != "no-such-entity":
        raise (Busy if reply.error.code in _BUSY else ValueError)(f"{reply.error.code}: {reply.error.info}")
    if not reply.model_fields_set:
        raise ValueError("it is not MediaWiki's")
    return reply
