import random

import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from linkers.generalist.context import features, rank_senses


def test_features_are_five_words_on_each_side_of_a_placeholder():
    text = "One, two three four five SIX (Perth) seven eight: nine ten élf twelve"
    start = text.index("Perth")
    assert " ".join(features(text, start, start + 5)) == "two three four five six @ seven eight nine ten élf"
    assert features("Perth", 0, 5) == ["@"]


@pytest.mark.parametrize("seed", range(3))
def test_the_probabilities_are_those_of_scikit_learn(build, seed):
    chance = random.Random(seed)
    counts = {title: chance.randint(1, 50) for title in "ABCD"}

    def context(vocabulary):
        before, after = ([f"w{chance.randrange(vocabulary)}" for _ in range(chance.randint(0, 5))] for _ in range(2))
        return " ".join([*before, "@", *after])

    titles = chance.choices("ABC", k=40)  # D has no contexts
    contexts = [context(30) for _ in titles]
    kb = build(
        "mention|entity|count\nother|A|1\nother|B|1\n" + "\n".join(f"M|{title}|{n}" for title, n in counts.items()),
        "mention|entity|context\nother|A|w1 w31 @\n" + "\n".join(map("M|{}|{}".format, titles, contexts)),
    )
    vectoriser = CountVectorizer(token_pattern=r"\S+")
    peer = MultinomialNB(class_prior=[count / sum(counts.values()) for count in counts.values()])
    peer.partial_fit(vectoriser.fit_transform(contexts), titles, classes=list(counts))

    for unseen in (context(40) for _ in range(30)):
        start = unseen.index("@")
        words = features(unseen.replace("@", "M"), start, start + 1)
        ranked = {sense.entity.label: p for sense, p in rank_senses(kb, kb.mention("M"), words)}
        [expected] = peer.predict_proba(vectoriser.transform([unseen]))
        assert ranked == pytest.approx(dict(zip(counts, expected, strict=True)))
        assert list(ranked.values()) == sorted(ranked.values(), reverse=True)
