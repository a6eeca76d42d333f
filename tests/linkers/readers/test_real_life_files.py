"""Files as people have them: each gives what a clean one would, or one question."""

from datetime import date

import pytest

from annotator.commands.main import main
from benchmark import read_links
from linkers.debate import Role, Speaker
from linkers.errors import BadFile
from linkers.generalist.kb.source_tables import read_table
from linkers.readers.files.code_pages import CODE_PAGES, telling_words
from linkers.readers.files.dates import read_day
from linkers.readers.files.text import HEAD_BYTES, as_head, decode
from linkers.readers.languages import language_code
from linkers.readers.name_table import read_name_table
from linkers.readers.speaker_labels import from_labels
from linkers.sources import MissingDate, read_debates, read_register, read_sources
from linkers.systems import Resources, build_linker
from tests.environment import FIXTURES, ROOT
from tests.samples import debate_of, ods, source_of

MESSY = FIXTURES / "messy"
MEMBER = "urn:tellers:member:"


def links(file, *registers, **given):
    linker = build_linker("specialist", Resources(register=read_register([MESSY / each for each in registers])))
    return [
        (speech.text[link.start : link.end], link.entity.uri)
        for debate in read_debates(MESSY / file, **given)
        for speech, found in zip(debate.speeches, linker.link(debate), strict=True)
        for link in found
        if link.entity
    ]


