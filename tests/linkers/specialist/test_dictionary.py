from hypothesis import given
from hypothesis import strategies as st

from linkers.specialist import name_search
from linkers.specialist.name_search import Dictionary, NameEntry
from linkers.specialist.profiles.inflection import Inflection, Paradigm


def found(text, *entries):
    return [text[start:end] for start, end, _ in Dictionary(entries).find(text)]


def test_a_rejected_longer_match_does_not_hide_a_shorter_one():
    assert found("Kust Partijen", NameEntry("Kust", 1), NameEntry("Kust Partij", 2)) == ["Kust"]


def test_offsets_survive_letters_that_grow_in_lower_case():
    assert found("İİ 😀 kp", NameEntry("KP", 1)) == ["kp"]


def test_an_empty_dictionary_finds_nothing():
    assert found("anything") == []


@given(st.lists(st.from_regex(r"[ab]{1,2}( [ab]{1,2})?", fullmatch=True), min_size=1), st.text("abAB -"))
def test_matches_are_those_of_a_plain_scan(names, text):
    expected, at = [], 0
    while at < len(text):
        padded = f" {text} "
        ends = [
            at + len(name)
            for name in names
            if text.lower().startswith(name, at)
            and not padded[at].isalnum()
            and not padded[at + len(name) + 1].isalnum()
        ]
        expected += [text[at : max(ends)]] if ends else []
        at = max(ends, default=at + 1)
    assert found(text, *(NameEntry(name, name) for name in names)) == expected


def test_a_table_too_large_for_a_dfa_finds_the_same(monkeypatch):
    monkeypatch.setattr(name_search, "MOST_FOR_A_DFA", 1)
    dictionary = Dictionary([NameEntry("Vale", 1), NameEntry("Ada Vale", 2), NameEntry("", 3)])
    assert dictionary.find("😀 Ada Vale, Vales, vale") == [(2, 10, [2]), (19, 23, [1])]


def test_an_inflected_name_is_placed_at_its_own_word_and_not_inside_a_longer_one():
    dictionary = Dictionary([NameEntry("pan", 1)], Inflection((Paradigm("a"),)))
    assert dictionary.find("pana kampana panama pana") == [(0, 4, [1]), (20, 24, [1])]
