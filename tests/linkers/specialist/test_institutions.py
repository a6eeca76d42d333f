from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkers.debate import Debate, House, Speaker, Speech
from linkers.errors import BadFile
from linkers.identity import wikipedia_page
from linkers.specialist.institutions.known import of_language
from linkers.systems import Resources, build_linker

LINKER = build_linker("institutions", Resources())
GB, DE = {"language": "en", "parliament": "GB"}, {"language": "de", "parliament": "DE"}


def links(text, linker=LINKER, **debate):
    debate = {"date": date(2019, 3, 5), "house": House.LOWER, "language": "nl", "parliament": "NL", **debate}
    return linker.link(Debate("d", (Speech("s", "", Speaker(), text),), **debate))[0]


def pages(text, **debate):
    found = links(text, **debate)
    return {text[each.start : each.end]: each.entity and wikipedia_page(each.entity.uri)[1] for each in found}


@pytest.mark.parametrize(
    ("text", "debate", "expected"),
    [
        ("Dat weet de Kamer.", {}, {"Kamer": "Tweede Kamer der Staten-Generaal"}),
        ("Dat weet de Kamer.", {"house": House.UPPER}, {"Kamer": "Eerste Kamer der Staten-Generaal"}),
        ("Dat weet de Kamer.", {"house": House.UNKNOWN}, {"Kamer": None}),
        ("Het kabinet wacht.", {"date": date(2017, 10, 25)}, {"kabinet": "Kabinet-Rutte II"}),
        ("Het kabinet wacht.", {"date": date(2017, 10, 26)}, {"kabinet": "Kabinet-Rutte III"}),
        ("Het kabinet wacht.", {"date": None}, {"kabinet": "Nederlandse regering"}),
        ("Het kabinet wacht.", {"date": date(2040, 1, 1)}, {"kabinet": "Nederlandse regering"}),
        ("Zo deed het kabinet-Kok I het.", {}, {"kabinet-Kok I": "Kabinet-Kok I"}),
        (
            "Bel het ministerie van Infrastructuur.",
            {"date": date(2012, 1, 9)},
            {"ministerie van Infrastructuur": "Ministerie van Infrastructuur en Milieu"},
        ),
        (
            "Bel het ministerie van Infrastructuur.",
            {},
            {"ministerie van Infrastructuur": "Ministerie van Infrastructuur en Waterstaat"},
        ),
        (
            "Het OM vraagt de Raad van State om raad.",
            {},
            {"OM": "Openbaar Ministerie (Nederland)", "Raad van State": "Raad van State (Nederland)"},
        ),
        ("Een Duitse bank in EU-landen.", {}, {"Duitse": "Duitsland", "EU": "Europese Unie"}),
        ("Zie de Belgische Raad van State.", {}, {}),
        ("Hij woont in Groningen.", {}, {"Groningen": None}),
        ("In de provincie Groningen.", {}, {"provincie Groningen": "Groningen (provincie)"}),
        ("Wat vindt de Commissie?", {}, {}),
        ("De Haagse politie belt het Rijk.", {}, {"Haagse": "Den Haag", "Rijk": "Rijksoverheid (Nederland)"}),
        ("Rijk is hij niet, de islamitische staat evenmin.", {}, {}),
        ("Trump belt met President Macron.", {}, {"Trump": "Donald Trump", "Macron": "Emmanuel Macron"}),
        ("Daar woont Anna Trump, in de Trump Tower.", {}, {}),
        ("Zij werkt in de WSW.", {}, {"WSW": "Wet sociale werkvoorziening"}),
        (
            "Het Waarborgfonds Sociale Woningbouw betaalt. Wat wil het WSW?",
            {},
            dict.fromkeys(["Waarborgfonds Sociale Woningbouw", "WSW"], "Waarborgfonds Sociale Woningbouw"),
        ),
        ("Zijn collega van Financiën leest de Brexit Impact Scan.", {}, {}),
        ("Trump belt.", {"date": date(1990, 1, 9)}, {}),
        (
            "De Europese Commissie zwijgt. Wat vindt de Commissie?",
            {},
            {"Europese Commissie": "Europese Commissie", "Commissie": "Europese Commissie"},
        ),
        ("De minister van Financiën zit in de kamer van het vorige kabinet.", {}, {}),
        ("Hij zei het in het Engels tegen Frans Visser van de Nederlandse Zeilbond.", {}, {}),
        ("De Kamer wijst naar Spanje en het CBS.", {"parliament": "BE"}, {"Spanje": "Spanje"}),
        (
            "This House asks the Foreign Office.",
            GB,
            {"House": "House of Commons of the United Kingdom", "Foreign Office": "Foreign and Commonwealth Office"},
        ),
        ("It is nice for us, who saw the House of Representatives in New Mexico.", GB, {}),
        ("They went to the Supreme Court of India.", GB, {}),
        (
            "Die Bundesregierung folgt dem Urteil des Europäischen Gerichtshofs.",
            DE,
            {
                "Bundesregierung": "Kabinett Merkel IV",
                "Europäischen Gerichtshofs": "Gerichtshof der Europäischen Union",
            },
        ),
    ],
)
def test_a_listed_name_means_what_fits_the_house_the_day_and_the_words_around_it(text, debate, expected):
    assert pages(text, **debate) == expected


