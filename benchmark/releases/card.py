"""A release's dataset card, in Markdown, with a paragraph for a paper's methods section."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from benchmark.annotation.agreement import LINK_F1
from benchmark.formats.records import in_text_order
from benchmark.overlaps import overlap_finder
from benchmark.releases.changes import answer_of, identity_of
from benchmark.releases.composition import HEADINGS, CompositionRow, composition
from benchmark.releases.contents import (
    WITH_UNSETTLED,
    Provenance,
    ReleaseContents,
    ReleasedAgreement,
    ReleasedSystem,
    scene_of,
)
from benchmark.releases.publication import Publication
from benchmark.releases.splits import by_split, debate_of
from benchmark.sampling import describe_sampling
from benchmark.scoring.leakage import learning_of
from linkers.links import Link
from linkers.llm_usage import describe_usage
from linkers.wording import counted

_MARKUP = re.compile(r"[\\`*_\[\]<>|&#~]")


@dataclass
class _JudgingCounts:
    """Who judged what, counted from the independent answers."""

    scenes: dict[str, int]  # by pseudonym: how many of the gold's scenes the seat submitted
    phrases: Counter[int] = field(default_factory=Counter)  # by the number of seats that answered them
    disputed: int = 0  # phrases that seats answered differently, or that one marked and another passed over
    overruled: int = 0  # phrases whose gold is none of their independent answers


def dataset_card(name: str, contents: ReleaseContents) -> str:
    rows = composition(contents.gold)
    publication = contents.provenance.publication or Publication()
    sections = {
        "Authors and terms": _bullets(_publication(publication)),
        "Methods": [" ".join(_methods(contents, rows[-1]))],
        "Table 1. Composition of the sample": [_table(HEADINGS, rows, text_columns=1)],
        "Splits": list(_splits(contents)),
        "Agreement": list(_agreement(contents.provenance.agreement)),
        "Systems": [*_systems(contents.provenance.systems), *_learned(contents)],
        "Left out": _bullets(_left_out(contents)),
        "Limits": _bullets(_limits(contents)),
    }
    blocks = [block for heading, body in sections.items() if body for block in (f"## {heading}", *body)]
    return "\n\n".join([f"# {_escape(publication.title or name)}", *blocks]) + "\n"


def _publication(publication: Publication) -> Iterator[str]:
    facts = {
        "Authors": "; ".join(publication.authors),
        "Licence of the annotations": publication.licence,
        "Source and terms of the text": publication.terms,
        "Address": publication.url,
    }
    yield from (f"{label}: {_escape(fact)}" for label, fact in facts.items() if fact)


def _splits(contents: ReleaseContents) -> Iterator[str]:
    if splits := contents.provenance.splits:
        rows = []
        for name, speeches in by_split(contents.gold, splits).items():
            size = composition(speeches)[-1]
            rows.append((name, len(set(map(debate_of, speeches))), size.scenes, size.words, size.linked))
        yield _table(("Split", "Debates", "Scenes", "Words", "Linked phrases"), rows, text_columns=1)
        yield "The gold is split by debate, stratified by department. A debate stays in its split in later releases."


def _methods(contents: ReleaseContents, total: CompositionRow) -> Iterator[str]:
    provenance = contents.provenance
    if provenance.imported_from:
        yield f"The gold standard was imported from {_escape(provenance.imported_from)}."
        size = f" of {counted(total.words, 'word')}" if total.words else ", given by offsets only"
        yield f"It has {counted(len(contents.gold), 'text')}{size}."
        if misplaced := sum(speech.misplaced for speech in contents.gold):
            yield f"It lacks {counted(misplaced, 'phrase')} whose offsets in that file were wrong."
    else:
        yield from _sampling(contents, total)
        yield from _annotation(contents, total)
    if provenance.model_labelled:
        yield "The gold is **model-labelled**: a language model gave some or all of its answers."
        yield from (f"Seat {number} was a model." for number in provenance.model_seats)
    untyped = sum(not link.entity.type for speech in contents.gold for link in speech.links if link.entity)
    linked, nil, rejected = (counted(n, "is", "are") for n in (total.linked, total.nil, total.rejected))
    yield (
        f"Of its {counted(total.phrases, 'phrase')}, {linked} linked to an entity ({total.persons:,} to a "
        f"person, {total.organisations:,} to an organisation{f', {untyped:,} to one without a type' * bool(untyped)}), "
        f"{nil} marked as in no knowledge base, and {rejected} judged not to be a mention."
    )
    if identity := provenance.identity:
        yield identity.summary
        if identity.corrections:
            yield f"The team made {counted(identity.corrections, 'correction')} to its entities or their identifiers."


def _sampling(contents: ReleaseContents, total: CompositionRow) -> Iterator[str]:
    yield from map(_escape, describe_sampling(contents.provenance.plan))
    dates = sorted({speech.date.isoformat() for speech in contents.gold if speech.date})
    period = f" held between {dates[0]} and {dates[-1]}" if len(dates) > 1 else "".join(f" held on {d}" for d in dates)
    debates = counted(len({speech.debate for speech in contents.gold}), "debate")
    size = f"{counted(total.scenes, 'scene')} ({counted(total.words, 'word')})"
    yield f"The gold standard covers {size} from {debates}{period}."
    if left_out := len(contents.provenance.left_out):
        yield f"It leaves out {counted(left_out, 'sampled scene')} on which annotation was not finished."


def _annotation(contents: ReleaseContents, total: CompositionRow) -> Iterator[str]:
    provenance = contents.provenance
    if pooled := [_escape(name) for name, system in provenance.systems.items() if system.pooled]:
        yield f"The links of {counted(len(pooled), 'system')} ({', '.join(pooled)}) were pooled into phrases."
    judging = _count_judging(contents)
    yield from _judges(judging, provenance, total)
    if days := provenance.guidelines:
        dated = ", ".join(f"{number} of {day}" for number, day in enumerate(days, 1))
        yield f"The guidelines had {len(days)} versions ({dated}), and the release holds each."
    overall = [row for row in provenance.agreement if not row.grouping]
    for period, figures in _by_period(overall):
        yield f"On the {period}, agreement was as follows. {figures}."
    if not overall:
        yield "There is no measure of agreement."
    elif len(judging.scenes) > 2:
        yield "Kappa is Conger's generalisation of Cohen's to more than two seats."
    for period, figures in _by_period(row for row in provenance.agreement if row.grouping == WITH_UNSETTLED):
        yield f"With the scenes that are left out as unsettled, it was as follows on the {period}. {figures}."


def _count_judging(contents: ReleaseContents) -> _JudgingCounts:
    """A seat has answered a phrase if it has an answer on any of its words: seats may choose different spans."""
    answered = contents.independent
    judging = _JudgingCounts({seat: len(set(map(scene_of, speeches))) for seat, speeches in sorted(answered.items())})
    seats_links: dict[str, list[tuple[Link, ...]]] = defaultdict(list)
    for speeches in answered.values():
        for speech in speeches:
            seats_links[speech.id].append(in_text_order(speech.links))
    identity = identity_of(speech for speeches in (contents.gold, *answered.values()) for speech in speeches)
    for speech in contents.gold:
        seats = [(links, overlap_finder(links)) for links in seats_links[speech.id]]
        for phrase in speech.links:
            by_seat = [
                frozenset(answer_of(links[index], identity) for index in overlapped(phrase))
                for links, overlapped in seats
            ]
            judging.phrases[sum(map(bool, by_seat))] += 1
            judging.disputed += len(set(by_seat)) > 1
            judging.overruled += any(by_seat) and not any(answer_of(phrase, identity) in given for given in by_seat)
    return judging


def _judges(judging: _JudgingCounts, provenance: Provenance, total: CompositionRow) -> Iterator[str]:
    noun = "annotation seat" if provenance.model_labelled or provenance.successors else "annotator"
    seats, phrases = len(judging.scenes), counted(total.phrases, "phrase")

    def judged_by(judges: int) -> str:
        if not judges:
            return "only in the consensus round"
        return f"independently by {counted(judges, noun)}" if judges > 1 else f"by 1 {noun} alone"

    if len(judging.phrases) == 1:
        subject = f"All {phrases} were" if total.phrases > 1 else "Its phrase was"
        yield f"{subject} judged {judged_by(*judging.phrases)}."
    else:
        shares = sorted(judging.phrases.items(), key=lambda share: (-share[1], -share[0]))
        clauses = (f"{counted(n, 'was', 'were')} judged {judged_by(judges)}" for judges, n in shares)
        yield f"Of the {phrases}, {'; '.join(clauses)}."
    if set(judging.scenes.values()) - {total.scenes}:
        done = ", ".join(f"seat {_escape(seat.rpartition('-')[2])} did {n:,}" for seat, n in judging.scenes.items())
        yield f"Of the {counted(total.scenes, 'scene')}, {done}."
    if provenance.successors:
        yield f"Seats changed hands: {seats + provenance.successors} accounts answered in {counted(seats, 'seat')}."
    yield "Whoever answered was not shown which system had proposed what, and could add mentions that none had found."
    if provenance.revised_answers:
        revised = counted(provenance.revised_answers, "of these answers was", "of these answers were")
        yield f"After the answers on a scene had been revealed, {revised} changed, and so not given independently."
    if judging.disputed:
        yield (
            f"The seats differed on {counted(judging.disputed, 'phrase')}, which the consensus round settled, by a "
            "confirmed proposal or an owner's ruling."
        )
    if judging.overruled:
        later = " or in a later correction" * bool(provenance.identity and provenance.identity.corrections)
        phrases = counted(judging.overruled, "phrase")
        yield f"On {phrases} the gold is an answer that was first given in that round{later}."


def _by_period(figures: Iterable[ReleasedAgreement]) -> Iterator[tuple[str, str]]:
    def quote(row: ReleasedAgreement) -> str:
        n = counted(row.n, "link" if row.name == LINK_F1 else "phrase")
        return f"{_escape(row.name)} {_value(row)} ({_interval(row, '95% CI {}, ')}n = {n})"

    for period, rows in groupby(figures, lambda row: row.period):
        yield _escape(period.lower()), "; ".join(map(quote, rows))


def _agreement(figures: Sequence[ReleasedAgreement]) -> Iterator[str]:
    if overall := [row for row in figures if not row.grouping]:
        rows = ((row.period, row.name, _value(row), _interval(row, "{}"), row.n) for row in overall)
        yield _table(("Answers", "Measure", "Value", "95% interval", "n"), rows, text_columns=2)
        yield (
            "n counts the pooled phrases that two or more seats answered; for link F1 it counts their links, with the "
            "mentions that they added. `agreement.csv` also has these by entity type and by department."
        )


def _systems(systems: dict[str, ReleasedSystem]) -> Iterator[str]:
    rows = []
    for name, system in systems.items():
        kbs = ", ".join(map(str, system.knowledge_bases)) or system.kb
        sources = ", ".join(filter(None, [system.imported_from, kbs, *system.registers, *system.settings]))
        rows.append((name, system.version, sources, "yes" if system.pooled else "no"))
    if rows:
        yield _table(("System", "Version", "Sources", "Pooled"), rows, text_columns=4)
    for name, system in systems.items():
        if models := " and ".join(_escape(each.model) for each in system.language_models):
            usage = describe_usage(system.usage)
            yield f"The system {_escape(name)} asked the model {models}, with the prompt in `provenance.json`. {usage}"


def _learned(contents: ReleaseContents) -> Iterator[str]:
    for name, run in contents.runs.items():
        if learning := learning_of(run):
            consequence = "" if learning.is_harmless else ", so its scores here do not measure it"
            yield f"The system {_escape(name)} {learning.remark}{consequence}."


def _left_out(contents: ReleaseContents) -> Iterator[str]:
    yield from map(_escape, contents.provenance.left_out)
    yield from (f"The system {_escape(name)}, whose run did not finish" for name in contents.provenance.failed_systems)


def _limits(contents: ReleaseContents) -> Iterator[str]:
    if not contents.provenance.imported_from:
        yield "Recall is relative to the mentions that the systems and the annotators found."
        unpooled = [_escape(name) for name, system in contents.provenance.systems.items() if not system.pooled]
        which = f", such as {', '.join(unpooled)}," if unpooled else ""
        yield f"A system that was not pooled{which} can have right links that nobody judged. They count as wrong."
    if not (contents.provenance.publication and contents.provenance.publication.terms):
        yield "The text keeps the licence of its source. Check that before you publish these files."


def _value(row: ReleasedAgreement) -> str:
    return "undefined" if row.value is None else f"{row.value:.3f}"


def _interval(row: ReleasedAgreement, form: str) -> str:
    return form.format(f"{row.interval[0]:.3f} to {row.interval[1]:.3f}") if row.interval else ""


def _bullets(items: Iterable[str]) -> list[str]:
    lines = [f"- {item}" for item in items]
    return ["\n".join(lines)] if lines else []


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int) -> str:
    rule = ["---" if column < text_columns else "--:" for column in range(len(headings))]
    cells = ([f"{cell:,}" if isinstance(cell, int) else _escape(cell) for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(line)} |" for line in (headings, rule, *cells))


def _escape(text: object) -> str:
    """Put the text on one line, and escape Markdown's markup in it."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(str(text).split()))
