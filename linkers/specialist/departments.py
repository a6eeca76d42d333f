"""One name for a department, however proceedings and registers write it."""

from itertools import dropwhile

from linkers.debate import Role, one_line
from linkers.specialist.members.posts import read_posts
from linkers.specialist.profiles.loading import Profiles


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
