"""What a profile can say about a language, each with invented people."""

import json
from datetime import date

import pytest

import linkers
from linkers.debate import Role, Speaker
from linkers.register import Register, Term
from tests.linkers.specialist.talk import link_turns, linked, meant, member, minister

ASKER = Speaker("Jo Wend", "file:0", Role.MEMBER)


def found(text, terms, *others, system="specialist", **debate):
    links = link_turns(Register(terms), [(ASKER, text), *((each, "") for each in others)], system, **debate)
    return linked(text, links[0])


def person(name, surname, **more):
    return member("one", name, surname=surname, **more)


def party(name, short=""):
    return Term("party", name, role=Role.PARTY, party=short)


@pytest.mark.parametrize(
    ("profile", "terms", "text", "mentions"),
    [
        pytest.param(
            'addresses.male = ["poseł"]\n'
            'inflection.paradigms = [{stems = "ek>k eł>ł >", endings = "a owi"}, {endings = "i", stems = "ć>c"}]',
            [person("Marek Wróbelek", "Wróbelek"), party("Morze i Wolność")],
            "Dziękuję posłowi Wróbelkowi, Markowi Wróbelkowi i Morze i Wolności.",
            ["posłowi Wróbelkowi", "Markowi Wróbelkowi", "Morze i Wolności"],
            id="Polish stems",
        ),
        pytest.param(
            'addresses.any = ["edustaja"]\ninflection.paradigms = [{stems = "> nen>se kko>ko", endings = "n lle"}]',
            [person("Aino Rantanen", "Rantanen"), party("Rannikko", "RKL")],
            "Edustaja Rantaselle, edustajalle Rantanen, Rannikon, rannikon ja RKL:n.",
            ["Edustaja Rantaselle", "edustajalle Rantanen", "Rannikon", "RKL"],
            id="Finnish gradation",
        ),
        pytest.param(
            'addresses.male = ["ponas"]\ninflection.paradigms = [{stems = "as> is>", endings = "o ui e"}]',
            [person("Jonas Pajūris", "Pajūris")],
            "Ačiū, pone Pajūris. Jono Pajūro žodžiai.",
            ["pone Pajūris", "Jono Pajūro"],
            id="Lithuanian",
        ),
        pytest.param(
            'surname_first = true\naddresses.after = ["úr", "képviselő"]\ninflection.paradigms = [{endings = "nak t"}]',
            [person("Péter Halász", "Halász")],
            "Halász képviselő úrnak és Halász Pétert. Halász vagyok.",
            ["Halász képviselő úrnak", "Halász Pétert"],
            id="Hungarian order",
        ),
        pytest.param(
            'addresses.after = ["jauna"]\ninflection.paradigms = [{endings = "k ri ren"}]',
            [person("Unai Portu", "Portu"), party("Itsas Alderdia", "ITA")],
            "Portu jaunari, ITAk eta itak.",
            ["Portu jaunari", "ITAk"],
            id="Basque",
        ),
        pytest.param(
            'addresses.any = ["Sayın"]',
            [person("Işık Yılmaz", "Yılmaz")],
            "SAYIN Yılmaz'ın sözü.",
            ["SAYIN Yılmaz"],
            id="Turkish letters",
        ),
        pytest.param(
            'addresses.male = ["κύριος"]\ninflection.paradigms = [{stems = "ος>", endings = "ου ο ε"}]',
            [person("ΝΙΚΟΣ ΛΙΜΑΝΟΣ", "ΛΙΜΑΝΟΣ")],
            "Κύριε Λιμάνο, του Νίκου Λιμάνου.",
            ["Κύριε Λιμάνο", "Νίκου Λιμάνου"],
            id="Greek capitals",
        ),
        pytest.param(
            'surname_first = true\ninflection.paradigms = [{stems = "о> >", endings = "у а"}]',
            [person("Іван Петрович Морченко", "Морченко")],
            "Слово Морченку Івану Петровичу.",
            ["Морченку Івану Петровичу"],
            id="Ukrainian",
        ),
        pytest.param(
            'addresses.male = ["חבר הכנסת"]\ninflection.prefixes = "ל ו ש"',
            [person("דוד נמלי", "נמלי"), party("החוף")],
            "תודה לחבר הכנסת נמלי על הדברים ולא רק לדוד נמלי אלא גם והחוף.",
            ["לחבר הכנסת נמלי", "לדוד נמלי", "והחוף"],
            id="Hebrew",
        ),
        pytest.param(
            "",
            [person("پروین کریمی", "کریمی")],
            "امروز پروین کریمی گفت.",
            ["پروین کریمی"],
            id="Persian letters",
        ),
        pytest.param(
            'offices = [{names = ["statsminister"], definite = ["statsministeren"], '
            'roles = ["prime minister"], sole = true}]\n'
            'inflection.paradigms = [{endings = "s"}]',
            [Term("one", "Karen Havn", role=Role.PRIME_MINISTER)],
            "Det er statsministerens og Karen Havns sag, som en statsminister ved.",
            ["statsministerens", "Karen Havns"],
            id="Danish definite forms",
        ),
        pytest.param(
            'inflection.paradigms = [{stems = "ur>", endings = "- i ar"}, {stems = "son>", endings = "syni sonar"}]',
            [person("Hörður Hafsson", "Hafsson")],
            "Ég þakka Hörð Hafsson og Hörði Hafssyni.",
            ["Hörð Hafsson", "Hörði Hafssyni"],
            id="Icelandic",
        ),
    ],
)
def test_a_language_is_data(tmp_path, profile, terms, text, mentions):
    (tmp_path / "own.toml").write_text(f'language = "xx"\n{profile}', encoding="utf-8")
    assert [said for said, _ in found(text, terms, language="xx", profiles=(tmp_path / "own.toml",))] == mentions


