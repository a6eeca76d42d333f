"""Government posts, and the ways in which their portfolios are said."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, groupby

from linkers.debate import Role
from linkers.register.names import Fit, Words, words
from linkers.specialist.profile import Office, Profile

_PUNCTUATION = re.compile(r"[,;:()&/]")
MOST_SUBJECTS = 8  # of one portfolio; the forms grow with their square


@dataclass(frozen=True, slots=True)
class Post:
    role: Role
    title: Office | None  # for sources that give the whole title as the portfolio
    forms: dict[Words, Fit]  # the portfolio, and each run of its subjects

    def is_called(self, office: Office) -> bool:
        return office is self.title or self.role in office.roles


def is_filler(word: str, profile: Profile) -> bool:
    """Whether a word of a portfolio only joins its subjects."""
    return word in profile.conjunctions or word in profile.connectors or word in profile.determiners


@lru_cache(maxsize=1 << 13)
def read_post(role: Role, portfolio: str, profile: Profile) -> Post:
    first, *others = map(words, _PUNCTUATION.split(portfolio))
    title, first = _split_title(first, profile)
    subjects = [
        tuple(subject)
        for clause in (first, *others)
        for filler, subject in groupby(clause, lambda word: is_filler(word, profile))
        if not filler
    ][:MOST_SUBJECTS]
    forms = {
        tuple(chain(*subjects[start:end])): Fit.FULL if end - start == len(subjects) else Fit.PART
        for end in range(len(subjects) + 1)
        for start in range(end)
    }
    return Post(role, title, forms)


def _split_title(clause: Words, profile: Profile) -> tuple[Office | None, Words]:
    """The office that a portfolio starts with, if any, and the words after it."""
    if clause and clause[0] in profile.determiners:
        clause = clause[1:]
    offices = {words(name): office for office in profile.offices for name in office.names}
    for length in range(len(clause), 0, -1):
        if office := offices.get(clause[:length]):
            return office, clause[length:]
    return None, clause
