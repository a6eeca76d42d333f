from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmark.annotation.answers import Answer, AnswerStep, PhraseSpan, phrases_of_annotator
from benchmark.annotation.consensus import ConsensusStatus, gold_answers, merge_answers
from linkers.identity import Identity
from linkers.links import Entity, Verdict

X, Y = Entity("urn:test:x"), Entity("urn:test:y")
WHOLE, LEFT, RIGHT = PhraseSpan(1, 0, 18), PhraseSpan(1, 0, 9), PhraseSpan(1, 10, 18)
OTHER_PARTS = (PhraseSpan(1, 0, 13), PhraseSpan(1, 14, 18))


def link(place, seat, *entities, **fields):
    return Answer(place, Verdict.LINK, entities, seat=seat, revision=1, **fields)


def split(seat, parts=(LEFT, RIGHT), **fields):
    return Answer(WHOLE, Verdict.NOT_A_MENTION, parts=parts, seat=seat, revision=1, **fields)


def merged(pooled, *answers):
    answers = [replace(answer, order=order) for order, answer in enumerate(answers, 1)]
    identity = Identity(entity for answer in answers for entity in answer.entities)
    return {entry.place: entry.status for entry in merge_answers(dict.fromkeys(pooled, 1), answers, {1, 2}, identity)}


def test_two_uris_of_one_entity_agree():
    page = Entity("https://nl.wikipedia.org/wiki/Den_Haag", same_as=("http://www.wikidata.org/entity/Q1",))
    item = Entity("https://www.wikidata.org/wiki/Q1")
    assert merged([WHOLE], link(WHOLE, 1, page), link(WHOLE, 2, item)) == {WHOLE: ConsensusStatus.AGREED}


def test_namesakes_do_not_agree():
    one, other = replace(X, label="Pike"), replace(Y, label="Pike")
    assert merged([WHOLE], link(WHOLE, 1, one), link(WHOLE, 2, other)) == {WHOLE: ConsensusStatus.DISPUTED}


def gold(pooled, *answers):
    answers = [replace(answer, order=order) for order, answer in enumerate(answers, 1)]
    return list(gold_answers(merge_answers(dict.fromkeys(pooled, 1), answers, {1, 2}, Identity([X, Y]))))


@pytest.mark.parametrize(("pooled", "wide"), [([], link(WHOLE, 1, X)), ([LEFT], link(LEFT, 1, X, span=WHOLE))])
def test_different_spans_come_up_and_either_can_be_chosen(pooled, wide):
    independent = [wide, link(LEFT, 2, X)]
    assert merged(pooled, *independent) == {LEFT: ConsensusStatus.SPANS}
    for span in (WHOLE, None):
        proposals = [link(LEFT, seat, X, span=span, step=AnswerStep.PROPOSAL) for seat in (1, 2)]
        assert gold(pooled, *independent, *proposals) == [span or LEFT]
    countered = [link(LEFT, 1, X, span=WHOLE, step=AnswerStep.PROPOSAL), link(LEFT, 2, X, step=AnswerStep.PROPOSAL)]
    assert merged(pooled, *independent, *countered) == {LEFT: ConsensusStatus.PROPOSED}


def test_a_widened_mention_replaces_a_rejection_but_not_a_mention():
    wide = [link(LEFT, seat, X, span=WHOLE) for seat in (1, 2)]
    rejected = [Answer(RIGHT, Verdict.NOT_A_MENTION, seat=seat, revision=1) for seat in (1, 2)]
    assert gold([LEFT, RIGHT], *rejected, *wide) == [WHOLE]
    ruling = link(RIGHT, None, Y, step=AnswerStep.RULING)
    assert merged([LEFT, RIGHT], *rejected, *wide, ruling)[RIGHT] == ConsensusStatus.OVERLAPPING


def test_moving_an_edge_after_the_decision_makes_it_stale():
    history = [link(LEFT, 1, X), link(LEFT, 2, X), link(LEFT, None, X, step=AnswerStep.RULING)]
    assert merged([LEFT], *history, link(LEFT, 2, X, span=WHOLE)) == {LEFT: ConsensusStatus.STALE}


def test_one_long_mention_matches_only_one_of_two_short_ones():
    statuses = merged([], link(WHOLE, 1, X), link(LEFT, 2, X), link(RIGHT, 2, X))
    assert statuses == {LEFT: ConsensusStatus.SPANS, RIGHT: ConsensusStatus.DISPUTED}


