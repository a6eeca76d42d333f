"""The learned combination learns whom to trust, and is never scored on what it learned from."""

from dataclasses import replace

from benchmark import score
from linkers.combination import proposals
from linkers.links import Entity, Link, LinkedSpeech

TEXT = "Smit met the board"
SMIT, OTHER, BOARD = (Entity(f"urn:{name}") for name in ("smit", "other", "board"))


def speeches(links_of, debates=12):
    return [LinkedSpeech(f"s{n}", TEXT, tuple(links_of(n)), debate=f"d{n}") for n in range(debates)]


def test_it_takes_from_each_system_what_that_one_is_good_at():
    gold = speeches(lambda n: [Link(0, 4, SMIT), Link(13, 18, BOARD)])
    runs = {
        "names": speeches(lambda n: [Link(0, 4, SMIT), Link(13, 18, OTHER)]),
        "nouns": speeches(lambda n: [Link(0, 4, OTHER), Link(13, 18, BOARD)]),
    }
    report = score(gold, runs, with_orders=True)
    assert report.ranked()[0].overall.f1 == 0.5
    assert report.learned.overall[:3] == (24, 0, 0)
    assert report.learner.combination.weights["It has no capital, and nouns proposes it"] > 0


def test_a_debates_own_gold_does_not_change_what_is_kept_in_it():
    """In each pair of debates the gold is opposite, so only a look at the answer could get one right."""
    runs = {"a": speeches(lambda n: [Link(0, 4, SMIT)], 2), "b": speeches(lambda n: [Link(0, 4, OTHER)], 2)}
    gold = speeches(lambda n: [Link(0, 4, (SMIT, OTHER)[n])], 2)
    assert score(gold, runs, with_orders=True).learned.overall[:3] == (0, 2, 2)


def test_one_debate_has_no_learned_combination():
    one = speeches(lambda n: [Link(0, 4, SMIT)], 1)
    assert score(one, {"a": one, "b": one}, with_orders=True).learned is None


def test_systems_that_are_always_right_stay_so():
    right = speeches(lambda n: [Link(0, 4, SMIT), Link(13, 18, None)], 3)
    assert score(right, {"a": right, "b": right}, with_orders=True).learned.overall[:3] == (3, 0, 0)
    assert score(right, {"a": right, "b": right}, with_orders=True, require_nil=True).learned.overall[:3] == (6, 0, 0)


def test_identifiers_that_a_projects_gold_joined_do_not_give_its_answers_away():
    """A release joins two systems' identifiers only for the entities in its gold, which is what was asked about."""

    def links(debate, own, other, is_joined):
        for place, start in enumerate((5, 9)):
            uri, joined = (f"urn:x:{kind}{debate}-{place}" for kind in (own, other))
            is_in_gold = place == debate % 2
            yield Link(start, start + 3, Entity(uri, same_as=(joined,) * (is_joined and is_in_gold)))

    def learned(is_joined):
        runs = {a: speeches(lambda n, a=a, b=b: links(n, a, b, is_joined)) for a, b in ("ab", "ba")}
        return score(gold, runs, with_orders=True).learned.overall[:3]

    gold = speeches(lambda n: [replace(list(links(n, "a", "b", True))[n % 2], different_from=())])
    assert learned(is_joined=True) == learned(is_joined=False) != (12, 0, 0)


def test_an_entity_is_remembered_by_its_own_uri_whatever_else_it_is_called():
    """A corpus run's links have other same-as URIs than those of the release that was learned from."""
    [[alone]], [[joined]] = (
        proposals(["a"], [(TEXT, [[Link(0, 4, replace(SMIT, same_as=same_as))]])]) for same_as in ((), ("urn:a",))
    )
    assert alone.features == joined.features


def test_runs_whose_texts_differ_in_length_combine_on_a_gold_without_text():
    gold = [replace(speech, text="") for speech in speeches(lambda n: [Link(0, 4, SMIT), Link(13, 18, BOARD)])]
    runs = {
        "short": speeches(lambda n: [Link(0, 4, SMIT)]),
        "long": [
            replace(speech, text=f"{TEXT} in Oxmoor")
            for speech in speeches(lambda n: [Link(13, 18, BOARD), Link(22, 28, OTHER)])
        ],
    }
    assert score(gold, runs, with_orders=True).learned.overall[:3] == (24, 0, 0)
