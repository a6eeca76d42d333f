import json
from datetime import date

import pytest

from linkers.debate import House, Role
from linkers.errors import BadFile
from linkers.identity import WIKIDATA
from linkers.readers.registers import read_list
from linkers.register import Register
from linkers.sources import read_register
from tests.linkers.register.government import government
from tests.samples import PARLAMINT

ADA, EIK = "uk.org.publicwhip/person/90001", "uk.org.publicwhip/person/90002"
PEOPLE = {
    "memberships": [
        {
            "id": "uk.org.publicwhip/member/9",
            "person_id": ADA,
            "post_id": "c1",
            "on_behalf_of_id": "coast",
            "start_date": "2010",
            "end_date": "9999-12-31",
        },
        {"id": "uk.org.publicwhip/member/10", "redirect": "uk.org.publicwhip/member/9"},
        {"person_id": EIK, "organization_id": "house-of-lords", "role": "Peer", "start_date": "2005-07-18"},
    ],
    "organizations": [
        {"id": "coast", "name": "Coast", "classification": "party"},
        {"id": "independent", "name": "Independent", "classification": "party"},
        {"id": "house-of-commons", "name": "House of Commons"},
    ],
    "persons": [
        {
            "id": ADA,
            "identifiers": [{"scheme": "wikidata", "identifier": "Q901"}, {"scheme": "other", "identifier": 4}],
            "other_names": [
                {"name": "Adie Fisher", "note": "Alternate"},
                {"given_name": "Ada", "family_name": "Fisher", "note": "Main"},
            ],
        },
        {
            "id": EIK,
            "other_names": [{"honorific_prefix": "Lord", "lordname": "Oak", "lordofname": "Seawick", "note": "Main"}],
        },
        {"id": "uk.org.publicwhip/person/90003", "redirect": ADA},
    ],
    "posts": [
        {"id": "c1", "area": {"name": "Seawick"}, "organization_id": "house-of-commons", "role": "Member of Parliament"}
    ],
}
POSTS = {
    "memberships": [
        {"person_id": ADA, "organization_id": organisation, "role": role, "start_date": "2012-01-05"}
        for organisation, role in [
            ("health", "Secretary of State"),
            ("health", "Shadow Minister"),
            ("health", "PPS (Lord Oak, Minister of State)"),
            ("health-committee", "Chairman"),
            ("health-committee", None),
        ]
    ],
    "organizations": [{"id": "health", "name": "Department of Health"}],
}


def saved(folder, document, name="people.json"):
    (folder / name).write_text(json.dumps(document, indent=1))
    return folder / name


def test_popolo_gives_seats_names_identifiers_and_parties(tmp_path):
    register = read_register([saved(tmp_path, PEOPLE)])
    assert sorted(record.entity.label for record in register.records) == ["Ada Fisher", "Coast", "Lord Oak of Seawick"]
    ada = register.entity("Q901")
    assert (ada.uri, ada.description) == (
        "https://www.theyworkforyou.com/mp/90001",
        "member for Seawick since 2010 · Coast",
    )
    assert register.entity("uk.org.publicwhip/member/9") == register.entity("uk.org.publicwhip/person/90003") == ada
    assert register.search("Adie") == [ada]
    assert [term.house for term in register.terms(EIK)] == [House.UPPER]


def test_a_list_of_posts_takes_its_names_from_another_list(tmp_path):
    contents = read_list(saved(tmp_path, POSTS, "ministers.json"))
    terms, note = contents.terms, contents.note
    assert "no names for 1" in note
    assert Register(terms).records == []
    saved(tmp_path, PEOPLE)
    [(_, post)] = government(read_register([tmp_path]), date(2013, 1, 1))
    assert (post.name, post.portfolio, post.source) == (
        "Ada Fisher",
        "Secretary of State (Department of Health)",
        "ministers.json",
    )


def test_a_seat_without_dates_has_those_of_its_legislative_period(tmp_path):
    document = {
        "persons": [{"id": 1, "name": "Ada Visser", "identifiers": [{"scheme": "wikidata", "identifier": "Q901"}]}],
        "organizations": [{"id": "k", "name": "Kamer", "classification": "legislature", "type": "lower house"}],
        "events": [{"id": "term/1", "start_date": "2012-09-20", "end_date": "2017-03"}],
        "areas": [{"id": "a", "name": "Zeewijk"}],
        "memberships": [
            {
                "person_id": 1,
                "organization_id": "k",
                "role": "member",
                "legislative_period_id": "term/1",
                "area_id": "a",
            }
        ],
    }
    [term] = read_list(saved(tmp_path, document)).terms
    assert (term.uri, term.role, term.house, term.constituency) == (
        WIKIDATA + "Q901",
        Role.MEMBER,
        House.LOWER,
        "Zeewijk",
    )
    assert (term.start, term.end) == (date(2012, 9, 20), date(2017, 3, 31))


def test_two_files_that_both_count_from_one_do_not_share_people(tmp_path):
    for name in ("Ada Visser", "Joost Smit"):
        saved(tmp_path, {"persons": [{"id": "1", "name": name}]}, f"{name}.json")
    assert len(read_register([tmp_path]).records) == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"persons": [\n{"id": ', "line 2: damaged JSON"),
        ('{"persons": ["Ada"]}', "'persons' is not a list of objects"),
        ('{"persons": [{"id": "1", "name": {"nl": "Ada"}}]}', "person 1: 'name' is not text"),
        ('{"memberships": [{"person_id": "1", "start_date": "soon"}]}', "person 1: 'soon' is not a date"),
    ],
)
def test_damaged_popolo_is_named_with_its_cause(tmp_path, text, cause):
    (tmp_path / "people.json").write_text(text)
    with pytest.raises(BadFile, match=cause):
        read_list(tmp_path / "people.json")


def test_the_real_lists_of_ministers_join_the_members(data):
    register = read_register(
        [data / "proceedings/publicwhip/members/ministers-2010.json", data / "registers/uk-members.csv"]
    )
    posts = [term for _, term in government(register, date(2016, 3, 11)) if term.source.endswith(".json")]
    assert [term.name for term in posts if term.role is Role.PRIME_MINISTER] == ["David Cameron"]
    assert not any("Shadow" in term.portfolio for term in posts)


def test_parlamint_gives_parties_beside_people():
    register = read_register([PARLAMINT])
    assert 0 < len(register.parties) < len(register.records)


def test_real_parlamint_groups_keep_apart_and_leave_their_leaders_name_alone(data):
    parties = read_register([data / "proceedings/parlamint/ParlaMint-NL-v4"]).parties
    assert all(len({term.name for term in party.terms}) == 1 for party in parties)
    short_names = {term.party for party in parties for term in party.terms}
    assert "PvdA" in short_names
    assert not {"Krol", "Van Haga"} & short_names
