"""Score runs against a gold standard, in any format that Tellers reads."""

import argparse
import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import orjson

from annotator.commands.main import tell
from benchmark import score_tables
from benchmark.comparison import Comparison
from benchmark.formats import read_links
from benchmark.formats.reading import name_of
from benchmark.measures import MEASURES, OVERLAP, Nil
from benchmark.parts import WHOLE
from benchmark.releases.contents import Provenance
from benchmark.releases.file_names import PROVENANCE
from benchmark.releases.files import read_json
from benchmark.releases.imported import accepted_runs
from benchmark.releases.publication import SPLITS
from benchmark.releases.splits import by_split
from benchmark.scoring.collector import collector_paused
from benchmark.scoring.json_report import report_record
from benchmark.scoring.report import LinkSet, misplaced_note, score_runs
from benchmark.scoring.significance import MIN_DEBATES, SEED
from benchmark.tables import as_text, figure
from linkers.errors import BadFile, UserError
from linkers.generalist.kb.store import KnowledgeBase
from linkers.links import LinkedSpeech
from linkers.readers.misplaced import SKIP_MISPLACED


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", type=Path, metavar="GOLD")
    parser.add_argument("runs", type=Path, nargs="+", metavar="RUN", help="named after its file, without the extension")
    summaries = "; ".join(f"{measure.name}: {measure.summary}" for measure in MEASURES.values())
    parser.add_argument(
        "--measure",
        type=str.lower,
        choices=MEASURES,
        default=OVERLAP.name,
        metavar="M",
        help=f"{summaries} (default: %(default)s)",
    )
    parser.add_argument(
        "--nil",
        type=str.lower,
        choices=[Nil.IGNORE.value, Nil.REQUIRE.value],
        default=Nil.IGNORE.value,
        help="whether mentions of things in no knowledge base are scored; neleval's measures settle it themselves "
        "(default: %(default)s)",
    )
    orders = parser.add_mutually_exclusive_group()
    orders.add_argument(
        "--orders", action="store_true", help="also score preference orders and votes, and find the best"
    )
    what = "also score just this preference order of the runs, such as members,parties; give it once for each"
    orders.add_argument("--order", action="append", default=[], metavar="A,B", help=what)
    what = "score only this split of a release; GOLD is the gold.jsonl in the release's folder"
    parser.add_argument("--split", type=str.lower, choices=SPLITS, help=what)
    parser.add_argument("--significance", action="store_true", help="add intervals, and test each two runs")
    parser.add_argument("--seed", type=int, default=SEED, help="of the resampling (default: %(default)s)")
    parser.add_argument(
        "--pooled",
        action="append",
        default=[],
        metavar="NAME",
        help="a run whose links the annotators saw, to score as if they had not; give it once for each",
    )
    what = "a knowledge base that translates between the runs' and the gold's titles and ids; give it once for each"
    parser.add_argument("--kb", type=Path, action="append", default=[], metavar="FILE", help=what)
    parser.add_argument("--skip-misplaced", action="store_true", help=SKIP_MISPLACED)
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of tables")


@collector_paused()
def run(args: argparse.Namespace) -> None:
    if args.seed < 0:
        raise UserError("A seed is a whole number from 0 up.")
    names = _names(args.runs)
    if unknown := [name for name in args.pooled if name not in names]:
        raise UserError(f"--pooled {unknown[0]} names none of the runs, which are {', '.join(names)}.")
    orders = [_order(text, names) for text in args.order]
    speeches = read_links(args.gold, gold=True, tell=tell, skip_misplaced=args.skip_misplaced)
    gold = LinkSet(args.gold.stem, str(args.gold), speeches)
    knowledge_bases = list(map(KnowledgeBase, args.kb))
    released = accepted_runs(args.gold)
    accepted = {
        *args.pooled,
        *(name for name, path in zip(names, args.runs, strict=True) if path.resolve() in released),
    }
    runs = [
        LinkSet(name, str(path), read_links(path, tell=tell), knowledge_bases, is_accepted=name in accepted)
        for name, path in zip(names, args.runs, strict=True)
    ]
    if args.split:
        elsewhere = _outside_split(speeches, args.gold, args.split)
        gold, *runs = (
            replace(each, speeches=[speech for speech in each.speeches if speech.id not in elsewhere])
            for each in (gold, *runs)
        )
    report = score_runs(
        gold, runs, MEASURES[args.measure], require_nil=args.nil == Nil.REQUIRE, with_orders=args.orders
    )
    if orders:
        report = report.with_orders(orders)
    for note in report.notes:
        tell(note)
    comparison = Comparison(report, args.seed)
    if args.significance and not any(map(comparison.intervals, report.singles)):
        tell(f"Too few debates for intervals or tests, which need {MIN_DEBATES} with phrases or links in them.")
    if args.json:
        record = report_record(comparison, with_significance=args.significance, pooled=args.pooled)
        record |= {"split": args.split} if args.split else {}
        sys.stdout.buffer.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_NON_STR_KEYS))
    else:
        print(
            f"Split: {args.split}. " * bool(args.split)
            + "\n\n".join(_blocks(comparison, args.significance, args.pooled))
        )


