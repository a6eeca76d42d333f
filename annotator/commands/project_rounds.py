"""The actions of `tellers project` that change a sample, its rounds, the seats or the guidelines."""

import argparse
import sys
from pathlib import Path

from django.urls import reverse

from annotator.commands.main import tell
from annotator.rounds import sample_changes, seats
from annotator.rounds.guidelines import require_guidelines, revise_guidelines
from annotator.rounds.models import Invitation, Project, Seat
from annotator.rounds.projects import find_project
from annotator.rounds.samples import sample_text
from annotator.rounds.stages import reopen_scene
from annotator.site.http import address_of
from linkers.errors import UserError
from linkers.readers.files.text import decode
from linkers.wording import counted


def add_round_actions(actions: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    for name, action, summary in (
        ("sample", _sample, "write the sample's speeches as JSON Lines, without links"),
        ("extend", _extend, "draw more scenes, keeping every scene and answer"),
        ("add-scene", _add_scene, "add one scene by hand, or put a dropped one back"),
        ("drop-scene", _drop_scene, "leave one scene out; its answers are kept"),
        ("reopen-scene", _reopen_scene, "send a scene in consensus back to the independent round"),
        ("add-seat", _add_seat, "add an annotator, for the scenes that have not been revealed"),
        ("remove-seat", _remove_seat, "close a seat; its answers are kept"),
        ("pairs", _pairs, "give each scene to two of the annotators"),
        ("guidelines", _guidelines, "print the guidelines, or store a new version"),
    ):
        subparser = actions.add_parser(name, help=summary)
        subparser.set_defaults(action=action)
        subparser.add_argument("project", help="its name or number")
    extend, add, drop = (actions.choices[name] for name in ("extend", "add-scene", "drop-scene"))
    extend.add_argument("--words", type=int, required=True, metavar="N", help="the sample's length in all")
    extend.add_argument("--all-debates", action="store_true", help="draw from all loaded debates of its parliament")
    extend.add_argument("--preview", action="store_true", help="show what it would add, and change nothing")
    add.add_argument("scene", help="its id in the proceedings")
    add.add_argument("--debate", default="", metavar="ID", help="if several debates have a scene with this id")
    for subparser in (drop, actions.choices["reopen-scene"]):
        subparser.add_argument("number", type=int, help="the scene's number in the sample")
    for subparser in (add, drop):
        subparser.add_argument("--reason", required=True, help="for the dataset card")
    actions.choices["remove-seat"].add_argument("seat", type=int, help="the seat's number")
    actions.choices["pairs"].add_argument("--off", action="store_true", help="give each scene to everyone again")
    actions.choices["guidelines"].add_argument("file", type=Path, nargs="?", help="the new version, in Markdown")


def read_guidelines(path: Path) -> str:
    return decode(path.read_bytes(), path).replace("\r\n", "\n")


def find_seat(project_name: str, number: int) -> Seat:
    project = find_project(project_name)
    if not (seat := project.seats.filter(number=number).first()):
        raise UserError(f"{project.name} has no seat {number}.")
    return seat


def invitation_link(invitation: Invitation) -> str:
    if invitation.has_expired:
        return "the invitation has expired"
    return address_of(reverse("join", args=[invitation.token]))


def _sample(args: argparse.Namespace) -> None:
    sys.stdout.buffer.write(sample_text(find_project(args.project)))


def _extend(args: argparse.Namespace) -> None:
    project = find_project(args.project)
    extension = sample_changes.draw_extension(project, args.words, None, all_debates=args.all_debates)
    if args.preview:
        tell("Nothing is changed. The dataset card would say:")
    else:
        sample_changes.extend_sample(project, extension, None)
    print(extension.description)
    if extension.sample.words < args.words:
        tell(f"These debates have only {counted(extension.sample.words, 'word')} to sample, not {args.words:,}.")
    if not args.preview:
        _tell_next(project)


def _add_scene(args: argparse.Namespace) -> None:
    project = find_project(args.project)
    print(sample_changes.add_scene(project, args.scene, args.reason, None, args.debate))
    _tell_next(project)


def _drop_scene(args: argparse.Namespace) -> None:
    print(sample_changes.drop_scene(find_project(args.project), args.number, args.reason, None))


def _reopen_scene(args: argparse.Namespace) -> None:
    project = find_project(args.project)
    if not (scene := project.scenes.filter(number=args.number).first()):
        raise UserError(f"{project.name} has no scene {args.number}.")
    print(reopen_scene(scene))


def _add_seat(args: argparse.Namespace) -> None:
    seat = seats.add_seat(find_project(args.project))
    print(f"Seat {seat.number}: {invitation_link(seat.invitation)}")


def _remove_seat(args: argparse.Namespace) -> None:
    print(seats.close_seat(find_seat(args.project, args.seat)))


def _pairs(args: argparse.Namespace) -> None:
    seats.set_pairs(find_project(args.project), not args.off)
    print(f"Each open scene now goes to {'everyone' if args.off else 'two annotators'}.")


def _guidelines(args: argparse.Namespace) -> None:
    project = find_project(args.project)
    require_guidelines(project)
    if args.file:
        revise_guidelines(project, read_guidelines(args.file), None)
    latest = project.guidelines.latest()
    print(f"The guidelines are at version {latest.version}." if args.file else latest.text)


def _tell_next(project: Project) -> None:
    services = sample_changes.destinations(project)
    sent = f", which sends the new debates to {', '.join(services)}" if services else ""
    tell(f"Next: tellers run {project.pk}{sent}")
