"""Adds knowledge bases to this installation, from uploaded files or from Wikipedia, and removes them."""

import os
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from django.db import transaction
from django_tasks import task

from annotator.corpus.definitions import checked_name, name_of_file
from annotator.corpus.jobs import HALTED, performing, record
from annotator.corpus.kb_files import drop_unused, file_digest, keep, versions_in_use
from annotator.corpus.models import Job, KnowledgeBaseBuild, KnowledgeBaseFile
from annotator.corpus.uploads import Uploads, as_unicode, saved_uploads
from annotator.corpus.wikipedia import build_from_wikipedia, default_name, discard_download
from annotator.site.home import KNOWLEDGE_BASES
from linkers.errors import BadFile, UserError
from linkers.file_system import replace_when_free
from linkers.generalist.kb.build import build_kb
from linkers.generalist.kb.source_tables import READ_WHOLE
from linkers.generalist.kb.store import KnowledgeBase, close_knowledge_bases, is_knowledge_base
from linkers.generalist.languages import language_code
from linkers.remote.http import known_contact


def upload_knowledge_base(name: str, uploads: Uploads, language: str, *, replace: bool = False) -> str:
    """Take one finished knowledge base, or start building one from sources. Returns a message."""
    if not uploads:
        raise UserError("Choose a knowledge base, or the files to build one from.")
    name = name.strip() or name_of_file(uploads[0].name or "")
    with saved_uploads(uploads) as folder:
        files = _files(folder)
        if not any(map(is_knowledge_base, files)):
            if not language.strip():
                raise UserError("Give the language of the Wikipedia that these files are about, such as nl.")
            for file in files:
                if file.suffix.lower() in (".csv", ".tsv", ".txt") and file.stat().st_size < READ_WHOLE:
                    file.write_bytes(as_unicode(file))
            _start_build(name, language_code(language.strip()), folder, replace=replace)
        elif len(files) > 1:
            raise UserError("Upload a finished knowledge base by itself, without other files.")
        else:
            KnowledgeBase(files[0])  # refuses one that this version cannot read
            _publish(files[0], _free_name(name, replace=replace))
            shutil.rmtree(folder)
    return "The upload has arrived."


def install_knowledge_base(name: str, file: Path, *, replace: bool = False) -> Path:
    """Copy a finished knowledge base to where projects offer it."""
    KnowledgeBase(file)
    name = _free_name(name or name_of_file(file.name), replace=replace)
    KNOWLEDGE_BASES.mkdir(parents=True, exist_ok=True)
    _publish(Path(shutil.copyfile(file, KNOWLEDGE_BASES / f".{name}.copy")), name)
    return _file(name)


def installed_file(name: str) -> Path:
    """Also of one that cannot be read."""
    if not (found := [file for file in KNOWLEDGE_BASES.glob("*.kb") if name in (file.stem, file.name)]):
        raise UserError(f"There is no knowledge base {name!r} in {KNOWLEDGE_BASES}.")
    return found[0]


def describe_removal(name: str) -> str:
    file = installed_file(name)
    if _used_versions_of(file):
        return f"New projects no longer get {file.name}. Projects and runs that use it keep it, and its space with it."
    return f"This deletes {file.name}. No project or run uses it."


def remove_knowledge_base(name: str) -> None:
    _keep_for_its_users(file := installed_file(name))
    close_knowledge_bases()
    try:
        file.unlink()
    except PermissionError as error:
        raise UserError(f"{file.name} cannot be deleted: {error.strerror}. A run may still be using it.") from error
    drop_unused()


def _used_versions_of(file: Path) -> list[KnowledgeBaseFile]:
    used = versions_in_use()
    return [row for row in used if (row.digest == file_digest(file) if row.digest else row.path == str(file))]


def _keep_for_its_users(file: Path) -> None:
    for row in _used_versions_of(file) if file.exists() else ():
        kept = keep(file)
        if not row.digest:  # it is known by its path alone
            row.path = str(kept)
            row.save(update_fields=["path"])


