"""Readers of proceedings, one for each XML format, found by root element."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from linkers.proceedings import bundestag, handelingen, politicalmashup, theyworkforyou, vlos
from linkers.proceedings.contents import Contents
from linkers.proceedings.parlamint import corpus, sitting
from linkers.proceedings.parlamint.people import TEI
from linkers.proceedings.xml import Element

Reader = Callable[[Element, Path], Contents]


def make_readers() -> dict[str, Reader]:
    """The readers by root tag, for one pass over some files: they remember the companions that files share."""
    companions = corpus.Companions()
    return {
        "root": politicalmashup.read,
        politicalmashup.PM + "root": politicalmashup.read,
        vlos.VLOS + "vlosCoreDocument": vlos.read,
        handelingen.ROOT: handelingen.Reader(),
        theyworkforyou.ROOT: theyworkforyou.read,
        bundestag.ROOT: bundestag.read,
        TEI + "TEI": partial(sitting.read, companions=companions),
        corpus.CORPUS: companions.read_list,
        corpus.PERSONS: companions.read_list,
        corpus.ORGANISATIONS: companions.read_list,
    }