def test_a_speaker_can_go_by_their_first_name(tmp_path):
    (tmp_path / "own.toml").write_text('language = "tr"\nfirst_names_alone = true\naddresses.after = ["Bey"]')
    deniz = Speaker("Deniz Liman", "deniz")
    assert found("Deniz Bey'e, Deniz.", [], deniz, language="tr", profiles=(tmp_path / "own.toml",)) == [
        ("Deniz Bey", "deniz")
    ]


def test_without_a_profile_full_names_and_the_speakers_parties_are_linked():
    others = Speaker("Ada Vale", "ada", party="Kustparti"), Speaker("Bo Sand", "bo", party="Independent")
    assert found(
        "Halász Péter, Ada Vale, Vale, Kustparti, Independent",
        [person("Péter Halász", "Halász")],
        *others,
        language="xx",
    ) == [
        ("Halász Péter", "one"),
        ("Ada Vale", "ada"),
        ("Vale", "ada"),
        ("Kustparti", "urn:tellers:party:Kustparti"),
    ]


def test_the_first_of_two_surnames_names_a_spaniard():
    terms = [person("Ana Belén Gil Puerto", "Gil Puerto"), member("two", "Eva Puerto Mar", surname="Puerto Mar")]
    assert found(
        "La señora Gil, Belén Gil, también la señora Puerto y la señora Gil Robledo.", terms, language="es"
    ) == [
        ("señora Gil", "one"),
        ("Belén Gil", "one"),
        ("señora Puerto", "two"),
    ]


@pytest.mark.parametrize(
    ("text", "language"), [("Gracias, señora ministra.", "es"), ("Merci, madame le ministre.", "fr")]
)
def test_an_office_has_a_gender(text, language):
    terms = [minister("he", "Xan Mar", "A", gender="male"), minister("she", "Zoe Sol", "B", gender="female")]
    he, she = (Speaker(term.name, term.uri, Role.MINISTER) for term in terms)
    assert [uri for _, uri in found(text, terms, he, she, language=language)] == ["she"]
    assert found(text, terms[:1], he, language=language) == []


def test_a_party_that_is_also_a_verb_is_not_linked_where_it_opens_a_sentence():
    text = "Podemos votar. ¿Podemos ya? Lo pide Podemos."
    [link] = link_turns(Register(), [(ASKER, text)], "parties", language="es", date=date(2020, 1, 1))[0]
    assert link.start == text.rindex("Podemos")


def test_a_sitting_can_change_language():
    text = "Mijnheer de minister van Financiën, de heer Duin.\nLe ministre des Finances et M. Duin."
    terms = [minister("fin", "Luc Kade", "Finance"), person("Jan Duin", "Duin")]
    assert [uri for _, uri in found(text, terms, parliament="BE")] == ["fin", "one", "fin", "one"]


IRISH = {"language": "en", "parliament": "IE"}
ANSWERS = Speaker("Una Shore", "una", Role.MINISTER, portfolio="Finance")


def test_a_name_beside_an_office_decides_it():
    terms = [person("Tom Quay", "Quay")]
    assert found("I ask the Minister, Deputy Quay, to act.", terms, ANSWERS, **IRISH) == [
        ("Minister", "one"),
        ("Deputy Quay", "one"),
    ]
    assert found("I ask the Minister, Deputy Stranger, to act.", terms, ANSWERS, **IRISH) == []
    assert found("I ask the Minister Stranger to act.", terms, ANSWERS, **IRISH) == []


