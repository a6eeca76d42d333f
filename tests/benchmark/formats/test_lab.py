import pytest

from benchmark.formats import read_links
from benchmark.formats.lab import is_lab, parse_lab
from linkers.errors import BadFile

HEADER = "sentence_id|sentence|beg|end|label\n"
ROWS = '07-001|" Zoë left St. Orla . "|3|5|St._Orla\n07-001|" Zoë left St. Orla . "|1|2|--NME--\n'


def parse(table):
    return parse_lab(table.replace("|", "\t").encode(), "gold.tsv")


@pytest.mark.parametrize(
    "table",
    [
        HEADER + ROWS,
        "\ufeff" + (HEADER.upper() + ROWS).replace("\n", "\r\n"),
        "Gold of May\n\n" + HEADER + ROWS + "||||\n\n" + ROWS,
        HEADER + ROWS.replace('" Zoë left St. Orla . "', '""" Zoë left St. Orla . """'),
        HEADER + ROWS.replace("St._Orla", "http://dbpedia.org/resource/St._Orla"),
        (HEADER + ROWS.replace("|3|5|", "|3.0|5.0|")).replace("\n", "\r"),
        HEADER + ROWS.replace("ë", "e\u0308"),
        "n|" + HEADER + ROWS.replace("07-001", "1|07-001"),
    ],
)
def test_a_sentence_is_a_speech_and_tokens_become_offsets(table):
    assert is_lab(table.replace("|", "\t").removeprefix("\ufeff"))
    [speech] = parse(table)
    assert (speech.id, speech.debate, speech.text) == ("07-001", "07", '" Zoë left St. Orla . "')
    assert [(speech.text[link.start : link.end], link.entity and link.entity.uri) for link in speech.links] == [
        ("Zoë", None),
        ("St. Orla", "https://en.wikipedia.org/wiki/St._Orla"),
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1|a b|1|3|A", "within the sentence's 2 tokens"),
        ("1|a b|1|1|A", "found '1' and '1'"),
        ("1|a b|x|1|A", "found 'x'"),
        ("1|a b|0|1|", "found nothing"),
        ("1|a b|0", "separated by tabs"),
        ("07-001|a b|0|1|A", "another text"),
    ],
)
def test_a_bad_row_is_named(row, message):
    with pytest.raises(BadFile, match=f"line 4: .*{message}"):
        parse(HEADER + ROWS + row)


def test_the_real_file_loses_no_row(data):
    speeches = read_links(data / "linking" / "aida-lab" / "ner-dev.tsv.bz2", gold=True)
    links = [link for speech in speeches for link in speech.links]
    assert (len(links), sum(not link.entity for link in links)) == (5917, 1126)
    assert len({speech.debate for speech in speeches}) == 216
