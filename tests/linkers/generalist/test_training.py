import random
import re

from linkers.generalist.kb.facts import LinkedText
from linkers.generalist.kb.store import ModelName
from linkers.generalist.lexicon import Lexicon
from linkers.links import Entity, EntityType, Link, LinkedSpeech

WIKI = "https://en.wikipedia.org/wiki/"


def gold(*marked, debate=""):
    """Speeches from text with [words|title] for a link, and [words|] for NIL."""
    speeches = []
    for number, source in enumerate(marked):
        first, *pieces = re.split(r"\[(.*?)\|(.*?)\]", source)
        text, links = first, []
        for words, title, rest in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
            links.append(Link(len(text), len(text) + len(words), Entity(WIKI + title) if title else None))
            text += words + rest
        speeches.append(LinkedSpeech(f"{debate}.{number}", text, tuple(links), debate=debate))
    return speeches


def test_a_little_gold_outweighs_the_prior(link, build):
    anchors, text, told = "mention|entity|count\nPerth|Perth|90\nPerth|Perth, Scotland|10", "We went to Perth.", []
    assert link("generalist", build(anchors), text) == [("Perth", "Perth")]
    kb = build(anchors, gold=gold(*["In [Perth|Perth,_Scotland]."] * 2), tell=told.append)
    assert link("generalist", kb, text) == [("Perth", "Perth, Scotland")]
    assert any("fewer than 300 links" in message for message in told)


def test_a_specialists_entities_keep_their_uris(link, build):
    ada = Entity("urn:example:visser", "Ada Visser", EntityType.PERSON, ("https://example.org/ada",), "member")
    party = Entity("urn:example:kp", "KP", same_as=(WIKI + "Coast_Party", "http://www.wikidata.org/entity/Q7"))
    rejected, abstaining = Link(0, 3, None, rejected=True), Link(0, 3, None, contenders=(ada,))
    kb = build(
        gold=[LinkedSpeech("s", "Ask Visser of KP", (rejected, abstaining, Link(4, 10, ada), Link(14, 16, party)))]
    )
    assert kb.entity(ada.uri) == kb.search("ada vis")[0] == ada
    assert set(kb.entity("Q7").uris) == set(party.uris)
    assert kb.mention("Ask") is None
    assert link("generalist", kb, "I agree with Visser.") == [("Visser", "Ada Visser")]


def test_gold_that_has_only_a_wikidata_id_counts_for_its_page(build):
    speech = LinkedSpeech("s", "Holland", (Link(0, 7, Entity("Q55")),))
    kb = build("entity|description|type|wikidata\nNetherlands||place|Q55", gold=[speech])
    assert [(sense.entity.label, sense.gold) for sense in kb.mention("Holland").senses] == [("Netherlands", 1)]


def test_an_excluded_text_leaves_the_counts_of_the_others(build):
    kb = build(gold=gold("[Perth|A] and Perth", "[Perth|B], [Perth|], [Fife|Fife]"))
    lexicon = Lexicon("en", kb)
    lexicon.exclude([LinkedText("Perth, Perth, Fife", [(0, 5, "B"), (7, 12, ""), (14, 18, "Fife")])])
    perth = lexicon.look_up("Perth")
    assert ([sense.entity.label for sense in perth.senses], perth.nil, perth.link_probability) == (["A"], 0, 0.5)
    assert not lexicon.knows("Fife")


def reports(*sentences):
    """Sixty documents, each about a ship of its own."""
    chance = random.Random(0)
    ships = ("".join(chance.choices("bdklmnrst", k=3)).title() + "ora" for _ in range(60))
    return [speech for ship in ships for speech in gold(*(each.format(ship) for each in sentences), debate=ship)]


def test_gold_teaches_what_is_a_name_and_which_sense_fits(link, build):
    kb = build(
        gold=reports(
            "The ship [{0}|] sailed to [Perth|Perth] on Deck Four.",
            "We cheered as [Perth|Perth_FC] scored against [Fife|Fife_FC].",
            "The crew of the [{0}|] lives in [Fife|Fife] and [Norway|Norway].",
        )
    )
    found = link("generalist", kb, "The ship Zelbora sailed to Perth on Deck Four.", "They wept as Perth scored again.")
    assert found == [("Zelbora", None), ("Perth", "Perth"), ("Perth", "Perth FC")]


def test_a_run_that_marks_only_some_names_does_not_teach_to_drop_the_others(link, build):
    told = []
    kb = build(gold=reports(*["We told [Visser|Ada_Visser] about Norway and Sweden."] * 6), tell=told.append)
    assert kb.weights(ModelName.SPANS) == kb.weights(ModelName.SENSES) == {}
    assert any("only 33% of the names" in message for message in told)
    assert ("Norway", "Norway") in link("generalist", kb, "We told Visser about Norway.")
    assert ("Dundee", "Dundee") in link("generalist", kb, "We told Visser about Dundee.")


def test_phrases_links_noun_phrases_that_are_usually_links(link, build):
    kb = build(
        gold=gold(
            "De [zeedijk|Dijk] bij [Den Haag|Den_Haag] moet [leven|Leven] [redden|Redding].",
            "Het leven is duur, het leven is kort, het leven is mooi, en een [haag|Heg] is groen.",
        ),
        language="nl",
    )
    found = link("phrases", kb, "Wij willen de zeedijk van Den Haag redden, voor het leven.", language="nl")
    assert [words for words, _ in found] == ["zeedijk", "Den Haag"]


def test_the_re_ranker_learns_where_an_anchor_is_a_link(link, build):
    kb = build(gold=reports(*["They play [bridge|Bridge_(game)] daily. We cross the bridge now."] * 6))
    assert link("phrases", kb, "They play bridge daily.") == [("bridge", "Bridge (game)")]
    assert link("phrases", kb, "We cross the bridge now.") == []
