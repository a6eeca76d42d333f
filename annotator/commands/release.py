"""Freeze the settled scenes of a project, and its runs on them, as its next release."""

import argparse

from django.db import transaction

from annotator.commands.main import tell
from annotator.results.exports import describe
from annotator.results.publishing import set_publication
from annotator.results.releases import make_release, unchanged_notice
from annotator.rounds.models import Seat
from annotator.rounds.projects import find_project
from annotator.rounds.seats import mark_seats
from benchmark.releases.publication import Publication
from linkers.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", help="its name or number")
    kept = parser.add_argument_group("publishing", "These are kept for later releases. An empty value takes one away.")
    for name, field in Publication.model_fields.items():
        what = (field.description or "").replace("%", "%%")
        if name == "authors":
            kept.add_argument("--author", dest=name, action="append", metavar="NAME", help=f"Once for each. {what}")
        else:
            kept.add_argument(f"--{name}", help=what)
    for kind in Seat.Kind:
        what = f"A {kind} gave this seat's answers."
        kept.add_argument(f"--{kind}-seat", type=int, action="append", default=[], metavar="N", help=what)


def run(args: argparse.Namespace) -> None:
    project = find_project(args.project)
    previous = project.releases.first()
    if both := set(args.model_seat) & set(args.person_seat):
        raise UserError(f"Seat {min(both)} is either a model or a person. If a model gave any answer, it is a model.")
    with transaction.atomic():
        if given := {name: value for name in Publication.model_fields if (value := getattr(args, name)) is not None}:
            set_publication(project, given)
        mark_seats(project, {number: kind for kind in Seat.Kind for number in getattr(args, f"{kind}_seat")})
        release = make_release(project, None)
    if notice := unchanged_notice(release, previous):
        tell(notice)
    print(describe(release))
