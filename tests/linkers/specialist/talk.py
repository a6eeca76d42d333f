"""Small invented debates, and what a specialist finds in them."""

from datetime import date

from linkers.debate import Debate, House, Role, Speech
from linkers.register import Term
from linkers.systems import Resources, build_linker

DAY = date(2012, 10, 2)


def member(uri, name, house=House.LOWER, **more):
    return Term(uri, name, role=Role.MEMBER, house=house, **more)


def minister(uri, name, portfolio, **more):
    return Term(uri, name, role=Role.MINISTER, portfolio=portfolio, **more)


def link_turns(register, turns, system="members", profiles=(), **debate):
    """A turn is a speaker and a text, and may name its scene."""
    speeches = tuple(Speech(str(at), "".join(scene), by, text) for at, (by, text, *scene) in enumerate(turns))
    debate = {"date": DAY, "house": House.LOWER, "language": "nl", **debate}
    return build_linker(system, Resources(register, profiles=profiles)).link(Debate("d", speeches, **debate))


def linked(text, links):
    return [(text[each.start : each.end], each.entity.uri) for each in links if each.entity]


def meant(speeches):
    return [[each.entity and each.entity.uri for each in links] for links in speeches]
