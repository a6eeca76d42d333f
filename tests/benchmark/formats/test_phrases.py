import pytest

from benchmark.formats import parse_links
from benchmark.scoring.alignment import LinkSet, align_run
from linkers.errors import BadFile
from linkers.links import LinkedSpeech


def fit(row):
    run = parse_links(f"speech,start,end,phrase,uri\n{row}\n".encode(), "run.csv")
    return align_run(LinkSet("run", "run.csv", run), [LinkedSpeech("s", "De Kuster zwijgt")])


def test_a_phrase_without_its_text_is_checked_against_the_golds():
    assert fit("s,3,9,Kuster,Q1").speeches
    with pytest.raises(BadFile, match="expected 'Kuster' but the text has 'uster '"):
        fit("s,4,10,Kuster,Q1")
