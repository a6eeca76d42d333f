"""Create a project, invite its annotators, and see how far it is."""

import argparse
from pathlib import Path

from annotator.commands.housekeeping import add_housekeeping_actions
from annotator.commands.main import tell
from annotator.commands.project_rounds import add_round_actions, find_seat, invitation_link, read_guidelines
from annotator.commands.refresh import add_refresh_actions
from annotator.commands.source_options import argument_type, first_day, last_day, path_or_empty
from annotator.rounds.choices import DEFAULT_SYSTEMS, ProjectChoice, uses_demo_debates
from annotator.rounds.models import Project
from annotator.rounds.name_lookup import languages_in, what_is_sent
from annotator.rounds.progress import measure_progress
from annotator.rounds.projects import find_project, start_project
from annotator.rounds.seats import vacate_seat
from annotator.rounds.stages import open_consensus
from annotator.rounds.wikimedia import addresses, switch_off, switch_on
from annotator.site.accounts import find_account
from annotator.site.models import User
from benchmark.sampling import Plan, Sample, Strata
from linkers.debate import House
from linkers.errors import UserError
from linkers.generalist.kb.store import KnowledgeBase
from linkers.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    create = actions.add_parser("create", help="draw a sample from the loaded debates, and make a project of it")
    create.set_defaults(action=_create)
    create.add_argument("name")
    create.add_argument("--preview", action="store_true", help="show the sample, and create nothing")
    create.add_argument("--debate", action="append", default=[], metavar="ID", help="only this debate; may repeat")
    period = "YYYY-MM-DD, or a whole month or year"
    create.add_argument("--from", dest="start", type=argument_type(first_day), metavar="DATE", help=period)
    create.add_argument("--to", dest="end", type=argument_type(last_day), metavar="DATE", help=period)
    create.add_argument("--house", type=str.lower, choices=[House.LOWER.value, House.UPPER.value])
    create.add_argument("--parliament", metavar="CODE", help="such as NL or GB")
    create.add_argument("--words", type=int, default=Plan.words, help="the sample's length (default: %(default)s)")
    create.add_argument("--strata", type=str.lower, choices=[strata.value for strata in Strata])
    create.add_argument("--seed", type=int)
    create.add_argument("--shortest", type=int, metavar="WORDS", help="of a scene")
    create.add_argument("--longest", type=int, metavar="WORDS", help="longer scenes are cut between speeches")
    create.add_argument("--whole-debates", action="store_true")
    create.add_argument(
        "--system",
        action="append",
        dest="systems",
        metavar="NAME",
        help=f"may repeat (default: {', '.join(DEFAULT_SYSTEMS)})",
    )
    create.add_argument(
        "--kb",
        type=path_or_empty,
        metavar="FILE",
        help="a knowledge base, or '' (default: one in the debates' language)",
    )
    create.add_argument(
        "--look-up",
        metavar="EMAIL",
        help="make the knowledge base by sending the names to Wikipedia; give your own address",
    )
    create.add_argument("--guidelines", type=Path, metavar="FILE", help="in Markdown")
    create.add_argument("--annotators", type=int, metavar="N")
    create.add_argument("--in-pairs", action="store_true", help="give each scene to two of the annotators")
    create.add_argument("--owner", metavar="NAME", help="an account (default: every administrator)")

    actions.add_parser("list", help="list the projects").set_defaults(action=_list)
    for name, action, summary in (
        ("show", _show, "show progress, and the invitations that are still open"),
        ("invite", _invite, "give a seat to someone new, who carries on with its answers"),
        ("wikimedia", _wikimedia, "send phrases and searches to Wikipedia and Wikidata, for more candidates"),
        ("pilot", _pilot, "open consensus for the finished scenes, before the round is complete"),
    ):
        subparser = actions.add_parser(name, help=summary)
        subparser.set_defaults(action=action)
        subparser.add_argument("project", help="its name or number")
    actions.choices["wikimedia"].add_argument("--contact", help="your e-mail address; without it, it is switched off")
    actions.choices["invite"].add_argument("seat", type=int, help="the seat's number")
    add_round_actions(actions)
    add_refresh_actions(actions)
    add_housekeeping_actions(actions)