def download_knowledge_base(language: str, *, replace: bool = False, contact: str = "") -> str:
    """Start building one from that language's Wikipedia. Returns a message."""
    language = language_code(language.strip())
    _start_build(default_name(language), language, replace=replace, contact=known_contact(contact))
    return "The download has started. You can leave this page."


@transaction.atomic
def _start_build(name: str, language: str, upload: Path | None = None, *, replace: bool, contact: str = "") -> None:
    name = _free_name(name, replace=replace)
    build = KnowledgeBaseBuild.objects.create(name=name, language=language, upload=str(upload or ""), contact=contact)
    build_task.enqueue(build.pk)


@transaction.atomic
def resume_build(id: int) -> None:
    if KnowledgeBaseBuild.objects.filter(pk=id, status__in=HALTED).update(status=Job.Status.WAITING):
        build_task.enqueue(id)


def discard_build(id: int) -> None:
    for build in KnowledgeBaseBuild.objects.filter(pk=id, status__in=HALTED):
        if not build.upload:
            discard_download(build.language)
        _remove_scratch(build)
        build.delete()


@task()
def build_task(id: int) -> None:
    for build in KnowledgeBaseBuild.objects.filter(pk=id).exclude(status=Job.Status.CANCELLED):
        with performing(build):
            file = _file(build.name)
            # The worker may have died just after its last step. An older file is the one to be replaced.
            if not file.exists() or file.stat().st_mtime < build.created.timestamp():
                _build(build)
            _remove_scratch(build)
        if build.status == Job.Status.FINISHED:
            build.delete()  # the list of knowledge bases shows its file from now on


def _build(build: KnowledgeBaseBuild) -> None:
    reported = 0.0

    def progress(file: str, done: int, total: int) -> None:
        nonlocal reported
        if time.monotonic() - reported > 1:
            reported = time.monotonic()
            record(build, done=done // 10**6, total=total // 10**6, message=f"Downloading {file}")

    def tell(message: str) -> None:
        record(build, done=0, total=0, message=message.replace(build.upload + os.sep, "") if build.upload else message)

    shutil.rmtree(_scratch_folder(build), ignore_errors=True)  # a killed build leaves its scratch files
    draft = _scratch_folder(build) / _file(build.name).name
    if build.upload:
        try:
            build_kb(_files(Path(build.upload)), build.language, draft, tell=tell)
        except BadFile as error:
            raise BadFile(Path(error.file).name, error.cause, error.line) from error
    else:
        build_from_wikipedia(build.language, draft, progress, tell, contact=build.contact)
    _publish(draft, build.name, tell)


def _free_name(typed: str, *, replace: bool) -> str:
    name = checked_name(typed.strip().removesuffix(".kb"))
    if KnowledgeBaseBuild.objects.filter(name=name).exists():
        raise UserError(f"There is a build of the knowledge base {name} already.")
    if _file(name).exists() and not replace:
        raise UserError(f"There is a knowledge base {name} already. Give another name, or choose to replace it.")
    return name


def _refuse_to_wait(cause: str) -> None:
    raise UserError("The knowledge base that has this name is read-only, or in use by a run. Try again later.")


def _publish(draft: Path, name: str, tell_waiting: Callable[[str], None] = _refuse_to_wait) -> None:
    KNOWLEDGE_BASES.mkdir(parents=True, exist_ok=True)
    _keep_for_its_users(_file(name))
    close_knowledge_bases()
    # The folder may be on another disk, where a move is a copy that can be cut short.
    part = KNOWLEDGE_BASES / f".{name}.part"
    try:
        shutil.move(draft, part)
        replace_when_free(part, _file(name), tell_waiting)
    finally:
        part.unlink(missing_ok=True)


def _remove_scratch(build: KnowledgeBaseBuild) -> None:
    shutil.rmtree(_scratch_folder(build), ignore_errors=True)
    if build.upload:
        shutil.rmtree(build.upload, ignore_errors=True)


def _file(name: str) -> Path:
    return KNOWLEDGE_BASES / f"{name}.kb"


def _scratch_folder(build: KnowledgeBaseBuild) -> Path:
    return KNOWLEDGE_BASES / f".build-{build.name}"


def _files(folder: Path) -> list[Path]:
    return sorted(filter(Path.is_file, folder.rglob("*")))
