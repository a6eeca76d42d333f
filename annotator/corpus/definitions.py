"""Defines, changes, tries and removes systems. Each is checked in full before anything is stored."""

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
    file_name = "" if isinstance(new.source, str) else name_of_file(new.source.name or "")
    row = Definition(name=_free_name(new.name.strip() or file_name), kind=new.kind)
    warnings = _store(row, new.source)
    if row.kind in Definition.SERVICES:
        return DefinedSystem(row.name, f"Added {row.name}. Nothing has been sent yet.")
    summary = f": {row.summary}" if row.kind == Definition.Kind.OUTPUT else ""
    return DefinedSystem(row.name, f"Added {row.name}{summary}.", warnings)


def change_system(name: str, source: "str | Path | UploadedFile[bytes]") -> DefinedSystem:
    """Give a service another address, or a table or an output another file. Runs change only when they are replaced."""
    row = find_definition(name)
    if isinstance(source, str) != (row.kind in Definition.SERVICES):
        raise UserError(f"{row.name} takes {'a file' if isinstance(source, str) else 'an address'}.")
    warnings = _store(row, source)
    return DefinedSystem(row.name, f"Changed {row.name}. A project uses this once you run it again there.", warnings)


def find_definition(name: str) -> Definition:
    if not (row := Definition.objects.filter(name=name.strip().lower()).first()):
        raise UserError(f"No system {name!r} was defined here.")
    return row


def remove_system(name: str) -> None:
    """Remove a definition. Its runs keep their links and its file, but send a service no more text."""
    find_definition(name).delete()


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


def _store(row: Definition, source: "str | Path | UploadedFile[bytes]") -> Sequence[str]:
    """Check the source, and save the row with it. Returns any warnings."""
    warnings: Sequence[str] = ()
    if isinstance(source, str):
        url = web_address(source.strip())
        row.argument, row.summary = str(url), Definition.Kind(row.kind).label
        Cache(CACHE).forget(url)  # a known address that is given anew usually means that the service has changed
    elif not isinstance(source, Path):
        with saved_uploads([source]) as folder:
            warnings = _store(row, next(folder.iterdir()))
        shutil.rmtree(folder)
        return warnings
    elif row.kind == Definition.Kind.OUTPUT:
        row.argument, row.summary = _keep_output(source)
    else:
        warnings = check_dictionary(source)
        row.argument, row.summary = _keep_file(source.read_bytes(), source.suffix), f"The names in {source.name}"
    try:
        with transaction.atomic():
            row.save()
    except IntegrityError:
        raise UserError(f"The name {row.name} has just been taken. Choose another.") from None
    return warnings


def _keep_output(file: Path) -> tuple[str, str]:
    """The name under which its links are kept, and a summary."""
    speeches = align_output(formats.read_links(file), file)
    write_jsonl(speeches, content := io.BytesIO())
    links = sum(len(speech.links) for speech in speeches)
    summary = f"{links:,} link{pluralize(links)} in {len(speeches):,} speech{pluralize(len(speeches), 'es')}"
    return _keep_file(content.getvalue(), ".jsonl"), f"{summary}, from {file.name}"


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