def test_parts_come_up_only_once_the_split_is_settled():
    independent = [split(1), link(LEFT, 1, X), link(RIGHT, 1, Y), link(WHOLE, 2, X)]
    assert merged([WHOLE], *independent) == {WHOLE: ConsensusStatus.DISPUTED}
    assert merged([WHOLE], *independent, link(WHOLE, None, X, step=AnswerStep.RULING)) == {WHOLE: ConsensusStatus.RULED}
    assert merged([WHOLE], *independent, split(None, step=AnswerStep.RULING)) == {
        WHOLE: ConsensusStatus.RULED,
        LEFT: ConsensusStatus.DISPUTED,
        RIGHT: ConsensusStatus.DISPUTED,
    }


def test_a_split_that_nobody_made_before_still_asks_for_its_parts():
    statuses = merged([WHOLE], link(WHOLE, 1, X), link(WHOLE, 2, Y), split(None, step=AnswerStep.RULING))
    assert statuses[LEFT] == statuses[RIGHT] == ConsensusStatus.DISPUTED


def test_a_split_in_another_place_is_another_answer():
    independent = [split(1), split(2, OTHER_PARTS)]
    assert merged([WHOLE], *independent) == {WHOLE: ConsensusStatus.DISPUTED}
    countered = [split(1, step=AnswerStep.PROPOSAL), split(2, OTHER_PARTS, step=AnswerStep.PROPOSAL)]
    assert merged([WHOLE], *independent, *countered) == {WHOLE: ConsensusStatus.PROPOSED}


def test_the_parts_are_those_of_the_split_that_was_settled():
    independent = [answer for seat in (1, 2) for answer in (split(seat), link(LEFT, seat, X), link(RIGHT, seat, Y))]
    rulings = [link(LEFT, None, Y, step=AnswerStep.RULING), split(None, OTHER_PARTS, step=AnswerStep.RULING)]
    assert merged([WHOLE], *independent, *rulings) == {WHOLE: ConsensusStatus.RULED} | dict.fromkeys(
        OTHER_PARTS, ConsensusStatus.DISPUTED
    )


def test_of_two_overlapping_mentions_only_one_is_settled():
    middle = PhraseSpan(1, 7, 12)
    independent = [link(LEFT, 1, Y), link(RIGHT, 1, X), link(middle, 2, X)]
    accepted = link(LEFT, None, Y, step=AnswerStep.RULING)
    independent.append(link(middle, None, X, step=AnswerStep.RULING))
    assert merged([], *independent, accepted) == {middle: ConsensusStatus.RULED, LEFT: ConsensusStatus.OVERLAPPING}
    rejected = Answer(middle, Verdict.NOT_A_MENTION, step=AnswerStep.RULING)
    assert merged([], *independent, accepted, rejected) == {middle: ConsensusStatus.RULED, LEFT: ConsensusStatus.RULED}


def test_a_discussion_keeps_its_place_when_a_shorter_span_is_marked():
    history = [link(WHOLE, 1, X), link(WHOLE, None, X, step=AnswerStep.RULING), link(LEFT, 2, X)]
    assert merged([], *history) == {WHOLE: ConsensusStatus.RULED}


def test_a_stale_decision_needs_two_people_again():
    proposal = [link(WHOLE, seat, X, step=AnswerStep.PROPOSAL) for seat in (1, 2)]
    history = [link(WHOLE, 1, X), link(WHOLE, 2, Y), *proposal, link(WHOLE, 2, X, Y)]
    assert merged([WHOLE], *history) == {WHOLE: ConsensusStatus.STALE}
    assert merged([WHOLE], *history, proposal[0]) == {WHOLE: ConsensusStatus.PROPOSED}
    assert merged([WHOLE], *history, *proposal) == {WHOLE: ConsensusStatus.CONFIRMED}


places = st.builds(lambda start, length: PhraseSpan(1, start, start + length), st.integers(0, 40), st.integers(1, 8))
actions = st.one_of(
    st.builds(link, st.sampled_from([WHOLE, LEFT, RIGHT]) | places, st.just(1), st.sampled_from([X, Y])),
    st.builds(Answer, st.sampled_from([WHOLE, LEFT]) | places, st.none(), seat=st.just(1)),
    st.just(split(1)),
)


@given(st.lists(actions, max_size=12))
def test_a_reading_holds_every_pooled_phrase_and_no_overlap(answers):
    found = phrases_of_annotator({WHOLE: 1}, [replace(answer, order=order) for order, answer in enumerate(answers)])
    assert WHOLE in found
    apart = [place for place, answer in found.items() if not (answer and answer.parts)]
    assert not any(one.overlaps(other) for one, other in combinations(apart, 2))


@given(st.lists(actions, max_size=12))
def test_annotators_who_did_the_same_agree_on_exactly_what_they_did(answers):
    own = phrases_of_annotator({WHOLE: 1}, [replace(answer, order=order) for order, answer in enumerate(answers)])
    statuses = merged([WHOLE], *answers, *(replace(answer, seat=2) for answer in answers))
    assert {place for place, status in statuses.items() if status == ConsensusStatus.AGREED} == {*filter(own.get, own)}
