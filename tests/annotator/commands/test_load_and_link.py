import json
import subprocess
import sys

from tests.environment import FIXTURES, ROOT
from tests.samples import DEBATE, REGISTER, VLOS


def links_in(output):
    return {link["text"]: link for line in output.splitlines() for link in json.loads(line)["links"]}


def test_load_stores_the_good_files_and_fails_for_a_damaged_one(tellers, tmp_path):
    (tmp_path / "cut.xml").write_text("<root>")
    result = tellers("load", tmp_path / "cut.xml", DEBATE, status=1)
    assert "cut.xml, line 1: damaged XML" in result.stderr
    assert result.stdout.startswith("Added 1 debate.")
    assert tellers("load", DEBATE).stdout == "Nothing new.\n"


def test_link_prints_each_speech_and_makes_no_database(tellers, home):
    result = tellers("link", DEBATE, "--register", REGISTER)
    assert len(result.stdout.splitlines()) == 5
    assert links_in(result.stdout)["Polderbelang"]["uri"] == "urn:example:polderbelang"
    assert [path.name for path in home.iterdir()] == ["models"]


def test_proceedings_serve_as_a_register(tellers, tmp_path):
    debate = tmp_path / "debate.xml"
    debate.write_bytes(VLOS.read_bytes().replace(b"De heer Van der Terpwal krijgt", b"Mevrouw Zeegers krijgt"))
    debate.write_bytes(debate.read_bytes().replace(b'soort="Opening"', b""))

    def labels(*options):
        return {link["label"] for link in links_in(tellers("link", debate, *options).stdout).values()}

    assert labels("--register", VLOS) - labels() == {"Ada Zeegers"}


def test_link_goes_on_after_a_bad_file(tellers, tmp_path):
    result = tellers("link", tmp_path / "missing.xml", VLOS, status=1)
    assert result.stderr == f"tellers: {tmp_path / 'missing.xml'}: No such file or directory\n"
    assert len(result.stdout.splitlines()) == 3


def test_link_without_debates_is_an_error(tellers):
    assert "No debates" in tellers("link", REGISTER, status=1).stderr


def test_link_does_not_import_django():
    code = "import sys, annotator.commands.link; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


def test_what_a_file_leaves_open_is_one_line_that_names_the_option(tellers, tmp_path):
    result = tellers("link", FIXTURES / "messy/no-language.csv", status=1)
    assert "--language" in result.stderr and not result.stdout
    minutes, members = FIXTURES / "messy/minutes.csv", tmp_path / "members.csv"
    members.write_text("Wie,Club\nMarit Jansen,Groen Veen\n")
    assert "--column" in tellers("load", members, DEBATE, status=1).stderr
    answers = ("--day-first", "--language", "Dutch", "--column", "Wie=name")
    result = tellers("link", minutes, "--register", members, *answers)
    assert links_in(result.stdout)["wethouder Jansen"]["uri"] == "urn:tellers:member:marit-jansen"
