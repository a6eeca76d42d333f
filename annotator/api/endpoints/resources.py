"""Correcting the register, changing systems and knowledge bases, and letting a project take that up."""

from django.http import HttpRequest
from ninja import Field, File, Router, Schema, Status, UploadedFile
from ninja.pagination import paginate
from pydantic import ConfigDict

from annotator.api.access import ADMINISTRATOR, OWNER
from annotator.api.schemas import JobOut, MessagesOut, Paging, RequestBody
from annotator.corpus import definitions, knowledge_bases, registers
from annotator.corpus import register_corrections as corrections
from annotator.rounds import refreshing, run_removal
from annotator.rounds.access import project_for, user_of
from annotator.rounds.choices import RowId
from annotator.rounds.lookup_refresh import start_lookup
from annotator.rounds.models import NameLookup, Refresh
from annotator.rounds.name_lookup import languages_in, stop_lookup, what_is_sent
from linkers.register.term import Term

router = Router(tags=["Resources"], auth=ADMINISTRATOR)


class TermIn(RequestBody):
    """The cells of a row in a register CSV."""

    uri: str = ""
    name: str = ""
    surname: str = ""
    role: str = ""
    house: str = ""
    party: str = ""
    portfolio: str = ""
    constituency: str = ""
    start: str = ""
    end: str = ""
    same_as: str = Field("", description="Separated by spaces.")


class StoredTermOut(Schema):
    key: str = Field(description="It changes with the term.")
    cells: dict[str, str]


class ReplacementIn(RequestBody):
    replaced_by: RowId | None = Field(description="The id of another register file. With null, it is put back.")


class AddressIn(RequestBody):
    address: str = Field("", description="For a plug-in, its name with its settings.")
    model: str = Field("", description="Of a language model, which keeps whatever is left empty.")
    prompt: str = ""
    key: str = ""


class RefreshIn(refreshing.RefreshChoice, RequestBody):
    model_config = ConfigDict(json_schema_extra={"examples": [{}]})


class LookupIn(RefreshIn):
    model_config = ConfigDict(json_schema_extra={"examples": [{"contact": "you@example.org"}]})

    contact: str = Field(description="An e-mail address, which Wikimedia gets with each request.")


class LookupOut(JobOut):
    sends: str = Field(description="What is sent, and where to.")
    faults: list[str] = Field(description="In the URIs of the profiles and registers.")

    @staticmethod
    def resolve_sends(lookup: NameLookup) -> str:
        return what_is_sent(languages_in(lookup.project))


class ApplyIn(RequestBody):
    id: int = Field(description="Of the refresh whose effects you have seen.")


class SceneEffectOut(Schema):
    scene: int
    reopened: int
    new: int = Field(description="Phrases that are added or changed where nobody has begun.")
    dropped: int


class RefreshOut(JobOut):
    changes: list[str]
    effects: list[SceneEffectOut] = Field(description="Known once it has finished.")

    @staticmethod
    def resolve_effects(refresh: Refresh) -> list[dict[str, int]]:
        return [effect._asdict() for effect in refreshing.effects_of(refresh)]


@router.get("/register/terms", response=list[StoredTermOut])
@paginate(Paging)
def list_terms(request: HttpRequest, uri: str) -> list[StoredTermOut]:
    """Someone's terms as their files have them, with the keys by which to correct them."""
    return list(map(_stored, corrections.terms_of(uri)))


@router.post("/register/terms", response={201: StoredTermOut})
def add_term(request: HttpRequest, term: TermIn) -> StoredTermOut:
    """Of a new person or party, or of whoever has this URI."""
    return _stored(corrections.add_term(term.model_dump(), user_of(request)))


@router.patch("/register/terms/{key}", response=StoredTermOut)
def correct_term(request: HttpRequest, key: str, term: TermIn) -> StoredTermOut:
    """Change the given fields. A change of `uri`, `name`, `surname` or `same_as` is made in all the person's terms."""
    return _stored(corrections.correct_term(key, term.model_dump(exclude_unset=True), user_of(request)))


@router.delete("/register/terms/{key}", response={204: None})
def remove_term(request: HttpRequest, key: str) -> None:
    corrections.withdraw_term(key, user_of(request))


