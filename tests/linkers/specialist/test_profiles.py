import re

import pytest

from linkers.debate import Role, Speaker
from linkers.errors import BadFile
from linkers.register import Register
from linkers.specialist.posts import department_name
from linkers.specialist.profiles.loading import FOLDER, read_profile
from tests.environment import ROOT
from tests.linkers.specialist.talk import link_turns, linked

BRANDL = Speaker("Uta Brandl", "file:1", Role.MINISTER, portfolio="Finanzen")
GERMAN = "Frau Dr. Brandl, die Finanzministerin, kennt die SPD und die ÖVP."


def found(text, **options):
    links = link_turns(Register(), [(Speaker("Jo Wend"), text), (BRANDL, "")], "specialist", language="de", **options)
    return [mention for mention, _ in linked(text, links[0])]


def saved(folder, text):
    (folder / "own.toml").write_text(text, encoding="utf-8")
    return folder / "own.toml"


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.toml")), ids=lambda path: path.name)
def test_a_shipped_profile_fits_the_schema_and_is_called_after_its_parliament(path):
    assert read_profile(path).parliament == path.stem.upper()


@pytest.mark.parametrize(("parliament", "parties"), [("DE", ["SPD"]), ("", ["SPD"]), ("AT", ["ÖVP"]), ("CH", [])])
def test_parliaments_share_a_language_but_not_their_parties(parliament, parties):
    assert found(GERMAN, parliament=parliament) == ["Frau Dr. Brandl", "Finanzministerin", *parties]


def test_the_example_of_the_manual_works_and_goes_before_the_shipped_profile(tmp_path):
    example = re.search(r"```toml\n(.*?)```", (ROOT / "docs/profiles.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    profiles = (saved(tmp_path, example),)
    assert found(GERMAN + " Die FDP.", parliament="DE", profiles=profiles) == [
        "Frau Dr. Brandl",
        "Finanzministerin",
        "SPD",
    ]


def test_a_profile_can_change_one_list_of_a_shipped_one(tmp_path):
    profiles = (saved(tmp_path, '\ufeffbased_on = "DE"\nparliament = "ch"\naddresses.any = ["Bundesrätin"]'),)
    assert found("Bundesrätin Brandl, Frau Brandl", parliament="CH", profiles=profiles) == [
        "Bundesrätin Brandl",
        "Frau Brandl",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "language is missing"),
        ("language = nl", "not valid TOML"),
        ('langauge = "nl"', "langauge is not a key here; did you mean language?"),
        ('language = "Dutch"', "language is 'Dutch', but must be like"),
        ('based_on = "xx"', "based_on is 'xx'; choose from: at, "),
        ('language = "nl"\nalso = ["xx"]', "also is 'xx'; choose from: at, "),
        ('language = "nl"\nalso = "fr"', "also must be a list"),
        ('language = "nl"\nalso = ["fr"]\noffices = [1]', "offices must hold only tables"),
        ('language = "cs"\ninflection.paradigms = [{stems = "ek", endings = "a"}]', "stems has 'ek', but each must"),
        ('language = "nl"\naddresses.male = "heer"', "addresses.male must be a list in [ ]"),
        ('language = "nl"\nwords.former = [""]', "words.former must hold only words"),
        ('language = "nl"\noffices = [{names = ["x"], roles = ["king"]}]', "offices, entry 1: roles has 'king'"),
        ('language = "nl"\noffices = [{names = ["x"], includes = ["y"]}]', "'y' is the first name of no office"),
        ('language = "nl"\nparties = [{names = ["x"]}]', "parties, entry 1: page is missing"),
        ('language = "nl"\nparties = [{page = "x", start = "1990"}]', "start must be a year"),
        ('language = "nl"\nparties = [{page = "x", start = 2, end = 1}]', "parties, entry 1: end is before start"),
        (
            'language = "nl"\nparties = [{page = "x"}, {pgae = "y"}]',
            "entry 2: pgae is not a key here; did you mean page?",
        ),
        ('language = "nl"\nparties = [{page = "x", start = true}]', "start must be a year"),
        ('language = "nl"\nparties = [{page = "x", entity = "y"}]', "entry 1: entity is not a key here"),
        ('language = "nl"\nparties = [{page = " "}]', "parties, entry 1: page is missing"),
        ('language = "nl"\nreferences = [{names = ["x"], side = "left"}]', "entry 1: side is 'left', but must be"),
        ('language = "nl"\nsurnames_alone = "yes"', "surnames_alone must be true or false"),
        ('language = "nl"\nparties = ["x"]', "parties must hold only tables in { }"),
        ('language = "nl"\nwords.former = [1]', "words.former must hold only words in quotes"),
        ('language = "nl"\nwords.peers = ["Lord"]', "words.peers is not a key here"),
        ('language = "nl"\nfirst_names = "Jo"', "first_names must be a table"),
        ('language = "nl"\noffices = [{names = []}]', "offices, entry 1: names is missing"),
        ('language = "nl"\noffices = [{names = ["x"], compounds = ["x"]}]', "{} where the portfolio stands"),
    ],
)
def test_a_mistake_is_one_line_that_names_its_place(tmp_path, text, cause):
    with pytest.raises(BadFile, match=f"own.toml: .*{re.escape(cause)}") as error:
        read_profile(saved(tmp_path, text))
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    ("portfolio", "parliament", "name"),
    [
        ("VWS", "NL", "Volksgezondheid, Welzijn en Sport"),
        ("sociale zaken", "NL", "Sociale Zaken en Werkgelegenheid"),
        ("Veiligheid en Justitie", "NL", "Justitie en Veiligheid"),
        ("Fiscaliteit, Belastingdienst en Douane", "NL", "Financiën"),
        (" ruimtevaart, ", "NL", "Ruimtevaart"),
        ("The Secretary of State for Transport", "GB", "Transport"),
        ("Minister of State (Home Office) (Security)", "GB", "Home Office"),
        ("The Chancellor of the Exchequer", "GB", "Treasury"),
        ("The Prime Minister", "GB", "Prime Minister"),
        ("Minister for Women and Equalities", "GB", "Women and Equalities"),
        ("Lord in Waiting (HM Household) (Whip)", "GB", "HM Household"),
        ("finance", "SI", "Finance"),
        ("", "NL", ""),
    ],
)
def test_a_department_has_one_name(portfolio, parliament, name):
    assert department_name(portfolio, parliament, "") == name
