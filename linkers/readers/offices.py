"""Finds the role and the portfolio in the title of an office, as proceedings and lists print it."""

import re
from dataclasses import replace
from functools import lru_cache

from linkers.debate import Role, Speaker
from linkers.register.term import Term

# Whoever has a seat in a house or at a council's table. An alderman or a mayor is no minister.
MEMBER_FOR = "Member for "  # before the constituency, in the office of a speaker whose label gives one
MEMBERS = (
    r"(?:deputy )?(?:leader of the council|council leader|group leader)|cabinet member|(?:deputy|lord|town) mayor"
    r"|member of parliament|member|mp|mep|td|senator|deputy|representative|councill?or|cllr|council ?member"
    r"|council(?:wo)?man|alder(?:wo)?man|mayor|(?:gemeente)?raadslid|(?:kamer|staten|commissie|burger)?lid"
    r"|fractievoorzitter|wethouder|schepen|(?:loco-?)?burgemeester|gedeputeerde|abgeordneter?|mdb|(?:rats)?mitglied"
    r"|(?:stadt|gemeinde)r(?:at|ätin)|(?:ober)?bürgermeister(?:in)?|députée?|conseill(?:er|ère)|maire"
)
# Whoever speaks at a council's meeting without a seat. Some of their titles start like a member's.
_WITHOUT_A_SEAT = re.compile(
    r"member of (?:the )?(?:public|press|staff)$|\b(?:clerk|officer|chief executive|director|resident|applicant)\b",
    re.I,
)
_ROLES = (
    (Role.DEPUTY_PRIME_MINISTER, r"vice-?minister-president|vice-?premier|deputy prime minister|vizekanzler|tánaiste"),
    (Role.PRIME_MINISTER, r"minister-president|^(the )?prime minister$|^bundeskanzler(in)?$|^(an |the )?taoiseach$"),
    (Role.STATE_SECRETARY, r"^(de )?staatssecretaris|^(the )?state secretary|staatssekretär|^staatsminister"),
)
_CHAIR = re.compile(
    r"(?:(?:the|an|de|mr\.?|madam|acting|deputy|vice)[ -])*"
    r"(?:chair(?:man|woman|person)?|voorzitter|(?:vice)?president[ea]|(?:leas-)?(?:ch?eann comhairle|ch?athaoirleach))"
    r"|(?:(?:the|mr\.?|madam|deputy) )+speaker",
    re.I,
)
_GOVERNMENT = re.compile(
    r"minister|\bministr[eoa]\b|secretary (of state|to the treasury)|(state|under|parliamentary).secretary"
    r"|staatsse[ck]ret|kanzler|chancellor|taoiseach|tánaiste|attorney.general",
    re.I,
)
_PREMIERSHIP = re.compile(
    r",? *(vice-?)?minister-president,? *|^(the |an )?(deputy )?(prime minister|taoiseach|tánaiste)(,| and|$)"
    r"|^(bundes|vize)kanzler(in)?( und|$)",
    re.I,
)
# What stands before the portfolio. The first that fits is cut off.
_TITLES = re.compile(
    r".*\b(?:department (?:for|of)|ministry of) (?:the )?"
    r"|.*\b(?:secretary(?: of state)?|minister(?: of state)?)(?: for| to| at|(?<=state),|(?<=secretary),) (?:the )?"
    r"|.*\bminister of (?!state)(?:the )?"
    r"|(?:de )?(?:staatssecretaris(?: van| voor)?|minister(?:ie)?(?: van| voor|$)) ?"
    r"|.*\b(?:bundes|staats)minister(?:in|ium)? (?:für|der|des|im) "
    r"|ministr[oa](?: de l[ao]s?\b| del?\b| dell[aeo]\b| dell['’]| degli\b| dei\b|$) ?"
    r"|the ",
    re.I,
)
_NEXT_TITLE = re.compile(
    r"(?:,? (?:and|en|und|tevens)|;|,(?= minister (?:of|for|van|voor) )) (?:to )?(?:the )?"
    r"(?=(?:(?:associate|assistant|acting|deputy|special) )?"
    r"(?:(?:bundes)?minister(?:in)?|secretary of state|staatssecretaris|attorney general|president of|leader of)\b)",
    re.I,
)
# A British department has ministers of several ranks, which only their titles tell apart.
_TELLS_RANK = re.compile(r"secretary|of state|\(", re.I)


def is_chair(office: str) -> bool:
    return bool(_CHAIR.fullmatch(office))


def has_seat(office: str) -> bool:
    """Whether the title is a member's: "Cabinet Member for Housing" is, and "Deputy Town Clerk" is not."""
    return bool(re.match(rf"(?:{MEMBERS})\b", office, re.I)) and not is_official_or_public(office)


def is_official_or_public(office: str) -> bool:
    """Of several titles, the first decides."""
    return bool(_WITHOUT_A_SEAT.search(re.split(r" ?[,;(]| for | and ", office)[0]))


def in_office(speaker: Speaker, office: str) -> Speaker:
    """The speaker with the role and portfolio that the printed office gives them."""
    if is_chair(office):
        return replace(speaker, role=Role.CHAIR, address=office)
    if is_government_office(office):
        return replace(speaker, role=government_role(office), portfolio=portfolio_of(office), address=office)
    return replace(speaker, address=office)


def is_government_office(office: str) -> bool:
    return bool(_GOVERNMENT.search(office))


@lru_cache(maxsize=1 << 10)
def government_role(office: str) -> Role:
    return next((role for role, pattern in _ROLES if re.search(pattern, office, re.I)), Role.MINISTER)


@lru_cache(maxsize=1 << 10)
def portfolio_of(office: str) -> str:
    """An office's portfolio, such as "Financiën" or "Health". One that names none, "Attorney General", is its own.

    Of several titles, the first that names a portfolio counts.
    """
    office = _PREMIERSHIP.sub("", office).strip(" ,.:")
    for each in _NEXT_TITLE.split(office):
        if (title := _TITLES.match(each)) and title[0].lower() != "the " and each[title.end() :]:
            return each[title.end() :]
    title = _TITLES.match(office)
    return office[title.end() :] if title else office


def in_government(term: Term, title: str) -> Term:
    """The term with the role and portfolio of a government post, from its title in a list."""
    role = government_role(title.partition("(")[0].strip())
    if role in (Role.PRIME_MINISTER, Role.DEPUTY_PRIME_MINISTER):
        return replace(term, role=role)
    return replace(term, role=role, portfolio=title if _TELLS_RANK.search(title) else portfolio_of(title))
