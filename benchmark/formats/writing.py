"""The formats that gold and runs leave in, and what each cannot hold."""

import io
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import BinaryIO

from benchmark.formats import losses as lost
from benchmark.formats.elevant import write_elevant
from benchmark.formats.jsonl import write_jsonl
from benchmark.formats.link_table import write_table
from benchmark.formats.losses import Loss, without
from benchmark.formats.neleval import write_neleval
from benchmark.formats.pooled import Layer, write_label_studio, write_xml
from benchmark.formats.training import write_conll, write_docbin
from benchmark.formats.webanno import write_webanno
from linkers.errors import UserError
from linkers.links import LinkedSpeech
from linkers.readers.nif import write_nif

Writer = Callable[[Sequence[Layer], BinaryIO], object]


@dataclass(frozen=True)
class Format:
    title: str
    purpose: str
    suffix: str
    write: Writer
    losses: Sequence[Loss] = ()  # of gold and runs alike
    gold_losses: Sequence[Loss] = ()
    run_losses: Sequence[Loss] = ()
    needs_text: bool = True
    is_pooled: bool = False  # one file holds the gold and all runs

    def held(self, layer: Layer) -> tuple[list[LinkedSpeech], Counter[str]]:
        """What it can hold of the layer, and how much of each kind it cannot."""
        return without([*self.losses, *(self.gold_losses if layer.is_gold else self.run_losses)], layer.speeches)


def _alone(write: Callable[[Sequence[LinkedSpeech], BinaryIO], object]) -> Writer:
    return lambda layers, out: write(layers[0].speeches, out)


_NOT_IN_CSV = (lost.ABSTENTIONS, lost.REASONS, lost.DESCRIPTIONS)
_OURS = (*_NOT_IN_CSV, lost.LEARNED)
_ELEVANTS = (lost.OPTIONAL, lost.PARTS, lost.EVALUATION_SPANS)
_SETTING = (lost.SPEAKERS, lost.DATES, lost.LANGUAGES)
_ONE_ID = (*_OURS, *_ELEVANTS, *_SETTING, lost.SAME_AS, lost.LABELS, lost.SYSTEMS)
_ON_TOKENS = (lost.BLANK, lost.REJECTED, *_ONE_ID, lost.SCORES, lost.PADDING)

FORMATS = {
    "jsonl": Format("JSON Lines", "Tellers itself", ".jsonl", _alone(write_jsonl), needs_text=False),
    "csv": Format(
        "CSV",
        "a spreadsheet",
        ".csv",
        _alone(write_table),
        [*_NOT_IN_CSV, *_ELEVANTS, lost.TAGS, lost.ALTERNATIVE_DETAILS, lost.SPEAKER_DETAILS],
        needs_text=False,
    ),
    "nif": Format(
        "NIF",
        "GERBIL",
        ".ttl",
        _alone(lambda speeches, out: out.write(write_nif(speeches).encode())),
        [lost.REJECTED, *_OURS, *_ELEVANTS, lost.TAGS, lost.SPEAKERS, lost.DATES],
        run_losses=[lost.ALTERNATIVES],
    ),
    "neleval": Format(
        "neleval TSV",
        "neleval",
        ".tsv",
        _alone(write_neleval),
        [lost.REJECTED, lost.ABSTENTIONS, lost.UNLINKED, lost.ALTERNATIVES, *_ONE_ID, lost.TEXTS, lost.GROUPS],
        needs_text=False,
    ),
    "elevant": Format(
        "ELEVANT JSONL",
        "ELEVANT",
        ".jsonl",
        lambda layers, out: write_elevant(layers[0].speeches, out, layers[0].is_gold),
        [lost.REJECTED, lost.ALTERNATIVES, *_OURS, *_SETTING, lost.SAME_AS, lost.OUTSIDE_WIKIDATA, lost.SCORES],
        gold_losses=[lost.SYSTEMS, lost.TAGS_BUT_NUMERIC],
        run_losses=[lost.OPTIONAL, lost.PARTS, lost.LABELS, lost.TYPES, lost.TAGS],
    ),
    "webanno": Format(
        "WebAnno TSV 3",
        "INCEpTION",
        ".tsv",
        _alone(write_webanno),
        [*_ON_TOKENS, lost.TWINS],
        run_losses=[lost.ALTERNATIVES],
    ),
    "xml": Format(
        "Pooled XML",
        "tools for XML corpora",
        ".xml",
        write_xml,
        [*_OURS, *_ELEVANTS, lost.TAGS, lost.SYSTEMS, lost.SPEAKER_DETAILS, lost.CONTROLS],
        is_pooled=True,
    ),
    "conll": Format(
        "CoNLL with links",
        "training a tagger",
        ".conll",
        _alone(write_conll),
        [*_ON_TOKENS, lost.OVERLAPS, lost.ALTERNATIVES, lost.IDS, lost.GROUPS],
    ),
    "spacy": Format("spaCy DocBin", "training with spaCy", ".spacy", _alone(write_docbin), _ON_TOKENS),
    "label-studio": Format(
        "Label Studio tasks", "Label Studio", ".json", write_label_studio, [*_ONE_ID, lost.TAGS], is_pooled=True
    ),
}


def write_links(layers: Sequence[Layer], format: Format) -> tuple[bytes, str]:
    """One file, and what it lacks in words. Only a pooled format takes more than one layer."""
    if format.needs_text and not all(map(has_text, layers)):
        raise UserError(f"{format.title} needs the text, and these links have only offsets. Choose another format.")
    held, counts = [], Counter[str]()
    for layer in layers:
        speeches, of_layer = format.held(layer)
        held.append(layer._replace(speeches=speeches))
        counts += of_layer
    out = io.BytesIO()
    format.write(held, out)
    return out.getvalue(), "; ".join(f"{name} ({count:,})" for name, count in counts.items())


def has_text(layer: Layer) -> bool:
    return all(speech.text or not speech.links for speech in layer.speeches)
