"""Compares the knowledge base from a MediaWiki's API with that from its dump, on articles that it does not hold."""

from linkers.debate import Debate, Speaker, Speech
from linkers.generalist.kb import KnowledgeBase
from linkers.generalist.kb.build import build_kb
from linkers.generalist.kb.lookup import look_up_kb
from linkers.generalist.kb.wanted import Wanted
from linkers.identity import wikipedia_uri
from linkers.specialist.profiles.loading import Profiles
from linkers.systems import Resources, build_linker
from tests.environment import MODELS


def compare(wiki, batches, left_out, folder):
    """For each knowledge base: of the links with a capital, how many the generalist offers, and how many first."""
    debates = [
        Debate(str(at), (Speech(str(at), "", Speaker(), article["text"]),), language="nl")
        for at, article in enumerate(left_out)
    ]
    wanted = Wanted("nl")
    for debate in debates:
        wanted.add_debate(debate, Profiles(), MODELS, lambda message: None)
    look_up_kb(wanted, batches, folder / "api.kb", lambda message: None)
    build_kb([wiki.dump()], "nl", folder / "dump.kb")
    return {name: _offered(KnowledgeBase(folder / f"{name}.kb"), debates, left_out) for name in ("dump", "api")}


def _offered(kb, debates, articles):
    linker = build_linker("generalist", Resources(kb=kb.path, models=MODELS))
    counts = {"names": 0, "offered": 0, "first": 0}
    for debate, article in zip(debates, articles, strict=True):
        [links] = linker.link(debate)
        for gold in (link for link in article["links"] if link["mention"] != link["mention"].lower()):
            near = [link for link in links if link.start < gold["end"] and gold["start"] < link.end]
            uri = wikipedia_uri("nl", gold["page"])
            counts["names"] += 1
            counts["first"] += any(entity.uri == uri for link in near for entity in link.entities)
            counts["offered"] += any(entity.uri == uri for link in near for entity in link.entities + link.contenders)
    return counts
