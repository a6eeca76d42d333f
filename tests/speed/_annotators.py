"""Many annotators at an answer a second. Like the workbench, each sends an answer again until it is acknowledged."""

import random
import re
import secrets
import threading
import time

import httpx

from tests.browser.harness import PASSWORD

PATIENCE_SECONDS = 60


class Crowd:
    def __init__(self, server, invitations):
        self.phrases = server.rows(
            """SELECT number, speech_id, start, "end", json_extract(candidates, '$[0].uri')
            FROM rounds_phrase JOIN rounds_samplescene s ON s.id = rounds_phrase.scene_id ORDER BY 1, 2, 3"""
        )
        self.annotators = [self._join(server, link, number) for number, link in enumerate(invitations)]

    def _join(self, server, link, number):
        client = httpx.Client(base_url=server.url, timeout=30, verify=False, trust_env=False)
        client.get(link)
        account = {"username": f"Annotator {number}", "password": PASSWORD}
        client.post(link, data={**account, "csrfmiddlewaretoken": client.cookies["tellers_csrf"]})
        user = re.search(r'name="browser-key" content="([^"]+)', client.get("/").text)[1]
        client.headers["X-CSRFToken"] = client.cookies["tellers_csrf"]
        return client, user, iter(self.phrases[number * 20 :])

    def __enter__(self):
        self.times, self.given, self.errors, self.stop = [], set(), 0, threading.Event()
        self.threads = [threading.Thread(target=self._work, args=(n, *each)) for n, each in enumerate(self.annotators)]
        for thread in self.threads:
            thread.start()

    def __exit__(self, *_):
        self.stop.set()
        for thread in self.threads:
            thread.join()

    def _work(self, number, client, user, phrases):
        chance = random.Random(number)
        while not self.stop.wait(chance.uniform(0.5, 1.5)):
            scene, speech, start, end, uri = next(phrases)
            verdict = {"verdict": "link", "uris": [uri]} if uri else {"verdict": "nil"}
            answer = {
                "key": secrets.token_hex(16),
                "speech": speech,
                "start": start,
                "end": end,
                "revision": 1,
                **verdict,
            }
            self.given.add(answer["key"])
            deadline = time.monotonic() + PATIENCE_SECONDS
            while time.monotonic() < deadline:
                began = time.perf_counter()
                try:
                    client.post(
                        f"/projects/1/scenes/{scene}/answers/", json={"user": user, "answers": [answer]}
                    ).raise_for_status()
                except httpx.HTTPError:
                    self.errors += 1
                    time.sleep(0.5)
                else:
                    self.times.append((time.perf_counter() - began) * 1000)
                    break
