"""A release's dataset card, in Markdown, with a paragraph for a paper's methods section."""

import re
from collections.abc import Iterable, Iterator, Sequence

from benchmark.releases.composition import HEADINGS, Row, composition
from benchmark.releases.contents import AgreementFigure, Contents, System, counted

_MARKUP = re.compile(r"[\\`*_\[\]<>|&#~]")


def dataset_card(name: str, contents: Contents) -> str:
    rows = composition(contents.gold)
    sections = {
        "Methods": [" ".join(_methods(contents, rows[-1]))],
        "Table 1. Composition of the sample": [_table(HEADINGS, rows, text_columns=1)],
        "Agreement": list(_agreement(contents.provenance.agreement)),
        "Systems": list(_systems(contents.provenance.systems)),
        "Left out": _bullets(_left_out(contents)),
        "Limits": _bullets(_limits(contents)),
    }
    blocks = [block for heading, body in sections.items() if body for block in (f"## {heading}", *body)]
    return "\n\n".join([f"# {_plain(name)}", *blocks]) + "\n"


def _methods(contents: Contents, total: Row) -> Iterator[str]:
    provenance = contents.provenance
    if provenance.imported_from:
        yield f"The gold standard was imported from {_plain(provenance.imported_from)}."
        size = f" of {counted(total.words, 'word')}" if total.words else ", given by offsets only"
        yield f"It has {counted(len(contents.gold), 'text')}{size}."
    else:
        yield from _sampling(contents, total)
        yield from _annotation(contents)
    if provenance.model_labelled:
        yield "The gold is **model-labelled**: a language model gave some or all of its answers."
    yield (
        f"Of its {counted(total.phrases, 'phrase')}, {total.linked:,} are linked to an entity ({total.persons:,} to a "
        f"person, {total.organisations:,} to an organisation), {total.nil:,} name something that is in no knowledge "
        f"base, and {total.rejected:,} were judged not to be a mention."
    )


def _sampling(contents: Contents, total: Row) -> Iterator[str]:
    plan = contents.provenance.plan
    if {"strata", "seed"} <= plan.keys():
        unit = "Whole debates" if plan.get("whole_debates") else "Scenes"
        yield f"{unit} were sampled at random, stratified by {_plain(plan['strata'])} (seed {_plain(plan['seed'])})."
    dates = sorted({speech.date.isoformat() for speech in contents.gold if speech.date})
    period = f" held between {dates[0]} and {dates[-1]}" if len(dates) > 1 else "".join(f" held on {d}" for d in dates)
    debates = counted(len({speech.debate for speech in contents.gold}), "debate")
    size = f"{counted(total.scenes, 'scene')} ({counted(total.words, 'word')})"
    yield f"The gold standard covers {size} from {debates}{period}."
    if left_out := len(contents.provenance.left_out):
        yield f"It leaves out {counted(left_out, 'sampled scene')} on which annotation was not finished."


def _annotation(contents: Contents) -> Iterator[str]:
    provenance = contents.provenance
    if pooled := [_plain(name) for name, system in provenance.systems.items() if system.pooled]:
        yield f"The links of {counted(len(pooled), 'system')} ({', '.join(pooled)}) were pooled into phrases."
    judges = counted(len(contents.independent), "annotation seat" if provenance.model_labelled else "annotator")
    if len(contents.independent) > 1:
        yield (
            f"The phrases were judged independently by {judges}, who were not shown which system had proposed what and "
            "could add mentions that no system had found. Disagreements were settled in a consensus round."
        )
    else:
        yield f"The phrases were judged by {judges}, so there is no measure of agreement."
    overall = [row for row in provenance.agreement if not row.grouping and row.value is not None]
    if first := [row for row in overall if row.period == provenance.agreement[0].period]:
        figures = "; ".join(f"{_plain(row.name)} {_value(row)}{_interval(row, ' (95% CI {})')}" for row in first)
        yield f"On the {_plain(first[0].period.lower())}, agreement was as follows. {figures}."


def _agreement(figures: Sequence[AgreementFigure]) -> Iterator[str]:
    if overall := [row for row in figures if not row.grouping]:
        rows = ((row.period, row.name, _value(row), _interval(row, "{}"), row.n) for row in overall)
        yield _table(("Answers", "Measure", "Value", "95% interval", "n"), rows, text_columns=2)
        yield "`agreement.csv` also has these by entity type and by department."


def _systems(systems: dict[str, System]) -> Iterator[str]:
    rows = []
    for name, system in systems.items():
        sources = ", ".join(filter(None, [system.imported_from, system.kb, *system.registers]))
        rows.append((name, system.version, sources, "yes" if system.pooled else "no"))
    if rows:
        yield _table(("System", "Version", "Sources", "Pooled"), rows, text_columns=4)


def _left_out(contents: Contents) -> Iterator[str]:
    yield from map(_plain, contents.provenance.left_out)
    yield from (f"The system {_plain(name)}, whose run did not finish" for name in contents.provenance.failed_systems)


def _limits(contents: Contents) -> Iterator[str]:
    if not contents.provenance.imported_from:
        yield "Recall is relative to the mentions that the systems and the annotators found."
        yield "A system that was not pooled can have right links that nobody judged. They count as wrong."
    yield "The text keeps the licence of its source. Check that before you publish these files."


def _value(row: AgreementFigure) -> str:
    return "undefined" if row.value is None else f"{row.value:.3f}"


def _interval(row: AgreementFigure, form: str) -> str:
    return form.format(f"{row.interval[0]:.3f} to {row.interval[1]:.3f}") if row.interval else ""


def _bullets(items: Iterable[str]) -> list[str]:
    lines = [f"- {item}" for item in items]
    return ["\n".join(lines)] if lines else []


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int) -> str:
    rule = ["---" if column < text_columns else "--:" for column in range(len(headings))]
    cells = ([f"{cell:,}" if isinstance(cell, int) else _plain(cell) for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(line)} |" for line in (headings, rule, *cells))


def _plain(text: object) -> str:
    """Users' words stay words in Markdown."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(str(text).split()))
