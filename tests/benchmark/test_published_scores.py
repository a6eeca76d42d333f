"""The counts of ELEVANT and neleval: as published, by their rules read literally, and by neleval itself."""

import csv
from dataclasses import replace
from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmark.formats import read_links
from benchmark.formats.neleval import parse_neleval
from benchmark.formats.reading import name_of
from benchmark.measures import ELEVANT, MEASURES
from benchmark.scoring.report import LinkSet, score_runs
from benchmark.scoring.scored_links import widen
from linkers.links import Entity, Link, LinkedSpeech, prefer
from tests.benchmark.examples import BOS, COAST, SMIT, at, scored
from tests.peers import neleval


def table(path):
    with path.open() as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


def link_set(path, gold=False):
    return LinkSet(name_of(path), str(path), read_links(path, gold=gold))


def test_all_of_elevants_published_counts(data):
    rows = table(data / "linking/elevant/published.tsv")
    ours = {}
    for benchmark, _ in groupby(row["benchmark"] for row in rows):
        folder = data / "linking/elevant" / benchmark
        gold = link_set(folder / f"{benchmark}.benchmark.jsonl", gold=True)
        runs = list(map(link_set, folder.glob("*.linked_articles.jsonl")))
        for mode in ("IGNORED", "REQUIRED"):
            for score in score_runs(gold, runs, ELEVANT, require_nil=mode == "REQUIRED").scores:
                ours[benchmark, score.name, mode] = list(map(str, score.overall[:3]))
    assert len(ours) == 80
    assert ours == {(row["benchmark"], row["system"], row["mode"]): [row["tp"], row["fp"], row["fn"]] for row in rows}


def test_all_of_nelevals_published_counts(data):
    examples, reuters = data / "linking/neleval/examples", data / "linking/neleval/reuters-128"
    cases = [(examples / row["gold"], examples / row["system"], row) for row in table(examples / "expected.tsv")]
    for system in ("refined", "rel", "spotlight"):
        cases += [
            (reuters / "gold.tsv", reuters / f"{system}.tsv", row) for row in table(reuters / f"{system}.scores.tsv")
        ]
    cases = [case for case in cases if "ceaf" not in case[2]["measure"]]
    assert len(cases) == 53
    for gold, run, row in cases:
        (score,) = score_runs(link_set(gold, gold=True), [link_set(run)], MEASURES[row["measure"]]).scores
        assert score.overall[:3] == (int(row["ptp"]), int(row["fp"]), int(row["fn"])), row


def tsv_row(document, start, length, entity, tag):
    return f"{document}\t{start}\t{start + length}\t{entity}\t1.0\t{tag}"


choices = ["ab", range(3), range(2), ["Q1", "Q2", "Paris", "NIL1", "NIL2"], ["GPE", "LOC"]]
tsv_rows = st.lists(st.builds(tsv_row, *map(st.sampled_from, choices)), max_size=8)


@pytest.mark.parametrize("name", [name for name, measure in MEASURES.items() if measure.compares_sets])
@settings(max_examples=60)
@given(gold=tsv_rows, run=tsv_rows)
def test_set_measures_agree_with_neleval(name, gold, run):
    gold = [*gold, tsv_row("c", 0, 0, "Q1", "GPE"), tsv_row("c", 2, 0, "Paris", "GPE")]
    run = [*run, tsv_row("c", 4, 0, "NIL1", "LOC")]  # a run that shares no document with the gold is refused
    ours = [LinkSet("", "", parse_neleval("\n".join(rows).encode(), "")) for rows in (gold, run)]
    theirs = [list(map(neleval("annotation").Annotation.from_string, rows)) for rows in (run, gold)]
    expected = neleval("configs").get_measure(name).count_matches(*theirs)
    assert score_runs(ours[0], ours[1:], MEASURES[name]).scores[0].overall[:3] == expected


@pytest.mark.parametrize(
    ("text", "span", "widened"),
    [
        ("Smit's letter", (0, 4), "Smit's"),
        ('the "Coast" party', (5, 10), '"Coast"'),
        ('he said "Coast Party', (9, 14), "Coast"),
        ("Oxmoor-based", (2, 4), "Oxmoor"),
        ("to Oxmoor", (3, 5), "Oxmoo"),
    ],
)
def test_spans_widen_to_whole_words(text, span, widened):
    assert text[slice(*widen(text, *span))] == widened


