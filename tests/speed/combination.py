"""The learned combination's gain in F1 over the cross-validated best order, on each of ELEVANT's benchmarks."""

from statistics import mean

from benchmark import score
from benchmark.comparison import Comparison
from tests.environment import SHARED


def measure(folder):
    figures = {}
    for gold in sorted((SHARED / "data/linking/elevant").glob("*/*.benchmark.jsonl")):
        runs = {path.name.partition(".")[0]: path for path in sorted(gold.parent.glob("*.linked_articles.jsonl"))}
        report = score(gold, runs, with_orders=True)
        order, learned = Comparison(report).cross_validated.f1, report.learned.overall.f1
        figures[gold.parent.name] = {"order": round(order, 3), "learned": round(learned, 3), "gain": learned - order}
    gains = [each["gain"] for each in figures.values()]
    for each in figures.values():
        each["gain"] = round(each["gain"], 3)
    return figures | {"mean_gain": round(mean(gains), 3), "least_gain": round(min(gains), 3)}
