"""The role and the portfolio in a government office, as Dutch and British proceedings print it."""

import re

from linkers.debate import Role

_ROLES = (
    (Role.DEPUTY_PRIME_MINISTER, re.compile(r"vice-?minister-president|vice-?premier|deputy prime minister", re.I)),
    (Role.PRIME_MINISTER, re.compile(r"minister-president|^(the )?prime minister$", re.I)),
    (Role.STATE_SECRETARY, re.compile(r"^(de )?staatssecretaris|^(the )?state secretary", re.I)),
)
_PREMIERSHIP = re.compile(r"(,? *(vice-?)?minister-president,? *)", re.I)
_DUTCH_OFFICE = re.compile(r"(?:de )?(?:staatssecretaris(?: van| voor)?|minister(?:ie)?(?: van| voor|$)) ?", re.I)


def government_role(office: str) -> Role:
    return next((role for role, pattern in _ROLES if pattern.search(office)), Role.MINISTER)


def portfolio_of(office: str) -> str:
    """A Dutch office's portfolio, such as "Financiën". Other offices stay whole, as registers have them."""
    office = _PREMIERSHIP.sub("", office).strip(" ,.:")
    title = _DUTCH_OFFICE.match(office)
    return office[title.end() :] if title else office