@pytest.mark.parametrize(
    ("run", "counts"),
    [
        ([at("Minister Smit", SMIT)], (1, 0, 0)),
        ([at("Minister", COAST), at("Smi", SMIT)], (1, 0, 0)),
        ([at("Smit", SMIT)], (0, 0, 1)),
        ([at("Minister", BOS), at("Smit", BOS)], (0, 2, 1)),
    ],
)
def test_the_worked_example_of_nested_labels(run, counts):
    gold = [at("Minister Smit", SMIT, parts=(at("Minister", COAST), at("Smit", SMIT)))]
    assert scored(gold, run, ELEVANT).overall[:3] == counts


WORDS = 'ab "c" d\'e f.'


def naive_elevant(roots, run, require_nil):
    """ELEVANT's rules on a whole text at once."""

    def own(link):
        return link.start, link.end

    def wide(link):
        return widen(WORDS, *own(link))

    def tree(label):
        return [label, *(below for part in label.parts for below in tree(part))]

    def taken(label):
        return at_span.get(own(label)) or at_span.get(wide(label))

    def is_right(label):
        return bool(taken(label)) and taken(label).entity == label.entity

    def is_detected(label, parent):
        below = any(is_detected(part, label) for part in label.parts)
        return is_right(label) or below or (taken(label) and wide(label) != wide(parent))

    def active(label, parent):
        if is_right(label):
            return [label]
        if below := [each for part in label.parts for each in active(part, label)]:
            return below
        deciding = [label] if taken(label) or not parent else parent.parts
        return [label] if not parent or any(is_detected(each, parent) for each in deciding) else []

    def verdict(label, is_root):
        link, is_due = taken(label), bool(label.entity or require_nil)
        if not link:
            is_required = any(not each.optional for each in (tree(label) if is_root else [label]))
            return {"fn"} if is_due and is_required else set()
        false = {"fp"} if not is_right(label) and (link.entity or require_nil) else set()
        return false | ({"tp" if is_right(label) else "fn"} if is_due and not label.optional else set())

    run = sorted(run, key=own)
    at_span = {own(link): link for link in run} | {wide(link): link for link in run}
    labelled = {span for root in roots for label in tree(root) for span in (own(label), wide(label))}
    tp = fn = 0
    fp = sum(bool(link.entity or require_nil) and labelled.isdisjoint([own(link), wide(link)]) for link in run)
    for root in roots:
        verdicts = [verdict(label, label is root) for label in active(root, None)]
        tp += set().union(*verdicts) == {"tp"}
        fn += any("fn" in each for each in verdicts)
        fp += sum("fp" in each for each in verdicts)
    return tp, fp, fn


def place(start, length, entity):
    return Link(start, min(start + length, len(WORDS)), entity)


def nest(link, optional, parts):
    return replace(link, optional=optional, parts=tuple(parts))


def has_distinct_parts(root):
    def spans(label):
        return [(label.start, label.end), *(span for part in label.parts for span in spans(part))]

    below = spans(root)[1:]
    return len(set(below)) == len(below)


links = st.builds(place, st.integers(0, len(WORDS) - 1), st.integers(1, 4), st.sampled_from([SMIT, BOS, None]))
labels = st.recursive(
    links, lambda parts: st.builds(nest, links, st.booleans(), st.lists(parts, max_size=2)), max_leaves=4
)
predictions = st.lists(links, max_size=5, unique_by=lambda link: (link.start, link.end))


@settings(max_examples=400)
@given(st.lists(labels.filter(has_distinct_parts), max_size=2), predictions, predictions, st.booleans())
def test_elevant_agrees_with_a_naive_scorer(roots, one, other, require_nil):
    roots = [*roots, Link(11, 12, COAST)]
    gold, *runs = (LinkSet("", "", [LinkedSpeech("s", WORDS, tuple(each))]) for each in (roots, one, other))
    scores = score_runs(gold, runs, ELEVANT, require_nil=require_nil, with_orders=True).scores
    for score, run in zip(scores, (one, other, prefer([one, other]), prefer([other, one])), strict=True):
        assert score.overall[:3] == naive_elevant(roots, run, require_nil)


def test_the_worked_example_of_set_measures():
    gold = [at("Minister Smit", SMIT), at("Coast Party", COAST), at("Brussels", Entity("urn:eu"))]
    run = [at("Smit", SMIT), at("wrote", BOS), at("Coast Party", COAST), at("Brussels", Entity("urn:city"))]
    expected = {
        "link": (1, 3, 2),
        "all": (1, 3, 2),
        "nil": (0, 0, 0),
        "mention": (2, 2, 1),
        "linked_mention": (2, 2, 1),
    }
    assert {kind: scored(gold, run, MEASURES[f"strong_{kind}_match"]).overall[:3] for kind in expected} == expected
    assert scored(gold, run, MEASURES["entity_match"]).overall[:3] == (2, 2, 1)
