"""Government posts and departments, and the ways in which their offices and portfolios are written."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import chain, dropwhile, groupby

from linkers.debate import Role, one_line
from linkers.register.names import Words, words
from linkers.specialist.name_search import Dictionary, NameEntry
from linkers.specialist.profiles.loading import Profiles
from linkers.specialist.profiles.profile import Department, Office, Profile

MOST_SUBJECTS = 8  # of one portfolio; the forms grow with their square

_PUNCTUATION = re.compile(r"[,;:()&/]")


class PortfolioFit(IntEnum):
    """How well the portfolio in a text fits a post."""

    NONE = 0
    ABOVE = 1  # the text names a junior portfolio, and the post is only known by its department
    WITHIN = 2  # the text names the department, and the post is one of its portfolios
    PART = 3  # some of its subjects
    ALIAS = 4  # another name of the same department
    WHOLE = 5


class Rank(IntEnum):
    """How usual it is to call a post by an office's name. Lower is more usual."""

    OWN = 0
    ALSO = 1
    RARELY = 2


@dataclass(frozen=True, slots=True, eq=False)
class Post:
    role: Role
    title: Office | None  # for sources that give the whole title as the portfolio
    portfolio: str
    forms: dict[Words, PortfolioFit]  # each way to say the portfolio
    department: Department | None
    is_junior: bool  # one portfolio of the department, and not the whole

    def rank(self, office: Office) -> Rank | None:
        """None if this post is never called by that office."""
        if self.title is office or (office.sole and self.role in office.roles):
            return Rank.OWN
        if self.title:
            name = self.title.names[0]
            return Rank.ALSO if name in office.includes else Rank.RARELY if name in office.rarely else None
        return Rank.OWN if self.role in office.roles else None


@lru_cache(maxsize=1 << 13)
def read_posts(role: Role, portfolio: str, profile: Profile) -> tuple[Post, ...]:
    """One post, or several if the portfolio is a string of whole titles."""
    hits = _office_titles(profile).find(portfolio)
    titles = [(start, end, values) for start, end, values in hits if _starts_a_title(portfolio[:start], profile)]
    if role is Role.STATE_SECRETARY:  # one who serves in the prime minister's department
        titles = [(start, end, named) for start, end, named in titles if Role.PRIME_MINISTER not in named[0][0].roles]
    if not titles:
        return (make_post(role, None, portfolio, profile),)
    stops = [*(start for start, _, _ in titles[1:]), len(portfolio)]
    # The first compound has the subjects before it too: "Klima-, energi- og forsyningsminister".
    leads = [portfolio[: titles[0][0]], *[""] * (len(titles) - 1)]
    return tuple(
        make_post(role, office, lead + implied if implied else portfolio[end:stop], profile)
        for (_, end, ((office, implied), *_)), lead, stop in zip(titles, leads, stops, strict=True)
    )


@lru_cache(maxsize=32)
def _office_titles(profile: Profile) -> Dictionary[tuple[Office, str]]:
    return Dictionary(title_entries(profile), profile.inflection)


def title_entries(profile: Profile) -> list[NameEntry[tuple[Office, str]]]:
    """Each name of an office, with the portfolio that it holds if it is a compound."""
    portfolios = [name for each in profile.departments for name in (each.name, *each.names, *each.portfolios)]
    entries = [NameEntry(name, (office, "")) for office in profile.offices for name in office.all_names]
    entries += (
        NameEntry(compound.replace("{}", portfolio), (office, portfolio))
        for office in profile.offices
        for compound in office.compounds
        for portfolio in portfolios
    )
    for minister in [office for office in profile.offices if Role.MINISTER in office.roles][:1]:
        entries += (NameEntry(head, (minister, each.name)) for each in profile.departments for head in each.heads)
    return entries


def _starts_a_title(before: str, profile: Profile) -> bool:
    """False for a superior's title, as in "secretary to the minister of finance"."""
    last = [word for word in words(_PUNCTUATION.split(before)[-1]) if word not in profile.words.determiners][-1:]
    return not last or last[0] in profile.words.conjunctions


@lru_cache(maxsize=1 << 10)
def make_post(role: Role, title: Office | None, portfolio: str, profile: Profile) -> Post:
    """A post with each way to say its portfolio: any run of its subjects, and the names of its department."""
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
    forms = dict.fromkeys(runs, PortfolioFit.PART)
    if department:
        aliases = map(profile.subjects, (department.name, *department.names))
        if whole in profile.department_called:
            juniors = dict.fromkeys(map(profile.subjects, department.portfolios), PortfolioFit.ABOVE)
            forms = juniors | forms | dict.fromkeys(aliases, PortfolioFit.ALIAS)
        else:
            forms = dict.fromkeys(aliases, PortfolioFit.WITHIN) | forms
    others = filter(None, map(profile.department_called.get, runs))  # "Education and Science" heads two
    other_names = (profile.subjects(name) for each in others for name in (each.name, *each.names))
    forms = dict.fromkeys(other_names, PortfolioFit.WITHIN) | forms
    forms = forms | {whole: PortfolioFit.WHOLE} if whole else {}
    return Post(role, title, portfolio, forms, department, is_junior=whole in profile.department_over)


def department_name(portfolio: str, parliament: str, language: str) -> str:
    """The department behind an acronym, a short form, a junior portfolio or a title; else the portfolio tidied."""
    profile = Profiles().choose(parliament, language)
    posts = read_posts(Role.MINISTER, one_line(portfolio), profile)
    if department := next((post.department for post in posts if post.department), None):
        return department.name
    title = posts[-1].title
    rest = posts[-1].portfolio.strip(" ,") or (title.names[0] if title else "")
    if "(" in portfolio and rest.count(")") > rest.count("("):  # that title was only part of a remark in brackets
        rest = portfolio.partition("(")[2].partition(")")[0]
    if department := profile.department_called.get(profile.subjects(rest)):
        return department.name
    name = " ".join(dropwhile(lambda word: word.lower() in profile.fillers, rest.split())).strip(" ,.:;")
    if name.startswith("(") and name.endswith(")") and name.count("(") == 1:
        name = name[1:-1]
    return name[:1].upper() + name[1:]
