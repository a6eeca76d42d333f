"""A debate's texts, tokenised and truecased, and what their capital letters say about names."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from linkers.generalist.languages import LANGUAGES, calendar_words
from linkers.generalist.lexicon import Lexicon
from linkers.generalist.spans import Excerpt, is_tokenised, split_paragraphs
from linkers.generalist.words import straighten

SPACY_WINDOW = 4  # tokens on each side of a word that spaCy's recogniser can see

_TOKEN = re.compile(r"(?:[^\W\d]\.){2,}|\w+(?:(?:[-&]|'(?![sS]\b))\w+)*|'[sSt]\b|\S")
_SPACED_TOKEN = re.compile(r"\S+")
_BEFORE_A_SENTENCE = frozenset(".?!:;\"'“„‘«—–-•…")
_ABBREVIATION = re.compile(r"[A-Z]|Mrs?|Ms|[Dd]r|St|[Hh]on|[Pp]rof|mr")
_CASELESS = re.compile("[\u3040-\u9fff\uac00-\ud7af]")  # Chinese, Japanese and Korean


class Paragraph(NamedTuple):
    """A paragraph as tokens."""

    excerpt: Excerpt
    words: list[str]  # truecased
    printed: list[str]
    starts: list[int]
    capitals: list[int]  # the indexes of the words that have a capital letter
    is_all_caps: bool  # as in a headline
    labels: dict[int, str]  # spaCy's entity labels, by index

    def end(self, at: int) -> int:
        return self.starts[at] + len(self.words[at])

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def opens_sentence(self, at: int) -> bool:
        """Whether the word starts a sentence. The full stop of an initial or of "Mr." does not end one."""
        if self.word(at - 1) == "." and _ABBREVIATION.fullmatch(self.word(at - 2)):
            return False
        return not at or self.words[at - 1] in _BEFORE_A_SENTENCE


class Document:
    def __init__(self, texts: Sequence[str], lexicon: Lexicon, stop_words: Collection[str]) -> None:
        self.lexicon, self._stop_words = lexicon, stop_words
        offices = LANGUAGES[lexicon.language].offices
        self._long_offices = tuple(office for office in offices if len(office) > 4)
        self._offices_and_dates = calendar_words(lexicon.language).union(offices)
        self.printed = [straighten(text) for text in texts]
        self.texts = self.printed.copy()  # truecased
        self.is_tokenised = is_tokenised(self.texts)
        self.paragraphs = [
            paragraph for excerpt in split_paragraphs(self.texts) if (paragraph := self._paragraph(excerpt)).words
        ]
        # Headlines and the capitalised first words of sentences do not show a word's usual case, and are not counted.
        self.counts: Counter[str] = Counter()
        for paragraph in self.paragraphs:
            if not paragraph.is_all_caps:
                self.counts.update(paragraph.words)
                self.counts.subtract(paragraph.words[at] for at in paragraph.capitals if paragraph.opens_sentence(at))
        self._truecase()

    def is_common(self, word: str) -> bool:
        """Whether a word is more usual in lower case than with a capital."""
        lower = word.lower()
        if self.counts[lower] or self.counts[word]:
            return self.counts[lower] >= self.counts[word]
        return lower in self._stop_words or lower in self.lexicon.common_words

    def is_stop_word(self, word: str) -> bool:
        return word.lower() in self._stop_words

    def is_office_or_date(self, word: str) -> bool:
        """Whether it is an office, a month or a weekday, which has a capital but is no name by itself."""
        return word.lower() in self._offices_and_dates

    def is_common_compound(self, word: str) -> bool:
        """Whether a word has its capital from the office that it starts with: "Kamervragen", "Governments"."""
        return word.lower().startswith(self._long_offices)

    def excerpts(self) -> Iterator[Excerpt]:
        """The text around the words that may be names. spaCy reads only these, which saves most of its time."""
        for paragraph in self.paragraphs:
            text, start, end = paragraph.excerpt
            if _CASELESS.search(self.texts[text], start, end):
                yield paragraph.excerpt
                continue
            stretches: list[list[int]] = []
            for at in paragraph.capitals:
                if (
                    paragraph.opens_sentence(at)
                    and paragraph.words[at].istitle()
                    and self.is_common(paragraph.words[at])
                ):
                    continue
                if not stretches or at - SPACY_WINDOW > stretches[-1][1] + 1:
                    stretches.append([max(0, at - SPACY_WINDOW), 0])
                stretches[-1][1] = min(at + SPACY_WINDOW, len(paragraph.words) - 1)
            yield from (Excerpt(text, paragraph.starts[first], paragraph.end(last)) for first, last in stretches)

    def _paragraph(self, excerpt: Excerpt) -> Paragraph:
        text = self.texts[excerpt.text_index]
        tokens = list((_SPACED_TOKEN if self.is_tokenised else _TOKEN).finditer(text, excerpt.start, excerpt.end))
        words = [token[0] for token in tokens]
        is_all_caps = text[excerpt.start : excerpt.end].isupper()
        return Paragraph(
            excerpt, words, words.copy(), [token.start() for token in tokens], _capitals(words), is_all_caps, {}
        )

    def _truecase(self) -> None:
        spellings = defaultdict(list)
        for word, _ in (+self.counts).most_common():
            spellings[word.upper()].append(word)
        letters: dict[int, list[str]] = {}
        for paragraph in self.paragraphs:
            for at in paragraph.capitals:
                word = paragraph.words[at]
                if len(word) > (0 if paragraph.is_all_caps else 3) and word.isupper():
                    usual = self._usual_spelling(word, spellings[word], paragraph.is_all_caps)
                    if usual != word and len(usual) == len(word):  # offsets must hold
                        paragraph.words[at] = usual
                        if (text := paragraph.excerpt.text_index) not in letters:
                            letters[text] = list(self.texts[text])
                        letters[text][paragraph.starts[at] : paragraph.end(at)] = usual
            if paragraph.is_all_caps:
                paragraph.capitals[:] = _capitals(paragraph.words)
        for text, characters in letters.items():
            self.texts[text] = "".join(characters)

    def _usual_spelling(self, word: str, in_document: list[str], is_all_caps: bool) -> str:
        if not is_all_caps:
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
