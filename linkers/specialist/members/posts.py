"""Government posts, and the ways in which their offices and portfolios are said."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import chain, groupby

from linkers.debate import Role
from linkers.register.names import Words, words
from linkers.specialist.name_search import Dictionary, Entry
from linkers.specialist.profiles.profile import Department, Office, Profile

MOST_SUBJECTS = 8  # of one portfolio; the forms grow with their square

_PUNCTUATION = re.compile(r"[,;:()&/]")


class Match(IntEnum):
    """How well the portfolio in a text fits a post."""

    NONE = 0
    ABOVE = 1  # the text names a junior portfolio, and the post is only known by its department
    WITHIN = 2  # the text names the department, and the post is one of its portfolios
    PART = 3  # some of its subjects
    ALIAS = 4  # another name of the same department
    WHOLE = 5


class Rank(IntEnum):
    OWN = 0
    ALSO = 1
    RARELY = 2


@dataclass(frozen=True, slots=True, eq=False)
class Post:
    role: Role
    title: Office | None  # for sources that give the whole title as the portfolio
    portfolio: str
    forms: dict[Words, Match]  # each way to say the portfolio
    department: Department | None
    is_junior: bool  # one portfolio of the department, and not the whole

    def rank(self, office: Office) -> Rank | None:
        """How usual it is to call this post by an office, if at all."""
        if self.title is office or (office.sole and self.role in office.roles):
            return Rank.OWN
        if self.title:
            name = self.title.names[0]
            return Rank.ALSO if name in office.includes else Rank.RARELY if name in office.rarely else None
        return Rank.OWN if self.role in office.roles else None


@lru_cache(maxsize=1 << 13)
def read_posts(role: Role, portfolio: str, profile: Profile) -> tuple[Post, ...]:
    """One post, or several if the portfolio is a string of whole titles."""
    titles = [hit for hit in office_titles(profile).find(portfolio) if _starts_a_title(portfolio[: hit[0]], profile)]
    if not titles:
        return (make_post(role, None, portfolio, profile),)
    stops = [*(start for start, _, _ in titles[1:]), len(portfolio)]
    return tuple(
        make_post(role, office, implied or portfolio[end:stop], profile)
        for (_, end, ((office, implied), *_)), stop in zip(titles, stops, strict=True)
    )


@lru_cache(maxsize=32)
def office_titles(profile: Profile) -> Dictionary[tuple[Office, str]]:
    return Dictionary(title_entries(profile))


def title_entries(profile: Profile) -> list[Entry[tuple[Office, str]]]:
    """Each name of an office, with the portfolio that it holds if it is a compound."""
    portfolios = [name for each in profile.departments for name in (each.name, *each.names, *each.portfolios)]
    return [Entry(name, (office, "")) for office in profile.offices for name in office.names] + [
        Entry(compound.replace("{}", portfolio), (office, portfolio))
        for office in profile.offices
        for compound in office.compounds
        for portfolio in portfolios
    ]


def _starts_a_title(before: str, profile: Profile) -> bool:
    """Not so for the superior in "secretary to the minister of finance"."""
    last = [word for word in words(_PUNCTUATION.split(before)[-1]) if word not in profile.determiners][-1:]
    return not last or last[0] in profile.conjunctions


def make_post(role: Role, title: Office | None, portfolio: str, profile: Profile) -> Post:
    subjects = [
        tuple(subject)
        for clause in _PUNCTUATION.split(portfolio)
        for filler, subject in groupby(words(clause), profile.fillers.__contains__)
        if not filler
    ][:MOST_SUBJECTS]
    whole = tuple(chain(*subjects))
    runs = [
        tuple(chain(*subjects[start:end])) for start in range(len(subjects)) for end in range(len(subjects), start, -1)
    ]
    known = (profile.department_called.get(run) or profile.department_over.get(run) for run in runs)
    department = next(filter(None, known), None)
    forms = dict.fromkeys(runs, Match.PART)
    if department:
        is_head = whole in profile.department_called
        if is_head:
            forms = dict.fromkeys(map(profile.subjects, department.portfolios), Match.ABOVE) | forms
        aliases = map(profile.subjects, (department.name, *department.names))
        forms = forms | dict.fromkeys(aliases, Match.ALIAS) if is_head else dict.fromkeys(aliases, Match.WITHIN) | forms
    return Post(
        role,
        title,
        portfolio,
        forms | {whole: Match.WHOLE} if whole else {},
        department,
        whole in profile.department_over,
    )
