"""A project's guidelines: Markdown, with every version kept."""

from functools import lru_cache

from django.db import transaction
from django.utils.safestring import SafeString

from annotator.rounds.models import Project
from annotator.rounds.stages import lock_project
from annotator.site.models import User
from linkers.errors import UserError

LONGEST_GUIDELINES = 100_000

STARTING_GUIDELINES = """\
Say who or what each highlighted phrase refers to, **on the day of the debate**.

## Link

- Names of people, parties, organisations, places, laws and events.
- People who are mentioned by their office: "the minister" is whoever is meant there and then.
- Names used as adjectives or in compounds: "Dutch farmers", "the Labour benches".

## Do not link

- Pronouns: "he", "she", "they".
- Metaphors: "this is his Waterloo".
- The chair, when merely addressed: "Madam Speaker, ...".
- Common words that happen to look like a name.

## When in doubt

- The exact boundaries of a highlight do not count. Judge the mention that it covers.
- If several candidates are equally right, choose them all.
- A real mention of something that has no page or entry is *not in a knowledge base*.
- Flag a phrase to discuss it in the consensus round.
"""


@transaction.atomic
def revise_guidelines(project: Project, text: str, author: User | None) -> None:
    """Store the text as the next version, unless it is unchanged."""
    if "\0" in text:
        raise UserError("Guidelines cannot hold null characters.")
    text = "\n".join(text.strip().splitlines())
    if len(text) > LONGEST_GUIDELINES:
        raise UserError(f"Guidelines have at most {LONGEST_GUIDELINES:,} characters.")
    lock_project(project.pk)
    last = project.guidelines.order_by("version").last()
    if not last or last.text != text:
        project.guidelines.create(version=last.version + 1 if last else 1, text=text, author=author)


@lru_cache(maxsize=32)
def as_html(markdown: str) -> SafeString:
    """Raw HTML stays text, and images are left out because they would be fetched from elsewhere."""
    from markdown_it import MarkdownIt

    return SafeString(MarkdownIt("js-default").disable("image").render(markdown))
