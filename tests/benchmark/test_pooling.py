from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from benchmark.annotation.candidate_order import Presence, order_candidates
from benchmark.pooling import pool
from linkers.identity import Identity
from linkers.links import Entity, EntityType, Link, overlaps

ENTITIES = [Entity(f"urn:test:{name}") for name in "abcd"]
links = st.lists(
    st.builds(
        lambda start, length, entity: Link(start, start + length, entity),
        st.integers(0, 60),
        st.integers(1, 9),
        st.none() | st.sampled_from(ENTITIES),
    )
)


@given(links)
def test_each_link_lies_in_one_phrase_that_offers_its_entity(links):
    phrases = pool(links, Identity())
    assert all(one.end <= other.start for one, other in pairwise(phrases))
    for link in links:
        [phrase] = [phrase for phrase in phrases if overlaps(phrase, link)]
        assert phrase.start <= link.start < link.end <= phrase.end
        assert not link.entity or phrase.candidates.count(link.entity) == 1


@given(links, links)
def test_later_links_move_no_phrase(first, later):
    fixed = [(phrase.start, phrase.end) for phrase in pool(first, Identity())]
    phrases = pool(first + later, Identity(), fixed)
    assert set(fixed) <= {(phrase.start, phrase.end) for phrase in phrases}
    assert all(one.end <= other.start for one, other in pairwise(phrases))
    assert all(any(overlaps(phrase, link) for phrase in phrases) for link in later)


def test_links_that_only_touch_stay_apart_and_spellings_of_a_uri_merge():
    page, resource = Entity("https://nl.wikipedia.org/wiki/Den_Haag"), Entity("http://nl.dbpedia.org/resource/Den_Haag")
    phrases = pool([Link(0, 4, page), Link(2, 8, resource), Link(8, 9, None, contenders=(page,))], Identity())
    assert [(phrase.start, phrase.end, len(phrase.candidates)) for phrase in phrases] == [(0, 8, 1), (8, 9, 1)]


def person(number, name, description="member"):
    return Entity(f"urn:test:{number}", name, EntityType.PERSON, description=description)


def test_among_200_namesakes_the_pooled_one_is_still_listed():
    namesakes = [person(number, f"A{number} Pike") for number in range(200)]
    listed = order_candidates("Mr Pike", [namesakes[-1]], namesakes, [])
    assert len(listed) == 9
    assert namesakes[-1] in listed


def test_whoever_is_present_leads_and_being_pooled_gives_no_head_start():
    present, absent = person(1, "Jonas Pike"), person(2, "Barnaby Pike")
    orders = [
        order_candidates("Mr Pike", pooled, [absent, present], [Presence(present, "", False)])
        for pooled in ([absent], [present], [])
    ]
    assert orders == [[present, absent]] * 3


def test_a_name_outweighs_the_office_of_someone_present():
    present, named = person(1, "Rufus Penhallow", "minister (Transport)"), person(2, "Jonas Pike")
    assert order_candidates("Minister Pike", [], [named], [Presence(present, "", True)]) == [named, present]


def test_the_party_of_someone_present_leads_and_an_acronym_is_no_prefix():
    party = Entity("urn:test:party", "Sea Party (Doggerney)", EntityType.ORGANISATION, description="party")
    spain, sea = Entity("urn:test:spain", "Spain"), Entity("urn:test:sea", "Sea")
    member = Presence(person(1, "Jonas Pike"), "", False, "Sea")
    assert order_candidates("SP", [party], [spain], []) == [party, spain]
    assert order_candidates("Sea", [party], [sea], [member]) == [party, sea]


def test_an_office_offers_its_holder_but_a_party_not_its_members():
    minister = person(1, "Rufus Penhallow", "minister (Transport) since 2010 · Daylight")
    assert order_candidates("the Minister", [], [], [Presence(minister, "", True)]) == [minister]
    assert order_candidates("Daylight", [], [], [Presence(minister, "", True)]) == []
