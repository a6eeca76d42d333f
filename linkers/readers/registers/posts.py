"""A government post, from its title in a list."""

import re
from dataclasses import replace

from linkers.debate import Role
from linkers.readers.offices import government_role, portfolio_of
from linkers.register.term import Term

# A British department has ministers of several ranks, which only their titles tell apart.
_TELLS_RANK = re.compile(r"secretary|of state|\(", re.I)


def in_government(term: Term, title: str) -> Term:
    role = government_role(title.partition("(")[0].strip())
    if role in (Role.PRIME_MINISTER, Role.DEPUTY_PRIME_MINISTER):
        return replace(term, role=role)
    return replace(term, role=role, portfolio=title if _TELLS_RANK.search(title) else portfolio_of(title))
