"""Each shipped profile on its parliament's ways of speaking, with invented people.

In a text, [ ] marks the member, { } the minister of finance, < > the prime minister and ⟦ ⟧ a party.
"""

import re
from datetime import date

import pytest
from lxml import etree

from linkers.debate import Role, Speaker
from linkers.readers.registers.parlamint import People
from linkers.register import Register, Term
from linkers.specialist.profiles.loading import Profiles
from tests.linkers.specialist.talk import link_turns, linked, member, minister

MARKS = {"[": "member", "{": "minister", "<": "premier", "⟦": "party"}

# The parliament, the member (a man) and the minister (a woman) as given names and surname, and the text.
CASES = """
AT | Jan/Hafner | Ida/Strand | Ich frage [Hafner], die Regierung [Hafner] und die ⟦Sozialdemokratie⟧. Wir liegen am Strand.
AU | Tom Henry/Quay | Una/Shore | [Senator Quay] and [Tom Quay] ask the {Minister for Finance} about ⟦Labor⟧.
BA | Emir/Lukić | Ana/Morić | Javio se [poslanik Emir Lukić]. Pitam <predsjedavajućeg Vijeća ministara> i ⟦SDA⟧.
BG | Иван Петров/Морев | Ана/Брегова | [Господин Морев], питам {министъра на финансите}, <премиера> и ⟦ДПС⟧. Госпожо {Министър}! Чух <министър председателя>. Господин заместник министър!
CA | Tom/Quay | Una/Shore | The {finance minister} and the ⟦Bloc⟧.¶Le <premier ministre>, [M. Quay] et le ⟦NPD⟧.
DK | Jens Havn/Kyst | Ida/Strand | Tak til [hr. Jens Havn], {ministeren} og ⟦Venstres⟧ ordfører. Det er {finansministerens} sag. Alternativet er en minister.
EE | Mart/Rannik | Liis/Meri | [Hea Mart]! Austatud {minister}! Tänan [Mart Rannikut], {rahandusministrit} ja ⟦Reformierakonna⟧ liikmeid.
ES-CT | Pau/Riba i Moll | Ona/Far i Cala | Gràcies, president. El <president de la Generalitat> escolta el [senyor Riba], la {consellera} i la ⟦CUP⟧. Podem votar.
ES-GA | Brais/Ribeira Mar | Uxía/Faro Illa | O [señor Ribeira], a {conselleira de Facenda}, o <presidente da Xunta> e o ⟦BNG⟧.
ES-PV | Unai/Portu Ibai | Ane/Itsaso Mendi | [Portu jauna], {sailburu} andrea, <lehendakariak> eta ⟦EH Bilduk⟧.¶El [señor Portu] y la {consejera}.
FI | Aki/Rantanen | Aino/Lahtela | [Edustaja Rantasen] aloite {ministeri Lahtelalle}, {valtiovarainministerille}, <pääministerille> ja ⟦kokoomuksen⟧ ryhmälle. Se on ministeriön ja valtiovarainministeriön asia. Hän toimi ministerinä.
FR | Luc/Rivage | Anne/Falaise | La parole est à [M. Luc Rivage]. Madame la {ministre des finances}, le groupe ⟦Les Républicains⟧ votera.
GR | ΓΕΩΡΓΙΟΣ/ΛΙΜΑΝΟΣ | ΑΝΝΑ/ΑΚΤΗ | [Κύριε Λιμάνο], του [κ. Γιώργου Λιμάνου] προς την {Υπουργό Οικονομικών}, της ⟦Νέας Δημοκρατίας⟧. Κυρία {Υπουργέ}! Η Κυβέρνηση [Λιμάνου] και το ποτάμι.
HR | Petar/Lukić | Ana/Morić | Hvala [kolegi Lukiću], [Petru Lukiću], {ministrici financija}, <premijeru> i ⟦HDZ⟧-u. Most je srušen. To je [Lukićeva] Vlada.
HU | Péter/Halász | Anna/Parti | [Halász képviselő úrnak] és [Halász Péterrel], {miniszter} asszony, a {pénzügyminiszternek} és a ⟦Fidesztől⟧. Egy miniszter. Ezt a [Halász]-kormánynak mondom.
IL | דוד/נמלי | רות/חופי | תודה [לחבר הכנסת נמלי], {לשרת האוצר} <ולראש הממשלה>. ⟦הליכוד⟧ הולך קדימה.
IS | Hörður Már/Hafsson | Anna K./Víkurdóttir | Ég þakka [hv. þm. Herði Má Hafssyni], hæstv. {fjármálaráðherra}, {Önnu Katrínu Víkurdóttur} og ⟦Samfylkingunni⟧.
IT | Luca/Scogli | Anna/Riva | Il [senatore Scogli] chiede al {Ministro dell'economia e delle finanze}, al <Presidente del Consiglio> e alla ⟦Lega⟧, non al Presidente del Consiglio europeo. Siamo liberi e uguali.
LT | Jonas/Pajūris | Ona/Krantė | Kalbės [J. Pajūris], ne A. Pajūris. Gerbiamoji {ministre}, ačiū {finansų ministrei} ir ⟦Darbo partijos⟧ nariams.
LV | Jānis/Krastiņš | Dace/Jūra | Vārds [deputātam Jānim Krastiņam]. Paldies [Krastiņa kungam], {finanšu ministrei} un ⟦ZZS⟧.
NO | Jon Havn/Kyst | Ida/Strand | [Representanten Havn Kyst] spør {statsråden} og {finansministeren} om ⟦Høyres⟧ syn.
PL | Marek/Wróbelek | Anna/Morska | Dziękuję panu [posłowi Wróbelkowi], pani {minister Morskiej}, panu <premierowi> i ⟦Prawu i Sprawiedliwości⟧.
PT | Rui/Manuel da Praia Farol Cais | Ana/Luz Maré | O Sr. [Deputado Rui Farol], [Rui da Praia Cais], a Sr.ª {Ministra das Finanças} e o ⟦PSD⟧. Chega de falar.
RO | Ion-Mihai/Portaru | Ana/Mareș | Domnul [deputat Mihai Portaru], doamna {ministru}, <premierului> și ⟦Partidului Naţional Liberal⟧. Domnule [preşedinte Portaru], domnul [deputat Portaru Ion-Mihai].
RS | Petar/Lukić | Ana/Morić | Neću, [gospodine Lukiću], o {ministarki finansija} i ⟦Srpskoj radikalnoj stranci⟧.
SE | Jan/Hamn | Ida/Strand | Fru talman! [Jan Hamns] fråga till {statsrådet}, <statsministern> och ⟦Vänsterpartiet⟧.
SI | Jože/Pristanek | Ana/Morje | Vprašanje [Jožeta Pristanka] {ministrici za finance}, <predsedniku Vlade> in ⟦Socialnim demokratom⟧ ter [Pristankovi] vladi.
TR | Deniz/Bakan | Ayşe/Liman | Sayın {Bakan}, [Deniz Bey]'e, {Maliye Bakanına}, [Sayın Deniz Bakan]'a ve ⟦AK PARTİ⟧'ye.
UA | Андрій Петрович/Морченко | Ганна Іванівна/Берег | Слово [Морченку Андрію Петровичу]. [Андрій Петрович], питання до {міністра фінансів}, <Прем’єр-міністра> і ⟦Народного фронту⟧. Це удар по ⟦Слузі Народу⟧.
"""  # noqa: E501


