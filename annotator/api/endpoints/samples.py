"""A project's sample: its text, and changes to it."""

from django.http import HttpRequest, HttpResponseBase
from ninja import Field, Router, Schema

from annotator.api.access import OWNER, TEAM
from annotator.api.schemas import FILE, RequestBody, StorableText
from annotator.rounds import sample_changes, seats
from annotator.rounds.access import project_for, user_of
from annotator.rounds.pools import link_project_task
from annotator.rounds.samples import sample_text
from annotator.site.http import attachment

router = Router(tags=["Projects"])


class ExtensionIn(RequestBody):
    words: int = Field(description="The sample's length in all.")
    all_debates: bool = Field(False, description="Draw from all loaded debates of its parliament.")
    preview: bool = Field(False, description="Change nothing.")


class ExtensionOut(Schema):
    description: str = Field(description="As in the dataset card.")
    words: int = Field(validation_alias="sample.words")
    added: int = Field(validation_alias="record.scenes", description="Scenes.")
    sends_to: list[str] = Field(validation_alias="destinations")


class ReasonIn(RequestBody):
    reason: str = Field(description="For the dataset card.")


class NewSceneIn(ReasonIn):
    scene: StorableText = Field(description="Its id in the proceedings, or the `key` of a dropped scene.")
    debate: StorableText = Field("", description="Its debate's id, if several have a scene with this id.")


class SampleChangeOut(Schema):
    description: str = Field(description="As in the dataset card.")


class PairsIn(RequestBody):
    in_pairs: bool


@router.get("/projects/{int:project_id}/sample", auth=TEAM, openapi_extra=FILE)
def download_sample(request: HttpRequest, project_id: int) -> HttpResponseBase:
    """Its speeches as JSON Lines, without links."""
    return attachment(sample_text(project_for(request, project_id)), "sample.jsonl")


@router.post("/projects/{int:project_id}/extend", response=ExtensionOut, auth=OWNER)
def extend_sample(request: HttpRequest, project_id: int, given: ExtensionIn) -> sample_changes.Extension:
    """Draw more scenes, keeping every scene and answer. The systems link them: follow `is_linking`."""
    project = project_for(request, project_id)
    extension = sample_changes.draw_extension(project, given.words, user_of(request), all_debates=given.all_debates)
    if not given.preview:
        sample_changes.extend_sample(project, extension, user_of(request))
        link_project_task.enqueue(project.pk)
    return extension


@router.post("/projects/{int:project_id}/sample/scenes", response={201: SampleChangeOut}, auth=OWNER)
def add_scene(request: HttpRequest, project_id: int, new: NewSceneIn) -> SampleChangeOut:
    """Add one scene by hand, or put a dropped one back with its answers."""
    project = project_for(request, project_id)
    description = sample_changes.add_scene(project, new.scene, new.reason, user_of(request), new.debate)
    link_project_task.enqueue(project.pk)
    return SampleChangeOut(description=description)


@router.post("/projects/{int:project_id}/scenes/{int:number}/drop", response=SampleChangeOut, auth=OWNER)
def drop_scene(request: HttpRequest, project_id: int, number: int, given: ReasonIn) -> SampleChangeOut:
    """Its answers are kept, and releases do not change."""
    project = project_for(request, project_id)
    return SampleChangeOut(description=sample_changes.drop_scene(project, number, given.reason, user_of(request)))


@router.put("/projects/{int:project_id}/pairs", response={204: None}, auth=OWNER)
def set_pairs(request: HttpRequest, project_id: int, given: PairsIn) -> None:
    """Give each open scene to two of the seats, or to all."""
    seats.set_pairs(project_for(request, project_id), given.in_pairs)
