"""Profiles, and the reports on how well the linkers cover a parliament."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Router, Schema, UploadedFile
from ninja.pagination import paginate

from annotator.api.access import ADMINISTRATOR, ADMINISTRATOR_UNLESS_BLIND, OWNER
from annotator.api.schemas import MessagesOut, Paging
from annotator.corpus import profiles
from annotator.corpus.models import Run
from annotator.corpus.profiles import NewProfile, ProfileFile
from annotator.rounds.access import project_for, user_of
from annotator.rounds.coverage import CoverageReport, corpus_coverage, project_coverage, run_coverage

router = Router(tags=["Profiles and coverage"])


class ProfileOut(Schema):
    name: str
    is_shipped: bool
    parliament: str
    language: str
    error: str = Field(description="Why the file cannot be used.")


class ProfileTextOut(Schema):
    text: str


class UnlinkedWordOut(Schema):
    word: str
    count: int
    names_missed: int = Field(description="How often the name beside it has no link either.")


class CoverageOut(Schema):
    parliament: str
    language: str
    profile: str
    warning: str = Field(description="About a missing language or profile.")
    verdict: str
    debates: int
    words: int
    people_links: int
    party_links: int
    abstentions: int
    calls: int = Field(description="How often the chair names the next speaker.")
    calls_linked: int
    calls_mislinked: int
    words_before: list[UnlinkedWordOut]
    words_after: list[UnlinkedWordOut]


class CoverageReportOut(Schema):
    subject: str
    parliaments: list[CoverageOut]
    without_trial: list[CoverageOut] = Field(description="The same debates without the profile that was tried.")


@router.get("/profiles", response=list[ProfileOut], auth=ADMINISTRATOR)
@paginate(Paging)
def list_profiles(request: HttpRequest) -> list[ProfileFile]:
    """Your own, and then the shipped ones."""
    return profiles.all_profiles()


@router.post("/profiles", response=MessagesOut, auth=ADMINISTRATOR)
def install_profile(
    request: HttpRequest, file: File[UploadedFile], name: Form[str] = "", replace: Form[bool] = False
) -> MessagesOut:
    return MessagesOut(messages=[profiles.install_profile(NewProfile.read(file, str(file), name), replace=replace)])


@router.get("/profiles/{name}", response=ProfileTextOut, auth=ADMINISTRATOR)
def get_profile(request: HttpRequest, name: str) -> ProfileTextOut:
    return ProfileTextOut(text=profiles.profile_text(name))


@router.delete("/profiles/{name}", response=MessagesOut, auth=ADMINISTRATOR)
def remove_profile(request: HttpRequest, name: str) -> MessagesOut:
    return MessagesOut(messages=[profiles.remove_profile(name)])


@router.post("/coverage", response=CoverageReportOut, auth=ADMINISTRATOR)
def coverage_of_corpus(request: HttpRequest, file: File[UploadedFile | None] = None) -> CoverageReport:
    """Link the corpus, or a part of a large one, and store nothing. `file` is a profile to try."""
    return corpus_coverage(user_of(request), NewProfile.read(file, str(file)) if file else None)


@router.get("/corpus-runs/{int:run_id}/coverage", response=CoverageReportOut, auth=ADMINISTRATOR_UNLESS_BLIND)
def coverage_of_run(request: HttpRequest, run_id: int) -> CoverageReport:
    return run_coverage(user_of(request), get_object_or_404(Run, pk=run_id, is_corpus=True))


@router.get("/projects/{int:project_id}/coverage", response=CoverageReportOut, auth=OWNER)
def coverage_of_project(request: HttpRequest, project_id: int) -> CoverageReport:
    return project_coverage(user_of(request), project_for(request, project_id))