def test_a_post_that_the_text_gives_holds_for_the_whole_debate():
    text = "The Minister for Health is away. I told the Minister for Health, Deputy Quay, so."
    assert [uri for _, uri in found(text, [person("Tom Quay", "Quay")], ANSWERS, **IRISH)] == ["one"] * 3


def test_a_borrowed_profile_is_never_sure():
    turns = [(ASKER, "Will the Minister answer Una Shore?"), (ANSWERS, "")]
    office, name = link_turns(Register(), turns, language="en", parliament="ZZ")[0]
    assert office.abstains and [each.uri for each in office.contenders] == ["una"]
    assert (name.entity.uri, name.score) == ("una", 0.7)


def test_in_a_series_of_questions_the_minister_is_whoever_answers_that_member():
    ministers = [Speaker(f"Min {name}", name, Role.MINISTER) for name in ("Aal", "Bot", "Cod")]
    turns = []
    for at, answers in enumerate(ministers):
        one, other = (Speaker(f"Lid {name}{'x' * at}", f"{name}{at}") for name in ("Dun", "Eel"))
        turns += [(one, "Kan de minister dat?"), (other, ""), (answers, "Ja."), (other, ""), (one, "Dank de minister.")]
    links = link_turns(Register(), [(*turn, str(at)) for at, turn in enumerate(turns)])
    assert [uri for each in meant(links) for uri in each] == ["Aal", "Aal", "Bot", "Bot", "Cod", "Cod"]


def test_a_silent_minister_is_known_by_the_debates_title():
    terms = [minister("def", "Ada Fort", "Defensie"), minister("fin", "Luc Kade", "Financiën")]
    assert found("Ik vraag het de minister.", terms, title="Begroting Defensie") == [("minister", "def")]
    assert found("Ik vraag het de minister.", terms, title="Regeling van werkzaamheden") == []


def test_a_shadow_minister_is_linked_where_the_register_has_the_post():
    terms = [
        minister("real", "Una Shore", "Secretary of State for Health"),
        Term("shadow", "Tom Quay", portfolio="Shadow Secretary of State for Health", start=date(2012, 1, 1)),
    ]
    text = "The shadow Health Secretary told the Health Secretary and the shadow Home Secretary."
    assert [uri for _, uri in found(text, terms, language="en")] == ["shadow", "real"]


def test_a_minister_whom_one_list_has_twice_is_one_person():
    def listed(id, name, surname, role):
        days = {"start": date(2012, 1, 1), "end": date(2013, 1, 1)}
        return Term(f"urn:parlamint:ES:{id}", name, surname, role, source="list", **days)

    short, whole = (
        listed(1, "Luis Faro", "Faro", Role.MINISTER),
        listed(2, "José Luis Faro Mar", "Faro Mar", Role.MEMBER),
    )
    assert len(Register([short, whole]).records) == 1
    assert len(Register([short, whole, listed(3, "Luis Faro Sol", "Faro Sol", Role.MEMBER)]).records) == 3


def test_a_member_whom_one_list_has_under_her_married_name_too_is_one_person():
    def listed(id, surname, party):
        return Term(f"urn:parlamint:NL:{id}", f"Ada {surname}", surname, party=party, source="list")

    assert len(Register([listed(1, "Duin", "KP"), listed(2, "de Kade-Duin", "KP")]).records) == 1
    assert len(Register([listed(1, "Duin", "KP"), listed(2, "de Kade-Duin", "ZP")]).records) == 2


def test_a_party_that_a_corpus_lists_for_each_term_is_one_party():
    terms = [Term(f"urn:parlamint:XX:{at}", "Partido del Mar", role=Role.PARTY, party=f"PM{at}") for at in (1, 2)]
    assert len({uri for _, uri in found("Partido del Mar, PM1, PM2", terms, language="xx")}) == 1
    assert len(found("Partido del Mar, PM1, PM2", terms, language="xx")) == 3


def test_a_list_among_the_input_counts(tellers, tmp_path):
    (folder := tmp_path / "download").mkdir()
    (folder / "members.csv").write_text("uri,name\nhttps://example.org/quay,Tom Quay\n")
    (folder / "debate.csv").write_text("speaker,text,date,language\nJo Wend,I thank Tom Quay.,2012-10-02,en\n")
    [link] = json.loads(tellers("link", folder).stdout)["links"]
    assert link["uri"] == "https://example.org/quay"
    [speech] = linkers.link(linkers.read_debates(folder))
    assert [each.entity.uri for each in speech.links] == [link["uri"]]
