"""Permutation tests against neleval's, and the first look at the dashboard of AIDA dev with five systems."""

import time
from dataclasses import replace
from statistics import median

from benchmark.comparison import Comparison
from benchmark.formats import read_links
from benchmark.formats.jsonl import write_jsonl
from benchmark.measures import MEASURES
from benchmark.scoring.report import LinkSet, score_runs
from benchmark.scoring.significance import PERMUTATIONS
from linkers import identity
from tests.browser.harness import Server, chromium, create_account
from tests.environment import SHARED
from tests.peers import neleval

LINKING = SHARED / "data" / "linking"
MEASURE = "strong_link_match"
REPEATS = 5


def measure(folder):
    return _permutation_tests() | _dashboard(folder)


def _permutation_tests():
    """From the four files to the p of each pair, with the programs already loaded."""
    gold, *runs = (LINKING / "neleval/reuters-128" / f"{name}.tsv" for name in ("gold", "refined", "rel", "spotlight"))
    significance = neleval("significance").Significance

    def theirs():
        return significance(list(map(str, runs)), str(gold), trials=PERMUTATIONS, measures=[MEASURE])()

    def ours():
        for remembering in (identity.canonical, identity.spelling_key):
            remembering.cache_clear()  # a repeat must not profit from the one before
        read = [LinkSet(path.stem, str(path), read_links(path, gold=path == gold)) for path in (gold, *runs)]
        return Comparison(score_runs(read[0], read[1:], MEASURES[MEASURE])).pairs

    assert len(ours()) == len(theirs()) == 3
    times = [(_milliseconds(ours), _milliseconds(theirs)) for _ in range(REPEATS)]
    our_ms, their_ms = map(median, zip(*times, strict=True))
    return {"permutation_ms": round(our_ms), "neleval_ms": round(their_ms), "vs_neleval": round(their_ms / our_ms, 1)}


def _dashboard(folder):
    """Each repeat has a new server, which has scored nothing yet. The clock stops once the page is drawn."""
    aida = LINKING / "elevant/aida-conll-dev"
    firsts, seconds, replies = [], [], []
    with Server(folder, "--no-demo") as server, chromium() as browser:
        page = browser.new_page()

        def draw():
            page.goto(f"{server.url}/projects/1/dashboard/")
            page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")

        create_account(page, server.link, "Olga")
        server.command("import", *aida.glob("*.benchmark.jsonl"), *sorted(aida.glob("*.linked_articles.jsonl")))
        for _ in range(REPEATS):
            server.kill()
            server.start()
            page.goto(server.url)
            page.wait_for_timeout(2_000)  # for the job worker to finish starting
            firsts.append(_milliseconds(draw))
            replies.append(page.evaluate("performance.getEntriesByType('navigation')[0].responseEnd"))
            seconds.append(_milliseconds(draw))
        assert page.locator("tr[data-run]:has([data-figure=f1] + small)").count() == 5 + 3 + 20
        sizes = _page_sizes(server, page, aida, folder)
    figures = {"dashboard_ms": firsts, "dashboard_server_ms": replies, "dashboard_again_ms": seconds}
    return {name: round(median(times)) for name, times in figures.items()} | {"dashboard_kb": sizes}


def _page_sizes(server, page, aida, folder):
    """By the number of systems. Each further one lacks a third of another's links, so that the orders differ."""
    runs, sizes = sorted(aida.glob("*.linked_articles.jsonl")), {}
    for project, run in enumerate(runs[:3], 2):
        runs.append(folder / f"thinned_{run.name.partition('.')[0]}.jsonl")
        with runs[-1].open("wb") as out:
            write_jsonl((replace(each, links=each.links[::3] + each.links[1::3]) for each in read_links(run)), out)
        server.command("import", *aida.glob("*.benchmark.jsonl"), *runs, "--name", f"{len(runs)} systems")
        reply = page.request.get(f"{server.url}/projects/{project}/dashboard/", timeout=0)
        assert f"{len(runs)} systems" in reply.text()
        sizes[len(runs)] = round(len(reply.body()) / 1000)
    return sizes


def _milliseconds(work):
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000
