import random

import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from linkers.generalist.context_model import ContextModel, context_words


def test_features_are_five_words_on_each_side_of_a_placeholder():
    text = "One, two three four five SIX (Perth) seven eight: nine ten élf twelve"
    start = text.index("Perth")
    assert " ".join(context_words(text, start, start + 5)) == "two three four five six @ seven eight nine ten élf"
    assert context_words("Perth", 0, 5) == ["@"]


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

    mention = kb.mention("M")
    senses = sorted(mention.senses, key=lambda sense: sense.entity.label)
    priors = {sense.id: sense.links / mention.links for sense in senses}
    model = ContextModel(kb.word_counts(mention.id))
    for unseen in (context(40) for _ in range(30)):
        start = unseen.index("@")
        words = context_words(unseen.replace("@", "M"), start, start + 1)
        [expected] = peer.predict_proba(vectoriser.transform([unseen]))
        assert model.probabilities(priors, words) == pytest.approx(list(expected))


def test_a_context_can_be_taken_back_out():
    priors, words = {1: 0.5, 2: 0.5}, ["tay", "@"]
    before = ContextModel({1: {"@": 1, "fife": 1}, 2: {"@": 1, "tay": 1}})
    after = ContextModel({1: {"@": 2, "fife": 1, "tay": 1}, 2: {"@": 1, "tay": 1}})
    assert after.without(1, words).probabilities(priors, words) == before.probabilities(priors, words)
    assert before.without(1, words) is before
