"""Reads files into the corpus, and keeps account of what became of each."""

import datetime
import os
from collections import Counter
from pathlib import Path

from django.template.defaultfilters import pluralize

from annotator.corpus.debates import store_debate
from annotator.corpus.jobs import Tell, performing, record, silent
from annotator.corpus.models import Load, LoadedFile
from annotator.corpus.registers import store_register
from linkers.errors import UserError
from linkers.sources import SourceFile, find_files, read_files

Outcome = LoadedFile.Outcome


def create_load(
    paths: list[Path], name: str, *, is_demo: bool = False, date: datetime.date | None = None, language: str = ""
) -> Load:
    absolute = [str(path.absolute()) for path in paths]  # the worker has a working folder of its own
    return Load.objects.create(name=name, paths=absolute, is_demo=is_demo, date=date, language=language)


def perform_load(load: Load, tell: Tell = silent) -> None:
    """Store what is not stored yet. A load that was cut off reads its files again, and doubles nothing."""
    if load.status == Load.Status.FINISHED:
        return
    with performing(load):
        files = find_files(map(Path, load.paths))
        record(load, done=0, total=len(files))
        load.files.all().delete()
        folder = os.path.commonpath([file.parent for file in files]) if files else ""
        outcomes: Counter[Outcome] = Counter()
        for position, source in enumerate(read_files(files, date=load.date, language=load.language)):
            name = os.path.relpath(source.name, folder)
            outcome, detail = _store(source, load, name)
            report = LoadedFile(load=load, position=position, name=name, outcome=outcome, detail=detail)
            LoadedFile.objects.bulk_create([report], ignore_conflicts=True)
            record(load, done=position + 1)
            outcomes[outcome] += 1
            tell(str(source.error) if source.error else f"{name}: {outcome.label.lower()}: {detail}")
        if outcomes.keys() <= {Outcome.DAMAGED, Outcome.SKIPPED}:
            raise UserError("No debates or registers were found that could be read.")
        record(load, message=_summary(load, outcomes))


def _store(source: SourceFile, load: Load, name: str) -> tuple[Outcome, str]:
    if error := source.error:
        return Outcome.DAMAGED, f"line {error.line}: {error.cause}" if error.line else error.cause
    if source.skipped:
        return Outcome.SKIPPED, source.skipped
    debates = [store_debate(debate, load, name) for debate in source.debates]
    loads = {debate.load_id for debate in debates}
    parts = [_count(len(debates), "debate"), _count(sum(debate.words for debate in debates), "word")] if debates else []
    if source.terms:
        loads.add(store_register(source.terms, load, name).load_id)
        parts.append(f"a register of {_count(len(source.terms), 'term')}")
    if source.warning:
        return Outcome.READ_WITH_A_WARNING, f"{', '.join(parts)}; {source.warning}"
    return Outcome.STORED if load.pk in loads else Outcome.UNCHANGED, ", ".join(parts)


def _summary(load: Load, outcomes: Counter[Outcome]) -> str:
    added = [(load.debates.count(), "debate"), (load.register_files.count(), "register file")]
    news = " and ".join(_count(number, noun) for number, noun in added if number)
    sentences = [f"Added {news}." if news else "Nothing new."]
    for outcome in (Outcome.DAMAGED, Outcome.READ_WITH_A_WARNING, Outcome.SKIPPED):
        if outcomes[outcome]:
            sentences.append(f"{_count(outcomes[outcome], 'file')} {outcome.label.lower()}.")
    return " ".join(sentences)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{pluralize(number)}"