def written(folder, text, name="table.csv"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


@pytest.mark.parametrize(
    "files",
    [
        ("conv.csv", "register-NA.csv"),
        ("conv-cp1252.csv", "register.csv"),
        ("conv.csv", "register-utf16.csv"),
        ("conv.csv", "register.xlsx"),
    ],
)
def test_the_links_do_not_depend_on_how_the_files_were_saved(files):
    assert links(*files) == links("conv.csv", "register.csv")
    assert len({uri for _, uri in links(*files)}) == 5
    assert source_of(MESSY / files[0]).debates == source_of(MESSY / "conv.csv").debates


def test_na_is_nobodys_uri():
    uris = {uri for _, uri in links("conv-NA.csv")}
    assert len(uris) == 2 and "NA" not in uris


def test_the_minutes_ask_once_and_then_link_to_the_list():
    asked = str(source_of(MESSY / "minutes.csv").error)
    assert "--day-first" in asked and "--language" in asked
    uris = [uri for _, uri in links("minutes.csv", "minutes-members.csv", language="Nederlands", day_first=True)]
    people = ["marit-jansen", "pieter-van-den-broek", "ayla-celik", "pieter-van-den-broek"]
    assert uris == [MEMBER + person for person in people]
    debates = source_of(MESSY / "minutes.csv", day_first=False).debates
    assert [debate.date for debate in debates] == [date(2024, 11, 1), date(2024, 7, 3)]


def test_a_term_that_has_ended_gives_no_link():
    assert links("question.csv", "register-start_date.csv") == []


def test_a_new_title_needs_its_own_date():
    error = source_of(MESSY / "empty-date.csv").error
    assert isinstance(error, MissingDate) and "Fisheries" in error.cause


def test_stray_quotes_swallow_no_row(tmp_path):
    assert [each.text for each in debate_of(MESSY / "stray-quotes.tsv").speeches] == [
        '"Never',
        'A pipe of 12"',
        "Fine.",
    ]
    commas = written(tmp_path, (MESSY / "stray-quotes.tsv").read_text().replace("\t", ","))
    assert "swallows the row" in source_of(commas).error.cause


def test_labels_in_plain_text():
    speeches = debate_of(MESSY / "labels.txt").speeches
    names = ["Interviewer", "Edwin Tidewell", "Edwin Tidewell", "Mayor of the town", "Interviewer"]
    assert [speech.speaker.name for speech in speeches] == names
    assert "Warning: the causeway" in speeches[1].text


def test_interviews_that_open_alike_are_two_debates():
    ann, bob = read_debates(MESSY / "interview-Ann.txt", MESSY / "interview-Bob.txt")
    assert {speech.id for speech in ann.speeches}.isdisjoint(speech.id for speech in bob.speeches)


def test_question_time_has_its_own_speakers():
    speeches = debate_of(MESSY / "bundestag-questions.xml").speeches
    assert [speech.speaker.name for speech in speeches] == ["", "Ada Fischer", "Jan Roth", "Kai Busch"]


@pytest.mark.parametrize(
    ("label", "speaker"),
    [
        ("De heer Van den Broek", Speaker("Van den Broek", address="De heer")),
        ("dhr. van den Broek (VVD)", Speaker("van den Broek", party="VVD", address="dhr.")),
        ("Wethouder Jansen", Speaker("Jansen", address="Wethouder")),
        ("Broek, Pieter van den", Speaker("Pieter van den Broek")),
        ("Minister Duinhof", Speaker("Duinhof", role=Role.MINISTER, address="Minister")),
        ("The Mayor (Cllr Ann Lee)", Speaker("Ann Lee", address="The Mayor")),
        ("Chair (Mrs Lee)", Speaker("Lee", role=Role.CHAIR, address="Chair")),
        ("De voorzitter (de heer Smit)", Speaker("Smit", role=Role.CHAIR, address="De voorzitter")),
        ("Chair (Shore Party)", Speaker("Chair", role=Role.CHAIR, party="Shore Party")),
        ("Ann Lee (Leader of the Council)", Speaker("Ann Lee", address="Leader of the Council")),
        ("Deputy Town Clerk", Speaker("Deputy Town Clerk")),
        ("Mr Lee (member of the public)", Speaker("Mr Lee (member of the public)")),
        ("Jo Finch (Monitoring Officer)", Speaker("Jo Finch", address="Monitoring Officer")),
        ("Ann Lee (Cabinet Member for Housing)", Speaker("Ann Lee", address="Cabinet Member for Housing")),
        ("Deputy Mayor", Speaker("Deputy Mayor")),
        ("Mr Speaker", Speaker("Mr Speaker", role=Role.CHAIR)),
        *((same, Speaker(same)) for same in ("Minister van Financiën", "Ann Lee, MP", "Member 2", "Resident (2)")),
    ],
)
def test_a_label_is_taken_apart(label, speaker):
    assert from_labels([Speaker(label)]) == {Speaker(label): speaker}


def test_a_couple_stays_two_people():
    assert {each.name for each in from_labels([Speaker("Mr Lee"), Speaker("Mrs Lee")]).values()} == {
        "Mr Lee",
        "Mrs Lee",
    }


@pytest.mark.parametrize("text", ["25-01-24", "25 januari 2024", "Do. 25. Januar 2024", "25-Jan-24", "Jan 25th, 2024"])
def test_a_date_as_people_write_it(text):
    assert read_day(text) == date(2024, 1, 25)


def test_a_month_that_languages_disagree_on_needs_the_language():
    assert [read_day("3 listopada 2010", each) for each in ("", "pl", "hr")] == [
        None,
        date(2010, 11, 3),
        date(2010, 10, 3),
    ]


def test_a_language_by_its_name():
    assert list(map(language_code, ["English", "nederlands", "Duits", "Elvish"])) == ["en", "nl", "de", ""]


def test_sound_utf_8_is_never_taken_for_anything_else():
    for text in ('"recall": 0.1594202€', "doc111\t432\t464\tQ848633\t1.0\tENT€", "# coding: latin-1\nÇelik"):
        assert decode(text.encode(), "file") == text
    for encoding in ("utf-8-sig", "utf-16"):
        for start in ("name", "name;", "name;;"):
            assert as_head((start + "”😀 a " * HEAD_BYTES).encode(encoding)[:HEAD_BYTES]).startswith(start + "”")


def test_unused_columns_are_named_and_those_with_dates_are_asked_about(tmp_path):
    table = written(tmp_path, "uri,name,Mail,Born,Sworn in\nu:1,Ada Lee,a@example.org,1960,2012-01-31\n")
    assert "'Sworn in'" in source_of(table).error.cause and "--column" in source_of(table).error.cause
    source = source_of(table, columns={"sworn in": "start", "Born": "ignore"})
    assert (source.terms[0].start, source.warning) == (date(2012, 1, 31), "columns that were not used: 'Mail'")


def test_made_identifiers_last_when_the_list_changes(tmp_path):
    first = source_of(written(tmp_path, 'Name,Role\n"Terp, Daniël van der",councillor\nAda Lee,clerk\n'))
    assert [term.role for term in first.terms] == [Role.MEMBER, Role.UNKNOWN] and "'clerk'" in first.warning
    later = "Voornaam;Tussenvoegsel;Achternaam;Fractie\nAda;;Lee;Kust\nDaniel;van der;Terp;Polder\n"
    uris = [term.uri for term in source_of(written(tmp_path, later, "later.csv")).terms]
    assert uris == [term.uri for term in reversed(first.terms)] == [MEMBER + "ada-lee", MEMBER + "daniel-van-der-terp"]


def test_namesakes_need_a_number(tmp_path):
    assert "two parties" in source_of(written(tmp_path, "name,party\nJan Smit,Kust\nJan Smit,Polder\n")).error.cause
    numbered = written(tmp_path, "id,name,party\n1,Jan Smit,Kust\n2,Jan Smit,Polder\n")
    assert len(read_register(numbered).records) == 2


def test_a_list_that_is_not_understood_is_not_passed_over(tmp_path):
    written(tmp_path, "uri,name\nu:1,Ada Lee\n")
    written(tmp_path, "Name,Club\nBen Smit,Kust\n", "more.csv")
    with pytest.raises(BadFile, match="--column"):
        read_register(tmp_path)
    assert len(read_register(tmp_path, columns={"Club": "party"}).terms(MEMBER + "ben-smit")) == 1


def test_each_sheet_of_a_workbook_is_read(tmp_path):
    minutes, members = (
        (ROOT / "static/corpus" / name).read_text("utf-8-sig") for name in ("minutes.csv", "members.csv")
    )
    book = ods(tmp_path / "council.ods", Minutes=minutes, Members=members)
    assert [(len(each.debates), len(each.terms), each.notice) for each in read_sources(book)] == [
        (1, 0, ""),
        (0, 2, ""),
    ]
    assert links(book, book) == [("Mr Tidewell", MEMBER + "edwin-tidewell")]
    with pytest.raises(BadFile, match="2 sheets"):
        decode(book.read_bytes(), book)
    book.write_bytes(book.read_bytes()[:300])
    assert "damaged" in source_of(book).error.cause


@pytest.mark.parametrize("form", ["cp1252", "utf-16", "ods"])
def test_other_tables_are_read_in_the_same_ways(tmp_path, form):
    def saved(text):
        if form == "ods":
            return ods(tmp_path / "table.ods", Sheet=text)
        (tmp_path / "table.csv").write_text(text, form)
        return tmp_path / "table.csv"

    [speech] = read_links(saved("speech,start,end,uri,text\ns1,3,10,Q25279,In Curaçao\n"))
    assert (speech.text, speech.links[0].end) == ("In Curaçao", 10)
    assert [entry.name for entry in read_name_table(saved("name,uri\nCuraçao,Q25279\n"))] == ["Curaçao"]
    [anchor] = read_table(saved('mention,entity,count\nCuraçao,Curaçao,"1,600"\n'), "nl", print)
    assert anchor[:3] == ("Curaçao", "Curaçao", 1600)


SAVED_BY_EXCEL = [
    ("pl", "cp1250", "Łukasz Żółć", "Dziękuję, panie marszałku."),
    ("cs", "cp1250", "Jiří Šťastný", "Děkuji, pane předsedo."),
    ("hu", "cp1250", "Győző Kovács", "Köszönöm."),
    ("el", "cp1253", "Νίκος Παππάς", "Ευχαριστώ."),
    ("tr", "cp1254", "Ayşe Doğan", "Teşekkür ederim."),
    ("ru", "cp1251", "Иван Петров", "Спасибо."),
    ("lv", "cp1257", "Jānis Bērziņš", "Paldies."),
    ("fr", "cp1252", "Hélène Marais", "Merci à vous."),
]


@pytest.mark.parametrize(("language", "page", "name", "text"), SAVED_BY_EXCEL)
def test_a_code_page_follows_from_the_language_or_is_asked(tmp_path, language, page, name, text):
    def said(**given):
        [speech] = read_debates(file, date="2024-01-25", **given)[0].speeches
        return speech.speaker.name, speech.text

    (file := tmp_path / "minutes.csv").write_text(f"speaker;text\n{name};{text}\n", page)
    question = source_of(file).question
    assert "--encoding" in question.cause and "--language" in question.cause and len(question.cause) < 700
    assert all(word in f"{name} {text}" for word in question.readings[page].split(" … "))
    assert len(set(question.readings.values())) == len(question.readings)
    assert said(encoding=page.replace("cp", "Windows-")) == said(language=language) == (name, text)
    file.write_text(f"speaker;text;language\n{name};{text};{language}\n", page)
    assert said(language="nl") == (name, text)
    file.write_text(f"speaker;text;language\n{name};{text};en\n", page)
    assert page in source_of(file).question.readings
    file.write_text(f"speaker;text\n{name};{text}\n", "utf-8")
    assert said(encoding="cp1251") == (name, text)
    file.write_text(f"name;party\n{name};A\n", page)
    assert [term.name for term in source_of(file, encoding=page).terms] == [name]


def test_gold_in_a_code_page_is_read_once_that_is_given(tmp_path, capsys):
    (gold := tmp_path / "gold.csv").write_text("speech,start,end,uri,text\ns1,2,7,Q580,W Łodzi\n", "cp1250")
    assert main(["convert", str(gold), "--to", "jsonl"]) == 1
    assert "cp1250 for “Łodzi”" in capsys.readouterr().err
    assert main(["convert", str(gold), "--to", "jsonl", "--encoding", "cp1250"]) == 0
    assert "W Łodzi" in capsys.readouterr().out


def test_utf_8_with_a_stray_byte_is_not_taken_for_its_languages_code_page(tmp_path):
    (file := tmp_path / "a.csv").write_bytes("speaker;text\nDaniël;Een café. ".encode() + b"En caf\xe9\n")
    assert "DaniÃ«l" in source_of(file, language="nl", encoding="UTF-8").error.cause


def test_an_unknown_table_in_a_folder_is_skipped_whatever_its_letters(tmp_path):
    (tmp_path / "costs.csv").write_text("miasto;koszt\nŁódź;12\n", "cp1250")
    assert [(bool(each.skipped), each.error) for each in read_sources(tmp_path)] == [(True, None)]


def test_a_workbook_of_excel_97():
    minutes, members = read_sources(MESSY / "council.xls")
    assert (minutes.debates[0].date, minutes.debates[0].speeches[0].speaker.name) == (date(2024, 1, 11), "Łucja Riet")
    assert members.terms[0].start == date(2022, 3, 4)
    assert links("council.xls", "council.xls") == [("wethouder Jansen", MEMBER + "marit-jansen:7")]


def test_dates_that_lost_their_format(tmp_path):
    source = source_of(written(tmp_path, "date;speaker;text\n45302,75;Ann Lee;Yes.\n"))
    assert source.debates[0].date == date(2024, 1, 11) and "45302,75 was read as 2024-01-11" in source.warning
    [term] = source_of(written(tmp_path, "uri,name,start,end\nurn:x:1,Ann Lee,36526,2006\n")).terms
    assert (term.start, term.end) == (date(2000, 1, 1), date(2006, 12, 31))
    assert read_links(written(tmp_path, "speech,start,end,uri,date\ns1,,,,45302\n"))[0].date == date(2024, 1, 11)
    assert "not a date" in source_of(written(tmp_path, "uri,name,end\nurn:x:1,Ann Lee,20066\n")).error.cause


def test_a_run_that_powershell_saved(tmp_path):
    (tmp_path / "run.jsonl").write_text('{"id": "s1", "text": "Café", "links": []}\r\n', "utf-16")
    assert read_links(tmp_path / "run.jsonl")[0].text == "Café"


def test_a_title_in_brackets_tells_a_couple_apart():
    assert len({each.name for each in from_labels([Speaker("Mr Lee"), Speaker("Chair (Mrs Lee)")]).values()}) == 2


def test_each_code_page_is_shown_by_words_of_its_own():
    content = "Minutes – Muñoz, José, Renée and Siobhán paid £5 to Agnès".encode("cp1252")
    shown = telling_words(content, list(CODE_PAGES))
    assert len(set(shown.values())) == len(shown) > 4
    assert "Muñoz" in shown["cp1252"]
    assert "–" not in shown["cp1252"]


def test_officials_and_the_public_have_no_seat(tmp_path):
    seated = ["Deputy Mayor", "Cabinet Member for Housing", "Councillor and Returning Officer"]
    others = ["Member of the public", "Deputy Town Clerk", "Deputy Chief Executive", "Member Services Officer"]
    rows = "".join(f"Person {letter},{role}\n" for letter, role in zip("ABCDEFG", seated + others, strict=True))
    terms = source_of(written(tmp_path, f"name,role\n{rows}")).terms
    assert [term.role for term in terms] == [Role.MEMBER] * 3 + [Role.UNKNOWN] * 4


@pytest.mark.parametrize("header", ["Agenda item", "Item", "Agendapunt"])
def test_an_agendas_items_have_their_meetings_date(tmp_path, header):
    rows = "2024-01-16,Budget,Ann,One.\n,Buses,Bob,Two.\n2024-02-20,Quay,Ann,Three.\n,Parks,Bob,Four.\n"
    source = source_of(written(tmp_path, f"date,{header},speaker,text\n{rows}"), columns={header: "title"})
    assert [debate.date for debate in source.debates] == [date(2024, 1, 16)] * 2 + [date(2024, 2, 20)] * 2
