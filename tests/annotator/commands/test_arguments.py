"""Arguments that a database cannot take get a message."""

import pytest


@pytest.mark.parametrize("argv", [["account", "reset", "Ren\udce9"], ["import", "Ren\udce9.jsonl"]], ids=len)
def test_an_argument_from_a_script_in_a_code_page_is_refused(tellers, argv):
    assert "is not UTF-8" in tellers(*argv, status=1).stderr


def test_a_number_that_no_run_can_have(tellers):
    assert "no run's number" in tellers("explore", "find", "--run", "9" * 30, status=2).stderr
