"""Links any named entity to Wikipedia."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from linkers.systems import Linker, Resources


def generalist(resources: "Resources") -> "Linker":
    # Imported here, so that opening or building a knowledge base does not wait for spaCy.
    from linkers.generalist.linker import Generalist

    return Generalist(resources)
