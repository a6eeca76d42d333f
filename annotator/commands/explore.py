"""Link the whole corpus, and write what the explorer's pages show."""

import argparse
import sys
import threading
from pathlib import Path

from django.db import connection
from django.http import QueryDict

from annotator.commands.main import tell
from annotator.commands.source_options import path_or_empty
from annotator.corpus.models import Run
from annotator.explore import linking
from annotator.explore.counts import find_entities
from annotator.explore.downloads import FILES, download
from annotator.explore.explorer import indexes, open_explorer
from annotator.explore.models import Index
from annotator.explore.selection import EXPLANATIONS, read_selection
from annotator.results.applying import keep_learned
from annotator.results.dashboard import DashboardQuery
from annotator.results.releases import find_release
from annotator.rounds.projects import find_project
from linkers.errors import UserError
from linkers.wording import counted

_REPORT_SECONDS = 2
_FOUND = 50


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    link = actions.add_parser("link", help="link the debates that are not linked yet; also resumes")
    which = link.add_mutually_exclusive_group()
    which.add_argument("--system", default=linking.DEFAULT_SYSTEM, help="a system, or a preference order with commas")
    which.add_argument("--learned", metavar="PROJECT", help="the combination learned from its latest release")
    link.add_argument(
        "--kb", type=path_or_empty, metavar="FILE", help="a knowledge base, or '' (default: an installed one that fits)"
    )
    link.set_defaults(action=_link)

    actions.add_parser("runs", help="list the runs over the corpus").set_defaults(action=_runs)

    find = actions.add_parser("find", help="list entities with their URIs, the most mentioned first")
    find.add_argument("text", nargs="*", help="a name, a wording or a URI")
    find.set_defaults(action=_find)

    write = actions.add_parser("write", help="write a view's data to standard output")
    write.add_argument("file", choices=FILES, metavar="FILE", help=", ".join(FILES))
    for name, explanation in EXPLANATIONS.items():
        write.add_argument(f"--{name}", help=explanation)
    write.set_defaults(action=_write)

    for reader in (find, write):
        reader.add_argument("--run", type=_run_number, metavar="NUMBER", help="by default the latest")


def _run_number(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**63):  # a database takes no larger one
        raise argparse.ArgumentTypeError(f"{text!r} is no run's number; `tellers explore runs` lists them")
    return int(text)


def _link(args: argparse.Namespace) -> None:
    request = _learned(args.learned, args.kb) if args.learned else linking.LinkingRequest(args.system, kb=args.kb)
    is_over = threading.Event()
    threading.Thread(target=_report_progress, args=[is_over], daemon=True).start()
    try:
        run = linking.start_linking(request, tell)
    finally:
        is_over.set()
    for job in (run, run.index):
        if job.status != job.Status.FINISHED:
            raise UserError(
                f"Run {run.pk} {job.status} after {job.done:,} of {counted(job.total, 'debate')}. {job.message}"
            )
    found = f"{counted(run.links.count(), 'link')} in {counted(run.total, 'debate')}"
    print(f"Run {run.pk}, {run.system}: {found}. {run.message}".strip())


def _learned(project: str, kb: Path | str | None) -> linking.LinkingRequest:
    name, settings = keep_learned(DashboardQuery(find_release(find_project(project), None), QueryDict()))
    return linking.LinkingRequest(name, settings.registers, settings.kb if kb is None else kb)


def _report_progress(is_over: threading.Event) -> None:
    while not is_over.wait(_REPORT_SECONDS):
        for run in Run.objects.filter(is_corpus=True, status=Run.Status.RUNNING).order_by("pk"):
            debates = counted(run.total, "debate")
            tell(f"{run.system}: linked {run.done:,} of {debates}. {run.time_left.capitalize()}".strip())
        for index in Index.objects.filter(status=Index.Status.RUNNING).order_by("pk"):
            tell(f"{index.run.system}: indexed {index.done:,} of {counted(index.total, 'debate')}.")
    connection.close()


def _runs(args: argparse.Namespace) -> None:
    for index in indexes():
        print(index.run.pk, index.run.system, index.run.status, f"{index.run.done}/{index.run.total}", sep="\t")


def _find(args: argparse.Namespace) -> None:
    for found in find_entities(open_explorer(None, args.run), " ".join(args.text), _FOUND):
        print(found.count, found.value.label, found.value.uri, sep="\t")


def _write(args: argparse.Namespace) -> None:
    explorer = open_explorer(None, args.run)
    sys.stdout.buffer.writelines(download(explorer, read_selection(vars(args)), args.file))
    tell(explorer.credit)
