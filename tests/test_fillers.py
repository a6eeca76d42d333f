"""What stands for "no value" is no identifier, whichever reader meets it."""

import json

import pytest

from benchmark.formats import parse_links
from benchmark.scoring.report import LinkSet, score_runs
from linkers.debate import Speaker
from linkers.generalist.kb.source_tables import read_table
from linkers.links import Entity, Link
from linkers.readers.files.fillers import is_filler
from linkers.readers.name_table import read_name_table
from linkers.register import Register
from linkers.register.term import Term
from linkers.remote import rel
from linkers.sources import read_register, read_sources

FILLERS = ["NA", "-", "None", "nan", "NULL", "N/A", "#N/A", "<NA>", "?", "n.v.t.", "not found", "\\N", "wd:NA"]
UNFORESEEN = ["aucun", "see above", "0", "https://example.org/id/NA"]
SAID = "I thank the minister for the answer that she gave to this house."
HEADER = "speech,start,end,uri,same_as\n"


def links(content, gold=False):
    return [link for speech in parse_links(content.encode(), "file", gold=gold) for link in speech.links]


def counts(gold, run):
    gold, run = (LinkSet("", "file", parse_links(each.encode(), "file", gold=each is gold)) for each in (gold, run))
    return score_runs(gold, [run]).scores[0].overall[:3]


def written(folder, content):
    (folder / "file.csv").write_text(content)
    return folder / "file.csv"


@pytest.mark.parametrize("filler", FILLERS + UNFORESEEN)
def test_a_filler_joins_no_entities_of_a_gold(filler):
    gold = f"{HEADER}s1,0,4,Q1,{filler}\ns1,14,22,Q2,{filler}\n"
    assert counts(gold, f"{HEADER}s1,0,4,Q2,{filler}\ns1,14,22,Q1,{filler}\n") == (0, 2, 2)


@pytest.mark.parametrize("id", ["nl.m.02682", "m1", "Q55", "17", "urn:x:NAVO", "https://en.wikipedia.org/wiki/Nancy"])
def test_local_identifiers_still_link_and_join(id):
    gold = f"{HEADER}s1,0,4,urn:a,{id}\ns1,14,22,urn:b,{id}\n"
    assert counts(gold, f"{HEADER}s1,0,4,{id},\ns1,14,22,urn:a,\n") == (2, 0, 0)


@pytest.mark.parametrize("id", ["0", "Nadia", "NATO", "Nile", "NME", "https://en.wikipedia.org/wiki/NaN"])
def test_what_only_resembles_a_filler_is_an_identifier(id):
    assert not is_filler(id)


@pytest.mark.parametrize("filler", FILLERS)
def test_a_filler_as_a_links_uri_is_nil_in_every_format(filler):
    nif = f"""@prefix nif: <http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#> .
        <urn:s#0> nif:isString "Smit" . <urn:s#1> nif:referenceContext <urn:s#0> ; nif:beginIndex 0 ; nif:endIndex 4 ;
        itsrdf:taIdentRef {json.dumps(filler)} ."""
    for content in (
        f"{HEADER}s1,0,4,{filler},\n",
        f"s1\t0\t3\t{filler}\tNA\tNA\n",
        json.dumps({"id": "s1", "text": "Smit", "links": [{"start": 0, "end": 4, "uri": filler, "same_as": filler}]}),
        json.dumps({"text": "Smit", "entity_mentions": [{"span": [0, 4], "id": filler}]}),
        f"sentence_id\tsentence\tbeg\tend\tlabel\n1-1\tSmit\t0\t1\t{filler}\n",
        nif,
    ):
        assert links(content) == [Link(0, 4, None)], content


def test_a_table_of_links_from_r_reads_as_the_clean_one():
    table = "speech,start,end,phrase,uri,verdict,alternatives,score,date,text\n"
    table += "s1,0,4,_,Q1,_,_,_,_,Smit and Bos\ns1,9,12,Bos,_,_,_,_,_,_\ns2,_,_,_,_,_,_,_,_,Order.\n"
    from_r, clean = (parse_links(table.replace("_", cell).encode(), "file") for cell in ("NA", ""))
    assert from_r == clean
    assert clean[0].links == (Link(0, 4, Entity("Q1")), Link(9, 12, None))


REGISTER = """uri,name,surname,role,house,party,start,end,same_as
urn:zeegers,Ada Zeegers,Zeegers,member,lower,Kustpartij,2010,2017,{filler}
urn:duinhof,Joost Duinhof,{empty},minister,{empty},{empty},2010,{empty},{filler}
urn:kustpartij,Kustpartij,{empty},party,{empty},{empty},1998,{empty},{filler}
"""


