"""A debate's texts, with words in capitals spelled as usual, and what their capital letters say about names."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from linkers.generalist.languages import LANGUAGES, calendar_words
from linkers.generalist.lexicon import Lexicon
from linkers.generalist.spans import Excerpt, is_tokenised, paragraphs
from linkers.generalist.words import plain

REACH = 4  # tokens on each side of a word that spaCy's recogniser can see

_TOKEN = re.compile(r"(?:[^\W\d]\.){2,}|\w+(?:(?:[-&]|'(?![sS]\b))\w+)*|'[sSt]\b|\S")
_OWN_TOKEN = re.compile(r"\S+")
_BEFORE_A_SENTENCE = frozenset(".?!:;\"'“„‘«—–-•…")
_ABBREVIATION = re.compile(r"[A-Z]|Mrs?|Ms|[Dd]r|St|[Hh]on|[Pp]rof|mr")
_CASELESS = re.compile("[\u3040-\u9fff\uac00-\ud7af]")  # Chinese, Japanese and Korean


class Line(NamedTuple):
    """A paragraph as tokens."""

    place: Excerpt
    words: list[str]  # truecased
    printed: list[str]
    starts: list[int]
    capitals: list[int]  # which of the words have one
    is_shouted: bool  # all in capitals, as a headline
    labels: dict[int, str]  # the recogniser's, by token

    def end(self, at: int) -> int:
        return self.starts[at] + len(self.words[at])

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def opens_sentence(self, at: int) -> bool:
        """The full stop of an initial or of "Mr." ends none."""
        if self.word(at - 1) == "." and _ABBREVIATION.fullmatch(self.word(at - 2)):
            return False
        return not at or self.words[at - 1] in _BEFORE_A_SENTENCE


class Document:
    def __init__(self, texts: Sequence[str], lexicon: Lexicon, stop_words: Collection[str]) -> None:
        self.lexicon, self._stop_words = lexicon, stop_words
        self._offices = LANGUAGES[lexicon.language].offices
        self._never_names = calendar_words(lexicon.language).union(self._offices)
        self.printed = [plain(text) for text in texts]
        self.texts = self.printed.copy()  # truecased
        self.is_tokenised = is_tokenised(self.texts)
        self.lines = [line for place in paragraphs(self.texts) if (line := self._line(place)).words]
        self.counts: Counter[str] = Counter()  # of words as printed, but without the capitals that any word would get
        for line in self.lines:
            if not line.is_shouted:
                self.counts.update(line.words)
                self.counts.subtract(line.words[at] for at in line.capitals if line.opens_sentence(at))
        self._truecase()

    def is_common(self, word: str) -> bool:
        """Whether a word is better known without its capital."""
        lower = word.lower()
        if self.counts[lower] or self.counts[word]:
            return self.counts[lower] >= self.counts[word]
        return lower in self._stop_words or lower in self.lexicon.common_words

    def is_stop_word(self, word: str) -> bool:
        return word.lower() in self._stop_words

    def is_never_a_name(self, word: str) -> bool:
        """By itself, though it has a capital: an office, a month or a day."""
        return word.lower() in self._never_names

    def is_common_compound(self, word: str) -> bool:
        """One that has its capital from the office that it starts with: "Kamervragen", "Governments"."""
        return any(len(office) > 4 and word.lower().startswith(office) for office in self._offices)

    def excerpts(self) -> Iterator[Excerpt]:
        """The stretches around the words that may be names. Most of a debate is none, and spaCy need not read it."""
        for line in self.lines:
            text, start, end = line.place
            if _CASELESS.search(self.texts[text], start, end):
                yield line.place
                continue
            stretches: list[list[int]] = []
            for at in line.capitals:
                if line.opens_sentence(at) and line.words[at].istitle() and self.is_common(line.words[at]):
                    continue
                if not stretches or at - REACH > stretches[-1][1] + 1:
                    stretches.append([max(0, at - REACH), 0])
                stretches[-1][1] = min(at + REACH, len(line.words) - 1)
            yield from (Excerpt(text, line.starts[first], line.end(last)) for first, last in stretches)

    def _line(self, place: Excerpt) -> Line:
        text = self.texts[place.text]
        tokens = list((_OWN_TOKEN if self.is_tokenised else _TOKEN).finditer(text, place.start, place.end))
        words = [token[0] for token in tokens]
        is_shouted = text[place.start : place.end].isupper()
        return Line(place, words, words.copy(), [token.start() for token in tokens], _capitals(words), is_shouted, {})

    def _truecase(self) -> None:
        spellings = defaultdict(list)
        for word, _ in (+self.counts).most_common():
            spellings[word.upper()].append(word)
        letters: dict[int, list[str]] = {}
        for line in self.lines:
            for at in line.capitals:
                word = line.words[at]
                if len(word) > (0 if line.is_shouted else 3) and word.isupper():
                    usual = self._usual(word, spellings[word], line.is_shouted)
                    if usual != word and len(usual) == len(word):  # offsets must hold
                        line.words[at] = usual
                        if (text := line.place.text) not in letters:
                            letters[text] = list(self.texts[text])
                        letters[text][line.starts[at] : line.end(at)] = usual
            if line.is_shouted:
                line.capitals[:] = _capitals(line.words)
        for text, characters in letters.items():
            self.texts[text] = "".join(characters)

    def _usual(self, word: str, in_document: list[str], is_shouted: bool) -> str:
        if not is_shouted:
            if self.lexicon.look_up(word):  # an acronym: NICE is not Nice
                return word
            named = next((other for other in in_document if other != word and not other.islower()), None)
            return named or self.lexicon.usual_spelling(word) or word
        if in_document:
            return in_document[0]
        as_name = self.lexicon.usual_spelling(word)
        mention = self.lexicon.look_up(as_name) if as_name else None
        is_mostly_a_name = mention and mention.linked > 2 and (len(word) <= 3 or (mention.link_probability or 0) > 0.5)
        if self.is_common(word) and not is_mostly_a_name:
            return word.lower()
        return as_name or (word.title() if len(word) > 3 and "." not in word else word)


def _capitals(words: Sequence[str]) -> list[int]:
    return [at for at, word in enumerate(words) if not word.islower() and word != word.lower()]
