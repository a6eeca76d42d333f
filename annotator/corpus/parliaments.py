"""Telling apart the parliaments that share one corpus."""

from collections import defaultdict
from collections.abc import Iterable

from annotator.corpus.models import RegisterFile, Speaker, Term


def registers_of(parliament: str, files: Iterable[RegisterFile]) -> list[RegisterFile]:
    """Leaves out the files that are clearly another parliament's. No register says whose it is, but its names do."""
    speakers: dict[str, set[str]] = defaultdict(set)
    rows = Speaker.objects.filter(debate__load__is_demo=False).exclude(name="")
    for code, name in rows.values_list("debate__parliament", "name").distinct():
        speakers[code].add(name)
    names: dict[int, set[str]] = defaultdict(set)
    for file_id, name, surname in Term.objects.values_list("file", "name", "surname").distinct():
        names[file_id] |= {name, surname}

    def fits(file: RegisterFile) -> bool:
        known = {code: len(spoken & names[file.pk]) / len(spoken) for code, spoken in speakers.items()}
        return parliament not in known or 2 * known[parliament] >= max(known.values())

    return list(filter(fits, files))
