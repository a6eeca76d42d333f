"""What the API costs a restart, and its replies beside the pages that show the same, on the real Dutch debates."""

import time
from statistics import median

import httpx

from tests.browser.harness import PASSWORD, Server
from tests.environment import SHARED, new_home

DATA = SHARED / "data"
RESTARTS, REQUESTS = 5, 20


def measure(folder):
    with Server(new_home(folder / "home"), "--no-demo") as server, httpx.Client(base_url=server.url) as client:
        form = {"csrfmiddlewaretoken": client.get(server.link).cookies["tellers_csrf"]}
        client.post(server.link, data={**form, "username": "Rhea", "password": PASSWORD})
        server.command("load", DATA / "proceedings/politicalmashup/nl", DATA / "registers/nl-members.csv")
        client.headers["Authorization"] = f"Bearer {server.command('token', 'create', 'Rhea', 'speed').strip()}"
        run = client.post("/api/corpus-runs", json={}).raise_for_status().json()["id"]
        while client.get(f"/api/corpus-runs/{run}").json()["is_active"]:
            time.sleep(0.2)

        def get(path):
            return _milliseconds(lambda: client.get(path).raise_for_status())

        restarts = []
        for _ in range(RESTARTS):
            server.kill()
            restarts.append((_milliseconds(server.start), get("/login/"), get("/api/me")))
        names = "restart_ms", "first_page_ms", "first_call_ms"
        figures = {name: round(median(times)) for name, times in zip(names, zip(*restarts, strict=True), strict=True)}
        for name, path in {
            "me": "/api/me",
            "register_50": "/api/register?limit=50",
            "register_page": "/register/",
            "mentions_50": f"/api/corpus-runs/{run}/mentions?limit=50",
            "mentions_page": f"/explore/{run}/mentions/",
            "mentions_1000": f"/api/corpus-runs/{run}/mentions?limit=1000",
        }.items():
            figures[f"{name}_ms"] = round(median(get(path) for _ in range(REQUESTS)), 1)
        return figures | {"mentions": client.get(f"/api/corpus-runs/{run}/mentions").json()["count"]}


def _milliseconds(work):
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000
