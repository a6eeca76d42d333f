"""Reads files into the corpus, and keeps account of what became of each."""

import datetime
import os
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from django.template.defaultfilters import pluralize

from annotator.corpus.debates import later_version, store_debates
from annotator.corpus.jobs import Tell, performing, record, silent
from annotator.corpus.models import Load, LoadedFile
from annotator.corpus.questions import drop_questions, loads_with_questions
from annotator.corpus.registers import store_register, store_speakers
from linkers.errors import UserError
from linkers.readers.files.paths import File, find_files
from linkers.sources import DebateDefaults, MissingDate, SourceFile, read_files

Outcome = LoadedFile.Outcome


def create_load(
    paths: list[Path], name: str, *, is_demo: bool = False, date: datetime.date | None = None, language: str = ""
) -> Load:
    absolute = [str(path.absolute()) for path in paths]  # the worker has a working folder of its own
    if unnamed := [path for path in absolute if path.encode(errors="replace").decode() != path]:
        raise UserError(f"{unnamed[0]!r} has a name that is not UTF-8. Rename it, or load its folder.")
    for earlier in loads_with_questions().filter(paths=absolute):  # this load asks again what is still open
        drop_questions(earlier)
    return Load.objects.create(name=name, paths=absolute, is_demo=is_demo, date=date, language=language)


def perform_load(load: Load, tell: Tell = silent) -> None:
    """Store what is not stored yet. A load that was cut off reads its files again, and doubles nothing."""
    if load.status == Load.Status.FINISHED:
        return
    with performing(load), find_files(map(Path, load.paths)) as files:
        folder = os.path.commonpath([Path(file.name).parent for file in files]) if files else ""
        # Once the user has answered, the load is about the files that they answered for.
        answered = {str(Path(folder, row.name)): row for row in load.files.filter(is_answered=True)}
        if answered:
            files = [file for file in files if file.name in answered]
            gone = [answered[name].pk for name in answered.keys() - {file.name for file in files}]
            load.files.filter(pk__in=gone).update(
                outcome=Outcome.DAMAGED, detail="it is no longer there", lacks_language=False
            )
        else:
            load.files.all().delete()
        record(load, done=0, total=len(files))
        for position, source in enumerate(read_files(files, lambda file: _given(load, answered, file))):
            report = answered.get(source.name) or LoadedFile(load=load, position=position)
            report.name = str(Path(source.name).relative_to(folder))
            report.outcome, report.detail = _store(source, load, report.name)
            report.lacks_language = _lacks_language(source)
            if report.pk:
                report.save()
            else:
                LoadedFile.objects.bulk_create([report], ignore_conflicts=True)
            record(load, done=position + 1)
            tell(str(source.error or f"{report.name}: {report.get_outcome_display().lower()}: {report.detail}"))
        store_speakers(load)
        load.files.filter(is_answered=True).update(is_answered=False)
        record(load, message=_summary(load))


def _given(load: Load, answered: Mapping[str, LoadedFile], file: File) -> DebateDefaults:
    answer = answered.get(file.name, load)
    return DebateDefaults(answer.date or load.date, answer.language or load.language)


def _lacks_language(source: SourceFile) -> bool:
    if isinstance(source.error, MissingDate):
        return not source.error.has_language
    return any(not debate.language for debate in source.debates)


def _store(source: SourceFile, load: Load, name: str) -> tuple[Outcome, str]:
    if isinstance(error := source.error, MissingDate):
        return Outcome.WITHOUT_A_DATE, ", or ".join(filter(None, ("give the day on which it was held", error.hint)))
    if error:
        return Outcome.DAMAGED, f"line {error.line}: {error.cause}" if error.line else error.cause
    if source.skipped:
        return Outcome.SKIPPED, source.skipped
    if source.version and (later := later_version(source.version)):
        return Outcome.SUPERSEDED, f"a later version is stored, from {later}"
    debates = store_debates(source.debates, load, name, source.version)
    loads = {debate.load_id for debate in debates}
    parts = [_count(len(debates), "debate"), _count(sum(debate.words for debate in debates), "word")] if debates else []
    if source.terms:
        loads.add(store_register(source.terms, load, name).load_id)
        parts.append(f"a register of {_count(len(source.terms), 'term')}")
    language = "it does not say in which language it is; give that with it" if _lacks_language(source) else ""
    if source.warning or language:
        return Outcome.READ_WITH_A_WARNING, "; ".join(filter(None, (", ".join(parts), source.warning, language)))
    return Outcome.STORED if load.pk in loads else Outcome.UNCHANGED, ", ".join(parts)


def _summary(load: Load) -> str:
    outcomes = Counter(load.files.values_list("outcome", flat=True))
    if outcomes.keys() <= {Outcome.DAMAGED, Outcome.SKIPPED}:
        raise UserError("No debates or registers were found that could be read.")
    added = [
        (load.debates.values("key").distinct().count(), "debate"),
        (load.register_files.filter(is_from_debates=False).count(), "register file"),
    ]
    news = " and ".join(_count(number, noun) for number, noun in added if number)
    sentences = [f"Added {news}." if news else "Nothing new."]
    for outcome in Outcome:
        if outcomes[outcome] and outcome not in (Outcome.STORED, Outcome.UNCHANGED):
            sentences.append(f"{_count(outcomes[outcome], 'file')} {outcome.label.lower()}.")
    return " ".join(sentences)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{pluralize(number)}"
