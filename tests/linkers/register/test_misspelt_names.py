from datetime import date

import pytest

from linkers.debate import Role
from linkers.identity import WIKIDATA
from linkers.register import Register, Term


def term(uri, name, role=Role.MINISTER, end=2014, **more):
    return Term(uri, name, role=role, start=date(2010, 3, 1), end=date(end, 3, 1), source=uri[0], **more)


def member(uri, name, party="KP"):
    return term(uri, name, Role.MEMBER, party=party)


@pytest.mark.parametrize(
    ("one", "other", "people"),
    [
        (term("a:1", "Ilse Visser", portfolio="Vis"), term("b:1", "Ilsa Visser"), 1),
        (term("a:1", "Ard Visser"), term("a:2", "Ad Visser"), 1),
        (member("a:1", "Marijke Visser"), member("b:1", "Marijka Visser"), 1),
        (term("a:1", "Ilse Visser"), term("b:1", "Ilsa Visser", end=2012), 2),
        (term("a:1", "Ilse Visser", portfolio="Vis"), term("b:1", "Ilsa Visser", portfolio="Wind"), 2),
        (term("a:1", "Ilse Visser"), term("b:1", "Ivo Visser"), 2),
        (term(WIKIDATA + "Q901", "Ilse Visser"), term(WIKIDATA + "Q902", "Ilsa Visser"), 2),
        (member("a:1", "Marijke Visser"), member("a:2", "Marijka Visser"), 2),
        (member("a:1", "Marijke Visser"), member("b:1", "Marijka Visser", "DB"), 2),
        (member("a:1", "Jan Visser"), member("b:1", "Jon Visser"), 2),
    ],
)
def test_first_names_a_letter_apart_take_the_same_office(one, other, people):
    assert len(Register([one, other]).records) == people
