import json
import subprocess
import sys

from tests.environment import SHARED


def test_the_specialist_is_as_good_as_the_papers_rules_on_real_debates(data, tellers, tmp_path):
    lines = (data / "reference/nl.jsonl").read_text(encoding="utf-8").splitlines()
    passages = [passage for passage in map(json.loads, lines) if not passage["file"].startswith("handelingen/")]
    files = dict.fromkeys(data / "proceedings" / passage["file"] for passage in passages)
    run = tellers("link", *files, "--system", "specialist", "--register", data / "registers/nl-members.csv")
    (tmp_path / "reference").write_text("\n".join(map(json.dumps, passages)))
    (tmp_path / "run").write_text(run.stdout, encoding="utf-8")

    scorer = [sys.executable, SHARED / "tools/score_links.py", tmp_path / "reference", tmp_path / "run"]
    scores = json.loads(subprocess.check_output(scorer))
    assert scores["precision"] >= 0.98
    assert scores["f1"] >= 0.934
