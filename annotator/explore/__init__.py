"""The explorer: concordances, timelines and graphs over a run on the whole corpus."""