@router.put("/register/files/{int:file_id}/replacement", response=MessagesOut)
def replace_register_file(request: HttpRequest, file_id: int, given: ReplacementIn) -> MessagesOut:
    """For a corrected file that loading did not recognise as one, or wrongly did."""
    later = registers.find_file(given.replaced_by) if given.replaced_by else None
    return MessagesOut(messages=[registers.replace_register(registers.find_file(file_id), later)])


@router.put("/systems/{slug:name}/address", response=MessagesOut)
def change_address(request: HttpRequest, name: str, given: AddressIn) -> MessagesOut:
    """Of a service. Projects keep their links until they run it again."""
    changed = definitions.change_system(name, given.address, given.model_dump(exclude={"address"}))
    return MessagesOut(messages=[changed.message, *changed.warnings])


@router.post("/systems/{slug:name}/file", response=MessagesOut)
def change_file(request: HttpRequest, name: str, file: File[UploadedFile]) -> MessagesOut:
    """A new version of a table of names, or of another tool's output."""
    changed = definitions.change_system(name, file)
    return MessagesOut(messages=[changed.message, *changed.warnings])


@router.delete("/knowledge-bases/{name}", response=MessagesOut)
def remove_knowledge_base(request: HttpRequest, name: str, preview: bool = False) -> MessagesOut:
    """Projects and runs that use it keep it. With `preview`, it only says what would be removed."""
    description = knowledge_bases.describe_removal(name)
    if not preview:
        knowledge_bases.remove_knowledge_base(name)
    return MessagesOut(messages=[description])


@router.post("/projects/{int:project_id}/refresh", response={202: RefreshOut, 204: None}, auth=OWNER)
def start_refresh(request: HttpRequest, project_id: int, choice: RefreshIn) -> Status[Refresh | None]:
    """Make new runs, apart from the project, and count what they would reopen. 204 if it is up to date.

    An earlier refresh must have been applied or discarded.
    """
    refreshing.check_none_open(project := project_for(request, project_id))
    refresh = refreshing.start_refresh(project, choice, user_of(request))
    return Status(202 if refresh else 204, refresh)


@router.get("/projects/{int:project_id}/refresh", response={200: RefreshOut, 204: None}, auth=OWNER)
def get_refresh(request: HttpRequest, project_id: int) -> Status[Refresh | None]:
    """The refresh that has not been applied yet, or 204."""
    refresh = refreshing.open_refresh(project_for(request, project_id))
    return Status(200 if refresh else 204, refresh)


@router.post("/projects/{int:project_id}/refresh/apply", response=MessagesOut, auth=OWNER)
def apply_refresh(request: HttpRequest, project_id: int, seen: ApplyIn) -> MessagesOut:
    refresh = refreshing.previewed_refresh(project_for(request, project_id), str(seen.id))
    return MessagesOut(messages=[refreshing.apply_refresh(refresh)])


@router.delete("/projects/{int:project_id}/refresh", response={204: None}, auth=OWNER)
def discard_refresh(request: HttpRequest, project_id: int) -> None:
    refreshing.discard_refresh(project := project_for(request, project_id))
    stop_lookup(project)


@router.post("/projects/{int:project_id}/look-up", response={202: LookupOut}, auth=OWNER)
def start_name_lookup(request: HttpRequest, project_id: int, given: LookupIn) -> NameLookup:
    """Send the sample's names to Wikipedia, and start a refresh with the knowledge bases that this gives."""
    refreshing.check_none_open(project := project_for(request, project_id))
    return start_lookup(project, given.contact, given, user_of(request))


@router.get("/projects/{int:project_id}/look-up", response={200: LookupOut, 204: None}, auth=OWNER)
def get_name_lookup(request: HttpRequest, project_id: int) -> Status[NameLookup | None]:
    """The last look-up, or 204."""
    lookup = NameLookup.objects.filter(project=project_for(request, project_id)).first()
    return Status(200 if lookup else 204, lookup)


@router.delete("/projects/{int:project_id}/runs/{system}", response=MessagesOut, auth=OWNER)
def remove_run(request: HttpRequest, project_id: int, system: str, preview: bool = False) -> MessagesOut:
    """Answers and releases stay. With `preview`, it only says what would be removed."""
    project = project_for(request, project_id)
    description = run_removal.describe_removal(project, system)
    if not preview:
        run_removal.remove_run(project, system, user_of(request))
    return MessagesOut(messages=[description])


def _stored(term: Term) -> StoredTermOut:
    return StoredTermOut(key=registers.term_key(term), cells=corrections.cells_of(term))
