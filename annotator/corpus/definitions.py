"""Defines, tries and removes systems. Each is checked in full before anything is stored."""

import hashlib
import io
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from django.core.files.uploadedfile import UploadedFile
from django.db import IntegrityError, transaction
from django.template.defaultfilters import pluralize
from django.utils.text import slugify

from annotator.corpus.models import Definition, Run
from annotator.corpus.outputs import align_output
from annotator.corpus.systems import SYSTEM_FILES, SystemChoice, available_systems, choose
from annotator.corpus.uploads import saved_uploads
from annotator.site.home import CACHE
from benchmark import formats
from benchmark.formats.jsonl import write_jsonl
from linkers.debate import Debate, Speaker, Speech
from linkers.errors import UserError
from linkers.remote.cache import Cache
from linkers.remote.http import web_address
from linkers.specialist.builders import check_dictionary
from linkers.systems import NAME, Resources, find_system

TRIAL_TEXT = "Amsterdam, Berlin, London, Paris."


@dataclass(frozen=True)
class NewSystem:
    """What a user asks to define, on the page, by the command or through the API."""

    name: str  # if empty, that of the file
    kind: str  # a `Definition.Kind`
    source: "str | Path | UploadedFile[bytes]"  # a service's address, or a file


class DefinedSystem(NamedTuple):
    name: str
    message: str
    warnings: Sequence[str] = ()


def define_system(new: NewSystem) -> DefinedSystem:
    """Check and store a system. A service is sent nothing until a project runs it, or someone tries it."""
    if isinstance(new.source, str):
        url, name = web_address(new.source.strip()), _free_name(new.name)
        _store(name, new.kind, str(url), Definition.Kind(new.kind).label)
        Cache(CACHE).forget(url)  # a new name for a known address usually means that the service has changed
        return DefinedSystem(name, f"Added {name}. Nothing has been sent yet.")
    define = _define_output if new.kind == Definition.Kind.OUTPUT else _define_table
    name = _free_name(new.name.strip() or name_of_file(new.source.name or ""))
    if isinstance(new.source, Path):
        return define(name, new.source)
    with saved_uploads([new.source]) as folder:
        defined = define(name, next(folder.iterdir()))
    shutil.rmtree(folder)
    return defined


def remove_system(name: str) -> None:
    """Remove a definition. Its runs keep their links and its file, but send a service no more text."""
    if not Definition.objects.filter(name=name.strip().lower()).delete()[0]:
        raise UserError(f"No system {name!r} was defined here.")


def try_service(name: str) -> str:
    """Send `TRIAL_TEXT`, which is from no debate, and say what came back."""
    service = _service(name)
    linker = find_system(f"{service.kind}={service.argument}").build(Resources())
    [links] = linker.link(Debate("trial", (Speech("trial", "trial", Speaker(), TRIAL_TEXT),)))
    found = "; ".join(f"{TRIAL_TEXT[link.start : link.end]} is {link.entity.uri}" for link in links if link.entity)
    return f"{service.name} answers. In “{TRIAL_TEXT}” it finds {f'that {found}' if found else 'nothing'}."


def forget_replies(name: str) -> None:
    Cache(CACHE).forget(web_address(_service(name).argument))


def checked_name(typed: str) -> str:
    name = "-".join(typed.lower().split())
    if not NAME.fullmatch(name):
        raise UserError(f"{typed!r} will not do as a name. Use up to 40 letters from a to z, digits and hyphens.")
    return name


def name_of_file(file_name: str) -> str:
    return slugify(file_name.partition(".")[0])[:40]


def _define_table(name: str, table: Path) -> DefinedSystem:
    warnings = check_dictionary(table)
    _store(name, Definition.Kind.DICTIONARY, _keep_file(table.read_bytes(), table.suffix), f"The names in {table.name}")
    return DefinedSystem(name, f"Added {name}.", warnings)


def _define_output(name: str, file: Path) -> DefinedSystem:
    speeches = align_output(formats.read_links(file), file)
    write_jsonl(speeches, content := io.BytesIO())
    links = sum(len(speech.links) for speech in speeches)
    summary = f"{links:,} link{pluralize(links)} in {len(speeches):,} speech{pluralize(len(speeches), 'es')}"
    summary += f", from {file.name}"
    _store(name, Definition.Kind.OUTPUT, _keep_file(content.getvalue(), ".jsonl"), summary)
    return DefinedSystem(name, f"Added {name}: {summary}.")


def _service(name: str) -> SystemChoice:
    system, *others = choose(name)
    if others or not system.sends_to:
        raise UserError(f"{name!r} is not an outside service.")
    return system


def _free_name(typed: str) -> str:
    """A removed system's name stays taken while it has runs, so that it means one thing in scores and releases."""
    name = checked_name(typed)
    in_runs = {system["name"] for systems in Run.objects.values_list("definition", flat=True) for system in systems}
    if name in {*in_runs, *Run.objects.values_list("system", flat=True), *(each.name for each in available_systems())}:
        raise UserError(f"The name {name} belongs to another system or its runs. Choose another.")
    return name


def _keep_file(content: bytes, suffix: str) -> str:
    digest = hashlib.sha256(content).hexdigest()[:16]
    file = SYSTEM_FILES / f"{digest}{suffix.lower()}"
    SYSTEM_FILES.mkdir(parents=True, exist_ok=True)
    draft = file.with_suffix(".part")
    draft.write_bytes(content)
    return draft.replace(file).name


def _store(name: str, kind: str, argument: str, summary: str) -> None:
    try:
        with transaction.atomic():
            Definition.objects.create(name=name, kind=kind, argument=argument, summary=summary)
    except IntegrityError:
        raise UserError(f"The name {name} has just been taken. Choose another.") from None
