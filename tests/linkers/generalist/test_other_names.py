"""The three linkers together on real debates, with no knowledge base. `pytest -s` shows the figure."""

import json
import subprocess
import sys

from benchmark.formats.jsonl import write_jsonl
from linkers import link, read_debates
from tests.environment import SHARED


def test_most_other_names_get_the_right_entity(data, models, tmp_path):
    reference = data / "reference/nl.jsonl"
    files = dict.fromkeys(
        data / "proceedings" / json.loads(line)["file"] for line in reference.read_bytes().splitlines()
    )
    with (tmp_path / "run").open("wb") as file:
        write_jsonl(link(read_debates(list(files)), "specialist,institutions,generalist", models=models), file)
    command = [sys.executable, SHARED / "tools/score_links.py", reference, tmp_path / "run", "--kinds", "other"]
    print(scores := json.loads(subprocess.check_output(command)))
    assert scores["recall"] >= 0.8