def found(parliament, text, terms, speakers=()):
    turns = [(Speaker("Jo Wend", "file:0", Role.MEMBER), text), *((each, "") for each in speakers)]
    links = link_turns(Register(terms), turns, "specialist", parliament=parliament, language="", date=date(2019, 10, 2))
    return [(said, "party" if "wikipedia" in uri else uri) for said, uri in linked(text, links[0])]


@pytest.mark.parametrize("case", CASES.strip().splitlines(), ids=lambda case: case.split()[0])
def test_a_parliament_has_its_words(case):
    parliament, *names, marked = case.replace("¶", "\n").split(" | ")
    (his, his_surname), (her, her_surname) = ((name.replace("/", " "), name.split("/")[1]) for name in names)
    terms = [
        member("member", his, surname=his_surname, gender="male"),
        minister("minister", her, "Finance", surname=her_surname, gender="female"),
        minister("other", "Xan Zed", "Health", gender="male"),
        Term("premier", "Yul Wex", role=Role.PRIME_MINISTER),
    ]
    speakers = [Speaker(term.name, term.uri, term.role, surname=term.surname) for term in terms[:2]]
    expected = [(said, MARKS[mark]) for mark, said in re.findall(r"([\[{<⟦])(.*?)[]}>⟧]", marked)]
    assert found(parliament, re.sub(r"[][{}<>⟦⟧]", "", marked), terms, speakers) == expected


