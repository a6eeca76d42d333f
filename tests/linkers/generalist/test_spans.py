import pytest

from linkers.generalist.languages import LANGUAGES
from linkers.generalist.spacy_models import annotate, load_recogniser
from linkers.generalist.spans import NameSpan, recognise, split_paragraphs, trim

TITLES = {"The Hague", "Lloyd's"}


@pytest.mark.parametrize(
    ("language", "marked", "expected"),
    [
        ("en", "I asked [the European Union's] envoy", "European Union"),
        ("en", "No. [The European Union 's] envoy", "European Union"),
        ("en", "[the Netherlands’] coast", "Netherlands"),
        ("en", "[Theresa Vale] spoke", "Theresa Vale"),
        ("en", "[The Hague's] court", "The Hague"),
        ("en", "It went to [the Lloyd's] market", "Lloyd's"),
        ("en", 'They call it ["Albion"]', "Albion"),
        ("en", "to [the] coast", None),
        ("en", "under [2.1]", None),
        ("nl", "in [de Tweede Kamer]", "Tweede Kamer"),
        ("nl", "volgens minister [De Wit]", "De Wit"),
        ("nl", "volgens [de heer De Wit]", "De Wit"),
        ("nl", "en [Mevrouw Visser]", "Visser"),
        ("nl", "van de [KvK.]", "KvK"),
        ("en", "in the [U.S.]", "U.S."),
        ("nl", "in [Den Haag]", "Den Haag"),
        ("fr", "dans [l’Union européenne]", "Union européenne"),
        ("fi", "[Helsinki]", "Helsinki"),
    ],
)
def test_a_name_loses_its_article_and_possessive(language, marked, expected):
    text = marked.replace("[", "").replace("]", "")
    found = NameSpan(marked.index("["), marked.index("]") - 1, "ORG")
    name = trim(text, found, LANGUAGES[language], TITLES.__contains__)
    assert (name and text[name.start : name.end]) == expected


def test_offsets_hold_across_paragraphs_and_in_a_very_long_one(models):
    text = "🙂 Thanks.\n" + "We sold more fish to Germany this year. " * 200 + "\n" + "x" * 7000 + "\nI like France."
    [names, none] = recognise(load_recogniser("en", models, print), [text, ""], split_paragraphs([text, ""]))
    assert [text[name.start : name.end] for name in names if name.type == "place"] == ["Germany"] * 200 + ["France"]
    assert none == []


def test_text_with_its_own_tokens_keeps_them(models):
    texts = ["The London-based firm  left Germany , and  France 's banks followed ."]
    [names] = recognise(load_recogniser("en", models, print), texts, split_paragraphs(texts))
    found = {texts[0][name.start : name.end] for name in names}
    assert "Germany" in found
    assert "London" not in found


@pytest.mark.parametrize("language", ["en", "nl"])
def test_the_entities_are_those_of_spacys_own_pipeline(models, language):
    nlp = load_recogniser(language, models, print)
    names = ["Ada de Wit", "the Bank of England", "Den Haag", "3 May 2019", "NATO", "nobody"]
    texts = [" ", *names, *(f"Then {a} wrote{' again' * len(b)} to {b}." for a in names for b in names)]
    expected = [[NameSpan(span.start_char, span.end_char, span.label_) for span in doc.ents] for doc in nlp.pipe(texts)]
    assert sum(map(len, expected)) > len(texts)
    assert recognise(nlp, texts, split_paragraphs(texts)) == expected


@pytest.mark.parametrize("texts", [[""], ["", "She flew to London.", ""]])
def test_a_text_without_tokens_has_no_entities(models, texts):
    nlp = load_recogniser("en", models, print)
    docs = annotate(nlp, list(map(nlp.make_doc, texts)))
    assert [[span.text for span in doc.ents] for doc in docs] == [["London"] if text else [] for text in texts]
