"""Who was what, when: members, parties and government posts."""

from linkers.register.index import Register
from linkers.register.term import Term

__all__ = ["Register", "Term"]
