"""Runs scored against a gold standard."""

from benchmark.scoring.alignment import LinkSet
from benchmark.scoring.report import score_runs

__all__ = ["LinkSet", "score_runs"]
