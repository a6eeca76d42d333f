"""Gold and runs as spreadsheets, editors and chats leave them."""

import unicodedata

import pytest

from benchmark.formats.reading import is_links_file, parse_links
from linkers.errors import BadFile
from linkers.links import EntityType
from linkers.readers.files.cells import read_offset
from tests.benchmark.formats.examples import READ_BACK, written

TEXT = "Zoë met René in Oslo."
OWN = "-DOCSTART- -X- O O\n\nIn\t_\tO\nOslo\tQ585\tB-LOC\n"
AIDA = "-DOCSTART- (1 A)\nIn\nOslo\tB\tOslo\tOslo\n"


def read(text, **more):
    return parse_links(text.encode(), "gold", gold=True, **more)


def spans(text):
    return [(link.start, link.end) for speech in read(text) for link in speech.links]


def decomposed(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize("name", [*READ_BACK, "conll"])
def test_a_markdown_fence_is_left_out(name, tmp_path):
    clean = written(name).decode("utf-8-sig")
    (path := tmp_path / "gold").write_text(fenced := f"```text\n{clean}```\n", "utf-8")
    assert read(fenced) == read(clean)
    assert is_links_file(path)


def test_a_markdown_table():
    assert spans("| speech | start | end | uri |\n|:--|--:|---|---|\n| s | 8 | 12 | Q1 |\n") == [(8, 12)]


@pytest.mark.parametrize("cell", ["1208", "1208.0", "1208,00", "1.208E+03", "1,208", "1.208", "1\xa0208", "１２０８"])
def test_an_offset_in_any_format(cell):
    assert spans(f"speech;start;end;uri\ns;3E+00;{cell};Q1\n") == [(3, 1208)]
    assert spans(f"s\t3.0\t{cell}\tQ1\n") == [(3, 1209)]


def test_an_offset_must_be_certain():
    assert [read_offset(cell) for cell in ("1.000", "1.21E+03", "3.5", "-1", "1e999", "")] == [None] * 6
    assert read_offset("1e+05") == 100_000


@pytest.mark.parametrize("quotes", [True, False])
@pytest.mark.parametrize("edit", [decomposed, " {} ".format, lambda text: f"  {decomposed(text)}"])
def test_a_text_that_was_edited_after_the_counting(edit, quotes):
    zoe, rene = (edit(phrase) * quotes for phrase in ("Zoë", "René"))
    rows = f"s,0,3,{zoe},Q1,{edit(TEXT)}\ns,8,12,{rene},Q2,\nt,,,,,{edit('Café')}\n"
    told = []
    one, two = read("speech,start,end,phrase,uri,text\n" + rows, tell=told.append)
    assert (one.text, two.text) == (TEXT, "Café")
    assert [one.text[link.start : link.end] for link in one.links] == ["Zoë", "René"]
    assert told == ["gold: texts that were trimmed, or had their accents composed, to fit their offsets: 2"]


@pytest.mark.parametrize("phrase", ["Oslo", ""])
def test_offsets_that_count_the_padding_and_the_accents_keep_their_text(phrase):
    text = f" {decomposed(TEXT)}"
    (speech,) = read(f"speech,start,end,phrase,uri,text\ns,19,23,{phrase},Q1,{text}\n")
    assert (speech.text, speech.text[19:23]) == (text, "Oslo")


def test_a_phrase_that_is_off_by_a_space_is_still_misplaced():
    with pytest.raises(BadFile, match="should select 'met'"):
        read(f"speech,start,end,phrase,uri,text\ns,3,7,met,Q1,{TEXT}\n")


@pytest.mark.parametrize("type", ["Person.", "ｐｅｒｓｏｎ"])
def test_a_type_as_typed(type):
    assert read(f"speech,start,end,uri,type\ns,0,3,Q1,{type}\n")[0].links[0].entity.type is EntityType.PERSON


def test_neleval_with_a_title_and_a_decimal_comma():
    (speech,) = read("Run of May\t\t\n# made 3 5 2024\n\ns\t0\t2\tQ1\t0,5\tPER\n")
    assert [(link.start, link.end, link.score) for link in speech.links] == [(0, 3, 0.5)]
    with pytest.raises(BadFile):
        read("s 4 6 Q2\ns\t0\t2\tQ1\n")


@pytest.mark.parametrize("text", [OWN + "Total\n", AIDA + "Total\t\t\t\t12\n", AIDA + "\nTotal\n", f"Report\n{OWN}"])
def test_conll_without_a_total_or_a_title(text):
    assert [speech.text for speech in read(text)] == ["In Oslo"]


def test_conll_keeps_the_word_total_and_ignores_remarks():
    assert read(AIDA + "total\n")[0].text == read(OWN + "total\t_\tO\tseen\n")[0].text == "In Oslo total"


@pytest.mark.parametrize(
    ("row", "cause"), [("Checked by Ann", "no link and no tag"), ("wins\tVBZ\tO", "the second column holds 'VBZ'")]
)
def test_conll_refuses_what_is_no_token_with_its_link(row, cause):
    with pytest.raises(BadFile, match=f"line 5: .*{cause}"):
        read(f"{OWN}{row}\n.\t_\tO\n")


@pytest.mark.parametrize("separator", "\t;")
def test_the_labs_table_from_a_spreadsheet(separator):
    rows = "sentence_id|sentence|beg|end|label\n1-1|In Oslo .|1E+00|2.0|Oslo\nTotal||1|2|\n"
    assert spans(rows.replace("|", separator)) == [(3, 7)]


def test_the_labs_table_with_a_tab_in_a_label():
    with pytest.raises(BadFile, match="line 2"):
        read('sentence_id\tsentence\tbeg\tend\tlabel\n1-1\tIn Oslo .\t1\t2\t"Oslo\tfjord"\n')


def test_aida_with_a_mention_that_looks_like_a_tag():
    assert spans(AIDA + "O\tB\tO\tOxygen\n") == [(3, 7), (8, 9)]


def test_decomposed_webanno():
    clean = written("webanno").decode().replace("Joost", "Joöst")
    assert read(decomposed(clean)) == read(clean)