@pytest.mark.parametrize(
    ("text", "debate", "expected"),
    [
        (
            "Het NS wacht op het Nationaal Sluisbureau (NS).",
            {},
            {"NS": "Nationaal Sluisbureau", "Nationaal Sluisbureau": "Nationaal Sluisbureau"},
        ),
        ("Ik dank Sara Post (SP) en het Havenbedrijf (QX).", {}, {}),
        ("Nu de Wet veilige scheepvaartzaken geldt, niet.", {}, {"Wet veilige scheepvaartzaken": None}),
        ("De Wet open dijken geldt. Ik wil de Wet open dijken kwijt.", {}, {"Wet open dijken": None}),
        ("Zie de Wet op de sluisbewaking van vorig jaar.", {}, {"Wet op de sluisbewaking": None}),
        ("Dat staat in de Sluiswet. Sluiswet of geen wet.", {}, {"Sluiswet": None}),
        (
            "Under the Harbours and Piers Act 1990 we may. The Harbours and Piers Act says so.",
            GB,
            {"Harbours and Piers Act 1990": None, "Harbours and Piers Act": "Harbours and Piers Act 1990"},
        ),
        ("Wir brauchen ein Schleusengesetz.", DE, {}),
        ("Der Zweck des Schleusengesetzes ist kein Bundesgesetz.", DE, {"Schleusengesetzes": "Schleusengesetz"}),
    ],
)
def test_the_debate_itself_gives_acronyms_and_the_names_of_laws(text, debate, expected):
    assert pages(text, **debate) == {name: page or name for name, page in expected.items()}


def test_only_a_listed_entity_counts_as_known():
    listed, guessed = links("Het CBS telt voor de Sluiswet.")
    assert (listed.entity.description, guessed.entity.description) == ("organisation", "")


@pytest.mark.parametrize(("language", "text"), [("fi", "Ja Saksa."), ("el", "Η Γερμανία."), ("en", "In Germany.")])
def test_a_country_has_its_wikidata_id_in_any_language(language, text):
    [link] = links(text, language=language, parliament="")
    assert "http://www.wikidata.org/entity/Q183" in link.entity.uris


@pytest.mark.parametrize("language", ["", "zz", "../x"])
def test_an_unknown_language_gives_no_links(language):
    assert links("Duitsland", language=language, parliament="") == []


def test_the_shipped_languages_give_the_same_ids():
    nl, en, de = ({each.wikidata for each in of_language(code).institutions} for code in ("nl", "en", "de"))
    assert nl == en == de


def own(tmp_path, entry):
    path = tmp_path / "own.toml"
    path.write_text(f'based_on = "nl"\ninstitutions = [{entry}]', encoding="utf-8")
    return build_linker("institutions", Resources(profiles=(path,)))


def test_a_profile_adds_institutions_and_overrules_a_shipped_name(tmp_path):
    linker = own(tmp_path, '{ page = "Centrale Brugsluis", names = ["CBS"] }')
    assert pages("Het CBS en het CPB.", linker=linker) == {"CBS": "Centrale Brugsluis", "CPB": "Centraal Planbureau"}


@pytest.mark.parametrize("key", ['kind = "club"', 'since = "2020-13-01"', 'wikidata = "42"'])
def test_a_mistake_in_an_institution_is_named(tmp_path, key):
    with pytest.raises(BadFile, match=f"institutions, entry 1: {key.split()[0]}"):
        own(tmp_path, f'{{ page = "Sluis", {key} }}')


ODD = ["de", "Wet", "Kamer", "EU", "-", "(", ")", "(AB)", "A", "B", "İ", "\n", "Duitse", "van", "Act", "1990", "'", "."]


@given(
    st.lists(st.tuples(st.sampled_from(ODD), st.sampled_from([" ", " ", ""])), max_size=14), st.sampled_from([{}, GB])
)
@settings(max_examples=150, deadline=None, derandomize=True)
def test_links_lie_in_their_text_and_do_not_overlap(parts, debate):
    text = "".join(map("".join, parts))
    bounds = [0, *(offset for link in links(text, **debate) for offset in (link.start, link.end)), len(text)]
    assert bounds == sorted(bounds)


def test_the_profile_in_the_docs_works(tmp_path):
    docs = (Path(__file__).parents[3] / "docs/institutions.md").read_text(encoding="utf-8")
    (path := tmp_path / "own.toml").write_text(docs.split("```toml")[1].split("```")[0], encoding="utf-8")
    found = pages(
        "WSRL belt het ministerie van Zeemacht.", linker=build_linker("institutions", Resources(profiles=(path,)))
    )
    assert list(found.values()) == ["Waterschap Rivierenland", "Ministerie van Marine"]


def test_a_name_does_not_run_on_from_the_paragraph_before():
    assert not links("Wij danken Nieuw Frankrijk daarvoor.", language="nl")
    assert len(links("Wij danken Jansen\nFrankrijk wil dit.", language="nl")) == 1
