"""The Spotlight client against a plain loop of requests, and the cost of NIF, on real speeches and stand-ins."""

import threading
import time
from dataclasses import replace
from itertools import chain, islice

import httpx

from annotator.commands.listening import listen
from linkers.debate import count_words
from linkers.remote.nif_server import NifApplication
from linkers.sources import read_sources
from linkers.systems import Resources, build_linker
from tests import stand_ins
from tests.environment import SHARED

SPEECHES = 200
SERVICE_SECONDS = 0.02  # what the stand-in takes over a speech


def measure(folder):
    sources = read_sources([SHARED / "data/proceedings"], language="nl")
    debates = (debate for source in sources for debate in source.debates if debate.language == "nl")
    debate = next(debates)
    speeches = chain(debate.speeches, (speech for other in debates for speech in other.speeches))
    debate = replace(debate, speeches=tuple(islice(speeches, SPEECHES)))
    words = sum(count_words(speech.text) for speech in debate.speeches)

    def words_per_second(work):
        start = time.perf_counter()
        work(debate)
        return round(words / (time.perf_counter() - start))

    def slow_spotlight(request):
        time.sleep(SERVICE_SECONDS)
        return stand_ins.spotlight(request)

    with stand_ins.serving(slow_spotlight) as server, httpx.Client() as plain:
        loop = words_per_second(
            lambda debate: [plain.post(server.url, data={"text": speech.text}).json() for speech in debate.speeches]
        )
        spotlight = build_linker(f"spotlight={server.url}", Resources(cache=folder))
        first, cached = words_per_second(spotlight.link), words_per_second(spotlight.link)

    nif, address = listen(NifApplication(build_linker("parties", Resources()), debate), 0, threads=1)
    threading.Thread(target=nif.run, daemon=True).start()
    return {
        "words": words,
        "spotlight_words_per_s": first,
        "vs_plain_loop": round(first / loop, 1),
        "cached_words_per_s": cached,
        "nif_round_trip_words_per_s": words_per_second(build_linker(f"nif={address}", Resources()).link),
    }
