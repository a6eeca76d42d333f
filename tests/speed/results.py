"""What follows a finished sample, at the usual size and at ten times that: each step's CPU seconds, in one process."""

import os
import sys
import time
from contextlib import redirect_stdout

from tests.speed.corpus import REGISTER, write_corpus
from tests.speed.everything import CORPUS_WORDS, SAMPLE_WORDS, annotate


def measure(folder):
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.site.settings"
    write_corpus(folder / "input", CORPUS_WORDS)
    _command("load", REGISTER, folder / "input")
    return {"usual": _study(folder, 1), "ten_times": _study(folder, 10)}


def _command(*arguments):
    from annotator.commands.main import main

    with redirect_stdout(sys.stderr):
        assert main(list(map(str, arguments))) == 0


def _study(folder, scale):
    import sklearn.linear_model  # noqa: F401, so that loading it is not counted at the first size only
    from django.test import Client

    import benchmark
    from annotator.rounds.models import Project
    from annotator.site.models import User

    name, out, times = f"Study {scale}", folder / f"export-{scale}", {}
    client = Client(HTTP_HOST="localhost")
    client.force_login(User.objects.get_or_create(username="Owner", is_superuser=True)[0])
    systems = ["--system=members", "--system=parties", "--system=paper"]
    _command("project", "create", name, f"--words={SAMPLE_WORDS * scale}", *systems)
    _command("run", name)
    annotate(project := Project.objects.get(name=name))

    def page(path):
        response = client.get(f"/projects/{project.pk}/releases/1/{path}")
        assert response.status_code == 200 and response.getvalue()

    steps = {
        "release": lambda: _command("release", name, "--split", "60/20/20"),
        "export": lambda: _command("export", name, "--out", out),
        "download": lambda: page("all.zip"),
        "dashboard": lambda: page("dashboard/"),
        "by_split": lambda: page("dashboard/breakdown/"),
        "learned": lambda: page("dashboard/learned/"),
        "notebook": lambda: benchmark.score(out / "gold.jsonl", {run.stem: run for run in out.glob("runs/*.jsonl")}),
        "upload": lambda: _command("upload", name, out / "runs/members.jsonl", "--name", f"mine{scale}"),
    }
    for step, work in steps.items():
        began = time.process_time()
        work()
        times[step] = round(time.process_time() - began, 2)
    return times
