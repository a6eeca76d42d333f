"""Writes gold and runs in any format. `FORMATS` lists each format with the data that it cannot hold."""

import io
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import BinaryIO

from benchmark.formats import losses as lost
from benchmark.formats.csv_table import write_table
from benchmark.formats.elevant import write_elevant
from benchmark.formats.jsonl import write_jsonl
from benchmark.formats.losses import Loss, apply_losses
from benchmark.formats.neleval import write_neleval
from benchmark.formats.pooled import Layer, write_label_studio, write_xml
from benchmark.formats.records import in_text_order
from benchmark.formats.training import write_conll, write_docbin
from benchmark.formats.webanno import write_webanno
from linkers.errors import UserError
from linkers.links import Link, LinkedSpeech
from linkers.readers.nif import write_nif

Writer = Callable[[Sequence[Layer], BinaryIO], object]


@dataclass(frozen=True)
class FileFormat:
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
        """The layer's speeches as this format can hold them, and a count of each kind of loss."""
        return apply_losses([*self.losses, *(self.gold_losses if layer.is_gold else self.run_losses)], layer.speeches)


def _one_layer(write: Callable[[Sequence[LinkedSpeech], BinaryIO], object]) -> Writer:
    return lambda layers, out: write(layers[0].speeches, out)


_NOT_IN_CSV = (lost.ABSTENTIONS, lost.REASONS, lost.DESCRIPTIONS, lost.QUESTIONS, lost.MISPLACED)
_ONLY_TELLERS = (*_NOT_IN_CSV, lost.LEARNED)
_ONLY_ELEVANT = (lost.OPTIONAL, lost.PARTS, lost.EVALUATION_SPANS)
_METADATA = (lost.SPEAKERS, lost.DATES, lost.LANGUAGES)
_ALL_BUT_ONE_ID = (*_ONLY_TELLERS, *_ONLY_ELEVANT, *_METADATA, lost.NAMES, lost.SAME_AS, lost.LABELS, lost.SYSTEMS)
_NOT_IN_TOKENS = (lost.BLANK, lost.REJECTED, *_ALL_BUT_ONE_ID, lost.SCORES, lost.PADDING)

FORMATS = {
    "jsonl": FileFormat("JSON Lines", "Tellers itself", ".jsonl", _one_layer(write_jsonl), needs_text=False),
    "csv": FileFormat(
        "CSV",
        "a spreadsheet",
        ".csv",
        _one_layer(write_table),
        [*_NOT_IN_CSV, *_ONLY_ELEVANT, lost.TAGS, lost.ALTERNATIVE_DETAILS, lost.SPEAKER_DETAILS],
        needs_text=False,
    ),
    "nif": FileFormat(
        "NIF",
        "GERBIL",
        ".ttl",
        _one_layer(lambda speeches, out: out.write(write_nif(speeches).encode())),
        [lost.REJECTED, *_NOT_IN_CSV, *_ONLY_ELEVANT, lost.NAMES, lost.TAGS, lost.SPEAKERS, lost.DATES],
        run_losses=[lost.ALTERNATIVES],
    ),
    "neleval": FileFormat(
        "neleval TSV",
        "neleval",
        ".tsv",
        _one_layer(write_neleval),
        [lost.REJECTED, lost.ABSTENTIONS, lost.UNLINKED, lost.ALTERNATIVES, *_ALL_BUT_ONE_ID, lost.TEXTS, lost.GROUPS],
        needs_text=False,
    ),
    "elevant": FileFormat(
        "ELEVANT JSONL",
        "ELEVANT",
        ".jsonl",
        lambda layers, out: write_elevant(layers[0].speeches, out, layers[0].is_gold),
        [
            lost.REJECTED,
            lost.ALTERNATIVES,
            *_ONLY_TELLERS,
            *_METADATA,
            lost.SAME_AS,
            lost.OUTSIDE_WIKIDATA,
            lost.SCORES,
        ],
        gold_losses=[lost.SYSTEMS, lost.NON_NUMERIC_TAGS],
        run_losses=[lost.OPTIONAL, lost.PARTS, lost.NAMES, lost.LABELS, lost.TYPES, lost.TAGS],
    ),
    "webanno": FileFormat(
        "WebAnno TSV 3",
        "INCEpTION",
        ".tsv",
        _one_layer(write_webanno),
        [*_NOT_IN_TOKENS, lost.SAME_SPAN],
        run_losses=[lost.ALTERNATIVES],
    ),
    "xml": FileFormat(
        "Pooled XML",
        "tools for XML corpora",
        ".xml",
        write_xml,
        [*_ONLY_TELLERS, *_ONLY_ELEVANT, lost.TAGS, lost.SYSTEMS, lost.SPEAKER_DETAILS, lost.CONTROLS],
        is_pooled=True,
    ),
    "conll": FileFormat(
        "CoNLL with links",
        "training a tagger",
        ".conll",
        _one_layer(write_conll),
        [*_NOT_IN_TOKENS, lost.OVERLAPS, lost.ALTERNATIVES, lost.IDS, lost.GROUPS],
    ),
    "spacy": FileFormat("spaCy DocBin", "training with spaCy", ".spacy", _one_layer(write_docbin), _NOT_IN_TOKENS),
    "label-studio": FileFormat(
        "Label Studio tasks", "Label Studio", ".json", write_label_studio, [*_ALL_BUT_ONE_ID, lost.TAGS], is_pooled=True
    ),
}


def on_bare_names(gold: Layer) -> Layer:
    """The gold with each phrase narrowed to the name inside it, for a format that has one span for a mention."""

    def narrowed(link: Link) -> Link:
        if not link.name_span:
            return link
        start, end = link.name_span
        return replace(link, start=start, end=end, phrase="", name_span=None, parts=())

    return gold._replace(
        speeches=[replace(speech, links=in_text_order(map(narrowed, speech.links))) for speech in gold.speeches]
    )


def write_links(layers: Sequence[Layer], format: FileFormat) -> tuple[bytes, str]:
    """Return the file's bytes, and a description of what was lost. Only a pooled format takes several layers."""
    if format.needs_text and any(speech.links and not speech.text for layer in layers for speech in layer.speeches):
        raise UserError(f"{format.title} needs the text, and these links have only offsets. Choose another format.")
    held, counts = [], Counter[str]()
    for layer in layers:
        speeches, of_layer = format.held(layer)
        held.append(layer._replace(speeches=speeches))
        counts += of_layer
    out = io.BytesIO()
    format.write(held, out)
    return out.getvalue(), "; ".join(f"{name} ({count:,})" for name, count in counts.items())
