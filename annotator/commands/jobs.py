"""List the jobs that have not finished, and cancel or resume one."""

import argparse

from annotator.jobs.control import cancel_job, resume_job, unfinished_jobs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION")
    actions.add_parser("list", help="list them, which is the default")
    for name, change, summary in (
        ("cancel", cancel_job, "stop a job, and keep what it has done"),
        ("resume", resume_job, "hand a job to the worker, which `tellers serve` starts"),
    ):
        action = actions.add_parser(name, help=summary)
        action.set_defaults(action=_change, change=change)
        action.add_argument("job", help="its name in the list, such as load-3")


def run(args: argparse.Namespace) -> None:
    for job in unfinished_jobs(None):
        title = f"{job.project.name}: {job.title}" if job.project else job.title
        print(job.name, job.row.status, f"{job.row.done}/{job.row.total}", title, job.row.message, sep="\t")


def _change(args: argparse.Namespace) -> None:
    print(args.change(args.job, None))
