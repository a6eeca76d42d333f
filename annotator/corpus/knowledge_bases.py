"""Adds knowledge bases to this installation, as jobs: from uploaded files, or from Wikipedia."""

import shutil
import time
from pathlib import Path

from django.db import transaction
from django_tasks import task

from annotator.corpus.definitions import checked_name
from annotator.corpus.jobs import performing, record
from annotator.corpus.models import KnowledgeBaseBuild
from annotator.corpus.wikipedia import build_from_wikipedia, discard_download
from annotator.site.home import KNOWLEDGE_BASES
from linkers.errors import BadFile, UserError
from linkers.generalist.kb.build import build_kb
from linkers.generalist.kb.store import KnowledgeBase, is_knowledge_base
from linkers.generalist.languages import language_code

Status = KnowledgeBaseBuild.Status


def add_upload(name: str, language: str, folder: Path) -> None:
    """The folder holds one finished knowledge base, or the sources to build one from."""
    files = _files(folder)
    if not any(map(is_knowledge_base, files)):
        if not language:
            raise UserError("Give the language of the Wikipedia that these files are about, such as nl.")
        start_build(name, language, folder)
        return
    if len(files) > 1:
        raise UserError("Upload a finished knowledge base by itself, without other files.")
    KnowledgeBase(files[0])  # refuses one that this version cannot read
    _publish(files[0], _free_name(name))
    shutil.rmtree(folder)


@transaction.atomic
def start_build(name: str, language: str, upload: Path | None = None) -> None:
    build = KnowledgeBaseBuild.objects.create(
        name=_free_name(name), language=language_code(language), upload=str(upload or "")
    )
    build_task.enqueue(build.pk)


@transaction.atomic
def resume_build(id: int) -> None:
    if KnowledgeBaseBuild.objects.filter(pk=id, status=Status.FAILED).update(status=Status.WAITING):
        build_task.enqueue(id)


def discard_build(id: int) -> None:
    for build in KnowledgeBaseBuild.objects.filter(pk=id, status=Status.FAILED):
        if not build.upload:
            discard_download(build.language)
        _clear_up(build)
        build.delete()


@task()
def build_task(id: int) -> None:
    for build in KnowledgeBaseBuild.objects.filter(pk=id):
        with performing(build):
            if not _file(build.name).exists():  # the worker may have died just after its last step
                _build(build)
            _clear_up(build)
        if build.status == Status.FINISHED:
            build.delete()  # from here on, the file speaks for itself


def _build(build: KnowledgeBaseBuild) -> None:
    reported = 0.0

    def progress(file: str, done: int, total: int) -> None:
        nonlocal reported
        if time.monotonic() - reported > 1:
            reported = time.monotonic()
            record(build, done=done // 10**6, total=total // 10**6, message=f"Downloading {file}")

    def tell(message: str) -> None:
        record(build, done=0, total=0, message=message.replace(f"{build.upload}/", "") if build.upload else message)

    shutil.rmtree(_workshop(build), ignore_errors=True)  # a killed build leaves its scratch files
    draft = _workshop(build) / _file(build.name).name
    if build.upload:
        try:
            build_kb(_files(Path(build.upload)), build.language, draft, tell=tell)
        except BadFile as error:
            raise BadFile(Path(error.file).name, error.cause, error.line) from error
    else:
        build_from_wikipedia(build.language, draft, progress, tell)
    _publish(draft, build.name)


def _free_name(typed: str) -> str:
    """A knowledge base is never replaced, because runs that are under way or to come rely on it."""
    name = checked_name(typed.strip().removesuffix(".kb"))
    if _file(name).exists() or KnowledgeBaseBuild.objects.filter(name=name).exists():
        raise UserError(f"There is a knowledge base {name} already, or a build of it.")
    return name


def _publish(draft: Path, name: str) -> None:
    KNOWLEDGE_BASES.mkdir(parents=True, exist_ok=True)
    # The folder may be on another disk, where a move is a copy that can be cut short.
    Path(shutil.move(draft, KNOWLEDGE_BASES / f".{name}.part")).replace(_file(name))


def _clear_up(build: KnowledgeBaseBuild) -> None:
    shutil.rmtree(_workshop(build), ignore_errors=True)
    if build.upload:
        shutil.rmtree(build.upload, ignore_errors=True)


def _file(name: str) -> Path:
    return KNOWLEDGE_BASES / f"{name}.kb"


def _workshop(build: KnowledgeBaseBuild) -> Path:
    return KNOWLEDGE_BASES / f".build-{build.name}"


def _files(folder: Path) -> list[Path]:
    return sorted(filter(Path.is_file, folder.rglob("*")))
