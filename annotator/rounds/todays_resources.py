"""Which registers, knowledge bases and systems a refresh gives a project, and how they differ from its own."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from annotator.corpus.kb_files import contents, for_language, knowledge_bases_for, locate, pin
from annotator.corpus.models import KnowledgeBaseFile, RegisterFile, Run
from annotator.corpus.registers import current_files, latest_version, registers_of
from annotator.corpus.systems import SystemChoice, available_systems, knowledge_bases
from annotator.rounds.models import Project
from annotator.rounds.samples import sampled_debates
from annotator.site.home import KEPT_KNOWLEDGE_BASES
from annotator.site.http import BadField


def register_choices(project: Project) -> list[RegisterFile]:
    is_demo = sampled_debates(project).filter(load__is_demo=True).exists()
    return list(current_files(is_demo).select_related("load").defer("load__paths"))


def todays_registers(project: Project) -> list[RegisterFile]:
    """The latest versions of its files, and what was loaded since they were chosen. What was left out stays out."""
    last = project.refreshes.filter(is_whole=True).exclude(applied=None).order_by("pk").last()
    since = last.created if last else project.created
    own = {latest_version(file) for file in project.register_files.all()}
    files = [file for file in register_choices(project) if file in own or file.load.created > since]
    parliaments = set(sampled_debates(project).values_list("parliament", flat=True))
    fitting = {file for code in parliaments for file in (registers_of(code, files) if code else files)}
    return [file for file in files if file in own or file in fitting]


def chosen_registers(project: Project, ids: Sequence[int] | None) -> list[RegisterFile]:
    if ids is None:
        return todays_registers(project)
    files = {file.pk: file for file in register_choices(project)}
    if missing := set(ids) - files.keys():
        raise BadField("registers", f"No current register file has the id {min(missing)}.")
    return [files[id] for id in sorted(set(ids))]


def kb_choices(project: Project) -> list[str]:
    """The paths that a page or an API call may name: its own, and those installed."""
    own = project.knowledge_bases.values_list("path", flat=True)
    return list(dict.fromkeys([*own, *(str(kb.path) for kb in knowledge_bases())]))


def chosen_knowledge_bases(project: Project, paths: Sequence[str]) -> list[KnowledgeBaseFile]:
    """For each language: the one given, else what is now at its own path, else an installed one, else its own."""
    if "" in paths:
        return []
    debates, own = sampled_debates(project), list(project.knowledge_bases.all())
    rows = {row.language: row for row in knowledge_bases_for(debates, paths, must_fit=True)}
    given = {row.language for row in rows.values() if row.path in paths}
    for row in own:
        is_in_place = _is_in_place(row)
        if is_in_place and (today := pin(row.path)).language not in given:
            rows[today.language] = today
        elif not is_in_place and (found := locate(row)):
            kept = row if row.digest else pin(found)
            rows.setdefault(kept.language, kept)
    return list(rows.values())


def kb_options(project: Project, language: str) -> list[tuple[str, str]]:
    """Paths and labels for the page. The first needs no path: it is what `chosen_knowledge_bases` takes by itself."""
    own = for_language(list(project.knowledge_bases.all()), language)
    options = {str(kb.path): kb.path.name for kb in knowledge_bases() if kb.language == language}
    if own and _is_in_place(own):
        options.pop(own.path, None)
        options = {own.path: f"{own.name}, as it is today", **options}
    elif own and locate(own):
        options[own.path] = f"{own.name}, which was removed; the project keeps its copy"
    first, *others = options.items() or [("", "None is installed")]
    return [("", first[1]), *others]


def _is_in_place(row: KnowledgeBaseFile) -> bool:
    return Path(row.path).is_file() and not Path(row.path).is_relative_to(KEPT_KNOWLEDGE_BASES)


def todays_systems(run: Run) -> list[SystemChoice]:
    """Empty if one of them is no longer available."""
    available, names = {each.name: each for each in available_systems()}, [each["name"] for each in run.definition]
    return [available[name] for name in names] if available.keys() >= set(names) else []


def is_outdated(
    run: Run, systems: Sequence[SystemChoice], files: Iterable[RegisterFile], kbs: Iterable[KnowledgeBaseFile]
) -> bool:
    if any(each.sends_to for each in systems):  # text leaves the machine only when the owner names the run
        return False
    if [(each["version"], each["argument"]) for each in run.definition] != [(s.version, s.argument) for s in systems]:
        return True
    if all(each.is_output for each in systems):
        return False
    return set(run.register_files.all()) != set(files) or contents(run.knowledge_bases.all()) != contents(kbs)


def describe_resources(
    project: Project, files: Sequence[RegisterFile], kbs: Sequence[KnowledgeBaseFile]
) -> Iterator[str]:
    successors = {file: latest_version(file) for file in project.register_files.order_by("pk")}
    for file, latest in successors.items():
        if file not in files:
            fate = f"is replaced by a later {latest.name}" if latest in files else "is left out"
            yield f"The register file {file.name} {fate}."
    for file in files:
        if file not in successors and file not in successors.values():
            yield f"The {'correction' if file.is_correction else 'register file'} “{file.name}” is taken up."
    own = list(project.knowledge_bases.all())
    for row in kbs:
        if row.digest not in contents(own) and row not in own:
            yield f"The knowledge base {row.name} ({row.language}, {row.digest[:12]}) is taken up."
    for row in own:
        if not contents([row]) <= contents(kbs) and not any(each.path == row.path for each in kbs):
            yield f"The knowledge base {row.name} is left out."


def describe_new_run(earlier: Run, run: Run, systems: Sequence[SystemChoice]) -> str:
    version = f", in version {run.version} for {earlier.version}" if run.version != earlier.version else ""
    sends = "".join(f" It sends the text to {each.sends_to}." for each in systems if each.sends_to)
    return f"{run.system} runs again{version}.{sends}"
