"""Checks imported gold and runs, and fits a run to its gold."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from benchmark.formats.reading import Tell
from benchmark.releases.contents import Provenance
from benchmark.releases.file_names import GOLD, PROVENANCE, run_path
from benchmark.scoring.alignment import LinkSet, align_run, unmasked
from linkers.errors import BadFile
from linkers.links import LinkedSpeech


def check_gold(gold: Sequence[LinkedSpeech], file: str) -> None:
    if not any(link.entity for speech in gold for link in speech.links):
        raise BadFile(file, "this gold has no linked phrase, so there is nothing to score")


def accepted_runs(gold: Path) -> set[Path]:
    """If `gold` is in an unpacked release: the files of its runs that need no check of their kind of identifier."""
    if gold.name != GOLD:
        return set()
    try:
        systems = Provenance.model_validate_json(gold.with_name(PROVENANCE).read_bytes()).systems
    except (OSError, ValueError):  # not a release
        return set()
    return {(gold.parent / run_path(name)).resolve() for name, system in systems.items() if system.is_accepted}


def fit_to_gold(
    run: LinkSet, gold: Sequence[LinkedSpeech], tell: Tell, compares_entities: bool = True
) -> list[LinkedSpeech]:
    """Return all the gold's speeches, in its order, with the run's links. Raises `BadFile` if the run does not fit."""
    found, notes = align_run(run, gold, compares_entities)
    for note in notes:
        tell(note)
    run_speeches = (found.get(speech.id, LinkedSpeech(speech.id, "")) for speech in gold)
    speeches = [
        replace(speech, text=unmasked(speech.text, other.text), links=other.links)
        for speech, other in zip(gold, run_speeches, strict=True)
    ]
    if any(speech.text for speech in gold):
        return speeches
    # A gold in neleval's format cannot list a speech without phrases, and neleval counts a run's links there as wrong.
    used = {speech.id for speech in found.values()}
    return speeches + [speech for speech in run.speeches if speech.id not in used]
