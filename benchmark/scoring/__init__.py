"""Runs scored against a gold standard.

docs/measures.md states the rules, and says which module holds each.
"""

from benchmark.scoring.alignment import LinkSet
from benchmark.scoring.report import score_runs

__all__ = ["LinkSet", "score_runs"]
