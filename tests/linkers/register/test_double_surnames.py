from datetime import date

import pytest

from linkers.debate import Role
from linkers.register import Register, Term


def in_corpus(id, name, surname, role=Role.MINISTER, year=2012):
    period = {"start": date(year, 1, 1), "end": date(year + 3, 1, 1)}
    return Term(f"urn:parlamint:ES:{id}", name, surname, role, source="corpus", **period)


def in_list(name, surname=""):
    return Term("urn:example:1", name, surname, source="list.csv")


MINISTER = in_corpus("short", "Tomás de Arnedo", "Arnedo")
MEMBER = in_corpus("long", "Tomás De Arnedo Brezo", "De Arnedo Brezo", Role.MEMBER)


def test_a_particle_among_the_given_names_belongs_to_the_surname():
    assert len(Register([MINISTER, MEMBER]).records) == 1
    assert len(Register([MINISTER, MEMBER, in_list("Tomás de Arnedo")]).records) == 1


@pytest.mark.parametrize(
    "others",
    [
        [in_corpus("long", "Tomás De Arnedo Brezo", "De Arnedo Brezo", Role.MEMBER, 2020)],
        [in_corpus("long", "Tomás Arnedo Brezo", "Arnedo Brezo", Role.MEMBER)],
        [in_corpus("long", "Tomás de Brezo de Arnedo", "de Brezo de Arnedo", Role.MEMBER)],
        [MEMBER, in_corpus("third", "Tomás de Arnedo Sauce", "de Arnedo Sauce", Role.MEMBER)],
    ],
    ids=["another time", "no particle", "second surname", "two fit"],
)
def test_a_longer_surname_that_may_be_someone_elses_stays_apart(others):
    assert len(Register([MINISTER, *others]).records) == 1 + len(others)


@pytest.mark.parametrize(("surname", "people"), [("Olmedo Brezo", 1), ("Brezo", 2), ("", 2)])
def test_only_a_stated_surname_tells_a_first_surname_from_a_middle_name(surname, people):
    terms = [in_corpus("short", "Marta Olmedo", "Olmedo"), in_list("Marta Olmedo Brezo", surname)]
    assert len(Register(terms).records) == people
