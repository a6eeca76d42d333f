"""How long the explorer's pages take on a served installation whose corpus is linked."""

import csv
import html
import io
import re
import time
from collections import defaultdict
from urllib.parse import urlencode

import httpx
import numpy as np

from tests.browser.harness import PASSWORD

REPEATS = 5


def administrator(server):
    """A client that is logged in, as the first account of an installation that had none."""
    client = httpx.Client(follow_redirects=True, timeout=120, trust_env=False)
    form = client.get(server.link).text
    typed = {name: PASSWORD if "password" in name else "Nova" for name in re.findall(r'<input[^>]* name="(\w+)"', form)}
    client.post(server.link, data=typed | {"csrfmiddlewaretoken": client.cookies["tellers_csrf"]})
    return client


def page_times(server, client):
    """`client` is an administrator's, from `administrator`. `page_p95_ms` is that of the slowest kind of page."""

    def get(path):
        response = client.get(server.url + path)
        assert response.status_code == 200, (path, response.status_code)
        return response.text

    def timed(path):
        start = time.perf_counter()
        get(path)
        return (time.perf_counter() - start) * 1000

    run = re.search(r'href="(/explore/\d+/)"', get("/explore/"))[1]
    first = timed(run)  # reads the index into memory
    times = defaultdict(list)
    pages = list(_pages(run, get))
    for _ in range(REPEATS):
        for kind, path in pages:
            times[kind].append(timed(path))
    p95s = {kind: round(float(np.percentile(each, 95))) for kind, each in times.items()}
    return {"page_p95_ms": max(p95s.values()), "first_page_ms": round(first), "p95_ms_by_page": p95s}


def _pages(run, get):
    def table(name, **query):
        return list(csv.DictReader(io.StringIO(get(f"{run}files/{name}?{urlencode(query)}").lstrip("\ufeff"))))

    entities = table("entities.csv")
    asked = table("entities.csv", only="questions")
    chosen = [entities[0], asked[0], entities[len(entities) // 2], entities[-1]]
    yield "runs", "/explore/"
    for text in ("", "de", chosen[0]["entity"], chosen[-1]["entity_uri"]):
        yield "search", f"{run}?{urlencode({'q': text})}"
    yield "questions", f"{run}questions/"
    for entity in chosen:
        uri = entity["entity_uri"]
        query = urlencode({"entity": uri})
        party = next((row["party"] for row in table("parties.csv", entity=uri)), "")
        for filters in ("", "&near=de", "&near=de+vra*", f"&start=2000&house=lower&{urlencode({'party': party})}"):
            with_words = " with words nearby" if "near" in filters else ""
            for kind, page in (("entity", "entity"), ("questions", "questions"), ("concordance", "mentions")):
                yield kind + with_words, f"{run}{page}/?{query}{filters}"
        yield "concordance", f"{run}mentions/?{query}&page=100000"
        yield "interruptions", f"{run}interruptions/?{query}"
        yield "debate", html.unescape(re.search(r'class="said[^>]*href="([^"#]+)', get(f"{run}mentions/?{query}"))[1])
    year = table("timeline.csv")[-1]["period"]
    for by in ("person", "party"):
        for period in ("", f"&start={year}"):
            yield "graph", f"{run}graph/?by={by}{period}"
        edge = html.unescape(re.search(r'href="([^"]+/mentions/\?[^"]+)"', get(f"{run}graph/?by={by}"))[1])
        yield "concordance", edge
        yield "concordance with words nearby", f"{edge}&near=de"
