"""Score runs against a gold standard. Both are JSON Lines, as `tellers link` and `tellers export` write them."""

import argparse
import sys
from pathlib import Path

import orjson

from annotator.commands.main import tell
from benchmark.formats.jsonl import read_jsonl
from benchmark.measures import MEASURES, OVERLAP
from benchmark.scoring import LinkSet, score_runs
from benchmark.tables import score_record, text_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", type=Path, metavar="GOLD")
    parser.add_argument("runs", type=Path, nargs="+", metavar="RUN", help="named after its file, without the extension")
    summaries = "; ".join(f"{measure.name}: {measure.summary}" for measure in MEASURES.values())
    parser.add_argument(
        "--measure", type=str.lower, choices=MEASURES, default=OVERLAP.name, help=f"{summaries} (default: %(default)s)"
    )
    parser.add_argument(
        "--nil",
        type=str.lower,
        choices=["ignore", "require"],
        default="ignore",
        help="whether mentions of things in no knowledge base are scored (default: %(default)s)",
    )
    parser.add_argument("--orders", action="store_true", help="also score every preference order of the runs")
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of tables")


def run(args: argparse.Namespace) -> None:
    gold, *runs = (LinkSet(path.stem, str(path), read_jsonl(path)) for path in [args.gold, *args.runs])
    report = score_runs(gold, runs, MEASURES[args.measure], require_nil=args.nil == "require", with_orders=args.orders)
    for note in report.notes:
        tell(note)
    if args.json:
        result = {"measure": args.measure, "nil": args.nil, "runs": list(map(score_record, report.scores))}
        sys.stdout.buffer.write(orjson.dumps(result, option=orjson.OPT_APPEND_NEWLINE))
    else:
        print(f"Measure: {args.measure}. NIL: {args.nil}.\n\n{text_table(report.scores)}")
