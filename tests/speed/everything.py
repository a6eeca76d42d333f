"""Every page, API read and command, on a study of the usual size and on one of ten times that.

Pages and calls are timed inside the server's process, which also lets their queries be counted.
"""

import os
import re
import secrets
import subprocess
import sys
import time
from statistics import median

from tests.browser.harness import PROGRAM
from tests.environment import SHARED
from tests.speed.corpus import REGISTER, write_corpus

CORPUS_WORDS, SAMPLE_WORDS = 1_000_000, 25_000
MOST_MENTIONED = "http://www.wikidata.org/entity/Q239333"  # the VVD
QUERY = {"uri": "http://www.wikidata.org/entity/Q57792", "entity": MOST_MENTIONED}
NEEDS = {"release-export": {"format": "nif"}, "dashboard-phrases": {"show": "gold"}, "search": {"q": "rutte"}}


def measure(folder):
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.site.settings"
    from annotator.site.database import open_database

    open_database()
    usual, large = study(folder / "usual", 1), study(folder / "large", 10)
    print(
        f"{'':64}{'usual':>22}{'ten times':>22}\n{'':64}" + f"{'first':>8}{'ms':>6}{'queries':>8}" * 2, file=sys.stderr
    )
    for name in usual:
        cells = "".join(
            f"{first:>8.0f}{again:>6.0f}{queries:>8}" for first, again, queries in (usual[name], large[name])
        )
        print(f"{name[:63]:64}{cells}", file=sys.stderr)
    figures = {"more_queries_at_ten_times": [name for name in usual if large[name][2] > usual[name][2]]}
    for size, times in (("usual", usual), ("ten_times", large)):
        for kind in ("page", "GET", "tellers"):
            found = {name: round(again) for name, (_, again, _) in times.items() if name.startswith(kind)}
            slowest = max(found, key=found.get)
            figures[f"{kind}_{size}"] = {
                "count": len(found),
                "median_ms": median(found.values()),
                slowest: found[slowest],
            }
    return figures | {"help_ms": round(usual["tellers --help"][1])}


def study(folder, scale):
    from annotator.rounds.models import Project
    from annotator.site.models import User

    times, name = {}, f"Study {scale}"

    def command(*arguments, label=""):
        began = time.perf_counter()
        subprocess.run([*PROGRAM, *map(str, arguments)], check=True, capture_output=True)
        took = (time.perf_counter() - began) * 1000
        times[f"tellers {label or arguments[0]}"] = (took, took, 0)

    owner, _ = User.objects.get_or_create(username="Owner", is_superuser=True)
    write_corpus(folder / "input", CORPUS_WORDS * scale)
    command("--help")
    command("load", REGISTER, folder / "input")
    systems = ["--system=members", "--system=parties", "--system=paper"]
    command("project", "create", name, f"--words={SAMPLE_WORDS * scale}", *systems, label="project create")
    command("run", name)
    project = Project.objects.get(name=name)
    annotate(project)
    command("project", "show", name, label="project show")
    command("release", name)
    command("export", name, "--out", out := folder / "export")
    command("score", out / "gold.jsonl", *sorted(out.glob("runs/*.jsonl")), "--orders", "--significance")
    command("convert", out / "gold.jsonl", "--to", "nif")
    command("import", out / "gold.jsonl", *sorted(out.glob("runs/*.jsonl")), "--name", f"Imported {scale}")
    command("link", *sorted((SHARED / "data/proceedings/vlos").glob("*.xml"))[:scale], "--register", REGISTER)
    command("explore", "link", label="explore link")
    command("explore", "write", "mentions.csv", "--entity", MOST_MENTIONED, label="explore write")
    command("backup", folder / "backup.zip")
    return times | requests(project, owner)


