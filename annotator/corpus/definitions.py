"""Defines systems, for the page and the command alike. Each is checked in full before anything is stored."""

import hashlib
import io
from pathlib import Path

from django.db import IntegrityError, transaction
from django.template.defaultfilters import pluralize

from annotator.corpus.models import Definition, Run
from annotator.corpus.outputs import fit_output
from annotator.corpus.systems import SYSTEM_FILES, SystemChoice, available_systems, choose
from annotator.site.home import CACHE
from benchmark import formats
from benchmark.formats.jsonl import write_jsonl
from linkers import specialist
from linkers.debate import Debate, Speaker, Speech
from linkers.errors import UserError
from linkers.remote.cache import Cache
from linkers.remote.http import web_address
from linkers.systems import NAME, Resources, find_system

TRIAL_TEXT = "Amsterdam, Berlin, London, Paris."

Kind = Definition.Kind


def define_service(name: str, kind: str, address: str) -> Definition:
    """Nothing is sent until a project runs it, or someone tries it."""
    url = web_address(address)
    definition = _store(_free_name(name), kind, str(url), Kind(kind).label)
    Cache(CACHE).forget(url)  # a new name for a known address usually means that the service has changed
    return definition


def define_table(name: str, table: Path) -> tuple[Definition, list[str]]:
    """The definition, and what its maker should know about the table."""
    name = _free_name(name)
    warnings = specialist.check_dictionary(table)
    kept = _keep(table.read_bytes(), table.suffix)
    return _store(name, Kind.DICTIONARY, kept, f"The names in {table.name}"), warnings


def define_output(name: str, file: Path) -> Definition:
    name = _free_name(name)
    speeches = fit_output(formats.read_links(file), file)
    write_jsonl(speeches, content := io.BytesIO())
    links = sum(len(speech.links) for speech in speeches)
    summary = f"{links:,} link{pluralize(links)} in {len(speeches):,} speech{pluralize(len(speeches), 'es')}"
    return _store(name, Kind.OUTPUT, _keep(content.getvalue(), ".jsonl"), f"{summary}, from {file.name}")


def remove_system(name: str) -> None:
    """Runs that have it keep their own copy, and its file. A service gets no more text, from any of them."""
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


def _service(name: str) -> SystemChoice:
    system, *others = choose(name)
    if others or not system.sends_to:
        raise UserError(f"{name!r} is not an outside service.")
    return system


def _free_name(typed: str) -> str:
    """A name stays with its runs, so that in scores and releases it means one thing."""
    name = checked_name(typed)
    in_runs = {system["name"] for systems in Run.objects.values_list("definition", flat=True) for system in systems}
    if name in {*in_runs, *Run.objects.values_list("system", flat=True), *(each.name for each in available_systems())}:
        raise UserError(f"The name {name} belongs to another system or its runs. Choose another.")
    return name


def _keep(content: bytes, suffix: str) -> str:
    digest = hashlib.sha256(content).hexdigest()[:16]
    file = SYSTEM_FILES / f"{digest}{suffix.lower()}"
    SYSTEM_FILES.mkdir(parents=True, exist_ok=True)
    draft = file.with_suffix(".part")
    draft.write_bytes(content)
    return draft.replace(file).name


def _store(name: str, kind: str, argument: str, summary: str) -> Definition:
    try:
        with transaction.atomic():
            return Definition.objects.create(name=name, kind=kind, argument=argument, summary=summary)
    except IntegrityError:
        raise UserError(f"The name {name} has just been taken. Choose another.") from None
