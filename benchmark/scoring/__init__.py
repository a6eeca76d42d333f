"""Runs scored against a gold standard.

The rules of docs/measures.md are in five modules, best read in this order: `scored_links` (which links count, and what
they name), `matching`, `elevant_rules`, `errors` and `combinations`. `clusters`, `shape_results` and `tally` hold no
rule: they apply the rules once to each distinct cluster of overlapping spans, and add up.
"""

from benchmark.scoring.alignment import LinkSet
from benchmark.scoring.report import score_runs

__all__ = ["LinkSet", "score_runs"]