def annotate(project):
    """Two annotators take the first candidate. One rejects every tenth phrase, and the owner settles most of those."""
    from annotator.rounds.saving import SubmittedAnswer, save_answers, submit_scene
    from annotator.rounds.seats import take_seat
    from annotator.site.models import User

    def given(phrase, uris, **fields):
        place = {"speech": phrase.speech_id, "start": phrase.start, "end": phrase.end, "revision": phrase.revision}
        return SubmittedAnswer(
            key=secrets.token_hex(16), verdict="link" if uris else "nil", uris=uris, **place, **fields
        )

    for seat in project.seats.all():
        take_seat(seat.invitation, user := User.objects.create_user(f"Annotator {seat.pk}"))
        for scene in project.scenes.all():
            answers = [
                given(
                    phrase,
                    [] if seat.number == 2 and phrase.pk % 10 == 0 else [c["uri"] for c in phrase.candidates[:1]],
                )
                for phrase in scene.phrases.all()
            ]
            save_answers(scene, seat, user, answers)
            submit_scene(scene, seat)
    for scene in project.scenes.filter(number__gt=1):
        disputed = [phrase for phrase in scene.phrases.all() if phrase.pk % 10 == 0]
        save_answers(scene, None, project.owners.first(), [given(phrase, [], step="ruling") for phrase in disputed])


def requests(project, owner):
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext
    from django.urls import get_resolver, reverse

    from annotator.api.tokens import make_token
    from annotator.corpus.models import Debate, Load, Run

    client, annotator = Client(HTTP_HOST="localhost"), Client(HTTP_HOST="localhost")
    client.force_login(owner)
    annotator.force_login(project.seats.first().user)
    token = {"Authorization": f"Bearer {make_token(owner, project.name)}"}
    run, load, debate = (
        Run.objects.filter(is_corpus=True).latest("pk"),
        Load.objects.latest("pk"),
        Debate.objects.latest("words"),
    )
    values = {
        "project_id": project.pk,
        "number": 1,
        "system": "members",
        "key": "scores",
        "table": "scores",
        "format": "csv",
    }
    values |= {"run": run.pk, "run_id": run.pk, "load_id": load.pk, "debate_id": debate.pk, "name": "mentions.csv"}
    special = {"load": {"id": load.pk}, "debate": {"id": debate.pk}}
    special |= {"system": {"name": "members"}, "change-system": {"name": "members"}}

    def timed(client, url, query, headers=None):
        took = []
        for _ in range(4):
            connection.queries_log.clear()  # a full log would count none
            with CaptureQueriesContext(connection) as queries:
                began = time.perf_counter()
                response = client.get(url, query, headers=headers)
                response.getvalue()
                took.append((time.perf_counter() - began) * 1000)
        return (took[0], median(took[1:]), len(queries)) if response.status_code < 400 else None

    times = {}
    for name, ([(_, keys), *_], *_) in get_resolver().reverse_dict.items():
        known = values | special.get(name, {}) | ({"format": "svg"} if name == "dashboard-figure" else {})
        if isinstance(name, str) and known.keys() >= set(keys):
            url = reverse(name, kwargs={key: known[key] for key in keys})
            times[f"page {name}"] = timed(
                annotator if name == "workbench" else client, url, QUERY | NEEDS.get(name, {})
            )
    for path, methods in client.get("/api/openapi.json", headers=token).json()["paths"].items():
        known = values | ({"format": "svg"} if "figure" in path else {})
        if "get" in methods and known.keys() >= set(re.findall(r"{(\w+)}", path)):
            taken = {parameter["name"] for parameter in methods["get"]["parameters"]}
            query = {
                key: value for key, value in (QUERY | {"run": "members", "other": "parties"}).items() if key in taken
            }
            times[f"GET {path.replace('/projects/{project_id}', '/P')}"] = timed(
                client, path.format(**known), query, token
            )
    print("Not timed, since they take no plain GET:", *(name for name in times if not times[name]), file=sys.stderr)
    return {name: found for name, found in times.items() if found}
