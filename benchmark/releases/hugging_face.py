"""The files by which Hugging Face's `datasets` loads a release's folder."""

import json

import orjson

from benchmark.releases.contents import ReleaseContents
from benchmark.releases.file_names import DATA, HUB_README
from benchmark.releases.publication import LICENCES
from benchmark.releases.splits import by_split
from linkers.links import Entity, Link, LinkedSpeech

_HUB_LICENCES = {name: name.lower() for name in LICENCES} | {"ODC-By-1.0": "odc-by", "ODbL-1.0": "odbl"}


def _typed(dtype: str, names: str) -> list[dict[str, object]]:
    return [{"name": name, "dtype": dtype} for name in names.split()]


# Declared, since `datasets` would otherwise guess each column's type from the first rows of the first split.
_FEATURES = [
    *_typed("string", "id debate scene language department speaker party text"),
    *_typed("date32", "date"),
    {"name": "evaluation_span", "list": "int32"},
    {
        "name": "links",
        "list": [
            *_typed("int32", "start end"),
            *_typed("string", "text verdict uri label type"),
            {"name": "same_as", "list": "string"},
            {"name": "alternatives", "list": "string"},
            *_typed("bool", "optional"),
        ],
    },
    *_typed("bool", "model_labelled"),
]


def hugging_face_files(contents: ReleaseContents, card: str) -> dict[str, bytes]:
    """A file for each split, and the card under a header that lists them."""
    provenance = contents.provenance
    splits = by_split(contents.gold, provenance.splits)
    paths = {split: f"{DATA}{split}.jsonl" for split in splits}
    header: dict[str, object] = {
        "configs": [
            {"config_name": "default", "data_files": [{"split": split, "path": paths[split]} for split in splits]}
        ],
        "dataset_info": {"features": _FEATURES},
        "task_categories": ["token-classification"],
        "tags": ["entity-linking"],
    }
    if (publication := provenance.publication) and publication.licence:
        header["license"] = _HUB_LICENCES.get(publication.licence, "other")
    lines = "".join(f"{key}: {json.dumps(value)}\n" for key, value in header.items())  # a JSON value is also YAML
    files = {HUB_README: f"---\n{lines}---\n\n{card}".encode()}
    for split, speeches in splits.items():
        rows = (_row(speech) | {"model_labelled": provenance.model_labelled} for speech in speeches)
        files[paths[split]] = b"".join(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)
    return files


def _row(speech: LinkedSpeech) -> dict[str, object]:
    return {
        "id": speech.id,
        "debate": speech.debate,
        "scene": speech.scene,
        "date": speech.date,
        "language": speech.language,
        "department": speech.department,
        "speaker": speech.speaker.name,
        "party": speech.speaker.party,
        "text": speech.text,
        "evaluation_span": speech.evaluation_span or (0, len(speech.text)),
        "links": [_link(link, speech.text) for link in speech.links if not link.abstains],
    }


def _link(link: Link, text: str) -> dict[str, object]:
    entity = link.entity or Entity("")
    return {
        "start": link.start,
        "end": link.end,
        "text": text[link.start : link.end],
        "verdict": link.verdict,
        "uri": entity.uri or None,
        "label": entity.label,
        "type": entity.type,
        "same_as": entity.same_as,
        "alternatives": [other.uri for other in link.alternatives],
        "optional": link.optional,
    }
