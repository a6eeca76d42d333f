"""What is given in place of gold or a run gets a message that says what to give."""

import shutil
from dataclasses import replace

import pytest

from benchmark.formats import read_links
from benchmark.formats.reading import read_content
from benchmark.releases.contents import Provenance, ReleaseContents
from benchmark.releases.hugging_face import hugging_face_files
from linkers.debate import Speaker
from linkers.errors import BadFile
from linkers.links import Entity, Link, LinkedSpeech
from linkers.readers.files.text import decode

SPEECH = LinkedSpeech("s1", "Ada spoke.", (Link(0, 3, Entity("urn:ada")),), speaker=Speaker(name="Ben Marsh"))


@pytest.fixture
def split(tmp_path):
    """The file data/test.jsonl of a release."""
    (file := tmp_path / "data/test.jsonl").parent.mkdir()
    file.write_bytes(hugging_face_files(ReleaseContents([SPEECH], {}, Provenance()), "")["data/test.jsonl"])
    return file


@pytest.mark.parametrize("format", ["zip", "tar", "gztar", "xztar"])
def test_an_archive_is_to_be_unpacked(split, tmp_path, format):
    archive = shutil.make_archive(tmp_path / "runs", format, split.parent)
    with pytest.raises(BadFile, match="an archive; unpack it"):
        read_links(archive)
    with pytest.raises(BadFile, match="an archive; unpack it"):
        decode(read_content(archive), archive)  # as for a table of names, a profile or guidelines


@pytest.mark.parametrize("read", [read_links, read_content])
def test_a_folder_is_called_one(tmp_path, read):
    with pytest.raises(BadFile, match="a folder; give the file in it"):
        read(tmp_path)


def test_the_copy_for_hugging_face_is_no_gold(split):
    with pytest.raises(BadFile, match=r"gold\.jsonl instead; to score one split, add --split test"):
        read_links(split, gold=True)


def test_a_run_may_keep_the_columns_of_that_copy(split):
    [speech] = read_links(split)
    assert replace(speech, evaluation_span=None, links=()) == replace(SPEECH, links=())
    assert [(link.start, link.end, link.entity.uri) for link in speech.links] == [(0, 3, "urn:ada")]
