import json
import subprocess
import sys

import pytest

from tests.environment import ROOT

TEXT = "Minister Smit wrote to the Coast Party about Oxmoor."
SMIT = {"start": 0, "end": 13, "uri": "urn:smit", "type": "person"}
COAST = {"start": 27, "end": 38, "uri": "urn:coast", "type": "organisation"}
OXMOOR = {"start": 45, "end": 51, "uri": None}


@pytest.fixture
def files(tmp_path):
    def write(name, *links):
        path = tmp_path / name
        path.write_text(json.dumps({"id": "s1", "text": TEXT, "links": links}))
        return path

    return [
        write("gold.jsonl", SMIT, COAST, OXMOOR),
        write("members.v2.jsonl", SMIT | {"start": 9}),
        write("generalist.jsonl", SMIT | {"uri": "urn:namesake"}, COAST, OXMOOR),
    ]


def test_json_has_the_runs_in_the_order_given_and_then_their_orders(tellers, files):
    result = json.loads(tellers("score", *files, "--orders", "--json").stdout)
    assert result["measure"] == "overlap"
    assert [(run["name"], run["tp"], run["fp"], run["fn"]) for run in result["runs"]] == [
        ("members.v2", 1, 0, 1),
        ("generalist", 1, 1, 1),
        ("generalist,members.v2", 1, 1, 1),
        ("members.v2,generalist", 2, 0, 0),
    ]
    missed = {"tp": 0, "fp": 0, "fn": 1, "unjudged": 0, "precision": None, "recall": 0, "f1": 0}
    assert result["runs"][0]["by_type"]["organisation"].items() >= missed.items()
    assert result["runs"][1]["errors"]["wrong_entity"] == 1
    assert (result["best"], result["references"][-1]["f1"]) == ("members.v2,generalist", 1)
    assert result["linked_by_only_one"] == [{"runs": ["members.v2", "generalist"], "first": 0, "second": 1}]


def test_named_orders_are_scored_beside_the_runs_and_none_is_called_best(tellers, files):
    named = "--order", "generalist, members.v2", "--order", "generalist"
    result = json.loads(tellers("score", *files, *named, "--json").stdout)
    assert [(run["name"], run["tp"], run["fp"], run["fn"]) for run in result["runs"]] == [
        ("members.v2", 1, 0, 1),
        ("generalist", 1, 1, 1),
        ("generalist,members.v2", 1, 1, 1),
    ]
    assert not result.keys() & {"best", "search", "references", "cross_validated"}
    printed = tellers("score", *files, *named).stdout
    assert "Best:" not in printed and "vote" not in printed
    assert printed.split("\n\n")[2].splitlines()[-1].startswith("generalist,members.v2")  # under Persons too


@pytest.mark.parametrize(
    ("order", "message"),
    [
        ("generalist,nobody", "there is no run 'nobody'. The runs are members.v2, generalist."),
        ("generalist,", "there is no run ''."),
        ("generalist,members.v2,generalist", "generalist is repeated."),
    ],
)
def test_an_order_with_an_unknown_or_repeated_name_is_refused(tellers, files, order, message):
    assert f"--order {order}: {message}" in tellers("score", *files, "--order", order, status=1).stderr


def test_one_debate_claims_no_significance(tellers, files):
    result = tellers("score", *files, "--orders", "--significance", "--pooled", "generalist", "--json")
    record = json.loads(result.stdout)
    assert "Too few debates" in result.stderr
    assert [record["lead"][key] for key in ("p", "interval", "significant")] == [None] * 3
    assert record["runs"][0]["intervals"] is None
    assert "left_out" in record["runs"][1]
    assert "Too few debates to claim significance" in tellers("score", *files, "--orders", "--significance").stdout
    assert "names none of the runs" in tellers("score", *files, "--pooled", "nobody", status=1).stderr


def test_an_elevant_benchmark_is_scored_from_its_files_as_they_are(tellers, data):
    folder = data / "linking/elevant/aida-conll-dev"
    files = folder / "aida-conll-dev.benchmark.jsonl", folder / "baseline.aida-conll-dev.linked_articles.jsonl"
    (run,) = json.loads(tellers("score", *files, "--measure", "elevant", "--nil", "require", "--json").stdout)["runs"]
    assert [run[key] for key in ("name", "tp", "fp", "fn")] == ["baseline", 2788, 3020, 3129]


def test_the_table_has_a_block_for_each_type_that_occurs(tellers, files):
    table = tellers("score", *files, "--measure", "exact", "--nil", "require").stdout
    blocks = [[line.split() for line in block.splitlines()] for block in table.split("\n\n")[1:]]
    assert [block[0][0] for block in blocks[:4]] == ["Overall", "Persons", "Organisations", "Unknown"]
    assert blocks[0][2] == ["generalist", "0.667", "0.667", "0.667", "2", "1", "1", "0", "0.667"]
    assert blocks[2][1] == ["members.v2", "undefined", "0.000", "0.000", "0", "0", "1", "0", "0.000"]


def test_the_table_gives_ranges_and_says_how_seven_runs_were_searched(tellers, files):
    links = [SMIT, {"start": 14, "end": 19, "uri": "urn:letter"}]
    runs = [files[0].with_name(f"r{number}.jsonl") for number in range(6)]
    for run in runs:
        run.write_text(json.dumps({"id": "s1", "text": TEXT, "links": links}))
    blocks = tellers("score", files[0], *runs, files[2], "--orders").stdout.split("\n\n")
    assert blocks[2].splitlines()[1].split()[:4] == ["r0", "0.500–1.000", "1.000", "0.667–1.000"]
    assert blocks[-2].startswith("A range in place of a ratio")
    assert (
        blocks[-1]
        == "Best: r0,generalist, F1 0.800, 0.300 above generalist. All 13,692 preference orders were tried.\n"
    )


def test_messages_stay_out_of_the_result(tellers, files):
    files[1].write_text('{"id": "s2", "text": "Order."}')
    assert "expected an id such as 's1' but found 's2'" in tellers("score", *files, status=1).stderr
    files[1].write_text('{"id": "s2", "text": "Order."}\n' + json.dumps({"id": "s1", "text": TEXT}))
    result = tellers("score", *files, "--json")
    assert json.loads(result.stdout)["runs"][0]["fn"] == 2
    assert "left out 1 of its 2 speeches" in result.stderr


def test_bad_input_gives_one_line_that_names_the_file(tellers, files):
    files[2].write_text("<xml/>")
    for bad in (files[2], files[2].with_name("missing.jsonl"), files[2].parent):
        result = tellers("score", files[0], bad, status=1)
        assert (result.stdout, result.stderr.count("\n")) == ("", 1)
        assert str(bad) in result.stderr


def test_it_needs_no_django(files):
    program = "import sys; sys.modules['django'] = None; from annotator.commands.main import main; sys.exit(main())"
    subprocess.run([sys.executable, "-c", program, "score", *files], cwd=ROOT, check=True, capture_output=True)
