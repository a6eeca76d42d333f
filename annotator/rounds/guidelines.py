"""A project's guidelines: Markdown, with every version kept."""

import difflib
import re
from functools import lru_cache

from django.db import transaction
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from annotator.rounds.models import Project, Seat
from annotator.rounds.stages import lock_project
from annotator.site.models import User
from linkers.errors import UserError

LONGEST_GUIDELINES = 100_000
MOST_VERSIONS = 500  # each is a file in a release
_MOST_WORDS_COMPARED = 400  # comparing words takes quadratic time, so a longer passage is shown whole

STARTING_GUIDELINES = """\
Say who or what each highlighted phrase refers to, **on the day of the debate**.

## Link

- Names of people, parties, organisations, places, laws and events.
- People who are mentioned by their office: "the minister" is whoever is meant there and then.
- "The House" and "the Government": the house or the cabinet that is meant there and then.
- Names used as adjectives or in compounds: "Dutch farmers", "the Labour benches".

## Do not link

- Pronouns: "he", "she", "they".
- Metaphors: "this is his Waterloo".
- The chair, when merely addressed: "Madam Speaker, ...".
- Common words that happen to look like a name.

## When in doubt

- If a highlight cuts a name short, or takes in other words, move its edges.
- If several candidates are equally right, choose them all.
- A real mention of something that has no page or entry is *not in a knowledge base*.
- Flag a phrase to discuss it in the consensus round.
"""


@transaction.atomic
def revise_guidelines(project: Project, text: str, author: User | None, based_on: int | None = None) -> None:
    """Store the text as the next version, unless it is unchanged. `based_on` is the latest that its author knew of."""
    require_guidelines(project)
    if "\0" in text:
        raise UserError("Guidelines cannot hold null characters.")
    text = "\n".join(text.strip().splitlines())
    if len(text) > LONGEST_GUIDELINES:
        raise UserError(f"Guidelines have at most {LONGEST_GUIDELINES:,} characters.")
    lock_project(project.pk)
    last = project.guidelines.order_by("version").last()
    if last and last.text == text:
        return
    if last and based_on not in (None, last.version):
        raise UserError(f"Version {last.version} was saved meanwhile. Read it; saving again puts your text after it.")
    version = last.version + 1 if last else 1
    if version > MOST_VERSIONS:
        raise UserError(f"Guidelines have at most {MOST_VERSIONS} versions.")
    project.guidelines.create(version=version, text=text, author=author)
    if author:
        project.seats.filter(user=author, guidelines_read=version - 1).update(guidelines_read=version)


def require_guidelines(project: Project) -> None:
    if project.is_imported:
        raise UserError(f"{project.name} was imported. Its guidelines are in its release.")


def has_unread_guidelines(seat: Seat | None) -> bool:
    """Whether there is a later version than the seat's annotator has been shown."""
    return bool(seat and seat.project.guidelines.filter(version__gt=max(seat.guidelines_read, 1)).exists())


def changed_passages(before: str, after: str) -> list[SafeString]:
    """The lines that differ, with the removed words in <del> and the new ones in <ins>."""
    old, new = before.splitlines(), after.splitlines()
    return [
        _mark_words("\n".join(old[i:j]).strip(), "\n".join(new[k:m]).strip())
        for action, i, j, k, m in difflib.SequenceMatcher(None, old, new).get_opcodes()
        if action != "equal" and "".join(old[i:j] + new[k:m]).strip()
    ]


def _mark_words(before: str, after: str) -> SafeString:
    old, new = (re.findall(r"\w+|\W", text) for text in (before, after))
    matcher = difflib.SequenceMatcher(None, old, new, autojunk=False)
    if len(old) + len(new) > 4 * _MOST_WORDS_COMPARED or matcher.ratio() < 0.6:
        return format_html_join("\n", "<{0}>{1}</{0}>", (p for p in (("del", before), ("ins", after)) if p[1]))
    parts = []
    for action, i, j, k, m in matcher.get_opcodes():
        pieces = [("span", old[i:j])] if action == "equal" else [("del", old[i:j]), ("ins", new[k:m])]
        parts += [(tag, "".join(words)) for tag, words in pieces if words]
    return format_html_join("", "<{0}>{1}</{0}>", parts)


@lru_cache(maxsize=32)
def as_html(markdown: str) -> SafeString:
    """Raw HTML stays text, and images are left out because they would be fetched from elsewhere."""
    from markdown_it import MarkdownIt

    return SafeString(MarkdownIt("js-default").disable("image").render(markdown))
