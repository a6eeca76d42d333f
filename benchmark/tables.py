"""Scores as people and programs read them."""

from collections.abc import Sequence

from benchmark.measures import Counts
from benchmark.scoring import Score
from linkers.links import EntityType

PAPER_TYPES = (EntityType.PERSON, EntityType.ORGANISATION)
TYPE_HEADINGS = {
    EntityType.PERSON: "Persons",
    EntityType.ORGANISATION: "Organisations",
    EntityType.PLACE: "Places",
    EntityType.OTHER: "Other types",
    EntityType.UNKNOWN: "Unknown type",
}


def figure(ratio: float | None) -> str:
    """The one rounding that every table uses."""
    return "undefined" if ratio is None else f"{ratio:.3f}"


def score_record(score: Score) -> dict[str, object]:
    by_type = {type.value or "unknown": _counts_record(score.of_type(type)) for type in TYPE_HEADINGS}
    return {"name": score.name, **_counts_record(score.overall), "by_type": by_type}


def text_table(scores: Sequence[Score]) -> str:
    """A block of rows overall, and one for each type that occurs."""
    blocks = {"Overall": [score.overall for score in scores]}
    for type, heading in TYPE_HEADINGS.items():
        counts = [score.of_type(type) for score in scores]
        if type in PAPER_TYPES or any(map(any, counts)):
            blocks[heading] = counts
    width = max(map(len, [*blocks, *(score.name for score in scores)]))

    def line(name: str, *cells: object) -> str:
        return name.ljust(width) + "".join(f"{cell:>11}" for cell in cells)

    lines = []
    for heading, block in blocks.items():
        lines += ["", line(heading, "Precision", "Recall", "F1", "TP", "FP", "FN", "Unjudged")]
        for score, row in zip(scores, block, strict=True):
            lines.append(line(score.name, figure(row.precision), figure(row.recall), figure(row.f1), *row))
    return "\n".join(lines[1:])


def _counts_record(counts: Counts) -> dict[str, object]:
    return {**counts._asdict(), "precision": counts.precision, "recall": counts.recall, "f1": counts.f1}
