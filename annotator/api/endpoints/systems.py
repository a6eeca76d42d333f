"""What projects can link with, and the ways to add to that."""

from typing import Annotated, Literal

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Router, Schema, UploadedFile
from ninja.pagination import paginate
from pydantic import BeforeValidator

from annotator.api.access import ADMINISTRATOR
from annotator.api.schemas import JobOut, MessagesOut, Paging, RequestBody
from annotator.corpus import definitions
from annotator.corpus import knowledge_bases as kb_jobs
from annotator.corpus.definitions import NewSystem
from annotator.corpus.jobs import HALTED
from annotator.corpus.models import Definition, KnowledgeBaseBuild
from annotator.corpus.systems import SystemChoice, available_systems, choose, knowledge_bases
from annotator.rounds.sending import describe_sending
from linkers.generalist.kb import store

router = Router(tags=["Systems"], auth=ADMINISTRATOR)


class SystemOut(Schema):
    name: str
    summary: str
    version: str
    kind: str = Field(description="Empty for a built-in system or a plug-in.")
    sends_to: str = Field(description="The outside address to which a run sends the debates' text, if any.")
    language_model: dict[str, str | int] | None = Field(description="Its model, prompt and limits, if it is one.")

    @staticmethod
    def resolve_language_model(system: SystemChoice) -> dict[str, str | int] | None:
        return settings.model_dump() if (settings := system.language_model) else None


class ServiceIn(RequestBody):
    name: str
    kind: Literal["spotlight", "nif", "rel"]
    address: str


class LanguageModelIn(RequestBody):
    name: str
    address: str = Field(description="Such as `http://localhost:11434/v1`. Its query may hold the other settings.")
    model: str = ""
    prompt: str = Field("", description="What to link. By default, Tellers' own.")
    key: str = Field("", description="It is sent to this address only, and no call gives it back.")


class PlugInIn(RequestBody):
    name: str
    settings: str = Field(description="The plug-in with its settings: `harbours?threshold=0.8`.")


class KnowledgeBaseOut(Schema):
    path: Annotated[str, BeforeValidator(str)] = Field(description="What a new project takes as `kb`.")
    language: str


class WikipediaIn(RequestBody):
    language: str
    replace: bool = Field(False, description="An earlier download.")
    contact: str = Field("", description="An e-mail address, which Wikimedia asks for.")


class BuildOut(JobOut):
    name: str
    language: str


@router.get("/systems", response=list[SystemOut])
@paginate(Paging)
def list_systems(request: HttpRequest) -> list[SystemChoice]:
    return available_systems()


@router.post("/services", response={201: MessagesOut})
def define_service(request: HttpRequest, service: ServiceIn) -> MessagesOut:
    """Nothing is sent to it until a project runs it, or it is tried."""
    return _define(NewSystem(service.name, service.kind, service.address))


@router.post("/language-models", response={201: MessagesOut})
def define_language_model(request: HttpRequest, new: LanguageModelIn) -> MessagesOut:
    """Nothing is sent to it until a project runs it, or it is tried."""
    return _define(NewSystem(new.name, Definition.Kind.LLM, new.address, new.model_dump(exclude={"name", "address"})))


@router.post("/plug-ins", response={201: MessagesOut})
def define_plug_in(request: HttpRequest, new: PlugInIn) -> MessagesOut:
    """An installed plug-in with other settings, as a system of its own."""
    return _define(NewSystem(new.name, Definition.Kind.PLUG_IN, new.settings))


@router.get("/systems/{slug:name}/sending", response=MessagesOut)
def estimate_for_corpus(request: HttpRequest, name: str) -> MessagesOut:
    """How much a language model would be sent of the whole corpus. Empty for another system."""
    return MessagesOut(messages=list(filter(None, [describe_sending(choose(name), None)])))


@router.post("/dictionaries", response={201: MessagesOut})
def define_dictionary(request: HttpRequest, name: Form[str], file: File[UploadedFile]) -> MessagesOut:
    """A system that links the names in a table to their URIs."""
    return _define(NewSystem(name, Definition.Kind.DICTIONARY, file))


@router.post("/outputs", response={201: MessagesOut})
def define_output(request: HttpRequest, name: Form[str], file: File[UploadedFile]) -> MessagesOut:
    """A system that gives another tool's links in the stored debates."""
    return _define(NewSystem(name, Definition.Kind.OUTPUT, file))


@router.post("/systems/{slug:name}/trial", response=MessagesOut)
def try_service(request: HttpRequest, name: str) -> MessagesOut:
    """Send a service one invented line."""
    return MessagesOut(messages=[definitions.try_service(name)])


@router.delete("/systems/{slug:name}/replies", response={204: None})
def forget_replies(request: HttpRequest, name: str) -> None:
    """The next run asks the service afresh."""
    definitions.forget_replies(name)


@router.delete("/systems/{slug:name}", response={204: None})
def remove_system(request: HttpRequest, name: str) -> None:
    """Projects that have run it keep their links."""
    definitions.remove_system(name)


@router.get("/knowledge-bases", response=list[KnowledgeBaseOut])
@paginate(Paging)
def list_knowledge_bases(request: HttpRequest) -> list[store.KnowledgeBase]:
    return knowledge_bases()


@router.post("/knowledge-bases", response={202: MessagesOut})
def upload_knowledge_base(
    request: HttpRequest,
    name: Form[str],
    uploads: File[list[UploadedFile]],
    language: Form[str] = "",
    replace: Form[bool] = False,
) -> MessagesOut:
    """A finished knowledge base, or the files to build one from, with their `language`."""
    return MessagesOut(messages=[kb_jobs.upload_knowledge_base(name, uploads, language, replace=replace)])


@router.post("/knowledge-bases/builds", response={202: MessagesOut})
def build_from_wikipedia(request: HttpRequest, wikipedia: WikipediaIn) -> MessagesOut:
    """Download that language's Wikipedia from Wikimedia, and build a knowledge base from it."""
    return MessagesOut(messages=[kb_jobs.download_knowledge_base(**wikipedia.model_dump())])


@router.get("/knowledge-bases/builds", response=list[BuildOut])
@paginate(Paging)
def list_builds(request: HttpRequest) -> QuerySet[KnowledgeBaseBuild]:
    """Those under way, and those that failed. One that finishes moves to the knowledge bases."""
    return KnowledgeBaseBuild.objects.order_by("pk")


@router.post("/knowledge-bases/builds/{int:build_id}/resume", response={204: None})
def resume_failed_build(request: HttpRequest, build_id: int) -> None:
    kb_jobs.resume_build(_failed(build_id).pk)


@router.delete("/knowledge-bases/builds/{int:build_id}", response={204: None})
def discard_failed_build(request: HttpRequest, build_id: int) -> None:
    kb_jobs.discard_build(_failed(build_id).pk)


def _failed(build_id: int) -> KnowledgeBaseBuild:
    return get_object_or_404(KnowledgeBaseBuild, pk=build_id, status__in=HALTED)


def _define(new: NewSystem) -> MessagesOut:
    defined = definitions.define_system(new)
    return MessagesOut(messages=[defined.message, *defined.warnings])