def _create(args: argparse.Namespace) -> None:
    owners = [find_account(args.owner)] if args.owner else list(User.objects.filter(is_superuser=True))
    if args.owner and not owners[0].is_active:
        raise UserError(f"{owners[0]}'s account is disabled.")
    kb = args.kb and str(KnowledgeBase(args.kb).path.resolve())
    guidelines = args.guidelines and read_guidelines(args.guidelines)
    choice = ProjectChoice.of({**vars(args), "kb": kb, "guidelines": guidelines})
    if args.debate:
        ids = dict(choice.chosen_debates().filter(key__in=args.debate).values_list("pk", "key"))
        if missing := set(args.debate) - set(ids.values()):
            raise UserError(f"No loaded debate in this period and house has the id {min(missing)!r}.")
        choice.debates = list(ids)
    sample = choice.draw()
    _print_sample(sample)
    if uses_demo_debates():
        tell("These are the demo's invented debates. For a real benchmark, load your own first.")
    if args.preview:
        return
    project = start_project(choice, sample, owners, allow_any_kb=True)
    if choice.look_up:
        tell(f"The knowledge base will be looked up. {what_is_sent(languages_in(project))}")
    else:
        tell(f"Knowledge base: {', '.join(kb.path for kb in project.knowledge_bases.all()) or 'none'}.")
    print()
    _print_seats(project)
    tell(f"Created project {project.pk}. Next: tellers run {project.pk}")


def _list(args: argparse.Namespace) -> None:
    for project in Project.objects.order_by("pk"):
        print(project.pk, project.name, *["archived"] * project.is_archived, sep="\t")


def _show(args: argparse.Namespace) -> None:
    project = find_project(args.project)
    [progress] = measure_progress([project])
    print(f"{project.name}: {counted(len(progress.scenes), 'scene')}, {counted(progress.phrases, 'phrase')}")
    print(
        f"In consensus: {counted(len(progress.revealed), 'scene')}, "
        f"with {counted(progress.unsettled, 'phrase')} to settle"
    )
    _print_seats(project)


def _invite(args: argparse.Namespace) -> None:
    print(invitation_link(vacate_seat(find_seat(args.project, args.seat))))


def _wikimedia(args: argparse.Namespace) -> None:
    project = find_project(args.project)
    if args.contact is None:
        switch_off(project)
        tell("The search on Wikimedia is off. To switch it on, give your e-mail address with --contact.")
    else:
        switch_on(project, args.contact)
        tell(f"Phrases and searches now go to {' and '.join(addresses(project))}. Next: tellers run {project.pk}")


def _pilot(args: argparse.Namespace) -> None:
    print(f"Scenes opened for consensus: {open_consensus(find_project(args.project).pk)}")


def _print_sample(sample: Sample) -> None:
    rows = [(stratum.name, stratum.debates, len(stratum.scenes), stratum.words) for stratum in sample.strata]
    rows.append(("Total", sum(row[1] for row in rows), len(sample.scenes), sample.words))
    width = max(len(row[0]) for row in rows) + 8
    print(f"{sample.plan.strata.capitalize():<{width}}{'Debates':>8}{'Scenes':>8}{'Words':>9}")
    for name, debates, scenes, words in rows:
        print(f"{name:<{width}}{debates:>8,}{scenes:>8,}{words:>9,}")
    for note in sample.notes:
        tell(note)


def _print_seats(project: Project) -> None:
    for progress in measure_progress([project])[0].seats:
        seat = progress.seat
        who = seat.name if seat.user else invitation_link(seat.invitation)
        print(
            f"Seat {seat.number}: {who} ({counted(progress.answered, 'phrase')} answered, "
            f"{counted(progress.submitted, 'scene')} submitted)"
        )