@pytest.mark.parametrize("filler", FILLERS + UNFORESEEN)
def test_a_register_with_fillers_reads_as_the_clean_one(tmp_path, filler):
    def records(**cells):
        register = read_register([written(tmp_path, REGISTER.format(**cells))])
        return [(record.entity, record.terms) for record in register.records]

    assert records(filler=filler, empty="NA") == records(filler="", empty="")
    assert len(records(filler=filler, empty="NA")) == 3


def test_a_register_row_without_an_identifier_gets_its_own(tmp_path):
    register = read_register([written(tmp_path, "uri,name\nNA,Ada Zeegers\nNA,Ben Smit\n")])
    assert {record.entity.uri for record in register.records} == {
        "urn:tellers:member:ada-zeegers",
        "urn:tellers:member:ben-smit",
    }


def test_stored_terms_with_fillers_stay_separate_people():
    terms = [Term("NA", "Ada Zeegers"), Term("NA", "Joost Duinhof")]
    terms += [Term("urn:a", "Eva Sluisman", same_as=("NA",)), Term("urn:b", "Noor Rietkraag", same_as=("NA",))]
    records = Register(terms).records
    assert len(records) == 4
    assert not any("NA" in record.entity.uris for record in records)


@pytest.mark.parametrize("filler", [*FILLERS, "urn:member:NA"])
def test_a_speaker_has_no_filler_for_a_uri(tmp_path, filler):
    rows = "".join(f"2012-10-03,en,{name},{filler},NA,Thank you.\n" for name in ("Ann Lee", "Bob Smith"))
    [source] = read_sources([written(tmp_path, "date,language,speaker,uri,party,text\n" + rows)])
    [debate] = source.debates
    assert debate.speakers == [Speaker("Ann Lee"), Speaker("Bob Smith")]
    assert [speaker.uri for speaker in debate.speakers] == ["", ""]


@pytest.mark.parametrize("filler", FILLERS + UNFORESEEN)
def test_a_table_of_names_with_fillers(tmp_path, filler):
    table = f"name,uri,aliases,same_as\nOxmoor,urn:a,NA,{filler}\nTidewell,urn:b,NA,{filler}\n"
    entities = [entry[1] for entry in read_name_table(written(tmp_path, table))]
    assert entities == [Entity("urn:a", "Oxmoor"), Entity("urn:b", "Tidewell")]


def test_a_knowledge_bases_table_has_no_page_for_a_filler(tmp_path):
    table = "mention,entity,count,wikidata\nNA,Namibia,3,NA\nOxmoor,NA,2,NA\nNan,Nan,1,-\n"
    told = []
    facts = list(read_table(written(tmp_path, table), "en", told.append))
    assert [fact[:2] for fact in facts] == [("NA", "Namibia"), ("Nan", "Nan")]
    assert "line 3" in told[0]


@pytest.mark.parametrize("title", ["NIL", "--NME--", "#UNK#", "None", ""])
def test_a_services_filler_is_nil(title):
    [link] = rel._links(json.dumps([[0, 4, "Smit", title, 0.5, 0.5, "PER"]]).encode(), "Smit")
    assert link.entity is None


@pytest.mark.parametrize("columns", ["start_date,end_date", "From,To"])
def test_a_registers_dates_under_their_other_names_are_not_left_open(tmp_path, columns):
    [record] = read_register([written(tmp_path, f"uri,name,{columns}\nurn:a,Ada Zeegers,2002,2006\n")]).records
    assert [(term.start.year, term.end.year) for term in record.terms] == [(2002, 2006)]


@pytest.mark.parametrize(
    ("content", "party"),
    [
        ("date,speaker,party,text\nDAY,Ann Lee,NA,Yes.\nDAY,Chair,,Order.\n", "NA"),
        ("date;speaker;party;portfolio;text\r\nDAY;Ann Lee;NA;;Yes.\r\n", "NA"),
        ('"date","speaker","party","text"\nDAY,"Ann Lee","NA","Yes."\n', "NA"),
        ('{"date": "DAY", "speaker": "Ann Lee", "party": "NA", "text": "Yes."}\n', "NA"),
        ('"date","speaker","party","portfolio","text"\nDAY,"Ann Lee",NA,"","Yes."\n', ""),
        ("date,speaker,party,uri,portfolio,text\nDAY,Ann Lee,NA,NA,,Yes.\n", ""),
        ("date,speaker,party,text\nDAY,Ann Lee,NA,Yes.\n", ""),
    ],
)
def test_na_is_a_party_where_the_file_writes_an_empty_cell_in_another_way(tmp_path, content, party):
    [source] = read_sources([written(tmp_path, content.replace("DAY", "2012-10-03").replace("Yes.", SAID))])
    assert source.debates[0].speakers[0].party == party


def test_a_register_keeps_its_party_called_na(tmp_path):
    table = "uri,name,role,party\nurn:a,Ada Zeegers,member,NA\nurn:na,NA,party,\n"
    assert read_register([written(tmp_path, table)]).record("urn:a").terms[0].party == "NA"
