"""Defines, changes, tries and removes systems. Each is checked in full before anything is stored."""

import hashlib
import io
import shutil
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from django.core.files.uploadedfile import UploadedFile
from django.db import IntegrityError, transaction
from django.template.defaultfilters import pluralize
from django.utils.text import slugify

from annotator.corpus.models import Definition, Run
from annotator.corpus.outputs import align_output
from annotator.corpus.systems import SYSTEM_FILES, SystemChoice, available_systems, choose
from annotator.corpus.uploads import as_unicode, saved_uploads
from annotator.site.home import CACHE, KEYS
from benchmark import formats
from benchmark.formats.jsonl import write_jsonl
from linkers.debate import Debate, Speaker, Speech
from linkers.errors import UserError
from linkers.file_system import is_device_name, write_once
from linkers.links import LinkedSpeech
from linkers.llm_usage import describe_usage
from linkers.remote.cache import Cache
from linkers.remote.http import web_address
from linkers.remote.llm_settings import LlmSettings, store_key
from linkers.specialist.builders import check_dictionary
from linkers.systems import NAME, Resources, find_system

TRIAL_TEXT = "Amsterdam, Berlin, London, Paris."


@dataclass(frozen=True)
class NewSystem:
    """What a user asks to define, on the page, by the command or through the API."""

    name: str  # if empty, that of the file
    kind: str  # a `Definition.Kind`
    source: "str | Path | UploadedFile[bytes]"  # a service's address, a plug-in with its settings, or a file
    options: Mapping[str, str] = field(default_factory=dict, repr=False)  # a language model's `model`, `prompt`, `key`


class DefinedSystem(NamedTuple):
    name: str
    message: str
    warnings: Sequence[str] = ()


def define_system(new: NewSystem) -> DefinedSystem:
    """Check and store a system. A service is sent nothing until a project runs it, or someone tries it."""
    file_name = "" if isinstance(new.source, str) else name_of_file(new.source.name or "")
    row = Definition(name=_free_name(new.name.strip() or file_name), kind=new.kind)
    warnings = _store(row, new.source, new.options)
    if row.kind in Definition.SERVICES:
        return DefinedSystem(row.name, f"Added {row.name}. Nothing has been sent yet.", warnings)
    summary = f": {row.summary}" if row.kind == Definition.Kind.OUTPUT else ""
    return DefinedSystem(row.name, f"Added {row.name}{summary}.", warnings)


def change_system(
    name: str, source: "str | Path | UploadedFile[bytes]", options: Mapping[str, str] = {}
) -> DefinedSystem:
    """Give a system another address, file or settings. Runs change only when they are replaced.

    A language model keeps whatever is left empty. Its key stays only if its address does.
    """
    row = find_definition(name)
    takes = "an address" if row.kind in Definition.SERVICES else "settings" * (row.kind == Definition.Kind.PLUG_IN)
    if isinstance(source, str) != bool(takes):
        raise UserError(f"{row.name} takes {takes or 'a file'}.")
    warnings = _store(row, source, options)
    return DefinedSystem(row.name, f"Changed {row.name}. A project uses this once you run it again there.", warnings)


def store_output(name: str, speeches: Sequence[LinkedSpeech], file_name: str) -> Definition:
    """Define an output, or change the one of this name. Its speeches come from `align_output`."""
    known = Definition.objects.filter(name=name, kind=Definition.Kind.OUTPUT).first()
    row = known or Definition(name=_free_name(name), kind=Definition.Kind.OUTPUT)
    row.argument, row.summary = _keep_output(speeches, file_name)
    _save(row)
    return row


def find_definition(name: str) -> Definition:
    if not (row := Definition.objects.filter(name=name.strip().lower()).first()):
        raise UserError(f"No system {name!r} was defined here.")
    return row


def remove_system(name: str) -> None:
    """Remove a definition. Its runs keep their links and its file, but send a service no more text."""
    (row := find_definition(name)).delete()
    _drop_unused_key(row.kind, row.argument)


