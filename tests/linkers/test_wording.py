from linkers.wording import words_around


def test_the_context_of_a_span_has_whole_words_and_shows_where_it_is_cut():
    text = "Yesterday the Harbour Party spoke against ferries."
    assert words_around(text, 14, 27, 9) == ("… the ", " spoke …")
    assert words_around(text, 14, 27, 30) == ("Yesterday the ", " spoke against ferries.")