@pytest.mark.parametrize(("language", "parliament"), [("en", "GB"), ("de", "DE"), ("sr", "RS"), ("ca", "ES-CT")])
def test_a_language_has_a_profile_for_a_debate_that_names_no_parliament(language, parliament):
    assert Profiles().choose("", language).parliament == parliament


@pytest.mark.parametrize("portfolio", ["Klima-, energi- og forsyningsminister", "Climate, Energy and Utilities"])
def test_a_minister_of_several_departments_goes_by_each(portfolio):
    terms = [minister("one", "Ida Strand", portfolio), minister("other", "Bo Kyst", "Skatteminister")]
    assert [uri for _, uri in found("DK", "Spørg klimaministeren og energiministeren.", terms)] == ["one", "one"]


def test_a_title_after_an_office_gives_its_gender():
    terms = [minister("he", "Xan Zed", "A", gender="male"), minister("she", "Anna Parti", "B", gender="female")]
    speakers = [Speaker(term.name, term.uri, Role.MINISTER) for term in terms]
    assert found("HU", "Kérem miniszter asszonyt.", terms, speakers) == [("miniszter", "she")]


def test_a_title_that_the_chair_has_too_is_the_premiers_only_in_an_exchange_with_them():
    terms, text = (
        [Term("one", "Pau Riba", role=Role.PRIME_MINISTER)],
        "Gràcies, president. Què en pensa vostè, president?",
    )
    assert found("ES-CT", text, terms, [Speaker("Pau Riba", "one", Role.PRIME_MINISTER)]) == [("president", "one")]
    assert found("ES-CT", text, terms) == []


def test_a_guest_who_is_named_with_an_office_holds_it():
    guest = Speaker("Jan Morski", "guest")
    assert found("PL", "Mówił minister Morski.\nPanie ministrze, ile?", [], [guest])[1] == ("ministrze", "guest")


def test_a_full_name_counts_after_an_unknown_title_and_before_an_acronym():
    terms = [member("one", "Rui Cais")]
    assert found("PT", "O Sr. Relator Rui Cais, Rui Cais ONU, Rui Cais Velho.", terms) == [("Rui Cais", "one")] * 2


def test_a_compound_before_a_name_gives_a_listed_minister_their_portfolio():
    terms = [minister("one", "Aino Ranta", ""), minister("other", "Aki Saari", "")]
    assert [uri for _, uri in found("FI", "Kysyn sisäministeriltä. Sisäministeri Ranta tietää.", terms)] == ["one"] * 2


