"""Links any named entity to Wikipedia.

Each builder imports its linker when called, so that opening or building a knowledge base does not wait for spaCy.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from linkers.systems import Linker, Resources


def titles(resources: "Resources") -> "Linker":
    from linkers.generalist.baselines import ByTitle

    return ByTitle(resources)


def prior(resources: "Resources") -> "Linker":
    from linkers.generalist.baselines import ByPrior

    return ByPrior(resources)


def context(resources: "Resources") -> "Linker":
    from linkers.generalist.baselines import ByContext

    return ByContext(resources)


def phrases(resources: "Resources") -> "Linker":
    from linkers.generalist.phrase_linker import Phrases

    return Phrases(resources)


def generalist(resources: "Resources") -> "Linker":
    from linkers.generalist.linker import Generalist

    return Generalist(resources)