def _outside_split(gold: Sequence[LinkedSpeech], file: Path, split: str) -> set[str]:
    """The ids of the speeches in the release's other splits."""
    if not (provenance := file.with_name(PROVENANCE)).is_file():
        raise BadFile(file, f"--split needs the {PROVENANCE} that lies beside the gold in a release's folder")
    splits = by_split(gold, read_json({PROVENANCE: provenance.read_bytes()}, PROVENANCE, Provenance).splits)
    if split not in splits:
        raise BadFile(file, f"it has no {split} split. Choose from: {', '.join(splits)}")
    return {speech.id for name, speeches in splits.items() if name != split for speech in speeches}


def _names(paths: list[Path]) -> list[str]:
    """Files of one name, in different folders or formats, go by their whole paths."""
    names = [name_of(str(path)) for path in paths]
    return [
        str(path) if names.count(name) > paths.count(path) else name for name, path in zip(names, paths, strict=True)
    ]


def _order(text: str, names: Sequence[str]) -> tuple[str, ...]:
    order = tuple(name.strip() for name in text.split(","))
    for name in order:
        if name not in names:
            raise UserError(f"--order {text}: there is no run {name!r}. The runs are {', '.join(names)}.")
        if order.count(name) > 1:
            raise UserError(f"--order {text}: {name} is repeated. An order has each run once.")
    return order


def _blocks(comparison: Comparison, with_significance: bool, pooled: Collection[str]) -> Iterator[str]:
    report = comparison.report
    yield f"Measure: {report.measure.name}. NIL: {report.nil}. {score_tables.RELATIVE_RECALL}"
    if note := misplaced_note(report.gold.speeches):
        yield note
    sure = comparison if with_significance else None
    # Hundreds of orders would bury the details, so those are for the systems and the best order.
    chief = list(dict.fromkeys([*report.named, comparison.best]))
    tables = [score_tables.scores_table(report, report.scores + report.references, WHOLE, sure)]
    tables += [score_tables.scores_table(report, chief, part, sure) for part in report.parts]
    tables += [score_tables.averages_table(report, chief), score_tables.errors_table(chief)]
    if any(score.overall.unjudged for score in chief):
        tables.append(score_tables.unjudged_table(chief))
    if pooled:
        tables.append(score_tables.left_out_table(report, pooled))
    tables.append(score_tables.unfound_table(report))
    if report.search:
        tables.append(score_tables.exclusive_table(report))
    if with_significance and comparison.pairs:
        tables.append(score_tables.tests_table(comparison))
    yield from map(as_text, tables)
    if any(table.has_ranges for table in tables):
        yield score_tables.RANGES

    for score in (score for score in report.singles if not score.is_fair):
        if score.is_judged:
            yield f"{score.label}: its figures here do not measure it, so neither it nor an order with it is ranked."
        else:
            yield f"{score.label}: it is not ranked until the open questions of identity are answered."
    if report.search and comparison.best.is_fair and (lead := comparison.lead):
        summary = [
            f"Best: {lead.one.name}, F1 {figure(lead.one.overall.f1)}, {figure(lead.gain)} above {lead.other.name}."
        ]
        summary += [
            f"{rival.name} is not ranked yet, and may do better than {lead.other.name}: "
            f"its F1 is {figure(rival.figures().f1)}."
            for rival in comparison.unranked_rivals
        ]
        if with_significance:
            summary.append(lead.verdict)
        summary.append(report.search.description)
        if comparison.cross_validated:
            summary.append(f"Cross-validated, choosing the best gives F1 {figure(comparison.cross_validated.f1)}.")
        yield " ".join(summary)