@pytest.mark.parametrize(
    ("parliament", "affiliation", "text"),
    [
        (
            "PL",
            'role="minister" ref="#GOV"><orgName>Ministerstwo Zdrowia</orgName>'
            '<orgName xml:lang="en">Ministry of Health</orgName><note>19th government</note>',
            "ministra zdrowia",
        ),
        (
            "IT",
            'role="deputyHead" ref="#GOV"><roleName>sottosegretario di Stato per la difesa</roleName>'
            '<roleName xml:lang="en">undersecretary of State for defence</roleName>',
            "il Sottosegretario per la difesa",
        ),
        ("TR", 'role="head" ref="#m"><roleName>Adalet Bakanı</roleName>', "Adalet Bakanına"),
        ("FR", 'role="head" ref="#m"><roleName xml:lang="en">Minister</roleName>', "le ministre de la justice"),
        ("NO", 'role="minister" ref="#GOV"><roleName>Norges barne- og familieminister</roleName>', "barneministeren"),
        ("GR", 'role="deputyMinister" ref="#GOV"><roleName>ΥΦΥΠΟΥΡΓΟΣ ΥΓΕΙΑΣ</roleName>', "τον Υπουργό Υγείας"),
    ],
    ids=["PL", "IT", "TR", "FR", "NO", "GR"],
)
def test_each_way_in_which_parlamint_lists_a_post(parliament, affiliation, text):
    lists = etree.fromstring(
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><org xml:id="m" role="ministry">'
        '<orgName full="yes">Ministère de la justice</orgName></org><person xml:id="one"><persName>Ada Vale</persName>'
        f'<affiliation from="2019-01-01" {affiliation}</affiliation></person></TEI>'
    )
    terms = People([lists], parliament, Profiles().choose(parliament, "").language).all_terms("list")
    assert [uri for _, uri in found(parliament, text, terms)] == [f"urn:parlamint:{parliament}:one"]


@pytest.mark.parametrize(("role", "expected"), [(Role.UNKNOWN, [["one"], [], ["one"]]), (Role.MEMBER, [[], [], []])])
def test_a_guest_whom_the_chair_calls_by_an_office_holds_it(role, expected):
    turns = [
        (Speaker("Eva Mesa", "chair", Role.CHAIR), "Tem a palavra o Sr. Secretário de Estado da Saúde."),
        (Speaker("Rui Cais", "one"), "Obrigado."),
        (Speaker("Ana Luz", "two", Role.MEMBER), "Sr. Secretário de Estado, quanto custa?"),
    ]
    links = link_turns(Register([Term("one", "Rui Cais", role=role)]), turns, parliament="PT", language="pt")
    assert [[link.entity.uri for link in each if link.entity] for each in links] == expected


def test_a_degree_does_not_part_an_office_from_the_name_beside_it():
    terms = [member("one", "Ana Morje")]
    assert [uri for _, uri in found("SI", "Odgovor ministrice za zdravje, mag. Ane Morje.", terms)] == ["one", "one"]


def test_a_full_name_counts_after_an_office_that_the_list_does_not_give_them():
    terms = [member("one", "Jože Pristan", end=date(2019, 6, 1))]
    assert [uri for _, uri in found("SI", "Odgovor predsednika vlade Jožeta Pristana.", terms)] == ["one"]


def test_a_title_that_does_not_name_its_department():
    terms = [minister("one", "Anne Falaise", "Justice"), minister("other", "Luc Rivage", "Finance")]
    assert found("FR", "Je le demande à la garde des sceaux.", terms) == [("garde des sceaux", "one")]


def test_where_nouns_have_capitals_a_lone_surname_is_of_someone_in_the_debate():
    terms = [member("one", "Jan Fischer")]
    assert found("AT", "Was tun Fischer heute?", terms) == []
    assert [uri for _, uri in found("AT", "Jan Fischer sprach. Was tut Fischer heute?", terms)] == ["one", "one"]


def test_a_party_that_has_ended_leaves_its_abbreviation_to_its_successor():
    lists = etree.fromstring(
        '<TEI xmlns="http://www.tei-c.org/ns/1.0">'
        + "".join(
            f'<org xml:id="{id}" role="politicalParty"><orgName full="yes">{name}</orgName>'
            f'<orgName full="init">Levica</orgName><event {years}/></org>'
            for id, name, years in [
                ("old", "Združena levica", 'from="2014" to="2017"'),
                ("new", "Levica", 'from="2017"'),
            ]
        )
        + "</TEI>"
    )
    terms = People([lists], "SI", "sl").all_terms("list")
    assert found("SI", "Mi v Levici.", terms) == [("Levici", "urn:parlamint:SI:new")]


def test_capitals_after_an_acronym_are_no_ending():
    assert found("HR", "SDPu, SDPA", []) == [("SDPu", "party")]
