"""Knowledge bases: the stored file, and how it is built."""

from linkers.generalist.kb.store import KnowledgeBase

__all__ = ["KnowledgeBase"]
