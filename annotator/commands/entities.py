"""List the entities of a project's gold, answer the questions of identity, and correct identifiers."""

import argparse

from annotator.commands.main import tell
from annotator.rounds.corrections import (
    CorrectionPlan,
    NewCorrection,
    carry_out,
    describe_correction,
    plan_corrections,
    plan_undoing,
)
from annotator.rounds.entity_types import GoldTypes
from annotator.rounds.identity_questions import open_questions
from annotator.rounds.projects import find_project
from benchmark.annotation.corrections import CorrectionKind

# For each, its help and how many other URIs it takes, as `nargs`.
_CORRECTIONS: dict[CorrectionKind, tuple[str, int | str]] = {
    CorrectionKind.SAME: ("add an id to an entity, or merge two", 1),
    CorrectionKind.DIFFERENT: ("answer a question with no", 1),
    CorrectionKind.SPLIT: ("take away the ids that belong to another entity", "+"),
    CorrectionKind.REPLACE: ("put another entity in its place in the gold", 1),
    CorrectionKind.CHECK: ("say that you have checked its public ids", 0),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    def add(name: str, summary: str, **defaults: object) -> argparse.ArgumentParser:
        subparser = actions.add_parser(name, help=summary)
        subparser.set_defaults(**defaults)
        subparser.add_argument("project", help="its name or number")
        if defaults["action"] in (_correct, _undo):
            subparser.add_argument("--preview", action="store_true", help="say what it would change, and do nothing")
        return subparser

    add("list", "each entity's name, type, mentions, state and ids", action=_list)
    add("questions", "each open question's two ids, two names, links and ground", action=_questions)
    add("mentions", "the ids and scenes of an entity's mentions", action=_mentions).add_argument(
        "entity", metavar="URI"
    )
    add("history", "the corrections, with their numbers and authors", action=_history)
    for kind, (summary, others) in _CORRECTIONS.items():
        subparser = add(kind, summary, action=_correct, kind=kind, others=[], mentions=[])
        subparser.add_argument("entity", metavar="URI", help="any id of an entity of the gold")
        if others:
            subparser.add_argument("others", nargs=others, metavar="OTHER")
    actions.choices[CorrectionKind.REPLACE].add_argument(
        "--mention", action="append", dest="mentions", metavar="ID", help="only in this mention; may repeat"
    )
    add("undo", "undo a correction", action=_undo).add_argument("number", type=int, help="from `history`")


def _list(args: argparse.Namespace) -> None:
    for row in GoldTypes.of(find_project(args.project)).gold_entities():
        state = "unchecked" if row.unchecked_ids else "public" if row.has_public_id else "local"
        _print_row(row.entity.label, row.entity.type, row.mentions, state, *row.entity.uris)


def _questions(args: argparse.Namespace) -> None:
    for each in open_questions(GoldTypes.of(find_project(args.project))):
        _print_row(each.entity.uri, each.other.uri, each.entity.label, each.other.label, each.links, each.ground)


def _mentions(args: argparse.Namespace) -> None:
    types = GoldTypes.of(find_project(args.project))
    for mention in types.mentions_of(types.find(args.entity).entity):
        _print_row(mention.id, mention.scene)


def _history(args: argparse.Namespace) -> None:
    for row in find_project(args.project).identity_corrections.select_related("author"):
        _print_row(row.pk, row.created.date(), row.author.username if row.author else "", describe_correction(row))


def _correct(args: argparse.Namespace) -> None:
    wanted = NewCorrection(args.kind, args.entity, args.others, args.mentions)
    _finish(plan_corrections(find_project(args.project), [wanted]), args.preview)


def _undo(args: argparse.Namespace) -> None:
    _finish(plan_undoing(find_project(args.project), args.number), args.preview)


def _finish(plan: CorrectionPlan, is_preview: bool) -> None:
    print(*plan.corrections, *(plan.effects if is_preview else carry_out(plan, None)), sep="\n")
    if is_preview:
        tell("That was a preview: nothing has changed.")


def _print_row(*cells: object) -> None:
    print(*(" ".join(str(cell).split()) for cell in cells), sep="\t")