def try_service(name: str) -> str:
    """Send `TRIAL_TEXT`, which is from no debate, and say what came back."""
    service = _service(name)
    usage: Counter[str] = Counter()
    linker = find_system(f"{service.kind}={service.argument}").build(Resources(keys=KEYS, count=usage.update))
    [links] = linker.link(Debate("trial", (Speech("trial", "trial", Speaker(), TRIAL_TEXT),)))
    if usage:  # no register or knowledge base is at hand, so no name becomes a link
        named = usage.pop("names_not_found", 0)
        return f"{service.name} answers. In “{TRIAL_TEXT}” it names {named} of the places. {describe_usage(usage)}"
    found = "; ".join(f"{TRIAL_TEXT[link.start : link.end]} is {link.entity.uri}" for link in links if link.entity)
    return f"{service.name} answers. In “{TRIAL_TEXT}” it finds {f'that {found}' if found else 'nothing'}."


def forget_replies(name: str) -> None:
    Cache(CACHE).forget(web_address(_service(name).argument))


def checked_name(typed: str) -> str:
    name = "-".join(typed.lower().split())
    if not NAME.fullmatch(name):
        raise UserError(f"{typed!r} will not do as a name. Use up to 40 letters from a to z, digits and hyphens.")
    if is_device_name(name):
        raise UserError(f"Windows allows no file named {name}. Choose another name.")
    return name


def name_of_file(file_name: str) -> str:
    return slugify(file_name.partition(".")[0])[:40]


def _store(
    row: Definition, source: "str | Path | UploadedFile[bytes]", options: Mapping[str, str] = {}
) -> Sequence[str]:
    """Check the source, and save the row with it. Returns any warnings."""
    warnings: Sequence[str] = ()
    if row.kind == Definition.Kind.LLM:
        return _store_language_model(row, str(source), options)
    if any(options.values()):
        raise UserError("Only a language model takes a model, a prompt or a key.")
    if row.kind == Definition.Kind.PLUG_IN:
        if not (plug_in := find_system(str(source))).is_plug_in:
            raise UserError(f"{plug_in.name} is no plug-in.")
        plug_in.read_settings()
        row.argument = f"{plug_in.name}?{plug_in.settings}"
        row.summary = f"The plug-in {plug_in.name}, with {plug_in.settings or 'its defaults'}"
    elif isinstance(source, str):
        url = web_address(source.strip())
        row.argument, row.summary = str(url), Definition.Kind(row.kind).label
        Cache(CACHE).forget(url)  # a known address that is given anew usually means that the service has changed
    elif not isinstance(source, Path):
        with saved_uploads([source]) as folder:
            warnings = _store(row, next(folder.iterdir()))
        shutil.rmtree(folder)
        return warnings
    elif row.kind == Definition.Kind.OUTPUT:
        row.argument, row.summary = _keep_output(align_output(formats.read_links(source), source), source.name)
    else:
        warnings = check_dictionary(source)
        row.argument, row.summary = _keep_file(as_unicode(source), source.suffix), f"The names in {source.name}"
    _save(row)
    return warnings


def _store_language_model(row: Definition, address: str, options: Mapping[str, str]) -> Sequence[str]:
    before = row.argument
    earlier = LlmSettings.parse(before) if before else None
    settings = LlmSettings.parse(address.strip() or before, options, earlier)
    row.argument, row.summary = settings.written, f"The language model {settings.model}"
    _save(row)
    if settings.key:
        store_key(KEYS, settings.address, settings.key)
    if before:
        _drop_unused_key(row.kind, before)
    url = web_address(settings.address)
    is_exposed = settings.key and url.scheme == "http" and url.host not in ("localhost", "127.0.0.1", "::1")
    return ["The address starts with http://, so the key and the text travel unencrypted."] if is_exposed else []


def _drop_unused_key(kind: str, argument: str) -> None:
    if kind == Definition.Kind.LLM:
        address = LlmSettings.parse(argument).address
        if not Definition.objects.filter(kind=kind, argument__startswith=f"{address}?").exists():
            store_key(KEYS, address, "")


def _save(row: Definition) -> None:
    try:
        with transaction.atomic():
            row.save()
    except IntegrityError:
        raise UserError(f"The name {row.name} has just been taken. Choose another.") from None


def _keep_output(speeches: Sequence[LinkedSpeech], file_name: str) -> tuple[str, str]:
    """The name under which its links are kept, and a summary."""
    write_jsonl(speeches, content := io.BytesIO())
    links = sum(len(speech.links) for speech in speeches)
    summary = f"{links:,} link{pluralize(links)} in {len(speeches):,} speech{pluralize(len(speeches), 'es')}"
    return _keep_file(content.getvalue(), ".jsonl"), f"{summary}, from {file_name}"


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
    write_once(file := SYSTEM_FILES / f"{digest}{suffix.lower()}", content)
    return file.name
