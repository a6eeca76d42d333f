"""`tellers score` and `neleval evaluate` on a gold and a run of 1.5 million links together, as whole commands."""

import json
import os
import random
import subprocess
import sys
from itertools import accumulate

from tests.environment import ROOT

LINKS = int(os.environ.get("TELLERS_BENCH_LINKS", 1_500_000))
ENTITIES_PER_LINK = 0.1
MEASURE = "strong_link_match"
TAGS = {"person": "PER", "organisation": "ORG", "place": "LOC", "other": "MISC"}
TELLERS = [sys.executable, str(ROOT / "manage.py"), "score", "--json"]
NELEVAL = [
    sys.executable,
    "-c",
    "from tests.peers import neleval; neleval('__main__').main()",
    "evaluate",
    "-f",
    "json",
]


def measure(folder):
    write_files(folder, LINKS)
    figures, counts = {}, {}
    commands = {
        "jsonl": [*TELLERS, folder / "gold.jsonl", folder / "run.jsonl"],
        "tsv": [*TELLERS, "--measure", MEASURE, folder / "gold.tsv", folder / "run.tsv"],
        "neleval": [*NELEVAL, "-m", MEASURE, "-g", folder / "gold.tsv", folder / "run.tsv"],
    }
    for name, command in commands.items():
        counts[name], figures[f"{name}_s"], figures[f"{name}_mb"] = _run(command)
    ours, theirs = counts["tsv"]["runs"][0], counts["neleval"][MEASURE]
    assert (ours["tp"], ours["fp"], ours["fn"]) == (theirs["ptp"], theirs["fp"], theirs["fn"])
    return figures


def _run(command):
    """The JSON that a command prints, its CPU seconds and its peak megabytes."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=ROOT) as process:
        printed = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return json.loads(printed), round(usage.ru_utime + usage.ru_stime, 1), round(usage.ru_maxrss / 1024)


def write_files(folder, links):
    """A gold and a run in both formats. Entities follow Zipf's law, and a third of the run's links have some error."""
    chance = random.Random(1)

    def word():
        return "".join(chance.choice("bdfgklmnprstv") + chance.choice("aeiou") for _ in range(chance.randint(2, 4)))

    words = [word() for _ in range(5_000)]
    entities = [
        {"uri": f"http://www.wikidata.org/entity/Q{n + 1}", "label": f"{word()} {word()}".title(), "type": type}
        for n, type in enumerate(chance.choices(list(TAGS), k=int(links * ENTITIES_PER_LINK)))
    ]
    ranks = list(accumulate(1 / rank for rank in range(1, len(entities) + 1)))
    files = {name: (folder / name).open("w") for name in ("gold.jsonl", "run.jsonl", "gold.tsv", "run.tsv")}
    number = 0
    while links > 0:
        text, gold, run = "", [], []
        for entity in chance.choices(entities, cum_weights=ranks, k=chance.randint(1, 39)):
            before = len(text)
            text += " ".join(chance.choices(words, k=chance.randint(2, 12))) + " "
            start, label = len(text), entity["label"]
            text += chance.choice([label, label.split()[1]]) + " "
            phrase = {"start": start, "end": len(text) - 1} | ({"uri": None} if chance.random() < 0.1 else entity)
            gold.append(phrase)
            if chance.random() < 0.08:  # spurious
                run.append({"start": before, "end": text.index(" ", before)} | chance.choice(entities))
            outcomes = {
                0.70: phrase,
                0.08: None,
                0.10: phrase | chance.choices(entities, cum_weights=ranks)[0],
                0.07: phrase | {"start": text.rfind(" ", 0, start - 1) + 1},
                0.05: {"start": start, "end": phrase["end"], "uri": None},
            }
            run += filter(None, chance.choices(list(outcomes.values()), list(outcomes)))
        number += 1
        links -= len(gold) + len(run)
        for name, found in (("gold", gold), ("run", [link | {"score": round(chance.random(), 4)} for link in run])):
            quoted = [link | {"text": text[link["start"] : link["end"]]} for link in found]
            record = {"id": f"speech-{number}", "debate": f"debate-{number // 50}", "text": text, "links": quoted}
            print(json.dumps(record), file=files[f"{name}.jsonl"])
            for link in found:
                id, tag = (link["uri"] or "NIL").rpartition("/")[2], TAGS.get(link.get("type"), "ENT")
                cells = record["id"], link["start"], link["end"] - 1, id, link.get("score", 1.0), tag
                print(*cells, sep="\t", file=files[f"{name}.tsv"])
    for file in files.values():
        file.close()
