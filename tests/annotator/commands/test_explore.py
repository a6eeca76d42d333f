from tests.annotator.explore.sittings import MARCH, write_sitting
from tests.ferry_debate import PENHALLOW, REGISTER


def test_link_find_and_write(tellers, tmp_path):
    assert "not linked yet" in tellers("explore", "find", status=1).stderr
    tellers("load", write_sitting(tmp_path, "march", "2011-03-15", MARCH), REGISTER)
    assert "members-then-parties" in tellers("explore", "link", "--system", "members,parties").stdout
    assert tellers("explore", "find", "minister").stdout == f"4\tRufus Penhallow\t{PENHALLOW}\n"
    written = tellers("explore", "write", "speakers.csv", "--entity", PENHALLOW, "--only", "questions")
    assert written.stdout.splitlines()[1].startswith("Nora Tidewell,urn:tellers:demo:nora-tidewell,2,25,80000")
    assert "Links by members-then-parties" in written.stderr
