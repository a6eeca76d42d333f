from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from benchmark.pooling import pool
from linkers.identity import Identity
from linkers.links import Entity, Link, overlaps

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
