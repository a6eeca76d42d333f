"""Converts between a release's contents and the files that its checksum covers."""

import hashlib
import io
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from benchmark.formats.jsonl import parse_jsonl, write_jsonl
from benchmark.formats.spreadsheet import csv_bytes
from benchmark.releases.card import dataset_card
from benchmark.releases.composition import HEADINGS, composition
from benchmark.releases.contents import Provenance, ReleaseContents, ReleasedAgreement
from benchmark.releases.file_names import CARD, GOLD, GUIDELINES, PROVENANCE, run_path
from benchmark.releases.hugging_face import hugging_face_files
from linkers.errors import BadFile
from linkers.links import LinkedSpeech
from linkers.readers.files.text import check_json, decode

Files = Mapping[str, bytes]  # by path
Model = TypeVar("Model", bound=BaseModel)


def as_files(name: str, contents: ReleaseContents) -> dict[str, bytes]:
    """The same contents always give the same bytes."""
    provenance = contents.provenance
    files = {GOLD: _jsonl(contents.gold)}
    files |= {run_path(system): _jsonl(run) for system, run in contents.runs.items()}
    files |= {f"answers/{pseudonym}.jsonl": _jsonl(answers) for pseudonym, answers in contents.independent.items()}
    if any(speech.text for speech in contents.gold):
        files["text.jsonl"] = _jsonl(replace(speech, links=()) for speech in contents.gold)
    if contents.guidelines:
        files[GUIDELINES] = contents.guidelines.encode()
    files |= {_guidelines_path(n): text.encode() for n, text in enumerate(contents.earlier_guidelines, 1)}
    files["sample.csv"] = csv_bytes([HEADINGS, *composition(contents.gold)])
    if provenance.agreement:
        files["agreement.csv"] = _agreement_table(provenance.agreement)
    files[PROVENANCE] = provenance.model_dump_json(indent=2).encode()
    card = dataset_card(name, contents)
    return files | {CARD: card.encode()} | hugging_face_files(contents, card)


def from_files(files: Files) -> ReleaseContents:
    def speeches(path: str) -> list[LinkedSpeech]:
        return parse_jsonl(io.BytesIO(required_file(files, path)), path)

    provenance = read_json(files, PROVENANCE, Provenance)
    answers = filter(None, (re.fullmatch(r"answers/(.+)\.jsonl", path) for path in files))
    return ReleaseContents(
        gold=speeches(GOLD),
        runs={system: speeches(run_path(system)) for system in provenance.systems},
        provenance=provenance,
        independent={match[1]: speeches(match[0]) for match in answers},
        guidelines=decode(files.get(GUIDELINES, b""), GUIDELINES),
        earlier_guidelines=[
            decode(required_file(files, path), path)
            for path in map(_guidelines_path, range(1, len(provenance.guidelines)))
        ],
    )


def corrected_card(files: Files) -> bytes | None:
    """A rebuilt card for a release of version 0.1.0, whose card did not count who judged what. None for others."""
    if CARD in files and "successors" in read_json(files, PROVENANCE, Provenance).model_fields_set:
        return None
    title, _, frozen = files.get(CARD, b"# Dataset card").partition(b"\n")
    body = dataset_card("", from_files(files)).encode().partition(b"\n")[2]
    return None if body == frozen else title + b"\n" + body


def checksum_list(files: Files) -> bytes:
    """The contents of SHA256SUMS, in the format of `sha256sum`."""
    return "".join(f"{sha256(files[path])}  {path}\n" for path in sorted(files)).encode()


def checksum(files: Files) -> str:
    return sha256(checksum_list(files))


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def required_file(files: Files, path: str) -> bytes:
    if path not in files:
        raise BadFile(path, "this file is missing from the release")
    return files[path]


def read_json(files: Files, path: str, model: type[Model]) -> Model:
    check_json(content := required_file(files, path), path)
    try:
        return model.model_validate_json(content)
    except ValidationError as error:
        first = error.errors()[0]
        raise BadFile(path, f"{'.'.join(map(str, first['loc']))} {first['msg']}".strip()) from None


def _guidelines_path(version: int) -> str:
    return f"guidelines-{version}.md"


def _jsonl(speeches: Iterable[LinkedSpeech]) -> bytes:
    out = io.BytesIO()
    write_jsonl(speeches, out)
    return out.getvalue()


def _agreement_table(figures: Iterable[ReleasedAgreement]) -> bytes:
    rows: list[Iterable[object]] = [
        ("Answers", "Grouping", "Group", "Measure", "n", "Value", "Low", "High", "Observed", "Expected", "Note")
    ]
    for row in figures:
        numbers = (row.value, *(row.interval or (None, None)), row.observed, row.expected)
        rounded = (None if number is None else round(number, 4) for number in numbers)
        rows.append((row.period, row.grouping, row.group, row.name, row.n, *rounded, row.why_undefined))
    return csv_bytes(rows)
